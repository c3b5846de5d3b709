"""Distributions over the categories 1, 2, ... The exports take their repeated arguments as one vector."""

from itertools import pairwise
from typing import Any

import numpy as np

from mcmc_core.expressions.distributions.counts import times_log
from mcmc_core.expressions.distributions.rows import family
from mcmc_core.expressions.graph import Value, apply, log, log1m_exp, softplus, value


def _draw_category(rng: np.random.Generator, *weights: Any) -> Any:
    below = np.cumsum(weights, axis=0)
    return 1 + (below[:-1] <= below[-1] * rng.random(below[-1].shape)).sum(axis=0)


@family(
    "count",
    {"p1": "nonnegative", "p2": "nonnegative"},
    draw=_draw_category,
    mean=lambda *weights: sum(k * weight for k, weight in enumerate(weights, start=1)) / sum(weights),
    r=[],
    stan="categorical({})",
    pymc="Categorical(p={})",
    at_least=1,
    at_most=2,
    repeats=True,
)
def categorical(k: Value, *weights: Value) -> Value:
    chosen = (times_log(apply("==", k, j), weight) for j, weight in enumerate(weights, start=1))
    return sum(chosen, -log(sum(weights, value(0.0))))


def _draw_rating(rng: np.random.Generator, predictor: Any, *cuts: Any) -> Any:
    latent = rng.logistic(predictor)
    return 1 + sum(latent > cut for cut in cuts)


@family(
    "count",
    {"predictor": "real", "c1": "real"},
    draw=_draw_rating,
    mean=lambda predictor, *cuts: 1 + sum(1 / (1 + np.exp(cut - predictor)) for cut in cuts),
    r=[],
    stan="ordered_logistic({}, {})",
    pymc="OrderedLogistic(eta={}, cutpoints={})",
    at_least=1,
    at_most=2,
    repeats=True,
    ordered_from=1,
)
def ordered_logistic(k: Value, predictor: Value, *cuts: Value) -> Value:
    """The difference of two logistic CDFs, written as a product so that nothing cancels."""
    below, above = (
        sum((apply("==", k, j) * cut for j, cut in enumerate(cuts, start=first)), value(0.0))
        for first in (2, 1)
    )
    widths = (apply("==", k, j) * log1m_exp(a - b) for j, (a, b) in enumerate(pairwise(cuts), start=2))
    past_below = -apply("<", 1, k) * softplus(below - predictor)
    short_of_above = -apply("<=", k, len(cuts)) * softplus(predictor - above)
    return sum(widths, past_below + short_of_above)
