"""The whole dose-response analysis: `fit` and `fit_measured` give results, which all else only formats."""

from mcmc_core.diagnostics.intervals import Band, Interval
from mcmc_core.dose_response.curves import CURVES
from mcmc_core.dose_response.defaults import Default
from mcmc_core.dose_response.measured_fit import fit_measured
from mcmc_core.dose_response.measured_result import MeasuredFit
from mcmc_core.dose_response.options import DEFAULT_DRAWS
from mcmc_core.dose_response.progress import reporting_to
from mcmc_core.dose_response.result import CurveFit
from mcmc_core.dose_response.yes_no_fit import fit
from mcmc_core.dose_response.yes_no_result import Fit

__all__ = [
    "CURVES",
    "DEFAULT_DRAWS",
    "Band",
    "CurveFit",
    "Default",
    "Fit",
    "Interval",
    "MeasuredFit",
    "fit",
    "fit_measured",
    "reporting_to",
]
