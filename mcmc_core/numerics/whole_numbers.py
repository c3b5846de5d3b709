"""Sums over the whole numbers: term by term where the mass is, and by the trapezium rule in long tails."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from mcmc_core.base import Array
from mcmc_core.numerics.adaptive import LOG_ZERO
from mcmc_core.numerics.piecewise import Piecewise

_REACH = 1e15  # floats hold every whole number up to here, and every half
_NEGLIGIBLE = 1e-18  # of the sum
_CONVERGED = 1e-4  # the share of a sum that its last decade may hold


class WholeNumbers(Piecewise):
    """A distribution on the whole numbers, from its log mass at ascending `values`, up to a constant.

    Each value also stands for the nearest of those that are skipped. `pdf(x)` is the chance of the whole
    number nearest to x, so it draws as the outline of a histogram.
    """

    def __init__(self, values: Array, log_terms: Array) -> None:
        edges = np.r_[values[0] - 0.5, (values[1:] + values[:-1]) / 2, values[-1] + 0.5]
        self.values, self.spans = values, np.diff(edges)
        peak = log_terms.max()
        masses = np.exp(log_terms - peak) * self.spans
        self.log_area = float(peak + np.log(masses.sum()))
        self.weights: Array = masses / masses.sum()
        super().__init__(edges, np.ones(len(edges)), masses)

    @property
    def values_that_count(self) -> Array:
        return self.values[self.weights > _NEGLIGIBLE]

    def converges(self, order: int) -> bool:
        """Whether the sum of |k|^order times the mass has settled by the time floats run out."""
        terms = self.weights * np.abs(self.values) ** order
        return bool(terms[np.abs(self.values) > _REACH / 10].sum() <= _CONVERGED * terms.sum())

    @cached_property
    def mean(self) -> float | None:
        if not self.converges(1):
            return None
        terms = self.weights * self.values
        return float(terms.sum()) if abs(terms.sum()) > 1e-12 * np.abs(terms).sum() else 0.0

    @cached_property
    def sd(self) -> float | None:
        if self.mean is None or not self.converges(2):
            return None
        return float(np.sqrt(self.weights @ (self.values - self.mean) ** 2))

    def cdf(self, x: Array) -> Array:
        return super().cdf(np.floor(x) + 0.5)

    def ppf(self, u: Array) -> Array:
        """The smallest whole number at which the CDF reaches u."""
        x = super().ppf(u)  # as if the chance of each k were spread from k − ½ to k + ½
        k = np.ceil(x - 0.5 - 1e-12) + 0.0
        return np.asarray(np.maximum(k, self.values[self.weights > 0][0]))


def first_look(bounds: Array, landmarks: Array, *, each_decade: int) -> Array:
    """Whole numbers within the bounds: all those near 0 or a landmark, and ever fewer further out."""
    far = np.geomspace(1, _REACH, 15 * each_decade)
    marks = np.r_[0, landmarks, bounds]
    near = marks[np.abs(marks) < _REACH, None] + np.arange(-each_decade, each_decade + 1)
    values = np.unique(np.rint(np.r_[-far, far, near.ravel()])) + 0.0
    return np.asarray(values[(values > bounds[0]) & (values < bounds[1])])


def add_up(log_f: Callable[[Array], Array], values: Array, *, budget: int) -> WholeNumbers:
    """Halve the gaps in `values` that hold mass or flank a peak, heaviest first, with `budget` more terms."""

    def evaluate(at: Array) -> Array:
        with np.errstate(all="ignore"):
            logs = log_f(at)
        return np.where(np.isfinite(logs), np.maximum(logs, LOG_ZERO), LOG_ZERO)

    logs, most = evaluate(values), len(values) + budget
    while (room := most - len(values)) > 0 and logs.max() > LOG_ZERO:
        gaps = np.diff(values)
        log_masses = np.maximum(logs[1:], logs[:-1]) + np.log(gaps)
        peaks = 1 + np.flatnonzero((logs[1:-1] > logs[:-2]) & (logs[1:-1] >= logs[2:]))
        peaks = peaks[np.argsort(-logs[peaks])[:20]]
        log_masses[np.r_[peaks - 1, peaks]] = np.inf  # however low, a peak may rise between the values
        cut = np.flatnonzero((gaps > 1) & (log_masses > logs.max() + np.log(_NEGLIGIBLE)))
        if not len(cut):
            break
        cut = np.sort(cut[np.argsort(-log_masses[cut])[: max(room // 4, 50)]])
        middles = values[cut] + gaps[cut] // 2
        values, logs = np.insert(values, cut + 1, middles), np.insert(logs, cut + 1, evaluate(middles))
    return WholeNumbers(values, logs)
