"""Read a formula by recursive descent. Nothing in it is ever run as code."""

import math
from collections.abc import Mapping
from functools import reduce

from mcmc_core.base import InputError
from mcmc_core.expressions.functions import COMPARISONS, FUNCTIONS
from mcmc_core.expressions.graph import Value
from mcmc_core.expressions.tree import Node, number
from mcmc_core.formulas.ambiguity import may_be_a_factor, may_extend_exponent
from mcmc_core.formulas.densities import VARIABLES, density_call, density_names
from mcmc_core.formulas.lowering import CONSTANTS, lowered
from mcmc_core.formulas.names import OPENERS, find_variables
from mcmc_core.formulas.tokens import CONDITION_ADVICE, NO_EQUALS, SUPERSCRIPTS, Token, point_at, tokenise

MAX_LENGTH = 500
MAX_DEPTH = 30
_CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|"}
_FROM_SUPERSCRIPT = str.maketrans("⁻" + SUPERSCRIPTS, "-0123456789")


def parse(formula: str, names: tuple[str, ...] = ()) -> Node:
    """The tree of the formula as it was written. `names` are the variables that it shares with others."""
    parser = _FormulaParser(formula)
    parser.names = names or parser.names
    return parser.whole()


def parse_with_text(formula: str) -> tuple[Node, Mapping[Node, str]]:
    """The tree, and the typed text of each of its terms and factors."""
    parser = _FormulaParser(formula)
    return parser.whole(), parser.texts


def variables(formula: str, *, may_be_constant: bool = False) -> tuple[str, ...]:
    """The names of the formula's one or two variables, in order of appearance, but x before y."""
    parser = _FormulaParser(formula)
    parser.whole()
    if not parser.names and not may_be_constant:
        raise InputError("The formula has no variable, as x is in exp(-x^2/2). pi and e are constants.")
    return parser.names


def constant(text: str) -> float:
    """The value of a formula with no variable, such as 2pi."""
    parser = _FormulaParser(text)
    value = parser.graph(parser.whole()).number
    if parser.names or value is None:
        raise InputError("A number is needed here, not a variable.")
    return value


def bound(text: str) -> float:
    """A constant, or infinity of either sign."""
    word = text.strip().lower().replace("−", "-")
    if word.lstrip("+-") in ("inf", "infinity", "∞"):
        return -math.inf if word.startswith("-") else math.inf
    return constant(text)


class UnclearExponentError(InputError):
    """`span` places the exponent in the formula."""

    span: tuple[int, int]


