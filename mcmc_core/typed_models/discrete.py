"""Discrete unknowns after sampling: their exact conditional distribution, given the continuous parameters.

`values` maps each of the model's parameters to `(n, size)`.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from mcmc_core.base import Array, Indices, InputError
from mcmc_core.expressions.graph import FLOOR, Value
from mcmc_core.expressions.program import Program
from mcmc_core.typed_models.language.densities import in_each_row
from mcmc_core.typed_models.language.expressions import Evaluator
from mcmc_core.typed_models.language.model import Model, Observation, Sum, Variable
from mcmc_core.typed_models.language.ranges import combined
from mcmc_core.typed_models.language.simulate import forwards, from_prior
from mcmc_core.typed_models.language.structure import why_impossible
from mcmc_core.typed_models.language.summed import Summed, outer_groups

_AT_ONCE = 500_000  # numbers in the tables of one block of draws
_SHALLOW_FLOOR = -1e6  # a row's share can be taken out of a total that holds it, with digits to spare

Tick = Callable[[], None]  # called between blocks of draws, and may raise to stop
Tables = dict[Sum, Array]  # each `(draw, own combination, outer combination, group)`


class Chances(NamedTuple):
    """For each element of a discrete unknown, the posterior chance of each of `values`: `(size, value)`."""

    values: Array
    chances: Array


def completed(
    model: Model,
    values: Mapping[str, Array],
    rng: np.random.Generator,
    n: int,
    wanted: Sequence[Variable] | None = None,
    tick: Tick = lambda: None,
) -> dict[str, Array]:
    """`values`, with a draw for each of the n of what is `wanted`: unless told, all of `model.drawn`."""
    wanted = model.drawn if wanted is None else wanted
    result = {variable.name: np.empty((n, variable.size)) for variable in wanted}
    for block, conditionals, _ in _Conditionals(model).blocks(values, n) if wanted else ():
        tick()
        size = block.stop - block.start
        given = {parameter.name: values[parameter.name][block] for parameter in model.parameters}
        for outermost in model.sums:
            given |= _drawn(outermost, conditionals, np.zeros((size, outermost.size), np.intp), rng)
        for name, drawn in forwards(model, size, from_prior(rng), wanted, given).items():
            result[name][block] = drawn
    return {**values, **result}


def chances_of(
    model: Model, values: Mapping[str, Array], n: int, tick: Tick = lambda: None
) -> dict[str, Chances]:
    """Of each unknown that is summed out. The mean of its conditional chances has less error than a count."""
    totals = {each: np.zeros((each.combinations, each.size)) for each in model.all_sums}
    for block, conditionals, _ in _Conditionals(model).blocks(values, n) if totals else ():
        tick()
        for each, joint in _with_outer_unknowns(model, conditionals).items():
            totals[each] += np.exp(joint).sum(axis=2).mean(axis=0) * (block.stop - block.start) / n
    found = {}
    for each, total in totals.items():
        by_unknown = total.reshape(*map(len, each.values), each.size)
        for i, (unknown, possible) in enumerate(zip(each.unknowns, each.values, strict=True)):
            chances = by_unknown.sum(axis=tuple(j for j in range(len(each.values)) if j != i))
            found[unknown.name] = Chances(possible, chances.T[each.groups_of(unknown.rows)])
    return found


def pointwise(model: Model, line: Observation, values: Mapping[str, Array]) -> Array:
    """`(n, row)`: log p(y | the parameters and the other rows), for each of `line.rows`.

    With no parameters, n is 1.
    """
    n = len(values[model.parameters[0].name]) if model.parameters else 1
    holder = next((each for each in model.all_sums if line in each.lines), None)
    if holder is None:
        evaluator = _with_inputs(model)
        return _Compiled(evaluator, [in_each_row(evaluator, line)], [len(line.rows)])(values, slice(n))[0]
    result = np.empty((n, len(line.rows)))
    kinds, groups = holder.lines[line].kinds, holder.groups_of(line.rows)
    for block, conditionals, by_kind in _Conditionals(model, line).blocks(values, n, kinds.size):
        joint = _with_outer_unknowns(model, conditionals)[holder].reshape(-1, len(kinds), holder.size)
        result[block] = -_log_sum(joint[:, :, groups] - by_kind[0][:, kinds])[:, 0]
    return result


def _with_inputs(model: Model) -> Evaluator:
    return Evaluator(model, {p.name: Value("input", width=p.size) for p in model.parameters})


class _Compiled:
    def __init__(self, evaluator: Evaluator, outputs: Sequence[Value], widths: Sequence[int]) -> None:
        self._names = [parameter.name for parameter in evaluator.model.parameters]
        inputs = [evaluator.values[name] for name in self._names]
        self._program, self._cuts = (
            Program(inputs or [Value("input")], outputs, widths),
            np.cumsum(widths)[:-1],
        )

    def __call__(self, values: Mapping[str, Array], block: slice) -> list[Array]:
        with np.errstate(all="ignore"):
            return np.hsplit(
                self._program([values[name][block] for name in self._names] or [np.zeros((1, 1))]), self._cuts
            )


class _Conditionals:
    """Each sum's log chances, given the parameters and the unknowns of the sums around it."""

    def __init__(self, model: Model, line: Observation | None = None) -> None:
        self.model, evaluator = model, _with_inputs(model)
        summed = Summed(evaluator, _SHALLOW_FLOOR if line else FLOOR)
        self.sums, outputs = list(summed.tables), list(summed.tables.values())
        self.widths = [table.width for table in outputs]
        for each in (each for each in self.sums if line and line in each.lines):
            assert line
            outputs.append(summed.by_kind[line])
            self.widths.append(len(each.lines[line].rows))
        self.compiled = _Compiled(evaluator, outputs, self.widths) if outputs else None

    def blocks(
        self, values: Mapping[str, Array], n: int, width: int = 0
    ) -> Iterator[tuple[slice, Tables, list[Array]]]:
        """A few draws at a time, with the line's density for each kind of cell.

        With no parameters, the tables have one draw, which serves for all.
        """
        step = max(_AT_ONCE // (sum(self.widths) + width + sum(v.size for v in self.model.drawn)), 1)
        tables: Tables = {}
        rest: list[Array] = []
        for start in range(0, n, step):
            block = slice(start, min(start + step, n))
            if self.compiled and (self.model.parameters or not start):
                outputs = self.compiled(values, block)
                tables = {
                    each: self._normalised(each, table)
                    for each, table in zip(self.sums, outputs, strict=False)
                }
                rest = outputs[len(self.sums) :]
            yield block, tables, rest

    def _normalised(self, this: Sum, table: Array) -> Array:
        table = table.reshape(len(table), this.combinations, -1, this.size)
        totals = _log_sum(table)
        if not self.model.parameters and this in self.model.sums and totals.min() < FLOOR / 2:
            raise InputError(why_impossible(self.model, {}))
        return table - totals


def _log_sum(logs: Array) -> Array:
    top = logs.max(axis=1, keepdims=True)
    return np.asarray(top + np.log(np.exp(logs - top).sum(axis=1, keepdims=True)))


def _with_outer_unknowns(model: Model, conditionals: Tables) -> Tables:
    """The joint log chance of each sum's own combination and the outer one."""
    joint = dict(conditionals)
    for outer in model.all_sums:
        around = joint[outer].reshape(len(joint[outer]), 1, -1, outer.size)
        for inner in outer.inner:
            joint[inner] = joint[inner] + around[..., outer_groups(inner, outer)]
    return joint


def _drawn(this: Sum, conditionals: Tables, outer: Indices, rng: np.random.Generator) -> dict[str, Array]:
    """`outer`, `(draw, group)`, is the combination that was drawn in the sums around this one."""
    logs = conditionals[this]
    outer_combinations = logs.shape[2]
    if outer_combinations > 1:
        logs = np.take_along_axis(logs, outer[:, None, None], axis=2)
    below = np.exp(logs[:, :, 0]).cumsum(axis=1)
    own = (below[:, :-1] <= rng.random(outer.shape)[:, None] * below[:, -1:]).sum(axis=1)
    found = {
        unknown.name: possible[own[:, this.groups_of(unknown.rows)]]
        for unknown, possible in zip(this.unknowns, combined(this.values), strict=True)
    }
    for inner in this.inner:
        found |= _drawn(
            inner, conditionals, (own * outer_combinations + outer)[:, outer_groups(inner, this)], rng
        )
    return found
