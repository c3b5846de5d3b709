"""The story: at equal cost, the winner depends on the target."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from mcmc_core.base import Array, Target
from mcmc_core.diagnostics import ess_text, rhat_text
from mcmc_core.samplers import run_chains
from mcmc_core.samplers.tempering import Tempering
from mcmc_core.teaching.catalogue import TARGETS
from mcmc_core.teaching.targets import normal_nd
from mcmc_lab.lesson_kit import number
from mcmc_lab.lesson_kit.stage import Stage
from mcmc_lab.lessons.compare.race import GRADIENT_COST, RUNS, Runner, enter
from mcmc_lab.lessons.compare.race_scene import errors_panel, lane_panel, states_at
from mcmc_lab.scene import SERIES, Axis, Caption, Layer, Panel, Role, Scene, vline
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Story

SEED, BUDGET, MODES_BUDGET, DIMENSION_BUDGET = 1, 600, 1500, 250
DIMENSIONS = (2, 3, 4, 6, 8, 11, 15, 20, 30, 50)
_RIVALS = "independence", "hmc"


def story() -> Story:
    ridge, modes = (Stage(TARGETS[name].build()) for name in ("correlated", "separated-modes"))
    on_ridge = [enter(name, ridge.target, BUDGET, SEED) for name in ("random-walk", "hmc")]
    ticks = np.arange(BUDGET + 1)
    walk, glides = [np.searchsorted(runner.cost, ticks, side="right") - 1 for runner in on_ridge]
    so_far = "After {spent} evaluations, the random walk has taken {walk} steps, and HMC {hmc}."
    words = Caption([so_far], {"spent": ticks, "walk": walk, "hmc": glides})
    yield Beat(
        id="cost",
        heading="Count the work, not the steps",
        text="An HMC step goes further than a random walk's, but costs more. So we count **evaluations**: "
        f"1 for the target's height at a point, and {GRADIENT_COST} for a gradient.\n\nEach sampler here "
        f"may spend {BUDGET}, warm-up included. That buys the walk {walk[-1]} steps, and HMC only "
        f"{glides[-1]}.",
        scene=Scene(BUDGET, _lanes(ridge, on_ridge), [words], clock="evaluation"),
        action=Play(speed=100),
    )

    errors = [number(runner.error, 2) for runner in on_ridge]
    yield Beat(
        id="score",
        heading="Score each against the exact answer",
        text="Suppose a run puts 45% of its draws below a value where 50% belong. It is 5 percentage "
        f"points off. The typical miss, over several such values and {RUNS} runs, is a sampler's "
        f"**error**.\n\nOn this ridge HMC's error ends at {errors[1]}, and the random walk's at {errors[0]}. "
        "Fewer, better steps win.",
        scene=_standings(on_ridge),
        action=Play(speed=150),
    )

    races = {d: [enter(name, normal_nd(d), DIMENSION_BUDGET, SEED) for name in _RIVALS] for d in DIMENSIONS}
    highest = max(runner.error for race in races.values() for runner in race)
    yield Beat(
        id="dimensions",
        heading="More unknowns, another winner",
        text="The target is now a round hill. A new rival, the **independence sampler**, fits a bell curve "
        "to its warm-up draws, and proposes fresh points from that. With few unknowns, or **dimensions**, "
        "it beats HMC.\n\nDrag towards fifty. The bell no longer fits in every direction at once, so the "
        "chain sticks. HMC's error hardly grows.",
        action=Drag("dimensions", races, partial(_in_dimensions, races), start=2, x=DIMENSIONS, y=highest),
    )

    tempering, hmc = on_modes = [
        enter(name, modes.target, MODES_BUDGET, SEED) for name in ("tempering", "hmc")
    ]
    cold, stuck = (f"{np.mean(runner.draws.sum(axis=-1) > 0):.0%}" for runner in on_modes)
    result = (
        f"The upper mode holds 65% of the target. It got {stuck} of HMC's draws, and {cold} of tempering's."
    )
    told = {0: "Both samplers wait in the lower mode.", 1: f"Over all {RUNS} runs: t{result[1:]}"}
    lanes = _lanes(modes, on_modes)
    yield Beat(
        id="race",
        heading="Now the target has two far modes",
        text=f"HMC races a new sampler, called tempering. Each has been run {RUNS} times, and so far we "
        f"have seen only the ESS: {ess_text(hmc.ess)} for HMC, and {ess_text(tempering.ess)} for tempering.",
        scene=Scene(MODES_BUDGET, lanes, [Caption.from_ticks(told)], clock="evaluation"),
        action=Predict(
            "Is the sampler with the highest ESS the winner?",
            [
                Guess(
                    "Yes: ESS finds the best sampler",
                    f"ESS cannot know of a mode that no draw has seen. {result}",
                ),
                Guess(
                    "Yes, if its R-hat is near 1",
                    f"HMC's is {rhat_text(hmc.rhat)}, since all its runs miss the same mode. {result}",
                ),
                Guess("Not necessarily", f"HMC explores one mode superbly. {result}", right=True),
            ],
            speed=400,
        ),
    )

    yield Beat(
        id="tempering",
        heading="Flatten the gap between the modes",
        text="**Tempering** runs several copies of the chain. The “cold” one walks on the target. Each "
        "“hotter” one walks on a flatter version, and the hottest hardly notices the gap.\n\nNeighbouring "
        "copies swap places, by a Metropolis rule. So a point found in the other mode is handed down to "
        "the cold chain.",
        scene=_hot_and_cold(modes.target, 250),
        action=Play(speed=40),
    )

    worth, cost = np.array([100, 800]), np.array([1_000, 20_000])
    rates = 1000 * worth / cost
    reason = f"For every 1,000 evaluations, A gives an ESS of {rates[0]:g}, and B {rates[1]:g}."
    samplers = Axis("", -0.6, 1.6, names=["sampler A", "sampler B"])

    def bars(title: str, ess: Array, tick: int) -> Panel:
        layer = Layer("bars", "draws", [0, 1], ess, tick=tick, width=0.5)
        return Panel(title, samplers, Axis("ESS", 0, 1.2 * ess.max()), [layer], "A bar for each sampler.")

    yield Beat(
        id="whole",
        heading="The target picks the winner",
        text="- Compare samplers at equal cost.\n- A fitted proposal suits few unknowns, gradients suit "
        "many, and far modes need tempering.\n- A high ESS is no proof of a right answer.",
        scene=Scene(
            1, [bars("ESS of the whole run", worth, 0), bars("ESS for every 1,000 evaluations", rates, 1)], []
        ),
        action=Predict(
            f"Your turn. A gets an ESS of {worth[0]} from {cost[0]:,} evaluations, and B {worth[1]} from "
            f"{cost[1]:,}. Both are right. Which is better?",
            [
                Guess("A: it took less work", reason, right=True),
                Guess("B: its ESS is higher", f"But it did far more work. {reason}"),
            ],
        ),
    )


def _lanes(stage: Stage, runners: Sequence[Runner]) -> list[Panel]:
    lanes = [lane_panel(stage, runner, role, (6, 2)) for runner, role in zip(runners, SERIES, strict=False)]
    return [replace(lane, square=False) for lane in lanes]


def _standings(runners: Sequence[Runner]) -> Scene:
    budget = runners[0].budget
    errors = replace(errors_panel(runners, budget), span=(12, 2))
    ticks = np.unique(np.concatenate([[0], *(runner.checkpoints for runner in runners)]))
    words = " ".join(f"{runner.label}: {{state{i}}}." for i, runner in enumerate(runners))
    caption = Caption([words], {f"state{i}": states_at(r, ticks) for i, r in enumerate(runners)}, tick=ticks)
    pictures = [errors.with_y(label="error (percentage points, log scale)")]
    return Scene(budget, pictures, [caption], clock="evaluation")


def _in_dimensions(races: dict[int, list[Runner]], dim: int) -> Scene:
    errors = np.array([[runner.error for runner in race] for race in races.values()])
    curves, traces = [], []
    for runner, curve, role in zip(races[dim], errors.T, SERIES, strict=False):
        line = Layer("line", role, DIMENSIONS, curve, size=2.2, dash=runner.name == "hmc")
        curves += [replace(line, label=runner.label), Layer("points", role, DIMENSIONS, curve)]
        traces.append(replace(line, x=runner.cost, y=runner.path[0, :, 0], size=1.5))
    chart = Panel(
        "Error at equal cost (lower is better)",
        Axis("dimensions", 1.8, 55, log=True),
        Axis("error", 0, 1.15 * errors.max()),
        [*curves, vline(dim, "ink")],
        "Each sampler's error on a round normal, against the number of dimensions.",
    )
    axes = Axis("evaluations", 0, DIMENSION_BUDGET), Axis("first unknown", -4, 4)
    description = "The trace of the first unknown. A flat stretch is a run of rejections."
    fitted, hmc = races[dim]
    return Scene.at_rest(
        [chart, Panel(f"One run of each in {dim} dimensions", *axes, traces, description)],
        f"In {dim} dimensions the independence sampler accepts {fitted.acceptance:.0%}, and its error is "
        f"{number(fitted.error, 2)}. HMC's is {number(hmc.error, 2)}.",
    )


def _hot_and_cold(target: Target, steps: int) -> Scene:
    run = run_chains(Tempering.on(target), draws=steps, chains=1, seed=SEED, records=True)
    ticks, hot, cold = np.arange(steps), run.records["rungs"][0, :, -1, 0], run.draws[0, :, 0]
    modes = Layer(
        "rects", "target", -np.inf, [-5.4, 2.6], x2=np.inf, y2=[-2.6, 5.4], alpha=0.18, label="modes"
    )

    def trace(title: str, role: Role, x: Array, description: str) -> Panel:
        layers = [modes, Layer("line", role, ticks, x, tick=ticks, size=1.5)]
        return Panel(title, Axis("step", 0, steps - 1), Axis("x", -14, 14), layers, description)

    roams = "The trace of the copy on the flattest target, which passes over both modes."
    stays = "The trace of the kept chain, which stays in a mode until a swap takes it to the other."
    pictures = [
        trace("The hottest copy roams freely", "proposal", hot, roams),
        trace("The cold chain, which we keep, jumps between the modes", "draws", cold, stays),
    ]
    jumps = np.r_[0, np.cumsum(np.diff(cold > 0))]
    return Scene(steps - 1, pictures, [Caption(["Jumps between the modes so far: {n}."], {"n": jumps})])
