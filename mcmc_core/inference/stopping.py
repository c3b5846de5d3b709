"""Running chains until their draws can be trusted, or it is plain that they will not be."""

import math
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.base import Array
from mcmc_core.diagnostics import ESS_LIMIT, RHAT_LIMIT
from mcmc_core.diagnostics.summary import ParameterSummary, describe
from mcmc_core.samplers.kernel import Kernel
from mcmc_core.samplers.loop import Chains, Run

StopReason = Literal["converged", "hopeless", "diverged", "max_draws", "max_gradients", "stopped"]

_LEAST_GROWTH, _MOST_GROWTH = 1.3, 3.0  # of the run, from one check of convergence to the next
_HOPELESS = 4  # times the longest run allowed. The length needed is a rough guess, so it must pass this twice
_STALLED = 0.7  # the share of its shortfall that a run keeps from one check to the next
_CHECKS_A_BUDGET = 10  # at least, as the gradients are spent
_FIRST_SHARE = 0.3  # of the progress, for the shortest run, if it may have to grow
_NAMES_A_CHANCE = 100  # of so many names, one may have an R-hat above the limit
_CHANCE_EXCESS = 2  # and then its R-hat − 1 may be this many times the limit's


class Ending(NamedTuple):
    """`described` holds, by position, the summaries of the reported quantities that the last check made."""

    run: Run
    reason: StopReason
    described: dict[int, ParameterSummary]


def run_until_converged(
    kernel: Kernel,
    *,
    warmup: int,
    chains: int,
    start: ArrayLike | None = None,
    seed: int | np.random.Generator = 0,
    min_draws: int = 100,
    max_draws: int = 5000,
    max_gradients: float = math.inf,
    max_divergences: float = math.inf,
    reported: Callable[[Array], Array] = lambda draws: draws,
    progress: Callable[[float], None] = lambda share: None,
    should_stop: Callable[[], bool] = lambda: False,
    block: int = 10,
) -> Ending:
    """Warm up, and then draw until bulk ESS, tail ESS and R-hat pass for every quantity.

    `warmup`, `min_draws` and `max_draws` count the steps of one chain; `max_gradients` covers the whole run.
    `reported` maps draws `(chain, draw, dim)` to the quantities that count. `progress` reaches 1 at the
    limits, so a run may end sooner than it suggests, but not later. The limits are looked at after every
    `block` steps. A run that ends in its warm-up has no draws.
    """
    running = Chains(kernel, chains=chains, start=start, seed=seed)
    planned = shortest = min(min_draws, max_draws)
    first_share = _FIRST_SHARE if shortest < max_draws else 1.0

    def interruption() -> StopReason | None:
        spent = running.observer.gradients / max_gradients
        used = min(max(running.steps / (warmup + max_draws), spent), 1)
        progress(first_share * min(running.steps / (warmup + shortest), 1) + (1 - first_share) * used)
        return "stopped" if should_stop() else "max_gradients" if spent >= 1 else None

    for _ in running.warmup_blocks(warmup, block=block):
        if reason := interruption():
            return Ending(running.run(), reason, {})
    hopeless_checks, growth_before = 0, math.inf
    while True:
        steps, gradients = running.steps, running.observer.gradients
        for _ in running.draw_blocks(warmup + planned, block):
            if reason := interruption():
                return Ending(running.run(), reason, {})
            is_due = running.observer.gradients > gradients + max_gradients / _CHECKS_A_BUDGET
            if is_due or (running.steps > warmup + shortest and running.divergences > max_divergences):
                break
        run, length = running.run(), running.draws.shape[1]
        if run.divergences > max_divergences:
            return Ending(run, "diverged", {})
        growth, described = shortfall(reported(run.draws))
        if growth <= 1 and length >= shortest:
            progress(1.0)
            return Ending(run, "converged", described)
        if length >= max_draws:
            return Ending(run, "max_draws", described)
        pace = max((run.gradient_evaluations - gradients) / (running.steps - steps), 1)
        longest = min(max_draws, length + (max_gradients - run.gradient_evaluations) / pace)
        # Chains that have come no nearer since the last check need far longer than their R-hat suggests.
        margin = 1 if growth > _STALLED * growth_before else _HOPELESS
        hopeless_checks = hopeless_checks + 1 if length * growth > margin * longest else 0
        growth_before = growth
        if hopeless_checks == 2:
            return Ending(run, "hopeless", described)
        wanted = math.ceil(length * np.clip(1.2 * growth, _LEAST_GROWTH, _MOST_GROWTH))
        planned = min(max(wanted, shortest), max_draws)


def highest_that_counts(rhats: Iterable[float], names: int) -> float:
    """The R-hat by which a run of so many names is judged: 1 in 100 may pass the limit by a little."""
    descending, excused = sorted(filter(lambda r: r > 1, rhats), reverse=True), names // _NAMES_A_CHANCE
    highest, after_excused = (max(part, default=1.0) for part in (descending, descending[excused:]))
    return max(after_excused, 1 + (highest - 1) / _CHANCE_EXCESS)


def shortfall(draws: Array) -> tuple[float, dict[int, ParameterSummary]]:
    """About how many times longer the chains must be to pass, and the quantities that were examined.

    It is at most 1 only if every quantity passes. Ranking is costly, so those that mix worst by a cheap
    measure come first, and the search ends soon after it fails. One that is constant or sometimes undefined
    is left out, as no length helps it.
    """
    series, names = np.ascontiguousarray(np.moveaxis(draws, -1, 0)), draws.shape[-1]
    with np.errstate(all="ignore"):
        centred = series - series.mean(axis=(1, 2), keepdims=True)
        disagreement = np.fmax(_disagreement(centred), _disagreement(np.abs(centred)))
    counts = (series != series[:, :1, :1]).any(axis=(1, 2)) & np.isfinite(series).all(axis=(1, 2))
    described, least_ess, rhats, worst = {}, math.inf, [], math.inf
    for i in filter(counts.__getitem__, np.argsort(-disagreement).tolist()):
        stats = described[i] = describe(series[i])
        if math.isnan(stats.ess_bulk + stats.rhat):
            return math.inf, described
        least_ess = min(least_ess, stats.ess_bulk, stats.ess_tail)
        rhats += [stats.rhat] * (stats.rhat > RHAT_LIMIT)
        # R-hat − 1 falls about as 1 / length, as ESS grows with it.
        worst = max(ESS_LIMIT / least_ess, (highest_that_counts(rhats, names) - 1) / (RHAT_LIMIT - 1))
        if worst > 1 and len(described) >= 3 + 2 * (names // _NAMES_A_CHANCE):
            break
    return worst, described


def _disagreement(series: Array) -> Array:
    """For `(quantity, chain, draw)`: the share of each one's variance that lies between half-chains."""
    half = max(series.shape[2] // 2, 1)
    means = np.hstack([series[..., :half].mean(axis=2), series[..., -half:].mean(axis=2)])
    return np.asarray(means.var(axis=1) / series.var(axis=(1, 2)))
