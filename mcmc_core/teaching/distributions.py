"""Distributions on the line, with the mean, sd and quantiles that an exact answer needs."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from mcmc_core.base import Array, Distribution, Real
from mcmc_core.expressions.distributions import SUPPORTS, Family, continuous
from mcmc_core.numerics.quadrature import tabulate
from mcmc_core.numerics.special_functions import special


class Textbook:
    """A row of the table of distributions gives the density and CDF, and the fields are its arguments.

    Fields that are arrays make a batch of distributions, which broadcasts.
    """

    family: ClassVar[Family]

    def logpdf(self, x: Array) -> Array:
        low, high = self._support
        return np.where((x < low) | (x > high), -np.inf, self.family.logpdf(x, *vars(self).values()))

    def pdf(self, x: Array) -> Array:
        return np.exp(self.logpdf(x))

    def cdf(self, x: Array) -> Array:
        assert self.family.cdf is not None
        return np.asarray(self.family.cdf(np.clip(x, *self._support), *vars(self).values()))

    @property
    def _support(self) -> tuple[Any, ...]:
        support = self.family.support
        return tuple(vars(self).values()) if support == "between" else SUPPORTS[support][1:3]


@dataclass(frozen=True, eq=False)
class Normal(Textbook):
    family = continuous.normal
    loc: Real = 0.0
    scale: Real = 1.0

    @property
    def mean(self) -> Real:
        return self.loc

    @property
    def sd(self) -> Real:
        return self.scale

    def ppf(self, u: Array) -> Array:
        return np.asarray(self.loc + self.scale * special().ndtri(u))


@dataclass(frozen=True, eq=False)
class Gamma(Textbook):
    family = continuous.gamma
    shape: Real
    rate: Real = 1.0

    @property
    def mean(self) -> Real:
        return self.shape / self.rate

    @property
    def sd(self) -> Real:
        return self.shape**0.5 / self.rate

    def ppf(self, u: Array) -> Array:
        return np.asarray(special().gammaincinv(self.shape, u) / self.rate)


@dataclass(frozen=True, eq=False)
class Beta(Textbook):
    family = continuous.beta
    a: Real
    b: Real

    @property
    def mean(self) -> Real:
        return self.a / (self.a + self.b)

    @property
    def sd(self) -> Real:
        return (self.mean * (1 - self.mean) / (self.a + self.b + 1)) ** 0.5

    def ppf(self, u: Array) -> Array:
        return np.asarray(special().betaincinv(self.a, self.b, u))


@dataclass(frozen=True, eq=False)
class StudentT(Textbook):
    family = continuous.student_t
    df: float
    loc: Real = 0.0
    scale: Real = 1.0

    @property
    def mean(self) -> Real | None:
        return self.loc if self.df > 1 else None

    @property
    def sd(self) -> Real | None:
        return self.scale * (self.df / (self.df - 2)) ** 0.5 if self.df > 2 else None

    def ppf(self, u: Array) -> Array:
        return np.asarray(self.loc + self.scale * special().stdtrit(self.df, u))


@dataclass(frozen=True, eq=False)
class Uniform(Textbook):
    family = continuous.uniform
    low: Real = 0.0
    high: Real = 1.0

    @property
    def mean(self) -> Real:
        return (self.low + self.high) / 2

    @property
    def sd(self) -> Real:
        return (self.high - self.low) / 12**0.5

    def ppf(self, u: Array) -> Array:
        return np.asarray(self.low + (self.high - self.low) * u)


class Exponential(Gamma):
    def __init__(self) -> None:
        super().__init__(shape=1.0)

    def ppf(self, u: Array) -> Array:
        return -np.log1p(-u)  # −ln(1 − u)


class Cauchy(StudentT):
    def __init__(self) -> None:
        super().__init__(df=1.0)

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


def normal_between(low: float, high: float) -> Distribution:
    """N(0, 1) cut to an interval. Tabulated in logs, since Φ itself rounds to 1 beyond x = 8.3."""
    return tabulate(Normal().logpdf, bounds=(low, high))
