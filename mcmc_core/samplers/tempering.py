"""Parallel tempering (Geyer 1991): hot copies of the chain roam freely, and swap places with cold ones."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mcmc_core.base import Array, Target
from mcmc_core.samplers.kernel import AdaptationWindow, Kernel, Record, State
from mcmc_core.samplers.proposals import StudentSource
from mcmc_core.samplers.starts import centre_of, scale_of
from mcmc_core.samplers.tuning import (
    acceptance_probability,
    adapt_cholesky,
    random_walk_target_accept,
    step_size_factor,
)


@dataclass(slots=True)
class TemperingState(State):
    """`rungs` is `(chain, rung, dim)`, coldest first. `log_density` is log(π̃ / reference) on every rung."""

    rungs: Array
    log_reference: Array
    parity: int


@dataclass(frozen=True, eq=False)
class Tempering(Kernel):
    """Rung k samples π̃^β · reference^(1−β), with β = `betas[k]`, by a random walk with `step_sizes[k]`.

    The reference distribution is very wide. Without it a hot, heavy-tailed target would have infinite mass.
    """

    betas: Array
    step_sizes: Array
    cholesky: Array
    reference: StudentSource

    @classmethod
    def on(cls, target: Target) -> Self:
        betas = np.geomspace(1, 0.005, 5)
        cholesky = np.diag(scale_of(target))
        step_sizes = 2.38 / np.sqrt(target.dim * betas)
        return cls(target, betas, step_sizes, cholesky, StudentSource(centre_of(target), 10 * cholesky))

    def init(self, position: Array) -> TemperingState:
        return self.ladder(np.repeat(position[:, None], len(self.betas), axis=1))

    def ladder(self, rungs: Array) -> TemperingState:
        points = rungs.reshape(-1, self.target.dim)
        log_reference = self.reference.log_density(points).reshape(len(rungs), -1)
        log_ratio = self.target.log_density(points).reshape(len(rungs), -1) - log_reference
        return TemperingState(rungs[:, 0], log_ratio, rungs, log_reference, 0)

    def step(self, rng: np.random.Generator, state: TemperingState) -> tuple[TemperingState, Record]:
        noise = rng.standard_normal(state.rungs.shape) @ self.cholesky.T
        new = self.ladder(state.rungs + self.step_sizes[:, None] * noise)
        log_alpha = (
            self.betas * (new.log_density - state.log_density) + new.log_reference - state.log_reference
        )
        log_u = np.log(rng.random((2, *log_alpha.shape)))
        accepted = log_u[0] < log_alpha
        rungs = np.where(accepted[..., None], new.rungs, state.rungs)
        log_ratio = np.where(accepted, new.log_density, state.log_density)
        log_reference = np.where(accepted, new.log_reference, state.log_reference)

        # Even and odd pairs of neighbours take turns, which carries a state along the ladder fastest.
        log_swap = (self.betas[:-1] - self.betas[1:]) * (log_ratio[:, 1:] - log_ratio[:, :-1])
        swapped = log_u[1, :, 1:] < log_swap
        swapped[:, 1 - state.parity :: 2] = False
        source = np.arange(accepted.size).reshape(accepted.shape)
        source[:, :-1] += swapped
        source[:, 1:] -= swapped
        after = rungs.reshape(-1, self.target.dim).take(source, axis=0)
        state = TemperingState(
            after[:, 0], log_ratio.take(source), after, log_reference.take(source), 1 - state.parity
        )
        return state, {
            "log_alpha": log_alpha,
            "accepted": accepted[:, 0],
            "rungs": rungs,  # after the walk, before the swaps
            "log_swap": log_swap,
            "swapped": swapped,
        }

    def tune(self, window: AdaptationWindow) -> Self:
        alpha = acceptance_probability(window.records["log_alpha"])
        target_accept, gain = random_walk_target_accept(self.target.dim), 0.4 + 0.5 / self.target.dim
        step_sizes = self.step_sizes * [
            step_size_factor(rung, target_accept, gain, window.progress) for rung in alpha.T
        ]
        cholesky, factor = adapt_cholesky(window, self.cholesky)
        # Move the rungs towards equal swap rates between all neighbours (Syed et al. 2022).
        refusals = 1.05 - acceptance_probability(window.records["log_swap"]).mean(axis=(0, 1))
        barrier = np.append(0, refusals.cumsum())
        log_betas = np.log(self.betas)
        even = np.interp(np.linspace(0, barrier[-1], len(barrier)), barrier, log_betas)
        betas = np.exp(0.7 * log_betas + 0.3 * even)
        return replace(self, betas=betas, step_sizes=step_sizes * factor, cholesky=cholesky)
