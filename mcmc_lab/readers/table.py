"""A table as it was written: rows of text that remember their row numbers."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from mcmc_core.base import InputError
from mcmc_core.base.wording import first_few, printable
from mcmc_lab.readers.roles import Answer, Overrides, Roles, spans

MAX_BYTES = 20 * 2**20
MAX_ROWS = 500_000
MAX_CELLS = 12_000_000
# The row limit is on data: a title, a header and notes come on top of it.
HEADER_ROWS = 50
# Stands for a workbook's cell whose value no spreadsheet has computed. It is a number that cannot be read.
UNSAVED_FORMULA = "=?"


class ChoiceNeeded(InputError):
    """The table can be read in more than one way. Pass one of `options` as `setting` to say which.

    A mapping gives each option a label in plain words, and an `Answer` may have a setting of its own.
    `roles` is the reading so far.
    """

    def __init__(
        self, message: str, setting: str, options: Iterable[str | Answer], roles: Roles | None = None
    ) -> None:
        super().__init__(message)
        self.setting, self.roles = setting, roles
        labels = options if isinstance(options, Mapping) else {}
        self.answers = tuple(
            each if isinstance(each, Answer) else Answer(setting, each, labels.get(each, each))
            for each in options
        )
        self.options = tuple(answer.option for answer in self.answers)


@contextmanager
def showing(roles: Callable[[], Roles]) -> Iterator[None]:
    """Give any question that is raised inside the roles as far as they were found."""
    try:
        yield
    except ChoiceNeeded as question:
        question.roles = question.roles or roles()
        raise


class StoredNumber(str):
    """A cell that a workbook holds as a number, so that its decimal point is beyond doubt."""

    __slots__ = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class Table:
    """Stripped cells, without empty rows and columns. Short rows are padded with ""."""

    rows: list[list[str]]
    row_numbers: list[int]  # as an editor or a spreadsheet shows them
    widths: list[int]  # how many cells each row had as written
    column_numbers: list[int]
    comments: Sequence[tuple[int, str]] = ()  # row number, and the text after the #
    delimiter: str | None = None  # None for a workbook
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    skipped: tuple[int, ...] = ()  # the numbers of the rows that `without` took out

    @classmethod
    def of(cls, numbered_rows: Iterable[tuple[int, list[str]]]) -> "Table":
        """Collect rows of stripped cells, stopping as soon as they pass a limit."""
        rows, row_numbers, width, cells = [], [], 0, 0
        for number, row in numbered_rows:
            cells += len(row)
            if any(row):
                rows.append(row)
                row_numbers.append(number)
                width = max(width, len(row))
                check_rows(len(rows) - HEADER_ROWS)
            if max(cells, width * len(rows)) > MAX_CELLS:
                raise InputError(
                    f"The table has over {MAX_CELLS:,} cells. Delete the columns you do not need."
                )
        if not rows:
            raise InputError("The table is empty. Give a file or pasted cells with at least one row.")
        widths = [len(row) for row in rows]
        for row in rows:
            if len(row) < width:
                row.extend([""] * (width - len(row)))
        used = [j for j in range(width) if any(row[j] for row in rows)]
        if len(used) < width:
            for row in rows:
                row[:] = [row[j] for j in used]
        return cls(rows=rows, row_numbers=row_numbers, widths=widths, column_numbers=[j + 1 for j in used])

    def without(self, row_numbers: Collection[int]) -> "Table":
        if not row_numbers:
            return self
        if max(row_numbers) > max(self.row_numbers[-1], *self.skipped, 0):
            raise InputError(f"There is no row {max(row_numbers)}. The last is row {self.row_numbers[-1]}.")
        kept = [i for i, number in enumerate(self.row_numbers) if number not in row_numbers]
        if not kept:
            raise InputError("Every row is left out. Keep some.")
        return replace(
            self,
            rows=[self.rows[i] for i in kept],
            row_numbers=[self.row_numbers[i] for i in kept],
            widths=[self.widths[i] for i in kept],
            skipped=(*self.skipped, *(number for number in self.row_numbers if number in row_numbers)),
        )

    def given_roles(self, overrides: Overrides, allowed: Collection[str]) -> dict[int, str]:
        """The roles that the user gave, by each column's index in `rows`. Empty columns have none."""
        spelled = {role.lower(): role for role in allowed} | {role: role for role in allowed}
        given = {}
        for number, role in overrides.role.items():
            if role not in spelled and role.lower() not in spelled:
                raise InputError(
                    f"There is no role {quoted(role)} here. The roles are {listed([*allowed], 20)}."
                )
            if not 0 < number <= self.column_numbers[-1]:
                raise InputError(f"There is no column {number}. The last is {self.column_numbers[-1]}.")
            given[number] = spelled.get(role) or spelled[role.lower()]
        return {j: given[number] for j, number in enumerate(self.column_numbers) if number in given}

    def cells(self, rows: Iterable[int], column: int) -> list[str]:
        table = self.rows
        return [table[i][column] for i in rows]

    def place(self, row: int, column: int) -> str:
        """Where `rows[row][column]` stands in the user's file."""
        return f"Row {self.row_numbers[row]}, column {self.column_numbers[column]}"


def check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise InputError(f"The table has over {MAX_ROWS:,} rows, which is the limit. Group or thin its rows.")


def describe(roles: Roles) -> list[str]:
    """The reading in a few lines: the header's rows, the columns of each role, and the rows left out."""
    lines = [f"Header: {numbered('row', roles.header_rows)}." if roles.header_rows else "Header: none."]
    for role in roles.allowed:
        if columns := [column for column in roles.columns if column.role == role]:
            where = numbered("column", [column.number for column in columns])
            names = list(dict.fromkeys(c.name for c in columns if c.name != f"column {c.number}"))
            lines.append(f"Role {role}: {where}{f' ({listed(names)})' if names else ''}.")
    return lines + [f"Left out: {numbered('row', roles.left_out)}."] * bool(roles.left_out)


def numbered(noun: str, numbers: Sequence[int]) -> str:
    """Such as "row 4" or "rows 4, 7-9"."""
    return f"{noun}{'s' * (len(numbers) > 1)} {first_few(spans(numbers), str, 10)}"


def listed(names: Sequence[str], most: int = 8) -> str:
    return first_few(names, quoted, most)


def quoted(text: str) -> str:
    """A user's text for a message: short, on one line, and with no control characters."""
    shown = printable(text[:40])
    return f'"{shown}..."' if len(text) > 40 else f'"{shown}"'
