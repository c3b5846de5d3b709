"""Data simulated from the prior or the posterior, drawn beside the real data."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from mcmc_core.base import Array, Flags, Indices
from mcmc_core.base.wording import shortened
from mcmc_core.typed_models.language import Model
from mcmc_core.typed_models.language.checks import known
from mcmc_core.typed_models.language.model import Observation
from mcmc_core.typed_models.language.simulate import draw_data, draw_prior
from mcmc_core.typed_models.predictive.censoring import as_recorded, bounds, kaplan_meier, strata
from mcmc_core.typed_models.predictive.checking import StatisticCheck
from mcmc_core.typed_models.predictive.draws import blocks, resampled, with_new_labels
from mcmc_core.typed_models.result import ModelFit
from mcmc_lab.scene import SERIES, Axis, Layer, Panel, Role, padded, vline

_TABLES = 400  # simulated for each picture
_MOST_ROWS = 2000  # drawn at random from a longer table
_MOST_VALUES = 4_000_000
_MOST_LINES = 4
_FEW_ROWS = 40


def prior_data_panels(model: Model) -> list[Panel]:
    """None for a line that depends on a flat prior, from which nothing can be drawn."""
    rng = np.random.default_rng(0)
    return _panels(model, draw_prior(model, rng, _tables(model)), rng, "prior")


def posterior_data_panels(fit: ModelFit) -> list[Panel]:
    model, rng = fit.model, np.random.default_rng(0)
    drawn = [
        with_new_labels(model, each, n, rng)
        for n, each in blocks(model, resampled(fit.trace, _tables(model)), 1, rng)
    ]
    return _panels(
        model, {name: np.vstack([each[name] for each in drawn]) for name in drawn[0]}, rng, "posterior"
    )


def _tables(model: Model) -> int:
    return min(_TABLES, _MOST_VALUES // sum(unknown.size for unknown in model.unknowns))


def check_panel(check: StatisticCheck) -> Panel:
    title, real, simulated = f"Check of {check.statistic}", check.real, check.replicated.clip(-1e150, 1e150)
    if not np.ptp(real):
        panel = _one_number(title, "draws", simulated, check.observed, shortened(check.statistic, 40))
        return replace(
            panel,
            description=f"Bars count {len(real):,} simulated tables. The real value is {check.verdict}.",
        )
    x, y = real[:: len(real) // 500 + 1], simulated[:: len(real) // 500 + 1]
    low, high = padded(x, np.quantile(y, [0.01, 0.99]))
    layers = [
        Layer("points", "draws", x, y, size=2, alpha=0.5),
        Layer("line", "ink", [low, high], [low, high]),
    ]
    words = (
        f"Each dot is one draw. The p-value is the share above the line. The real value is {check.verdict}."
    )
    return Panel(title, Axis("real table", low, high), Axis("simulated table", low, high), layers, words)


def _panels(model: Model, values: Mapping[str, Array], rng: np.random.Generator, source: str) -> list[Panel]:
    panels = []
    for line in model.observations[:_MOST_LINES]:
        rows = np.sort(rng.permutation(line.rows)[:_MOST_ROWS])
        simulated, real = draw_data(model, line, values, rng, rows), known(model, line.left, rows)
        assert real is not None
        simulated = simulated[~np.isnan(simulated).any(axis=1)].clip(-1e150, 1e150)
        if len(simulated) >= 20:
            panels.append(_Picture(model, line, rows, real, simulated, source).panel())
    return panels


class _Picture:
    def __init__(
        self, model: Model, line: Observation, rows: Indices, real: Array, simulated: Array, source: str
    ) -> None:
        self.model, self.line, self.rows, self.real, self.simulated = model, line, rows, real, simulated
        self.title = f"Simulated from the {source}: {line.name}"
        self.role: Role = "draws" if source == "posterior" else "series2"
        self.sampled = f" It uses {len(rows):,} rows chosen at random." * (len(rows) < len(line.rows))

    def panel(self) -> Panel:
        sides = list(bounds(self.model, self.line, self.rows))
        if len(sides) == 1:
            return self._survival(*sides[0])
        if sides:
            self.simulated = as_recorded(
                self.model, self.line, self.rows, self.simulated, np.random.default_rng(0)
            )
        if len(self.rows) == 1:
            return _one_number(
                self.title, self.role, self.simulated[:, 0], float(self.real[0]), self.line.name
            )
        if self.line.family.is_binary:
            return _one_number(
                self.title,
                self.role,
                self.simulated.mean(axis=1),
                float(self.real.mean()),
                "share of rows with 1",
            )
        args = [
            arg for role, arg in zip(self.line.family.arguments, self.line.args, strict=True) if role != "n"
        ]
        keys = list(self.model.needs_of(*args).by_row)
        is_drawn_as_curve = self.role == "draws" and len(self.rows) > _FEW_ROWS
        if len(keys) == 1 and keys[0][0] == "column" and len(self.rows) <= 500 and not is_drawn_as_curve:
            x = self.model.binding.by_row[keys[0]][self.rows]
            return self._by_row(x, Axis(keys[0][1], *padded(x)))
        if len(self.rows) > _FEW_ROWS:
            return self._distributions()
        names, label = [], "row"
        for column in (name for name, kind in self.model.binding.used_columns.items() if kind == "groups"):
            if len(set(labels := self.model.columns.labels(column))) == self.line.size <= 12:
                names, label = [text[:12] for text in labels], column
        x = (self.rows + (0 if names else 1)).astype(float)
        return self._by_row(x, Axis(label, x[0] - 0.6, x[-1] + 0.6, names=names))

    def _by_row(self, x: Array, axis: Axis) -> Panel:
        low, high = np.quantile(self.simulated, [0.05, 0.95], axis=0)
        width = 7 if len(x) <= 15 else 3
        layers = [
            Layer(
                "segments",
                self.role,
                x,
                low,
                x2=x,
                y2=high,
                size=width,
                alpha=0.55,
                label="90% of simulations",
            ),
            Layer("points", "ink", x, self.real, size=3.5, label="real"),
        ]
        inside = int(np.count_nonzero((low <= self.real) & (self.real <= high)))
        words = (
            f"Each bar holds 90% of one row's simulated values. {inside} of the {len(x)} real values lie in "
            "their bar."
        )
        return Panel(self.title, axis, Axis(self.line.name, *padded(low, high, self.real)), layers, words)

    def _survival(self, side: int, is_bound: Flags) -> Panel:
        """Only the share beyond each value can be estimated from censored data."""
        real, simulated, layers = side * self.real, side * self.simulated, []
        start = 0 if side == 1 and self.line.family.support != "real" else real.min()
        groups = strata(self.model, self.line, self.rows)
        for (label, at), role in zip(groups.items(), SERIES, strict=False):
            grid = np.linspace(start, real[at].max(), 100)
            low, high = np.quantile([(simulated[:, at] > x).mean(axis=1) for x in grid], [0.05, 0.95], axis=1)
            times, lasting = kaplan_meier(real[at], ~is_bound[at])
            x, y = np.repeat([start, *times], 2)[1:], np.repeat([1, *lasting], 2)[:-1]
            layers += [
                Layer("band", role if label else self.role, side * grid, high, y2=low),
                Layer("line", role if label else "ink", side * x, y, label=shortened(label, 30)),
            ]
        share = f"share {'above' if side == 1 else 'below'}"
        words = (
            f"The steps are the real {share} each value, allowing for censoring (the Kaplan-Meier estimate). "
            f"They should keep mostly within their band, which holds 90% of the simulations.{self.sampled}"
        )
        axis = Axis(self.line.name, *padded(side * start, self.real))
        return Panel(self.title, axis, Axis(share, 0, 1.03), layers, words)

    def _distributions(self) -> Panel:
        some = self.simulated[:30]
        edges = bin_edges(
            np.append(np.quantile(some, [0.05, 0.95], method="nearest"), self.real),
            some,
            int(np.clip(1.5 * np.sqrt(len(self.real)), 8, 30)),
        )
        centres = (edges[1:] + edges[:-1]) / 2
        real, *shares = (np.histogram(values, edges)[0] / len(values) for values in (self.real, *some))
        x, y = np.tile([*centres, np.nan], len(some)), np.column_stack([shares, np.full(len(some), np.nan)])
        layers = [
            Layer("bars", "ink", centres, real, width=0.9 * (edges[1] - edges[0]), alpha=0.5, label="real"),
            Layer("line", self.role, x, y, size=1, alpha=0.6, label="simulated tables"),
        ]
        top = 1.15 * max(real.max(), float(np.median(np.max(shares, axis=1))))
        words = (
            "Bars are the histogram of the real column, and each line that of one simulated table. Where "
            f"all lines miss the bars, the model misses something in the data.{self.sampled}"
        )
        return Panel(
            self.title, Axis(self.line.name, *padded(edges)), Axis("share of rows", 0, top), layers, words
        )


def _one_number(title: str, role: Role, simulated: Array, real: float, label: str) -> Panel:
    edges = bin_edges(np.append(np.quantile(simulated, [0.01, 0.99], method="nearest"), real), simulated)
    shares, centres = np.histogram(simulated, edges)[0] / len(simulated), (edges[1:] + edges[:-1]) / 2
    layers = [
        Layer("bars", role, centres, shares, width=0.9 * (edges[1] - edges[0]), label="simulated"),
        vline(real, "ink", label="real", dash=False),
    ]
    words = f"Bars count {len(simulated):,} simulated tables. The real one should lie among them."
    return Panel(
        title,
        Axis(label, *padded(edges)),
        Axis("share of tables", 0, 1.1 * shares.max()),
        layers,
        words,
    )


def bin_edges(shown: Array, simulated: Array, bins: int = 30) -> Array:
    """About this many. For whole numbers, each bin holds equally many of them."""
    low, high = float(shown.min()), float(shown.max())
    if np.array_equal(simulated, simulated.round()) and max(abs(low), abs(high)) < 1e12:
        step = max(1, round((high - low) / bins))
        return np.arange(low - 0.5, high + step, step)
    return np.linspace(*padded(shown), bins + 1)
