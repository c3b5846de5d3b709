"""The posteriors that every sampler is given, and their exact means and sds."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

PRIOR_SD = 10.0


@dataclass(frozen=True, eq=False)
class DoseTable:
    """Logistic regression on the standardised dose `z`, with the default prior of `fit`."""

    name: str
    z: Array
    n: Array
    responses: Array
    dim = 2

    @cached_property
    def exact(self) -> tuple[Array, Array]:
        """By a grid, from the model's definition. Each pass closes in on the mass that the last one found."""
        mean, sd = np.zeros(2), np.full(2, PRIOR_SD / 2)
        for _ in range(4):
            axes = np.linspace(mean - 12 * sd, mean + 12 * sd, 61)
            rows = np.stack(np.meshgrid(*axes.T), axis=-1)
            log_density = np.concatenate([self.log_density(row) for row in rows])
            weights, points = np.exp(log_density - log_density.max()), rows.reshape(-1, 2)
            mean = np.average(points, axis=0, weights=weights)
            sd = np.maximum(np.sqrt(np.average((points - mean) ** 2, axis=0, weights=weights)), sd / 10)
        return mean, sd

    def log_density(self, points: Array) -> Array:
        """As a textbook gives it."""
        eta = points[:, :1] + points[:, 1:] * self.z
        return (
            eta @ self.responses - np.logaddexp(0, eta) @ self.n - (points**2).sum(axis=1) / (2 * PRIOR_SD**2)
        )


@dataclass(frozen=True, eq=False)
class Trend:
    """A hidden random walk with normal steps, seen through standard normal noise: a parameter a reading."""

    name: str
    readings: Array
    step_sd = 0.5

    @property
    def dim(self) -> int:
        return len(self.readings)

    @cached_property
    def exact(self) -> tuple[Array, Array]:
        steps = np.diff(np.eye(self.dim), axis=0) / self.step_sd
        covariance = np.linalg.inv(np.eye(self.dim) + steps.T @ steps)
        return covariance @ self.readings, np.sqrt(covariance.diagonal())


Problem = DoseTable | Trend


def bioassay() -> DoseTable:
    """Racine, Grieve, Flühler and Smith (1986)."""
    z = _standardised(np.array([-0.86, -0.30, -0.05, 0.73]))
    return DoseTable("Bioassay", z, np.full(4, 5.0), np.array([0.0, 1, 3, 5]))


def subjects(count: int) -> DoseTable:
    """Simulated, each subject at a dose of their own."""
    rng = np.random.default_rng(0)
    z = _standardised(rng.normal(size=count))
    responses = rng.binomial(1, 1 / (1 + np.exp(-0.5 - 1.5 * z)))
    return DoseTable(f"{count:,} subjects", z, np.ones(count), responses.astype(float))


def trend(length: int) -> Trend:
    rng = np.random.default_rng(0)
    level = rng.normal(0, Trend.step_sd, length).cumsum()
    return Trend(f"{length:,} parameters", level - level.mean() + rng.normal(size=length))


def starts(seed: int, chains: int, dim: int) -> Array:
    """All that any sampler is told: each parameter starts uniform on ±1, as PyMC and nutpie have it."""
    return np.random.default_rng([seed, 1]).uniform(-1, 1, (chains, dim))


def _standardised(dose: Array) -> Array:
    return (dose - dose.mean()) / dose.std()


BIOASSAY, SUBJECTS, TREND = bioassay(), subjects(1000), trend(200)
