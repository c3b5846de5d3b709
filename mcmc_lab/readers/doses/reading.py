"""From a table's cells to checked doses and responses, with an account of what was read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mcmc_core.base import Array, InputError, Notice
from mcmc_core.base.missing import is_missing
from mcmc_lab.readers.doses import columns, words
from mcmc_lab.readers.doses.across import transposed
from mcmc_lab.readers.doses.checks import Checks, HasGroups
from mcmc_lab.readers.doses.choices import MEASUREMENTS, ROLES, Choices
from mcmc_lab.readers.doses.dose_column import unlogged, with_bare_doses
from mcmc_lab.readers.doses.groups import control_groups, group_columns, group_names
from mcmc_lab.readers.doses.responses import ResponseReader, Responses
from mcmc_lab.readers.doses.rows import check_no_data_above, data_rows, filled_down, incomplete_rows
from mcmc_lab.readers.doses.sheet import Sheet, Variable
from mcmc_lab.readers.doses.side_by_side import Series, series_of
from mcmc_lab.readers.header import find_header, roles_of
from mcmc_lab.readers.numbers import decimal_mark
from mcmc_lab.readers.roles import UNUSED, Column, Roles
from mcmc_lab.readers.table import HEADER_ROWS, Table, check_rows, describe, listed, quoted, showing

_MAX_COLUMNS = 2000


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
    unlogged: bool  # the file has logarithms and controls, and `dose` has the doses themselves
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
    reader = _Reader(table.without(choices.overrides.skip_rows), choices)
    try:
        with showing(reader.roles_so_far):
            return reader.read()
    except HasGroups as found:
        return read_doses(table, replace(choices, overrides=choices.overrides.answered("role", str(found))))


class _Reader:
    def __init__(self, table: Table, choices: Choices) -> None:
        _check_columns(table)
        # "Dead" or "Treated" in several rows is an outcome or a group, and no heading.
        uses = Counter(cell for row in table.rows[:HEADER_ROWS] for cell in set(row))
        header = find_header(
            table, known=lambda cell: uses[cell] == 1 and words.role_of(cell)[1] in (1, words.PLAIN)
        )
        self.sheet = self.as_written = Sheet(table, header, header.data)
        self.choices, self.overrides = choices, table.given_roles(choices.overrides, ROLES)
        self.roles: dict[int, str] = {}
        self.series: list[Series] = []
        self.notes: list[str] = []
        self.left_out: set[int] = set()  # the rows with a missing value

    def read(self) -> DoseTable:
        choices = self.choices
        if not self.sheet.rows:
            raise InputError("The table has a header but no data. Add a row for each dose or each subject.")
        given = self.overrides
        if turned := transposed(self.sheet, choices, given):
            _check_columns(turned.table)
            self.sheet, given = turned, {}
            self.notes.append("The doses run across the top.")
        self.given = columns.chosen_roles(self.sheet, choices) | given
        self.roles = dict(self.given)
        self.dose = columns.dose_column(self.sheet, self.given)
        self.roles[self.dose] = "dose"
        sheet = replace(self.sheet, rows=data_rows(self.sheet, self.dose))
        if choices.missing == "fill":
            sheet = filled_down(sheet, [self.dose])
            self.notes.append("Empty doses and groups were filled from the row above.")
        self.sheet, self.named_controls, notes = with_bare_doses(sheet, self.dose)
        self.notes += notes
        self._find_roles()
        return self._read_values(list(map(self._complete_rows, self.series)))

    def _find_roles(self) -> None:
        sheet, choices, roles = self.sheet, self.choices, self.roles
        columns.Suggestion(sheet, choices, self.dose, roles).complete()
        if choices.n_counts:
            role = "n" if choices.n_counts == "subjects" else "non-responders"
            roles |= {
                j: role for j in roles if roles[j] in ("n", "non-responders") and j not in self.overrides
            }
        roles |= columns.third_outcomes(sheet, roles, choices.third_outcome)
        if choices.responses_are == MEASUREMENTS and not {"sd", "sem"} & set(roles.values()):
            self._drop("n")
        self.series = series_of(sheet, roles, choices)
        check_rows(len(sheet.rows) * len(self.series))
        check_no_data_above(sheet, [self.dose, self.series[0].column])
        self.grouping = group_columns(sheet, choices, self.dose, roles)
        roles |= dict.fromkeys(self.grouping, "group")
        if choices.missing == "fill":
            self.sheet = filled_down(sheet, self.grouping)

    def _drop(self, *roles: str) -> None:
        for j in [j for j, role in self.roles.items() if role in roles]:
            del self.roles[j]

    def _complete_rows(self, series: Series) -> Sequence[int]:
        sheet, beside = self.sheet, series.companions
        rows, cells = sheet.rows, sheet.table.rows
        if len(self.series) > 1:  # a column may well be shorter than its neighbours
            rows = [i for i in rows if not is_missing(cells[i][series.column])]
        for j in [*beside.get("sd", []), *beside.get("sem", [])] if "n" in beside else ():
            single = [i for i in rows if is_missing(cells[i][j]) and cells[i][beside["n"][0]] == "1"]
            self.sheet = sheet = sheet.with_cells({(i, j): "0" for i in single})
        values = [series.column, *(j for found in beside.values() for j in found)]
        gaps = incomplete_rows(
            sheet, rows, self.dose, values, self.grouping, skip=self.choices.missing == "skip"
        )
        self.left_out |= gaps
        return [i for i in rows if i not in gaps] if gaps else rows

    def _read_values(self, rows: list[Sequence[int]]) -> DoseTable:
        sheet, choices, series = self.sheet, self.choices, self.series
        numeric = [j for j, role in self.roles.items() if role not in ("group", UNUSED)]
        decimal = choices.decimal or decimal_mark(sheet.table, sheet.rows, sorted(numeric))

        def variable(each: Sequence[int]) -> Variable:
            return Variable(sheet, list(zip(rows, each, strict=True)), decimal)

        doses, values = variable([self.dose] * len(series)), variable([each.column for each in series])
        labels = [variable([j] * len(series)) for j in self.grouping]
        beside = {
            role: list(map(variable, zip(*(each.companions[role] for each in series), strict=True)))
            for role in series[0].companions
        }
        try:
            dose = doses.read(fractions=True, dilutions=True)
        except InputError as error:
            raise InputError(f"{error} For an untreated control, write 0. Leave blanks out.") from error
        label = _response_label(sheet, series)
        spare = columns.spare_counts(sheet, [j for j in sheet.columns if j not in self.roles])
        n_is_given = "n" in self.overrides.values()
        responses = ResponseReader(
            values, label, beside | {"trial": [doses, *labels]}, choices, spare, n_is_given
        ).read()
        measured = responses.meaning == MEASUREMENTS
        if responses.sd is None:
            self._drop("sd", "sem", *(["n", "non-responders", "responders"] * measured))

        at, source = (
            np.concatenate(rows).astype(int),
            np.repeat([s.column for s in series], list(map(len, rows))),
        )
        coded = doses.coded(dose, choices.overrides.codes)
        coded |= values.coded(responses.values, choices.overrides.codes) if measured else False
        self.left_out |= set(at[coded].tolist())
        if empty := at[responses.n == 0].tolist():
            self.notes.append(f"No subjects in {sheet.where(empty)}.")
        kept = np.flatnonzero((responses.n > 0) & ~coded)
        if not kept.size:
            raise InputError("Every row has 0 subjects. Check the column of subjects.")
        kept = kept[np.argsort(at[kept], kind="stable")]
        at, source, dose = at[kept], source[kept], dose[kept]
        sd = None if responses.sd is None else responses.sd[kept]
        responses = Responses(responses.n[kept], responses.values[kept], responses.meaning, sd)
        curves = {each.column: each.curve for each in series}
        parts = [[curves[j] for j in source.tolist()]] if len(set(curves.values())) > 1 else []
        parts += [sheet.table.cells(at.tolist(), j) for j in self.grouping]
        group = group_names(parts, choices.letter_case) or None
        real = unlogged(dose, np.isin(at, self.named_controls), doses.name, choices)
        if real is not None:
            dose = real
            self.notes.append("The doses were unlogged, since the controls have no logarithm.")
        is_turned = sheet.row_noun == "column"
        numbers = (
            np.array(sheet.table.column_numbers)[source]
            if is_turned
            else np.array(sheet.table.row_numbers)[at]
        )
        row_numbers = numbers.tolist()
        if controls := control_groups(dose.tolist(), group, row_numbers):
            self.notes.append(
                f"{listed(controls)} has dose 0 alone, so the other groups share it as controls."
            )
        unused = [j for j in sheet.columns if j not in self.roles]
        Checks(
            sheet=sheet,
            choices=choices,
            given=self.given,
            dose_column=self.dose,
            series=series,
            unused=unused,
            spare=spare,
            rows=at,
            columns=source,
            dose=dose,
            responses=responses,
            group=group,
            control_groups=controls,
        ).run()
        if gaps := len(sheet.rows) * len(series) - sum(map(len, rows)) if len(series) > 1 else 0:
            self.notes.append(f"Cells of responses with no value: {gaps:,}.")
        return DoseTable(
            dose=dose,
            n=responses.n,
            responses=responses.values,
            sd=sd,
            measured=measured,
            group=group,
            control_groups=controls,
            row_numbers=row_numbers,
            roles=self.roles_so_far(),
            dose_label=doses.name if real is None else f"unlogged {doses.name}",
            response_label=label,
            unlogged=real is not None,
            account=(*self._account(len(np.unique(numbers)), dose, responses, group), *self.notes),
            warnings=self._warnings(),
        )

    def roles_so_far(self) -> Roles:
        sheet, written = self.sheet, self.as_written
        if sheet.row_noun == "column":
            headings = {sheet.table.row_numbers[i]: "group" for i in sheet.header.rows}
            found = headings | {sheet.table.row_numbers[i]: "responses" for i in sheet.rows}
            top, *below = sheet.table.column_numbers
            cells = written.table.rows[written.table.row_numbers.index(top)]
            used = {
                top,
                *(
                    row
                    for j, row in enumerate(below, 1)
                    if self.roles.get(j, UNUSED) != UNUSED or not self.series
                ),
            }
            return Roles(
                header_rows=(top,),
                columns=tuple(
                    Column(k, cell, found.get(k, UNUSED))
                    for k, cell in zip(written.table.column_numbers, cells, strict=True)
                ),
                allowed={role: ROLES[role] for role in ("responses", "group", UNUSED)},
                left_out=tuple(sorted({*written.table.row_numbers, *written.table.skipped} - used)),
            )
        rows = sheet.rows if len(self.series) > 1 or not self.left_out else set(sheet.rows) - self.left_out
        roles = roles_of(
            sheet.table, sheet.header, [self.roles.get(j, UNUSED) for j in sheet.columns], ROLES, rows
        )
        curves = {each.column: each.curve for each in self.series}
        return replace(
            roles, columns=tuple(replace(c, detail=curves.get(j, "")) for j, c in enumerate(roles.columns))
        )

    def _account(self, rows: int, dose: Array, responses: Responses, group: list[str] | None) -> list[str]:
        sheet, n, values = self.sheet, responses.n, responses.values
        held = f"{n.sum():,.0f} subjects, {values.sum():,.0f} responses"
        if responses.meaning == MEASUREMENTS:
            held = f"{n.sum():,.0f} measurements from {values.min():g} to {values.max():g}"
            held = held if responses.sd is None else f"{len(n):,} means of {n.sum():,.0f} measurements"
        source = f" from the sheet {quoted(sheet.table.sheet)}" if sheet.table.sheet else ""
        doses = f"{len(np.unique(dose)):,} doses from {dose.min():g} to {dose.max():g}"
        meaning = f"The responses are {responses.meaning}."
        meaning += f" Groups: {listed(list(dict.fromkeys(group)))}." if group else ""
        return [f"Read {rows:,} rows{source}: {held}, {doses}.", *describe(self.roles_so_far()), meaning]

    def _warnings(self) -> tuple[Notice, ...]:
        message = (
            f"Left out for missing values: {self.sheet.where(self.left_out)}. The answer holds only if being "
            "missing has nothing to do with the outcome. Say so when you report it."
        )
        return (Notice("rows_left_out", message),) if self.left_out else ()


def _check_columns(table: Table) -> None:
    if len(table.column_numbers) > _MAX_COLUMNS:
        raise InputError(f"The table has over {_MAX_COLUMNS:,} columns. Give each dose or subject a row.")


def _response_label(sheet: Sheet, series: list[Series]) -> str:
    """What the responses are called. A per cent sign in their headings must not get lost."""
    headings = [sheet.headings[each.column] for each in series]
    shared = [part for part in headings[0] if all(part in levels for levels in headings)]
    label = " ".join(shared) or (sheet.name(series[0].column) if len(series) == 1 else "response")
    has_percent = any(words.mentions(" ".join(levels), words.PERCENT) for levels in headings)
    return f"{label} (%)" if has_percent and not words.mentions(label, words.PERCENT) else label
