"""The simplest targets on the line."""

import numpy as np

from mcmc_core.base import Target, Truth
from mcmc_core.teaching.distributions import Gamma, Normal


def normal() -> Target:
    """N(0, 1)."""
    return Target(
        lambda points: -0.5 * points[:, 0] ** 2,
        start=[0.0],
        scale=[1.0],
        gradient=lambda points: -points,
        conditional=lambda i, points: Normal(np.zeros(len(points))),
        truth=Truth([Normal()], lambda rng, n: rng.standard_normal((n, 1)), np.eye(1)),
    )


def gamma() -> Target:
    """Gamma(shape 3, rate 1): skewed, and zero below 0."""
    distribution = Gamma(3.0)
    return Target(
        lambda points: 2 * np.log(points[:, 0]) - points[:, 0],
        bounds=[(0.0, np.inf)],
        start=[2.0],
        scale=[distribution.sd],
        gradient=lambda points: 2 / np.where(points > 0, points, np.inf) - 1,
        conditional=lambda i, points: Gamma(np.full(len(points), 3.0)),
        truth=Truth([distribution], lambda rng, n: rng.gamma(3.0, size=(n, 1)), np.array([[3.0]])),
    )
