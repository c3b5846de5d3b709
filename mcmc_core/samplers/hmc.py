"""Hamiltonian Monte Carlo (Duane et al. 1987; Neal 2011): flick a puck across the surface −log π."""

import math
from dataclasses import dataclass

import numpy as np

from mcmc_core.samplers.gradient_kernel import DIVERGENCE, GradientKernel, Particle, kinetic_energy
from mcmc_core.samplers.kernel import Record

_MOST_LEAPS = 48


@dataclass(frozen=True, eq=False)
class Hamiltonian(GradientKernel):
    duration: float = 1.8  # a little over a quarter of an orbit, once `shape` fits the target
    goal = 0.9

    @property
    def leaps(self) -> int:
        return math.ceil(min(self.duration / self.size, _MOST_LEAPS))

    def step(self, rng: np.random.Generator, state: Particle) -> tuple[Particle, Record]:
        point, gradient = state.point, state.gradient
        momentum = rng.standard_normal(point.shape)
        energy = kinetic_energy(momentum) - state.log_density
        size = self.sizes(rng, len(point))
        for _ in range(self.leaps):
            point, momentum, gradient = self.leapfrog(point, momentum, gradient, size)
            self.observer.note("leap", point=point, momentum=momentum, start_energy=energy)
        log_density = self.space.log_density(point)
        log_alpha = energy - (kinetic_energy(momentum) - log_density)  # 0, were the simulation exact
        u = rng.random(len(point))
        accepted = np.log(u) < log_alpha
        proposed = Particle(self.space.position(point), log_density, point, gradient)
        return state.moved_to(proposed, accepted), {
            "proposed": proposed.position,
            "log_alpha": log_alpha,
            "u": u,
            "accepted": accepted,
            "diverged": ~(log_alpha > -DIVERGENCE),
        }
