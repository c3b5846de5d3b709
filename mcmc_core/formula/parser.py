"""Read a formula by recursive descent. Nothing in it is ever run as code."""

import math
from functools import reduce

from mcmc_core.base import InputError
from mcmc_core.formula.tokens import CONDITION_ADVICE, SUPERSCRIPTS, Token, point_at, tokenise
from mcmc_core.formula.tree import (
    COMPARISONS,
    CONSTANTS,
    FUNCTIONS,
    VARIABLES,
    Node,
    apply,
    fold,
    holds,
    number,
)

MAX_LENGTH = 500
MAX_DEPTH = 30
_CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|"}
_FROM_SUPERSCRIPT = str.maketrans("⁻" + SUPERSCRIPTS, "-0123456789")


def parse(formula: str) -> Node:
    """The tree of the formula as it was written."""
    if not isinstance(formula, str) or not formula.strip():
        raise InputError("Type a formula in x, or in x and y, such as exp(-x^2/2).")
    if len(formula) > MAX_LENGTH:
        raise InputError(f"The formula has {len(formula):,} characters. Shorten it to {MAX_LENGTH} or fewer.")
    return _Parser(formula).whole()


def variables(formula: str) -> tuple[str, ...]:
    """The formula's variables: x, or x and y."""
    tree = parse(formula)
    if not holds(tree, "x"):
        raise InputError("The formula has no x. Write it in x, or in x and y, such as exp(-x^2/2).")
    return VARIABLES if holds(tree, "y") else VARIABLES[:1]


def constant(text: str) -> float:
    """The value of a formula with no variable, such as 2pi."""
    tree = parse(text)
    value = fold(tree, lambda node, args: apply(node.op, *args) if args else node)[tree].value
    if value is None:
        raise InputError("A number is needed here, not a variable.")
    return value


def _may_be_a_factor(side: Node, outer: int) -> bool:
    """Whether a comparison's side is a product whose `outer` factor may be meant to lie outside it."""
    return side.op in ("*", "/") and holds(side.args[outer], *VARIABLES)


