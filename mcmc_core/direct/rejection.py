"""Rejection sampling: throw darts under an envelope M·q, and keep those that fall under π̃."""

from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array, Distribution, Flags, InputError, Target
from mcmc_core.direct.proposal import SPIKE_LEVELS, Proposal, propose
from mcmc_core.numerics.quadrature import Tabulated, tabulate

# Levels of a target's quantiles that follow its shape, out to one part in 10,000 on either side.
_LEVELS = (1 + np.tanh(np.linspace(-4.6, 4.6, 2001))) / 2


@dataclass(frozen=True, eq=False)
class Darts:
    """Every proposal `x (n, dim)`. A dart lands a share `u` of the way up the envelope."""

    x: Array
    u: Array
    log_envelope: Array
    log_density: Array
    accepted: Flags


def rejection_sample(target: Target, q: Proposal, log_m: float, rng: np.random.Generator, n: int) -> Darts:
    x, log_q = propose(q, rng, n, target.dim)
    u = rng.random(n)
    log_envelope = log_m + log_q
    log_density = target.log_density(x)
    accepted = np.log(u) + log_envelope < log_density
    return Darts(x, u, log_envelope, log_density, accepted)


def lowest_envelope(target: Target, distribution: Distribution, q: Proposal) -> float:
    """The least log M that covers a one-dimensional target wherever q reaches, its far tails aside."""
    quantiles = distribution.ppf(_LEVELS)
    x = np.append(quantiles, np.clip(q.ppf(_LEVELS), quantiles[0], quantiles[-1]))
    x = x[q.logpdf(x) > -np.inf]
    log_m = float(np.max(target.log_density(x[:, None]) - q.logpdf(x), initial=-np.inf))
    if log_m == -np.inf:
        raise InputError("The proposal does not reach the target's mass. Move it or widen it.")
    return log_m


def kept_distribution(target: Target, distribution: Distribution, q: Proposal, log_m: float) -> Tabulated:
    """What the kept darts really follow: min(π̃, M·q). Its area over M is the chance of acceptance."""
    return tabulate(
        lambda x: np.minimum(target.log_density(x[:, None]), log_m + q.logpdf(x)),
        landmarks=np.append(distribution.ppf(SPIKE_LEVELS), q.ppf(_LEVELS[::500])),
        tolerance=1e-8,
        budget=3000,
    )
