"""Text whose cells are parted by tabs, semicolons, bars, commas or spaces."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from statistics import median

from mcmc_core.base import InputError
from mcmc_lab.readers.numbers import looks_numeric
from mcmc_lab.readers.table import HEADER_ROWS, MAX_ROWS, Table, check_rows, quoted

_DELIMITERS = "\t;|, "
_RUN_TOGETHER = re.compile(r"[-+\d.,;|/\seE]*[,;|\s][-+\d.]*")
_EXCEL_HINT = re.compile(r"sep=.\s*")
_FILLED_LINE = re.compile(r"^[ \t,;|]*+[^\s,;|#]", re.MULTILINE)
_SPREADSHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])")
_LINE = re.compile(r".*\n|.+")  # StringIO would copy the text, at four bytes a character
_MAX_LINE = 1_000_000


def read_delimited(text: str, *, comments: bool) -> Table:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    sample = (line[:2000] for line in io.StringIO(text[:_MAX_LINE]) if _FILLED_LINE.match(line))
    top = list(islice(sample, 2 * HEADER_ROWS))
    delimiter = _delimiter_of(top)
    if text.count("\n") >= MAX_ROWS:  # refuse a long file before building its cells
        numeric = (i for i, line in enumerate(top) if any(map(looks_numeric, line.split(delimiter))))
        check_rows(sum(1 for _ in _FILLED_LINE.finditer(text)) - next(numeric, HEADER_ROWS))
    notes: list[tuple[int, str]] = []

    def lines() -> Iterator[str]:
        for number, line in enumerate(map(re.Match.group, _LINE.finditer(text)), 1):
            if len(line) > _MAX_LINE:
                raise InputError(
                    f"Row {number} has over {_MAX_LINE:,} characters. Put each row on its own line."
                )
            if comments and "#" in line and is_comment(line.lstrip()):
                notes.append((number, line.strip()[1:].strip()))
                check_rows(len(notes))
                yield ""
            else:
                yield "" if number == 1 and _EXCEL_HINT.fullmatch(line) else line

    # Short cells are many and often equal. Sharing one string among them halves the memory of a large file.
    short = len(text) < 6 * text.count(delimiter)
    strip = lru_cache(maxsize=2**14)(str.strip) if short else str.strip
    return replace(Table.of(_split(lines(), delimiter, strip)), comments=notes, delimiter=delimiter)


def is_comment(text: str) -> bool:
    return text.startswith("#") and not _SPREADSHEET_ERROR.match(text)


def _split(
    lines: Iterable[str], delimiter: str, strip: Callable[[str], str]
) -> Iterator[tuple[int, list[str]]]:
    if delimiter == " ":
        lines = (" ".join(line.split()) for line in lines)
    # Strict, because a quote that is never closed would swallow the rows below it.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    number, above = 1, [""]
    try:
        for row in reader:
            if row:
                cells = list(map(strip, row))
                if len(above) > 1 and cells[0] and not any(cells[1:]):
                    _check_separator(number, cells[0], above)
                yield number, cells
                above = cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f'Row {number} cannot be split into cells ({error}). Look for a stray quotation mark (").'
        ) from error


def _check_separator(number: int, cell: str, above: list[str]) -> None:
    """A row of data that was added with another separator is one cell, and would pass for a note."""
    if looks_numeric(cell):
        return
    pattern = [looks_numeric(each) for each in above if each]
    for delimiter in _DELIMITERS if sum(pattern) > 1 else ():
        if [looks_numeric(each) for each in cell.split(delimiter) if each.strip()] == pattern:
            raise InputError(
                f"Row {number} holds {quoted(cell)} in one cell. Separate its values as in the rows above it."
            )


def _delimiter_of(lines: list[str]) -> str:
    """The delimiter that splits most lines, and leaves the most numbers whole."""

    def merit(delimiter: str) -> tuple[bool, float, bool, int]:
        rows = [
            next(csv.reader([line.strip(" \n")], delimiter=delimiter, skipinitialspace=True))
            for line in lines
        ]
        split = [row for row in rows if len(row) > 1]
        if not split or (len(split) < min(len(rows), 3) and 2 * len(split) < len(rows)):
            return False, 0, delimiter == ",", 0
        numbers = median(sum(_cell_merit(cell.strip()) for cell in row[:12]) for row in split)
        agreeing = max(Counter(map(len, split)).values())
        # Commas and spaces also occur inside numbers and names, so they lose a tie.
        return True, numbers, delimiter in "\t;|", agreeing

    return max(_DELIMITERS, key=merit)


def _cell_merit(cell: str) -> int:
    return 1 if looks_numeric(cell) else -1 if _RUN_TOGETHER.fullmatch(cell[:60]) else 0
