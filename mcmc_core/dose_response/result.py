"""The answers of a fit, each worked out when it is first asked for."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from numbers import Real
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.base import Array, InputError, Notice, Trace
from mcmc_core.diagnostics import Summary, summarise
from mcmc_core.dose_response import wording
from mcmc_core.dose_response.chains import sample_model
from mcmc_core.dose_response.model import Model, effective_x
from mcmc_core.dose_response.prediction import Predicted, predict
from mcmc_core.dose_response.quantiles import Band, Interval, quantiles
from mcmc_core.dose_response.warnings import warnings_for

_ENOUGH_DRAWS = 16_000  # for a band or a second opinion
_SIMULATED_TABLES = 2000
_PRIOR_FACTOR = 4.0


class Ratio(NamedTuple):
    """The ED50 of the group `numerator` over that of `denominator`."""

    numerator: str
    denominator: str
    q025: float
    q50: float
    q975: float


class Sensitivity(NamedTuple):
    """The answer when the prior's standard deviations are multiplied by `factor`."""

    label: str
    factor: float
    ed50: Interval
    slope: Interval


@dataclass(frozen=True, eq=False, kw_only=True)
class Fit:
    """A fitted dose-response curve, made by `fit`. Every dose, in or out, is in the table's own units.

    `trace` holds the draws of `intercept`, `slope` and any `background`. With a group column, `groups`
    holds one `Fit` a group and `warnings` are theirs; the other results here then pool all the rows.
    """

    trace: Trace = field(repr=False)
    groups: Mapping[str, "Fit"]
    logged_base: float | None
    draws: int
    seed: int
    _model: Model = field(repr=False)

    @property
    def dose(self) -> Array:
        """The distinct doses, ascending. `n` and `responses` are the totals at each."""
        return self._model.table.x

    @property
    def n(self) -> Array:
        return self._model.table.n

    @property
    def responses(self) -> Array:
        return self._model.table.responses

    @property
    def subjects(self) -> int:
        return int(self.n.sum())

    @property
    def log_dose(self) -> bool:
        return self._model.log_dose

    @property
    def prior_sd(self) -> float | None:
        return self._model.prior_sd

    @property
    def has_background(self) -> bool:
        return self._model.has_background

    @property
    def model_text(self) -> str:
        return wording.model_text(self._model, self.logged_base)

    @property
    def prior_text(self) -> str:
        return wording.prior_text(self._model)

    @property
    def sampler_text(self) -> str:
        return wording.sampler_text(self.trace, self.seed)

    @cached_property
    def summary(self) -> Summary:
        """Each parameter's mean, sd, quantiles and diagnostics."""
        return summarise(self.trace)

    @cached_property
    def ed50(self) -> Interval:
        return self.ed(50)

    def ed(self, percent: float) -> Interval:
        """The dose at which `percent` of subjects respond, leaving aside any background rate."""
        if not isinstance(percent, Real) or not 0 < percent < 100:
            raise InputError("EDp needs a percentage between 0 and 100, such as 90 for ED90.")
        x = quantiles(effective_x(self._points, percent / 100))
        return Interval(*self._model.dose_of(x).tolist())

    def real_dose(self, value: float) -> float:
        """The dose whose logarithm is `value` if the table is already logged, and otherwise `value`."""
        with np.errstate(over="ignore"):
            return value if self.logged_base is None else float(np.power(self.logged_base, value))

    def probability(self, dose: ArrayLike) -> Band:
        """The chance of a response at a dose, or at each of several."""
        try:
            doses = np.array(dose, dtype=float).ravel()
        except (TypeError, ValueError):
            raise InputError("The dose must be a number, or a list of numbers.") from None
        if not (doses.size and np.isfinite(doses).all()):
            raise InputError("Give at least one dose, and make each a finite number.")
        if self.log_dose and (doses < 0).any():
            raise InputError("A log-dose fit has no answer at a negative dose. Give a dose of 0 or more.")
        points = self._thinned(_ENOUGH_DRAWS)
        blocks = np.array_split(doses, -(-len(doses) // 16))
        return Band(*np.hstack([quantiles(self._model.probability(points, block)) for block in blocks]))

    @cached_property
    def curve_doses(self) -> Array:
        """Doses across the range tested, evenly spaced on the model's scale."""
        return self._model.dose_of(np.linspace(self._model.treated.x[0], self._model.treated.x[-1], 120))

    @cached_property
    def curve(self) -> Band:
        """The chance of a response at `curve_doses`."""
        return self.probability(self.curve_doses)

    @cached_property
    def prior_curves(self) -> Array:
        """Thirty curves from the prior, `(curve, dose)`, at `curve_doses`."""
        return self._model.probability(self._model.prior_draws(self._rng(1), 30), self.curve_doses).T

    @property
    def predicted(self) -> Predicted:
        """Predicted against observed counts."""
        return self._prediction[0]

    @property
    def fit_p_value(self) -> float:
        """The share of tables simulated from the fit whose deviance is at least that of the data."""
        return self._prediction[1]

    @cached_property
    def sensitivity(self) -> tuple[Sensitivity, ...]:
        """The answer under a narrower prior, under this one, and under a wider one."""
        factors = {"narrower": 1 / _PRIOR_FACTOR, "as fitted": 1.0, "wider": _PRIOR_FACTOR}
        fits = {label: self._refitted(factor) for label, factor in factors.items()}
        return tuple(
            Sensitivity(label, factors[label], fit.ed50, Interval(*quantiles(fit._points[:, 1]).tolist()))
            for label, fit in fits.items()
        )

    @cached_property
    def ed50_ratios(self) -> tuple[Ratio, ...]:
        """Each group's ED50 over that of each earlier group, in real doses."""
        x = {name: effective_x(group._points, 0.5) for name, group in self.groups.items()}
        ratios = []
        for earlier, later in combinations(x, 2):
            if self.log_dose or self.logged_base:  # a ratio of doses is a difference of their logs
                ratio = map(self.real_dose, self._model.dose_of(quantiles(x[later] - x[earlier])))
            else:
                ratio = map(float, quantiles(x[later] / x[earlier]))
            ratios.append(Ratio(later, earlier, *map(float, ratio)))
        return tuple(ratios)

    @cached_property
    def warnings(self) -> tuple[Notice, ...]:
        """Each has a `code`, and a `message` that says what to do next. A sound fit has none."""
        if not self.groups:
            return warnings_for(self._model, self._thinned(_ENOUGH_DRAWS), self.summary, self.fit_p_value)
        return tuple(
            Notice(notice.code, f"{name}: {notice.message}")
            for name, group in self.groups.items()
            for notice in group.warnings
        )

    @property
    def _points(self) -> Array:
        return self.trace.draws.reshape(-1, len(self.trace.names))

    def _thinned(self, most: int) -> Array:
        return np.asfortranarray(self._points[:: -(-len(self._points) // most)])

    @cached_property
    def _prediction(self) -> tuple[Predicted, float]:
        return predict(self._model, self._thinned(_SIMULATED_TABLES), self._rng(2))

    def _refitted(self, widening: float) -> "Fit":
        if widening == 1:
            return self
        model = replace(self._model, widening=widening)
        return replace(self, _model=model, trace=sample_model(model, _ENOUGH_DRAWS, self._rng(3)))

    def _rng(self, part: int) -> np.random.Generator:
        """Each lazy part has its own stream, so the order in which they are asked for changes nothing."""
        return np.random.default_rng([self.seed, part])
