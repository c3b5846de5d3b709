"""Mean first-passage times between all pairs of states, in O(n³) and without a subtraction.

Watch the chain only while it is in one half of its states. That is again a chain (the censored chain),
whose steps take longer, and it has the same passage times between those states. Halve it again until one
state is left. From the other half, a passage is the wait to enter the watched half, and then a passage
within it. As in `gth`, the chance of leaving a state is the sum of its moves, never 1 − P[i, i].

Arrays are `(chain, from, to)`, so that all the chains of one size are handled in one call.
`waits[c, i, 0]` is the mean duration of one step from state i, infinite if the step may never end.
"""

import numpy as np

from mcmc_core.base import Array, Flags

_SMALLEST = np.finfo(float).smallest_subnormal


def mean_first_passage(matrix: Array) -> Array:
    """[i, j] is the mean number of steps from i to j: 0 if i is j, infinite if j may never be reached."""
    size = len(matrix)
    padded = np.eye(1 << (size - 1).bit_length())  # halves evenly; the added states are never entered
    padded[:size, :size] = matrix
    with np.errstate(over="ignore", divide="ignore"):
        return _passage_times(padded[None], np.ones((1, len(padded), 1)))[0, :size, :size]


def _passage_times(moves: Array, waits: Array) -> Array:
    half = moves.shape[1] // 2
    if half == 0:
        return np.zeros_like(moves)
    # Each chain twice, the second time with its halves swapped, so that both halves are watched.
    moves = np.concatenate([moves, np.roll(moves, half, axis=(1, 2))])
    waits = np.concatenate([waits, np.roll(waits, half, axis=1)])
    entry, until_entry = _exit(moves[:, :half], waits[:, :half])
    within = _passage_times(*_censor(moves[:, half:], waits[:, half:], entry, until_entry))
    times = np.concatenate([until_entry + _mean_time(entry, within), within], axis=1)
    to_second, to_first = np.split(times, 2)
    return np.concatenate([np.roll(to_first, half, axis=1), to_second], axis=2)


def _exit(moves: Array, waits: Array) -> tuple[Array, Array]:
    """Given the rows of the first states: at which later state the chain leaves them, and how soon."""
    half = moves.shape[1] // 2
    if half == 0:
        onward = moves[:, :, 1:]
        leaving = onward.sum(axis=2, keepdims=True)
        return onward / np.maximum(leaving, _SMALLEST), waits / leaving
    first = _exit(moves[:, :half], waits[:, :half])
    second = _exit(*_censor(moves[:, half:], waits[:, half:], *first))
    ends, times = _censor(*first, *second)
    return np.concatenate([ends, second[0]], axis=1), np.concatenate([times, second[1]], axis=1)


def _censor(moves: Array, waits: Array, ends: Array, times: Array) -> tuple[Array, Array]:
    """Remove the first states, given where the chain leaves them and how soon."""
    into, direct = np.split(moves, [ends.shape[1]], axis=2)
    # A possible move stays possible if its chance underflows, since it may lead to an endless wait.
    detours = np.maximum(into @ ends, np.where(_connected(into > 0, ends > 0), _SMALLEST, 0))
    return direct + detours, waits + _mean_time(into, times)


def _mean_time(chances: Array, times: Array) -> Array:
    """`chances @ times`, where an infinite time counts only if it can happen."""
    endless = np.isinf(times)
    return np.where(_connected(chances > 0, endless), np.inf, chances @ np.where(endless, 0, times))


def _connected(first: Flags, second: Flags) -> Flags:
    """The Boolean matrix product, through floats because numpy multiplies those far faster."""
    return np.asarray(first.astype(np.float32) @ second.astype(np.float32) > 0)
