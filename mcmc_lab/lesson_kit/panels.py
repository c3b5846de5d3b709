"""The panels and captions that most lessons share.

`path` is one quantity at every tick from 0, as `(chain, tick)` or `(tick,)`. Ticks before `first`
are the start and the burn-in: the trace shows them, and nothing else counts them.
"""

from collections.abc import Sequence

import numpy as np

from mcmc_core import diagnostics
from mcmc_core.base import Array, Distribution, Indices, Target
from mcmc_lab.lesson_kit.estimates import Centre
from mcmc_lab.scene import SERIES, Axis, Caption, Layer, Panel, contours, hline, vspan

Window = tuple[float, float]


def keyframes(first: int, last: int, count: int = 40) -> Indices:
    """Ticks from `first` to `last`, close together early on, when things change fast."""
    return np.unique(np.geomspace(max(1, last - first + 1), 1, count).round().astype(np.intp)) + first - 1


def window(distribution: Distribution, *also: float) -> Window:
    """A range that shows the distribution's mass, short of heavy tails, and the points in `also`."""
    far_low, low, high, far_high = distribution.ppf(np.array([0.001, 0.05, 0.95, 0.999]))
    reach = 0.6 * (high - low)
    low, high = min([max(far_low, low - reach), *also]), max([min(far_high, high + reach), *also])
    return float(low - 0.05 * (high - low)), float(high + 0.05 * (high - low))


def histogram_window(distribution: Distribution) -> Window:
    """A `window` in which none of 40 bars straddles an end of the support: two lie beyond each end."""
    low, high = np.clip(window(distribution), *distribution.ppf(np.array([1e-12, 1 - 1e-12])))
    return float(low - (high - low) / 18), float(high + (high - low) / 18)


def trace_panel(
    path: Array, name: str, limits: Window, *, first: int = 0, clock: str = "step", more: Sequence[Layer] = ()
) -> Panel:
    chains = np.atleast_2d(path)
    ticks = np.arange(chains.shape[1])
    burn_in = [vspan(0, first - 0.5, "warmup", label="burn-in")] if first > 1 else []
    lines = [
        Layer("line", role, ticks, chain, tick=ticks, size=1.2, label=f"chain {i}" * (len(chains) > 1))
        for i, (chain, role) in enumerate(zip(chains, SERIES, strict=False), 1)
    ]
    return Panel(
        f"Trace of {name}",
        Axis(clock, 0, ticks[-1], grow=True),
        Axis(name, *limits),
        [*burn_in, *lines, *more],
        f"The value of {name} at each {clock}. Good draws make an even band, with no drift or flat stretch.",
    )


def histogram_layer(path: Array, limits: Window, *, first: int = 0, bins: int = 40) -> Layer:
    kept = np.atleast_2d(path)[:, first:]
    tick = np.repeat(np.arange(first, first + kept.shape[1]), len(kept))
    edges = np.linspace(*limits, bins + 1)
    return Layer("histogram", "draws", kept.T, tick=tick, edges=edges, label="draws")


def histogram_panel(
    path: Array,
    name: str,
    distribution: Distribution,
    limits: Window,
    *,
    first: int = 0,
    more: Sequence[Layer] = (),
) -> Panel:
    xs = np.linspace(*limits, 241)
    edges = xs[::6]
    # Set by the bars' exact heights as well as the curve, whose peak may be a pole.
    tallest = float(np.max(np.diff(distribution.cdf(edges)) / np.diff(edges)))
    exact = Layer("line", "target", xs, distribution.pdf(xs), label="exact")
    return Panel(
        f"Histogram of {name}",
        Axis(name, *limits),
        Axis("density", 0, 1.4 * tallest),
        [histogram_layer(path, limits, first=first), exact, *more],
        f"The draws of {name} so far, as bars that should come to fill the exact density's curve.",
    )


def autocorrelation_panel(
    path: Array, *, first: int = 0, lags: int = 30, frames: int = 40, more: Sequence[Layer] = ()
) -> Panel:
    """Worked out for that many `frames` of the run. With 1, it is for the whole run alone."""
    chains = np.atleast_2d(path)
    ticks = keyframes(first, chains.shape[1] - 1, frames)
    so_far = [diagnostics.autocorrelation(chains[:, first : t + 1], lags) for t in ticks]
    lag, values, tick = np.tile(np.arange(lags + 1), len(ticks)), np.ravel(so_far), np.repeat(ticks, lags + 1)
    low = -1.05 if np.any(so_far[-1] < -0.3) else -0.35
    bars = Layer("bars", "draws", lag, values, tick=tick, show="latest", label="observed" * bool(more))
    return Panel(
        "Autocorrelation",
        Axis("lag", -0.7, lags + 0.7),
        Axis("", low, 1.05),
        [hline(0, "warmup"), bars, *more],
        "How alike two draws are when they lie a given lag apart. The sooner it falls to 0, the better.",
    )


def running_estimate(path: Array, name: str, distribution: Distribution, *, first: int = 0) -> Caption:
    """The mean or median of the draws up to each tick, beside the exact value."""
    chains = np.atleast_2d(path)
    centre, kept = Centre(distribution), chains[:, first:]
    what, value = centre.word, np.r_[np.zeros(first), centre.running(kept)]
    n = len(chains) * np.maximum(np.arange(len(value)) - first + 1, 0)
    return Caption(
        [
            f"The exact {what} of {{name}} is {{exact}}. There are too few draws yet to estimate it.",
            f"From the first {{n}} draws, the {what} of {{name}} is {{value}}. Exact: {{exact}}.",
        ],
        {"name": name, "exact": centre.exact, "value": value, "n": n},
        case=n > 1,
    )


def target_contours(target: Target, x_limits: Window, y_limits: Window) -> Layer:
    """The contours of a target in two dimensions."""
    xs, ys = np.linspace(*x_limits, 90), np.linspace(*y_limits, 90)
    points = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    return contours(xs, ys, target.log_density(points).reshape(len(ys), len(xs)))
