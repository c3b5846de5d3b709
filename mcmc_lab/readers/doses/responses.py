"""What the responses are: counts, shares, one outcome a subject, measurements, or means of them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mcmc_core.base import Array, Indices, InputError
from mcmc_lab.readers.doses import words
from mcmc_lab.readers.doses.choices import MEASUREMENTS, RESPONSE_FORMS, Choices
from mcmc_lab.readers.doses.columns import question
from mcmc_lab.readers.doses.sheet import Variable
from mcmc_lab.readers.numbers import looks_numeric, parse_number
from mcmc_lab.readers.roles import Answer
from mcmc_lab.readers.table import ChoiceNeeded, quoted

_FRACTION = re.compile(r"[0-9]{1,9} ?/ ?[0-9]{1,9}")
_FORMS = {
    MEASUREMENTS: "measurements",
    "counts": "counts of subjects who responded",
    "percent": "percentages of the subjects",
    "proportion": "proportions of the subjects",
    "outcomes": "yes or no, for all the subjects of the row",
}


@dataclass(frozen=True)
class Responses:
    n: Array  # 1 for each measurement
    values: Array
    meaning: str  # how the column of responses was read
    sd: Array | None = None

    def take(self, k: Indices) -> "Responses":
        return Responses(self.n[k], self.values[k], self.meaning, None if self.sd is None else self.sd[k])


@dataclass(frozen=True, kw_only=True)
class ResponseReader:
    values: Variable
    label: str  # its heading, as far as that says what it holds
    beside: dict[str, list[Variable]]  # by role
    trial: list[Variable]  # the dose and the groups
    choices: Choices
    spare: list[int]  # the unused columns that could count subjects
    n_is_given: bool  # by its role, which is obeyed without a question

    def read(self) -> Responses:
        form = self.choices.responses_are
        if form != MEASUREMENTS and not self._n and all(map(_FRACTION.fullmatch, self._outcomes)):
            counts = np.array([cell.split("/") for cell in self.values.cells], dtype=float).T
            names = [part.strip() for part in self.label.split("/")]
            names = names if len(set(names)) == len(names) == 2 else [self.label, "after the slash"]
            counts_others = self.choices.n_counts == "non-responders"
            if counts_others or (not self.choices.n_counts and words.are_opposites(*names)):
                return Responses(counts.sum(axis=0), counts[0], "counts")
            return self._out_of(counts[0], counts[1], names[1])
        if not form and self._spread and self._n and not self._reads_as_counts():
            form = MEASUREMENTS
        return self._read_as(form or self._form())

    @property
    def _n(self) -> Variable | None:
        return next(iter(self.beside.get("n", [])), None)

    @property
    def _spread(self) -> str | None:
        return next((role for role in ("sd", "sem") if role in self.beside), None)

    @cached_property
    def _outcomes(self) -> dict[str, str]:
        """Each different cell in a form that ignores case, spaces and trailing zeros."""
        return {cell: _outcome(cell) for cell in dict.fromkeys(self.values.cells)}

    @cached_property
    def _is_signed(self) -> bool:
        return any(cell.endswith("%") for cell in self._outcomes)

    def _ask(self, cause: str, forms: Sequence[str]) -> ChoiceNeeded:
        message = f"{quoted(self.values.name)} {cause} Choose what it holds: {' or '.join(forms)}."
        return ChoiceNeeded(message, "responses_are", {form: _FORMS[form] for form in forms})

    def _reads_as_counts(self) -> bool:
        """Mortality may have a standard error beside it too."""
        try:
            return words.role_of(self.label)[0] == "responses" and bool(self._read_as(self._form()))
        except InputError:
            return False

    def _form(self) -> str:
        outcomes, n = set(self._outcomes.values()), self._n
        is_words = not any(looks_numeric(cell) or cell[0].isdigit() for cell in self._outcomes)
        is_percent = self._is_signed or words.mentions(self.label, words.PERCENT)
        if self.choices.counted is not None and not is_percent:
            return "outcomes"
        if n is None and "non-responders" in self.beside:
            return "percent" if is_percent else "counts"
        if n is None:
            return "outcomes" if is_words or self._is_two_valued() else self._without_subjects(is_percent)
        if self.choices.responses is None and len(outcomes) > 2 and words.DERIVED.search(self.label):
            raise InputError(
                f"The column {quoted(self.values.name)} looks worked out from the counts, and the model "
                "needs the counts themselves. If it does count subjects, choose it as the responses."
            )
        if self.choices.responses is None and len(outcomes) > 2 and words.is_measurement(self.label):
            cause = f"looks like a measurement, though {quoted(n.name)} suggests yes/no outcomes."
            raise self._ask(cause, [MEASUREMENTS, "percent" if is_percent else "counts"])
        if is_percent:  # a spreadsheet may have written 35% as 0.35
            return self._only_reading(["percent", "proportion"], ["percent"])
        if words.mentions(self.label, words.PROPORTION):
            return "proportion"
        if is_words or outcomes <= {"0", "1"}:
            return self._outcomes_beside(n, is_words)
        if words.mentions(self.label, words.RATE):  # "mortality" may be any of these
            return self._only_reading(["counts", "percent", "proportion"], RESPONSE_FORMS)
        return self._only_reading(["counts", "proportion"], ["counts"])

    def _is_two_valued(self) -> bool:
        """A stray among zeros and ones is a slip, and does not make them measurements."""
        tally = Counter(map(self._outcomes.__getitem__, self.values.cells))
        is_coded = len(tally) <= 2 and all(map(str.isalnum, tally))
        return is_coded or 5 * (tally["0"] + tally["1"]) >= 4 * tally.total()

    def _without_subjects(self, is_percent: bool) -> str:
        """Numbers with no subjects beside them are measurements, unless they could be counts or shares."""
        numbers = self.values.numbers()
        if numbers.min() < 0:
            return MEASUREMENTS
        if not is_percent and not (numbers % 1).any():
            self._ask_for_subjects(f"{quoted(self.values.name)} holds whole numbers.")
            raise self._ask("holds whole numbers, and yes/no outcomes need totals.", [MEASUREMENTS, "counts"])
        if numbers.max() <= (100 if is_percent else 1) and not words.is_measurement(self.label):
            cause = "holds shares, and yes/no outcomes need totals."
            raise self._ask(cause, [MEASUREMENTS, "percent" if is_percent else "proportion"])
        return MEASUREMENTS

    def _ask_for_subjects(self, cause: str) -> None:
        if self.spare and self.choices.n is None:
            asked = question(
                self.values.sheet, "n", f"{cause} They may be measurements, or counts.", self.spare
            )
            counts = [replace(each, label=f"counts, beside {each.label}") for each in asked.answers[:-1]]
            raise ChoiceNeeded(
                str(asked), "n", [Answer("responses_are", MEASUREMENTS, MEASUREMENTS), *counts]
            )

    def _outcomes_beside(self, n: Variable, is_words: bool) -> str:
        """Beside a column of subjects, 0 and 1 are small counts, or outcomes with their frequencies."""
        sheet, is_frequency = n.sheet, words.mentions(n.name, words.FREQUENCY)
        if self.choices.n is None and not self.n_is_given:
            counts = n.counts() if is_frequency or words.role_of(n.name)[1] == words.PLAIN else np.zeros(1)
            is_serial = len(counts) > 3 and ((np.diff(counts) > 0).all() or sheet.is_serial(n.column))
            if is_serial or (counts.min() == 0 and counts.max() <= 1):  # as "total cholesterol" or "treated"
                cause = f"The responses look like one outcome a subject, so {quoted(n.name)} may count none."
                raise question(sheet, "n", cause, [n.column])
        if is_words or is_frequency:
            return "outcomes"
        trials = list(zip(*(each.cells for each in self.trial), strict=True))
        if n.counts().max() > 1 and len(set(zip(trials, self.values.cells, strict=True))) > len(set(trials)):
            raise self._ask("holds only 0 and 1.", ["counts", "outcomes"])
        return "counts"

    def _only_reading(self, possible: Sequence[str], named: Sequence[str]) -> str:
        """The one form that gives whole counts, if the heading names it. With none, the first says why."""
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
        if not forms and (self.values.numbers() % 1).any():
            message = f"{faults[0]} Or say that these are measurements, and not yes/no outcomes."
            raise ChoiceNeeded(message, "responses_are", [MEASUREMENTS])
        if not forms:
            raise faults[0]
        if len(forms) > 1 or forms[0] not in named:
            raise self._ask("can be read in two ways.", forms if len(forms) > 1 else [*forms, *named])
        return forms[0]

    def _read_as(self, form: str) -> Responses:
        if form == MEASUREMENTS:
            return self._measurements()
        if form == "outcomes":
            return self._from_outcomes()
        if form == "counts" and (self._n or "non-responders" in self.beside):
            responses = self.values.counts() + self._sum("responders")
            if self._n:
                return self._out_of(responses, self._n.counts(), self._n.sheet.label(self._n.column))
            return Responses(responses + self._sum("non-responders"), responses, "counts")
        if self._n:
            return self._from_shares(form, self._n.counts())
        self._ask_for_subjects(f"The numbers in {quoted(self.values.name)} have no totals.")
        raise InputError(
            "Yes/no outcomes need the number of subjects, since 7 of 20 says far less than 700 of 2,000. "
            "Add a column n."
        )

    def _sum(self, role: str) -> Array:
        return sum((each.counts() for each in self.beside.get(role, [])), np.zeros(1))

    def _out_of(self, responses: Array, n: Array, name: str) -> Responses:
        """Experiments use much the same number at each dose, so non-responders mirror the responses."""
        role = words.role_of(name)[0]
        evens_out = len(n) > (3 if role == "n" else 2) and (n + responses).std() < n.std() / 2
        is_odd = role == "responses" or words.are_opposites(self.label, name)
        is_odd |= role != "n" and bool((responses > n).any())
        if (evens_out or is_odd) and not (self.choices.n_counts or self.n_is_given):
            raise ChoiceNeeded(
                f"Beside {quoted(self.values.name)}, the numbers in {quoted(name)} can be read in two ways. "
                "Choose whom they count: all the subjects, or only the non-responders.",
                "n_counts",
                {"subjects": "all the subjects", "non-responders": "only the non-responders"},
            )
        k = (responses > n).argmax()
        self.values.refuse(
            responses > n,
            f"so it has more responses ({responses[k]:.0f}) than subjects ({n[k]:.0f}). Correct it, or check "
            "that the columns are the right way round. Write percentages with %.",
        )
        return Responses(n, responses, "counts")

    def _measurements(self) -> Responses:
        values = self.values.numbers()
        if not (self._spread and self._n):
            return Responses(np.ones(len(values)), values, MEASUREMENTS)
        spread, n = self.beside[self._spread][0], self._n.counts()
        sd = spread.numbers() * (np.sqrt(n) if self._spread == "sem" else 1)
        spread.refuse(sd < 0, "which cannot be negative. Correct it.")
        spread.refuse((sd > 0) & (n == 1), "but its n is 1, and one value has no scatter. Correct it.")
        return Responses(n, values, MEASUREMENTS, sd)

    def _from_shares(self, form: str, n: Array) -> Responses:
        percent = self.values.numbers() * (100 if form == "proportion" and not self._is_signed else 1)
        self.values.refuse((percent < 0) | (percent > 100), "which is not between 0 and 100%.")
        responses = np.round(percent * n / 100)
        # A share may be off by its own rounding: 33% of 3 is 1, but 35% of 10 is no count at all.
        slack = np.select([np.abs(np.round(percent, d) - percent) < 1e-9 for d in (0, 1)], [1, 0.1], 0.01)
        wrong = np.abs(100 * responses - percent * n) > 0.999 * slack * n
        share = f"{percent[wrong.argmax()]:g}% of {n[wrong.argmax()]:.0f} subjects"
        self.values.refuse(wrong, f"and {share} is not a whole number. Give the counts themselves.")
        shares = "percentages" if form == "percent" else "proportions"
        return Responses(n, responses, f"{shares}, turned into the nearest counts")

    def _from_outcomes(self) -> Responses:
        yes = self._counted()
        responded = np.array([self._outcomes[cell] in yes for cell in self.values.cells], dtype=float)
        n = self._n.counts() if self._n else np.ones(len(responded))
        spellings = {outcome: cell for cell, outcome in self._outcomes.items() if outcome in yes}
        counted = " or ".join(map(quoted, spellings.values())) or "none"
        return Responses(n, n * responded, f"outcomes, of which {counted} counts as a response")

    def _counted(self) -> frozenset[str]:
        spelling = {outcome: cell for cell, outcome in self._outcomes.items()}
        outcomes, counted = set(spelling), self.choices.counted
        for yes, no in words.OUTCOMES:
            if outcomes <= yes | no and (counted is None or _outcome(counted) in yes | no):
                return no if counted is not None and _outcome(counted) in no else yes
        if len(outcomes) > 2:
            each = [self._outcomes[cell] for cell in self.values.cells]
            tally = Counter(each)
            known = max(
                (yes | no for yes, no in words.OUTCOMES), key=lambda pair: sum(tally[w] for w in pair)
            )
            usual = known if known & outcomes else {value for value, _ in tally.most_common(2)}
            fault = "which is not a yes or a no. Use two outcomes only, such as 0 and 1, or alive and dead."
            self.values.refuse(np.array([outcome not in usual for outcome in each]), fault)
        if counted is not None and _outcome(counted) in outcomes:
            return frozenset([_outcome(counted)])
        raise ChoiceNeeded(
            f"The column {quoted(self.values.name)} holds {' and '.join(map(quoted, spelling.values()))}, "
            "one outcome a subject. Choose the outcome that counts as a response.",
            "counted",
            spelling.values(),
        )


def _outcome(cell: str) -> str:
    value = parse_number(cell.replace(",", "."))
    return re.sub(r"(?<=\w)[\s_-]+(?=\w)", "", cell.casefold()) if value is None else f"{value:.15g}"
