"""Checks on a table of doses and outcomes."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.base import Array, Flags, Indices, InputError
from mcmc_core.dose_response.hill_model import Measurements
from mcmc_core.dose_response.logistic import Counts

MAX_GROUPS = 50
MAX_SUBJECTS = 10**10  # beyond this, rounding blurs the log likelihood
MAX_DOSES = 5000  # for every model but the plain logistic, which condenses long tables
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
    _check_doses(rows.x, log_dose)
    if rows.n.sum() > MAX_SUBJECTS:
        raise InputError(f"The table holds more than {MAX_SUBJECTS:,} subjects. Check the column of counts.")
    return rows


def checked_measurements(
    dose: ArrayLike, response: ArrayLike, n: ArrayLike | None, sd: ArrayLike | None, *, log_dose: bool
) -> Measurements:
    x, responses = _column("dose", dose), _column("response", response)
    if len(x) != len(responses):
        raise InputError(
            f"dose and response must have one entry a row, but their lengths are {len(x)} and "
            f"{len(responses)}."
        )
    if n is None and sd is None:
        n, sd = np.ones(len(x)), np.zeros(len(x))
    if n is None or sd is None:
        raise InputError("A table of means needs both n and sd.")
    rows = Measurements(x, responses, _column("n", n), _column("sd", sd))
    if not len(rows.n) == len(rows.sd) == len(x):
        raise InputError("n and sd must have one entry for each mean.")
    _refuse((rows.n < 1) | (rows.n > MAX_SUBJECTS) | (rows.n % 1 > 0), "n is not a number of replicates.")
    _refuse((rows.sd < 0) | (rows.sd > _DOSE_SIZES[1]), "sd is negative, or beyond 1e30.")
    _check_doses(rows.x, log_dose)
    _refuse(np.abs(rows.response) > _DOSE_SIZES[1], "the response is beyond 1e30. Use other units.")
    return rows


def _check_doses(doses: Array, log_dose: bool) -> None:
    sizes = np.abs(doses)
    _refuse(
        (sizes > _DOSE_SIZES[1]) | ((sizes > 0) & (sizes < _DOSE_SIZES[0])),
        "the dose is beyond 1e30 or below 1e-30. Use other units.",
    )
    if log_dose:
        _refuse(
            doses < 0, "a negative dose has no logarithm. If the doses are already logged, say so instead."
        )


def check_two_doses(distinct_doses: Array, log_dose: bool, subject: str) -> None:
    levels = np.log(distinct_doses[distinct_doses > 0]) if log_dose else distinct_doses
    if len(levels) < 2 or np.ptp(levels) <= 1e-12 * np.abs(levels).max():
        raise InputError(
            f"{subject} needs subjects at two or more different doses"
            f"{' above zero' if log_dose else ''}: a single dose cannot show a curve."
        )


def check_dose_count(doses: Array) -> None:
    if len(doses) > MAX_DOSES:
        raise InputError(
            f"The table has {len(doses):,} doses, and this model takes {MAX_DOSES:,}. Round the doses. "
            "Only the plain logistic model takes more."
        )


def merged(rows: Counts, *, log_dose: bool, subject: str = "The table") -> Counts:
    """One row for each distinct dose that has subjects, in ascending order."""
    used = rows.n > 0
    doses, level = np.unique(rows.x[used], return_inverse=True)
    check_two_doses(doses, log_dose, subject)
    n, responses = (np.bincount(level, counts[used]).astype(float) for counts in (rows.n, rows.responses))
    return Counts(doses, n, responses)


def rows_by_group(group: Iterable[object], is_shared: Flags) -> dict[str, Indices]:
    """The rows of each group, in order of appearance. Shared rows go to every group, whatever they name."""
    if isinstance(group, str) or not np.iterable(group):
        raise InputError("group must be a list with one name a row.")
    labels = list(group)
    if len(labels) != len(is_shared):
        raise InputError(f"group has {len(labels)} entries for {len(is_shared)} rows: give one name a row.")
    missing = [label is None or str(label).strip() in ("", "nan", "<NA>") for label in labels]
    _refuse(np.array(missing) & ~is_shared, "the group is missing. Name it, or remove the row.")
    numbers: dict[str, int] = {}
    members = np.array(
        [
            -1 if shared else numbers.setdefault(str(label), len(numbers))
            for label, shared in zip(labels, is_shared.tolist(), strict=True)
        ]
    )
    if len(numbers) > MAX_GROUPS:
        raise InputError(
            f"There are {len(numbers):,} groups, and the limit is {MAX_GROUPS}. "
            "Check that the group column names groups, not subjects."
        )
    return {name: np.flatnonzero((members == number) | is_shared) for name, number in numbers.items()}


def _column(name: str, values: ArrayLike) -> Array:
    not_a_list = InputError(f"{name} must be a list of numbers, one a row.")
    try:
        column = np.array(values, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise not_a_list from None
    if column.ndim != 1:
        raise not_a_list
    _refuse(~np.isfinite(column), f"{name} is missing or infinite. Fill it in, or remove the row.")
    return column


def _refuse(faulty: Flags, fault: str) -> None:
    if faulty.any():
        raise InputError(f"Row {faulty.argmax() + 1}: {fault}")
