"""The two things that warm-up learns: how long a step should be, and the target's shape."""

import numpy as np

from mcmc_core.base import Array
from mcmc_core.samplers.kernel import Experience

SHAPE_SETTLES = 0.8  # the rest of the warm-up fits the step size to the final shape


def acceptance_probability(log_alpha: Array) -> Array:
    """α = min(1, ratio), and 0 where the ratio is undefined."""
    return np.where(np.isnan(log_alpha), 0.0, np.exp(np.minimum(log_alpha, 0)))


def size_factor(alpha: Array, goal: float, gain: float, progress: float) -> float:
    """What to multiply a step size by, to bring the mean of `alpha` towards `goal`.

    The log odds of acceptance fall about linearly in the log of the size, with slope −1 / `gain`.
    Late corrections are damped, so that the last block's luck does not set the result.
    """
    rate = (alpha.sum() + goal / 4) / (alpha.size + 1 / 4)
    log_odds_gap = np.log(rate / (1 - rate)) - np.log(goal / (1 - goal))
    return float(np.exp(gain * (1 - progress / 2) * log_odds_gap))


def random_walk_goal(dim: int) -> float:
    """The best acceptance falls from 0.44 in one dimension to 0.234 (Gelman, Roberts and Gilks 1996)."""
    return 0.234 + 0.206 / dim


def learnt_shape(positions: Array, shape: Array) -> Array:
    """The Cholesky factor of the covariance of `positions`, `(chain, step, dim)`, or else `shape`.

    Correlations shrink towards 0 as far as two halves of the draws disagree about them, so that noise
    in many dimensions is not taken for structure (after Schäfer and Strimmer 2005).
    """
    dim = len(shape)
    points = positions.reshape(-1, dim)
    if len(points) < 8 + 2 * dim:
        return shape
    centred = points - points.mean(axis=0)
    first, second = (half.T @ half for half in np.array_split(centred, 2))
    sd = np.sqrt(np.diag(first + second) / len(points))
    if not np.all((np.ptp(points, axis=0) > 0) & np.isfinite(sd)):
        return shape
    correlation = _correlation(first + second)
    noise = np.sum((_correlation(first) - _correlation(second)) ** 2) / 4
    signal = np.sum((correlation - np.eye(dim)) ** 2)
    shrinkage = max(noise / signal, 1e-10) if noise < signal else 1.0
    return np.asarray(
        sd[:, None] * np.linalg.cholesky((1 - shrinkage) * correlation + shrinkage * np.eye(dim))
    )


def reshaped(experience: Experience, shape: Array) -> tuple[Array, float]:
    """A better shape, and the factor on the step size that keeps the acceptance as it was."""
    if experience.progress > SHAPE_SETTLES:
        return shape, 1.0
    learnt = learnt_shape(experience.positions, shape)
    return learnt, float(np.sqrt(np.sum(np.linalg.solve(learnt, shape) ** 2) / len(shape)))


def _correlation(products: Array) -> Array:
    root = np.sqrt(np.diag(products))
    return np.asarray(products / np.outer(root, root))
