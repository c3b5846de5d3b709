"""Explore's controls as handles on the picture: a knob, a ruler and a chain's start."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.base import Array
from mcmc_lab.lesson_kit.panels import Window
from mcmc_lab.scene import Handle, Layer, Stops


def knob(name: str, label: str, value: float, stops: Stops, **style: Any) -> Handle:
    """A handle that rests on the stop for the present `value`."""
    x, y, _ = np.broadcast_arrays(stops.x, stops.y, stops.values)
    at = list(stops.values).index(value)
    return Handle(name, label, x[at], y[at], value=value, stops=stops, **style)


def ruler(name: str, label: str, value: float, stops: Stops, origin: ArrayLike) -> Handle:
    """A knob at the end of a bar from `origin`, such as a step size."""
    handle, (x, y) = knob(name, label, value, stops), np.asarray(origin)
    bar = Layer("segments", "proposal", x, y, x2=handle.x, y2=handle.y, size=4)
    preview = replace(bar, x2=stops.x, y2=stops.y, size=9, alpha=0.5)
    return replace(handle, stops=replace(stops, preview=[preview]), ruler=bar)


def start_handle(point: Array, windows: Sequence[Window], *, finest: float = 0) -> Handle:
    """A chain's start in the plane, which is dropped on round numbers."""
    x_step, y_step = (grid_step(limits, finest) for limits in windows)
    return Handle("start", "start", point[0], point[1], step=(x_step, y_step))


def grid_step(limits: Window, finest: float = 0) -> float:
    """A round step that cuts the window into a few dozen pieces."""
    rough = (limits[1] - limits[0]) / 80
    power = 10.0 ** np.floor(np.log10(rough))
    return max(finest, float(power * next(first for first in (1, 2, 5, 10) if first * power >= rough)))


def write_point(point: ArrayLike) -> str:
    """A dropped start, as the text of its control."""
    return ", ".join(f"{x:.12g}" for x in np.atleast_1d(point))
