"""A small table as it was typed. A control holds it as CSV text, with each row's name first."""

import csv
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from string import ascii_uppercase
from typing import Literal, Self

import numpy as np

from mcmc_core.base import Array, InputError
from mcmc_lab.lesson_kit.controls import Number, Settings, Text
from mcmc_lab.readers.numbers import DECIMALS, parse_number
from mcmc_lab.readers.table import quoted
from mcmc_lab.tools.tables import csv_text

MAX_ROWS = 12
LONGEST_NAME, LONGEST_CELL = 40, 24
LONGEST_TEXT = 10_000


@dataclass(frozen=True)
class Cells(Text):
    """A table of fields, held as CSV text. Its `rows` are one of these:

    states   a name, the cells headed `columns`, then a move to each state. See `add` and `remove`
    fixed    a name that cannot be edited, then `columns`
    open     `columns` alone, in as many rows as are typed
    """

    _: KW_ONLY
    rows: Literal["states", "fixed", "open"]
    columns: Sequence[str] = ()
    add: Callable[[Settings], Settings] = lambda settings: {}
    remove: Callable[[Settings, int], Settings] = lambda settings, state: {}


@dataclass(frozen=True)
class StateChoice(Number):
    """A row number, chosen by its name in the `Cells` control with the key `of`."""

    _: KW_ONLY
    of: str


@dataclass(frozen=True)
class Grid:
    """In a grid of states, the last columns are a square matrix; any before them describe the row."""

    names: Sequence[str]
    cells: Sequence[Sequence[str]]

    @classmethod
    def read(cls, text: str) -> Self:
        rows = [row for row in csv.reader(text.splitlines()) if row]
        if not 1 <= len(rows) <= MAX_ROWS or len({len(row) for row in rows}) > 1:
            raise InputError(f"A table needs 1 to {MAX_ROWS} rows of equal length, each with its name first.")
        if any(
            len(name) > LONGEST_NAME or any(len(c) > LONGEST_CELL for c in cells) for name, *cells in rows
        ):
            raise InputError(f"Keep names to {LONGEST_NAME} characters, and numbers to {LONGEST_CELL}.")
        return cls([row[0] for row in rows], [row[1:] for row in rows])

    @classmethod
    def read_states(cls, text: str, before: int = 0) -> Self:
        """Checks the shape alone, with `before` columns ahead of the matrix. Faulty cells are kept."""
        grid = cls.read(text)
        if len(grid.names) < 2 or len(grid.cells[0]) != before + len(grid.names):
            needs = "a weight and " * before + "a chance for each state"
            raise InputError(f"Give two or more states, each with a name, then {needs}.")
        return grid

    @classmethod
    def of(cls, names: Sequence[str], values: Array) -> Self:
        cells = [[as_fraction(value, 1000) or repr(value) for value in row] for row in values.tolist()]
        return cls([" ".join(name.split())[:LONGEST_NAME] for name in names], cells)

    @property
    def text(self) -> str:
        rows = ([name, *cells] for name, cells in zip(self.names, self.cells, strict=True))
        return csv_text(rows).removesuffix("\n")

    def numbers(self) -> Array:
        return np.array([[self._number(i, cell) for cell in row] for i, row in enumerate(self.cells)])

    def with_cell(self, row: int, column: int, value: float) -> "Grid":
        cells = [list(each) for each in self.cells]
        cells[row][column] = f"{value:.12g}"
        return Grid(self.names, cells)

    def with_chance(self, start: int, end: int, chance: float) -> "Grid":
        """The other moves out of `start` grow or shrink in proportion, so the row still sums to 1."""
        row = self.numbers()[start]
        row[end] = 0
        if not row.any():  # it was the only move, so the rest goes to staying put, or to the next state
            row[start if start != end else (start + 1) % len(row)] = 1
        largest = row.argmax()
        row = np.array([float(f"{value:.3g}") for value in row / row.sum() * (1 - chance)])
        row[end], row[largest] = chance, 0
        row[largest] = round(1 - row.sum(), 13)  # takes up the rounding of the others
        cells = [*self.cells[:start], [f"{value:.13g}" for value in row], *self.cells[start + 1 :]]
        return Grid(self.names, cells)

    def with_new_state(self) -> "Grid":
        """The new state leads to the first, and nothing leads to it yet, so every row keeps its sum."""
        size = len(self.names)
        name = next(letter for letter in ascii_uppercase[size:] if letter not in self.names)
        row = ["1"] * (len(self.cells[0]) - size + 1) + ["0"] * size
        return Grid([*self.names, name], [*([*cells, "0"] for cells in self.cells), row])

    def with_linked_state(self) -> "Grid":
        """The last state and the new one can propose each other, as Metropolis needs."""
        grown = self.with_new_state()
        *rows, last, new = [list(cells) for cells in grown.cells]
        first = len(new) - len(grown.names)
        last[first:] = [*map(_halved, last[first:-1]), "1/2"]
        new = [*last[:first], *["0"] * (len(grown.names) - 2), "1/2", "1/2"]
        return Grid(grown.names, [*rows, last, new])

    def without_state(self, state: int) -> "Grid":
        """Moves to the state become stays, so every row keeps its sum."""
        first = len(self.cells[0]) - len(self.names)
        rows = [list(cells) for cells in self.cells]
        for i, row in enumerate(rows):
            stay, lost = _parse(row[first + i]), _parse(row[first + state])
            if (
                lost and stay is not None and abs(stay + lost) < 2
            ):  # an entry far out of range is left as typed
                row[first + i] = as_fraction(stay + lost, 1000) or f"{stay + lost:.15g}"
            del row[first + state]
        return Grid([*self.names[:state], *self.names[state + 1 :]], rows[:state] + rows[state + 1 :])

    def _number(self, row: int, cell: str) -> float:
        value = _parse(cell)
        if "," in cell and value != (other := parse_number(cell, "comma", fractions=True) or value):
            readings = f"which may mean {other:g} or {value:g}. Type the one that you mean"
            raise InputError(f"Row {row + 1} ({self.names[row]}) holds {quoted(cell)}, {readings}.")
        if value is None:
            fault = f"holds {quoted(cell)}, which is not a number" if cell.strip() else "has an empty cell"
            raise InputError(f"Row {row + 1} ({self.names[row]}) {fault}. Type one such as 0, 0.25 or 1/4.")
        return value


def as_fraction(value: float, largest_denominator: int) -> str | None:
    """Such as "3/8", if that is the value but for rounding."""
    fraction = Fraction(value).limit_denominator(largest_denominator)
    return str(fraction) if abs(fraction - value) <= 1e-14 * abs(value) < 1e-5 else None


def short(value: float) -> str:
    """A small fraction if there is one, or else three figures."""
    return as_fraction(value, 64) or f"{value:.3g}"


def _halved(cell: str) -> str:
    """A faulty cell is left as typed."""
    value = _parse(cell)
    return cell if not value else as_fraction(value / 2, 1000) or f"{value / 2:.15g}"


def _parse(cell: str) -> float | None:
    readings = (parse_number(cell, mark, fractions=True) for mark in DECIMALS)
    return next((value for value in readings if value is not None and np.isfinite(value)), None)
