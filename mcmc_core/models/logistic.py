"""The posterior of the dose-response curve P = 1 / (1 + exp(−β₁ − β₂x)), under a normal prior."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from mcmc_core.base import Array, Target
from mcmc_core.models.published import TABLES

NAMES = ("intercept", "slope")
_CELLS_AT_ONCE = 32_768  # points × doses: bounds the memory, and stays in the processor's cache


class Counts(NamedTuple):
    """Of `n` subjects given dose `x`, `responses` responded."""

    x: Array
    n: Array
    responses: Array


@dataclass(frozen=True, eq=False)
class LogisticPosterior:
    """The prior says that `prior_root @ β` is standard normal: `np.eye(2) / s` gives N(0, s²) to each."""

    counts: Counts
    prior_root: Array

    def log_density(self, points: Array) -> Array:
        prior = points.dot(self.prior_root.T)
        return np.asarray(self.log_likelihood(points) - (prior * prior).dot(_HALVES))

    def log_likelihood(self, points: Array) -> Array:
        """With η = β₁ + β₂x, a row adds (responses − n/2) η − n log(2 cosh(η/2))."""
        linear: Array = points.dot(self._statistics)
        return linear - self.row_sums(log_two_cosh, points, self.counts.n)

    def gradient(self, points: Array) -> Array:
        expected = self.row_sums(_tanh, points, self._gradient_weights)
        return self._statistics - expected - points @ self._prior_precision

    def information(self, point: Array) -> Array:
        """The curvature of minus the log density."""
        eta = point @ self.design
        return (
            self.design * self.counts.n * expit(eta) * expit(-eta)
        ) @ self.design.T + self._prior_precision

    def row_sums(self, term: Callable[[Array], Array], points: Array, weights: Array) -> Array:
        """For each point, the sum over rows of weight × term(η/2)."""
        size = max(1, _CELLS_AT_ONCE // len(weights))
        if len(points) <= size:
            return np.asarray(term(points.dot(self._half_design)).dot(weights))
        starts = range(0, len(points), size)
        return np.concatenate([self.row_sums(term, points[i : i + size], weights) for i in starts])

    @cached_property
    def design(self) -> Array:
        return np.stack([np.ones_like(self.counts.x), self.counts.x])

    @cached_property
    def _half_design(self) -> Array:
        return self.design / 2

    @cached_property
    def _statistics(self) -> Array:
        return self.design @ (self.counts.responses - self.counts.n / 2)

    @cached_property
    def _gradient_weights(self) -> Array:
        return (self._half_design * self.counts.n).T

    @cached_property
    def _prior_precision(self) -> Array:
        return self.prior_root.T @ self.prior_root


# At a single point, `@` and Python's own numbers take twice as long as `dot` and arrays.
_HALVES, _ONE, _MINUS_TWO = np.full(2, 0.5), np.array(1.0), np.array(-2.0)


def log_two_cosh(h: Array) -> Array:
    """log(eʰ + e⁻ʰ) without overflow. It overwrites h, because this is where a fit spends its time."""
    np.abs(h, out=h)
    tail = h * _MINUS_TWO
    np.exp(tail, out=tail)
    tail += _ONE  # log1p takes twice as long, and the sum with h would lose its extra digits
    h += np.log(tail, out=tail)
    return h


def _tanh(h: Array) -> Array:
    """2 / (1 + exp(−2h)) − 1, which takes half the time of numpy's own. It overwrites h."""
    h *= -2
    np.exp(np.minimum(h, 700, out=h), out=h)
    h += 1
    np.divide(2, h, out=h)
    h -= 1
    return h


def expit(eta: Array) -> Array:
    """1 / (1 + exp(−η)), never quite 0."""
    return np.asarray(1 / (1 + np.exp(np.minimum(-eta, 700))))


class Smooth(Protocol):
    def log_density(self, points: Array) -> Array: ...
    def gradient(self, points: Array) -> Array: ...
    def information(self, point: Array) -> Array: ...


class Laplace(NamedTuple):
    """The Laplace approximation: a normal at the mode, with the covariance `factor @ factor.T`."""

    mode: Array
    factor: Array


def laplace_approximation(posterior: Smooth, start: Array) -> Laplace:
    """Newton's method, taking the best of several lengths for each step."""
    point = start
    lengths = np.array([2, 1, 1 / 2, 1 / 8, 1 / 64, 1 / 4096, 0])[:, None]
    for _ in range(100):
        root = _inverse_root(posterior.information(point))
        pull = posterior.gradient(point[None])[0] @ root
        candidates = point + lengths * (root @ pull)
        best = posterior.log_density(candidates).argmax()
        point = candidates[best]
        if pull @ pull < 1e-4 or not lengths[best]:
            break
    return Laplace(point, root)


def _inverse_root(information: Array) -> Array:
    """Scaled to a unit diagonal first, so that neither the units nor a near-singular matrix matter.

    The root is the symmetric one: rounding can flip an eigenvector, which would change a seed's draws.
    """
    scale = np.sqrt(np.abs(information.diagonal()))
    values, vectors = np.linalg.eigh(information / np.outer(scale, scale))
    return np.asarray(vectors / np.sqrt(np.maximum(values, 1e-14)) @ vectors.T / scale[:, None])


def logistic_target(posterior: LogisticPosterior) -> Target:
    """The posterior with its gradient and its exact answer by quadrature."""
    from mcmc_core.numerics.quadrature import quadrature_truth

    mode, root = laplace_approximation(posterior, np.zeros(2))
    covariance = root @ root.T
    sds = np.sqrt(covariance.diagonal())

    def ridge(i: int, points: Array) -> Array:
        """Where parameter i peaks given the other, by the normal at the mode."""
        shift = np.nan_to_num(points[:, [1 - i]] - mode[1 - i])
        return np.asarray(mode[i] + shift * covariance[0, 1] / covariance[1 - i, 1 - i])

    target = Target(
        posterior.log_density,
        names=NAMES,
        start=mode.tolist(),
        scale=sds.tolist(),
        gradient=posterior.gradient,
    )
    return replace(target, truth=quadrature_truth(target, ridge))


def drug_target() -> Target:
    """The bioassay's posterior, with N(0, 100²) priors on the intercept and the slope."""
    table = TABLES["bioassay"]
    counts = Counts(*np.array([table.x, table.n, table.responses], dtype=float))
    return logistic_target(LogisticPosterior(counts, np.eye(2) / 100))
