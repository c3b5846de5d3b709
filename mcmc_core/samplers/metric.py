"""The mass matrix M. Momentum p is drawn from N(0, M), and moves a point at velocity M⁻¹p.

Sampling is easiest when M⁻¹ is the target's covariance, so that is the matrix which a metric stores.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcmc_core.base import Array


@dataclass(frozen=True, eq=False)
class Metric:
    """Momenta may have any leading axes; the last is the dimension."""

    inverse_mass: Array

    @cached_property
    def cholesky(self) -> Array:
        """The matrix L with L Lᵀ = M⁻¹."""
        raise NotImplementedError

    @property
    def variances(self) -> Array:
        """The diagonal of M⁻¹."""
        return self.inverse_mass if self.inverse_mass.ndim == 1 else self.inverse_mass.diagonal()

    def draw_momentum(self, rng: np.random.Generator, chains: int) -> Array:
        raise NotImplementedError

    def velocity(self, momentum: Array) -> Array:
        raise NotImplementedError

    def kinetic_energy(self, momentum: Array) -> Array:
        """pᵀ M⁻¹ p / 2."""
        energy: Array = 0.5 * np.vecdot(momentum, self.velocity(momentum))
        return energy


class DiagonalMetric(Metric):
    """`inverse_mass` is a vector: one variance for each parameter."""

    @cached_property
    def cholesky(self) -> Array:
        return np.diag(np.sqrt(self.inverse_mass))

    @cached_property
    def _momentum_sd(self) -> Array:
        return 1 / np.sqrt(self.inverse_mass)

    def draw_momentum(self, rng: np.random.Generator, chains: int) -> Array:
        return rng.standard_normal((chains, len(self.inverse_mass))) * self._momentum_sd

    def velocity(self, momentum: Array) -> Array:
        return momentum * self.inverse_mass


class DenseMetric(Metric):
    """`inverse_mass` is a covariance matrix."""

    @cached_property
    def cholesky(self) -> Array:
        return np.asarray(np.linalg.cholesky(self.inverse_mass), dtype=float)

    @cached_property
    def _inverse_cholesky(self) -> Array:
        return np.asarray(np.linalg.inv(self.cholesky), dtype=float)

    def draw_momentum(self, rng: np.random.Generator, chains: int) -> Array:
        return rng.standard_normal((chains, len(self.inverse_mass))) @ self._inverse_cholesky

    def velocity(self, momentum: Array) -> Array:
        return momentum @ self.inverse_mass
