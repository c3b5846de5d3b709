"""A dose table's rows of data under their headings, before any column has a role."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import takewhile

import numpy as np

from mcmc_core.base import Array, Flags, InputError
from mcmc_lab.readers.doses import words
from mcmc_lab.readers.header import Header
from mcmc_lab.readers.numbers import any_number, check_codes, is_value, read_numbers
from mcmc_lab.readers.roles import Answer
from mcmc_lab.readers.table import UNSAVED_FORMULA, Table, listed, numbered, quoted

_SAMPLE_ROWS = 200  # enough to tell what kind of column it is, and how it goes with the others
_MAX_COUNT = 10**9


@dataclass(frozen=True, eq=False)
class Sheet:
    """Rows and columns go by their index in `table`."""

    table: Table
    header: Header
    rows: Sequence[int]
    is_transposed: bool = False

    @property
    def columns(self) -> range:
        return range(len(self.header.names))

    def name(self, j: int) -> str:
        return _with_unit(self.header.names[j], self.header.units[j])

    def names(self, columns: Iterable[int]) -> str:
        return listed([self.name(j) for j in columns])

    def where(self, rows: Iterable[int]) -> str:
        return numbered(
            "column" if self.is_transposed else "row", sorted({self.table.row_numbers[i] for i in rows})
        )

    def answer(self, label: str, *roles: tuple[Iterable[int], str]) -> Answer:
        """The answer that gives these columns these roles."""
        numbers = self.table.column_numbers
        parts = [",".join(str(numbers[j]) for j in columns) + f"={role}" for columns, role in roles]
        return Answer("role", " ".join(parts), label)

    def with_cells(self, cells: Mapping[tuple[int, int], str]) -> "Sheet":
        rows = list(self.table.rows) if cells else self.table.rows
        for (i, j), cell in cells.items():
            rows[i] = [*rows[i][:j], cell, *rows[i][j + 1 :]]
        return replace(self, table=replace(self.table, rows=rows)) if cells else self

    @cached_property
    def sample(self) -> Sequence[int]:
        """Rows from all over the table. The stride is odd, so that it does not keep to one of a pair."""
        return self.rows[:: len(self.rows) // _SAMPLE_ROWS | 1]

    @cached_property
    def numbers(self) -> Array:
        """The sample as `(column, row)`, with NaN for what is no number. It only serves to find the roles."""
        number = cache(rough_number)
        return np.array([list(map(number, self.table.rows[i])) for i in self.sample]).T

    def values(self, j: int) -> Array:
        return np.asarray(self.numbers[j][np.isfinite(self.numbers[j])])

    def is_numeric(self, j: int) -> bool:
        return self._are_numeric[j]

    @cached_property
    def _are_numeric(self) -> list[bool]:
        """Whether most of what each column holds is numbers."""
        found = []
        for j in self.columns:
            others = Counter(
                self.table.rows[self.sample[k]][j] for k in np.flatnonzero(np.isnan(self.numbers[j])).data
            )
            texts = sum(count for cell, count in others.items() if not is_value(cell))
            found.append(len(self.values(j)) + others[UNSAVED_FORMULA] > texts)
        return found

    def trend(self, j: int, x: Array) -> int:
        """1 or -1 if the column rises or falls with the ranks of `x` by more than chance, and otherwise 0."""
        r = correlation(np.unique(x, return_inverse=True)[1] + 0 * x, self.numbers[j])
        return int(np.sign(r)) * (r**2 > min(0.5, 11 / max(len(self.values(j)), 1)))

    def is_whole(self, j: int) -> bool:
        return self.is_numeric(j) and not (self.values(j) % 1).any() and not (self.values(j) < 0).any()

    def is_serial(self, j: int) -> bool:
        """Whether the column counts off the rows or the replicates, or has one value for them all."""
        values = self.values(j)
        if len(values) < 3:
            return False
        steps = np.diff(values)
        steps = steps[(values[1:] != 1) | (steps == 0)] if values[0] == 1 else steps  # it may start again
        return set(steps.tolist()) in ({0}, {1}, {self.sample[1] - self.sample[0]})

    @cached_property
    def headings(self) -> list[tuple[str, ...]]:
        """Each column's headings from the top down. "male n, male dead, female n, ..." are two levels."""
        header = self.header
        written = {name for levels in header.headings for name in levels}
        headings = [
            tuple(_original(name, written) for name in levels if name) or ("",) for levels in header.headings
        ]
        numeric = [j for j in self.columns if self.is_numeric(j) or not any(self.table.cells(self.sample, j))]
        for columns in (numeric, numeric[1:], numeric[2:]):  # the dose and a shared n stand outside
            if split := _in_blocks([headings[j][-1] for j in columns]):
                for j, levels in zip(columns, split, strict=True):
                    headings[j] = (*headings[j][:-1], *levels)
                break
        return [(*h[:-1], _with_unit(h[-1], unit)) for h, unit in zip(headings, header.units, strict=True)]

    def label(self, j: int) -> str:
        """The heading that says what the column holds: its own, or the "n" or "dead" merged above it."""
        return self._labels[j]

    def hint(self, j: int) -> str | None:
        return self._hints[j]

    @cached_property
    def _hints(self) -> list[str | None]:
        return [words.role_of(label)[0] for label in self._labels]

    @cached_property
    def _labels(self) -> list[str]:
        titles = {words.role_of(title) for levels in self.headings for title in levels[:-1]}
        are_roles = len(titles) < 2 or {("n", words.PLAIN), ("responses", words.PLAIN)} <= titles
        labels = []
        for *above, own in self.headings:
            is_silent = words.role_of(own)[1] < 2 and not words.is_measurement(own)
            telling = [title for title in above if words.role_of(title)[1] == words.PLAIN]
            labels.append(telling[-1] if telling and is_silent and (are_roles or own.isdecimal()) else own)
        return labels


