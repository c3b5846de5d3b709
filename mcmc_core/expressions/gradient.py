"""The table of derivatives, and the chain rule in reverse and forward mode: from a graph, another graph."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from mcmc_core.expressions.graph import (
    Operand,
    Value,
    apply,
    gated_product,
    log,
    log1m,
    matmul,
    power,
    square,
    sum_by_group,
    take,
    total,
    value,
)
from mcmc_core.expressions.tree import fold, walk


def _log_normal_density(x: Value) -> Value:
    return -0.5 * square(x) - 0.5 * math.log(2 * math.pi)


def _power_slope(g: Value, y: Value, a: Value, b: Value) -> Value:
    """The tiny term keeps 0^b differentiable, as at dose 0 of a Hill curve."""
    return g * b * power(a if (b.number or 0) >= 1 else a + 1e-300, b - 1)


def _difference(op: str, position: int) -> Callable[..., Value]:
    """A central difference, for a shape in which the derivative has no closed form."""

    def rule(g: Value, y: Value, *args: Value) -> Value:
        step = 1e-6 * args[position]
        ahead, behind = (
            apply(op, *args[:position], args[position] + move, *args[position + 1 :])
            for move in (step, -step)
        )
        return g * (ahead - behind) / (2 * step)

    return rule


def _gamma_tail_slope(g: Value, y: Value, a: Value, x: Value) -> Value:
    return gated_product(g, apply("exp", gated_product(a - 1, log(x)) - x - apply("log_gamma", a) - y))


def _beta_tail_slope(g: Value, y: Value, a: Value, b: Value, x: Value) -> Value:
    powers = gated_product(a - 1, log(x)) + gated_product(b - 1, log1m(x))
    return gated_product(g, apply("exp", powers - apply("log_beta", a, b) - y))


# For y = op(a, b), one function for each argument: (g, y, a, b) -> g × ∂y/∂argument.
_RULES: dict[str, tuple[Callable[..., Operand], ...]] = {
    "+": (lambda g, y, a, b: g, lambda g, y, a, b: g),
    "-": (lambda g, y, a, b: g, lambda g, y, a, b: -g),
    "*": (lambda g, y, a, b: g * b, lambda g, y, a, b: g * a),
    "/": (lambda g, y, a, b: g / b, lambda g, y, a, b: -(g * y) / b),
    "gated +": (lambda g, y, a, b: g, lambda g, y, a, b: g),
    "gated *": (lambda g, y, a, b: g * b, lambda g, y, a, b: g * a),
    "^": (_power_slope, lambda g, y, a, b: g * y * log(a + 1e-300)),
    "min": (lambda g, y, a, b: g * apply("<=", a, b), lambda g, y, a, b: g * apply("<", b, a)),
    "max": (lambda g, y, a, b: g * apply("<=", b, a), lambda g, y, a, b: g * apply("<", a, b)),
    "exp": (lambda g, y, a: g * y,),
    "expm1": (lambda g, y, a: g * (y + 1),),
    "log": (lambda g, y, a: g / a,),
    "log_abs": (lambda g, y, a: g / a,),
    "log1p": (lambda g, y, a: g / (1 + a),),
    "sqrt": (lambda g, y, a: 0.5 * g / (y + 1e-300),),
    "square": (lambda g, y, a: 2 * g * a,),
    "abs": (lambda g, y, a: g * apply("sign", a),),
    "sin": (lambda g, y, a: g * apply("cos", a),),
    "cos": (lambda g, y, a: -g * apply("sin", a),),
    "tan": (lambda g, y, a: g * (1 + square(y)),),
    "asin": (lambda g, y, a: g / apply("sqrt", 1 - square(a)),),
    "acos": (lambda g, y, a: -g / apply("sqrt", 1 - square(a)),),
    "atan": (lambda g, y, a: g / (1 + square(a)),),
    "sinh": (lambda g, y, a: g * apply("cosh", a),),
    "cosh": (lambda g, y, a: g * apply("sinh", a),),
    "tanh": (lambda g, y, a: g * (1 - square(y)),),
    "inv_logit": (lambda g, y, a: g * (y - square(y)),),
    "erf": (lambda g, y, a: g * 2 / math.sqrt(math.pi) * apply("exp", -square(a)),),
    "gamma": (lambda g, y, a: g * y * apply("digamma", a),),
    "Phi": (lambda g, y, a: g * apply("exp", _log_normal_density(a)),),
    "log_Phi": (lambda g, y, a: g * apply("exp", _log_normal_density(a) - y),),
    "log_gamma": (lambda g, y, a: g * apply("digamma", a),),
    "log_rising": (lambda g, y, a, k: g * apply("log_rising_slope", a, k),),  # k is never continuous
    "log_beta": (
        lambda g, y, a, b: g * (apply("digamma", a) - apply("digamma", a + b)),
        lambda g, y, a, b: g * (apply("digamma", b) - apply("digamma", a + b)),
    ),
    "log_gamma_below": (_difference("log_gamma_below", 0), _gamma_tail_slope),
    "log_gamma_above": (_difference("log_gamma_above", 0), lambda *each: -_gamma_tail_slope(*each)),
    "log_beta_below": (_difference("log_beta_below", 0), _difference("log_beta_below", 1), _beta_tail_slope),
    "floored": (lambda g, y, a, floor: g * apply("<", floor, a),),
    "log_add_exp": (lambda g, y, a, b: g * apply("exp", a - y), lambda g, y, a, b: g * apply("exp", b - y)),
    "softplus": (lambda g, y, a, capped: g * (capped / (1 + capped)),),
    **dict.fromkeys(("<", "<=", "==", "floor", "ceil", "sign", "require_positive"), ()),
    "offset": (),  # it cancels out of the sum that it keeps from overflowing
}
# These can ignore an argument. Where they do, it does not matter that its derivative is undefined.
_GATES = {"gated *", "exp", "log_add_exp", "min", "max"}


def derivative(output: Value, variable: Value) -> Value:
    """Forward mode, for operations on each element.

    Unlike `gradient`, it is right where a condition switches off an undefined part, as in (x>0)*sqrt(x).
    """
    zero, one = value(0.0), value(1.0)

    def rule(node: Value, slopes: list[Value]) -> Value:
        result = one if node is variable else zero
        for slope, times in zip(slopes, _RULES[node.op] if slopes else (), strict=False):
            if slope.number != 0 and node.op in _GATES:
                result += gated_product(value(times(one, node, *node.args)), slope)
            elif slope.number != 0:
                result += times(slope, node, *node.args)
        return result

    return fold(output, rule)


def gradient(output: Value, inputs: Sequence[Value]) -> list[Value]:
    """Reverse mode: each ∂output/∂input. A result of width 1 holds for every element of its input."""
    order, varying = walk(output), set(inputs)
    for node in order:
        if not varying.isdisjoint(node.args):
            varying.add(node)
    # A floored element is unused, and there it does not matter that a derivative is undefined.
    floored = set(walk(*(node.args[0] for node in order if node.op == "floored")))
    adjoints = {output: value(1.0)}
    for node in reversed(order):
        if node in adjoints and node.args:
            for arg, share in _shares(node, adjoints[node], varying, node in floored):
                adjoints[arg] = adjoints[arg] + share if arg in adjoints else share
    return [adjoints.get(node, value(0.0)) for node in inputs]


def _shares(node: Value, adjoint: Value, varying: set[Value], gated: bool) -> Iterator[tuple[Value, Value]]:
    """The chain rule at one node: what each varying argument receives of its adjoint."""
    first = node.args[0]
    if node.op == "join":
        yield from ((arg, take(adjoint, np.array([i]))) for i, arg in enumerate(node.args) if arg in varying)
    elif node.op == "matmul":
        yield first, matmul(adjoint, node.args[1].array.T)
    elif node.op == "take":
        yield first, sum_by_group(adjoint, node.args[1].array, first.width)
    elif node.op == "sum_runs":
        lengths = np.diff(node.args[1].array, append=first.width)
        yield first, take(adjoint, np.repeat(np.arange(node.width), lengths))
    elif node.op == "log_sum":
        places = np.arange(first.width) % node.width
        yield first, take(adjoint, places) * apply("exp", first - take(node, places))
    else:
        is_linear = node.op in ("+", "-") or (
            node.op == "*" and first.known and np.isfinite(first.array).all()
        )
        for arg, rule in zip(node.args, _RULES[node.op], strict=False):
            if arg in varying:
                share = value(rule(adjoint, node, *node.args))
                if gated and node.width > 1 and not is_linear:
                    share = apply("where_used", adjoint, share)
                yield arg, total(share, np.ones(node.width)) if arg.width < node.width else share
