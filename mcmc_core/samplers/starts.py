"""Where chains begin."""

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.base import Array, InputError, Target


def centre_of(target: Target) -> Array:
    """The target's own start, or else a point within its bounds."""
    if target.start is not None:
        return np.array(target.start, dtype=float)
    low, high = target.box.T
    margin = np.minimum((high - low) / 2, 1)
    return np.clip(np.zeros(target.dim), low + margin, high - margin)


def scale_of(target: Target) -> Array:
    return np.ones(target.dim) if target.scale is None else np.array(target.scale, dtype=float)


def checked_starts(target: Target, start: ArrayLike, chains: int) -> Array:
    """One row a chain, from one point for all of them or a point for each."""
    points = np.array(start, dtype=float, ndmin=1)
    if points.ndim > 2 or points.shape[-1] != target.dim:
        raise InputError(f"A start needs one number for each parameter: {', '.join(target.names)}.")
    if points.ndim == 1:
        points = np.tile(points, (chains, 1))
    outside = ~np.isfinite(target.log_density(points))
    if outside.any():
        where = ", ".join(f"{n} = {v:g}" for n, v in zip(target.names, points[outside][0], strict=True))
        raise InputError(
            f"The start ({where}) is outside the target's support: the density there is zero, infinite or "
            "undefined. Choose a start where it is positive."
        )
    return points


def scattered_starts(target: Target, rng: np.random.Generator, chains: int) -> Array:
    """Points spread more widely than the target, so that R-hat can tell whether the chains have met."""
    points = checked_starts(target, centre_of(target), chains)
    reach = 2.5 * scale_of(target)
    waiting = np.arange(chains)
    for _ in range(100):
        tried = points[waiting] + reach * rng.uniform(-1, 1, (len(waiting), target.dim))
        inside = np.isfinite(target.log_density(tried))
        points[waiting[inside]] = tried[inside]
        waiting = waiting[~inside]
        if not len(waiting):
            break
        reach = 0.8 * reach
    return points
