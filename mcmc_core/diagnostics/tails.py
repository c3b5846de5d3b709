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


def finite_moments(ascending: Array, ess: float) -> int:
    """2 if sorted draws show a mean and an sd, 1 if a mean alone, and 0 if neither. `ess` is the tail ESS."""
    median = ascending[len(ascending) // 2]
    # A long run can afford to look further out, where a merely skewed tail has begun to fall fast.
    length = int(len(ascending) * min(0.1, 10 / math.sqrt(ess)))
    tails = ascending[: -length - 2 : -1] / 2 - median / 2, median / 2 - ascending[: length + 1] / 2
    return min(_moments_of_tail(tail, min(ess / len(ascending), 1)) for tail in tails)


def _moments_of_tail(distances: Array, relative_ess: float) -> int:
    """`distances` from the median, the furthest first."""
    length = len(distances) - 1
    if length < _LEAST_TAIL or distances[-1] <= 0:
        return 2
    # In a Pareto tail these are independent, with the mean k.
    spacings = -np.diff(np.log(distances)) * np.arange(1, length + 1)
    spacings[spacings.argmax()] = 0  # one wide gap leads to another mode, and is no sign of a tail
    # Further out, k stays the same in a Pareto tail, and falls in a lognormal or gamma one.
    depths = [depth for depth in length >> np.arange(5) if depth * relative_ess >= _LEAST_EFFECTIVE]
    greatest_k = min(
        (spacings[:depth].mean() * math.exp(_CLEARLY / math.sqrt(depth * relative_ess)) for depth in depths),
        default=math.inf,
    )
    if spacings.mean() > _MEAN_LIMIT and greatest_k > 1:
        return 0
    outer = spacings[: length // 4]
    return 1 if len(outer) >= _LEAST_EFFECTIVE and min(outer.mean(), greatest_k) > _SD_LIMIT else 2
