"""Exact derivatives of a tree, and the places where its straight-line parts cross zero."""

import math
from collections.abc import Callable

from mcmc_core.formulas.tree import COMPARISONS, Node, apply, fold, holds, number, walk

_ZERO, _ONE = number(0), number(1)
# The offset of a sum cancels out of it, so it may be treated as a constant.
_FLAT = {"sign", "floor", "ceil", "offset", *COMPARISONS}


def _square(a: Node) -> Node:
    return apply("*", a, a)


def _arcsine_slope(sign: float, a: Node) -> Node:
    return apply("/", number(sign), apply("sqrt", apply("-", _ONE, _square(a))))


# (f(a), a) -> f′(a)
_SLOPES: dict[str, Callable[[Node, Node], Node]] = {
    "negate": lambda f, a: number(-1),
    "log": lambda f, a: apply("/", _ONE, a),
    "log1p": lambda f, a: apply("/", _ONE, apply("+", _ONE, a)),
    "log abs": lambda f, a: apply("/", _ONE, a),
    "log2": lambda f, a: apply("/", number(1 / math.log(2)), a),
    "log10": lambda f, a: apply("/", number(1 / math.log(10)), a),
    "sqrt": lambda f, a: apply("/", number(0.5), f),
    "abs": lambda f, a: apply("sign", a),
    "sin": lambda f, a: apply("cos", a),
    "cos": lambda f, a: apply("negate", apply("sin", a)),
    "tan": lambda f, a: apply("+", _ONE, _square(f)),
    "asin": lambda f, a: _arcsine_slope(1, a),
    "acos": lambda f, a: _arcsine_slope(-1, a),
    "atan": lambda f, a: apply("/", _ONE, apply("+", _ONE, _square(a))),
    "sinh": lambda f, a: apply("cosh", a),
    "cosh": lambda f, a: apply("sinh", a),
    "tanh": lambda f, a: apply("-", _ONE, _square(f)),
    "erf": lambda f, a: apply("/", number(2 / math.sqrt(math.pi)), apply("exp", _square(a))),
    "gamma": lambda f, a: apply("*", f, apply("digamma", a)),
    "log gamma": lambda f, a: apply("digamma", a),
}


def derivative(tree: Node, variable: str) -> Node:
    def rule(node: Node, slopes: list[Node]) -> Node:
        if node.op == variable:
            return _ONE
        if node.op in _FLAT or all(slope.value == 0 for slope in slopes):
            return _ZERO
        if node.op == "exp":
            return apply("gated *", node, slopes[0])
        if len(slopes) == 1:
            return apply("*", _SLOPES[node.op](node, node.args[0]), slopes[0])
        return _of_two(node, *slopes)

    return fold(tree, rule)[tree]


def _of_two(node: Node, da: Node, db: Node) -> Node:
    a, b = node.args

    def blend(op: str, by_a: Node, by_b: Node) -> Node:
        return apply("+", apply(op, by_a, da), apply(op, by_b, db))

    match node.op:
        case "+" | "gated +":
            return apply("+", da, db)
        case "-":
            return apply("-", da, db)
        case "*" | "gated *":
            return blend(node.op, b, a)
        case "/":
            return apply("/", apply("-", da, apply("*", node, db)), b)
        case "^":
            by_base = apply("*", b, apply("^", a, apply("-", b, _ONE)))
            return blend("*", by_base, apply("*", node, apply("log", a)))
        case "log beta":
            both = apply("digamma", a + b)
            return blend("*", apply("digamma", a) - both, apply("digamma", b) - both)
        case "min":
            return blend("gated *", apply("<=", a, b), apply(">", a, b))
        case "max":
            return blend("gated *", apply(">=", a, b), apply("<", a, b))
    # That leaves logaddexp, in which each term counts by its share of the sum.
    return blend("gated *", apply("exp", apply("-", a, node)), apply("exp", apply("-", b, node)))


def roots(tree: Node, variable: str) -> list[Node]:
    """Where each straight-line part, such as x - 500, is zero: trees to evaluate with the variable at 0.

    Narrow peaks and edges of the support tend to lie there.
    """
    lines = [part for part in differences(tree) if is_straight(part, variable)]
    return [apply("negate", apply("/", line, derivative(line, variable))) for line in lines]


def differences(tree: Node) -> list[Node]:
    """Every sum and difference, and for each comparison the difference of its sides."""
    parts = [Node("-", node.args) if node.op in COMPARISONS else node for node in walk(tree)]
    return [part for part in parts if part.op in ("+", "-")]


def is_straight(tree: Node, variable: str) -> bool:
    slope = derivative(tree, variable)
    return slope.value != 0 and not holds(slope, variable)
