import math
import operator
import re

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from mcmc_core.base import InputError
from mcmc_core.expressions.functions import FUNCTIONS
from mcmc_core.expressions.gradient import derivative
from mcmc_core.expressions.program import Program
from mcmc_core.expressions.tree import fold
from mcmc_core.formulas import typeset
from mcmc_core.formulas.logs import log_form
from mcmc_core.formulas.lowering import INPUTS, at_points, lowered
from mcmc_core.formulas.parser import parse

POINT = X, Y = 0.7310585, -1.3132617
seeded = settings(derandomize=True, max_examples=400, deadline=None, database=None)


def evaluate(graph, point=POINT):
    return at_points(Program(INPUTS, [graph]), np.array([point]))[0].item()


# Random expressions, each as (text with the fewest brackets, precedence, value by Python's own `math`).
UNARY = {name: getattr(math, name) for name in FUNCTIONS if hasattr(math, name)} | {"abs": abs}
BINARY = {
    ">": (0, operator.gt),
    "+": (1, operator.add),
    "-": (1, operator.sub),
    "*": (2, operator.mul),
    "/": (2, operator.truediv),
    "^": (4, math.pow),
    "**": (4, math.pow),
}


def checked(function, *values):
    try:
        result = float(function(*values))
    except (ArithmeticError, ValueError):
        result = math.nan
    assume(result == 0 or 1e-4 < abs(result) < 1e4)
    return result


def held(part, level):
    return part[0] if part[1] >= level else f"({part[0]})"


def binary(op, a, b):
    level, function = BINARY[op]
    left, right = {0: (1, 1), 4: (5, 3)}.get(level, (level, level + 1))
    return f"{held(a, left)} {op} {held(b, right)}", level, checked(function, a[2], b[2])


def grow(parts):
    return st.one_of(
        st.builds(binary, st.sampled_from(list(BINARY)), parts, parts),
        st.builds(
            lambda f, a: (f"{f}({a[0]})", 5, checked(UNARY[f], a[2])), st.sampled_from(list(UNARY)), parts
        ),
        st.builds(lambda a: (f"-{held(a, 3)}", 3, -a[2]), parts),
        st.builds(lambda a, b: (f"max({a[0]}, {b[0]})", 5, max(a[2], b[2])), parts, parts),
    )


LEAVES = {"x": X, "y": Y, "pi": math.pi, "e": math.e, "2": 2.0, "3": 3.0, ".37": 0.37, "1.1e-1": 0.11}
expressions = st.recursive(st.sampled_from([(k, 5, v) for k, v in LEAVES.items()]), grow, max_leaves=7)


@seeded
@given(expressions)
def test_the_tree_and_its_log_form_agree_with_an_independent_evaluation(expression):
    text, expected = held(expression, 1), expression[2]
    text += " + 0*(x+y)"  # with y alone, y would be the first variable
    try:
        tree = parse(text)
    except InputError as error:
        assume("belongs to the exponent" not in str(error))
        raise
    form = log_form(tree)
    assert evaluate(fold(tree, lowered)) == pytest.approx(expected, rel=1e-7, abs=1e-9)
    assert evaluate(form.sign) * math.exp(evaluate(form.log)) == pytest.approx(expected, rel=1e-7, abs=1e-9)
    assert typeset(text).count(r"\left") == typeset(text).count(r"\right")


@seeded
@given(st.text("xye0129.+-*/^()[]|<=>, √²"))
def test_any_text_is_read_or_refused_in_words(text):
    try:
        assert typeset(text)
    except InputError as error:
        assert str(error).endswith((".", "?"))


