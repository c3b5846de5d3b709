"""Darts under an envelope, or points sized by their weights. Proposal t is tick t."""

from dataclasses import replace

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_lab.lessons.kit import Estimate, panels
from mcmc_lab.lessons.kit.panels import Window
from mcmc_lab.lessons.rejection_importance.throws import NEGLIGIBLE, Throws
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene, hline

_REJECTION_CODE = ("propose x from q", "draw a height u · M q(x)", "under π̃(x): keep x", "else discard it")
_WEIGHING_CODE = ("propose x from q", "w = π̃(x) / q(x)", "keep x with weight w")


def throws_scene(run: Throws) -> Scene:
    n, rejecting = len(run.x), run.log_m is not None
    frames = panels.keyframes(2, n, 60)
    so_far = [run.estimate(t) for t in frames]
    picture, in_words = _darts(run) if rejecting else _weights(run)
    grid = [picture, _histogram(run), _estimate_panel(run, frames, so_far), _yield_panel(run, frames, so_far)]
    captions = [in_words, _estimate_in_words(run, frames, so_far)]
    return Scene(n, grid, captions, clock="proposal", code=_REJECTION_CODE if rejecting else _WEIGHING_CODE)


def target_height(run: Throws, x: Array) -> Array:
    """π̃, scaled to an area of 1 so that any formula fits the picture."""
    return np.exp(run.target.log_density(x[:, None]) - run.log_area)


def envelope_height(run: Throws, x: Array) -> Array:
    """M·q on the scale of `target_height`, or q itself where there is no envelope."""
    log_m = 0.0 if run.log_m is None else run.log_m - run.log_area
    return np.exp(np.minimum(log_m + run.q.logpdf(x), 600))


def curves(run: Throws) -> tuple[Axis, Axis, list[Layer]]:
    """The target and what is proposed over it, with axes that hold both where they can."""
    low, high = panels.window(run.distribution)
    left, right = run.q.ppf(np.array([0.02, 0.98]))
    room = 0.4 * (high - low)
    limits: Window = np.clip(left - room / 8, low - room, low), np.clip(right + room / 8, high, high + room)
    xs = np.linspace(*limits, 400)
    target, above = target_height(run, xs), envelope_height(run, xs)
    peak = np.quantile(target, 0.995) or above.max()
    top = 1.12 * max(peak, min(above.max(), 6 * peak))
    name = "proposal q" if run.log_m is None else "envelope M q"
    layers = [
        Layer("line", "proposal", xs, np.minimum(above, 10 * top), dash=True, label=name),
        Layer("line", "target", xs, np.minimum(target, 10 * top), label="target π̃"),
    ]
    return Axis("x", *limits), Axis("height (π̃ scaled to area 1)", 0, top), layers


def _darts(run: Throws) -> tuple[Panel, Caption]:
    x_axis, y_axis, lines = curves(run)
    x, ticks, kept = run.x, np.arange(1, len(run.x) + 1), run.w > 0
    ceiling = envelope_height(run, x)
    y, roof = np.minimum([run.u * ceiling, ceiling], 10 * y_axis.high)
    layers = [
        Layer(
            "points",
            "rejected",
            x[~kept],
            y[~kept],
            tick=ticks[~kept],
            size=2,
            alpha=0.5,
            symbol="cross",
            label="rejected",
        ),
        Layer("points", "accepted", x[kept], y[kept], tick=ticks[kept], size=2, alpha=0.7, label="accepted"),
        *lines,
        Layer("segments", "ink", x, 0, x2=x, y2=roof, tick=ticks, show=1, size=1),
        Layer("points", "ink", x, y, tick=ticks, show=1, size=7, symbol="ring"),
    ]
    test = "Proposed {x}. The dart's height is {u} × {ceiling} = {y}, and π̃ there is {target}: "
    columns = {"x": x, "u": run.u, "ceiling": ceiling, "y": run.u * ceiling, "target": target_height(run, x)}
    caption = Caption(
        [
            "Darts will land evenly under the envelope.",
            test + "accepted.",
            test + "rejected, and no draw is made.",
        ],
        {name: np.r_[0, column] for name, column in columns.items()},
        case=np.r_[0, np.where(kept, 1, 2)],
        lines=[(), (0, 1, 2), (0, 1, 3)],
    )
    description = "Darts spread evenly under the envelope. Those under the target's curve are accepted."
    return Panel("The darts", x_axis, y_axis, layers, description), caption


