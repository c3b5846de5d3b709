"""The table that the learner edits. Its control holds the cells as they were typed."""

import csv

from mcmc_core.base import InputError
from mcmc_lab.lesson_kit.states.grid import LONGEST_TEXT, Cells
from mcmc_lab.readers.numbers import DECIMALS, parse_number
from mcmc_lab.readers.table import quoted
from mcmc_lab.tools.tables import csv_text

FIRST_ROWS = ((1, 10, 1), (2, 10, 2), (3, 10, 5), (4, 10, 7), (5, 10, 9))
TABLE = Cells(
    "table",
    "Your table",
    csv_text(FIRST_ROWS).strip(),
    LONGEST_TEXT,
    rows="open",
    columns=("Dose", "Subjects", "Responses"),
    place="page",
    private=True,
)


def read_rows(text: str) -> list[list[float | None]]:
    """Empty rows are left out, and an empty cell is None."""
    return [
        [_number(cell) if cell else None for cell in row] for row in csv.reader(text.splitlines()) if any(row)
    ]


def _number(cell: str) -> float:
    """With a decimal point or a decimal comma. "1,000" could have either, and so has no value."""
    point, comma = (parse_number(cell, mark) for mark in DECIMALS)
    if "," in cell and comma is not None:
        point = comma if point is None else None
    if point is None:
        raise InputError(f"{quoted(cell)} is not a clear number. Write it like 2.5 or 1000.")
    return point
