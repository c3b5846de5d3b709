"""From a table's cells to checked doses and responses, with an account of what was read."""

from dataclasses import dataclass, replace
from unicodedata import normalize

import numpy as np

from mcmc_core.base import Array, InputError, Notice
from mcmc_lab.readers.doses.choices import MEASUREMENTS, Choices
from mcmc_lab.readers.doses.columns import ColumnFinder
from mcmc_lab.readers.doses.dose_column import DoseColumn
from mcmc_lab.readers.doses.doubts import Doubts
from mcmc_lab.readers.doses.groups import control_groups, group_columns
from mcmc_lab.readers.doses.header import find_header
from mcmc_lab.readers.doses.responses import ResponseReader
from mcmc_lab.readers.doses.rows import (
    check_no_data_above,
    data_rows,
    filled_down,
    incomplete_rows,
    listed_rows,
)
from mcmc_lab.readers.doses.side_by_side import response_columns, stacked
from mcmc_lab.readers.doses.subjects import Responses
from mcmc_lab.readers.doses.values import Values
from mcmc_lab.readers.doses.words import is_bookkeeping, is_logged, logged_base, names_subject, role_of
from mcmc_lab.readers.numbers import decimal_mark
from mcmc_lab.readers.table import Table, listed, quoted


@dataclass(frozen=True, eq=False, kw_only=True)
class DoseTable:
    """One entry for each row of the file that holds subjects, or for each measurement."""

    dose: Array
    n: Array  # 1 for each measurement
    responses: Array
    measured: bool
    group: list[str] | None
    control_groups: list[str]  # those with dose 0 alone, whose rows are the controls of all the others
    row_numbers: list[int]
    columns: dict[str, tuple[str, ...]]  # "dose", "n", "responses", "group" -> the file's columns in use
    response_label: str
    named_controls: list[int]  # the rows that say "Control" or the like in place of dose 0
    account: tuple[str, ...]  # what was read, in sentences
    warnings: tuple[Notice, ...]
    sd: Array | None = None  # where a row is the mean of `n` replicates, their standard deviation

    @property
    def dose_label(self) -> str:
        return self.columns["dose"][0]

    @property
    def treated_groups(self) -> list[str]:
        return [name for name in dict.fromkeys(self.group or ()) if name not in self.control_groups]

    @property
    def is_logged(self) -> bool:
        """Whether the header says that the doses are logarithms."""
        return is_logged(self.dose_label)

    @property
    def logged_base(self) -> float | None:
        return logged_base(self.dose_label)


def read_doses(table: Table, choices: Choices) -> DoseTable:
    """`table` should keep lines that start with #, since a header or a subject's number may."""
    header = find_header(table)
    finder = ColumnFinder(table, header, choices)
    rows, notes = data_rows(table, header, finder.dose())
    if not (series := response_columns(finder, rows)):
        return _read_long_form(finder, rows, notes)
    check_no_data_above(table, header, [finder.dose(), *series])
    finder, more = stacked(finder, rows, series)
    read = _read_long_form(finder, list(range(len(finder.table.rows))), more + notes)
    in_file = {
        role: tuple(name for name in names if name in header.names) for role, names in read.columns.items()
    }
    return replace(read, columns=in_file | {"responses": tuple(header.names[j] for j in series)})


