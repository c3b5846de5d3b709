"""Where the curved parts of a formula, such as x^2 - 2500, cross zero or turn along one variable."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.formulas.calculus import derivative, differences, is_straight
from mcmc_core.formulas.tree import VARIABLES, Node, Program, apply, holds, walk

# The grid avoids round numbers, where typed formulas tend to have their roots.
_DISTANCES = np.geomspace(1.1e-12, 1.1e15, 700)
_GRID = np.concatenate([-_DISTANCES[::-1], _DISTANCES])
_MOST = 100


def along(i: int, through: Array, values: Array) -> Array:
    """Points like `through`, but with variable i at each of `values`."""
    return np.where(np.arange(len(through)) == i, values[:, None], through)


def crossings(tree: Node, i: int, through: Array) -> Array:
    """Of the sums and comparisons. Waves are left out, since they cross without end."""
    parts = [part for part in differences(tree) if not holds(part, "sin", "cos", "tan")]
    return _zeros_and_turns([part for part in parts if not is_straight(part, VARIABLES[i])], i, through)


def possible_poles(tree: Node, i: int, through: Array) -> Array:
    """Of whatever the formula divides by, waves included."""
    return _zeros_and_turns(list(_divisors(tree)), i, through)


def _divisors(tree: Node) -> Iterator[Node]:
    for node in walk(tree):
        match node.op:
            case "/":
                yield node.args[1]
            case "^" if (node.args[1].value or -1) < 0:
                yield node.args[0]
            case "log":  # as in exp(-2*log(...))
                yield node.args[0]
            case "tan":
                yield apply("cos", node.args[0])
            case "gamma":
                yield apply("sin", node.args[0] * math.pi)


def _zeros_and_turns(parts: Sequence[Node], i: int, through: Array) -> Array:
    """Those nearest to 0, found by bisection."""
    curves = [part for part in parts if holds(part, VARIABLES[i])]
    program = Program([*curves, *(derivative(curve, VARIABLES[i]) for curve in curves)])

    def signs(x: Array) -> Array:
        return np.asarray(np.sign(np.broadcast_arrays(*program(along(i, through, x)), x)))[:-1]

    on_grid = signs(_GRID)
    part, cell = np.nonzero(on_grid[:, :-1] * on_grid[:, 1:] < 0)
    nearest: Indices = np.argsort(np.abs(_GRID[cell]))[:_MOST]
    part, cell = part[nearest], cell[nearest]
    low, high = _GRID[cell], _GRID[cell + 1]
    for _ in range(55 if len(part) else 0):
        middle = (low + high) / 2
        is_before = signs(middle)[part, np.arange(len(part))] == on_grid[part, cell]
        low, high = np.where(is_before, middle, low), np.where(is_before, high, middle)
    return np.unique(np.where(np.abs(high) < _DISTANCES[0] / 1e6, 0.0, high))
