"""Doses across the top. Transposed, such a table has its replicates and groups side by side."""

from dataclasses import replace

import numpy as np

from mcmc_core.base import InputError
from mcmc_lab.readers.doses import words
from mcmc_lab.readers.doses.choices import ROLES, Choices
from mcmc_lab.readers.doses.dose_column import is_dilution_series, is_monotone, rough_dose
from mcmc_lab.readers.doses.sheet import Sheet
from mcmc_lab.readers.header import header_in
from mcmc_lab.readers.roles import UNUSED, Column, Roles
from mcmc_lab.readers.table import ChoiceNeeded, Table


class _Transposed(Table):
    def place(self, row: int, column: int) -> str:
        return f"Row {self.column_numbers[column]}, column {self.row_numbers[row]}"


def transposed(sheet: Sheet, choices: Choices, given: dict[int, str]) -> Sheet | None:
    """The table with its doses in the first column, if they run across it."""
    table = sheet.table
    if choices.doses_run == "down" or (not choices.doses_run and (choices.dose or "dose" in given.values())):
        return None
    columns = [j for j in sheet.columns if given.get(j) != UNUSED]
    is_open = 2 * sum(map(bool, sheet.header.own)) <= len(sheet.columns) + 1  # the doses may pass for data
    first = sheet.header.rows.start * any(sheet.hint(j) == "dose" for j in columns)
    for top in range(first, min(sheet.header.rows.stop + is_open, len(table.rows) - 1)):
        cells = [table.rows[top][j] for j in columns]
        start = max((k + 1 for k, cell in enumerate(cells) if cell and np.isnan(rough_dose(cell))), default=0)
        start = next((k for k in range(start, len(cells)) if cells[k]), len(cells))
        doses = [cell for cell in cells[start:] if cell]
        if _runs_across(sheet, choices, top, columns[:start], doses):
            return _transpose(sheet, top, columns[:start], columns[start:])
    if choices.doses_run:
        raise InputError("No row at the top holds three or more doses in order. Put the doses in one.")
    return None


def _runs_across(sheet: Sheet, choices: Choices, top: int, labels: list[int], cells: list[str]) -> bool:
    doses = np.array([rough_dose(cell) for cell in cells])
    if len(set(doses)) < 3 or not is_monotone(doses[doses != 0]):  # the control may stand at either end
        return False
    if choices.doses_run:
        return True
    is_heading = top in sheet.header.rows
    is_named = any(words.role_of(sheet.table.rows[top][j])[0] == "dose" for j in labels)
    below = [np.array([rough_dose(cell) for cell in sheet.table.cells(sheet.sample[1:], j)]) for j in labels]
    numbers = [np.unique(x[np.isfinite(x)]) for x in below if 2 * np.isfinite(x).sum() > len(x)]
    is_numbering = set(np.diff(doses)) == {1}
    if any(set(np.diff(x)) - {1} for x in numbers) or (is_numbering and (numbers or not is_named)):
        is_open = is_heading and not is_named and not is_numbering  # the doses may well run down
    elif (is_named and not numbers) or (labels and not is_named and is_dilution_series(doses)):
        return True
    else:
        is_open = is_heading or is_dilution_series(doses)
    if not is_open:
        return False
    raise ChoiceNeeded(
        f"The numbers in {sheet.where([top])} may be the doses, with a replicate or a group in each row "
        "below them. Or else the doses run down a column.",
        "doses_run",
        {"across": "the doses run across the top", "down": "the doses run down a column"},
    )


def _transpose(sheet: Sheet, top: int, labels: list[int], values: list[int]) -> Sheet:
    """The columns of labels become the rows of a header."""
    table, rows = sheet.table, range(top + 1, sheet.header.data.stop)
    corners = [table.rows[top][j] for j in labels]
    above = [cell for row in table.rows[max(top - 1, 0) : top] for cell in row[values[0] :]]
    name = next((cell for cell in corners + above if words.role_of(cell)[0] == "dose"), "dose")
    lines = []
    for j, corner in zip(labels, corners, strict=True):
        stem = "" if corner == name else corner  # 1 under "Replicate" is "Replicate 1"
        lines.append(["", *(f"{stem} {c}".strip() if c.isdecimal() else c for c in table.cells(rows, j))])
    lines = lines or [[""] * (len(rows) + 1)]
    lines[-1][0], dose = name, ""
    for j in values:
        dose = table.rows[top][j] or dose
        lines.append([dose, *table.cells(rows, j)])
    turned = _Transposed(
        rows=lines,
        row_numbers=[table.column_numbers[j] for j in [*(labels or values[:1]), *values]],
        column_numbers=table.row_numbers[top : rows.stop],
        widths=[len(rows) + 1] * len(lines),
        delimiter=table.delimiter,
        sheet=table.sheet,
    )
    header = header_in(turned, range(len(lines) - len(values)), len(lines))
    return replace(sheet, table=turned, header=header, rows=header.data, is_transposed=True)


def roles_as_written(table: Table, turned: Sheet, roles: list[str]) -> Roles:
    """The reading of the user's `table`, from the roles of the transposed one's columns, if found."""
    top, *below = turned.table.column_numbers
    left_out = {*table.row_numbers, *table.skipped} - {top, *below}
    left_out |= {row for row, role in zip(below, roles[1:], strict=False) if role == UNUSED}
    found = {n: "responses" if i in turned.rows else "group" for i, n in enumerate(turned.table.row_numbers)}
    cells = zip(table.column_numbers, table.rows[table.row_numbers.index(top)], strict=True)
    return Roles(
        header_rows=(top,),
        columns=tuple(Column(number, cell, found.get(number, UNUSED)) for number, cell in cells),
        allowed={role: ROLES[role] for role in ("responses", "group", UNUSED)},
        left_out=tuple(sorted(left_out)),
    )
