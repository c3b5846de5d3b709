"""Hamiltonian Monte Carlo (Duane et al. 1987; Neal 2011): flick a puck across the surface −log π."""

import math
from dataclasses import dataclass

import numpy as np

from mcmc_core.samplers.gradient_kernel import MAX_ENERGY_ERROR, GradientKernel, HMCState, kinetic_energy
from mcmc_core.samplers.kernel import Record

MAX_LEAPFROG_STEPS = 48


@dataclass(frozen=True, eq=False)
class Hamiltonian(GradientKernel):
    trajectory_length: float = 1.8  # a little over a quarter of an orbit, once `cholesky` fits the target
    target_accept = 0.9

    @property
    def n_leapfrog(self) -> int:
        return math.ceil(min(self.trajectory_length / self.step_size, MAX_LEAPFROG_STEPS))

    def step(self, rng: np.random.Generator, state: HMCState) -> tuple[HMCState, Record]:
        point, gradient = state.point, state.gradient
        momentum = rng.standard_normal(point.shape)
        energy = kinetic_energy(momentum) - state.log_density
        step_size = self.step_sizes(rng, len(point))
        for _ in range(self.n_leapfrog):
            point, momentum, gradient = self.leapfrog(point, momentum, gradient, step_size)
            self.observer.note("leapfrog", point=point, momentum=momentum, start_energy=energy)
        log_density = self.transform.log_density(point)
        log_alpha = energy - (kinetic_energy(momentum) - log_density)  # 0, were the simulation exact
        u = rng.random(len(point))
        accepted = np.log(u) < log_alpha
        proposed = HMCState(self.transform.constrain(point), log_density, point, gradient)
        return state.moved_to(proposed, accepted), {
            "proposed": proposed.position,
            "log_alpha": log_alpha,
            "u": u,
            "accepted": accepted,
            "diverged": ~(log_alpha > -MAX_ENERGY_ERROR),
        }
