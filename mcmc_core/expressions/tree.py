"""Expressions as they were typed, and ways through them that serve for graphs too."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, Self, TypeVar


@dataclass(frozen=True, eq=False)
class Node:
    """An operation on `args`, or a leaf: a name, or a constant with its `value`."""

    op: str
    args: tuple["Node", ...] = ()
    value: float | None = None


def number(value: float) -> Node:
    return Node("number", value=float(value))


class Branching(Protocol):
    @property
    def op(self) -> str: ...
    @property
    def args(self) -> Sequence[Self]: ...


Part = TypeVar("Part", bound=Branching)
Result = TypeVar("Result")


def walk(*roots: Part) -> list[Part]:
    """Every part once, after its arguments."""
    done: dict[Part, None] = {}
    stack = list(roots)
    while stack:
        if waiting := [arg for arg in stack[-1].args if arg not in done]:
            stack += waiting
        else:
            done[stack.pop()] = None
    return list(done)


def fold(root: Part, rule: Callable[[Part, list[Result]], Result]) -> Result:
    """`rule(part, results of its arguments)`, from the leaves up to the root."""
    results: dict[Part, Result] = {}
    for part in walk(root):
        results[part] = rule(part, [results[arg] for arg in part.args])
    return results[root]


def holds(root: Branching, *ops: str) -> bool:
    return any(part.op in ops for part in walk(root))
