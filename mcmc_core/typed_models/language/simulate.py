"""Run a model forwards: parameters from the prior, and data from parameters."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.expressions.distributions import Family, within
from mcmc_core.expressions.graph import Value, value
from mcmc_core.typed_models.language.expressions import Evaluator
from mcmc_core.typed_models.language.model import Model, Observation, Variable


def forwards(
    model: Model, n: int, choose: Callable[[Variable, Family, list[Array]], Any]
) -> dict[str, Array]:
    """`(n, size)` for each reported name. `choose` gives a parameter from its prior's arguments."""
    evaluator = Evaluator(model, {})
    with np.errstate(all="ignore"):
        for parameter in model.parameters:
            assert parameter.family
            shape = n, parameter.size
            chosen = choose(parameter, parameter.family, _arrays(evaluator.arguments(parameter), shape))
            evaluator.values[parameter.name] = value(np.full(shape, chosen))
        return {v.name: np.full((n, v.size), evaluator.variable(v.name).array) for v in model.reported}


def flat_parameters(model: Model) -> list[str]:
    return [parameter.name for parameter in model.parameters if parameter.family and parameter.family.is_flat]


def draw_prior(model: Model, rng: np.random.Generator, n: int) -> dict[str, Array]:
    """A parameter with a flat prior is NaN, and so is all that depends on it."""
    return forwards(model, n, lambda _, family, args: draw_from(rng, family, args) if family.draw else np.nan)


def draw_data(
    model: Model, line: Observation, values: Mapping[str, Array], rng: np.random.Generator, rows: Indices
) -> Array:
    """`(n, row)`: for each of n sets of parameters, the observed column as it might have been."""
    evaluator = Evaluator(
        model, {parameter.name: value(values[parameter.name]) for parameter in model.parameters}
    )
    shape = len(next(iter(values.values()))), len(rows)
    with np.errstate(all="ignore"):
        return draw_from(rng, line.family, _arrays([evaluator.value(arg, rows) for arg in line.args], shape))


def _arrays(args: Sequence[Value], shape: tuple[int, int]) -> list[Array]:
    return [np.broadcast_to(arg.array, shape) for arg in args]


def draw_from(rng: np.random.Generator, family: Family, args: list[Array]) -> Array:
    """NaN where the arguments are impossible."""
    assert family.draw
    valid = np.all(
        [within(need, arg) for need, arg in zip(family.arguments.values(), args, strict=True)], axis=0
    )
    return np.where(valid, family.draw(rng, *(np.where(valid, arg, 1.0) for arg in args)), np.nan)
