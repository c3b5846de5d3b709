"""A transition matrix, with state names above it, beside it, both or neither."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median_high

import numpy as np

from mcmc_core.base import Array, InputError
from mcmc_core.markov import MAX_STATES, check_matrix, check_size
from mcmc_lab.readers.cells import decode, is_workbook, read_file, read_table
from mcmc_lab.readers.numbers import is_missing, looks_numeric, parse_number, read_numbers
from mcmc_lab.readers.table import ChoiceNeeded, Table, quoted

_SAMPLE = 20  # cells enough to tell a line of numbers from a line of words
_FINE_ROUNDING, _COARSE_ROUNDING = 1e-5, 0.025  # row sums of entries printed to 6 and to 2 decimals
_TOTAL = re.compile(r"((row|column|grand)[ _]?)?(total|sum)s?:?|Σ", re.IGNORECASE)
_DIRECTION = re.compile(r"^(from|to)[ _:.]+", re.IGNORECASE)
_NUMBERED = re.compile(r"(?:V|X|col(?:umn)? ?|\[,?)?(\d+)(?:,?\])?", re.IGNORECASE)
_TO_FROM = re.compile(r"to\W+from\W*", re.IGNORECASE)  # in the corner, rows come first
_PRINTED_TITLE = re.compile(r"\A\s*(\w+ =|\d+×\d+ \w+\{.*\}:)[ \r]*$", re.MULTILINE)
_BRACKETED = re.compile(r"\s*(?:\w+ ?= ?)?(?:[\w.]+\()?([\[{][-+\d\s.,;/eE\[\]{}]*[\]}])\)?;?\s*")


@dataclass(frozen=True, eq=False)
class Matrix:
    """A checked transition matrix, and sentences for the user on what was changed or left out."""

    values: Array
    states: tuple[str, ...]
    notes: tuple[str, ...]


def read_matrix(
    source: Path | bytes | str,
    *,
    sheet: str | None = None,
    decimal: str | None = None,
    rounded: str | None = None,
) -> Matrix:
    """Read a file, an upload or pasted text. `rounded="rescale"` accepts coarsely rounded entries."""
    table = read_table(_without_brackets(source), sheet=sheet, comments=False, check_top=_check_width)
    table = _without_comments(table)
    rows = _rows_of_numbers(table)
    header, rows = _split_header(table, rows)
    if _ends_with_totals(table, rows):
        rows = rows[:-1]
    row_names, columns = _split_row_names(table, rows, header)
    column_names = _names_above(header, columns)
    if column_names and len(columns) == len(rows) + 1 and _TOTAL.fullmatch(column_names[-1]):
        columns, column_names = columns[:-1], column_names[:-1]

    check_size(min(len(rows), len(columns)))
    _check_shape(table, rows, columns)
    if row_names and column_names:
        _check_direction(header[0], row_names, column_names)
        row_names, order = _match_names(row_names, column_names)
        columns = [columns[j] for j in order]
    values = read_numbers(table, rows, columns, decimal=decimal, fractions=True)
    notes = _omissions(table, rows, columns, header if column_names else [], row_names)
    values = _rescaled(values, row_names or column_names, rounded, notes)
    return Matrix(*check_matrix(values, row_names or column_names), tuple(notes))


def _without_brackets(source: Path | bytes | str) -> bytes | str:
    """A matrix as Python, MATLAB, Julia or Mathematica writes one, as plain rows. Others are unchanged."""
    content = source if isinstance(source, str) else read_file(source)
    if isinstance(content, bytes) and not is_workbook(content):
        content = decode(content)
    if isinstance(content, bytes):
        return content
    if not (code := _BRACKETED.fullmatch(content)):
        return _PRINTED_TITLE.sub(lambda title: "\n" * title[0].count("\n"), content)  # it names no states
    nested = code[1][1:].lstrip().startswith(("[", "{"))  # then a line break only wraps a long row
    return re.sub(r"[\[\]{};]", "\n", " ".join(code[1].split()) if nested else code[1])


def _rescaled(values: Array, states: list[str] | None, rounded: str | None, notes: list[str]) -> Array:
    """Divide each row by its sum, if all that keeps the rows from summing to 1 may be rounding."""
    try:
        return check_matrix(values, states)[0]
    except InputError as refusal:
        with np.errstate(over="ignore", invalid="ignore"):
            sums = values.sum(axis=1, keepdims=True)
        miss = np.abs(sums - 1).max()
        if not miss <= _COARSE_ROUNDING:
            raise
        rescaled = check_matrix(values / sums, states)[0]
        if miss > _FINE_ROUNDING and rounded != "rescale":
            message = f"{refusal} Or have each row divided by its sum."
            raise ChoiceNeeded(message, "rounded", ["rescale"]) from refusal
    notes.append(f"Row sums missed 1 by up to {miss:.1g}, so each row was rescaled to sum to 1.")
    return rescaled


def _omissions(
    table: Table, rows: range, columns: list[int], header: list[str], row_names: list[str] | None
) -> list[str]:
    """Name the rows and columns that hold neither entries nor the states' names."""
    used = set(columns)
    names = {_plain(name) for name in row_names or ()}
    others = ((j, table.cells(rows, j)) for j in range(len(table.rows[0])) if j not in used)
    unused = {
        "row": [n for i, n in enumerate(table.row_numbers) if i not in rows and table.rows[i] is not header],
        "column": [
            table.column_numbers[j] for j, cells in others if any(cells) and set(map(_plain, cells)) != names
        ],
    }
    return [
        f"Left out, as no part of the matrix: {kind} {textwrap.shorten(', '.join(map(str, numbers)), 50)}."
        for kind, numbers in unused.items()
        if numbers
    ]


