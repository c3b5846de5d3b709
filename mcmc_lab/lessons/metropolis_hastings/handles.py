"""The start and the step size, as handles on the picture of the move."""

from typing import Any

import numpy as np

from mcmc_lab.lesson_kit import Settings
from mcmc_lab.lesson_kit.own_target import START, is_drawn, is_own, is_typed
from mcmc_lab.lesson_kit.panels import Window
from mcmc_lab.lessons.metropolis_hastings.walk import STEP_SIZES, Walk, size_keys, step_unit
from mcmc_lab.scene import Handle, Layer, Stops

_START_REACH = 20  # of the sliders that hold a built-in target's start


def on_drag(settings: Settings, name: str, value: Any) -> Settings:
    if name != "start":
        return {name: value}
    point = np.atleast_1d(value).tolist()
    if is_own(settings):
        return {"drawn_start" if is_drawn(settings) else START.key: ", ".join(f"{x:.12g}" for x in point)}
    return dict(zip(("start_x", "start_y"), point, strict=False))


def start_on_curve(walk: Walk, limits: Window) -> Handle:
    """It slides along the axis, wherever the target is above 0."""
    step, start = _grid_step(walk, limits), float(walk.run.path[0, 0, 0])
    xs = np.array(
        [float(f"{k * step:.12g}") for k in range(int(limits[0] // step) + 1, int(limits[1] // step) + 1)]
    )
    log_density = walk.target.log_density(xs[:, None])
    usable = np.isfinite(log_density) & (is_own(walk.settings) | (np.abs(xs) <= _START_REACH))
    xs = np.union1d(xs[usable], [start])
    heights = walk.heights(walk.target.log_density(xs[:, None]))
    preview = Layer("segments", "ink", xs, 0, x2=xs, y2=heights, tick=np.arange(len(xs)), show=1, dash=True)
    return Handle("start", "start", start, 0, value=start, stops=Stops(xs.tolist(), xs, 0, preview=[preview]))


def start_in_plane(walk: Walk, x_limits: Window, y_limits: Window) -> Handle:
    x, y = walk.run.path[0, 0]
    return Handle("start", "start", x, y, step=(_grid_step(walk, x_limits), _grid_step(walk, y_limits)))


def size_rulers(walk: Walk, x: float, y: float) -> list[Handle]:
    """Bars from (x, y), as long as the step size: across, and also up if y has a step size of its own."""
    handles = []
    keys = dict.fromkeys(size_keys(walk.settings))
    for i, key in enumerate(keys):
        values = sorted({*STEP_SIZES, walk.settings[key]})
        sizes = step_unit(walk.settings) * np.array(values)
        across, up = np.eye(2)[i]
        ends = x + across * sizes, y + up * sizes
        preview = Layer(
            "segments",
            "proposal",
            x,
            y,
            x2=ends[0],
            y2=ends[1],
            tick=np.arange(len(sizes)),
            show=1,
            size=9,
            alpha=0.5,
        )
        stops = Stops(values, *ends, texts=[f"{size:.3g}" for size in sizes], preview=[preview])
        end = x + across * walk.step_size[i], y + up * walk.step_size[i]
        label = f"step in {walk.target.names[i]}" if len(keys) > 1 else "step size"
        ruler = Layer("segments", "proposal", x, y, x2=end[0], y2=end[1], size=4)
        handles.append(Handle(key, label, *end, value=walk.settings[key], stops=stops, ruler=ruler))
    return handles


def _grid_step(walk: Walk, limits: Window) -> float:
    """A round step that cuts the window into a few dozen pieces."""
    rough = (limits[1] - limits[0]) / 80
    power = 10.0 ** np.floor(np.log10(rough))
    step = float(power * next(first for first in (1, 2, 5, 10) if first * power >= rough))
    return step if is_typed(walk.settings) else max(step, 0.1)
