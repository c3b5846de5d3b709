"""Failures of ten pumps in a power plant (Gaver and O'Muircheartaigh, 1987).

Failures ~ Poisson(rate × time); each rate ~ Gamma(1.8, β); β ~ Gamma(0.01, 1). Given β the rates are
independent, so one integral over β gives the whole posterior.
"""

import numpy as np

from mcmc_core.base import Array, Distribution, Target, Truth
from mcmc_core.numerics.quadrature import tabulate
from mcmc_core.teaching.distributions import Gamma

FAILURES = np.array([5, 1, 5, 14, 3, 19, 1, 1, 4, 22], dtype=float)
# In thousands of hours.
TIMES = np.array([94.32, 15.72, 62.88, 125.76, 5.24, 31.44, 1.048, 1.048, 2.096, 10.48])
PUMPS = len(FAILURES)
RATE_SHAPE = 1.8
BETA_PRIOR = Gamma(0.01, 1.0)

_RATE_SHAPES = RATE_SHAPE + FAILURES
_BETA_SHAPE = BETA_PRIOR.shape + PUMPS * RATE_SHAPE
_POWERS = np.append(_RATE_SHAPES, _BETA_SHAPE) - 1
_COSTS = np.append(TIMES, BETA_PRIOR.rate)


def pump_target() -> Target:
    """The posterior of the ten rates and, last, β."""
    truth = _truth()
    return Target(
        _log_density,
        names=[*(f"rate_{i + 1}" for i in range(PUMPS)), "beta"],
        bounds=[(0, np.inf)] * (PUMPS + 1),
        start=[*(FAILURES / TIMES), 1.0],
        scale=[*(np.sqrt(_RATE_SHAPES) / (TIMES + 1)), 1.0],
        gradient=_gradient,
        conditional=full_conditional,
        truth=truth,
    )


def full_conditional(i: int, points: Array) -> Gamma:
    rates, beta = points[:, :PUMPS], points[:, PUMPS]
    if i < PUMPS:
        return Gamma(_RATE_SHAPES[i], TIMES[i] + beta)
    return Gamma(_BETA_SHAPE, BETA_PRIOR.rate + rates.sum(axis=1))


def _log_density(points: Array) -> Array:
    coupling = points[:, PUMPS] * points[:, :PUMPS].sum(axis=1)
    return np.asarray(np.log(points).dot(_POWERS) - points.dot(_COSTS) - coupling)


def _gradient(points: Array) -> Array:
    slopes: Array = _POWERS / points - _COSTS
    slopes[:, :PUMPS] -= points[:, PUMPS:]
    slopes[:, PUMPS] -= points[:, :PUMPS].sum(axis=1)
    return slopes


def _beta_log_density(beta: Array) -> Array:
    """With the rates integrated out."""
    pumps = np.log(TIMES + beta[:, None]) @ _RATE_SHAPES
    return np.asarray(_POWERS[PUMPS] * np.log(beta) - BETA_PRIOR.rate * beta - pumps)


def _truth() -> Truth:
    beta_distribution = tabulate(_beta_log_density, bounds=(0, np.inf))
    # In log β the density is smooth and dies at both ends, so evenly spaced nodes integrate it exactly.
    betas = np.geomspace(0.1, 20, 32)
    weights = betas * np.exp(_beta_log_density(betas) - beta_distribution.log_area)
    weights /= weights.sum()
    rates = Gamma(_RATE_SHAPES, TIMES + betas[:, None])
    means = np.column_stack([rates.mean, betas])
    deviations = means - weights @ means
    covariance = (deviations.T * weights) @ deviations + np.diag(np.append(weights @ rates.sd**2, 0))

    def draw(rng: np.random.Generator, n: int) -> Array:
        beta = beta_distribution.ppf(rng.random((n, 1)))
        return np.hstack([rng.gamma(_RATE_SHAPES, 1 / (TIMES + beta)), beta])

    def rate_distribution(i: int) -> Distribution:
        given_beta = Gamma(_RATE_SHAPES[i], TIMES[i] + betas)
        return tabulate(lambda x: np.log(given_beta.pdf(x[:, None]) @ weights), bounds=(0, np.inf))

    return Truth([*map(rate_distribution, range(PUMPS)), beta_distribution], draw, covariance)
