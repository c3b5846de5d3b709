"""What draws may have been before they were rounded."""

import math

import numpy as np

from mcmc_core.base import Array, Target


def is_whole(x: Array) -> bool:
    return bool((x == np.round(x)).all())


def unrounded(x: Array, rng: np.random.Generator) -> Array:
    """With noise as wide as the last digit. For significant figures, that is the coarsest common one."""
    values = np.unique(x[:, :500])
    if len(values) < 2 or not np.ptp(values) < 1e300:
        return x
    for unit in 10.0 ** (math.floor(math.log10(np.ptp(values))) - np.arange(8)):
        multiples = values[np.abs(values) > unit / 2] / unit
        if np.count_nonzero(np.abs(multiples - np.round(multiples)) < 1e-6) > 0.3 * len(multiples):
            return x + rng.uniform(-0.5, 0.5, x.shape) * float(unit)
    return x


def flat_side(draws: Array, i: int, target: Target) -> int:
    """1 if the density stays the same from each draw of parameter i to the next whole number up, −1 if down.

    So it does for a change point with a continuous prior, and a whole number then stands for that stretch.
    """
    points = draws.reshape(-1, target.dim)
    points = points[:: 1 + len(points) // 200]
    points = points[np.isfinite(target.log_density(points))]  # a whole number may be an open bound
    if not len(points):
        return 0
    here, along = target.log_density(points), np.arange(target.dim) == i
    for side in (1, -1):
        nearby = [target.log_density(points + side * share * along) for share in (0.1, 0.9)]
        if (np.abs(np.array(nearby) - here) < 1e-8).mean() > 0.9:
            return side
    return 0
