"""The reference for a model that is typed as text, with its table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mcmc_core.base import Array, Target, Trace
from mcmc_core.base.arrays import in_blocks
from mcmc_core.draw_checking.reference import ONLY_CONDITIONALS, Inverse, Reference, from_draws, from_long_run
from mcmc_core.draw_checking.rounding import is_whole
from mcmc_core.expressions.graph import value
from mcmc_core.formulas import Factor
from mcmc_core.typed_models.fitting import fit_model
from mcmc_core.typed_models.language import AsWritten, Model
from mcmc_core.typed_models.language.expressions import Evaluator
from mcmc_core.typed_models.result import ModelFit

_DRAWS, _MOST_DRAWS = 20_000, 100_000
_WANTED_ESS = 2000
_NO_ONE_ANSWER = ("label_switching", "several_modes")
# Quadrature in two parameters evaluates every row of the table at about a million points.
_MOST_ROWS_IN_A_PLANE = 200
_VALUES_AT_ONCE = 200_000  # points × rows, or points × parameters
_MOST_VALUES = 10_000_000  # in a long run


def reference_for_model(text: str, data: Any = None, *, max_seconds: float | None = None) -> Reference:
    """`max_seconds` limits the CPU time of each long run."""
    fit = _long_run(text, data, max_seconds)
    # With no data, every unknown is part of the distribution to be sampled, even if nothing depends on it.
    written = AsWritten(fit.model if fit.model.has_data else replace(fit.model, predictions=frozenset()))
    trace, about_run = fit.trace, {warning.code for warning in fit.summary.warnings}
    rows = max((line.size for line in fit.model.observations), default=1)
    size, whole = _VALUES_AT_ONCE // max(rows, len(written.names)), written.whole.tolist()
    bounds = written.bounds + np.outer(whole, [-0.5, 0.5])  # open intervals that hold a count's ends
    log_density = in_blocks(written.log_density, size)
    target = Target(log_density, names=written.names, bounds=bounds.tolist(), whole=whole)
    prior = Factor("it", in_blocks(written.log_prior, size), is_prior=True)
    integrate = target.dim == 1 or rows <= _MOST_ROWS_IN_A_PLANE
    sampled = _of(trace, [name for name in target.names if name in trace.names])
    notes = [f"About the model: {w.message}" for w in fit.warnings if w.code not in about_run]
    inverses = dict(_inverses(fit.model, trace, target))
    # A right sampler may keep to any one labelling of a mixture. Labels past a limit are not in the trace.
    if len(sampled.names) < target.dim or any(warning.code in _NO_ONE_ANSWER for warning in fit.warnings):
        return Reference((), (), None, notes=[ONLY_CONDITIONALS, *notes], target=target, inverses=inverses)
    reference = from_long_run(sampled, target, [prior], integrate=integrate)

    others = zip(trace.names, np.moveaxis(trace.draws, 2, 0), strict=True)
    defined = [name for name, x in others if name not in target.names and _is_comparable(x)]
    return replace(
        reference,
        notes=[*reference.notes, *notes],
        defined=replace(from_draws(_of(trace, defined)), covariance=None) if defined else None,
        inverses=inverses,
    )


def _long_run(text: str, data: Any, max_seconds: float | None) -> ModelFit:
    fit = fit_model(text, data, draws=_DRAWS, max_seconds=max_seconds)
    most = min(_MOST_DRAWS, _MOST_VALUES // len(fit.trace.names))
    wanted = _DRAWS * _WANTED_ESS / fit.summary.least_ess
    is_cut_short = fit.trace.draws[..., 0].size < _DRAWS
    if _DRAWS < wanted < 2 * most and most > _DRAWS and not is_cut_short:
        return fit_model(text, data, draws=min(round(1.5 * wanted), most), max_seconds=max_seconds)
    return fit


def _of(trace: Trace, names: Sequence[str]) -> Trace:
    places = {name: i for i, name in enumerate(trace.names)}
    return replace(trace, names=tuple(names), draws=trace.draws[:, :, [places[name] for name in names]])


def _is_comparable(x: Array) -> bool:
    """A value such as 1/3 that many draws share would fall on either side of a quantile, once rounded."""
    if not np.isfinite(x).all():
        return False
    return is_whole(x) or np.unique(x, return_counts=True)[1].max() < 0.005 * x.size


def _inverses(model: Model, trace: Trace, target: Target) -> Iterator[tuple[str, Inverse]]:
    """For each name that rises or falls with one parameter alone, as a variance does with a precision."""
    for variable in model.reported:
        needs = model.needs_of(*variable.args).parameters
        if variable.family or variable.groups or len(needs) != 1 or min(needs) not in target.names:
            continue
        parameter = min(needs)
        draws = trace.draws[:, :, trace.names.index(parameter)]
        grid = _grid(draws, *target.box[target.names.index(parameter)])
        values = Evaluator(model, {parameter: value(grid[:, None])}).variable(variable.name).array.ravel()
        changes = np.diff(values)
        if len(values) == len(grid) and ((changes > 0).all() or (changes < 0).all()):
            order = np.argsort(values)
            yield variable.name, Inverse(parameter, values[order], grid[order])


def _grid(draws: Array, low: float, high: float) -> Array:
    """Fine where the draws lie, and reaching well beyond them towards the bounds."""
    knots = np.quantile(draws, np.linspace(0, 1, 201))
    reach, shares = 10 * np.ptp(knots), np.geomspace(1e-4, 1, 500)[:-1]
    low, high = max(low, knots[0] - reach), min(high, knots[-1] + reach)
    inner = np.linspace(knots[:-1], knots[1:], 20, endpoint=False, axis=1).ravel()
    return np.unique(np.r_[low + shares * (knots[0] - low), inner, high - shares * (high - knots[-1])])
