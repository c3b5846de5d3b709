"""The Laplace approximation as a start: chains begin near the mode, with a mass matrix that fits there."""

from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from mcmc_core.base import Array
from mcmc_core.samplers.gradient_kernel import GradientKernel
from mcmc_core.samplers.mass_matrix import WORTH_DENSE, correlation_condition, dense_metric
from mcmc_core.samplers.metric import DiagonalMetric, Metric
from mcmc_core.samplers.starts import centre_of
from mcmc_core.samplers.transform import UnconstrainingTransform

K = TypeVar("K", bound=GradientKernel)

MAX_DIM = 50  # a Newton step costs a gradient for each dimension
_MAX_NEWTON_STEPS = 40
_POINTS_AT_ONCE = 32
_STEP_LENGTHS = np.array([1, 8, 2, 1 / 2, 1 / 8, 1 / 64, 1 / 4096])[:, None]
_DIFFERENCE = 1e-4  # in standard deviations
_OVERDISPERSION = 1.5  # starts are wider than the target, so that R-hat can tell whether the chains have met


class Laplace(NamedTuple):
    """N(mode, factor @ factor.T), on the unconstrained scale."""

    mode: Array
    factor: Array


def laplace_start(kernel: K, rng: np.random.Generator, chains: int) -> tuple[K, Array | None]:
    """The kernel with a fitted mass matrix, and one start a chain; without a usable mode, `kernel, None`."""
    target, transform = kernel.target, kernel.transform
    if target.dim > MAX_DIM:
        return kernel, None
    with np.errstate(all="ignore"):
        try:
            laplace = laplace_approximation(transform, transform.unconstrain(centre_of(target)))
            if laplace is None:
                return kernel, None
            covariance = laplace.factor @ laplace.factor.T
            diagonal = kernel.mass_matrix == "diagonal" or (
                kernel.mass_matrix == "auto" and correlation_condition(covariance) < WORTH_DENSE
            )
            metric: Metric = DiagonalMetric(covariance.diagonal()) if diagonal else dense_metric(covariance)
        except np.linalg.LinAlgError:
            return kernel, None
        return replace(kernel, metric=metric), transform.constrain(_starts(transform, laplace, rng, chains))


def laplace_approximation(target: UnconstrainingTransform, point: Array) -> Laplace | None:
    """Newton's method from `point`, taking the best of several lengths for each step.

    It works in units of the last step's standard deviations, so the parameters' own units do not matter.
    """
    factor = np.diag(target.scale)
    height = target.log_density(point[None])[0]
    for _ in range(_MAX_NEWTON_STEPS):
        probes = np.vstack([point, point + _DIFFERENCE * factor.T])
        batches = np.array_split(probes, -(-len(probes) // _POINTS_AT_ONCE))
        gradients = np.concatenate([target.gradient(batch) for batch in batches])
        if not np.isfinite(gradients).all():
            return None
        curvature = (gradients[0] - gradients[1:]) @ factor / _DIFFERENCE
        values, vectors = np.linalg.eigh((curvature + curvature.T) / 2)
        # Taking |eigenvalue| makes the step go uphill where the density is not yet concave.
        factor = factor @ (vectors / np.sqrt(np.maximum(np.abs(values), 1e-4))) @ vectors.T
        slope = gradients[0] @ factor
        if slope @ slope < 0.01 and 0.25 < values[0] <= values[-1] < 4:
            return Laplace(point, factor)
        candidates = point + _STEP_LENGTHS * (factor @ slope)
        heights = np.nan_to_num(target.log_density(candidates), nan=-np.inf, posinf=-np.inf)
        if heights.max() > height:
            point, height = candidates[heights.argmax()], heights.max()
    return None


def _starts(target: UnconstrainingTransform, laplace: Laplace, rng: np.random.Generator, n: int) -> Array:
    """Draws from the widened approximation, pulled in where the target is far lower than it predicts."""
    z = _OVERDISPERSION * rng.standard_normal((n, len(laplace.mode)))
    peak = target.log_density(laplace.mode[None])[0]
    for _ in range(30):
        points = laplace.mode + z @ laplace.factor.T
        too_low = ~(peak - target.log_density(points) < 2 + np.vecdot(z, z))
        if not too_low.any():
            break
        z[too_low] *= 0.6
    return points
