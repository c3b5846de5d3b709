"""One sampler at close range: its own mechanism, a move at a time."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mcmc_core.base import Target
from mcmc_core.samplers import Run, run_chains
from mcmc_core.samplers.catalogue import SAMPLERS
from mcmc_lab.lesson_kit.chain import Chain
from mcmc_lab.lesson_kit.close_up import Mechanism, close_up_scene
from mcmc_lab.lesson_kit.stage import Stage
from mcmc_lab.lessons.compare.mechanisms import ladder, lines, proposals
from mcmc_lab.scene import Scene


class CloseUp(NamedTuple):
    build: Callable[[Chain], Mechanism]
    idea: str


CLOSE_UPS = {
    "random-walk": CloseUp(
        proposals.learning,
        "A random walk proposes a normal step. Warm-up tunes its length, but not its shape.",
    ),
    "independence": CloseUp(
        proposals.learning,
        "Every proposal comes from one distribution, q, which warm-up fits to the whole target.",
    ),
    "adaptive": CloseUp(
        proposals.learning, "A random walk whose step takes, in warm-up, the covariance of the draws so far."
    ),
    "gibbs": CloseUp(
        lines.conditionals, "Gibbs redraws one parameter at a time, and so moves along the axes."
    ),
    "slice": CloseUp(
        lines.slices,
        "The slice is the part of a line where the density exceeds a random height. A bracket hunts for it.",
    ),
    "mala": CloseUp(
        proposals.drifting,
        "MALA drifts uphill, along the gradient scaled by a learnt covariance. It can overshoot.",
    ),
    "tempering": CloseUp(
        ladder.swaps,
        "Each rung holds a copy of the chain. The higher its temperature T, the flatter its target.",
    ),
}
_WARMUP = 100
_MAX_MOVES = 6000  # moves along a line
_DETAIL_ROWS = 100_000


def watch(name: str, target: Target, *, steps: int, seed: int) -> Run:
    """A run with its detail. Where tuning is not the thing to see, it is done beforehand."""
    kernel, rng = SAMPLERS[name].kernel.on(target), np.random.default_rng(seed)
    if CLOSE_UPS[name].build is proposals.learning:
        return run_chains(kernel, draws=steps, warmup=_WARMUP, seed=rng, records=True)
    tuned = run_chains(kernel, draws=0, warmup=_WARMUP, chains=8, seed=rng)
    kernel, start = replace(tuned.kernel, target=target), tuned.warmup[:1, -1]
    steps = min(steps, round(_MAX_MOVES / (5 * target.dim)))
    return run_chains(kernel, draws=steps, start=start, seed=rng, records=True, detail_rows=_DETAIL_ROWS)


def mechanism_scene(name: str, stage: Stage, run: Run) -> Scene:
    chain, (build, idea) = Chain(stage, run), CLOSE_UPS[name]
    with np.errstate(all="ignore"):  # a wild proposal overflows, and is drawn as far as it can be
        return close_up_scene(chain, build(chain), SAMPLERS[name].label, idea)
