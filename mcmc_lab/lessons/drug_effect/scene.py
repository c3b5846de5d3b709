"""What plays in the drug lesson: the walk over the contours, and the curves that it stands for."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.diagnostics.intervals import quantiles
from mcmc_core.dose_response.logistic import expit
from mcmc_lab.lesson_kit import number, panels
from mcmc_lab.lesson_kit.layers import CIRCLE, frames
from mcmc_lab.lesson_kit.moves import move_ticks, proposal_layers
from mcmc_lab.lesson_kit.views import Draws
from mcmc_lab.lessons.drug_effect.handles import start_and_step
from mcmc_lab.lessons.drug_effect.trial import Trial
from mcmc_lab.lessons.drug_effect.walk import Walk
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Role, Scene, laid_out, padded

_BAND_DRAWS = 1000


def walk_scene(walk: Walk) -> Scene:
    first, last, exact = walk.first_kept, len(walk.steps), walk.trial.exact.slope_distribution
    slopes, ticks = (
        Draws(walk.path[:, 1], "β₂", exact, first=first),
        panels.keyframes(min(first + 9, last), last, 14),
    )
    so_far = [walk.path[first : t + 1] for t in ticks]
    ed50s = np.array([quantiles(np.nan_to_num(walk.trial.ed50(points))) for points in so_far])
    pictures = [
        _walk_panel(walk),
        _band_panel(walk, ticks, so_far, ed50s),
        replace(slopes, limits=panels.window(exact)).histogram(),
        slopes.trace(*slopes.mean_line()),
        slopes.autocorrelation(lags=20, updates=14),
    ]
    pictures = laid_out(pictures, (4, 2), (5, 1), (3, 1), (5, 1), (3, 1))  # two rows, for a laptop's screen
    return Scene(last, pictures, [_step_in_words(walk), _ed50_so_far(walk, ticks, ed50s)])


def dose_grid(trial: Trial, size: int = 36) -> Array:
    low, high = trial.table.x[[0, -1]]
    return np.linspace(low - 0.08 * (high - low), high + 0.08 * (high - low), size)


def curve_panel(trial: Trial, title: str, layers: Sequence[Layer], description: str) -> Panel:
    """`layers` under the observed shares."""
    x, n, responses = trial.table
    observed = Layer("points", "ink", x, responses / n, size=3 + 3 * np.sqrt(n / n.max()), label="data")
    low, high = dose_grid(trial, 2)
    axes = Axis(trial.dose_label, low, high), Axis("share responding", -0.05, 1.05)
    return Panel(title, *axes, [*layers, observed], description)


def plane(trial: Trial, start: Array) -> tuple[Axis, Axis]:
    """Axes that show the posterior and a chain's start."""
    intercepts, slopes = np.vstack([trial.corners, start]).T
    return Axis("intercept β₁", *padded(intercepts)), Axis("slope β₂", *padded(slopes))


def curves_layer(trial: Trial, points: Array, doses: Array, ticks: Indices | None = None) -> Layer:
    """The curve of each of `points`, at its tick."""
    doses = np.append(doses, np.nan)  # the line breaks after each curve
    x, y = np.tile(doses, len(points)), trial.probability(points, doses)
    tick = None if ticks is None else ticks.repeat(len(doses))
    return Layer("line", "draws", x, y.T, tick=tick, size=1, alpha=0.45)


def _walk_panel(walk: Walk) -> Panel:
    (x, y), moves = plane(walk.trial, walk.path[0]), move_ticks(walk.records["accepted"])
    outline_x, outline_y = walk.step @ CIRCLE
    oval = Layer("stamp", "proposal", *walk.path[moves].T, shape=(outline_x, outline_y), label="proposal q")
    oval = replace(oval, tick=moves + 1, show="latest", size=1.5)
    layers = [*walk.footprints(), walk.trial.contours, oval, *proposal_layers(walk)]
    panel = Panel(
        "Each point is a curve", x, y, layers, "The chain on the posterior's contours, and its proposal."
    )
    return replace(panel, handles=start_and_step(walk, (x.low, x.high), (y.low, y.high)))


