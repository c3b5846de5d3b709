"""Parallel tempering (Geyer 1991): hot copies of the chain roam freely, and swap places with cold ones."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mcmc_core.base import Array, Target
from mcmc_core.samplers.kernel import Experience, Kernel, Record, State
from mcmc_core.samplers.proposals import StudentSource
from mcmc_core.samplers.starts import centre_of, scale_of
from mcmc_core.samplers.tuning import acceptance_probability, random_walk_goal, reshaped, size_factor


@dataclass(slots=True)
class Ladder(State):
    """`rungs` is `(chain, rung, dim)`, coldest first. `log_density` is log(π̃ / backdrop) on every rung."""

    rungs: Array
    log_backdrop: Array
    parity: int


@dataclass(frozen=True, eq=False)
class Tempering(Kernel):
    """Rung k samples π̃^β · backdrop^(1−β), with β = `betas[k]`, by a random walk of size `sizes[k]`.

    The backdrop is a very wide distribution. Without it a hot, heavy-tailed target would have infinite mass.
    """

    betas: Array
    sizes: Array
    shape: Array
    backdrop: StudentSource

    @classmethod
    def on(cls, target: Target) -> Self:
        betas = np.geomspace(1, 0.005, 5)
        shape = np.diag(scale_of(target))
        sizes = 2.38 / np.sqrt(target.dim * betas)
        return cls(target, betas, sizes, shape, StudentSource(centre_of(target), 10 * shape))

    def init(self, position: Array) -> Ladder:
        return self.ladder(np.repeat(position[:, None], len(self.betas), axis=1))

    def ladder(self, rungs: Array) -> Ladder:
        points = rungs.reshape(-1, self.target.dim)
        log_backdrop = self.backdrop.log_density(points).reshape(len(rungs), -1)
        log_ratio = self.target.log_density(points).reshape(len(rungs), -1) - log_backdrop
        return Ladder(rungs[:, 0], log_ratio, rungs, log_backdrop, 0)

    def step(self, rng: np.random.Generator, state: Ladder) -> tuple[Ladder, Record]:
        noise = rng.standard_normal(state.rungs.shape) @ self.shape.T
        new = self.ladder(state.rungs + self.sizes[:, None] * noise)
        log_alpha = self.betas * (new.log_density - state.log_density) + new.log_backdrop - state.log_backdrop
        log_u = np.log(rng.random((2, *log_alpha.shape)))
        accepted = log_u[0] < log_alpha
        rungs = np.where(accepted[..., None], new.rungs, state.rungs)
        log_ratio = np.where(accepted, new.log_density, state.log_density)
        log_backdrop = np.where(accepted, new.log_backdrop, state.log_backdrop)

        # Even and odd pairs of neighbours take turns, which carries a state along the ladder fastest.
        log_swap = (self.betas[:-1] - self.betas[1:]) * (log_ratio[:, 1:] - log_ratio[:, :-1])
        swapped = log_u[1, :, 1:] < log_swap
        swapped[:, 1 - state.parity :: 2] = False
        source = np.arange(accepted.size).reshape(accepted.shape)
        source[:, :-1] += swapped
        source[:, 1:] -= swapped
        after = rungs.reshape(-1, self.target.dim).take(source, axis=0)
        state = Ladder(
            after[:, 0], log_ratio.take(source), after, log_backdrop.take(source), 1 - state.parity
        )
        return state, {
            "log_alpha": log_alpha,
            "accepted": accepted[:, 0],
            "rungs": rungs,  # after the walk, before the swaps
            "log_swap": log_swap,
            "swapped": swapped,
        }

    def tune(self, experience: Experience) -> Self:
        alpha = acceptance_probability(experience.records["log_alpha"])
        goal, gain = random_walk_goal(self.target.dim), 0.4 + 0.5 / self.target.dim
        sizes = self.sizes * [size_factor(rung, goal, gain, experience.progress) for rung in alpha.T]
        shape, factor = reshaped(experience, self.shape)
        # Move the rungs towards equal swap rates between all neighbours (Syed et al. 2022).
        refusals = 1.05 - acceptance_probability(experience.records["log_swap"]).mean(axis=(0, 1))
        barrier = np.append(0, refusals.cumsum())
        log_betas = np.log(self.betas)
        even = np.interp(np.linspace(0, barrier[-1], len(barrier)), barrier, log_betas)
        betas = np.exp(0.7 * log_betas + 0.3 * even)
        return replace(self, betas=betas, sizes=sizes * factor, shape=shape)
