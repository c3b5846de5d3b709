"""Targets with two modes of unequal weight."""

import numpy as np

from mcmc_core.base import Array, Target, Truth
from mcmc_core.numerics.mixture import NormalMixture


def two_modes() -> Target:
    """0.35 N(−2, 0.7²) + 0.65 N(2, 0.7²): a valley that a well-tuned random walk can cross."""
    return _mirrored_normals(dim=1, centre=2.0, sd=0.7, upper_weight=0.65)


def separated_modes() -> Target:
    """Round normals of sd 0.7 at (−4, −4) and (4, 4), weighing 0.35 and 0.65: too far apart to walk."""
    return _mirrored_normals(dim=2, centre=4.0, sd=0.7, upper_weight=0.65)


def _mirrored_normals(dim: int, centre: float, sd: float, upper_weight: float) -> Target:
    """Round normals at ±(centre, ..., centre). The start is in the lighter, lower one."""
    weights = np.array([1 - upper_weight, upper_weight])
    locs, scales = np.array([-centre, centre]), np.full(2, sd)
    marginal = NormalMixture(weights, locs, scales)
    curvature, pull = np.full(dim, -0.5 / sd**2), np.full(dim, centre / sd**2)
    prior_half_log_odds = 0.5 * np.log(weights[1] / weights[0])

    def half_log_odds(points: Array) -> Array:
        """That a point came from the upper mode, and not the lower."""
        return np.asarray(points.dot(pull) + prior_half_log_odds)

    def log_density(points: Array) -> Array:
        tilt = half_log_odds(points)
        return np.asarray((points * points).dot(curvature) + np.logaddexp(tilt, -tilt))

    def conditional(i: int, points: Array) -> NormalMixture:
        balance = np.tanh(half_log_odds(points * (np.arange(dim) != i)))
        return NormalMixture(np.column_stack([1 - balance, 1 + balance]) / 2, locs, scales)

    def draw(rng: np.random.Generator, n: int) -> Array:
        return np.asarray(rng.choice(locs, (n, 1), p=weights) + sd * rng.standard_normal((n, dim)))

    return Target(
        log_density,
        start=[-centre] * dim,
        scale=[sd] * dim,
        gradient=lambda points: (centre * np.tanh(half_log_odds(points))[:, None] - points) / sd**2,
        conditional=conditional,
        truth=Truth([marginal] * dim, draw, sd**2 * np.eye(dim) + 4 * weights.prod() * centre**2),
    )
