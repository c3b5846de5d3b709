"""Cut a formula into tokens from a whitelist, and point at anything else."""

import re
import unicodedata
from typing import NamedTuple

from mcmc_core.base import InputError
from mcmc_core.base.wording import printable
from mcmc_core.expressions.functions import FUNCTIONS, SPELLINGS
from mcmc_core.formulas.densities import VARIABLES, density_names
from mcmc_core.formulas.lowering import CONSTANTS

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
GREEK = dict(
    zip(
        "αβγδεζηθικλμνξρστυφχψωϑϕϵµ",
        "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi rho sigma tau upsilon "  # noqa: SIM905
        "phi chi psi omega theta phi epsilon mu".split(),
        strict=True,
    )
)
_NAME = rf"[A-Za-z][A-Za-z_0-9]*|[{''.join(GREEK)}](?:_?[0-9]+|_[A-Za-z]+)?"
_TOKEN = re.compile(
    rf"(?<=[(,])\s*(?P<keyword>{_NAME})\s*=(?!=)|"
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?|½)"
    r"|(?P<truth>(?i:true|false)\b|(?:(?<=log=)|(?<=log = ))[TF]\b)"
    # xy and xe^-x are products, but ex(...) is more likely a typo.
    rf"|(?P<name>π|x(?=y\b)|y(?=x\b)|[xy](?=(?:e|{'|'.join(FUNCTIONS)})\b)|{_NAME})"
    rf"|(?P<superscript>⁻?[{SUPERSCRIPTS}]+)"
    r"|(?P<symbol>\*\*|[<>=!]=|[-+*/^<>,|(){}\[\]−–×·⋅÷≤≥≠√ˆ∗])"
    r"|(?P<other>\S)"
)
_SPELLINGS = {
    **{"**": "^", "−": "-", "–": "-", "×": "*", "·": "*", "⋅": "*", "÷": "/", "≤": "<=", "≥": ">="},
    **{"ˆ": "^", "∗": "*", "½": "0.5", "π": "pi", "√": "sqrt", "≠": "!="},
    **SPELLINGS,
}
CONDITION_ADVICE = "Multiply by a condition, which is 1 where it holds and 0 elsewhere: (x>0)*exp(-x)."
NO_EQUALS = "Type only the formula itself, with no equals sign. To compare, use ==, <, <=, > or >=."
_ADVICE = {
    "=": NO_EQUALS,
    "!": "For a factorial, use gamma(x + 1).",
    "&": "Multiply conditions to join them: (x>0)*(x<1).",
    "\\": "Type plain text such as exp(-x^2/2), not LaTeX.",
    ".": "Write names without dots, such as exp(x) or log_sigma.",
}


class Token(NamedTuple):
    """`text` is in its standard spelling; `start` and `end` place it in the formula as typed."""

    kind: str
    text: str
    start: int
    end: int


def point_at(formula: str, token: Token, cause: str, advice: str) -> InputError:
    """An error that quotes the formula around the token, and marks the token »so«."""
    before, marked, after = formula[: token.start], formula[token.start : token.end], formula[token.end :]
    before = before if len(before) <= 30 else "…" + before[-30:]
    after = after if len(after) <= 30 else after[:30] + "…"
    quoted = printable(f"{before}»{marked[:30]}«{after}")
    place = f"character {token.start + 1}" if marked else "the end"
    return InputError(f"{cause} at {place}:  {quoted}  {advice}")


def tokenise(formula: str) -> list[Token]:
    tokens = []
    # These are read in any letter case. Other variables keep theirs.
    built_in = {*VARIABLES, *CONSTANTS, *FUNCTIONS, *density_names(), *_SPELLINGS}
    for match in _TOKEN.finditer("".join(map(_plain, formula))):
        kind = str(match.lastgroup)
        text = match[kind]
        if kind != "name" or text.lower() in built_in:
            text = text.lower()
        text = GREEK.get(text[0], text[0]) + text[1:]
        token = Token(kind, _SPELLINGS.get(text, text).replace("−", "-"), *match.span(kind))
        if kind == "other":
            advice = _ADVICE.get(text, "Use numbers, names, brackets and + - * / ^ < >.")
            raise point_at(formula, token, "A character that formulas do not use", advice)
        tokens.append(token)
    return [*tokens, Token("end", "", len(formula), len(formula))]


def _plain(character: str) -> str:
    """An italic 𝑥, a subscript or a full-width bracket, as pasted from a paper, is the ordinary one."""
    is_styled = unicodedata.decomposition(character).startswith(("<font>", "<wide>", "<sub>"))
    return unicodedata.normalize("NFKC", character)[0] if is_styled else character
