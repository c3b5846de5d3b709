"""The values that a distribution, or one of its arguments, may take."""

import math
from typing import Any, Literal, NamedTuple

import numpy as np

# "between" means between the distribution's own two arguments.
Support = Literal[
    "real",
    "positive",
    "nonnegative",
    "unit",
    "probability",
    "between",
    "count",
    "integer",
    "flag",
    "limit",
    "correlation",
]
WHOLE = ("count", "integer", "flag")


class Range(NamedTuple):
    words: str
    low: float = -math.inf
    high: float = math.inf
    is_closed: bool = False


SUPPORTS: dict[Support, Range] = {
    "real": Range("a finite number"),
    "between": Range("a finite number"),
    "positive": Range("above 0", 0),
    "nonnegative": Range("0 or more", 0, is_closed=True),
    "unit": Range("strictly between 0 and 1", 0, 1),
    "probability": Range("from 0 to 1", 0, 1, is_closed=True),
    "count": Range("a whole number, 0 or more", 0, is_closed=True),
    "integer": Range("a whole number"),
    "flag": Range("1 or 0, as a comparison gives", 0, 1, is_closed=True),
    "limit": Range("a number, inf or -inf"),
    "correlation": Range("strictly between -1 and 1", -1, 1),
}


def within(support: Support, x: Any) -> Any:
    """Whether each value is one that the support allows."""
    if support == "limit":
        return ~np.isnan(x)
    _, low, high, is_closed = SUPPORTS[support]
    inside = np.isfinite(x) & ((x >= low) & (x <= high) if is_closed else (x > low) & (x < high))
    return inside & (x == np.floor(x)) & (np.abs(x) < 2**53) if support in WHOLE else inside
