"""Medians with 95% intervals."""

from typing import NamedTuple

import numpy as np

from mcmc_core.base import Array

LEVELS = (0.025, 0.5, 0.975)


class Interval(NamedTuple):
    """A posterior median, between the ends of its central 95% interval."""

    q025: float
    q50: float
    q975: float


class Band(NamedTuple):
    """An `Interval` at each of several doses."""

    q025: Array
    q50: Array
    q975: Array


def quantiles(values: Array) -> Array:
    """The three quantiles along the last axis, which becomes the first."""
    return np.quantile(np.sort(values), LEVELS, axis=-1)  # numpy sorts faster than it selects


def interval(values: Array) -> Interval:
    """Where some values are infinite, the nearest draws, since interpolation would give NaN."""
    ends = quantiles(values) if np.isfinite(values).all() else np.quantile(values, LEVELS, method="nearest")
    return Interval(*ends.tolist())
