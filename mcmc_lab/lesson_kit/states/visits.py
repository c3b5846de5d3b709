"""Panels, captions and estimates for a walk among named states. `path` is `(chain, tick)` or `(tick,)`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.markov.graph import distances
from mcmc_lab.lesson_kit import Estimate, Verdict, estimate_mean, judge
from mcmc_lab.lesson_kit.states.matrices import clipped
from mcmc_lab.lesson_kit.views import Draws
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Role, vspan

_GOLDEN_RATIO = (1 + 5**0.5) / 2
_JOINED = 100


def trace_panel(path: Indices, names: Sequence[str], *, first: int = 0) -> Panel:
    """Dots in a lane for each state. A line through all of them would soon be a solid block."""
    ticks = np.arange(len(path))
    # Later dots are spread evenly over each lane's width, so that they do not hide one another.
    spread = path + 0.4 * (ticks * _GOLDEN_RATIO % 1 - 0.5) * (ticks > _JOINED)
    early, heights = ticks[: _JOINED + 1], spread[: _JOINED + 1]
    burn_in = [vspan(0, first - 0.5, "warmup", label="not counted")] if first else []
    return Panel(
        "Trace",
        Axis("step", 0, ticks[-1], grow=True),
        Axis("", len(names) - 0.6, -0.4, names=clipped(names)),
        [
            *burn_in,
            Layer("points", "draws", ticks, spread, tick=ticks, size=1.2, alpha=0.75),
            Layer("line", "draws", early, heights, tick=early, show=_JOINED + 1, size=1.2),
            Layer("points", "draws", early, heights, tick=early, show=_JOINED + 1, size=2.2),
            Layer("points", "ink", ticks, spread, tick=ticks, show=1, size=4),
        ],
        "A dot for each step, in the lane of its state. The first steps are joined by a line.",
        span=(6, 1),
    )


def distribution_marks(distribution: Array, role: Role, label: str, *, dash: bool = False) -> Layer:
    """A level line across each state's bar."""
    x, y = np.arange(len(distribution)), distribution
    return Layer("segments", role, x - 0.46, y, x2=x + 0.46, y2=y, size=3, label=label, dash=dash)


def shares_panel(
    path: Indices,
    names: Sequence[str],
    distributions: Sequence[Layer],
    *,
    first: int = 0,
    span: tuple[int, int] = (3, 1),
) -> Panel:
    limits = (-0.5, len(names) - 0.5)
    visits = Draws(path.astype(float), "state", limits=limits, first=first).bars(len(names))
    highest = max(float(distribution.columns()["y"].max()) for distribution in distributions)
    return Panel(
        "Share of visits",
        Axis("", *limits, names=clipped(names)),
        Axis("", 0, min(1.05, 1.5 * highest)),
        [replace(visits, label="visits"), *distributions],
        "A bar for the share of steps spent in each state so far, and a line at the exact long-run share.",
        span=span,
    )


def share_estimates(
    path: Indices, names: Sequence[str], distribution: Array, *, first: int = 0, only: Indices | None = None
) -> list[Estimate]:
    """R-hat is left out, since it is taught after every lesson on states."""
    kept = np.atleast_2d(path)[:, first:]
    return [
        replace(estimate_mean(f"share of {names[i]}", (kept == i).astype(float), distribution[i]), rhat=None)
        for i in (range(len(names)) if only is None else only)
    ]


def judged_without_ess(estimates: Sequence[Estimate]) -> tuple[list[Estimate], Verdict]:
    """For the lessons that come before ESS: the verdict allows for it, but the table does not show it."""
    return [replace(estimate, ess=None) for estimate in estimates], judge(estimates)


def out_of_reach(matrix: Array, start: int) -> Indices:
    """The states that no path leads to from `start`."""
    return np.flatnonzero(distances(matrix > 0, np.array([start])) < 0)


def step_in_words(path: Indices, uniforms: Array, matrix: Array, names: Sequence[str]) -> Caption:
    """For a path that `markov.walk` made from these `uniforms`."""
    before, after, named = path[:-1], path[1:], np.array(names)
    high = matrix.cumsum(axis=1)[before, after]
    low, high = np.round([high - matrix[before, after], high], 6)
    draw = "From {before}, the uniform number {u} fell in the range for {after} ({low} to {high})"
    return Caption.of_steps(
        "The chain starts in {before}.",
        [draw + ": the chain moves there.", draw + ": the chain stays."],
        {"before": named[before], "after": named[after], "u": uniforms, "low": low, "high": high},
        case=before == after,
    )


def running_share(path: Indices, state: int, name: str, exact: float, *, first: int = 0) -> Caption:
    """How much of the time from `first` on has been spent in one state."""
    inside = np.atleast_2d(path)[:, first:] == state
    counted = len(inside) * np.arange(1, inside.shape[1] + 1)
    return Caption(
        ["Visits to {name} so far: {visits} of {counted}. Its exact long-run share is {exact}."],
        {"name": name, "visits": inside.sum(axis=0).cumsum(), "counted": counted, "exact": exact},
        tick=np.arange(first, first + len(counted)),
    )
