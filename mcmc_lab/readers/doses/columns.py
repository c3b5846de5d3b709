"""A role for each column: as the user chose, or else as its heading suggests and its numbers allow."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcmc_core.base import InputError
from mcmc_lab.readers.doses import words
from mcmc_lab.readers.doses.choices import ALL, MEASUREMENTS, NONE, ROLES, THIRD_OUTCOME, Choices
from mcmc_lab.readers.doses.dose_column import is_dilution_series, rough_dose
from mcmc_lab.readers.doses.sheet import Sheet, correlation
from mcmc_lab.readers.doses.side_by_side import replicate_sets, summaries
from mcmc_lab.readers.roles import UNUSED, Answer
from mcmc_lab.readers.table import ChoiceNeeded, quoted

_CONTENTS = {"dose": "doses", "n": "numbers of subjects", "responses": "responses", "group": "groups"}
_NO_COLUMN = {"n": NONE, "group": NONE, "responses": ALL}


def question(sheet: Sheet, role: str, cause: str, columns: Iterable[int] | None = None) -> ChoiceNeeded:
    columns = list(sheet.columns if columns is None else columns)
    if not columns:
        return ChoiceNeeded(f"{cause} Add a column for the {_CONTENTS[role]}.", role, [])
    message = f"{cause} Choose the column that holds the {_CONTENTS[role]}: {sheet.names(columns)}."
    answers = [Answer(role, name, name) for name in (sheet.header.names[j] for j in columns)]
    if role != "dose" and all(len(alike) > 1 for alike in _by_heading(sheet, columns)):  # one in each group
        answers[:0] = [
            sheet.answer(f"each {quoted(sheet.headings[alike[0]][-1])}: {ROLES[each]}", (alike, each))
            for alike in _by_heading(sheet, columns)
            for each in (("n", "non-responders") if role == "n" else (role,))
        ]
    elif role == "responses" and sum(map(sheet.is_numeric, columns)) > 1:
        answers.insert(0, Answer(role, ALL, "all, side by side"))
    return ChoiceNeeded(
        message, role, answers + [Answer(role, NONE, "no such column")] * (role in ("n", "group"))
    )


def _by_heading(sheet: Sheet, columns: list[int]) -> list[list[int]]:
    """The columns that have the same lowest heading."""
    alike = defaultdict(list)
    for j in columns:
        alike[sheet.headings[j][-1]].append(j)
    return list(alike.values())


def chosen_roles(sheet: Sheet, choices: Choices) -> dict[int, str]:
    """The columns that the user named for the dose, the subjects, the responses and the groups."""
    roles: dict[int, str] = {}
    for role in _CONTENTS:
        for given in choices.columns(role):
            wanted = given.strip().casefold()
            found = [
                j
                for j in sheet.columns
                if wanted in (sheet.header.names[j].casefold(), sheet.name(j).casefold())
            ]
            found += [j for j in sheet.columns if str(sheet.table.column_numbers[j]) == wanted]
            if not found and wanted != _NO_COLUMN.get(role):
                raise question(sheet, role, f"There is no column {quoted(given)}.")
            if found and roles.setdefault(found[0], role) != role:
                raise InputError(f"The column {quoted(given)} is chosen for two purposes. Choose it for one.")
    return roles


def _named(sheet: Sheet, role: str, columns: Iterable[int]) -> list[int]:
    """Those of the columns whose headings name this role most plainly."""
    plainness = {j: words.role_of(sheet.label(j))[1] for j in columns if sheet.hint(j) == role}
    return [j for j, rank in plainness.items() if rank == max(plainness.values())]


def _without_copies(sheet: Sheet, columns: list[int]) -> list[int]:
    cells = sheet.table.rows
    return columns[:1] + [
        j for j in columns[1:] if any(cells[i][j] != cells[i][columns[0]] for i in sheet.rows)
    ]


def dose_column(sheet: Sheet, given: dict[int, str]) -> int:
    if len(sheet.columns) < 2:
        raise InputError(
            "The table has one column. It needs dose, n and responses, or dose and response, "
            "parted by commas, semicolons or tabs."
        )
    found = [j for j, role in given.items() if role == "dose"]
    if not found:
        free = [j for j in sheet.columns if j not in given and sheet.header.own[j]]
        doses = {j: np.array([rough_dose(c) for c in sheet.table.cells(sheet.sample, j)]) for j in free}
        doses = {
            j: x[np.isfinite(x)] for j, x in doses.items() if 2 * np.isfinite(x).sum() > np.isnan(x).sum()
        }
        found = _without_copies(sheet, _named(sheet, "dose", doses))
        series = [j for j, x in doses.items() if is_dilution_series(x)]
        first = next(
            (j for j in doses if not sheet.is_serial(j) and not words.is_bookkeeping(sheet.name(j))), 0
        )
        is_plain = any(words.role_of(sheet.label(j))[1] == words.PLAIN or j in series for j in found)
        if not is_plain:  # as under "Agonist", beside a curve called "High dose"
            recur = [j for j in series if len(series) == 1 and 2 * len(set(doses[j])) <= len(doses[j])]
            found[:0] = [j for j in series if j in (first, *recur) and sheet.hint(j) in (None, "group")]
        found = found or [j for j in _named(sheet, "dose", free) if words.role_of(sheet.label(j))[1] != 2]
    if len(found) == 1:
        return found[0]
    cause = "No column is named dose." if sheet.header.rows else "The table has no header row."
    raise question(sheet, "dose", "Several columns could be meant." if found else cause, found or None)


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
        if len(responses) == 1 and len(n := _without_copies(sheet, n)) > 1:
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
            living = [k for k in self._free if any(self._are_opposites(j, k) for j in responses)]
            roles |= dict.fromkeys(living if len(living) == len(responses) else [], "non-responders")

    def _having(self, *roles: str) -> list[int]:
        return sorted(j for j, role in self.roles.items() if role in roles)

    @property
    def _free(self) -> list[int]:
        return [j for j in self.sheet.columns if j not in self.roles]

    def _free_named(self, role: str) -> list[int]:
        return _named(self.sheet, role, filter(self.sheet.is_numeric, self._free))

    @property
    def _is_measured(self) -> bool:
        return self.choices.responses_are == MEASUREMENTS

    @cached_property
    def _sets(self) -> dict[int, tuple[str, ...]]:
        return replicate_sets(self.sheet)

    def _trend(self, j: int) -> float:
        """1 or -1 if the column clearly rises or falls with the dose, and otherwise 0."""
        values, dose = self.sheet.values(j), self.sheet.numbers[self.dose]
        r = correlation(np.unique(dose, return_inverse=True)[1] + 0 * dose, self.sheet.numbers[j])
        return np.sign(r) if len(values) > 3 and abs(r) > 0.7 and np.ptp(values) > 0.3 * values.max() else 0

    def _subjects(self) -> list[int]:
        """A column headed "Treated" may be a curve. Numbers of subjects do not follow the dose."""
        sheet = self.sheet

        def may_count(j: int) -> bool:
            if words.words_of(sheet.label(j)) in (["n"], ["total"]):
                return sheet.is_whole(j) or not self._is_measured
            return not (self._trend(j) or 2 * np.count_nonzero(sheet.values(j) % 1) > len(sheet.values(j)))

        return _named(sheet, "n", filter(may_count, (j for j in self._free if sheet.hint(j) == "n")))

    def _are_opposites(self, j: int, k: int) -> bool:
        sheet = self.sheet
        are_counts = sheet.is_whole(j) and sheet.is_whole(k) and self._trend(j) * self._trend(k) <= 0
        return are_counts and words.are_opposites(sheet.label(j), sheet.label(k))

    def _may_respond(self, j: int) -> bool:
        """Whether the column holds numbers that are neither labels nor the doses over again."""
        sheet = self.sheet
        if j in self._sets and len(sheet.values(j)):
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
        living = [k for k in values if any(self._are_opposites(j, k) for j in values + given)]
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
        named = _named(sheet, "responses", values)
        blocks = len(spreads) if n and spreads else len(n) or len(living)
        if blocks > 1 and blocks in (len(named), len(values)):
            return named if len(named) == blocks else values
        if n and not (spreads or are_counts or named) and len(values) == 2 * len(n):
            self._ask_of_spreads(
                *sorted([values[::2], values[1::2]], key=lambda js: -np.ptp(sheet.values(js[0])))
            )
        return self._one_response(free, values, n)

    def _one_response(self, free: list[int], values: list[int], n: list[int]) -> list[int]:
        """Responses go by the name of the effect ("pain-free"), so no list of words can hold them all."""
        sheet = self.sheet
        texts = [j for j in free if not sheet.is_numeric(j) and not words.is_bookkeeping(sheet.name(j))]
        texts = [j for j in texts if sheet.hint(j) == "responses" or not (values or sheet.hint(j))]
        texts = [j for j in texts if not values or words.role_of(sheet.label(j))[1] != 2]
        found = _without_copies(sheet, _named(sheet, "responses", sorted(values + texts)))
        found = found or [j for j in values if words.mentions(sheet.label(j), words.MEAN) and len(values) < 3]
        if not found:
            # The day, or a few other numbers that recur, may follow the dose too.
            varied = [j for j in values if sheet.follows(j, sheet.numbers[self.dose])]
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
        if not spreads and (self._is_measured or not all(map(sheet.is_whole, responses))):
            for others in _by_heading(sheet, rest) if len(responses) == len(n) else ():
                if len(others) == len(responses):
                    self._ask_of_spreads(responses, others)
        elif len(spreads) == len(responses) and not any(
            words.mentions(sheet.label(j), words.MEAN) for j in rest
        ):
            dose, sd = sheet.numbers[[self.dose, spreads[0]]]
            pairs = {pair for pair in zip(dose, sd, strict=True) if np.isfinite(pair[1])}
            if 2 * len(pairs) > len(dose):
                self.roles.update({j: sheet.hint(j) or UNUSED for j in spreads})

    def _ask_of_spreads(self, means: list[int], others: list[int]) -> None:
        sheet = self.sheet
        if all(sheet.values(j).min() >= 0 and not re.search("%", sheet.name(j)) for j in others):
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
    return per is not None and any(
        re.search(rf"\b{per[1]}\w*s\b", sheet.name(j).casefold()) for j in sheet.columns if j != n
    )


def spare_counts(sheet: Sheet, unused: list[int]) -> list[int]:
    """The unused columns of whole numbers that are neither labels nor doses."""
    plain = [
        j
        for j in unused
        if sheet.hint(j) not in ("dose", "group") and not words.is_bookkeeping(sheet.name(j))
    ]
    return [
        j
        for j in plain
        if sheet.is_whole(j)
        and sheet.values(j).any()
        and not (sheet.is_serial(j) and np.ptp(sheet.values(j)))
    ]


def third_outcomes(sheet: Sheet, roles: dict[int, str], choice: str | None) -> dict[int, str]:
    """Where the dead and the living add up to different numbers, another column may hold the rest."""
    outcomes = [j for j, role in roles.items() if role in ("responses", "non-responders")]
    if len(outcomes) != 2 or roles[outcomes[0]] == roles[outcomes[1]] or "n" in roles.values():
        return {}
    n = np.nansum(sheet.numbers[outcomes], axis=0)
    spare = {
        j: np.nan_to_num(sheet.numbers[j])
        for j in spare_counts(sheet, [j for j in sheet.columns if j not in roles])
    }
    varied = [
        j for j, x in spare.items() if np.ptp(x) and np.ptp(n) and (x != n).any() and sheet.hint(j) != "n"
    ]
    third = [j for j in varied if (n + spare[j]).std() < n.std()] or [
        j for j in varied if "%" not in sheet.name(j)
    ]
    if third and not choice:
        raise ChoiceNeeded(
            f"{sheet.names(outcomes)} add up to different numbers of subjects, so {sheet.names(third)} "
            "may be a third outcome. Choose how those subjects count, or that the column stays unused.",
            "third_outcome",
            THIRD_OUTCOME,
        )
    return dict.fromkeys(third, choice or UNUSED)


def is_dose_again(sheet: Sheet, dose: int, j: int) -> bool:
    """Whether the column holds the doses in another unit, or their logarithms."""
    x, values = sheet.numbers[dose], sheet.numbers[j]
    logs = np.log(np.where(x > 0, x, np.nan))
    r = max(abs(correlation(x, values)), abs(correlation(logs, values)))
    is_named = words.role_of(sheet.label(j)) in (("dose", 1), ("dose", words.PLAIN))
    return r > 0.99 if is_named else r > 0.99999 and len(set(sheet.values(j))) > 4
