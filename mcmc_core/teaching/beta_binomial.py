"""A chance of success with a Beta prior: the one posterior here that can be written down by hand."""

from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array, InputError
from mcmc_core.expressions.distributions import counts
from mcmc_core.teaching.distributions import Beta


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
        return np.exp(counts.beta_binomial.logpdf(np.arange(trials + 1), trials, a, b))
