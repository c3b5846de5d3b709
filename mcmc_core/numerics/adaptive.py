"""Adaptive Simpson quadrature in logs, for many functions of one variable at once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcmc_core.base import Array, Flags, Indices
from mcmc_core.numerics.piecewise import Piecewise

# (rows, x) -> the log of function number `rows` at x, elementwise.
LogFunctions = Callable[[Indices, Array], Array]

LOG_ZERO = -1e300
_NODES = np.linspace(0, 1, 5)
_BOOLE = np.array([7, 32, 12, 32, 7]) / 90
# Simpson's rule on a cell, less the same on its two halves.
_SIMPSON_GAP = np.array([1, -4, 6, -4, 1]) / 12
_BEND = np.array([1, 0, -2, 0, 1]) / 4


@dataclass(frozen=True, eq=False)
class Cells:
    """Intervals in order of `row` and then of place, each with five nodes `x` and their log `values`."""

    row: Indices
    x: Array
    values: Array

    def __getitem__(self, keep: Flags | Indices) -> "Cells":
        return Cells(self.row[keep], self.x[keep], self.values[keep])

    @cached_property
    def firsts(self) -> Indices:
        """Where each row's cells begin."""
        return np.flatnonzero(np.diff(self.row, prepend=-1))

    @cached_property
    def widths(self) -> Array:
        return self.x[:, 4] - self.x[:, 0]

    @cached_property
    def _scaled(self) -> tuple[Array, Array]:
        """Each row's log area, and height × width at each node as a share of that area."""
        peaks = np.maximum.reduceat(self.values.ravel(), 5 * self.firsts)
        boxes = np.exp(np.maximum(self.values - self.spread(peaks)[:, None], -600)) * self.widths[:, None]
        areas = np.add.reduceat(boxes @ _BOOLE, self.firsts)
        return peaks + np.log(areas), boxes / self.spread(areas)[:, None]

    @property
    def log_areas(self) -> Array:
        return self._scaled[0]

    @property
    def weights(self) -> Array:
        """Quadrature weights at the nodes, which sum to 1 along each row."""
        return np.asarray(self._scaled[1] * _BOOLE)

    @cached_property
    def errors(self) -> Array:
        """Each cell's likely error, as a share of its row's area."""
        return np.asarray(np.abs(self._scaled[1] @ _SIMPSON_GAP))

    @property
    def bends(self) -> Array:
        """How far each cell is from straight. Simpson's rule is exact on a parabola, but `pieces` is not."""
        return np.asarray(np.abs(self._scaled[1] @ _BEND))

    def log_moment(self, order: int) -> float:
        """The log of the integral of |x|^order times the function, over cells that keep clear of 0."""
        terms = self.values + order * np.log(np.abs(self.x)) + np.log(self.widths[:, None] * _BOOLE)
        return float(np.logaddexp.reduce(terms.ravel(), initial=-np.inf))

    def spread(self, by_row: Array) -> Array:
        return np.repeat(by_row, np.diff(self.firsts, append=len(self.row)))

    def pieces(self) -> tuple[Array, Array, Array]:
        """Knots, heights and masses for a `Piecewise`, the rows end to end."""
        boxes = self._scaled[1]
        masses = np.zeros(boxes.shape)
        masses[:, :4] = boxes[:, 1:] + boxes[:, :-1]
        masses *= (self.weights.sum(axis=1) / np.maximum(masses.sum(axis=1), 1e-300))[:, None]
        masses[(self.values == LOG_ZERO).all(axis=1) & (self.spread(self.log_areas) > LOG_ZERO)] = 0
        return self.x.ravel(), boxes.ravel(), masses.ravel()[:-1]

    def quantiles(self, u: Array, rows: Indices) -> Array:
        """The quantile at each level `u` of the row that goes with it."""
        return Piecewise(*self.pieces()).ppf((rows + u) / len(self.firsts))


