"""The header of any table: each column's headings, unit and name."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from mcmc_core.base import InputError
from mcmc_lab.readers.numbers import counts_rows
from mcmc_lab.readers.roles import Column, Roles
from mcmc_lab.readers.shape import BRACKETED, DASHES, header_and_end, is_number, is_units
from mcmc_lab.readers.table import ChoiceNeeded, Table

ROW_NAME = "row name"
_NO_NAME = re.compile(
    r"Unnamed: \d+(_level_\d+)?|\.\.\.\d+"
)  # what pandas and readr write for an empty heading
_COMMA_DECIMAL = re.compile(r"[-+−]?\d+,(\d+([eE][-+]?\d+)?)?")


@dataclass(frozen=True, kw_only=True)
class Header:
    """`rows` and `data` index the table's rows. Every tuple of text has one entry for each column."""

    rows: range  # of headings and units; empty if there is no header
    data: range  # below the header, and above any closing notes
    headings: tuple[tuple[str, ...], ...]  # top to bottom, with a merged heading over each of its columns
    own: tuple[str, ...]  # the lowest heading that is written in the column itself, or ""
    units: tuple[str, ...]  # as written, or ""
    names: tuple[str, ...]  # all different: the column's own heading, with more only where that is needed
    has_row_names: bool = False  # the header has no cell for the first column, as R writes it


def find_header(table: Table, known: Callable[[str], bool] = lambda cell: False) -> Header:
    """`known` says whether a cell is a heading that is expected. It settles what the numbers cannot."""
    return header_in(table, *header_and_end(table, known))


def header_in(table: Table, rows: range, stop: int) -> Header:
    """The header that these rows make, above data that end before the row `stop`."""
    data, width = range(rows.stop, stop), len(table.column_numbers)
    lines = [[" ".join(cell[:200].split()) for cell in table.rows[i]] for i in rows]
    lines = [[first, *("" if _NO_NAME.fullmatch(cell) else cell for cell in rest)] for first, *rest in lines]
    lines = lines or _commented_header(table)
    if has_row_names := bool(rows) and _has_row_names(table, rows[-1], data):
        lines = [[ROW_NAME * (k == 0), *line[:-1]] for k, line in enumerate(lines)]
    levels, units = _without_units(lines, width)
    columns = range(width)
    own = tuple(next((level[j] for level in reversed(levels) if level[j]), "") for j in columns)
    headings = _merged(levels, width)
    return Header(
        rows=rows,
        data=data,
        headings=headings,
        own=own,
        units=tuple(units),
        names=_distinct_names(own, headings, table.column_numbers),
        has_row_names=has_row_names,
    )


def roles_of(
    table: Table, header: Header, roles: Sequence[str], allowed: Mapping[str, str], rows: Collection[int]
) -> Roles:
    """The reading that gives each column its entry of `roles`, and takes its data from `rows`."""
    used = rows if isinstance(rows, range) else set(rows)
    unused = [n for i, n in enumerate(table.row_numbers) if i not in used and i not in header.rows]
    return Roles(
        header_rows=tuple(table.row_numbers[i] for i in header.rows),
        columns=tuple(map(Column, table.column_numbers, header.names, roles)),
        allowed=allowed,
        left_out=tuple(sorted([*unused, *table.skipped])),
    )


def check_widths(table: Table, header: Header, rows: Sequence[int]) -> None:
    """Refuse a row of text whose cells cannot be matched with the headings."""
    if table.delimiter is None or not rows:
        return
    width = max(table.widths[i] for i in header.rows or rows[:1]) + header.has_row_names
    inside = sum(number <= width for number in table.column_numbers)
    odd = [i for i in rows if table.widths[i] > width or (table.widths[i] < width and table.delimiter == " ")]
    # A number split by its comma may push the last value into a column of notes, with nothing beyond it.
    ends = {table.rows[i][inside - 1] for i in rows if table.widths[i] <= width} if odd else set()
    ends_in_notes = table.delimiter == "," and bool(ends) and not any(map(is_number, ends))
    for i in odd:
        row = table.rows[i]
        if table.widths[i] < width or any(row[inside:]) or (ends_in_notes and is_number(row[inside - 1])):
            hint = " A comma inside a number splits it: write 2.5 and 1000." if table.delimiter == "," else ""
            raise InputError(
                f"Row {table.row_numbers[i]} has {table.widths[i]} cells, but the table has {width} columns."
                f"{hint} Give every column a name, and every row one cell for each."
            )


