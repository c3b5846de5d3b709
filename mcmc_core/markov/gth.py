"""The elimination of Grassmann, Taksar and Heyman (1985), in blocks.

States are removed one at a time, and the paths through each are added to the moves between the rest.
The chance of leaving a state is the sum of its moves, never 1 − P[i, i], so nothing is subtracted and
even the tiniest probabilities keep their relative accuracy.
"""

import math
from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.markov.graph import distances

_BLOCK = 48


@dataclass(frozen=True)
class _Elimination:
    """Row k of each field describes state k once all earlier states have been removed."""

    leaving: Array  # the chance of moving to a later state
    onward: Array  # [k, j], j > k: where that move goes, given that it is made
    inward: Array  # [k, i], i > k: the chance of moving from i to k


def stationary_vector(matrix: Array) -> Array:
    """The one π with πP = π of an irreducible chain."""
    size = len(matrix)
    order = _farthest_first(matrix, np.array([size - 1]))
    removed = _eliminate(matrix.take(order, axis=0).take(order, axis=1), size - 1)
    # The weights can span more than a float's range, so each carries its own power of two.
    mantissa, power = np.ones(size), np.zeros(size, dtype=np.intc)
    for k in reversed(range(size - 1)):
        arrivals, powers = mantissa[k + 1 :] * removed.inward[k, k + 1 :], power[k + 1 :]
        largest = powers[arrivals > 0].max(initial=-(2**30))
        inflow, inflow_power = math.frexp(np.ldexp(arrivals, powers - largest).sum())
        outflow, outflow_power = math.frexp(removed.leaving[k])
        mantissa[k], power[k] = inflow / outflow, largest + inflow_power - outflow_power
    weights = np.empty(size)
    weights[order] = np.ldexp(mantissa, power - power.max())
    return np.asarray(weights / weights.sum())


def absorption(matrix: Array, closed: list[Indices]) -> tuple[Array, Array]:
    """From each state, the chance of ending in each closed class, and the mean steps to enter one."""
    chances, steps = np.zeros((len(matrix), len(closed))), np.zeros(len(matrix))
    for column, members in enumerate(closed):
        chances[members, column] = 1
    recurrent = np.concatenate(closed)
    count = len(matrix) - len(recurrent)
    if count == 0:
        return chances, steps
    transient = _farthest_first(matrix, recurrent)[:count]
    rows = matrix[transient]
    removed = _eliminate(np.hstack([rows[:, transient], rows @ chances]), count)
    ends, waits = removed.onward[:, count:].copy(), np.zeros(count)
    with np.errstate(over="ignore"):
        for k in range(count):
            waits[k] = (1 + _mean_wait(removed.inward[:k, k], waits[:k])) / removed.leaving[k]
        for k in reversed(range(count)):
            onward = removed.onward[k, k + 1 : count]
            ends[k] += onward @ ends[k + 1 :]
            waits[k] += _mean_wait(onward, waits[k + 1 :])
    chances[transient], steps[transient] = ends / ends.sum(axis=1, keepdims=True), waits
    return chances, steps


def _eliminate(matrix: Array, count: int) -> _Elimination:
    """Remove the first `count` states. Columns past the last row are states that are never left."""
    rows, columns = matrix.shape
    leaving, onward, inward = np.zeros(count), np.zeros((count, columns)), np.zeros((count, rows))
    for first in range(0, count, _BLOCK):
        block, rest = slice(first, min(first + _BLOCK, count)), slice(first, None)
        # Nearly all the work is in these two products: the paths through earlier blocks.
        onward[block, rest] = matrix[block, rest] + inward[:first, block].T @ onward[:first, rest]
        inward[block, rest] = matrix[rest, block].T + onward[:first, block].T @ inward[:first, rest]
        for k in range(first, block.stop):
            out_of, into = onward[k, k + 1 :], inward[k, k + 1 :]
            out_of += inward[first:k, k] @ onward[first:k, k + 1 :]
            into += onward[first:k, k] @ inward[first:k, k + 1 :]
            leaving[k] = out_of.sum()
            out_of /= leaving[k]
    return _Elimination(leaving, onward, inward)


def _farthest_first(matrix: Array, goal: Indices) -> Indices:
    """An order in which each state has a direct move to a later one, so `leaving` cannot underflow."""
    return np.argsort(-distances((matrix > 0).T, goal), kind="stable")


def _mean_wait(chances: Array, waits: Array) -> float:
    possible = chances > 0  # a wait that overflowed counts only where it can happen
    return float(chances[possible] @ waits[possible])
