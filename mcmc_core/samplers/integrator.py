"""Hamilton's equations for a puck on the surface −log π, solved by the leapfrog method."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mcmc_core.base import Array
from mcmc_core.samplers.metric import Metric
from mcmc_core.samplers.transform import UnconstrainingTransform

MAX_ENERGY_ERROR = 1000.0  # beyond this, as in Stan, the trajectory has diverged


class PhasePoint(NamedTuple):
    """An unconstrained point and its momentum, with log π and its gradient there. One row a chain."""

    point: Array
    momentum: Array
    log_density: Array
    gradient: Array


def energy(metric: Metric, puck: PhasePoint) -> Array:
    """H(x, p) = −log π(x) + pᵀ M⁻¹ p / 2."""
    return metric.kinetic_energy(puck.momentum) - puck.log_density


def leapfrog(
    target: UnconstrainingTransform,
    metric: Metric,
    start: PhasePoint,
    step_size: Array | float,
    n_steps: int = 1,
) -> PhasePoint:
    """Momentum and position take turns. The result is reversible, and preserves volume."""
    half_step = 0.5 * step_size
    p = start.momentum + half_step * start.gradient
    x = start.point + step_size * metric.velocity(p)
    for _ in range(n_steps - 1):
        p = p + step_size * target.gradient(x)  # two half steps in one
        x = x + step_size * metric.velocity(p)
    log_density, gradient = target.value_and_gradient(x)
    p = p + half_step * gradient
    return PhasePoint(x, p, log_density, gradient)


def leapfrog_path(
    target: UnconstrainingTransform, metric: Metric, start: PhasePoint, step_size: Array | float, n_steps: int
) -> PhasePoint:
    """The start and the point after each step, with every field `(n_steps + 1, chain, ...)`."""
    path = [start]
    for _ in range(n_steps):
        path.append(leapfrog(target, metric, path[-1], step_size))
    return stacked(path)


def stacked(path: Sequence[PhasePoint]) -> PhasePoint:
    return PhasePoint(*map(np.array, zip(*path, strict=True)))
