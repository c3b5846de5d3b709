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
from mcmc_core.direct.rejection import Proposals, kept_distribution, lowest_envelope, pole, rejection_sample

__all__ = [
    "Cauchy",
    "Discrete",
    "Exponential",
    "Proposals",
    "Triangular",
    "Weighted",
    "efficiency",
    "importance_sample",
    "inverse_transform",
    "kept_distribution",
    "lowest_envelope",
    "normal_between",
    "pole",
    "rejection_sample",
]
