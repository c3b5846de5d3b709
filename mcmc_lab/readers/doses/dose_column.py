"""The doses: numbers in one unit, which may be written beside them, and controls called by name."""

import re
from dataclasses import replace
from unicodedata import normalize

import numpy as np

from mcmc_core.base import Array, InputError
from mcmc_lab.readers.doses import words
from mcmc_lab.readers.doses.header import Header
from mcmc_lab.readers.doses.rows import listed_rows
from mcmc_lab.readers.numbers import read_numbers
from mcmc_lab.readers.table import Table, quoted

_NAME = r"(?:(?:negative|solvent|vehicle|untreated) )?control|ctrl|placebo|vehicle|untreated|kontrolle|témoin"
_CONTROL = re.compile(rf"{_NAME}|0 ?\((?:{_NAME})\)|(?:{_NAME}) ?\(0\)", re.IGNORECASE)
_WITH_UNIT = re.compile(rf"(.*\d)\s?({words.DOSE_UNIT.pattern}|%)", re.IGNORECASE)


class DoseColumn:
    """`table` is the user's table with bare numbers in place of "2 mg" and "Control"."""

    def __init__(self, table: Table, header: Header, rows: list[int], column: int) -> None:
        self._header, self._rows, self._column = header, rows, column
        self._units: dict[int, str] = {}
        self.controls: list[int] = []
        worded = {cell for cell in {table.rows[i][column] for i in rows} if not cell[-1].isdigit()}
        parts = {cell: _WITH_UNIT.fullmatch(cell) for cell in worded if len(cell) < 60}
        bare: dict[int, str] = {}
        for i in rows if parts else ():
            cell = table.rows[i][column]
            if match := parts.get(cell):
                bare[i], self._units[i] = type(cell)(match[1]), match[2]
            elif cell in parts and _CONTROL.fullmatch(cell):
                bare[i] = "0"
                self.controls.append(i)
        self.table = replace(table, rows=list(table.rows)) if bare else table
        for i, cell in bare.items():
            self.table.rows[i] = [*table.rows[i][:column], cell, *table.rows[i][column + 1 :]]

    def read(self, decimal: str) -> tuple[Array, list[str]]:
        """The doses, and notes on how they were read."""
        try:
            dose = read_numbers(self.table, self._rows, [self._column], decimal=decimal, fractions=True)[:, 0]
        except InputError as error:
            raise InputError(f"{error} For an untreated control, write 0.") from error
        notes = []
        if self.controls:
            if dose.min() < 0 or words.is_logged(self._header.names[self._column]):
                raise InputError(controls_among_logs(self.table.row_numbers[self.controls[0]]))
            notes.append(f"Controls, read as dose 0: {listed_rows(self.table, self.controls)}.")
        treated = [self._rows[k] for k in np.flatnonzero(dose)]
        if self._units:
            unit = self._one_unit({i: self._units.get(i, "") for i in treated})
            notes += [f"Doses are in {unit}."] if unit else []
        for j, name in enumerate(self._header.names):
            if words.names_dose_unit(name):
                units = {i: self.table.rows[i][j] for i in treated if self.table.rows[i][j]}
                if any(map(words.DOSE_UNIT.fullmatch, set(units.values()))):
                    self._one_unit(units)
        return dose, notes

    def _one_unit(self, units: dict[int, str]) -> str:
        first_rows: dict[str, int] = {}
        for i, unit in units.items():
            first_rows.setdefault(normalize("NFKC", unit).casefold().replace("μ", "u"), i)
        if len(first_rows) > 1:
            one, other, *_ = (
                f"row {self.table.row_numbers[i]} has {quoted(units[i]) if units[i] else 'none'}"
                for i in first_rows.values()
            )
            raise InputError(f"The doses differ in their unit: {one}, and {other}. Convert them to one unit.")
        return next(iter(units.values()), "")


def controls_among_logs(row_number: int) -> str:
    return (
        f"Row {row_number} is a control, but the doses are logarithms, and dose 0 has none. "
        "Give the doses themselves, with 0 for the control, and choose log dose."
    )
