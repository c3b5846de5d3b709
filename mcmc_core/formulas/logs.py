"""Take the log of a formula symbolically, so that exp(-x^2) does not underflow far from its mode."""

import math
from typing import NamedTuple

from mcmc_core.expressions.functions import COMPARISONS
from mcmc_core.expressions.graph import Value, apply, gated_product, gated_sum, log, power, value
from mcmc_core.expressions.tree import Node, fold, holds, walk
from mcmc_core.formulas.densities import VARIABLES, DensityCall
from mcmc_core.formulas.lowering import lowered

_PLUS = value(1.0)


class LogForm(NamedTuple):
    """A `value`, and the same as `sign` × exp(`log`). The sign is NaN where the value is undefined."""

    value: Value
    log: Value
    sign: Value


def log_form(tree: Node) -> LogForm:
    return fold(tree, _rule)


def _rule(node: Node, args: list[LogForm]) -> LogForm:
    if isinstance(node, DensityCall):
        log_density = node.log(*(arg.value for arg in args))
        return LogForm(apply("exp", log_density), log_density, _PLUS)
    whole = lowered(node, [arg.value for arg in args])
    if not args:
        return _directly(whole)
    a, b = args[0], args[-1]
    match node.op:
        case "*" | "/":
            return _product(node, whole, a, b)
        case "exp":
            return LogForm(whole, a.value, _PLUS)
        case "negate":
            return LogForm(whole, a.log, -a.sign)
        case "abs":
            return LogForm(whole, a.log, apply("abs", a.sign))
        case "sqrt":
            return LogForm(whole, 0.5 * a.log, apply("sqrt", a.sign))
        case "^" if b.value.number != 0:
            return LogForm(whole, b.value * a.log, _PLUS if a.sign.number == 1 else power(a.sign, b.value))
        case "cosh":
            return LogForm(whole, apply("log_add_exp", a.value, -a.value) - math.log(2), _PLUS)
        case "log" if node.args[0].op == "density":
            return _directly(a.log)
        case "log" if a.value.op == "+" and any(term.number == 1 for term in a.value.args):
            rest = next(term for term in a.value.args if term.number != 1)
            return _directly(apply("log1p", rest))._replace(value=whole)
        case "gamma":
            return LogForm(whole, apply("log_gamma", a.value), apply("sign", whole))
        case "min" | "max" if a.sign.number == b.sign.number == 1:
            return LogForm(whole, apply(node.op, a.log, b.log), _PLUS)
        case "+" | "-" if _is_steep(node):
            return _sum(whole, a, b if node.op == "+" else b._replace(sign=-b.sign))
        case op if op in (*COMPARISONS, "inv_logit", "Phi"):
            return LogForm(whole, log(whole), _PLUS)
    return _directly(whole)


def _directly(whole: Value) -> LogForm:
    return LogForm(whole, apply("log_abs", whole), apply("sign", whole))


def _is_steep(tree: Node) -> bool:
    """Whether it can overflow or underflow at ordinary values."""
    exponents = [node.args[1] for node in walk(tree) if node.op == "^"]
    large = any(holds(exponent, *VARIABLES) or abs(exponent.value or 0) > 8 for exponent in exponents)
    return large or holds(tree, "exp", "cosh", "gamma", "inv_logit", "Phi", "density")


def _product(node: Node, whole: Value, a: LogForm, b: LogForm) -> LogForm:
    if node.op == "/":
        b = LogForm(1 / b.value, -b.log, b.sign)
    if not holds(node, *COMPARISONS, "density"):
        return LogForm(whole, a.log + b.log, a.sign * b.sign)
    # A condition switches the rest off, so (x>0)*sqrt(x) is 0 for negative x, not undefined.
    return LogForm(gated_product(a.value, b.value), gated_sum(a.log, b.log), a.sign * b.sign)


def _sum(whole: Value, a: LogForm, b: LogForm) -> LogForm:
    if a.sign.number == b.sign.number == 1:
        return LogForm(whole, apply("log_add_exp", a.log, b.log), _PLUS)
    offset = apply("offset", a.log, b.log)
    first, second = (gated_product(term.sign, apply("exp", term.log - offset)) for term in (a, b))
    rest = _directly(first + second)
    return LogForm(whole, offset + rest.log, rest.sign)
