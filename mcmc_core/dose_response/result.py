"""What every fitted curve offers. Each answer is worked out when it is first asked for."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from numbers import Real
from typing import Any, Generic, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.base import Array, Indices, InputError, Notice, Trace
from mcmc_core.diagnostics import Summary, summarise
from mcmc_core.diagnostics.summary import ParameterSummary
from mcmc_core.dose_response import wording
from mcmc_core.dose_response.checks import Parallelism
from mcmc_core.dose_response.comparison import Candidate, compare
from mcmc_core.dose_response.hill_model import HillModel
from mcmc_core.dose_response.quantiles import Band, Interval, interval, quantiles
from mcmc_core.dose_response.records import Potency, Ratio, Rows, Sensitivity
from mcmc_core.dose_response.warnings import not_parallel
from mcmc_core.dose_response.yes_no_model import YesNoModel

ModelType = TypeVar("ModelType", YesNoModel, HillModel)

ENOUGH_DRAWS = 16_000  # for a band or a second opinion
_PRIOR_FACTOR = 4.0


@dataclass(frozen=True, eq=False, kw_only=True)
class CurveFit(ABC, Generic[ModelType]):
    """Every dose, in or out, is in the table's own units.

    With a group column, `groups` holds one fit a group, and `warnings`, `rows` and `comparison` are
    theirs. The other results here then pool all the rows.
    """

    trace: Trace = field(repr=False)
    groups: Mapping[str, Self]
    options: Mapping[str, Any]  # the model's keyword arguments that are not at their defaults
    draws: int
    seed: int
    parallelism: Parallelism | None = None
    _group: str | None = None  # its name, if this is one group of a table
    _is_joint: bool = False  # whether the groups were sampled together
    _model: ModelType = field(repr=False)
    _index: Indices = field(repr=False)
    _sample_widened: Callable[[float], Trace] = field(repr=False)
    _fit_with: Callable[..., Self] = field(repr=False)

    @property
    def dose(self) -> Array:
        """The distinct doses, ascending."""
        return self._model.doses

    @property
    def log_dose(self) -> bool:
        return self._model.log_dose

    @property
    def logged_base(self) -> float | None:
        return self.options.get("logged_base")

    @property
    def shared_controls(self) -> bool:
        return "shared_controls" in self.options

    @property
    def shared_slope(self) -> bool:
        return "shared_slope" in self.options

    @property
    def label(self) -> str:
        return wording.label(self._model)

    @property
    def model_text(self) -> str:
        return wording.model_text(self._model, self.options)

    @property
    def prior_text(self) -> str:
        return wording.prior_text(self._model, self.options)

    @property
    def sampler_text(self) -> str:
        return wording.sampler_text(self.trace, self.seed, self._is_joint)

    @cached_property
    def summary(self) -> Summary:
        """Each parameter's mean, sd, quantiles and diagnostics. A fixed one has its value, and an sd of 0."""
        sampled = summarise(self.trace)
        fixed = {name: ParameterSummary(v, 0.0, v, v, v, 0.0) for name, v in self._model.fixed.items()}
        both = {**sampled.parameters, **fixed}
        return replace(sampled, parameters={name: both[name] for name in self._model.all_names})

    @cached_property
    def falls(self) -> bool:
        """Whether the curve falls with dose, in most draws."""
        return bool(np.median(self._slopes) < 0)

    @cached_property
    def ed50(self) -> Interval:
        return self.ed(50)

    def ed(self, percent: float) -> Interval:
        """Yes/no: the dose at which `percent` of subjects respond, leaving aside any background rate.

        Measured: the dose that goes `percent` of the way from the control's level to the far plateau.
        """
        return self._doses(self._model.effective_x(self._points, share_of(percent)))

    def effect_dose(self, percent: float) -> Interval:
        """The dose of a `percent` effect, counted from the control whichever way the curve runs."""
        return self.ed(percent)

    def dose_at(self, value: float) -> Interval:
        """The dose at which the curve crosses `value`. It is infinite for draws that never get there."""
        if not (isinstance(value, Real) and np.isfinite(value)):
            raise InputError("The value that the curve crosses must be a finite number.")
        with np.errstate(divide="ignore"):
            return self._doses(self._model.crossing_x(self._points, value))

    def real_dose(self, value: float) -> float:
        """The dose whose logarithm is `value` if the table is already logged, and otherwise `value`."""
        with np.errstate(over="ignore"):
            return value if self.logged_base is None else float(np.power(self.logged_base, value))

    def mean_response(self, dose: ArrayLike) -> Band:
        """The curve's height at a dose, or at each of several."""
        try:
            doses = np.array(dose, dtype=float).ravel()
        except (TypeError, ValueError):
            raise InputError("The dose must be a number, or a list of numbers.") from None
        if not (doses.size and np.isfinite(doses).all()):
            raise InputError("Give at least one dose, and make each a finite number.")
        if self.log_dose and (doses < 0).any():
            raise InputError("A log-dose fit has no answer at a negative dose. Give a dose of 0 or more.")
        return self._band(doses, ENOUGH_DRAWS)

    @cached_property
    def curve_doses(self) -> Array:
        """Doses across the range tested, evenly spaced on the model's scale."""
        low, high = self._model.x_range
        return self._model.dose_of(np.linspace(low, high, 120))

    @cached_property
    def curve(self) -> Band:
        """The curve's height at `curve_doses`."""
        return self.mean_response(self.curve_doses)

    @cached_property
    def prior_curves(self) -> Array:
        """Thirty curves from the prior, `(curve, dose)`, at `curve_doses`."""
        return self._model.mean(self._model.prior_draws(self._rng(1), 30), self.curve_doses).T

    @cached_property
    def rows(self) -> Rows:
        """Each row beside the median of its own group's curve."""
        if self.groups:
            columns = [
                np.concatenate(each) for each in zip(*(g.rows for g in self.groups.values()), strict=True)
            ]
            _, once = np.unique(columns[0], return_index=True)
            return Rows(*(column[once] for column in columns))
        return self._own_rows

    @cached_property
    def _own_rows(self) -> Rows:
        dose = self._model.rows.x
        medians = self._band(self.dose, min(ENOUGH_DRAWS, max(4_000_000 // len(self.dose), 25))).q50
        fitted = medians[np.searchsorted(self.dose, dose)]
        observed, sd = self._observed_and_sd(fitted)
        return Rows(self._index, dose, observed, fitted, observed - fitted, (observed - fitted) / sd)

    @cached_property
    def sensitivity(self) -> tuple[Sensitivity, ...]:
        """The answer under a narrower prior, under this one, and under a wider one."""
        results = []
        for label, factor in {
            "narrower": 1 / _PRIOR_FACTOR,
            "as fitted": 1.0,
            "wider": _PRIOR_FACTOR,
        }.items():
            fit = self if factor == 1 else replace(self, trace=self._sample_widened(factor))
            results.append(Sensitivity(label, factor, fit.ed50, interval(fit._slopes)))
        return tuple(results)

    @cached_property
    def comparison(self) -> tuple[Candidate, ...]:
        """The models that suit the table, by leave-one-out cross-validation, best first."""
        return compare(self)

    @cached_property
    def ed50_ratios(self) -> tuple[Ratio, ...]:
        """Each group's ED50 over that of each earlier group, in real doses."""
        return tuple(Ratio(b, a, *self._ed50_ratio(b, a)) for a, b in combinations(self.groups, 2))

    @cached_property
    def relative_potencies(self) -> tuple[Potency, ...]:
        """With a shared slope, each group's potency relative to the first. It holds for every EDp."""
        names = list(self.groups) if self.shared_slope else []
        return tuple(Potency(name, names[0], *self._ed50_ratio(names[0], name)) for name in names[1:])

    @cached_property
    def warnings(self) -> tuple[Notice, ...]:
        """Each has a `code`, and a `message` that says what to do next. A sound fit has none."""
        if not self.groups:
            return tuple(self._own_warnings())
        named: Iterator[Notice] = (
            Notice(notice.code, f"{name}: {notice.message}")
            for name, group in self.groups.items()
            for notice in group.warnings
        )
        return (*self._warnings_between_groups(), *named)

    def _warnings_between_groups(self) -> Iterator[Notice]:
        return not_parallel(self.parallelism)

    @property
    @abstractmethod
    def fit_p_value(self) -> float:
        """Small if the curve fits poorly."""

    @abstractmethod
    def _own_warnings(self) -> Iterator[Notice]: ...

    @abstractmethod
    def _observed_and_sd(self, fitted: Array) -> tuple[Array, Array]: ...

    @abstractmethod
    def _alternatives(self) -> list[dict[str, Any]]:
        """The options of each model that suits the table, this one included."""

    @cached_property
    def _points(self) -> Array:
        """The draws of all the model's parameters, fixed ones included."""
        sampled = self.trace.draws.reshape(-1, len(self.trace.names))
        if not self._model.fixed:
            return sampled
        columns: dict[str, Any] = {**dict(zip(self.trace.names, sampled.T, strict=True)), **self._model.fixed}
        return np.column_stack(np.broadcast_arrays(*(columns[name] for name in self._model.all_names)))

    @property
    def _slopes(self) -> Array:
        return self._points[:, self._model.all_names.index(self._model.slope_name)]

    @cached_property
    def _x50(self) -> Array:
        return self._model.effective_x(self._points, 0.5)

    def _ed50_ratio(self, numerator: str, denominator: str) -> Interval:
        above, below = self.groups[numerator]._x50, self.groups[denominator]._x50
        if self.log_dose or self.logged_base:  # a ratio of doses is a difference of their logs
            return Interval(*map(self.real_dose, self._doses(above - below)))
        return interval(above / below)

    def _doses(self, x: Array) -> Interval:
        return Interval(*self._model.dose_of(np.array(interval(x))).tolist())

    def _band(self, doses: Array, draws: int) -> Band:
        points = self._thinned(draws)
        blocks = np.array_split(doses, -(-len(doses) * len(points) // 256_000))
        return Band(*np.hstack([quantiles(self._model.mean(points, block)) for block in blocks]))

    def _thinned(self, most: int) -> Array:
        return np.asfortranarray(self._points[:: -(-len(self._points) // most)])

    def _rng(self, part: int) -> np.random.Generator:
        """Each lazy part has its own stream, so the order in which they are asked for changes nothing."""
        return np.random.default_rng([self.seed, part])


def share_of(percent: object) -> float:
    if not isinstance(percent, Real) or not 0 < float(percent) < 100:
        raise InputError("EDp needs a percentage between 0 and 100, such as 90 for ED90.")
    return float(percent) / 100
