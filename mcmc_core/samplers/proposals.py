"""Proposals q(y|x). Each returns its points y and the Hastings term, log q(x|y) − log q(y|x)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from mcmc_core.base import Array

Proposal = Callable[[np.random.Generator, Array], tuple[Array, Array]]


class Source(Protocol):
    """A distribution to draw points `(n, dim)` from, with its log density up to a constant."""

    def draw(self, rng: np.random.Generator, n: int) -> Array: ...
    def log_density(self, points: Array) -> Array: ...


@dataclass(frozen=True, eq=False)
class NormalStep:
    """y = x + step_size · L z, for standard normal z.

    `step_size` is one number, or one for each coordinate. L is `cholesky`, or else the identity.
    """

    step_size: float | Array
    cholesky: Array | None = None

    def __call__(self, rng: np.random.Generator, x: Array) -> tuple[Array, Array]:
        z = rng.standard_normal(x.shape)
        return x + self.step_size * (z if self.cholesky is None else z.dot(self.cholesky.T)), np.zeros(len(x))


@dataclass(frozen=True, eq=False)
class UniformStep:
    """y is uniform on the box x ± step_size, which is one number, or one for each coordinate."""

    step_size: float | Array

    def __call__(self, rng: np.random.Generator, x: Array) -> tuple[Array, Array]:
        return x + self.step_size * rng.uniform(-1, 1, x.shape), np.zeros(len(x))


@dataclass(frozen=True, eq=False)
class WholeStep:
    """A symmetric `step`, rounded for the coordinates that are `whole`, which keeps it symmetric."""

    step: NormalStep | UniformStep
    whole: Sequence[bool]

    def __call__(self, rng: np.random.Generator, x: Array) -> tuple[Array, Array]:
        move, log_hastings = self.step(rng, np.zeros(x.shape))
        # On a line, never by 0. In a plane, two coordinates that always moved by 1 would keep to one colour
        # of a chessboard.
        rounded = np.sign(move) * np.ceil(np.abs(move)) if x.shape[1] == 1 else np.rint(move)
        return x + np.where(self.whole, rounded, move), log_hastings


@dataclass(frozen=True, eq=False)
class MultiplicativeStep:
    """y = x · exp(step_size · z), for positive targets. Here q(x|y) / q(y|x) = y / x."""

    step_size: float | Array

    def __call__(self, rng: np.random.Generator, x: Array) -> tuple[Array, Array]:
        log_factor = self.step_size * rng.standard_normal(x.shape)
        return x * np.exp(log_factor), log_factor.sum(axis=1)


@dataclass(frozen=True, eq=False)
class IndependentDraw:
    """y comes from `source`, wherever x is. Here q(x|y) / q(y|x) = q(x) / q(y)."""

    source: Source

    def __call__(self, rng: np.random.Generator, x: Array) -> tuple[Array, Array]:
        y = self.source.draw(rng, len(x))
        return y, self.source.log_density(x) - self.source.log_density(y)


@dataclass(frozen=True, eq=False)
class StudentSource:
    """A multivariate t about `centre`, with scale matrix L Lᵀ for L = `cholesky`. df = ∞ is the normal."""

    centre: Array
    cholesky: Array
    df: float = 4.0

    @cached_property
    def _whitener(self) -> Array:
        return np.asarray(np.linalg.inv(self.cholesky).T, dtype=float)

    def draw(self, rng: np.random.Generator, n: int) -> Array:
        z = rng.standard_normal((n, len(self.centre)))
        if self.df < np.inf:
            z *= np.sqrt(self.df / rng.chisquare(self.df, (n, 1)))
        return np.asarray(self.centre + z.dot(self.cholesky.T))

    def log_density(self, points: Array) -> Array:
        z = (points - self.centre).dot(self._whitener)
        squared: Array = np.einsum("ij,ij->i", z, z)
        if self.df == np.inf:
            return -squared / 2
        return -(self.df + len(self.centre)) / 2 * np.log1p(squared / self.df)
