"""Whether a chain holds only the accepted steps of a Metropolis random walk.

Dropping rejections can leave the histogram almost right, and a chain with no repeats may be a right Gibbs
sampler. The moves tell them apart. A symmetric proposal is as likely to offer x + d as x − d, so an accepted
move of that length went to x + d with odds α(x, x + d) : α(x, x − d), whatever the proposal's shape.
"""

import math

import numpy as np

from mcmc_core.base import Array, Distribution, Target
from mcmc_core.diagnostics import autocorrelation, ess_mean
from mcmc_core.draw_checking.scales import scales_for

_LEAST_MOVES, _MOST_MOVES = 1000, 20_000
_MOST_ERRORS_OFF = 3.3
_INDEPENDENT = 0.08  # an autocorrelation; the accepted moves of a walk have more, however long its steps
# Log likelihood ratios: for draws that are wrong anyway, and for draws whose distribution looks right.
SUGGESTIVE, CONVINCING = math.log(10), math.log(300)
NO_REPEATS = (
    "The chains never stay where they are. That is right for Gibbs sampling or a thinned chain, but "
    "Metropolis must repeat its point after each rejection."
)


def walks_without_repeats(draws: Array) -> bool:
    """Whether each draw is near the last but never equal to it."""
    first = draws[:, :, 0]
    return bool(autocorrelation(first, 1)[1] > 0.2 and (first[:, 1:] == first[:, :-1]).mean() < 0.001)


def is_short_of_rejections(draws: Array, target: Target, exact: Distribution) -> bool:
    """Whether draws of one parameter are too few where a walk with their steps is most often rejected.

    The accepted steps alone follow π(x) × the chance of acceptance at x. This tests the draws' distribution
    in just that direction, so a right chain passes, however it was thinned.
    """
    even = exact.ppf((np.arange(4000) + 0.5) / 4000)[:, None]
    points = np.concatenate([even, draws.reshape(-1, 1)])
    for scale in scales_for(draws, target):
        walked, lengths = scale.forward(points), (np.arange(8) + 0.5) / 8
        steps = np.quantile(np.abs(np.diff(walked[len(even) :, 0])), lengths)
        offers = (scale.back(walked + step) for step in (0, *steps, *-steps))
        here, *there = (target.log_density(offer) + scale.log_jacobian(offer) for offer in offers)
        accepted = np.nan_to_num(np.exp(np.minimum(np.array(there) - here, 0)))
        # A long step was offered more often than it was taken.
        ease = (accepted / accepted[:, : len(even)].mean(axis=1, keepdims=True)).mean(axis=0)
        found = ease[len(even) :].reshape(draws.shape[:2])
        if found.mean() - 1 > _MOST_ERRORS_OFF * ease.std() / math.sqrt(ess_mean(found)):
            return True
    return False


def evidence_from_moves(draws: Array, target: Target) -> float:
    """A walk with small steps that is thinned until it never repeats can move in much the same way."""
    before, after = (
        np.asfortranarray(part.reshape(-1, target.dim)[:_MOST_MOVES])
        for part in (draws[:, :-1], draws[:, 1:])
    )
    best = -math.inf
    is_a_walk = all(autocorrelation(x, 1)[1] > _INDEPENDENT for x in np.moveaxis(draws, 2, 0))
    if len(before) < _LEAST_MOVES or any(target.whole) or not is_a_walk:
        return best
    # Rounding in the file causes a few repeats. Without it, even one is a rejection that was recorded.
    repeats, values = (before == after).any(axis=1).mean(), np.unique(before[:, 0])
    if repeats > 0.05 or (repeats and np.diff(values).min(initial=np.inf) < 1e-5 * values.std()):
        return best
    for scale in scales_for(draws, target):
        mirrored = scale.back(2 * scale.forward(before) - scale.forward(after))
        here, taken, other = (
            target.log_density(points) + scale.log_jacobian(points) for points in (before, after, mirrored)
        )
        known = np.isfinite(here) & np.isfinite(taken) & ~np.isnan(other)
        taken, other = (taken - here)[known], np.maximum(other - here, -50 + taken - here)[known]
        rejects_often = known.any() and np.mean(1 - np.exp(np.minimum(other, 0))) > 10 * repeats
        if rejects_often:
            best = max(best, _evidence(taken, other))
    return best


def _evidence(taken: Array, other: Array) -> float:
    """The log likelihood ratio for Metropolis, from the log density ratios of moves and their opposites."""
    log_odds = np.minimum(taken, 0) - np.minimum(other, 0)
    # Gibbs samplers and thinned chains also favour the higher side, but without the cap of α at 1.
    smooth = max(_log_likelihood(power * (taken - other)) for power in np.linspace(0.3, 1.2, 19))
    # A slice sampler has the cap, but other odds. This is the score test for a power on the odds.
    unlikely, weights = np.exp(-np.logaddexp(0, log_odds)), np.clip(log_odds, -3, 3)
    score, variance = weights @ unlikely, weights**2 @ (unlikely * (1 - unlikely))
    return _log_likelihood(log_odds) - smooth if score**2 < _MOST_ERRORS_OFF**2 * variance else -math.inf


def _log_likelihood(log_odds: Array) -> float:
    return -float(np.logaddexp(0, -log_odds).sum())