def with_decimal_commas_joined(table: Table, decimal: str | None) -> Table:
    """A lone column such as 0,52 arrives as two, because no other delimiter shows what its comma is."""
    if table.delimiter != "," or len(table.column_numbers) != 2 or decimal == "point":
        return table
    header = find_header(table)
    rows = header.data[:50]
    if header.own[1] or not all(_COMMA_DECIMAL.fullmatch(",".join(table.rows[i])) for i in rows):
        return table
    if not rows or counts_rows(table.cells(rows, 0)):
        return table
    if not header.data.start and decimal is None:
        raise ChoiceNeeded(
            f"Row {table.row_numbers[rows[0]]} may hold two whole numbers, or one with a decimal comma.",
            "decimal",
            {"point": "two whole numbers", "comma": "one number"},
        )
    joined = [[",".join(filter(None, row))] for row in table.rows]
    return replace(table, rows=joined, widths=[1] * len(joined), column_numbers=[1], delimiter=";")


def _without_units(lines: list[list[str]], width: int) -> tuple[list[list[str]], list[str]]:
    levels, units = lines[:1], [""] * width
    for line in lines[1:]:
        is_named = [any(level[j] for level in levels) for j in range(width)]
        all_units = is_units(line) and all(
            named or not cell or DASHES.fullmatch(cell) for named, cell in zip(is_named, line, strict=True)
        )
        level = list(line)
        for j, cell in enumerate(line):
            if all_units or (is_named[j] and BRACKETED.fullmatch(cell)):
                level[j], units[j] = "", units[j] or cell * (not DASHES.fullmatch(cell))
        levels += [level] * any(level)
    return levels, units


def _merged(levels: list[list[str]], width: int) -> tuple[tuple[str, ...], ...]:
    """A heading reaches to the right over empty cells, until another begins in its row or above it."""
    headings, current = [], [""] * len(levels)
    for j in range(width):
        cells = [level[j] for level in levels]
        changed = next((k for k, cell in enumerate(cells) if cell), len(cells))
        current = current[:changed] + cells[changed:]
        headings.append(tuple(current))
    return tuple(headings)


def _distinct_names(
    own: Sequence[str], headings: Sequence[Sequence[str]], numbers: Sequence[int]
) -> tuple[str, ...]:
    uses = Counter(name.casefold() for name in own)
    names = [
        " ".join(filter(None, above)) if name and uses[name.casefold()] > 1 else name
        for name, above in zip(own, headings, strict=True)
    ]
    uses = Counter(name.casefold() for name in [*names, "", "none"])  # a flag's "none" means no column
    return tuple(
        name if uses[name.casefold()] == 1 else f"{name} (column {number})" if name else f"column {number}"
        for name, number in zip(names, numbers, strict=True)
    )


def _has_row_names(table: Table, row: int, data: range) -> bool:
    """Every row has one cell more than the header, and starts with its own number or name."""
    width = table.widths[row] + 1
    if not table.delimiter or table.column_numbers != list(range(1, width + 1)) or not data:
        return False
    if any(table.widths[i] != width for i in data):
        return False
    first = table.cells(data, 0)
    if len(first) >= 10 and counts_rows(first):
        return True
    is_numbered = first == [str(k) for k in range(1, len(first) + 1)]
    is_named = len(set(first)) == len(first) and not any(map(is_number, first))
    # Between commas, the extra cell may be the second half of a number with a decimal comma.
    return table.delimiter != "," and (is_numbered or is_named)


def _commented_header(table: Table) -> list[list[str]]:
    """numpy's savetxt puts the header in a comment."""
    above = [text for number, text in table.comments if number == table.row_numbers[0] - 1]
    lines = [[name.strip() for name in text.split((table.delimiter or "").strip() or None)] for text in above]
    return [line for line in lines if len(line) == len(table.column_numbers)]
