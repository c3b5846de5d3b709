"""Ranks, and the normal scores that make any draws look normal, however heavy their tails."""

from functools import lru_cache

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.diagnostics.quantiles import lower_normal_quantiles


def ranks(draws: Array) -> Array:
    """Each draw's rank among all of them, from 1. Tied draws share the mean of their ranks."""
    order = np.argsort(draws, axis=None)
    result = np.empty(draws.size)
    result[order] = _doubled_places(draws.ravel()[order]) / 2 + 1
    return result.reshape(draws.shape)


def normal_scores(ascending: Array, order: Indices) -> Array:
    """Φ⁻¹((rank − 3/8) / (N + 1/4)) for sorted values, put back where `order` says that they came from."""
    scores = np.empty(len(order))
    scores[order] = score_table(len(order))[_doubled_places(ascending)]
    return scores


def _doubled_places(ascending: Array) -> Indices:
    """First plus last index of each value's run of ties: twice its mean place, and so a whole number."""
    edges = np.flatnonzero(np.concatenate([[True], ascending[1:] != ascending[:-1], [True]]))
    return np.repeat(edges[:-1] + edges[1:] - 1, edges[1:] - edges[:-1])


@lru_cache(maxsize=2)
def score_table(size: int) -> Array:
    """The scores of ranks 1, 1.5, ..., size, which all parameters of a run share."""
    lower = lower_normal_quantiles((np.arange(size) / 2 + 5 / 8) / (size + 1 / 4))
    return np.concatenate([lower, -lower[-2::-1]])
