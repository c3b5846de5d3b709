"""What each row and column of a table was taken for, and how a user says otherwise.

Rows and columns go by their numbers in the file, counted from 1, as a spreadsheet shows them.
"""

import re
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from mcmc_core.base import InputError

UNUSED = "unused"
CODES = ("missing", "numbers")


@dataclass(frozen=True, kw_only=True)
class Overrides:
    """What the user has said about a table. Every reader takes these, and obeys them without a question."""

    role: Mapping[int, str] = field(default_factory=dict, hash=False)  # a column's number -> its role
    skip_rows: frozenset[int] = frozenset()
    codes: str | None = None  # one of CODES: what values such as -999 are

    def among(self, roles: Container[str]) -> "Overrides":
        """Without the roles that belong to another model, or that were edited out of this one."""
        return replace(self, role={number: role for number, role in self.role.items() if role in roles})

    def answered(self, setting: str, option: str) -> "Overrides":
        """With the answer to a question whose setting is one of these fields, written as its flag has it."""
        if setting == "role":
            return replace(self, role={**self.role, **_parse_roles(option)})
        if setting == "skip_rows":
            return replace(self, skip_rows=self.skip_rows | _parse_numbers(option))
        return replace(self, codes=option)


OVERRIDE_SETTINGS = ("role", "skip_rows", "codes")


@dataclass(frozen=True)
class Answer:
    """One way to settle a question. The command's flag is `--setting option`."""

    setting: str
    option: str
    label: str


def answered(settings: Mapping[str, Any], answer: Answer) -> dict[str, Any]:
    """A reader's keyword arguments, with the answer among them."""
    if answer.setting not in OVERRIDE_SETTINGS:
        return {**settings, answer.setting: answer.option}
    overrides = settings.get("overrides") or Overrides()
    return {**settings, "overrides": overrides.answered(answer.setting, answer.option)}


@dataclass(frozen=True)
class Column:
    number: int
    name: str
    role: str  # one of Roles.allowed
    detail: str = ""  # such as the group or the chain that the column belongs to


@dataclass(frozen=True, kw_only=True)
class Roles:
    header_rows: tuple[int, ...]
    columns: tuple[Column, ...]  # every column that holds anything, unused ones too
    allowed: Mapping[str, str] = field(hash=False)  # each role of this reader -> its label in plain words
    left_out: tuple[int, ...] = ()  # titles, totals, notes, and rows that the user left out


def _parse_roles(text: str) -> dict[int, str]:
    """From "3=chain" or "2-4,7=unused", or several such with spaces between them."""
    roles: dict[int, str] = {}
    for part in re.split(r"\s+(?=[\d,-]+=)", text.strip()):
        columns, _, role = part.partition("=")
        if not role:
            raise InputError("Give a role as a column's number, an equals sign and the role: 3=unused.")
        roles |= dict.fromkeys(_parse_numbers(columns), role)
    return roles


def _parse_numbers(text: str) -> frozenset[int]:
    """From "4,7-9"."""
    numbers: set[int] = set()
    for part in text.split(","):
        ends = part.strip().split("-")
        if len(ends) > 2 or not all(end.isdecimal() and len(end) < 8 for end in ends):
            raise InputError("Give rows and columns by their numbers in the file, such as 4 or 4,7-9.")
        numbers.update(range(min(map(int, ends)), max(map(int, ends)) + 1))
    return frozenset(numbers)


def spans(numbers: Iterable[int]) -> list[str]:
    """Rising numbers as flags take them: 4, 7, 8, 9 gives "4" and "7-9"."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return [str(first) if first == last else f"{first}-{last}" for first, last in runs]
