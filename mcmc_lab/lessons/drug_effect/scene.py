"""What plays in the drug lesson: the walk over the contours, and the curves that it stands for."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.dose_response.logistic import expit
from mcmc_core.dose_response.quantiles import quantiles
from mcmc_core.samplers import acceptance_probability
from mcmc_lab.lesson_kit import panels
from mcmc_lab.lesson_kit.moves import (
    acceptance_gauge,
    footprints,
    move_ticks,
    proposal_layers,
    with_room_for_gauge,
)
from mcmc_lab.lesson_kit.panels import Window
from mcmc_lab.lessons.drug_effect.handles import start_and_step
from mcmc_lab.lessons.drug_effect.trial import Trial
from mcmc_lab.lessons.drug_effect.walk import Walk
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Role, Scene, hline

_BAND_DRAWS = 1000
_SPANS = (4, 2), (5, 1), (3, 1), (5, 1), (3, 1)  # two rows, so that all five fit a laptop's screen


def walk_scene(walk: Walk) -> Scene:
    slopes, first, exact = walk.run.path[0, :, 1], walk.first_kept, walk.trial.exact
    ticks = panels.keyframes(min(first + 9, len(slopes) - 1), len(slopes) - 1, 14)
    frames = [walk.run.path[0, first : t + 1] for t in ticks]
    ed50s = np.array([quantiles(np.nan_to_num(walk.trial.ed50(frame))) for frame in frames])
    mean = hline(exact.mean[1], "target", label="exact mean")
    pictures = [
        _walk_panel(walk),
        _band_panel(walk, ticks.astype(float), frames, ed50s),
        panels.histogram_panel(
            slopes, "β₂", exact.slope_distribution, panels.window(exact.slope_distribution), first=first
        ),
        panels.trace_panel(
            slopes, "β₂", panels.window(exact.slope_distribution, slopes[0]), first=first, more=[mean]
        ),
        panels.autocorrelation_panel(slopes, first=first, lags=20, frames=14),
    ]
    pictures = [replace(picture, span=span) for picture, span in zip(pictures, _SPANS, strict=True)]
    captions = [_step_in_words(walk), _ed50_so_far(walk, ticks.astype(float), ed50s)]
    return Scene(len(slopes) - 1, pictures, captions)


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


def plane(trial: Trial, *also: Array) -> tuple[Window, Window]:
    """Ranges of β₁ and β₂ that show the posterior, and the points in `also`."""
    shown = np.vstack([trial.corners, *also])
    low, high = shown.min(axis=0), shown.max(axis=0)
    low, high = low - 0.06 * (high - low), high + 0.06 * (high - low)
    return (low[0], high[0]), (low[1], high[1])


def _walk_panel(walk: Walk) -> Panel:
    path, first, trial = walk.run.path[0], walk.first_kept, walk.trial
    records = {name: values[0] for name, values in walk.run.records.items()}
    x_limits, y_limits = plane(trial, path[0])
    handles = start_and_step(walk, x_limits, y_limits)
    y_limits = with_room_for_gauge(y_limits)
    moves, turn = move_ticks(records["accepted"]), np.linspace(0, 2 * np.pi, 49)
    outline_x, outline_y = walk.step @ [np.cos(turn), np.sin(turn)]
    layers = [
        *footprints(path, first),
        trial.contours,
        Layer(
            "stamp",
            "proposal",
            *path[moves].T,
            shape=(outline_x, outline_y),
            tick=moves + 1,
            show="latest",
            size=1.5,
            label="proposal q",
        ),
        *proposal_layers(path, records["proposed"], records["accepted"]),
        *acceptance_gauge(acceptance_probability(records["log_alpha"]), records["u"], x_limits, y_limits),
    ]
    description = "The chain on the posterior's contours, its proposal, and a gauge that compares u with α."
    return Panel(
        "Each point is a curve",
        Axis("intercept β₁", *x_limits),
        Axis("slope β₂", *y_limits),
        layers,
        description,
        handles=handles,
    )


def _band_panel(walk: Walk, ticks: Array, frames: Sequence[Array], ed50s: Array) -> Panel:
    trial, xs = walk.trial, dose_grid(walk.trial)
    thinned = (frame[:: -(-len(frame) // _BAND_DRAWS)] for frame in frames)
    low, _, high = np.hstack([quantiles(trial.probability(points, xs)) for points in thinned])
    proposed, accepted = walk.run.records["proposed"][0], walk.run.records["accepted"][0]
    moves, rejections = move_ticks(accepted), 1 + np.flatnonzero(~accepted)
    layers = [
        Layer(
            "band",
            "draws",
            np.tile(xs, len(ticks)),
            low,
            y2=high,
            tick=ticks.repeat(len(xs)),
            show="latest",
            alpha=0.25,
            label="95% band",
        ),
        Layer(
            "segments", "draws", ed50s[:, 0], 0.5, x2=ed50s[:, 2], y2=0.5, tick=ticks, show="latest", size=3
        ),
        Layer(
            "points",
            "draws",
            ed50s[:, 1],
            0.5,
            tick=ticks,
            show="latest",
            size=6,
            symbol="diamond",
            label="ED50",
        ),
        replace(_curves(trial, proposed[~accepted], rejections, "rejected", "rejected"), size=1, alpha=0.7),
        replace(_curves(trial, walk.run.path[0, moves], moves, "ink", "chain"), show="latest"),
    ]
    if trial.true_curve:
        ed50, slope = trial.true_curve
        layers.append(Layer("line", "target", xs, expit(slope * (xs - ed50)), label="truth"))
    description = "The observed shares, the chain's curve, and the band that holds 95% of the curves so far."
    return curve_panel(trial, "The curves", layers, description)


def _curves(trial: Trial, points: Array, ticks: Indices, role: Role, label: str) -> Layer:
    """Every logistic curve is one shape, moved to its ED50 and stretched by 1/β₂."""
    gentlest = 1e-3 / np.ptp(trial.table.x)  # looks flat, yet has an ED50
    slope = np.copysign(np.maximum(np.abs(points[:, 1]), gentlest), points[:, 1])
    eta = np.r_[-500, np.linspace(-8, 8, 65), 500]
    eta = np.r_[eta, eta[::-1]]  # traced there and back, so that the player does not fill it
    ed50 = trial.offset - points[:, 0] / slope
    return Layer(
        "stamp",
        role,
        ed50,
        0,
        x2=1 / slope,
        y2=1,
        shape=(eta, expit(eta)),
        tick=ticks,
        show=1,
        size=2,
        label=label,
    )


def _step_in_words(walk: Walk) -> Caption:
    path, records = walk.run.path[0], {name: values[0] for name, values in walk.run.records.items()}
    proposed = np.concatenate([path[:1], records["proposed"]])
    place = "Proposed β₁ = {b1}, β₂ = {b2}, where the posterior is "
    height, ratio = place + "{ratio} times as high. ", np.exp(np.minimum(records["log_alpha"], 700))
    hopeless = (ratio < 1e-4) & ~records["accepted"]
    return Caption(
        [
            "The chain starts at β₁ = {b1}, β₂ = {b2}.",
            height + "α = {ratio}, u = {u}: rejected, the chain stays.",
            height + "α = {ratio}, u = {u}: accepted, the chain moves.",
            height + "α = 1, u = {u}: accepted, the chain moves.",
            place + "under 0.0001 times as high. α is nearly 0, u = {u}: rejected, the chain stays.",
        ],
        {
            "b1": proposed[:, 0],
            "b2": proposed[:, 1],
            "ratio": np.r_[1, ratio],
            "u": np.r_[0, records["u"]],
        },
        case=np.r_[0, np.select([hopeless, ratio >= 1, records["accepted"]], [4, 3, 2], 1)],
    )


def _ed50_so_far(walk: Walk, ticks: Array, ed50s: Array) -> Caption:
    trial = walk.trial
    low, median, high = trial.real_dose(np.vstack([ed50s[0], ed50s])).T
    exact_low, exact, exact_high = trial.real_dose(trial.exact_ed50)
    truth = "Exact: {exact} ({exact_low} to {exact_high})."
    return Caption(
        [
            f"Too few draws are kept yet to estimate ED50. {truth}",
            "From the first {n} kept draws, ED50 is a dose of {median} (95% interval {low} to {high}). "
            + truth,
        ],
        {
            "n": np.r_[0, ticks - walk.first_kept + 1],
            "low": low,
            "median": median,
            "high": high,
            "exact_low": exact_low,
            "exact": exact,
            "exact_high": exact_high,
        },
        case=np.arange(len(low)) > 0,
        tick=np.r_[0, ticks],
    )
