"""Read a model's text into statements, by recursive descent. Nothing in it is ever run as code."""

import math
import re
from collections.abc import Iterator

from mcmc_core.base import InputError
from mcmc_core.expressions.functions import COMPARISONS
from mcmc_core.expressions.tree import Node, number
from mcmc_core.typed_models.language.syntax import (
    MAX_LENGTH,
    ORDERS,
    LineToken,
    Name,
    Statement,
    TypedColumn,
    mistake,
    shown,
    split,
)

MAX_DEPTH = 30
MAX_TYPED = 10_000  # values in a column that is typed in the model
_INDEX_PART = re.compile(r"`[^`]*`|\"[^\"]*\"|[^,\s][^,]*")


def parse(text: str) -> list[Statement]:
    if not isinstance(text, str):
        raise InputError(f"The model must be text, not {type(text).__name__}.")
    if len(text) > MAX_LENGTH:
        raise InputError(f"The model has {len(text):,} characters. Shorten it to {MAX_LENGTH:,} or fewer.")
    statements = [each for tokens in split(text) for each in _StatementParser(tokens).statements()]
    if not statements:
        raise InputError("The model is empty. Type one line for each name, such as y ~ normal(mu, sigma).")
    return statements


def _with_arrows_read(tokens: list[LineToken]) -> Iterator[LineToken]:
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

    def __init__(self, tokens: list[LineToken]) -> None:
        if len(tokens) > 1 and tokens[-1][:2] == ("symbol", ","):
            tokens = tokens[:-1]
        self.tokens = [*_with_arrows_read(tokens), LineToken("end", "", tokens[-1].line)]
        self.at = 0
        self.depth = 0

    @property
    def next(self) -> LineToken:
        return self.tokens[self.at]

    def take(self) -> LineToken:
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

    def column(self) -> TypedColumn:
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
        return TypedColumn("cells", cells=tuple(cells))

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
