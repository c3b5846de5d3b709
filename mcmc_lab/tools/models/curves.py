"""The fitted curve and its bands over the data, and predictions as intervals."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mcmc_core.base import Array, InputError
from mcmc_core.base.wording import listed, shortened
from mcmc_core.expressions.tree import Node
from mcmc_core.typed_models.language import Columns, Model
from mcmc_core.typed_models.language.checks import known
from mcmc_core.typed_models.language.model import Observation
from mcmc_core.typed_models.predictive.censoring import bounds, uncensored
from mcmc_core.typed_models.predictive.new_rows import columns_of
from mcmc_core.typed_models.predictive.prediction import Predictions, predict
from mcmc_core.typed_models.result import ModelFit
from mcmc_lab.scene import SERIES, Axis, Layer, Panel, padded

_STEPS = 120
_MOST_POINTS = 1500
_MOST_NAMED = 20
_MOST_LINES = 4


def predictors(model: Model) -> list[tuple[Observation, str]]:
    """Each line with each column along which its mean can be drawn as a curve."""
    pairs = []
    for line in model.observations[:_MOST_LINES]:
        family, args = uncensored(line)
        of_mean = (
            args[-2:-1] if family.has_location_and_scale else [a for a in args if a is not _trials(line)]
        )
        keys = model.needs_of(*of_mean).by_row
        grouping = _grouping(model, line)
        numbers = {key[1]: model.binding.by_row[key] for key in keys if key[0] == "column"}
        distinct = {name: len(np.unique(x)) for name, x in numbers.items() if name not in grouping}
        pairs += [
            (line, name) for name in sorted(distinct, key=lambda n: (-distinct[n], n)) if distinct[name] > 2
        ]
    return pairs


def first_curves(fit: ModelFit, most: int) -> list[Panel]:
    return list(filter(None, (curve_panel(fit, *pair) for pair in predictors(fit.model)[:most])))


def curve_panel(fit: ModelFit, line: Observation, name: str) -> Panel | None:
    """None if the model cannot be evaluated along the column."""
    try:
        return _Curves(fit, line, name).panel()
    except InputError:
        return None


def _trials(line: Observation) -> Node | None:
    family, args = uncensored(line)
    return family.largest(args) if isinstance(family.at_most, str) and not family.at_least else None


def _grouping(model: Model, line: Observation) -> set[str]:
    keys = model.needs_of(*uncensored(line)[1]).by_row
    return {name for key in keys if key[0] != "column" for name in columns_of(key)}


class _Curves:
    """One column runs along the axis, one with few values may give a curve each, and the others are held."""

    def __init__(self, fit: ModelFit, line: Observation, name: str) -> None:
        self.fit, self.model, self.line, self.name = fit, fit.model, line, name
        self.cells, self.held, self.words = self._cells(), {}, []  # type: dict[str, Any], dict[str, Any], list[str]
        others = sorted(set(self.cells) - {name})
        trials = {key[1] for key in self.model.needs_of(*filter(None, [_trials(line)])).by_row}
        few = (
            other
            for other in others
            if 1 < len(set(self.cells[other])) <= len(SERIES) and other not in trials
        )
        self.split = next(few, None)
        for other in (other for other in others if other != self.split):
            self.held[other], words = self._typical(other)
            self.words += [words] * (other not in trials)

    def _cells(self) -> dict[str, Any]:
        """The columns that the line reads, in its rows."""
        binding, rows = self.model.binding, self.line.rows
        keys = self.model.needs_of(*uncensored(self.line)[1]).by_row
        cells = {key[1]: binding.by_row[key][rows] for key in keys if key[0] == "column"}
        for name in _grouping(self.model, self.line) & set(binding.names):
            groups = binding.groups((name,))
            cells[name] = np.array(groups.labels)[groups.codes[rows]]
        return cells

    def _typical(self, name: str) -> tuple[Any, str]:
        values, counts = np.unique(self.cells[name], return_counts=True)
        if values.dtype.kind == "f":
            median = np.quantile(self.cells[name], 0.5, method="lower")
            return median, f"{name} at its median, {median:.4g}"
        effects = [v for v in self.model.unknowns if name in v.index]
        if effects and all(map(self.model.is_hierarchical, effects)) and self._allows_new_group(name):
            return "a new group", f"a new {name}"
        return values[counts.argmax()], f"{name} at {values[counts.argmax()]}"

    def _allows_new_group(self, name: str) -> bool:
        keys = self.model.needs_of(*self.line.args).by_row
        return not any(op != "variable" and text == name for op, text, _ in keys)

    def _table(self, grid: Array, levels: Sequence[Any]) -> Columns:
        size, binding = len(grid) * len(levels), self.model.binding
        table = {name: [cell] * size for name, cell in self.held.items()}
        table[self.name] = np.tile(grid, len(levels)).tolist()
        if self.split:
            table[self.split] = np.repeat(levels, len(grid)).tolist()
        # A new group's prior may read further columns.
        for name in sorted(set(binding.used_columns) - set(table) - {self.line.name}):
            if self._is_read_by_a_prior(name):
                self.cells[name] = binding.by_row.get(
                    ("column", name, ()), np.array(binding.columns.labels(name))
                )
                cell, words = self._typical(name)
                table[name], self.words = [cell] * size, [*self.words, words]
        return Columns(table, as_written=True)

    def _is_read_by_a_prior(self, name: str) -> bool:
        new = {column for column, cell in self.held.items() if cell == "a new group"}
        args = [
            arg
            for v in self.model.variables.values()
            if new and v.groups and v.gaps is None
            for arg in v.args
        ]
        return any(name in columns_of(key) for key in self.model.needs_of(*args).by_row)

    def panel(self) -> Panel:
        line, x = self.line, self.cells[self.name]
        grid = np.linspace(x.min(), x.max(), _STEPS)
        if (x == x.round()).all() and np.ptp(x) > _STEPS / 4:
            grid = np.unique(grid.round())
        levels = list(dict.fromkeys(self.cells[self.split].tolist())) if self.split else [None]
        predicted = predict(
            self.model, self.fit.trace, self._table(grid, levels), np.random.default_rng(0), [line]
        )
        mean, new = (np.reshape(band, (3, len(levels), -1)) for band in (predicted.mean, predicted.new))
        y, label, has_scatter = np.asarray(known(self.model, line.left, line.rows)), line.name, True
        if trials := _trials(line):
            each = known(self.model, trials, line.rows)
            if each is None:
                raise InputError("The number of trials is unknown.")
            y, mean = y / np.maximum(each, 1), mean / max(np.quantile(each, 0.5, method="lower"), 1)
            label = f"{line.name}, as a share"
        has_scatter = not (trials or line.family.is_binary or self.split)
        is_bound = np.any(
            [np.zeros(len(y), bool), *(flags for _, flags in bounds(self.model, line, line.rows))], 0
        )
        shown = np.isin(np.arange(len(y)), np.random.default_rng(0).permutation(len(y))[:_MOST_POINTS])
        layers = [
            Layer("band", "draws", grid, new[2, 0], y2=new[0, 0], alpha=0.13, label="95% of new values")
        ] * has_scatter
        for i, (level, role) in enumerate(zip(levels, SERIES, strict=False)):
            ours = shown & (self.cells[self.split] == level) if self.split else shown
            title = shortened(f"{self.split} = {level}".removesuffix(".0"), 30) if self.split else "mean"
            dots = Layer(
                "points", role if self.split else "ink", x, y, size=3.5 if len(y) < 200 else 2, alpha=0.7
            )
            layers += [
                Layer("band", role, grid, mean[2, i], y2=mean[0, i], alpha=0.3, label=title),
                dots.where(ours & ~is_bound),
                replace(dots, symbol="ring", label="censored").where(ours & is_bound),
                Layer("line", role, grid, mean[1, i], size=2.5, label=title),
            ]
        words = f"The line is the fitted mean of {line.name}, and the band around it its 95% interval."
        words += " The pale band should hold 95% of new values." * has_scatter
        if self.words:
            words += f" It is for {listed(self.words, 6)}, so the dots scatter more widely."
        words += f" The dots are {_MOST_POINTS:,} rows chosen at random." * (len(y) > _MOST_POINTS)
        heights = padded(y[shown], mean, *[new] * has_scatter)
        title = f"Fitted curve: {line.name} against {self.name}"
        return Panel(title, Axis(self.name, *padded(x)), Axis(label, *heights), layers, words)


def prediction_panels(predictions: Predictions) -> list[Panel]:
    """One for each observed column, if the new rows are few."""
    if (size := int(predictions.row.max())) > _MOST_NAMED:
        return []
    y, given = np.arange(size)[::-1], predictions.given
    labels = [
        shortened(f"{i + 1}: {', '.join(cells[i] for cells in given.values())}".strip(": "), 28) for i in y
    ]
    means, news = (
        np.reshape(band, (3, -1, size)).swapaxes(0, 1) for band in (predictions.mean, predictions.new)
    )
    panels = []
    for name, mean, new in zip(predictions.name[::size], means, news, strict=True):
        layers = [
            Layer("segments", "draws", new[0], y, x2=new[2], y2=y, size=2, label="a new value"),
            Layer("segments", "draws", mean[0], y, x2=mean[2], y2=y, size=7, label="the mean"),
            Layer("points", "ink", mean[1], y, size=4),
        ]
        words = "Each thin line is the 95% interval of one new value, and its thick part that of the mean."
        rows = Axis("", -0.7, size - 0.3, names=labels)
        panels.append(Panel(f"Predictions of {name}", Axis(name, *padded(new, mean)), rows, layers, words))
    return panels[:_MOST_LINES]
