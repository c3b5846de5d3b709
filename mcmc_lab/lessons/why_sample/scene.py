"""The live picture of the first lesson. Tick t shows the first t draws."""

from dataclasses import replace

import numpy as np

from mcmc_lab.lesson_kit import panels
from mcmc_lab.lesson_kit.handles import knob
from mcmc_lab.lesson_kit.layers import stems
from mcmc_lab.lesson_kit.patients import P_AXIS
from mcmc_lab.lesson_kit.stacks import stack
from mcmc_lab.lesson_kit.views import running_panel
from mcmc_lab.lessons.why_sample.trial import NEXT_PATIENTS, Trial
from mcmc_lab.scene import Axis, Caption, Handle, Layer, Panel, Scene, Stops, laid_out, vline

_THRESHOLDS = np.arange(1, 20) / 20


def trial_scene(trial: Trial) -> Scene:
    pictures = [_belief(trial), _pile(trial), _running_share(trial), _next_patients(trial)]
    pictures = laid_out(pictures, (4, 2), (4, 2), (4, 1), (4, 1))
    return Scene(len(trial.chances), pictures, _captions(trial), clock="draw")


def _belief(trial: Trial) -> Panel:
    model, p = trial.model, np.linspace(0, 1, 401)
    prior, likelihood, posterior = (
        distribution.pdf(p) for distribution in (model.prior, model.likelihood, model.posterior)
    )
    return Panel(
        f"1. The trial: {model.successes} of {model.successes + model.failures} recovered",
        P_AXIS,
        Axis("how plausible", 0, 1.15 * max(prior.max(), likelihood.max(), posterior.max())),
        [
            Layer("band", "warmup", p, prior, label="prior: before"),
            Layer("line", "ink", p, likelihood, dash=True, size=2, label="likelihood: the data"),
            Layer("line", "target", p, posterior, size=3, label="posterior: after"),
        ],
        "Three curves over p: the prior, the likelihood, and the posterior that combines them.",
    )


def _pile(trial: Trial) -> Panel:
    """Each draw lands on those before it in its column, at a scale that the whole run just fills."""
    posterior, x, above = trial.model.posterior, trial.chances, trial.above
    n, ticks = len(x), np.arange(1, len(x) + 1)
    next_stops = trial.threshold - 0.05, trial.threshold + 0.05  # the handle needs room to move
    low, high = np.clip(panels.window(posterior, x.min(), x.max(), *next_stops), 0, 1)
    width = 1 / np.ceil(n ** (1 / 3) / (3 * posterior.sd))
    _, y = stack(x, width)
    p = np.linspace(low, high, 301)
    top = 1.15 * max(posterior.pdf(p).max(), y.max())
    size = float(np.clip(75 / np.sqrt(n), 0.7, 5))
    return Panel(
        "2. Draw from the posterior",
        Axis(P_AXIS.label, low, high),
        Axis("", 0, top),
        [
            Layer("points", "warmup", x[~above], y[~above], tick=ticks[~above], size=size, label="below"),
            Layer("points", "draws", x[above], y[above], tick=ticks[above], size=size, label="above"),
            Layer("line", "target", p, posterior.pdf(p), size=3, label="posterior"),
            vline(trial.threshold, "ink", label=f"p = {trial.threshold:g}"),
            Layer("arrows", "proposal", x, top, x2=x, y2=y, tick=ticks, show=1, tween=True),
        ],
        "Each draw is a dot. The dots pile up until they fill the area under the posterior's curve.",
        handles=[_threshold_handle(trial.threshold, low, high, 0.93 * top)],
    )


def _threshold_handle(threshold: float, low: float, high: float, y: float) -> Handle:
    values = np.union1d(_THRESHOLDS[(low <= _THRESHOLDS) & (high >= _THRESHOLDS)], [threshold])
    stops = Stops(values.tolist(), values, y, preview=[stems("ink", values, np.inf)])
    return knob("threshold", "threshold", threshold, stops)


def _running_share(trial: Trial) -> Panel:
    exact, n = trial.exact_share, np.geomspace(1, len(trial.chances), 60)
    low, high = np.clip(exact + np.outer([-2, 2], np.sqrt(exact * (1 - exact) / n)), 0, 1)
    band = Layer("band", "target", n, low, y2=high, alpha=0.15, label="19 runs in 20")
    panel = running_panel(
        f"3. Count the share above {trial.threshold:g}", trial.shares, exact, (-0.03, 1.03), unit="draw"
    )
    latest = replace(panel.layers[-1], mark="points", show=1)
    return (
        panel.with_layers(latest, under=[band])
        .with_x(label="number of draws", low=1, log=True, grow=False)
        .with_y(label="share")
    )


def _next_patients(trial: Trial) -> Panel:
    exact, counts = trial.model.predictive(NEXT_PATIENTS), np.arange(NEXT_PATIENTS + 1)
    ticks, edges = np.arange(1, len(trial.recoveries) + 1), np.arange(NEXT_PATIENTS + 2) - 0.5
    return Panel(
        f"4. Predict {NEXT_PATIENTS} new patients",
        Axis("how many recover", edges[0], edges[-1]),
        Axis("chance", 0, min(1.05, 1.6 * exact.max())),
        [
            Layer("histogram", "draws", trial.recoveries, tick=ticks, edges=edges),
            Layer("points", "target", counts, exact, symbol="diamond", label="exact"),
        ],
        f"For each draw of p, {NEXT_PATIENTS} patients are simulated. The bars count how many recover.",
    )


def _captions(trial: Trial) -> list[Caption]:
    threshold = f"{trial.threshold:g}"
    imagined = f"Simulating new patients with that p gives {{recoveries}} in {NEXT_PATIENTS} recovered."
    draw = Caption.of_steps(
        "No draws yet. A draw is one random value of p, more likely where the curve is high.",
        [f"Draw {{n}} is p = {{p}}, which is {side} {threshold}. {imagined}" for side in ("below", "above")],
        {"p": trial.chances, "recoveries": trial.recoveries},
        case=trial.above,
    )
    count = Caption.of_steps(
        f"The chance that p is above {threshold} is the area under the curve to the right of it.",
        [
            f"Above {threshold} so far: {{count}} of {{n}}, a share of {{share}}. "
            "The exact chance, the area under that part of the curve, is {exact}."
        ],
        {"count": trial.above.cumsum(), "share": trial.shares, "exact": trial.exact_share},
    )
    return [draw, count]
