"""The whole dose-response analysis: `fit` and `fit_measured` give results, which all else only formats."""

from mcmc_core.dose_response.analysis import DEFAULT_DRAWS, MIN_DRAWS, fit, fit_measured
from mcmc_core.dose_response.checks import Parallelism
from mcmc_core.dose_response.comparison import Candidate
from mcmc_core.dose_response.curves import CURVES
from mcmc_core.dose_response.groups import MAX_DRAWS
from mcmc_core.dose_response.measured_result import MeasuredFit, Outlier
from mcmc_core.dose_response.prediction import Predicted
from mcmc_core.dose_response.quantiles import Band, Interval
from mcmc_core.dose_response.records import Potency, Ratio, Rows, Sensitivity
from mcmc_core.dose_response.result import CurveFit
from mcmc_core.dose_response.table import rises_by_multiples
from mcmc_core.dose_response.yes_no_result import Fit

__all__ = [
    "CURVES",
    "DEFAULT_DRAWS",
    "MAX_DRAWS",
    "MIN_DRAWS",
    "Band",
    "Candidate",
    "CurveFit",
    "Fit",
    "Interval",
    "MeasuredFit",
    "Outlier",
    "Parallelism",
    "Potency",
    "Predicted",
    "Ratio",
    "Rows",
    "Sensitivity",
    "fit",
    "fit_measured",
    "rises_by_multiples",
]
