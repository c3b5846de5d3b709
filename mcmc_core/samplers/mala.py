"""The Metropolis-adjusted Langevin algorithm (Roberts and Tweedie 1996): drift uphill, then add noise."""

from dataclasses import dataclass

import numpy as np

from mcmc_core.samplers.gradient_kernel import GradientKernel, HMCState
from mcmc_core.samplers.integrator import MAX_ENERGY_ERROR
from mcmc_core.samplers.kernel import Record


@dataclass(frozen=True, eq=False, kw_only=True)
class Langevin(GradientKernel):
    target_accept: float = 0.574  # Roberts and Rosenthal (1998)

    def step(self, rng: np.random.Generator, state: HMCState) -> tuple[HMCState, Record]:
        metric, chains = self.metric, len(state.point)
        step_size = self.step_sizes(rng, chains)
        drift = step_size / 2 * state.gradient
        noise = metric.draw_momentum(rng, chains)
        point = state.point + step_size * metric.velocity(drift + noise)
        log_density, gradient = self.transform.value_and_gradient(point)
        # The way back has its own drift, so it needs other noise: hence a Hastings term.
        noise_back = -(drift + noise) - step_size / 2 * gradient
        log_hastings = metric.kinetic_energy(noise) - metric.kinetic_energy(noise_back)
        log_alpha = log_density - state.log_density + log_hastings
        u = rng.random(chains)
        accepted = np.log(u) < log_alpha
        proposed = HMCState(self.transform.constrain(point), log_density, point, gradient)
        return state.moved_to(proposed, accepted), {
            "drift": drift,
            "step_size": step_size[:, 0],
            "proposed": proposed.position,
            "log_alpha": log_alpha,
            "u": u,
            "accepted": accepted,
            "diverged": ~(log_density - state.log_density > -MAX_ENERGY_ERROR),  # the drift overshot wildly
        }
