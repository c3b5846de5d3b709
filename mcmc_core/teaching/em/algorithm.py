"""The two EM loops. Both maximise the likelihood: they give a point, not a distribution."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.base import Array, Indices


class MissingDataModel(Protocol):
    """Parameters `theta` are `(run, dim)`, and draws of the missing data `(draw, run, unit)`."""

    def log_likelihood(self, theta: Array) -> Array: ...

    def exact_step(self, theta: Array) -> Array:
        """One E-step with no simulation, and its M-step."""

    def simulate(self, rng: np.random.Generator, theta: Array, size: int, last: Array | None) -> Array:
        """Draws of the missing data given the data and `theta`. A chain carries on from the `last` draws."""

    def maximise(self, missing: Array, theta: Array) -> Array:
        """The parameters that maximise the complete-data log likelihood, averaged over the draws."""


@dataclass(frozen=True, eq=False)
class Simulated:
    """`paths` is `(iteration + 1, run, dim)`. `missing` holds each iteration's draws, for the first run."""

    paths: Array
    missing: Sequence[Array]


def monte_carlo_em(
    model: MissingDataModel, start: ArrayLike, sizes: Indices, *, runs: int, rng: np.random.Generator
) -> Simulated:
    """Independent `runs` from one start, with `sizes[k]` draws in the E-step of iteration k."""
    theta = np.tile(np.asarray(start, dtype=float), (runs, 1))
    path, kept, missing = [theta], [], None
    for size in sizes:
        missing = model.simulate(rng, theta, size, missing)  # E-step
        theta = model.maximise(missing, theta)  # M-step
        path.append(theta)
        kept.append(missing[:, 0].copy())
    return Simulated(np.array(path), kept)


def exact_em(model: MissingDataModel, start: ArrayLike, iterations: int) -> Array:
    """The start and every iterate, `(iteration + 1, dim)`."""
    path = [np.array([start], dtype=float)]
    for _ in range(iterations):
        path.append(model.exact_step(path[-1]))
    return np.concatenate(path)


def maximum(model: MissingDataModel, start: ArrayLike) -> Array:
    """Where exact EM comes to rest."""
    theta = np.array([start], dtype=float)
    while np.abs((moved := model.exact_step(theta)) - theta).max() > 1e-13:
        theta = moved
    return np.asarray(moved[0])


def sample_sizes(first: int, growth: float, iterations: int, *, largest: int) -> Indices:
    """`first`, and then `growth` times as many at each iteration, up to `largest`."""
    return np.array([min(round(first * growth**k), largest) for k in range(iterations)])
