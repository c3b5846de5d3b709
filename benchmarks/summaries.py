"""One parameter's summary: `summarise` against ArviZ, which is asked for the same nine figures."""

from dataclasses import astuple

import arviz as az
import numpy as np
from scipy.signal import lfilter

from benchmarks.measure import SEEDS, against_target, figure, peak_megabytes, print_table, spread, timed
from mcmc_core.diagnostics import summarise
from mcmc_core.diagnostics.ranks import score_table


def ours(draws):
    score_table.cache_clear()  # a first parameter pays for it
    return astuple(summarise(draws).parameters["x"])[:9]


def arviz(draws):
    estimates = draws.mean(), draws.std(ddof=1), *np.quantile(draws, [0.025, 0.5, 0.975])
    sizes = az.ess(draws, method="bulk"), az.ess(draws, method="tail")
    return *estimates, np.asarray(az.mcse(draws)).item(), *sizes, az.rhat(draws)


TOOLS = {"MCMC Lab": ours, "ArviZ": arviz}


def correlated(length, seed):
    """Four AR(1) chains with coefficient 0.8, which is about what a tuned random walk gives."""
    return lfilter([1], [1, -0.8], np.random.default_rng(seed).standard_normal((4, length)))


def milliseconds(draws):
    figures, seconds = zip(*(timed(tool, draws) for tool in TOOLS.values()), strict=True)
    np.testing.assert_allclose(*figures, rtol=1e-6)
    return 1e3 * np.array(seconds)


def main():
    arviz(correlated(100, 0))  # compiles it, where it uses numba
    rows, ratios = [], {}
    for length in (1000, 100_000, 1_000_000):
        times = np.array([milliseconds(correlated(length, seed)) for seed in SEEDS]).T
        for (name, tool), own in zip(TOOLS.items(), times, strict=True):
            rows.append(
                [f"4 × {length:,}", name, spread(own), figure(peak_megabytes(tool, correlated(length, 0)))]
            )
        ratios[length] = np.median(times[1]) / np.median(times[0])
    print_table("One parameter's summary", ["Draws", "Tool", "CPU ms", "Peak MB"], rows)
    print(f"At 4 × 100,000 draws, against ArviZ: {against_target(ratios[100_000], 2)}.\n")


if __name__ == "__main__":
    main()
