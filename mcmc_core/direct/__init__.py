"""Samplers whose draws are independent: no chain, and no warm-up."""

from mcmc_core.direct.importance import Weighted, efficiency, importance_sample
from mcmc_core.direct.inverse import inverse_transform
from mcmc_core.direct.rejection import Proposals, kept_distribution, lowest_envelope, pole, rejection_sample

__all__ = [
    "Proposals",
    "Weighted",
    "efficiency",
    "importance_sample",
    "inverse_transform",
    "kept_distribution",
    "lowest_envelope",
    "pole",
    "rejection_sample",
]
