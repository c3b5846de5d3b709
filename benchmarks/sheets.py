"""Marks a class for each homework sheet with the sheet's own command: verdicts, suspects and time."""

import contextlib
import io
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.measure import print_table, timed
from benchmarks.planted import RIGHT, WRONG, Variant, hand_in, marking_arguments
from mcmc_lab.cli import main as command

RUNS, LARGE_CLASS, FIRST_SEED = 50, 200, 1000


def mark(variant: Variant, runs: int) -> tuple[list[dict[str, Any]], float]:
    """Each submission's result, and the CPU seconds of the command."""
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(FIRST_SEED, FIRST_SEED + runs):
            hand_in(variant, Path(folder), seed)
        output = io.StringIO()
        with (
            contextlib.chdir(folder),
            contextlib.redirect_stdout(output),
            contextlib.redirect_stderr(io.StringIO()),
        ):
            _, seconds = timed(command, [*marking_arguments(variant.sheet), "--json"])
    return json.loads(output.getvalue())["submissions"], seconds


def measure(variant: Variant, runs: int) -> list[object]:
    results, seconds = mark(variant, runs)
    verdicts = [result.get("verdict") for result in results]
    blamed = [{name.partition("[")[0] for name in result.get("suspects", ())} for result in results]
    named = [sum(variant.fault in each for each in blamed), blamed.count({variant.fault})]
    counts = [verdicts.count(word) for word in ("agrees", "too_short", "cannot_tell", "disagrees")]
    return [variant.sheet, variant.label, *counts, *(named if variant.fault else ["", ""]), f"{seconds:.1f}"]


def main(runs: int = RUNS) -> None:
    header = [
        "Sheet",
        "Sampler",
        "Agrees",
        "Too short",
        "Cannot tell",
        "Disagrees",
        "Update named",
        "Named alone",
        "CPU s",
    ]
    for title, variants in ("Right samplers", RIGHT), ("Planted mistakes", WRONG):
        print_table(f"{title}: classes of {runs}", header, [measure(variant, runs) for variant in variants])
    slowest = Variant("pumps", "The solution", {})
    print_table(f"A class of {LARGE_CLASS}", header, [measure(slowest, LARGE_CLASS)])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
