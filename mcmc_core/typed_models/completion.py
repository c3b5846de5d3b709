"""From a fit of the continuous parameters to a fit of the whole model."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mcmc_core.base import Array, NoAnswerError, Trace
from mcmc_core.base.wording import listed
from mcmc_core.diagnostics import Summary, summarise
from mcmc_core.typed_models.discrete import Chances, Tick, chances_of, completed
from mcmc_core.typed_models.language import Model
from mcmc_core.typed_models.language.functions import written
from mcmc_core.typed_models.language.model import MAX_PARAMETERS, Variable
from mcmc_core.typed_models.language.posterior import split_by_name
from mcmc_core.typed_models.language.ranges import MAX_COMBINATIONS, is_unbounded
from mcmc_core.typed_models.language.sums import sums_of
from mcmc_core.typed_models.language.syntax import mistake
from mcmc_core.typed_models.result import ModelFit

_EXACT_DRAWS = 20_000
_MOST_KEPT = 20_000_000  # numbers, over all that is drawn afterwards
_MOST_LOOKED_AT = 2_000_000_000  # chances, in making the exact draws
_NEGLIGIBLE = 1e-5  # the chance, in the top tenth of its range, below which a count's range is wide enough
_MOST_LISTED = 1_000_000  # elements × values, for the chances of a predicted count


def fit_with_discrete(
    model: Model,
    sample: Callable[[Model], ModelFit],
    rng: np.random.Generator,
    draws: int | None,
    chains: int | None,
    tick: Tick,
) -> ModelFit:
    """`sample` fits the continuous parameters. It is called again if a count's range proves too short."""
    while True:
        try:
            fit = sample(model) if model.parameters else _without_parameters(model, draws, chains)
        except NoAnswerError as failure:
            if not (wider := _widened(model, _chances(model, failure.trace, tick))):
                raise
        else:
            chances = _chances(model, fit.trace, tick)
            if not (wider := _widened(model, chances)):
                return _with_drawn(fit, chances, rng, tick) if model.drawn else fit
        model = wider


def _without_parameters(model: Model, draws: int | None, chains: int | None) -> ModelFit:
    """Every draw will be exact and independent."""
    chains = chains or 4
    if not (width := sum(v.size for v in _kept(model, draws or 1))):
        first = model.drawn[0]
        raise mistake(
            first.line,
            f"{written(first.name)} has {first.size:,} elements. With no continuous parameter, a model may "
            f"have {MAX_PARAMETERS:,} labels, and {_MOST_KEPT:,} numbers in its draws.",
        )
    cells = sum(each.allowed.size for each in model.all_sums) + 1
    affordable = min(_EXACT_DRAWS, _MOST_KEPT // (2 * width), _MOST_LOOKED_AT // cells)
    empty = np.empty((chains, -(-(draws or affordable) // chains), 0))
    return ModelFit(Summary({}, ()), Trace(names=(), draws=empty, warmup=empty[:, :0]), (), "exact", model)


def _by_name(model: Model, draws: Array) -> tuple[dict[str, Array], int]:
    n = draws.shape[0] * draws.shape[1]
    return split_by_name(model, draws.reshape(n, draws.shape[2])), n


def _chances(model: Model, trace: Trace, tick: Tick) -> dict[str, Chances]:
    values, n = _by_name(model, trace.draws)
    return chances_of(model, values, n if model.parameters else 1, tick)


def _widened(model: Model, chances: dict[str, Chances]) -> Model | None:
    """The model with a longer range for each unbounded count whose posterior reaches the top of its own."""
    tops, is_wider = {}, False
    for name, (values, each) in chances.items():
        if is_unbounded(model, unknown := model.variables[name]):
            near_top, length = each[:, -max(len(values) // 10, 2) :].sum(axis=1).max(), len(values)
            if near_top > _NEGLIGIBLE:
                if length >= MAX_COMBINATIONS:
                    raise mistake(
                        unknown.line,
                        f"{written(name)} may well be above {values[-1]:,.0f}, and at most "
                        f"{MAX_COMBINATIONS:,} values can be summed over. Give it an upper limit with "
                        "truncated(...), or a tighter prior.",
                    )
                length, is_wider = min(length * (4 if near_top > 1e-3 else 2), MAX_COMBINATIONS), True
            tops[name] = values[0] + length - 1
    return replace(model, sums=sums_of(model, tops)) if is_wider else None


def _with_drawn(fit: ModelFit, chances: dict[str, Chances], rng: np.random.Generator, tick: Tick) -> ModelFit:
    """The checks of the parameters' draws hold for these too, since each is exact given them."""
    model, trace = fit.model, fit.trace
    kept = _kept(model, trace.draws.shape[0] * trace.draws.shape[1])
    if left_out := [written(variable.name) for variable in model.drawn if variable not in kept]:
        note = f"{listed(left_out, 4)} would have too many draws to keep. A label still has its chances."
        fit = replace(fit, summary=replace(fit.summary, notes=(*fit.summary.notes, note)))
    if not kept:
        return replace(fit, chances=chances)

    def drawn(draws: Array) -> Array:
        values, n = _by_name(model, draws)
        values = completed(model, values, rng, n, kept, tick)
        return np.hstack([values[v.name] for v in kept]).reshape(*draws.shape[:2], len(names))

    names = tuple(name for variable in kept for name in variable.names)
    added = Trace(names=names, draws=drawn(trace.draws), warmup=drawn(trace.warmup))
    described = summarise(added)
    cautions = tuple(
        w
        for w in described.warnings
        if w.code == "missing_draws" or (not model.parameters and w.code == "low_ess")
    )
    columns = np.split(added.draws.reshape(-1, len(names)), np.cumsum([v.size for v in kept])[:-1], axis=1)
    for variable, draws in zip(kept, columns, strict=True):
        if variable.is_discrete and variable.name not in chances and (counted := _counted(draws)):
            chances[variable.name] = counted
    return replace(
        fit,
        trace=replace(
            trace,
            names=(*trace.names, *names),
            draws=np.concatenate([trace.draws, added.draws], axis=2),
            warmup=np.concatenate([trace.warmup, added.warmup], axis=2),
            derived=(*trace.derived, *(name for v in kept if not v.family for name in v.names)),
        ),
        summary=replace(
            fit.summary,
            parameters={**fit.summary.parameters, **described.parameters},
            warnings=(*fit.summary.warnings, *cautions),
            notes=(*fit.summary.notes, *described.notes),
        ),
        warnings=(*fit.warnings, *cautions),
        chances={v.name: chances[v.name] for v in model.drawn if v.name in chances},
    )


def _kept(model: Model, draws: int) -> list[Variable]:
    """Those whose draws enter the trace: the smallest first, while there is room."""
    room, kept = _MOST_KEPT // draws, set()
    for variable in sorted(model.drawn, key=lambda variable: variable.size):
        if variable.size <= room and (variable.size <= MAX_PARAMETERS or variable.name in model.predictions):
            room -= variable.size
            kept.add(variable)
    return [variable for variable in model.drawn if variable in kept]


def _counted(draws: Array) -> Chances | None:
    values, codes = np.unique(draws, return_inverse=True)
    if not np.isfinite(values).all() or len(values) * draws.shape[1] > _MOST_LISTED:
        return None
    counts = [np.bincount(column, minlength=len(values)) for column in codes.reshape(draws.shape).T]
    return Chances(values, np.array(counts) / len(draws))
