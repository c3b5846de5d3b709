"""Which rows of a dose table hold data. Every row that is left out is reported."""

import re
from dataclasses import replace
from itertools import pairwise

from mcmc_core.base import InputError
from mcmc_core.base.wording import first_few
from mcmc_lab.readers.delimited import is_comment
from mcmc_lab.readers.doses.header import Header
from mcmc_lab.readers.doses.words import OUTCOMES, as_unit, is_unit
from mcmc_lab.readers.numbers import is_missing, looks_numeric
from mcmc_lab.readers.table import ChoiceNeeded, Table, check_rows, quoted

TOTAL = re.compile(r"(grand |sub-? ?)?(totals?|sum|summe|gesamt|overall)( \(.*\))?:?", re.IGNORECASE)
_SUMMARY = re.compile(rf"{TOTAL.pattern}|(all|all doses|mean|average):?", re.IGNORECASE)


def data_rows(table: Table, header: Header, dose: int) -> tuple[list[int], list[str]]:
    """The rows below the header bar units, comments, totals and footnotes; and a note on those."""
    rows = [i for i in range(header.row + 1, len(table.rows)) if not _is_comment(table.rows[i])]
    if rows and _is_units(table.rows[rows[0]], dose):
        del rows[0]
    if summaries := set(filter(_is_summary, {table.rows[i][dose] for i in rows})):
        rows = [i for i in rows if not _sums_up(table.rows[i], dose, summaries)]
    while rows and _is_footer(table.rows[rows[-1]], dose):
        rows.pop()
    # A row of sums may add up the doses too. Several such rows would be a group that is called "Total".
    if rows and TOTAL.fullmatch(label := table.rows[rows[-1]][0]):
        rows = rows[:-1] if sum(table.rows[i][0] == label for i in rows) == 1 else rows
    if not rows:
        raise InputError("The table has a header but no data. Add a row for each dose or each subject.")
    check_rows(len(rows))
    _check_widths(table, header, rows)
    skipped = sorted(set(range(len(table.rows))) - {header.row, *rows})
    return rows, [
        f"Read as titles, units, totals or notes: {listed_rows(table, skipped)}."
    ] if skipped else []


def check_no_data_above(table: Table, header: Header, values: list[int]) -> None:
    for i in range(header.row):
        if all(looks_numeric(table.rows[i][j]) for j in values):
            raise InputError(
                f"Row {table.row_numbers[i]} looks like data, but the header is below it, in row "
                f"{table.row_numbers[header.row]}. Put one header above all the data, or delete the row."
            )


def _is_summary(dose: str) -> bool:
    return not dose or bool(_SUMMARY.fullmatch(dose))


def _sums_up(row: list[str], dose: int, summaries: set[str]) -> bool:
    """A total has its label in place of a dose, or to the left of an empty one."""
    return row[dose] in summaries and bool(row[dose] or any(map(TOTAL.fullmatch, row[:dose])))


def _is_comment(row: list[str]) -> bool:
    """A # may also open a subject's number."""
    return is_comment(row[0]) and not any(map(looks_numeric, row))


def _is_units(row: list[str], dose: int) -> bool:
    cells = [cell for cell in row if cell.strip("-–:")]
    # With no dose beside it, a lone "n" may be an outcome.
    has_units = all(as_unit(cell) or (row[dose] in cells and is_unit(cell)) for cell in cells)
    return not cells or (has_units and not any(map(looks_numeric, cells)))


def _is_footer(row: list[str], dose: int) -> bool:
    """A total, or a sentence on its own. A lone word may be a subject whose values are missing."""
    cells = [cell for cell in row if cell]
    words = re.split(r"[\s,;|]+", cells[0])
    is_note = len(cells) == 1 and (len(words) > 2 or ":" in cells[0] or cells[0][0] in "*†`")
    if len(cells) == 1 and 2 * sum(map(looks_numeric, words)) >= len(words) and ":" not in cells[0]:
        return False  # a row of data typed with another separator
    return not looks_numeric(row[dose]) and (is_note or bool(TOTAL.fullmatch(cells[0])))


