"""What makes a table a transition matrix."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.base import Array, InputError

MAX_STATES = 1000
_ROUNDING = 1e-12  # leaves room for a spreadsheet's 15 digits, and for sums of 1,000 terms
_ROWS_NAMED = 3

Places = tuple[Sequence[int], Sequence[int]]  # the numbers of the rows and of the columns in a file


def check_matrix(
    matrix: ArrayLike, states: Iterable[object] | None = None, *, places: Places | None = None
) -> tuple[Array, tuple[str, ...]]:
    """A float copy of the matrix and its state names, or an InputError that names the faulty row."""
    values, rounding = _square_array(matrix)
    names = _state_names(states, len(values))
    rows, columns = places or (range(1, len(values) + 1),) * 2

    def row_label(i: int) -> str:
        return f"Row {rows[i]}" if states is None else f"Row {rows[i]} ({names[i][:40]})"

    if not (values.min() >= 0 and np.isfinite(values.max())):
        i, j = np.argwhere(~((values >= 0) & np.isfinite(values)))[0]
        raise InputError(
            f"{row_label(i)}, column {columns[j]} holds {values[i, j]:g}. "
            "Every entry must be a probability between 0 and 1."
        )
    with np.errstate(over="ignore"):
        sums = values.sum(axis=1)
        wrong = np.flatnonzero(np.abs(sums - 1) > rounding)
        if wrong.size:
            faults = [f"{row_label(i)} sums to {sums[i]:.13g}, not 1." for i in wrong[:_ROWS_NAMED]]
            if wrong.size > _ROWS_NAMED:
                faults.append(f"In all, {wrong.size} rows miss 1.")
            raise InputError(" ".join([*faults, _advice(values, sums)]))
    return values, names


def check_size(states: int) -> None:
    if states > MAX_STATES:
        raise InputError(f"The matrix has {states:,} states, and the limit is {MAX_STATES:,}. Merge some.")


def _square_array(matrix: ArrayLike) -> tuple[Array, float]:
    """The entries, and how far rounding at their precision can take a row's sum from 1."""
    refusal = "A transition matrix is a square table of real numbers, one row and one column for each state."
    try:
        given = np.asarray(matrix)
        values = given.astype(np.float64, casting="unsafe" if given.dtype == object else "same_kind")
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(refusal) from error
    if values.ndim != 2 or values.size == 0:
        raise InputError(refusal)
    rows, columns = values.shape
    if rows != columns:
        raise InputError(f"{refusal} This one is {rows} by {columns}.")
    check_size(rows)
    return values, 1e-6 if given.dtype == np.float32 else _ROUNDING


def _state_names(states: Iterable[object] | None, size: int) -> tuple[str, ...]:
    if isinstance(states, str) or not isinstance(states, Iterable | None):
        raise InputError('states must be a list of names, such as ["rain", "sun"].')
    names = tuple(map(str, range(size) if states is None else states))
    if len(names) != size:
        raise InputError(f"The matrix has {size} states but {len(names)} names. Give one name for each row.")
    for i, name in enumerate(names):
        if not name.strip():
            raise InputError(f"The state in row {i + 1} has no name. Give it one.")
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise InputError(f"{count} states are called “{name[:40]}”. Give each its own name.")
    return names


def _advice(values: Array, sums: Array) -> str:
    if np.allclose(values.sum(axis=0), 1, rtol=_ROUNDING, atol=0):
        return "The columns do sum to 1, so transpose the matrix: row i holds the moves out of state i."
    if np.allclose(sums, 100, rtol=0.02):
        return "If these are percentages, divide them by 100."
    if (values == values.round()).all() and values.max() > 1:
        return "If these are counts, divide each row by its sum."
    if np.allclose(sums, 1, atol=0.015):
        return "If the entries were rounded, give them in full or as fractions, such as 1/3."
    return "A row holds the chances of every move out of its state, staying put included."
