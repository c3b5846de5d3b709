"""What the column of responses holds: counts, shares, one outcome a subject, or measurements."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcmc_core.base import Array, InputError
from mcmc_lab.readers.doses import words
from mcmc_lab.readers.doses.choices import MEASUREMENTS, RESPONSE_FORMS, Choices
from mcmc_lab.readers.doses.columns import Columns, are_opposites, question
from mcmc_lab.readers.doses.subjects import Responses, with_subjects
from mcmc_lab.readers.doses.values import Values
from mcmc_lab.readers.numbers import looks_numeric, parse_number
from mcmc_lab.readers.table import ChoiceNeeded, quoted

_FRACTION = re.compile(r"[0-9]{1,9} ?/ ?[0-9]{1,9}")
_NO_SUBJECTS = (
    "Yes/no outcomes need the number of subjects, since 7 of 20 says far less than 700 of 2,000. "
    "Add a column n."
)


@dataclass(frozen=True)
class ResponseReader:
    values: Values
    columns: Columns
    choices: Choices
    spare: dict[int, Array]  # the unused columns that could count subjects

    def read(self, dose: Array, group: list[str] | None) -> Responses:
        form = self.choices.responses_are
        if form != MEASUREMENTS and self.columns.n is None and all(map(_FRACTION.fullmatch, self._outcomes)):
            counts = np.array([cell.split("/") for cell in self._cells], dtype=float).T
            names = [part.strip() for part in self._name.split("/")]
            names = names if len(set(names)) == len(names) == 2 else [self._name, "after the slash"]
            return with_subjects(self.values, self.choices, dict(zip(names, counts, strict=True)), {})
        return self._read_as(form or self._form(dose, group))

    @property
    def _name(self) -> str:
        return self.values.name(self.columns.responses)

    @cached_property
    def _cells(self) -> list[str]:
        return self.values.cells(self.columns.responses)

    @cached_property
    def _outcomes(self) -> dict[str, str]:
        """Each different cell in a form that ignores case, spaces and trailing zeros."""
        return {cell: _outcome(cell) for cell in dict.fromkeys(self._cells)}

    @cached_property
    def _is_signed(self) -> bool:
        return any(cell.endswith("%") for cell in self._outcomes)

    def _form(self, dose: Array, group: list[str] | None) -> str:
        named, outcomes, n = set(words.words_of(self._name)), set(self._outcomes.values()), self.columns.n
        is_words = not any(looks_numeric(cell) or cell[0].isdigit() for cell in self._outcomes)
        is_percent = self._is_signed or bool(named & words.PERCENT)
        if self.choices.counted is not None and not is_percent:
            return "outcomes"
        if n is None:
            return "outcomes" if is_words or self._is_two_valued() else self._without_subjects(is_percent)
        if self.choices.responses is None and len(outcomes) > 2:
            self._check_counts_subjects(n, "percent" if is_percent else "counts")
        if is_percent:  # a spreadsheet may have written 35% as 0.35
            return self._only_reading(["percent", "proportion"], ["percent"])
        if named & words.PROPORTION:
            return "proportion"
        if is_words or (outcomes <= {"0", "1"} and not are_opposites(self._name, self.values.name(n))):
            self._check_is_n(n)
            return "outcomes" if is_words else self._zeros_and_ones(n, dose, group)
        if named & words.RATE:  # "mortality" is used for counts, percentages and proportions alike
            return self._only_reading(["counts", "percent", "proportion"], RESPONSE_FORMS)
        return self._only_reading(["counts", "proportion"], ["counts"])

    def _is_two_valued(self) -> bool:
        """A stray among zeros and ones is a slip, and does not make them measurements."""
        tally = Counter(self._outcomes[cell] for cell in self._cells)
        is_coded = len(tally) <= 2 and all(map(str.isalnum, tally))
        return is_coded or 5 * (tally["0"] + tally["1"]) >= 4 * len(self._cells)

    def _without_subjects(self, is_percent: bool) -> str:
        """Numbers with no subjects beside them are measurements, unless they could be counts or shares."""
        numbers = self.values.numbers(self.columns.responses)
        if numbers.min() < 0:
            return MEASUREMENTS
        if not is_percent and (numbers == np.round(numbers)).all():
            if self.spare and self.choices.n is None:
                cause = (
                    f"{quoted(self._name)} holds whole numbers. Counts need totals, and measurements none."
                )
                raise question(self.values.header, "n", cause, list(self.spare))
            kind, form = "whole numbers", "counts"
        elif numbers.max() <= (100 if is_percent else 1) and not words.is_measurement(self._name):
            kind, form = "shares", "percent" if is_percent else "proportion"
        else:
            return MEASUREMENTS
        raise ChoiceNeeded(
            f"{quoted(self._name)} holds {kind}, with no column of subjects. Choose what they are: "
            f"measurements, or yes/no outcomes (the {form} of subjects who responded).",
            "responses_are",
            [MEASUREMENTS, form],
        )

    def _check_counts_subjects(self, n: int, form: str) -> None:
        if words.is_measurement(self._name):
            raise ChoiceNeeded(
                f"{quoted(self._name)} looks like a measurement, though {quoted(self.values.name(n))} looks "
                f"like a number of subjects. Choose what it holds: measurements, or yes/no outcomes (the "
                f"{form} of subjects who responded).",
                "responses_are",
                [MEASUREMENTS, form],
            )
        if words.is_derived(self._name):
            raise InputError(
                f"The column {quoted(self._name)} looks worked out from the counts, and the model needs the "
                "counts themselves. If it does count subjects, choose it as the column of responses."
            )

    def _check_is_n(self, column: int) -> None:
        """Beside single outcomes, "total cholesterol", "treated" or a serial "N" count no subjects."""
        name = self.values.name(column)
        if self.choices.n is not None:
            return
        if words.role_of(name)[1] == words.PLAIN or set(words.words_of(name)) <= words.FREQUENCY:
            n = self.values.counts(column)
            is_serial = len(n) > 3 and ((np.diff(n) > 0).all() or (np.diff(np.sort(n)) == 1).all())
            if not is_serial and (n.min() > 0 or n.max() > 1):
                return
        cause = f"The responses look like one outcome a subject, so {quoted(name)} may not count subjects."
        raise question(self.values.header, "n", cause, [column])

    def _zeros_and_ones(self, n_column: int, dose: Array, group: list[str] | None) -> str:
        """Beside a column of subjects, 0 and 1 are small counts, or outcomes with their frequencies."""
        n, name = self.values.counts(n_column), self.values.name(n_column)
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

    def _only_reading(self, possible: Sequence[str], named: Sequence[str]) -> str:
        """The one form that gives whole counts, if the header names it. With none, the first says why."""
        readings: dict[bytes, str] = {}
        faults = []
        for form in possible:
            try:
                readings.setdefault(self._read_as(form).values.tobytes(), form)
            except ChoiceNeeded:
                return form  # its own question comes first
            except InputError as fault:
                faults.append(fault)
        forms = list(readings.values())
        if not forms:
            if (self.values.numbers(self.columns.responses) % 1).any():
                message = f"{faults[0]} Or say that these are measurements, and not yes/no outcomes."
                raise ChoiceNeeded(message, "responses_are", [MEASUREMENTS])
            raise faults[0]
        if len(forms) > 1 or forms[0] not in named:
            forms = forms if len(forms) > 1 else [*forms, *named]
            message = f"Choose what the column {quoted(self._name)} holds: {' or '.join(forms)}."
            raise ChoiceNeeded(message, "responses_are", forms)
        return forms[0]

    def _read_as(self, form: str) -> Responses:
        values, j, n = self.values, self.columns.responses, self.columns.n
        if form == MEASUREMENTS:
            return Responses(np.ones(len(self._cells)), values.numbers(j), MEASUREMENTS)
        if form == "outcomes":
            return self._from_outcomes()
        if n is None and self.spare and self.choices.n is None:
            raise question(values.header, "n", "Responses need their totals.", list(self.spare))
        if n is None or (form != "counts" and are_opposites(self._name, values.name(n))):
            raise InputError(_NO_SUBJECTS)
        if form != "counts":
            return self._from_shares(form, values.counts(n))
        counts = {values.name(column): values.counts(column) for column in (j, n)}
        spare = {values.name(column): cells for column, cells in self.spare.items()}
        return with_subjects(values, self.choices, counts, spare)

    def _from_shares(self, form: str, n: Array) -> Responses:
        j = self.columns.responses
        percent = self.values.numbers(j) * (100 if form == "proportion" and not self._is_signed else 1)
        self.values.refuse((percent < 0) | (percent > 100), j, "which is not between 0 and 100%.")
        responses = np.round(percent * n / 100)
        # A share may be off by its own rounding: 33% of 3 is 1, but 35% of 10 is no count at all.
        slack = np.select([np.abs(np.round(percent, d) - percent) < 1e-9 for d in (0, 1)], [1, 0.1], 0.01)
        wrong = np.abs(100 * responses - percent * n) > 0.999 * slack * n
        k = wrong.argmax()
        fault = (
            f"and {percent[k]:g}% of {n[k]:.0f} subjects is not a whole number. Give the counts themselves."
        )
        self.values.refuse(wrong, j, fault)
        shares = "percentages" if form == "percent" else "proportions"
        return Responses(n, responses, f"{shares}, turned into the nearest counts")

    def _from_outcomes(self) -> Responses:
        yes = self._counted()
        responded = np.array([self._outcomes[cell] in yes for cell in self._cells], dtype=float)
        n = np.ones(len(responded)) if self.columns.n is None else self.values.counts(self.columns.n)
        spellings = {outcome: cell for cell, outcome in self._outcomes.items() if outcome in yes}
        counted = " or ".join(map(quoted, spellings.values())) or "none"
        return Responses(n, n * responded, f"outcomes, of which {counted} counts as a response")

    def _counted(self) -> frozenset[str]:
        spelling = {outcome: cell for cell, outcome in self._outcomes.items()}
        outcomes, counted = set(spelling), self.choices.counted
        for yes, no in words.OUTCOMES:
            if outcomes <= yes | no:
                if counted is None or _outcome(counted) in yes:
                    return yes
                if _outcome(counted) in no:
                    return no
        if len(outcomes) > 2:
            raise self._stray_outcome()
        if counted is not None and _outcome(counted) in outcomes:
            return frozenset([_outcome(counted)])
        raise ChoiceNeeded(
            f"The column {quoted(self._name)} holds {' and '.join(map(quoted, spelling.values()))}, one "
            "outcome a subject. Choose the outcome that counts as a response.",
            "counted",
            spelling.values(),
        )

    def _stray_outcome(self) -> InputError:
        tally = Counter(self._outcomes[cell] for cell in self._cells)
        known = max((yes | no for yes, no in words.OUTCOMES), key=lambda pair: sum(tally[w] for w in pair))
        usual = known if known.intersection(tally) else {value for value, _ in tally.most_common(2)}
        stray = next(k for k, cell in enumerate(self._cells) if self._outcomes[cell] not in usual)
        return InputError(
            f"{self.values.holds(stray, self.columns.responses)}, which is not a yes or a no. Use two "
            "outcomes only, such as 0 and 1, or alive and dead."
        )


def _outcome(cell: str) -> str:
    value = parse_number(cell.replace(",", "."))
    return re.sub(r"(?<=\w)[\s_-]+(?=\w)", "", cell.casefold()) if value is None else f"{value:.15g}"