def _band_panel(walk: Walk, ticks: Indices, so_far: Sequence[Array], ed50s: Array) -> Panel:
    trial, xs, accepted = walk.trial, dose_grid(walk.trial), walk.records["accepted"]
    thinned = (points[:: -(-len(points) // _BAND_DRAWS)] for points in so_far)
    low, _, high = np.stack([quantiles(trial.probability(points, xs)) for points in thinned], axis=1)
    (left, middle, right), moves = ed50s.T[..., None], move_ticks(accepted)
    refused = _curves(trial, walk.records["proposed"], "rejected", tick=walk.steps, show=1, size=1, alpha=0.7)
    layers = [
        frames("band", "draws", xs, low, ticks, y2=high, alpha=0.25, label="95% band"),
        frames("segments", "draws", left, 0.5, ticks, x2=right, y2=0.5, size=3),
        frames("points", "draws", middle, 0.5, ticks, size=6, symbol="diamond", label="ED50"),
        replace(refused, label="rejected").where(~accepted),
        _curves(trial, walk.path[moves], "ink", tick=moves, show="latest", size=2, label="chain"),
    ]
    if trial.true_curve:
        ed50, slope = trial.true_curve
        layers.append(Layer("line", "target", xs, expit(slope * (xs - ed50)), label="truth"))
    description = "The observed shares, the chain's curve, and the band that holds 95% of the curves so far."
    return curve_panel(trial, "The curves", layers, description)


def _curves(trial: Trial, points: Array, role: Role, **style: Any) -> Layer:
    """Every logistic curve is one shape, moved to its ED50 and stretched by 1/β₂."""
    gentlest = 1e-3 / np.ptp(trial.table.x)  # looks flat, yet has an ED50
    slope = np.copysign(np.maximum(np.abs(points[:, 1]), gentlest), points[:, 1])
    eta = np.r_[-500, np.linspace(-8, 8, 65), 500]
    eta = np.r_[eta, eta[::-1]]  # traced there and back, so that the player does not fill it
    ed50 = trial.offset - points[:, 0] / slope
    return Layer("stamp", role, ed50, 0, x2=1 / slope, y2=1, shape=(eta, expit(eta)), **style)


def _step_in_words(walk: Walk) -> Caption:
    (b1, b2), accepted = walk.records["proposed"].T, walk.records["accepted"]
    place = "Proposed β₁ = {b1}, β₂ = {b2}, where the posterior is "
    height, ratio = place + "{ratio} times as high. ", np.exp(np.minimum(walk.records["log_alpha"], 700))
    return Caption.of_steps(
        "The chain starts at β₁ = {}, β₂ = {}.".format(*map(number, walk.path[0])),
        [
            height + "α = {ratio}, u = {u}: rejected, the chain stays.",
            height + "α = {ratio}, u = {u}: accepted, the chain moves.",
            height + "α = 1, u = {u}: accepted, the chain moves.",
            place + "under 0.0001 times as high. α is nearly 0, u = {u}: rejected, the chain stays.",
        ],
        {"b1": b1, "b2": b2, "ratio": ratio, "u": walk.records["u"]},
        case=np.select([ratio >= 1, accepted, ratio < 1e-4], [2, 1, 3], 0),
    )


def _ed50_so_far(walk: Walk, ticks: Indices, ed50s: Array) -> Caption:
    low, median, high = walk.trial.real_dose(ed50s).T
    exact = dict(
        zip(("exact_low", "exact", "exact_high"), walk.trial.real_dose(walk.trial.exact_ed50), strict=True)
    )
    found = "From the first {n} kept draws, ED50 is a dose of {median} (95% interval {low} to {high})."
    truth = "Exact: {exact} ({exact_low} to {exact_high})."
    columns = {"n": ticks - walk.first_kept + 1, "low": low, "median": median, "high": high, **exact}
    caption = Caption.of_steps(
        f"Too few draws are kept yet to estimate ED50. {truth}", [f"{found} {truth}"], columns
    )
    return replace(caption, tick=np.r_[0, ticks])
