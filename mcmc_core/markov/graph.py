"""What follows from which moves are possible, whatever their size. `edges[i, j]` is P[i, j] > 0."""

import numpy as np

from mcmc_core.base import Flags, Indices


def distances(edges: Flags, sources: Indices) -> Indices:
    """The fewest moves from any of `sources` to each state, or −1 where there is no path."""
    distance = np.full(len(edges), -1, dtype=np.intp)
    frontier, moves = sources, 0
    while frontier.size:
        distance[frontier] = moves
        frontier = np.flatnonzero(edges[frontier].any(axis=0) & (distance < 0))
        moves += 1
    return distance


def communicating_classes(edges: Flags) -> list[Indices]:
    """The sets of states that can all reach one another (Kosaraju's algorithm), by their first state."""
    backwards = edges.T.copy()
    placed = np.zeros(len(edges), dtype=bool)
    classes = []
    for root in reversed(_finishing_order(edges)):
        if not placed[root]:
            members = np.flatnonzero(distances(backwards, np.array([root])) >= 0)
            placed[members] = True
            backwards[:, members] = False
            classes.append(members)
    return sorted(classes, key=lambda members: members[0])


def period(edges: Flags) -> int | None:
    """The greatest common divisor of one class's return times, or None if the chain never returns."""
    if edges.diagonal().any():
        return 1
    level = distances(edges, np.array([0]))
    divisor = 0
    for depth in range(level.max() + 1):
        # Two paths to one state differ in length by a multiple of the period.
        detours = depth + 1 - level[edges[level == depth].any(axis=0)]
        divisor = int(np.gcd.reduce(detours, initial=divisor))
    return divisor or None


def _finishing_order(edges: Flags) -> list[int]:
    """The states, in the order in which a depth-first search is done with them."""
    unseen = np.ones(len(edges), dtype=bool)
    path: list[int] = []
    finished: list[int] = []
    while len(finished) < len(edges):
        onward = edges[path[-1]] & unseen if path else unseen
        state = int(onward.argmax())
        if onward[state]:
            unseen[state] = False
            path.append(state)
        else:
            finished.append(path.pop())
    return finished
