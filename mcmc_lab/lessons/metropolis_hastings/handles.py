"""The start and the step size, as handles on the picture of the move."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mcmc_core.base import Array
from mcmc_lab.lesson_kit import Settings
from mcmc_lab.lesson_kit.handles import ruler
from mcmc_lab.lesson_kit.starts import dropped_start
from mcmc_lab.lessons.metropolis_hastings.walk import STEP_SIZES, Walk, size_keys, start_sliders, step_unit
from mcmc_lab.scene import Handle, Stops


def on_drag(settings: Settings, name: str, value: Any) -> Settings:
    return dropped_start(settings, value, start_sliders(settings)) if name == "start" else {name: value}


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
