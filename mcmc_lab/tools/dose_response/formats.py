"""Estimates and their intervals as text."""

import math
from collections.abc import Sequence

import numpy as np

from mcmc_core.dose_response import Interval
from mcmc_lab.tools.draws.summary import format_number

_TIMES = "×"
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def interval_cells(low: float, median: float, high: float) -> list[str]:
    """Median, low and high, to four figures, or to more if that is what tells them apart."""
    return _cells(Interval(low, median, high), 4, "")


def interval_text(interval: Interval) -> str:
    return "{} ({} to {})".format(*interval_cells(*interval))


def figure_text(interval: Interval) -> str:
    """Three figures, with their trailing zeros, as journals print them."""
    return "{} ({} to {})".format(*map(_with_power, _cells(interval, 3, "#")))


def log_tick_texts(doses: Sequence[float]) -> list[str]:
    """Plain numbers, or powers of ten throughout if any would be long."""
    if all(1e-3 <= dose < 1e6 for dose in doses):
        return [f"{dose:.10g}" for dose in doses]
    texts = (_with_power(np.format_float_scientific(dose, 9, trim="-")) for dose in doses)
    return [text.removeprefix(f"1{_TIMES}") for text in texts]


def _with_power(text: str) -> str:
    digits, _, power = text.partition("e")
    return f"{digits}{_TIMES}10{str(int(power)).translate(_RAISED)}" if power[-1:].isdigit() else text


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
