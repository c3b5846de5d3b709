"""A short stand-in for a table with many distinct doses, or many distinct counts.

The log likelihood sums a smooth function of the dose over the rows. Across a narrow panel of doses
that function is a polynomial, to rounding error, so its values at a few nodes carry the whole sum.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev

from mcmc_core.base import Array
from mcmc_core.dose_response.logistic import Counts

LogDensity = Callable[[Array], Array]

_NODES = chebyshev.chebpts1(28)
_VALUES_TO_COEFFICIENTS = np.linalg.inv(chebyshev.chebvander(_NODES, len(_NODES) - 1))


def condense(counts: Counts, steepest: float) -> Counts:
    """Rows with fractional counts that give the same likelihood for slopes up to `steepest` in size.

    Across a panel η changes by at most 5, and the function's nearest singularity is iπ away, so
    the error is of the order of 10⁻¹³ a subject. The doses must be in ascending order.
    """
    return Counts(*_on_nodes(np.array(counts), np.floor(counts.x * steepest / 5)))


def tally(counts: Array) -> Array:
    """Two rows, of values and weights, whose weighted sum of log Γ(a + value) is that over `counts`.

    Equal counts are merged. A panel runs from a count to eight times it, and the nearest singularity is at
    or below 0 for any a > 0, so the error in a crowded panel is of the order of 10⁻¹⁰ a subject.
    """
    values, times = np.unique(counts, return_counts=True)
    return _on_nodes(np.array([values, times]), np.log2(np.maximum(values, 0.5)) // 3)


def _on_nodes(rows: Array, panels: Array) -> Array:
    """The first row holds ascending places, and the others weights. A crowded panel's move to its nodes."""
    _, firsts, sizes = np.unique(panels, return_index=True, return_counts=True)
    crowded = sizes > len(_NODES)
    parts = [rows[:, np.repeat(~crowded, sizes)]]
    for first, size in zip(firsts[crowded], sizes[crowded], strict=True):
        panel = rows[:, first : first + size]
        middle, radius = (panel[0, -1] + panel[0, 0]) / 2, (panel[0, -1] - panel[0, 0]) / 2
        moments = panel[1:] @ chebyshev.chebvander((panel[0] - middle) / radius, len(_NODES) - 1)
        parts.append(np.vstack([middle + radius * _NODES, moments @ _VALUES_TO_COEFFICIENTS]))
    return np.hstack(parts)


class Condensed(NamedTuple):
    """`rows` stand in for a table at slopes up to `steepest` in size."""

    rows: Counts
    steepest: float


def for_any_slope(density_of: Callable[[Counts], LogDensity], counts: Counts, short: Condensed) -> LogDensity:
    """The log density on the short rows. A point with a steeper slope gets finer ones."""

    @cache
    def density_at(level: float) -> LogDensity:
        if level == np.inf:
            return density_of(counts)
        return density_of(condense(counts, short.steepest * 8**level) if level else short.rows)

    def log_density(points: Array) -> Array:
        levels = np.ceil(np.log2(np.maximum(np.abs(points[:, 1]) / short.steepest, 1)) / 3)
        # For a few points, the whole table is quicker than condensing it.
        if np.count_nonzero(levels) < len(_NODES):
            levels[levels > 0] = np.inf
        values = np.empty(len(points))
        for level in np.unique(levels):
            chosen = levels == level
            values[chosen] = density_at(level)(points[chosen])
        return values

    return log_density
