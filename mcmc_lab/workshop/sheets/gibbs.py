"""Sheet 5: Gibbs sampling for a normal mean and precision."""

import numpy as np

rng = np.random.default_rng(1)  # choose a seed of your own
y = np.loadtxt("gibbs.csv", skiprows=1)


def sweep(theta: float, prec: float) -> tuple[float, float]:
    """Draws each parameter in turn from its full conditional."""
    # BEGIN SOLUTION
    variance = 1 / (1 / 5**2 + len(y) * prec)
    new_theta = rng.normal(variance * prec * y.sum(), np.sqrt(variance))
    rate = 1 + np.sum((y - new_theta) ** 2) / 2
    new_prec = rng.gamma(1 + len(y) / 2, 1 / rate)  # numpy takes a scale, which is 1 / rate
    return new_theta, new_prec
    # END SOLUTION


rows = []
for chain, (theta, prec) in enumerate([(-10.0, 0.1), (-10.0, 10.0), (10.0, 0.1), (10.0, 10.0)], start=1):
    for draw in range(-499, 2001):  # the first 500 sweeps are warm-up
        theta, prec = sweep(theta, prec)
        if draw > 0:
            rows.append([chain, draw, theta, prec, 1 / prec])
np.savetxt("draws.csv", rows, fmt="%.8g", delimiter=",", header="chain,draw,theta,prec,sigma2", comments="")
print(*np.mean(rows, axis=0)[[2, 4]])
