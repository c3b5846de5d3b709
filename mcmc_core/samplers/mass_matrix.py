"""Estimating the mass matrix in warm-up, from the draws and the gradients at them.

On a normal target the draws have covariance Σ, and the gradients have Σ⁻¹. The estimate is the geometric
mean of the first and the inverse of the second, as in nutpie. On a normal that mean is Σ for any points that
span the space, even before the chains have converged, so warm-up can be short.
"""

from typing import Literal

import numpy as np

from mcmc_core.base import Array
from mcmc_core.samplers.metric import DenseMetric, DiagonalMetric, Metric

MassMatrix = Literal["auto", "diagonal", "dense"]

MAX_AUTO_DENSE_DIM = 200  # above this, multiplying by a dense matrix costs more than most gradients
_FEWEST_POINTS = 8
_FEW_AXES = 8
# The estimate is at most this many times the draws' own variance. Without a limit it would be infinite
# on a flat density, whose gradient is always zero.
_MAX_INFLATION = 8.0
_WORTH_DENSE = 2.0  # below this `_correlation_condition`, a diagonal mass matrix does nearly as well


def estimate_metric(metric: Metric, points: Array, gradients: Array, kind: MassMatrix = "auto") -> Metric:
    """A metric fitted to `points` and `gradients`, each `(n, dim)`; or `metric`, if they say too little."""
    n, dim = points.shape
    points, gradients = points - points.mean(axis=0), gradients - gradients.mean(axis=0)
    variances = _variances(points, gradients)
    if n < _FEWEST_POINTS or not np.all(np.isfinite(variances) & (variances > 0)):
        return metric
    if kind == "diagonal" or dim == 1 or (kind == "auto" and dim > MAX_AUTO_DENSE_DIM):
        return DiagonalMetric(variances)
    if n < _FEWEST_POINTS + 2 * dim:  # too few for correlations: keep those that are known already
        return metric if isinstance(metric, DenseMetric) else DiagonalMetric(variances)
    try:
        if kind == "auto" and not _dense_fits_better(metric.cholesky, points, gradients):
            return DiagonalMetric(variances)
        return _dense_metric(_covariance(metric.cholesky, points, gradients))
    except np.linalg.LinAlgError:  # singular to rounding error, as on an improper posterior
        return metric


def _dense_metric(covariance: Array) -> DenseMetric:
    """Raises `LinAlgError` here, and not in the middle of a run, unless it is positive definite."""
    metric = DenseMetric((covariance + covariance.T) / 2)
    if not np.isfinite(metric.cholesky).all():
        raise np.linalg.LinAlgError
    return metric


def _correlation_condition(covariance: Array) -> float:
    """The ratio of the largest variance to the smallest that a diagonal mass matrix would leave."""
    sd = np.sqrt(covariance.diagonal())
    values = np.linalg.eigvalsh(covariance / np.outer(sd, sd))
    return float(values[-1] / max(values[0], 1e-300))


def step_size_ratio(old: Metric, new: Metric, gradients: Array) -> float:
    """The factor on the step size that keeps the acceptance rate when the metric changes.

    The leapfrog's error grows with the target's curvature in the metric's units, and the spread of the
    gradients measures that curvature.
    """
    gradients = gradients - gradients.mean(axis=0)
    ratio = old.kinetic_energy(gradients).sum() / new.kinetic_energy(gradients).sum()
    return float(np.sqrt(ratio)) if 0 < ratio < np.inf else 1.0


def widest_sd(metric: Metric, points: Array) -> float:
    """The sd of `points`, `(chain, step, dim)`, in their widest direction and the metric's units. At least 1.

    The direction comes from half of the points and the sd from the rest, so that noise in many dimensions
    is not taken for width. It is worked out from the mean absolute deviation, which heavy tails sway less.
    """
    points = points.reshape(-1, points.shape[-1])
    points = points - points.mean(axis=0)
    if isinstance(metric, DiagonalMetric):
        whitened = points / np.sqrt(metric.inverse_mass)
    else:
        whitened = np.asarray(np.linalg.solve(metric.cholesky, points.T).T, dtype=float)
    if len(points) < _FEWEST_POINTS:
        return 1.0
    first, second = np.array_split(whitened, 2)
    direction = first[np.vecdot(first, first).argmax()]
    for _ in range(8):  # power iteration, towards the first principal component
        direction = (first @ direction) @ first
        direction /= np.linalg.norm(direction)
    deviation = np.fmax(np.abs(second @ direction).mean(), np.abs(whitened).mean(axis=0).max())
    # Among many axes, the widest looks about this much wider than it is.
    by_chance = np.sqrt(2 * np.log(max(len(direction) / _FEW_AXES, 1)) / len(points))
    return float(np.fmax(np.sqrt(np.pi / 2) * deviation / (1 + by_chance), 1.0))


def _dense_fits_better(cholesky: Array, points: Array, gradients: Array) -> bool:
    """Fit both kinds to half of the points and judge them on the rest, so that noise cannot win."""
    (x, x_held), (g, g_held) = np.array_split(points, 2), np.array_split(gradients, 2)
    x, g, x_held, g_held = (half - half.mean(axis=0) for half in (x, g, x_held, g_held))
    covariance, variances = _covariance(cholesky, x, g), _variances(x, g)
    # The Fisher divergence between the target and a normal with that covariance, up to a constant.
    dense = np.sum(g_held @ covariance * g_held) + np.sum(np.linalg.solve(covariance, x_held.T) * x_held.T)
    diagonal = np.sum(g_held**2 * variances + x_held**2 / variances)
    return bool(dense < diagonal) and _correlation_condition(covariance) > _WORTH_DENSE


def _variances(points: Array, gradients: Array) -> Array:
    """√(variance of the draws / variance of the gradients), for each centred column."""
    spread, curvature = np.mean(points**2, axis=0), np.mean(gradients**2, axis=0)
    return np.asarray(spread / np.sqrt(spread * curvature + _MAX_INFLATION**-2))


def _covariance(cholesky: Array, points: Array, gradients: Array) -> Array:
    """The matrix form of `_variances`, shrunk a little towards the correlations of `cholesky`."""
    n, dim = points.shape
    x, g = np.asarray(np.linalg.solve(cholesky, points.T).T, dtype=float), gradients @ cholesky
    sd = np.sqrt(_variances(x, g))
    x, g, ridge = x / sd, g * sd, 0.1 * dim / n * np.eye(dim)
    factor = np.linalg.cholesky(x.T @ x / n + ridge)
    values, vectors = np.linalg.eigh(factor.T @ (g.T @ g / n + ridge) @ factor)
    factor = (cholesky * sd) @ factor @ vectors / (np.abs(values) + _MAX_INFLATION**-2) ** 0.25
    return np.asarray(factor @ factor.T)
