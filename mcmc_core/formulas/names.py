"""Which names in a formula are its variables, and which are slips of the hand."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from mcmc_core.expressions.functions import FUNCTIONS
from mcmc_core.expressions.spelling import OTHER_FUNCTIONS, edits, intended
from mcmc_core.formulas.densities import VARIABLES, density_names
from mcmc_core.formulas.lowering import CONSTANTS
from mcmc_core.formulas.tokens import CONDITION_ADVICE, GREEK, Token, point_at

OPENERS = ("(", "[", "{")
# These functions share their names with everyday parameters. Never called, they are variables.
_ALSO_VARIABLES = ("gamma", "df", "logit", "Phi")
_RESERVED = {
    **dict.fromkeys(("and", "or"), "Multiply conditions to join them: (x>0)*(x<1)."),
    **dict.fromkeys(("if", "else", "for", "when", "where", "in", "otherwise"), CONDITION_ADVICE),
    **dict.fromkeys(("inf", "infinity", "nan"), "Use finite numbers. For no bound, leave the condition out."),
}
_NOT_FUNCTIONS = {
    **OTHER_FUNCTIONS,
    **dict.fromkeys(("i", "ifelse"), CONDITION_ADVICE),
    "f": "Type only the density itself, such as exp(-x^2/2).",
    "p": "Type only the density itself, such as exp(-x^2/2), or only the event, such as x > 2.",
    **dict.fromkeys(("c", "prod", "sum"), "Write a factor for each value: dpois(3, mu)*dpois(5, mu)."),
    **dict.fromkeys(("n", "normal"), "Write a normal density as dnorm(x, mean, sd)."),
    "factorial": "For a factorial, use gamma(x + 1).",
    "choose": "Leave constants out, or write the whole probability as dbinom(x, size, prob).",
    "beta": "Did you mean dbeta? The beta function is gamma(a)*gamma(b)/gamma(a+b).",
    "pow": "Write a power as x^2.",
}


def find_variables(formula: str, tokens: Sequence[Token]) -> tuple[str, ...]:
    """At most two, in order of appearance, except that x comes before y."""
    names = [(token, after.text in OPENERS) for token, after in pairwise(tokens) if token.kind == "name"]
    for token, has_bracket in names:
        if has_bracket and token.text == "e":  # E[x] is meant as a mean, and e(-x) as exp(-x)
            meant = "For a mean, leave E out. Otherwise write exp(...) or e*(...)."
            raise point_at(formula, token, "It is unclear what this means", meant)
    called = {token.text for token, has_bracket in names if has_bracket}
    known = {*CONSTANTS, *_callable_names()} - (set(_ALSO_VARIABLES) - called)
    # p(1-p) is a product, because p also stands alone. In exq(-x^2), exq never does.
    alone = {token.text for token, has_bracket in names if not has_bracket} | set(VARIABLES)
    unknown = [token for token, _ in names if token.text not in known]
    uses = Counter(token.text for token in unknown)
    first = {token.text: token for token in reversed(unknown)}
    for name in uses:
        if name.lower() in _RESERVED or name not in alone:
            raise point_at(formula, first[name], "Unknown name", _advise_on_call(name.lower()))
    # Of two names that look alike, the slip is the rarer, or else the less usual, or else the later.
    suspects = sorted(uses, key=lambda name: (uses[name], _is_usual(name), -first[name].start))
    for name in suspects:
        if advice := _slip(name, [other for other in uses if other != name]):
            raise point_at(formula, first[name], "Unknown name", advice)
    if len(uses) > 2:
        advice = f"A formula takes one or two, and this has {', '.join(uses)}. Put numbers for the constants."
        raise point_at(formula, first[suspects[0]], "Too many variables", advice)
    return VARIABLES if set(uses) == set(VARIABLES) else tuple(uses)


def _callable_names() -> list[str]:
    return [*FUNCTIONS, *density_names()]


def _advise_on_call(name: str) -> str:
    if advice := _RESERVED.get(name) or _NOT_FUNCTIONS.get(name):
        return advice
    if name[0] in "pq" and f"d{name[1:]}" in density_names():  # the nearest name would be another function
        return f"R's CDFs and quantile functions are not built in. The density is d{name[1:]}."
    if close := intended(name, _callable_names()):
        return f"Did you mean {close}?"
    return f"If it is a variable, put * after it. The functions are {', '.join(_callable_names())}."


def _is_usual(name: str) -> bool:
    return len(name) == 1 or name in GREEK.values()


def _slip(name: str, others: Sequence[str]) -> str | None:
    """What was probably meant, if `name` does not look like a variable of its own."""
    if not _is_usual(name) and (product := _run_together(name, others)):
        return product
    if match := re.fullmatch(r"(.*\D)([2-9])", name):
        stem, power = match.groups()
        numbered = any(re.fullmatch(r".*\d", other) for other in others)
        if stem in others or (stem.lower() in VARIABLES and not numbered):
            return f"Did you mean {stem}^{power}?"
    for other in others:
        if _look_alike(name, other):
            return f"Did you mean {other}? If it is a second variable, give it a less similar name."
    return None


def _run_together(name: str, others: Sequence[str]) -> str | None:
    factors = {*others, *VARIABLES, *CONSTANTS}
    for head, tail in ((name[:cut], name[cut:]) for cut in range(1, len(name))):
        head, tail = (part if part in others else part.lower() for part in (head, tail))
        if head in factors and (tail in factors or tail in _callable_names()):
            return f"Did you mean {head}*{tail}?"
        if head in FUNCTIONS and tail in factors:
            return f"Did you mean {head}({tail})?"
    return None


def _look_alike(a: str, b: str) -> bool:
    """Whether a slip or two turns one into the other. Pairs such as mu and nu, or b0 and b1, are meant."""
    if a.lower() == b.lower():
        return True
    if len(a) == len(b) == 1 or {a, b} <= set(GREEK.values()):
        return False
    stems = [re.fullmatch(r"(.+?)(\d+|_\w+|[A-Z])", name) for name in (a, b)]
    if all(stems) and len({match[1] for match in stems if match}) == 1:
        return False
    if all(stems) and all(_is_usual(match[1]) for match in stems if match):
        return False
    return edits(a.lower(), b.lower()) <= (2 if min(len(a), len(b)) >= 5 else 1)


def plain_name(name: str) -> str:
    """One spelling for Mu, mu and μ, and for b1, b_1, b.1 and b[1]."""
    return re.sub(r"[\W_]", "", "".join(GREEK.get(letter, letter) for letter in name.lower()))
