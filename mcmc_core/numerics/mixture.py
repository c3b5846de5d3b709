"""A mixture of normals, whose CDF has no inverse in closed form."""

from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array, Real
from mcmc_core.numerics.special_functions import LOG_ROOT_2PI, normal_cdf, normal_quantile


@dataclass(frozen=True, eq=False)
class NormalMixture:
    """Components lie along the last axis. `weights` sum to 1 there; leading axes make a batch."""

    weights: Array
    locs: Array
    scales: Array

    @property
    def mean(self) -> Real:
        return (self.weights * self.locs).sum(axis=-1)

    @property
    def sd(self) -> Real:
        offsets = self.locs - np.expand_dims(self.mean, -1)
        return np.sqrt((self.weights * (self.scales**2 + offsets**2)).sum(axis=-1))

    def logpdf(self, x: Array) -> Array:
        parts = -0.5 * self._standardised(x) ** 2 - np.log(self.scales) - LOG_ROOT_2PI
        top = parts.max(axis=-1)
        with np.errstate(divide="ignore"):
            return np.asarray(top + np.log((self.weights * np.exp(parts - top[..., None])).sum(axis=-1)))

    def pdf(self, x: Array) -> Array:
        return np.exp(self.logpdf(x))

    def cdf(self, x: Array) -> Array:
        return np.asarray((self.weights * normal_cdf(self._standardised(x))).sum(axis=-1))

    def _standardised(self, x: Array) -> Array:
        return (np.expand_dims(x, -1) - self.locs) / self.scales

    def ppf(self, u: Array) -> Array:
        """Newton's method, which falls back on bisection between the components' own quantiles."""
        quantiles = self.locs + self.scales * normal_quantile(np.clip(u, 1e-300, 1 - 1e-16))[..., None]
        low, high = quantiles.min(axis=-1), quantiles.max(axis=-1)
        x: Array = (self.weights * quantiles).sum(axis=-1)
        for _ in range(200):
            miss = self.cdf(x) - u
            found = np.abs(miss) <= 1e-13 * u
            if found.all():
                break
            low, high = np.where(miss < 0, x, low), np.where(miss < 0, high, x)
            newton = x - miss / np.maximum(self.pdf(x), 1e-300)
            x = np.where(found, x, np.where((newton > low) & (newton < high), newton, (low + high) / 2))
        return x
