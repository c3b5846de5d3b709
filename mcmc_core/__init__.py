"""Markov chain Monte Carlo in plain numpy. What is named here is public; all else is private."""

from mcmc_core.base import InputError, Target, Trace
from mcmc_core.comparison import summarise
from mcmc_core.dose_response import Fit, MeasuredFit, fit, fit_measured
from mcmc_core.formula import target_from_formula
from mcmc_core.markov import analyse_chain
from mcmc_core.sampling import sample

__all__ = [
    "Fit",
    "InputError",
    "MeasuredFit",
    "Target",
    "Trace",
    "analyse_chain",
    "fit",
    "fit_measured",
    "sample",
    "summarise",
    "target_from_formula",
]
