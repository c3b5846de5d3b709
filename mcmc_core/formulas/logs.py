"""Take the log of a formula symbolically, so that exp(-x^2) does not underflow far from its mode."""

import math
from typing import NamedTuple

from mcmc_core.formulas.densities import DENSITIES
from mcmc_core.formulas.tree import COMPARISONS, VARIABLES, Node, apply, fold, holds, number, walk

_PLUS = number(1)


class LogForm(NamedTuple):
    """A `value`, and the same as `sign` × exp(`log`). The sign is NaN where the value is undefined."""

    value: Node
    log: Node
    sign: Node


def log_form(tree: Node) -> LogForm:
    return fold(tree, _rule)[tree]


def _rule(node: Node, args: list[LogForm]) -> LogForm:
    if not args:
        return _directly(node)
    a, b = args[0], args[-1]
    if node.op in DENSITIES:
        log = DENSITIES[node.op].log(*(arg.value for arg in args))
        return LogForm(apply("exp", log), log, _PLUS)
    if node.op == "log" and node.args[0].op in DENSITIES:
        return _directly(a.log)
    if node.op in ("*", "/"):
        return _product(node, a, b)
    value = apply(node.op, *(arg.value for arg in args))
    match node.op:
        case "exp":
            return LogForm(value, a.value, _PLUS)
        case "negate":
            return LogForm(value, a.log, apply("negate", a.sign))
        case "abs":
            return LogForm(value, a.log, apply("abs", a.sign))
        case "sqrt":
            return LogForm(value, apply("*", number(0.5), a.log), apply("sqrt", a.sign))
        case "^" if b.value.value != 0:
            sign = _PLUS if a.sign.value == 1 else apply("^", a.sign, b.value)
            return LogForm(value, apply("*", b.value, a.log), sign)
        case "cosh":
            both = apply("logaddexp", a.value, apply("negate", a.value))
            return LogForm(value, apply("-", both, number(math.log(2))), _PLUS)
        case "log" if a.value.op == "+" and any(term.value == 1 for term in a.value.args):
            rest = next(term for term in a.value.args if term.value != 1)
            return _directly(apply("log1p", rest))._replace(value=value)
        case "gamma":
            return LogForm(value, apply("log gamma", a.value), apply("sign", value))
        case "min" | "max" if a.sign.value == b.sign.value == 1:
            return LogForm(value, apply(node.op, a.log, b.log), _PLUS)
        case "+" | "-" if _is_steep(node):
            return _sum(value, a, b if node.op == "+" else b._replace(sign=apply("negate", b.sign)))
        case op if op in COMPARISONS:
            return LogForm(value, apply("log", value), _PLUS)
    return _directly(value)


def _directly(value: Node) -> LogForm:
    return LogForm(value, apply("log abs", value), apply("sign", value))


def _is_steep(tree: Node) -> bool:
    """Whether it can overflow or underflow at ordinary values."""
    powers = [node.args[1] for node in walk(tree) if node.op == "^"]
    large = any(holds(power, *VARIABLES) or abs(power.value or 0) > 8 for power in powers)
    return large or holds(tree, "exp", "cosh", "gamma", *DENSITIES)


def _product(node: Node, a: LogForm, b: LogForm) -> LogForm:
    dividing = node.op == "/"
    sign = apply("*", a.sign, b.sign)
    if not holds(node, *COMPARISONS, *DENSITIES):
        return LogForm(apply(node.op, a.value, b.value), apply("-" if dividing else "+", a.log, b.log), sign)
    # A condition switches the rest off, so (x>0)*sqrt(x) is 0 for negative x, not undefined.
    if dividing:
        b = LogForm(apply("/", _PLUS, b.value), apply("negate", b.log), b.sign)
    return LogForm(apply("gated *", a.value, b.value), apply("gated +", a.log, b.log), sign)


def _sum(value: Node, a: LogForm, b: LogForm) -> LogForm:
    if a.sign.value == b.sign.value == 1:
        return LogForm(value, apply("logaddexp", a.log, b.log), _PLUS)
    offset = apply("offset", a.log, b.log)
    terms = (apply("gated *", term.sign, apply("exp", apply("-", term.log, offset))) for term in (a, b))
    rest = _directly(apply("+", *terms))
    return LogForm(value, apply("+", offset, rest.log), rest.sign)
