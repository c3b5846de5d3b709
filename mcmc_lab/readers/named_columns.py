"""A table of named columns, for a typed model. Only the columns that the model uses need be clean."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from mcmc_core.base import Array, Flags, InputError
from mcmc_core.base.missing import is_missing, missing_labels
from mcmc_core.typed_models.language.columns import MAX_ROWS, Columns, are_truths, usual_spellings
from mcmc_core.typed_models.language.parser import parse
from mcmc_core.typed_models.language.statements import column_candidates, modelled_columns
from mcmc_lab.readers.cells import Source, read_table
from mcmc_lab.readers.header import (
    Header,
    check_widths,
    find_header,
    header_in,
    roles_of,
    with_decimal_commas_joined,
)
from mcmc_lab.readers.numbers import check_codes, looks_numeric, read_numbers
from mcmc_lab.readers.roles import UNUSED, Answer, Overrides, Roles
from mcmc_lab.readers.table import ChoiceNeeded, Table, numbered, quoted, showing

_SUMMARY = re.compile(r"((.{1,50} |sub-?)?totals?|sum|mean|median|average):?", re.IGNORECASE)
_MOST_SUMMARIES = 8
_WHOLE = re.compile(r"(-?\d+)[.,]00?")


def read_columns(
    source: Source,
    model_text: str,
    *,
    sheet: str | None = None,
    decimal: str | None = None,
    missing: str | None = None,
    spellings: str | None = None,
    totals: str | None = None,
    overrides: Overrides | None = None,
    is_new: bool = False,
) -> "TableColumns":
    """A column's role is the model's name for it. `missing="skip"` leaves out the rows that have a gap.

    `spellings` says whether labels that differ only in case are one group, and `totals` what to do with
    rows that seem to sum up the others. If the table `is_new`, its rows are to be predicted, so an
    observed column may be empty.
    """
    overrides = overrides or Overrides()
    table = with_decimal_commas_joined(read_table(source, sheet=sheet).without(overrides.skip_rows), decimal)
    columns = TableColumns(table, model_text, overrides, is_new)
    columns.as_written = overrides.codes == "numbers" or spellings == "different"
    with showing(lambda: columns.roles):
        columns.check_names()
        columns.read_numbers(decimal)
        columns.settle_totals(totals)
        columns.settle_gaps(missing)
        columns.settle_spellings(spellings)
    if left_out := columns.roles.left_out:
        columns.notes += (f"Not used: {numbered('row', left_out)}.",)
    return columns


def roles_in(text: str) -> dict[str, str]:
    """A column's role is the model's name for it."""
    try:
        names = [name for candidates in column_candidates(text) for name in candidates]
    except InputError:  # reading the model will say what is wrong with it
        names = []
    return {name: name for name in names} | {UNUSED: "Not used"}


class TableColumns(Columns):
    def __init__(self, table: Table, model_text: str, overrides: Overrides, is_new: bool) -> None:
        try:
            wanted, others = column_candidates(model_text)
            self._modelled = modelled_columns(parse(model_text))
        except InputError:  # reading the model will say what is wrong with it
            wanted, others, self._modelled = [], [], set()
        expected = {name.casefold() for name in wanted}
        self.table, self._header = table, find_header(table, lambda cell: _tidy(cell).casefold() in expected)
        self._is_new, self._codes = is_new, overrides.codes
        if is_new and [_tidy(cell).casefold() in expected for cell in table.rows[0]] == [True]:
            # In a lone column, a new group's name above numbered ones would pass for a heading.
            self._header = header_in(table, range(1), len(table.rows))
        self._rows: Sequence[int] = self._header.data
        self._headings = _headings(self._header, wanted, others)
        roles = [*wanted, *(name for name in others if name in self._headings)]
        self._allowed = {name: name for name in roles} | {UNUSED: "Not used"}
        given = table.given_roles(overrides, self._allowed)
        for j, name in enumerate(self._headings):
            if j in given or name in given.values():
                self._headings[j] = "" if given.get(j, UNUSED) == UNUSED else given[j]
        self._used = {name: j for j, name in enumerate(self._headings) if name in roles}
        self._numbers: dict[str, Array] = {}
        self._spelling: dict[str, dict[str, str]] = {}
        self.names = tuple(dict.fromkeys(filter(None, self._headings)))
        self._check_shape()

    @property
    def roles(self) -> Roles:
        roles = [name if name in self._used else UNUSED for name in self._headings]
        return roles_of(self.table, self._header, roles, self._allowed, self._rows)

    def row_name(self, row: int) -> str:
        return f"row {self.table.row_numbers[self._rows[row]]}"

    def cells(self, name: str) -> list[str]:
        return self.table.cells(self._rows, self._headings.index(name))

    def numbers(self, name: str) -> Array:
        if name in self._numbers:
            return self._numbers[name]
        cells = self.cells(name)
        if are_truths(cells):
            self.notes += (f"In {quoted(name)}, yes or true is read as 1, and no or false as 0.",)
            return super().numbers(name)
        for row in (row for row, cell in enumerate(cells) if not (looks_numeric(cell) or is_missing(cell))):
            raise self.not_a_number(name, row, cells[row])
        # A column that only a statistic uses is first read here.
        j = self._headings.index(name)
        values = read_numbers(self.table, self._rows, [j], decimal=self._decimal, finite=False)[:, 0]
        for row in np.flatnonzero(np.isinf(values)).tolist():
            raise self.not_a_number(name, row, cells[row])
        return np.where(check_codes(self.table, self._rows, j, name, values, self._codes), np.nan, values)

    def labels(self, name: str) -> list[str]:
        cells, spelling = self.cells(name), self._spelling.get(name, {})
        labels = {cell: whole[1] if (whole := _WHOLE.fullmatch(cell)) else _tidy(cell) for cell in set(cells)}
        return [spelling.get(labels[cell], labels[cell]) for cell in cells]

    def _check_shape(self) -> None:
        table, rows = self.table, self._rows
        if not self.names:
            raise InputError("The table has no header. Put a row of column names above the numbers.")
        if not 0 < len(rows) <= MAX_ROWS:
            raise InputError(
                f"The table has {len(rows):,} rows below its header. A model takes from 1 to {MAX_ROWS:,}."
            )
        check_widths(table, self._header, rows)
        top = table.row_numbers[rows[0] - 1] if rows[0] else table.row_numbers[0]
        for number, text in table.comments:
            cells = text.split(table.delimiter)
            if number > top and len(cells) == table.widths[rows[0]] and any(map(looks_numeric, cells)):
                raise InputError(
                    f"Row {number} begins with #, but looks like data. Remove the #, or the whole row."
                )
        if table.comments:
            self.notes += (f"Rows that begin with # were not read: {len(table.comments):,}.",)

    def check_names(self) -> None:
        for name in self._used:
            numbers = [
                n for n, each in zip(self.table.column_numbers, self._headings, strict=True) if each == name
            ]
            if len(numbers) > 1:
                answers = [Answer("role", f"{number}={name}", f"use column {number}") for number in numbers]
                raise ChoiceNeeded(f"Two columns are called {quoted(name)}. Choose one.", "role", answers)

    def read_numbers(self, decimal: str | None) -> None:
        """Read each column that holds only numbers and gaps. The model says later if another one should."""
        self._decimal = decimal
        for name, j in self._used.items():
            if any(map(looks_numeric, self.table.cells(self._rows[:: len(self._rows) // 50 + 1], j))):
                try:
                    values = read_numbers(self.table, self._rows, [j], decimal=decimal, finite=False)[:, 0]
                except ChoiceNeeded:
                    raise
                except InputError:
                    continue
                if not np.isinf(values).any():
                    self._numbers[name] = values

    def settle_totals(self, totals: str | None) -> None:
        count = len(self._rows)
        last = range(max(count - _MOST_SUMMARIES, 1), count)
        sums = np.arange(count) >= next(filter(self._begins_summaries, last), count)
        sums[0] = _holds_sums([(v[0], v[1:][~sums[1:]]) for v in self._numbers.values()])
        for j, label in enumerate(self.table.rows[self._rows[-1]]):
            if _SUMMARY.fullmatch(label):  # a total for each group, unless a whole group has this name
                cells = self.table.cells(self._rows, j)
                called = set(filter(_SUMMARY.fullmatch, set(cells))) - {
                    a for a, b in pairwise(cells) if a == b
                }
                same = np.array([cell in called for cell in cells])
                sums |= same & (3 * (same & ~sums).sum() < count)
        if totals is None and sums.any():
            raise ChoiceNeeded(
                f"The table has either totals, means or the like in {self._where(sums)}, or more data.",
                "totals",
                {"skip": "leave it out", "keep": "it is data"},
            )
        self._keep(~sums | (totals == "keep"))

    def _where(self, flags: Flags) -> str:
        return numbered(
            "row", [self.table.row_numbers[self._rows[k]] for k in np.flatnonzero(flags).tolist()]
        )

    def _begins_summaries(self, k: int) -> bool:
        """Whether the row is called a total, holds the sums of those above, or their means stand here."""
        table, i, count = self.table, self._rows[k], len(self._rows)
        words = [(j, cell) for j, cell in enumerate(table.rows[i][:50]) if not looks_numeric(cell)]
        odd = {j: cell for j, cell in words if all(table.rows[r][j] != cell for r in self._rows[:k])}
        numbers = self._numbers.values()
        below = [[cell for cell in table.cells(self._rows[k:], j) if cell] for j in odd]
        if any(len(set(labels)) < len(labels) for labels in below):  # a group of data follows
            return False
        if any(map(_SUMMARY.fullmatch, odd.values())) or _holds_sums([(v[k], v[:k]) for v in numbers]):
            return True
        is_apart = table.row_numbers[i] - 1 not in (table.row_numbers[i - 1], *table.skipped)
        for j in odd:
            above = table.cells(self._rows[: min(k, 50)], j)
            is_apart |= len(set(above)) < len(above) or looks_numeric(above[-1])
        if is_apart:
            return any(_holds_means([(v[m], v[:k]) for v in numbers]) for m in range(k, count))
        # Where every row has a name of its own, one number may be at the mean by chance.
        return (
            bool(odd)
            and (len(numbers) > 1 or k == count - 1)
            and _holds_means([(v[k], v[:k]) for v in numbers])
        )

    def settle_gaps(self, missing: str | None) -> None:
        gaps, coded = {}, np.zeros(len(self._rows), dtype=bool)
        for name, j in self._used.items():
            if name in self._numbers:
                gaps[name] = np.isnan(self._numbers[name])
                coded |= check_codes(self.table, self._rows, j, name, self._numbers[name], self._codes)
            else:
                marks = missing_labels(cells := self.cells(name))
                gaps[name] = np.array([cell in marks for cell in cells])
        if missing != "skip":  # a gap in a column that has a distribution is an unknown
            gaps = {
                name: each
                for name, each in gaps.items()
                if name not in self._modelled or (each.all() and not self._is_new)
            }
        for name in (name for name in gaps if gaps[name].any() and missing != "skip"):
            mark = self.cells(name)[gaps[name].argmax()]
            instead = mark and f", but only {quoted(mark)}"
            raise ChoiceNeeded(
                f"The column {name} has no value in {self._where(gaps[name])}{instead}. "
                "Fill the gaps, or leave out the rows that have one.",
                "missing",
                {"skip": "leave out rows with a gap"},
            )
        self._keep(~np.any([coded, *gaps.values()], axis=0))

    def settle_spellings(self, spellings: str | None) -> None:
        for name in (name for name in self._used if name not in self._numbers and spellings != "different"):
            labels = self.labels(name)
            self._spelling[name] = usual_spellings(labels)
            is_yes_or_no = are_truths(list(set(labels)))
            for label, usual in (
                self._spelling[name].items() if spellings is None and not is_yes_or_no else ()
            ):
                raise ChoiceNeeded(
                    f"In the column {quoted(name)}, {quoted(usual)} and {quoted(label)} differ only in "
                    "letter case or a full stop. They may be one group, or two.",
                    "spellings",
                    {"same": "they are one group", "different": "they are two groups"},
                )

    def _keep(self, kept: Flags) -> None:
        if not kept.any():
            raise InputError("Every row has a gap in a column that the model uses. Fill them in.")
        if not kept.all():
            self._rows = np.asarray(self._rows)[kept].tolist()
            self._numbers = {name: values[kept] for name, values in self._numbers.items()}


def _comparable(pairs: list[tuple[float, Array]]) -> list[tuple[float, Array]]:
    """Each pair is a row's value in one column, and the values that it may sum up."""
    known = [(value, others[~np.isnan(others)]) for value, others in pairs if not np.isnan(value)]
    return [(value, others) for value, others in known if len(others) > 3 and others.std() > 0]


