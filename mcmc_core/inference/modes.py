"""The mode finder: L-BFGS and whitening in turn, which end in the Laplace approximation.

All steps and differences are taken along a basis that whitens the density: one in which the Hessian was last
seen to be −I. Each new Hessian corrects the basis, so the parameters' units and correlations do not matter.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from mcmc_core.base import Array, Flags
from mcmc_core.base.target import ValueAndGradient

_ROUNDS = 60
_STEP = 0.01  # of a finite difference, in standard deviations
_MOST_GROWTH = 30.0  # of a basis vector in one correction
_MOST_CURVATURE = (10 / _STEP) ** 2
_MANY = 60  # parameters, above which a full Hessian is costly


class Laplace(NamedTuple):
    """The Laplace approximation: a normal at the mode, with the covariance `factor @ factor.T`."""

    mode: Array
    factor: Array


class Mode(NamedTuple):
    laplace: Laplace  # its factor is a Cholesky factor
    height: float  # the log density there
    is_smooth: bool  # whether the curvature there could be measured

    @property
    def log_mass(self) -> float:
        """The log of the mass near the mode, by Laplace's method, up to a constant."""
        return self.height + float(np.log(self.laplace.factor.diagonal()).sum())


def find_mode(
    function: ValueAndGradient,
    point: Array,
    basis: Array,
    *,
    blocks: Sequence[slice] = (),
    reparameterise: Callable[[Array], Array] | None = None,
    rounds: int = _ROUNDS,
) -> Mode:
    """The mode uphill from `point`. The columns of `basis` are a first guess at the axes of the density.

    `blocks` are the last coordinates, in sets whose members hardly interact. `reparameterise` is called
    before each round: it may change the coordinates of `function`, and gives the same point in the new ones.
    """
    if not len(point):
        return Mode(Laplace(point, basis), float(function(point[None])[0][0]), True)
    idle = 0
    for _ in range(rounds):
        point = reparameterise(point) if reparameterise else point
        basis, settled = _whitening_by_block(function, point, basis, blocks)
        point, height, gain = _lbfgs(function, point, basis, steps=6 + min(len(point), 40))
        idle = 0 if gain > 0.01 else idle + 1
        if idle >= (1 if settled else 5):
            break
    basis, _ = _whitening(function, point, basis)
    factor = np.asarray(np.linalg.qr(basis.T, mode="r")).T
    return Mode(Laplace(point, factor * np.sign(factor.diagonal())), height, settled)


def highest_mode(log_density: Callable[[Array], Array], guesses: Array, scales: Array) -> Laplace:
    """For a density with no gradient: the best mode that is found from the best three `guesses`.

    `scales` is roughly the most that each coordinate's standard deviation can be.
    """
    steps = 1e-5 * scales
    stencil = np.vstack([np.zeros_like(steps), np.diag(steps), -np.diag(steps)])

    def by_differences(points: Array) -> tuple[Array, Array]:
        values = log_density((points[:, None] + stencil).reshape(-1, len(steps))).reshape(len(points), -1)
        ahead, behind = np.hsplit(values[:, 1:], 2)
        return values[:, 0], (ahead - behind) / (2 * steps)

    with np.errstate(all="ignore"):
        best = guesses[np.argsort(-log_density(guesses), kind="stable")[:3]]
        found = [find_mode(by_differences, x, np.diag(scales / 10)) for x in best]
    highest = max(mode.height for mode in found)
    # Searches that end at one mode differ by rounding, which must not choose among them.
    return next(mode.laplace for mode in found if mode.height >= highest - 0.01)


def _lbfgs(function: ValueAndGradient, point: Array, basis: Array, steps: int) -> tuple[Array, float, float]:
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


def _whitening(function: ValueAndGradient, point: Array, basis: Array) -> tuple[Array, bool]:
    """A basis in which the Hessian is −I, and whether the old one nearly was such."""
    for _ in range(12 if len(point) <= _MANY else 3):
        hessian = _gradient_changes(function, point, basis.T) @ basis
        if not (too_long := _too_long(hessian)).any():
            return _corrected(basis, hessian)
        basis = basis * np.where(too_long, 0.01, 1)
    return basis, False


def _whitening_by_block(
    function: ValueAndGradient, point: Array, basis: Array, blocks: Sequence[slice]
) -> tuple[Array, bool]:
    """The same for few parameters. For many, each block of group effects is taken to be diagonal.

    The blocks come last. A row of the table seldom touches two effects of one block, so one difference
    along all of them at once gives each one's curvature.
    """
    if len(point) <= _MANY or not blocks:
        return _whitening(function, point, basis)
    single, scales = slice(0, blocks[0].start), np.diag(basis).copy()
    for block in blocks:
        move = np.zeros((1, len(point)))
        move[0, block] = scales[block]
        curvature = np.abs(_gradient_changes(function, point, move) * move)[0, block]
        scales[block] /= np.sqrt(np.fmin(curvature, _MOST_CURVATURE).clip(min=_MOST_GROWTH**-2))
    result, settled = np.diag(scales), True
    if single.stop:
        singles = restricted(function, point, np.arange(len(point)) < single.stop)
        result[single, single], settled = _whitening(singles, point[single], basis[single, single])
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