class _FormulaParser:
    """One method for each level of precedence, loosest first."""

    def __init__(self, formula: str) -> None:
        if not isinstance(formula, str) or not formula.strip():
            raise InputError("Type a formula in one or two variables, such as exp(-x^2/2).")
        if len(formula) > MAX_LENGTH:
            raise InputError(f"The formula has {len(formula):,} characters. Shorten it to {MAX_LENGTH}.")
        self.formula = formula
        self.tokens = tokenise(formula)
        self.names = find_variables(formula, self.tokens)
        self.at = 0
        self.depth = 0
        self.open_brackets = [""]
        self.graphs: dict[Node, Value] = {}
        self.texts: dict[Node, str] = {}
        # Powers whose exponent has no brackets, and where it starts, by the token that follows them.
        self.bare_powers: dict[Token, tuple[Node, int]] = {}

    @property
    def next(self) -> Token:
        return self.tokens[self.at]

    def take(self) -> Token:
        self.at += 1
        return self.tokens[self.at - 1]

    def error(self, token: Token, cause: str, advice: str) -> InputError:
        return point_at(self.formula, token, cause, advice)

    def node(self, token: Token, op: str, *args: Node) -> Node:
        """A node, refused here if it is a constant that floats cannot hold."""
        node = Node(op, args)
        if op == "/" and self.graph(args[1]).number == 0:
            raise self.error(token, "Division by zero", "Change the divisor.")
        if not math.isfinite(self.graph(node).number or 0):
            raise self.error(token, "A constant that is undefined or too large", "Keep it within ±1e308.")
        return node

    def graph(self, node: Node) -> Value:
        """In a graph, the constant parts are worked out."""
        if node not in self.graphs:
            self.graphs[node] = lowered(node, [self.graph(arg) for arg in node.args])
        return self.graphs[node]

    def typed_from(self, first: Token, node: Node) -> Node:
        self.texts[node] = self.formula[first.start : self.tokens[self.at - 1].end]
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
            advice = CONDITION_ADVICE if is_condition else "Write decimals with a point, as in 0.5."
            return self.error(self.next, "Unexpected comma", advice)
        if self.next.text in _CLOSERS.values():
            return self.error(self.next, "A closing bracket with no partner", "Remove it, or open one.")
        return self.error(self.next, "An operator is missing", "Put * or ^ before this.")

    def comparison(self) -> Node:
        left, tests = self.sum(), []
        while self.next.text in COMPARISONS:
            token, right = self.take(), self.sum()
            if not self.open_brackets[1:] and (may_be_a_factor(left, 0) or may_be_a_factor(right, 1)):
                advice = "Put the condition in brackets, as in exp(-x)*(x>0) or (x*y<1)."
                raise self.error(token, "It is unclear what is being compared", advice)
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
        first, left, op = self.next, self.signed(), "*"
        while True:
            token = self.next
            if token.text in ("*", "/"):
                op = self.take().text
            elif not self.factor_follows():
                return self.typed_from(first, left)
            elif op == "/":
                advice = "Write a/(b*c) to divide by it, or a/b*c to multiply."
                raise self.error(token, "It is unclear whether this belongs to the divisor", advice)
            factor = self.signed()
            if token in self.bare_powers:
                self.check_exponent(token, factor)
            left = self.node(token, op, left, factor)

    def check_exponent(self, op: Token, factor: Node) -> None:
        power, start = self.bare_powers[op]
        if may_extend_exponent(power, op.text, factor, in_brackets=bool(self.open_brackets[1:])):
            advice = f"Write a^(b{op.text}c) if it does, or a^(b){op.text}c if it does not."
            cause = "It is unclear whether this belongs to the exponent"
            error = UnclearExponentError(str(self.error(op, cause, advice)))
            error.span = start, op.start
            raise error

    def factor_follows(self) -> bool:
        """Whether multiplication is implied, as in 2x, 3(x+1) and x exp(-x)."""
        if self.next.text == "|":
            return self.open_brackets[-1] != "|"
        return self.next.kind == "name" or self.next.text in (*OPENERS, "sqrt")

    def signed(self) -> Node:
        first = self.next
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise self.error(self.next, f"Nested more than {MAX_DEPTH} deep", "Simplify the formula.")
        if self.next.text in ("+", "-"):
            token, operand = self.take(), self.signed()
            result = self.node(token, "negate", operand) if token.text == "-" else operand
        else:
            result = self.power()
        self.depth -= 1
        return self.typed_from(first, result)

    def power(self) -> Node:
        base = self.atom()
        if self.next.kind == "superscript":
            token = self.take()
            return self.node(token, "^", base, self.number(token, token.text.translate(_FROM_SUPERSCRIPT)))
        if self.next.text != "^":
            return base
        token, first, exponent = self.take(), self.next, self.signed()
        last = self.tokens[self.at - 1]
        if self.factor_follows() and last.end == self.next.start and last.kind != "symbol":
            advice = "Write a^(b*c) if it does, or a^b*c if it does not."
            raise self.error(self.next, "It is unclear whether this belongs to the exponent", advice)
        power = self.node(token, "^", base, exponent)
        if first.text not in OPENERS and self.next.text in ("*", "/"):
            self.bare_powers[self.next] = power, first.start
        return power

    def atom(self) -> Node:
        token = self.take()
        if token.kind == "number":
            return self.number(token, token.text)
        if token.kind == "keyword":
            raise self.error(token, "Only densities such as dnorm take named arguments, not this", NO_EQUALS)
        if token.text in self.names:
            return Node(VARIABLES[self.names.index(token.text)])
        if token.text in CONSTANTS:
            return Node(token.text, value=CONSTANTS[token.text])
        if token.text in FUNCTIONS or token.text in density_names():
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
        if self.next.text not in OPENERS:
            raise self.error(name, "A function without brackets", f"Write {name.text}(...).")
        if name.text in density_names():
            return self.density(name)
        takes_two = FUNCTIONS[name.text].arity == 2
        args = self.bracketed(self.take(), commas=takes_two)
        if takes_two and len(args) != 2:
            raise self.error(name, "This function takes two values", f"Write {name.text}(a, b).")
        return self.node(name, name.text, *args)

    def density(self, name: Token) -> Node:
        opener, given, is_log = self.take(), [], False
        self.open_brackets.append(opener.text)
        while True:
            keyword = self.take().text if self.next.kind == "keyword" else None
            if keyword == "log":
                is_log = self.truth_value()
            else:
                given.append((keyword, self.comparison()))
            if self.next.text != ",":
                break
            self.take()
        self.close(opener)
        try:
            node = density_call(name.text, given, self.graph)
        except InputError as error:
            raise self.error(name, "A density with wrong arguments", str(error)) from None
        return self.node(name, "log", node) if is_log else node

    def truth_value(self) -> bool:
        if self.next.kind != "truth":
            raise self.error(self.next, "Neither TRUE nor FALSE", "Write log=TRUE, or leave log out.")
        return self.take().text.startswith("t")

    def bracketed(self, opener: Token, *, commas: bool) -> list[Node]:
        self.open_brackets.append(opener.text)
        items = [self.comparison()]
        while commas and self.next.text == ",":
            self.take()
            items.append(self.comparison())
        self.close(opener)
        return items

    def close(self, opener: Token) -> None:
        closer = _CLOSERS[opener.text]
        if self.next.kind == "end":
            raise self.error(opener, "A bracket that is never closed", f"Add the missing {closer}.")
        if self.next.text != closer:
            raise self.stray()
        self.take()
        self.open_brackets.pop()
