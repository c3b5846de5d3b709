"""What MALA, HMC and NUTS share: a state that carries its gradient, the leapfrog step, and tuning."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from mcmc_core.base import Array, Flags, Target
from mcmc_core.samplers.kernel import Experience, Kernel, State
from mcmc_core.samplers.open_space import OpenSpace
from mcmc_core.samplers.tuning import acceptance_probability, reshaped, size_factor

DIVERGENCE = 1000.0  # an energy error beyond this, as in Stan, means that the simulation has broken down


@dataclass(slots=True)
class Particle(State):
    """`point` is the position in open space; the log density and its gradient are those of the point."""

    point: Array
    gradient: Array

    def moved_to(self, other: "Particle", where: Flags) -> "Particle":
        rows = where[:, None]
        return Particle(
            np.where(rows, other.position, self.position),
            np.where(where, other.log_density, self.log_density),
            np.where(rows, other.point, self.point),
            np.where(rows, other.gradient, self.gradient),
        )


@dataclass(frozen=True, eq=False)
class GradientKernel(Kernel):
    """`shape` is the Cholesky factor of the inverse mass matrix. Momenta are kept in units of it."""

    size: float
    shape: Array
    goal: ClassVar[float]  # the mean acceptance probability that tuning aims at

    @classmethod
    def on(cls, target: Target) -> Self:
        return cls(target, 0.5 / target.dim**0.25, np.diag(OpenSpace(target).scale))

    @cached_property
    def space(self) -> OpenSpace:
        return OpenSpace(self.target)

    def init(self, position: Array) -> Particle:
        point = self.space.point(position)
        return Particle(position, self.space.log_density(point), point, self.space.gradient(point))

    def sizes(self, rng: np.random.Generator, chains: int) -> Array:
        """A step size for each chain. Varying it breaks resonances, and frees a chain on a steep slope."""
        return rng.uniform(0.5 * self.size, 1.3 * self.size, (chains, 1))

    def leapfrog(
        self, point: Array, momentum: Array, gradient: Array, size: Array
    ) -> tuple[Array, Array, Array]:
        """Half a kick, a glide, half a kick: reversible, and it keeps volume."""
        half = size / 2
        momentum = momentum + half * gradient.dot(self.shape)
        point = point + size * momentum.dot(self.shape.T)
        gradient = self.space.gradient(point)
        return point, momentum + half * gradient.dot(self.shape), gradient

    def tune(self, experience: Experience) -> Self:
        alpha = acceptance_probability(experience.records["log_alpha"])
        size = self.size * size_factor(alpha, self.goal, 0.3, experience.progress)
        points = replace(experience, positions=self.space.point(experience.positions))
        shape, factor = reshaped(points, self.shape)
        return replace(self, size=size * factor, shape=shape)


def kinetic_energy(momentum: Array) -> Array:
    return np.asarray(np.vecdot(momentum, momentum) / 2)
