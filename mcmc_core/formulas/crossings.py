"""Where the parts of a formula, such as x - 500 or x^2 - 2500, cross zero or turn along one variable.

Narrow peaks, poles and edges of the support tend to lie there.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from mcmc_core.base import Array, Distribution, Indices
from mcmc_core.expressions.functions import COMPARISONS
from mcmc_core.expressions.gradient import derivative
from mcmc_core.expressions.graph import Value, apply
from mcmc_core.expressions.program import Program
from mcmc_core.expressions.tree import holds, walk
from mcmc_core.formulas.lowering import INPUTS, at_points

# The grid avoids round numbers, where typed formulas tend to have their roots.
_DISTANCES = np.geomspace(1.1e-12, 1.1e15, 700)
_GRID = np.concatenate([-_DISTANCES[::-1], _DISTANCES])
_MOST = 100
_WAVES = ("sin", "cos", "tan")
_LEVELS = np.linspace(1e-12, 1 - 1e-12, 30_011)


def along(i: int, through: Array, values: Array) -> Array:
    """Points like `through`, but with variable i at each of `values`."""
    return np.where(np.arange(len(through)) == i, values[:, None], through)


def roots(graph: Value, variable: Value) -> list[Value]:
    """Where each straight-line part is zero: graphs to evaluate with the variable at 0."""
    lines = [part for part in _differences(graph) if _is_straight(part, variable)]
    return [-apply("/", line, derivative(line, variable)) for line in lines]


def is_pinned(graph: Value, variable: Value) -> bool:
    """Whether some condition holds at just one value of the variable, as x == 1 does."""
    return any(node.op == "==" and _is_straight(apply("-", *node.args), variable) for node in walk(graph))


def crossings(graph: Value, i: int, through: Array) -> Array:
    """Of the curved sums and comparisons. Waves are left out, since they cross without end."""
    parts = [part for part in _differences(graph) if not holds(part, *_WAVES)]
    return _zeros_and_turns([part for part in parts if not _is_straight(part, INPUTS[i])], i, through)


def possible_poles(graph: Value, i: int, through: Array) -> Array:
    """Of whatever the formula divides by, waves included."""
    return _zeros_and_turns(list(_divisors(graph)), i, through)


def jumps(graph: Value, i: int, rough: Distribution, bounds: Array, most: int) -> Array:
    """Of staircases and of conditions on waves, in variable i alone. Even steps fool quadrature.

    They go on without end, so the `most` in the middle of a `rough` answer for that variable are given.
    """
    steps = [step for step in _endless_steps(graph) if INPUTS[1 - i] not in walk(step)]
    if not steps:
        return np.empty(0)
    program = Program(INPUTS, steps)

    def levels(x: Array) -> Array:
        return np.nan_to_num(np.broadcast_arrays(*at_points(program, x[:, None]), x)[:-1])

    quantiles = rough.ppf(_LEVELS)
    first, last = np.where(np.isfinite(bounds), bounds, quantiles[[0, -1]])
    grid = np.unique(np.r_[quantiles, first + (last - first) * _LEVELS])
    cell = np.flatnonzero(np.diff(levels(grid)).any(axis=0))
    cell = cell[np.argsort(np.abs(rough.cdf(grid[cell]) - 0.5))[:most]]
    low, high, before = grid[cell], grid[cell + 1], levels(grid[cell])
    for _ in range(55):
        middle = (low + high) / 2
        is_before = (levels(middle) == before).all(axis=0)
        low, high = np.where(is_before, middle, low), np.where(is_before, high, middle)
    return high


def _endless_steps(graph: Value) -> Iterator[Value]:
    for node in walk(graph):
        if node.op in ("floor", "ceil"):
            yield node
        elif node.op in ("<", "<=", "min", "max", "sign") and holds(node, *_WAVES):
            yield node if node.op == "sign" else apply("<", *node.args)


def _differences(graph: Value) -> list[Value]:
    """Every sum and difference, and for each comparison the difference of its sides."""
    parts = [apply("-", *node.args) if node.op in COMPARISONS else node for node in walk(graph)]
    return [part for part in parts if part.op in ("+", "-")]


def _is_straight(graph: Value, variable: Value) -> bool:
    slope = derivative(graph, variable)
    return slope.number != 0 and variable not in walk(slope)


def _divisors(graph: Value) -> Iterator[Value]:
    for node in walk(graph):
        match node.op:
            case "/":
                yield node.args[1]
            case "^" if (node.args[1].number or -1) < 0:
                yield node.args[0]
            case "log":  # as in exp(-2*log(...))
                yield node.args[0]
            case "tan":
                yield apply("cos", node.args[0])
            case "gamma":
                yield apply("sin", node.args[0] * math.pi)


def _zeros_and_turns(parts: Sequence[Value], i: int, through: Array) -> Array:
    """Those nearest to 0, found by bisection."""
    curves = [part for part in parts if INPUTS[i] in walk(part)]
    program = Program(INPUTS, [*curves, *(derivative(curve, INPUTS[i]) for curve in curves)])

    def signs(x: Array) -> Array:
        return np.asarray(np.sign(np.broadcast_arrays(*at_points(program, along(i, through, x)), x)))[:-1]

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
