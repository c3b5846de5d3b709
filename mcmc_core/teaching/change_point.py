"""Yearly counts whose rate changed once. A chain's position is the two rates, then k, the years before."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcmc_core.base import Array, Target
from mcmc_core.numerics.special_functions import log_gamma
from mcmc_core.samplers import Gibbs

# British coal-mining explosions that killed ten or more, 1851 to 1961 (Jarrett, 1979). A group is a decade.
FIRST_YEAR = 1851
_DECADES = (
    "4540143406 3340263354 5314415534 2522342132 2111130010 1100310322 0111010100 0210001102 "
    "3311211112 4200140001 0000010010 1"
)
DISASTERS = np.array([*_DECADES.replace(" ", "")], dtype=float)


@dataclass(frozen=True, eq=False)
class ChangePoint:
    """Poisson counts. Each rate has the prior Exponential(1), and k is equally likely to be 1 to n − 1."""

    counts: Array

    @cached_property
    def ks(self) -> Array:
        return np.arange(1.0, len(self.counts))

    @cached_property
    def events(self) -> Array:
        """Before the change and after it, for each k."""
        before = self.counts.cumsum()[:-1]
        return np.column_stack([before, self.counts.sum() - before])

    @cached_property
    def years(self) -> Array:
        return np.column_stack([self.ks, len(self.counts) - self.ks])

    def draw_k(self, rng: np.random.Generator, position: Array) -> Array:
        rates = position[:, :2]
        log_likelihood = np.log(rates) @ self.events.T - rates @ self.years.T
        weights = np.exp(log_likelihood - log_likelihood.max(axis=1, keepdims=True)).cumsum(axis=1)
        u = rng.random((len(position), 1))
        return np.column_stack([rates, self.ks[(weights < u * weights[:, -1:]).sum(axis=1)]])

    def draw_rates(self, rng: np.random.Generator, position: Array) -> Array:
        row = position[:, 2].astype(int) - 1
        return np.column_stack([rng.gamma(1 + self.events[row], 1 / (1 + self.years[row])), position[:, 2]])

    def log_density(self, position: Array) -> Array:
        rates, row = position[:, :2], position[:, 2].astype(int) - 1
        return np.asarray((self.events[row] * np.log(rates) - (1 + self.years[row]) * rates).sum(axis=1))

    def kernel(self) -> Gibbs:
        target = Target(self.log_density, names=["rate_before", "rate_after", "years_before"])
        return Gibbs(target, blocks=[self.draw_rates, self.draw_k])

    @cached_property
    def exact_chances(self) -> Array:
        """Of each k, with the rates integrated out."""
        log_weights = (log_gamma(1 + self.events) - (1 + self.events) * np.log(1 + self.years)).sum(axis=1)
        weights = np.exp(log_weights - log_weights.max())
        return np.asarray(weights / weights.sum())

    @property
    def exact_rates(self) -> Array:
        return np.asarray(self.exact_chances @ ((1 + self.events) / (1 + self.years)))
