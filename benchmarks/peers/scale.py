"""Time and peak memory of a fit and its summary, at the usual size and at ten times the draws and rows."""

import mcmc_core
from benchmarks.measure import SEEDS, figure, peak_megabytes, print_table, spread, timed
from benchmarks.peers.problems import BIOASSAY, SUBJECTS, DoseTable, subjects
from mcmc_core.dose_response import DEFAULT_DRAWS


def ten_times() -> None:
    sizes = [
        (table, DEFAULT_DRAWS * times)
        for table in (BIOASSAY, SUBJECTS, subjects(10_000))
        for times in (1, 10)
    ]
    rows = []
    for table, draws in [*sizes[:2], (BIOASSAY, 100 * DEFAULT_DRAWS), *sizes[2:]]:
        milliseconds = [1e3 * timed(_summary, table, draws, seed)[1] for seed in SEEDS]
        rows.append(
            [
                table.name,
                f"{draws:,}",
                spread(milliseconds),
                figure(peak_megabytes(_summary, table, draws, 0)),
            ]
        )
    print_table("A fit and its summary, as they grow", ["Table", "Draws", "CPU ms", "Peak MB"], rows)


def _summary(table: DoseTable, draws: int, seed: int) -> object:
    return mcmc_core.fit(table.z, table.n, table.responses, draws=draws, seed=seed).summary
