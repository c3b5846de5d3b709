"""Tables that can be read, but perhaps not as they were meant."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcmc_core.base import Array, InputError, Notice
from mcmc_lab.readers.doses.choices import NONE, Choices
from mcmc_lab.readers.doses.counts import Counts
from mcmc_lab.readers.doses.header import Columns, Header, question
from mcmc_lab.readers.doses.rows import TOTAL, listed
from mcmc_lab.readers.doses.words import PLAIN, is_bookkeeping, names_subject, role_of
from mcmc_lab.readers.table import Table, quoted

_MEAN = re.compile(r"mean|average|avg|mittelwert|moyenne", re.IGNORECASE)
_MISSING_CODES = (-99, -999, -9999)  # as statistics packages write them


@dataclass(frozen=True, kw_only=True)
class Doubts:
    """`dose`, `counts` and `group` have an entry for each of `rows`."""

    table: Table
    header: Header
    choices: Choices
    columns: Columns
    unused: list[int]
    rows: list[int]
    incomplete: list[int]
    dose: Array
    counts: Counts
    group: list[str] | None

    def check(self) -> tuple[Notice, ...]:
        """Raises for a reading that is likely to be wrong, and warns of one that may be."""
        warnings = [*self._rows_left_out(), *self._similar_groups(), *self._missing_code()]
        if self.counts.n.max() <= 1:
            self._check_no_frequencies()
            return (*warnings, *self._repeated_subjects())
        self._check_no_summaries()
        return (*warnings, *self._unbalanced_counts(), *self._pooled_series())

    @cached_property
    def _trials(self) -> list[tuple[float, str]]:
        return list(zip(self.dose.tolist(), self.group or [""] * len(self.rows), strict=True))

    def _cells(self, column: int) -> list[str]:
        return [self.table.rows[i][column] for i in self.rows]

    def _check_no_summaries(self) -> None:
        """A row of totals or means that has a dose of its own would count its subjects twice."""

        def refusal(k: int, fault: str) -> InputError:
            number = self.table.row_numbers[self.rows[k]]
            return InputError(f"Row {number} {fault}, so subjects would count twice. Delete such rows.")

        dose, n, group = self.dose, self.counts.n, self.group or []
        for cells in map(self._cells, self.unused):
            different = dict.fromkeys(cells)
            labels = [cell for cell in different if TOTAL.fullmatch(cell) or _MEAN.fullmatch(cell)]
            if 0 < len(labels) < len(different):
                raise refusal(cells.index(labels[0]), f"is called {quoted(labels[0])}")
        for name in filter(TOTAL.fullmatch, dict.fromkeys(group)):
            if 2 * n[[each == name for each in group]].sum() == n.sum():
                raise refusal(group.index(name), f"starts a group {quoted(name)} that adds up the others")
        is_sum = [np.isclose(x[:-1].sum(), x[-1], atol=0) for x in (n, self.counts.responses, dose)]
        if len(dose) > 3 and is_sum[0] and is_sum[1] and (is_sum[2] or dose[-1] == dose[-2]):
            raise refusal(-1, "is the sum of the rows above it")

    def _check_no_frequencies(self) -> None:
        """One yes and one no at most doses is a table of frequencies, whatever their column is called."""
        rows = len(self.rows)
        if self.columns.n is not None or self.choices.n or not self.unused:
            return
        all_differ = len(set(zip(self._trials, self.counts.responses.tolist(), strict=True))) == rows
        if all_differ and rows > 1.5 * len(set(self._trials)):
            whole = [j for j in self.unused if all(map(str.isdecimal, self._cells(j)))]
            if found := [j for j in whole if not names_subject(self.header.names[j])]:
                cause = "Doses have one row for yes and one for no, so a row may stand for several subjects."
                raise question(self.header, "n", cause, found)

    def _rows_left_out(self) -> Iterator[Notice]:
        if self.incomplete:
            yield Notice(
                "rows_left_out",
                f"Left out for missing values: {listed(self.table, self.incomplete)}. The answer holds only "
                "if being missing has nothing to do with the outcome. Say so when you report it.",
            )

    def _similar_groups(self) -> Iterator[Notice]:
        spellings: dict[str, str] = {}
        for name in dict.fromkeys(self.group or ()):
            first = spellings.setdefault(name.casefold(), name)
            if first != name:  # not merged, since the genotypes Aa and aa do differ
                message = f"{quoted(first)} and {quoted(name)} count as two groups. If not, spell them alike."
                yield Notice("similar_groups", message)

    def _missing_code(self) -> Iterator[Notice]:
        negative = np.unique(self.dose[self.dose < 0])
        if len(negative) == 1 and negative[0] in _MISSING_CODES:
            rows = listed(self.table, [self.rows[k] for k in np.flatnonzero(self.dose < 0)])
            yield Notice(
                "missing_code",
                f"{negative[0]:g} in {rows} was used as a dose. If it means missing, empty those cells.",
            )

    def _repeated_subjects(self) -> Iterator[Notice]:
        """Numbering may start again at each dose, so only a repeat within a dose is suspect."""
        labels = [j for j in self.unused if names_subject(self.header.names[j])]
        subjects = zip(*map(self._cells, labels), strict=True)
        first_rows: dict[object, int] = {}
        for k, subject in enumerate(subjects):
            i = self.rows[k]
            if any(subject) and (first := first_rows.setdefault((*self._trials[k], *subject), i)) != i:
                yield Notice(
                    "repeated_subjects",
                    f"The same dose and {quoted(self.header.names[labels[0]])} stand in "
                    f"{listed(self.table, [first, i])}. Every row counts as another subject, so if subjects "
                    "were seen more than once, the intervals are too narrow. Keep one row a subject.",
                )
                return

    def _pooled_series(self) -> Iterator[Notice]:
        """Counts at 24 h and at 48 h, or under two products, are not replicates of one curve."""
        if not self.unused or (self.choices.group or "").casefold() == NONE:
            return
        distinct = len(set(self._trials))
        for j in self.unused if distinct < len(self.rows) else ():
            name = self.header.names[j]
            if role_of(name)[0] not in (None, "group") or is_bookkeeping(name):
                continue
            cells = self._cells(j)
            pairs = len(set(zip(self._trials, cells, strict=True)))
            is_crossed = pairs > distinct and 4 * pairs > 3 * distinct * len(set(cells))
            if is_crossed and all(cells):
                yield Notice(
                    "rows_pooled",
                    f"Rows at the same dose are added up, though they differ in {quoted(name)}. That is "
                    "right for replicates only. For different conditions, choose it as the group column. If "
                    "the same subjects were counted more than once, keep one count.",
                )
                return

    def _unbalanced_counts(self) -> Iterator[Notice]:
        """Dead and alive should add up to the total."""
        names, columns, counts = self.header.names, self.columns, self.counts
        opposite = [j for j in self.unused if role_of(names[j]) == ("others", PLAIN)]
        if columns.n is None or len(opposite) != 1 or counts.meaning != "counts":
            return
        cells = zip(self.rows, self._cells(opposite[0]), (counts.n - counts.responses).tolist(), strict=True)
        if odd := [i for i, cell, due in cells if cell.isdecimal() and float(cell) != due]:
            yes, no, total = (quoted(names[j]) for j in (columns.responses, opposite[0], columns.n))
            yield Notice(
                "counts_disagree",
                f"{yes} and {no} do not add up to {total} in {listed(self.table, odd)}. Everyone who is not "
                f"under {yes} counts as not responding. Take subjects that were lost out of {total}.",
            )
