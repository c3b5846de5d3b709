"""The inverse transform, X = F⁻¹(U), and distributions whose F⁻¹ can be written down."""

from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array, Distribution
from mcmc_core.numerics.distributions import Normal
from mcmc_core.numerics.quadrature import tabulate


def inverse_transform(distribution: Distribution, rng: np.random.Generator, n: int) -> tuple[Array, Array]:
    u = rng.random(n)
    x = distribution.ppf(u)  # F⁻¹(u): the smallest x with F(x) ≥ u
    return u, x


class Exponential:
    mean = 1.0
    sd = 1.0

    def pdf(self, x: Array) -> Array:
        return np.where(x >= 0, np.exp(-np.abs(x)), 0.0)

    def cdf(self, x: Array) -> Array:
        return -np.expm1(-np.maximum(x, 0))

    def ppf(self, u: Array) -> Array:
        return -np.log1p(-u)  # −ln(1 − u)


class Cauchy:
    mean = None
    sd = None

    def pdf(self, x: Array) -> Array:
        return 1 / (np.pi * (1 + x**2))

    def cdf(self, x: Array) -> Array:
        return 0.5 + np.arctan(x) / np.pi

    def ppf(self, u: Array) -> Array:
        return np.tan(np.pi * (u - 0.5))


@dataclass(frozen=True)
class Triangular:
    """On (0, 1), highest at `peak`, which lies strictly between."""

    peak: float

    @property
    def mean(self) -> float:
        return (1 + self.peak) / 3

    @property
    def sd(self) -> float:
        return float(np.sqrt((1 - self.peak + self.peak**2) / 18))

    def pdf(self, x: Array) -> Array:
        return np.asarray(np.maximum(2 * np.minimum(x / self.peak, (1 - x) / (1 - self.peak)), 0))

    def cdf(self, x: Array) -> Array:
        x = np.clip(x, 0, 1)
        return np.where(x < self.peak, x**2 / self.peak, 1 - (1 - x) ** 2 / (1 - self.peak))

    def ppf(self, u: Array) -> Array:
        rising = np.sqrt(u * self.peak)
        falling = 1 - np.sqrt((1 - u) * (1 - self.peak))
        return np.where(u < self.peak, rising, falling)


class Discrete:
    """Ascending `values` with their `probabilities`. Its `pdf` is the probability of the value itself."""

    def __init__(self, values: Array, probabilities: Array) -> None:
        self.values = values
        self.probabilities = probabilities
        self.cumulative = np.cumsum(probabilities)
        self.mean = float(probabilities @ values)
        self.sd = float(np.sqrt(probabilities @ (values - self.mean) ** 2))

    def pdf(self, x: Array) -> Array:
        return np.asarray((x[..., None] == self.values) @ self.probabilities)

    def cdf(self, x: Array) -> Array:
        return np.append(0, self.cumulative)[np.searchsorted(self.values, x, side="right")]

    def ppf(self, u: Array) -> Array:
        first_to_reach_u = np.searchsorted(self.cumulative[:-1], u)
        return self.values[first_to_reach_u]


def normal_between(low: float, high: float) -> Distribution:
    """N(0, 1) cut to an interval. Tabulated in logs, since Φ itself rounds to 1 beyond x = 8.3."""
    return tabulate(Normal().logpdf, bounds=(low, high))
