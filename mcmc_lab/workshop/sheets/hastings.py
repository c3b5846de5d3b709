"""Sheet 4: Metropolis-Hastings for a rate."""

import numpy as np

rng = np.random.default_rng(1)  # choose a seed of your own


def log_posterior(rate: float) -> float:
    """Up to a constant."""
    # BEGIN SOLUTION
    log_prior = np.log(rate) - rate
    log_likelihood = 3 * np.log(rate) - 2 * rate
    return float(log_prior + log_likelihood)
    # END SOLUTION


def step(rate: float) -> float:
    """Where the chain is one step later."""
    # BEGIN SOLUTION
    proposal = float(rate * np.exp(rng.normal()))
    log_hastings = np.log(proposal / rate)
    log_ratio = log_posterior(proposal) - log_posterior(rate) + log_hastings
    return proposal if np.log(rng.random()) < log_ratio else rate
    # END SOLUTION


rows = []
for chain, rate in enumerate([0.01, 1, 10, 1000], start=1):
    for draw in range(-499, 2001):  # the first 500 steps are warm-up
        rate = step(rate)
        if draw > 0:
            rows.append([chain, draw, rate])
np.savetxt("draws.csv", rows, fmt="%.8g", delimiter=",", header="chain,draw,rate", comments="")
rates = np.array(rows)[:, 2]
print(rates.mean(), np.mean(rates > 2))
