"""The story: at equal cost, the winner depends on the target."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mcmc_core.samplers import run_chains
from mcmc_core.samplers.catalogue import SAMPLERS
from mcmc_core.samplers.tempering import Tempering
from mcmc_core.teaching.catalogue import TARGETS
from mcmc_core.teaching.targets import normal_nd
from mcmc_lab.lesson_kit import number
from mcmc_lab.lesson_kit.stage import Stage
from mcmc_lab.lessons.compare.race import GRADIENT_COST, RUNS, Runner, enter
from mcmc_lab.lessons.compare.race_scene import errors_panel, lane_panel
from mcmc_lab.scene import SERIES, Axis, Caption, Layer, Panel, Scene, vline
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Story

SEED, BUDGET, MODES_BUDGET, DIMENSION_BUDGET = 1, 600, 1500, 250
DIMENSIONS = (2, 3, 4, 6, 8, 11, 15, 20, 30, 50)
_CLOCK = "evaluation"


def story() -> Story:
    ridge, modes = (Stage(TARGETS[name].build()) for name in ("correlated", "separated-modes"))
    on_ridge = [enter(name, ridge.target, BUDGET, SEED) for name in ("random-walk", "hmc")]
    on_modes = [enter(name, modes.target, MODES_BUDGET, SEED) for name in ("tempering", "hmc")]
    lanes = _lanes(modes, on_modes)
    return [
        _cost(ridge, on_ridge),
        _score(on_ridge),
        _dimensions(),
        _race(lanes, *on_modes),
        _tempering(modes),
        _whole(lanes, on_modes),
    ]


def _lanes(stage: Stage, runners: Sequence[Runner]) -> list[Panel]:
    lanes = [lane_panel(stage, runner, role, (6, 2)) for runner, role in zip(runners, SERIES, strict=False)]
    return [replace(lane, square=False) for lane in lanes]


def _errors(runners: Sequence[Runner]) -> Panel:
    panel = errors_panel(runners, runners[0].budget)
    return replace(panel, y=replace(panel.y, label="error (percentage points)"))


def _cost(stage: Stage, runners: Sequence[Runner]) -> Beat:
    ticks = np.arange(BUDGET + 1)
    walk, hmc = (np.searchsorted(runner.cost, ticks, side="right") - 1 for runner in runners)
    words = "After {spent} evaluations, the random walk has taken {walk} steps, and HMC {hmc}."
    return Beat(
        id="cost",
        heading="Count the work, not the steps",
        text="An HMC step goes further than a random walk's, but costs more. So we count **evaluations**: "
        f"1 for the target's height at a point, and {GRADIENT_COST} for a gradient.\n\nEach sampler here "
        f"may spend {BUDGET}, warm-up included. That buys the walk {walk[-1]} steps, and HMC only {hmc[-1]}.",
        scene=Scene(
            BUDGET,
            _lanes(stage, runners),
            [Caption([words], {"spent": ticks, "walk": walk, "hmc": hmc})],
            clock=_CLOCK,
        ),
        action=Play(speed=100),
    )


def _score(runners: Sequence[Runner]) -> Beat:
    walk, hmc = (number(runner.error, 2) for runner in runners)
    return Beat(
        id="score",
        heading="Score each against the exact answer",
        text="Suppose a run puts 45% of its draws below a value where 50% belong. It is 5 percentage "
        f"points off. The typical miss, over several such values and {RUNS} runs, is a sampler's "
        f"**error**.\n\nOn this ridge HMC's error ends at {hmc}, and the random walk's at {walk}. Fewer, "
        "better steps win.",
        scene=Scene(BUDGET, [replace(_errors(runners), span=(12, 2))], [_standing(runners)], clock=_CLOCK),
        action=Play(speed=150),
    )


def _dimensions() -> Beat:
    names = "independence", "hmc"
    races = [[enter(name, normal_nd(dim), DIMENSION_BUDGET, SEED) for name in names] for dim in DIMENSIONS]
    errors = np.array([[runner.error for runner in race] for race in races])
    curves = []
    for name, curve, role in zip(names, errors.T, SERIES, strict=False):
        line = Layer("line", role, DIMENSIONS, curve, size=2.2, dash=name == "hmc")
        curves += [replace(line, label=SAMPLERS[name].label), Layer("points", role, DIMENSIONS, curve)]

    def at(dim: int, race: Sequence[Runner]) -> Scene:
        chart = Panel(
            "Error at equal cost (lower is better)",
            Axis("dimensions", 1.8, 55, log=True),
            Axis("error", 0, 1.15 * errors.max()),
            [*curves, vline(dim, "ink")],
            "Each sampler's error on a round normal, against the number of dimensions.",
        )
        traces = [
            Layer("line", role, runner.cost, runner.path[0, :, 0], size=1.5, dash=runner.name == "hmc")
            for runner, role in zip(race, SERIES, strict=False)
        ]
        trace = Panel(
            f"One run of each in {dim} dimensions",
            Axis("evaluations", 0, DIMENSION_BUDGET),
            Axis("first unknown", -4, 4),
            traces,
            "The trace of the first unknown. A flat stretch is a run of rejections.",
        )
        fitted, hmc = race
        words = (
            f"In {dim} dimensions the independence sampler accepts {fitted.acceptance:.0%}, and its error is "
            f"{number(fitted.error, 2)}. HMC's is {number(hmc.error, 2)}."
        )
        return Scene(0, [chart, trace], [Caption([words])])

    scenes = [at(dim, race) for dim, race in zip(DIMENSIONS, races, strict=True)]
    return Beat(
        id="dimensions",
        heading="More unknowns, another winner",
        text="The target is now a round hill. A new rival, the **independence sampler**, fits a bell curve "
        "to its warm-up draws, and proposes fresh points from that. With few unknowns, or **dimensions**, "
        "it beats HMC.\n\nDrag towards fifty. The bell no longer fits in every direction at once, so the "
        "chain sticks. HMC's error hardly grows.",
        scene=scenes[0],
        action=Drag("dimensions", [str(dim) for dim in DIMENSIONS], scenes, x=DIMENSIONS, y=errors.max()),
    )


def _race(lanes: Sequence[Panel], tempering: Runner, hmc: Runner) -> Beat:
    cold, stuck = (float(np.mean(runner.draws.sum(axis=-1) > 0)) for runner in (tempering, hmc))
    result = f"The upper mode holds 65% of the target. It got {stuck:.0%} of HMC's draws, and {cold:.0%} of "
    result += "tempering's."
    words = ["Both samplers wait in the lower mode.", f"Over all {RUNS} runs: t{result[1:]}"]
    return Beat(
        id="race",
        heading="Now the target has two far modes",
        text=f"HMC races a new sampler, called tempering. Each has been run {RUNS} times, and so far we "
        f"have seen only the ESS: {hmc.ess:,.0f} for HMC, and {tempering.ess:,.0f} for tempering.",
        scene=Scene(MODES_BUDGET, lanes, [Caption(words, case=[0, 1], tick=[0, 1])], clock=_CLOCK),
        action=Predict(
            "Is the sampler with the highest ESS the winner?",
            [
                Guess(
                    "Yes: ESS finds the best sampler",
                    f"ESS cannot know of a mode that no draw has seen. {result}",
                ),
                Guess(
                    "Yes, if its R-hat is near 1",
                    f"HMC's is {hmc.rhat:.2f}, since all its runs miss the same mode. {result}",
                ),
                Guess("Not necessarily", f"HMC explores one mode superbly. {result}", right=True),
            ],
            speed=400,
        ),
    )


def _tempering(stage: Stage) -> Beat:
    steps = 250
    run = run_chains(Tempering.on(stage.target), draws=steps, chains=1, seed=SEED, records=True)
    ticks, hot, cold = np.arange(steps), run.records["rungs"][0, :, -1, 0], run.draws[0, :, 0]
    modes = [
        Layer("rects", "target", -np.inf, [-5.4, 2.6], x2=np.inf, y2=[-2.6, 5.4], alpha=0.18, label="modes")
    ]

    def trace(title: str, line: Layer, description: str) -> Panel:
        return Panel(title, Axis("step", 0, steps - 1), Axis("x", -14, 14), [*modes, line], description)

    pictures = [
        trace(
            "The hottest copy roams freely",
            Layer("line", "proposal", ticks, hot, tick=ticks, size=1.5),
            "The trace of the copy on the flattest target, which passes over both modes.",
        ),
        trace(
            "The cold chain, which we keep, jumps between the modes",
            Layer("line", "draws", ticks, cold, tick=ticks, size=1.5),
            "The trace of the kept chain, which stays in a mode until a swap takes it to the other.",
        ),
    ]
    jumps = np.r_[0, np.cumsum(np.diff(cold > 0))]
    return Beat(
        id="tempering",
        heading="Flatten the gap between the modes",
        text="**Tempering** runs several copies of the chain. The “cold” one walks on the target. Each "
        "“hotter” one walks on a flatter version, and the hottest hardly notices the gap.\n\nNeighbouring "
        "copies swap places, by a Metropolis rule. So a point found in the other mode is handed down to "
        "the cold chain.",
        scene=Scene(steps - 1, pictures, [Caption(["Jumps between the modes so far: {n}."], {"n": jumps})]),
        action=Play(speed=40),
    )


def _whole(lanes: Sequence[Panel], runners: Sequence[Runner]) -> Beat:
    pictures = [*(replace(lane, span=(6, 1)) for lane in lanes), _errors(runners)]
    return Beat(
        id="whole",
        heading="The target picks the winner",
        text="- Compare samplers at equal cost, not at equal steps.\n"
        "- A fitted proposal suits few unknowns, gradients suit many, and far modes need tempering.\n"
        "- A high ESS is no proof of a right answer.\n\n"
        "Explore races nine samplers. Next: can sampling help when we want only the single best value?",
        scene=Scene(MODES_BUDGET, pictures, [_standing(runners)], clock=_CLOCK),
        action=Play(speed=400),
    )


def _standing(runners: Sequence[Runner]) -> Caption:
    ticks = np.unique(np.concatenate([[0], *(runner.checkpoints for runner in runners)]))
    columns = {
        f"state{i}": np.take(
            ["warming up", *(f"error {number(error, 2)}" for error in runner.errors)],
            np.searchsorted(runner.checkpoints, ticks, side="right"),
        )
        for i, runner in enumerate(runners)
    }
    words = " ".join(f"{runner.label}: {{state{i}}}." for i, runner in enumerate(runners))
    return Caption([words], columns, tick=ticks)
