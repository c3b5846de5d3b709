"""Discrete unknowns: the chance of each value, as tables and as bars."""

from dataclasses import replace

import numpy as np

from mcmc_core.base import Array
from mcmc_core.diagnostics import Summary
from mcmc_core.typed_models.result import ModelFit
from mcmc_lab.scene import SERIES, Axis, Layer, Panel
from mcmc_lab.tools.tables import TextTable

_MOST_VALUES = 15  # listed for one unknown
_MOST_COLUMNS = 8
_MOST_BARS = 200
_MOST_NAMED = 12
_UNSEEN = 0.001  # of the tallest bar
_NEGLIGIBLE = 1e-12


def summary_without_labels(fit: ModelFit) -> Summary:
    """The mean of a row's label says less than its chances, which have a table of their own."""
    labels = {name for each in fit.chances for name in _elements(fit, each) if _is_label(fit, each)}
    kept = {name: stats for name, stats in fit.summary.parameters.items() if name not in labels}
    return replace(fit.summary, parameters=kept or fit.summary.parameters)


def chances_json(fit: ModelFit) -> dict[str, dict[str, float]]:
    return {
        element: {f"{value:.0f}": p for value, p in zip(values, row.tolist(), strict=True) if p > _NEGLIGIBLE}
        for name, (values, chances) in fit.chances.items()
        for element, row in zip(_elements(fit, name), chances, strict=True)
    }


def chance_tables(fit: ModelFit) -> list[TextTable]:
    tables = []
    for name, (values, chances) in fit.chances.items():
        elements = _elements(fit, name)
        table = (
            _table_of_elements(name, elements, values, chances)
            if len(chances) > 1
            else _table_of_values(elements[0], values, chances[0])
        )
        note = f"These are shares of the {len(fit.trace.draws) * fit.trace.draws.shape[1]:,} draws."
        tables.append(replace(table, note=note) if name in fit.model.predictions else table)
    return tables


def chance_panels(fit: ModelFit) -> list[Panel]:
    """Many elements with many values each, such as a count for each site, get intervals in their place."""
    return [
        _stacked_bars(name, _elements(fit, name), values, chances)
        if len(chances) > 1
        else bars(_elements(fit, name)[0], values, chances[0])
        for name, (values, chances) in fit.chances.items()
        if has_bars(fit, name)
    ][:6]


def has_bars(fit: ModelFit, name: str) -> bool:
    return name in fit.chances and (len(fit.chances[name].chances) == 1 or _is_label(fit, name))


def _is_label(fit: ModelFit, name: str) -> bool:
    values, chances = fit.chances[name]
    return len(chances) > 1 and len(values) <= len(SERIES)


def _elements(fit: ModelFit, name: str) -> list[str]:
    return fit.model.variables[name].names


def _chance_text(chance: float) -> str:
    """Rounding never makes a doubt look like a certainty."""
    if 0 < chance < 0.0005:
        return "< 0.001"
    return "> 0.999" if 0.9995 <= chance < 1 - _NEGLIGIBLE else f"{chance:.3f}"


def _table_of_values(name: str, values: Array, chances: Array) -> TextTable:
    likeliest = np.argsort(-chances, kind="stable")[:_MOST_VALUES]
    if len(values) > _MOST_VALUES:
        likeliest = likeliest[chances[likeliest] > _UNSEEN * chances.max()]
    rows = [[f"{values[i]:.0f}", _chance_text(chances[i])] for i in np.sort(likeliest)]
    if len(likeliest) < len(values):
        rows.append(["any other", _chance_text(np.delete(chances, likeliest).sum())])
    return TextTable(f"The chance of each value of {name}", [name, "chance"], rows)


def _table_of_elements(name: str, elements: list[str], values: Array, chances: Array) -> TextTable:
    if len(values) <= _MOST_COLUMNS:
        headings = [f"chance of {value:.0f}" for value in values]
        cells = [list(map(_chance_text, row)) for row in chances.tolist()]
    else:
        headings = ["likeliest value", "its chance"]
        cells = [[f"{values[row.argmax()]:.0f}", _chance_text(row.max())] for row in chances]
    rows = [[element, *row] for element, row in zip(elements, cells, strict=True)]
    return TextTable(f"The chances of {name}, one by one", [name, *headings], rows)


def bars(name: str, values: Array, chances: Array, prior: Array | None = None) -> Panel:
    seen = np.flatnonzero(chances > _UNSEEN * chances.max()) if len(values) > _MOST_NAMED else [0, -1]
    low, high = values[seen[0]], values[seen[-1]]
    shown = (low <= values) & (values <= high)
    x, axis = values[shown], Axis(name, low - 1, high + 1)
    if high - low < _MOST_NAMED:  # an axis of numbers would have ticks between the whole ones
        names = [f"{value:.0f}" for value in np.arange(low, high + 1)]
        x, axis = x - low, Axis(name, -0.7, high - low + 0.7, names=names)
    words = (
        f"Each bar is the chance of one value of {name}. The likeliest is {values[chances.argmax()]:.0f}, "
        f"with a chance of {_chance_text(chances.max())}."
    )
    layers, top = [Layer("bars", "draws", x, chances[shown])], chances.max()
    if prior is not None:
        layers = [
            replace(layers[0], label="posterior"),
            Layer("points", "series2", x, prior[shown], label="prior"),
        ]
        top = max(top, prior[shown].max())
    return Panel(f"The chance of each value of {name}", axis, Axis("chance", 0, 1.1 * top), layers, words)


def _stacked_bars(name: str, elements: list[str], values: Array, chances: Array) -> Panel:
    words = f"There is a bar for each of {elements[0]}, {elements[1]} and so on, divided by its chances."
    axis = Axis("in the order of the table", 0.3, len(chances) + 0.7)
    x = np.arange(len(chances)) + 1
    if len(chances) <= _MOST_NAMED:
        labels = [element.removeprefix(f"{name}[")[:-1][:12] for element in elements]
        x, axis = x - 1, Axis("", -0.7, len(chances) - 0.3, names=labels)
    elif len(chances) > _MOST_BARS:
        ordered = chances[np.argsort(chances @ values)]
        words += f" These are {_MOST_BARS} of the {len(chances):,}, at even steps through them."
        chances = ordered[np.linspace(0, len(chances) - 1, _MOST_BARS).astype(int)]
        x, axis = x[:_MOST_BARS], Axis("in order of their means", 0.3, _MOST_BARS + 0.7)
    tops = chances.cumsum(axis=1)
    layers = [
        Layer("bars", role, x, top, y2=top - chance, width=0.9, label=f"{name} = {value:.0f}")
        for role, value, top, chance in zip(SERIES, values, tops.T, chances.T, strict=False)
    ]
    return Panel(f"The chances of {name}, one by one", axis, Axis("chance", 0, 1), layers, words)
