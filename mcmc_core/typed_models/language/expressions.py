"""Turn a model's expressions into graph values, on any rows of the table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.expressions.functions import operate
from mcmc_core.expressions.graph import Value, join, matmul, take, value
from mcmc_core.expressions.tree import Node, walk
from mcmc_core.typed_models.language.binding import Binding, Key
from mcmc_core.typed_models.language.model import Model, Variable, key_of
from mcmc_core.typed_models.language.syntax import Name

_ZERO = value(0.0)


@dataclass(frozen=True, eq=False)
class LinearForm:
    """offset + Σ coefficient × predictor + rest. One matrix product then serves any number of predictors.

    `terms` maps each coefficient, a single unknown number, to its known predictor. `offset` is known,
    and `rest` differs between rows only through `rest_by_row`.
    """

    terms: Mapping[Value, Value] = field(default_factory=dict)
    offset: Value = _ZERO
    rest: Value = _ZERO
    rest_by_row: frozenset[Key] = frozenset()

    def plus(self, other: "LinearForm") -> "LinearForm":
        terms = dict(self.terms)
        for coefficient, predictor in other.terms.items():
            terms[coefficient] = terms.get(coefficient, _ZERO) + predictor
        by_row = self.rest_by_row | other.rest_by_row
        return LinearForm(terms, self.offset + other.offset, self.rest + other.rest, by_row)

    def times(self, factor: Value, by_row: frozenset[Key] = frozenset()) -> "LinearForm":
        terms = {coefficient: predictor * factor for coefficient, predictor in self.terms.items()}
        if not self.rest_by_row:
            return LinearForm(terms, self.offset * factor)
        return LinearForm(terms, self.offset * factor, self.rest * factor, self.rest_by_row | by_row)

    def predictors(self, rows: int) -> Array:
        """The design matrix, transposed: `(coefficient, row)`."""
        columns = [np.broadcast_to(predictor.array, (1, rows))[0] for predictor in self.terms.values()]
        return np.reshape(columns, (len(columns), rows))

    @cached_property
    def value(self) -> Value:
        rows = max((predictor.width for predictor in self.terms.values()), default=1)
        if rows > 1 and len(self.terms) > 1 and not any(coefficient.known for coefficient in self.terms):
            linear = matmul(join(list(self.terms)), self.predictors(rows))
        else:
            linear = sum((c * predictor for c, predictor in self.terms.items()), _ZERO)
        return linear + self.offset + self.rest


class Evaluator:
    """`values` holds the parameters, as inputs of a graph or as constants. Fill it in the model's order."""

    def __init__(self, model: Model, values: dict[str, Value]) -> None:
        self.model, self.values = model, values
        self._forms: dict[tuple[Binding, bytes], dict[Node, LinearForm]] = {}

    def value(self, root: Node, rows: Indices) -> Value:
        return self.form(root, rows).value

    def arguments(self, variable: Variable) -> list[Value]:
        return self.in_groups(variable, variable.args)

    def in_groups(self, variable: Variable, nodes: Sequence[Node]) -> list[Value]:
        return [self.form(node, variable.rows, self.model.group_binding).value for node in nodes]

    def constraints(self, variable: Variable) -> tuple[list[Value], list[Value]]:
        """What a parameter must stay above, and below."""
        return self.in_groups(variable, variable.above), self.in_groups(variable, variable.below)

    def variable(self, name: str) -> Value:
        if name not in self.values:
            assert not self.model.variables[name].family, f"{name} has no value"
            self.values[name] = self.arguments(self.model.variables[name])[0]
        return self.values[name]

    def form(self, root: Node, rows: Indices, binding: Binding | None = None) -> LinearForm:
        binding = binding or self.model.binding
        forms = self._forms.setdefault((binding, rows.tobytes()), {})
        for node in walk(root):
            if node not in forms:
                forms[node] = self._form(node, [forms[arg] for arg in node.args], rows, binding)
        return forms[root]

    def _form(self, node: Node, args: list[LinearForm], rows: Indices, binding: Binding) -> LinearForm:
        needs, of = self.model.needs[node], [self.model.needs[arg] for arg in node.args]
        if node.op == "defined":
            return args[0]
        if needs.parameters and needs.by_row:
            if node.op in ("+", "-"):
                return args[0].plus(args[1] if node.op == "+" else args[1].times(value(-1.0)))
            if node.op == "negate":
                return args[0].times(value(-1.0))
            if node.op == "*" and not of[0].parameters:
                return args[1].times(args[0].value, of[0].by_row)
            if node.op in ("*", "/") and not of[1].parameters:
                return args[0].times(args[1].value if node.op == "*" else 1 / args[1].value, of[1].by_row)
            if node.op == "exp" and np.isneginf(args[0].offset.array).any():
                # The offset log(exposure) is −inf where there is none, and a count of 0 times that is NaN.
                factors = (args[0].offset, replace(args[0], offset=_ZERO).value)
                exposure, rate = (operate("exp", [factor]) for factor in factors)
                return LinearForm(rest=exposure * rate, rest_by_row=needs.by_row)
        result = operate(node.op, [arg.value for arg in args]) if args else self._leaf(node, rows, binding)
        if not needs.parameters:
            return LinearForm(offset=result)
        if needs.by_row:
            return LinearForm(rest=result, rest_by_row=needs.by_row)
        return LinearForm({result: value(1.0)})

    def _leaf(self, node: Node, rows: Indices, binding: Binding) -> Value:
        if not isinstance(node, Name):
            return value(np.array(node.value))
        if node.op in ("column", "indicator"):
            return value(binding.by_row[key_of(node)][rows])
        whole, groups = self.variable(node.text), self.model.variables[node.text].groups
        if not groups:
            return whole
        if node.op == "element":
            return take(whole, np.array([groups.labels.index(node.index[0])]))
        return take(whole, binding.by_row[key_of(node)][rows])


def evaluator_at(model: Model, values: Mapping[str, Array]) -> Evaluator:
    """A discrete unknown that is not given stands at its middle value, for checks that need a typical one."""
    middles = {name: each[len(each) // 2] for name, each in model.summed_values.items()}
    return Evaluator(model, {name: value(x) for name, x in {**middles, **values}.items()})
