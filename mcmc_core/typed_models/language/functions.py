"""Which function or distribution a name in a model stands for, and what to say when it is none."""

import difflib
import re
from collections.abc import Callable, Iterable, Sequence
from typing import SupportsFloat

import numpy as np

from mcmc_core.base import Array
from mcmc_core.base.wording import first_few
from mcmc_core.expressions.distributions import Family, model_families
from mcmc_core.expressions.distributions.wrappers import WRAPPERS
from mcmc_core.expressions.functions import FUNCTIONS, SPELLINGS
from mcmc_core.expressions.spelling import OTHER_FUNCTIONS, intended
from mcmc_core.expressions.tree import Node
from mcmc_core.typed_models.language.other_notations import TRANSLATIONS
from mcmc_core.typed_models.language.syntax import Name, mistake, shown

STATISTICS: dict[str, Callable[[Array], SupportsFloat]] = {  # of a column, over all rows
    "mean": np.mean,
    "sd": lambda values: np.std(values, ddof=min(values.ndim, 1)),
    "min": np.min,
    "max": np.max,
}
INVERSE_LINKS = {"logit": "inv_logit", "log": "exp", "probit": "Phi"}
_STANDS_ALONE = "A distribution stands alone on the right of ~, as in a ~ normal(0, 1)."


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


def is_called(call: Node, name: str) -> bool:
    return isinstance(call, Name) and call.op == "call" and _plain(call.text) == _plain(name)


def distribution_of(call: Node, line: int) -> tuple[Family, tuple[Node, ...]]:
    """The family and arguments on the right of ~. Those of a truncated or censored one follow its own."""
    if not (isinstance(call, Name) and call.op == "call"):
        raise mistake(
            line,
            "the right of ~ must be one distribution with its brackets, such as normal(0, 1) or flat(). "
            "A regression is written y ~ normal(a + b*x, sigma).",
        )
    wrapper = next((name for name in WRAPPERS if is_called(call, name)), None)
    if wrapper is None:
        return _family_of(call, line), call.args
    if len(call.args) != (3 if wrapper == "truncated" else 2) or call.args[0].op != "call":
        rest = "0, inf" if wrapper == "truncated" else "died == 0"
        raise mistake(line, f"write {wrapper} around a distribution, as in {wrapper}(weibull(k, s), {rest}).")
    base, args = distribution_of(call.args[0], line)
    is_other_side = base.is_censored and wrapper not in ("truncated", base.wrapper)
    if base.support == "between" or not (
        base.log_tails or (is_other_side and base.base and base.base.log_tails)
    ):
        advice = (
            "Give it other limits."
            if base.at_least or base.support == "between"
            else "Use another distribution."
        )
        if base.is_censored:
            advice = "Put truncated(...) inside the censoring, and censor each side once."
        raise mistake(line, f"{wrapper} cannot be applied to {base.name}. {advice}")
    if base.wrapper == wrapper:
        raise mistake(line, f"{wrapper} is applied twice. Give both limits at once.")
    return WRAPPERS[wrapper](base), (*args, *call.args[1:])


def _family_of(call: Name, line: int) -> Family:
    """Letter case and underscores do not matter, so HalfNormal is half_normal."""
    plain, families = _plain(call.text), {_plain(name): family for name, family in model_families().items()}
    if (family := families.get(plain)) is None:
        close = intended(plain, families)
        advice = (
            f"Did you mean {families[close].signature}?" if close else f"Use {', '.join(model_families())}."
        )
        raise mistake(
            line, f"{shown(call.text)} is not a distribution here. {TRANSLATIONS.get(plain, advice)}"
        )
    count = len(family.arguments)
    if family.repeats and len(call.args) >= count:
        return family.with_arguments(len(call.args))
    if len(call.args) != count:
        raise mistake(
            line,
            f"{family.name} takes {count}{' or more' * family.repeats} argument{'s' * (count != 1)}, not "
            f"{len(call.args)}. Write {family.signature}.",
        )
    return family


def function_of(call: Name, line: int) -> str:
    name = "^" if call.text == "pow" else SPELLINGS.get(call.text, call.text)
    arities = (
        dict.fromkeys(STATISTICS, 1) | {key: f.arity for key, f in FUNCTIONS.items()} | {"^": 2, "ifelse": 3}
    )
    if len(call.args) == arities.get(name) or (name in STATISTICS and len(call.args) == 1):
        return name
    if name not in arities:
        raise mistake(line, f"{shown(name)} is not a function. {_advise_on_call(name)}")
    advice = f"Write {call.text}({('x', 'a, b', 'condition, a, b')[arities[name] - 1]})."
    if name in model_families():
        advice = f"{_STANDS_ALONE} The function is {name}(x)."
    raise mistake(line, f"{call.text} has the wrong number of arguments. {advice}")


def _advise_on_call(name: str) -> str:
    if name.lower() == "sum":
        return "Each line holds for one row or group at a time. For a total, save the draws and add them up."
    advice = OTHER_FUNCTIONS.get(name.lower())
    if name.lower() in model_families() or (_plain(name) in TRANSLATIONS and name.lower() not in FUNCTIONS):
        return f"{_STANDS_ALONE} {advice or ''}".strip()
    if not advice and (close := intended(name, [*FUNCTIONS, *STATISTICS])):
        return f"Did you mean {close}?"
    return advice or f"To multiply, write {shown(name)}*(...). The functions are {', '.join(FUNCTIONS)}."
