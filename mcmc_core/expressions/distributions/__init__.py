"""The table of distributions. Formulas, models, simulation and the exports all read it.

A row is a log density under `@family(...)`, which gives all else that is known of the distribution.
"""

from mcmc_core.expressions.distributions import categories, continuous, counts  # noqa: F401  (they fill the table)
from mcmc_core.expressions.distributions.rows import FAMILIES, Family, RDensity, family, model_families
from mcmc_core.expressions.distributions.supports import SUPPORTS, WHOLE, Support, within

__all__ = [
    "FAMILIES",
    "SUPPORTS",
    "WHOLE",
    "Family",
    "RDensity",
    "Support",
    "family",
    "model_families",
    "within",
]
