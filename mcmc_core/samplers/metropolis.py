"""Metropolis-Hastings, with a proposal that is set by hand."""

from dataclasses import dataclass

import numpy as np

from mcmc_core.samplers.kernel import Block, Kernel, Record, State
from mcmc_core.samplers.prefetch import advance_one_chain
from mcmc_core.samplers.proposals import NormalStep, Proposal


@dataclass(frozen=True, eq=False)
class Metropolis(Kernel):
    proposal: Proposal

    def step(self, rng: np.random.Generator, state: State) -> tuple[State, Record]:
        proposed, log_hastings = self.proposal(rng, state.position)
        log_density = self.target.log_density(proposed)
        log_alpha = log_density - state.log_density + log_hastings
        u = rng.random(len(proposed))
        accepted = np.log(u) < log_alpha  # False for NaN, so an undefined density is a rejection
        state = State(
            np.where(accepted[:, None], proposed, state.position),  # a rejection repeats x
            np.where(accepted, log_density, state.log_density),
        )
        return state, {
            "proposed": proposed,
            "proposed_log_density": log_density,
            "log_hastings": log_hastings,
            "log_alpha": log_alpha,
            "u": u,
            "accepted": accepted,
        }

    def advance(self, rng: np.random.Generator, state: State, n: int) -> tuple[State, Block]:
        """A lesson's one recorded chain is pre-fetched, which gives the same steps sooner."""
        is_lesson = len(state.position) == 1 and self.observer.keeps_records
        if is_lesson and type(self).step is Metropolis.step and type(self.proposal) is NormalStep:
            return advance_one_chain(self, self.proposal, rng, state, n)
        return super().advance(rng, state, n)
