"""The whole dose-response analysis: `fit` gives a `Fit`, and everything else only formats one."""

from mcmc_core.dose_response.analysis import DEFAULT_DRAWS, MAX_DRAWS, MIN_DRAWS, fit
from mcmc_core.dose_response.prediction import Predicted
from mcmc_core.dose_response.quantiles import Band, Interval
from mcmc_core.dose_response.result import Fit, Ratio, Sensitivity

__all__ = [
    "DEFAULT_DRAWS",
    "MAX_DRAWS",
    "MIN_DRAWS",
    "Band",
    "Fit",
    "Interval",
    "Predicted",
    "Ratio",
    "Sensitivity",
    "fit",
]
