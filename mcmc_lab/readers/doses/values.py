"""The data rows of a dose table, column by column, with refusals that name the row."""

from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array, Flags, InputError
from mcmc_lab.readers.doses.header import Header
from mcmc_lab.readers.numbers import read_numbers
from mcmc_lab.readers.table import Table, quoted

_MAX_COUNT = 10**9


@dataclass(frozen=True)
class Values:
    table: Table
    header: Header
    rows: list[int]
    decimal: str

    def name(self, column: int) -> str:
        return self.header.names[column]

    def cells(self, column: int) -> list[str]:
        return self.table.cells(self.rows, column)

    def numbers(self, column: int) -> Array:
        """35% is read as 35."""
        values = read_numbers(self.table, self.rows, [column], decimal=self.decimal, fractions=True)[:, 0]
        signed = np.array([cell.endswith("%") for cell in self.cells(column)])
        if not signed.any():
            return values
        self.refuse(~signed & (values != 0), column, "but other rows have a % sign. Write them all alike.")
        return np.round(100 * values, 12)

    def counts(self, column: int) -> Array:
        values = read_numbers(self.table, self.rows, [column], decimal=self.decimal)[:, 0]
        whole: Array = np.round(values)
        self.refuse(values < 0, column, "and a count cannot be negative. Correct it.")
        self.refuse(values > _MAX_COUNT, column, f"and the limit for a count is {_MAX_COUNT:,}. Correct it.")
        self.refuse(np.abs(values - whole) > 1e-6, column, "and a count must be a whole number. Correct it.")
        return whole

    def counts_if_any(self, column: int) -> Array | None:
        """For a column that is not in use. An empty cell counts nobody."""
        if not all(cell.isdecimal() or not cell for cell in self.cells(column)):
            return None
        return np.array([float(cell or 0) for cell in self.cells(column)])

    def refuse(self, wrong: Flags, column: int, fault: str) -> None:
        if wrong.any():
            raise InputError(f"{self.holds(int(wrong.argmax()), column)}, {fault}")

    def row_number(self, k: int) -> int:
        return self.table.row_numbers[self.rows[k]]

    def holds(self, k: int, column: int) -> str:
        cell = self.table.rows[self.rows[k]][column]
        return f"Row {self.row_number(k)} holds {quoted(cell)} under {quoted(self.name(column))}"
