"""Read a model's text into statements, by recursive descent. Nothing in it is ever run as code."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from mcmc_core.base import InputError
from mcmc_core.base.wording import printable
from mcmc_core.expressions.functions import COMPARISONS
from mcmc_core.expressions.tree import Node, number

MAX_LENGTH = 20_000
MAX_DEPTH = 30
MAX_TYPED = 10_000  # values in a column that is typed in the model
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
_INDEX_PART = re.compile(r"`[^`]*`|\"[^\"]*\"|[^,\s][^,]*")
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
class Cells(Node):
    """A column that is typed in the model. None is a gap."""

    cells: tuple[float | str | None, ...] = ()


@dataclass(frozen=True, eq=False)
class Statement:
    """The `relation` is "~", "=", "+=" or one of `ORDERS`. On the left of "~" may stand the op "pair"."""

    line: int
    left: Node
    relation: str
    right: Node


class _LineToken(NamedTuple):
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


def parse(text: str) -> list[Statement]:
    if not isinstance(text, str):
        raise InputError(f"The model must be text, not {type(text).__name__}.")
    if len(text) > MAX_LENGTH:
        raise InputError(f"The model has {len(text):,} characters. Shorten it to {MAX_LENGTH:,} or fewer.")
    statements = [each for tokens in _split(text) for each in _StatementParser(tokens).statements()]
    if not statements:
        raise InputError("The model is empty. Type one line for each name, such as y ~ normal(mu, sigma).")
    return statements


def _split(text: str) -> Iterator[list[_LineToken]]:
    """The tokens of each statement."""
    statement: list[_LineToken] = []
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


def _goes_on(statement: list[_LineToken]) -> bool:
    """A line goes on after an operator, after a comma inside brackets, and until a typed column is closed."""
    last = statement[-1]
    if len(statement) > 1 and statement[1].kind == "column":
        return not any(token.text in ("]", ")") for token in statement[-2:])
    if last.text == ",":
        return sum((token.text == "(") - (token.text == ")") for token in statement) > 0
    return last.kind == "symbol" and last.text not in ")]²³"


def _tokens(characters: str, line: int) -> Iterator[_LineToken]:
    if re.match(r"\s*for\s*\(|\s*for\s+\w+\s+in\b", characters):
        raise mistake(line, f"this is a loop. {_LOOP_ADVICE}")
    # Look-alike signs are replaced one for one, so a match places a quoted name in the text as typed.
    for match in _TOKEN.finditer(characters.translate(_PLAIN)):
        kind, typed = str(match.lastgroup), characters[match.start() : match.end()]
        if kind == "other":
            advice = _ADVICE.get(typed, "Use names, numbers, brackets and + - * / ^.")
            raise mistake(line, f'models do not use the character "{shown(typed)}" here. {advice}')
        if kind in ("number", "symbol"):
            yield _LineToken(kind, match[0].replace("**", "^"), line)
        elif kind != "comment":
            yield _LineToken(kind, typed, line)


def _with_arrows_read(tokens: list[_LineToken]) -> Iterator[_LineToken]:
    """As in R and BUGS, <- defines a name. Later in a line it can only be a comparison, as in (x<-1)."""
    has_relation = any(token.text in ("~", "=", "+=") for token in tokens)
    for token in tokens:
        if token[:2] != ("symbol", "<-"):
            yield token
        else:
            yield from (token._replace(text=text) for text in ("<-" if has_relation else "="))
            has_relation = True


class _StatementParser:
    """One method for each level of precedence, loosest first."""

    def __init__(self, tokens: list[_LineToken]) -> None:
        if len(tokens) > 1 and tokens[-1][:2] == ("symbol", ","):
            tokens = tokens[:-1]
        self.tokens = [*_with_arrows_read(tokens), _LineToken("end", "", tokens[-1].line)]
        self.at = 0
        self.depth = 0

    @property
    def next(self) -> _LineToken:
        return self.tokens[self.at]

    def take(self) -> _LineToken:
        self.at += 1
        return self.tokens[self.at - 1]

    def statements(self) -> list[Statement]:
        """One, or for a chain such as c1 < c2 < c3, one for each link."""
        line = self.next.line
        if self.tokens[1].kind == "column" and self.next.kind == "name":
            found = [Statement(line, Name("name", text=self.take().text.strip("`")), "=", self.column())]
        elif not any(
            token.text in ("~", "=", "+=", *ORDERS) or token.kind == "column" for token in self.tokens
        ):
            raise mistake(line, "a line needs ~ or =, as in y ~ normal(mu, sigma) or mu = a + b*x.")
        else:
            found, left = [], self.pair() or self.sum()
            while self.next.text in ORDERS:
                found.append(Statement(line, left, self.take().text, left := self.sum()))
            if not found and self.next.text in ("~", "=", "+="):
                found.append(Statement(line, left, self.take().text, self.comparison()))
        if self.next.kind != "end" or not found:
            raise self.stray()
        return found

    def pair(self) -> Node | None:
        """(a, b), on the left of ~."""
        start = self.at
        if self.take().text == "(":
            parts = self.listed()
            if len(parts) > 1 and self.next.text == "~":
                return Node("pair", parts)
        self.at = start
        return None

    def column(self) -> Cells:
        opening = self.take()
        closing = "]" if opening.text.endswith("[") else ")"
        cells: list[float | str | None] = []
        while self.next.text != closing:
            cells += self.cells()
            if len(cells) > MAX_TYPED:
                raise mistake(
                    opening.line, f"a typed column takes at most {MAX_TYPED:,} values. Use a table."
                )
            if self.next.text == ",":
                self.take()
            elif self.next.text != closing:
                raise mistake(
                    self.next.line, f"put commas between a column's values, and {closing} after the last."
                )
        if not cells:
            raise mistake(opening.line, "the column is empty. Type its values, as in y = [12, 16, 9].")
        self.take()
        return Cells("cells", cells=tuple(cells))

    def cells(self) -> list[float | str | None]:
        """One value, or the whole numbers of a range such as 1:10."""
        token, first = self.next, self.cell()
        if self.next.text != ":":
            return [first]
        self.take()
        last = self.cell()
        if not (isinstance(first, float) and isinstance(last, float) and first <= last):
            raise mistake(token.line, "a range goes up from one number to another, as in 1851:1962.")
        return [first + i for i in range(int(min(last - first, MAX_TYPED)) + 1)]

    def cell(self) -> float | str | None:
        sign = self.take().text if self.next.text in ("+", "-") else ""
        token = self.take()
        if token.kind == "number":
            return float(sign + token.text)
        if not sign and token.kind == "text":
            return token.text[1:-1]
        if not sign and token.text.lower() in ("na", "nan", "none", "true", "false"):
            return {"true": 1.0, "false": 0.0}.get(token.text.lower())
        raise mistake(
            token.line,
            'a typed column holds numbers, labels in quotes, and NA for a gap, as in [1.5, NA, 3] or ["a", '
            '"b"].',
        )

    def stray(self) -> InputError:
        token, last = self.next, self.tokens[self.at - 1]
        if token.kind == "end":
            message = "a bracket is never closed. Add the missing )."
        elif token.text in (")", "]"):
            message = "a closing bracket has no partner. Remove it, or open one."
        elif token.text == ",":
            message = "a comma is out of place. Write decimals with a point, and one name on each line."
        elif token.text == ":":
            message = "a range belongs in a column of its own, as in year = [1851:1962]. To multiply, use *."
        elif token.text in ("~", "=", "+=") or token.kind == "column":
            message = (
                f"{shown(token.text)} is out of place. A line has one ~ or =, and a distribution takes its "
                "arguments in order, without names: normal(0, 10). To compare, use ==."
            )
        elif token.text in ("T", "I") and last.text == ")":
            message = (
                "for truncation, write truncated(normal(mu, s), 0, inf). For censoring, write "
                "right_censored(normal(mu, s), condition) or left_censored."
            )
        else:
            message = (
                f'an operator is missing between "{shown(last.text)}" and "{shown(token.text)}". Put * to '
                "multiply, or backticks around a name with spaces, as in `body mass`."
            )
        return mistake(token.line, message)

    def comparison(self) -> Node:
        left = self.sum()
        if self.next.text not in COMPARISONS:
            return left
        result = Node(self.take().text, (left, self.sum()))
        if self.next.text in COMPARISONS:
            raise mistake(self.next.line, "compare two things at a time, as in (0 < x)*(x < 1).")
        return result

    def sum(self) -> Node:
        left = self.product()
        while self.next.text in ("+", "-"):
            left = Node(self.take().text, (left, self.product()))
        return left

    def product(self) -> Node:
        left = self.signed()
        while self.next.text in ("*", "/"):
            left = Node(self.take().text, (left, self.signed()))
        return left

    def signed(self) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise mistake(self.next.line, f"this is nested over {MAX_DEPTH} deep. Name a part of it with =.")
        if self.next.text in ("+", "-"):
            sign, operand = self.take().text, self.signed()
            result = Node("negate", (operand,)) if sign == "-" else operand
        else:
            result = self.atom()
            if self.next.text in ("²", "³"):
                result = Node("^", (result, number(2 if self.take().text == "²" else 3)))
            elif self.next.text == "^":
                result = Node(self.take().text, (result, self.signed()))
        self.depth -= 1
        return result

    def atom(self) -> Node:
        token = self.take()
        if token.kind == "number":
            if not math.isfinite(float(token.text)):
                raise mistake(token.line, f"{shown(token.text)} is too large. Keep numbers within ±1e308.")
            return number(float(token.text))
        if token.kind == "text":
            return Name("text", text=token.text[1:-1])
        if token.kind == "name":
            return self.named(token.text.strip("`"))
        if token.text == "(":
            inner = self.comparison()
            self.close()
            return inner
        place = "at the end" if token.kind == "end" else f'before "{shown(token.text)}"'
        raise mistake(token.line, f"something is missing {place}. A number or a name belongs there.")

    def named(self, name: str) -> Name:
        if self.next.kind == "index":
            token = self.take()
            parts = tuple(part.strip().strip("`\"'") for part in _INDEX_PART.findall(token.text[1:-1]))
            if not parts:
                raise mistake(token.line, f"{shown(name)}[] needs a column, as in {shown(name)}[group].")
            return Name("name", text=name, index=parts)
        if self.next.text != "(":
            return Name("name", text=name)
        self.take()
        return Name("call", self.listed(), text=name)

    def listed(self) -> tuple[Node, ...]:
        """Formulas between commas, and the closing bracket."""
        args = [] if self.next.text == ")" else [self.comparison()]
        while self.next.text == ",":
            self.take()
            args.append(self.comparison())
        self.close()
        return tuple(args)

    def close(self) -> None:
        if self.next.text != ")":
            raise self.stray()
        self.take()
