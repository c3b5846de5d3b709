"""A graph flattened into a list of numpy calls, in which a repeated part is computed once."""

import copy
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any

import numpy as np

from mcmc_core.base import Array, InputError
from mcmc_core.expressions.graph import Value
from mcmc_core.expressions.kernels import KERNELS
from mcmc_core.expressions.tree import walk

MAX_WORK = 40_000_000  # numbers computed for one point
_BATCH = 64_000  # numbers in one array: larger ones leave the processor's cache

# The function, the slot of its result, and its arguments: one slot, two slots, or a getter of several.
_Step = tuple[Callable[..., Any], int, Any, Any]


class Program:
    """Maps arrays `(n, width)`, one for each input, to an array `(n, Σ widths)`: the outputs side by side.

    An input may have a single row, which then holds for all n. Set numpy's error state before calling.
    """

    def __init__(self, inputs: Sequence[Value], outputs: Sequence[Value], widths: Sequence[int] = ()) -> None:
        widths = widths or [output.width for output in outputs]
        self._initial: list[Any] = [None] * len(inputs)
        slots = {node: i for i, node in enumerate(inputs)}
        known: dict[tuple[object, ...], int] = {}
        steps = []
        self.work, widest = 0, 1
        for node in walk(*outputs):
            if node in slots:
                continue
            args = tuple(slots[arg] for arg in node.args)
            slots[node] = known.setdefault(_identity(node, args), len(self._initial))
            if slots[node] == len(self._initial):
                self._initial.append(node.array)
                if args:
                    steps.append((_kernel(node), slots[node], args))
                    self.work += node.width + (node.args[1].array.size // 16 if node.op == "matmul" else 0)
                    widest = max(widest, node.width)
        if self.work > MAX_WORK:
            raise InputError(
                "This model takes too much arithmetic for so many rows. Use fewer terms or rows."
            )
        ends = np.cumsum(widths).tolist()
        self._steps, renamed = _reusing_slots(steps, {slots[node] for node in outputs})
        self._outputs = [
            (renamed.get(slots[node], slots[node]), slice(end - width, end))
            for node, end, width in zip(outputs, ends, widths, strict=True)
        ]
        self._width, self._batch = sum(widths), max(_BATCH // widest, 1)
        self.calls = len(steps)

    def __call__(self, inputs: Sequence[Array]) -> Array:
        n = len(inputs[0])
        result = np.empty((n, self._width))
        if n <= self._batch:
            self._fill(result, inputs)
        else:
            for start in range(0, n, self._batch):
                rows = slice(start, start + self._batch)
                self._fill(result[rows], [given[rows] if len(given) > 1 else given for given in inputs])
        return result

    def each(self, inputs: Sequence[Array]) -> list[Array]:
        """The outputs one by one. A graph of operations on each element takes inputs of any shape."""
        slots = self._run(inputs)
        return [slots[slot] for slot, _ in self._outputs]

    def altered(self, alter: Callable[[Array], Array]) -> "Program":
        """The same program, with `alter` applied to the result of every step."""
        twin = copy.copy(self)
        twin._steps = [(lambda *args, f=f: alter(f(*args)), out, a, b) for f, out, a, b in self._steps]
        return twin

    def in_single_precision(self) -> "Program":
        """The same program, for inputs of float32. numpy's exp and log are then several times quicker."""
        twin = copy.copy(self)
        twin._initial = [
            x.astype(np.float32) if x is not None and x.dtype == float else x for x in self._initial
        ]
        return twin

    def _fill(self, result: Array, inputs: Sequence[Array]) -> None:
        slots = self._run(inputs)
        for slot, place in self._outputs:
            result[:, place] = slots[slot]

    def _run(self, inputs: Sequence[Array]) -> list[Array]:
        slots = self._initial.copy()
        slots[: len(inputs)] = inputs
        for kernel, out, a, b in self._steps:
            if b is None:
                slots[out] = kernel(slots[a])
            elif a is None:
                slots[out] = kernel(*b(slots))
            else:
                slots[out] = kernel(slots[a], slots[b])
        return slots


def _identity(node: Value, args: tuple[int, ...]) -> tuple[object, ...]:
    if not node.known:
        return node.op, *args
    array = node.array
    return (array.dtype, array.shape, array.tobytes()) if array.size <= 10_000 else (id(array),)


def _kernel(node: Value) -> Callable[..., Any]:
    if node.op == "take" and node.width == 1:
        first = int(node.args[1].array[0])
        return lambda a, _: a[:, first : first + 1]
    return KERNELS[node.op]


def _reusing_slots(
    steps: list[tuple[Callable[..., Any], int, tuple[int, ...]]], kept: set[int]
) -> tuple[list[_Step], dict[int, int]]:
    """Each result overwrites one that is no longer needed, which frees its memory."""
    last_use = {arg: i for i, (_, _, args) in enumerate(steps) for arg in args}
    result: list[_Step] = []
    free: list[int] = []
    renamed: dict[int, int] = {}
    for i, (kernel, out, args) in enumerate(steps):
        places = [renamed.get(arg, arg) for arg in args]
        free += [
            renamed[arg] for arg in set(args) if arg in renamed and last_use[arg] == i and arg not in kept
        ]
        renamed[out] = free.pop() if free else out
        if len(places) > 2:
            result.append((kernel, renamed[out], None, itemgetter(*places)))
        else:
            result.append((kernel, renamed[out], places[0], places[1] if places[1:] else None))
    return result, renamed
