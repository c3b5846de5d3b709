"""What samplers use for a target that brings no gradient, or no full conditionals."""

from collections.abc import Callable

import numpy as np

from mcmc_core.base import Array, Target
from mcmc_core.numerics.piecewise import Piecewise

# Distances from the start, in units of the scale: close together near it, and reaching 80,000.
_OFFSETS = np.sinh(12 * np.sinh(np.linspace(-1.5, 1.5, 64)) / np.sinh(1.5))
_QUANTILES = (1 + np.tanh(np.sinh(np.linspace(-2.7, 2.7, 64)))) / 2
_ZOOM = (1 + np.sin(np.linspace(-1.45, 1.45, 64))) / 2
_SPARE_MASS = 1e-4


def numerical_gradient(target: Target) -> Callable[[Array], Array]:
    """Central differences, in one call of the density. Zero where they cross the edge of the support."""
    steps = 1e-5 * np.array(target.scale or [1.0] * target.dim)
    shifts = np.stack([np.diag(steps), -np.diag(steps)])

    def gradient(points: Array) -> Array:
        shifted = points[:, None, None, :] + shifts
        values = target.log_density(shifted.reshape(-1, target.dim)).reshape(len(points), 2, target.dim)
        with np.errstate(invalid="ignore", over="ignore"):
            slopes = (values[:, 0] - values[:, 1]) / (2 * steps)
        return np.where(np.isfinite(slopes), slopes, 0.0)

    return gradient


def numerical_conditional(target: Target) -> Callable[[int, Array], Piecewise]:
    """Close fits to the distributions of parameter i given the rest of each point.

    A fit never looks at parameter i itself. Proposing from it, with the Metropolis-Hastings test,
    therefore keeps the target exactly, and is nearly always accepted.
    """
    grids = [_grid(target, i) for i in range(target.dim)]

    def conditional(i: int, points: Array) -> Piecewise:
        def log_density(knots: Array) -> Array:
            line = np.repeat(points, knots.shape[1], axis=0)
            line[:, i] = knots.ravel()
            with np.errstate(all="ignore"):
                values = target.log_density(line).reshape(knots.shape)
            return np.where(np.isfinite(values), values, -1e300)

        coarse = grids[i][None, :].repeat(len(points), axis=0)
        coarse_values = log_density(coarse)
        fine = _zoom(coarse, _heights(coarse_values))
        knots = np.concatenate([coarse, fine], axis=1)
        values = np.concatenate([coarse_values, log_density(fine)], axis=1)
        order = np.arange(len(points))[:, None], knots.argsort(axis=1, kind="stable")
        knots, heights = knots[order], _heights(values[order])
        widths = knots[:, 1:] - knots[:, :-1]
        masses = (heights[:, 1:] + heights[:, :-1]) * widths
        # Every piece keeps a little mass, so that what the knots miss can still be reached.
        masses += (widths > 0) * masses.sum(axis=1, keepdims=True) * (_SPARE_MASS / knots.shape[1])
        return Piecewise(knots, heights, masses)

    return conditional


def _grid(target: Target, i: int) -> Array:
    low, high = target.box[i]
    centre = target.start[i] if target.start else np.clip(0.0, low, high)
    scale = target.scale[i] if target.scale else min(1.0, (high - low) / 4)
    if target.truth:
        knots = np.append(centre + scale * _OFFSETS, target.truth.marginals[i].ppf(_QUANTILES))
    else:
        knots = centre + scale * np.append(_OFFSETS, _OFFSETS / 30)
    return np.unique(np.clip(knots, low, high))


def _heights(log_values: Array) -> Array:
    return np.asarray(np.exp(np.maximum(log_values - log_values.max(axis=1, keepdims=True), -600)))


def _zoom(knots: Array, heights: Array) -> Array:
    """More knots for each row, spread as its mass seems to be."""
    through = np.zeros(knots.shape)
    masses = np.sqrt(heights[:, 1:] + heights[:, :-1]) * (knots[:, 1:] - knots[:, :-1])
    through[:, 1:] = masses.cumsum(axis=1)
    # Rows are laid end to end, so that one interpolation serves them all.
    offsets = 2.0 * np.arange(len(knots))[:, None]
    return np.asarray(
        np.interp(_ZOOM + offsets, (through / through[:, -1:] + offsets).ravel(), knots.ravel())
    )
