"""Checks on a table of doses and outcomes."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.base import Array, Flags, InputError
from mcmc_core.models.logistic import Counts

MAX_GROUPS = 50
MAX_SUBJECTS = 10**10  # beyond this, rounding blurs the log likelihood
_DOSE_SIZES = (1e-30, 1e30)


def checked_rows(dose: ArrayLike, n: ArrayLike, responses: ArrayLike, *, log_dose: bool) -> Counts:
    rows = Counts(_column("dose", dose), _column("n", n), _column("responses", responses))
    if len({len(column) for column in rows}) > 1:
        lengths = ", ".join(str(len(column)) for column in rows)
        raise InputError(f"dose, n and responses must have one entry a row, but their lengths are {lengths}.")
    for name, column in (("n", rows.n), ("responses", rows.responses)):
        _refuse(column < 0, f"{name} is negative. Give a count of subjects.")
        _refuse(
            column != np.round(column),
            f"{name} is not a whole number. This model is for counts of subjects with a yes/no outcome, "
            "not for proportions or measurements.",
        )
    _refuse(
        rows.responses > rows.n, "there are more responses than subjects. Check the order of the columns."
    )
    sizes = np.abs(rows.x)
    _refuse(
        (sizes > _DOSE_SIZES[1]) | ((sizes > 0) & (sizes < _DOSE_SIZES[0])),
        "the dose is beyond 1e30 or below 1e-30. Use other units.",
    )
    if log_dose:
        _refuse(
            rows.x < 0, "a negative dose has no logarithm. If the doses are already logged, say so instead."
        )
    if rows.n.sum() > MAX_SUBJECTS:
        raise InputError(f"The table holds more than {MAX_SUBJECTS:,} subjects. Check the column of counts.")
    return rows


def merged(rows: Counts, *, log_dose: bool, subject: str = "The table") -> Counts:
    """One row for each distinct dose that has subjects, in ascending order."""
    used = rows.n > 0
    doses, level = np.unique(rows.x[used], return_inverse=True)
    levels = np.log(doses[doses > 0]) if log_dose else doses
    if len(levels) < 2 or np.ptp(levels) <= 1e-12 * np.abs(levels).max():
        raise InputError(
            f"{subject} needs subjects at two or more different doses"
            f"{' above zero' if log_dose else ''}: a single dose cannot show a curve."
        )
    n, responses = (np.bincount(level, counts[used]).astype(float) for counts in (rows.n, rows.responses))
    return Counts(doses, n, responses)


def split_by_group(rows: Counts, group: Iterable[object], *, log_dose: bool) -> dict[str, Counts]:
    if isinstance(group, str) or not np.iterable(group):
        raise InputError("group must be a list with one name a row.")
    labels = list(group)
    if len(labels) != len(rows.x):
        raise InputError(f"group has {len(labels)} entries for {len(rows.x)} rows: give one name a row.")
    missing = [label is None or str(label).strip() in ("", "nan", "<NA>") for label in labels]
    _refuse(np.array(missing), "the group is missing. Name it, or remove the row.")
    numbers: dict[str, int] = {}
    members = np.array([numbers.setdefault(str(label), len(numbers)) for label in labels])
    if len(numbers) > MAX_GROUPS:
        raise InputError(
            f"There are {len(numbers):,} groups, and the limit is {MAX_GROUPS}. "
            "Check that the group column names groups, not subjects."
        )
    table = np.array(rows)
    return {
        name: merged(Counts(*table[:, members == number]), log_dose=log_dose, subject=f"Group “{name[:40]}”")
        for name, number in numbers.items()
    }


def _column(name: str, values: ArrayLike) -> Array:
    mend = InputError(f"{name} must be a list of numbers, one a row.")
    try:
        column = np.array(values, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise mend from None
    if column.ndim != 1:
        raise mend
    _refuse(~np.isfinite(column), f"{name} is missing or infinite. Fill it in, or remove the row.")
    return column


def _refuse(faulty: Flags, fault: str) -> None:
    if faulty.any():
        raise InputError(f"Row {faulty.argmax() + 1}: {fault}")
