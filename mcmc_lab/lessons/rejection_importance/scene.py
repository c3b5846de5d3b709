"""Proposals under an envelope, or sized by their weights. Proposal t is tick t."""

from dataclasses import replace

import numpy as np

from mcmc_core.base import Array
from mcmc_lab.lesson_kit import panels
from mcmc_lab.lesson_kit.estimates import Centre
from mcmc_lab.lesson_kit.layers import accepted_and_rejected, stems
from mcmc_lab.lesson_kit.panels import Window
from mcmc_lab.lesson_kit.views import running_panel
from mcmc_lab.lessons.rejection_importance.sample import ENVELOPES, NEGLIGIBLE, WIDTHS, Sample, is_fitted
from mcmc_lab.scene import Axis, Caption, Handle, Layer, Panel, Scene, Stops

_REJECTION_CODE = (
    "propose a value",
    "pick a height under the envelope",
    "under the target: accept",
    "else reject",
)
_WEIGHING_CODE = ("propose a value", "weight = target's height / proposal's", "keep it with that weight")
# The handles sit on the proposal's two shoulders, at these quantiles.
_WIDTH_AT, _HEIGHT_AT = np.array([0.15]), np.array([0.85])


def sample_scene(run: Sample) -> Scene:
    rejecting = run.log_m is not None
    estimates, worth = run.running_estimate(), run.running_worth()
    picture, in_words = _proposals(run) if rejecting else _weights(run)
    handles = [
        *([_height_handle(run, picture)] if rejecting else []),
        *([_width_handle(run, picture)] if is_fitted(run.settings) else []),
    ]
    grid = [
        replace(picture, handles=handles),
        histogram(run),
        _estimate_panel(run, estimates),
        _yield_panel(run, worth),
    ]
    captions = [in_words, _estimate_in_words(run, estimates, worth)]
    code = _REJECTION_CODE if rejecting else _WEIGHING_CODE
    return Scene(len(run.x), grid, captions, clock="proposal", code=code)


def target_height(run: Sample, x: Array) -> Array:
    """π̃, scaled to an area of 1 so that any formula fits the picture."""
    return np.exp(run.log_height(x) - run.log_area)


def envelope_height(run: Sample, x: Array) -> Array:
    """M·q on the scale of `target_height`, or q itself where there is no envelope."""
    log_m = 0.0 if run.log_m is None else run.log_m - run.log_area
    return np.exp(np.minimum(log_m + run.q.logpdf(x), 600))


def curves(run: Sample) -> tuple[Axis, Axis, list[Layer]]:
    """The target and what is proposed over it, with axes that hold both where they can."""
    low, high = panels.window(run.distribution)
    left, right = run.q.ppf(np.array([0.02, 0.98]))
    room = 0.4 * (high - low)
    limits: Window = np.clip(left - room / 8, low - room, low), np.clip(right + room / 8, high, high + room)
    xs = np.linspace(*limits, 400)
    target, above = target_height(run, xs), envelope_height(run, xs)
    peak = np.quantile(target, 0.995) or above.max()
    headroom = 0 if run.log_m is None else 1.4 * envelope_height(run, run.q.ppf(_HEIGHT_AT))[0]
    top = 1.12 * max(peak, min(max(above.max(), headroom), 6 * peak))
    name = "proposal" if run.log_m is None else "envelope"
    layers = [
        Layer("line", "proposal", xs, np.minimum(above, 10 * top), dash=True, label=name),
        Layer("line", "target", xs, np.minimum(target, 10 * top), label="target"),
    ]
    return Axis(run.name, *limits), Axis("height", 0, top), layers


def _proposals(run: Sample) -> tuple[Panel, Caption]:
    x_axis, y_axis, lines = curves(run)
    x, ticks, kept = run.x, run.ticks, run.w > 0
    ceiling = envelope_height(run, x)
    y, roof = np.minimum([run.u * ceiling, ceiling], 10 * y_axis.high)
    layers = [
        *accepted_and_rejected(np.column_stack([x, y]), kept, size=2, alpha=0.7),
        *lines,
        stems("ink", x, roof, tick=ticks, show=1, size=1),
        Layer("points", "ink", x, y, tick=ticks, show=1, size=7, symbol="ring"),
    ]
    test = "Proposed {x}. Its random height is {u} × {ceiling} = {y}, and the target's is {target}: "
    caption = Caption.of_steps(
        "Proposals will land evenly under the envelope.",
        [test + "accepted.", test + "rejected, and no draw is made."],
        {"x": x, "u": run.u, "ceiling": ceiling, "y": run.u * ceiling, "target": target_height(run, x)},
        case=~kept,
        lines=[(0, 1, 2), (0, 1, 3)],
    )
    description = "Proposals spread evenly under the envelope. Those under the target's curve are accepted."
    return Panel("The proposals", x_axis, y_axis, layers, description), caption


