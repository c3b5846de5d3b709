"""From a table's cells to checked doses and responses, with an account of what was read."""

from dataclasses import dataclass, replace

import numpy as np

from mcmc_core.base import Array, Notice
from mcmc_lab.readers.doses import words
from mcmc_lab.readers.doses.choices import Choices
from mcmc_lab.readers.doses.dose_column import unlogged
from mcmc_lab.readers.doses.entries import Entries, read_entries, response_label
from mcmc_lab.readers.doses.groups import control_groups
from mcmc_lab.readers.doses.layout import Layout
from mcmc_lab.readers.doses.left_out import check_left_out
from mcmc_lab.readers.doses.pooled import HasGroups, Pooled
from mcmc_lab.readers.roles import Roles
from mcmc_lab.readers.table import Table, describe, listed, quoted, showing


@dataclass(frozen=True, eq=False, kw_only=True)
class DoseTable:
    """One entry for each count of subjects, for each measurement, or for each mean."""

    dose: Array
    n: Array  # 1 for each measurement
    responses: Array
    sd: Array | None  # where a row is the mean of `n` replicates, their standard deviation
    measured: bool
    group: list[str] | None
    control_groups: list[str]  # those with dose 0 alone, whose rows are the controls of all the others
    row_numbers: list[int]
    roles: Roles
    dose_label: str
    response_label: str
    unlogged: (
        float | None
    )  # the base, if the file has logarithms and controls, and `dose` has the doses themselves
    account: tuple[str, ...]  # what was read, in sentences
    warnings: tuple[Notice, ...]

    @property
    def treated_groups(self) -> list[str]:
        return [name for name in dict.fromkeys(self.group or ()) if name not in self.control_groups]

    @property
    def is_logged(self) -> bool:
        """Whether the heading says that the doses are logarithms."""
        return not self.unlogged and words.mentions(self.dose_label, words.LOGGED)

    @property
    def logged_base(self) -> float | None:
        return None if self.unlogged else words.logged_base(self.dose_label)


def read_doses(table: Table, choices: Choices) -> DoseTable:
    """`table` should keep lines that start with #, since a header or a subject's number may."""
    layout = Layout(table.without(choices.overrides.skip_rows), choices)
    try:
        with showing(layout.as_roles):
            layout.find()
            return _checked(layout, read_entries(layout))
    except HasGroups as found:
        overrides = choices.overrides.answered("role", str(found))
    return read_doses(table, replace(choices, overrides=overrides))


def _checked(layout: Layout, entries: Entries) -> DoseTable:
    sheet, notes, label = layout.sheet, layout.notes, layout.sheet.name(layout.dose)
    real, base = unlogged(entries.dose, np.isin(entries.rows, layout.named_controls), label, layout.choices)
    if base:
        entries, label = replace(entries, dose=real), f"unlogged {label}"
        notes.append("The doses were unlogged, and so are the results, since the controls have no logarithm.")
    numbers = sheet.table.column_numbers if sheet.is_transposed else sheet.table.row_numbers
    row_numbers = [numbers[k] for k in (entries.columns if sheet.is_transposed else entries.rows).data]
    if controls := control_groups(entries.dose, entries.group, row_numbers):
        notes.append(f"{listed(controls)} has dose 0 alone, so the other groups share its rows as controls.")
    check_left_out(layout, entries)
    Pooled(layout, entries, controls).check()
    roles, responses = layout.as_roles(), entries.responses
    meaning = f"The responses are {responses.meaning}."
    meaning += f" Groups: {listed(entries.groups[0])}." if entries.group else ""
    caveat = (
        f"Left out for missing values: {sheet.where(layout.incomplete)}. The answer holds only if being "
        "missing has nothing to do with the outcome. Say so when you report it."
    )
    return DoseTable(
        dose=entries.dose,
        n=responses.n,
        responses=responses.values,
        sd=responses.sd,
        measured=entries.measured,
        group=entries.group,
        control_groups=controls,
        row_numbers=row_numbers,
        roles=roles,
        dose_label=label,
        response_label=response_label(layout),
        unlogged=base,
        account=(_totals(entries, row_numbers, sheet.table.sheet), *describe(roles), meaning, *notes),
        warnings=(Notice("rows_left_out", caveat),) if layout.incomplete else (),
    )


def _totals(entries: Entries, row_numbers: list[int], sheet: str | None) -> str:
    dose, n, values = entries.dose, entries.responses.n, entries.responses.values
    held = f"{n.sum():,.0f} subjects, {values.sum():,.0f} responses"
    if entries.responses.sd is not None:
        held = f"{len(n):,} means of {n.sum():,.0f} measurements"
    elif entries.measured:
        held = f"{len(n):,} measurements from {values.min():g} to {values.max():g}"
    source = f" from the sheet {quoted(sheet)}" if sheet else ""
    doses = f"{len(np.unique(dose)):,} doses from {dose.min():g} to {dose.max():g}"
    return f"Read {len(np.unique(row_numbers)):,} rows{source}: {held}, {doses}."
