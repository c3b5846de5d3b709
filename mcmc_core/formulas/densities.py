"""R's named densities, with R's arguments, as trees for their logs."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial, reduce

from mcmc_core.base import InputError
from mcmc_core.formulas.tree import Node, apply, number

_ZERO, _ONE = number(0), number(1)
_log, _log1p, _log_gamma, _log_beta = (partial(apply, op) for op in ("log", "log1p", "log gamma", "log beta"))
_POSITIVE = {"sd", "sdlog", "rate", "scale", "shape", "shape1", "shape2", "df", "df1", "df2"}


def _xlogy(x: Node, y: Node) -> Node:
    return apply("gated *", x, _log(y))


def _xlog1my(x: Node, y: Node) -> Node:
    """x log(1 − y), which is 0 where x is."""
    return apply("gated *", x, _log1p(-y))


def _square(a: Node) -> Node:
    return a * a


def _normal(x: Node, mean: Node, sd: Node) -> Node:
    return _square((x - mean) / sd) * -0.5 - (_log(sd) + math.log(2 * math.pi) / 2)


def _gamma(x: Node, shape: Node, rate: Node) -> Node:
    return _xlogy(shape - 1, x) - rate * x + (shape * _log(rate) - _log_gamma(shape))


def _beta(x: Node, a: Node, b: Node) -> Node:
    return _xlogy(a - 1, x) + _xlog1my(b - 1, x) - _log_beta(a, b)


def _student_t(x: Node, df: Node) -> Node:
    return -(df + 1) / 2 * _log1p(x * x / df) - (_log(df) / 2 + _log_beta(df / 2, number(0.5)))


def _logistic(x: Node, location: Node, scale: Node) -> Node:
    half = (x - location) / (scale * 2)
    return apply("logaddexp", half, -half) * -2 - _log(scale)


def _weibull(x: Node, shape: Node, scale: Node) -> Node:
    return _xlogy(shape - 1, x / scale) - apply("^", x / scale, shape) + _log(shape / scale)


def _f(x: Node, df1: Node, df2: Node) -> Node:
    a, b, ratio = df1 / 2, df2 / 2, df1 / df2
    return _xlogy(a - 1, x) - (a + b) * _log1p(ratio * x) + (a * _log(ratio) - _log_beta(a, b))


def _binomial(x: Node, size: Node, prob: Node) -> Node:
    return _beta(prob, x + 1, size - x + 1) - _log(size + 1)


def _negative_binomial(x: Node, size: Node, prob: Node) -> Node:
    return _xlogy(size, prob) + _xlog1my(x, prob) - (_log(x + size) + _log_beta(size, x + 1))


def _anywhere(*_: Node) -> list[Node]:
    return []


def _from_zero(x: Node, *_: Node) -> list[Node]:
    return [apply(">=", x, _ZERO)]


def _between(x: Node, low: Node, high: Node) -> list[Node]:
    return [apply(">=", x, low), apply("<=", x, high)]


@dataclass(frozen=True)
class Density:
    """`parameters` follow x, each with R's default or None. `counts` are arguments that must be whole."""

    parameters: Mapping[str, float | None]
    log_inside: Callable[..., Node]
    support: Callable[..., list[Node]] = _anywhere
    counts: tuple[str, ...] = ()

    def log(self, x: Node, *parameters: Node) -> Node:
        """−inf outside the support, and wherever a parameter is out of its range."""
        conditions = self.support(x, *parameters)
        for name, value in zip(self.parameters, parameters, strict=True):
            conditions += _valid_range(name, value)[0]
        inside = self.log_inside(x, *parameters)
        return reduce(partial(apply, "gated +"), map(_log, conditions), inside)


def _valid_range(name: str, value: Node) -> tuple[list[Node], str]:
    if name in _POSITIVE:
        return [apply(">", value, _ZERO)], "above 0"
    if name == "prob":
        return _between(value, _ZERO, _ONE), "from 0 to 1"
    return (_from_zero(value), "0 or more") if name in ("lambda", "size") else ([], "")


