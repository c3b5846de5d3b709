"""Expression trees, the operations that they may hold, and their evaluation."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from mcmc_core.base import Array
from mcmc_core.numerics.distributions import special

T = TypeVar("T")

# A tree calls its first variable x and its second y, whatever names were typed.
VARIABLES = ("x", "y")
CONSTANTS = {"pi": np.pi, "e": np.e}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "exp": np.exp,
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "sign": np.sign,
    "floor": np.floor,
    "ceil": np.ceil,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "asin": np.arcsin,
    "acos": np.arccos,
    "atan": np.arctan,
    "sinh": np.sinh,
    "cosh": np.cosh,
    "tanh": np.tanh,
    "erf": lambda a: special().erf(a),
    "gamma": lambda a: special().gamma(a),
    "min": np.minimum,
    "max": np.maximum,
}
COMPARISONS: dict[str, Callable[..., Any]] = {
    "<": lambda a, b: 1.0 * (a < b),
    "<=": lambda a, b: 1.0 * (a <= b),
    ">": lambda a, b: 1.0 * (a > b),
    ">=": lambda a, b: 1.0 * (a >= b),
}
OPERATIONS: dict[str, Callable[..., Any]] = {
    **FUNCTIONS,
    **COMPARISONS,
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "negate": np.negative,
    # The rest cannot be typed. A gated product is zero where a factor is, even if the other is undefined.
    "gated *": lambda a, b: np.where((a == 0) | (b == 0), 0.0, a * b),
    "gated +": lambda a, b: np.where(np.fmin(a, b) == -np.inf, -np.inf, a + b),
    "logaddexp": np.logaddexp,
    "log1p": np.log1p,
    "log abs": lambda a: np.log(np.abs(a)),
    "log gamma": lambda a: special().gammaln(a),
    "log beta": lambda a, b: special().betaln(a, b),
    "digamma": lambda a: special().digamma(a),
    "offset": lambda a, b: np.maximum(np.maximum(a, b), -1e300),
}


@dataclass(frozen=True, eq=False)
class Node:
    """An operation on `args`, or a leaf: a variable, a named constant, or a "number" with its `value`."""

    op: str
    args: tuple["Node", ...] = ()
    value: float | None = None

    def __add__(self, other: "Node | float") -> "Node":
        return apply("+", self, _as_node(other))

    def __sub__(self, other: "Node | float") -> "Node":
        return apply("-", self, _as_node(other))

    def __mul__(self, other: "Node | float") -> "Node":
        return apply("*", self, _as_node(other))

    def __truediv__(self, other: "Node | float") -> "Node":
        return apply("/", self, _as_node(other))

    def __neg__(self) -> "Node":
        return apply("negate", self)


def _as_node(value: Node | float) -> Node:
    return value if isinstance(value, Node) else number(value)


def number(value: float) -> Node:
    return Node("number", value=float(value))


def apply(op: str, *args: Node) -> Node:
    """A new node, with arithmetic on known values, on 0 and on 1 done at once."""
    values = [arg.value for arg in args]
    if None not in values:
        with np.errstate(all="ignore"):
            return number(OPERATIONS[op](*np.array(values)))
    match op, values:
        case ("*" | "gated *", [0, _] | [_, 0]) | ("/", [0, _]):
            return number(0)
        case ("+" | "-" | "gated +", [_, 0]) | ("*" | "gated *" | "/" | "^", [_, 1]):
            return args[0]
        case ("+" | "gated +", [0, _]) | ("*" | "gated *", [1, _]):
            return args[1]
        case "-", [0, _]:
            return apply("negate", args[1])
        case "^", [_, 2]:
            return Node("*", (args[0], args[0]))
    return Node(op, args)


def walk(*roots: Node) -> Iterator[Node]:
    """Every node once, after its arguments."""
    seen: set[Node] = set()
    stack = list(roots)
    while stack:
        if waiting := [arg for arg in stack[-1].args if arg not in seen]:
            stack += waiting
        elif (node := stack.pop()) not in seen:
            seen.add(node)
            yield node


def fold(root: Node, rule: Callable[[Node, list[T]], T]) -> dict[Node, T]:
    """The result of `rule(node, results of its arguments)` at every node."""
    results: dict[Node, T] = {}
    for node in walk(root):
        results[node] = rule(node, [results[arg] for arg in node.args])
    return results


def holds(root: Node, *ops: str) -> bool:
    return any(node.op in ops for node in walk(root))


class Program:
    """Trees flattened into a list of numpy calls, in which a repeated part is computed once."""

    def __init__(self, roots: Sequence[Node]) -> None:
        self._initial: list[Any] = [None] * len(VARIABLES)
        self.steps: list[tuple[int, Callable[..., Any], int, int | None]] = []
        known: dict[tuple[object, ...], int] = {(name, None): i for i, name in enumerate(VARIABLES)}
        slots: dict[Node, int] = {}
        for node in walk(*roots):
            inputs = [slots[arg] for arg in node.args]
            slots[node] = known.setdefault((node.op, node.value, *inputs), len(self._initial))
            if slots[node] == len(self._initial):
                self._initial.append(None if inputs else np.array(node.value))
                if inputs:
                    second = inputs[1] if len(inputs) == 2 else None
                    self.steps.append((slots[node], OPERATIONS[node.op], inputs[0], second))
        self._outputs = [slots[root] for root in roots]

    def __call__(self, points: Array) -> list[Array]:
        """The value of each tree at `points (n, dim)`. A constant tree gives a scalar."""
        slots = self._initial.copy()
        slots[0], slots[1] = points[:, 0], points[:, -1]
        with np.errstate(all="ignore"):
            for out, operation, a, b in self.steps:
                slots[out] = operation(slots[a]) if b is None else operation(slots[a], slots[b])
        return [slots[out] for out in self._outputs]

    def perturbed(self, points: Array, rng: np.random.Generator, size: float) -> list[Array]:
        """The same, with a relative error of about `size` at every step, to show what rounding can do."""
        slots = self._initial.copy()
        slots[0], slots[1] = points[:, 0], points[:, -1]
        with np.errstate(all="ignore"):
            for out, operation, a, b in self.steps:
                exact = operation(slots[a]) if b is None else operation(slots[a], slots[b])
                slots[out] = exact * (1 + size * rng.standard_normal(len(points)))
        return [slots[out] for out in self._outputs]