def _read_long_form(finder: ColumnFinder, rows: list[int], notes: list[str]) -> DoseTable:
    table, header, choices, columns = finder.table, finder.header, finder.choices, finder.columns(rows)
    check_no_data_above(table, header, columns.used)
    grouping = group_columns(finder, rows, columns.used)
    if choices.missing == "fill":
        table = filled_down(table, rows, [columns.dose, *grouping])
        notes.append("Empty doses and groups were filled from the row above.")
    incomplete = incomplete_rows(table, header, rows, columns.used, grouping, skip=choices.missing == "skip")
    rows = sorted(set(rows).difference(incomplete)) if incomplete else rows

    doses = DoseColumn(table, header, rows, columns.dose)
    values = Values(table, header, rows, choices.decimal or decimal_mark(doses.table, rows, columns.used))
    dose, dose_notes = doses.read(values.decimal)
    labels = zip(*map(values.cells, grouping), strict=True)
    group = [normalize("NFC", ", ".join(filter(None, parts))) for parts in labels] or None
    unused = [j for j in range(len(header.names)) if j not in (*columns.used, *grouping)]
    unused = [j for j in unused if table.column_numbers[j]]  # those of the file itself
    spare = _spare_counts(values, unused)
    responses = ResponseReader(values, columns, choices, spare).read(dose, group)
    unused = [j for j in unused if header.names[j] not in responses.summed]
    warnings = Doubts(
        values=values,
        finder=finder,
        columns=columns,
        unused=unused,
        spare={j: counts for j, counts in spare.items() if j in unused},
        incomplete=incomplete,
        dose=dose,
        responses=responses,
        group=group,
    ).check()

    kept = np.flatnonzero(responses.n).tolist()
    if not kept:
        raise InputError("Every row has 0 subjects. Check the column of subjects.")
    notes += dose_notes
    if empty := [rows[k] for k in np.flatnonzero(responses.n == 0)]:
        notes.append(f"No subjects in {listed_rows(table, empty)}.")
    dose, row_numbers = dose[kept], [table.row_numbers[rows[k]] for k in kept]
    group = None if group is None else [group[k] for k in kept]
    if controls := control_groups(dose.tolist(), group, row_numbers):
        notes.append(f"{listed(controls)} has dose 0 alone, so the other groups share its rows as controls.")
    if unused:
        notes.append(f"Columns not used: {listed([header.names[j] for j in unused])}.")

    n = [] if columns.n is None else [columns.n]
    roles = {"dose": [columns.dose], "n": n, "responses": [columns.responses], "group": grouping}
    names = {role: tuple(header.names[j] for j in used) for role, used in roles.items()}
    (label,) = names["responses"]
    if choices.responses is None and role_of(label)[0] != "responses":
        notes.insert(0, f"No column is named responses: check that {quoted(label)} is meant.")
    return DoseTable(
        dose=dose,
        n=responses.n[kept],
        responses=responses.values[kept],
        measured=responses.meaning == MEASUREMENTS,
        group=group,
        control_groups=controls,
        row_numbers=row_numbers,
        columns=names,
        response_label=label,
        named_controls=[table.row_numbers[i] for i in doses.controls],
        account=(_totals(table, row_numbers, dose, responses), _roles(names, responses, group), *notes),
        warnings=warnings,
    )


def _spare_counts(values: Values, unused: list[int]) -> dict[int, Array]:
    """The unused columns of whole numbers that are neither labels nor doses."""
    names = values.header.names
    plain = [j for j in unused if not (is_bookkeeping(names[j]) or names_subject(names[j]))]
    found = {j: values.counts_if_any(j) for j in plain if role_of(names[j])[0] not in ("dose", "group")}
    return {j: counts for j, counts in found.items() if counts is not None and counts.any()}


def _totals(table: Table, row_numbers: list[int], dose: Array, responses: Responses) -> str:
    sheet = f" from the sheet {quoted(table.sheet)}" if table.sheet else ""
    n, values = responses.n, responses.values
    held = f"{n.sum():,.0f} subjects, {values.sum():,.0f} responses"
    if responses.meaning == MEASUREMENTS:
        held = f"{len(n):,} measurements from {values.min():g} to {values.max():g}"
    doses = f"{len(np.unique(dose)):,} doses from {dose.min():g} to {dose.max():g}"
    return f"Read {len(set(row_numbers)):,} rows{sheet}: {held}, {doses}."


def _roles(names: dict[str, tuple[str, ...]], responses: Responses, group: list[str] | None) -> str:
    subjects = " + ".join(map(quoted, responses.summed or names["n"]))
    subjects = subjects or ("after the slash" if responses.meaning == "counts" else "one a row")
    sentences = [f"Dose: {listed(names['dose'])}."]
    sentences += [f"Subjects: {subjects}."] * (responses.meaning != MEASUREMENTS)
    sentences.append(f"Responses: {listed(names['responses'])} ({responses.meaning}).")
    sentences += (
        [f"Groups: {listed(names['group'])} ({listed(list(dict.fromkeys(group)))})."] if group else []
    )
    return " ".join(sentences)
