"""What every fitted curve offers. Each answer is worked out when it is first asked for."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from numbers import Real
from typing import Any, Generic, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.base import Array, Indices, InputError, Notice, Trace
from mcmc_core.base.frames import Tabular, frame
from mcmc_core.diagnostics import Summary, summarise
from mcmc_core.diagnostics.chains import ess_mean
from mcmc_core.diagnostics.intervals import Band, Interval, interval, quantiles
from mcmc_core.diagnostics.summary import FIGURES, ParameterSummary
from mcmc_core.dose_response import wording
from mcmc_core.dose_response.checks import Parallelism
from mcmc_core.dose_response.comparison import Candidate, Scored, leave_one_out, ranked
from mcmc_core.dose_response.hill_model import HillModel
from mcmc_core.dose_response.progress import stage
from mcmc_core.dose_response.records import Potency, Ratio, Rows, Sensitivity
from mcmc_core.dose_response.table import MAX_DOSES
from mcmc_core.dose_response.warnings import has_converged, not_parallel
from mcmc_core.dose_response.yes_no_model import YesNoModel

ModelType = TypeVar("ModelType", YesNoModel, HillModel)

ENOUGH_DRAWS = 16_000  # for a band or a second opinion
_MOST_REFITTED_DRAWS = 4 * ENOUGH_DRAWS
_PRIOR_FACTOR = 4.0


@dataclass(frozen=True, eq=False, kw_only=True)
class CurveFit(Tabular, Generic[ModelType]):
    """Every dose, in or out, is in the table's own units.

    With a group column, `groups` holds one fit a group, and `warnings`, `rows` and `comparison` are
    theirs. The other results here then pool all the rows.
    """

    trace: Trace = field(repr=False)
    groups: Mapping[str, Self]
    options: Mapping[str, Any]  # the keyword arguments that give this model again
    draws: int
    seed: int
    parallelism: Parallelism | None = None
    _group: str | None = None  # its name, if this is one group of a table
    _is_joint: bool = False  # whether the groups were sampled together
    _model: ModelType = field(repr=False)
    _index: Indices = field(repr=False)
    _sample_widened: Callable[[float, int], Trace] = field(repr=False)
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

    def to_frame(self) -> Any:
        """Each curve's ED50 and parameters."""
        curves: Mapping[str, CurveFit[Any]] = self.groups or {"": self}
        rows = {
            (group, name): {figure: getattr(stats, figure, np.nan) for figure in FIGURES}
            for group, curve in curves.items()
            for name, stats in {"ed50": curve.ed50, **curve.summary.parameters}.items()
        }
        groups, names = zip(*rows, strict=True)
        index = {"group": groups, "parameter": names} if self.groups else {"parameter": names}
        return frame({figure: [row[figure] for row in rows.values()] for figure in FIGURES}, index)

    def _remarks(self) -> Iterable[str]:
        return replace(self.summary, warnings=self.warnings)._remarks()

    @property
    def converged(self) -> bool:
        """Whether the chains of every curve pass the checks of R-hat and effective sample size."""
        return all(has_converged(curve.summary) for curve in self._curves)

    @cached_property
    def falls(self) -> bool:
        """Whether the curve falls with dose, in most draws."""
        return bool(np.median(self._slopes) < 0)

    @cached_property
    def ed50(self) -> Interval:
        return self.ed(50)

    def ed(self, percent: float) -> Interval:
        """The dose of a `percent` effect: that much of the way from the level at no dose to the far limit."""
        if not isinstance(percent, Real) or not 0 < float(percent) < 100:
            raise InputError("EDp needs a percentage between 0 and 100, such as 90 for ED90.")
        return self._doses(self._effective_x(float(percent) / 100))

    effect_dose = ed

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
    def _fitted_by_dose(self) -> Array:
        return self._band(self.dose, min(ENOUGH_DRAWS, max(4_000_000 // len(self.dose), 25))).q50

    @cached_property
    def _own_rows(self) -> Rows:
        dose = self._model.rows.x
        fitted = self._fitted_by_dose[np.searchsorted(self.dose, dose)]
        observed, sd = self._observed_and_sd(fitted)
        return Rows(self._index, dose, observed, fitted, observed - fitted, (observed - fitted) / sd)

    @cached_property
    def sensitivity(self) -> tuple[Sensitivity, ...]:
        """The answer under a narrower prior, under this one, and under a wider one."""
        with stage(0, 2):
            narrower = self._under_prior("narrower", 1 / _PRIOR_FACTOR)
        with stage(1, 2):
            wider = self._under_prior("wider", _PRIOR_FACTOR)
        return narrower, Sensitivity("as fitted", 1.0, self.ed50, interval(self._slopes)), wider

    def _under_prior(self, label: str, factor: float) -> Sensitivity:
        """The intervals are NaN if the chains fail their checks, even in a longer run."""
        for draws in (ENOUGH_DRAWS, _MOST_REFITTED_DRAWS):
            fit = replace(self, trace=self._sample_widened(factor, draws))
            if has_converged(fit.summary):
                return Sensitivity(label, factor, fit.ed50, interval(fit._slopes))
        unknown = Interval(np.nan, np.nan, np.nan)
        return Sensitivity(label, factor, unknown, unknown)

    @cached_property
    def comparison(self) -> tuple[Candidate["CurveFit[Any]"], ...]:
        """The models that suit the table, by leave-one-out cross-validation, best first.

        If this fit's chains passed their checks, a model whose chains fail them is left out.
        """
        if sum(len(curve._model.observations[1]) for curve in self._curves) > MAX_DOSES:
            raise InputError(f"Models are compared on tables of at most {MAX_DOSES:,} different rows.")
        alternatives, scored = self._alternatives(), []
        for turn, options in enumerate(alternatives):
            with stage(2 * turn, 2 * len(alternatives)):
                fit = self._with(options)
            if fit.converged or not self.converged:
                with stage(2 * turn + 1, 2 * len(alternatives)):
                    scored.append(Scored(fit.label, options, fit, fit is self, fit._leave_one_out()))
        return ranked(scored)

    def _with(self, options: Mapping[str, Any]) -> "CurveFit[Any]":
        ours = {"curve": "logistic", "hill": None, "growing_scatter": False, **self.options}
        if all(ours[key] == value for key, value in options.items()):
            return self
        fit = self._fit_with(**options, draws=min(self.draws, _MOST_REFITTED_DRAWS))
        return fit if self._group is None else fit.groups[self._group]

    def _leave_one_out(self) -> Array:
        parts = []
        for turn, curve in enumerate(self._curves):
            ess = np.mean([ess_mean(chains) for chains in np.moveaxis(curve.trace.draws, 2, 0)])
            relative_ess = float(ess / len(curve._points)) if np.isfinite(ess) else 1.0
            with_controls = not (turn and self.shared_controls)  # shared ones count with the first group
            points = curve._thinned(ENOUGH_DRAWS)
            with stage(turn, len(self._curves)):
                parts.append(leave_one_out(curve._model, points, relative_ess, with_controls))
        return np.hstack(parts)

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

    @property
    def _curves(self) -> list[Self]:
        return list(self.groups.values()) or [self]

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

    def _effective_x(self, effect: float) -> Array:
        return self._model.effective_x(self._points, effect)

    def _ed50_ratio(self, numerator: str, denominator: str) -> Interval:
        above, below = (self.groups[name]._effective_x(0.5) for name in (numerator, denominator))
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
