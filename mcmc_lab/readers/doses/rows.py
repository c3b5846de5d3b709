"""Which rows of a dose table hold data. Every row that is left out is reported."""

import re

from mcmc_core.base import InputError
from mcmc_lab.readers.delimited import is_comment
from mcmc_lab.readers.doses.header import Header
from mcmc_lab.readers.numbers import is_missing, looks_numeric
from mcmc_lab.readers.table import ChoiceNeeded, Table, check_rows, quoted

_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt|overall):?", re.IGNORECASE)
_UNIT = re.compile(
    r"[(\[].*[)\]]|([mµμunpk]?[gl]|[mµμun](m|mol)|mol|pp[mb]|gy|iu|%|n|no\.|count|number)(/.*)?",
    re.IGNORECASE,
)


def data_rows(table: Table, header: Header, dose: int) -> tuple[list[int], list[str]]:
    """The rows below the header bar units, comments, a total and footnotes; and a note on those."""
    rows = [i for i in range(header.row + 1, len(table.rows)) if not _is_comment(table.rows[i])]
    if rows and _is_units(table.rows[rows[0]], dose):
        del rows[0]
    while rows and _is_footer(table.rows[rows[-1]], dose):
        rows.pop()
    # A row of sums may add up the doses too. Several such rows would be a group that is called "Total".
    if rows and _TOTAL.fullmatch(label := table.rows[rows[-1]][0]):
        rows = rows[:-1] if sum(table.rows[i][0] == label for i in rows) == 1 else rows
    if not rows:
        raise InputError("The table has a header but no data. Add a row for each dose or each subject.")
    check_rows(len(rows))
    _check_widths(table, header, rows)
    skipped = sorted(set(range(len(table.rows))) - {header.row, *rows})
    return rows, [f"Read as titles, units, totals or notes: {listed(table, skipped)}."] if skipped else []


def _is_comment(row: list[str]) -> bool:
    """A # may also open a subject's number."""
    return is_comment(row[0]) and not any(map(looks_numeric, row))


def _is_units(row: list[str], dose: int) -> bool:
    cells = [cell for cell in row if cell.strip("-–")]
    has_units = row[dose] in cells and all(map(_UNIT.fullmatch, cells))
    return not cells or (has_units and not any(map(looks_numeric, cells)))


def _is_footer(row: list[str], dose: int) -> bool:
    """A total, or a sentence on its own. A lone word may be a subject whose values are missing."""
    cells = [cell for cell in row if cell]
    is_note = len(cells) == 1 and (len(cells[0].split()) > 2 or ":" in cells[0] or cells[0][0] in "*†")
    return not looks_numeric(row[dose]) and (is_note or bool(_TOTAL.fullmatch(cells[0])))


def _check_widths(table: Table, header: Header, rows: list[int]) -> None:
    if table.delimiter is None:
        return
    width = table.widths[header.row if header.row >= 0 else rows[0]]
    inside = sum(number <= width for number in table.column_numbers)
    for i in rows:
        if table.widths[i] > width and any(table.rows[i][inside:]):
            hint = " A comma inside a number splits it: write 2.5 and 1000." if table.delimiter == "," else ""
            raise InputError(
                f"Row {table.row_numbers[i]} has {table.widths[i]} cells, but the table has {width} columns."
                f"{hint} Give every column a name, and every row one cell for each."
            )


def incomplete_rows(
    table: Table, header: Header, rows: list[int], values: list[int], group: int | None, *, skip: bool
) -> list[int]:
    """The rows that miss a value or their group. Unless `skip`, there must be none."""
    gaps: dict[int, int] = {}
    for j in values if group is None else [*values, group]:
        cells = {table.rows[i][j] for i in rows}
        # A group may well be called "None" or "-".
        absent = cells & {"", "NA", "#N/A"} if j == group else set(filter(is_missing, cells))
        if absent:
            gaps.update((i, j) for i in rows if table.rows[i][j] in absent)
    incomplete = sorted(gaps)
    if incomplete and (not skip or len(incomplete) == len(rows)):
        first = incomplete[0]
        message = f"Row {table.row_numbers[first]} has no value under {quoted(header.names[gaps[first]])}."
        if len(incomplete) == len(rows):
            raise InputError(f"{message} No row is complete: fill the table in, or choose other columns.")
        more = f" Values are missing in {listed(table, incomplete)}." if len(incomplete) > 1 else ""
        raise ChoiceNeeded(
            f"{message}{more} Fill the gaps, or choose to skip such rows.", "missing", ["skip"]
        )
    return incomplete


def listed(table: Table, rows: list[int]) -> str:
    numbers = ", ".join(str(table.row_numbers[i]) for i in rows[:10])
    more = f" and {len(rows) - 10:,} more" if len(rows) > 10 else ""
    return f"row {numbers}" if len(rows) == 1 else f"rows {numbers}{more}"
