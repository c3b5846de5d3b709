"""The stories' running examples: a chance of recovery, and the days that a drug and extra care each saved."""

from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array, Target, Truth
from mcmc_core.teaching.distributions import Beta, Normal

DAYS_SAVED, PRIOR_SD = 3.0, 2.0


def recoveries(recovered: int = 7, not_recovered: int = 3) -> Target:
    """The posterior of the chance of recovery, where every value was equally plausible beforehand."""
    exact = Beta(recovered + 1, not_recovered + 1)
    return Target(
        lambda p: recovered * np.log(p[:, 0]) + not_recovered * np.log1p(-p[:, 0]),
        names=["p"],
        bounds=[(0, 1)],
        start=[0.5],
        scale=[exact.sd],
        gradient=lambda p: recovered / p - not_recovered / (1 - p),
        conditional=lambda i, p: Beta(np.full(len(p), exact.a), exact.b),
        truth=Truth([exact], lambda rng, n: rng.beta(exact.a, exact.b, (n, 1)), np.array([[exact.sd**2]])),
    )


@dataclass(frozen=True)
class DrugAndCare:
    """The posterior of two effects, each N(0, 2²) beforehand, once their sum is measured as about 3.

    The smaller that measurement's error, the nearer the `correlation` is to −1. At −0.8 it is 1 day.
    """

    correlation: float = -0.8

    @property
    def error(self) -> float:
        return float(PRIOR_SD * np.sqrt(-1 / self.correlation - 1))

    def conditional(self, other: Array) -> Normal:
        return Normal(-self.correlation * (DAYS_SAVED - other), self.error * np.sqrt(-self.correlation))

    @property
    def marginal(self) -> Normal:
        share = PRIOR_SD**2 / (2 * PRIOR_SD**2 + self.error**2)
        return Normal(share * DAYS_SAVED, PRIOR_SD * np.sqrt(1 - share))

    def log_density(self, points: Array) -> Array:
        misfit = (points.sum(axis=1) - DAYS_SAVED) / self.error
        return np.asarray(-(misfit**2) / 2 - (points**2).sum(axis=1) / (2 * PRIOR_SD**2))

    def gradient(self, points: Array) -> Array:
        unexplained = DAYS_SAVED - points.sum(axis=1, keepdims=True)
        return np.asarray(unexplained / self.error**2 - points / PRIOR_SD**2)

    def draw(self, rng: np.random.Generator, n: int) -> Array:
        care = self.marginal.ppf(rng.random(n))
        return np.column_stack([self.conditional(care).ppf(rng.random(n)), care])

    def target(self) -> Target:
        sd = float(self.marginal.sd)
        covariance = sd**2 * np.array([[1, self.correlation], [self.correlation, 1]])
        return Target(
            self.log_density,
            names=["drug", "care"],
            start=[-2.0, -1.0],
            scale=[sd, sd],
            gradient=self.gradient,
            conditional=lambda i, at: self.conditional(at[:, 1 - i]),
            truth=Truth([self.marginal] * 2, self.draw, covariance),
        )
