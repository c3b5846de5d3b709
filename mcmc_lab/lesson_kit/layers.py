"""Layers that many lessons draw. `style` goes to the `Layer`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.base import Array, Flags, Indices
from mcmc_lab.scene import Layer, Role
from mcmc_lab.scene.marks import Mark

_TURN = np.linspace(0, 2 * np.pi, 61)
CIRCLE = np.array([np.cos(_TURN), np.sin(_TURN)])


def chain_layer(places: Array, ticks: Indices, label: str = "chain") -> Layer:
    """The dot that glides to each of `places`, `(row, 2)`, at its tick."""
    return Layer("points", "ink", *places.T, tick=ticks, show="latest", size=5.5, tween=True, label=label)


def stems(role: Role, x: ArrayLike, y: ArrayLike, **style: Any) -> Layer:
    """Upright lines from 0 to each point."""
    return Layer("segments", role, x, 0, x2=x, y2=y, **style)


def frames(mark: Mark, role: Role, x: ArrayLike, y: ArrayLike, ticks: Indices, **style: Any) -> Layer:
    """Keyframes: `y[k]` over `x` is shown from `ticks[k]` until the next one."""
    x, y, tick = np.broadcast_arrays(x, y, ticks[:, None])
    return Layer(mark, role, x, y, tick=tick, show="latest", **style)


def counted_bars(values: Array, edges: Array, weights: Array | None = None, **style: Any) -> Layer:
    """A histogram that never grows. It sends its bars and not its draws, so a drag can afford many."""
    density, width = np.histogram(values, edges, weights=weights, density=True)[0], edges[1] - edges[0]
    return Layer("bars", "draws", edges[:-1] + width / 2, density, width=0.92 * width, **style)


def accepted_and_rejected(points: Array, accepted: Flags, *, size: float, alpha: float = 1) -> list[Layer]:
    """Faint crosses for the rejected `points`, `(row, 2)`, then dots for the rest. Row t comes at t + 1."""
    dots = Layer("points", "accepted", *points.T, tick=np.arange(len(points)) + 1, size=size, alpha=alpha)
    crosses = replace(dots, role="rejected", symbol="cross", alpha=0.5, label="rejected")
    return [crosses.where(~accepted), replace(dots, label="accepted").where(accepted)]


def ellipses(
    role: Role, correlation: float, masses: Sequence[float], mean: float = 0, sd: float = 1, **style: Any
) -> Layer:
    """The contours that hold `masses` of two correlated normals, each with this mean and sd."""
    radii, turn = sd * np.sqrt(-2 * np.log1p(-np.array(masses)))[:, None], np.r_[_TURN, np.nan]
    # Half the angle goes each way, so that the points crowd at the sharp ends.
    x, y = (mean + radii * np.cos(turn + side * np.arccos(correlation) / 2) for side in (1, -1))
    return Layer("line", role, x, y, **style)


def track(x: Array, y: float) -> Layer:
    """A rail for a drag's knob, where the control has no place of its own in the picture."""
    return Layer("segments", "warmup", x[0], y, x2=x[-1], y2=y, size=3, alpha=0.4)
