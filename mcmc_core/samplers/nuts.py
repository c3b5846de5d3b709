"""The No-U-Turn sampler (Hoffman and Gelman 2014), with Betancourt's (2017) choice among the points.

Its parts are the `integrator`, the `metric`, the `trajectory` and the `termination` rule.
"""

from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from mcmc_core.samplers.gradient_kernel import GradientKernel, HMCState
from mcmc_core.samplers.integrator import leapfrog
from mcmc_core.samplers.kernel import Record
from mcmc_core.samplers.trajectory import Trajectory, TreeBuilder

_EARLY_TREE_DEPTH = 6


@dataclass(frozen=True, eq=False, kw_only=True)
class NoUTurn(GradientKernel):
    target_accept: float = 0.8
    max_tree_depth: int = 10

    def step(self, rng: np.random.Generator, state: HMCState) -> tuple[HMCState, Record]:
        chains = len(state.point)
        momentum = self.metric.draw_momentum(rng, chains)
        step_size = self.step_sizes(rng, chains)
        trajectory = Trajectory(self.metric, state.with_momentum(momentum))
        for depth in range(self.max_tree_depth):
            growing = trajectory.growing
            forwards = rng.random(len(growing)) < 0.5
            signed_step = np.where(forwards[:, None], step_size[growing], -step_size[growing])
            step = partial(leapfrog, self.transform, self.metric, step_size=signed_step)
            builder = TreeBuilder(rng, self.metric, step, trajectory.start_energy[growing])
            subtree = builder.build_subtree(trajectory.end(forwards), depth)
            trajectory.extend(rng, forwards, subtree)  # chains that make a U-turn stop growing
            if growing[0] == 0:
                self.observer.note("doubling", depth=depth, forwards=forwards, valid=subtree.valid)
            if not len(trajectory.growing):
                break

        return self.state_at(trajectory.sample), {
            "momentum": momentum,
            "step_size": step_size[:, 0],
            "n_leapfrog": trajectory.n_leapfrog,
            "log_alpha": np.log(trajectory.acceptance_sum / trajectory.n_leapfrog),
            "accepted": (trajectory.sample.point != state.point).any(axis=1),
            "diverged": trajectory.diverged,
            "hit_max_tree_depth": np.bincount(trajectory.growing, minlength=chains) > 0,
        }

    def for_early_warmup(self) -> Self:
        """Until the mass matrix fits, deep trees cost much and teach little."""
        return replace(self, max_tree_depth=min(self.max_tree_depth, _EARLY_TREE_DEPTH))
