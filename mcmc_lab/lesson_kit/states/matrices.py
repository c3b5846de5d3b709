"""A matrix of probabilities as shaded cells."""

from collections.abc import Callable, Sequence

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.base.wording import shortened
from mcmc_lab.lesson_kit.states.grid import short
from mcmc_lab.scene import Axis, Layer, Panel, Role

_HALF = 0.47  # of a cell's side, leaving a gap


def matrix_panel(
    title: str,
    values: Array,
    names: Sequence[str],
    *,
    role: Role = "draws",
    ticks: Indices | None = None,
    more: Sequence[Layer] = (),
    write: Callable[[float], str] = short,
    most_written: int = 8,
) -> Panel:
    """Darker for larger entries. Entry (i, j) appears at `ticks[i, j]`, and NaN is shown as a dash.

    Past `most_written` states the numbers would not fit in their cells, so only the shades are drawn.
    """
    size = len(names)
    order = np.arange(size**2) if ticks is None else np.argsort(ticks, axis=None)
    (i, j), entries = np.divmod(order, size), values.ravel()[order]
    tick = None if ticks is None else ticks.ravel()[order]
    corners = (j - _HALF, i - _HALF), (j + _HALF, i + _HALF)
    shade = 0.6 * np.nan_to_num(entries)
    text = ["–" if np.isnan(entry) else write(entry) for entry in entries] if size <= most_written else ""
    return Panel(
        title,
        Axis("to", -0.5, size - 0.5, names=clipped(names)),
        Axis("from", size - 0.5, -0.5, names=clipped(names)),
        [
            Layer("rects", "warmup", *corners[0], x2=corners[1][0], y2=corners[1][1], alpha=0.1),
            Layer("rects", role, *corners[0], x2=corners[1][0], y2=corners[1][1], alpha=shade, tick=tick),
            Layer("text", "ink", j, i, text=text, size=15 if size < 5 else 11, tick=tick),
            *more,
        ],
        "By rows: " + "; ".join(", ".join(write(e) for e in row if not np.isnan(e)) for row in values) + ".",
        span=(3, 1),
    )


def cell_outline(rows: Indices, columns: Indices, ticks: Indices, role: Role = "ink") -> Layer:
    """A frame round cell (rows[k], columns[k]) at `ticks[k]`."""
    square = _HALF * np.array([-1, 1, 1, -1, -1]), _HALF * np.array([-1, -1, 1, 1, -1])
    return Layer("stamp", role, columns, rows, shape=square, tick=ticks, show=1, size=2.5)


def clipped(names: Sequence[str]) -> list[str]:
    """Short enough for an axis."""
    return [shortened(name, 9) for name in names]
