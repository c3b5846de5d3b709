"""Sheet 2: a beta distribution by rejection sampling."""

import numpy as np

rng = np.random.default_rng(1)  # choose a seed of your own


def height(p: float) -> float:
    return float(p**1.7 * (1 - p) ** 5.3)


def draw() -> tuple[float, int]:
    """One accepted value of p, and the number of proposals that it took."""
    # BEGIN SOLUTION
    envelope = height(1.7 / 7)  # at the mode
    tries = 0
    while True:
        p, tries = rng.random(), tries + 1
        if rng.random() * envelope < height(p):
            return p, tries
    # END SOLUTION


p, tries = np.transpose([draw() for _ in range(8000)])
np.savetxt("draws.csv", p, fmt="%.8g", header="p", comments="")
print(p.mean(), tries.mean())
