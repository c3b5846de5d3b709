"""From a table's cells to checked doses and counts, with an account of what was read."""

import re
from dataclasses import dataclass
from unicodedata import normalize

import numpy as np

from mcmc_core.base import Array, InputError, Notice
from mcmc_lab.readers.doses.choices import Choices
from mcmc_lab.readers.doses.counts import CountReader
from mcmc_lab.readers.doses.groups import check_dose_levels, group_column
from mcmc_lab.readers.doses.header import choose_columns, find_header
from mcmc_lab.readers.doses.rows import data_rows, incomplete_rows, listed
from mcmc_lab.readers.doses.words import logged_base
from mcmc_lab.readers.numbers import decimal_mark, read_numbers
from mcmc_lab.readers.table import Table, quoted

_CONTROL = re.compile(r"control|ctrl|placebo|vehicle|untreated", re.IGNORECASE)


@dataclass(frozen=True, eq=False, kw_only=True)
class DoseTable:
    """One entry for each row of the file that holds subjects."""

    dose: Array
    n: Array
    responses: Array
    group: list[str] | None
    row_numbers: list[int]
    columns: dict[str, str]  # "dose", "n", "responses", "group" -> the column's name, for those in use
    logged_base: float | None  # when the header says that the doses are logarithms, and to which base
    account: tuple[str, ...]  # what was read, in sentences
    warnings: tuple[Notice, ...]


def read_doses(table: Table, choices: Choices) -> DoseTable:
    """`table` should keep lines that start with #, since a header or a subject's number may."""
    header = find_header(table)
    columns = choose_columns(table, header, choices)
    values = [j for j in (columns.dose, columns.n, columns.responses, columns.others) if j is not None]
    rows, notes = data_rows(table, header, columns.dose)
    grouping = group_column(table, header, rows, values, choices)
    incomplete = incomplete_rows(table, header, rows, values, grouping, skip=choices.missing == "skip")
    rows = sorted(set(rows).difference(incomplete)) if incomplete else rows

    decimal = choices.decimal or decimal_mark(table, rows, values)
    dose = _read_dose(table, rows, columns.dose, decimal)
    group = None if grouping is None else [normalize("NFC", str(table.rows[i][grouping])) for i in rows]
    counts = CountReader(table, header, rows, columns, choices, decimal).read(dose, group)

    kept = np.flatnonzero(counts.n).tolist()
    if not kept:
        raise InputError("Every row has 0 subjects. Check the column of subjects.")
    if empty := [rows[k] for k in np.flatnonzero(counts.n == 0)]:
        notes.append(f"No subjects in {listed(table, empty)}.")
    dose, row_numbers = dose[kept], [table.row_numbers[rows[k]] for k in kept]
    group = None if group is None else [group[k] for k in kept]
    check_dose_levels(dose.tolist(), group, row_numbers)

    roles = {"dose": columns.dose, "n": columns.n, "responses": columns.responses, "group": grouping}
    names = {role: header.names[j] for role, j in roles.items() if j is not None}
    if columns.others is not None and counts.meaning == "counts":
        names["n"] = f"{names['responses']} + {header.names[columns.others]}"
    if unused := [name for j, name in enumerate(header.names) if j not in (*values, grouping)]:
        notes.append(f"Columns not used: {_some(unused)}.")
    sheet = f" from the sheet {quoted(table.sheet)}" if table.sheet else ""
    account = (
        f"Read {len(kept):,} rows{sheet}: {counts.n.sum():,.0f} subjects, {counts.responses.sum():,.0f} "
        f"responses, {len(np.unique(dose)):,} doses from {dose.min():g} to {dose.max():g}.",
        _columns_sentence(names, counts.meaning, group),
        *notes,
    )
    return DoseTable(
        dose=dose,
        n=counts.n[kept],
        responses=counts.responses[kept],
        group=group,
        row_numbers=row_numbers,
        columns=names,
        logged_base=logged_base(names["dose"]),
        account=account,
        warnings=_warnings(table, incomplete, group),
    )


def _read_dose(table: Table, rows: list[int], column: int, decimal: str) -> Array:
    cells = [table.rows[i][column] for i in rows]
    if control := next(filter(_CONTROL.fullmatch, dict.fromkeys(cells)), None):
        place = table.place(rows[cells.index(control)], column)
        raise InputError(f"{place} holds {quoted(control)}, which is not a number. Write 0 for no dose.")
    dose = read_numbers(table, rows, [column], decimal=decimal, fractions=True)[:, 0]
    # A concentration of 5% is the dose 5, in the file's units.
    return np.where([cell.endswith("%") for cell in cells], np.round(100 * dose, 12), dose)


def _columns_sentence(names: dict[str, str], meaning: str, group: list[str] | None) -> str:
    subjects = quoted(names["n"]) if "n" in names else "one a row"
    groups = f" Groups: {quoted(names['group'])} ({_some(list(dict.fromkeys(group)))})." if group else ""
    responses = f"{quoted(names['responses'])} ({meaning})"
    return f"Dose: {quoted(names['dose'])}. Subjects: {subjects}. Responses: {responses}.{groups}"


def _warnings(table: Table, incomplete: list[int], group: list[str] | None) -> tuple[Notice, ...]:
    warnings = []
    if incomplete:
        message = (
            f"Left out for missing values: {listed(table, incomplete)}. The answer holds only if being "
            "missing has nothing to do with the outcome. Say so when you report it."
        )
        warnings.append(Notice("rows_left_out", message))
    spellings: dict[str, str] = {}
    for name in dict.fromkeys(group or ()):
        first = spellings.setdefault(name.casefold(), name)
        if first != name:  # not merged, since the genotypes Aa and aa do differ
            message = f"{quoted(first)} and {quoted(name)} count as two groups. If not, spell them alike."
            warnings.append(Notice("similar_groups", message))
    return tuple(warnings)


def _some(names: list[str]) -> str:
    return ", ".join(map(quoted, names[:8])) + (f" and {len(names) - 8:,} more" if len(names) > 8 else "")
