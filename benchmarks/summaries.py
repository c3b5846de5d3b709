"""One parameter's summary: `summarise` against ArviZ, which is asked for the same nine figures.

Run with OPENBLAS_NUM_THREADS=1. Prints a Markdown table.
"""

import time
import tracemalloc
from dataclasses import astuple

import arviz as az
import numpy as np
from scipy.signal import lfilter

from mcmc_core.diagnostics import summarise
from mcmc_core.diagnostics.ranks import score_table

SEEDS = range(5)


def ours(draws):
    score_table.cache_clear()  # a first parameter pays for it
    return astuple(summarise(draws).parameters["x"])[:-1]


def arviz(draws):
    estimates = draws.mean(), draws.std(ddof=1), *np.quantile(draws, [0.025, 0.5, 0.975])
    sizes = az.ess(draws, method="bulk"), az.ess(draws, method="tail")
    return *estimates, np.asarray(az.mcse(draws)).item(), *sizes, az.rhat(draws)


TOOLS = {"MCMC Lab": ours, "ArviZ": arviz}


def correlated(length, seed):
    """Four AR(1) chains with coefficient 0.8, which is about what a tuned random walk gives."""
    return lfilter([1], [1, -0.8], np.random.default_rng(seed).standard_normal((4, length)))


def milliseconds(draws):
    times, figures = [], []
    for tool in TOOLS.values():
        began = time.process_time()
        figures.append(tool(draws))
        times.append(1e3 * (time.process_time() - began))
    np.testing.assert_allclose(*figures, rtol=1e-6)
    return times


def peak_megabytes(tool, draws):
    tracemalloc.start()
    tool(draws)  # also compiles the peer, where it uses numba
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main():
    print("| Draws | Tool | CPU ms, median (range) | Peak MB |")
    print("|---|---|---|---|")
    for length in (1000, 100_000, 1_000_000):
        peaks = [peak_megabytes(tool, correlated(length, 0)) for tool in TOOLS.values()]
        results = np.array([milliseconds(correlated(length, seed)) for seed in SEEDS])
        for name, times, peak in zip(TOOLS, results.T, peaks, strict=True):
            spread = f"{np.median(times):,.1f} ({times.min():,.1f} to {times.max():,.1f})"
            print(f"| 4 × {length:,} | {name} | {spread} | {peak:,.1f} |")


if __name__ == "__main__":
    main()