@pytest.mark.parametrize(
    "text",
    [
        *(f"3 + {name}(x/2)*y" for name in UNARY),
        *(
            "x^y",
            "(y^3)^2/(1+x)",
            "2^x - y",
            "min(x, y^2)",
            "max(x, y^2)",
            "max(exp(x), exp(y))",
            "cosh(x*y)",
            "log(1 + x/y^2)",
        ),
        *("gamma(x)", "exp(x) + exp(x*y)", "exp(-y) - x*exp(x)", "(x>1)*sqrt(x-1) + (x<1)*exp(x*y)"),
    ],
)
def test_the_gradient_of_the_log_matches_differences(text):
    tree = parse(text)
    for variable, step in zip(INPUTS, 1e-6 * np.eye(2), strict=True):
        form = log_form(tree)
        rise = math.log(evaluate(form.value, POINT + step) / evaluate(form.value, POINT - step))
        assert evaluate(derivative(form.log, variable)) == pytest.approx(rise / 2e-6, abs=1e-6)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2x", 2 * X),
        ("3x^2", 3 * X**2),
        ("x(1-x)(2+y)", X * (1 - X) * (2 + Y)),
        ("x^2 exp(-x)", X**2 * math.exp(-X)),
        ("e^(-x)sin(y)", math.exp(-X) * math.sin(Y)),
        ("2e^-x^2", 2 * math.exp(-(X**2))),
        ("e^(-x^2)/2 + x^2/2", math.exp(-(X**2)) / 2 + X**2 / 2),
        ("e^-x/(1+e^-x)^2", math.exp(-X) / (1 + math.exp(-X)) ** 2),
        ("10^-3*e^-x^2/sqrt(pi)*x^-2*3", 0.003 * math.exp(-(X**2)) / math.sqrt(math.pi) / X**2),
        ("2e-1x", 0.2 * X),
        ("2^3^2*x", 512 * X),
        ("2|y| + ||y|-3| + x", 3 + abs(Y) + X),
        ("0<x<=1", 1),
        ("x^3*e^-x/gamma(4)", X**3 * math.exp(-X) / 6),
        ("e^-2*exp(-x^2)", math.exp(-2 - X**2)),
        ("x<y<1", 0),
        ("2xy - yx", X * Y),
        ("xe^-x + yexp(x)", X * math.exp(-X) + Y * math.exp(X)),
        ("ｅｘｐ（−½𝑥ˆ2）", math.exp(-(X**2) / 2)),
        (" EXP{−X²÷2}·√(2π)\n", math.exp(-(X**2) / 2) * math.sqrt(2 * math.pi)),
        ("ln[x] × x⁻²", math.log(X) / X**2),
    ],
)
def test_formulas_are_read_as_people_write_them(text, expected):
    assert evaluate(fold(parse(text), lowered)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("exq(-x^2)", "»exq«(-x^2)  Did you mean exp?"),
        ("exp(-xpi)", "Did you mean x*pi?"),
        ("ex(-x^2)", "Did you mean exp?"),
        ("exp(-x2)", "Did you mean x^2?"),
        ("exp(-x)*x>0", "Put the condition in brackets"),
        ("0<x<1*x^2", "Put the condition in brackets"),
        ("x*exp(-x), x>0", "Multiply by a condition"),
        ("exp(-x) for x>0", "Multiply by a condition"),
        ("exp(-0,5*x)*(x>0)", "decimals with a point"),
        ("sinx", "Did you mean sin(x)?"),
        ("exp(-x^2-y^2-z^2)", "Too many variables at character 14:  exp(-x^2-y^2-»z«^2)"),
        ("exp(-x^2", "never closed at character 4"),
        ("exp(-x^2))", "no partner at character 10"),
        ("x^", "missing at the end"),
        ("x * * 2", "x * »*« 2"),
        ("x 2", "operator is missing"),
        ("1/2x", "belongs to the divisor"),
        ("exp(-x^2/2(1+y))", "belongs to the divisor"),
        *(
            (text, "belongs to the exponent")
            for text in (
                "e^-2x",
                "e^-x^2/2",
                "e^-(x-1)^2 / (2*3^2)",
                "e^-|x|*3",
                "e^-0.5*x^2",
                "(1+x^2)^-3/2",
                "1/(1+x^2)^3/2",
            )
        ),
        ("exp(-0,5*x)", "decimals with a point"),
        ("dbinom(10, 7, x)", "more successes than its size, 7"),
        ("sin x", "without brackets"),
        ("max(x)", "two values"),
        ("y = x", "no equals sign"),
        ("E[x^2]", "leave E out"),
        ("x*e(-x)", "write exp("),
        ("x/(1-1)", "Division by zero"),
        ("x.real", "»."),
        ("__import__(x)", "do not use"),
        ("9^9^9^9", "too large"),
        ("1e999*x", "too large"),
        pytest.param("(" * 5000 + "x" + ")" * 5000, "10,001 characters", id="5000 brackets"),
        pytest.param("(" * 200 + "x" + ")" * 200, "Nested more than", id="200 brackets"),
        pytest.param("-" * 400 + "x", "Nested more than", id="400 signs"),
        ("  ", "Type a formula"),
        (None, "Type a formula"),
    ],
)
def test_a_mistake_is_pointed_at(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        parse(text)


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("-x^4 + 3*x^2", r"-x^{4} + 3\,x^{2}"),
        ("(-x)^2 - (1 - x)", r"\left(-x\right)^{2} - \left(1 - x\right)"),
        ("θ₁^2 * log_s", r"{\theta}_{1}^{2}\,\mathit{log\_s}"),
        ("dexp(t, 2)", r"\operatorname{dexp}\!\left(t, \mathrm{rate}{=}2\right)"),
        ("(x/2)^2", r"\left(\frac{x}{2}\right)^{2}"),
        ("2*(1/3)*4", r"2 \cdot \frac{1}{3} \cdot 4"),
        ("(x>=0)/1e-6", r"\frac{\mathbf{1}\!\left[x \ge  0\right]}{10^{-6}}"),
    ],
)
def test_the_echo_keeps_the_brackets_that_matter(text, latex):
    assert typeset(text) == latex
