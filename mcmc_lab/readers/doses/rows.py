"""Which rows of a dose table hold data."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise

from mcmc_core.base import InputError
from mcmc_core.base.missing import is_missing, missing_labels
from mcmc_lab.readers.delimited import is_comment
from mcmc_lab.readers.doses.dose_column import rough_dose
from mcmc_lab.readers.doses.sheet import Sheet
from mcmc_lab.readers.doses.words import OUTCOMES
from mcmc_lab.readers.header import check_widths
from mcmc_lab.readers.numbers import looks_numeric
from mcmc_lab.readers.table import ChoiceNeeded, check_rows, quoted

TOTAL = re.compile(r"(grand |sub-? ?)?(totals?|sum|summe|gesamt|overall)( \(.*\))?:?", re.IGNORECASE)
SUMMARY = re.compile(rf"{TOTAL.pattern}|(all|all doses|mean|average|avg|sd|sem):?", re.IGNORECASE)


def data_rows(sheet: Sheet, dose: int) -> list[int]:
    """The rows below the header, bar comments and totals."""
    cells = sheet.table.rows
    # A # may also open a subject's number.
    rows = [i for i in sheet.rows if not is_comment(cells[i][0]) or any(map(looks_numeric, cells[i]))]
    # A total has its label in place of a dose, or to the left of an empty one.
    if labels := {cell for cell in {cells[i][dose] for i in rows} if not cell or SUMMARY.fullmatch(cell)}:
        labelled = (i for i in rows if cells[i][dose] in labels)
        totals = {i for i in labelled if cells[i][dose] or any(map(TOTAL.fullmatch, cells[i][:dose]))}
        rows = [i for i in rows if i not in totals]
    # A row of sums may add up the doses too. Several such rows would be a group that is called "Total".
    if rows and TOTAL.fullmatch(label := cells[rows[-1]][0]):
        rows = rows[:-1] if sum(cells[i][0] == label for i in rows) == 1 else rows
    if not rows:
        raise InputError("The table has a header but no data. Add a row for each dose or each subject.")
    check_rows(len(rows))
    for i in (i for i in rows if cells[i].count("") == len(cells[i]) - 1 and not is_missing(cells[i][dose])):
        if math.isnan(rough_dose(cells[i][dose])):
            raise InputError(
                f"{sheet.where([i]).capitalize()} holds only {quoted(cells[i][dose])}. If that heads the "
                "rows below it, give the groups a column of their own. Or else leave it out."
            )
    check_widths(sheet.table, sheet.header, rows)
    return rows


def check_no_data_above(sheet: Sheet, columns: list[int]) -> None:
    for i in range(sheet.header.rows.start):
        if all(looks_numeric(sheet.table.rows[i][j]) for j in columns):
            raise InputError(
                f"Row {sheet.table.row_numbers[i]} looks like data, but the header is below it, in "
                f"{sheet.where(sheet.header.rows)}. Put one header above all the data, or delete the row."
            )


def filled_down(sheet: Sheet, columns: list[int]) -> Sheet:
    """With each empty cell of these columns taken from the row above, as for merged cells."""
    cells, filled = sheet.table.rows, dict[tuple[int, int], str]()
    for j in columns:
        for above, i in pairwise(sheet.rows):
            if not cells[i][j]:
                filled[i, j] = filled.get((above, j), cells[above][j])
    return sheet.with_cells(filled)


def incomplete_rows(
    sheet: Sheet, rows: Sequence[int], dose: int, values: list[int], groups: list[int], *, skip: bool
) -> set[int]:
    """The rows that miss their dose, a value or their group. Unless `skip`, there must be none."""
    table, gaps = sheet.table, dict[int, int]()
    for j in [dose, *values, *groups]:
        cells = {table.rows[i][j] for i in rows}
        if absent := missing_labels(cells) - {"-"} if j in groups else _missing_values(cells):
            gaps.update((i, j) for i in rows if table.rows[i][j] in absent)
    if not gaps or (skip and len(gaps) < len(rows)):
        return set(gaps)
    first = min(gaps)
    message = f"{sheet.where([first]).capitalize()} has no value under {quoted(sheet.name(gaps[first]))}."
    if len(gaps) == len(rows):
        raise InputError(f"{message} No row is complete: fill the table in, or choose other columns.")
    message += f" Values are missing in {sheet.where(gaps)}." if len(gaps) > 1 else ""
    options = {"fill": "fill such cells from the row above", "skip": "leave such rows out"}
    if first == rows[0] or any(j in values or table.rows[i][j] for i, j in gaps.items()):
        del options["fill"]  # that is for merged cells only
    raise ChoiceNeeded(f"{message} Fill the gaps, or choose what to do with them.", "missing", options)


def _missing_values(cells: set[str]) -> set[str]:
    """Beside "+" or "response", a "-" or "none" is an outcome."""
    if not (marks := set(filter(is_missing, cells))):
        return marks
    spellings = {cell.casefold() for cell in cells}
    outcomes = {word for yes, no in OUTCOMES if yes & spellings for word in no}
    return {cell for cell in marks if cell.casefold() not in outcomes}
