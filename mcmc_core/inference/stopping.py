"""Running chains until their draws can be trusted, or it is plain that they will not be."""

import math
from collections.abc import Callable
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.base import Array
from mcmc_core.diagnostics import ESS_LIMIT, RHAT_LIMIT, ess_bulk_and_rhat, ess_tail
from mcmc_core.samplers.kernel import Kernel
from mcmc_core.samplers.loop import Chains, Run

StopReason = Literal["converged", "hopeless", "diverged", "max_draws", "max_gradients", "stopped"]

_LEAST_GROWTH, _MOST_GROWTH = 1.3, 3.0  # of the run, from one check of convergence to the next
_HOPELESS = 4  # times the longest run allowed. The length needed is a rough guess, so it must pass this twice
_CHECKS_A_BUDGET = 10  # at least, as the gradients are spent
_FIRST_SHARE = 0.3  # of the progress, for the shortest run, if it may have to grow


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
) -> tuple[Run, StopReason]:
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
            return running.run(), reason
    hopeless_checks = 0
    while True:
        steps, gradients = running.steps, running.observer.gradients
        for _ in running.draw_blocks(warmup + planned, block):
            if reason := interruption():
                return running.run(), reason
            is_due = running.observer.gradients > gradients + max_gradients / _CHECKS_A_BUDGET
            if is_due or (running.steps > warmup + shortest and running.divergences > max_divergences):
                break
        run, length = running.run(), running.draws.shape[1]
        if run.divergences > max_divergences:
            return run, "diverged"
        growth = shortfall(reported(run.draws))
        if growth <= 1 and length >= shortest:
            progress(1.0)
            return run, "converged"
        if length >= max_draws:
            return run, "max_draws"
        pace = max((run.gradient_evaluations - gradients) / (running.steps - steps), 1)
        longest = min(max_draws, length + (max_gradients - run.gradient_evaluations) / pace)
        hopeless_checks = hopeless_checks + 1 if length * growth > _HOPELESS * longest else 0
        if hopeless_checks == 2:
            return run, "hopeless"
        wanted = math.ceil(length * np.clip(1.2 * growth, _LEAST_GROWTH, _MOST_GROWTH))
        planned = min(max(wanted, shortest), max_draws)


def shortfall(draws: Array) -> float:
    """About how many times longer the chains must be to pass. At most 1 only if every quantity passes.

    Ranking is costly, so the quantities that mix worst by a cheap measure come first, and the search ends
    soon after one fails. One that is constant or sometimes undefined is left out, as no length helps it.
    """
    series = np.moveaxis(draws, -1, 0)
    half = max(draws.shape[1] // 2, 1)
    with np.errstate(all="ignore"):
        means = np.concatenate([draws[:, :half].mean(axis=1), draws[:, -half:].mean(axis=1)])
        disagreement = means.var(axis=0) / draws.var(axis=(0, 1))
    counts = (draws != draws[0, 0]).any(axis=(0, 1)) & np.isfinite(draws).all(axis=(0, 1))
    varying = [i for i in np.argsort(-disagreement) if counts[i]]
    worst = 0.0 if varying else math.inf
    for checked, i in enumerate(varying, 1):
        bulk, rhat = ess_bulk_and_rhat(series[i])
        if math.isnan(bulk + rhat):
            return math.inf
        # R-hat − 1 falls about as 1 / length, as ESS grows with it.
        worst = max(worst, ESS_LIMIT / min(bulk, ess_tail(series[i])), (rhat - 1) / (RHAT_LIMIT - 1))
        if worst > 1 and checked >= 3:
            break
    return worst
