"""Ways to make an average less variable. Each ends in independent terms, whose mean is the estimate.

The first three lay out points u in the unit square as `(group, member, dim)`. The inverse transform takes
them to draws x, and the mean of h(x) over each group is a term.
"""

import numpy as np

from mcmc_core.base import Array


def independent(rng: np.random.Generator, n: int, dim: int) -> Array:
    return rng.random((n, 1, dim))


def antithetic(rng: np.random.Generator, n: int, dim: int) -> Array:
    u = rng.random((n // 2, dim))
    return np.stack([u, 1 - u], axis=1)  # each u with its mirror image


def stratified(rng: np.random.Generator, n: int, dim: int, k: int) -> Array:
    """Each axis is cut into k equal parts, and a group has one point in each stratum."""
    strata = np.indices([k] * dim).reshape(dim, -1).T
    return np.asarray((strata + rng.random((n // len(strata), len(strata), dim))) / k)


def best_multiple(h: Array, c: Array) -> float:
    """The β that leaves h − β c the least variance."""
    return float(np.cov(h, c)[0, 1] / np.var(c, ddof=1)) if np.ptp(c) else 0.0


def controlled(h: Array, c: Array, exact_mean_of_c: float) -> Array:
    return np.asarray(h - best_multiple(h, c) * (c - exact_mean_of_c))


def weighted(h: Array, log_p: Array, log_q: Array) -> Array:
    """Importance sampling, where the draws come from q, and both densities are normalised."""
    w = np.exp(log_p - log_q)
    return np.where(w > 0, h, 0) * w


def standard_error(terms: Array) -> float:
    return float(np.std(terms, ddof=1) / np.sqrt(len(terms)))
