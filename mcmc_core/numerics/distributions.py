"""Textbook distributions on the line. Array parameters make a batch of distributions that broadcasts."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from mcmc_core.base import Array
from mcmc_core.numerics.special_functions import special

# A float, or an array with one entry for each distribution of a batch.
Real: TypeAlias = Any

LOG_ROOT_2PI = 0.5 * float(np.log(2 * np.pi))


class Density(ABC):
    """A distribution that is defined by its log density."""

    @abstractmethod
    def logpdf(self, x: Array) -> Array: ...

    def pdf(self, x: Array) -> Array:
        return np.exp(self.logpdf(x))


@dataclass(frozen=True, eq=False)
class Normal(Density):
    loc: Real = 0.0
    scale: Real = 1.0

    @property
    def mean(self) -> Real:
        return self.loc

    @property
    def sd(self) -> Real:
        return self.scale

    def logpdf(self, x: Array) -> Array:
        return np.asarray(-0.5 * ((x - self.loc) / self.scale) ** 2 - np.log(self.scale) - LOG_ROOT_2PI)

    def cdf(self, x: Array) -> Array:
        return np.asarray(special().ndtr((x - self.loc) / self.scale))

    def ppf(self, u: Array) -> Array:
        return np.asarray(self.loc + self.scale * special().ndtri(u))


@dataclass(frozen=True, eq=False)
class Gamma(Density):
    shape: Real
    rate: Real = 1.0

    @property
    def mean(self) -> Real:
        return self.shape / self.rate

    @property
    def sd(self) -> Real:
        return self.shape**0.5 / self.rate

    def logpdf(self, x: Array) -> Array:
        z = np.maximum(x, 0) * self.rate
        log_kernel = special().xlogy(self.shape - 1, z) - z
        return np.where(x >= 0, log_kernel + np.log(self.rate) - special().gammaln(self.shape), -np.inf)

    def cdf(self, x: Array) -> Array:
        return np.asarray(special().gammainc(self.shape, np.maximum(x, 0) * self.rate))

    def ppf(self, u: Array) -> Array:
        return np.asarray(special().gammaincinv(self.shape, u) / self.rate)


@dataclass(frozen=True, eq=False)
class Beta(Density):
    a: Real
    b: Real

    @property
    def mean(self) -> Real:
        return self.a / (self.a + self.b)

    @property
    def sd(self) -> Real:
        return (self.mean * (1 - self.mean) / (self.a + self.b + 1)) ** 0.5

    def logpdf(self, x: Array) -> Array:
        p = np.clip(x, 0, 1)
        log_kernel = special().xlogy(self.a - 1, p) + special().xlog1py(self.b - 1, -p)
        return np.where(p == x, log_kernel - special().betaln(self.a, self.b), -np.inf)

    def cdf(self, x: Array) -> Array:
        return np.asarray(special().betainc(self.a, self.b, np.clip(x, 0, 1)))

    def ppf(self, u: Array) -> Array:
        return np.asarray(special().betaincinv(self.a, self.b, u))


@dataclass(frozen=True, eq=False)
class StudentT(Density):
    """With one degree of freedom, the Cauchy distribution."""

    df: float
    loc: Real = 0.0
    scale: Real = 1.0

    @property
    def mean(self) -> Real | None:
        return self.loc if self.df > 1 else None

    @property
    def sd(self) -> Real | None:
        return self.scale * (self.df / (self.df - 2)) ** 0.5 if self.df > 2 else None

    def logpdf(self, x: Array) -> Array:
        z = (x - self.loc) / self.scale
        log_area = special().betaln(0.5, self.df / 2) + np.log(self.scale * self.df**0.5)
        return np.asarray(-(self.df + 1) / 2 * np.log1p(z * z / self.df) - log_area)

    def cdf(self, x: Array) -> Array:
        return np.asarray(special().stdtr(self.df, (x - self.loc) / self.scale))

    def ppf(self, u: Array) -> Array:
        return np.asarray(self.loc + self.scale * special().stdtrit(self.df, u))


@dataclass(frozen=True, eq=False)
class Uniform(Density):
    low: Real = 0.0
    high: Real = 1.0

    @property
    def mean(self) -> Real:
        return (self.low + self.high) / 2

    @property
    def sd(self) -> Real:
        return (self.high - self.low) / 12**0.5

    def logpdf(self, x: Array) -> Array:
        return np.where((x >= self.low) & (x <= self.high), -np.log(self.high - self.low), -np.inf)

    def cdf(self, x: Array) -> Array:
        return np.asarray(np.clip((x - self.low) / (self.high - self.low), 0, 1))

    def ppf(self, u: Array) -> Array:
        return np.asarray(self.low + (self.high - self.low) * u)