def _original(name: str, written: set[str]) -> str:
    """pandas and R write a repeated heading as WT, WT.1, WT.2, and readr as WT...2, WT...3."""
    stem, _, copy = name.rpartition(".")
    is_copy = copy.isdecimal() and {stem, f"{stem}.1"} <= written and not re.search(r"(^|[\s_=])\d+$", stem)
    return stem if is_copy else re.sub(r"(?<=.)\.\.\.\d+$", "", name)


def _with_unit(name: str, unit: str) -> str:
    if unit.casefold() in ("", "n", "no.", "count", "number"):
        return name
    return f"{name} {unit}" if unit[0] in "([" else f"{name} ({unit})"


def _in_blocks(names: list[str]) -> list[tuple[str, str]] | None:
    """Each name as a title and a label, if the same labels recur under a title that changes."""
    if all(name[-1:].isdigit() for name in names):  # replicates, which need no title apart
        return None
    for size in (size for size in range(2, min(len(names) // 2, 50) + 1) if len(names) % size == 0):
        for way in (1, -1):  # the title may come first or last
            split = []
            for start in range(0, len(names), size):
                block = [re.split(r"([\s_:.]+)", name)[::way] for name in names[start : start + size]]
                k = len(list(takewhile(lambda parts: len(set(parts)) == 1, zip(*block, strict=False))))
                k -= 2 * (k > 2 and words.says_only(block[0][k - 2], words.REPLICATE))  # as in "A rep 1"
                split += [("".join(each[:k][::way]), "".join(each[k:][::way])) for each in block]
            titles, labels = ([part.strip(" _:.-") for part in parts] for parts in zip(*split, strict=True))
            if all(titles + labels) and labels == labels[:size] * (len(names) // size):
                return list(zip(titles, labels, strict=True))
    return None


def rough_number(cell: str) -> float:
    """Under either decimal mark, and NaN for anything else."""
    try:
        value = float(cell.rstrip("% ").replace(",", "."))
    except ValueError:
        value = any_number(cell)
    return value if abs(value) < 1e100 else math.nan


def correlation(x: Array, y: Array) -> float:
    """Over the rows that have both, and 0 if either does not vary there."""
    both = np.isfinite(x) & np.isfinite(y)
    if both.sum() < 3 or not (x[both].std() and y[both].std()):
        return 0.0
    return float(np.corrcoef(x[both], y[both])[0, 1])


@dataclass(frozen=True, eq=False)
class Variable:
    """One column of the table in long form. Each part is a column of the sheet, with the rows that count."""

    sheet: Sheet
    parts: list[tuple[Sequence[int], int]]
    decimal: str

    @property
    def column(self) -> int:
        return self.parts[0][1]

    @property
    def name(self) -> str:
        return self.sheet.name(self.column)

    @cached_property
    def cells(self) -> list[str]:
        return [row[j] for rows, j in self.parts for row in map(self.sheet.table.rows.__getitem__, rows)]

    def read(self, **forms: bool) -> Array:
        table, decimal = self.sheet.table, self.decimal
        return np.concatenate(
            [read_numbers(table, i, [j], decimal=decimal, **forms)[:, 0] for i, j in self.parts]
        )

    def numbers(self) -> Array:
        """35% is read as 35."""
        values = self.read(fractions=True)
        if "%" not in "".join(self.cells):
            return values
        signed = np.array([cell.endswith("%") for cell in self.cells])
        self.refuse(~signed & (values != 0), "but other rows have a % sign. Write them all alike.")
        return np.round(100 * values, 12)

    def counts(self) -> Array:
        values = self.read()
        whole: Array = np.round(values)
        self.refuse(values < 0, "and a count cannot be negative. Correct it.")
        self.refuse(values > _MAX_COUNT, f"and the limit for a count is {_MAX_COUNT:,}. Correct it.")
        self.refuse(np.abs(values - whole) > 1e-6, "and a count must be a whole number. Correct it.")
        return whole

    def coded(self, values: Array, codes: str | None) -> Flags:
        """Which of its `values` are codes for a missing one, such as -999."""
        table, ends = self.sheet.table, np.cumsum([len(rows) for rows, _ in self.parts])
        parts = zip(self.parts, np.split(values, ends[:-1]), strict=True)
        return np.concatenate([check_codes(table, i, j, self.sheet.name(j), x, codes) for (i, j), x in parts])

    def refuse(self, wrong: Flags, fault: str) -> None:
        if wrong.any():
            i, j = [(i, j) for rows, j in self.parts for i in rows][wrong.argmax()]
            holds = f"{quoted(self.sheet.table.rows[i][j])} under {quoted(self.sheet.name(j))}"
            raise InputError(f"{self.sheet.where([i]).capitalize()} holds {holds}, {fault}")
