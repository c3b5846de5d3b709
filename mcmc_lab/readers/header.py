"""The shape of any table: titles, rows of headings and units, the data, and notes below them."""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from mcmc_core.base import InputError
from mcmc_core.base.missing import is_missing
from mcmc_lab.readers.numbers import any_number, counts_rows, is_value
from mcmc_lab.readers.roles import Column, Roles
from mcmc_lab.readers.table import HEADER_ROWS, Table

ROW_NAME = "row name"
_SAMPLE = 40  # rows, and columns, enough to tell numbers from words
_DASHES = re.compile(r":?[-–—=]+:?")
_BRACKETED = re.compile(r"\([^(),']*\)|\[[^\[\],]*\]")
_UNIT = re.compile(
    r"%|‰|percent|proportion|log(10|2)?|ln|n|no\.|count|number|(°|deg ?)[cf]|mm ?hg|pp[mbt]|iu|rfu|a\.?u\.?|"
    r"((mc|[kcdmµμunp])?(g|l|m|mol|gy|s)|1|sec|min|h|hours?|d|days?|weeks?|years?|yr)[23²³]?( ?/ ?[\w/ ]+)?",
    re.IGNORECASE,
)
_FAULTY_NUMBER = re.compile(r"[<>≤≥~] ?[-+.\d].*|#[A-Z/0]+[!?]")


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
    shape = _Shape(table, known)
    last = shape.last_heading_row()
    first = last
    while first > 0 and shape.continues_header(first - 1):
        first -= 1
    rows = range(first, last + 1) if last >= 0 else range(shape.first_full_row(), shape.first_full_row())
    stop = len(table.rows)
    while stop - 1 > rows.stop and shape.is_note(table.rows[stop - 1]):
        stop -= 1
    return header_in(table, rows, stop)


def header_in(table: Table, rows: range, stop: int) -> Header:
    """The header that these rows make, above data that end before the row `stop`."""
    data, width = range(rows.stop, stop), len(table.column_numbers)
    lines = [[" ".join(cell[:200].split()) for cell in table.rows[i]] for i in rows]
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
    ends_in_notes = table.delimiter == "," and bool(ends) and not any(map(_is_number, ends))
    for i in odd:
        row = table.rows[i]
        if table.widths[i] < width or any(row[inside:]) or (ends_in_notes and _is_number(row[inside - 1])):
            hint = " A comma inside a number splits it: write 2.5 and 1000." if table.delimiter == "," else ""
            raise InputError(
                f"Row {table.row_numbers[i]} has {table.widths[i]} cells, but the table has {width} columns."
                f"{hint} Give every column a name, and every row one cell for each."
            )


