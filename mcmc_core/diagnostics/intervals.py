"""Medians with 95% intervals."""

from typing import NamedTuple

import numpy as np

from mcmc_core.base import Array
from mcmc_core.diagnostics.chains import column_quantiles

LEVELS = (0.025, 0.5, 0.975)


class Interval(NamedTuple):
    """A posterior median, between the ends of its central 95% interval."""

    q025: float
    q50: float
    q975: float


class Band(NamedTuple):
    """An `Interval` at each of several doses or rows."""

    q025: Array
    q50: Array
    q975: Array


def quantiles(values: Array) -> Array:
    """The three quantiles along the last axis, which becomes the first."""
    ascending = np.moveaxis(np.sort(values), -1, 0)  # numpy sorts faster than it selects
    return np.array([column_quantiles(ascending, level) for level in LEVELS])


def interval(values: Array) -> Interval:
    """An end that falls between −∞ and ∞ is undefined, and is NaN."""
    with np.errstate(invalid="ignore"):
        return Interval(*quantiles(values).tolist())
