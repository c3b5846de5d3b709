"""The story's ridge, and the pucks that slide on it."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from mcmc_core.base import Array, Target
from mcmc_core.samplers.integrator import energy, leapfrog_path
from mcmc_core.samplers.metric import Metric
from mcmc_core.teaching.targets import correlated
from mcmc_lab.lessons.hamiltonian.puck import fixed_hmc, identity
from mcmc_lab.scene import Axis, Layer, Panel

RHO = 0.95
RIDGE = correlated(RHO)
COVARIANCE = np.array([[1, RHO], [RHO, 1]])
START = np.array([-1.3, -1.1])
LIMITS = (-3.0, 3.0)
CIRCLE = np.array([np.cos(turn := np.linspace(0, 2 * np.pi, 61)), np.sin(turn)])


@lru_cache(maxsize=2)
def _contours(rho: float) -> Layer:
    """The ellipses that hold 50%, 90% and 99% of a normal with this correlation."""
    radii = np.sqrt(-2 * np.log1p(-np.array([0.5, 0.9, 0.99])))
    ellipse = np.column_stack([np.linalg.cholesky([[1, rho], [rho, 1]]) @ CIRCLE, [np.nan, np.nan]])
    return Layer("line", "target", *np.hstack([r * ellipse for r in radii]), size=1.2)


def ridge_panel(
    title: str, layers: Sequence[Layer], description: str, *, wide: bool = False, rho: float = RHO
) -> Panel:
    axes = Axis("first unknown", *LIMITS), Axis("second unknown", *LIMITS)
    span = (12 if wide else 6), 2
    return Panel(title, *axes, [_contours(rho), *layers], description, span=span, square=wide)


def slide(
    start: Array,
    momenta: Array,
    step_size: float | Array,
    n_steps: int,
    *,
    target: Target = RIDGE,
    metric: Metric | None = None,
) -> tuple[Array, Array]:
    """For each of `momenta`, the puck's positions `(puck, n_steps + 1, dim)` and its energy errors."""
    kernel = fixed_hmc(target, metric or identity(target), 1.0, 1)
    puck = kernel.init(np.tile(start, (len(momenta), 1))).with_momentum(momenta)
    path = leapfrog_path(kernel.transform, kernel.metric, puck, step_size, n_steps)
    return path.point.swapaxes(0, 1), (energy(kernel.metric, path) - energy(kernel.metric, puck)).T


def puck_layer(point: Array, label: str = "start") -> Layer:
    return Layer("points", "ink", *point, size=6, label=label)


def trajectory_layers(path: Array, *, dots: bool = True, label: str = "trajectory") -> list[Layer]:
    line = Layer("line", "proposal", *path.T, size=2, label=label)
    return [line, Layer("points", "proposal", *path.T, size=3)] if dots else [line]
