"""The scatters: how responses vary about a curve. Arrays are laid out as in `curves`."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mcmc_core.base import Array
from mcmc_core.dose_response.condense import tally
from mcmc_core.dose_response.logistic import Counts, expit
from mcmc_core.numerics.special_functions import log_gamma

LOG_SIGMA_PRIOR_SD = 2.5
LOGIT_GROWTH_PRIOR_SD = 3.0
_SMALLEST_SIGMA = 1e-4  # of the prior's median. Without a floor, a perfect fit would send sigma to 0
_TINY = 1e-300


def binomial(n: Array, responses: Array, p: Array, q: Array) -> Array:
    """The log probability of the responses, without the binomial coefficient. q is 1 − p."""
    return responses * np.log(p + _TINY) + (n - responses) * np.log(q + _TINY)


def beta_binomial(n: Array, responses: Array, p: Array, q: Array, rho: Array) -> Array:
    """The same when each batch has its own probability, with mean p and variance rho × p × q."""
    total = _beta_total(rho)
    a, b = total * p + _TINY, total * q + _TINY
    return (
        log_gamma(a + responses)
        - log_gamma(a)
        + (log_gamma(b + (n - responses)) - log_gamma(b))
        - (log_gamma(total + n) - log_gamma(total))
    )


def _beta_total(rho: Array) -> Array:
    """a + b of the beta distribution. Beyond these bounds, differences of log Γ lose their digits."""
    return np.asarray(1 / np.clip(rho, 1e-8, 1 - 1e-8) - 1)


class GammaTerms(NamedTuple):
    """`beta_binomial` summed over a table is the sum of weight × log Γ(of_a × a + of_b × b + count)."""

    dose: Array
    of_a: Array
    of_b: Array
    count: Array  # type: ignore[assignment]
    weight: Array


def gamma_terms(rows: Counts) -> GammaTerms:
    """Batches with the same count share a term, so the cost of a fit hardly grows with their number."""
    parts = []

    def add(dose: float, of_a: int, of_b: int, counts: Array, sign: int) -> None:
        if len(counts := counts[counts > 0]):
            values, weights = np.append(tally(counts), [[0], [-len(counts)]], axis=1)
            parts.append(np.broadcast_arrays(dose, of_a, of_b, values, sign * weights))

    order = np.argsort(rows.x, kind="stable")
    doses, firsts = np.unique(rows.x[order], return_index=True)
    for dose, index in zip(doses, np.split(order, firsts[1:]), strict=True):
        add(dose, 1, 0, rows.responses[index], 1)
        add(dose, 0, 1, rows.n[index] - rows.responses[index], 1)
    # a + b is the same at every dose. Dose 0 keeps its own terms, since groups may share their controls.
    add(0.0, 1, 1, rows.n[rows.x == 0], -1)
    add(doses[doses != 0][0], 1, 1, rows.n[rows.x != 0], -1)
    return GammaTerms(*np.hstack(parts))


def normal(n: Array | float, squares: Array, variance: Array) -> Array:
    """The log density of n values whose squared distances from their mean add up to `squares`."""
    return -(n * np.log(2 * np.pi * variance) + squares / variance) / 2


@dataclass(frozen=True, eq=False)
class BinomialScatter:
    n: Array
    responses: Array
    names = ()

    def evaluate(self, theta: Array, p: Array, q: Array) -> tuple[Array, list[Array]]:
        """The log likelihood at each dose, and each parameter's log prior."""
        return binomial(self.n, self.responses, p, q), []


@dataclass(frozen=True, eq=False)
class BetaBinomialScatter:
    """The parameter is the logit of rho, the correlation between two subjects of one batch.

    In place of doses, it has one entry for each of the `GammaTerms`.
    """

    of_a: Array
    of_b: Array
    count: Array
    prior_mean: Array
    prior_sd: Array
    names = ("rho",)

    def evaluate(self, theta: Array, p: Array, q: Array) -> tuple[Array, list[Array]]:
        log_prior = -(((theta[0] - self.prior_mean) / self.prior_sd) ** 2) / 2
        shapes = _beta_total(expit(theta[0])) * (self.of_a * p + self.of_b * q)
        return log_gamma(shapes + (self.count + _TINY)), [log_prior]


@dataclass(frozen=True, eq=False)
class NormalScatter:
    """The variance is sigma² + (cv × mean)², where cv is 0 unless the scatter grows.

    The parameters are the log sd at a typical response, and the logit of cv's share of that variance.
    """

    grows: bool
    n: Array
    average: Array
    squares: Array  # about the average
    typical_response: float
    prior_median: Array
    widening: float

    @property
    def names(self) -> tuple[str, ...]:
        return ("sd", "growth") if self.grows else ("sd",)

    def evaluate(self, theta: Array, mean: Array) -> tuple[Array, list[Array]]:
        sigma, cv = self.parameters(theta)
        variance = sigma**2 + (cv * mean) ** 2 if self.grows else sigma**2
        log_ratio = theta[0] - np.log(self.prior_median)
        log_priors = [
            -(
                (log_ratio / (LOG_SIGMA_PRIOR_SD * self.widening)) ** 2
                + (_SMALLEST_SIGMA / np.exp(log_ratio)) ** 2
            )
            / 2
        ]
        if self.grows:
            log_priors.append(-((theta[1] / (LOGIT_GROWTH_PRIOR_SD * self.widening)) ** 2) / 2)
        return normal(self.n, self.squares + self.n * (self.average - mean) ** 2, variance), log_priors

    def parameters(self, theta: Array) -> tuple[Array, Array]:
        """sigma and cv."""
        sd = np.exp(theta[0])
        if not self.grows:
            return sd, np.zeros(1)
        return sd * np.sqrt(expit(-theta[1])), sd * np.sqrt(expit(theta[1])) / self.typical_response
