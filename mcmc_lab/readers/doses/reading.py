"""From a table's cells to checked doses and counts, with an account of what was read."""

from dataclasses import dataclass
from unicodedata import normalize

import numpy as np

from mcmc_core.base import Array, InputError, Notice
from mcmc_lab.readers.doses.choices import Choices
from mcmc_lab.readers.doses.counts import OUT_OF, CountReader
from mcmc_lab.readers.doses.dose_column import DoseColumn
from mcmc_lab.readers.doses.doubts import Doubts
from mcmc_lab.readers.doses.groups import check_dose_levels, group_column
from mcmc_lab.readers.doses.header import choose_columns, find_header
from mcmc_lab.readers.doses.rows import check_no_data_above, data_rows, filled_down, incomplete_rows, listed
from mcmc_lab.readers.doses.words import is_logged, logged_base, role_of
from mcmc_lab.readers.numbers import decimal_mark
from mcmc_lab.readers.table import Table, quoted


@dataclass(frozen=True, eq=False, kw_only=True)
class DoseTable:
    """One entry for each row of the file that holds subjects."""

    dose: Array
    n: Array
    responses: Array
    group: list[str] | None
    row_numbers: list[int]
    columns: dict[str, str]  # "dose", "n", "responses", "group" -> the column's name, for those in use
    named_controls: list[int]  # the rows that say "Control" or the like in place of dose 0
    is_logged: bool  # whether the header says that the doses are logarithms
    logged_base: float | None  # and to which base, if it says that too
    account: tuple[str, ...]  # what was read, in sentences
    warnings: tuple[Notice, ...]


def read_doses(table: Table, choices: Choices) -> DoseTable:
    """`table` should keep lines that start with #, since a header or a subject's number may."""
    header = find_header(table)
    columns = choose_columns(table, header, choices)
    values = [j for j in (columns.dose, columns.n, columns.responses, columns.others) if j is not None]
    check_no_data_above(table, header, values)
    rows, notes = data_rows(table, header, columns.dose)
    grouping = group_column(table, header, rows, values, choices)
    if choices.missing == "fill":
        table = filled_down(table, rows, [j for j in (columns.dose, grouping) if j is not None])
        notes.append("Empty doses and groups were filled from the row above.")
    incomplete = incomplete_rows(table, header, rows, values, grouping, skip=choices.missing == "skip")
    rows = sorted(set(rows).difference(incomplete)) if incomplete else rows

    doses = DoseColumn(table, header, rows, columns.dose)
    decimal = choices.decimal or decimal_mark(doses.table, rows, values)
    dose, dose_notes = doses.read(decimal)
    notes += dose_notes
    group = None if grouping is None else [normalize("NFC", str(table.rows[i][grouping])) for i in rows]
    counts = CountReader(table, header, rows, columns, choices, decimal).read(dose, group)

    unused = [j for j in range(len(header.names)) if j not in (*values, grouping)]
    warnings = Doubts(
        table=table,
        header=header,
        choices=choices,
        columns=columns,
        unused=unused,
        rows=rows,
        incomplete=incomplete,
        dose=dose,
        counts=counts,
        group=group,
    ).check()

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
    if counts.meaning == OUT_OF:
        names["n"] = f"{names['responses']}, after the slash"
    if choices.responses is None and role_of(names["responses"])[0] != "responses":
        notes.insert(0, f"No column is named responses: check that {quoted(names['responses'])} is meant.")
    if unused:
        notes.append(f"Columns not used: {_some([header.names[j] for j in unused])}.")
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
        named_controls=[table.row_numbers[i] for i in doses.controls],
        is_logged=is_logged(names["dose"]),
        logged_base=logged_base(names["dose"]),
        account=account,
        warnings=warnings,
    )


def _columns_sentence(names: dict[str, str], meaning: str, group: list[str] | None) -> str:
    subjects = quoted(names["n"]) if "n" in names else "one a row"
    groups = f" Groups: {quoted(names['group'])} ({_some(list(dict.fromkeys(group)))})." if group else ""
    responses = f"{quoted(names['responses'])} ({meaning})"
    return f"Dose: {quoted(names['dose'])}. Subjects: {subjects}. Responses: {responses}.{groups}"


def _some(names: list[str]) -> str:
    return ", ".join(map(quoted, names[:8])) + (f" and {len(names) - 8:,} more" if len(names) > 8 else "")
