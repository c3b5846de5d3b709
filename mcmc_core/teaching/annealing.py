"""Simulated annealing on orders, such as a cipher's key or the stops of a round trip.

An order is a permutation of 0, 1, 2... Many chains move at once, with a row for each.
"""

from collections.abc import Callable
from itertools import combinations, permutations

import numpy as np

from mcmc_core.base import Array, Indices

Cost = Callable[[Indices], Array]


def anneal(
    rng: np.random.Generator, cost: Cost, moves: Indices, order: Indices, temperatures: Array
) -> tuple[Indices, Array]:
    """A Metropolis step on π ∝ exp(−cost / T) at each temperature T. Gives the orders and their costs.

    Each of the `moves` is a rearrangement that undoes itself, so the proposal is symmetric.
    """
    chains, now = np.arange(len(order))[:, None], cost(order)
    orders, costs = [order.astype(np.uint8)], [now]  # a byte a place keeps a long run small
    for temperature in temperatures:
        pick, u = rng.random((2, len(order)))
        proposed = order[chains, moves[(pick * len(moves)).astype(int)]]
        then = cost(proposed)
        accepted = np.log(u) < (now - then) / temperature
        order, now = np.where(accepted[:, None], proposed, order), np.where(accepted, then, now)
        orders.append(order.astype(np.uint8))
        costs.append(now)
    return np.array(orders), np.array(costs)


def swaps(size: int) -> Indices:
    """Every way to exchange two places."""
    moves = np.tile(np.arange(size), (size * (size - 1) // 2, 1))
    for move, (i, j) in zip(moves, combinations(range(size), 2), strict=True):
        move[i], move[j] = j, i
    return moves


def reversals(size: int) -> Indices:
    """Every way to turn one stretch round."""
    return np.array(
        [[*range(i), *range(j, i - 1, -1), *range(j + 1, size)] for i, j in combinations(range(size), 2)]
    )


def trip_length(towns: Array) -> Cost:
    """The length of each order of visits to `towns`, `(town, 2)`, with the way home."""
    distance = np.linalg.norm(towns[:, None] - towns, axis=-1)
    following = np.roll(np.arange(len(towns)), -1)
    return lambda order: distance[order, order[:, following]].sum(axis=1)


def shortest_trip(towns: Array) -> Indices:
    """By trying every order that starts at town 0, which is for about ten towns at most."""
    orders = np.array([(0, *rest) for rest in permutations(range(1, len(towns)))])
    return np.array(orders[trip_length(towns)(orders).argmin()])
