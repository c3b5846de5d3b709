"""Where a dose table's header is, and what its columns are called."""

from collections import Counter
from dataclasses import dataclass

from mcmc_core.base import InputError
from mcmc_lab.readers.doses.choices import NONE
from mcmc_lab.readers.doses.words import PLAIN, as_unit, is_scale, is_unit, role_of
from mcmc_lab.readers.numbers import looks_numeric
from mcmc_lab.readers.table import HEADER_ROWS, Table

ROW_NAME = "row name"
_MAX_COLUMNS = 2000


@dataclass(frozen=True)
class Header:
    row: int  # an index into the table's rows; -1 when the data start at once
    names: tuple[str, ...]  # one for each column, all different
    has_row_names: bool = False  # the header has no cell for the first column, as R writes it


def find_header(table: Table) -> Header:
    if len(table.column_numbers) > _MAX_COLUMNS:
        raise InputError(f"The table has over {_MAX_COLUMNS:,} columns. Give each dose or subject a row.")
    row = _header_row(table.rows[:HEADER_ROWS])
    cells = table.rows[row] if row >= 0 else [""] * len(table.column_numbers)
    if row > 0 and sum(map(bool, above := table.rows[row - 1])) > 1:  # a heading merged down two rows
        cells = [cell or (top if role_of(top)[0] else "") for cell, top in zip(cells, above, strict=True)]
    if row >= 0:
        cells = _with_units(cells, table.rows[max(row - 1, 0) : row], table.rows[row + 1 : row + 2])
    if has_row_names := row >= 0 and _has_row_names(table, row):
        cells = [ROW_NAME, *cells[:-1]]
    cells = [" ".join(cell[:200].split()) for cell in cells]
    uses = Counter(cell.casefold() for cell in [*cells, "", NONE])
    names = (
        cell if uses[cell.casefold()] == 1 else f"{cell} (column {number})" if cell else f"column {number}"
        for cell, number in zip(cells, table.column_numbers, strict=True)
    )
    return Header(row, tuple(names), has_row_names)


def _has_row_names(table: Table, row: int) -> bool:
    """Every row has one cell more than the header, and starts with its own number or name."""
    width = table.widths[row] + 1
    # Between commas, the extra cell may be the second half of a number with a decimal comma.
    if table.delimiter in (None, ",") or table.column_numbers != list(range(1, width + 1)):
        return False
    first = [cells[0] for cells in table.rows[row + 1 :]]
    is_numbered = first == [str(number) for number in range(1, len(first) + 1)]
    is_named = len(set(first)) == len(first) and not any(map(looks_numeric, first))
    return set(table.widths[row + 1 :]) == {width} and (is_numbered or is_named)


def _with_units(names: list[str], above: list[list[str]], below: list[list[str]]) -> list[str]:
    """A "%", "mg" or "log10" on a line of its own says what a column means, so it joins the name."""
    units = [[cell * is_scale(cell) for cell in row] for row in above]
    units += [list(map(as_unit, row)) for row in below if not any(map(looks_numeric, row))]
    return [name and " ".join([name, *filter(None, more)]) for name, *more in zip(names, *units, strict=True)]


def _header_row(rows: list[list[str]]) -> int:
    numeric = [any(map(looks_numeric, row)) for row in rows]
    filled = [sum(map(bool, row)) for row in rows]
    roles = [len({role_of(cell)[0] for cell in row if cell} - {None}) for row in rows]
    roles = [0 if all(map(is_unit, filter(None, row))) else n for row, n in zip(rows, roles, strict=True)]
    merit = [(roles[i], not numeric[i], filled[i]) for i in range(len(rows))]
    best = merit.index(max(merit))
    if roles[best] >= 2:
        # A title may use the same words as the header below it.
        end = next((i for i in range(best + 1, len(rows)) if numeric[i]), len(rows))
        return max(i for i in range(best, end) if merit[i] == merit[best])
    data = next((i for i in range(len(rows)) if numeric[i] and 2 * filled[i] > max(filled)), 1)
    if data < len(rows) and role_of(rows[data][0]) == ("dose", PLAIN):  # replicates headed 1, 2, 3
        return data
    if (
        data > 1
        and roles[data - 2]
        and not roles[data - 1]
        and all(is_unit(cell) for cell in rows[data - 1] if cell.strip("-–"))
    ):
        data -= filled[data - 2] > 1
    return data - 1 if data and filled[data - 1] > 1 else -1
