"""Whether the mean and the sd exist, judged by how slowly the tails of the draws fall.

A tail whose chance falls as x^(−1/k) has a mean only if k < 1, and an sd only if k < 1/2. This is the
Pareto k of Vehtari et al. (2024). Hill's (1975) estimate of it is used, which has half the error of their
generalised Pareto fit near k = 1, and suffers less when a chain has not reached the far end of a tail.
"""

import math

import numpy as np

from mcmc_core.base import Array

_LEAST_TAIL = 10  # draws
_LEAST_EFFECTIVE = 40  # draws in a part of the tail, for it to be judged alone
_MEAN_LIMIT = 0.7  # short of 1, since a tail with k = 1 gives a lower estimate half the time
_SD_LIMIT = 0.5
_CLEARLY = 4  # standard errors
_NEARLY_ONE = 0.9  # draws that come this near to ±1, and never pass it, are taken to be bounded


def finite_moments(ascending: Array, ess: float) -> int:
    """2 if sorted draws show a mean and an sd, 1 if a mean alone, and 0 if neither. `ess` is the tail ESS."""
    if _NEARLY_ONE < max(-ascending[0], ascending[-1]) <= 1:  # a probability or a correlation
        return 2
    # A long run can afford to look further out, where a merely skewed tail has begun to fall fast.
    length = int(len(ascending) * min(0.1, 10 / math.sqrt(ess)))
    relative_ess = min(ess / len(ascending), 1)
    return min(_moments_of_tail(side, length, relative_ess) for side in (ascending[::-1] / 2, -ascending / 2))


def _moments_of_tail(descending: Array, length: int, relative_ess: float) -> int:
    """The tail is the first `length` draws."""
    tail, median, end = descending[: length + 1], descending[len(descending) // 2], descending[-1]
    if length < _LEAST_TAIL or tail[-1] <= median:
        return 2
    spacings = _spacings(tail - median)
    # Further out, k stays the same in a Pareto tail, and falls in a lognormal or gamma one.
    depths = [depth for depth in length >> np.arange(5) if depth * relative_ess >= _LEAST_EFFECTIVE]
    greatest_k = min(
        (spacings[:depth].mean() * math.exp(_CLEARLY / math.sqrt(depth * relative_ess)) for depth in depths),
        default=math.inf,
    )
    # From its median, a one-sided distribution such as a variance's looks heavier than it is.
    is_one_sided = median - end < tail[-1] - median
    k = (_spacings(tail - end) if is_one_sided else spacings).mean()
    if k > _MEAN_LIMIT and greatest_k > 1:
        return 0
    outer = spacings[: length // 4]
    return 1 if len(outer) >= _LEAST_EFFECTIVE and min(outer.mean(), greatest_k) > _SD_LIMIT else 2


def _spacings(distances: Array) -> Array:
    """In a Pareto tail these are independent, with the mean k. The furthest distance comes first."""
    spacings = -np.diff(np.log(distances)) * np.arange(1.0, len(distances))
    spacings[spacings.argmax()] = 0  # one wide gap leads to another mode, and is no sign of a tail
    return np.asarray(spacings)
