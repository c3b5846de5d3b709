"""How fast a chain nears its long run. Row i of `shares` holds the long-run shares of visits from i."""

import math
from collections.abc import Iterator

import numpy as np

from mcmc_core.base import Array
from mcmc_core.markov.evolution import total_variation

MIXED = 0.25  # the customary distance (Levin and Peres)
_LONGEST = 2**40
_EVERY_STEP = 8


def worst_distance(power: Array, shares: Array) -> float:
    """d(n), given Pⁿ: the total variation of the start that is furthest from its long run."""
    return float(total_variation(power, shares).max())


def mixing_time(matrix: Array, shares: Array) -> float:
    """The first n with d(n) ≤ ¼, or inf past 10¹². d never rises, so n is found by doubling and bisection."""

    def is_mixed(power: Array) -> bool:
        return worst_distance(power, shares) <= MIXED + 1e-12

    unmixed, n = np.eye(len(matrix)), 0
    if is_mixed(unmixed):
        return 0
    squares = [matrix]
    while not is_mixed(squares[-1]):
        if 2 ** (len(squares) - 1) >= _LONGEST:
            return math.inf
        squares.append(_product(squares[-1], squares[-1]))
    for k in reversed(range(len(squares) - 1)):
        if not is_mixed(later := _product(unmixed, squares[k])):
            unmixed, n = later, n + 2**k
    return n + 1


def distances(matrix: Array, shares: Array, last: float) -> Iterator[tuple[int, float]]:
    """n and d(n): for the first few steps, and then as n doubles, until d is tiny or n reaches `last`."""
    power, n = np.eye(len(matrix)), 0
    while True:
        distance = round(worst_distance(power, shares), 14)
        yield n, distance
        if n >= _EVERY_STEP and (distance < 1e-4 or n >= min(last, _LONGEST)):
            return
        power, n = (power @ matrix, n + 1) if n < _EVERY_STEP else (_product(power, power), 2 * n)


def _product(a: Array, b: Array) -> Array:
    """Rows are rescaled, or each squaring would double the rounding error. Subnormal floats are slow."""
    product = a @ b
    product[product < 1e-150] = 0
    return np.asarray(product / product.sum(axis=1, keepdims=True))
