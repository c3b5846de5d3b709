"""How tables mark a value that is missing: with a sign such as NA, or with a code such as -999."""

from collections.abc import Iterable

import numpy as np

from mcmc_core.base.arrays import Array, Flags

_DASHES = {"-", "–", "—"}
_MARKS = _DASHES | {
    *("", ".", "..", "?", "--", "na", "n/a", "n.a.", "#n/a", "<na>"),
    *("nan", "-nan", "nat", "null", "none", "missing"),
}
_LONG_CODES = np.array([99, 99.9, 99.99, 777, 888, 998, 999, 999.9, 7777, 8888, 9998, 9999, 99999, 999999])
_CODES = np.concatenate([[-1, -9], _LONG_CODES, -_LONG_CODES])
_FEWEST_OTHERS = 8  # among fewer values, a wide gap is nothing unusual


def is_missing(cell: str) -> bool:
    return cell.lower() in _MARKS


def missing_labels(labels: Iterable[str]) -> set[str]:
    """The marks among the names of groups. A group may be called "None" or "Na", or "-" beside "+"."""
    distinct = set(labels)
    names = {"None", "none", "NONE", "Na", "Nan", "Nat"} | (_DASHES if "+" in distinct else set())
    return {label for label in distinct if is_missing(label) and label not in names}


def missing_codes(values: Array) -> Flags:
    """Which values of a column are codes such as -999, and lie far from all its other values."""
    coded: Flags = np.isin(values, _CODES)
    others = values[~coded & np.isfinite(values)] if coded.any() else values[:0]
    if not len(others):
        return np.zeros_like(coded)
    low, high, many = others.min(), others.max(), len(others) >= _FEWEST_OTHERS
    far_below = np.where(
        values < -9, values < 2 * min(low, 0), many & (low - values > high - low) & (0 < low < high)
    )
    far_above = (many | (values > 100)) & (values > 0) & (values - high > 3 * (high - low))
    return coded & (far_below | far_above)
