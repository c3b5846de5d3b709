"""The fitted curve and its bands over the data, and predictions as intervals."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from mcmc_core.base import Array, Flags, InputError
from mcmc_core.base.wording import listed, shortened
from mcmc_core.expressions.tree import Node
from mcmc_core.typed_models.language import Columns, Model
from mcmc_core.typed_models.language.binding import Key
from mcmc_core.typed_models.language.checks import known
from mcmc_core.typed_models.language.model import Needs, Observation
from mcmc_core.typed_models.predictive.censoring import censored_sides, uncensored
from mcmc_core.typed_models.predictive.draws import columns_of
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
        (family, args), trials = uncensored(line), _trials(line)
        of_trials = model.needs[trials] if trials else Needs()
        of_mean = model.needs_of(*(args[-2:-1] if family.has_location_and_scale else args))
        names = {key[1] for key in of_mean.by_row - of_trials.by_row if key[0] == "column"}
        cells = _cells(model, model.needs_of(*args).by_row)
        counts = {name: len(np.unique(x)) for name, x in cells.items() if name in names and _is_numbers(x)}
        if not of_trials.parameters:
            pairs += [(line, name) for name in sorted(counts, key=lambda n: -counts[n]) if counts[name] > 2]
    return pairs


def first_curves(fit: ModelFit, most: int) -> list[Panel]:
    return list(filter(None, (curve_panel(fit, *pair) for pair in predictors(fit.model)[:most])))


def curve_panel(fit: ModelFit, line: Observation, name: str) -> Panel | None:
    """None if the model cannot be evaluated along the column."""
    grid = _Grid(fit.model, line, name)
    try:
        predicted = predict(fit.model, fit.trace, grid.table(), np.random.default_rng(0), [line])
    except InputError:
        return None
    mean, new = (np.reshape(band, (3, len(grid.levels), -1)) for band in (predicted.mean, predicted.new))
    x, y, label = grid.cells[name], np.asarray(known(fit.model, line.left, line.rows)), line.name
    if grid.trials is not None:
        y, mean = y / np.maximum(grid.trials, 1), mean / max(_median(grid.trials), 1)
        label = f"{line.name}, as a share"
    shown = np.random.default_rng(0).permutation(len(y)) < _MOST_POINTS
    dots = Layer("points", "ink", x, y, size=3.5 if len(y) < 200 else 2, alpha=0.7)
    layers = _curve_layers(grid, mean, dots, shown, censored_sides(fit.model, line) != 0)
    words = f"The line is the fitted mean of {line.name}, and the band around it is its 95% interval."
    heights = [y[shown], mean]
    if grid.trials is None and not line.family.is_binary and not grid.split:
        layers.insert(0, Layer("band", "draws", grid.x, new[2], y2=new[0], alpha=0.13, label="new values"))
        words += " The pale band should hold 95% of new values."
        heights.append(new)
    if grid.words:
        words += f" The curve is for {listed(grid.words, 6)}, but the dots are for any."
    words += f" The dots are {_MOST_POINTS:,} rows chosen at random." * (len(y) > _MOST_POINTS)
    title = f"Fitted curve: {line.name} against {name}"
    return Panel(title, Axis(name, *padded(x)), Axis(label, *padded(*heights)), layers, words)


def _curve_layers(grid: "_Grid", mean: Array, dots: Layer, shown: Flags, is_bound: Flags) -> list[Layer]:
    layers = []
    for level, role, (low, median, high) in zip(grid.levels, SERIES, mean.swapaxes(0, 1), strict=False):
        label, ours = "mean", shown
        if grid.split:
            label = shortened(f"{grid.split} = {level}".removesuffix(".0"), 30)
            dots, ours = replace(dots, role=role), shown & (grid.cells[grid.split] == level)
        layers += [
            Layer("band", role, grid.x, high, y2=low, alpha=0.3, label=label),
            dots.where(ours & ~is_bound),
            replace(dots, symbol="ring", label="censored").where(ours & is_bound),
            Layer("line", role, grid.x, median, size=2.5, label=label),
        ]
    return layers


def _median(values: Array) -> float:
    """One that occurs."""
    return float(np.quantile(values, 0.5, method="lower"))


def _trials(line: Observation) -> Node | None:
    family, args = uncensored(line)
    return family.largest(args) if isinstance(family.at_most, str) and not family.at_least else None


def _cells(model: Model, keys: Iterable[Key]) -> dict[str, Any]:
    """The columns that these leaves read: as labels if any leaf needs those, and otherwise as numbers."""
    binding = model.binding
    cells = {key[1]: binding.by_row[key] for key in keys if key[0] == "column"}
    for name in {name for key in keys if key[0] != "column" for name in columns_of(key)} & set(binding.names):
        groups = binding.groups((name,))
        cells[name] = np.array(groups.labels)[groups.codes]
    return dict(sorted(cells.items()))


def _is_numbers(cells: Any) -> bool:
    return bool(cells.dtype.kind == "f")


class _Grid:
    """One column runs along `x`, one with few `levels` may `split` the curve, and the others are held."""

    def __init__(self, model: Model, line: Observation, name: str) -> None:
        self.model, self.name = model, name
        keys = model.needs_of(*uncensored(line)[1]).by_row
        self.cells = {column: cells[line.rows] for column, cells in _cells(model, keys).items()}
        trials = _trials(line)
        self.trials = known(model, trials, line.rows) if trials else None
        of_trials = _cells(model, model.needs[trials].by_row) if trials else {}
        others = [column for column in self.cells if column != name and column not in of_trials]
        self.split = next((c for c in others if 1 < len(set(self.cells[c])) <= len(SERIES)), None)
        self.levels = list(dict.fromkeys(self.cells[self.split].tolist())) if self.split else [None]

        self._held: dict[str, Any] = {column: _median(self.cells[column]) for column in of_trials}
        self.words: list[str] = []
        for column in (column for column in others if column != self.split):
            self._hold(column, self.cells[column], keys)

        x = self.cells[name]
        self.x = np.linspace(x.min(), x.max(), _STEPS)
        if (x == x.round()).all() and np.ptp(x) > _STEPS / 4:
            self.x = np.unique(self.x.round())

    def _hold(self, column: str, cells: Any, keys: Iterable[Key]) -> None:
        model = self.model
        effects = [v for v in model.variables.values() if column in v.index]
        is_only_index = all(op == "variable" for op, name, _ in keys if name == column)
        if _is_numbers(cells):
            self._held[column] = _median(cells)
            self.words.append(f"{column} at its median of {_median(cells):.4g}")
        elif effects and is_only_index and all(map(model.is_hierarchical, effects)):
            self._held[column] = "a new group"
            self.words.append(f"a new {column}")
            of_priors = model.needs_of(*(arg for effect in effects for arg in effect.args)).by_row
            for other, theirs in _cells(model, of_priors).items():
                if other not in (*self.cells, *self._held):
                    self._hold(other, theirs, of_priors)
        else:
            self._held[column] = Counter(cells.tolist()).most_common(1)[0][0]
            self.words.append(f"{column} = {self._held[column]}")

    def table(self) -> Columns:
        table = {column: [cell] * len(self.x) * len(self.levels) for column, cell in self._held.items()}
        table[self.name] = np.tile(self.x, len(self.levels)).tolist()
        if self.split:
            table[self.split] = [level for level in self.levels for _ in self.x]
        return Columns(table, as_written=True)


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
