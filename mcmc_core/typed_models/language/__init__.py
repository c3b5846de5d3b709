"""Models typed as on a blackboard: text and columns in, a log density with its exact gradient out.

syntax -> parser -> statements   text to statements
names, terms -> checks           statements to a `Model`, with its `Binding` to a table
ranges -> sums                   which discrete unknowns are summed out, over which values
expressions -> likelihood        a `Model` to a graph of arithmetic, through densities and summed
posterior, as_written            that graph and its gradient, compiled
"""

from typing import Any

from mcmc_core.typed_models.language.as_written import AsWritten
from mcmc_core.typed_models.language.checks import check
from mcmc_core.typed_models.language.columns import Columns
from mcmc_core.typed_models.language.model import Model
from mcmc_core.typed_models.language.names import resolve
from mcmc_core.typed_models.language.posterior import Posterior
from mcmc_core.typed_models.language.sums import sums_of

__all__ = ["AsWritten", "Columns", "Model", "Posterior", "read_model"]


def read_model(text: str, data: Any = None) -> Model:
    """`data` maps names to columns, or is a `Columns`. A mistake raises `InputError` with its line."""
    model = resolve(text, data if isinstance(data, Columns) else Columns(data))
    check(model)
    model.sums = sums_of(model)
    return model
