"""What a reading pools into one curve must look alike, and nothing may count twice."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np

from mcmc_core.base import Array, Indices, InputError
from mcmc_core.dose_response.table import MAX_GROUPS
from mcmc_lab.readers.doses import words
from mcmc_lab.readers.doses.choices import MEASUREMENTS, NONE
from mcmc_lab.readers.doses.differences import DOUBTFUL, UNLIKELY, p_alike
from mcmc_lab.readers.doses.entries import Entries, as_codes
from mcmc_lab.readers.doses.groups import splits
from mcmc_lab.readers.doses.layout import Layout
from mcmc_lab.readers.doses.left_out import restates
from mcmc_lab.readers.doses.rows import SUMMARY, TOTAL
from mcmc_lab.readers.doses.side_by_side import summaries
from mcmc_lab.readers.roles import UNUSED, Answer, spans
from mcmc_lab.readers.table import ChoiceNeeded, listed, quoted

_MOST_CONDITIONS = 4  # a column of more different numbers than this, such as age, is left to the test
_CONTROLS = Answer("zero_dose", "control", "they are all controls")


class HasGroups(Exception):
    """The numbers show that a column names groups. The message gives it that role, for a second reading."""


@dataclass(frozen=True)
class Pooled:
    layout: Layout
    entries: Entries
    control_groups: list[str]

    def check(self) -> None:
        layout, choices = self.layout, self.layout.choices
        if not self.entries.measured:
            self._subjects_count_once()
        if len(layout.series) > 1 and not choices.side_by_side and not choices.says("group", NONE):
            self._replicates_are_alike()
        for j in layout.unused:
            cells = self._cells(j)
            different = dict.fromkeys(cells)
            if len(different) > 1:
                for label in (c for c in different if c[:1].isalpha() and SUMMARY.fullmatch(c[:40])):
                    raise self._counted_twice(cells.index(label), f"is called {quoted(label)}")
            if 1 < len(different) <= MAX_GROUPS:
                self._makes_no_difference(j, cells, is_complete="" not in different)
                if cells[0] and "" in different and len(different) > 2:  # the cells may be merged
                    filled: Iterator[str] = accumulate(cells, lambda above, cell: cell or above)
                    self._makes_no_difference(j, list(filled), is_complete=False)
        if len(layout.series) == 1 and not (self.entries.group or choices.group or layout.having(UNUSED)):
            self._series_are_alike()
        if not choices.zero_dose:
            self._controls_are_alike()

    @cached_property
    def _y(self) -> Array:
        return self.entries.responses.values / (1 if self.entries.measured else self.entries.responses.n)

    @cached_property
    def _curves(self) -> list[Indices]:
        """The entries of each curve, with any controls that it shares. A fit refuses more groups."""
        names, group = self.entries.groups
        shared = np.isin(group, [names.index(name) for name in self.control_groups[:MAX_GROUPS]])
        treated = [k for k, name in enumerate(names[: 2 * MAX_GROUPS]) if name not in self.control_groups]
        return [np.flatnonzero(shared | (group == k)) for k in treated]

    def _cells(self, j: int) -> list[str]:
        sheet = self.layout.sheet
        return [sheet.table.rows[i][j] for i in self.entries.rows.data]

    def _p_values(self, labels: Indices) -> Iterator[tuple[Indices, float]]:
        """For each curve with several labels, the p-value that they are alike, allowing for the others."""
        dose, n, shares = self.entries.dose, self.entries.responses.n, not self.entries.measured
        for k in (k for k in self._curves if np.ptp(labels[k])):
            yield k, len(self._curves) * p_alike(dose[k], self._y[k], n[k], labels[k], shares=shares)

    def _skip(self, k: Indices, what: str) -> Answer:
        sheet = self.layout.sheet
        rows = ",".join(spans(sorted({sheet.table.row_numbers[i] for i in self.entries.rows[k]})))
        setting, option = ("role", f"{rows}={UNUSED}") if sheet.is_transposed else ("skip_rows", rows)
        return Answer(setting, option, f"leave out {what}")

    def _counted_twice(self, k: int, fault: str) -> InputError:
        where = self.layout.sheet.where([self.entries.rows[k]]).capitalize()
        return InputError(f"{where} {fault}, so data would count twice. Leave such rows out.")

    def _subjects_count_once(self) -> None:
        sheet, entries, n = self.layout.sheet, self.entries, self.entries.responses.n
        if n.max() > 1:
            (names, group), dose = entries.groups, entries.dose
            for k, name in enumerate(names):
                if TOTAL.fullmatch(name) and 2 * n[group == k].sum() == n.sum():
                    raise self._counted_twice(
                        int((group == k).argmax()), f"starts a group {quoted(name)} of sums"
                    )
            is_sum = [np.isclose(x[:-1].sum(), x[-1], atol=0) for x in (n, entries.responses.values, dose)]
            if len(dose) > 3 and is_sum[0] and is_sum[1] and (is_sum[2] or dose[-1] == dose[-2]):
                raise self._counted_twice(-1, "is the sum of the rows above it")
        elif columns := [j for j in self.layout.unused if words.says_only(sheet.name(j), words.SUBJECT)]:
            # Numbering may start again at each dose, so only a repeat within a dose is suspect.
            first_rows: dict[object, int] = {}
            for i, *key in zip(
                entries.rows.data, entries.trials.data, *map(self._cells, columns), strict=True
            ):
                if any(key[1:]) and (first := first_rows.setdefault(tuple(key), i)) != i:
                    raise ChoiceNeeded(
                        f"The same dose and {sheet.names(columns)} stand in {sheet.where([first, i])}. If "
                        "they are one subject, it would count twice: keep one row a subject.",
                        "role",
                        [sheet.answer("every row is another subject", (columns, UNUSED))],
                    )

    def _replicates_are_alike(self) -> None:
        sheet, pooled = (
            self.layout.sheet,
            Answer("side_by_side", "headings", "they are replicates all the same"),
        )
        for k, p in self._p_values(self.entries.columns):
            columns = np.unique(self.entries.columns[k]).tolist()
            if self.entries.measured and (found := summaries(sheet, columns)):
                message = f"{sheet.names(found)} may be the mean or the SD of the columns beside it."
                answers = [sheet.answer("leave it out", (found, UNUSED)), pooled]
                raise ChoiceNeeded(f"{message} Or it is one more replicate.", "role", answers)
            if p < UNLIKELY:
                answers = [Answer("side_by_side", "groups", "a curve for each")] * (len(self._curves) == 1)
                without = [sheet.answer(f"leave out {sheet.names([j])}", ([j], UNUSED)) for j in columns[:5]]
                raise ChoiceNeeded(
                    f"The columns {sheet.names(columns)} are headed as replicates, but differ by more "
                    "than chance. If they are different conditions, give each a heading of its own.",
                    "side_by_side",
                    [*answers, pooled, *without],
                )

    def _series_are_alike(self) -> None:
        """One experiment may stand below another, with no column to say so."""
        dose = self.entries.dose
        if self.layout.sheet.is_transposed or not (
            self.entries.measured or self.entries.responses.n.min() > 1
        ):
            return
        series = np.cumsum((dose == dose[0]) & (np.diff(dose, prepend=np.inf) != 0))
        if series[-1] > MAX_GROUPS or any(len(np.unique(dose[series == s])) < 4 for s in np.unique(series)):
            return
        for k, p in self._p_values(series):
            if p < UNLIKELY:
                each = [k[series[k] == s] for s in np.unique(series[k])]
                places = [self.layout.sheet.where(self.entries.rows[own]) for own in each[:3]]
                pooled = Answer("group", NONE, "they are replicates of one curve")
                raise ChoiceNeeded(
                    f"The doses start again in {self.layout.sheet.where(self.entries.rows[each[1][:1]])}, "
                    f"and the {len(each)} series differ by more than chance. If they are different "
                    "conditions, add a column that names them.",
                    "skip_rows",
                    [*map(self._skip, each, places), pooled],
                )

    def _makes_no_difference(self, j: int, cells: list[str], *, is_complete: bool) -> None:
        """Counts at 24 h and at 48 h, or under two products, are not replicates of one curve."""
        layout, sheet, dose = self.layout, self.layout.sheet, self.entries.dose
        (names, labels), is_numeric = as_codes(cells), sheet.is_numeric(j)
        if is_numeric and (2 * len(names) > len(sheet.rows) or restates(layout, j)):
            return
        # Labels that do not number replicates are asked about even where the numbers show no difference.
        is_suspect = is_complete and not _numbers_replicates(sheet.name(j), names, self.entries.measured)
        if is_numeric:  # with one row a dose, a few equal temperatures are chance
            is_suspect &= (
                len(names) <= _MOST_CONDITIONS and sheet.hint(j) != "n" and len(np.unique(dose)) < len(dose)
            )
        for k, p in self._p_values(labels):
            if p >= DOUBTFUL and not is_suspect:
                continue
            treated = k[dose[k] != 0] if len(np.unique(dose[k])) > 2 else k
            is_split = splits(zip(labels[treated].data, dose[treated].data, strict=True))
            if is_split and layout.choices.says("group", NONE):
                return
            if p < DOUBTFUL and is_complete and self._names_groups(j, names, labels):
                raise HasGroups(sheet.answer("", ([j], "group")).option)
            if p < UNLIKELY or (is_split and is_suspect):
                answers = [sheet.answer("a curve for each", ([j], "group"))] * is_split
                answers += self._odd_rows(k, names, labels)
                answers.append(sheet.answer("they are replicates of one curve", ([j], UNUSED)))
                may_be_outcomes = layout.choices.responses_are != MEASUREMENTS and not layout.having("n")
                if len(names) == 2 and is_split and len(layout.series) == 1 and may_be_outcomes:
                    instead = ([j], "responses"), (layout.having("responses"), UNUSED)
                    answers.append(sheet.answer("it holds the responses", *instead))
                raise ChoiceNeeded(
                    f"Rows with different values of {sheet.names([j])} ({listed(names)}) would share one "
                    f"curve{', though they differ at the same dose' * (p < UNLIKELY)}. They may be different "
                    "conditions, or replicates."
                    + " If subjects were counted more than once, keep one count."
                    * (not self.entries.measured),
                    "role",
                    answers,
                )

    def _names_groups(self, j: int, names: list[str], labels: Indices) -> bool:
        """Whether each name has a full curve, under a heading that is unknown, as in another language."""
        sheet, dose = self.layout.sheet, self.entries.dose
        is_open = not (self.entries.group or self.layout.choices.group or words.is_bookkeeping(sheet.name(j)))
        are_names = not (sheet.is_numeric(j) or sheet.is_transposed) and all(len(name) > 2 for name in names)
        return is_open and are_names and all(len(set(dose[labels == k])) > 3 for k in range(len(names)))

    def _odd_rows(self, k: Indices, names: list[str], labels: Indices) -> list[Answer]:
        """Answers that leave out a label at a single dose. The least like the rest comes first."""
        dose, own = self.entries.dose, {label: k[labels[k] == label] for label in np.unique(labels[k])}
        start = np.median(self._y[k[np.argsort(dose[k], kind="stable")[: len(k) // 3 + 1]]])
        single = [label for label in own if not np.ptp(dose[own[label]])]
        single.sort(key=lambda label: -abs(self._y[own[label]].mean() - start))
        return [self._skip(own[label], f"the rows with {quoted(names[label])}") for label in single[:3]]

    def _controls_are_alike(self) -> None:
        """Blank wells have dose 0 too, whatever they are called."""
        (names, group), dose, y = self.entries.groups, self.entries.dose, self._y
        for k, p in self._p_values(group) if self.control_groups else ():
            if p < UNLIKELY:
                at_zero = [names[g] for g in np.unique(group[k[dose[k] == 0]])]
                columns = self.layout.sheet.names(self.layout.having("group"))
                message = (
                    f"The rows of {listed(at_zero)}{f' in the column {columns}' * bool(columns)} are at "
                    "dose 0, so they would all be controls, but they differ."
                )
                raise ChoiceNeeded(message, "skip_rows", [*self._odd_rows(k, names, group), _CONTROLS])
        for k in self._curves if self.entries.measured and dose.min() == 0 else ():
            controls, treated = k[dose[k] == 0], k[np.argsort(dose[k], kind="stable")][(dose[k] == 0).sum() :]
            if len(treated) < 4 or not len(controls):
                continue
            first, last = (np.median(y[treated[dose[treated] == dose[treated[end]]]]) for end in (0, -1))
            noise = np.median(np.abs(np.diff(y[treated])))
            odd = controls[abs(y[controls] - last) < abs(y[controls] - first)]
            if abs(last - first) > max(3 * noise, 0.6 * np.ptp(y[treated])) and len(odd) >= min(
                2, len(controls)
            ):
                raise ChoiceNeeded(
                    f"At dose 0, the responses in {self.layout.sheet.where(self.entries.rows[odd])} are more "
                    "like the highest dose's than the lowest's. They may be blanks, or controls.",
                    "skip_rows",
                    [self._skip(odd, "these"), _CONTROLS],
                )


def _numbers_replicates(heading: str, names: list[str], measured: bool) -> bool:
    """As 1, 2, 3 do in any language, and as "A", "T2" or dates do under "Tank" or "Date"."""
    if words.mentions(heading, words.COVARIATE) or words.role_of(heading)[0] == "group":
        return False
    if set(names) == {str(k + 1) for k in range(len(names))} and (len(names) > 2 or measured):
        return True  # two series of counts are too few for the test to tell
    stems = {re.sub(r"[\W\d_]", "", name) for name in names}
    are_codes = all(words.mentions(s, words.REPLICATE) or len(s) < 3 for s in stems) and "h" not in stems
    return words.is_bookkeeping(heading) and (are_codes or words.says_only(heading, words.SUBJECT))
