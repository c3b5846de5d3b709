"""Markov chain Monte Carlo in plain numpy. What is named here is public; all else is private."""

from typing import TYPE_CHECKING

from mcmc_core.base import InputError, Target, Trace
from mcmc_core.comparison import summarise
from mcmc_core.dose_response import Fit, MeasuredFit, fit, fit_measured
from mcmc_core.formula import target_from_formula
from mcmc_core.markov import analyse_chain
from mcmc_core.sampling import sample

if TYPE_CHECKING:
    from mcmc_core.model_fit import ModelFit, fit_model
else:

    def __getattr__(name):
        """The model language is imported on first use, so that the other commands start fast."""
        if name not in ("ModelFit", "fit_model"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from mcmc_core import model_fit

        return getattr(model_fit, name)


__all__ = [
    "Fit",
    "InputError",
    "MeasuredFit",
    "ModelFit",
    "Target",
    "Trace",
    "analyse_chain",
    "fit",
    "fit_measured",
    "fit_model",
    "sample",
    "summarise",
    "target_from_formula",
]
