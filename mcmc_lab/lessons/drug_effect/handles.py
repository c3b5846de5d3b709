"""The start and the step size, as handles on the posterior's contours."""

from typing import Any

import numpy as np

from mcmc_lab.lesson_kit import Settings
from mcmc_lab.lesson_kit.handles import ruler, start_handle, write_point
from mcmc_lab.lesson_kit.panels import Window
from mcmc_lab.lessons.drug_effect.walk import STEP_SIZES, Walk
from mcmc_lab.scene import Handle, Stops


def on_drag(settings: Settings, name: str, value: Any) -> Settings:
    if name == "start":
        return {"start": "chosen", "start_at": write_point(value)}
    return {name: value}


def start_and_step(walk: Walk, x_limits: Window, y_limits: Window) -> list[Handle]:
    """The handles, and a ruler from the start that reaches as far as the proposal's outline does."""
    start, size = walk.path[0], walk.settings["size"]
    low, high = np.transpose([x_limits, y_limits])
    # The ruler follows the outline's longest axis on the screen, towards the middle of the panel.
    axes, lengths, _ = np.linalg.svd(walk.step / size / (high - low)[:, None])
    inwards = np.copysign(1, axes[:, 0] @ (0.5 - (start - low) / (high - low)))
    unit = inwards * lengths[0] * axes[:, 0] * (high - low)
    with np.errstate(divide="ignore"):
        room = np.min(np.where(unit > 0, high - start, start - low) / np.abs(unit))
    values = sorted({*STEP_SIZES, size})
    x, y = (start + np.outer(np.minimum(values, room), unit)).T
    return [
        start_handle(start, [x_limits, y_limits]),
        ruler("size", "step size", size, Stops(values, x, y), start),
    ]
