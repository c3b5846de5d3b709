"""Genetic linkage (Dempster, Laird and Rubin, 1977), where the E-step is known exactly.

Four counts have probabilities 1/2 + θ/4, (1 − θ)/4, (1 − θ)/4 and θ/4. The missing datum z is how many
of the first count belong to its θ/4 part.
"""

import numpy as np

from mcmc_core.base import Array
from mcmc_core.expressions.distributions.counts import binomial

MERGED, WITHOUT_THETA, WITH_THETA = 125, 18 + 20, 34


class Linkage:
    def log_likelihood(self, theta: Array) -> Array:
        t = theta[:, 0]
        return np.asarray(MERGED * np.log(2 + t) + WITHOUT_THETA * np.log(1 - t) + WITH_THETA * np.log(t))

    def expected_missing(self, theta: Array) -> Array:
        return MERGED * theta / (2 + theta)

    def exact_step(self, theta: Array) -> Array:
        return self.maximise(self.expected_missing(theta)[None], theta)

    def simulate(self, rng: np.random.Generator, theta: Array, size: int, last: Array | None) -> Array:
        z = [rng.binomial(MERGED, t / (2 + t), (size, 1)) for t in theta[:, 0]]  # `size` draws for each run
        return np.stack(z, axis=1, dtype=float)

    def maximise(self, missing: Array, theta: Array) -> Array:
        z = missing.mean(axis=0)
        return np.asarray((z + WITH_THETA) / (z + WITH_THETA + WITHOUT_THETA))

    def missing_distribution(self, theta: Array) -> Array:
        """The chances of z = 0, 1, ..., 125 given each θ, `(run, 126)`."""
        return np.exp(binomial.logpdf(np.arange(MERGED + 1), MERGED, theta / (2 + theta)))
