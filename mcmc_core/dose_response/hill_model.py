"""The model of a measured response: a Hill curve with normal scatter, and its priors."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mcmc_core.base import Array, Flags
from mcmc_core.dose_response import scatters
from mcmc_core.dose_response.curves import HILL_PARAMETERS, HillCurve, logit
from mcmc_core.dose_response.logistic import expit
from mcmc_core.dose_response.posterior import CurvePosterior, per_dose

PLATEAU_PRIOR_SD = 2.0  # times the range of the responses
LOG_HILL_PRIOR_SD = 1.0
_LOGITS_OVER_DOSES = 8.0  # doses are chosen to span the curve, and from 2% to 98% is 8 on the logit scale


class Measurements(NamedTuple):
    """Each row is the mean of `n` measurements with the sample sd `sd`. A single one has 1 and 0."""

    x: Array  # the dose, as in the table
    response: Array
    n: Array
    sd: Array

    @property
    def squares(self) -> Array:
        """The sum of squares of each row's measurements about their mean."""
        return (self.n - 1) * self.sd**2

    @property
    def root_mean_square(self) -> float:
        return float(np.sqrt((self.n @ self.response**2 + self.squares.sum()) / self.n.sum()))


def trend(rows: Measurements) -> float:
    """Positive if the responses rise with the rank of the dose."""
    ranks = np.unique(rows.x, return_inverse=True)[1]
    return float((ranks - np.average(ranks, weights=rows.n)) @ (rows.n * rows.response))


