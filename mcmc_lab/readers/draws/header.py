"""Where the draws of a table begin and end, and what its columns are called."""

import re
from dataclasses import replace
from itertools import pairwise

from mcmc_core.base import InputError
from mcmc_lab.readers.numbers import DECIMALS, is_missing, looks_numeric
from mcmc_lab.readers.table import HEADER_ROWS, ChoiceNeeded, Table

_SAMPLE = 50  # cells enough to tell numbers from words
_INFINITE = re.compile(r"[-+]?inf(inity)?", re.IGNORECASE)
_FRACTION = re.compile(r"[-+−]?\d*[.,]\d+([eE][-+]?\d+)?")
_COUNT = re.compile(r"\d{1,15}(\.0+)?|\d\.\d{1,30}e\+0\d")  # numpy's savetxt writes 12 as 1.200e+01
_UNIT = re.compile(r"[-–—=]+|\(.*\)|\[.*\]")
_COMMA_DECIMAL = re.compile(r"[-+−]?\d+,(\d+([eE][-+]?\d+)?)?")


def find_header(table: Table, decimal: str | None) -> tuple[Table, list[str] | None, range, list[str]]:
    """The table, its column names if it has any, its rows of draws, and notes on the other rows."""
    start = next((i for i, row in enumerate(table.rows[:HEADER_ROWS]) if _holds_draws(table, row)), None)
    if start is None:
        raise InputError("There are no draws here. Give one row a draw, with a column for each parameter.")
    if _numbers_the_columns(table, start):
        start += 1
    stop = len(table.rows)
    while stop - 1 > start and _is_note(table.rows[stop - 1]):
        stop -= 1
    if start > 0 and stop - start > 1 and _is_units(table.rows[start], table.rows[start - 1]):
        start += 1  # a dash could pass for a missing draw
    has_units = start > 1 and _is_units(table.rows[start - 1], table.rows[start - 2])
    rows, top = range(start, stop), start - 1 - has_units
    header = table.rows[top] if start else _commented_header(table)
    notes = [] if header else [f"There is no header, so row {table.row_numbers[start]} is the first draw."]
    if top > 0:
        notes.append(f"The header is row {table.row_numbers[top]}. Rows above it were left out.")
    if has_units:
        notes.append(f"Row {table.row_numbers[start - 1]} holds only units or dashes, and was left out.")
    if stop < len(table.rows):
        notes.append(f"From row {table.row_numbers[stop]} on there is only text, left out.")
    if _split_at_decimal_commas(table, header, rows, decimal):
        joined = [[",".join(filter(None, row))] for row in table.rows]
        table, header = replace(table, rows=joined, column_numbers=[1], delimiter=";"), header and header[:1]
    elif header and not header[-1] and all(header[:-1]) and counts_rows(table, rows, 0):
        header = ["", *header[:-1]]  # R writes no name above its row numbers
    return table, header, rows, notes


def is_value(cell: str) -> bool:
    """Whether the cell can stand in a column of draws."""
    return looks_numeric(cell) or is_missing(cell) or bool(_INFINITE.fullmatch(cell))


def counts_rows(table: Table, rows: range, column: int) -> bool:
    """Whether the column begins 1, 2, 3, ... or 0, 500, 1000, ... or the like, as no parameter would."""
    cells = [table.rows[i][column] for i in rows[:_SAMPLE]]
    if len(cells) < 4 or not all(map(_COUNT.fullmatch, cells)):
        return False
    stride, *others = {float(after) - float(before) for before, after in pairwise(cells)}
    return not others and stride > 0 and stride.is_integer()


def _holds_draws(table: Table, row: list[str]) -> bool:
    typical = sum(map(looks_numeric, table.rows[len(table.rows) // 2][:_SAMPLE]))
    values = sum(is_value(cell) for cell in row[:_SAMPLE] if cell)
    filled = sum(map(bool, row[:_SAMPLE]))
    # No name is a fraction, so a full row with one is a draw with a bad cell, and never the header.
    if all(row) and any(map(_FRACTION.fullmatch, row[:_SAMPLE])):
        return True
    return values > 0 and (values == filled or values >= typical > 0 or 2 * values > filled)


def _is_units(row: list[str], above: list[str]) -> bool:
    """Whether the row underlines the names above it or gives their units, in brackets or beside a dash."""
    marks = [cell for cell in row if _UNIT.fullmatch(cell)]
    is_named = all(name for name, cell in zip(above, row, strict=True) if cell)
    has_dash = any(mark[0] not in "([" for mark in marks)
    is_marked = has_dash or len(marks) == sum(map(bool, row))
    return is_named and is_marked and not any(map(looks_numeric, row))


def _is_note(row: list[str]) -> bool:
    return len(row) > 1 and not any(is_value(cell) for cell in row if cell)


def _numbers_the_columns(table: Table, index: int) -> bool:
    """Whether the row is 0, 1, 2, ... or 1, 2, 3, ... above fractions: numbers in place of names."""
    row, below = table.rows[index], table.rows[index + 1 : index + 4]
    cells = row[1:] if not row[0] else row
    first = int(len(cells) > 2 and cells[0] == "1")  # a first draw could well be 1, 2
    if index or len(row) < 2 or cells != [str(first + k) for k in range(len(cells))]:
        return False
    return bool(below) and not any(line[-1].lstrip("-").isdecimal() for line in below)


def _commented_header(table: Table) -> list[str] | None:
    """numpy's savetxt puts the header in a comment."""
    above = [text for number, text in table.comments if number == table.row_numbers[0] - 1]
    names = (
        [name.strip() for name in above[0].split((table.delimiter or "").strip() or None)] if above else []
    )
    return names if len(names) == len(table.rows[0]) else None


def _split_at_decimal_commas(
    table: Table, header: list[str] | None, rows: range, decimal: str | None
) -> bool:
    """A lone column such as 0,52 arrives as two, because no other delimiter shows what its comma is."""
    if table.delimiter != "," or len(table.rows[0]) != 2 or decimal == "point" or (header and header[1]):
        return False
    lines = [",".join(table.rows[i]) for i in rows[:_SAMPLE]]
    if not all(map(_COMMA_DECIMAL.fullmatch, lines)) or counts_rows(table, rows, 0):
        return False
    if header is None and decimal is None:
        raise ChoiceNeeded(
            f"Row {table.row_numbers[rows[0]]} may hold two whole numbers, or one with a decimal comma. "
            "Choose the table's decimal mark: point or comma.",
            "decimal",
            DECIMALS,
        )
    return True
