"""The integral of a density, from draws of it, by bridge sampling (Meng and Wong, 1996).

The bridge runs to a normal distribution fitted to half of the draws, as in Gronau et al. (2017).
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mcmc_core.base import Array
from mcmc_core.diagnostics.chains import ess_mean
from mcmc_core.numerics.special_functions import LOG_ROOT_2PI

_MOST_ROUNDS = 200


class LogIntegral(NamedTuple):
    estimate: float
    error: float  # the Monte Carlo standard error


def log_integral(
    log_density: Callable[[Array], Array], draws: Array, rng: np.random.Generator
) -> LogIntegral:
    """`draws` is `(chain, draw, dim)`, on an unbounded scale."""
    first, second = np.array_split(draws, 2, axis=1)
    centre, factor = _fitted_normal(first)
    log_volume = np.log(np.diag(factor)).sum() + len(centre) * LOG_ROOT_2PI

    def log_ratio(z: Array) -> Array:
        return np.asarray(log_density(centre + z @ factor.T) + np.vecdot(z, z) / 2 + log_volume)

    whitened = np.asarray(np.linalg.solve(factor, (np.concatenate(second) - centre).T).T, float)
    at_draws, at_proposals = log_ratio(whitened), log_ratio(rng.standard_normal(whitened.shape))
    estimate = float(np.median(at_draws))
    for _ in range(_MOST_ROUNDS):
        of_draws = np.exp(-np.logaddexp(0, at_draws - estimate))
        of_proposals = np.exp(-np.logaddexp(0, estimate - at_proposals))
        step = float(np.log(of_proposals.mean() / of_draws.mean()))
        estimate += step
        if not abs(step) > 1e-6:
            break
    else:
        return LogIntegral(estimate, math.inf)
    # Frühwirth-Schnatter (2004): the relative variances of the two means add up.
    ess = ess_mean(of_draws.reshape(second.shape[:2]))
    variance = _relative_variance(of_proposals) / len(of_proposals) + _relative_variance(of_draws) / ess
    return LogIntegral(estimate, math.sqrt(variance))


def _relative_variance(values: Array) -> float:
    return float(values.var() / values.mean() ** 2)


def _fitted_normal(draws: Array) -> tuple[Array, Array]:
    """The mean and a Cholesky factor. Correlations shrink by the share of them that is noise.

    That share is told by how far the two halves of the draws differ.
    """
    points = np.concatenate(draws)
    centre, sds = points.mean(axis=0), points.std(axis=0)
    halves = np.array_split((points - centre) / sds, 2)
    one, other = (half.T @ half / len(half) for half in halves)
    correlations, identity = (one + other) / 2, np.eye(len(centre))
    apart = identity == 0
    noise = np.square(one - other)[apart].sum() / 4 / max(np.square(correlations)[apart].sum(), 1e-300)
    shrinkage = np.clip(noise, 1e-12, 1)
    return centre, sds[:, None] * np.linalg.cholesky((1 - shrinkage) * correlations + shrinkage * identity)
