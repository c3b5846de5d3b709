"""The race as a scene: one run of each sampler, and every sampler's error, on a clock of evaluations."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from mcmc_lab.lesson_kit import number, panels
from mcmc_lab.lesson_kit.stage import Stage
from mcmc_lab.lessons.compare.race import GRADIENT_COST, RUNS, WARMUP_SHARE, Runner
from mcmc_lab.scene import SERIES, Axis, Caption, Layer, Panel, Role, Scene, vspan

_MAX_DOTS = 1500
_TERMS = (
    f"An evaluation is the density at one point; a gradient counts as {GRADIENT_COST}. The error is how "
    "far a run's probabilities lie from the exact ones, in percentage points."
)


def race_scene(stage: Stage, runners: Sequence[Runner], budget: int) -> Scene:
    span = 12 // len(runners), 1
    lanes = [lane_panel(stage, runner, role, span) for runner, role in zip(runners, SERIES, strict=False)]
    captions = [progress_caption(runners, budget), Caption([_TERMS])]
    return Scene(budget, [*lanes, errors_panel(runners, budget)], captions, clock="evaluation")


def lane_panel(stage: Stage, runner: Runner, role: Role, span: tuple[int, int]) -> Panel:
    path, cost, first = runner.path[0], runner.cost, runner.first_kept
    here = Layer("points", "ink", *stage.place(path).T, tick=cost, show="latest", size=4.5)
    title = runner.label + ": too few draws" * runner.starved
    description = f"One run of {runner.label} against the exact target."
    if stage.on_line:
        edges = np.linspace(*stage.windows[0], 41)
        bars = Layer("histogram", role, path[first:, 0], tick=cost[first:], edges=edges)
        return replace(stage.panel(title, [], description, span), layers=[bars, stage.exact_layer, here])
    stride = len(path) // _MAX_DOTS + 1
    early, late = slice(0, first, stride), slice(first, None, stride)
    layers = [
        Layer("points", "warmup", *stage.place(path[early]).T, tick=cost[early], size=1.4, alpha=0.5),
        Layer("points", role, *stage.place(path[late]).T, tick=cost[late], size=1.8, alpha=0.6),
        here,
    ]
    return stage.panel(title, layers, description, span)


def errors_panel(runners: Sequence[Runner], budget: int) -> Panel:
    lines = [
        Layer(
            "line",
            role,
            r.checkpoints,
            r.errors,
            tick=r.checkpoints,
            size=2.2,
            dash=i % 2 == 1,
            label=r.label,
        )
        for i, (r, role) in enumerate(zip(runners, SERIES, strict=False))
    ]
    lowest = min((runner.errors.min(initial=10) for runner in runners), default=10)
    return Panel(
        f"Error over {RUNS} runs (lower is better)",
        Axis("evaluations in each run", 0, budget),
        Axis("percentage points", float(lowest) / 1.5, 70, log=True),
        [vspan(0, WARMUP_SHARE * budget, "warmup", label="warm-up"), *lines],
        "Each sampler's error against the exact answer, falling as it spends its evaluations.",
        span=(12, 1),
    )


def progress_caption(runners: Sequence[Runner], budget: int) -> Caption:
    ticks = np.union1d(np.linspace(0, budget, 51).round(), panels.keyframes(0, budget, 60))
    columns: dict[str, ArrayLike] = {"spent": ticks}
    for i, runner in enumerate(runners):
        columns[f"steps{i}"] = np.searchsorted(runner.cost, ticks, side="right") - 1
        columns[f"state{i}"] = states_at(runner, ticks)
    parts = [f"{runner.label}: {{steps{i}}} steps, {{state{i}}}." for i, runner in enumerate(runners)]
    return Caption([" ".join(["After {spent} evaluations.", *parts])], columns, tick=ticks)


def states_at(runner: Runner, ticks: ArrayLike) -> ArrayLike:
    """Its error in words, after each of these numbers of evaluations."""
    states = ["warming up", *(f"error {number(error, 2)}" for error in runner.errors)]
    return np.take(states, np.searchsorted(runner.checkpoints, ticks, side="right"))
