"""What a model reads from one table. The model itself holds no cell, so it can be bound to another."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcmc_core.base import Indices, InputError
from mcmc_core.base.wording import first_few
from mcmc_core.typed_models.language.columns import Columns, Groups
from mcmc_core.typed_models.language.functions import nearest, some_written, written
from mcmc_core.typed_models.language.syntax import shown

# Names a thing that differs from row to row: (op, text, index) of the leaf that reads it.
Key = tuple[str, str, tuple[str, ...]]
LOOP_INDICES = ("i", "j", "k", "n")


class Binding:
    """Columns are read as they are asked for. Messages leave out the line, which the caller knows."""

    def __init__(self, columns: Columns) -> None:
        self.columns = columns
        self.rows = 0
        # For each row, a column's number or the position of the row's element in a variable.
        self.by_row: dict[Key, NDArray[Any]] = {}
        self.used_columns: dict[str, str] = {}  # name -> "numbers" or "groups"
        self._groups: dict[tuple[str, ...], Groups] = {}

    def read(self, key: Key, elements: Groups | None = None) -> None:
        """Puts a leaf's values in `by_row`. A variable's leaf needs that variable's `elements`."""
        op, name, index = key
        if key in self.by_row:
            return
        if elements:
            self.by_row[key] = self._positions(name, elements, index)
        elif op == "indicator":
            groups = self.groups((name,))
            self.by_row[key] = np.array([label == index[0] for label in groups.labels], float)[groups.codes]
        else:
            self.by_row[key] = self._column(name, "numbers")

    def groups(self, index: tuple[str, ...]) -> Groups:
        """Each combination of these columns' values that occurs."""
        if index not in self._groups:
            each: list[Groups] = [self._column(name, "groups") for name in index]
            combined, codes = np.unique([groups.codes for groups in each], axis=1, return_inverse=True)
            labels = [",".join(g.labels[i] for g, i in zip(each, row, strict=True)) for row in combined.T]
            if len(set(labels)) < len(labels):
                raise InputError("two groups get the same name. Remove the commas from their labels.")
            self._groups[index] = Groups(tuple(labels), codes.ravel())
        return self._groups[index]

    def column_hint(self, name: str) -> str:
        if close := nearest(name, self.columns.names):
            return f" Did you mean the column {written(close)}?"
        listed = some_written(self.columns.names)
        return f" The columns are {listed}." if listed else " No table was given."

    def _positions(self, name: str, elements: Groups, index: tuple[str, ...]) -> Indices:
        """Another column may pick from the same groups, as in skill[home] - skill[away]."""
        groups, position = self.groups(index), {label: i for i, label in enumerate(elements.labels)}
        found = np.array([position.get(label, -1) for label in groups.labels])[groups.codes]
        for row in np.flatnonzero(found < 0)[:1]:
            raise InputError(
                f"{shown(name)}[{shown(groups.labels[groups.codes[row]])}], needed in "
                f"{self.columns.row_name(row)}, does not exist. The line that gives {written(name)} makes "
                f"one for each value of its own column: {first_few(elements.labels, shown, 6)}."
            )
        return np.asarray(found)

    def _column(self, name: str, kind: str) -> Any:
        if name not in self.columns.names:
            use, advice = ", so it cannot name groups" if kind == "groups" else "", self.column_hint(name)
            if use and name in LOOP_INDICES:
                advice = " There are no loops here: write y for y[i], and a[group] for a[j]." + advice
            raise InputError(f"{written(name)} is not a column of the table{use}.{advice}")
        column: Any = self.columns.numbers(name) if kind == "numbers" else self.columns.groups(name)
        rows = len(column if kind == "numbers" else column.codes)
        if self.rows not in (0, rows):
            first = written(next(iter(self.used_columns)))
            raise InputError(
                f"{written(name)} has {rows:,} rows and {first} has {self.rows:,}. Give all columns "
                "the same length, and define a constant in the model, as in n = 20."
            )
        self.rows = rows
        self.used_columns.setdefault(name, kind)
        return column
