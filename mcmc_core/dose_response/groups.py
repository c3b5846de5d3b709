"""Sampling a table's groups, apart or together, and then all its rows as one curve."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from mcmc_core.base import Array, Indices, InputError, NoAnswerError, Notice, Trace
from mcmc_core.dose_response import table
from mcmc_core.dose_response.chains import sample_coordinates, sample_model, sample_together
from mcmc_core.dose_response.checks import Parallelism, parallelism
from mcmc_core.dose_response.hill_model import HillModel
from mcmc_core.dose_response.options import DEFAULT_DRAWS, MAX_DRAWS
from mcmc_core.dose_response.progress import stage
from mcmc_core.dose_response.result import CurveFit
from mcmc_core.dose_response.warnings import has_converged
from mcmc_core.dose_response.yes_no_model import YesNoModel

Result = TypeVar("Result", bound=CurveFit[Any])
Curve = tuple[YesNoModel | HillModel, Indices]  # a model, and the places of its rows in the input

_PILOT_DRAWS = 4000


@dataclass(frozen=True, eq=False)
class _Together:
    """Groups that share parameters. One run under a wider or narrower prior serves them all."""

    models: Sequence[YesNoModel | HillModel]
    shared: frozenset[str]
    control_weight: float
    apart: Sequence[Trace]
    seed: int
    _widened: dict[tuple[float, int], list[Trace]] = field(default_factory=dict)

    def sample(self, draws: int, widening: float = 1.0) -> list[Trace]:
        models = [replace(model, widening=widening) for model in self.models]
        rng = np.random.default_rng([self.seed, 4])
        return sample_together(models, self.shared, self.control_weight, self.apart, draws, rng)

    def widened(self, turn: int, widening: float, draws: int) -> Trace:
        if (widening, draws) not in self._widened:
            self._widened[widening, draws] = self.sample(draws // 2, widening)  # these draws cost far more
        return self._widened[widening, draws][turn]


def members_of(
    group: Iterable[object] | None, doses: Array, log_dose: bool, options: Mapping[str, Any]
) -> tuple[Iterable[object] | None, dict[str, Indices]]:
    """The group of each row, in a form that can be read again, and the rows of each group."""
    is_shared = (doses == 0) & ("shared_controls" in options)
    if "shared_controls" in options and not (log_dose and is_shared.any()):
        raise InputError("Shared controls need rows at dose 0, and a fit on the log of the dose.")
    labels = list(group) if group is not None and np.iterable(group) and not isinstance(group, str) else group
    members = {} if labels is None else table.rows_by_group(labels, is_shared)
    if len(members) < 2 and ("shared_controls" in options or "shared_slope" in options):
        raise InputError("Sharing controls or a slope needs two or more groups. Name the column of groups.")
    return labels, members


def subject_of(group: str) -> str:
    return f"Group “{group[:40]}”"


def checked_fit(
    made: Callable[..., Result],
    pooled: Curve,
    groups: Mapping[str, Curve],
    options: Mapping[str, Any],
    draws: int | None,
    seed: int,
) -> Result:
    """A run of the length that was asked for, or else the shortest default one that passes its checks."""
    if draws is not None:
        return _fit_groups(made, pooled, groups, options, int(draws), seed)
    for length in (DEFAULT_DRAWS, 4 * DEFAULT_DRAWS, 16 * DEFAULT_DRAWS):
        if length * len(groups) <= MAX_DRAWS:
            result = _fit_groups(made, pooled, groups, options, length, seed)
            curves = {subject_of(name): each for name, each in result.groups.items()} | {"The table": result}
            if not (failed := [name for name, each in curves.items() if not has_converged(each.summary)]):
                return result
    message = (
        f"{failed[0]} has a posterior that the chains did not explore in {result.draws:,} draws. That "
        "happens when the data leave the curve nearly free. Choose a simpler model, or test more doses. Set "
        "the number of draws to see the figures anyway."
    )
    raise NoAnswerError([Notice("not_converged", message)], curves[failed[0]].trace)


def _fit_groups(
    result: Callable[..., Result],
    pooled: Curve,
    groups: Mapping[str, Curve],
    options: Mapping[str, Any],
    draws: int,
    seed: int,
) -> Result:
    if draws * len(groups) > MAX_DRAWS:
        raise InputError(f"With {len(groups)} groups, draws can be at most {MAX_DRAWS // len(groups):,}.")
    models = [model for model, _ in groups.values()]
    shared = _shared_parameters(models, options)
    stages = len(groups) + 1 + bool(shared)

    def sampled(sample: Callable[..., Trace], model: YesNoModel | HillModel, draws: int, turn: int) -> Trace:
        rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(turn,)))
        with stage(turn, stages):
            return sample(model, draws, rng)

    check = None
    if shared:
        apart = [sampled(sample_coordinates, model, _PILOT_DRAWS, turn) for turn, model in enumerate(models)]
        # Every group holds all the shared controls, and together they count once.
        control_weight = 1 / len(models) if "shared_controls" in options else 1.0
        together = _Together(models, shared, control_weight, apart, seed)
        with stage(len(models), stages):
            traces = together.sample(draws)
        widened = [partial(together.widened, turn) for turn in range(len(models))]
        check = _parallelism(groups, apart) if "shared_slope" in options else None
    else:
        traces = [sampled(sample_model, model, draws, turn) for turn, model in enumerate(models)]
        widened = [partial(_widened, model, seed) for model in models]

    made = partial(result, options=options, draws=draws, seed=seed, _is_joint=bool(shared))
    fits = {
        name: made(trace=trace, groups={}, _group=name, _model=model, _index=index, _sample_widened=resample)
        for (name, (model, index)), trace, resample in zip(groups.items(), traces, widened, strict=True)
    }
    model, index = pooled
    return made(
        trace=sampled(sample_model, model, draws, stages - 1),
        groups=fits,
        parallelism=check,
        _model=model,
        _index=index,
        _sample_widened=partial(_widened, model, seed),
    )


def _shared_parameters(
    models: Sequence[YesNoModel | HillModel], options: Mapping[str, Any]
) -> frozenset[str]:
    names = {
        name for key, name in (("shared_controls", "control"), ("shared_slope", "slope")) if key in options
    }
    if not names:
        return frozenset()
    posterior = models[0].posterior()
    return frozenset(names.intersection(posterior.curve.names).union(posterior.scatter.names))


def _parallelism(groups: Mapping[str, Curve], apart: Sequence[Trace]) -> Parallelism:
    slopes = {
        name: model.from_sampler(np.concatenate(trace.draws))[:, model.all_names.index(model.slope_name)]
        for (name, (model, _)), trace in zip(groups.items(), apart, strict=True)
    }
    return parallelism(slopes, on_log_scale=any(isinstance(model, HillModel) for model, _ in groups.values()))


def _widened(model: YesNoModel | HillModel, seed: int, widening: float, draws: int) -> Trace:
    return sample_model(replace(model, widening=widening), draws, np.random.default_rng([seed, 3]))