def _weights(run: Throws) -> tuple[Panel, Caption]:
    x_axis, y_axis, lines = curves(run)
    x, ticks = run.x, np.arange(1, len(run.x) + 1)
    target, q = target_height(run, x), envelope_height(run, x)
    y, radius = run.u * q, np.clip(2.4 * np.sqrt(run.w / run.w.mean()), 0.6, 40)
    layers = [
        Layer("points", "draws", x, y, tick=ticks, size=radius, alpha=0.35, label="area = weight"),
        *lines,
        Layer("points", "ink", x, y, tick=ticks, show=1, size=radius + 4, symbol="ring"),
    ]
    caption = Caption(
        [
            "Every proposal will be kept, with a weight that makes up for drawing it from q.",
            "Proposed {x}. Its weight is π̃ / q = {target} / {q} = {w}.",
        ],
        {
            name: np.r_[0, column]
            for name, column in {"x": x, "target": target, "q": q, "w": target / q}.items()
        },
        case=np.arange(len(x) + 1) > 0,
        lines=[(), (0, 1, 2)],
    )
    description = (
        "Points scattered under the proposal's curve, each with an area in proportion to its weight."
    )
    return Panel("The weights", x_axis, y_axis, layers, description), caption


def _histogram(run: Throws) -> Panel:
    limits, counts = panels.window(run.distribution), run.w > 0
    usual = panels.histogram_panel(run.x, "x", run.distribution, limits)
    bars, exact = usual.layers
    layers = [replace(bars, x=run.x[counts], y=run.w[counts], tick=1 + np.flatnonzero(counts)), exact]
    if run.kept_distribution and run.missed > NEGLIGIBLE:
        xs = np.linspace(*limits, 241)
        layers.append(
            Layer("line", "rejected", xs, run.kept_distribution.pdf(xs), dash=True, label="where it settles")
        )
    return replace(
        usual, title="Accepted draws" if run.kept_distribution else "Weighted histogram", layers=layers
    )


def _estimate_panel(run: Throws, frames: Indices, so_far: list[Estimate]) -> Panel:
    value, error = np.array([(e.value, e.mcse) for e in so_far]).T
    exact, known = float(so_far[-1].exact or 0), np.isfinite(error)
    reach = np.fmax(np.ptp(run.distribution.ppf(np.array([0.1, 0.9]))) / 6, 1.3 * abs(value[-1] - exact))
    low, high = (value - 2 * error)[known], (value + 2 * error)[known]
    layers = [
        Layer(
            "band", "draws", frames[known], low, y2=high, tick=frames[known], alpha=0.2, label="± 2 errors"
        ),
        Layer("line", "draws", frames, value, tick=frames),
        hline(exact, "target", label="exact"),
    ]
    return Panel(
        f"{_centre(so_far[-1]).capitalize()} so far",
        Axis("proposal", 0, frames[-1], grow=True),
        Axis("", exact - reach, exact + reach),
        layers,
        "The estimate as proposals come in, with a band of two Monte Carlo errors, and the exact answer.",
    )


def _yield_panel(run: Throws, frames: Indices, so_far: list[Estimate]) -> Panel:
    share = np.array([e.ess for e in so_far]) / frames
    return Panel(
        "Share accepted" if run.kept_distribution else "ESS ÷ proposals",
        Axis("proposal", 0, frames[-1], grow=True),
        Axis("", -0.03, 1.03),
        [
            Layer("line", "draws", frames, share, tick=frames),
            hline(run.long_run_yield, "target", label="limit"),
        ],
        "How many independent draws each proposal has been worth so far, and the long-run value.",
    )


def _centre(estimate: Estimate) -> str:
    return estimate.name.split()[0]


def _estimate_in_words(run: Throws, frames: Indices, so_far: list[Estimate]) -> Caption:
    value, error, ess = np.array([(np.nan, np.nan, 0), *((e.value, e.mcse, e.ess) for e in so_far)]).T
    what = _centre(so_far[-1])
    worth = "{ess} were accepted" if run.kept_distribution else "the weights are worth {ess} equal ones"
    return Caption(
        [
            f"The exact {what} is {{exact}}. There are too few draws yet to estimate it.",
            f"After {{n}} proposals, {worth}. The {what} is {{value}} ± {{error:2}}. Exact: {{exact}}.",
        ],
        {
            "n": np.r_[0, frames],
            "ess": ess.round(),
            "value": value,
            "error": error,
            "exact": so_far[-1].exact or 0,
        },
        case=np.isfinite(error),
        tick=np.r_[0, frames],
    )
