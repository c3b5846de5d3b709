"""Stationary vectors of nearly decomposable chains: `analyse_chain` against QuantEcon's `gth_solve`.

Ours is the whole analysis (checks, classes, periods, reversibility); the peer finds the vector alone.
"""

import numpy as np
from quantecon import gth_solve

from benchmarks.measure import SEEDS, against_target, figure, peak_megabytes, print_table, spread, timed
from mcmc_core.markov import analyse_chain

SOLVERS = {"MCMC Lab": lambda matrix: analyse_chain(matrix).stationary[0], "QuantEcon": gth_solve}


def weakly_linked(states, seed):
    """A walk along symmetric weights, whose stationary distribution is each state's share of the weight."""
    rng = np.random.default_rng(seed)
    block = rng.integers(5, size=states)
    weights = rng.random((states, states)) * np.where(block[:, None] == block, 10.0**-block, 1e-18)
    weights += weights.T
    return weights / weights.sum(axis=1, keepdims=True), weights.sum(axis=1) / weights.sum()


def main():
    gth_solve(weakly_linked(10, 0)[0])  # compiles it
    rows = []
    for states in (100, 1000):
        chains = [weakly_linked(states, seed) for seed in SEEDS]
        peaks = [peak_megabytes(solve, chains[0][0]) for solve in SOLVERS.values()]
        results = np.array([[measure(solve, *chain) for solve in SOLVERS.values()] for chain in chains])
        for name, (times, errors), peak in zip(SOLVERS, results.transpose(1, 2, 0), peaks, strict=True):
            rows.append([f"{states:,}", name, spread(times), f"{errors.max():.1e}", figure(peak)])
    print_table(
        "Stationary vectors", ["States", "Solver", "CPU ms", "Largest relative error", "Peak MB"], rows
    )
    ours, theirs = np.median(results[..., 0], axis=0)
    print(f"At {states:,} states, against QuantEcon: {against_target(theirs / ours, 3)}.\n")


def measure(solve, matrix, exact):
    distribution, seconds = timed(solve, matrix)
    return 1e3 * seconds, np.abs(distribution / exact - 1).max()


if __name__ == "__main__":
    main()
