"""How a dose table is laid out: its rows of data, each column's role, and its columns of responses."""

from collections import Counter
from dataclasses import replace

from mcmc_core.base import InputError
from mcmc_lab.readers.doses import columns, words
from mcmc_lab.readers.doses.across import roles_as_written, transposed
from mcmc_lab.readers.doses.choices import MEASUREMENTS, ROLES, Choices
from mcmc_lab.readers.doses.dose_column import with_bare_doses
from mcmc_lab.readers.doses.groups import group_columns
from mcmc_lab.readers.doses.rows import check_no_data_above, data_rows, filled_down
from mcmc_lab.readers.doses.sheet import Sheet
from mcmc_lab.readers.doses.side_by_side import Series, series_of
from mcmc_lab.readers.doses.suggestion import Suggestion
from mcmc_lab.readers.header import find_header, roles_of
from mcmc_lab.readers.roles import UNUSED, Roles
from mcmc_lab.readers.table import HEADER_ROWS, Table, check_rows

_MAX_COLUMNS = 2000


class Layout:
    """It is filled in step by step, so that a question can show how far the reading got."""

    def __init__(self, table: Table, choices: Choices) -> None:
        _check_columns(table)
        # "Dead" or "Treated" in several rows is an outcome or a group, and no heading.
        uses = Counter(cell for row in table.rows[:HEADER_ROWS] for cell in set(row))
        header = find_header(
            table, lambda cell: uses[cell] == 1 and words.role_of(cell)[1] in (1, words.PLAIN)
        )
        self.table, self.choices, self.sheet = table, choices, Sheet(table, header, header.data)
        self.overrides = table.given_roles(choices.overrides, ROLES)
        self.roles = dict(self.overrides)  # a column that merely goes unused is not in here
        self.series: list[Series] = []
        self.notes: list[str] = []
        self.incomplete: set[int] = set()  # the rows that lost a value for being missing

    def find(self) -> None:
        choices = self.choices
        if not self.sheet.rows:
            raise InputError("The table has a header but no data. Add a row for each dose or each subject.")
        if turned := transposed(self.sheet, choices, self.overrides):
            _check_columns(turned.table)
            self.sheet, self.overrides, self.roles = turned, {}, {}
            self.notes.append("The doses run across the top.")
        self.roles = columns.chosen_roles(self.sheet, choices, self.overrides)
        self.dose = columns.dose_column(self.sheet, self.roles)
        self.roles[self.dose] = "dose"
        sheet = replace(self.sheet, rows=data_rows(self.sheet, self.dose))
        if choices.missing == "fill":
            sheet = filled_down(sheet, [self.dose])
            self.notes.append("Empty doses and groups were filled from the row above.")
        self.sheet, self.named_controls, notes = with_bare_doses(sheet, self.dose)
        self.notes += notes
        self._find_values()
        self.roles |= dict.fromkeys(group_columns(self.sheet, choices, self.dose, self.roles), "group")
        if choices.missing == "fill":
            self.sheet = filled_down(self.sheet, self.having("group"))

    def _find_values(self) -> None:
        sheet, choices, roles = self.sheet, self.choices, self.roles
        Suggestion(sheet, choices, self.dose, roles).complete()
        for j in self.having("n", "non-responders") if choices.n_counts else ():
            roles[j] = self.overrides.get(j, "n" if choices.n_counts == "subjects" else "non-responders")
        roles |= columns.third_outcomes(sheet, roles, choices.third_outcome)
        if choices.responses_are == MEASUREMENTS and not self.having("sd", "sem"):
            self.drop("n")
        self.series = series_of(sheet, self.dose, roles, choices)
        check_rows(len(sheet.rows) * len(self.series))
        check_no_data_above(sheet, [self.dose, self.series[0].column])

    def having(self, *roles: str) -> list[int]:
        return [j for j, role in self.roles.items() if role in roles]

    def drop(self, *roles: str) -> None:
        for j in self.having(*roles):
            del self.roles[j]

    @property
    def unused(self) -> list[int]:
        """Without the columns that the user left out, which need no check."""
        return [j for j in self.sheet.columns if j not in self.roles]

    def as_roles(self) -> Roles:
        sheet = self.sheet
        each = [self.roles.get(j, UNUSED) for j in sheet.columns]
        if sheet.is_transposed:
            return roles_as_written(self.table, sheet, each if self.series else [])
        rows = set(sheet.rows) - self.incomplete if self.incomplete and len(self.series) == 1 else sheet.rows
        roles = roles_of(sheet.table, sheet.header, each, ROLES, rows)
        curves = {series.column: series.curve for series in self.series}
        named = (replace(column, detail=curves.get(j, "")) for j, column in enumerate(roles.columns))
        return replace(roles, columns=tuple(named))


def _check_columns(table: Table) -> None:
    if len(table.column_numbers) > _MAX_COLUMNS:
        raise InputError(f"The table has over {_MAX_COLUMNS:,} columns. Give each dose or subject a row.")
