"""A transition matrix, with state names above it, beside it, both or neither."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_high

import numpy as np

from mcmc_core.base import Array, InputError
from mcmc_core.markov.checks import MAX_STATES, Places, check_matrix, check_size
from mcmc_lab.readers.cells import Source, decode, is_workbook, read_file, read_table
from mcmc_lab.readers.header import Header, find_header, header_in, roles_of
from mcmc_lab.readers.numbers import any_number, looks_numeric, parse_number, read_numbers
from mcmc_lab.readers.roles import UNUSED, Overrides, Roles
from mcmc_lab.readers.table import ChoiceNeeded, Table, quoted, showing

ROLES = {"entries": "Chance", "names": "State", UNUSED: "Not used"}

_SAMPLE = 20  # cells enough to tell a line of numbers from a line of words
_FINE_ROUNDING, _COARSE_ROUNDING = 1e-5, 0.025  # row sums of entries printed to 6 and to 2 decimals
_DIRECTION = re.compile(r"^(from|to)[ _:.]+", re.IGNORECASE)
_NUMBERED = re.compile(r"(?:V|X|col(?:umn)? ?|\[,?)?(\d+)(?:,?\])?", re.IGNORECASE)
_TO_FROM = re.compile(r"to\W+from\W*", re.IGNORECASE)  # in the corner, rows come first
_PRINTED_TITLE = re.compile(r"\A\s*(\w+ =|\d+×\d+ \w+\{.*\}:)[ \r]*$", re.MULTILINE)
_BRACKETED = re.compile(r"\s*(?:\w+ ?= ?)?(?:[\w.]+\()?([\[{][-+\d\s.,;/eE\[\]{}]*[\]}])\)?;?\s*")


@dataclass(frozen=True, eq=False)
class Matrix:
    """A checked transition matrix. `notes` are sentences for the user on what was changed."""

    values: Array
    states: tuple[str, ...]
    notes: tuple[str, ...]
    roles: Roles


def read_matrix(
    source: Source,
    *,
    sheet: str | None = None,
    decimal: str | None = None,
    rounded: str | None = None,
    overrides: Overrides | None = None,
) -> Matrix:
    """Read a file, an upload or pasted text. `rounded="rescale"` accepts coarsely rounded entries."""
    overrides = overrides or Overrides()
    table = matrix_cells(source, sheet).without(overrides.skip_rows)
    header, rows = _header_and_rows(table)
    roles = _column_roles(table, header, rows, table.given_roles(overrides, ROLES))
    columns = [j for j, role in enumerate(roles) if role == "entries"]
    row_names = table.cells(rows, roles.index("names")) if "names" in roles else None
    column_names = _names_above(header, columns)

    check_size(min(len(rows), len(columns)))
    _check_shape(table, rows, columns)
    if row_names and column_names:
        _check_direction(header, row_names, column_names)
        row_names, order = _match_names(row_names, column_names)
        columns = [columns[j] for j in order]
    found = roles_of(table, header, roles, ROLES, rows)
    notes: list[str] = []
    with showing(lambda: found):
        values = read_numbers(table, rows, columns, decimal=decimal, fractions=True, finite=False)
        for i, j in np.argwhere(np.isnan(values))[:1]:
            raise InputError(
                f"{table.place(rows[i], columns[j])} has no value. Write 0 for a move that cannot happen."
            )
        places = [table.row_numbers[i] for i in rows], [table.column_numbers[j] for j in columns]
        values = _rescaled(values, row_names or column_names, places, rounded, notes)
    return Matrix(*check_matrix(values, row_names or column_names), tuple(notes), found)


def matrix_cells(source: Source, sheet: str | None = None) -> Table:
    """The cells of a table, or of a matrix as Python, MATLAB, Julia or Mathematica writes one."""
    if isinstance(source, Table):
        return source
    content = source if isinstance(source, str) else read_file(source)
    if isinstance(content, bytes) and not is_workbook(content):
        content = decode(content)
    if isinstance(content, str) and (code := _BRACKETED.fullmatch(content)):
        nested = code[1][1:].lstrip().startswith(("[", "{"))  # then a line break only wraps a long row
        content = re.sub(r"[\[\]{};]", "\n", " ".join(code[1].split()) if nested else code[1])
    elif isinstance(content, str):
        content = _PRINTED_TITLE.sub(lambda title: "\n" * title[0].count("\n"), content)  # it names no states
    table = read_table(content, sheet=sheet, comments=False, check_top=_check_width)
    # Only # and a space start a comment: #1 is a state, and #DIV/0! a faulty cell.
    comments = {
        n for n, row in zip(table.row_numbers, table.rows, strict=True) if row[0].split(" ")[0] == "#"
    }
    return table.without(comments)


def _rescaled(
    values: Array, states: list[str] | None, places: Places, rounded: str | None, notes: list[str]
) -> Array:
    """Divide each row by its sum, if all that keeps the rows from summing to 1 may be rounding."""
    try:
        return check_matrix(values, states, places=places)[0]
    except InputError as refusal:
        with np.errstate(over="ignore", invalid="ignore"):
            sums = values.sum(axis=1, keepdims=True)
        miss = np.abs(sums - 1).max()
        if not miss <= _COARSE_ROUNDING:
            raise
        rescaled = check_matrix(values / sums, states, places=places)[0]
        if miss > _FINE_ROUNDING and rounded != "rescale":
            message = f"{refusal} Or have each row divided by its sum."
            raise ChoiceNeeded(message, "rounded", {"rescale": "divide each row by its sum"}) from refusal
    notes.append(f"Row sums missed 1 by up to {miss:.1g}, so each row was rescaled to sum to 1.")
    return rescaled


def _check_width(top: Table) -> None:
    values = (parse_number(cell, fractions=True) for cell in top.rows[-1])
    probabilities = sum(value is not None and 0 <= value <= 1 for value in values)
    if probabilities > MAX_STATES:
        check_size(probabilities - (parse_number(top.rows[-1][-1], fractions=True) == 1))  # less any total


def _header_and_rows(table: Table) -> tuple[Header, range]:
    """The header, and the rows of entries: not a title above them, nor a note or their totals below."""
    if len(table.rows) > 2 * MAX_STATES:  # too long to be worth a closer look
        raise InputError(
            f"The table has {len(table.rows):,} rows. A matrix has one for each state, "
            f"and the limit is {MAX_STATES:,} states."
        )
    counts = [sum(map(looks_numeric, row[:_SAMPLE])) for row in table.rows]
    if not any(counts):
        raise InputError("The table holds no numbers. Give a square matrix of transition probabilities.")
    header = find_header(table)
    if header.rows and set(table.rows[header.rows[-1]]) == {"0", "1"}:  # as good a first row as any
        header = header_in(table, range(header.rows[-1], header.rows[-1]), header.data.stop)
    filled = [sum(map(bool, row[:_SAMPLE])) for row in table.rows]
    usual = median_high(width for width, count in zip(filled, counts, strict=True) if count)
    # A title or a note may hold numbers among its words.
    found = [i for i in header.data if 2 * counts[i] > filled[i] or (counts[i] and filled[i] == usual)]
    rows = range(found[0], found[-1] + 1) if found else header.data
    if rows and not all(header.own[1:]) and _names_states(table, rows):
        top = header.rows.start if header.rows.stop == rows.start else rows.start
        header, rows = header_in(table, range(top, rows.start + 1), rows.stop), rows[1:]
    rows = _without_sums(table, rows)
    if not header.rows and rows and rows[0] and all(table.rows[rows[0] - 1][1:]):  # states called NA and None
        header = header_in(table, range(rows[0] - 1, rows[0]), rows.stop)
    return header, rows


def _without_sums(table: Table, rows: range) -> range:
    """Less a last row that adds up the columns. The row of a state cannot, whatever it is called."""
    if len(rows) < 3:
        return rows
    last = table.rows[rows[-1]]
    columns = [j for j in range(1, len(last)) if looks_numeric(last[j])][-_SAMPLE:]
    if np.nansum(_roughly(table, rows[-1:], range(len(last)))) < 1.5:
        return rows
    above, sums = np.split(_roughly(table, rows, columns), [-1])
    are_sums = np.allclose(np.nansum(above, axis=0), sums, rtol=0.01, atol=_COARSE_ROUNDING)
    return rows[:-1] if are_sums else rows


def _names_states(table: Table, rows: range) -> bool:
    """Whether the first row is one too many for a square, and holds numbers that may name the states."""
    first, below = table.rows[rows[0]], _without_sums(table, rows[1:])
    names = [cell for cell in first[not looks_numeric(first[0]) :] if cell]
    if len(names) == len(below) + 1 and not looks_numeric(names[-1]):  # above a column of totals
        names.pop()
    repeated_beside = set(names) == set(table.cells(below, 0)) and len(first) > len(names)
    return len(below) == len(names) > 1 and (repeated_beside or _could_be_names(names, expected=not first[0]))


def _column_roles(table: Table, header: Header, rows: range, given: dict[int, str]) -> list[str]:
    width = range(len(table.column_numbers))
    free = [j for j in width if j not in given and any(table.rows[i][j] for i in rows)]
    entries = [j for j in free if any(looks_numeric(table.rows[i][j]) for i in rows)]
    size = len(rows) - sum(role == "entries" for role in given.values())
    while len(entries) > size > 1 and _follows_entries(table, rows, entries[-size - 1 :]):
        entries.pop()
    roles = [given.get(j, "entries" if j in entries else UNUSED) for j in width]
    if "names" in roles or not free:
        return roles
    above = set(map(_plain, header.own))
    texts = (j for j in free if j not in entries and all(table.cells(rows, j)))
    matched = next(
        (j for j in texts if 2 * len(above & set(map(_plain, table.cells(rows, j)))) > len(rows)), None
    )
    first = table.cells(rows, free[0])
    are_words = 2 * sum(bool(cell) and not looks_numeric(cell) for cell in first) > len(rows)
    is_spare = free[0] in entries and len(entries) - 1 == size > 1
    if are_words or (is_spare and _could_be_names(first, expected=bool(header.rows))):
        roles[free[0]] = "names" if matched is None else UNUSED
    if matched is not None:
        roles[matched] = "names"
    return roles


def _follows_entries(table: Table, rows: range, columns: list[int]) -> bool:
    """Whether the last of these columns is a total or a count, after a square whose rows sum to 1."""
    values = _roughly(table, rows[:5], columns)
    is_complete = np.allclose(values[:, :-1].sum(axis=1), 1, rtol=0, atol=_COARSE_ROUNDING)
    return bool(is_complete and (values[:, -1] > 1 - _COARSE_ROUNDING).all())


def _roughly(table: Table, rows: range, columns: Sequence[int]) -> Array:
    """Values under either decimal mark, to tell the table's shape by. NaN where a cell is no number."""
    return np.array([[any_number(table.rows[i][j]) for j in columns] for i in rows])


def _names_above(header: Header, columns: Sequence[int]) -> list[str] | None:
    """The header's name for each column, or None if the line is only a title."""
    filled = [cell for cell in header.own if cell]
    if columns and len(filled) == len(columns) and not header.own[columns[-1]]:
        return filled  # R, and people who type, leave out the corner cell
    names = [header.own[j] for j in columns]
    return names if any(names[len(names) > 1 :]) else None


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


def _check_direction(header: Header, row_names: list[str], column_names: list[str]) -> None:
    """Row sums do not show that a doubly stochastic matrix is transposed, but its labels may."""
    is_above = "from" in map(str.casefold, header.headings[-1][:-1])
    if (
        is_above
        or _TO_FROM.fullmatch(header.own[0])
        or (_all_start("from", column_names) and _all_start("to", row_names))
    ):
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
