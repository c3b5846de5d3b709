"""Arithmetic that records itself, so that it can be differentiated and then run many times.

A `Value` stands for an array `(chain, width)`. Arithmetic on constants is done at once, so all that
depends on the data alone is computed once, and a graph of constants is simply an evaluation.
"""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.expressions.kernels import KERNELS, ON_CONSTANTS

Operand: TypeAlias = "Value | float | Array"

FLOOR = -1e30  # a sum of many still fits in single precision
_SMALL_MATRIX = 2000  # entries: below this, a matrix product is the quickest way to sum by group
_ALWAYS_POSITIVE = {"exp", "inv_logit", "Phi", "square", "abs", "sqrt", "softplus", "cosh"}


class Value:
    """An `op` on `args`. A "constant" holds its `array`; an "input" is given when the graph is run."""

    __slots__ = ("args", "array", "known", "number", "op", "positive", "width")
    __array_ufunc__ = None  # makes array * value call __rmul__

    def __init__(self, op: str, args: tuple["Value", ...] = (), width: int = 1, array: Any = None) -> None:
        self.op, self.args, self.width, self.array = op, args, width, array
        self.known = op == "constant"
        self.number = float(array) if self.known and array.ndim == 0 else None
        # True only if it is certain, which spares a check at every evaluation.
        self.positive = op in _ALWAYS_POSITIVE
        if self.known:
            self.positive = bool((array >= 0).all()) if self.number is None else self.number >= 0
        if op in ("+", "*", "/", "min", "take", "^"):
            self.positive = all(arg.positive for arg in args[: 1 if op == "^" else 2])

    def __add__(self, other: Operand) -> "Value":
        return _add(self, value(other))

    def __radd__(self, other: Operand) -> "Value":
        return _add(value(other), self)

    def __sub__(self, other: Operand) -> "Value":
        return _add(self, -value(other))

    def __rsub__(self, other: Operand) -> "Value":
        return _add(value(other), -self)

    def __mul__(self, other: Operand) -> "Value":
        return _multiply(self, value(other))

    def __rmul__(self, other: Operand) -> "Value":
        return _multiply(value(other), self)

    def __neg__(self) -> "Value":
        return self * -1.0

    def __truediv__(self, other: Operand) -> "Value":
        other = value(other)
        if other.known and not self.known:
            return self * apply("/", 1.0, other)
        factor, rest = _factored(self)
        return factor * apply("/", rest, other)

    def __rtruediv__(self, other: Operand) -> "Value":
        return value(other) / self


def value(operand: Operand) -> Value:
    if isinstance(operand, Value):
        return operand
    if isinstance(operand, float):  # nearly all are, and this is quicker
        return Value("constant", array=np.array(operand))
    array = np.asarray(operand, dtype=float)
    array = array.reshape(()) if array.size == 1 else np.atleast_2d(array)
    return Value("constant", width=array.shape[1] if array.ndim else 1, array=array)


def apply(op: str, *operands: Operand) -> Value:
    """An operation on each element."""
    args = tuple(map(value, operands))
    if all(arg.known for arg in args):
        with np.errstate(all="ignore"):
            return value(ON_CONSTANTS[op](*(arg.array for arg in args)))
    return Value(op, args, max(arg.width for arg in args))


def _factored(x: Value) -> tuple[float, Value]:
    """x as a number times the rest. Numbers are kept outermost, where they can merge or cancel.

    An extreme number stays where it was written, as its product with another might overflow.
    """
    if x.op == "*" and (factor := x.args[0].number) is not None and 1e-50 < abs(factor) < 1e50:
        return factor, x.args[1]
    return 1.0, x


def _add(a: Value, b: Value) -> Value:
    if a.number == 0 or b.number == 0:
        return b if a.number == 0 else a
    (a_factor, a_rest), (b_factor, b_rest) = _factored(a), _factored(b)
    if b_factor == -1:
        return apply("-", a, b_rest)
    return apply("-", b, a_rest) if a_factor == -1 else apply("+", a, b)


def _multiply(a: Value, b: Value) -> Value:
    if b.known and not a.known:
        a, b = b, a
    if a.known and b.known:
        return apply("*", a, b)
    (a_factor, a), (b_factor, b) = _factored(a), _factored(b)
    if not a.known:
        a, b = value(a_factor * b_factor), apply("*", a, b)
    elif b_factor != 1:
        a = a * b_factor
    if a.number in (0, 1):
        return b if a.number else a
    return apply("*", a, b)


def gated_product(a: Value, b: Value) -> Value:
    """a × b, which is 0 where either is, even if the other is undefined."""
    if a.number == 0 or b.number == 0:
        return value(0.0)
    return a * b if _is_finite_number(a) or _is_finite_number(b) else apply("gated *", a, b)


def gated_sum(a: Value, b: Value) -> Value:
    """The same on the log scale: a + b, which is −inf where either is."""
    return a + b if _is_finite_number(a) or _is_finite_number(b) else apply("gated +", a, b)


def _is_finite_number(x: Value) -> bool:
    return x.number is not None and math.isfinite(x.number)


def square(x: Value) -> Value:
    factor, rest = _factored(x)
    return factor * factor * apply("square", rest)


