"""Cut a formula into tokens from a whitelist, and point at anything else."""

import difflib
import re
import unicodedata
from typing import NamedTuple

from mcmc_core.base import InputError
from mcmc_core.formula.tree import CONSTANTS, FUNCTIONS, VARIABLES

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?|½)"
    # xy and xe^-x are products, but ex(...) is more likely a typo.
    rf"|(?P<name>π|x(?=y\b)|y(?=x\b)|[xy](?=(?:e|{'|'.join(FUNCTIONS)})\b)|[^\W\d{SUPERSCRIPTS}½ˆ][A-Za-z_0-9]*)"
    rf"|(?P<superscript>⁻?[{SUPERSCRIPTS}]+)"
    r"|(?P<symbol>\*\*|<=|>=|[-+*/^<>,|(){}\[\]−–×·⋅÷≤≥√ˆ∗])"
    r"|(?P<other>\S)"
)
_SPELLINGS = {
    **{"**": "^", "−": "-", "–": "-", "×": "*", "·": "*", "⋅": "*", "÷": "/", "≤": "<=", "≥": ">="},
    **{"ˆ": "^", "∗": "*", "½": "0.5"},
    **{"π": "pi", "√": "sqrt", "ln": "log", "arcsin": "asin", "arccos": "acos", "arctan": "atan"},
}
_NAMES = [*VARIABLES, *CONSTANTS, *FUNCTIONS]
CONDITION_ADVICE = "Multiply by a condition, which is 1 where it holds and 0 elsewhere: (x>0)*exp(-x)."
_ADVICE = {
    "=": "Type only the density itself, with no equals sign. To compare, use <, <=, > or >=.",
    "!": "For a factorial, use gamma(x + 1).",
    "&": "Multiply conditions to join them: (x>0)*(x<1).",
    "and": "Multiply conditions to join them: (x>0)*(x<1).",
    **dict.fromkeys(("if", "for", "when", "where", "i"), CONDITION_ADVICE),
    "\\": "Type plain text such as exp(-x^2/2), not LaTeX.",
    **dict.fromkeys(
        "fp", "Type only the density itself, such as exp(-x^2/2), with numbers for its constants."
    ),
    "pow": "Write a power as x^2.",
    "np": "Call functions by their bare names, such as exp(x).",
    "math": "Call functions by their bare names, such as exp(x).",
}


class Token(NamedTuple):
    """`text` is in its standard spelling; `start` and `end` place it in the formula as typed."""

    kind: str
    text: str
    start: int
    end: int


def point_at(formula: str, token: Token, cause: str, mend: str) -> InputError:
    """An error that quotes the formula around the token, and marks the token »so«."""
    before, marked, after = formula[: token.start], formula[token.start : token.end], formula[token.end :]
    before = before if len(before) <= 30 else "…" + before[-30:]
    after = after if len(after) <= 30 else after[:30] + "…"
    quoted = "".join(c if c.isprintable() else " " for c in f"{before}»{marked[:30]}«{after}")
    place = f"character {token.start + 1}" if marked else "the end"
    return InputError(f"{cause} at {place}:  {quoted}  {mend}")


def tokenise(formula: str) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer("".join(map(_plain, formula))):
        text = match[0].lower()
        token = Token(str(match.lastgroup), _SPELLINGS.get(text, text).replace("−", "-"), *match.span())
        if token.kind == "other":
            advice = _ADVICE.get(text, "Use numbers, x, y, functions, brackets and + - * / ^ < >.")
            raise point_at(formula, token, "A character that formulas do not use", advice)
        if token.kind == "name" and token.text not in _NAMES:
            raise point_at(formula, token, "Unknown name", _advise(text))
        tokens.append(token)
    return [*tokens, Token("end", "", len(formula), len(formula))]


def _plain(character: str) -> str:
    """An italic 𝑥 or a full-width bracket, as pasted from a paper, is the ordinary one."""
    is_styled = unicodedata.decomposition(character).startswith(("<font>", "<wide>"))
    return unicodedata.normalize("NFKC", character)[0] if is_styled else character


def _advise(name: str) -> str:
    if name in _ADVICE:
        return _ADVICE[name]
    if name[0] in VARIABLES and name[1:] in _NAMES:
        return f"Did you mean {name[0]}*{name[1:]}?"
    if name[0] in VARIABLES and name[1:].isdigit():
        return f"Did you mean {name[0]}^{name[1:]}? The variables are x and y."
    if len(name) == 1 or name in ("mu", "sigma", "lambda", "theta", "alpha", "beta", "rho", "sd"):
        return "Call the variables x and y, and put a number in place of any other letter."
    if name[:-1] in FUNCTIONS and name[-1] in VARIABLES:
        return f"Did you mean {name[:-1]}({name[-1]})?"
    if close := difflib.get_close_matches(name, FUNCTIONS, n=1):
        return f"Did you mean {close[0]}?"
    return f"The variables are x and y, the constants pi and e, and the functions {', '.join(FUNCTIONS)}."