class _Shape:
    """What the body of a table is like, and so which of its top rows are unlike it."""

    def __init__(self, table: Table, known: Callable[[str], bool]) -> None:
        self.table, self.known = table, known
        self.top = [row[:_SAMPLE] for row in table.rows[:HEADER_ROWS]]
        sample = [row[:_SAMPLE] for row in table.rows[:: len(table.rows) // _SAMPLE + 1]]
        body = [row for row in sample if any(map(_is_number, row))]
        columns = list(zip(*body[len(body) // 3 :], strict=True))  # titles may hold numbers too
        self.numeric = [j for j, c in enumerate(columns) if sum(map(_is_number, c)) > sum(map(_is_word, c))]
        plain = [row for row in body if not any(_is_word(row[j]) for j in self.numeric)]
        texts = (j for j in range(len(columns)) if j not in self.numeric)
        labels = {j: {row[j] for row in plain if not is_missing(row[j])} for j in texts}
        self.labels = {j: found for j, found in labels.items() if found}
        filled = sorted(map(_filled, body or self.top))
        self.usual = filled[len(filled) // 2] if body else filled[-1]

    def last_heading_row(self) -> int:
        """-1 if there is no header."""
        top = self.top
        hits = [len({cell for cell in row if cell and self.known(cell)}) for row in top]
        # One known name among numbers is more likely the label of a group.
        hits = [n * (n > 1 or not self._is_data(row)) for n, row in zip(hits, top, strict=True)]
        named = max(
            range(len(top)), key=lambda i: (hits[i], not top[i][0].endswith(":"), self._is_full(top[i]), -i)
        )
        named = named if hits[named] and self._is_full(top[named]) else -1
        start = next((i for i in range(named + 1, len(top)) if self._is_data(top[i])), None)
        if start is None:  # words alone, as in a column of yes and no
            return named if named >= 0 else self._first_row_of_words()
        headings = [i for i in range(named + 1, start) if self._is_heading(i, named)]
        last = max(headings, default=named)
        if last < 0 and (below_settings := self._heading_below_settings(start)):
            return below_settings
        numbered = (i for i in range(last + 1, start + 1) if self._has_numbers_for_headings(i, last))
        return next(numbered, last)

    def continues_header(self, i: int) -> bool:
        """Whether the row belongs with the headings just below it, and is not a title."""
        row, below = self.top[i], self.top[i + 1]
        if _is_units(below) and _filled(row) >= max(_filled(below), min(2, len(row))):
            return True
        if self.table.row_numbers[i] + 1 < self.table.row_numbers[i + 1] or row[0].endswith(":"):
            return False
        if not row[0]:
            return True
        if _filled(row) < 2 or self._is_data(row):
            return False
        is_complete = all(below) and len(set(below)) == len(below)
        return not is_complete or (all(row) and not any(map(_is_number, row)))

    def first_full_row(self) -> int:
        """Where the data of a table with no header begin."""
        is_title = [_filled(row) < 2 <= self.usual and not _is_number(row[0]) for row in self.top]
        return is_title.index(False) if False in is_title else 0

    def is_note(self, row: list[str]) -> bool:
        if len(row) < 2 or not self.numeric or any(is_value(cell) for cell in row if cell):
            return False
        return not self._has_label(row) and (_filled(row) == 1 or not self.labels)

    def _is_full(self, row: list[str]) -> bool:
        """A lone cell at the left is a title."""
        return _filled(row) >= min(2, self.usual) or not row[0]

    def _has_label(self, row: list[str]) -> bool:
        return any(row[j] in labels for j, labels in self.labels.items())

    def _is_data(self, row: list[str]) -> bool:
        cells = [row[j] for j in self.numeric]
        return any(map(_is_number, cells)) and not any(map(_is_word, cells)) and 2 * _filled(row) > self.usual

    def _is_heading(self, i: int, named: int) -> bool:
        """Words stand where the body has numbers. `named` is a row above that is known to be headings."""
        row = self.top[i]
        if any(map(_is_number, row)) or self._has_label(row):
            return False
        if i > 0 and _is_units(row) and not any(row[j] and is_missing(row[j]) for j in self.labels):
            return any(row[j] for j in self.numeric)
        if named >= 0 and any(
            row[j] and not self.known(row[j]) and not _is_units([row[j]]) for j in self.labels
        ):
            return False
        return self._is_full(row) and any(_is_word(row[j]) for j in self.numeric)

    def _first_row_of_words(self) -> int:
        fullest = max(map(_filled, self.top))
        row = next(i for i, row in enumerate(self.top) if _filled(row) >= fullest - (fullest > 2))
        return row if any(map(_is_word, self.top[row])) else -1

    def _heading_below_settings(self, start: int) -> int | None:
        """Lines such as "Year, 2020" above a header look like data with a column of labels."""
        for i in range(start, min(start + 10, len(self.top) - 1)):
            if not _is_word(self.top[i][0]):
                break
            if self._is_heading(i, -1) and self._is_data(self.top[i + 1]):
                return i
        return None

    def _has_numbers_for_headings(self, i: int, last: int) -> bool:
        """As in "conc, 1, 2, 3", in doses across the top, and in the 0, 1, 2 that pandas writes."""
        row, above = self.top[i], self.top[last] if last >= 0 else []
        numbers = [any_number(cell) for cell in row if _is_number(cell)]
        is_named = bool(above) and all(above[1:]) and len(set(above)) == len(above)
        if is_named or not numbers or i + 1 == len(self.top) or 2 * _filled(row) <= self.usual:
            return False
        steps = list(pairwise(numbers))
        counts = numbers[0] in (0, 1) and all(b in (a + 1, numbers[0]) for a, b in steps)
        counts = counts and (max(numbers) > numbers[0] or (numbers == [0] and not row[0]))
        if _is_number(row[0]):
            has_fractions = not any(line[-1].lstrip("-").isdecimal() for line in self.top[i + 1 : i + 4])
            is_short = numbers == [1, 2]  # a first draw could well be that
            return not above and counts and all(map(str.isdecimal, row)) and has_fractions and not is_short
        if above and above[0]:
            return counts and not row[0]
        is_series = len(steps) > 1 and len({a < b for a, b in steps if a != b}) == 1
        is_series = is_series and max(numbers) > 3 * min(numbers)  # replicates may be in order by chance
        is_whole = not above and all(cell.isdecimal() for cell in row if _is_number(cell))
        if 0 in self.numeric and not row[0]:
            return counts or (is_series and len(steps) > 3)
        has_corner = not row[0] or any(_is_word(row[j]) for j in self.numeric) or self.known(row[0])
        return has_corner and (counts or is_series or is_whole)


def _is_number(cell: str) -> bool:
    return not is_missing(cell) and (is_value(cell) or not math.isnan(any_number(cell)))


def _is_word(cell: str) -> bool:
    return not (is_missing(cell) or _is_number(cell) or _FAULTY_NUMBER.fullmatch(cell))


def _filled(row: Sequence[str]) -> int:
    return sum(map(bool, row))


def _is_units(row: Sequence[str]) -> bool:
    """Whether the row holds only units, or underlines the headings. Beside a dash, any word is a unit."""
    cells = [cell for cell in row if cell]
    if any(map(_DASHES.fullmatch, cells)):
        return not any(map(_is_number, cells))
    return all(_BRACKETED.fullmatch(cell) or _UNIT.fullmatch(cell[:60]) for cell in cells)


def _without_units(lines: list[list[str]], width: int) -> tuple[list[list[str]], list[str]]:
    levels, units = lines[:1], [""] * width
    for line in lines[1:]:
        is_named = [any(level[j] for level in levels) for j in range(width)]
        all_units = _is_units(line) and all(named for named, cell in zip(is_named, line, strict=True) if cell)
        level = list(line)
        for j, cell in enumerate(line):
            if all_units or (is_named[j] and _BRACKETED.fullmatch(cell)):
                level[j], units[j] = "", units[j] or cell * (not _DASHES.fullmatch(cell))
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
    is_named = len(set(first)) == len(first) and not any(map(_is_number, first))
    # Between commas, the extra cell may be the second half of a number with a decimal comma.
    return table.delimiter != "," and (is_numbered or is_named)


def _commented_header(table: Table) -> list[list[str]]:
    """numpy's savetxt puts the header in a comment."""
    above = [text for number, text in table.comments if number == table.row_numbers[0] - 1]
    lines = [[name.strip() for name in text.split((table.delimiter or "").strip() or None)] for text in above]
    return [line for line in lines if len(line) == len(table.column_numbers)]
