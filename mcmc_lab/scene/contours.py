"""Contours of a density on a grid, as a layer."""

from collections.abc import Sequence

import numpy as np

from mcmc_core.base import Array
from mcmc_lab.scene.marks import Layer


def contours(
    x: Array,
    y: Array,
    log_density: Array,
    *,
    masses: Sequence[float] = (0.2, 0.5, 0.8, 0.95, 0.99),
    label: str = "exact",
) -> Layer:
    """Lines round the densest regions that hold `masses`, on a grid whose cells have equal areas.

    `log_density[j, i]` is at (x[i], y[j]) or, if the grid leans, at (x[j, i], y[j, i]).
    """
    from contourpy import contour_generator  # here, so that a page without contours never loads it

    height = np.fmax(log_density - np.nanmax(log_density), -60.0)
    descending = np.sort(height, axis=None)[::-1]
    held = np.cumsum(np.exp(descending))
    # A hair lower, so that a flat top lies inside its contour and not on it.
    levels = np.unique(descending[np.searchsorted(held, np.multiply(masses, held[-1]))]) - 1e-9
    generator, gap = contour_generator(x, y, height), np.full((1, 2), np.nan)
    lines = [np.vstack([np.asarray(line), gap]) for level in levels for line in generator.lines(level)]
    return Layer("paths", "target", *np.vstack(lines or [gap]).T, size=1.2, alpha=0.85, label=label)
