"""A polynomial regression whose prior is conjugate, so that all that draws estimate is also known exactly.

y ~ N(Xβ, σ²), with β ~ N(0, 20²σ²) and σ² ~ InverseGamma(1, 0.1). A chain's position is β, and then σ².
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcmc_core.base import Array, Target
from mcmc_core.numerics.special_functions import LOG_ROOT_2PI, log_gamma
from mcmc_core.samplers import Gibbs
from mcmc_core.teaching.distributions import StudentT

PRIOR_PRECISION, PRIOR_SHAPE, PRIOR_SCALE = 1 / 20**2, 1.0, 0.1


@dataclass(frozen=True, eq=False)
class Regression:
    """`x` lies between −1 and 1."""

    x: Array
    y: Array
    degree: int

    def terms(self, x: Array) -> Array:
        """Legendre's polynomials, which are alike in size, so that one prior suits them all."""
        return np.asarray(np.polynomial.legendre.legvander(x, self.degree))

    @cached_property
    def design(self) -> Array:
        return self.terms(self.x)

    @cached_property
    def covariance(self) -> Array:
        """Of β given σ², divided by σ²."""
        precision = self.design.T @ self.design + PRIOR_PRECISION * np.eye(self.degree + 1)
        return np.asarray(np.linalg.inv(precision))

    @cached_property
    def centre(self) -> Array:
        return np.asarray(self.covariance @ self.design.T @ self.y)

    @cached_property
    def _factor(self) -> Array:
        return np.asarray(np.linalg.cholesky(self.covariance))

    def _scale_given(self, beta: Array) -> Array:
        squares = ((self.y - beta @ self.design.T) ** 2).sum(axis=-1) + PRIOR_PRECISION * (beta**2).sum(
            axis=-1
        )
        return np.asarray(PRIOR_SCALE + squares / 2)

    @property
    def _shape_given_beta(self) -> float:
        return PRIOR_SHAPE + (len(self.y) + self.degree + 1) / 2

    def draw_beta(self, rng: np.random.Generator, position: Array) -> Array:
        variance = position[:, -1:]
        z = rng.standard_normal((len(position), self.degree + 1))
        return np.hstack([self.centre + np.sqrt(variance) * z @ self._factor.T, variance])

    def draw_variance(self, rng: np.random.Generator, position: Array) -> Array:
        beta = position[:, :-1]
        return np.column_stack(
            [beta, self._scale_given(beta) / rng.gamma(self._shape_given_beta, size=len(beta))]
        )

    def log_density(self, position: Array) -> Array:
        beta, variance = position[:, :-1], position[:, -1]
        return np.asarray(
            -(self._shape_given_beta + 1) * np.log(variance) - self._scale_given(beta) / variance
        )

    def kernel(self) -> Gibbs:
        names = [*(f"beta_{i}" for i in range(self.degree + 1)), "variance"]
        return Gibbs(Target(self.log_density, names=names), blocks=[self.draw_beta, self.draw_variance])

    def curves(self, draws: Array, x: Array) -> Array:
        return np.asarray(draws[..., :-1] @ self.terms(x).T)

    def simulate(self, rng: np.random.Generator, draws: Array) -> Array:
        """A whole new table for each draw."""
        return rng.normal(self.curves(draws, self.x), np.sqrt(draws[..., -1:]))

    def log_likelihood(self, draws: Array) -> Array:
        """Of each row, at each draw."""
        variance = draws[..., -1:]
        misfit = (self.y - self.curves(draws, self.x)) ** 2 / variance
        return np.asarray(-misfit / 2 - np.log(variance) / 2 - LOG_ROOT_2PI)

    @property
    def _variance_posterior(self) -> tuple[float, float]:
        """The shape and scale of its inverse gamma."""
        return PRIOR_SHAPE + len(self.y) / 2, float(self._scale_given(self.centre))

    @property
    def exact_variance(self) -> float:
        shape, scale = self._variance_posterior
        return scale / (shape - 1)

    def predictive(self, x: Array) -> StudentT:
        """Of a new y at each x."""
        (shape, scale), rows = self._variance_posterior, self.terms(x)
        leverage = ((rows @ self.covariance) * rows).sum(axis=1)
        return StudentT(2 * shape, rows @ self.centre, np.sqrt(scale / shape * (1 + leverage)))

    def without(self, row: int) -> "Regression":
        return Regression(np.delete(self.x, row), np.delete(self.y, row), self.degree)

    @cached_property
    def exact_loo(self) -> Array:
        """Each row's log predictive density, by fitting again without it."""
        rows = range(len(self.y))
        return np.concatenate([self.without(i).predictive(self.x[[i]]).logpdf(self.y[[i]]) for i in rows])

    @property
    def log_evidence(self) -> float:
        shape, scale = self._variance_posterior
        narrowing = np.linalg.slogdet(PRIOR_PRECISION * self.covariance)[1] / 2
        gammas = np.diff(log_gamma(np.array([PRIOR_SHAPE, shape])))[0]
        scales = PRIOR_SHAPE * np.log(PRIOR_SCALE) - shape * np.log(scale)
        return float(narrowing + gammas + scales - len(self.y) * LOG_ROOT_2PI)
