"""Editing a table's cells, and telling a corrected table from another one."""

import csv
import io
from dataclasses import replace
from itertools import takewhile

from mcmc_core.base import InputError
from mcmc_lab.readers.numbers import DECIMALS, parse_number
from mcmc_lab.readers.table import Table


def with_cell(table: Table, row: int, column: int, text: str) -> Table:
    """A copy with one cell changed. Both numbers are the file's, and a row that is not there is added."""
    if column not in table.column_numbers or not 0 < row <= table.row_numbers[-1] + 1:
        raise InputError("The table has no such cell.")
    lines = dict(zip(table.row_numbers, zip(table.rows, table.widths, strict=True), strict=True))
    cells, width = lines.get(row, ([""] * len(table.column_numbers), table.widths[-1]))
    cells = cells.copy()
    cells[table.column_numbers.index(column)] = text.strip()
    lines[row] = cells, max(width, column)
    numbers = sorted(number for number in lines if number != row or any(cells))
    if not numbers:
        raise InputError("The table is empty.")
    rows, widths = zip(*map(lines.__getitem__, numbers), strict=True)
    return replace(table, rows=list(rows), row_numbers=numbers, widths=list(widths))


def as_text(table: Table) -> str:
    """Text that is read as this table, with each cell in its place."""
    text, comments = io.StringIO(), dict(table.comments)
    delimiter = table.delimiter if table.delimiter and table.delimiter != " " else "\t"
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    places = {number: i for i, number in enumerate(table.row_numbers)}
    for number in range(1, max([*places, *comments]) + 1):
        if (i := places.get(number)) is None:
            text.write(f"# {comments[number]}\n" if number in comments else "\n")
        else:
            cells = dict(zip(table.column_numbers, table.rows[i], strict=True))
            writer.writerow(cells.get(column, "") for column in range(1, table.widths[i] + 1))
    return text.getvalue()


def is_correction(old: Table, new: Table) -> bool:
    """Whether the two differ only in one row, or in rows that were added or deleted in one place.

    Nothing looser will do. Every file is a data.csv of dose, n and dead, and two experiments on the same
    doses share their controls, their top doses and, with one row a subject, most of their rows.
    """
    if old.column_numbers != new.column_numbers:
        return False
    top = _rows_in_common(old.rows, new.rows)
    bottom = _rows_in_common(old.rows[top:][::-1], new.rows[top:][::-1])
    changed = sorted(len(table.rows) - top - bottom for table in (old, new))
    return top + bottom >= 3 and (changed[0] == 0 or changed == [1, 1])


def rows_in_place(old: Table, new: Table, numbers: frozenset[int]) -> frozenset[int]:
    """Those of these rows that hold what they held."""
    if not numbers:
        return numbers
    before, after = (dict(zip(table.row_numbers, table.rows, strict=True)) for table in (old, new))
    return frozenset(n for n in numbers if n in before and n in after and _same(before[n], after[n]))


def _rows_in_common(first: list[list[str]], second: list[list[str]]) -> int:
    return sum(takewhile(bool, map(_same, first, second)))


def _same(first: list[str], second: list[str]) -> bool:
    """Saved again by a spreadsheet, 0.50 becomes 0.5."""
    return first == second or list(map(_value, first)) == list(map(_value, second))


def _value(cell: str) -> float | str:
    values = (parse_number(cell, decimal) for decimal in DECIMALS)
    return next((value for value in values if value is not None), cell)
