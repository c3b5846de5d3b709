"""A fitted curve for a measured response."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from mcmc_core.base import Array, Indices, Notice
from mcmc_core.dose_response import checks, measured_warnings
from mcmc_core.dose_response.hill_model import HillModel
from mcmc_core.dose_response.result import ENOUGH_DRAWS, CurveFit
from mcmc_core.dose_response.warnings import not_converged


class Outlier(NamedTuple):
    """`index` is the row's place in the input, and `row` its number."""

    index: int  # type: ignore[assignment]
    row: int
    dose: float
    observed: float
    fitted: float
    p_value: float


@dataclass(frozen=True, eq=False, kw_only=True)
class MeasuredFit(CurveFit[HillModel]):
    """Made by `fit_measured`. It has `bottom`, `top`, `hill`, `log_ed50`, `sigma` and any `cv`."""

    _row_numbers: Indices = field(repr=False)

    @property
    def fixed(self) -> Mapping[str, float]:
        return self._model.fixed

    @property
    def measurements(self) -> int:
        return int(self._model.rows.n.sum())

    @property
    def growing_scatter(self) -> bool:
        return self._model.growing_scatter

    @cached_property
    def suggests_growing_scatter(self) -> bool:
        curves = [each._misses for each in self._curves]
        return not self.growing_scatter and any(checks.scatter_grows(*each, len(curves)) for each in curves)

    @property
    def _misses(self) -> tuple[Array, Array]:
        """Each row's fitted value, and the root mean square distance of its measurements from that."""
        given, rows = self._model.rows, self._own_rows
        return rows.fitted, np.sqrt(rows.residual**2 + given.squares / given.n)

    @cached_property
    def outliers(self) -> tuple[Outlier, ...]:
        """Rows further from the curve than the scatter of the others allows. They stay in the fit."""
        if self.groups:
            found = {each.index: each for group in self.groups.values() for each in group.outliers}
        elif self._model.has_means:  # the test is for single measurements
            found = {}
        else:
            index, dose, observed, fitted, _, standardised = (column.tolist() for column in self.rows)
            found = {
                index[i]: Outlier(
                    index[i], int(self._row_numbers[index[i]]), dose[i], observed[i], fitted[i], p
                )
                for i, p in checks.outliers(np.array(standardised), self._gradient).items()
            }
        return tuple(found[i] for i in sorted(found))

    @cached_property
    def fit_p_value(self) -> float:
        """The lack-of-fit F test, which compares the curve's misses with the scatter of replicates."""
        n, average, squares = self._model.by_dose
        fitted = self._fitted_by_dose
        variance = self._model.variance(np.median(self._points, axis=0, keepdims=True), fitted)
        misses, within = (average - fitted) / np.sqrt(variance), float((squares / variance).sum())
        return checks.lack_of_fit(n, misses, within, float(n @ self._leverage))

    @property
    def _gradient(self) -> Array:
        """The curve's gradient at each row, over the row's standard deviation."""
        rows = self._own_rows
        _, sd = self._observed_and_sd(rows.fitted)
        return self._model.gradient(np.median(self._points, axis=0), rows.dose) / sd[:, None]

    @cached_property
    def _leverage(self) -> Array:
        """How far one measurement at each dose pulls the curve: its posterior variance over the scatter's."""
        points = self._thinned(2000)
        mean = self._model.mean(points, self.dose)
        ratios = ((mean - mean.mean(axis=1, keepdims=True)) ** 2 / self._model.variance(points, mean)).mean(
            axis=1
        )
        return np.asarray(np.minimum(ratios, 0.95 / self._model.by_dose[0]))

    def _own_warnings(self) -> Iterator[Notice]:
        yield from measured_warnings.about_the_curve(self._model, self._thinned(ENOUGH_DRAWS))
        for each in self.outliers:
            yield measured_warnings.outlier(*each[1:5], self.suggests_growing_scatter)
        yield from measured_warnings.poor_fit(self._model, self.fit_p_value)
        yield from not_converged(self.summary)

    def _warnings_between_groups(self) -> Iterator[Notice]:
        yield from super()._warnings_between_groups()
        if self.shared_slope:
            plateaus = {name: group._points[:, :2] for name, group in self.groups.items()}
            yield from measured_warnings.plateaus_differ(plateaus)

    def _observed_and_sd(self, fitted: Array) -> tuple[Array, Array]:
        typical = np.median(self._points, axis=0, keepdims=True)
        return self._model.rows.response, np.sqrt(self._model.variance(typical, fitted) / self._model.rows.n)

    def _alternatives(self) -> list[dict[str, Any]]:
        slopes = list(dict.fromkeys([None] if self.shared_slope else [None, 1.0, self._model.hill]))
        fewest_rows = min(each._model.rows.n.sum() for each in self._curves)
        if fewest_rows <= 4 - len(self.fixed.keys() - {"hill"}):  # too few to free the slope
            del slopes[0]
        return [{"hill": hill, "growing_scatter": grows} for grows in (False, True) for hill in slopes]
