"""Classical tests behind the warnings: scatter, outliers, lack of fit and parallelism."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from mcmc_core.base import Array
from mcmc_core.diagnostics.intervals import Interval, interval
from mcmc_core.dose_response.yes_no_model import YesNoModel
from mcmc_core.numerics.special_functions import chi_square_tail, f_tail

SIGNIFICANT = 0.01
PARALLEL_ABOVE = 0.05
OUTLIER_BELOW = 0.001  # real scatter has heavier tails than the normal, so 0.01 would flag ordinary tables
_NEGLIGIBLE = 1e-6  # a squared standardised residual that is only rounding


class Parallelism(NamedTuple):
    """Each group's slope when it is fitted apart, and the p-value of Wald's test that all are equal."""

    slopes: Mapping[str, Interval]
    p_value: float

    @property
    def is_parallel(self) -> bool:
        return self.p_value >= PARALLEL_ABOVE


def parallelism(slopes: Mapping[str, Array], on_log_scale: bool) -> Parallelism:
    """From draws of each slope. A Hill slope is compared by its log, which is closer to normal."""
    intervals = {name: interval(draws) for name, draws in slopes.items()}
    if max(each.q025 for each in intervals.values()) > 0 > min(each.q975 for each in intervals.values()):
        on_log_scale = False  # the curves run in opposite directions, which the log of a size would hide
    values = np.array([np.log(np.abs(draws)) if on_log_scale else draws for draws in slopes.values()])
    means, precisions = values.mean(axis=1), 1 / values.var(axis=1)
    statistic = precisions @ (means - np.average(means, weights=precisions)) ** 2
    return Parallelism(intervals, chi_square_tail(statistic, len(means) - 1))


def replicate_heterogeneity(model: YesNoModel) -> float | None:
    """Pearson's χ² between batches at the same dose, over its degrees of freedom, if that is significant."""
    if not model.has_batches:
        return None
    dose, n, responses = model.rows
    level = np.searchsorted(model.table.x, dose)
    p = (model.table.responses / model.table.n)[level]
    varies = (p > 0) & (p < 1)
    statistic = ((responses - n * p)[varies] ** 2 / (n * p * (1 - p))[varies]).sum()
    df = int(varies.sum()) - len(np.unique(level[varies]))
    # The first two conditions spare most fits the import of scipy.
    return statistic / df if df and statistic > df and chi_square_tail(statistic, df) < SIGNIFICANT else None


def outliers(standardised: Array, gradient: Array) -> dict[int, float]:
    """The rows whose externally studentised residual is significant, with Bonferroni's p-values.

    `gradient` is the curve's, `(row, parameter)`, on the residuals' scale. One outlier can hide another, so
    up to a tenth of the rows are set aside in turn. It also drags the curve away from its sound neighbours,
    so each time the curve is fitted again, to first order.
    """
    rows, count = np.arange(len(standardised)), len(standardised)
    gradient = gradient / np.maximum(np.linalg.norm(gradient, axis=0), 1e-300)
    tested: dict[int, float] = {}
    found: dict[int, float] = {}
    for _ in range(min(max(count // 10, 1), 20)):
        basis, sizes, _ = np.linalg.svd(gradient[rows], full_matrices=False)
        basis = basis[:, sizes > 1e-8]
        residual = standardised[rows] - basis @ (basis.T @ standardised[rows])
        squares = residual**2 / np.maximum(1 - (basis**2).sum(axis=1), 1e-8)
        # Where the curve can pass through the mean of a pair, the two tie: take the one further from the fit.
        worst = int(np.argmax(np.abs(standardised[rows]) * (squares >= 0.9 * squares.max())))
        df = len(rows) - basis.shape[1] - 1
        if df < 2 or squares[worst] < _NEGLIGIBLE:
            break
        rest = max(residual @ residual - squares[worst], 1e-12 * squares[worst])
        p_value = min(1.0, count * f_tail(squares[worst] / (rest / df), 1, df))
        tested[int(rows[worst])] = p_value
        if p_value < OUTLIER_BELOW:
            found = dict(tested)
        rows = np.delete(rows, worst)
    return found


def lack_of_fit(n: Array, misses: Array, within: float, parameters: float) -> float:
    """The F test of each dose's mean residual against the sum of squares `within` the doses' replicates.

    Both are standardised. Without replicates it is NaN.
    """
    df_between, df_within = len(n) - parameters, float(n.sum()) - len(n)
    if df_between < 0.5 or within < 1e-12:
        return math.nan
    return f_tail(float(n @ misses**2) / df_between / (within / df_within), df_between, df_within)


def scatter_grows(fitted: Array, residual: Array, tests: int) -> bool:
    """Whether the residuals grow with the fitted values: Glejser's test, at 5% over all tests."""
    if len(fitted) < 6 or not (np.ptp(np.abs(fitted)) and np.ptp(np.abs(residual))):
        return False
    r, df = np.corrcoef(np.abs(fitted), np.abs(residual))[0, 1], len(fitted) - 2
    return bool(r > 0 and f_tail(df * r**2 / max(1 - r**2, 1e-12), 1, df) < 0.05 / tests)
