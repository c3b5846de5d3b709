"""The posterior of the dose-response curve P = 1 / (1 + exp(−β₁ − β₂x)), under a normal prior."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.base import Array, InputError
from mcmc_core.inference.modes import Laplace

NAMES = ("intercept", "slope")


class Counts(NamedTuple):
    """Of `n` subjects given dose `x`, `responses` responded."""

    x: Array
    n: Array
    responses: Array


@dataclass(frozen=True, eq=False)
class LogisticPosterior:
    """Under the prior, `prior_whitening @ (β − prior_mean)` is standard normal.

    So `np.eye(2) / s` gives N(0, s²) to each of β₁ and β₂.
    """

    counts: Counts
    prior_whitening: Array
    prior_mean: Array = field(default_factory=lambda: np.zeros(2))

    @classmethod
    def with_prior(cls, counts: Counts, means: ArrayLike, sds: ArrayLike, correlation: float = 0.0) -> Self:
        """A normal prior with these means and sds for β₁ and β₂, and this correlation between them."""
        mean, sd = np.array(means, dtype=float), np.array(sds, dtype=float)
        if not (np.isfinite([mean, sd]).all() and (sd > 0).all() and -1 < correlation < 1):
            raise InputError("The prior needs finite means, sds above 0, and a correlation between −1 and 1.")
        cholesky = sd[:, None] * [[1, 0], [correlation, np.sqrt(1 - correlation**2)]]
        return cls(counts, np.asarray(np.linalg.inv(cholesky), dtype=float), mean)

    def log_density(self, beta: Array) -> Array:
        return self.log_prior(beta) + self.log_likelihood(beta)

    def log_prior(self, beta: Array) -> Array:
        z = (beta - self.prior_mean).dot(self.prior_whitening.T)  # standard normal under the prior
        return minus_half_squared_length(z)

    def log_likelihood(self, beta: Array) -> Array:
        """A factor p for each subject who responded, and 1 − p for each who did not."""
        log_odds = beta.dot(self.design)  # β₁ + β₂x, at each dose x
        log_p, log_1_minus_p = log_probabilities(log_odds)
        total: Array = log_p.dot(self.counts.responses) + log_1_minus_p.dot(self.non_responses)
        return total

    def gradient(self, beta: Array) -> Array:
        expected: Array = expit(beta.dot(self.design)).dot(self._design_times_n)
        return np.asarray(self._gradient_offset - expected - beta.dot(self.prior_precision))

    def information(self, point: Array) -> Array:
        """The curvature of minus the log density."""
        eta = point @ self.design
        return (self.design * (expit(eta) * expit(-eta))) @ self._design_times_n + self.prior_precision

    @cached_property
    def design(self) -> Array:
        return np.array([np.ones_like(self.counts.x), self.counts.x])

    @cached_property
    def non_responses(self) -> Array:
        return self.counts.n - self.counts.responses

    @cached_property
    def prior_precision(self) -> Array:
        return self.prior_whitening.T @ self.prior_whitening

    @cached_property
    def _design_times_n(self) -> Array:
        return (self.design * self.counts.n).T

    @cached_property
    def _gradient_offset(self) -> Array:
        return self.design @ self.counts.responses + self.prior_precision @ self.prior_mean


# At a single point, `@` and Python's own numbers take twice as long as `dot` and arrays.
_MINUS_HALVES, _ZERO = np.full(2, -0.5), np.array(0.0)


def minus_half_squared_length(z: Array) -> Array:
    total: Array = (z * z).dot(_MINUS_HALVES)
    return total


def log_probabilities(log_odds: Array) -> tuple[Array, Array]:
    """log p and log(1 − p), for p = 1 / (1 + exp(−log odds)), even where p rounds to 0 or 1."""
    log_total = log_one_plus_exp(log_odds)
    return log_odds - log_total, np.negative(log_total, out=log_total)


def log_one_plus_exp(x: Array) -> Array:
    if x.size < 200 or not x.max() < 700:  # one call is quickest on few values, and cannot overflow
        exact: Array = np.logaddexp(_ZERO, x)
        return exact
    values: Array = np.exp(x)
    values += 1
    np.log(values, out=values)
    return values


def expit(eta: Array) -> Array:
    """1 / (1 + exp(−η)), never quite 0."""
    values = np.exp(np.minimum(-eta, 700))
    values += 1
    return np.asarray(1 / values)


class Smooth(Protocol):
    def log_density(self, points: Array) -> Array: ...
    def gradient(self, points: Array) -> Array: ...
    def information(self, point: Array) -> Array: ...


def laplace_approximation(posterior: Smooth, start: Array) -> Laplace:
    """Newton's method, taking the best of several lengths for each step."""
    point = start
    lengths = np.array([2, 1, 1 / 2, 1 / 8, 1 / 64, 1 / 4096, 0])[:, None]
    for _ in range(100):
        factor = _covariance_factor(posterior.information(point))
        pull = posterior.gradient(point[None])[0] @ factor
        candidates = point + lengths * (factor @ pull)
        best = posterior.log_density(candidates).argmax()
        point = candidates[best]
        if pull @ pull < 1e-4 or not lengths[best]:
            break
    return Laplace(point, factor)


def _covariance_factor(information: Array) -> Array:
    """Scaled to a unit diagonal first, so that neither the units nor a near-singular matrix matter.

    The square root is the symmetric one: rounding can flip an eigenvector, which would change a seed's draws.
    """
    scale = np.sqrt(np.abs(information.diagonal()))
    values, vectors = np.linalg.eigh(information / np.outer(scale, scale))
    return np.asarray(vectors / np.sqrt(np.maximum(values, 1e-14)) @ vectors.T / scale[:, None])
