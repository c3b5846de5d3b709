"""A chain's start, as a handle on its stage. Sliders hold it on a built-in target, and text on an own one."""

from typing import Any

import numpy as np

from mcmc_core.base import Array, Target
from mcmc_core.samplers.starts import centre_of
from mcmc_lab.lesson_kit.chain import Chain
from mcmc_lab.lesson_kit.controls import Number, Settings, Text
from mcmc_lab.lesson_kit.handles import grid_step, knob, start_handle, write_point
from mcmc_lab.lesson_kit.own_target import START, is_own, is_typed, read_start
from mcmc_lab.scene import Handle, Stops

DRAWN_START = Text(
    "drawn_start", "Start on your curve", "", 30, read_start, place="page"
)  # set by its handle


def chosen_start(target: Target, settings: Settings, sliders: tuple[Number, ...]) -> Array:
    if not is_own(settings):
        return np.array([settings[slider.key] for slider in sliders[: target.dim]])
    dragged = np.array(read_start(settings[DRAWN_START.key])[:1])
    # The learner may since have drawn the curve down to 0 there.
    usable = not is_typed(settings) and dragged.size and np.isfinite(target.log_density(dragged[None])[0])
    return dragged if usable else centre_of(target)


def dropped_start(settings: Settings, point: Any, sliders: tuple[Number, ...]) -> Settings:
    if is_own(settings):
        return {(START if is_typed(settings) else DRAWN_START).key: write_point(point)}
    return {slider.key: x for slider, x in zip(sliders, np.atleast_1d(point).tolist(), strict=False)}


def start_on_stage(chain: Chain, settings: Settings, sliders: tuple[Number, ...]) -> Handle:
    """On a curve it slides along the axis, wherever the target is above 0."""
    finest, stage = 0 if is_own(settings) else sliders[0].step, chain.stage
    if not stage.on_line:
        return start_handle(chain.path[0], stage.windows, finest=finest)
    (low, high), start = stage.windows[0], float(chain.path[0, 0])
    step = grid_step((low, high), 1 if any(chain.target.whole) else finest)
    xs = np.array([float(f"{k * step:.12g}") for k in range(int(low // step) + 1, int(high // step) + 1)])
    in_reach = is_own(settings) | ((sliders[0].low <= xs) & (xs <= sliders[0].high))
    xs = np.union1d(xs[in_reach & np.isfinite(chain.target.log_density(xs[:, None]))], [start])
    return knob("start", "start", start, Stops(xs.tolist(), xs, 0))
