"""What the commands share: results on standard output, warnings on standard error, and common flags."""

import argparse
import json
import math
import sys
import textwrap
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

import numpy as np

from mcmc_core.base import Notice, wording
from mcmc_core.diagnostics import Summary
from mcmc_lab.tools.draws.summary import HEADINGS, summary_figures, summary_rows
from mcmc_lab.tools.tables import TextTable

_PROGRESS_SECONDS = 0.2


def whole_number(least: int, most: int) -> Callable[[str], int]:
    """An argparse type for a whole number within limits."""

    def parse(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"give a whole number from {least} to {most}, not {text!r}")
        return int(text)

    return parse


seed_number = whole_number(0, 2**64 - 1)


def add_json_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON in place of a table")


def add_force_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="replace files that MCMC Lab did not write")


def summary_json(summary: Summary) -> dict[str, Any]:
    """The `parameters`, `warnings` and `notes` keys, for `print_json`."""
    parameters = {name: summary_figures(stats) for name, stats in summary.parameters.items()}
    return {"parameters": parameters, "warnings": summary.warnings, "notes": summary.notes}


def print_json(result: Mapping[str, Any]) -> None:
    """Strict JSON: NaN and infinity become null. Takes numpy values and notices too."""
    entries = (f"{json.dumps(key)}: {_json_text(value)}" for key, value in result.items())
    print("{\n  " + ",\n".join(entries).replace("\n", "\n  ") + "\n}")


def _json_text(value: Any) -> str:
    if isinstance(value, np.ndarray) and value.ndim == 2:  # a row to a line is easier to read, and faster
        rows = np.where(np.isfinite(value), value, np.array(None)).tolist()
        return "[\n  " + ",\n  ".join(map(json.dumps, rows)) + "\n]"
    return json.dumps(_plain(value), indent=2, allow_nan=False)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Notice):
        return asdict(value)
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Names on the left, and every other column aligned right."""
    lines = [[printable(cell) for cell in row] for row in (headings, *rows)]
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    for name, *cells in lines:
        print(name.ljust(first), *map(str.rjust, cells, widths), sep="  ")


def print_titled(table: TextTable) -> None:
    if table.rows:
        print(f"\n{printable(table.title)}")
        print_table(table.headings, table.rows)
        for line in textwrap.wrap(printable(table.note), 100):
            print(line)


def print_summary(summary: Summary) -> None:
    print_table(HEADINGS, summary_rows(summary))
    for note in summary.notes:
        print(f"\n{printable(note)}")


@contextmanager
def progress_line(doing: str) -> Iterator[Callable[[float], None] | None]:
    """On a terminal, a function that shows the share done, in a line that is rubbed out at the end."""
    is_terminal, last = sys.stderr.isatty(), time.monotonic()

    def show(share: float) -> None:
        nonlocal last
        if time.monotonic() - last > _PROGRESS_SECONDS:
            last = time.monotonic()
            print(f"{doing} {share:4.0%}", end="\r", file=sys.stderr)

    try:
        yield show if is_terminal else None
    finally:
        if is_terminal:
            print(" " * len(f"{doing} 100%"), end="\r", file=sys.stderr)


def print_warnings(warnings: Iterable[Notice]) -> None:
    sys.stdout.flush()  # keeps the order when both streams go to one place
    for warning in warnings:
        print(f"warning: {printable(warning.message)}", file=sys.stderr)


def printable(text: str) -> str:
    """Printable text, escaped where the terminal cannot encode it."""
    encoding = sys.stdout.encoding or "utf-8"  # a StringIO has none
    return wording.printable(text).replace("−", "-").encode(encoding, "backslashreplace").decode(encoding)
