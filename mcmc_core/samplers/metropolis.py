"""Metropolis-Hastings, with a proposal that is set by hand."""

from dataclasses import dataclass

import numpy as np

from mcmc_core.samplers.kernel import Kernel, Record, State
from mcmc_core.samplers.proposals import Proposal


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
