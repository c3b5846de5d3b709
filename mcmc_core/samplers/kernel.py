"""What a sampler is: frozen settings, and one step that moves every chain."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mcmc_core.base import Array, Target
from mcmc_core.samplers.observer import Observer

# What happened in a step: arrays `(chain, ...)`, among them always "accepted".
Record = dict[str, NDArray[Any]]


@dataclass(slots=True)
class State:
    """Where the chains stand: `position` is `(chain, dim)`. A kernel that needs more subclasses it."""

    position: Array
    log_density: Array


@dataclass(frozen=True)
class Block:
    """Consecutive steps: `positions` is `(step, chain, dim)`, and each record `(step, chain, ...)`."""

    positions: Array
    records: Mapping[str, NDArray[Any]]
    gradients: Array | None = None  # at the positions, while a kernel that follows gradients is being tuned


@dataclass(frozen=True)
class AdaptationWindow:
    """What tuning may use: the last block's records, and the later half of the warm-up's draws so far."""

    records: Mapping[str, NDArray[Any]]
    positions: Array  # `(chain, step, dim)`
    progress: float  # the share of the warm-up that is done
    gradients: Array | None = None  # at those positions


@dataclass(frozen=True, eq=False)
class Kernel:
    """A Markov kernel that leaves `target` invariant. Write `step`, or `advance` to batch many steps."""

    target: Target
    observer: Observer = field(default_factory=Observer, kw_only=True, repr=False)

    @classmethod
    def on(cls, target: Target) -> Self:
        """The kernel with first guesses for its settings, from which warm-up tunes it."""
        return cls(target)

    @classmethod
    def unsuitable(cls, target: Target) -> str | None:
        """The reason why this sampler cannot run on `target`, if there is one."""
        return None

    def init(self, position: Array) -> State:
        return State(position, self.target.log_density(position))

    def step(self, rng: np.random.Generator, state: Any) -> tuple[State, Record]:
        """Move every chain once. `state` is what `init` or the last step gave, and is left unchanged."""
        raise NotImplementedError

    def advance(self, rng: np.random.Generator, state: State, n: int) -> tuple[State, Block]:
        states, records = [], []
        for _ in range(n):
            state, record = self.step(rng, state)
            states.append(state)
            records.append(self.observer.end_step(record))
        stacked = {name: np.array([record[name] for record in records]) for name in records[0]}
        gradients = self.gradients_at(states) if self.observer.tuning else None
        return state, Block(np.array([visited.position for visited in states]), stacked, gradients)

    def gradients_at(self, states: Sequence[Any]) -> Array | None:
        """The gradients that these states carry, if any, for the adaptation window."""
        return None

    def for_early_warmup(self) -> Self:
        """A cheaper kernel for the first steps of warm-up, while the settings may still be far off."""
        return self

    def tune(self, window: AdaptationWindow) -> Self:
        """A kernel with better settings. Called between blocks of warm-up, and never afterwards."""
        return self
