"""The panels that the story and Explore share. Tick t is draw t of each chain."""

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_lab.lesson_kit.layers import frames
from mcmc_lab.lesson_kit.panels import shown_ticks
from mcmc_lab.lesson_kit.views import Draws
from mcmc_lab.lessons.model_checking.field import KGS, MOST_KG, Fit, Statistic, scaled
from mcmc_lab.scene import Axis, Layer, Panel, padded, vline

KG = Axis("fertiliser (kg a hectare)", -6, MOST_KG + 6)
_SHOWN = 30  # curves


def field(fit: Fit, title: str, *under: Layer) -> Panel:
    fields = Layer("points", "ink", fit.kg, fit.model.y, size=5, label="real fields")
    tonnes = Axis("yield (tonnes)", 0, max(11, fit.model.y.max() + 1))
    return Panel(title, KG, tonnes, [*under, fields], "Each field's yield against its fertiliser.")


def _spaghetti(curves: Array) -> Layer:
    """Of the first few draws, each at its own tick."""
    x, y = np.r_[KGS, np.nan], np.column_stack([curves[:_SHOWN], np.full(_SHOWN, np.nan)])
    ticks = np.arange(1, _SHOWN + 1).repeat(len(x))
    return Layer("line", "draws", np.tile(x, _SHOWN), y, tick=ticks, size=1, alpha=0.4, label="draws")


def curves(fit: Fit) -> Layer:
    return _spaghetti(fit.model.curves(fit.run.draws[0], scaled(KGS)))


def simulated(fit: Fit, ticks: Indices | None = None) -> Layer:
    ticks = shown_ticks(fit.run.draws.shape[1])[1:] if ticks is None else ticks
    tables = fit.tables[0, ticks - 1]
    return frames(
        "points", "proposal", fit.kg, tables, ticks, size=4.5, symbol="diamond", tween=True, label="simulated"
    )


def _one_a_tick(values: Array, name: str) -> Draws:
    """Of kept draws, `(chain, draw)`."""
    started = np.column_stack([np.full(len(values), np.nan), values])
    return Draws(started, name, limits=padded(np.quantile(values, [0.001, 0.999])), unit="draw")


def traces(fit: Fit) -> Panel:
    noise = _one_a_tick(np.sqrt(fit.run.draws[..., -1]), "tonnes")
    return noise.trace().titled("Trace of the scatter")


def check(fit: Fit, statistic: Statistic, title: str) -> Panel:
    values, seen = statistic.of(fit.tables), float(statistic.of(fit.model.y))
    limits = padded(np.quantile(values, [0.001, 0.999]), seen)
    ticks = np.arange(1, values.shape[1] + 1).repeat(len(values))
    edges = np.linspace(*limits, 41)
    layers = [
        Layer("histogram", "proposal", values.T, tick=ticks, edges=edges, label="simulated"),
        vline(seen, "ink", label="real", dash=False),
    ]
    heights = Axis("", 0, 1.5 * np.histogram(values, edges, density=True)[0].max(), hidden=True)
    description = "The statistic in each simulated table, and a line at its value in the real one."
    return Panel(title, Axis(f"{statistic.label.lower()} (tonnes)", *limits), heights, layers, description)


def profit(fit: Fit, cost: float) -> Panel:
    profits = fit.profits(cost)
    average = profits.mean(axis=(0, 1))
    layers = [
        _spaghetti(profits[0]),
        Layer("line", "ink", KGS, average, size=3, label="average"),
        Layer("line", "target", KGS, fit.exact_profits(cost), dash=True, label="exact"),
    ]
    description = "The profit at each amount of fertiliser, for some draws and on average."
    return Panel("Profit on a hectare", KG, Axis("profit", *padded(profits[0, :_SHOWN])), layers, description)
