"""The clock, the memory gauge and the Markdown that all benchmarks share."""

import time
import tracemalloc
from collections.abc import Callable, Iterable, Sequence
from statistics import median
from typing import TypeVar

T = TypeVar("T")

SEEDS = range(5)


def timed(function: Callable[..., T], *arguments: object) -> tuple[T, float]:
    """The result, and the CPU seconds that all threads of this process spent on it."""
    began = time.process_time()
    result = function(*arguments)
    return result, time.process_time() - began


def peak_megabytes(function: Callable[..., object], *arguments: object) -> float:
    """The most that Python and numpy held for the call. Tracing is slow, so never time the same call."""
    tracemalloc.start()
    try:
        function(*arguments)
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def figure(value: float) -> str:
    """Three significant digits, without an exponent."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if abs(rounded) >= 100 else f"{rounded:g}"


def spread(values: Iterable[float]) -> str:
    """The median and, in brackets, the range."""
    ordered = sorted(values)
    return f"{figure(median(ordered))} ({figure(ordered[0])} to {figure(ordered[-1])})"


def against_target(ratio: float, target: float) -> str:
    return f"{figure(ratio)}× (target {target:g}×{'' if ratio >= target else ', **missed**'})"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [header, ["---"] * len(header), *rows]
    print(f"### {title}\n")
    print("\n".join(f"| {' | '.join(map(str, line))} |" for line in lines), end="\n\n", flush=True)
