"""Targets in the plane that no single ellipse fits."""

import numpy as np

from mcmc_core.base import Array, Target, Truth
from mcmc_core.numerics.mixture import NormalMixture
from mcmc_core.numerics.quadrature import Tabulated, tabulate
from mcmc_core.teaching.distributions import Normal

# Trapezoids are accurate to rounding for a smooth function that dies away, such as a normal density.
_Z = np.linspace(-9, 9, 241)
_Z_WEIGHTS = np.exp(-0.5 * _Z**2) / np.exp(-0.5 * _Z**2).sum()


def banana() -> Target:
    """x ~ N(0, 1), and y given x ~ N(x² − 1, 0.5²)."""

    def log_density(points: Array) -> Array:
        square = points[:, 0] ** 2
        return -0.5 * square - 2 * (points[:, 1] - square + 1) ** 2

    def gradient(points: Array) -> Array:
        x = points[:, 0]
        slopes = np.empty(points.shape)
        slopes[:, 1] = 4 * (x * x - 1 - points[:, 1])
        slopes[:, 0] = -x * (1 + 2 * slopes[:, 1])
        return slopes

    def draw(rng: np.random.Generator, n: int) -> Array:
        x = rng.standard_normal(n)
        return np.column_stack([x, rng.normal(x * x - 1, 0.5)])

    marginals = Normal(), _averaged_over_z(_Z**2 - 1, np.full_like(_Z, 0.5))
    truth = Truth(marginals, draw, np.diag([1, 2.25]))
    return Target(log_density, start=[0.0, -1.0], scale=[1.0, 1.5], gradient=gradient, truth=truth)


def funnel() -> Target:
    """Neal's (2003) funnel: y ~ N(0, 3²), and x given y ~ N(0, exp(y)). The neck is at low y."""

    def precision(y: Array) -> Array:
        return np.exp(np.minimum(-y, 300))  # capped far below any mass, so that it cannot overflow

    def log_density(points: Array) -> Array:
        x, y = points[:, 0], points[:, 1]
        return -0.5 * (x * x * precision(y) + y * (1 + y / 9))

    def gradient(points: Array) -> Array:
        x, y = points[:, 0], points[:, 1]
        slopes = np.empty(points.shape)
        slopes[:, 0] = -x * precision(y)
        slopes[:, 1] = -0.5 * (x * slopes[:, 0] + 1) - y / 9
        return slopes

    def draw(rng: np.random.Generator, n: int) -> Array:
        y = rng.normal(0, 3, n)
        return np.column_stack([rng.normal(0, np.exp(y / 2)), y])

    marginals = _averaged_over_z(np.zeros_like(_Z), np.exp(1.5 * _Z)), Normal(0.0, 3.0)
    truth = Truth(marginals, draw, np.diag([np.exp(4.5), 9]))
    return Target(log_density, start=[0.5, 0.0], scale=[1.0, 3.0], gradient=gradient, truth=truth)


def ring() -> Target:
    """A ridge of radius 3 and width 0.3 around the origin."""
    radius, width = 3.0, 0.3

    def profile(r: Array) -> Array:
        return -0.5 / width**2 * (r - radius) ** 2

    def gradient(points: Array) -> Array:
        r = np.hypot(points[:, :1], points[:, 1:])
        return np.asarray(points / np.maximum(r, 1e-300) * (radius - r) / width**2)

    def log_marginal(x: Array) -> Array:
        return np.asarray(np.log(np.exp(profile(np.hypot(x[:, None], np.linspace(-6, 6, 121)))).sum(axis=1)))

    distance = tabulate(lambda r: np.log(r) + profile(r), bounds=(0, 3 * radius))

    def draw(rng: np.random.Generator, n: int) -> Array:
        angle = rng.uniform(0, 2 * np.pi, n)
        return np.asarray(distance.ppf(rng.random((n, 1))) * np.column_stack([np.cos(angle), np.sin(angle)]))

    return Target(
        lambda points: profile(np.hypot(points[:, 0], points[:, 1])),
        start=[radius, 0.0],
        scale=[2.0, 2.0],
        gradient=gradient,
        truth=Truth([tabulate(log_marginal)] * 2, draw, np.eye(2) * (radius**2 + 3 * width**2) / 2),
    )


def _averaged_over_z(locs: Array, scales: Array) -> Tabulated:
    """The distribution of N(loc(z), scale(z)²) when z is standard normal."""
    return tabulate(NormalMixture(_Z_WEIGHTS, locs, scales).logpdf)
