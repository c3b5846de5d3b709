"""Models typed as on a blackboard: text and columns in, a log density with its exact gradient out.

syntax -> names -> checks      text to a `Model`
expressions, likelihood        a `Model` to a graph of arithmetic
gradient -> program            the graph of its gradient, and both as a list of numpy calls
"""

from typing import Any

from mcmc_core.typed_models.language.as_written import AsWritten
from mcmc_core.typed_models.language.checks import check
from mcmc_core.typed_models.language.columns import Columns
from mcmc_core.typed_models.language.model import Model
from mcmc_core.typed_models.language.names import resolve
from mcmc_core.typed_models.language.posterior import Posterior

__all__ = ["AsWritten", "Columns", "Model", "Posterior", "read_model"]


def read_model(text: str, data: Any = None) -> Model:
    """`data` maps names to columns, or is a `Columns`. A mistake raises `InputError` with its line."""
    model = resolve(text, data if isinstance(data, Columns) else Columns(data))
    check(model)
    return model
