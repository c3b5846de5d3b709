"""Rejection sampling: propose points under an envelope M·q, and accept those that fall under π̃."""

from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array, Distribution, Flags, InputError, Target
from mcmc_core.direct.proposal import SPIKE_LEVELS, Proposal, propose
from mcmc_core.numerics.quadrature import Tabulated, tabulate

# Levels of a target's quantiles that follow its shape, out to one part in 10,000 on either side.
_LEVELS = (1 + np.tanh(np.linspace(-4.6, 4.6, 2001))) / 2


@dataclass(frozen=True, eq=False)
class Proposals:
    """Every proposal `x (n, dim)`. Each lies a share `u` of the way up the envelope."""

    x: Array
    u: Array
    log_envelope: Array
    log_density: Array
    accepted: Flags


def rejection_sample(
    target: Target, q: Proposal, log_m: float, rng: np.random.Generator, n: int
) -> Proposals:
    x, log_q = propose(q, rng, n, target.dim)
    u = rng.random(n)
    log_envelope = log_m + log_q
    log_density = target.log_density(x)
    return Proposals(x, u, log_envelope, log_density, is_accepted(u, log_envelope, log_density))


def is_accepted(u: Array, log_envelope: Array, log_density: Array) -> Flags:
    return np.log(u) + log_envelope < log_density  # u M q(x) < π̃(x), in logs


def lowest_envelope(target: Target, distribution: Distribution, q: Proposal) -> float:
    """The least log M that covers a one-dimensional target wherever q reaches, its far tails aside."""
    quantiles = distribution.ppf(_LEVELS)
    x = np.append(quantiles, np.clip(q.ppf(_LEVELS), quantiles[0], quantiles[-1]))
    if any(target.whole):  # the ratio is highest at one end of a bar
        x = np.r_[quantiles - 0.499, quantiles + 0.499]
    x = x[q.logpdf(x) > -np.inf]
    log_m = float(np.max(target.log_density(x[:, None]) - q.logpdf(x), initial=-np.inf))
    if log_m == -np.inf:
        raise InputError("The proposal does not reach the target's mass. Move it or widen it.")
    return log_m


def pole(target: Target, distribution: Distribution) -> float | None:
    """A point near which a one-dimensional density grows without limit, so that no envelope covers it."""

    def log_density(x: Array) -> Array:
        return target.log_density(x.reshape(-1, 1)).reshape(x.shape)

    x = np.unique(distribution.ppf(_LEVELS))
    x = np.r_[x[0] - np.ptp(x), x, x[-1] + np.ptp(x)]
    heights = log_density(x)
    peaks = 1 + np.flatnonzero((heights[1:-1] > heights[:-2]) & (heights[1:-1] >= heights[2:]))
    peaks = peaks[np.argsort(-heights[peaks])[:20]]
    # Narrow the interval around each peak, to the precision of a float.
    low, best, high, rows = x[peaks - 1], x[peaks], x[peaks + 1], np.arange(len(peaks))
    for _ in range(30):
        grid = np.hstack([np.linspace(low, best, 64, endpoint=False).T, np.linspace(best, high, 65).T])
        top = 1 + log_density(grid[:, 1:-1]).argmax(axis=1)
        low, best, high = grid[rows, top - 1], grid[rows, top], grid[rows, top + 1]
    # So close to a finite peak, the density has stopped rising.
    gap = np.maximum(1e-13 * np.abs(best), 1e-40)
    near, far = (log_density(np.array([best - step, best + step])).max(axis=0) for step in (gap, 1000 * gap))
    rising = best[near > far + 0.02]
    return round(float(rising[0]), 12) + 0.0 if len(rising) else None


def kept_distribution(target: Target, distribution: Distribution, q: Proposal, log_m: float) -> Tabulated:
    """What the accepted draws really follow: min(π̃, M·q). Its area over M is the chance of acceptance."""
    return tabulate(
        lambda x: np.minimum(target.log_density(x[:, None]), log_m + q.logpdf(x)),
        landmarks=np.append(distribution.ppf(SPIKE_LEVELS), q.ppf(_LEVELS[::500])),
        tolerance=1e-8,
        budget=3000,
    )
