"""Gibbs sampling on a normal target, where blocks can be drawn and the autocorrelation is known."""

from collections.abc import Sequence

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.samplers.gibbs import Update


def block_update(covariance: Array, block: Sequence[int]) -> Update:
    """Redraws the parameters in `block` together, given the rest, under N(0, covariance)."""
    inside = list(block)
    precision = np.linalg.inv(covariance)
    spread = np.linalg.inv(precision[np.ix_(inside, inside)])
    pull, root = -precision[:, inside] @ spread, np.linalg.cholesky(spread)
    pull[inside] = 0  # the old values of the block play no part

    def update(rng: np.random.Generator, position: Array) -> Array:
        noise = rng.standard_normal((len(position), len(inside)))
        position = position.copy()
        position[:, inside] = position.dot(pull) + noise.dot(root.T)
        return position

    return update


def sweep_autocorrelation(rho: float, lags: Indices, *, random_scan: bool) -> Array:
    """Of one of two normals with correlation `rho`, where a lag is two updates in either scan."""
    if not random_scan:
        return np.asarray(float(rho) ** (2 * lags))
    return np.asarray(((1 + rho) / 2) ** (2 * lags + 1) + ((1 - rho) / 2) ** (2 * lags + 1))
