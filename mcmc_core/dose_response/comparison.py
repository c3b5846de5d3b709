"""The models that suit a table, side by side, ranked by how well each predicts a row that it has not seen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from mcmc_core.base import Array
from mcmc_core.dose_response.hill_model import HillModel
from mcmc_core.dose_response.progress import report
from mcmc_core.dose_response.yes_no_model import YesNoModel
from mcmc_core.inference.leave_one_out import Score, psis_loo, score_fields

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Candidate(Score, Generic[Result]):
    label: str
    options: Mapping[str, Any]  # the keyword arguments that choose this model
    fit: Result
    is_current: bool


class Scored(NamedTuple, Generic[Result]):
    """A candidate before it is ranked. `pointwise` is from `leave_one_out`."""

    label: str
    options: Mapping[str, Any]
    fit: Result
    is_current: bool
    pointwise: Array


def ranked(models: Sequence[Scored[Result]]) -> tuple[Candidate[Result], ...]:
    ordered = sorted(models, key=lambda each: -each.pointwise[0] @ each.pointwise[2])
    best = ordered[0].pointwise[0]
    return tuple(
        Candidate(label, options, fit, is_current, **score_fields(elpd, k, best, counts))
        for label, options, fit, is_current, (elpd, k, counts) in ordered
    )


def leave_one_out(
    model: YesNoModel | HillModel, raw: Array, relative_ess: float, with_controls: bool
) -> Array:
    """Three rows: each observation's log predictive density, its Pareto k, and how many times it occurs."""
    observations, counts = model.observations
    results = []
    for turn, (observation, count) in enumerate(zip(observations, counts, strict=True)):
        report(turn / len(counts))
        if with_controls or observation[0] != 0:
            results.append((*psis_loo(model.log_likelihood(raw, observation[None])[0], relative_ess), count))
    return np.array(results).T
