"""A chance of success with a Beta prior: the one posterior here that can be written down by hand."""

from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array, InputError
from mcmc_core.numerics.distributions import Beta


@dataclass(frozen=True, eq=False)
class BetaBinomial:
    prior: Beta
    successes: int
    failures: int

    def __post_init__(self) -> None:
        if min(self.successes, self.failures) < 0:
            raise InputError("Counts of successes and failures cannot be negative.")

    @property
    def likelihood(self) -> Beta:
        """The likelihood, scaled to area 1 so that it can be drawn beside the densities."""
        return Beta(self.successes + 1, self.failures + 1)

    @property
    def posterior(self) -> Beta:
        return Beta(self.prior.a + self.successes, self.prior.b + self.failures)

    def predictive(self, trials: int) -> Array:
        """The chances of 0, 1, ..., `trials` successes in that many further trials."""
        a, b = self.posterior.a, self.posterior.b
        k = np.arange(trials)
        log_ratios = np.log((trials - k) * (a + k) / ((k + 1) * (b + trials - k - 1)))
        log_chances = np.append(0.0, log_ratios.cumsum())
        chances = np.exp(log_chances - log_chances.max())
        return np.asarray(chances / chances.sum())
