"""Replicates side by side in columns, as Prism keeps them, turned into one row a value."""

import re
from dataclasses import dataclass, replace

from mcmc_lab.readers.doses.choices import MEASUREMENTS, NONE, SIDE_BY_SIDE
from mcmc_lab.readers.doses.columns import ColumnFinder
from mcmc_lab.readers.doses.header import ROW_NAME, Header
from mcmc_lab.readers.doses.words import (
    PERCENT,
    PLAIN,
    is_bookkeeping,
    is_measurement,
    is_summary,
    role_of,
    words_of,
)
from mcmc_lab.readers.numbers import is_missing, looks_numeric
from mcmc_lab.readers.table import ChoiceNeeded, Table, check_rows, listed

_NUMBERED = re.compile(r"(.*?)(?:(?<![a-z])(rep|replicate|[ry]))?[\s_.:#-]*(\d{1,3})", re.IGNORECASE)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Stacked(Table):
    """The last two columns are new: a value's group, and the value."""

    origins: list[int]  # for each row, the number of the file's column that its value came from

    def place(self, row: int, column: int) -> str:
        number = self.column_numbers[column] or self.origins[row]
        return f"Row {self.row_numbers[row]}, column {number}"


def response_columns(finder: ColumnFinder, rows: list[int]) -> dict[int, str]:
    """Each column of responses with its group's name, or nothing if the table has one such column."""
    names, choices, chosen = finder.header.names, finder.choices, finder.chosen("responses")
    if len(chosen) == 1:
        return {}
    placed = [finder.dose(), *finder.chosen("n"), *finder.chosen("group")]
    measured = choices.responses_are == MEASUREMENTS
    free = [j for j, name in enumerate(names) if j not in placed and not _has_own_role(name, measured)]
    columns = sorted(chosen) or finder.numeric(rows, free)
    if not chosen and len(columns) < 2:
        return {}
    sets = _replicate_sets(finder, columns)
    if choices.side_by_side == "replicates":
        return dict.fromkeys(columns, "")
    if sets and (choices.side_by_side is None or len(set(sets.values())) > 1):
        # Beside a column of subjects, it is unclear whether that counts one replicate or all.
        return sets if choices.responses or measured or not (finder.named("n") or choices.n) else {}
    if choices.side_by_side == "groups":
        return {j: names[j] for j in columns}
    if choices.responses:
        raise ChoiceNeeded(
            f"Choose what the columns {listed([names[j] for j in columns])} are: replicates of one curve, or "
            "groups with a curve each.",
            "side_by_side",
            SIDE_BY_SIDE,
        )
    return {}


def _has_own_role(name: str, measured: bool) -> bool:
    """Among measurements, "treated" is a series like any other, and counts no subjects."""
    is_n = name.casefold() == "n" if measured else role_of(name) == ("n", PLAIN)
    return is_n or role_of(name)[0] == "dose" or is_summary(name) or name == ROW_NAME


def _replicate_sets(finder: ColumnFinder, columns: list[int]) -> dict[int, str]:
    """Each column's group, if the headers mark all as replicates: repeated, merged or numbered from 1."""
    table, row = finder.table, finder.header.row
    if row < 0:
        return {}
    above = table.rows[row - 1] if row and not table.rows[row - 1][0][:1].isdigit() else None
    sets: dict[str, list[tuple[int, str]]] = {}
    top = name = ""
    for j in columns:
        top, name = (above and above[j]) or top, table.rows[row][j] or name
        sets.setdefault(top, []).append((j, name))
    groups: dict[int, str] = {}
    for top, headed in sets.items():
        found = _by_repeats(headed) or _by_numbers(headed, is_titled=len(sets) > 1)
        if not found:
            return {}
        groups |= {j: f"{top} {stem}".strip() if len(sets) > 1 else stem for j, stem in found.items()}
    return groups


