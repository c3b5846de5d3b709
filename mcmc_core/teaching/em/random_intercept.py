"""A logistic model with a random intercept, where the E-step has no closed form.

Response j of group i is 1 with log odds β xⱼ + uᵢ. The intercepts uᵢ ~ N(0, σ²) are the missing data,
and θ = (β, σ). The responses are the simulated ones of Booth and Hobert (1999).
"""

import numpy as np

from mcmc_core.base import Array, Target
from mcmc_core.samplers import Metropolis, NormalStep

_ROWS = (
    "100001101111111",
    "011111111111111",
    "010111111111111",
    "111111111111111",
    "011111111101111",
    "000101110111111",
    "010011111111111",
    "111111111111111",
    "100110111111111",
    "111111111111111",
)
RESPONSES = np.array([list(row) for row in _ROWS], dtype=float)
GROUPS = len(RESPONSES)
X = np.arange(1, 16) / 15

_SUCCESSES = RESPONSES.sum(axis=1)
_SUCCESS_X = RESPONSES.sum(axis=0) @ X
# Evenly spaced nodes for u/σ: the integrands are smooth and vanish at both ends, so the error is tiny.
_NODES = np.linspace(-8, 8, 161)
_NODE_WEIGHTS = np.exp(-(_NODES**2) / 2) / np.exp(-(_NODES**2) / 2).sum()


class RandomIntercept:
    def log_likelihood(self, theta: Array) -> Array:
        """With each intercept integrated out by quadrature."""
        _, joint = _on_nodes(theta)
        return np.asarray(theta[:, 0] * _SUCCESS_X + np.log(joint.sum(axis=0)).sum(axis=1))

    def exact_step(self, theta: Array) -> Array:
        u, joint = _on_nodes(theta)
        return _maximise(u, (joint / joint.sum(axis=0)).sum(axis=2, keepdims=True), theta)

    def simulate(self, rng: np.random.Generator, theta: Array, size: int, last: Array | None) -> Array:
        """Metropolis-Hastings, with one chain for each group of each run."""
        beta, sigma = np.repeat(theta, GROUPS, axis=0).T
        successes = np.tile(_SUCCESSES, len(theta))

        def log_density(points: Array) -> Array:
            u = points[:, 0]
            return np.asarray(successes * u - _log_normaliser(beta, u) - (u / sigma) ** 2 / 2)

        rough_sd = sigma / np.hypot(1, sigma)  # a group's responses tell about as much as one N(u, 1) reading
        kernel = Metropolis(Target(log_density), NormalStep(2.4 * rough_sd[:, None]))
        start = sigma * rng.standard_normal(len(sigma)) if last is None else last[-1]
        _, block = kernel.advance(rng, kernel.init(start.reshape(-1, 1)), size)
        return block.positions.reshape(size, len(theta), GROUPS)

    def maximise(self, missing: Array, theta: Array) -> Array:
        return _maximise(missing, np.array(1 / len(missing)), theta)

    def missing_density(self, theta: Array, group: int, u: Array) -> Array:
        """The density at `u` of one group's intercept given its responses, `(run, len(u))`."""
        beta, sigma = theta[:, :1], theta[:, 1:]
        log_joint = _SUCCESSES[group] * u - _log_normaliser(beta, u) - (u / sigma) ** 2 / 2
        evidence = _on_nodes(theta)[1][:, :, group].sum(axis=0)[:, None]
        return np.asarray(np.exp(log_joint) / (sigma * np.sqrt(2 * np.pi) * evidence))


def _odds(beta: Array, u: Array) -> Array:
    """The odds of each response, along a new last axis."""
    return np.asarray(np.exp(u)[..., None] * np.exp(beta[..., None] * X))


def _log_normaliser(beta: Array, u: Array) -> Array:
    return np.asarray(np.log1p(_odds(beta, u)).sum(axis=-1))


def _on_nodes(theta: Array) -> tuple[Array, Array]:
    """The nodes u, `(node, run, 1)`, and each group's weighted likelihood there, less a factor free of u."""
    u = _NODES[:, None, None] * theta[:, 1:]
    return u, _NODE_WEIGHTS[:, None, None] * np.exp(_SUCCESSES * u - _log_normaliser(theta[:, :1], u))


def _maximise(u: Array, weights: Array, theta: Array) -> Array:
    """The M-step for intercepts `(draw, run, unit)`, whose weights sum to GROUPS in each run."""
    sigma = np.sqrt((weights * u**2).sum(axis=(0, 2)) / GROUPS)
    beta = theta[:, 0]
    while True:  # Newton's method on a concave function, in steps short enough not to overshoot
        failure = 1 / (1 + _odds(beta[:, None], u))
        success = 1 - failure
        score = _SUCCESS_X - (weights * (success @ X)).sum(axis=(0, 2))
        information = (weights * ((success * failure) @ X**2)).sum(axis=(0, 2))
        step = np.clip(score / information, -1, 1)
        beta = beta + step
        if not np.abs(step).max() > 1e-4:
            return np.column_stack([beta, sigma])
