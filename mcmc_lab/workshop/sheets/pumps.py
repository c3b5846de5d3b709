"""Sheet 8: Gibbs sampling for a hierarchical model."""

import numpy as np
from numpy.typing import NDArray

rng = np.random.default_rng(1)  # choose a seed of your own
pump, failures, time = np.loadtxt("pumps.csv", delimiter=",", skiprows=1, unpack=True)


def sweep(rates: NDArray[np.float64], beta: float) -> tuple[NDArray[np.float64], float]:
    """Draws the ten rates, and then beta, from their full conditionals."""
    # BEGIN SOLUTION
    new_rates = rng.gamma(1.8 + failures, 1 / (beta + time))  # numpy takes a scale, which is 1 / rate
    new_beta = rng.gamma(0.01 + 10 * 1.8, 1 / (1 + np.sum(new_rates)))
    return new_rates, new_beta
    # END SOLUTION


rows = []
for chain, beta in enumerate([0.01, 1, 10, 100], start=1):
    rates = failures / time
    for draw in range(-499, 2001):  # the first 500 sweeps are warm-up
        rates, beta = sweep(rates, beta)
        if draw > 0:
            rows.append([chain, draw, beta, *rates])
header = "chain,draw,beta," + ",".join(f"rate[{i}]" for i in range(1, 11))
np.savetxt("draws.csv", rows, fmt="%.8g", delimiter=",", header=header, comments="")
table = np.array(rows)
print(np.mean(1.8 / table[:, 2]), np.mean(table[:, 9] > table[:, 7]))
