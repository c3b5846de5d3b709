"""Explore's pictures: one method's draws, every method's estimate so far, and what their draws are worth."""

from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array
from mcmc_core.integrals import Estimates, Integral, Method
from mcmc_lab.lesson_kit.layers import stems
from mcmc_lab.lesson_kit.panels import window
from mcmc_lab.lessons.variance_reduction.experiments import ROLES
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene, hline, laid_out, padded, vline
from mcmc_lab.tools.integrals import ratio_text

_MOST_POINTS = 400  # along a line


@dataclass(frozen=True, eq=False)
class Trial:
    """`shown` names the method whose draws are drawn. Draw t is tick t."""

    integral: Integral
    found: Estimates
    shown: str

    @property
    def method(self) -> Method:
        return self.found.methods[self.shown]

    @property
    def points(self) -> Array:
        return self.method.points.reshape(-1, len(self.integral.space.names))


def trial_scene(trial: Trial) -> Scene:
    ticks, so_far = running(trial.method, trial.found.draws)
    words = Caption(
        ["The exact value is {exact:6}.", "After {n} draws, {name} says {value:6}. Exact: {exact:6}."],
        {"n": np.r_[0, ticks], "value": np.r_[0, so_far], "name": trial.shown, "exact": trial.found.exact},
        case=np.r_[0, ticks] > 0,
        tick=np.r_[0, ticks],
    )
    panels = laid_out([_draws(trial), _estimates(trial.found), _worth(trial.found)], (6, 2), (6, 1), (6, 1))
    return Scene(trial.found.draws, panels, [words], clock="draw")


def running(method: Method, draws: int) -> tuple[Array, Array]:
    """The number of draws made by the end of each term, and the estimate then."""
    counts = np.arange(1, len(method.terms) + 1)
    return np.ceil(counts * draws / len(counts)), method.terms.cumsum() / counts


def _draws(trial: Trial) -> Panel:
    function, names, role = trial.integral.function, trial.integral.space.names, ROLES[trial.shown]
    points, title = trial.points, f"The draws: {trial.shown}"
    ticks, values = np.ceil(np.arange(1, len(points) + 1) * trial.found.draws / len(points)), function(points)
    axes = [
        Axis(name, *window(marginal, *np.quantile(column, [0.002, 0.998])))
        for name, marginal, column in zip(names, function.size.truth.marginals, points.T, strict=True)
    ]
    if len(names) == 2:
        sizes = 1 + 2.5 * np.sqrt(np.abs(values) / (np.abs(values).max() or 1))
        dots = Layer("points", role, *points.T, tick=ticks, size=sizes, alpha=0.5, label="area grows with h")
        x, y = axes
        is_round = 0.8 < (x.high - x.low) / (y.high - y.low) < 1.25
        return Panel(title, x, y, [dots], "The draws in the plane, larger where h is.", square=is_round)
    xs = np.linspace(axes[0].low, axes[0].high, 300)
    inside = (xs > trial.integral.box[0, 0]) & (xs < trial.integral.box[0, 1])
    curve = function(xs[inside, None])
    layers = [
        Layer("line", "target", xs[inside], curve, size=3, label="the function h"),
        stems(role, points[:, 0], values, tick=ticks, show=40, size=1.5, alpha=0.6),
        Layer("points", role, points[:, 0], values, tick=ticks, show=40, size=3.5, label="the last 40 draws"),
    ]
    y = Axis("", *padded(0, np.quantile(curve, [0.01, 0.99])))
    return Panel(title, axes[0], y, layers, "The function, and its value at each of the latest draws.")


def _estimates(found: Estimates) -> Panel:
    layers, errors = [hline(found.exact, "target", label="exact")], []
    for name, method in found.methods.items():
        if method.estimate is not None:
            ticks, so_far = (each[:: -(-len(each) // _MOST_POINTS)] for each in running(method, found.draws))
            layers.append(Layer("line", ROLES[name], ticks, so_far, tick=ticks, label=name))
            errors.append(max(6 * (method.se or 0), 1.3 * abs(method.estimate - found.exact)))
    reach = max(*errors, 1e-4 * abs(found.exact))
    return Panel(
        "The estimates so far",
        Axis("draws", 0, found.draws),
        Axis("", found.exact - reach, found.exact + reach),
        layers,
        "A line for each method. The better the method, the sooner it settles on the exact value.",
    )


def _worth(found: Estimates) -> Panel:
    """On a log scale, so that a gain and a loss of the same factor are equally long."""
    ratios = [method.variance_ratio for method in found.methods.values()]
    ends = np.log10(np.clip([ratio or 1 for ratio in ratios], 1e-6, 1e6))
    low, high = min(ends.min(), 0) - 0.1, 1.4 * max(ends.max(), 1)
    layers = [vline(0, "warmup")]
    for row, (name, ratio, end) in enumerate(zip(found.methods, ratios, ends, strict=True)):
        text = f"× {ratio_text(ratio)}" if ratio else "unknown"
        layers += [
            Layer("rects", ROLES[name], 0, row - 0.35, x2=end, y2=row + 0.35, alpha=0.7),
            Layer("text", "ink", max(end, 0) + 0.12 * (high - low), row, text=text),
        ]
    return Panel(
        "What one draw is worth, in direct draws",
        Axis("", low, high, hidden=True),
        Axis("", len(ratios) - 0.4, -0.6, names=list(found.methods)),
        layers,
        "A bar for each method: the variance of direct draws divided by its own.",
    )