def _check_widths(table: Table, header: Header, rows: list[int]) -> None:
    if table.delimiter is None:
        return
    width = table.widths[header.row if header.row >= 0 else rows[0]] + header.has_row_names
    inside = sum(number <= width for number in table.column_numbers)
    long = [i for i in rows if table.widths[i] > width]
    # A number split by its comma may push the last value into a column of notes, with nothing beyond it.
    ends = {table.rows[i][inside - 1] for i in rows if table.widths[i] <= width} if long else set()
    ends_in_notes = table.delimiter == "," and bool(ends) and not any(map(looks_numeric, ends))
    for i in long:
        if any(table.rows[i][inside:]) or (ends_in_notes and looks_numeric(table.rows[i][inside - 1])):
            hint = " A comma inside a number splits it: write 2.5 and 1000." if table.delimiter == "," else ""
            raise InputError(
                f"Row {table.row_numbers[i]} has {table.widths[i]} cells, but the table has {width} columns."
                f"{hint} Give every column a name, and every row one cell for each."
            )


def filled_down(table: Table, rows: list[int], columns: list[int]) -> Table:
    """The table with each empty cell of these columns taken from the row above, as for merged cells."""
    filled = list(table.rows)
    for above, i in pairwise(rows):
        for j in columns:
            if not filled[i][j]:
                filled[i] = [*filled[i][:j], filled[above][j], *filled[i][j + 1 :]]
    return replace(table, rows=filled)


def _missing_values(cells: set[str]) -> set[str]:
    """Beside "+" or "response", a "-" or "none" is an outcome."""
    spellings = {cell.casefold() for cell in cells}
    outcomes = {word for yes, no in OUTCOMES if yes & spellings for word in no}
    return {cell for cell in cells if is_missing(cell) and cell.casefold() not in outcomes}


def incomplete_rows(
    table: Table, header: Header, rows: list[int], values: list[int], groups: list[int], *, skip: bool
) -> list[int]:
    """The rows that miss a value or their group. Unless `skip`, there must be none.

    `values` are the columns of numbers and outcomes, the dose first.
    """
    gaps: dict[int, int] = {}
    for j in [*values, *groups]:
        cells = {table.rows[i][j] for i in rows}
        # A group may well be called "None" or "-".
        absent = cells & {"", "NA", "#N/A"} if j in groups else _missing_values(cells)
        if absent:
            gaps.update((i, j) for i in rows if table.rows[i][j] in absent)
    incomplete = sorted(gaps)
    if incomplete and (not skip or len(incomplete) == len(rows)):
        first = incomplete[0]
        message = f"Row {table.row_numbers[first]} has no value under {quoted(header.names[gaps[first]])}."
        if len(incomplete) == len(rows):
            raise InputError(f"{message} No row is complete: fill the table in, or choose other columns.")
        if len(cells := set(table.rows[first]) - {""}) == 1 and re.search(r"\d[\s,;|]+\d", min(cells)):
            message += " Its numbers stand in one cell: part them as in the other rows."
        is_widespread = table.row_numbers[incomplete[-1]] > table.row_numbers[first]
        more = f" Values are missing in {listed_rows(table, incomplete)}." if is_widespread else ""
        if first != rows[0] and all(
            j in (values[0], *groups) and not table.rows[i][j] for i, j in gaps.items()
        ):
            mend = "Choose to fill such cells from the row above, as for merged cells, or to skip their rows."
            raise ChoiceNeeded(f"{message}{more} {mend}", "missing", ["fill", "skip"])
        raise ChoiceNeeded(
            f"{message}{more} Fill the gaps, or choose to skip such rows.", "missing", ["skip"]
        )
    return incomplete


def listed_rows(table: Table, rows: list[int]) -> str:
    numbers = list(dict.fromkeys(table.row_numbers[i] for i in rows))
    return f"row{'s' * (len(numbers) > 1)} {first_few(numbers, str, 10)}"
