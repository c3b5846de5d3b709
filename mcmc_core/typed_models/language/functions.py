"""The operators and functions that a model may use, and the reading of their names."""

import difflib
import math
import operator
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from mcmc_core.base.wording import first_few
from mcmc_core.expressions.distributions import FAMILIES, Family
from mcmc_core.expressions.graph import Value, apply, log, log1m, power
from mcmc_core.expressions.spelling import OTHER_FUNCTIONS, intended
from mcmc_core.typed_models.language.other_notations import TRANSLATIONS
from mcmc_core.typed_models.language.syntax import Name, mistake, shown

_PLAIN = ("exp", "expm1", "log1p", "sqrt", "abs", "sin", "cos", "tan", "atan", "tanh", "floor", "ceil")

FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{name: partial(apply, name) for name in (*_PLAIN, "inv_logit", "Phi", "min", "max")},
    "log": log,
    "log2": lambda x: log(x) / math.log(2),
    "log10": lambda x: log(x) / math.log(10),
    "logit": lambda p: log(p) - log1m(p),
}
OPERATIONS: dict[str, Callable[..., Value]] = {
    **FUNCTIONS,
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv},
    **{name: partial(apply, name) for name in ("<", "<=", "==")},
    ">": lambda a, b: apply("<", b, a),
    ">=": lambda a, b: apply("<=", b, a),
    "!=": lambda a, b: 1 - apply("==", a, b),
    "^": power,
    "negate": operator.neg,
}
STATISTICS = ("mean", "sd")  # of a column, over all rows
INVERSE_LINKS = {"logit": "inv_logit", "log": "exp", "probit": "Phi"}
STEPS = ("<", "<=", ">", ">=", "==", "!=", "floor", "ceil")  # operations that jump

_SPELLINGS = {"ln": "log", "pow": "^", "arctan": "atan", **dict.fromkeys(("expit", "invlogit"), "inv_logit")}


def nearest(name: str, names: Iterable[str], cutoff: float = 0.6) -> str | None:
    by_lower = {other.lower(): other for other in names}
    if (stem := re.sub(r"_[ijkn]{1,2}$", "", name.lower())) in by_lower:  # x_i, as on a blackboard
        return by_lower[stem]
    close = difflib.get_close_matches(name.lower()[:100], by_lower, n=1, cutoff=cutoff)
    return by_lower[close[0]] if close else None


def written(name: str) -> str:
    """A name as it must be typed."""
    is_plain = name.replace(".", "_").isidentifier()
    return shown(name) if is_plain else f"`{shown(name)}`"


def some_written(names: Sequence[str]) -> str:
    return first_few(names, written, 12)


def _plain(name: str) -> str:
    return re.sub(r"[_.]", "", name.lower())


def family_of(call: Name, line: int) -> Family:
    """Letter case and underscores do not matter, so HalfNormal is half_normal."""
    plain, families = _plain(call.text), {_plain(name): family for name, family in FAMILIES.items()}
    if (family := families.get(plain)) is None:
        close = intended(plain, families)
        advice = f"Did you mean {families[close].signature}?" if close else f"Use {', '.join(FAMILIES)}."
        raise mistake(
            line, f"{shown(call.text)} is not a distribution here. {TRANSLATIONS.get(plain, advice)}"
        )
    if len(call.args) != len(family.arguments):
        count = len(family.arguments)
        raise mistake(
            line,
            f"{family.name} takes {count} argument{'s' * (count != 1)}, not {len(call.args)}. "
            f"Write {family.signature}.",
        )
    return family


def function_of(call: Name, line: int) -> str:
    name = _SPELLINGS.get(call.text, call.text)
    if name not in (*FUNCTIONS, *STATISTICS, "^"):
        raise mistake(line, f"{shown(name)} is not a function. {_advise_on_call(name)}")
    if len(call.args) != (2 if name in ("min", "max", "^") else 1):
        form = "a, b" if name in ("min", "max", "^") else "x"
        raise mistake(line, f"{call.text} has the wrong number of arguments. Write {call.text}({form}).")
    return name


def _advise_on_call(name: str) -> str:
    advice = OTHER_FUNCTIONS.get(name.lower())
    if name.lower() in FAMILIES or (_plain(name) in TRANSLATIONS and name.lower() not in FUNCTIONS):
        return (
            f"A distribution stands alone on the right of ~, as in a ~ normal(0, 1). {advice or ''}".strip()
        )
    if not advice and (close := intended(name, [*FUNCTIONS, *STATISTICS])):
        return f"Did you mean {close}?"
    return advice or f"To multiply, write {shown(name)}*(...). The functions are {', '.join(FUNCTIONS)}."