@dataclass(frozen=True, eq=False)
class HillModel:
    """x is the natural log of the real dose. Raw points hold `all_names`, fixed parameters included."""

    rows: Measurements
    logged_base: float | None
    top: float | None
    bottom: float | None
    hill: float | None  # its size
    growing_scatter: bool
    rises: bool  # says which plateau a fixed top or bottom is
    typical_response: float
    widening: float = 1.0  # multiplies every standard deviation of the prior

    slope_name = "hill"

    @property
    def log_dose(self) -> bool:
        return self.logged_base is None

    @property
    def all_names(self) -> tuple[str, ...]:
        return ("bottom", "top", "hill", "log_ed50", "sigma", *(["cv"] if self.growing_scatter else []))

    @property
    def fixed(self) -> dict[str, float]:
        hill = self.hill and (self.hill if self.rises else -self.hill)
        values = {"bottom": self.bottom, "top": self.top, "hill": hill}
        return {name: value for name, value in values.items() if value is not None}

    @cached_property
    def doses(self) -> Array:
        return np.unique(self.rows.x)

    @cached_property
    def is_treated(self) -> Flags:
        return np.isfinite(self.x_of(self.doses))

    @cached_property
    def x_range(self) -> Array:
        return self.x_of(self.doses[self.is_treated][[0, -1]])

    @cached_property
    def by_dose(self) -> tuple[Array, Array, Array]:
        """The number of measurements at each dose, their average, and their sum of squares about it."""
        rows, level = self.rows, np.searchsorted(self.doses, self.rows.x)
        n = np.bincount(level, rows.n).astype(float)
        average = np.bincount(level, rows.n * rows.response) / n
        squares = rows.squares + rows.n * (rows.response - average[level]) ** 2
        return n, average, np.bincount(level, squares).astype(float)

    @property
    def has_means(self) -> bool:
        return bool((self.rows.n > 1).any())

    @property
    def typical_hill(self) -> float:
        """The prior's median: the curve spans the doses, or has a slope of 1 if they reach further."""
        return max(_LOGITS_OVER_DOSES / float(np.ptp(self.x_range)), 1.0)

    @cached_property
    def response_range(self) -> tuple[float, float]:
        """The middle and the width of the responses, together with any fixed plateau."""
        values = np.append(self.rows.response, [v for v in (self.bottom, self.top) if v is not None])
        return float(values.max() + values.min()) / 2, float(np.ptp(values))

    @cached_property
    def prior(self) -> tuple[Array, Array]:
        """The means and sds of HILL_PARAMETERS."""
        middle, width = self.response_range
        means = [middle, middle, self.x_range.mean(), np.log(self.typical_hill)]
        sds = [PLATEAU_PRIOR_SD * width] * 2 + [max(np.ptp(self.x_range), 1), LOG_HILL_PRIOR_SD]
        means = [mean if value is None else value for mean, value in zip(means, self._values, strict=True)]
        return np.array(means), self.widening * np.array(sds)

    @property
    def _values(self) -> list[float | None]:
        levels = [self.bottom, self.top] if self.rises else [self.top, self.bottom]
        return [*levels, None, None if self.hill is None else float(np.log(self.hill))]

    @cached_property
    def _free(self) -> Flags:
        return np.array([value is None for value in self._values])

    @cached_property
    def _curve(self) -> HillCurve:
        means, sds = self.prior
        is_plateau = ~self._free[:2] | [not self.is_treated[0], False]
        noise = np.median(np.abs(np.diff(self.rows.response[np.argsort(self.rows.x, kind="stable")])))
        return HillCurve(
            names=tuple(name for name, free in zip(HILL_PARAMETERS, self._free, strict=True) if free),
            x=per_dose(self.x_of(self.doses)),
            ends=per_dose(np.where(is_plateau, [-np.inf, np.inf], self.x_range)),
            softening=per_dose(np.where(is_plateau, 0, max(noise / sds[0] / 2, 1e-6))),
            direction=per_dose(bool(self.fixed) * (1.0 if self.rises else -1.0)),
            prior_means=per_dose(means),
            prior_sds=per_dose(sds),
        )

    @cached_property
    def _scatter(self) -> scatters.NormalScatter:
        n, average, squares = map(per_dose, self.by_dose)
        median = per_dose(self.response_range[1] / 10)
        return scatters.NormalScatter(
            self.growing_scatter, n, average, squares, self.typical_response, median, self.widening
        )

    def posterior(self, control_weight: float = 1.0) -> CurvePosterior:
        return CurvePosterior(
            self._curve, self._scatter, per_dose(np.where(self.is_treated, 1.0, control_weight))
        )

    def guesses(self) -> tuple[Array, Array]:
        """Points from which to seek the mode, and a rough scale for each coordinate."""
        (means, sds), (_, average, _), width = self.prior, self.by_dose, self.response_range[1]
        first, last = np.where(self._free[:2], average[[0, -1]], means[:2])
        if self.fixed and (last - first) * (sign := 1 if self.rises else -1) < width / 10:
            first, last = (
                (first, first + sign * width / 10) if self._free[1] else (last - sign * width / 10, last)
            )
        scatter = [np.log(width / 10), 0.0][: len(self._scatter.names)]
        low, high = self.x_range
        slopes = means[3] + np.array([-1.2, 0, 1.2]) if self._free[3] else [0.0]
        grid = [[first, last, x, slope, *scatter] for x in np.linspace(low, high, 9) for slope in slopes]
        free = np.append(self._free, [True] * len(scatter))
        return np.array(grid)[:, free], np.append(sds / self.widening, [1.0] * len(scatter))[free]

    def from_sampler(self, points: Array) -> Array:
        theta, split = points.T[:, None], len(self._curve.names)
        curve, _ = self._curve.parameters(theta[:split])
        return self._raw(
            *(value[0] for value in curve), *(value[0] for value in self._scatter.parameters(theta[split:]))
        )

    def prior_draws(self, rng: np.random.Generator, n: int) -> Array:
        """Of the curve alone."""
        means, sds = self.prior
        values = rng.normal(means, sds * self._free, (40 * n, 4))
        allowed = self._curve.direction.item() * (values[:, 1] - values[:, 0]) >= 0
        return self._raw(*values[allowed][:n].T, np.zeros(1), np.zeros(1))

    def _raw(self, *values: Array) -> Array:
        control, far, log_ed50, log_h, sigma, cv = np.broadcast_arrays(*values)
        hill = np.copysign(np.exp(log_h), far - control)
        columns = [np.minimum(control, far), np.maximum(control, far), hill, log_ed50, sigma, cv]
        return np.column_stack(columns[: len(self.all_names)])

    def x_of(self, dose: Array) -> Array:
        with np.errstate(divide="ignore"):
            return np.log(dose) if self.logged_base is None else dose * np.log(self.logged_base)

    def dose_of(self, x: Array) -> Array:
        with np.errstate(over="ignore"):
            return np.exp(x) if self.logged_base is None else x / np.log(self.logged_base)

    def mean(self, raw: Array, dose: Array) -> Array:
        """`(dose, point)`."""
        bottom, top, hill, log_ed50 = raw.T[:4]
        return np.asarray(bottom + (top - bottom) * expit(hill * (self.x_of(dose)[:, None] - log_ed50)))

    def gradient(self, point: Array, dose: Array) -> Array:
        """Of the mean at one raw point, by each free parameter of the curve: `(dose, parameter)`."""
        bottom, top, hill, log_ed50 = point[:4]
        x = self.x_of(dose) - log_ed50
        share = expit(hill * x)
        steepness = (top - bottom) * share * (1 - share)
        columns = [1 - share, share, steepness * np.where(np.isfinite(x), x, 0), -hill * steepness]
        return np.column_stack(columns)[:, [name not in self.fixed for name in self.all_names[:4]]]

    def variance(self, raw: Array, mean: Array) -> Array:
        cv = raw[:, 5] if self.growing_scatter else 0.0
        return np.asarray(raw[:, 4] ** 2 + (cv * mean) ** 2)

    def effective_x(self, raw: Array, share: float) -> Array:
        """Where the curve has gone `share` of the way from the control's level to the far plateau."""
        return np.asarray(raw[:, 3] + logit(np.array(share)) / np.abs(raw[:, 2]))

    def crossing_x(self, raw: Array, value: float) -> Array:
        bottom, top, hill, log_ed50 = raw.T[:4]
        return np.asarray(log_ed50 + logit(np.clip((value - bottom) / (top - bottom), 0, 1)) / hill)

    @cached_property
    def observations(self) -> tuple[Array, Array]:
        """What leave-one-out leaves out, one a row with the dose first, and how many times each occurs."""
        return np.column_stack(self.rows), np.ones(len(self.rows.x))

    def log_likelihood(self, raw: Array, observations: Array) -> Array:
        """`(observation, point)`."""
        mean, (response, n, sd) = self.mean(raw, observations[:, 0]), observations.T[1:, :, None]
        return scatters.normal(n, (n - 1) * sd**2 + n * (response - mean) ** 2, self.variance(raw, mean))