def _weights(run: Sample) -> tuple[Panel, Caption]:
    x_axis, y_axis, lines = curves(run)
    x, ticks = run.x, run.ticks
    target, q = target_height(run, x), envelope_height(run, x)
    y, radius = run.u * q, np.clip(2.4 * np.sqrt(run.w / run.w.mean()), 0.6, 40)
    layers = [
        Layer("points", "draws", x, y, tick=ticks, size=radius, alpha=0.35, label="area = weight"),
        *lines,
        Layer("points", "ink", x, y, tick=ticks, show=1, size=radius + 4, symbol="ring"),
    ]
    caption = Caption.of_steps(
        "Every proposal will be kept, with a weight that makes up for where it came from.",
        ["Proposed {x}. Its weight is the target's height over the proposal's: {target} / {q} = {w}."],
        {"x": x, "target": target, "q": q, "w": target / q},
        lines=[(0, 1, 2)],
    )
    description = (
        "Points scattered under the proposal's curve, each with an area in proportion to its weight."
    )
    return Panel("The weights", x_axis, y_axis, layers, description), caption


def histogram(run: Sample) -> Panel:
    panel = run.draws.histogram().titled("Accepted draws" if run.kept_distribution else "Weighted histogram")
    if not run.kept_distribution or run.missed <= NEGLIGIBLE:
        return panel
    xs = np.linspace(panel.x.low, panel.x.high, 241)
    limit = Layer("line", "rejected", xs, run.kept_distribution.pdf(xs), dash=True, label="where it settles")
    return panel.with_layers(limit)


def _estimate_panel(run: Sample, estimates: Array) -> Panel:
    centre, n = Centre(run.distribution), np.geomspace(1, len(estimates), 80)
    exact, title = centre.exact, f"{centre.word.capitalize()} so far"
    reach = np.fmax(np.ptp(run.distribution.ppf(np.array([0.1, 0.9]))) / 6, 1.3 * abs(estimates[-1] - exact))
    errors = np.minimum(2 * np.nan_to_num(run.estimate.mcse) * np.sqrt(len(estimates) / n), 2 * reach)
    band = Layer("band", "target", n, exact + errors, y2=exact - errors, alpha=0.15, label="± 2 errors")
    panel = running_panel(title, estimates, exact, (exact - reach, exact + reach), unit="proposal")
    return panel.with_layers(under=[band])


def _yield_panel(run: Sample, worth: Array) -> Panel:
    title = "Share accepted" if run.kept_distribution else "Worth per proposal"
    return running_panel(title, worth / run.ticks, run.long_run_yield, (-0.03, 1.03), unit="proposal")


def _estimate_in_words(run: Sample, estimates: Array, worth: Array) -> Caption:
    centre, worth = Centre(run.distribution), np.r_[0, worth.round()]
    counted = "{worth} are accepted" if run.kept_distribution else "the weights are worth {worth} equal ones"
    return Caption(
        [
            f"The exact {centre.word} is {{exact}}. There are too few draws yet to estimate it.",
            f"After {{n}} proposals, {counted}. The {centre.word} is {{value}}. Exact: {{exact}}.",
        ],
        {"n": np.arange(len(worth)), "worth": worth, "value": np.r_[0, estimates], "exact": centre.exact},
        case=worth >= 2,
    )


def _height_handle(run: Sample, picture: Panel) -> Handle:
    now, xs = run.settings["envelope"], np.linspace(picture.x.low, picture.x.high, 400)
    x = np.clip(run.q.ppf(_HEIGHT_AT), xs[20], xs[-20])
    # An envelope that is above the picture keeps its handle in reach.
    y = min(envelope_height(run, x)[0], 0.95 * picture.y.high)
    factors, outline = np.divide(ENVELOPES, now), np.minimum(envelope_height(run, xs), 100 * picture.y.high)
    shape = np.r_[xs[0], xs, xs[-1]], np.r_[0, outline, 0]
    preview = Layer("stamp", "proposal", 0, 0, x2=1, y2=factors, shape=shape)
    stops = Stops(ENVELOPES, x[0], y * factors, preview=[preview])
    return Handle("envelope", "envelope's height", x[0], y, value=now, stops=stops)


def _width_handle(run: Sample, picture: Panel) -> Handle:
    now, middle, x = run.settings["width"], run.q.ppf(np.array([0.5]))[0], run.q.ppf(_WIDTH_AT)
    y = min(envelope_height(run, x)[0], 0.95 * picture.y.high)
    reach = (middle - x[0]) * np.divide(WIDTHS, now)
    preview = Layer("segments", "proposal", middle - reach, y, x2=middle + reach, y2=y, size=3)
    stops = Stops(WIDTHS, middle - reach, y, preview=[preview])
    return Handle("width", "width", x[0], y, value=now, stops=stops)
