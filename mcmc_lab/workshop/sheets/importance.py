"""Sheet 3: a posterior by importance sampling."""

import numpy as np

rng = np.random.default_rng(1)  # choose a seed of your own


def proposal_density(m: float) -> float:
    """Up to a constant."""
    return (1 + ((m - 3) / 1.5) ** 2 / 3) ** -2


def weight_of(m: float) -> float:
    # BEGIN SOLUTION
    prior = np.exp(-(m**2) / 18)
    likelihood = 1 / (1 + (3 - m) ** 2) / (1 + (5 - m) ** 2)
    return float(prior * likelihood / proposal_density(m))
    # END SOLUTION


m = 3 + 1.5 * rng.standard_t(3, 8000)
weight = np.array([weight_of(each) for each in m])
np.savetxt("draws.csv", np.c_[m, weight], fmt="%.8g", delimiter=",", header="m,weight", comments="")
print(np.average(m, weights=weight), np.average(m > 4, weights=weight))
