"""Teaching targets, each with its exact answer."""

from mcmc_core.teaching.targets.curved import banana, funnel, ring
from mcmc_core.teaching.targets.elliptical import correlated, heavy_tails, normal_nd
from mcmc_core.teaching.targets.line import gamma, normal
from mcmc_core.teaching.targets.modes import separated_modes, two_modes
from mcmc_core.teaching.targets.patients import DrugAndCare, recoveries

__all__ = [
    "DrugAndCare",
    "banana",
    "correlated",
    "funnel",
    "gamma",
    "heavy_tails",
    "normal",
    "normal_nd",
    "recoveries",
    "ring",
    "separated_modes",
    "two_modes",
]
