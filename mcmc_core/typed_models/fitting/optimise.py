"""Finding a mode and its curvature, whatever the units of the parameters.

All steps and differences are taken along a basis in which the posterior was last seen to be round. Each
new Hessian corrects the basis, so even a badly conditioned problem is soon well conditioned.
"""

from collections.abc import Callable, Sequence

import numpy as np

from mcmc_core.base import Array, Flags

ValueAndGradient = Callable[[Array], tuple[Array, Array]]

_STEP = 0.01  # of a finite difference, in standard deviations
_MOST_GROWTH = 30.0  # of a basis vector in one correction
_MOST_CURVATURE = (10 / _STEP) ** 2
_MANY = 60  # parameters, above which a full Hessian is costly


def climb(function: ValueAndGradient, point: Array, basis: Array, steps: int) -> tuple[Array, float, float]:
    """L-BFGS, whose first step is Newton's. Gives the new point, its value, and the gain in value."""

    def evaluate(at: Array) -> tuple[float, Array]:
        values, slopes = function(at[None])
        return float(values[0]) if np.isfinite(slopes).all() else -np.inf, slopes[0] @ basis

    height, slope = evaluate(point)
    first = height
    memory: list[tuple[Array, Array]] = []
    for _ in range(steps):
        move = _quasi_newton_direction(slope, memory)
        if not move @ slope > 1e-7:
            break
        for _ in range(25):
            new_height, new_slope = evaluate(moved := point + basis @ move)
            if new_height > height + 1e-4 * (move @ slope):
                break
            move = move / 4
        else:
            break
        if move @ (slope - new_slope) > 0:
            memory = [*memory[-7:], (move, slope - new_slope)]
        point, height, slope = moved, new_height, new_slope
    return point, height, height - first


def _quasi_newton_direction(slope: Array, memory: Sequence[tuple[Array, Array]]) -> Array:
    """The two-loop recursion (Nocedal and Wright 2006, algorithm 7.4)."""
    direction, weights = slope.copy(), []
    for move, change in reversed(memory):
        weights.append(move @ direction / (move @ change))
        direction -= weights[-1] * change
    for (move, change), weight in zip(memory, reversed(weights), strict=True):
        direction += (weight - change @ direction / (move @ change)) * move
    return direction


def rounder_basis(function: ValueAndGradient, point: Array, basis: Array) -> tuple[Array, bool]:
    """A basis in which the Hessian is −I, and whether the old one nearly was such."""
    for _ in range(12 if len(point) <= _MANY else 3):
        hessian = _gradient_changes(function, point, basis.T) @ basis
        if not (too_long := _too_long(hessian)).any():
            return _corrected(basis, hessian)
        basis = basis * np.where(too_long, 0.01, 1)
    return basis, False


def rounder_by_block(
    function: ValueAndGradient, point: Array, basis: Array, blocks: Sequence[slice]
) -> tuple[Array, bool]:
    """The same for few parameters. For many, each block of group effects is taken to be diagonal.

    The blocks come last. A row of the table seldom touches two effects of one block, so one difference
    along all of them at once gives each one's curvature.
    """
    if len(point) <= _MANY or not blocks:
        return rounder_basis(function, point, basis)
    single, scales = slice(0, blocks[0].start), np.diag(basis).copy()
    for block in blocks:
        move = np.zeros((1, len(point)))
        move[0, block] = scales[block]
        curvature = np.abs(_gradient_changes(function, point, move) * move)[0, block]
        scales[block] /= np.sqrt(np.fmin(curvature, _MOST_CURVATURE).clip(min=_MOST_GROWTH**-2))
    result, settled = np.diag(scales), True
    if single.stop:
        singles = restricted(function, point, np.arange(len(point)) < single.stop)
        result[single, single], settled = rounder_basis(singles, point[single], basis[single, single])
    return result, settled


def restricted(function: ValueAndGradient, point: Array, free: Flags) -> ValueAndGradient:
    """The function of the `free` coordinates alone, with the others held where `point` has them."""

    def of_free(points: Array) -> tuple[Array, Array]:
        whole = np.tile(point, (len(points), 1))
        whole[:, free] = points
        values, slopes = function(whole)
        return values, slopes[:, free]

    return of_free


def _gradient_changes(function: ValueAndGradient, point: Array, moves: Array) -> Array:
    """Minus the derivative of the gradient along each move, by central differences."""
    changes = np.empty(moves.shape)
    for start in range(0, len(moves), 16):  # in parts, between which the caller's clock can tick
        part = _STEP * moves[start : start + 16]
        ahead, behind = np.vsplit(function(np.vstack([point + part, point - part]))[1], 2)
        changes[start : start + 16] = (behind - ahead) / (2 * _STEP)
    return changes


def _too_long(hessian: Array) -> Flags:
    """Which differences spanned many standard deviations. Through an exp, those can be wildly wrong."""
    return np.asarray(~np.isfinite(hessian).all(axis=1) | (np.abs(hessian.diagonal()) > _MOST_CURVATURE))


def _corrected(basis: Array, hessian: Array) -> tuple[Array, bool]:
    """Negative curvature counts as positive, which makes Newton's step go uphill."""
    sizes = np.abs(hessian).diagonal()
    scales = 1 / np.sqrt(np.maximum(sizes, _MOST_GROWTH**-2))
    curvatures, directions = np.linalg.eigh(
        np.nan_to_num((hessian + hessian.T) / 2 * scales * scales[:, None])
    )
    settled = bool(np.all((sizes > 0.25) & (sizes < 4)) and curvatures.min() > 0.25)
    lengths = 1 / np.sqrt(np.maximum(np.abs(curvatures), _MOST_GROWTH**-4))
    return (basis * scales) @ (directions * lengths), settled
