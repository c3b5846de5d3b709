"""Draws as CSV: `chain,draw,<parameter>,...`, which `mcmc-lab diagnose` reads back exactly."""

from collections.abc import Sequence

from mcmc_core.base import Array
from mcmc_lab.tools.tables import csv_text

_FORMULA_STARTS = ("=", "+", "-", "@")


def draws_csv(draws: Array, names: Sequence[str]) -> str:
    """`draws` is `(chain, draw, dim)`. Chains and draws count from 1."""
    lines = [csv_text([["chain", "draw", *map(spreadsheet_text, names)]])]
    numbers = [str(number) for number in range(1, draws.shape[1] + 1)]
    counts = ((draws == draws.round()) & (abs(draws) < 1e15)).all(axis=(0, 1))  # written as 7, not 7.0
    for label, chain in enumerate(draws, start=1):
        columns = [
            map(repr, (column.astype(int) if is_count else column).tolist())
            for column, is_count in zip(chain.T, counts, strict=True)
        ]
        lines += (f"{label},{','.join(row)}\n" for row in zip(numbers, *columns, strict=True))
    if not counts[0]:
        # Other samplers write this layout too, and a comment would trip readers of CSV. So the first
        # number's notation is the mark by which `saving.DRAWS` knows a file that it may replace.
        first = draws[0, 0, 0].item()
        lines[1] = lines[1].replace(f",{first!r}", f",{first:.16E}", 1)
    return "".join(lines)


def spreadsheet_text(text: str) -> str:
    """One line, with an apostrophe before anything that a spreadsheet would run as a formula."""
    line = " ".join(text.split())
    return f"'{line}" if line.startswith(_FORMULA_STARTS) else line
