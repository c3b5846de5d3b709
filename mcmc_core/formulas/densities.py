"""The table of distributions as formulas see it: R's names, R's arguments, and zero outside the support."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from mcmc_core.base import InputError
from mcmc_core.expressions.distributions import FAMILIES, SUPPORTS, Family, RDensity, Support
from mcmc_core.expressions.graph import Value, apply, gated_sum, log, value
from mcmc_core.expressions.tree import Node, holds, number, walk

# A tree calls its first variable x and its second y, whatever names were typed.
VARIABLES = ("x", "y")


@dataclass(frozen=True, eq=False, kw_only=True)
class DensityCall(Node):
    """Its op is "density", and its args are x and then every one of R's arguments."""

    family: Family
    form: RDensity

    @property
    def supports(self) -> list[Support]:
        return [
            self.form.support or self.family.support,
            *(self.form.ranges or self.family.arguments.values()),
        ]

    def log(self, x: Value, *given: Value) -> Value:
        """−inf outside the support, and wherever an argument is out of its range."""
        args = [value(arg) for arg in self.form.convert(*given)]
        each = zip(self.supports, (x, *given), strict=True)
        conditions = [condition for support, arg in each for condition in _conditions(support, arg)]
        if self.family.support == "between":
            conditions += apply("<=", args[0], x), apply("<=", x, args[1])
        if self.family.at_most:
            conditions.append(apply("<=", x, self.family.largest(args)))
        return reduce(gated_sum, map(log, conditions), self.family.log_density(x, *args))


def _conditions(support: Support, x: Value) -> list[Value]:
    _, low, high, is_closed = SUPPORTS[support]
    sides = [(low, x)] * bool(np.isfinite(low)) + [(x, high)] * bool(np.isfinite(high))
    return [apply("<=" if is_closed else "<", *side) for side in sides]


def density_names() -> list[str]:
    return list(dict.fromkeys(form.name for family in FAMILIES.values() for form in family.r))


def density_call(
    name: str, given: Sequence[tuple[str | None, Node]], graph: Callable[[Node], Value]
) -> DensityCall:
    """As in R, named arguments come first, and the rest fill the gaps.

    `graph` works out a node's constant parts, so that a number out of range is refused at once.
    """
    forms = [(family, form) for family in FAMILIES.values() for form in family.r if form.name == name]
    usual = ["x", *forms[0][1].defaults]
    usage = f"Write {name}({', '.join(usual)})."
    # A keyword that the usual form lacks, such as scale in dgamma, picks another form.
    others = {keyword for keyword, _ in given} - set(usual)
    family, form = next((both for both in forms if others & set(both[1].defaults)), forms[0])
    slots = ["x", *form.defaults]
    found: dict[str, Node] = {}
    for keyword, node in given:
        if keyword is not None:
            if keyword not in (*slots, *usual):
                raise InputError(f"It has no argument called {keyword}. {usage}")
            if keyword in found or keyword not in slots:
                raise InputError(f"Its {keyword} is given twice. {usage}")
            found[keyword] = node
    unnamed = [node for keyword, node in given if keyword is None]
    if len(found) + len(unnamed) > len(slots):
        raise InputError(f"There are too many. {usage} Decimals take a point, as in 0.5.")
    found |= zip([slot for slot in slots if slot not in found], unnamed, strict=False)
    found = {slot: number(default) for slot, default in form.defaults.items() if default is not None} | found
    if missing := [slot for slot in slots if slot not in found]:
        raise InputError(f"Its {missing[0]} is missing. {usage}")
    call = DensityCall("density", tuple(found[slot] for slot in slots), family=family, form=form)
    x, *args = map(graph, call.args)
    for slot, support, node in zip(slots, call.supports, call.args, strict=True):
        _check_value(slot, support, graph(node))
        if support == "count" and not all(_is_whole(term, graph(term)) for term in _terms(node)):
            raise InputError(
                f"Its {'first argument' if slot == 'x' else slot} is a count, so it must be a whole number: "
                "such as 3, a variable, k - 1 or floor(x)."
            )
    if (
        family.at_most
        and (x.number or 0) > (size := value(family.largest(form.convert(*args))).number or 0) > 0
    ):
        raise InputError(f"There cannot be more successes than its size, {size:g}. {usage}")
    return call


def _check_value(slot: str, support: Support, arg: Value) -> None:
    if slot != "x" and any(condition.number == 0 for condition in _conditions(support, arg)):
        raise InputError(f"Its {slot} must be {SUPPORTS[support].words}, not {arg.number:g}.")


def counted(tree: Node) -> set[str]:
    """The ops of the terms that stand where a density takes a count. The variables among them are whole."""
    calls = [node for node in walk(tree) if isinstance(node, DensityCall)]
    slots = [slot for call in calls for slot in zip(call.supports, call.args, strict=True)]
    return {term.op for support, node in slots if support == "count" for term in _terms(node)}


def _terms(node: Node) -> list[Node]:
    """The parts that make a node a whole number, if they all are."""
    keeps_whole = node.op in ("+", "-", "*", "negate", "abs", "min", "max") and holds(node, *VARIABLES)
    return [term for arg in node.args for term in _terms(arg)] if keeps_whole else [node]


def _is_whole(term: Node, graph: Value) -> bool:
    return term.op in (*VARIABLES, "floor", "ceil") if graph.number is None else graph.number.is_integer()
