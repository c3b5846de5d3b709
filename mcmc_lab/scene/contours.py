"""Contours of a density on a grid, as a layer."""

from collections.abc import Sequence

import numpy as np

from mcmc_core.base import Array
from mcmc_lab.scene.marks import Layer
from mcmc_lab.scene.palette import Role


def contours(
    xs: Array,
    ys: Array,
    log_density: Array,
    *,
    masses: Sequence[float] = (0.2, 0.5, 0.8, 0.95, 0.99),
    role: Role = "target",
    label: str = "exact",
    dash: bool = False,
) -> Layer:
    """Lines round the densest regions that hold `masses`. `log_density[j, i]` is at (xs[i], ys[j])."""
    height = np.fmax(log_density - np.nanmax(log_density), -60.0)
    descending = np.sort(height, axis=None)[::-1]
    held = np.cumsum(np.exp(descending))
    # A hair lower, so that a flat top lies inside its contour and not on it.
    levels = np.unique(descending[np.searchsorted(held, np.multiply(masses, held[-1]))]) - 1e-9
    ends = np.concatenate([_crossings(xs, ys, height - level) for level in levels])
    x, y, x2, y2 = ends.reshape(-1, 4).T
    return Layer("segments", role, x, y, x2=x2, y2=y2, size=1.2, alpha=0.85, label=label, dash=dash)


def _crossings(xs: Array, ys: Array, excess: Array) -> Array:
    """Marching squares: where `excess` changes sign along the sides of each cell, two points a segment."""
    above = excess > 0
    inside = above[:-1, :-1].astype(int) + above[:-1, 1:] + above[1:, 1:] + above[1:, :-1]
    row, column = np.nonzero((inside > 0) & (inside < 4))
    rows, columns = np.add.outer(row, [0, 0, 1, 1, 0]), np.add.outer(column, [0, 1, 1, 0, 0])
    corners, values = np.stack([xs[columns], ys[rows]], axis=-1), excess[rows, columns]
    crossed = (values[:, :-1] > 0) != (values[:, 1:] > 0)
    before, after = values[:, :-1][crossed], values[:, 1:][crossed]
    share = (before / (before - after))[:, None]
    return np.asarray((1 - share) * corners[:, :-1][crossed] + share * corners[:, 1:][crossed])