def integrate(log_f: LogFunctions, edges: Array, *, tolerance: float, passes: int, budget: int) -> Cells:
    """Cut the cells between each row's sorted `edges` until none errs by `tolerance` of the row's area.

    It gives up after `passes` rounds, and on a row that reaches `budget` cells. Values that are not
    finite count as zero density.
    """
    row, column = np.nonzero(np.diff(edges, axis=1) > 0)
    x = edges[row, column, None] * (1 - _NODES) + edges[row, column + 1, None] * _NODES
    cells = Cells(row, x, _evaluate(log_f, row, x))
    finished = []
    for _ in range(passes):
        cut = _worth_cutting(cells, tolerance, budget)
        if not cut.any():
            break
        busy = np.isin(cells.row, cells.row[cut], kind="table")
        finished.append(cells[~busy])
        cells = _halve(log_f, cells[busy], cut[busy])
    parts = zip(*((part.row, part.x, part.values) for part in [*finished, cells]), strict=True)
    cells = Cells(*map(np.concatenate, parts))
    return cells[np.argsort(cells.row, kind="stable")]


def _evaluate(log_f: LogFunctions, row: Indices, x: Array) -> Array:
    with np.errstate(all="ignore"):
        values = log_f(np.repeat(row, x.shape[1]), x.ravel()).reshape(x.shape)
    return np.where(np.isfinite(values), np.maximum(values, LOG_ZERO), LOG_ZERO)


def _worth_cutting(cells: Cells, tolerance: float, budget: int) -> Flags:
    divisible = cells.widths > 4e-15 * np.abs(cells.x[:, 2])
    errors = np.maximum(cells.errors, cells.bends**2) * divisible
    # The worst cells go first, and a huge log density is too coarsely rounded to be worth refining.
    worst = np.maximum.reduceat(errors, cells.firsts)
    limits = np.maximum(1e-6 * worst, tolerance + 2e-14 * np.abs(cells.log_areas))
    limits[np.diff(cells.firsts, append=len(errors)) >= budget] = np.inf
    limit = cells.spread(limits)
    return np.asarray(divisible & ((errors > limit) | (_may_hide_a_peak(cells) & (limit < np.inf))))


def _may_hide_a_peak(cells: Cells) -> Flags:
    """Cells beside a sharp local maximum, however low, whose slopes could rise to a height that counts."""
    x, values = cells.x[:, :4].ravel(), cells.values[:, :4].ravel()
    top = 1 + np.flatnonzero((values[1:-1] > values[:-2]) & (values[1:-1] >= values[2:]))
    top = top[cells.row[(top - 1) // 4] == cells.row[(top + 1) // 4]]
    top = top[np.abs(x[top]) < 1e10]  # further out, rounding makes false peaks
    sides = np.stack([top - 1, top + 1])
    drops = np.where(values[sides] > LOG_ZERO, values[top] - values[sides], 0)
    gaps = np.abs(x[sides] - x[top])
    with np.errstate(all="ignore"):
        rise = (drops * gaps[::-1] / gaps).max(axis=0)
        log_share = values[top] + rise + np.log(gaps.max(axis=0)) - cells.spread(cells.log_areas)[top // 4]
    top = top[(rise > 3 + 1e-6 * np.abs(values[top])) & (log_share > -20)]
    flags = np.zeros(len(cells.row), dtype=bool)
    flags[top // 4] = flags[(top - 1) // 4] = True
    return flags


def _halve(log_f: LogFunctions, cells: Cells, cut: Flags) -> Cells:
    parents = cells[cut]
    middles = (parents.x[:, 1:] + parents.x[:, :-1]) / 2
    grown = cells[np.repeat(np.arange(len(cut)), 1 + cut)]
    left = np.flatnonzero(cut) + np.arange(len(middles))
    for table, old, new in (
        (grown.x, parents.x, middles),
        (grown.values, parents.values, _evaluate(log_f, parents.row, middles)),
    ):
        table[left, ::2], table[left, 1::2] = old[:, :3], new[:, :2]
        table[left + 1, ::2], table[left + 1, 1::2] = old[:, 2:], new[:, 2:]
    return grown
