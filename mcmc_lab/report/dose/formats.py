"""Estimates and their intervals as text."""

import math

from mcmc_core.dose_response import Interval
from mcmc_lab.report.summary import format_number


def interval_cells(low: float, median: float, high: float) -> list[str]:
    """Median, low and high, to four figures, or to more if that is what tells them apart."""
    return _cells(Interval(low, median, high), 4, "")


def interval_text(interval: Interval) -> str:
    return "{} ({} to {})".format(*interval_cells(*interval))


def figure_text(interval: Interval) -> str:
    """Three figures, with their trailing zeros, as journals print them."""
    return "{} ({} to {})".format(*_cells(interval, 3, "#"))


def _cells(interval: Interval, digits: int, flag: str) -> list[str]:
    low, median, high = interval
    distance = abs(median) / (high - low) if 0 < high - low < math.inf else 0
    if distance > 10 ** (digits - 2):
        digits = min(2 + math.ceil(math.log10(distance)), 15)
    texts = {value: format_number(value, f"{flag}.{digits}g").removesuffix(".") for value in interval}
    return [
        f"{float(texts[x]):.0f}" if "e+" in texts[x] and abs(x) < 1e9 else texts[x]
        for x in (median, low, high)
    ]
