"""u rises, meets the CDF, and drops into the histogram. Draw t is tick t."""

import numpy as np

from mcmc_lab.lessons.inverse_transform.distributions import Inversion
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene, laid_out

U_AXIS = Axis("uniform number, u", -0.04, 1.04)


def inversion_scene(run: Inversion) -> Scene:
    in_words = Caption.of_steps(
        "F({name}) is the chance of a value up to {name}. Each draw starts from a uniform number u.",
        ["u = {u} meets the CDF above {name} = {x}, so that is the draw."],
        {"u": run.u, "x": run.x, "name": run.name},
        lines=[(0, 1, 2)],
    )
    # The histogram lies right under the CDF, on the same x axis, on a phone too.
    pictures = [_move_panel(run), _histogram_panel(run), run.draws.trace(), run.draws.autocorrelation()]
    pictures = laid_out(pictures, (7, 1), (7, 1), (5, 1), (5, 1))
    code = ["draw u from 0 to 1", run.rule, f"keep {run.name}"]
    return Scene(len(run.x), pictures, [in_words, run.draws.in_words()], clock="draw", code=code)


def cdf_layer(run: Inversion) -> Layer:
    xs = np.linspace(*run.limits, 300)
    if run.is_discrete:
        jumps = np.unique(np.ceil(xs))[:-1]
        xs = np.sort(np.r_[run.limits, jumps, jumps - 1e-6])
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
    return run.draws.histogram(drop)
