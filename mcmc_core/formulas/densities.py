"""The table of distributions as formulas see it: R's names, R's arguments, and zero outside the support."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from mcmc_core.base import InputError
from mcmc_core.expressions.distributions import FAMILIES, SUPPORTS, Family, RDensity, Support
from mcmc_core.expressions.graph import Value, apply, gated_sum, log, value
from mcmc_core.expressions.tree import Node, number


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
    for slot, support, arg in zip(slots, call.supports, (x, *args), strict=True):
        _check_value(slot, support, arg)
    if (
        family.at_most
        and (x.number or 0) > (size := value(family.largest(form.convert(*args))).number or 0) > 0
    ):
        raise InputError(f"There cannot be more successes than its size, {size:g}. {usage}")
    return call


def _check_value(slot: str, support: Support, arg: Value) -> None:
    if slot != "x" and any(condition.number == 0 for condition in _conditions(support, arg)):
        raise InputError(f"Its {slot} must be {SUPPORTS[support].words}, not {arg.number:g}.")
    is_whole = arg.op in ("floor", "ceil") if arg.number is None else arg.number.is_integer()
    if support == "count" and not is_whole:
        what = "first argument" if slot == "x" else slot
        raise InputError(f"Its {what} is a count, so it must be a whole number. Variables are continuous.")
