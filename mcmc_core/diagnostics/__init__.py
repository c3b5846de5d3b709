"""Can these draws be trusted? After Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021).

Every function but `summarise` takes one parameter's draws, `(chain, draw)` or a single chain
`(draw,)`, and gives NaN where the answer is undefined. `why_undefined` gives the reason.
"""

from mcmc_core.diagnostics.chains import (
    ess_bulk,
    ess_bulk_and_rhat,
    ess_mean,
    ess_tail,
    mcse_mean,
    mcse_quantile,
    rhat,
    why_undefined,
)
from mcmc_core.diagnostics.correlation import autocorrelation
from mcmc_core.diagnostics.ranks import ranks
from mcmc_core.diagnostics.summary import (
    ESS_LIMIT,
    RHAT_LIMIT,
    ParameterSummary,
    Summary,
    ess_text,
    rhat_text,
    summarise,
)

__all__ = [
    "ESS_LIMIT",
    "RHAT_LIMIT",
    "ParameterSummary",
    "Summary",
    "autocorrelation",
    "ess_bulk",
    "ess_bulk_and_rhat",
    "ess_mean",
    "ess_tail",
    "ess_text",
    "mcse_mean",
    "mcse_quantile",
    "ranks",
    "rhat",
    "rhat_text",
    "summarise",
    "why_undefined",
]
