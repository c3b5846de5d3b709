"""The models that suit a table, side by side, ranked by how well each predicts a row that it has not seen."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from mcmc_core.base import Array, InputError
from mcmc_core.dose_response.table import MAX_DOSES
from mcmc_core.inference.leave_one_out import PARETO_K_LIMIT, psis_loo

if TYPE_CHECKING:
    from mcmc_core.dose_response.result import CurveFit

_MOST_DRAWS = 16_000


class Candidate(NamedTuple):
    """`elpd` is the expected log predictive density, and `difference` how far it is below the best one."""

    label: str
    options: Mapping[str, Any]  # the keyword arguments that choose this model
    fit: "CurveFit[Any]"
    is_current: bool
    elpd: float
    se: float
    difference: float
    difference_se: float
    unreliable: int  # observations whose Pareto k is above 0.7

    @property
    def is_close(self) -> bool:
        """Whether the data fail to tell it from the best. Differences under 4 count as small."""
        return self.difference < max(4, 2 * self.difference_se)


def compare(current: "CurveFit[Any]") -> tuple[Candidate, ...]:
    if sum(len(curve._model.observations[1]) for curve in _curves(current)) > MAX_DOSES:
        raise InputError(f"Models are compared on tables of at most {MAX_DOSES:,} different rows.")
    scored = []
    for options in current._alternatives():
        is_current = all(current.options.get(key, _default(key)) == value for key, value in options.items())
        fit = current if is_current else current._fit_with(**options, draws=min(current.draws, _MOST_DRAWS))
        if not is_current and current._group is not None:
            fit = fit.groups[current._group]
        scored.append((options, fit, *leave_one_out(fit)))
    scored.sort(key=lambda each: -each[2] @ each[4])
    best = scored[0][2]
    return tuple(
        Candidate(
            fit.label,
            options,
            fit,
            fit is current,
            *_total(elpd, counts),
            *_total(best - elpd, counts),
            int(counts[~(k <= PARETO_K_LIMIT)].sum()),
        )
        for options, fit, elpd, k, counts in scored
    )


def leave_one_out(fit: "CurveFit[Any]") -> tuple[Array, Array, Array]:
    """For each observation: its log predictive density, its Pareto k, and how many times it occurs."""
    results = []
    for turn, curve in enumerate(_curves(fit)):
        points, stats = curve._thinned(_MOST_DRAWS), [curve.summary.parameters[n] for n in curve.trace.names]
        ess = np.mean([each.ess_bulk for each in stats])
        relative_ess = float(ess / len(curve._points)) if np.isfinite(ess) else 1.0
        for observation, count in zip(*curve._model.observations, strict=True):
            if turn and fit.shared_controls and observation[0] == 0:
                continue  # counted with the first group
            log_likelihood = curve._model.log_likelihood(points, observation[None])[0]
            results.append((*psis_loo(log_likelihood, relative_ess), count))
    elpd, k, counts = np.array(results).T
    return elpd, k, counts


def _curves(fit: "CurveFit[Any]") -> "list[CurveFit[Any]]":
    return list(fit.groups.values()) or [fit]


def _default(option: str) -> object:
    return {"curve": "logistic", "hill": None}.get(option, False)


def _total(values: Array, counts: Array) -> tuple[float, float]:
    """The sum, and its standard error."""
    total = float(values @ counts)
    return total, float(np.sqrt(counts @ (values - total / counts.sum()) ** 2))
