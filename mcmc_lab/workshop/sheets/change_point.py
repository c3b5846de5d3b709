"""Sheet 7: Gibbs sampling for a change point."""

import numpy as np

rng = np.random.default_rng(1)  # choose a seed of your own
year, accidents = np.loadtxt("change_point.csv", delimiter=",", skiprows=1, unpack=True)


def draw_rates(k: int) -> tuple[float, float]:
    """`early` and `late`, from their full conditionals."""
    # BEGIN SOLUTION
    early = rng.gamma(2 + accidents[:k].sum(), 1 / (1 + k))
    late = rng.gamma(2 + accidents[k:].sum(), 1 / (1 + 30 - k))
    return early, late
    # END SOLUTION


def draw_k(early: float, late: float) -> int:
    """The last year at the early rate, from its full conditional."""
    # BEGIN SOLUTION
    log_chances = np.cumsum(accidents * np.log(early / late) - (early - late))[:29]
    through = np.cumsum(np.exp(log_chances - log_chances.max()))
    return 1 + int(np.searchsorted(through, rng.random() * through[-1]))
    # END SOLUTION


rows = []
for chain, k in enumerate([1, 10, 20, 29], start=1):
    for draw in range(-499, 2001):  # the first 500 sweeps are warm-up
        early, late = draw_rates(k)
        k = draw_k(early, late)
        if draw > 0:
            rows.append([chain, draw, early, late, k])
np.savetxt("draws.csv", rows, fmt="%.8g", delimiter=",", header="chain,draw,early,late,k", comments="")
print(np.mean(rows, axis=0)[2], np.mean(np.array(rows)[:, 4] == 12))
