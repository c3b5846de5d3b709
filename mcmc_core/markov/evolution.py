"""A chain in motion: one walk, and the distribution of all walks."""

from bisect import bisect_right

import numpy as np

from mcmc_core.base import Array, Indices


def walk(matrix: Array, start: int, uniforms: Array) -> Indices:
    """The start, then one state for each u in [0, 1): the first at which the row's running sum passes u."""
    running = matrix.cumsum(axis=1)
    thresholds = (running / running[:, -1:]).tolist()  # ends at exactly 1, whatever the rounding
    path = [start]
    for u in uniforms.tolist():
        path.append(bisect_right(thresholds[path[-1]], u))
    return np.array(path, dtype=np.intp)


def distributions_over_time(initial: Array, matrix: Array, steps: int) -> Array:
    """μ₀, μ₀P, ..., μ₀Pⁿ along the first axis. From the identity matrix, these are the powers of P."""
    distributions = [initial]
    for _ in range(steps):
        distributions.append(distributions[-1] @ matrix)
    return np.array(distributions)


def n_step_matrix(matrix: Array, steps: int) -> Array:
    """Pⁿ by repeated squaring: [i, j] is the chance of being in j, n steps after being in i."""
    power = np.eye(len(matrix))
    for bit in f"{steps:b}":
        power = power @ power @ matrix if bit == "1" else power @ power
        power /= power.sum(axis=1, keepdims=True)  # or else each squaring doubles the rounding error
    return power


def flows(distribution: Array, matrix: Array) -> Array:
    """πᵢPᵢⱼ: the share of all steps that go from i to j. Detailed balance says that it is symmetric."""
    return distribution[:, None] * matrix


def total_variation(distributions: Array, other: Array) -> Array:
    """The largest difference that two distributions give to the chance of any set of states."""
    return np.asarray(np.abs(distributions - other).sum(axis=-1) / 2)
