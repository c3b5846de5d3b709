"""Which function or distribution a name in a model stands for, and what to say when it is none."""

import difflib
import re
from collections.abc import Iterable, Sequence

from mcmc_core.base.wording import first_few
from mcmc_core.expressions.distributions import Family, model_families
from mcmc_core.expressions.functions import FUNCTIONS, SPELLINGS
from mcmc_core.expressions.spelling import OTHER_FUNCTIONS, intended
from mcmc_core.typed_models.language.other_notations import TRANSLATIONS
from mcmc_core.typed_models.language.syntax import Name, mistake, shown

STATISTICS = ("mean", "sd")  # of a column, over all rows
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


def family_of(call: Name, line: int) -> Family:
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
    if len(call.args) != len(family.arguments):
        count = len(family.arguments)
        raise mistake(
            line,
            f"{family.name} takes {count} argument{'s' * (count != 1)}, not {len(call.args)}. "
            f"Write {family.signature}.",
        )
    return family


def function_of(call: Name, line: int) -> str:
    name = "^" if call.text == "pow" else SPELLINGS.get(call.text, call.text)
    arities = {key: f.arity for key, f in FUNCTIONS.items()} | dict.fromkeys(STATISTICS, 1) | {"^": 2}
    if len(call.args) == arities.get(name):
        return name
    if name not in arities:
        raise mistake(line, f"{shown(name)} is not a function. {_advise_on_call(name)}")
    advice = f"Write {call.text}({'x' if arities[name] == 1 else 'a, b'})."
    if name in model_families():
        advice = f"{_STANDS_ALONE} The function is {name}(x)."
    raise mistake(line, f"{call.text} has the wrong number of arguments. {advice}")


def _advise_on_call(name: str) -> str:
    advice = OTHER_FUNCTIONS.get(name.lower())
    if name.lower() in model_families() or (_plain(name) in TRANSLATIONS and name.lower() not in FUNCTIONS):
        return f"{_STANDS_ALONE} {advice or ''}".strip()
    if not advice and (close := intended(name, [*FUNCTIONS, *STATISTICS])):
        return f"Did you mean {close}?"
    return advice or f"To multiply, write {shown(name)}*(...). The functions are {', '.join(FUNCTIONS)}."
