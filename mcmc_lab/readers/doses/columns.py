"""Finding a column by the user's word or by its heading, and asking which one is meant."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

import numpy as np

from mcmc_core.base import InputError
from mcmc_lab.readers.doses import words
from mcmc_lab.readers.doses.choices import ALL, NONE, ROLES, THIRD_OUTCOME, Choices
from mcmc_lab.readers.doses.dose_column import is_dilution_series, rough_dose
from mcmc_lab.readers.doses.sheet import Sheet, correlation
from mcmc_lab.readers.roles import UNUSED, Answer
from mcmc_lab.readers.table import ChoiceNeeded, quoted

_CONTENTS = {"dose": "doses", "n": "numbers of subjects", "responses": "responses", "group": "groups"}
_NO_COLUMN = {"n": NONE, "group": NONE, "responses": ALL}


def question(sheet: Sheet, role: str, cause: str, columns: Iterable[int] | None = None) -> ChoiceNeeded:
    columns = list(sheet.columns if columns is None else columns)
    if not columns:
        return ChoiceNeeded(f"{cause} Add a column for the {_CONTENTS[role]}.", role, [])
    message = f"{cause} Choose the column that holds the {_CONTENTS[role]}: {sheet.names(columns)}."
    answers = []
    if role != "dose" and all(len(alike) > 1 for alike in by_heading(sheet, columns)):  # one in each group
        answers += [
            sheet.answer(f"each {quoted(sheet.headings[alike[0]][-1])}: {ROLES[each]}", (alike, each))
            for alike in by_heading(sheet, columns)
            for each in (("n", "non-responders") if role == "n" else (role,))
        ]
    if role == "responses" and sum(map(sheet.is_numeric, columns)) > 1:
        answers.append(Answer(role, ALL, "all, side by side"))
    answers += [Answer(role, name, name) for name in (sheet.header.names[j] for j in columns)]
    return ChoiceNeeded(
        message, role, answers + [Answer(role, NONE, "no such column")] * (role in ("n", "group"))
    )


def by_heading(sheet: Sheet, columns: list[int]) -> list[list[int]]:
    """The columns that have the same lowest heading."""
    alike = defaultdict(list)
    for j in columns:
        alike[sheet.headings[j][-1]].append(j)
    return list(alike.values())


def chosen_roles(sheet: Sheet, choices: Choices, overrides: dict[int, str]) -> dict[int, str]:
    """The columns that the user gave by name. Those given a role by number have the last word."""
    roles: dict[int, str] = {}
    spellings = [{sheet.header.names[j].casefold(), sheet.name(j).casefold()} for j in sheet.columns]
    for role in _CONTENTS:
        for given in choices.columns(role):
            wanted = given.strip().casefold()
            found = [j for j, names in enumerate(spellings) if wanted in names]
            found += [j for j in sheet.columns if str(sheet.table.column_numbers[j]) == wanted]
            if not found and wanted != _NO_COLUMN.get(role):
                raise question(sheet, role, f"There is no column {quoted(given)}.")
            if found and roles.setdefault(found[0], role) != role:
                raise InputError(f"The column {quoted(given)} is chosen for two purposes. Choose it for one.")
    return {
        j: role for j, role in roles.items() if role != "dose" or role not in overrides.values()
    } | overrides


def named(sheet: Sheet, role: str, columns: Iterable[int]) -> list[int]:
    """Those of the columns whose headings name this role most plainly."""
    plainness = {j: words.role_of(sheet.label(j))[1] for j in columns if sheet.hint(j) == role}
    return [j for j, rank in plainness.items() if rank == max(plainness.values())]


def without_copies(sheet: Sheet, columns: list[int]) -> list[int]:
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
    if len(found := [j for j, role in given.items() if role == "dose"]) > 1:
        answers = [sheet.answer(sheet.name(j), (found, UNUSED), ([j], "dose")) for j in found]
        raise ChoiceNeeded("Only one column can hold the doses. Choose which.", "role", answers)
    found = found or _dose_candidates(
        sheet, [j for j in sheet.columns if j not in given and sheet.header.own[j]]
    )
    if len(found) == 1:
        return found[0]
    cause = "No column is named dose." if sheet.header.rows else "The table has no header row."
    raise question(sheet, "dose", "Several columns could be meant." if found else cause, found or None)


def _dose_candidates(sheet: Sheet, free: list[int]) -> list[int]:
    """Unless a heading is plain, doses show by rising in multiples, and by coming first or recurring."""
    number = cache(rough_dose)
    read = {j: np.array(list(map(number, sheet.table.cells(sheet.sample, j)))) for j in free}
    doses = {j: x[np.isfinite(x)] for j, x in read.items() if 2 * np.isfinite(x).sum() > np.isnan(x).sum()}
    found = without_copies(sheet, named(sheet, "dose", doses))
    series = [j for j, x in doses.items() if is_dilution_series(x)]
    if not any(words.role_of(sheet.label(j))[1] == words.PLAIN for j in found):
        labels = [j for j in doses if sheet.is_serial(j) or words.is_bookkeeping(sheet.name(j))]
        first = [j for j in doses if j in found or j not in labels][:1]
        recur = [j for j in series if len(series) == 1 and 2 * len(set(doses[j])) <= len(doses[j])]
        # "High dose" may head a curve, to the right of the doses.
        likely = series if set(first) & set(series) else {*recur, *first * bool(set(found) - set(series))}
        found[:0] = [j for j in sorted(likely) if sheet.hint(j) in (None, "group")]
    return found or [j for j in named(sheet, "dose", free) if words.role_of(sheet.label(j))[1] != 2]


def spare_counts(sheet: Sheet, unused: list[int]) -> list[int]:
    """The unused columns of whole numbers that are neither labels nor doses."""

    def is_spare(j: int) -> bool:
        is_label = sheet.hint(j) in ("dose", "group") or words.is_bookkeeping(sheet.name(j))
        is_label |= sheet.is_serial(j) and len(set(sheet.values(j))) > 1
        return not is_label and bool(sheet.values(j).any())

    return list(filter(is_spare, filter(sheet.is_whole, unused)))


def third_outcomes(sheet: Sheet, roles: dict[int, str], choice: str | None) -> dict[int, str]:
    """Where the dead and the living add up to different numbers, another column may hold the rest."""
    outcomes = [j for j, role in roles.items() if role in ("responses", "non-responders")]
    if len(outcomes) != 2 or roles[outcomes[0]] == roles[outcomes[1]] or "n" in roles.values():
        return {}
    n = np.nansum(sheet.numbers[outcomes], axis=0)
    counts, unused = np.nan_to_num(sheet.numbers), [j for j in sheet.columns if j not in roles]
    spare = [j for j in spare_counts(sheet, unused) if sheet.hint(j) != "n" and "%" not in sheet.name(j)]
    varied = [j for j in spare if np.ptp(counts[j]) and np.ptp(n) and (counts[j] != n).any()]
    third = [j for j in varied if (n + counts[j]).std() < n.std()] or varied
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
    if sheet.hint(j) in ("responses", "non-responders"):  # a textbook's counts may rise in equal steps
        return False
    x, values = sheet.numbers[dose], sheet.numbers[j]
    logs = np.log(np.where(x > 0, x, np.nan))
    r = max(abs(correlation(x, values)), abs(correlation(logs, values)))
    is_named = words.role_of(sheet.label(j)) in (("dose", 1), ("dose", words.PLAIN))
    return r > 0.99 if is_named else r > 0.99999 and len(set(sheet.values(j))) > 4
