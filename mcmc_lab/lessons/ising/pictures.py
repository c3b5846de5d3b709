"""Pictures to clean, made of simple shapes, and the panel that shows any grid of cells."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mcmc_core.base import Flags
from mcmc_lab.scene import Axis, Layer, Panel

SIDE = 64
# Each cell's centre, from −1 to 1, with y upwards.
_X, _Y = np.meshgrid((np.arange(SIDE) + 0.5) / SIDE * 2 - 1, 1 - (np.arange(SIDE) + 0.5) / SIDE * 2)


def _oval(x: float, y: float, wide: float, tall: float) -> Flags:
    """With its mirror image."""
    return np.asarray(np.hypot((abs(_X) - x) / wide, (_Y - y) / tall) < 1)


def cat() -> Flags:
    ears = (abs(abs(_X) - 0.58) < 0.5 * (0.95 - _Y)) & (abs(_X) < 0.8) & (_Y > 0)
    nose = (abs(_X) < 1.2 * (_Y + 0.64)) & (_Y < -0.36)
    return np.asarray((_oval(0, -0.2, 0.875, 0.68) | ears) & ~_oval(0.37, -0.02, 0.19, 0.21) & ~nose)


def heart() -> Flags:
    return np.asarray(_oval(0.39, 0.33, 0.45, 0.45) | ((abs(_X) < 0.85 * (_Y + 0.85)) & (_Y < 0.05)))


def rings() -> Flags:
    """They grow thinner outwards."""
    return np.asarray(np.cos(15 * (_X**2 + _Y**2)) > 0)


PICTURES: dict[str, Callable[[], Flags]] = {"cat": cat, "heart": heart, "rings": rings}


def grid_panel(title: str, blue: NDArray[Any], ticks: ArrayLike | None = None) -> Panel:
    """`blue` is one grid, or one for each of `ticks`. The rest is gold, and a cell is one unit wide."""
    side = blue.shape[-1]
    ground = Layer("rects", "ground", 0, 0, x2=side, y2=side, alpha=1)
    cells = Layer("cells", "draws", 0, 0, x2=side, y2=side, cells=blue, tick=ticks, show="latest")
    edges = np.arange(side + 1 if side <= 8 else 0)
    across = Layer("segments", "warmup", 0, edges, x2=side, y2=edges, size=1)
    borders = [across, replace(across, x=edges, y=0, x2=edges, y2=side)] if len(edges) else []
    axis = Axis("", 0, side, hidden=True)
    description = f"A grid of {side} × {side} cells, each blue or gold."
    return Panel(title, axis, axis, [ground, cells, *borders], description, square=True)
