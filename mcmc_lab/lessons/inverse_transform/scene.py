"""u rises, meets the CDF, and drops into the histogram. Draw t is tick t."""

from dataclasses import replace

import numpy as np

from mcmc_lab.lesson_kit import panels
from mcmc_lab.lessons.inverse_transform.distributions import DIE, Inversion
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene

U_AXIS = Axis("uniform number, u", -0.04, 1.04)


def inversion_scene(run: Inversion) -> Scene:
    path = np.r_[np.nan, run.x]
    in_words = Caption(
        [
            "F({name}) is the chance of a value up to {name}. Each draw starts from a uniform number u.",
            "u = {u} meets the CDF above {name} = {x}, so that is the draw.",
        ],
        {"u": np.r_[0, run.u], "x": path, "name": run.name},
        case=np.arange(len(path)) > 0,
        lines=[(), (0, 1, 2)],
    )
    likeness = panels.autocorrelation_panel(path, first=1)
    # The histogram lies right under the CDF, on the same x axis, on a phone too.
    grid = [
        replace(_move_panel(run), span=(7, 1)),
        replace(_histogram_panel(run), span=(7, 1)),
        replace(panels.trace_panel(path, run.name, run.limits, first=1, clock="draw"), span=(5, 1)),
        replace(likeness, x=replace(likeness.x, label="draws apart"), span=(5, 1)),
    ]
    captions = [in_words, panels.running_estimate(path, run.name, run.distribution, first=1)]
    code = ["draw u from 0 to 1", run.rule, f"keep {run.name}"]
    return Scene(len(run.x), grid, captions, clock="draw", code=code)


def cdf_layer(run: Inversion) -> Layer:
    xs = np.linspace(*run.limits, 300)
    if run.distribution is DIE:
        xs = np.sort(np.r_[run.limits, DIE.values, DIE.values - 1e-6])
    return Layer("line", "target", xs, run.distribution.cdf(xs), label="CDF F")


def _move_panel(run: Inversion) -> Panel:
    (low, high), ticks = run.limits, np.arange(1, len(run.u) + 1)
    left, floor = np.full_like(run.u, low + 0.012 * (high - low)), np.zeros_like(run.u)
    route = np.column_stack([left, left, run.x, run.x]), np.column_stack([floor, run.u, run.u, floor])
    layers = [
        cdf_layer(run),
        Layer("points", "proposal", left, run.u, tick=ticks, show=150, size=2, alpha=0.5, label="u"),
        Layer("points", "draws", run.x, 0, tick=ticks, show=150, size=2, alpha=0.5, label=run.name),
        Layer("paths", "proposal", *route, tick=np.repeat(ticks, 4), show=1, size=2, tween=True),
        Layer("points", "ink", run.x, run.u, tick=ticks, show=1, size=4.5),
    ]
    description = "A uniform u on the upright axis is carried across to the CDF, and down to its draw."
    return Panel(f"From u to {run.name}", Axis(run.name, low, high), U_AXIS, layers, description)


def _histogram_panel(run: Inversion) -> Panel:
    ticks = np.arange(1, len(run.x) + 1)
    drop = Layer("segments", "proposal", run.x, np.inf, x2=run.x, y2=0, tick=ticks, show=1, size=2)
    if run.distribution is not DIE:
        return panels.histogram_panel(
            np.r_[np.nan, run.x], run.name, run.distribution, run.limits, first=1, more=[drop]
        )
    layers = [
        panels.histogram_layer(np.r_[np.nan, run.x], run.limits, first=1, bins=len(DIE.values)),
        Layer("points", "target", DIE.values, DIE.probabilities, symbol="diamond", size=6, label="exact"),
        drop,
    ]
    description = "The share of draws on each face, as bars that should come to meet the exact chances."
    return Panel("Histogram of x", Axis("x", *run.limits), Axis("chance", 0, 0.55), layers, description)