def _by_repeats(headed: list[tuple[int, str]]) -> dict[int, str]:
    names = [name for _, name in headed]
    is_repeated = all(name and names.count(name) > 1 for name in names)
    # "rep 1, rep 2, rep 1, rep 2" are two groups whose names are missing.
    return dict(headed) if is_repeated and names == sorted(names, key=names.index) else {}


def _by_numbers(headed: list[tuple[int, str]], *, is_titled: bool) -> dict[int, str]:
    """ "A 1, A 2, B 1, B 2" are two groups. On their own, "drug 1, drug 2" need not be replicates."""
    stems: dict[int, str] = {}
    numbers: dict[str, list[int]] = {}
    for j, name in headed:
        if not (match := _NUMBERED.fullmatch(re.sub(r"\s*[(\[].*[)\]]$", "", name[:200]))):
            return {}
        stems[j] = match[1].strip(" _.:#-")
        numbers.setdefault(stems[j], []).append(int(match[3]))
    if any(len(each) < 2 or sorted(each) != list(range(1, len(each) + 1)) for each in numbers.values()):
        return {}
    stem, *others = numbers
    says_so = bool(match and match[2]) or not stem or is_bookkeeping(stem) or _names_response(stem)
    return stems if others or is_titled or says_so else {}


def _names_response(name: str) -> bool:
    return role_of(name)[0] in ("responses", "others") or is_measurement(name)


def stacked(finder: ColumnFinder, rows: list[int], groups: dict[int, str]) -> tuple[ColumnFinder, list[str]]:
    """A finder for the table in long form, every row of which holds data; and notes on how it was made."""
    table, names, choices = finder.table, finder.header.names, finder.choices
    notes = [f"Responses side by side: {listed([names[j] for j in groups])}."]
    if (
        not any(looks_numeric(table.rows[rows[0]][j]) for j in groups)
        and not table.rows[rows[0]][finder.dose()]
    ):
        notes.append(f"Row {table.row_numbers[rows[0]]} was read as part of the header.")
        rows = rows[1:]
    check_rows(len(rows) * len(groups))
    kept = [j for j in range(len(names)) if j not in groups]
    values = [(i, j) for i in rows for j in groups if not is_missing(table.rows[i][j])]
    if gaps := len(rows) * len(groups) - len(values):
        i, j = next((i, j) for i in rows for j in groups if is_missing(table.rows[i][j]))
        notes.append(f"Cells with no value: {gaps:,}, the first in {table.place(i, j).lower()}.")
    long = _Stacked(
        rows=[[*(table.rows[i][k] for k in kept), groups[j], table.rows[i][j]] for i, j in values],
        row_numbers=[table.row_numbers[i] for i, _ in values],
        widths=[len(kept) + 2] * len(values),
        column_numbers=[*(table.column_numbers[k] for k in kept), 0, 0],
        origins=[table.column_numbers[j] for _, j in values],
        delimiter=table.delimiter,
        sheet=table.sheet,
    )
    heading, response = (
        _unlike(name, [names[k] for k in kept]) for name in ("heading", _name(names, groups))
    )
    group = choices.columns("group")
    if len(set(groups.values())) > 1 and NONE not in map(str.casefold, group):
        group = (heading, *group)
    choices = replace(choices, dose=names[finder.dose()], responses=response, group=group or None)
    return ColumnFinder(long, Header(-1, (*(names[k] for k in kept), heading, response)), choices), notes


def _name(names: tuple[str, ...], groups: dict[int, str]) -> str:
    """What the stacked values are called. A per cent sign in their headers must not get lost."""
    stem, *others = set(groups.values())
    name = stem if not others and _names_response(stem) else "response"
    is_percent = any(PERCENT.intersection(words_of(names[j])) for j in groups)
    return f"{name} (%)" if is_percent and PERCENT.isdisjoint(words_of(name)) else name


def _unlike(name: str, taken: list[str]) -> str:
    return f"{name}, side by side" if name.casefold() in map(str.casefold, taken) else name
