"""Models typed as on a blackboard: text and columns in, a log density with its exact gradient out.

syntax -> names -> checks      text to a `Model`, with its `Binding` to a table
ranges -> sums                 which discrete unknowns are summed out, over which values
expressions -> likelihood      a `Model` to a graph of arithmetic, through densities and summed
posterior, as_written          that graph and its gradient, compiled
"""

from dataclasses import replace
from typing import Any

import numpy as np

from mcmc_core.typed_models.language.as_written import AsWritten
from mcmc_core.typed_models.language.binding import Binding
from mcmc_core.typed_models.language.checks import check, check_observation
from mcmc_core.typed_models.language.columns import Columns
from mcmc_core.typed_models.language.model import Model
from mcmc_core.typed_models.language.names import resolve
from mcmc_core.typed_models.language.posterior import Posterior
from mcmc_core.typed_models.language.sums import sums_of
from mcmc_core.typed_models.language.syntax import on_line

__all__ = ["AsWritten", "Columns", "Model", "Posterior", "bind", "read_model"]


def read_model(text: str, data: Any = None) -> Model:
    """`data` maps names to columns, or is a `Columns`. A mistake raises `InputError` with its line."""
    model = resolve(text, _columns(data))
    check(model)
    model.sums = sums_of(model)
    return model


def bind(model: Model, data: Any) -> Model:
    """The same model, observing other rows.

    Its parameters, their groups and priors, and what mean(x) and sd(x) stand for, stay as they were.
    Its discrete unknowns must be given, as they are not summed out again.
    """
    bound = replace(model, binding=Binding(_columns(data), model.binding.typed), observations=[], sums=[])
    for line in model.observations:
        with on_line(line.line):
            for key in sorted(model.needs_of(line.left, *line.args).by_row):
                bound.binding.read(key, model.variables[key[1]].groups if key[0] == "variable" else None)
        size = bound.size_of(line.left, *line.args)
        bound.observations.append(replace(line, size=size, rows=np.arange(size)))
        check_observation(bound, bound.observations[-1])
    return bound


def _columns(data: Any) -> Columns:
    return data if isinstance(data, Columns) else Columns(data)
