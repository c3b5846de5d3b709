"""Which columns hold the responses and what goes with them, as headings suggest and the numbers allow."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcmc_lab.readers.doses import words
from mcmc_lab.readers.doses.choices import ALL, MEASUREMENTS, Choices
from mcmc_lab.readers.doses.columns import by_heading, is_dose_again, named, question, without_copies
from mcmc_lab.readers.doses.sheet import Sheet
from mcmc_lab.readers.doses.side_by_side import are_curves, replicate_sets, summaries
from mcmc_lab.readers.roles import UNUSED
from mcmc_lab.readers.table import ChoiceNeeded


@dataclass(frozen=True)
class Suggestion:
    """The roles of the columns that hold values. `roles` starts as those given, and is filled in."""

    sheet: Sheet
    choices: Choices
    dose: int
    roles: dict[int, str]

    def complete(self) -> None:
        sheet, roles = self.sheet, self.roles
        n = self._having("n") or ([] if self.choices.n else self._subjects())
        spreads = self._having("sd", "sem") or self._free_named("sd") or self._free_named("sem")
        responses = self._responses(n, spreads)
        roles |= dict.fromkeys(responses, "responses")
        n = [j for j in n if j not in responses]
        if len(responses) == 1 and len(n := without_copies(sheet, n)) > 1:
            n = [j for j in n if sheet.headings[j][:-1] == sheet.headings[responses[0]][:-1]] or n
            if len(n) > 1:
                raise question(sheet, "n", "Several columns could be meant.", n)
        if n and not self._having("n") and _is_per_batch(sheet, n[0]):
            cause = f"{sheet.names(n[:1])} may count only some of a row's subjects. If so, add their total."
            raise question(sheet, "n", cause, n)
        roles |= dict.fromkeys(n, "n")
        if n and not self._having("sd", "sem"):
            self._add_spreads(responses, n, spreads)
        elif not (n or self.choices.n or self._is_measured):
            living = self._opposites(responses, self._free)
            roles |= dict.fromkeys(living if len(living) == len(responses) else [], "non-responders")

    def _having(self, *roles: str) -> list[int]:
        return sorted(j for j, role in self.roles.items() if role in roles)

    @property
    def _free(self) -> list[int]:
        return [j for j in self.sheet.columns if j not in self.roles]

    def _free_named(self, role: str) -> list[int]:
        return named(self.sheet, role, filter(self.sheet.is_numeric, self._free))

    @property
    def _is_measured(self) -> bool:
        return self.choices.responses_are == MEASUREMENTS

    @cached_property
    def _sets(self) -> dict[int, tuple[str, ...]]:
        return replicate_sets(self.sheet)

    def _trend(self, j: int) -> int:
        """1 or -1 if the column clearly rises or falls with the dose, and otherwise 0."""
        values = self.sheet.values(j)
        is_clear = len(values) > 3 and np.ptp(values) > 0.3 * values.max()
        return self.sheet.trend(j, self.sheet.numbers[self.dose]) if is_clear else 0

    def _subjects(self) -> list[int]:
        """A column headed "Treated" may be a curve. Numbers of subjects do not follow the dose."""
        sheet = self.sheet

        def may_count(j: int) -> bool:
            if len(set(sheet.values(j))) > 4 and sheet.is_serial(j):  # "N" may number the rows
                return False
            if words.words_of(sheet.label(j)) in (["n"], ["total"]):
                return sheet.is_whole(j) or not self._is_measured
            return not (self._trend(j) or 2 * np.count_nonzero(sheet.values(j) % 1) > len(sheet.values(j)))

        return named(sheet, "n", filter(may_count, (j for j in self._free if sheet.hint(j) == "n")))

    def _opposites(self, responses: list[int], columns: list[int]) -> list[int]:
        """Those of the columns that count the subjects who gave none of these responses."""
        sheet = self.sheet

        def are_opposites(j: int, k: int) -> bool:
            are_named = words.are_opposites(sheet.label(j), sheet.label(k))
            return are_named and sheet.is_whole(j) and self._trend(j) * self._trend(k) <= 0

        living = [k for k in columns if sheet.hint(k) == "non-responders" or sheet.label(k).lower() == "no"]
        return [k for k in living if sheet.is_whole(k) and any(are_opposites(j, k) for j in responses)]

    def _may_respond(self, j: int) -> bool:
        """Whether the column holds numbers that are neither labels nor the doses over again."""
        sheet = self.sheet
        has_twin = sheet.headings[j] in (*sheet.headings[j - 1 : j], *sheet.headings[j + 1 : j + 2])
        labels = sheet.label(j), sheet.label(self.dose)
        are_doses = {words.role_of(label) for label in labels} == {("dose", words.PLAIN)}
        if are_doses and "dose" not in map(
            sheet.hint, {j - 1, j + 1} & set(sheet.columns)
        ):  # another curve's
            return False
        if j in self._sets and len(sheet.values(j)) and (has_twin or sheet.hint(j) not in ("sd", "sem")):
            return not is_dose_again(sheet, self.dose, j)
        is_label = sheet.is_serial(j) or (sheet.is_whole(j) and words.is_bookkeeping(sheet.headings[j][-1]))
        is_other = sheet.hint(j) in ("sd", "sem") or is_dose_again(sheet, self.dose, j)
        return sheet.is_numeric(j) and not is_other and (sheet.hint(j) == "responses" or not is_label)

    def _responses(self, n: list[int], spreads: list[int]) -> list[int]:
        sheet, choices, given = self.sheet, self.choices, self._having("responses")
        if choices.responses and not choices.says("responses", ALL):
            return given
        free = [j for j in self._free if j not in n]
        values = list(filter(self._may_respond, free))
        living = self._opposites(values + given, values)
        values = [j for j in values if self._is_measured or j not in living]
        summing_up = summaries(sheet, sorted(values + given))
        values = [j for j in values if j in self._sets or j not in summing_up]
        sets = [j for j in values if j in self._sets]
        are_counts = bool(n) and not self._is_measured and all(map(sheet.is_whole, values))
        if choices.responses or (choices.side_by_side and len(given) < 2):
            return given + values or self._one_response(free, values, n)
        if len(sets + given) > 1 and sets and not (are_counts and len(n) == 1):
            return given + sets
        if given:
            return given
        if (
            not n
            and (self._is_measured or not any(map(sheet.is_whole, values)))
            and are_curves(sheet, self.dose, values)
        ):
            return values
        called = named(sheet, "responses", values)
        blocks = len(spreads) if n and spreads else len(n) or len(living)
        if blocks > 1 and blocks in (len(called), len(values)):
            return called if len(called) == blocks else values
        if n and not (spreads or are_counts or called) and len(values) == 2 * len(n):
            self._ask_of_spreads(
                *sorted([values[::2], values[1::2]], key=lambda js: -sheet.values(js[0]).std())
            )
        return self._one_response(free, values, n)

    def _one_response(self, free: list[int], values: list[int], n: list[int]) -> list[int]:
        """Responses go by the name of the effect ("pain-free"), so no list of words can hold them all."""
        sheet = self.sheet
        texts = [j for j in free if not sheet.is_numeric(j) and not words.is_bookkeeping(sheet.name(j))]
        unnamed = () if values else (None, "non-responders")
        texts = [j for j in texts if sheet.hint(j) in ("responses", *unnamed)]
        texts = [j for j in texts if not values or words.role_of(sheet.label(j))[1] != 2]
        found = without_copies(sheet, named(sheet, "responses", sorted(values + texts)))
        found = found or [j for j in values if words.mentions(sheet.label(j), words.MEAN) and len(values) < 3]
        if not found:
            # The day, or a few other numbers that recur, may follow the dose too.
            varied = [j for j in values if sheet.trend(j, sheet.numbers[self.dose])]
            varied = [j for j in varied if not self._is_measured or len(set(sheet.values(j))) > 2]
            found = varied if len(varied) == 1 and not texts else values or texts
            found = found or [j for j in n if j not in self.roles and len(set(sheet.values(j))) > 1]
            if len(found) == 1 and words.says_only(sheet.name(found[0]), words.COVARIATE):
                raise question(sheet, "responses", "No column is named responses.", found)
        if len(found) == 1 and sheet.header.rows:
            return found
        cause = "Several columns could be meant." if len(found) > 1 else "No column is named responses."
        raise question(sheet, "responses", cause, found or free)

    def _add_spreads(self, responses: list[int], n: list[int], spreads: list[int]) -> None:
        """An SD goes with a mean, and not with the replicates that it was worked out from."""
        sheet = self.sheet
        rest = [j for j in self._free if self._may_respond(j)]
        has_mean = any(words.mentions(sheet.label(j), words.MEAN) for j in rest)
        if not spreads and (self._is_measured or not all(map(sheet.is_whole, responses))):
            for others in by_heading(sheet, rest) if len(responses) == len(n) else ():
                if len(others) == len(responses):
                    self._ask_of_spreads(responses, others)
        elif len(spreads) == len(responses) and not has_mean:
            dose, sd = sheet.numbers[[self.dose, spreads[0]]]
            pairs = {pair for pair in zip(dose, sd, strict=True) if np.isfinite(pair[1])}
            if 2 * len(pairs) > len(dose):
                self.roles.update({j: sheet.hint(j) or UNUSED for j in spreads})

    def _ask_of_spreads(self, means: list[int], others: list[int]) -> None:
        sheet = self.sheet
        if all(sheet.values(j).min() >= 0 and "%" not in sheet.name(j) for j in others):
            raise ChoiceNeeded(
                f"{sheet.names(means)} may hold means, and {sheet.names(others)} the scatter of their "
                "replicates. Choose what the second holds.",
                "role",
                [
                    sheet.answer("standard deviations (SD)", (others, "sd")),
                    sheet.answer("standard errors (SEM)", (others, "sem")),
                    sheet.answer("more responses", (means + others, "responses")),
                    sheet.answer("something else, not used", (others, UNUSED)),
                ],
            )


def _is_per_batch(sheet: Sheet, n: int) -> bool:
    """As "n per tank" is, beside a column that counts the tanks."""
    per = re.search(r"(?:\bper |/ ?)([a-z]{3,})", sheet.name(n).casefold())
    others = " ".join(sheet.name(j).casefold() for j in sheet.columns if j != n)
    return bool(per and re.search(rf"\b{per[1]}\w*s\b", others))