def _holds_sums(pairs: list[tuple[float, Array]]) -> bool:
    return bool(pairs := _comparable(pairs)) and all(
        abs(v - a.sum()) <= a.std() / 50 and np.count_nonzero(a) > 3 and abs(v) > np.abs(a).max()
        for v, a in pairs
    )


def _holds_means(pairs: list[tuple[float, Array]]) -> bool:
    return bool(pairs := _comparable(pairs)) and all(abs(v - a.mean()) <= a.std() / 50 for v, a in pairs)


def _headings(header: Header, wanted: Sequence[str], others: Sequence[str]) -> list[str]:
    """Each column's name: the model's spelling if one of its headings is that, whatever the letter case."""
    written = [
        [_tidy(each) for each in (name, *reversed(above))] if own else []
        for own, name, above in zip(header.own, header.names, header.headings, strict=True)
    ]
    exact = {each for names in written for each in names}
    spelled = {name.casefold(): name for name in wanted if name not in exact}

    def chosen(names: list[str]) -> str:
        known = (each if each in (*wanted, *others) else spelled.get(each.casefold()) for each in names)
        return next(filter(None, known), names[0] if names else "")

    return list(map(chosen, written))


def _tidy(cell: str) -> str:
    """Text that looks the same is the same: spaces are single, and an accent is joined to its letter."""
    return unicodedata.normalize("NFC", " ".join(cell.split()))
