"""Which columns of a dose table, if any, split it into groups with a curve each."""

from collections import defaultdict
from collections.abc import Iterable
from unicodedata import normalize

from mcmc_core.base import Array, InputError
from mcmc_lab.readers.doses.choices import NONE, Choices
from mcmc_lab.readers.doses.columns import question
from mcmc_lab.readers.doses.sheet import Sheet, rough_number
from mcmc_lab.readers.roles import Answer, spans
from mcmc_lab.readers.table import ChoiceNeeded, quoted


def group_columns(sheet: Sheet, choices: Choices, dose: int, roles: dict[int, str]) -> list[int]:
    given = [j for j, role in roles.items() if role == "group"]
    if choices.group:
        return given
    found = [
        j
        for j in sheet.columns
        if j not in roles and sheet.hint(j) == "group" and _has_groups(sheet, j, dose)
    ]
    found = [j for j in found if sheet.name(j).casefold() == "group"] or found
    if len(found) > 1 and not given:
        raise question(sheet, "group", "Several columns could split the table, alone or together.", found)
    return given + found * (len(found) == 1)


def _has_groups(sheet: Sheet, column: int, dose_column: int) -> bool:
    pairs, group, dose = set(), "", ""
    for row in map(sheet.table.rows.__getitem__, sheet.rows):  # merged cells fill only their first row
        group, dose = row[column] or group, row[dose_column] or dose
        pairs.add((group, dose))
    is_label = not sheet.is_numeric(column) or 3 * len({group for group, _ in pairs}) <= 2 * len(pairs)
    return is_label and splits((group, rough_number(dose)) for group, dose in pairs)


def splits(labels_and_doses: Iterable[tuple[object, float]]) -> bool:
    """False for a column with one value, or one that only labels the doses (1, 2, 3, or placebo and drug)."""
    doses: dict[object, set[float]] = defaultdict(set)
    for label, dose in labels_and_doses:
        doses[label].add(dose)
    series = sum(len(levels) > 1 for levels in doses.values())
    overlap = sum(map(len, doses.values())) > len(set().union(*doses.values()))
    # One dose of a reference drug is no point on the other drug's curve.
    apart = any(min(levels) for levels in doses.values() if len(levels) == 1)
    return series > 1 or (series == 1 and (overlap or apart))


def group_names(parts: list[list[str]], letter_case: str | None) -> list[str]:
    """Each row's group, from its cell in each of the columns `parts`."""
    rows = list(zip(*parts, strict=True))
    names = {row: normalize("NFC", ", ".join(filter(None, row))) for row in dict.fromkeys(rows)}
    spellings: dict[str, str] = {}
    for row, name in names.items() if letter_case != "keep" else ():
        names[row] = spellings.setdefault(normalize("NFKC", name).casefold().rstrip("."), name)
        if names[row] != name and not letter_case:  # the genotypes Aa and aa do differ
            message = f"{quoted(names[row])} and {quoted(name)} may be one group, or two."
            raise ChoiceNeeded(message, "letter_case", {"ignore": "one group", "keep": "two groups"})
    return [names[row] for row in rows]


def control_groups(dose: Array, group: list[str] | None, row_numbers: list[int]) -> list[str]:
    """The groups that have dose 0 alone. Every other group needs two different doses."""
    if dose.min() == dose.max():
        raise InputError(
            f"Every row from row {row_numbers[0]} on has the same dose, {dose[0]:g}. "
            "A curve needs at least two different doses."
        )
    levels: dict[str, set[float]] = defaultdict(set)
    for name, value in zip(group or (), dose.data, strict=False):
        levels[name].add(value)
    controls = [name for name, values in levels.items() if values == {0}] if dose.min() == 0 else []
    for name, values in levels.items():
        if group and len(values) < 2 and name not in controls:
            own = {row for row, each in zip(row_numbers, group, strict=True) if each == name}
            rows = ",".join(spans(sorted(own)))
            raise ChoiceNeeded(
                f"The group {quoted(name)} (row {row_numbers[group.index(name)]}) has a single dose level, "
                "and a curve needs two. Check its spelling, or choose.",
                "group",
                [Answer("group", NONE, "one curve for all rows"), Answer("skip_rows", rows, "leave it out")],
            )
    return controls