def _check_width(top: Table) -> None:
    values = (parse_number(cell, fractions=True) for cell in top.rows[-1])
    probabilities = sum(value is not None and 0 <= value <= 1 for value in values)
    if probabilities > MAX_STATES:
        check_size(probabilities - any(_TOTAL.fullmatch(row[-1]) for row in top.rows))


def _without_comments(table: Table) -> Table:
    """Only # and a space start a comment: #1 is a state, and #DIV/0! a faulty cell."""
    kept = [i for i, row in enumerate(table.rows) if row[0].split(" ")[0] != "#"]
    return replace(
        table, rows=[table.rows[i] for i in kept], row_numbers=[table.row_numbers[i] for i in kept]
    )


def _rows_of_numbers(table: Table) -> range:
    """From the first row that is mostly numbers to the last: not a title above, nor a note below."""
    if len(table.rows) > 2 * MAX_STATES:  # too long to be worth a closer look
        raise InputError(
            f"The table has {len(table.rows):,} rows. A matrix has one for each state, "
            f"and the limit is {MAX_STATES:,} states."
        )
    tops = [[cell for cell in row[:_SAMPLE] if cell] for row in table.rows]
    shapes = [(sum(map(looks_numeric, top)), len(top)) for top in tops]
    if not any(numbers for numbers, _ in shapes):
        raise InputError("The table holds no numbers. Give a square matrix of transition probabilities.")
    usual, width = median_high(shape for shape in shapes if shape[0])
    found = [
        i
        for i, (numbers, filled) in enumerate(shapes)
        if 2 * numbers > usual or numbers == filled > 0 or (numbers and filled == width)
    ]
    return range(found[0], found[-1] + 1)


def _split_header(table: Table, rows: range) -> tuple[list[str], range]:
    """The line that may name the columns. Names that are numbers make it look like the first row."""
    first, below = table.rows[rows[0]], rows[1:]
    has_corner = not looks_numeric(first[0])
    names = [cell for cell in first[has_corner:] if cell]
    if len(below) == len(names) > 1:
        repeated_beside = set(names) == {table.rows[i][0] for i in below} and len(first) > len(names)
        if repeated_beside or _could_be_names(names, expected=not first[0]):
            return first, below
    return table.rows[rows[0] - 1] if rows[0] else [], rows


def _ends_with_totals(table: Table, rows: range) -> bool:
    """Whether the last row adds up the columns, rather than being a state that is called Total."""
    label, *cells = table.rows[rows[-1]]
    numbers = list(filter(looks_numeric, cells))
    has_grand_total = len(rows) > 2 and parse_number(numbers[-1] if numbers else "") == len(rows) - 1
    return bool(_TOTAL.fullmatch(label)) and (0 < len(numbers) < len(rows) or has_grand_total)


def _split_row_names(table: Table, rows: range, header: list[str]) -> tuple[list[str] | None, list[int]]:
    """The names beside the rows, if there are any, and the columns that hold numbers."""
    left, *others = (j for j in range(len(table.rows[0])) if any(table.rows[i][j] for i in rows))
    first = [table.rows[i][left] for i in rows]
    rest = [j for j in others if any(looks_numeric(table.rows[i][j]) for i in rows)]
    above = {_plain(name) for name in header}
    for j in sorted(set(others).difference(rest)):  # to the right of the numbers, or of a row count
        names = [table.rows[i][j] for i in rows]
        if len(rows) > 1 and all(names) and 2 * len(above.intersection(map(_plain, names))) > len(rows):
            return names, rest if j < min(rest, default=0) else [left, *rest]
    words = sum(bool(cell) and not looks_numeric(cell) for cell in first)
    one_column_to_spare = len(rest) == len(rows) > 1
    expected = bool(header) and not _TOTAL.fullmatch(header[-1])
    if 2 * words > len(rows) or (one_column_to_spare and _could_be_names(first, expected=expected)):
        return first, rest
    return None, [left, *rest]


