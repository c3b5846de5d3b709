"""What a model's text is made of: its tokens, the nodes and statements that they become, and its mistakes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from mcmc_core.base import InputError
from mcmc_core.base.wording import printable
from mcmc_core.expressions.tree import Node

MAX_LENGTH = 20_000
ORDERS = ("<", "<=", ">", ">=")

_TOKEN = re.compile(
    r"(?P<comment>(?:#|//).*)"
    r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<name>[^\W\d²³](?:[^\W²³]|\.)*|`[^`]+`)"
    r"|(?P<text>\"[^\"]*\"|'[^']*'|“[^”]*”)"
    r"|(?P<column>(?:=|<-)\s*(?:\[|c\())"
    r"|(?P<index>\[(?:`[^`]*`|\"[^\"]*\"|[^\[\]`\"#])*\])"
    r"|(?P<symbol>\*\*|<-|[<>=!+]=|[-+*/^<>,()~=;²³:\]])"
    r"|(?P<other>\S)"
)
_PLAIN = str.maketrans("−–×·⋅÷∼˜\ufeff", "--***/~~ ")
_LOOP_ADVICE = (
    "Models here have no loops or blocks: each line holds for every row of the table. Write "
    "y ~ normal(mu, sigma) without [i], and a[group] for one parameter in each group."
)
_ADVICE = {
    **dict.fromkeys("{}", _LOOP_ADVICE),
    "[": "Square brackets hold the name of one column, as in a[group]. Close them, and leave out any [i]. "
    "To choose by a label, write ifelse(z[row] == 1, mu1, mu2).",
    "|": "For an effect of each group, add a[group] to the mean, with the line a[group] ~ normal(0, tau).",
    "\\": "Type plain text such as y ~ normal(mu, sigma), not LaTeX.",
    "`": "Put a backtick on both sides of a name with spaces, as in `body mass`.",
    "$": "Use a column's bare name.",
    "≤": "Type <= in its place.",
    "≥": "Type >= in its place.",
}


@dataclass(frozen=True, eq=False)
class Name(Node):
    """A node that carries a name, and what stood in square brackets after it.

    The parser makes the ops "name", "call" and "text". `names.py` replaces the first two.
    """

    text: str = ""
    index: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class TypedColumn(Node):
    """A column that is typed in the model. None is a gap."""

    cells: tuple[float | str | None, ...] = ()


@dataclass(frozen=True, eq=False)
class Statement:
    """The `relation` is "~", "=", "+=" or one of `ORDERS`. On the left of "~" may stand the op "pair"."""

    line: int
    left: Node
    relation: str
    right: Node


class LineToken(NamedTuple):
    kind: str
    text: str
    line: int


def mistake(line: int, message: str) -> InputError:
    return InputError(f"Line {line}: {message}")


@contextmanager
def on_line(line: int) -> Iterator[None]:
    """Puts the line before the message of a mistake in the table."""
    try:
        yield
    except InputError as error:
        if type(error) is not InputError:
            raise  # a reader's question, which its host answers
        raise mistake(line, str(error)) from None


def shown(text: str) -> str:
    """A user's text for a message: short, and with no control characters."""
    plain = printable(text[:40])
    return plain + "..." * (len(text) > 40)


def split(text: str) -> Iterator[list[LineToken]]:
    """The tokens of each statement."""
    statement: list[LineToken] = []
    for line, characters in enumerate(text.splitlines(), start=1):
        for place, token in enumerate(_tokens(characters, line)):
            ends = token[:2] == ("symbol", ";")
            if statement and (ends or not (place or _goes_on(statement) or token.text in ("+", ")"))):
                yield statement
                statement = []
            if not ends:
                statement.append(token)
    if statement:
        yield statement


def _goes_on(statement: list[LineToken]) -> bool:
    """A line goes on after an operator, after a comma inside brackets, and until a typed column is closed."""
    last = statement[-1]
    if len(statement) > 1 and statement[1].kind == "column":
        return not any(token.text in ("]", ")") for token in statement[-2:])
    if last.text == ",":
        return sum((token.text == "(") - (token.text == ")") for token in statement) > 0
    return last.kind == "symbol" and last.text not in ")]²³"


def _tokens(characters: str, line: int) -> Iterator[LineToken]:
    if re.match(r"\s*for\s*\(|\s*for\s+\w+\s+in\b", characters):
        raise mistake(line, f"this is a loop. {_LOOP_ADVICE}")
    # Look-alike signs are replaced one for one, so a match places a quoted name in the text as typed.
    for match in _TOKEN.finditer(characters.translate(_PLAIN)):
        kind, typed = str(match.lastgroup), characters[match.start() : match.end()]
        if kind == "other":
            advice = _ADVICE.get(typed, "Use names, numbers, brackets and + - * / ^.")
            raise mistake(line, f'models do not use the character "{shown(typed)}" here. {advice}')
        if kind in ("number", "symbol"):
            yield LineToken(kind, match[0].replace("**", "^"), line)
        elif kind != "comment":
            yield LineToken(kind, typed, line)
