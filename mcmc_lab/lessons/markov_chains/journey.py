"""From the typed matrix to one walk, and the long-run shares that this walk tends to."""

from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.markov import ChainAnalysis, analyse_chain, walk
from mcmc_lab.lesson_kit import Settings
from mcmc_lab.lesson_kit.states.grid import Grid


@dataclass(frozen=True, eq=False)
class Journey:
    grid: Grid
    chain: ChainAnalysis
    uniforms: Array
    path: Indices
    entered: int | None  # the first step in a closed class
    distribution: Array  # of the closed class entered; before then, averaged over those that it may enter

    @property
    def first(self) -> int:
        """Where counting starts."""
        return self.entered or 0


def read_chain(text: str) -> ChainAnalysis:
    grid = Grid.read_states(text)
    return analyse_chain(grid.numbers(), states=grid.names)


def chosen_state(settings: Settings, key: str, count: int) -> int:
    """Controls count rows from 1, and may point past a matrix that has since shrunk."""
    return int(min(settings[key], count)) - 1


def travel(settings: Settings) -> Journey:
    chain = read_chain(settings["matrix"])
    uniforms = np.random.default_rng(settings["seed"]).random(int(settings["steps"]))
    path = walk(chain.matrix, chosen_state(settings, "start", len(chain.states)), uniforms)
    settled = chain.mean_steps[path] == 0
    entered = int(settled.argmax()) if settled.any() else None
    distribution = chain.long_run_shares[path[-1]]
    return Journey(Grid.read(settings["matrix"]), chain, uniforms, path, entered, distribution)
