"""Hamiltonian Monte Carlo (Duane et al. 1987; Neal 2011): flick a puck across the surface −log π.

All chains take the same number of leapfrog steps, so none waits for another (Hoffman, Radul and Sountsov
2021). Warm-up sets the trajectory's length to a quarter of an orbit in the target's widest direction.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mcmc_core.samplers.gradient_kernel import GradientKernel, HMCState
from mcmc_core.samplers.integrator import MAX_ENERGY_ERROR, energy, leapfrog
from mcmc_core.samplers.kernel import AdaptationWindow, Record
from mcmc_core.samplers.mass_matrix import widest_sd

_QUARTER_ORBIT = 1.7  # a little over π/2, on a normal whose covariance is M⁻¹
_EARLY_LEAPFROG_STEPS = 16


@dataclass(frozen=True, eq=False, kw_only=True)
class Hamiltonian(GradientKernel):
    target_accept: float = 0.85
    trajectory_length: float = _QUARTER_ORBIT
    max_leapfrog_steps: int = 128

    def step(self, rng: np.random.Generator, state: HMCState) -> tuple[HMCState, Record]:
        chains = len(state.point)
        start = state.with_momentum(self.metric.draw_momentum(rng, chains))
        step_size, n_steps = self.step_sizes(rng, chains), self.n_leapfrog(rng)
        end = leapfrog(self.transform, self.metric, start, step_size, n_steps)
        log_alpha = energy(self.metric, start) - energy(self.metric, end)  # 0, were the leapfrog exact
        u = rng.random(chains)
        accepted = np.log(u) < log_alpha
        proposed = self.state_at(end)
        return state.moved_to(proposed, accepted), {
            "momentum": start.momentum,
            "step_size": step_size[:, 0],
            "n_leapfrog": np.full(chains, n_steps),
            "proposed": proposed.position,
            "log_alpha": log_alpha,
            "u": u,
            "accepted": accepted,
            "diverged": ~(log_alpha > -MAX_ENERGY_ERROR),
        }

    def n_leapfrog(self, rng: np.random.Generator) -> int:
        """The number of steps in a trajectory. Jitter keeps it from always ending where it began."""
        mean = min(self.trajectory_length / self.step_size, self.max_leapfrog_steps / (1 + self.jitter))
        return max(round(mean * (1 + self.jitter * (2 * rng.random() - 1))), 1)

    def tune(self, window: AdaptationWindow) -> Self:
        tuned = super().tune(window)
        width = widest_sd(tuned.metric, self.transform.unconstrain(window.positions))
        return replace(tuned, trajectory_length=_QUARTER_ORBIT * width)

    def for_early_warmup(self) -> Self:
        return replace(self, max_leapfrog_steps=min(self.max_leapfrog_steps, _EARLY_LEAPFROG_STEPS))
