"""Sheet 1: wind speeds by the inverse transform."""

import numpy as np

rng = np.random.default_rng(1)  # choose a seed of your own


def inverse_cdf(u: float) -> float:
    """The speed x at which F(x) = u."""
    # BEGIN SOLUTION
    return float(np.sqrt(-8 * np.log(1 - u)))
    # END SOLUTION


x = np.array([inverse_cdf(u) for u in rng.random(8000)])
np.savetxt("draws.csv", x, fmt="%.8g", header="x", comments="")
print(x.mean(), np.mean(x > 4))
