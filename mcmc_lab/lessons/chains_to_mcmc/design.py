"""From typed weights to a chain that has them as its stationary distribution, with its workings."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array, Indices, InputError
from mcmc_core.markov import (
    ChainAnalysis,
    acceptance,
    analyse_chain,
    check_matrix,
    gibbs_updates,
    metropolis_matrix,
)
from mcmc_lab.lesson_kit import Settings
from mcmc_lab.lesson_kit.states.grid import Grid, short
from mcmc_lab.lesson_kit.states.layout import Points, ring
from mcmc_lab.scene import Role

METHODS = {
    "metropolis": "Metropolis-Hastings",
    "random-scan": "Gibbs, random scan",
    "systematic-scan": "Gibbs, systematic scan",
}
LIGHTEST, HEAVIEST = 1e-12, 1e12
_CELLS = ("(0,0)", "(0,1)", "(1,0)", "(1,1)")


@dataclass(frozen=True, eq=False)
class Ingredient:
    """A matrix that P is made from. Entry (i, j) of P uses its entry with the flat index `used[i, j]`."""

    title: str
    values: Array
    role: Role
    used: Indices


@dataclass(frozen=True, eq=False)
class Design:
    weights: Array
    chain: ChainAnalysis
    ingredients: Sequence[Ingredient]
    workings: Sequence[Sequence[str]]  # a sentence for each entry of P
    places: Points

    @property
    def distribution(self) -> Array:
        return np.asarray(self.weights / self.weights.sum())


def design(settings: Settings) -> Design:
    if settings["method"] == "metropolis":
        return _metropolis(*read_proposal(settings["weights"]))
    return _gibbs(read_joint(settings["joint"]), random_scan=settings["method"] == "random-scan")


def proposal_grid(text: str) -> Grid:
    return Grid.read_states(text, before=1)


def joint_grid(text: str) -> Grid:
    grid = Grid.read(text)
    if len(grid.names) != 2 or len(grid.cells[0]) != 2:
        raise InputError("The joint table has two rows and two columns.")
    return grid


def read_proposal(text: str) -> tuple[Array, Array, tuple[str, ...]]:
    """The weights, the proposal matrix and the state names."""
    grid = proposal_grid(text)
    values = grid.numbers()
    return _checked_weights(values[:, 0]), *check_matrix(values[:, 1:], grid.names)


def read_joint(text: str) -> Array:
    joint = joint_grid(text).numbers()
    if not (_checked_weights(joint).any(axis=0).all() and joint.any(axis=1).all()):
        raise InputError("Each row and each column needs a weight above 0, or its conditional is undefined.")
    return joint


def _checked_weights(weights: Array) -> Array:
    if not weights.any() or not ((weights == 0) | ((weights >= LIGHTEST) & (weights <= HEAVIEST))).all():
        raise InputError("Each weight must be 0, or lie between 1e-12 and 1e12, and one must be above 0.")
    return weights


def _metropolis(weights: Array, proposal: Array, names: tuple[str, ...]) -> Design:
    alpha, matrix = acceptance(weights, proposal), metropolis_matrix(weights, proposal)

    def working(i: int, j: int) -> str:
        q, back, a, entry = map(short, (proposal[i, j], proposal[j, i], alpha[i, j], matrix[i, j]))
        if i == j:
            refused = [short(mass) for mass in proposal[i] * (1 - alpha[i]) if mass > 0] or ["0"]
            return f"Staying in {names[i]}: {q} proposed, plus {' + '.join(refused)} rejected. P = {entry}."
        move = f"{names[i]} to {names[j]}"
        if proposal[i, j] == 0:
            return f"{move} is never proposed, so P = 0."
        ratio = f"({short(weights[j])} × {back}) ÷ ({short(weights[i])} × {q})"
        rule = f"α = min(1, {ratio}) = {a}" if weights[i] else "α = 1 from a state of weight 0"
        return f"{move}: proposed with chance {q}. {rule}. P = {q} × {a} = {entry}."

    states, same = range(len(names)), np.arange(matrix.size).reshape(matrix.shape)
    ingredients = [
        Ingredient("Proposal q", proposal, "proposal", same),
        Ingredient("Acceptance α", np.where(proposal > 0, alpha, np.nan), "accepted", same),
    ]
    workings = [[working(i, j) for j in states] for i in states]
    return Design(weights, analyse_chain(matrix, states=names), ingredients, workings, ring(len(names)))


def _gibbs(joint: Array, *, random_scan: bool) -> Design:
    redraw_x, redraw_y = gibbs_updates(joint)
    matrix = (redraw_x + redraw_y) / 2 if random_scan else redraw_x @ redraw_y
    start, end = np.indices((4, 4))
    halfway = 2 * (end // 2) + start % 2  # the new x with the old y
    in_x, in_y = (4 * start + end,) * 2 if random_scan else (4 * start + halfway, 4 * halfway + end)

    def working(i: int, j: int) -> str:
        by_x, by_y = short(redraw_x.flat[in_x[i, j]]), short(redraw_y.flat[in_y[i, j]])
        move, entry = f"{_CELLS[i]} to {_CELLS[j]}", short(matrix[i, j])
        if random_scan:
            return f"{move}: a coin picks x or y to redraw. P = 1/2 × {by_x} + 1/2 × {by_y} = {entry}."
        return f"{move}: redraw x to reach {_CELLS[halfway[i, j]]}, then y. P = {by_x} × {by_y} = {entry}."

    ingredients = [
        Ingredient("Redraw x given y", redraw_x, "series3", in_x),
        Ingredient("Redraw y given x", redraw_y, "series2", in_y),
    ]
    workings = [[working(i, j) for j in range(4)] for i in range(4)]
    places = ring(4)[[0, 1, 3, 2]]  # as in the table
    return Design(joint.ravel(), analyse_chain(matrix, states=_CELLS), ingredients, workings, places)