def _names_above(header: list[str], columns: Sequence[int]) -> list[str] | None:
    """The header's name for each column, or None if the line is only a title."""
    if not header:
        return None
    filled = [cell for cell in header if cell]
    if columns and len(filled) == len(columns) and not header[columns[-1]]:
        return filled  # R, and people who type, leave out the corner cell
    names = [header[j] for j in columns]
    return names if any(names[1:]) or len(names) == 1 else None


def _could_be_names(cells: Sequence[str], *, expected: bool) -> bool:
    """Whether the cells differ and, unless the layout calls for names there, are no probabilities."""
    whole = all(cell.lstrip("-").isdigit() or not looks_numeric(cell) for cell in cells)
    distinct = all(cells) and len(set(cells)) == len(cells)
    return distinct and (expected or (whole and set(cells) != {"0", "1"}))


def _check_shape(table: Table, rows: range, columns: Sequence[int]) -> None:
    if len(rows) != len(columns):
        lengths = [sum(bool(table.rows[i][j]) for j in columns) for i in rows]
        usual = median_high([*lengths, len(rows)])
        odd = next((k for k, length in enumerate(lengths) if length != usual), None)
        if odd is not None and len(set(lengths)) > 1:
            raise InputError(
                f"Row {table.row_numbers[rows[odd]]} has {lengths[odd]} entries where others have {usual}. "
                "Give every row one entry for each state."
            )
        raise InputError(
            f"The matrix must be square, but its numbers fill {len(rows)} rows and {len(columns)} columns. "
            "Give one row and one column for each state. If numbers name the states, put them both above "
            "and beside the matrix."
        )
    for i in rows:
        cells = table.rows[i]
        gap = next((j for j in columns if is_missing(cells[j])), None)
        if gap is not None:
            raise InputError(f"{table.place(i, gap)} has no value. Write 0 for a move that cannot happen.")


def _check_direction(corner: str, row_names: list[str], column_names: list[str]) -> None:
    """Row sums do not show that a doubly stochastic matrix is transposed, but its labels may."""
    if _TO_FROM.fullmatch(corner) or (_all_start("from", column_names) and _all_start("to", row_names)):
        raise InputError(
            'The columns are called "from" and the rows "to". Transpose the matrix, so that row i holds the '
            "moves out of state i."
        )


def _match_names(row_names: list[str], column_names: list[str]) -> tuple[list[str], Sequence[int]]:
    """The states, and the column of each: columns may be in another order than rows."""
    undirected = [_DIRECTION.sub("", name) for name in row_names]
    for states, in_rows, in_columns in (
        (row_names, row_names, column_names),
        (undirected, list(map(_plain, row_names)), list(map(_plain, column_names))),
    ):
        if set(in_rows) == set(in_columns):
            return states, [in_columns.index(name) for name in in_rows]
    if _only_numbered(column_names) != _only_numbered(row_names):
        named = row_names if _only_numbered(column_names) else column_names
        if not set(row_names) & set(column_names):
            return named, range(len(named))
    elif _only_numbered(row_names) and not all(name.isdecimal() for name in row_names + column_names):
        # R's 1, 2, 3 and V1, V2, V3, or its [1,] and [,1]
        return [name.strip("[,]") for name in row_names], range(len(row_names))
    faults = [
        f"A {side} is called {quoted(strays[0])}, but that state has no {other}."
        for side, other, strays in (
            ("row", "column", [name for name in row_names if name not in column_names]),
            ("column", "row", [name for name in column_names if name not in row_names]),
        )
        if strays
    ]
    raise InputError(" ".join([*faults, "Give every state a row and a column, under the same name."]))


def _all_start(direction: str, names: list[str]) -> bool:
    return all((match := _DIRECTION.match(name)) and match[1].casefold() == direction for name in names)


def _plain(name: str) -> str:
    return _DIRECTION.sub("", name).casefold()


def _only_numbered(names: list[str]) -> bool:
    """Whether these are a program's default labels, such as 0, 1, 2 or V1, V2, V3."""
    numbers = [int(match[1]) for name in names if (match := _NUMBERED.fullmatch(name[:12]))]
    return numbers in (list(range(len(names))), list(range(1, len(names) + 1)))
