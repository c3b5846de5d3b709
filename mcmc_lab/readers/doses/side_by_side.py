"""Columns of responses side by side: which belong together, and which only sum up the others."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from mcmc_core.base import Array, InputError
from mcmc_core.dose_response.table import MAX_GROUPS
from mcmc_lab.readers.doses import words
from mcmc_lab.readers.doses.choices import NONE, Choices
from mcmc_lab.readers.doses.differences import DOUBTFUL, p_alike
from mcmc_lab.readers.doses.sheet import Sheet
from mcmc_lab.readers.table import ChoiceNeeded, listed

_COMPANIONS = ("n", "non-responders", "responders", "sd", "sem")
_NUMBERED = re.compile(r"(.*?)(?:(?<![a-z])(rep|replicate|[ry]))?[\s_.:#-]*(\d{1,3})", re.IGNORECASE)
_MOST_SUMMARIES = 5


@dataclass(frozen=True)
class Series:
    """A column of responses, the name of its curve, and the columns that go with it, by role."""

    column: int
    curve: str
    companions: dict[str, list[int]]


def replicate_sets(sheet: Sheet) -> dict[int, tuple[str, ...]]:
    """The columns whose headings repeat, are merged or count from 1, each with the headings of its set."""
    sets: dict[tuple[str, ...], dict[int, int]] = defaultdict(dict)
    marked, uses = set(), Counter(sheet.headings)
    for j, (*titles, name) in enumerate(sheet.headings):
        match = _NUMBERED.fullmatch(re.sub(r"\s*[(\[].*[)\]]$", "", name))
        stem = match[1].strip(" _.:#-") if match else name
        if match and (match[2] or not stem or _names_values(stem)):
            marked.add((*titles, stem))
        sets[(*titles, stem)][j] = int(match[3]) if match else 0
    found: dict[int, tuple[str, ...]] = {}
    numbered_sets = sum(2 in numbers.values() for numbers in sets.values())
    for key, numbers in sets.items():
        is_numbered = len(numbers) > 1 and sorted(numbers.values()) == list(range(1, len(numbers) + 1))
        is_condition = words.says_only(key[-1], words.COVARIATE) or words.role_of(key[-1]) == (
            "group",
            words.PLAIN,
        )
        # On their own, "clone 1, clone 2" need not be replicates, but "A 1, A 2, B 1, B 2" are.
        if is_numbered and (key in marked or (numbered_sets > 1 and not is_condition)):
            found |= dict.fromkeys(numbers, key)
        elif key not in marked:
            found |= {j: sheet.headings[j] for j in numbers if uses[sheet.headings[j]] > 1}
    return found if sheet.header.rows else {}


def _names_values(stem: str) -> bool:
    is_outcome = words.role_of(stem) in (("responses", words.PLAIN), ("n", words.PLAIN))
    return is_outcome or words.mentions(stem, words.REPLICATE) or words.is_measurement(stem)


def summaries(sheet: Sheet, columns: Sequence[int]) -> list[int]:
    """Those of these columns that are the mean, SD, SEM, CV or sum of the others under the same title."""
    blocks = defaultdict(list)
    for j in columns:
        blocks[sheet.headings[j][:-1]].append(j)
    found = []
    for block in (block[::way] for block in blocks.values() for way in (1, -1)):
        for size in range(max(2, len(block) - _MOST_SUMMARIES), len(block)):
            statistics = _statistics(sheet.numbers[block[:size]])
            if matches := [j for j in block[size:] if any(_rounds(s, sheet.numbers[j]) for s in statistics)]:
                found += matches
                break
    return sorted(set(found))


def _statistics(values: Array) -> list[Array]:
    n = np.isfinite(values).sum(axis=0)
    n, total = np.where(n > 0, n, np.nan), np.nansum(values, axis=0)
    sd = np.sqrt(np.nansum((values - total / n) ** 2, axis=0) / np.where(n > 1, n - 1, np.nan))
    cv = sd * n / np.where(total != 0, total, np.nan)
    return [total / n, sd, sd / np.sqrt(n), cv, 100 * cv, total + 0 * n]


def _rounds(exact: Array, written: Array) -> bool:
    both = np.isfinite(exact) & np.isfinite(written)
    exact, written = exact[both], written[both]
    places = next((k for k in range(6) if np.allclose(written.round(k), written, rtol=0, atol=1e-9)), 6)
    step = 10.0**-places
    return bool(len(written) > 2 and np.ptp(written) > 3 * step and (abs(exact - written) <= step).all())


def are_curves(sheet: Sheet, dose: int, columns: list[int]) -> bool:
    """Whether the columns show themselves to be groups: they span the same responses, but at other doses."""
    x, curves = sheet.numbers[dose], sheet.numbers[columns]
    names = [name for name in map(sheet.name, columns) if name.casefold() not in ("control", "treated")]
    is_open = not any(_names_values(name) or words.is_bookkeeping(name) for name in names)
    if not (1 < len(columns) <= MAX_GROUPS and is_open and np.isfinite([x, *curves]).all()):
        return False
    ranges = np.ptp(curves, axis=1)
    if abs(sum(sheet.trend(j, x) for j in columns)) < len(columns) or ranges.min() < ranges.max() / 2:
        return False
    if min(np.ptp(curves[:, end]) for end in (x.argmin(), x.argmax())) > ranges.max() / 4:
        return False
    labels, n = np.repeat([0, 1], len(x)), np.ones(2 * len(x))
    neighbours = pairwise(curves[np.argsort(curves.mean(axis=1))])
    return all(
        p_alike(np.tile(x, 2), np.append(*two), n, labels, shares=False) < DOUBTFUL for two in neighbours
    )


def series_of(sheet: Sheet, dose: int, roles: dict[int, str], choices: Choices) -> list[Series]:
    having = {role: sorted(j for j in roles if roles[j] == role) for role in ("responses", *_COMPANIONS)}
    columns = having.pop("responses")
    paired = {role: _paired(sheet, columns, beside) for role, beside in having.items() if beside}
    if not (paired or choices.side_by_side) and are_curves(sheet, dose, columns):
        choices = replace(choices, side_by_side="groups")
    names = _curve_names(sheet, columns, choices, any(len(beside) > 1 for beside in having.values()))
    return [
        Series(j, names[k], {role: own[k] for role, own in paired.items()}) for k, j in enumerate(columns)
    ]


def _paired(sheet: Sheet, columns: list[int], beside: list[int]) -> list[list[int]]:
    """Which of `beside` go with each column of responses: by their headings, or else in order."""
    if len(columns) == 1 or len(beside) == 1:
        return [beside] * len(columns)
    said = {j: set(words.words_of(" ".join(sheet.headings[j]))) for j in columns + beside}
    nearest = [min(beside, key=lambda k: len(said[k] ^ said[j])) for j in columns]
    is_titled = all(_title(sheet, j) == _title(sheet, k) != () for j, k in zip(columns, nearest, strict=True))
    if not (is_titled or len(beside) == len(columns)):
        raise InputError(
            f"It is not clear which of {sheet.names(beside)} goes with which of {sheet.names(columns)}. "
            "Give each column of responses one such column, or give the others the role unused."
        )
    return [[k] for k in (nearest if is_titled or len(set(nearest)) == len(nearest) else beside)]


def _title(sheet: Sheet, j: int) -> tuple[str, ...]:
    """The column's headings without the one that says what it holds."""
    headings = list(sheet.headings[j])
    headings.remove(sheet.label(j))
    return tuple(headings)


