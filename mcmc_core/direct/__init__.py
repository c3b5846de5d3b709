"""Samplers whose draws are independent: no chain, and no warm-up."""

from mcmc_core.direct.importance import Weighted, efficiency, importance_sample
from mcmc_core.direct.inverse import (
    Cauchy,
    Discrete,
    Exponential,
    Triangular,
    inverse_transform,
    normal_between,
)
from mcmc_core.direct.rejection import Darts, kept_distribution, lowest_envelope, rejection_sample

__all__ = [
    "Cauchy",
    "Darts",
    "Discrete",
    "Exponential",
    "Triangular",
    "Weighted",
    "efficiency",
    "importance_sample",
    "inverse_transform",
    "kept_distribution",
    "lowest_envelope",
    "normal_between",
    "rejection_sample",
]
