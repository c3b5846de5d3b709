"""Where the curved parts of a formula in x, such as x^2 - 2500, cross zero or turn."""

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.formula.calculus import derivative, differences, is_straight
from mcmc_core.formula.tree import Node, Program, holds

# No rung is a round number, so that no root is likely to lie on one.
_RUNGS = np.geomspace(1.1e-12, 1.1e15, 700)
_LADDER = np.concatenate([-_RUNGS[::-1], _RUNGS])
_MOST = 100


def crossings(tree: Node) -> Array:
    """Found by bisection. Waves are left out, since they cross without end."""
    curves = [
        part
        for part in differences(tree)
        if holds(part, "x") and not is_straight(part, "x") and not holds(part, "sin", "cos", "tan")
    ]
    program = Program([*curves, *(derivative(curve, "x") for curve in curves)])

    def signs(x: Array) -> Array:
        return np.asarray(np.sign(np.broadcast_arrays(*program(x[:, None]), x)))[:-1]

    on_ladder = signs(_LADDER)
    part, rung = np.nonzero(on_ladder[:, :-1] * on_ladder[:, 1:] < 0)
    nearest: Indices = np.argsort(np.abs(_LADDER[rung]))[:_MOST]
    part, rung = part[nearest], rung[nearest]
    low, high = _LADDER[rung], _LADDER[rung + 1]
    for _ in range(55 if len(part) else 0):
        middle = (low + high) / 2
        is_before = signs(middle)[part, np.arange(len(part))] == on_ladder[part, rung]
        low, high = np.where(is_before, middle, low), np.where(is_before, high, middle)
    return np.unique(np.where(np.abs(high) < _RUNGS[0] / 1e6, 0.0, high))
