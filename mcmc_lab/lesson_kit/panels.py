"""What a panel shows: its range, its keyframes, and a target's contours."""

import numpy as np

from mcmc_core.base import Distribution, Indices, Target
from mcmc_core.diagnostics.exact_modes import bulk_range
from mcmc_core.numerics.whole_numbers import WholeNumbers
from mcmc_lab.scene import Layer, contours, padded

Window = tuple[float, float]


def keyframes(first: int, last: int, count: int = 40) -> Indices:
    """Ticks from `first` to `last`, close together early on, when things change fast."""
    return np.unique(np.geomspace(max(1, last - first + 1), 1, count).round().astype(np.intp)) + first - 1


def shown_ticks(last: int, early: int = 100) -> Indices:
    """Every early step. Later ones fly by too fast to be told apart, so only some are drawn."""
    later = np.geomspace(min(early, last), last, 250).round().astype(np.intp)
    return np.union1d(np.arange(min(early, last)), later)


def window(distribution: Distribution, *also: float) -> Window:
    """A range that shows the mass and the modes, short of heavy tails, and the points in `also`."""
    low, high = bulk_range(distribution)
    if isinstance(distribution, WholeNumbers):  # room for the end bars, and none for their neighbours
        return min([low, *also]) - 0.9, max([high, *also]) + 0.9
    return padded([low, high], also)


def histogram_window(distribution: Distribution) -> Window:
    """A `window` in which none of 40 bars straddles an end of the support: two lie beyond each end."""
    if isinstance(distribution, WholeNumbers):
        return window(distribution)
    low, high = np.clip(window(distribution), *distribution.ppf(np.array([1e-12, 1 - 1e-12])))
    return float(low - (high - low) / 18), float(high + (high - low) / 18)


def target_contours(target: Target, x_limits: Window, y_limits: Window) -> Layer:
    """The contours of a target in two dimensions."""
    xs, ys = np.linspace(*x_limits, 90), np.linspace(*y_limits, 90)
    points = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    return contours(xs, ys, target.log_density(points).reshape(len(ys), len(xs)))
