"""Which column of a dose table is which: as the user chose, or else as its header names it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from mcmc_core.base import InputError
from mcmc_lab.readers.doses.choices import ALL, MEASUREMENTS, NONE, Choices
from mcmc_lab.readers.doses.header import Header
from mcmc_lab.readers.doses.words import PLAIN, is_bookkeeping, is_covariate, role_of
from mcmc_lab.readers.numbers import is_missing, looks_numeric
from mcmc_lab.readers.table import ChoiceNeeded, Table, listed, quoted

_CONTENTS = {
    "dose": "the doses",
    "n": "the numbers of subjects",
    "responses": "the responses",
    "group": "the groups",
}
_SAMPLE_ROWS = 200  # enough to tell what kind of column it is


@dataclass(frozen=True, kw_only=True)
class Columns:
    dose: int
    responses: int
    n: int | None  # the subjects, or those of them who did not respond

    @property
    def used(self) -> list[int]:
        return [j for j in (self.dose, self.n, self.responses) if j is not None]


@dataclass(frozen=True)
class ColumnFinder:
    table: Table
    header: Header
    choices: Choices

    def dose(self) -> int:
        if len(self.header.names) < 2:
            raise InputError(
                "The table has one column. It needs dose, n and responses, or dose and response, "
                "parted by commas, semicolons or tabs."
            )
        if (dose := self._find("dose")) is None:
            cause = "No column is named dose." if self.header.row >= 0 else "The table has no header row."
            raise question(self.header, "dose", cause)
        return dose

    def columns(self, rows: list[int]) -> Columns:
        names, dose = self.header.names, self.dose()
        n = None if self.choices.responses_are == MEASUREMENTS else self._find("n")
        responses = self._find("responses")
        rest = [j for j in range(len(names)) if j not in (*self._taken(), dose, n, responses)]
        living = found[0] if len(found := self.named("others")) == 1 else None
        if responses is None:
            responses = self._unnamed_responses(rows, rest, n, living)
        if responses is None and n is not None and not (self.choices.n or self.numeric(rows, rest)):
            varies = len(set(self.table.cells(rows, n))) > 1
            responses, n = (n, None) if varies else (None, n)  # as in "dose, count"
        if responses is None:
            raise self.which_responses("No column is named responses.", rows, rest)
        if self.choices.n is None and n is not None and self._is_share_of_subjects(n, rest):
            cause = f"{quoted(names[n])} may count only some of the subjects in a row."
            raise question(self.header, "n", f"{cause} If so, add a column with all of them.", [n])
        if n is None and self.choices.n is None and self.choices.responses_are != MEASUREMENTS:
            opposite = [j for j in rest if j != responses and are_opposites(names[responses], names[j])]
            n = opposite[0] if len(opposite) == 1 and self.numeric(rows, [responses]) else None
        return Columns(dose=dose, responses=responses, n=n)

    def chosen(self, role: str) -> list[int]:
        """The columns that the user gave for this role."""
        found = []
        for given in self.choices.columns(role):
            wanted = given.strip().casefold()
            matches = [j for j, name in enumerate(self.header.names) if name.casefold() == wanted]
            matches += [j for j, number in enumerate(self.table.column_numbers) if str(number) == wanted]
            if not matches and wanted != {"n": NONE, "group": NONE, "responses": ALL}.get(role):
                raise question(self.header, role, f"There is no column {quoted(given)}.")
            found += matches[:1]
        return list(dict.fromkeys(found))

    def named(self, role: str) -> list[int]:
        """The columns whose headers name this role most plainly, without mere copies."""
        taken = self._taken()
        roles = {j: role_of(name) for j, name in enumerate(self.header.names) if j not in taken}
        plainness = {j: rank for j, (named, rank) in roles.items() if named == role}
        best = [j for j, rank in plainness.items() if rank == max(plainness.values())]
        data = self.table.rows[self.header.row + 1 :] if len(best) > 1 else []
        return best[:1] + [j for j in best[1:] if any(row[j] != row[best[0]] for row in data)]

    def numeric(self, rows: list[int], columns: Iterable[int]) -> list[int]:
        """Those of these columns that hold mostly numbers."""

        def is_numeric(j: int) -> bool:
            cells = [cell for i in rows[:_SAMPLE_ROWS] if not is_missing(cell := self.table.rows[i][j])]
            return 2 * sum(map(looks_numeric, cells)) > len(cells)

        return list(filter(is_numeric, columns))

    def which_responses(self, cause: str, rows: list[int], columns: list[int]) -> ChoiceNeeded:
        asked = question(self.header, "responses", cause, columns)
        if len(self.numeric(rows, columns)) < 2:
            return asked
        message = f"{asked} For replicates or groups side by side, choose several, or {ALL}."
        return ChoiceNeeded(message, "responses", [ALL, *asked.options])

    def _taken(self) -> list[int]:
        taken = [j for role in _CONTENTS for j in self.chosen(role)]
        if len(set(taken)) < len(taken):
            twice = self.header.names[max(taken, key=taken.count)]
            raise InputError(f"The column {quoted(twice)} is chosen for two purposes. Choose it for one.")
        return taken

    def _find(self, role: str) -> int | None:
        found = self.chosen(role) if self.choices.columns(role) else self.named(role)
        if len(found) > 1:
            cause, rows = "Several columns could be meant.", range(self.header.row + 1, len(self.table.rows))
            if role == "responses":
                raise self.which_responses(cause, list(rows[:_SAMPLE_ROWS]), found)
            raise question(self.header, role, cause, found)
        return found[0] if found else None

    def _unnamed_responses(
        self, rows: list[int], rest: list[int], n: int | None, living: int | None
    ) -> int | None:
        """Responses go by the name of the effect ("pain-free"), so no list of words can hold them all."""
        names = self.header.names
        left = [j for j in rest if role_of(names[j])[0] is None and not is_bookkeeping(names[j])]
        if living is not None:
            dead = (j for j in left if n is not None and self._add_up(rows, [j, living], n))
            return next(dead, living)
        if not left and n is None:  # a measurement may be headed "treated" or "drug A"
            left = self.numeric(rows, [j for j in rest if role_of(names[j])[0] in ("n", "group")])
        is_alone = len(left) == 1 and self.header.row >= 0
        return left[0] if is_alone and not is_covariate(names[left[0]]) else None

    def _add_up(self, rows: list[int], parts: list[int], total: int) -> bool:
        """Whether they do in most rows, so that one slip does not change which column is read."""
        cells = [[self.table.rows[i][j] for j in (total, *parts)] for i in rows[:_SAMPLE_ROWS]]
        counts = [list(map(float, row)) for row in cells if all(map(str.isdecimal, row))]
        return 2 * sum(whole == sum(each) for whole, *each in counts) > len(counts)

    def _is_share_of_subjects(self, n: int, rest: list[int]) -> bool:
        """As "n per tank" is, beside a column that counts the tanks."""
        names = [name.casefold() for name in self.header.names]
        per = re.search(r"(?:\bper |/ ?)([a-z]{3,})", names[n])
        return per is not None and any(re.search(rf"\b{per[1]}\w*s\b", names[j]) for j in rest)


def are_opposites(responses: str, other: str) -> bool:
    """With "dead (48 h)", "alive (48 h)" gives the subjects. "Alive (0 h)" and "survival time" do not."""
    if (responses.casefold(), other.casefold()) == ("yes", "no"):
        return True
    when = re.findall(r"\d+|start|initial", other.casefold())
    is_named = role_of(other) == ("others", PLAIN) and role_of(responses)[0] != "others"
    return is_named and (not when or when == re.findall(r"\d+", responses))


def question(header: Header, role: str, cause: str, columns: list[int] | None = None) -> ChoiceNeeded:
    names = header.names if columns is None else [header.names[j] for j in columns]
    offered = listed(names, 12) + (f", or {NONE}" if role in ("n", "group") else "")
    contents = _CONTENTS[role]
    ask = f"Choose the column that holds {contents}: {offered}." if names else f"Add a column for {contents}."
    return ChoiceNeeded(f"{cause} {ask}", role, [*names, NONE] if role in ("n", "group") else names)
