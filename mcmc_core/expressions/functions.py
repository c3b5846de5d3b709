"""The operators and functions that a formula or a model may use."""

import math
import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from mcmc_core.expressions.graph import Value, apply, log, log1m, power


class Function(NamedTuple):
    """`stan` and `pymc` write a call there, with {} for each argument."""

    graph: Callable[..., Value]
    stan: str
    pymc: str
    arity: int = 1


def _unary(name: str, stan: str = "", pymc: str = "") -> Function:
    return Function(partial(apply, name), stan or f"{name}({{}})", pymc or f"pt.{name}({{}})")


FUNCTIONS = {
    **{name: _unary(name) for name in ("exp", "expm1")},
    "log": Function(log, "log({})", "pt.log({})"),
    "log1p": _unary("log1p"),
    "log2": Function(lambda x: log(x) / math.log(2), "log2({})", "pt.log2({})"),
    "log10": Function(lambda x: log(x) / math.log(10), "log10({})", "pt.log10({})"),
    **{name: _unary(name) for name in ("sqrt", "abs", "floor", "ceil", "sin", "cos", "tan")},
    **{f"a{name}": _unary(f"a{name}", pymc=f"pt.arc{name}({{}})") for name in ("sin", "cos", "tan")},
    **{name: _unary(name) for name in ("sinh", "cosh", "tanh", "erf")},
    "sign": _unary("sign", stan="(is_positive({0}) - is_positive(-({0})))"),
    "gamma": _unary("gamma", stan="tgamma({})"),
    "logit": Function(lambda p: log(p) - log1m(p), "logit({})", "pm.math.logit({})"),
    "inv_logit": _unary("inv_logit", pymc="pm.math.invlogit({})"),
    "Phi": _unary("Phi", pymc="pm.math.invprobit({})"),
    "min": Function(partial(apply, "min"), "fmin({}, {})", "pt.minimum({}, {})", arity=2),
    "max": Function(partial(apply, "max"), "fmax({}, {})", "pt.maximum({}, {})", arity=2),
}
SPELLINGS = {
    **{"ln": "log", "arcsin": "asin", "arccos": "acos", "arctan": "atan"},
    **dict.fromkeys(("expit", "invlogit"), "inv_logit"),
}
COMPARISONS: dict[str, Callable[..., Value]] = {
    **{name: partial(apply, name) for name in ("<", "<=", "==")},
    ">": lambda a, b: apply("<", b, a),
    ">=": lambda a, b: apply("<=", b, a),
    "!=": lambda a, b: 1 - apply("==", a, b),
}
_OPERATORS: dict[str, Callable[..., Value]] = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv},
    "^": power,
    "negate": operator.neg,
    **COMPARISONS,
}
STEPS = (*COMPARISONS, "floor", "ceil", "sign")  # operations that jump


def operate(op: str, args: Sequence[Value]) -> Value:
    """The graph of a typed operator or function."""
    return (_OPERATORS.get(op) or FUNCTIONS[op].graph)(*args)
