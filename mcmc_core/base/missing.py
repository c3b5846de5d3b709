"""How tables mark a value that is missing: with a sign such as NA, or with a code such as -999."""

from collections.abc import Iterable

import numpy as np

from mcmc_core.base.arrays import Array, Flags

_DASHES = {"-", "–", "—"}
_MARKS = _DASHES | {
    *("", ".", "..", "?", "--", "na", "n/a", "n.a.", "#n/a", "<na>"),
    *("nan", "-nan", "nat", "null", "none", "missing"),
}
_LONG_CODES = {99, 99.9, 99.99, 777, 888, 998, 999, 999.9, 7777, 8888, 9998, 9999, 99999, 999999}
_CODES = {-1, -9, *_LONG_CODES, *(-code for code in _LONG_CODES)}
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
    values = np.ascontiguousarray(values)  # a column of a wide table is slow to pass over
    finite = values[np.isfinite(values)]
    least, most = finite.min(initial=np.inf), finite.max(initial=-np.inf)
    if _CODES.isdisjoint([least, most]):
        return np.zeros(len(values), dtype=bool)
    coded: Flags = np.isin(values, [code for code in _CODES if least <= code <= most])
    others = values[~coded & np.isfinite(values)]
    if not len(others):
        return np.zeros_like(coded)
    low, high, many = others.min(), others.max(), len(others) >= _FEWEST_OTHERS
    # -1 and -9 are ordinary numbers, except well below values that are all positive, such as ages.
    near = min(max(len(others) // 4, _FEWEST_OTHERS + 2), len(others) - 1)
    below_positives = many & (0 < low < high) & (low - values > np.partition(others, near)[near] - low)
    far_below = np.where(values < -9, values < 2 * min(low, 0), below_positives & (values < 0))
    far_above = (many | (values > 100)) & (values > 0) & (values - high > 3 * (high - low))
    flags: Flags = coded & (far_below | far_above)
    return flags
