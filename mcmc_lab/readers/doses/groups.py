"""Which columns of a dose table, if any, split it into groups with a curve each."""

from collections import defaultdict

from mcmc_core.base import InputError
from mcmc_lab.readers.doses.choices import NONE
from mcmc_lab.readers.doses.columns import ColumnFinder, question
from mcmc_lab.readers.doses.words import role_of
from mcmc_lab.readers.numbers import parse_number
from mcmc_lab.readers.table import ChoiceNeeded, quoted


def group_columns(finder: ColumnFinder, rows: list[int], used: list[int]) -> list[int]:
    """`used` are the columns that hold values, the dose first."""
    if finder.choices.group:
        return finder.chosen("group")
    table, names = finder.table, finder.header.names
    named = [j for j, name in enumerate(names) if j not in used and role_of(name)[0] == "group"]
    found = [j for j in named if _splits([(table.rows[i][j], table.rows[i][used[0]]) for i in rows])]
    found = [j for j in found if names[j].casefold() == "group"] or found
    if len(found) > 1:
        cause = "Several columns could split the table into groups, alone or together."
        raise question(finder.header, "group", cause, found)
    return found


def _splits(groups_and_doses: list[tuple[str, str]]) -> bool:
    """False for a column with one value, or one that only labels the doses (1, 2, 3, or placebo and drug)."""
    doses: dict[str, set[str]] = defaultdict(set)
    group = dose = ""
    for group_cell, dose_cell in groups_and_doses:  # merged cells leave all but their first row empty
        group, dose = group_cell or group, dose_cell or dose
        doses[group].add(dose)
    series = [levels for levels in doses.values() if len(levels) > 1]
    overlap = sum(map(len, doses.values())) > len(set().union(*doses.values()))
    # One dose of a reference drug is no point on the other drug's curve.
    apart = any(parse_number(min(levels).replace(",", ".")) for levels in doses.values() if len(levels) == 1)
    return len(series) > 1 or (len(series) == 1 and (overlap or apart))


def control_groups(dose: list[float], group: list[str] | None, row_numbers: list[int]) -> list[str]:
    """The groups that have dose 0 alone. Every other group needs two different doses."""
    if len(set(dose)) < 2:
        raise InputError(
            f"Every row from row {row_numbers[0]} on has the same dose, {dose[0]:g}. "
            "A curve needs at least two different doses."
        )
    levels: dict[str, set[float]] = defaultdict(set)
    for name, value in zip(group or (), dose, strict=False):
        levels[name].add(value)
    controls = [name for name, values in levels.items() if values == {0} and min(dose) == 0]
    for name, values in levels.items():
        if group and len(values) < 2 and name not in controls:
            raise ChoiceNeeded(
                f"The group {quoted(name)} (row {row_numbers[group.index(name)]}) has a single dose level, "
                "and a curve needs two. Check its spelling, or choose no group column.",
                "group",
                [NONE],
            )
    return controls
