"""Stationary vectors of nearly decomposable chains: `analyse_chain` against QuantEcon's `gth_solve`.

Ours is the whole analysis (checks, classes, periods, reversibility); the peer finds the vector alone.
Run with OPENBLAS_NUM_THREADS=1. Prints a Markdown table.
"""

import time
import tracemalloc

import numpy as np
from quantecon import gth_solve

from mcmc_core.markov import analyse_chain

SOLVERS = {"MCMC Lab": lambda matrix: analyse_chain(matrix).stationary[0], "QuantEcon": gth_solve}
SEEDS = range(5)


def weakly_linked(states, seed):
    """A walk along symmetric weights, whose stationary law is each state's share of the weight."""
    rng = np.random.default_rng(seed)
    block = rng.integers(5, size=states)
    weights = rng.random((states, states)) * np.where(block[:, None] == block, 10.0**-block, 1e-18)
    weights += weights.T
    return weights / weights.sum(axis=1, keepdims=True), weights.sum(axis=1) / weights.sum()


def measure(solve, matrix, exact):
    """Milliseconds of CPU time, the largest relative error, and peak megabytes."""
    tracemalloc.start()
    solve(matrix)  # also compiles the peer, outside the timing
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    began = time.process_time()
    law = solve(matrix)
    return 1e3 * (time.process_time() - began), np.abs(law / exact - 1).max(), peak / 1e6


def main():
    print("| States | Solver | CPU ms, median (range) | Largest relative error | Peak MB |")
    print("|---|---|---|---|---|")
    for states in (100, 1000):
        chains = [weakly_linked(states, seed) for seed in SEEDS]
        results = np.array([[measure(solve, *chain) for solve in SOLVERS.values()] for chain in chains])
        for name, (times, errors, peaks) in zip(SOLVERS, results.transpose(1, 2, 0), strict=True):
            spread = f"{np.median(times):.1f} ({times.min():.1f} to {times.max():.1f})"
            print(f"| {states:,} | {name} | {spread} | {errors.max():.1e} | {peaks.max():.1f} |")


if __name__ == "__main__":
    main()
