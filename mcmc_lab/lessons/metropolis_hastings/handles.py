"""The start and the step size, as handles on the picture of the move."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mcmc_core.base import Array
from mcmc_lab.lesson_kit import Settings
from mcmc_lab.lesson_kit.handles import grid_step, knob, ruler, start_handle, write_point
from mcmc_lab.lesson_kit.layers import stems
from mcmc_lab.lesson_kit.own_target import START, is_drawn, is_own, is_typed
from mcmc_lab.lessons.metropolis_hastings.walk import STEP_SIZES, Walk, size_keys, step_unit
from mcmc_lab.scene import Handle, Stops

_START_REACH = 20  # of the sliders that hold a built-in target's start


def on_drag(settings: Settings, name: str, value: Any) -> Settings:
    if name != "start":
        return {name: value}
    if is_own(settings):
        return {"drawn_start" if is_drawn(settings) else START.key: write_point(value)}
    return dict(zip(("start_x", "start_y"), np.atleast_1d(value).tolist(), strict=False))


def start_on_stage(walk: Walk) -> Handle:
    """On a curve it slides along the axis, wherever the target is above 0."""
    finest = 0 if is_typed(walk.settings) else 0.1  # the sliders' step
    if not walk.stage.on_line:
        return start_handle(walk.path[0], walk.stage.windows, finest=finest)
    (low, high), start = walk.stage.windows[0], float(walk.path[0, 0])
    step = grid_step((low, high), finest)
    xs = np.array([float(f"{k * step:.12g}") for k in range(int(low // step) + 1, int(high // step) + 1)])
    log_density = walk.target.log_density(xs[:, None])
    usable = np.isfinite(log_density) & (is_own(walk.settings) | (np.abs(xs) <= _START_REACH))
    xs = np.union1d(xs[usable], [start])
    preview = stems("ink", *walk.place(xs[:, None]).T, dash=True)
    return knob("start", "start", start, Stops(xs.tolist(), xs, 0, preview=[preview]))


def size_rulers(walk: Walk, origin: Array) -> Iterator[Handle]:
    """Bars as long as the step size: across, and also up if y has a step size of its own."""
    keys = dict.fromkeys(size_keys(walk.settings))
    for i, key in enumerate(keys):
        values = sorted({*STEP_SIZES, walk.settings[key]})
        sizes = step_unit(walk.settings) * np.array(values)
        x, y = (origin + np.outer(sizes, np.eye(2)[i])).T
        stops = Stops(values, x, y, texts=[f"{size:.3g}" for size in sizes])
        label = f"step in {walk.target.names[i]}" if len(keys) > 1 else "step size"
        yield ruler(key, label, walk.settings[key], stops, origin)
