"""What a model reads from one table. The model itself holds no cell, so it can be bound to another."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcmc_core.base import Array, Flags, Indices, InputError
from mcmc_core.base.wording import first_few
from mcmc_core.typed_models.language.columns import Columns, Groups
from mcmc_core.typed_models.language.functions import nearest, some_written, written
from mcmc_core.typed_models.language.syntax import shown

# Names a thing that differs from row to row: (op, text, index) of the leaf that reads it.
Key = tuple[str, str, tuple[str, ...]]
LOOP_INDICES = ("i", "j", "k", "n")
GAPS = ("",)  # the index of the leaves that mark a column's gaps, and that read its unknowns there


class Binding:
    """Columns are read as they are asked for. Messages leave out the line, which the caller knows.

    `typed` holds the columns of the model's own text, each of any length. Only `modelled` ones may have gaps.
    """

    def __init__(
        self, columns: Columns, typed: Columns | None = None, modelled: Collection[str] = ()
    ) -> None:
        self.columns, self.typed, self.modelled = columns, typed or Columns(), modelled
        self.names = (*columns.names, *self.typed.names)
        self.rows = 0  # of the table
        # For each row, a column's number or the position of the row's element in a variable.
        self.by_row: dict[Key, NDArray[Any]] = {}
        self.used_columns: dict[str, str] = {}  # name -> "numbers" or "groups"
        self._groups: dict[tuple[str, ...], Groups] = {}
        self._numbers: dict[str, Array] = {}

    def read(self, key: Key, elements: Groups | None = None) -> None:
        """Puts a leaf's values in `by_row`. A variable's leaf needs that variable's `elements`."""
        op, name, index = key
        if key in self.by_row:
            return
        if index == GAPS:
            gaps = self.gaps(name)
            self.by_row[key] = np.maximum(gaps.cumsum() - 1, 0) if elements else gaps.astype(float)
        elif elements:
            self.by_row[key] = self._positions(name, elements, index)
        elif op == "indicator":
            groups = self.groups((name,))
            self.by_row[key] = np.array([label == index[0] for label in groups.labels], float)[groups.codes]
        else:
            # No density reads a gap's number, but formulas are worked out in every row.
            gaps, numbers = self.gaps(name), self._numbers[name]
            self.by_row[key] = np.where(gaps, numbers[gaps.argmin()], numbers)

    def gaps(self, name: str) -> Flags:
        if name not in self._numbers:
            self._numbers[name] = self._column(name, "numbers")
        gaps: Flags = np.isnan(self._numbers[name])
        if gaps.any() and (name not in self.modelled or gaps.all()):
            raise self._source(name).not_a_number(name, int(gaps.argmax()), "")
        return gaps

    def has(self, name: str) -> bool:
        """Whether a name can stand in square brackets as a column."""
        return name in self.names or self._numbers_rows(name)

    def row_name(self, row: int, size: int) -> str:
        """In a column of this size."""
        return (self.columns if size == self.rows else self.typed).row_name(row)

    def groups(self, index: tuple[str, ...]) -> Groups:
        """Each combination of these columns' values that occurs."""
        if index not in self._groups:
            each: list[Groups] = [self._column(name, "groups") for name in index]
            if len({len(groups.codes) for groups in each}) > 1:
                raise InputError(f"the columns {some_written(index)} differ in length.")
            combined, codes = np.unique([groups.codes for groups in each], axis=1, return_inverse=True)
            labels = [",".join(g.labels[i] for g, i in zip(each, row, strict=True)) for row in combined.T]
            if len(set(labels)) < len(labels):
                raise InputError("two groups get the same name. Remove the commas from their labels.")
            self._groups[index] = Groups(tuple(labels), codes.ravel())
        return self._groups[index]

    def column_hint(self, name: str) -> str:
        if close := nearest(name, self.names):
            return f" Did you mean the column {written(close)}?"
        listed = some_written(self.names)
        return f" The columns are {listed}." if listed else " No table was given."

    def _positions(self, name: str, elements: Groups, index: tuple[str, ...]) -> Indices:
        """Another column may pick from the same groups, as in skill[home] - skill[away]."""
        groups, position = self.groups(index), {label: i for i, label in enumerate(elements.labels)}
        found = np.array([position.get(label, -1) for label in groups.labels])[groups.codes]
        for row in np.flatnonzero(found < 0)[:1]:
            raise InputError(
                f"{shown(name)}[{shown(groups.labels[groups.codes[row]])}], needed in "
                f"{self.row_name(row, len(found))}, does not exist. The line that gives {written(name)} "
                f"makes one for each value of its own column: {first_few(elements.labels, shown, 6)}."
            )
        return np.asarray(found)

    def _source(self, name: str) -> Columns:
        return self.columns if name in self.columns.names else self.typed

    def _numbers_rows(self, name: str) -> bool:
        """With a table, id may be a slip for a column of subjects, so it is not guessed at."""
        return name not in self.names and (name == "row" or (name == "id" and not self.columns.names))

    def _row_numbers(self) -> Groups:
        source = self.columns if self.columns.names else self.typed
        names = list(self.used_columns)[:1] or source.names
        lengths = {len(source.cells(name)) for name in names}
        if len(lengths) != 1:
            raise InputError("it is not clear which rows to number. Type a column such as id = [1:20].")
        (size,) = lengths
        return Groups(tuple(str(i + 1) for i in range(size)), np.arange(size))

    def _column(self, name: str, kind: str) -> Any:
        if kind == "groups" and self._numbers_rows(name):
            return self._row_numbers()
        if name not in self.names:
            use, advice = ", so it cannot name groups" if kind == "groups" else "", self.column_hint(name)
            if use and name in LOOP_INDICES:
                advice = " There are no loops here: write y for y[i], and a[group] for a[j]." + advice
            advice += " For one in each row, write [row]." * bool(use)
            raise InputError(f"{written(name)} is not a column of the table{use}.{advice}")
        source = self._source(name)
        column: Any = source.numbers(name) if kind == "numbers" else source.groups(name)
        if source is self.typed:
            return column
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
