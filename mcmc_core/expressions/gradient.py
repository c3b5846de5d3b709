"""Reverse-mode differentiation: from a graph, the graph of its gradient."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from mcmc_core.expressions.graph import (
    Operand,
    Value,
    apply,
    log,
    matmul,
    power,
    square,
    sum_by_group,
    take,
    total,
    value,
)


def _log_normal_density(x: Value) -> Value:
    return -0.5 * square(x) - 0.5 * math.log(2 * math.pi)


# For y = op(a, b), one function for each argument: (adjoint of y, y, a, b) -> its share of the adjoint.
_RULES: dict[str, tuple[Callable[..., Operand], ...]] = {
    "+": (lambda g, y, a, b: g, lambda g, y, a, b: g),
    "-": (lambda g, y, a, b: g, lambda g, y, a, b: -g),
    "*": (lambda g, y, a, b: g * b, lambda g, y, a, b: g * a),
    "/": (lambda g, y, a, b: g / b, lambda g, y, a, b: -(g * y) / b),
    # The tiny term keeps 0^b differentiable in b, as at dose 0 of a Hill curve.
    "^": (
        lambda g, y, a, b: g * b * power(a + 1e-300, b - 1),
        lambda g, y, a, b: g * y * log(a + 1e-300),
    ),
    "min": (lambda g, y, a, b: g * apply("<=", a, b), lambda g, y, a, b: g * apply("<", b, a)),
    "max": (lambda g, y, a, b: g * apply("<=", b, a), lambda g, y, a, b: g * apply("<", a, b)),
    "exp": (lambda g, y, a: g * y,),
    "expm1": (lambda g, y, a: g * (y + 1),),
    "log": (lambda g, y, a: g / a,),
    "log1p": (lambda g, y, a: g / (1 + a),),
    "sqrt": (lambda g, y, a: 0.5 * g / (y + 1e-300),),
    "square": (lambda g, y, a: 2 * g * a,),
    "abs": (lambda g, y, a: g * apply("sign", a),),
    "sin": (lambda g, y, a: g * apply("cos", a),),
    "cos": (lambda g, y, a: -g * apply("sin", a),),
    "tan": (lambda g, y, a: g * (1 + square(y)),),
    "atan": (lambda g, y, a: g / (1 + square(a)),),
    "tanh": (lambda g, y, a: g * (1 - square(y)),),
    "inv_logit": (lambda g, y, a: g * (y - square(y)),),
    "Phi": (lambda g, y, a: g * apply("exp", _log_normal_density(a)),),
    "log_Phi": (lambda g, y, a: g * apply("exp", _log_normal_density(a) - y),),
    "log_gamma": (lambda g, y, a: g * apply("digamma", a),),
    "log_rising": (lambda g, y, a, k: g * apply("log_rising_slope", a, k),),  # k is always data
    "softplus": (lambda g, y, a, capped: g * (capped / (1 + capped)),),
    **dict.fromkeys(("<", "<=", "==", "floor", "ceil", "require_positive"), ()),
}


def in_order(outputs: Sequence[Value]) -> list[Value]:
    """Every value that the outputs depend on, once, after its arguments."""
    done: dict[Value, None] = {}
    stack = list(outputs)
    while stack:
        if waiting := [arg for arg in stack[-1].args if arg not in done]:
            stack += waiting
        else:
            done[stack.pop()] = None
    return list(done)


def gradient(output: Value, inputs: Sequence[Value]) -> list[Value]:
    """∂output/∂input for each input. A result of width 1 holds for every element of its input."""
    order, varying = in_order([output]), set(inputs)
    for node in order:
        if not varying.isdisjoint(node.args):
            varying.add(node)
    adjoints = {output: value(1.0)}
    for node in reversed(order):
        if node in adjoints and node.args:
            for arg, share in _shares(node, adjoints[node], varying):
                adjoints[arg] = adjoints[arg] + share if arg in adjoints else share
    return [adjoints.get(node, value(0.0)) for node in inputs]


def _shares(node: Value, adjoint: Value, varying: set[Value]) -> Iterator[tuple[Value, Value]]:
    """The chain rule at one node: what each varying argument receives of its adjoint."""
    first = node.args[0]
    if node.op == "join":
        yield from ((arg, take(adjoint, np.array([i]))) for i, arg in enumerate(node.args) if arg in varying)
    elif node.op == "matmul":
        yield first, matmul(adjoint, node.args[1].array.T)
    elif node.op == "take":
        yield first, sum_by_group(adjoint, node.args[1].array, first.width)
    else:
        for arg, rule in zip(node.args, _RULES[node.op], strict=False):
            if arg in varying:
                share = value(rule(adjoint, node, *node.args))
                yield arg, total(share, np.ones(node.width)) if arg.width < node.width else share
