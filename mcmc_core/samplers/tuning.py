"""The two things that warm-up learns: the step size, and the target's covariance."""

import numpy as np

from mcmc_core.base import Array
from mcmc_core.samplers.kernel import AdaptationWindow

COVARIANCE_FIXED_AFTER = 0.8  # the rest of the warm-up fits the step size to the final covariance


def acceptance_probability(log_alpha: Array) -> Array:
    """α = min(1, ratio), and 0 where the ratio is undefined."""
    return np.where(np.isnan(log_alpha), 0.0, np.exp(np.minimum(log_alpha, 0)))


def step_size_factor(alpha: Array, target_accept: float, gain: float, progress: float) -> float:
    """What to multiply a step size by, to bring the mean of `alpha` towards `target_accept`.

    The log odds of acceptance fall about linearly in the log of the step size, with slope −1 / `gain`.
    Late corrections are damped, so that the last block's luck does not set the result.
    """
    rate = (alpha.sum() + target_accept / 4) / (alpha.size + 1 / 4)
    log_odds_gap = np.log(rate / (1 - rate)) - np.log(target_accept / (1 - target_accept))
    return float(np.exp(gain * (1 - progress / 2) * log_odds_gap))


def random_walk_target_accept(dim: int) -> float:
    """The best acceptance falls from 0.44 in one dimension to 0.234 (Gelman, Roberts and Gilks 1996)."""
    return 0.234 + 0.206 / dim


def estimate_cholesky(positions: Array, cholesky: Array) -> Array:
    """The Cholesky factor of the covariance of `positions`, `(chain, step, dim)`, or else `cholesky`.

    Correlations shrink towards 0 as far as two halves of the draws disagree about them, so that noise
    in many dimensions is not taken for structure (after Schäfer and Strimmer 2005).
    """
    dim = len(cholesky)
    points = positions.reshape(-1, dim)
    if len(points) < 8 + 2 * dim:
        return cholesky
    centred = points - points.mean(axis=0)
    first, second = (half.T @ half for half in np.array_split(centred, 2))
    sd = np.sqrt(np.diag(first + second) / len(points))
    if not np.all((np.ptp(points, axis=0) > 0) & np.isfinite(sd)):
        return cholesky
    correlation = _correlation(first + second)
    noise = np.sum((_correlation(first) - _correlation(second)) ** 2) / 4
    signal = np.sum((correlation - np.eye(dim)) ** 2)
    shrinkage = max(noise / signal, 1e-10) if noise < signal else 1.0
    return np.asarray(
        sd[:, None] * np.linalg.cholesky((1 - shrinkage) * correlation + shrinkage * np.eye(dim))
    )


def adapt_cholesky(window: AdaptationWindow, cholesky: Array) -> tuple[Array, float]:
    """A new Cholesky factor, and the factor on the step size that keeps the acceptance rate."""
    if window.progress > COVARIANCE_FIXED_AFTER:
        return cholesky, 1.0
    learnt = estimate_cholesky(window.positions, cholesky)
    return learnt, float(np.sqrt(np.sum(np.linalg.solve(learnt, cholesky) ** 2) / len(cholesky)))


def _correlation(products: Array) -> Array:
    root = np.sqrt(np.diag(products))
    return np.asarray(products / np.outer(root, root))