def _curve_names(sheet: Sheet, columns: list[int], choices: Choices, in_blocks: bool) -> list[str]:
    if len(columns) == 1 or choices.side_by_side == "replicates" or choices.says("group", NONE):
        return [""] * len(columns)
    sets, titles = replicate_sets(sheet), [_title(sheet, j) for j in columns]
    are_batches = all(
        words.says_only(re.sub(r"\d+", " rep", " ".join(title)), words.REPLICATE) for title in titles
    )
    has_titles = all(titles) and len(set(titles)) == len(titles) and not are_batches
    if all(j in sets for j in columns) and (choices.side_by_side or not in_blocks or any(titles)):
        headed = _short([sets[j] for j in columns])
        if choices.side_by_side != "groups" or len(set(headed)) > 1:
            return headed
    if has_titles:
        return _short(titles)
    if choices.side_by_side == "groups":
        return [sheet.name(j) for j in columns]
    headed = _short([sheet.headings[j][:-1] for j in columns])
    if choices.side_by_side:
        return headed
    message = (
        f"The columns {sheet.names(columns)} may be replicates of one curve, or groups with a curve each."
    )
    options = {"replicates": "replicates of one curve", "groups": "a curve for each column"}
    if 1 < len(set(headed)) < len(headed):
        options = {"headings": f"a curve for each of {listed(list(dict.fromkeys(headed)))}"} | options
    raise ChoiceNeeded(message, "side_by_side", options)


def _short(headings: list[tuple[str, ...]]) -> list[str]:
    """Each as one name, without the parts that all have in common."""
    shared = set.intersection(*map(set, headings))
    return [" ".join(part for part in parts if part and part not in shared) for parts in headings]
