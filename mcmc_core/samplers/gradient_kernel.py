"""What MALA, HMC and NUTS share: a state that carries its gradient, the leapfrog step, and tuning."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from mcmc_core.base import Array, Flags, Target
from mcmc_core.samplers.kernel import AdaptationWindow, Kernel, State
from mcmc_core.samplers.transform import UnconstrainingTransform
from mcmc_core.samplers.tuning import acceptance_probability, adapt_cholesky, step_size_factor

MAX_ENERGY_ERROR = 1000.0  # beyond this, as in Stan, the trajectory has diverged


@dataclass(slots=True)
class HMCState(State):
    """`point` is the position on the unconstrained scale, where the density and gradient are taken."""

    point: Array
    gradient: Array

    def moved_to(self, other: "HMCState", where: Flags) -> "HMCState":
        rows = where[:, None]
        return HMCState(
            np.where(rows, other.position, self.position),
            np.where(where, other.log_density, self.log_density),
            np.where(rows, other.point, self.point),
            np.where(rows, other.gradient, self.gradient),
        )


@dataclass(frozen=True, eq=False)
class GradientKernel(Kernel):
    """`cholesky` is the Cholesky factor of the inverse mass matrix. Momenta are kept in units of it."""

    step_size: float
    cholesky: Array
    target_accept: ClassVar[float]  # the mean acceptance probability that tuning aims at

    @classmethod
    def on(cls, target: Target) -> Self:
        return cls(target, 0.5 / target.dim**0.25, np.diag(UnconstrainingTransform(target).scale))

    @cached_property
    def transform(self) -> UnconstrainingTransform:
        return UnconstrainingTransform(self.target)

    def init(self, position: Array) -> HMCState:
        point = self.transform.unconstrain(position)
        return HMCState(position, self.transform.log_density(point), point, self.transform.gradient(point))

    def step_sizes(self, rng: np.random.Generator, chains: int) -> Array:
        """A step size for each chain. Varying it breaks resonances, and frees a chain on a steep slope."""
        return rng.uniform(0.5 * self.step_size, 1.3 * self.step_size, (chains, 1))

    def leapfrog(
        self, point: Array, momentum: Array, gradient: Array, step_size: Array
    ) -> tuple[Array, Array, Array]:
        """Half a kick, a glide, half a kick: reversible, and it keeps volume."""
        half = step_size / 2
        momentum = momentum + half * gradient.dot(self.cholesky)
        point = point + step_size * momentum.dot(self.cholesky.T)
        gradient = self.transform.gradient(point)
        return point, momentum + half * gradient.dot(self.cholesky), gradient

    def tune(self, window: AdaptationWindow) -> Self:
        alpha = acceptance_probability(window.records["log_alpha"])
        step_size = self.step_size * step_size_factor(alpha, self.target_accept, 0.3, window.progress)
        points = replace(window, positions=self.transform.unconstrain(window.positions))
        cholesky, factor = adapt_cholesky(points, self.cholesky)
        return replace(self, step_size=step_size * factor, cholesky=cholesky)


def kinetic_energy(momentum: Array) -> Array:
    return np.asarray(np.vecdot(momentum, momentum) / 2)
