"""A table of named columns, for a typed model. Only the columns that the model uses need be clean."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mcmc_core.base import Array, InputError
from mcmc_core.typed_models.language.columns import MAX_ROWS, Columns, Groups
from mcmc_core.typed_models.language.names import column_candidates
from mcmc_lab.readers.cells import read_table
from mcmc_lab.readers.numbers import looks_numeric, read_numbers
from mcmc_lab.readers.table import HEADER_ROWS, Table, quoted

_TRUTHS = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
_SUMMARY = re.compile(r"(grand |sub-?)?totals?:?|sum:?|mean:?|average:?", re.IGNORECASE)
_WHOLE = re.compile(r"(-?\d+)[.,]00?")


def read_columns(
    source: Path | bytes | str, model_text: str, *, sheet: str | None = None, decimal: str | None = None
) -> "TableColumns":
    """The model's names tell the header from a title above it."""
    return TableColumns(read_table(source, sheet=sheet), model_text, decimal)


class TableColumns(Columns):
    """`notes` and `doubts` grow as the model reads its columns."""

    def __init__(self, table: Table, model_text: str, decimal: str | None = None) -> None:
        self.table, self._decimal = table, decimal
        wanted, others = column_candidates(model_text)
        top = _header_row(table, wanted)
        self._rows = range(top + 1, len(table.rows))
        self._header = [_tidy(cell) for cell in table.rows[top]]
        if top:
            self.notes += (f"The header is row {table.row_numbers[top]}. What is above it was not read.",)
        self._check_shape(top)
        self._match_letter_case(wanted, others)
        self.names = tuple(dict.fromkeys(filter(None, self._header)))

    def _check_shape(self, top: int) -> None:
        table, width = self.table, self.table.widths[top]
        if not 0 < len(self._rows) <= MAX_ROWS:
            raise InputError(
                f"The table has {len(self._rows):,} rows below its header. A model takes from 1 to "
                f"{MAX_ROWS:,}."
            )
        past = [j for j, number in enumerate(table.column_numbers) if number > width]
        for i in self._rows if table.delimiter else ():
            if any(table.rows[i][j] for j in past) or (table.delimiter == " " and table.widths[i] < width):
                raise InputError(
                    f"Row {table.row_numbers[i]} has {table.widths[i]} cells and the header has {width}, so "
                    "they cannot be matched. Name every column, and put quotes around a cell that holds "
                    "the separator."
                )
        for j, cell in enumerate(table.rows[-1]):
            if _SUMMARY.fullmatch(cell) and sum(table.rows[i][j] == cell for i in self._rows) == 1:
                raise InputError(
                    f"Row {table.row_numbers[-1]} is labelled {quoted(cell)}, so it seems to sum up the "
                    "others. Delete it, or rename it if it is data."
                )
        below = [(row, text) for row, text in table.comments if row > table.row_numbers[top]]
        for row, text in below:
            cells = text.split(table.delimiter)
            if len(cells) == width and any(looks_numeric(cell.strip()) for cell in cells):
                raise InputError(
                    f"Row {row} begins with #, but looks like data. Remove the #, or the whole row."
                )
        if table.comments:
            self.notes += (f"Rows that begin with # were not read: {len(table.comments):,}.",)

    def _match_letter_case(self, wanted: Sequence[str], others: Sequence[str]) -> None:
        for name in (name for name in wanted if name not in self._header):
            alike = [j for j, cell in enumerate(self._header) if cell.casefold() == name.casefold()]
            if len(alike) == 1 and self._header[alike[0]] not in (*wanted, *others):
                self.notes += (f"{quoted(name)} is the column {quoted(self._header[alike[0]])}.",)
                self._header[alike[0]] = name

    def row_name(self, row: int) -> str:
        return f"row {self.table.row_numbers[self._rows[row]]}"

    def _position(self, name: str) -> int:
        if self._header.count(name) > 1:
            raise InputError(f"Two columns are called {quoted(name)}. Rename one of them.")
        return self._header.index(name)

    def cells(self, name: str) -> list[str]:
        j = self._position(name)
        return [self.table.rows[i][j] for i in self._rows]

    def numbers(self, name: str) -> Array:
        cells = self.cells(name)
        if all(cell.lower() in _TRUTHS for cell in cells):
            self.notes += (f"In {quoted(name)}, yes or true is read as 1, and no or false as 0.",)
            return np.array([_TRUTHS[cell.lower()] for cell in cells])
        try:
            return read_numbers(self.table, self._rows, [self._position(name)], decimal=self._decimal)[:, 0]
        except InputError as error:
            for row in (
                row for row, cell in enumerate(cells) if type(error) is InputError and not looks_numeric(cell)
            ):
                raise self.not_a_number(name, row, cells[row]) from None
            raise

    def labels(self, name: str) -> list[str]:
        return [whole[1] if (whole := _WHOLE.fullmatch(cell)) else _tidy(cell) for cell in self.cells(name)]

    def groups(self, name: str) -> Groups:
        groups = super().groups(name)
        counts = Counter(_loosely(label) for label in groups.labels)
        if alike := sorted((label for label in groups.labels if counts[_loosely(label)] > 1), key=_loosely):
            self.doubts = (
                *self.doubts,
                f"In {quoted(name)}, {quoted(alike[0])} and {quoted(alike[1])} differ only in case or a "
                "full stop, and are taken as different groups. If they are one, spell them alike.",
            )
        return groups


def _tidy(cell: str) -> str:
    """Text that looks the same is the same: spaces are single, and an accent is joined to its letter."""
    return unicodedata.normalize("NFC", " ".join(cell.split()))


def _loosely(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold().rstrip(".")


def _header_row(table: Table, wanted: Sequence[str]) -> int:
    """The first row that holds most of the model's names, or failing that, the first of the fullest rows."""
    names = {name.casefold() for name in wanted}
    top = table.rows[:HEADER_ROWS]
    filled = [sum(map(bool, row)) for row in top]
    named = [len(names & {_tidy(cell).casefold() for cell in row}) for row in top]
    # One name among numbers is more likely a group's label.
    named = [
        count * (count > 1 or not any(map(looks_numeric, row[:50])))
        for count, row in zip(named, top, strict=True)
    ]
    best = max(range(len(top)), key=lambda i: (named[i], filled[i] >= max(filled) - (max(filled) > 2), -i))
    if not named[best] and all(looks_numeric(cell) for cell in top[best] if cell):
        raise InputError("The table has no header. Put a row of column names above the numbers.")
    return best
