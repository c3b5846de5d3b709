"""Running chains until their draws can be trusted, or a limit is reached, or the user stops them."""

import math
from collections.abc import Callable
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.base import Array
from mcmc_core.diagnostics import ESS_LIMIT, RHAT_LIMIT, ess_bulk_and_rhat, ess_tail
from mcmc_core.samplers.kernel import Kernel
from mcmc_core.samplers.loop import Chains, Run

StopReason = Literal["converged", "max_draws", "max_gradients", "stopped"]

_LEAST_GROWTH, _MOST_GROWTH = 1.3, 3.0  # of the run, from one check of convergence to the next


def run_until_converged(
    kernel: Kernel,
    *,
    warmup: int,
    chains: int,
    start: ArrayLike | None = None,
    seed: int | np.random.Generator = 0,
    min_draws: int = 100,
    max_draws: int = 5000,
    max_gradients: float | None = None,
    reported: Callable[[Array], Array] | None = None,
    progress: Callable[[float], None] | None = None,
    should_stop: Callable[[], bool] | None = None,
    block: int = 10,
) -> tuple[Run, StopReason]:
    """Warm up, and then draw until bulk ESS, tail ESS and R-hat pass for every quantity.

    `warmup`, `min_draws` and `max_draws` count the steps of one chain; `max_gradients` covers the whole run.
    `reported` maps draws `(chain, draw, dim)` to the quantities that count, which are otherwise the draws.
    The limits are looked at after every `block` steps. A run that ends in its warm-up has no draws.
    """
    running = Chains(kernel, chains=chains, start=start, seed=seed)
    planned, done = min(min_draws, max_draws), 0.0

    def interruption() -> StopReason | None:
        nonlocal done
        if progress:  # the run may have to grow, so the share never quite reaches 1, and never falls
            done = max(done, 0.95 * running.steps / (warmup + min(planned * _LEAST_GROWTH, max_draws)))
            progress(done)
        if should_stop and should_stop():
            return "stopped"
        if max_gradients is not None and running.observer.gradients >= max_gradients:
            return "max_gradients"
        return None

    for _ in running.warmup_blocks(warmup, block=block):
        if reason := interruption():
            return running.run(), reason
    while True:
        for _ in running.draw_blocks(warmup + planned, block):
            if reason := interruption():
                return running.run(), reason
        growth = shortfall(reported(running.draws) if reported else running.draws)
        if growth <= 1 or planned >= max_draws:
            if progress:
                progress(1.0)
            return running.run(), "converged" if growth <= 1 else "max_draws"
        planned = min(math.ceil(planned * np.clip(1.2 * growth, _LEAST_GROWTH, _MOST_GROWTH)), max_draws)


def shortfall(draws: Array) -> float:
    """About how many times longer the chains must be to pass. At most 1 only if every quantity passes.

    Ranking is costly, so the quantities that mix worst by a cheap measure come first, and the search ends
    soon after one fails. A quantity that is the same in every draw is a constant, and is left out.
    """
    series = np.moveaxis(draws, -1, 0)
    half = max(draws.shape[1] // 2, 1)
    with np.errstate(all="ignore"):
        means = np.concatenate([draws[:, :half].mean(axis=1), draws[:, -half:].mean(axis=1)])
        disagreement = means.var(axis=0) / draws.var(axis=(0, 1))
    varying = [i for i in np.argsort(-disagreement) if (series[i] != series[i, 0, 0]).any()]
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
