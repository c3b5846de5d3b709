"""The dose-response curve with a background rate c: P = c + (1 − c) / (1 + exp(−β₁ − β₂x))."""

from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array
from mcmc_core.dose_response.logistic import LogisticPosterior, expit, log_one_plus_exp


@dataclass(frozen=True, eq=False)
class BackgroundPosterior:
    """Points are (β₁, β₂, logit c), with c ~ Uniform(0, 1). Controls respond with probability c.

    `plain` holds the treated rows and the prior of β.
    """

    plain: LogisticPosterior
    controls: float
    control_responses: float

    def log_density(self, points: Array) -> Array:
        """P = (c + exp η) / (1 + exp η) and 1 − P = (1 − c) / (1 + exp η).

        So the plain model's density gains 1 + c exp(−η) for each response and 1 − c for each failure.
        """
        _, n, responses = self.plain.counts
        beta, logit = points[:, :2], points[:, 2]
        log_c = -np.logaddexp(0, -logit)
        log_not_c = log_c - logit
        gains = log_one_plus_exp(log_c[:, None] - beta @ self.plain.design) @ responses
        # The uniform prior, seen on the logit scale, counts as one more response and one more failure.
        failures = (n - responses).sum() + self.controls - self.control_responses + 1
        return np.asarray(
            self.plain.log_density(beta) + gains + (self.control_responses + 1) * log_c + failures * log_not_c
        )

    def gradient(self, points: Array) -> Array:
        _, n, responses = self.plain.counts
        p, slopes = self._probability_and_slopes(points)
        gradient: Array = np.einsum("pjr,pr->pj", slopes, responses - n * p)
        gradient[:, :2] -= (points[:, :2] - self.plain.prior_mean) @ self.plain.prior_precision
        gradient[:, 2] += self.control_responses + 1 - (self.controls + 2) * expit(points[:, 2])
        return gradient

    def information(self, point: Array) -> Array:
        """The expected curvature, which unlike the observed one is positive everywhere."""
        (p,), (slopes,) = self._probability_and_slopes(point[None])
        information: Array = (slopes * self.plain.counts.n * p * (1 - p)) @ slopes.T
        information[:2, :2] += self.plain.prior_precision
        information[2, 2] += (self.controls + 2) * expit(point[2]) * expit(-point[2])
        return information

    def _probability_and_slopes(self, points: Array) -> tuple[Array, Array]:
        """P at each row, and the derivatives of logit P, `(point, parameter, row)`."""
        curve, c = expit(points[:, :2] @ self.plain.design), expit(points[:, 2:])
        p = c + (1 - c) * curve
        return p, np.stack([curve / p, curve / p * self.plain.counts.x, c / p], axis=1)
