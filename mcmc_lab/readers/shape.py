"""Which rows of a table are titles, headings and units, data, and closing notes."""

import math
import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from mcmc_core.base.missing import is_missing
from mcmc_lab.readers.numbers import any_number, is_value
from mcmc_lab.readers.table import HEADER_ROWS, Table

_SAMPLE = 40  # rows, and columns, enough to tell numbers from words
DASHES = re.compile(r":?[-–—=]+:?")
BRACKETED = re.compile(r"\([^(),']*\)|\[[^\[\],]*\]")
_UNIT = re.compile(
    r"%|‰|percent|proportion|log(10|2)?|ln|n|no\.|count|number|(°|deg ?)[cf]|mm ?hg|pp[mbt]|iu|rfu|a\.?u\.?|"
    r"((mc|[kcdmµμunp])?(g|l|m|mol|gy|s)|1|sec|min|h|hours?|d|days?|weeks?|years?|yr)[23²³]?( ?/ ?[\w/ ]+)?",
    re.IGNORECASE,
)
_FAULTY_NUMBER = re.compile(r"[<>≤≥~] ?[-+.\d].*|#[A-Z/0]+[!?]")


def header_and_end(table: Table, known: Callable[[str], bool]) -> tuple[range, int]:
    """The rows of the header, which end where the data begin, and the row before which the data end."""
    shape = _Shape(table, known)
    last = shape.last_heading_row()
    first = last
    while first > 0 and shape.continues_header(first - 1):
        first -= 1
    rows = range(first, last + 1) if last >= 0 else range(shape.first_full_row(), shape.first_full_row())
    stop = len(table.rows)
    while stop - 1 > rows.stop and shape.is_note(table.rows[stop - 1]):
        stop -= 1
    return rows, stop


class _Shape:
    """What the body of a table is like, and so which of its top rows are unlike it."""

    def __init__(self, table: Table, known: Callable[[str], bool]) -> None:
        self.table, self.known = table, known
        self.top = [row[:_SAMPLE] for row in table.rows[:HEADER_ROWS]]
        sample = [row[:_SAMPLE] for row in table.rows[:: len(table.rows) // _SAMPLE + 1]]
        body = [row for row in sample if any(map(is_number, row))]
        columns = list(zip(*body[len(body) // 3 :], strict=True))  # titles may hold numbers too
        self.numeric = [j for j, c in enumerate(columns) if sum(map(is_number, c)) > sum(map(_is_word, c))]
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
        if is_units(below) and _filled(row) >= max(_filled(below), min(2, len(row))):
            return True
        if self.table.row_numbers[i] + 1 < self.table.row_numbers[i + 1] or row[0].endswith(":"):
            return False
        if not row[0]:
            return True
        if _filled(row) < 2 or self._is_data(row):
            return False
        is_complete = all(below) and len(set(below)) == len(below)
        return not is_complete or (all(row) and not any(map(is_number, row)))

    def first_full_row(self) -> int:
        """Where the data of a table with no header begin."""
        is_title = [_filled(row) < 2 <= self.usual and not is_number(row[0]) for row in self.top]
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
        return any(map(is_number, cells)) and not any(map(_is_word, cells)) and 2 * _filled(row) > self.usual

    def _is_heading(self, i: int, named: int) -> bool:
        """Words stand where the body has numbers. `named` is a row above that is known to be headings."""
        row = self.top[i]
        if any(map(is_number, row)) or self._has_label(row):
            return False
        if i > 0 and is_units(row) and not any(row[j] and is_missing(row[j]) for j in self.labels):
            return any(row[j] for j in self.numeric)
        if named >= 0 and any(
            row[j] and not self.known(row[j]) and not is_units([row[j]]) for j in self.labels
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
        numbers = [any_number(cell) for cell in row if is_number(cell)]
        is_named = bool(above) and all(above[1:]) and len(set(above)) == len(above)
        if is_named or not numbers or i + 1 == len(self.top) or 2 * _filled(row) <= self.usual:
            return False
        steps = list(pairwise(numbers))
        counts = numbers[0] in (0, 1) and all(b in (a + 1, numbers[0]) for a, b in steps)
        counts = counts and (max(numbers) > numbers[0] or (numbers == [0] and not row[0]))
        if is_number(row[0]):
            has_fractions = not any(line[-1].lstrip("-").isdecimal() for line in self.top[i + 1 : i + 4])
            is_short = numbers == [1, 2]  # a first draw could well be that
            return not above and counts and all(map(str.isdecimal, row)) and has_fractions and not is_short
        if above and above[0]:
            return counts and not row[0]
        is_series = len(steps) > 1 and len({a < b for a, b in steps if a != b}) == 1
        is_series = is_series and max(numbers) > 3 * min(numbers)  # replicates may be in order by chance
        is_whole = not above and all(cell.isdecimal() for cell in row if is_number(cell))
        if 0 in self.numeric and not row[0]:
            return counts or (is_series and len(steps) > 3)
        has_corner = not row[0] or any(_is_word(row[j]) for j in self.numeric) or self.known(row[0])
        return has_corner and (counts or is_series or is_whole)


def is_number(cell: str) -> bool:
    return not is_missing(cell) and (is_value(cell) or not math.isnan(any_number(cell)))


def _is_word(cell: str) -> bool:
    return not (is_missing(cell) or is_number(cell) or _FAULTY_NUMBER.fullmatch(cell))


def _filled(row: Sequence[str]) -> int:
    return sum(map(bool, row))


def is_units(row: Sequence[str]) -> bool:
    """Whether the row holds only units, or underlines the headings. Beside a dash, any word is a unit."""
    cells = [cell for cell in row if cell]
    if any(map(DASHES.fullmatch, cells)):
        return not any(map(is_number, cells))
    return all(BRACKETED.fullmatch(cell) or _UNIT.fullmatch(cell[:60]) for cell in cells)
