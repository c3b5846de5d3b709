"""From a formula's tree to the graph of its value, and from graphs to numbers at points."""

import math
from collections.abc import Sequence

import numpy as np

from mcmc_core.base import Array
from mcmc_core.expressions.functions import operate
from mcmc_core.expressions.graph import Value, apply, value
from mcmc_core.expressions.program import Program
from mcmc_core.expressions.tree import Node
from mcmc_core.formulas.densities import VARIABLES, DensityCall

INPUTS = (Value("input"), Value("input"))
CONSTANTS = {"pi": math.pi, "e": math.e}


def lowered(node: Node, args: Sequence[Value]) -> Value:
    """The graph of a node, from those of its arguments."""
    if isinstance(node, DensityCall):
        return apply("exp", node.log(*args))
    if node.value is not None:
        return value(node.value)
    return operate(node.op, args) if args else INPUTS[VARIABLES.index(node.op)]


def at_points(program: Program, points: Array) -> list[Array]:
    """Each output of a program of `INPUTS`, at `points (n, dim)`. A constant gives a scalar."""
    with np.errstate(all="ignore"):
        return program.each((points[:, 0], points[:, -1]))
