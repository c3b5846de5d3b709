"""One sampler at close range: its own mechanism, a move at a time."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mcmc_core.base import Target
from mcmc_core.catalogue.samplers import SAMPLERS
from mcmc_core.samplers import Run, run_chains
from mcmc_core.samplers.gradient_kernel import GradientKernel
from mcmc_lab.lessons.compare.mechanisms import ladder, lines, proposals, trajectories
from mcmc_lab.lessons.compare.mechanisms.parts import Mechanism, Shown
from mcmc_lab.lessons.compare.race import distributions_of
from mcmc_lab.lessons.compare.stage import Stage
from mcmc_lab.lessons.kit import panels
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene


class CloseUp(NamedTuple):
    build: Callable[[Shown], Mechanism]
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
        proposals.learning, "A random walk whose step takes, in warm-up, the shape of the draws so far."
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
        "MALA drifts uphill, along the gradient bent to a shape that warm-up learns. It can overshoot.",
    ),
    "hmc": CloseUp(
        trajectories.leapfrog,
        "HMC flicks a puck across the bowl −log π̃, and follows it in leaps. Its energy should not change.",
    ),
    "nuts": CloseUp(
        trajectories.doublings,
        "NUTS flicks a puck as HMC does, and doubles the length of its path until the path turns back.",
    ),
    "tempering": CloseUp(
        ladder.swaps,
        "Each rung holds a copy of the chain. The higher its temperature T, the flatter its target.",
    ),
}
LEAPING = ("hmc", "nuts")
_WARMUP = 100
_MOST_MOVES = 6000  # leaps, or moves along a line
_MOST_ROWS = 100_000


def watch(name: str, target: Target, *, steps: int, leap: float, seed: int) -> Run:
    """A run with its detail. Where tuning is not the thing to see, it is done beforehand."""
    kernel, rng = SAMPLERS[name].kernel.on(target), np.random.default_rng(seed)
    if CLOSE_UPS[name].build is proposals.learning:
        return run_chains(kernel, draws=steps, warmup=_WARMUP, seed=rng, records=True)
    tuned = run_chains(kernel, draws=0, warmup=_WARMUP // (3 if name in LEAPING else 1), chains=8, seed=rng)
    kernel, moves = replace(tuned.kernel, target=target), 5.0 * target.dim
    if name in LEAPING and isinstance(kernel, GradientKernel):
        kernel = replace(kernel, step_size=leap * kernel.step_size, jitter=0.0)
        moves = min(4 / kernel.step_size + 1, 128)
    steps = min(steps, round(_MOST_MOVES / moves))
    return run_chains(
        kernel, draws=steps, start=tuned.warmup[:1, -1], seed=rng, records=True, detail_rows=_MOST_ROWS
    )


def mechanism_scene(name: str, stage: Stage, run: Run) -> Scene:
    shown = Shown(stage, run)
    with np.errstate(all="ignore"):  # a diverging path overflows, and is drawn as far as it can be
        mechanism = CLOSE_UPS[name].build(shown)
    ticks, first, path = mechanism.ticks, run.warmup.shape[1] + 1, shown.path
    places, x = stage.place(path), stage.target.names[0]
    footprints = [
        Layer("points", "warmup", *places[:first].T, tick=ticks[:first], size=1.8, alpha=0.6),
        Layer("points", "draws", *places[first:].T, tick=ticks[first:], size=1.8, alpha=0.6),
    ]
    label = SAMPLERS[name].label
    main = stage.panel(label, [*footprints, *mechanism.layers], f"How {label} moves over the target.", (6, 2))
    trace = Panel(
        f"Trace of {x}",
        Axis("step", 0, len(path) - 1),
        Axis(x, *stage.windows[0]),
        [Layer("line", "draws", np.arange(len(path)), path[:, 0], tick=ticks, size=1.2)],
        f"The value of {x} after each whole step.",
        span=(3, 1),
    )
    histogram = panels.histogram_panel(
        path[:, 0], x, distributions_of(stage.target)[0], stage.windows[0], first=first
    )
    bars = replace(histogram.layers[0], tick=ticks[first:], edges=np.linspace(*stage.windows[0], 21))
    room = replace(histogram.y, high=1.4 * histogram.y.high)  # a short chain's bars are uneven
    histogram = replace(histogram, y=room, layers=[bars, *histogram.layers[1:]], span=(3, 1))
    return Scene(
        int(ticks[-1]),
        [main, replace(mechanism.side, span=(6, 1)), trace, histogram],
        [mechanism.caption, Caption([CLOSE_UPS[name].idea])],
        clock=mechanism.clock,
        code=mechanism.code,
    )
