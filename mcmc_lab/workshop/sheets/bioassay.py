"""Sheet 6: Metropolis for a dose-response curve."""

import numpy as np

rng = np.random.default_rng(1)  # choose a seed of your own
log_dose, animals, deaths = np.loadtxt("bioassay.csv", delimiter=",", skiprows=1, unpack=True)


def log_posterior(a: float, b: float) -> float:
    """Up to a constant."""
    # BEGIN SOLUTION
    u, v, rho = a / 2, (b - 10) / 10, 0.6
    log_prior = -(u**2 - 2 * rho * u * v + v**2) / (2 * (1 - rho**2))
    log_odds = a + b * log_dose
    return float(log_prior + deaths @ log_odds - animals @ np.logaddexp(0, log_odds))
    # END SOLUTION


def step(a: float, b: float) -> tuple[float, float]:
    """Where the chain is one step later."""
    # BEGIN SOLUTION
    new_a, new_b = rng.normal(a, 1.4), rng.normal(b, 7)
    log_ratio = log_posterior(new_a, new_b) - log_posterior(a, b)
    return (new_a, new_b) if np.log(rng.random()) < log_ratio else (a, b)
    # END SOLUTION


rows = []
for chain, (a, b) in enumerate([(-2.0, 1.0), (-2.0, 30.0), (4.0, 1.0), (4.0, 30.0)], start=1):
    for draw in range(-499, 2001):  # the first 500 steps are warm-up
        a, b = step(a, b)
        if draw > 0:
            rows.append([chain, draw, a, b])
np.savetxt("draws.csv", rows, fmt="%.8g", delimiter=",", header="chain,draw,a,b", comments="")
intercepts, slopes = np.array(rows)[:, 2:].T
print(slopes.mean(), np.median(-intercepts / slopes))
