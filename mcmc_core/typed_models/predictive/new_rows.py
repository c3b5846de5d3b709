"""A model on rows that it has not seen. A group that the fit knows keeps its draws, and any other is new."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from mcmc_core.base import Array, Indices, InputError
from mcmc_core.base.wording import first_few, listed
from mcmc_core.expressions.distributions import SUPPORTS, within
from mcmc_core.expressions.graph import value
from mcmc_core.expressions.tree import Node
from mcmc_core.typed_models.language import Columns, Model
from mcmc_core.typed_models.language.binding import GAPS, Binding, Key
from mcmc_core.typed_models.language.columns import usual_spellings
from mcmc_core.typed_models.language.densities import log_density
from mcmc_core.typed_models.language.expressions import Evaluator
from mcmc_core.typed_models.language.functions import written
from mcmc_core.typed_models.language.model import Observation, Variable, key_of
from mcmc_core.typed_models.language.simulate import draw_from
from mcmc_core.typed_models.language.syntax import shown
from mcmc_core.typed_models.predictive.censoring import uncensored
from mcmc_core.typed_models.predictive.draws import Values, columns_of, is_of_one_row
from mcmc_core.typed_models.predictive.expectation import mean_of

MAX_NEW_ROWS = 20_000
_MOST_COMBINATIONS = 2000  # of the values of a new row's discrete unknowns


class NewRows:
    """A variable's new elements come after those of the fit. `lines` are those that the table allows."""

    def __init__(self, model: Model, columns: Columns, lines: Sequence[Observation] = ()) -> None:
        if not model.observations:
            raise InputError("No line observes data with ~, so there is nothing to predict.")
        if not columns.names:
            raise InputError('Give the new rows as named columns, such as {"x": [1.5, 2]}.')
        self.size = len(columns.cells(columns.names[0]))
        if self.size > MAX_NEW_ROWS:
            raise InputError(f"There are {self.size:,} new rows. Predict at most {MAX_NEW_ROWS:,} at a time.")
        self.fitted, self.binding = model, Binding(columns)
        self.model = replace(model, binding=self.binding)
        self.notes: list[str] = []
        self._new: dict[str, dict[str, int]] = {}  # a variable -> each new label -> a row that has it
        lines = lines or model.observations
        lacking = {line: self._lacking(line) for line in lines}
        self.lines = [line for line in lines if not lacking[line]]
        if not self.lines:
            name = lacking[lines[0]][0]
            is_group = model.binding.used_columns.get(name) == "groups"
            raise InputError(
                f"The new rows need the column {written(name)}.{self.binding.column_hint(name)}"
                + " For a new group, fill it with a name that the fitted table does not have." * is_group
            )
        for line in lines:
            if line in self.lines:
                self._read(*uncensored(line)[1])
            else:
                self.notes.append(f"{line.name} is not predicted, as that needs {listed(lacking[line])}.")
        if self.binding.rows not in (0, self.size):
            raise InputError("Give all columns of the new rows the same length.")
        # A predictor with a line of its own is given in the new rows, so there is nothing to predict.
        given = self.binding.used_columns
        self.lines = [line for line in self.lines if line.name not in given] or self.lines
        self._note_unused_outcomes()

    def _lacking(self, line: Observation) -> list[str]:
        keys = self.model.needs_of(*uncensored(line)[1]).by_row
        names = {name for key in keys for name in columns_of(key) if not self._is_own_group(key)}
        return sorted(names - set(self.binding.names))

    def _is_own_group(self, key: Key) -> bool:
        """Where each fitted row was a group, so is each new row, unless it is given a name."""
        op, _, index = key
        if op != "variable" or index == GAPS:
            return False
        groups, names = (
            self.fitted.binding.groups(index),
            set(self.fitted.binding.names) & set(self.binding.names),
        )
        return len(groups.labels) == len(groups.codes) and not set(index) <= names

    def _read(self, *nodes: Node) -> None:
        for key in sorted(self.model.needs_of(*nodes).by_row - set(self.binding.by_row)):
            if key[2] == GAPS:
                self.binding.by_row[key] = np.zeros(self.size, np.intp)
            elif key[0] == "variable":
                self._place(key, self.model.variables[key[1]])
            else:
                self.binding.read(key)
                self._compare_with_fitted(key)

    def _compare_with_fitted(self, key: Key) -> None:
        op, name, _ = key
        if op == "indicator":
            seen = self.fitted.binding.groups((name,)).labels
            for label in (label for label in self.binding.groups((name,)).labels if label not in seen):
                raise InputError(
                    f'{written(name)} is "{shown(label)}" in a new row, but never in the fitted table. Use '
                    f"one of {first_few(seen, shown, 6)}."
                )
            return
        old, new = self.fitted.binding.by_row[key], self.binding.by_row[key]
        if old.min() < old.max() and (new.min() < old.min() or new.max() > old.max()):
            self.notes.append(
                f"Some new rows have {written(name)} outside {old.min():g} to {old.max():g}, the range of "
                "the data, so they rest on the form of the model alone."
            )

    def _place(self, key: Key, variable: Variable) -> None:
        assert variable.groups
        is_own_group, known = self._is_own_group(key), variable.groups.labels
        if is_own_group:
            labels, codes = [f"\n{row}" for row in range(self.size)], np.arange(self.size)  # like no cell
        else:
            groups = self.binding.groups(key[2])
            labels, codes = list(groups.labels), groups.codes
        first_rows, seen = np.unique(codes, return_index=True)[1].tolist(), set(known)
        unseen = {label: row for label, row in zip(labels, first_rows, strict=True) if label not in seen}
        if unseen:
            self._check_new_groups(key, variable, [] if is_own_group else list(unseen))
            self._new[variable.name] = {**self._new.get(variable.name, {}), **unseen}
            self._read(*variable.args)
        if not is_own_group and len(unseen) < len(labels) and variable.family and is_of_one_row(variable):
            self.notes.append(
                f"A new row whose {shown(', '.join(key[2]))} is in the fitted table keeps that row's "
                f"{written(variable.name)}. For one that is new, leave out that column."
            )
        position = {label: i for i, label in enumerate([*known, *self._new.get(variable.name, ())])}
        self.binding.by_row[key] = np.array([position[label] for label in labels])[codes]

    def _check_new_groups(self, key: Key, variable: Variable, labels: list[str]) -> None:
        assert variable.groups
        name, column, known = written(variable.name), shown(", ".join(key[2])), variable.groups.labels
        for label, usual in usual_spellings([*known, *known, *labels]).items():
            if label in labels and usual in known:
                raise InputError(
                    f'{column} is "{shown(label)}" in a new row, and "{shown(usual)}" in the fitted table. '
                    "Spell them alike, or give a new group a name of its own."
                )
        in_terms = self.model.needs_of(*(term.formula for term in self.model.terms)).parameters
        is_flat = variable.family and variable.family.is_flat
        is_borrowed = key[2] != variable.index and self.model.needs_of(*variable.args).by_row
        if is_flat or is_borrowed or variable.is_constrained or variable.name in in_terms:
            raise InputError(
                f"Line {variable.line} alone does not say what {name} is in a new group, so {column} must be "
                f"one of {first_few(known, shown, 6)}."
            )
        if variable.family:
            who = f"{column} is new in the rows with {first_few(labels, shown, 4)}"
            who = who if labels else f"The new rows name no fitted {column}"
            self.notes.append(f"{who}, so {name} is drawn anew from line {variable.line}.")

    def _note_unused_outcomes(self) -> None:
        keys = self.model.needs_of(*(line.left for line in self.fitted.observations)).by_row
        given = {key[1] for key in keys} & set(self.binding.names) - set(self.binding.used_columns)
        if given:
            self.notes.append(
                f"The values of {listed(sorted(map(written, given)))} in the new rows are not used."
            )

    def simulated(self, fitted: Values, n: int, rng: np.random.Generator) -> Iterator[tuple[Array, Array]]:
        """For each line, `(draw, row)`: the mean of a new observation, and one such observation."""
        known = Evaluator(self.fitted, {name: value(draws) for name, draws in fitted.items()})
        drawn: Values = {}

        def evaluator(chosen: Values) -> Evaluator:
            result = Evaluator(self.model, dict(known.values))
            for variable in (v for v in self.model.variables.values() if v.name in self._new):
                if variable.family and variable.name not in drawn:
                    drawn[variable.name] = draw_from(rng, variable.family, self._prior(result, variable, n))
                new = (
                    (drawn | chosen)[variable.name]
                    if variable.family
                    else self._prior(result, variable, n)[0]
                )
                old = np.broadcast_to(known.variable(variable.name).array, (n, variable.size))
                result.values[variable.name] = value(np.hstack([old, new]))
            return result

        as_drawn = evaluator({})
        for line in self.lines:
            family, args = uncensored(line)[0], self._arguments(as_drawn, line, n)
            total = mean = np.zeros((n, self.size))
            for chosen in self._labels(line, as_drawn, drawn, n):
                given = evaluator(chosen)
                chance = self._chance(given, chosen, n)
                part = chance * mean_of(family, self._arguments(given, line, n, chance > 0), rng)
                total, mean = total + chance, mean + np.where(chance > 0, part, 0)
            yield mean / total, draw_from(rng, family, args)

    def _prior(self, evaluator: Evaluator, variable: Variable, n: int) -> list[Array]:
        """The arguments of a variable's new elements."""
        return _arrays(evaluator, variable.args, n, np.array(list(self._new[variable.name].values())))

    def _arguments(self, evaluator: Evaluator, line: Observation, n: int, matter: Any = True) -> list[Array]:
        family, nodes = uncensored(line)
        args = _arrays(evaluator, nodes, n, np.arange(self.size))
        for (role, support), arg in zip(family.arguments.items(), args, strict=True):
            for draw, row in np.argwhere(~within(support, arg) & matter)[:1]:
                raise InputError(
                    f"The {role} of {family.signature} must be {SUPPORTS[support].words}, but in "
                    f"{self.binding.columns.row_name(row)} it can be {arg[draw, row]:g}. Correct the row, or "
                    "keep the formula in range with a log() or logit() link."
                )
        return args

    def _labels(self, line: Observation, evaluator: Evaluator, drawn: Values, n: int) -> Iterator[Values]:
        """Each combination of values of the new rows' discrete unknowns, over which a mean is averaged."""
        ranges = {}
        for name in sorted(self.model.discrete_in(*line.args) & set(self._new)):
            variable = self.model.variables[name]
            assert variable.family
            lows, highs = variable.family.ends(self._prior(evaluator, variable, n))
            low = max(map(np.min, lows), default=0)
            ranges[name] = np.arange(np.ceil(low), min([2 * drawn[name].max() + 20, *map(np.max, highs)]) + 1)
        if np.prod([len(values) for values in ranges.values()]) > _MOST_COMBINATIONS:
            raise InputError(f"A new row's discrete unknowns may take at most {_MOST_COMBINATIONS:,} values.")
        for values in product(*ranges.values()):
            yield {name: np.full(drawn[name].shape, each) for name, each in zip(ranges, values, strict=True)}

    def _chance(self, evaluator: Evaluator, chosen: Values, n: int) -> Array:
        """Of these values in each row. A row whose group the fit knows is not weighted."""
        chance = np.ones((n, self.size))
        for name, values in chosen.items():
            variable = self.model.variables[name]
            assert variable.family
            args = [value(arg) for arg in self._prior(evaluator, variable, n)]
            new = np.exp(log_density(variable.family, value(values), args).array) * np.ones(values.shape)
            elements = np.hstack([np.ones((n, variable.size)), new])
            chance *= elements[:, self.binding.by_row[key_of(variable.left)]]
        return chance


def _arrays(evaluator: Evaluator, nodes: Sequence[Node], n: int, rows: Indices) -> list[Array]:
    return [np.broadcast_to(evaluator.value(node, rows).array, (n, len(rows))) for node in nodes]
