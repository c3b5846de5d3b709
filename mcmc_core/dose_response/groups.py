"""Sampling a table's groups, apart or together, and then all its rows as one curve."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from mcmc_core.base import Indices, InputError, Trace
from mcmc_core.dose_response.chains import Progress, sample_coordinates, sample_model, sample_together
from mcmc_core.dose_response.checks import Parallelism, parallelism
from mcmc_core.dose_response.hill_model import HillModel
from mcmc_core.dose_response.result import ENOUGH_DRAWS, CurveFit
from mcmc_core.dose_response.yes_no_model import YesNoModel

Result = TypeVar("Result", bound=CurveFit[Any])
Curve = tuple[YesNoModel | HillModel, Indices]  # a model, and the places of its rows in the input

MAX_DRAWS = 4_000_000  # over all groups
_PILOT_DRAWS = 4000


@dataclass(frozen=True, eq=False)
class _Together:
    """Groups that share parameters. One run under a wider or narrower prior serves them all."""

    models: Sequence[YesNoModel | HillModel]
    shared: frozenset[str]
    control_weight: float
    apart: Sequence[Trace]
    seed: int
    _widened: dict[float, list[Trace]] = field(default_factory=dict)

    def sample(self, draws: int, widening: float = 1.0) -> list[Trace]:
        models = [replace(model, widening=widening) for model in self.models]
        rng = np.random.default_rng([self.seed, 4])
        return sample_together(models, self.shared, self.control_weight, self.apart, draws, rng)

    def widened(self, turn: int, widening: float) -> Trace:
        if widening not in self._widened:
            self._widened[widening] = self.sample(ENOUGH_DRAWS // 2, widening)
        return self._widened[widening][turn]


def fit_groups(
    result: Callable[..., Result],
    pooled: Curve,
    groups: Mapping[str, Curve],
    options: Mapping[str, Any],
    draws: int,
    seed: int,
    progress: Progress,
) -> Result:
    if draws * len(groups) > MAX_DRAWS:
        raise InputError(f"With {len(groups)} groups, draws can be at most {MAX_DRAWS // len(groups):,}.")
    models = [model for model, _ in groups.values()]
    shared = _shared_parameters(models, options)
    stages = len(groups) + 1 + bool(shared)

    def sampled(sample: Callable[..., Trace], model: YesNoModel | HillModel, draws: int, turn: int) -> Trace:
        rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(turn,)))
        return sample(model, draws, rng, progress and (lambda share: progress((turn + share) / stages)))

    check = None
    if shared:
        apart = [sampled(sample_coordinates, model, _PILOT_DRAWS, turn) for turn, model in enumerate(models)]
        # Every group holds all the shared controls, and together they count once.
        control_weight = 1 / len(models) if "shared_controls" in options else 1.0
        together = _Together(models, shared, control_weight, apart, seed)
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


def _widened(model: YesNoModel | HillModel, seed: int, widening: float) -> Trace:
    return sample_model(replace(model, widening=widening), ENOUGH_DRAWS, np.random.default_rng([seed, 3]))
