"""From the columns of subjects and responses, in whatever form, to two whole numbers a row."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcmc_core.base import Array, Flags, InputError
from mcmc_lab.readers.doses import words
from mcmc_lab.readers.doses.choices import NONE, RESPONSE_FORMS, Choices
from mcmc_lab.readers.doses.header import PURPOSE, Columns, Header, question
from mcmc_lab.readers.numbers import looks_numeric, parse_number, read_numbers
from mcmc_lab.readers.table import ChoiceNeeded, Table, quoted

OUT_OF = "responses/subjects"
_MAX_COUNT = 10**9
_FRACTION = re.compile(r"[0-9]{1,9} ?/ ?[0-9]{1,9}")


@dataclass(frozen=True)
class Counts:
    n: Array
    responses: Array
    meaning: str  # how the column of responses was read


@dataclass(frozen=True)
class CountReader:
    table: Table
    header: Header
    rows: list[int]
    columns: Columns
    choices: Choices
    decimal: str

    def read(self, dose: Array, group: list[str] | None) -> Counts:
        if self.columns.n is None and all(map(_FRACTION.fullmatch, self._outcomes)):
            responses, n = np.array([cell.split("/") for cell in self._cells], dtype=float).T
            return self._checked(Counts(n, responses, OUT_OF))
        form = self.choices.responses_are or self._form(dose, group)
        if form == "outcomes":
            return self._from_outcomes()
        if form == "counts":
            return self._from_counts()
        return self._from_shares(form)

    @cached_property
    def _cells(self) -> list[str]:
        return [self.table.rows[i][self.columns.responses] for i in self.rows]

    @cached_property
    def _outcomes(self) -> dict[str, str]:
        """Each different cell in a form that ignores case, spaces and trailing zeros."""
        return {cell: _outcome(cell) for cell in dict.fromkeys(self._cells)}

    def _form(self, dose: Array, group: list[str] | None) -> str:
        name = self.header.names[self.columns.responses]
        named, values = set(words.words_of(name)), set(self._outcomes.values())
        if any(cell.endswith("%") for cell in self._outcomes):
            return "percent"
        if named & words.PERCENT:  # a spreadsheet may have written 35% as 0.35
            return self._only_reading(name, ["percent", "proportion"], ["percent"])
        if self.choices.counted is not None or self.columns.n is self.columns.others is None:
            return "outcomes"
        if named & words.PROPORTION:
            return "proportion"
        is_words = not any(looks_numeric(cell) or cell[0].isdigit() for cell in self._outcomes)
        if self.columns.n is not None and (is_words or values <= {"0", "1"}):
            self._check_is_n(self.columns.n)
            return "outcomes" if is_words else self._zeros_and_ones(self.columns.n, dose, group)
        if is_words:
            return "outcomes"
        if named & words.RATE:  # "mortality" is used for counts, percentages and proportions alike
            return self._only_reading(name, ["counts", "percent", "proportion"], RESPONSE_FORMS)
        return self._only_reading(name, ["counts", "proportion"], ["counts"])

    def _check_is_n(self, column: int) -> None:
        """Beside single outcomes, "total cholesterol", "treated" or a serial "N" count no subjects."""
        name = self.header.names[column]
        is_named = words.role_of(name)[1] == words.PLAIN or set(words.words_of(name)) <= words.FREQUENCY
        if self.choices.n is not None:
            return
        if is_named:
            n = self._whole(column)
            is_serial = len(n) > 3 and ((np.diff(n) > 0).all() or (np.diff(np.sort(n)) == 1).all())
            if not is_serial and (n.min() > 0 or n.max() > 1):
                return
        cause = f"The responses look like one outcome a subject, so {quoted(name)} may not count subjects."
        raise question(self.header, "n", cause, [column])

    def _zeros_and_ones(self, n_column: int, dose: Array, group: list[str] | None) -> str:
        """Beside a column of subjects, 0 and 1 are small counts, or outcomes with their frequencies."""
        n, name = self._whole(n_column), self.header.names[n_column]
        if words.FREQUENCY.intersection(words.words_of(name)):
            return "outcomes"
        trials = list(zip(dose.tolist(), group or [""] * len(dose), strict=True))
        if (n > 1).any() and len(set(zip(trials, self._cells, strict=True))) > len(set(trials)):
            raise ChoiceNeeded(
                f"The responses are all 0 or 1. Choose what they are: counts (0 or 1 out of {quoted(name)}), "
                f"or outcomes (no or yes, with {quoted(name)} saying how many subjects had each).",
                "responses_are",
                ["counts", "outcomes"],
            )
        return "counts"

    def _only_reading(self, name: str, possible: Sequence[str], named: Sequence[str]) -> str:
        """The one form that gives whole counts, if the header names it. With none, the first says why."""
        readings: dict[bytes, str] = {}
        for form in possible:
            try:
                counts = self._from_counts() if form == "counts" else self._from_shares(form)
            except InputError:
                continue
            readings.setdefault(counts.responses.tobytes(), form)
        forms = list(readings.values())
        if len(forms) > 1 or (forms and forms[0] not in named):
            forms = forms if len(forms) > 1 else [*forms, *named]
            message = f"Choose what the column {quoted(name)} holds: {' or '.join(forms)}."
            raise ChoiceNeeded(message, "responses_are", forms)
        return forms[0] if forms else possible[0]

    def _from_counts(self) -> Counts:
        responses = self._whole(self.columns.responses)
        if self.columns.others is not None:
            return Counts(responses + self._whole(self.columns.others), responses, "counts")
        return self._checked(Counts(self._subjects(), responses, "counts"))

    def _checked(self, counts: Counts) -> Counts:
        n, responses = counts.n, counts.responses
        if (k := _first(responses > n)) is not None:
            raise InputError(
                f"Row {self._number(k)} has more responses ({responses[k]:.0f}) than subjects ({n[k]:.0f}). "
                "Correct it, or check that the columns are the right way round. Write percentages with %."
            )
        return counts

    def _from_shares(self, form: str) -> Counts:
        if self.columns.n is None:
            raise InputError(
                f"The column {quoted(self.header.names[self.columns.responses])} holds shares, and 35% of 20 "
                f"subjects says far less than 35% of 2,000. Add a column n of subjects. {PURPOSE}"
            )
        n, j = self._subjects(), self.columns.responses
        signed = np.array([cell.endswith("%") for cell in self._cells])
        values = read_numbers(self.table, self.rows, [j], decimal=self.decimal, fractions=True)[:, 0]
        percent = np.where(signed | (form == "proportion"), 100 * values, values)
        if signed.any() and (k := _first(~signed & (values != 0))) is not None:
            raise InputError(f"{self._holds(k, j)}, but other rows have a % sign. Write them all alike.")
        if (k := _first((percent < 0) | (percent > 100))) is not None:
            raise InputError(f"{self._holds(k, j)}, which is not between 0 and 100%. {PURPOSE}")
        responses = np.round(percent * n / 100)
        # A share may be off by its own rounding: 33% of 3 is 1, but 35% of 10 is no count at all.
        slack = np.select([np.abs(np.round(percent, d) - percent) < 1e-9 for d in (0, 1)], [1, 0.1], 0.01)
        if (k := _first(np.abs(100 * responses - percent * n) > 0.999 * slack * n)) is not None:
            raise InputError(
                f"{self._holds(k, j)}, and {percent[k]:g}% of {n[k]:.0f} subjects is not a whole number. "
                f"Give the counts themselves. {PURPOSE}"
            )
        shares = "percentages" if form == "percent" else "proportions"
        return Counts(n, responses, f"{shares}, turned into the nearest counts")

    def _from_outcomes(self) -> Counts:
        yes = self._counted()
        responded = np.array([self._outcomes[cell] in yes for cell in self._cells], dtype=float)
        n = np.ones(len(responded)) if self.columns.n is None else self._whole(self.columns.n)
        spellings = {outcome: cell for cell, outcome in self._outcomes.items() if outcome in yes}
        counted = " or ".join(map(quoted, spellings.values())) or "none"
        return Counts(n, n * responded, f"outcomes, of which {counted} counts as a response")

    def _counted(self) -> frozenset[str]:
        spelling = {outcome: cell for cell, outcome in self._outcomes.items()}
        values, counted = set(spelling), self.choices.counted
        for yes, no in words.OUTCOMES:
            if values <= yes | no:
                if counted is None or _outcome(counted) in yes:
                    return yes
                if _outcome(counted) in no:
                    return no
        if len(values) > 2:
            raise self._not_outcomes()
        if counted is not None and _outcome(counted) in values:
            return frozenset([_outcome(counted)])
        raise ChoiceNeeded(
            f"The column {quoted(self.header.names[self.columns.responses])} holds "
            f"{' and '.join(map(quoted, spelling.values()))}, one outcome a subject. "
            "Choose the outcome that counts as a response.",
            "counted",
            spelling.values(),
        )

    def _not_outcomes(self) -> InputError:
        """Say why a column with no subjects beside it is not one yes or no a row."""
        j, tally = self.columns.responses, Counter(self._outcomes[cell] for cell in self._cells)
        known = max((yes | no for yes, no in words.OUTCOMES), key=lambda pair: sum(tally[w] for w in pair))
        usual = known if known.intersection(tally) else {value for value, _ in tally.most_common(2)}
        strays = [k for k, cell in enumerate(self._cells) if self._outcomes[cell] not in usual]
        cause = f"{self._holds(strays[0], j)}, which is not a yes or a no."
        if 5 * len(strays) <= len(self.rows) or not any(map(looks_numeric, self._outcomes)):
            return InputError(f"{cause} Use two outcomes only, such as 0 and 1, or alive and dead.")
        if not all(value.isdigit() for value in tally):
            return InputError(f"{cause} {PURPOSE}")
        rest = [k for k in range(len(self.header.names)) if k not in (j, self.columns.dose)]
        asked = question(self.header, "n", f"{cause} {PURPOSE} Counts need their totals.", rest)
        options = [option for option in asked.options if option != NONE]
        return ChoiceNeeded(str(asked), "n", options) if options else InputError(str(asked))

    def _subjects(self) -> Array:
        if self.columns.n is None:
            raise question(self.header, "n", "Counts of responses need their totals.")
        return self._whole(self.columns.n)

    def _whole(self, j: int) -> Array:
        values = read_numbers(self.table, self.rows, [j], decimal=self.decimal)[:, 0]
        if (k := _first(values < 0)) is not None:
            raise InputError(f"{self._holds(k, j)}, and a count cannot be negative. Correct it.")
        if (k := _first(values > _MAX_COUNT)) is not None:
            raise InputError(f"{self._holds(k, j)}, and the limit for a count is {_MAX_COUNT:,}. Correct it.")
        whole: Array = np.round(values)
        if (k := _first(np.abs(values - whole) > 1e-6)) is not None:
            purpose = f" {PURPOSE}" if j == self.columns.responses else ""
            raise InputError(f"{self._holds(k, j)}, and a count must be a whole number.{purpose}")
        return whole

    def _number(self, k: int) -> int:
        return self.table.row_numbers[self.rows[k]]

    def _holds(self, k: int, j: int) -> str:
        cell = self.table.rows[self.rows[k]][j]
        return f"Row {self._number(k)} holds {quoted(cell)} under {quoted(self.header.names[j])}"


def _first(wrong: Flags) -> int | None:
    return int(wrong.argmax()) if wrong.any() else None


def _outcome(cell: str) -> str:
    value = parse_number(cell.replace(",", "."))
    return re.sub(r"(?<=\w)[\s_-]+(?=\w)", "", cell.casefold()) if value is None else f"{value:.15g}"
