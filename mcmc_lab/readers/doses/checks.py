"""The numbers check a reading: what is pooled must look alike, and what is left out must not matter."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcmc_core.base import Array, Indices, InputError
from mcmc_core.dose_response.table import MAX_GROUPS
from mcmc_lab.readers.doses import words
from mcmc_lab.readers.doses.choices import MEASUREMENTS, NONE, Choices
from mcmc_lab.readers.doses.columns import is_dose_again, question
from mcmc_lab.readers.doses.differences import p_alike
from mcmc_lab.readers.doses.groups import splits
from mcmc_lab.readers.doses.responses import Responses
from mcmc_lab.readers.doses.rows import SUMMARY, TOTAL
from mcmc_lab.readers.doses.sheet import Sheet, correlation
from mcmc_lab.readers.doses.side_by_side import Series, summaries
from mcmc_lab.readers.roles import UNUSED, Answer, spans
from mcmc_lab.readers.table import ChoiceNeeded, listed, quoted

_UNLIKELY = 0.001  # a p-value below this overrules a heading that says "replicate"
_DOUBTFUL = 0.05  # and one below this settles what no heading says
_MOST_CONDITIONS = 4  # a column of more different numbers than this, such as age, is left to the test
_CONTROLS = Answer("zero_dose", "control", "they are all controls")


class HasGroups(Exception):
    """The numbers show that a column names groups. The message gives it that role, for a second reading."""


@dataclass(frozen=True, kw_only=True)
class Checks:
    """`rows`, `columns`, `dose`, `responses` and `group` have an entry for each value that was read."""

    sheet: Sheet
    choices: Choices
    given: dict[int, str]
    dose_column: int
    series: list[Series]
    unused: list[int]  # without those that the user called unused
    spare: list[int]  # those of them that hold counts
    rows: Indices
    columns: Indices
    dose: Array
    responses: Responses
    group: list[str] | None
    control_groups: list[str]

    def run(self) -> None:
        self._no_row_sums_up_others()
        if not self._is_measured and self.responses.n.max() <= 1:
            self._each_row_is_a_subject()
        if len(self.series) > 1 and not self.choices.side_by_side and not self.choices.says("group", NONE):
            self._replicates_are_alike()
        for j in self.unused:
            self._makes_no_difference(j)
        if not self.choices.zero_dose:
            self._controls_are_alike()
        if not self._is_measured and self.responses.n.max() > 1:
            self._outcomes_add_up()
        for j in filter(self.sheet.is_numeric, self.unused):
            self._is_no_response(j)

    @property
    def _is_measured(self) -> bool:
        return self.responses.meaning == MEASUREMENTS

    @cached_property
    def _y(self) -> Array:
        return self.responses.values / (1 if self._is_measured else self.responses.n)

    @cached_property
    def _groups(self) -> tuple[list[str], Indices]:
        return _numbered(self.group) if self.group else ([""], np.zeros(len(self.dose), dtype=int))

    @cached_property
    def _curves(self) -> list[Indices]:
        """The entries of each curve, with any controls that it shares. A fit refuses more groups."""
        names, group = self._groups
        shared = np.isin(group, [names.index(name) for name in self.control_groups[:MAX_GROUPS]])
        treated = [k for k, name in enumerate(names[: 2 * MAX_GROUPS]) if name not in self.control_groups]
        return [np.flatnonzero(shared | (group == k)) for k in treated]

    def _cells(self, j: int) -> list[str]:
        return self.sheet.table.cells(self.rows.tolist(), j)

    def _p_values(self, labels: Indices) -> Iterator[tuple[Indices, float | None]]:
        """For each curve with several labels, the p-value that they are alike, allowing for the others."""
        for k in (k for k in self._curves if np.ptp(labels[k])):
            p = p_alike(
                self.dose[k], self._y[k], self.responses.n[k], labels[k], shares=not self._is_measured
            )
            yield k, p and p * len(self._curves)

    def _skip(self, entries: Indices, what: str) -> Answer:
        numbers = sorted({self.sheet.table.row_numbers[i] for i in self.rows[entries]})
        if self.sheet.row_noun == "column":
            return Answer("role", f"{','.join(spans(numbers))}={UNUSED}", f"leave out {what}")
        return Answer("skip_rows", ",".join(spans(numbers)), f"leave out {what}")

    def _no_row_sums_up_others(self) -> None:
        """A row of totals or means may have a dose of its own."""
        dose, n, values = self.dose, self.responses.n, self.responses.values
        faults = []
        for cells in map(self._cells, self.unused):
            different = dict.fromkeys(cells)
            labels = [cell for cell in different if cell[:1].isalpha() and SUMMARY.fullmatch(cell[:40])]
            if 0 < len(labels) < len(different):
                faults.append((cells.index(labels[0]), f"is called {quoted(labels[0])}"))
        if not self._is_measured and n.max() > 1:
            names, group = self._groups
            for k in (k for k, name in enumerate(names) if TOTAL.fullmatch(name)):
                if 2 * n[group == k].sum() == n.sum():
                    faults.append((int((group == k).argmax()), f"starts a group {quoted(names[k])} of sums"))
            is_sum = [np.isclose(x[:-1].sum(), x[-1], atol=0) for x in (n, values, dose)]
            if len(dose) > 3 and is_sum[0] and is_sum[1] and (is_sum[2] or dose[-1] == dose[-2]):
                faults.append((-1, "is the sum of the rows above it"))
        for k, fault in faults[:1]:
            where = self.sheet.where([self.rows[k]]).capitalize()
            raise InputError(f"{where} {fault}, so data would count twice. Leave such rows out.")

    def _each_row_is_a_subject(self) -> None:
        sheet, trials = self.sheet, self._trials
        if self.spare and not (self.choices.n or self.series[0].companions):
            all_differ = len(np.unique(2 * trials + self.responses.values)) == len(trials)
            if all_differ and len(trials) > 1.5 * len(np.unique(trials)):
                cause = "Doses have one row for yes and one for no, so a row may stand for several subjects."
                raise question(sheet, "n", cause, self.spare)
        # Numbering may start again at each dose, so only a repeat within a dose is suspect.
        columns = [j for j in self.unused if words.says_only(sheet.name(j), words.SUBJECT)]
        first_rows: dict[object, int] = {}
        for k, subject in enumerate(zip(*map(self._cells, columns), strict=True)):
            i = self.rows[k]
            if any(subject) and (first := first_rows.setdefault((trials[k], *subject), i)) != i:
                raise ChoiceNeeded(
                    f"The same dose and {sheet.names(columns)} stand in {sheet.where([first, i])}. If they "
                    "are one subject, it would count twice: keep one row a subject.",
                    "role",
                    [sheet.answer("every row is another subject", (columns, UNUSED))],
                )

    @cached_property
    def _trials(self) -> Indices:
        """A number for each combination of dose and group."""
        names, group = self._groups
        return np.asarray(np.unique(self.dose, return_inverse=True)[1] * len(names) + group)

    def _replicates_are_alike(self) -> None:
        sheet = self.sheet
        pooled = Answer("side_by_side", "headings", "they are replicates all the same")
        for k, p in self._p_values(self.columns):
            columns = np.unique(self.columns[k]).tolist()
            if self._is_measured and (found := summaries(sheet, columns)):
                message = f"{sheet.names(found)} may be the mean or the SD of the columns beside it."
                answers = [sheet.answer("leave it out", (found, UNUSED)), pooled]
                raise ChoiceNeeded(f"{message} Or it is one more replicate.", "role", answers)
            if p is not None and p < _UNLIKELY:
                apart = [Answer("side_by_side", "groups", "a curve for each")] * (len(self._curves) == 1)
                raise ChoiceNeeded(
                    f"The columns {sheet.names(columns)} are headed as replicates, but differ by more "
                    "than chance. If they are different conditions, give each a heading of its own.",
                    "side_by_side",
                    [
                        *apart,
                        pooled,
                        *(sheet.answer(f"leave out {sheet.names([j])}", ([j], UNUSED)) for j in columns[:5]),
                    ],
                )

    def _makes_no_difference(self, j: int) -> None:
        """Counts at 24 h and at 48 h, or under two products, are not replicates of one curve."""
        sheet, is_numeric = self.sheet, self.sheet.is_numeric(j)
        if is_numeric and (sheet.hint(j) not in (None, "group", "dose") or self._is_derived(j)):
            return
        if not 1 < len(set(cells := self._cells(j))) <= min(MAX_GROUPS, len(sheet.rows) / (1 + is_numeric)):
            return
        names, labels = _numbered(cells)
        is_numbering = self._numbers_replicates(sheet.name(j), names)
        may_be_conditions = (
            all(names) and not is_numbering and (not is_numeric or len(names) <= _MOST_CONDITIONS)
        )
        for k, p in self._p_values(labels):
            treated = k[self.dose[k] != 0] if len(np.unique(self.dose[k])) > 2 else k
            is_split = splits(zip(labels[treated].tolist(), self.dose[treated].tolist(), strict=True))
            if is_split and self.choices.says("group", NONE):
                return
            differ = p is not None and p < _UNLIKELY
            if p is not None and p < _DOUBTFUL and self._names_groups(j, names, labels):
                raise HasGroups(sheet.answer("", ([j], "group")).option)
            if differ or (is_split and may_be_conditions):
                answers = [sheet.answer("a curve for each", ([j], "group"))] * is_split
                answers += self._odd_rows(k, names, labels)
                answers.append(sheet.answer("they are replicates of one curve", ([j], UNUSED)))
                if len(names) == 2 and is_split and len(self.series) == 1:
                    instead = ([j], "responses"), ([self.series[0].column], UNUSED)
                    answers.append(sheet.answer("it holds the responses", *instead))
                raise ChoiceNeeded(
                    f"Rows with different values of {sheet.names([j])} ({listed(names)}) would share one "
                    f"curve{', though they differ at the same dose' * differ}. They may be different "
                    "conditions, or replicates. If subjects were counted more than once, keep one count.",
                    "role",
                    answers,
                )

    def _names_groups(self, j: int, names: list[str], labels: Indices) -> bool:
        """Whether each name has a full curve, under a heading that is unknown, as in another language."""
        is_open = not (self.group or self.choices.group or words.is_bookkeeping(self.sheet.name(j)))
        are_names = not self.sheet.is_numeric(j) and all(len(name) > 2 for name in names)
        return is_open and are_names and all(len(set(self.dose[labels == k])) > 3 for k in range(len(names)))

    def _numbers_replicates(self, heading: str, names: list[str]) -> bool:
        """As 1, 2, 3 do in any language, and as "A", "T2" or dates do under "Tank" or "Date"."""
        if words.mentions(heading, words.COVARIATE) or words.role_of(heading)[0] == "group":
            return False
        if set(names) == {str(k + 1) for k in range(len(names))} and (len(names) > 2 or self._is_measured):
            return True
        stems = {re.sub(r"[\W\d_]", "", name) for name in names}
        is_code = all(
            (len(s) < 3 and s not in words.COVARIATE) or words.mentions(s, words.REPLICATE) for s in stems
        )
        return words.is_bookkeeping(heading) and (is_code or words.says_only(heading, words.SUBJECT))

    def _odd_rows(self, k: Indices, names: list[str], labels: Indices) -> list[Answer]:
        """Answers that leave out a label at a single dose. The least like the rest comes first."""
        own = {label: k[labels[k] == label] for label in np.unique(labels[k])}
        single = [label for label, entries in own.items() if not np.ptp(self.dose[entries])]
        start = self._y[k[np.argsort(self.dose[k], kind="stable")[: len(k) // 3 + 1]]]
        single.sort(key=lambda label: -abs(self._y[own[label]].mean() - np.median(start)))
        return [self._skip(own[label], quoted(names[label])) for label in single[:3]]

    def _controls_are_alike(self) -> None:
        """Blank wells have dose 0 too, whatever they are called."""
        names, group = self._groups
        for k, p in self._p_values(group):
            if p is not None and p < _UNLIKELY:
                at_zero = [names[g] for g in np.unique(group[k[self.dose[k] == 0]])]
                message = f"The rows of {listed(at_zero)} at dose 0 would all be controls, but they differ."
                raise ChoiceNeeded(message, "skip_rows", [*self._odd_rows(k, names, group), _CONTROLS])
        for k in self._curves if self._is_measured and self.dose.min() == 0 else ():
            controls, treated = k[self.dose[k] == 0], k[self.dose[k] > 0]
            treated = treated[np.argsort(self.dose[treated], kind="stable")]
            dose, y = self.dose[treated], self._y[treated]
            if len(y) < 4:
                continue
            first, last = np.median(y[dose == dose[0]]), np.median(y[dose == dose[-1]])
            has_effect = abs(last - first) > max(3 * np.median(np.abs(np.diff(y))), 0.6 * np.ptp(y))
            odd = controls[abs(self._y[controls] - last) < abs(self._y[controls] - first)]
            if has_effect and len(odd) >= min(2, len(controls)) > 0:
                raise ChoiceNeeded(
                    f"At dose 0, the responses in {self.sheet.where(self.rows[odd])} are more like the "
                    "highest dose's than the lowest's. They may be blanks, or controls.",
                    "skip_rows",
                    [self._skip(odd, "these"), _CONTROLS],
                )

    def _counts(self, series: Series) -> tuple[Array, Array]:
        """The responses and the subjects, in the sheet's sample of rows."""
        numbers, beside = self.sheet.numbers, series.companions
        responses = numbers[[series.column, *beside.get("responders", [])]].sum(axis=0)
        others = responses + numbers[beside.get("non-responders", [])].sum(axis=0)
        return responses, numbers[beside["n"][0]] if "n" in beside else others

    def _is_derived(self, j: int) -> bool:
        """Whether the column only restates others: as a share, a complement, a total, a mean or an SD."""
        x = self.sheet.numbers[j]
        with np.errstate(all="ignore"):
            pairs = [
                (a, b)
                for y, n in map(self._counts, self.series[:MAX_GROUPS])
                for a, b in [(x, y), (x, y / n), (x / n, y / n), (x, n)]
            ]
        return any(abs(correlation(*pair)) > 0.9995 for pair in pairs) or j in self._summaries

    @cached_property
    def _summaries(self) -> list[int]:
        numeric = filter(self.sheet.is_numeric, self.unused)
        return summaries(self.sheet, sorted([*(each.column for each in self.series), *numeric]))

    def _outcomes_add_up(self) -> None:
        sheet, (series, *more) = self.sheet, self.series
        if more or self.responses.meaning != "counts" or "n" not in series.companions:
            return
        label, total = sheet.label(series.column), series.companions["n"]
        living = [j for j in self.spare if words.are_opposites(label, sheet.label(j))]
        living += series.companions.get("non-responders", [])
        rest = np.subtract(*self._counts(series)[::-1])
        parts = [j for j in sheet.columns if j in (*self.spare, *living) or self.given.get(j) == UNUSED]
        parts = [j for j in parts if sheet.is_whole(j) and (np.nan_to_num(sheet.numbers[j]) <= rest).all()]
        if len(parts) > 1 and (np.nansum(sheet.numbers[parts], axis=0) == rest).all():
            for j in (j for j in parts if j in self.spare and j not in living):
                raise ChoiceNeeded(
                    f"{sheet.names(parts)} add up with {sheet.names([series.column])} to the subjects, so "
                    f"there are more than two outcomes. Choose what those under {sheet.names([j])} are.",
                    "role",
                    [
                        sheet.answer("responders", ([j], "responders")),
                        sheet.answer("non-responders", ([j], UNUSED)),
                    ],
                )
        elif living and (odd := np.flatnonzero(abs(sheet.numbers[living].sum(axis=0) - rest) > 0)).size:
            raise ChoiceNeeded(
                f"{sheet.names([series.column, *living])} do not add up to {sheet.names(total)} in "
                f"{sheet.where(sheet.sample[k] for k in odd)}. Correct it, or choose who the subjects are.",
                "role",
                [
                    sheet.answer("the total, and the rest did not respond", (living, UNUSED)),
                    sheet.answer("only those with an outcome", (living, "non-responders"), (total, UNUSED)),
                ],
            )

    def _is_no_response(self, j: int) -> None:
        """An unused column does not vary with the dose as the responses do, nor say that they are means."""
        sheet, used = self.sheet, [each.column for each in self.series]
        x, hint, leave = sheet.numbers[j], sheet.hint(j), sheet.answer("leave it out", ([j], UNUSED))
        is_between = words.role_of(sheet.label(j)) == ("dose", words.PLAIN) and used[0] < j < used[-1]
        if is_between and not np.array_equal(x, sheet.numbers[self.dose_column], equal_nan=True):
            message = f"The columns after {sheet.names([j])} may have doses of their own. If so, put the"
            raise ChoiceNeeded(f"{message} groups one below another, with a group column.", "role", [leave])
        if hint in ("sd", "sem") or (
            hint == "n" and np.ptp(sheet.values(j)) and sheet.label(j).lower() == "n"
        ):
            if (
                self._is_measured
                and self.responses.sd is None
                and len(np.unique(self._trials)) == len(self.dose)
            ):
                raise ChoiceNeeded(
                    f"Beside {sheet.names([j])}, the responses look like means. Give both n and the SD "
                    "of each, so that its weight is known. Or else each counts as one measurement.",
                    "role",
                    [sheet.answer("each is one measurement", ([j], UNUSED))],
                )
            return
        if len(used) > 1 and words.says_only(sheet.label(j), words.MEAN):
            return
        y, n = self._counts(self.series[0])
        could_be = self._is_measured or (j in self.spare and hint != "non-responders" and not (x > n).any())
        if self.choices.responses or not could_be or sheet.is_serial(j) or self._is_derived(j):
            return
        dose = sheet.numbers[self.dose_column]
        # An inactive compound follows nothing, but starts where the other curve does.
        starts_alike = len(set(dose)) == len(dose) and abs(x - y)[dose.argmin()] < 0.15 * np.ptp(self._y)
        follows = sheet.follows(j, y) or (self._is_measured and (starts_alike or sheet.follows(j, dose)))
        if follows and not is_dose_again(sheet, self.dose_column, j):
            raise ChoiceNeeded(
                f"The column {sheet.names([j])} would be left out, but it is like {sheet.names(used)}. "
                "It may hold responses too.",
                "role",
                [
                    leave,
                    sheet.answer("fit it too", ([j, *used], "responses")),
                    sheet.answer("fit it alone", ([j], "responses"), (used, UNUSED)),
                ],
            )


def _numbered(cells: list[str]) -> tuple[list[str], Indices]:
    """The different cells, and the place of each cell among them."""
    places = {cell: k for k, cell in enumerate(dict.fromkeys(cells))}
    return list(places), np.fromiter(map(places.__getitem__, cells), int, len(cells))
