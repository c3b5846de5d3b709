"""The long run of a finite chain."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.base import Array
from mcmc_core.markov import graph, gth, mixing, passage, spectrum
from mcmc_core.markov.checks import check_matrix
from mcmc_core.markov.evolution import flows


@dataclass(frozen=True, kw_only=True)
class StateClass:
    """States that can all reach one another. A recurrent class is closed: the chain never leaves it.

    `period` is the greatest common divisor of the return times, or None where there is no return.
    """

    states: tuple[str, ...]
    recurrent: bool
    period: int | None


@dataclass(frozen=True, eq=False, kw_only=True)
class ChainAnalysis:
    """What `analyse_chain` finds. Every vector runs over all `states`, in their order.

    classes: the communicating classes, ordered by their first state.
    irreducible: whether there is only one.
    stationary: a row for each recurrent class. The stationary distributions are the mixtures of these rows.
    limiting: the limit of μ₀Pⁿ, or None unless every start has the same limit.
    reversible: whether detailed balance holds, or None for a reducible chain.
    absorption: [i, c] is the chance of ending in the c-th recurrent class from state i.
    mean_steps: the mean number of steps until a recurrent class is entered, 0 from inside one.
    """

    states: tuple[str, ...]
    matrix: Array
    classes: tuple[StateClass, ...]
    irreducible: bool
    stationary: Array
    limiting: Array | None
    reversible: bool | None
    absorption: Array
    mean_steps: Array

    @cached_property
    def mean_first_passage(self) -> Array:
        """[i, j] is the mean number of steps from i to j: 0 if i is j, infinite if j may never be reached."""
        return passage.mean_first_passage(self.matrix)

    @cached_property
    def eigenvalues(self) -> spectrum.Complex:
        """From the largest in size down. One that is too sensitive to rounding to be computed is NaN."""
        return spectrum.eigenvalues(self.matrix, graph.communicating_classes(self.matrix > 0))

    @property
    def long_run_shares(self) -> Array:
        """[i, j] is the expected share of visits to j in the long run, from the start i."""
        return self.absorption @ self.stationary

    @cached_property
    def mixing_time(self) -> float | None:
        """The first n at which every start is within ¼ of the limit. None if there is no common limit."""
        return None if self.limiting is None else mixing.mixing_time(self.matrix, self.long_run_shares)

    @cached_property
    def distance(self) -> list[tuple[int, float]]:
        """Pairs of n and the worst start's total variation from its long-run shares after n steps."""
        # Without a limit the distance may never fall, so the list ends once the chain has had time to settle.
        last = math.inf if self.limiting is not None else 8 * max(len(self.states), self.mean_steps.max())
        return list(mixing.distances(self.matrix, self.long_run_shares, last))

    @property
    def mean_return(self) -> Array:
        """The mean number of steps between visits to each state: 1/πᵢ, or infinite for a transient state."""
        with np.errstate(divide="ignore", over="ignore"):
            return np.asarray(1 / self.stationary.sum(axis=0))


def analyse_chain(matrix: ArrayLike, *, states: Iterable[object] | None = None) -> ChainAnalysis:
    """Find the classes, periods, stationary distributions, limit and absorption of a finite Markov chain.

    Row i of `matrix` holds the chances of the moves out of state i. `states` names the rows, by default
    "0", "1" and so on. Any entry above zero is a possible move, however small. Raises InputError unless
    the matrix is square, with at most 1,000 states, no negative entry and rows that sum to 1.
    """
    transitions, names = check_matrix(matrix, states)
    edges = transitions > 0
    classes, closed = [], []
    for members in graph.communicating_classes(edges):
        moves = edges[members]
        inside = moves.take(members, axis=1)
        recurrent = bool(np.count_nonzero(inside) == np.count_nonzero(moves))
        member_names = tuple(names[i] for i in members)
        classes.append(StateClass(states=member_names, recurrent=recurrent, period=graph.period(inside)))
        if recurrent:
            closed.append(members)

    irreducible = len(classes) == 1
    stationary = np.zeros((len(closed), len(names)))
    for distribution, members in zip(stationary, closed, strict=True):
        within = transitions if irreducible else transitions[np.ix_(members, members)]
        distribution[members] = gth.stationary_vector(within)
    has_limit = [each.period for each in classes if each.recurrent] == [1]
    absorption, mean_steps = gth.absorption(transitions, closed)
    return ChainAnalysis(
        states=names,
        matrix=transitions,
        classes=tuple(classes),
        irreducible=irreducible,
        stationary=stationary,
        limiting=stationary[0].copy() if has_limit else None,
        reversible=_in_detailed_balance(stationary[0], transitions) if irreducible else None,
        absorption=absorption,
        mean_steps=mean_steps,
    )


def _in_detailed_balance(distribution: Array, matrix: Array) -> bool:
    edges = matrix > 0
    if (edges != edges.T).any():
        return False
    flow = flows(distribution, matrix)
    # Relative, so that an imbalance among rare states counts. Rows in turn, to stop at the first.
    return all((flow[i] <= flow[:, i] * (1 + 1e-10) + 1e-300).all() for i in range(len(flow)))