DENSITIES = {
    "dnorm": Density({"mean": 0, "sd": 1}, _normal),
    "dlnorm": Density(
        {"meanlog": 0, "sdlog": 1},
        lambda x, mean, sd: _normal(_log(x), mean, sd) - _log(x),
        lambda x, *_: [apply(">", x, _ZERO)],
    ),
    "dt": Density({"df": None}, _student_t),
    "dcauchy": Density(
        {"location": 0, "scale": 1},
        lambda x, location, scale: -_log1p(_square((x - location) / scale)) - _log(scale * math.pi),
    ),
    "dlogis": Density({"location": 0, "scale": 1}, _logistic),
    "dexp": Density({"rate": 1}, lambda x, rate: _log(rate) - rate * x, _from_zero),
    "dgamma": Density({"shape": None, "rate": 1}, _gamma, _from_zero),
    "dchisq": Density({"df": None}, lambda x, df: _gamma(x, df / 2, number(0.5)), _from_zero),
    "dweibull": Density({"shape": None, "scale": 1}, _weibull, _from_zero),
    "df": Density({"df1": None, "df2": None}, _f, _from_zero),
    "dbeta": Density({"shape1": None, "shape2": None}, _beta, lambda x, *_: _between(x, _ZERO, _ONE)),
    "dunif": Density({"min": 0, "max": 1}, lambda x, low, high: -_log(high - low), _between),
    "dbinom": Density(
        {"size": None, "prob": None}, _binomial, lambda x, size, _: _between(x, _ZERO, size), ("x", "size")
    ),
    "dpois": Density(
        {"lambda": None}, lambda x, mean: _xlogy(x, mean) - mean - _log_gamma(x + 1), _from_zero, ("x",)
    ),
    "dgeom": Density({"prob": None}, lambda x, prob: _log(prob) + _xlog1my(x, prob), _from_zero, ("x",)),
    "dnbinom": Density({"size": None, "prob": None}, _negative_binomial, _from_zero, ("x",)),
}
# R's other ways to give a parameter: (density, keyword) -> the parameter that it replaces.
_ALTERNATIVES = {("dgamma", "scale"): "rate", ("dnbinom", "mu"): "prob"}


def match_arguments(
    name: str, given: Sequence[tuple[str | None, Node]], simple: Callable[[Node], Node]
) -> tuple[Node, ...]:
    """x and every parameter in order. As in R, named arguments come first, and the rest fill the gaps.

    `simple` works out a node's constant parts, so that a number out of range is refused at once.
    """
    density = DENSITIES[name]
    slots = ["x", *density.parameters]
    usage = f"Write {name}({', '.join(slots)})."
    found: dict[str, Node] = {}
    for keyword, value in given:
        if keyword is not None:
            slot = _ALTERNATIVES.get((name, keyword), keyword)
            if slot not in slots:
                raise InputError(f"It has no argument called {keyword}. {usage}")
            if slot in found:
                raise InputError(f"Its {slot} is given twice. {usage}")
            found[slot] = value
    unnamed = [value for keyword, value in given if keyword is None]
    if len(found) + len(unnamed) > len(slots):
        raise InputError(f"There are too many. {usage} Decimals take a point, as in 0.5.")
    found |= zip([slot for slot in slots if slot not in found], unnamed, strict=False)
    defaults = {slot: number(value) for slot, value in density.parameters.items() if value is not None}
    found = defaults | found
    if missing := [slot for slot in slots if slot not in found]:
        raise InputError(f"Its {missing[0]} is missing. {usage}")
    keywords = {keyword for keyword, _ in given}
    if name == "dgamma" and "scale" in keywords:
        found["rate"] = Node("/", (_ONE, found["rate"]))
    if name == "dnbinom" and "mu" in keywords:
        found["prob"] = Node("/", (found["size"], Node("+", (found["size"], found["prob"]))))
    for slot, node in found.items():
        _check_value(slot, simple(node), is_count=slot in density.counts)
    if name == "dbinom" and (simple(found["x"]).value or 0) > (size := simple(found["size"]).value or 0) > 0:
        raise InputError(f"There cannot be more successes than its size, {size:g}. {usage}")
    return tuple(found[slot] for slot in slots)


def _check_value(slot: str, node: Node, *, is_count: bool) -> None:
    conditions, wanted = _valid_range(slot, node)
    if any(condition.value == 0 for condition in conditions):
        raise InputError(f"Its {slot} must be {wanted}, not {node.value:g}.")
    is_whole = node.op in ("floor", "ceil") if node.value is None else node.value.is_integer()
    if is_count and not is_whole:
        what = "first argument" if slot == "x" else slot
        raise InputError(f"Its {what} is a count, so it must be a whole number. Variables are continuous.")
