"""NUTS's termination rule: a trajectory stops growing when it makes a U-turn (Betancourt 2017).

Whenever two halves are joined, three stretches are checked, as in Stan: the whole, and each half with
the nearest point of the other. The last two catch a trajectory that has gone nearly once round an orbit,
whose ends head apart again.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mcmc_core.base import Array, Flags, Indices
from mcmc_core.samplers.metric import Metric


class Momenta(NamedTuple):
    """All that the rule needs of a stretch of trajectory: the momentum at each end, and the sum over it."""

    first: Array
    last: Array
    total: Array


def is_turning(metric: Metric, stretch: Momenta) -> Flags:
    """Whether either end heads against the direction of the stretch as a whole."""
    direction = metric.velocity(stretch.total)
    turning: Flags = np.minimum(np.vecdot(stretch.first, direction), np.vecdot(stretch.last, direction)) <= 0
    return turning


def turns_when_joined(metric: Metric, old: Momenta, new: Momenta) -> Flags:
    """The three checks, where `new` carries on from the last point of `old`."""
    stretches = np.array(
        [
            (old.first, new.last, old.total + new.total),
            (old.first, new.first, old.total + new.first),
            (old.last, new.last, old.last + new.total),
        ]
    )
    turning = is_turning(metric, Momenta(stretches[:, 0], stretches[:, 1], stretches[:, 2]))
    return np.asarray(np.logical_or.reduce(turning))


def points_before_u_turn(metric: Metric, momenta: Array) -> Indices:
    """For each chain, how many of the 2ᵏ points `(point, chain, dim)` pass before a check fails; or all.

    This makes at once every check that joining the points into pairs, fours, eights... would make.
    """
    n = len(momenta)
    first, last, failing_point = _checked_stretches(n)
    sums, at_first = momenta.cumsum(axis=0), momenta.take(first, axis=0)
    totals = sums.take(last, axis=0) - sums.take(first, axis=0) + at_first
    turning = is_turning(metric, Momenta(at_first, momenta.take(last, axis=0), totals))
    return np.asarray(np.minimum.reduce(np.where(turning, failing_point, n)))


@lru_cache(maxsize=16)
def _checked_stretches(n: int) -> tuple[Indices, Indices, Indices]:
    """The first and last point of each stretch, and the point that completes the join which checks it."""
    stretches = set()
    for half in 2 ** np.arange(n.bit_length() - 1):
        for first in range(0, n, 2 * half):
            middle, last = first + half, first + 2 * half - 1
            stretches |= {(first, last, last), (first, middle, last), (middle - 1, last, last)}
    firsts, lasts, completions = np.array(sorted(stretches)).T.copy()
    return firsts, lasts, completions[:, None]
