"""Three samplers that are wrong on purpose, and what they converge to. Never use them for answers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcmc_core.base import Array, Target, Truth
from mcmc_core.markov import acceptance, analyse_chain, with_rejections
from mcmc_core.numerics.piecewise import Piecewise
from mcmc_core.samplers import Gibbs, Metropolis
from mcmc_core.samplers.kernel import Record, State


class NoHastings(Metropolis):
    def step(self, rng: np.random.Generator, state: State) -> tuple[State, Record]:
        proposed, _log_hastings = self.proposal(rng, state.position)
        log_density = self.target.log_density(proposed)
        log_alpha = log_density - state.log_density  # WRONG: the Hastings term is left out
        u = rng.random(len(proposed))
        accepted = np.log(u) < log_alpha
        state = State(
            np.where(accepted[:, None], proposed, state.position),
            np.where(accepted, log_density, state.log_density),
        )
        return state, {"proposed": proposed, "log_alpha": log_alpha, "u": u, "accepted": accepted}


class DroppedRejections(Metropolis):
    def step(self, rng: np.random.Generator, state: State) -> tuple[State, Record]:
        position, log_density = state.position.copy(), state.log_density.copy()
        waiting, tries = np.arange(len(position)), np.zeros(len(position), dtype=int)
        while waiting.size:
            tried, record = super().step(rng, State(position[waiting], log_density[waiting]))
            position[waiting], log_density[waiting] = tried.position, tried.log_density
            tries[waiting] += 1
            waiting = waiting[~record["accepted"]]  # WRONG: tries again, and x is not repeated
        return State(position, log_density), {"dropped": tries - 1, "accepted": tries > 0}


class StaleGibbs(Gibbs):
    def step(self, rng: np.random.Generator, state: State) -> tuple[State, Record]:
        position = state.position.copy()
        for i, update in enumerate(self.updates):
            position[:, i] = update(rng, state.position)[:, i]  # WRONG: given the last sweep's values
        return State(position, state.log_density), {"accepted": np.ones(len(position), dtype=bool)}


def distribution_without_hastings(weights: Array, proposal: Array) -> Array:
    """The limit of `NoHastings` on a few states, where proposal[i, j] = q(j|i)."""
    as_if_symmetric = acceptance(weights, np.ones_like(proposal))
    return np.asarray(analyse_chain(with_rejections(proposal, as_if_symmetric)).stationary[0])


def distribution_without_rejections(weights: Array, proposal: Array) -> Array:
    """The long-run shares of `DroppedRejections`: those of the chain of accepted moves."""
    moves = proposal * acceptance(weights, proposal)
    return np.asarray(analyse_chain(moves / moves.sum(axis=1, keepdims=True)).stationary[0])


# The kernels move on the line, so a distribution on a few states becomes a staircase: state i is [i, i + 1).


def staircase_target(weights: Array) -> Target:
    log_weights = np.concatenate([[-np.inf], np.log(weights), [-np.inf]])
    edges = np.arange(len(weights) + 1.0)
    distribution = Piecewise(edges.repeat(2)[1:-1], weights.repeat(2))
    return Target(
        lambda points: log_weights[edges.searchsorted(points[:, 0], side="right")],
        start=[0.5],
        truth=Truth.on_a_line(distribution),
    )


@dataclass(frozen=True, eq=False)
class StateProposal:
    """From state i, propose state j with chance `matrix[i, j]`, and a point anywhere on its stair."""

    matrix: Array

    @cached_property
    def _thresholds(self) -> Array:
        return self.matrix.cumsum(axis=1)[:, :-1]

    def __call__(self, rng: np.random.Generator, x: Array) -> tuple[Array, Array]:
        u, offset = rng.random((2, len(x), 1))
        i = x[:, 0].astype(int)
        j = (u >= self._thresholds[i]).sum(axis=1)
        return j[:, None] + offset, np.log(self.matrix[j, i] / self.matrix[i, j])
