"""The Gibbs sampler: redraw one parameter, or one block of them, given the newest values of the rest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcmc_core.base import Array, Target
from mcmc_core.numerics.stand_ins import numerical_conditional
from mcmc_core.samplers.kernel import Kernel, Record, State

# (rng, positions) -> new positions, with some parameters drawn from their joint full conditional.
Update = Callable[[np.random.Generator, Array], Array]

_MOST_NUMERICAL = 20


@dataclass(frozen=True, eq=False)
class Gibbs(Kernel):
    """A step makes as many updates as there are blocks, so the two scans cost the same."""

    random_scan: bool = False
    blocks: Sequence[Update] | None = None  # by default, one parameter at a time

    @classmethod
    def unsuitable(cls, target: Target) -> str | None:
        if target.conditional is None and target.dim > _MOST_NUMERICAL:
            return (
                f"Gibbs needs full conditionals, and finding them numerically is too slow for more than "
                f"{_MOST_NUMERICAL} parameters. Choose slice, which also moves along one line at a time."
            )
        return None

    @cached_property
    def updates(self) -> Sequence[Update]:
        return self.blocks or [one_parameter(self.target, i) for i in range(self.target.dim)]

    def step(self, rng: np.random.Generator, state: State) -> tuple[State, Record]:
        position = state.position
        chains, turns = len(position), len(self.updates)
        updated = np.empty((chains, turns), dtype=int)
        visited = np.empty((chains, turns, self.target.dim))
        for turn in range(turns):
            if self.random_scan:
                updated[:, turn] = chosen = rng.integers(turns, size=chains)
                position = position.copy()
                for i in set(chosen.tolist()):
                    position[chosen == i] = self.updates[i](rng, position[chosen == i])
            else:
                updated[:, turn] = turn
                position = self.updates[turn](rng, position)  # given the newest values
            visited[:, turn] = position
        moved = (position != state.position).any(axis=1)
        state = State(position, state.log_density)  # α = 1, so the density is never needed again
        return state, {"updated": updated, "visited": visited, "accepted": moved}


def one_parameter(target: Target, i: int) -> Update:
    """The update of parameter i, from its full conditional."""
    conditional = target.conditional
    if conditional is None:
        return _numerical_update(target, i)

    def update(rng: np.random.Generator, position: Array) -> Array:
        position = position.copy()
        position[:, i] = conditional(i, position).ppf(rng.random(len(position)))
        return position

    return update


def _numerical_update(target: Target, i: int) -> Update:
    """Draw from a close fit to the conditional. A Metropolis-Hastings test, with α near 1, makes it exact."""
    conditional = numerical_conditional(target)

    def update(rng: np.random.Generator, position: Array) -> Array:
        distribution = conditional(i, position)
        proposed = position.copy()
        proposed[:, i] = distribution.ppf(rng.random(len(position)))
        log_hastings = distribution.logpdf(position[:, i]) - distribution.logpdf(proposed[:, i])
        log_alpha = target.log_density(proposed) - target.log_density(position) + log_hastings
        accepted = np.log(rng.random(len(position))) < log_alpha
        return np.where(accepted[:, None], proposed, position)

    return update
