"""The doses: numbers in one unit, which may be written beside them, and controls called by name."""

import re
from unicodedata import normalize

import numpy as np

from mcmc_core.base import Array, Flags, InputError
from mcmc_lab.readers.doses import words
from mcmc_lab.readers.doses.choices import Choices
from mcmc_lab.readers.doses.sheet import Sheet, rough_number
from mcmc_lab.readers.table import ChoiceNeeded, quoted

_NAME = r"(?:(?:negative|solvent|vehicle|untreated) )?control|ctrl|placebo|vehicle|untreated|kontrolle|témoin"
_CONTROL = re.compile(rf"{_NAME}|0 ?\((?:{_NAME})\)|(?:{_NAME}) ?\(0\)", re.IGNORECASE)
_WITH_UNIT = re.compile(rf"(.{{0,40}}\d)\s?({words.DOSE_UNIT.pattern}|%)", re.IGNORECASE)


def _bare(cell: str) -> tuple[str, str]:
    """The number and its unit."""
    if match := _WITH_UNIT.fullmatch(cell[:80]):
        return type(cell)(match[1]), match[2]
    return ("0", "") if _CONTROL.fullmatch(cell) else (cell, "")


def rough_dose(cell: str) -> float:
    return rough_number(_bare(cell)[0])


def is_monotone(values: Array) -> bool:
    return bool((np.diff(values) >= 0).all() or (np.diff(values) <= 0).all())


def is_dilution_series(values: Array) -> bool:
    """Whether four or more doses rise by much the same multiple, as no response does."""
    doses = np.unique(values[values > 0])
    ratios = doses[1:] / doses[:-1]
    return len(doses) > 3 and ratios.min() > max(1.4, ratios.max() ** 0.4) and min(values) >= 0


def with_bare_doses(sheet: Sheet, j: int) -> tuple[Sheet, list[int], list[str]]:
    """The sheet with plain numbers for "2 mg" and "Control", the rows of such controls, and notes."""
    cells = sheet.table.rows
    worded = {cell: _bare(cell) for cell in {cells[i][j] for i in sheet.rows} if not cell[-1:].isdigit()}
    found = {i: worded[cells[i][j]] for i in sheet.rows if cells[i][j] in worded} if worded else {}
    controls = [i for i, parts in found.items() if parts == ("0", "")]
    notes = [f"Controls, read as dose 0: {sheet.where(controls)}."] if controls else []
    units = [{i: found.get(i, ("", ""))[1] for i in sheet.rows}] if any(u for _, u in worded.values()) else []
    for k in (k for k in sheet.columns if words.names_dose_unit(sheet.name(k))):
        if any(map(words.DOSE_UNIT.fullmatch, set(sheet.table.cells(sheet.rows, k)))):
            units.append({i: cells[i][k] for i in sheet.rows if cells[i][k]})
    for each in units:
        treated = {i: unit for i, unit in each.items() if abs(rough_dose(cells[i][j])) > 0}
        notes += [f"Doses are in {unit}."] if (unit := _one_unit(sheet, treated)) else []
    return sheet.with_cells({(i, j): number for i, (number, _) in found.items()}), controls, notes


def _one_unit(sheet: Sheet, units: dict[int, str]) -> str:
    first_rows: dict[str, int] = {}
    for i, unit in units.items():
        first_rows.setdefault(normalize("NFKC", unit).casefold().replace("μ", "u"), i)
    if len(first_rows) > 1:
        one, other, *_ = (
            f"{sheet.where([i])} has {quoted(units[i]) if units[i] else 'none'}" for i in first_rows.values()
        )
        raise InputError(f"The doses differ in their unit: {one}, and {other}. Convert them to one unit.")
    return next(iter(units.values()), "")


def unlogged(dose: Array, is_named: Flags, label: str, choices: Choices) -> tuple[Array, float | None]:
    """With controls among logarithms, the real doses and the base: no logarithm can stand for dose 0."""
    if not (choices.logged_base or words.mentions(label, words.LOGGED) or dose.min() < 0):
        return dose, None
    is_control, levels = is_named, np.unique(dose)
    gaps = np.abs(np.diff(levels if levels[-1] == 0 else levels[::-1]))
    is_apart = 0 in levels[[0, -1]] and len(gaps) > 1 and gaps[-1] > 1.5 * gaps[:-1].max()
    if len(levels) > 3 and levels[0] < 0 and 0 in dose[[0, -1]]:  # or it stands out of turn in the table
        in_turn = np.array(list(dict.fromkeys(dose.tolist())))
        is_apart |= is_monotone(in_turn[in_turn != 0]) and not is_monotone(in_turn)
    if choices.zero_dose == "control":
        is_control = dose == 0
    elif is_apart and not is_control.any() and not choices.zero_dose:
        raise ChoiceNeeded(
            f"The doses in {quoted(label)} look like logarithms, but 0 stands apart from the others. It may "
            "stand for the untreated control, or be the logarithm of dose 1.",
            "zero_dose",
            {"control": "0 is the control", "log": "0 is the logarithm of 1"},
        )
    if not is_control.any():
        return dose, None
    if not (base := words.BASES.get(choices.logged_base or "") or words.logged_base(label)):
        message = f"There are controls among the doses in {quoted(label)}, which look like logarithms."
        bases = {base: f"base {base}" for base in words.BASES}
        raise ChoiceNeeded(f"{message} Choose their base.", "logged_base", bases)
    if np.abs(dose).max() > 100:
        raise InputError(f"{quoted(label)} holds {np.abs(dose).max():g}, which is too large for a logarithm.")
    return np.where(is_control, 0, base**dose), base
