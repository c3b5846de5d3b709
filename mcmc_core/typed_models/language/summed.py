"""The log density of the lines that hold discrete unknowns, with those unknowns summed out."""

import numpy as np

from mcmc_core.base import Indices
from mcmc_core.expressions.functions import operate
from mcmc_core.expressions.graph import (
    FLOOR,
    Value,
    floored,
    log_sum,
    matmul,
    sum_by_group,
    take,
    total,
    unfloored,
    value,
)
from mcmc_core.expressions.tree import Node
from mcmc_core.typed_models.language.densities import line_density
from mcmc_core.typed_models.language.expressions import Evaluator
from mcmc_core.typed_models.language.model import Layout, Line, Sum, nodes_of

_MATRIX_PAYS = 30  # entries of a matrix product that cost as much as moving and adding one cell
_LARGEST_MATRIX = 10_000_000


class Summed:
    """Each sum's table is a flat `(own combination, outer combination, group)` of log densities.

    `by_kind` holds each line's log density for each kind of cell, and nothing lower than `floor`.
    """

    def __init__(self, evaluator: Evaluator, floor: float = FLOOR) -> None:
        self.evaluator, self.floor = evaluator, floor
        self.tables: dict[Sum, Value] = {}
        self.by_kind: dict[Line, Value] = {}
        self.log_density = value(0.0)
        for each in evaluator.model.sums:
            self.log_density += total(unfloored(self._summed(each, 1)), np.ones(each.size))

    def _summed(self, this: Sum, outer_combinations: int) -> Value:
        """`(outer combination, group)`."""
        combinations = this.combinations * outer_combinations
        table = value(np.where(this.allowed, 0, self.floor).repeat(outer_combinations, axis=0).ravel())
        for line, layout in this.lines.items():
            self.by_kind[line] = floored(line_density(line, self._values(line, layout)), self.floor)
            table += _by_group(self.by_kind[line], layout, this.groups_of(line.rows), this.size)
        for inner in this.inner:
            places = _places(combinations, outer_groups(inner, this), this.size)
            table += sum_by_group(self._summed(inner, combinations), places.ravel(), combinations * this.size)
        self.tables[this] = table
        return log_sum(table, this.combinations)

    def _values(self, line: Line, layout: Layout) -> list[Value]:
        """The line's formulas, for each kind of cell."""
        model = self.evaluator.model
        found = {node: value(part) for node, part in layout.parts.items()}
        waiting: list[Node] = list(nodes_of(line))
        while waiting:
            node = waiting[-1]
            if node not in found and not model.discrete_in(node):
                found[node] = self.evaluator.form(node, layout.rows, model.binding_of(line)).value
            if node in found:
                waiting.pop()
            elif missing := [arg for arg in node.args if arg not in found]:
                waiting += missing
            else:
                args = [found[arg] for arg in node.args]
                found[node] = args[0] if node.op == "defined" else operate(node.op, args)
        return [found[node] for node in nodes_of(line)]


def outer_groups(inner: Sum, outer: Sum) -> Indices:
    """For each group of a sum, the group of the sum around it."""
    assert inner.codes is not None
    return outer.groups_of(np.unique(inner.codes, return_index=True)[1])


def _places(combinations: int, groups: Indices, size: int) -> Indices:
    return np.arange(combinations)[:, None] * size + groups


def _by_group(by_kind: Value, layout: Layout, groups: Indices, size: int) -> Value:
    """`(combination, group)`: the total of each group's cells."""
    kinds, count = layout.kinds, len(layout.rows)
    if np.array_equal(np.sort(groups), np.arange(size)):
        return take(by_kind, kinds[:, np.argsort(groups)].ravel())
    places, width = _places(len(kinds), groups, size).ravel(), len(kinds) * size
    if count * width <= min(_MATRIX_PAYS * kinds.size, _LARGEST_MATRIX):
        counts = np.bincount(kinds.ravel() * width + places, minlength=count * width)
        return matmul(by_kind, counts.reshape(count, width).astype(float))
    return sum_by_group(take(by_kind, kinds.ravel()), places, width)
