"""Maximum likelihood with missing data: exact EM, and EM whose E-step is simulated."""

from mcmc_core.teaching.em.algorithm import (
    MissingDataModel,
    Simulated,
    exact_em,
    maximum,
    monte_carlo_em,
    sample_sizes,
)
from mcmc_core.teaching.em.linkage import Linkage
from mcmc_core.teaching.em.random_intercept import RandomIntercept

__all__ = [
    "Linkage",
    "MissingDataModel",
    "RandomIntercept",
    "Simulated",
    "exact_em",
    "maximum",
    "monte_carlo_em",
    "sample_sizes",
]
