"""Normal and Student t targets, whose contours are ellipses."""

import numpy as np

from mcmc_core.base import Array, InputError, Target, Truth
from mcmc_core.teaching.distributions import Normal, StudentT

MAX_DIM = 50


def correlated(rho: float = 0.9) -> Target:
    """Two standard normals with correlation `rho`."""
    if not -1 < rho < 1:
        raise InputError(f"The correlation must lie strictly between −1 and 1, not {rho:g}.")
    covariance = np.array([[1, rho], [rho, 1]], dtype=float)
    cholesky, minus_precision = np.linalg.cholesky(covariance), -np.linalg.inv(covariance)
    halves = np.full(2, 0.5)
    return Target(
        lambda points: (points.dot(minus_precision) * points).dot(halves),
        start=[0.0, 0.0],
        scale=[1.0, 1.0],
        gradient=lambda points: points.dot(minus_precision),
        conditional=lambda i, points: Normal(rho * points[:, 1 - i], (1 - rho**2) ** 0.5),
        truth=Truth([Normal()] * 2, lambda rng, n: rng.standard_normal((n, 2)) @ cholesky.T, covariance),
    )


def normal_nd(dim: int = 10) -> Target:
    """`dim` independent standard normals."""
    if not 2 <= dim <= MAX_DIM:
        raise InputError(f"Choose from 2 to {MAX_DIM} dimensions, not {dim}.")
    minus_halves = np.full(dim, -0.5)
    return Target(
        lambda points: (points * points).dot(minus_halves),
        start=[0.0] * dim,
        scale=[1.0] * dim,
        gradient=lambda points: -points,
        conditional=lambda i, points: Normal(np.zeros(len(points))),
        truth=Truth([Normal()] * dim, lambda rng, n: rng.standard_normal((n, dim)), np.eye(dim)),
    )


def heavy_tails(df: float = 3.0, dim: int = 2) -> Target:
    """Student's t in `dim` dimensions. It has a mean only if df > 1, and a variance only if df > 2."""
    shrink = np.full(dim, 1 / df)

    def conditional(i: int, points: Array) -> StudentT:
        others = (np.delete(points, i, axis=1) ** 2).sum(axis=1)
        return StudentT(df + dim - 1, 0.0, np.sqrt((df + others) / (df + dim - 1)))

    def draw(rng: np.random.Generator, n: int) -> Array:
        return rng.standard_normal((n, dim)) / np.sqrt(rng.chisquare(df, (n, 1)) / df)

    return Target(
        lambda points: -(df + dim) / 2 * np.log1p((points * points).dot(shrink)),
        start=[0.0] * dim,
        scale=[1.5] * dim,
        gradient=lambda points: -(df + dim) * points / (df + (points * points).sum(axis=1, keepdims=True)),
        conditional=conditional,
        truth=Truth([StudentT(df)] * dim, draw, np.eye(dim) * df / (df - 2) if df > 2 else None),
    )
