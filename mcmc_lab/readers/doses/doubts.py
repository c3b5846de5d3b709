"""Tables that can be read, but perhaps not as they were meant."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from mcmc_core.base import Array, InputError, Notice
from mcmc_lab.readers.doses.choices import MEASUREMENTS, NONE
from mcmc_lab.readers.doses.columns import ColumnFinder, Columns, question
from mcmc_lab.readers.doses.rows import TOTAL, listed_rows
from mcmc_lab.readers.doses.subjects import Responses
from mcmc_lab.readers.doses.values import Values
from mcmc_lab.readers.doses.words import PLAIN, is_bookkeeping, is_summary, names_subject, role_of
from mcmc_lab.readers.table import listed, quoted

_MEAN = re.compile(r"mean|average|avg|mittelwert|moyenne|sd|sem", re.IGNORECASE)
_MISSING_CODES = (-99, -999, -9999)  # as statistics packages write them
_MOST_SERIES = 50


@dataclass(frozen=True, kw_only=True)
class Doubts:
    """`dose`, `responses` and `group` have an entry for each data row."""

    values: Values
    finder: ColumnFinder
    columns: Columns
    unused: list[int]
    spare: dict[int, Array]  # those unused columns that could count subjects
    incomplete: list[int]
    dose: Array
    responses: Responses
    group: list[str] | None

    def check(self) -> tuple[Notice, ...]:
        """Raises for a reading that is likely to be wrong, and warns of one that may be."""
        self._check_no_summaries()
        if self.responses.meaning == MEASUREMENTS:
            particular = self._other_measurements()
        elif self.responses.n.max() <= 1:
            self._check_no_frequencies()
            particular = self._repeated_subjects()
        else:
            self._check_no_sums()
            particular = self._counts_left_out()
        general = self._rows_left_out(), self._similar_groups(), self._missing_code(), self._pooled_series()
        return tuple(notice for notices in (particular, *general) for notice in notices)

    @cached_property
    def _trials(self) -> list[tuple[float, str]]:
        return list(zip(self.dose.tolist(), self.group or [""] * len(self.dose), strict=True))

    def _counted_twice(self, k: int, fault: str) -> InputError:
        number = self.values.row_number(k)
        return InputError(f"Row {number} {fault}, so subjects would count twice. Delete such rows.")

    def _check_no_summaries(self) -> None:
        """A row of totals or means may have a dose of its own."""
        for cells in map(self.values.cells, self.unused):
            different = dict.fromkeys(cells)
            words = [cell for cell in different if cell[:1].isalpha() and len(cell) < 40]
            labels = [cell for cell in words if TOTAL.fullmatch(cell) or _MEAN.fullmatch(cell)]
            if 0 < len(labels) < len(different):
                raise self._counted_twice(cells.index(labels[0]), f"is called {quoted(labels[0])}")

    def _check_no_sums(self) -> None:
        dose, n, group = self.dose, self.responses.n, self.group or []
        for name in filter(TOTAL.fullmatch, dict.fromkeys(group)):
            if 2 * n[[each == name for each in group]].sum() == n.sum():
                fault = f"starts a group {quoted(name)} that adds up the others"
                raise self._counted_twice(group.index(name), fault)
        is_sum = [np.isclose(x[:-1].sum(), x[-1], atol=0) for x in (n, self.responses.values, dose)]
        if len(dose) > 3 and is_sum[0] and is_sum[1] and (is_sum[2] or dose[-1] == dose[-2]):
            raise self._counted_twice(-1, "is the sum of the rows above it")

    def _check_no_frequencies(self) -> None:
        """One yes and one no at most doses is a table of frequencies, whatever their column is called."""
        rows = len(self.dose)
        if self.columns.n is not None or self.finder.choices.n or not self.spare:
            return
        all_differ = len(set(zip(self._trials, self.responses.values.tolist(), strict=True))) == rows
        if all_differ and rows > 1.5 * len(set(self._trials)):
            cause = "Doses have one row for yes and one for no, so a row may stand for several subjects."
            raise question(self.values.header, "n", cause, list(self.spare))

    def _rows_left_out(self) -> Iterator[Notice]:
        if self.incomplete:
            yield Notice(
                "rows_left_out",
                f"Left out for missing values: {listed_rows(self.values.table, self.incomplete)}. The "
                "answer holds only "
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
        for numbers, what in ((self.dose, "dose"), (self.responses.values, "measurement")):
            lowest, *others = np.unique(numbers)[:2]
            if lowest in _MISSING_CODES and all(value > lowest / 2 for value in others):
                rows = [self.values.rows[k] for k in np.flatnonzero(numbers == lowest)]
                yield Notice(
                    "missing_code",
                    f"{lowest:g} in {listed_rows(self.values.table, rows)} was used as a {what}. If it means "
                    "missing, empty those cells.",
                )

    def _repeated_subjects(self) -> Iterator[Notice]:
        """Numbering may start again at each dose, so only a repeat within a dose is suspect."""
        labels = [j for j in self.unused if names_subject(self.values.header.names[j])]
        subjects = zip(*map(self.values.cells, labels), strict=True)
        first_rows: dict[object, int] = {}
        for k, subject in enumerate(subjects):
            i = self.values.rows[k]
            if any(subject) and (first := first_rows.setdefault((*self._trials[k], *subject), i)) != i:
                yield Notice(
                    "repeated_subjects",
                    f"The same dose and {quoted(self.values.header.names[labels[0]])} stand in "
                    f"{listed_rows(self.values.table, [first, i])}. Every row counts as another subject, "
                    "so if subjects "
                    "were seen more than once, the intervals are too narrow. Keep one row a subject.",
                )
                return

    def _pooled_series(self) -> Iterator[Notice]:
        """Counts at 24 h and at 48 h, or under two products, are not replicates of one curve."""
        if NONE in map(str.casefold, self.finder.choices.columns("group")):
            return
        for j in self.unused:
            name, (role, _) = self.values.name(j), role_of(self.values.name(j))
            if role not in (None, "group") or is_bookkeeping(name) or names_subject(name):
                continue
            if self._splits_into_series(self.values.cells(j), is_named=role == "group"):
                yield Notice(
                    "rows_pooled",
                    f"Rows that differ in {quoted(name)} share one curve. That is right for replicates only. "
                    "For different conditions, choose it as a group column too. If the same subjects were "
                    "counted more than once, keep one count.",
                )

    def _splits_into_series(self, cells: list[str], *, is_named: bool) -> bool:
        """Whether the column cuts a curve's rows into series of several doses whose ranges overlap."""
        if not 1 < len(set(cells)) <= _MOST_SERIES or not all(cells):
            return False
        series: dict[str, dict[str, set[float]]] = defaultdict(lambda: defaultdict(set))
        for (dose, group), cell in set(zip(self._trials, cells, strict=True)):
            series[group][cell].add(dose)
        for levels in series.values():
            ranges = sorted((min(doses), max(doses)) for doses in levels.values() if len(doses) > 1)
            overlap = any(start <= end for (_, end), (start, _) in pairwise(ranges))
            # A count or a reading may repeat by chance, but then most of its values occur at one dose.
            if len(ranges) > 1 and 4 * len(ranges) > 2 * len(levels) + 2 and (overlap or is_named):
                return True
        return False

    def _counts_left_out(self) -> Iterator[Notice]:
        """The outcomes of a row should add up to its subjects."""
        names, responses = self.values.header.names, self.responses
        if not responses.meaning.startswith("counts") or self.finder.choices.third_outcome:
            return
        yes, rest = quoted(names[self.columns.responses]), responses.n - responses.values
        others = {j: counts for j, counts in self.spare.items() if role_of(names[j])[0] != "n"}
        living = [j for j in others if role_of(names[j]) == ("others", PLAIN)]
        if responses.summed:
            others = {j: counts for j, counts in others.items() if np.ptp(counts) and np.ptp(responses.n)}
            doubt = "is left out of the subjects, whose number differs between rows"
        elif len(living) == 1 and (odd := np.flatnonzero(others[living[0]] != rest)).size:
            rows = listed_rows(self.values.table, [self.values.rows[k] for k in odd])
            yield Notice(
                "counts_disagree",
                f"{yes} and {quoted(names[living[0]])} do not add up to the subjects in {rows}. Everyone who "
                f"is not under {yes} counts as not responding. Take subjects that were lost out of "
                "the total.",
            )
            return
        else:
            others = others if len(others) > 1 and np.all(sum(others.values()) == rest) else {}
            doubt = f"add up with {yes} to the subjects, and all count as not responding"
        if others:
            yield Notice(
                "counts_left_out",
                f"{listed([names[j] for j in others])} {doubt}. If there is a third outcome, add it to the "
                "responders or to the non-responders, as your protocol says.",
            )

    def _other_measurements(self) -> Iterator[Notice]:
        """Replicates side by side must not be dropped, nor a mean taken for a single measurement."""
        names, chosen = self.values.header.names, self.finder.choices.responses
        summaries = [j for j in self.unused if is_summary(names[j]) or role_of(names[j]) == ("n", PLAIN)]
        plain = [j for j in self.unused if j not in summaries and role_of(names[j])[0] != "dose"]
        numbers = self.finder.numeric(self.values.rows, plain)
        others = [j for j in numbers if self.values.counts_if_any(j) is None or self._varies_freely(j)]
        if others and not chosen:
            found = sorted([self.columns.responses, *others])
            raise self.finder.which_responses("Several columns hold measurements.", self.values.rows, found)
        if summaries and len(set(self._trials)) == len(self._trials):
            yield Notice(
                "means_only",
                f"Each row counts as one measurement, and {listed([names[j] for j in summaries])} plays "
                "no part. "
                "If the rows are means, give every replicate, so that their scatter is known.",
            )

    def _varies_freely(self, column: int) -> bool:
        """Whole numbers are labels if they have few values, or only count the rows off."""
        counts = self.spare.get(column, np.zeros(1))
        return 2 * len(np.unique(counts)) > len(self.dose) and len(set(np.diff(counts))) > 1
