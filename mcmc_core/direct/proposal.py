"""What rejection and importance sampling draw from."""

from typing import Protocol

import numpy as np

from mcmc_core.base import Array, Distribution

# Any spike that holds 1/400 of a target's mass holds its quantile at one of these levels.
SPIKE_LEVELS = (np.arange(400) + 0.5) / 400
FAR_LEVELS = np.r_[1e-9, 1e-6, SPIKE_LEVELS, 1 - 1e-6, 1 - 1e-9]


class Proposal(Distribution, Protocol):
    """A distribution on the line, used independently for each coordinate."""

    def logpdf(self, x: Array) -> Array: ...


def propose(proposal: Proposal, rng: np.random.Generator, n: int, dim: int) -> tuple[Array, Array]:
    """Points `(n, dim)`, and log q at each."""
    x = proposal.ppf(rng.random((n, dim)))
    return x, proposal.logpdf(x).sum(axis=1)
