"""A mixture of normals, whose CDF has no inverse in closed form."""

from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array
from mcmc_core.numerics.distributions import Density, Normal, Real


@dataclass(frozen=True, eq=False)
class NormalMixture(Density):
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
        parts = Normal(self.locs, self.scales).logpdf(np.expand_dims(x, -1))
        top = parts.max(axis=-1)
        with np.errstate(divide="ignore"):
            return np.asarray(top + np.log((self.weights * np.exp(parts - top[..., None])).sum(axis=-1)))

    def cdf(self, x: Array) -> Array:
        parts = Normal(self.locs, self.scales).cdf(np.expand_dims(x, -1))
        return np.asarray((self.weights * parts).sum(axis=-1))

    def ppf(self, u: Array) -> Array:
        """Newton's method, which falls back on bisection between the components' own quantiles."""
        quantiles = Normal(self.locs, self.scales).ppf(np.expand_dims(np.clip(u, 1e-300, 1 - 1e-16), -1))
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
