"""A typed statistic, such as sd(y)/mean(y), which can be worked out on real and on simulated tables."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from mcmc_core.base import Array, Indices, InputError
from mcmc_core.expressions.functions import operate
from mcmc_core.expressions.graph import Value, value
from mcmc_core.expressions.tree import Node, fold, walk
from mcmc_core.typed_models.language import Model
from mcmc_core.typed_models.language.expressions import Evaluator
from mcmc_core.typed_models.language.functions import function_of
from mcmc_core.typed_models.language.model import Needs
from mcmc_core.typed_models.language.parser import parse
from mcmc_core.typed_models.language.references import References
from mcmc_core.typed_models.language.syntax import Name

MAX_STATISTIC_LENGTH = 300


def _correlation(x: Array, y: Array) -> Any:
    x, y = (each - each.mean(axis=1, keepdims=True) for each in (x, y))
    return np.vecdot(x, y) / np.sqrt(np.vecdot(x, x) * np.vecdot(y, y))


def _quantile(x: Array, share: Array) -> Any:
    if not (np.ptp(share) == 0 and 0 <= share[0, 0] <= 1):
        raise InputError("quantile takes a column and a number from 0 to 1, as in quantile(y, 0.9).")
    return np.quantile(x, share[0, 0], axis=1)


def _variance(x: Array) -> Any:
    return np.square(x - x.mean(axis=1, keepdims=True)).sum(axis=1) / (x.shape[1] - 1)


# Each takes arrays (table, row), and gives one number for each table.
AGGREGATES: dict[str, Callable[..., Any]] = {
    "mean(x)": lambda x: x.mean(axis=1),
    "sd(x)": lambda x: np.sqrt(_variance(x)),
    "var(x)": _variance,
    "sum(x)": lambda x: x.sum(axis=1),
    "min(x)": lambda x: x.min(axis=1),
    "max(x)": lambda x: x.max(axis=1),
    "median(x)": lambda x: np.median(x, axis=1),
    "quantile(x, p)": _quantile,
    "cor(x, y)": _correlation,
}
_BY_NAME = {signature.partition("(")[0]: signature for signature in AGGREGATES}


class Statistic:
    """`model` is a copy, which may read columns that the fit did not. `leaves` are all that it reads."""

    def __init__(self, model: Model, text: str) -> None:
        binding = copy.copy(model.binding)
        binding.by_row, binding.used_columns = dict(binding.by_row), dict(binding.used_columns)
        binding.modelled = binding.names  # a row with a gap is left out
        self.model = replace(model, binding=binding, needs=dict(model.needs))
        self._references = References(self.model)
        self._aggregates: dict[Name, tuple[list[Node], Indices]] = {}  # inner ones first
        self._root = self._resolved(_formula(text))
        if self.model.needs[self._root].by_row:
            raise InputError(
                f"it has a value in each row. Make one number of it, with {', '.join(AGGREGATES)}."
            )
        inner = [arg for args, _ in self._aggregates.values() for arg in args]
        self.needs = self.model.needs_of(self._root, *inner)

    def _resolved(self, node: Node) -> Node:
        if not any(map(_is_own_call, walk(node))):
            return self._references.tree(node, as_data=True)
        args, noted = [self._resolved(arg) for arg in node.args], self._references.noted
        if not isinstance(node, Name):
            return noted(Node(node.op, tuple(args)))
        if not _is_own_call(node):
            return self._references.call(function_of(node, 1), args)
        if node.text == "diff":
            return noted(Node("diff", tuple(args)))
        signature = _BY_NAME[node.text]
        if len(args) != signature.count(",") + 1 or not self.model.needs[args[0]].by_row:
            raise InputError(f"write {signature}, with a column or a formula in columns.")
        leaf = Name("aggregate", text=signature)
        self._aggregates[leaf] = args, self._references.rows_with_values(noted(Node("both", tuple(args))))
        return noted(leaf, Needs())

    def of(self, columns: Mapping[str, Array], values: Mapping[str, Array]) -> Array:
        """For each draw of the unknowns' `values`. `columns`, each `(draw, row)`, replace real ones."""
        evaluator = Evaluator(self.model, {name: value(draws) for name, draws in values.items()})
        results: dict[Node, Value] = {}

        def evaluated(root: Node, rows: Indices) -> Array:
            def rule(node: Node, args: list[Value]) -> Value:
                if node in results:
                    return results[node]
                if isinstance(node, Name) and node.op == "column" and node.text in columns:
                    return value(columns[node.text][:, rows])
                if node.op == "defined":
                    return args[0]
                if node.op == "diff":
                    return value(np.diff(np.atleast_2d(args[0].array)))
                return operate(node.op, args) if args else evaluator.value(node, rows)

            return np.atleast_2d(fold(root, rule).array)

        for leaf, (args, rows) in self._aggregates.items():
            try:
                arrays = np.broadcast_arrays(*(evaluated(arg, rows) for arg in args))
                results[leaf] = value(AGGREGATES[leaf.text](*arrays)[:, None])
            except InputError:
                raise
            except ValueError:
                raise InputError("its parts differ in length. diff(x) has one value fewer than x.") from None
        return evaluated(self._root, np.zeros(1, np.intp))[:, 0]


def _formula(text: str) -> Node:
    if not isinstance(text, str) or not 0 < len(text.strip()) <= MAX_STATISTIC_LENGTH:
        raise InputError(
            f"give a formula of at most {MAX_STATISTIC_LENGTH} characters, such as sd(y)/mean(y)."
        )
    statement, *others = parse(f"statistic = {text}")
    if others or statement.right.op == "cells":
        raise InputError("give one formula at a time, such as sd(y)/mean(y).")
    return statement.right


def _is_own_call(node: Node) -> bool:
    """With two arguments, min and max are the functions that models have."""
    if not (isinstance(node, Name) and node.op == "call"):
        return False
    return len(node.args) == 1 if node.text in ("min", "max", "diff") else node.text in _BY_NAME
