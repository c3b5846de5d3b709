"""Leave-one-out cross-validation by Pareto-smoothed importance sampling (Vehtari, Gelman and Gabry, 2017)."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from mcmc_core.base import Array

PARETO_K_LIMIT = 0.7  # above it, the estimate for an observation is unreliable


@dataclass(frozen=True, eq=False, kw_only=True)
class Score:
    """`elpd` is the expected log predictive density, and `difference` how far it is below the best one."""

    elpd: float
    se: float
    difference: float
    difference_se: float
    unreliable: int  # observations whose Pareto k is above the limit

    @property
    def is_close(self) -> bool:
        """Whether the data fail to tell it from the best. Differences under 4 count as small."""
        return self.difference < max(4, 2 * self.difference_se)


def score_fields(elpd: Array, k: Array, best: Array, counts: Array) -> dict[str, Any]:
    """From each observation's elpd and Pareto k, its elpd in the best model, and how often it occurs."""
    totals = (*_total(elpd, counts), *_total(best - elpd, counts))
    fields = dict(zip(("elpd", "se", "difference", "difference_se"), totals, strict=True))
    return {**fields, "unreliable": int(counts[~(k <= PARETO_K_LIMIT)].sum())}


def _total(values: Array, counts: Array) -> tuple[float, float]:
    """The sum, and its standard error."""
    total = float(values @ counts)
    return total, float(np.sqrt(counts @ (values - total / counts.sum()) ** 2))


def psis_loo(log_likelihood: Array, relative_ess: float) -> tuple[float, float]:
    """One observation's log predictive density given the others, from its log likelihood at each draw.

    Also gives Pareto k, the shape of the importance weights' tail.
    """
    descending = -np.sort(-log_likelihood)
    log_weights = descending[-1] - descending  # ascending, to 0
    tail_length = math.ceil(min(len(descending) / 5, 3 * math.sqrt(len(descending) / relative_ess)))
    cutoff = max(log_weights[-tail_length - 1], math.log(np.finfo(float).tiny))
    excess = np.exp(log_weights[log_weights > cutoff]) - math.exp(cutoff)
    if log_weights[0] > -1e-9:  # the observation is certain, or nearly: there is nothing to reweight
        return float(descending.mean()), 0.0
    k = math.inf
    if len(excess) > 4:
        with np.errstate(all="ignore"):
            k, scale = _generalised_pareto(excess)
        if math.isfinite(k):
            levels = (np.arange(len(excess)) + 0.5) / len(excess)
            smoothed = scale * np.expm1(-k * np.log1p(-levels)) / k
            log_weights[-len(excess) :] = np.minimum(np.log(smoothed + math.exp(cutoff)), 0)
    return _log_sum_exp(log_weights + descending) - _log_sum_exp(log_weights), k


def _generalised_pareto(ascending: Array) -> tuple[float, float]:
    """Shape and scale by Zhang and Stephens (2009), with the shape drawn a little towards 0.5."""
    n = len(ascending)
    size = 30 + math.isqrt(n)
    quartile = ascending[int(n / 4 + 0.5) - 1]
    thetas = 1 / ascending[-1] + (1 - np.sqrt(size / (np.arange(size) + 0.5))) / (3 * quartile)
    shapes = np.log1p(-np.outer(thetas, ascending)).mean(axis=1)
    profile = n * (np.log(-thetas / shapes) - shapes - 1)
    theta = thetas @ np.exp(profile - _log_sum_exp(profile))
    shape = np.log1p(-theta * ascending).mean()
    return float((n * shape + 5) / (n + 10)), float(-shape / theta)


def _log_sum_exp(values: Array) -> float:
    return float(values.max() + np.log(np.exp(values - values.max()).sum()))
