"""The Metropolis-adjusted Langevin algorithm (Roberts and Tweedie 1996): drift uphill, then jitter."""

from dataclasses import dataclass

import numpy as np

from mcmc_core.samplers.gradient_kernel import DIVERGENCE, GradientKernel, Particle, kinetic_energy
from mcmc_core.samplers.kernel import Record


@dataclass(frozen=True, eq=False)
class Langevin(GradientKernel):
    goal = 0.574  # Roberts and Rosenthal (1998)

    def step(self, rng: np.random.Generator, state: Particle) -> tuple[Particle, Record]:
        size = self.sizes(rng, len(state.point))
        drift = size / 2 * state.gradient.dot(self.shape)
        noise = rng.standard_normal(state.point.shape)
        point = state.point + size * (drift + noise).dot(self.shape.T)
        log_density, gradient = self.space.log_density(point), self.space.gradient(point)
        # The way back has its own drift, so it needs other noise: hence a Hastings term.
        noise_back = -(drift + noise) - size / 2 * gradient.dot(self.shape)
        log_hastings = kinetic_energy(noise) - kinetic_energy(noise_back)
        log_alpha = log_density - state.log_density + log_hastings
        u = rng.random(len(point))
        accepted = np.log(u) < log_alpha
        proposed = Particle(self.space.position(point), log_density, point, gradient)
        self.observer.note("drift", drift=drift, size=size)
        return state.moved_to(proposed, accepted), {
            "proposed": proposed.position,
            "log_alpha": log_alpha,
            "u": u,
            "accepted": accepted,
            "diverged": ~(log_density - state.log_density > -DIVERGENCE),  # the drift overshot wildly
        }