def power(base: Value, exponent: Value) -> Value:
    if exponent.number in (1, 2):
        return base if exponent.number == 1 else square(base)
    return apply("^", base, exponent)


def softplus(x: Value) -> Value:
    """log(1 + exp(x)), without overflow."""
    return apply("softplus", x, apply("exp", apply("min", x, 40.0)))


def log(x: Value, depth: int = 0) -> Value:
    """The logarithm, which undoes an exp or a link on paper, where nothing overflows."""
    if x.op == "exp":
        return x.args[0]
    if x.op == "inv_logit":
        return x.args[0] - softplus(x.args[0])
    if x.op == "Phi":
        return apply("log_Phi", x.args[0])
    if x.op == "gamma" and x.args[0].positive:
        return apply("log_gamma", x.args[0])
    if x.op == "take" and depth < 2:
        return take(log(x.args[0], depth + 1), x.args[1].array)
    if x.op == "*" and depth < 2 and all(np.all(a.array > 0) if a.known else a.positive for a in x.args):
        return log(x.args[0], depth + 1) + log(x.args[1], depth + 1)
    return apply("log", x)


def log1m(x: Value) -> Value:
    """log(1 − x)."""
    if x.op == "inv_logit":
        return -softplus(x.args[0])
    if x.op == "Phi":
        return apply("log_Phi", -x.args[0])
    if x.op == "take" and x.args[0].op in ("inv_logit", "Phi"):
        return take(log1m(x.args[0]), x.args[1].array)
    return apply("log1p", -x)


def log1m_exp(x: Value) -> Value:
    """log(1 − exp(x))."""
    return log(-apply("expm1", x))


def floored(x: Value, floor: float = FLOOR) -> Value:
    """A log density with a floor in place of −inf and NaN, so that it can be multiplied by 0."""
    return apply("floored", x, floor)


def unfloored(x: Value) -> Value:
    return x + apply("require_positive", x - FLOOR / 2)


def _structural(op: str, x: Value, setting: Any, width: int) -> Value:
    if x.known:
        return value(KERNELS[op](np.atleast_2d(x.array), setting))
    return Value(op, (x, Value("constant", array=setting)), width)


def take(x: Value, index: Indices) -> Value:
    """The elements of x at these positions."""
    if x.width == 1 or np.array_equal(index, np.arange(x.width)):
        return x
    return _structural("take", x, index, len(index))


def matmul(x: Value, matrix: Array) -> Value:
    if x.width < len(matrix):  # x has one element, which stands for all
        return x * value(matrix.sum(axis=0))
    factor, rest = _factored(x)
    if len(matrix) == 1:
        return x * value(matrix[0])
    if rest.op == "*" and rest.args[0].known and len(rest.args[0].array) == 1:
        return matmul(rest.args[1], factor * rest.args[0].array.T * matrix)
    return _structural("matmul", rest, np.ascontiguousarray(factor * matrix), matrix.shape[1])


def join(parts: Sequence[Value]) -> Value:
    """Single numbers side by side."""
    return parts[0] if len(parts) == 1 else Value("join", tuple(parts), len(parts))


def sum_by_group(x: Value, index: Indices, groups: int) -> Value:
    """For each group, the sum of the elements of x whose `index` names it."""
    if x.width == 1:
        return x * np.bincount(index, minlength=groups).astype(float)
    if len(index) * groups <= _SMALL_MATRIX:
        return matmul(x, (index[:, None] == np.arange(groups)).astype(float))
    order = np.argsort(index, kind="stable")
    present, starts = np.unique(index[order], return_index=True)
    sums = _structural("sum_runs", take(x, order), starts, len(present))
    if len(present) == groups:
        return sums
    places = np.searchsorted(present, np.arange(groups)).clip(max=len(present) - 1)
    return take(sums, places) * value(1.0 * (present[places] == np.arange(groups)))


def log_sum(x: Value, runs: int) -> Value:
    """x is cut into equally long `runs`. For each place in a run, log Σ exp over the runs."""
    return _structural("log_sum", x, np.array(runs), x.width // runs)


def total(x: Value, weights: Array, depth: int = 0) -> Value:
    """Σ weight × element. The sum is moved inwards where that leaves less to do for every row."""
    if x.width == 1:
        return x * float(weights.sum())
    if not x.known and depth < 8:
        a, b = x.args[0] if x.args else x, x.args[-1] if x.args else x
        if x.op in ("+", "-"):
            left, right = total(a, weights, depth + 1), total(b, weights, depth + 1)
            return left + right if x.op == "+" else left - right
        if x.op == "*" and a.known:
            return total(b, weights * a.array.ravel(), depth + 1)
        if x.op == "*" and 1 in (a.width, b.width):
            return a * total(b, weights, depth + 1) if a.width == 1 else b * total(a, weights, depth + 1)
        if x.op == "/" and b.width == 1:
            return total(a, weights, depth + 1) / b
        if x.op == "matmul":
            return total(a, b.array @ weights, depth + 1)
        if x.op == "take" and len(np.unique(b.array)) == a.width:
            return total(a, np.bincount(b.array, weights).astype(float), depth + 1)
    return matmul(x, weights[:, None])
