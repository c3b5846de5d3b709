"""The numbers as they were read, before any analysis. A misreading shows here at a glance."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Literal

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.base.wording import shortened
from mcmc_lab.readers.doses import DoseTable
from mcmc_lab.readers.matrix import Matrix
from mcmc_lab.scene import SERIES, Axis, Layer, Panel, padded

_LONGEST_TITLE, _LONGEST_NAME = 50, 24
_MOST_POINTS = 1500
_MOST_GROUPS = 12
_MOST_NAMED_DOSES = 12
_MOST_STRIPS = 8
_MOST_STATES, _MOST_WRITTEN_STATES = 30, 8
_SYMBOLS: tuple[Literal["dot", "square", "diamond", "cross", "ring"], ...] = (
    "dot",
    "square",
    "diamond",
    "cross",
    "ring",
)


def dose_points(table: DoseTable) -> Panel:
    dose, height = table.dose, table.responses / np.maximum(table.n, 1)
    groups = np.array(table.group or [""] * len(dose))
    label = "share that responded"
    if table.measured:
        height, label = table.responses, table.response_label
    elif table.n.max() == 1:  # points at 0 and 1 would only hide each other
        cells = np.column_stack([dose, np.unique(groups, return_inverse=True)[1]])
        _, first, cell = np.unique(cells, axis=0, return_index=True, return_inverse=True)
        dose, groups, height = dose[first], groups[first], np.bincount(cell, height) / np.bincount(cell)
    x, axis = _dose_axis(dose, shortened(table.dose_label, _LONGEST_TITLE))
    what = "means" if table.sd is not None else "points"
    return Panel(
        f"Your {what}, as read{_thinned(len(x))}",
        axis,
        Axis(shortened(label, _LONGEST_TITLE), *(padded(height) if table.measured else (-0.05, 1.05))),
        _points_by_group(x, height, groups),
        "The response at each dose, with a colour and a symbol for each group.",
    )


def _dose_axis(dose: Array, label: str) -> tuple[Array, Axis]:
    """A few doses stand evenly spaced under their own values, which suits controls and any scale."""
    levels, level = np.unique(dose, return_inverse=True)
    if len(levels) <= _MOST_NAMED_DOSES:
        names = [f"{value:.4g}" for value in levels]
        return level.astype(float), Axis(f"{label}, evenly spaced", -0.5, len(levels) - 0.5, names=names)
    lowest = levels[levels > 0].min(initial=np.inf)
    if levels[0] < 0 or levels[-1] < 100 * lowest:
        return dose, Axis(label, *padded(dose))
    x = np.where(dose > 0, dose, lowest / 5)
    note = ", with 0 at the far left" * bool(levels[0] == 0)
    return x, Axis(label + note, x.min() / 1.5, x.max() * 1.5, log=True)


def column_strips(numbers: Mapping[str, Array], groups: Sequence[str] = ()) -> Panel | None:
    """A strip of points for each column, between its least and its greatest value."""
    shown = list(numbers.items())[:_MOST_STRIPS]
    if not shown:
        return None
    layers = []
    for k, (_, values) in enumerate(shown):
        low, high = values.min(), values.max()
        x = (values - low) / (high - low) if high > low else np.full(len(values), 0.5)
        y = k + np.random.default_rng(k).uniform(-0.12, 0.2, len(values))  # so that equal values show
        layers += _points_by_group(x, y, np.array(groups or [""] * len(values)))
        ends = [0, 1] if high > low else [0.5]
        texts = [f"{low:.6g}", f"{high:.6g}"][: len(ends)]
        layers.append(Layer("text", "ink", ends, k - 0.28, text=texts))
    return Panel(
        f"Your numbers, as read{_thinned(len(shown[0][1]))}",
        Axis("", -0.12, 1.12, hidden=True),
        Axis("", len(shown) - 0.5, -0.5, names=[shortened(name, _LONGEST_NAME) for name, _ in shown]),
        layers,
        "Each column of numbers that the model uses, from its least value to its greatest.",
    )


def matrix_squares(matrix: Matrix) -> Panel:
    values = matrix.values[:_MOST_STATES, :_MOST_STATES]
    names = [shortened(name, _LONGEST_NAME) for name in matrix.states[:_MOST_STATES]]
    y, x = np.nonzero(values)
    shade = 0.08 + 0.6 * values[y, x] / matrix.values.max()
    layers = [Layer("rects", "draws", x - 0.48, y - 0.48, x2=x + 0.48, y2=y + 0.48, alpha=shade)]
    if len(names) <= _MOST_WRITTEN_STATES:
        layers.append(Layer("text", "ink", x, y, text=[f"{value:.3g}" for value in values[y, x]]))
    return Panel(
        "Your matrix, as read" + f" (the first {_MOST_STATES} states)" * (len(matrix.states) > _MOST_STATES),
        Axis("to", -0.5, len(names) - 0.5, names=names),
        Axis("from", len(names) - 0.5, -0.5, names=names),
        layers,
        "The chance of each move. A stronger colour is a likelier move, and each row sums to 1.",
    )


def _points_by_group(x: Array, y: Array, groups: Array) -> list[Layer]:
    rows = _some_rows(x, y)
    names = list(dict.fromkeys(groups[rows]))
    size = 4.5 if len(rows) < 200 else 2.5
    if len(names) > _MOST_GROUPS:
        return [Layer("points", SERIES[0], x[rows], y[rows], size=size, label=f"{len(names):,} groups")]
    layers = []
    for name, colour, symbol in zip(names, cycle(SERIES), cycle(_SYMBOLS)):
        own = rows[groups[rows] == name]
        layers.append(
            Layer(
                "points",
                colour,
                x[own],
                y[own],
                size=size,
                alpha=0.8,
                symbol=symbol,
                label=shortened(name, _LONGEST_NAME),
            )
        )
    return layers


def _some_rows(x: Array, y: Array) -> Indices:
    """A sample, and the extremes, among which a misread value would be."""
    sample = np.random.default_rng(0).permutation(len(x))[:_MOST_POINTS]
    return np.union1d(sample, [x.argmin(), x.argmax(), y.argmin(), y.argmax()])


def _thinned(count: int) -> str:
    return f" (a sample of the {count:,})" * (count > _MOST_POINTS)