class _Parser:
    """One method for each level of precedence, loosest first."""

    def __init__(self, formula: str) -> None:
        self.formula = formula
        self.tokens = tokenise(formula)
        self.at = 0
        self.depth = 0
        self.open_brackets = [""]
        self.simplified: dict[Node, Node] = {}

    @property
    def next(self) -> Token:
        return self.tokens[self.at]

    def take(self) -> Token:
        self.at += 1
        return self.tokens[self.at - 1]

    def error(self, token: Token, cause: str, mend: str) -> InputError:
        return point_at(self.formula, token, cause, mend)

    def node(self, token: Token, op: str, *args: Node) -> Node:
        """A node, refused here if it is a constant that floats cannot hold."""
        node = Node(op, args)
        simple = self.simplified[node] = apply(op, *(self.simplified.get(arg, arg) for arg in args))
        if op == "/" and self.simplified.get(args[1], args[1]).value == 0:
            raise self.error(token, "Division by zero", "Change the divisor.")
        if simple.value is not None and not math.isfinite(simple.value):
            raise self.error(token, "A constant that is undefined or too large", "Keep it within ±1e308.")
        return node

    def whole(self) -> Node:
        tree = self.comparison()
        if self.next.kind != "end":
            raise self.stray()
        return tree

    def stray(self) -> InputError:
        if self.next.text == ",":
            is_condition = not self.open_brackets[1:] and any(
                token.text in COMPARISONS for token in self.tokens[self.at :]
            )
            mend = CONDITION_ADVICE if is_condition else "Write decimals with a point, as in 0.5."
            return self.error(self.next, "Unexpected comma", mend)
        if self.next.text in _CLOSERS.values():
            return self.error(self.next, "A closing bracket with no partner", "Remove it, or open one.")
        return self.error(self.next, "An operator is missing", "Put * or ^ before this.")

    def comparison(self) -> Node:
        left, tests = self.sum(), []
        while self.next.text in COMPARISONS:
            token, right = self.take(), self.sum()
            if not self.open_brackets[1:] and (_may_be_a_factor(left, 0) or _may_be_a_factor(right, 1)):
                mend = "Put the condition in brackets, as in exp(-x)*(x>0) or (x*y<1)."
                raise self.error(token, "It is unclear what is being compared", mend)
            tests.append(self.node(token, token.text, left, right))
            left = right
        return reduce(lambda a, b: Node("*", (a, b)), tests) if tests else left

    def sum(self) -> Node:
        left = self.product()
        while self.next.text in ("+", "-"):
            token = self.take()
            left = self.node(token, token.text, left, self.product())
        return left

    def product(self) -> Node:
        left, op = self.signed(), "*"
        while True:
            token = self.next
            if token.text in ("*", "/"):
                op = self.take().text
            elif not self.factor_follows():
                return left
            elif op == "/":
                mend = "Write a/(b*c) to divide by it, or a/b*c to multiply."
                raise self.error(token, "It is unclear whether this belongs to the divisor", mend)
            left = self.node(token, op, left, self.signed())

    def factor_follows(self) -> bool:
        """Whether multiplication is implied, as in 2x, 3(x+1) and x exp(-x)."""
        if self.next.text == "|":
            return self.open_brackets[-1] != "|"
        return self.next.kind == "name" or self.next.text in ("(", "[", "{", "sqrt")

    def signed(self) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise self.error(self.next, f"Nested more than {MAX_DEPTH} deep", "Simplify the formula.")
        if self.next.text in ("+", "-"):
            token, operand = self.take(), self.signed()
            result = self.node(token, "negate", operand) if token.text == "-" else operand
        else:
            result = self.power()
        self.depth -= 1
        return result

    def power(self) -> Node:
        base = self.atom()
        if self.next.kind == "superscript":
            token = self.take()
            return self.node(token, "^", base, self.number(token, token.text.translate(_FROM_SUPERSCRIPT)))
        if self.next.text != "^":
            return base
        token, exponent = self.take(), self.signed()
        last = self.tokens[self.at - 1]
        if self.factor_follows() and last.end == self.next.start and last.kind != "symbol":
            mend = "Write a^(b*c) if it does, or a^b*c if it does not."
            raise self.error(self.next, "It is unclear whether this belongs to the exponent", mend)
        return self.node(token, "^", base, exponent)

    def atom(self) -> Node:
        token = self.take()
        if token.kind == "number":
            return self.number(token, token.text)
        if token.text in VARIABLES or token.text in CONSTANTS:
            return Node(token.text, value=CONSTANTS.get(token.text))
        if token.text in FUNCTIONS:
            return self.call(token)
        if token.text in _CLOSERS:
            (inner,) = self.bracketed(token, commas=False)
            return self.node(token, "abs", inner) if token.text == "|" else inner
        raise self.error(token, "Something is missing", "A number, a variable or a bracket belongs here.")

    def number(self, token: Token, digits: str) -> Node:
        if not math.isfinite(float(digits)):
            raise self.error(token, "A number that is too large", "Keep it within ±1e308.")
        return number(float(digits))

    def call(self, name: Token) -> Node:
        if self.next.text not in ("(", "[", "{"):
            raise self.error(name, "A function without brackets", f"Write {name.text}(...).")
        takes_two = name.text in ("min", "max")
        args = self.bracketed(self.take(), commas=takes_two)
        if takes_two and len(args) != 2:
            raise self.error(name, "This function takes two values", f"Write {name.text}(a, b).")
        return self.node(name, name.text, *args)

    def bracketed(self, opener: Token, *, commas: bool) -> list[Node]:
        self.open_brackets.append(opener.text)
        items = [self.comparison()]
        while commas and self.next.text == ",":
            self.take()
            items.append(self.comparison())
        closer = _CLOSERS[opener.text]
        if self.next.kind == "end":
            raise self.error(opener, "A bracket that is never closed", f"Add the missing {closer}.")
        if self.next.text != closer:
            raise self.stray()
        self.take()
        self.open_brackets.pop()
        return items
