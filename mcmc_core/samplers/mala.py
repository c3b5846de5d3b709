"""The Metropolis-adjusted Langevin algorithm (Roberts and Tweedie 1996): drift uphill, then jitter."""

from dataclasses import dataclass

import numpy as np

from mcmc_core.samplers.gradient_kernel import MAX_ENERGY_ERROR, GradientKernel, HMCState, kinetic_energy
from mcmc_core.samplers.kernel import Record


@dataclass(frozen=True, eq=False)
class Langevin(GradientKernel):
    target_accept = 0.574  # Roberts and Rosenthal (1998)

    def step(self, rng: np.random.Generator, state: HMCState) -> tuple[HMCState, Record]:
        step_size = self.step_sizes(rng, len(state.point))
        drift = step_size / 2 * state.gradient.dot(self.cholesky)
        noise = rng.standard_normal(state.point.shape)
        point = state.point + step_size * (drift + noise).dot(self.cholesky.T)
        log_density, gradient = self.transform.log_density(point), self.transform.gradient(point)
        # The way back has its own drift, so it needs other noise: hence a Hastings term.
        noise_back = -(drift + noise) - step_size / 2 * gradient.dot(self.cholesky)
        log_hastings = kinetic_energy(noise) - kinetic_energy(noise_back)
        log_alpha = log_density - state.log_density + log_hastings
        u = rng.random(len(point))
        accepted = np.log(u) < log_alpha
        proposed = HMCState(self.transform.constrain(point), log_density, point, gradient)
        self.observer.note("drift", drift=drift, step_size=step_size)
        return state.moved_to(proposed, accepted), {
            "proposed": proposed.position,
            "log_alpha": log_alpha,
            "u": u,
            "accepted": accepted,
            "diverged": ~(log_density - state.log_density > -MAX_ENERGY_ERROR),  # the drift overshot wildly
        }
