"""The dose-response curve with a background rate c: P = c + (1 − c) / (1 + exp(−β₁ − β₂x))."""

from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array
from mcmc_core.dose_response.curves import log_cauchy
from mcmc_core.dose_response.logistic import LogisticPosterior, expit, log_one_plus_exp


@dataclass(frozen=True, eq=False)
class BackgroundPosterior:
    """Points are (β₁, β₂, logit c), with c ~ Beta(½, ½). Controls respond with probability c.

    `plain` holds the treated rows and the normal prior of β. A Cauchy density multiplies that of β₂.
    """

    plain: LogisticPosterior
    controls: float
    control_responses: float
    cauchy_scale: float

    def log_density(self, points: Array) -> Array:
        """P = (c + exp η) / (1 + exp η) and 1 − P = (1 − c) / (1 + exp η).

        So the plain model's density gains 1 + c exp(−η) for each response and 1 − c for each failure.
        """
        _, n, responses = self.plain.counts
        beta, logit = points[:, :2], points[:, 2]
        log_c = -np.logaddexp(0, -logit)
        log_not_c = log_c - logit
        gains = log_one_plus_exp(log_c[:, None] - beta @ self.plain.design) @ responses
        # The prior of c, seen on the logit scale, counts as half a response and half a failure.
        failures = (n - responses).sum() + self.controls - self.control_responses + 0.5
        of_c = (self.control_responses + 0.5) * log_c + failures * log_not_c
        return np.asarray(
            self.plain.log_density(beta) + log_cauchy(beta[:, 1] / self.cauchy_scale) + gains + of_c
        )

    def gradient(self, points: Array) -> Array:
        _, n, responses = self.plain.counts
        p, slopes = self._probability_and_slopes(points)
        gradient: Array = np.einsum("pjr,pr->pj", slopes, responses - n * p)
        gradient[:, :2] -= (points[:, :2] - self.plain.prior_mean) @ self.plain.prior_precision
        gradient[:, 1] -= 2 * points[:, 1] / (self.cauchy_scale**2 + points[:, 1] ** 2)
        gradient[:, 2] += self.control_responses + 0.5 - (self.controls + 1) * expit(points[:, 2])
        return gradient

    def information(self, point: Array) -> Array:
        """The expected curvature, which unlike the observed one is positive everywhere."""
        (p,), (slopes,) = self._probability_and_slopes(point[None])
        information: Array = (slopes * self.plain.counts.n * p * (1 - p)) @ slopes.T
        information[:2, :2] += self.plain.prior_precision
        information[1, 1] += 2 / (self.cauchy_scale**2 + point[1] ** 2)
        information[2, 2] += (self.controls + 1) * expit(point[2]) * expit(-point[2])
        return information

    def _probability_and_slopes(self, points: Array) -> tuple[Array, Array]:
        """P at each row, and the derivatives of logit P, `(point, parameter, row)`."""
        curve, c = expit(points[:, :2] @ self.plain.design), expit(points[:, 2:])
        p = c + (1 - c) * curve
        return p, np.stack([curve / p, curve / p * self.plain.counts.x, c / p], axis=1)
