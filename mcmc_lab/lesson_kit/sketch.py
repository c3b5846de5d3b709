"""A target that the learner draws. It is straight between evenly spaced knots, so its answers are exact."""

import re
from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array, InputError, Target, Truth
from mcmc_core.numerics.piecewise import Piecewise
from mcmc_lab.lesson_kit.controls import Text

KNOTS = np.linspace(-5, 5, 41)
TALLEST = 99


@dataclass(frozen=True)
class Curve(Text):
    """Heights, drawn on a pad."""


def read_heights(text: str) -> Array:
    """From whole numbers joined by hyphens, which a link carries as they are."""
    if not re.fullmatch(r"[0-9]{1,2}(-[0-9]{1,2})*", text) or text.count("-") + 1 != len(KNOTS):
        raise InputError(f"A drawn curve is {len(KNOTS)} heights from 0 to {TALLEST}, joined by hyphens.")
    return np.array(text.split("-"), dtype=float)


def write_heights(heights: Array) -> str:
    return "-".join(str(round(height)) for height in heights)


FIRST_SKETCH = write_heights(np.interp(KNOTS, [-4.5, -2, 0, 1.5, 4.5], [0, 90, 20, 55, 0]))


def sketched_target(text: str) -> Target:
    heights = read_heights(text)
    if not heights.any():
        raise InputError("The curve is flat on the floor, so there is nothing to sample. Draw a hill on it.")
    above = np.flatnonzero(heights)
    used = slice(max(above[0] - 1, 0), above[-1] + 2)
    knots, heights = KNOTS[used], heights[used]
    distribution, slopes = Piecewise(knots, heights), np.diff(heights) / np.diff(knots)

    def log_density(points: Array) -> Array:
        with np.errstate(divide="ignore"):
            return np.log(np.interp(points[:, 0], knots, heights / TALLEST))

    def gradient(points: Array) -> Array:
        slope = slopes[np.clip(np.searchsorted(knots, points) - 1, 0, len(slopes) - 1)]
        height = np.interp(points, knots, heights)
        return np.asarray(slope / np.where(height > 0, height, np.inf))

    top = int(heights.argmax())
    low, high = distribution.ppf(np.array([0.25, 0.75]))
    return Target(
        log_density,
        bounds=[(knots[0], knots[-1])],
        start=[float(np.clip(knots[top], knots[0] + 0.05, knots[-1] - 0.05))],
        scale=[(high - low) / 1.349],
        gradient=gradient,
        conditional=lambda i, points: distribution,
        truth=Truth.on_a_line(distribution),
    )
