"""Markov chain Monte Carlo in plain numpy. What is named here is public; all else is private."""

from importlib import import_module
from typing import TYPE_CHECKING

from mcmc_core.base import InputError, Target, Trace

if TYPE_CHECKING:
    from mcmc_core.comparison import summarise
    from mcmc_core.dose_response import Fit, MeasuredFit, fit, fit_measured
    from mcmc_core.formula import target_from_formula
    from mcmc_core.markov import analyse_chain
    from mcmc_core.model_fit import ModelFit, fit_model
    from mcmc_core.sampling import sample
else:
    _MODULES = {
        "summarise": "comparison",
        **dict.fromkeys(("Fit", "MeasuredFit", "fit", "fit_measured"), "dose_response"),
        "target_from_formula": "formula",
        "analyse_chain": "markov",
        **dict.fromkeys(("ModelFit", "fit_model"), "model_fit"),
        "sample": "sampling",
    }

    def __getattr__(name):
        """Each part is imported on first use, so that a command loads only what it needs."""
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__():
        return sorted({*globals(), *_MODULES})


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
