"""Decide which discrete unknowns are summed out together, and which sums lie inside which.

Unknowns that share a line are summed together. Given those with the fewest groups, the others fall apart into
independent groups, each with a small sum of its own (variable elimination in plates: Obermeyer et al. 2019).
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.base.wording import listed
from mcmc_core.expressions.graph import value
from mcmc_core.expressions.tree import Node, walk
from mcmc_core.typed_models.language.expressions import Evaluator
from mcmc_core.typed_models.language.functions import written
from mcmc_core.typed_models.language.model import Layout, Line, Model, Sum, Variable, key_of, nodes_of
from mcmc_core.typed_models.language.ranges import MAX_COMBINATIONS, combined, possible_values
from mcmc_core.typed_models.language.syntax import Name, mistake

MAX_CELLS = 10_000_000  # of one line: combinations of values × rows
MAX_TERMS = 1_000_000  # the same once identical cells are merged, and combinations × groups


def sums_of(model: Model, tops: Mapping[str, float] | None = None) -> list[Sum]:
    """`tops` gives the largest value to be tried for a count that has no upper limit."""
    summed = [v for v in model.unknowns if v.is_discrete and v.name not in model.predictions]
    return _Planner(model, possible_values(model, summed, tops or {}), {}).sums()


def restricted(model: Model, possible: Mapping[str, Array]) -> Model:
    """The model with some discrete unknowns summed over these values alone."""
    return replace(model, sums=_Planner(model, {**model.summed_values, **possible}, {}).sums())


def given(model: Model, fixed: Mapping[str, Array]) -> Model:
    """The model with some discrete unknowns held at these values, one for each element."""
    values = model.summed_values | {name: np.unique(each) for name, each in fixed.items()}
    return replace(model, sums=_Planner(model, values, fixed).sums())


class _Planner:
    def __init__(self, model: Model, values: dict[str, Array], fixed: Mapping[str, Array]) -> None:
        self.model, self.values, self.fixed = model, values, fixed
        self.summed = [unknown for unknown in model.unknowns if unknown.name in values]
        every: list[Line] = [*self.summed, *model.parameters, *model.observations, *model.terms]
        self.lines = {line: names for line in every if (names := model.discrete_in(*nodes_of(line)))}

    def sums(self) -> list[Sum]:
        for line in self.lines:
            _check_labels_are_read_by_row(self.model, line)
        return [self.sum(part, ()) for part in self.connected(self.summed)]

    def connected(self, unknowns: Sequence[Variable]) -> Iterator[list[Variable]]:
        """The sets of these unknowns that lines link."""
        part_of = {unknown.name: frozenset([unknown.name]) for unknown in unknowns}
        for names in self.lines.values():
            joined = frozenset().union(*(part_of[name] for name in names if name in part_of))
            part_of |= dict.fromkeys(joined, joined)
        for part in dict.fromkeys(part_of.values()):
            yield [unknown for unknown in unknowns if unknown.name in part]

    def sum(self, linked: list[Variable], outer: tuple[Variable, ...]) -> Sum:
        coarsest = min(linked, key=lambda unknown: (bool(unknown.groups), self.size(unknown)))
        for unknown in linked:
            self.check_nested(unknown, coarsest)
        size = self.size(coarsest)
        own = tuple(v for v in linked if self.size(v) == size and bool(v.groups) == bool(coarsest.groups))
        chain, rest = (*own, *outer), [unknown for unknown in linked if unknown not in own]
        combinations = math.prod(len(self.values[unknown.name]) for unknown in chain)
        if combinations > MAX_COMBINATIONS:
            raise self.too_many(own[-1], chain, f"{combinations:,} combinations of values", MAX_COMBINATIONS)
        if combinations * size > MAX_TERMS:
            raise self.too_many(
                own[-1], chain, f"{combinations:,} values in each of {size:,} groups", MAX_TERMS
            )
        own_names, chain_names = {v.name for v in own}, {v.name for v in chain}
        lines = [line for line, names in self.lines.items() if names & own_names and names <= chain_names]
        codes, values = self.codes(coarsest), tuple(self.values[unknown.name] for unknown in own)
        allowed = np.ones((math.prod(map(len, values)), size), dtype=bool)
        for unknown, column in zip(own, combined(values), strict=True):
            groups = np.zeros(1, np.intp) if codes is None else codes[unknown.rows]
            # A row with no gap has no unknown, and must not be counted once for each of the unknown's values.
            only = np.full(size, column[0])
            only[groups] = self.fixed.get(unknown.name, np.nan)
            allowed &= np.isnan(only) | (column[:, None] == only)
        layouts = {line: self.layout(line, chain, combinations) for line in lines}
        inner = tuple(self.sum(part, chain) for part in self.connected(rest))
        return Sum(own, values, codes, size, allowed, layouts, inner)

    def codes(self, unknown: Variable) -> Indices | None:
        """The group of each row. For the unknowns in gaps, every row is a group."""
        if unknown.gaps is not None:
            return np.arange(self.model.size_of(unknown.left))
        return unknown.groups.codes if unknown.groups else None

    def size(self, unknown: Variable) -> int:
        return unknown.size if unknown.gaps is None else self.model.size_of(unknown.left)

    def check_nested(self, inner: Variable, outer: Variable) -> None:
        inner_codes, outer_codes = self.codes(inner), self.codes(outer)
        if inner_codes is None or outer_codes is None:
            return
        if len(np.unique(inner_codes * self.size(outer) + outer_codes)) > self.size(inner):
            both = {inner.name, outer.name}
            line = next((line for line, names in self.lines.items() if both <= names), inner)
            raise mistake(
                line.line,
                f"the groups of {written(inner.name)} and {written(outer.name)} cross, so every label "
                "depends on every other, and they cannot be summed out. Make one of them continuous, or nest "
                "the groups.",
            )

    def layout(self, line: Line, chain: tuple[Variable, ...], combinations: int) -> Layout:
        model, rows, binding = self.model, line.rows, self.model.binding_of(line)
        if combinations * len(rows) > MAX_CELLS:
            raise self.too_many(
                line, chain, f"{combinations:,} values in each of {len(rows):,} rows", MAX_CELLS
            )
        columns = combined([self.values[unknown.name] for unknown in chain])
        evaluator = Evaluator(model, {v.name: value(x[:, None]) for v, x in zip(chain, columns, strict=True)})
        chosen, others = _parts(model, nodes_of(line))
        parts = {node: evaluator.form(node, rows, binding).value.array for node in chosen}
        by_row = [binding.by_row[key][rows] for key in sorted(model.needs_of(*others).by_row)]
        shape = combinations, len(rows)
        first, kinds = _distinct([*parts.values(), *by_row], shape)
        if len(first) > MAX_TERMS:
            raise self.too_many(line, chain, f"{len(first):,} different terms", MAX_TERMS)
        cells = np.unravel_index(first, shape)
        return Layout(
            kinds, rows[cells[1]], {node: np.broadcast_to(x, shape)[cells] for node, x in parts.items()}
        )

    def too_many(self, line: Line, chain: Sequence[Variable], what: str, limit: int) -> Exception:
        names = listed([written(unknown.name) for unknown in chain], 4)
        return mistake(
            line.line,
            f"summing out {names} takes {what}, and the limit is {limit:,} in all. Allow fewer values, as "
            "with truncated(...), or use a continuous prior.",
        )


def _parts(model: Model, roots: Sequence[Node]) -> tuple[list[Node], list[Node]]:
    """The largest parts whose unknowns are all discrete, and the largest that hold no discrete one."""
    mixed = [node for node in walk(*roots) if model.discrete_in(node) and model.continuous_in(node)]
    parts = [
        node
        for node in dict.fromkeys([*roots, *(a for node in mixed for a in node.args)])
        if node not in mixed
    ]
    return [node for node in parts if model.discrete_in(node)], [
        node for node in parts if not model.discrete_in(node)
    ]


def _distinct(arrays: Sequence[Array], shape: tuple[int, int]) -> tuple[Indices, Indices]:
    """Of cells that agree in all the arrays: the flat position of one of each kind, and each cell's kind."""
    kinds, count = np.zeros(shape, dtype=np.intp), 1
    for array in arrays:
        levels = np.unique(array)
        kinds, count = kinds * len(levels) + np.searchsorted(levels, array), count * len(levels)
        if count > kinds.size:
            present = np.unique(kinds)
            kinds, count = np.searchsorted(present, kinds), len(present)
    places = np.full(count, -1)
    places[kinds.ravel()] = np.arange(kinds.size)
    return places[places >= 0], (np.cumsum(places >= 0) - 1)[kinds]


def _check_labels_are_read_by_row(model: Model, line: Line) -> None:
    for leaf in walk(*nodes_of(line)):
        if isinstance(leaf, Name) and not leaf.args and model.discrete_in(leaf):
            variable, by_row = model.variables[leaf.text], model.binding.by_row
            if variable.groups and not (
                variable.family
                and leaf.op == "variable"
                and np.array_equal(by_row[key_of(leaf)], by_row[key_of(variable.left)])
            ):
                raise mistake(
                    line.line,
                    f"{written(leaf.text)} holds discrete values, which are summed out one group at "
                    "a time. So this line can use it only as "
                    f"{written(leaf.text)}[{', '.join(map(written, variable.index))}].",
                )
