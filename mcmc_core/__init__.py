"""Markov chain Monte Carlo in plain numpy. What is named here is public; all else is private."""

from importlib import import_module
from typing import TYPE_CHECKING

from mcmc_core.base import InputError, NoAnswerError, Target, Trace

if TYPE_CHECKING:
    from mcmc_core.dose_response import Fit, MeasuredFit, fit, fit_measured
    from mcmc_core.draw_checking import summarise
    from mcmc_core.formulas import target_from_formula
    from mcmc_core.inference.sampling import sample
    from mcmc_core.integrals import estimate
    from mcmc_core.markov import analyse_chain
    from mcmc_core.typed_models.fitting import fit_model
    from mcmc_core.typed_models.language import Columns
    from mcmc_core.typed_models.predictive.comparison import compare_models
    from mcmc_core.typed_models.result import ModelFit
else:
    _MODULES = {
        "summarise": "draw_checking",
        **dict.fromkeys(("Fit", "MeasuredFit", "fit", "fit_measured"), "dose_response"),
        "target_from_formula": "formulas",
        "estimate": "integrals",
        "analyse_chain": "markov",
        "fit_model": "typed_models.fitting",
        "compare_models": "typed_models.predictive.comparison",
        "ModelFit": "typed_models.result",
        "Columns": "typed_models.language",
        "sample": "inference.sampling",
    }

    def __getattr__(name):
        """Each part is imported on first use, so that a command loads only what it needs."""
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__():
        return sorted({*globals(), *_MODULES})


__all__ = [
    "Columns",
    "Fit",
    "InputError",
    "MeasuredFit",
    "ModelFit",
    "NoAnswerError",
    "Target",
    "Trace",
    "analyse_chain",
    "compare_models",
    "estimate",
    "fit",
    "fit_measured",
    "fit_model",
    "sample",
    "summarise",
    "target_from_formula",
]
