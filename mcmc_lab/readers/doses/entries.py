"""The numbers of a dose table in long form, whatever its layout: one entry for each response."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcmc_core.base import Array, Indices, InputError
from mcmc_core.base.missing import is_missing
from mcmc_lab.readers.doses import words
from mcmc_lab.readers.doses.choices import MEASUREMENTS
from mcmc_lab.readers.doses.columns import spare_counts
from mcmc_lab.readers.doses.groups import group_names
from mcmc_lab.readers.doses.layout import Layout
from mcmc_lab.readers.doses.responses import ResponseReader, Responses
from mcmc_lab.readers.doses.rows import incomplete_rows
from mcmc_lab.readers.doses.sheet import Variable
from mcmc_lab.readers.doses.side_by_side import Series
from mcmc_lab.readers.numbers import decimal_mark
from mcmc_lab.readers.roles import UNUSED


@dataclass(frozen=True)
class Entries:
    rows: Indices  # where each stands in the sheet
    columns: Indices
    dose: Array
    responses: Responses
    group: list[str] | None

    @property
    def measured(self) -> bool:
        return self.responses.meaning == MEASUREMENTS

    @cached_property
    def groups(self) -> tuple[list[str], Indices]:
        return as_codes(self.group) if self.group else ([""], np.zeros(len(self.dose), dtype=int))

    @cached_property
    def trials(self) -> Indices:
        """A number for each combination of dose and group."""
        names, group = self.groups
        return np.asarray(np.unique(self.dose, return_inverse=True)[1] * len(names) + group)


def as_codes(cells: list[str]) -> tuple[list[str], Indices]:
    """The different cells, and the place of each cell among them."""
    places = {cell: k for k, cell in enumerate(dict.fromkeys(cells))}
    return list(places), np.fromiter(map(places.__getitem__, cells), int, len(cells))


def read_entries(layout: Layout) -> Entries:
    rows = [_complete_rows(layout, series) for series in layout.series]
    sheet, codes = layout.sheet, layout.choices.overrides.codes
    numeric = sorted(j for j, role in layout.roles.items() if role not in ("group", UNUSED))
    decimal = layout.choices.decimal or decimal_mark(sheet.table, sheet.rows, numeric)

    def variable(*columns: int) -> Variable:
        """From a column for each series, or one that they all share."""
        return Variable(sheet, list(zip(rows, columns * (len(rows) // len(columns)), strict=True)), decimal)

    columns, doses = [series.column for series in layout.series], variable(layout.dose)
    try:
        dose = doses.read(fractions=True, dilutions=True)
    except InputError as error:
        raise InputError(f"{error} For an untreated control, write 0. Leave blanks out.") from error
    beside = {
        role: list(map(variable, *(series.companions[role] for series in layout.series)))
        for role in layout.series[0].companions
    }
    responses = ResponseReader(
        values=variable(*columns),
        label=response_label(layout),
        beside=beside,
        trial=[doses, *map(variable, layout.having("group"))],
        choices=layout.choices,
        spare=spare_counts(sheet, layout.unused),
        n_is_given="n" in layout.overrides.values(),
    ).read()
    coded = doses.coded(dose, codes)
    if measured := responses.meaning == MEASUREMENTS:
        coded |= variable(*columns).coded(responses.values, codes)
    if responses.sd is None:
        layout.drop("sd", "sem", *["n", "non-responders", "responders"] * measured)

    at = np.concatenate(rows).astype(int)
    layout.incomplete |= set(at[coded].tolist())
    if empty := at[responses.n == 0].tolist():
        layout.notes.append(f"No subjects in {sheet.where(empty)}.")
    if len(rows) > 1 and (gaps := len(sheet.rows) * len(rows) - len(at)):
        layout.notes.append(f"Cells of responses with no value: {gaps:,}.")
    kept = np.flatnonzero((responses.n > 0) & ~coded)
    if not kept.size:
        raise InputError("Every row has 0 subjects. Check the column of subjects.")
    kept = kept[np.argsort(at[kept], kind="stable")]
    at, source = at[kept], np.repeat(columns, list(map(len, rows)))[kept]
    curves = {series.column: series.curve for series in layout.series}
    parts = [[curves[j] for j in source.tolist()]] if len(set(curves.values())) > 1 else []
    parts += [sheet.table.cells(at.tolist(), j) for j in layout.having("group")]
    group = group_names(parts, layout.choices.letter_case) or None
    return Entries(at, source, dose[kept], responses.take(kept), group)


def _complete_rows(layout: Layout, series: Series) -> Sequence[int]:
    sheet, beside = layout.sheet, series.companions
    rows, cells = sheet.rows, sheet.table.rows
    if len(layout.series) > 1:  # a column may well be shorter than its neighbours
        rows = [i for i in rows if not is_missing(cells[i][series.column])]
    for j in [*beside.get("sd", []), *beside.get("sem", [])] if "n" in beside else ():
        single = [i for i in rows if is_missing(cells[i][j]) and cells[i][beside["n"][0]] == "1"]
        layout.sheet = sheet = sheet.with_cells({(i, j): "0" for i in single})
    values = [series.column, *(j for found in beside.values() for j in found)]
    skip = layout.choices.missing == "skip"
    gaps = incomplete_rows(sheet, rows, layout.dose, values, layout.having("group"), skip=skip)
    layout.incomplete |= gaps
    return [i for i in rows if i not in gaps] if gaps else rows


def response_label(layout: Layout) -> str:
    """What the responses are called. A per cent sign in their headings must not get lost."""
    headings = [layout.sheet.headings[series.column] for series in layout.series]
    label = " ".join(part for part in headings[0] if all(part in levels for levels in headings)) or "response"
    has_percent = any(words.mentions(" ".join(levels), words.PERCENT) for levels in headings)
    return f"{label} (%)" if has_percent and not words.mentions(label, words.PERCENT) else label
