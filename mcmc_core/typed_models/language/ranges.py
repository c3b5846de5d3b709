"""The values over which each discrete unknown is summed."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from mcmc_core.base import Array
from mcmc_core.expressions.distributions import SUPPORTS
from mcmc_core.expressions.graph import value
from mcmc_core.expressions.tree import Node
from mcmc_core.typed_models.language.expressions import Evaluator
from mcmc_core.typed_models.language.functions import written
from mcmc_core.typed_models.language.model import Model, Variable
from mcmc_core.typed_models.language.simulate import forwards, from_prior
from mcmc_core.typed_models.language.syntax import mistake

MAX_COMBINATIONS = 100_000  # of the values of unknowns that are summed out together
_MOST_LIMITS = 10_000_000  # numbers computed to find the widest limits of one unknown


def combined(values: Sequence[Array]) -> list[Array]:
    """Each unknown's value in every combination. The first changes most slowly."""
    return [grid.ravel() for grid in np.meshgrid(*values, indexing="ij")]


def possible_values(model: Model, summed: Sequence[Variable], tops: Mapping[str, float]) -> dict[str, Array]:
    values: dict[str, Array] = {}
    for unknown in summed:
        low, high = _widest_limits(model, unknown, values)
        if is_unbounded(model, unknown):
            high = tops.get(unknown.name) or min(_first_top(model, unknown, low), low + MAX_COMBINATIONS - 1)
        if not low <= high:
            raise mistake(
                unknown.line, f"no whole number lies between the limits of {written(unknown.name)}."
            )
        if high - low >= MAX_COMBINATIONS:
            raise mistake(
                unknown.line,
                f"{written(unknown.name)} has {high - low + 1:,.0f} possible values, and at most "
                f"{MAX_COMBINATIONS:,} can be summed over. Narrow its prior, or use a continuous one.",
            )
        values[unknown.name] = np.arange(low, high + 1)
    return values


def is_unbounded(model: Model, unknown: Variable) -> bool:
    assert unknown.family
    highs = unknown.family.ends(unknown.args)[1]
    return all(isinstance(end, Node) and (end.value == math.inf or model.continuous_in(end)) for end in highs)


def _widest_limits(model: Model, unknown: Variable, values: Mapping[str, Array]) -> tuple[float, float]:
    """Over all rows, and all values of the discrete unknowns that set them."""
    assert unknown.family

    def limits(end: Node | int) -> Array:
        if not isinstance(end, Node):
            return np.array(end)
        if model.continuous_in(end):
            return np.array([-np.inf, np.inf])
        names = sorted(model.discrete_in(end))
        if math.prod(len(values[name]) for name in names) * unknown.size > _MOST_LIMITS:
            raise mistake(unknown.line, "too many values would be summed over. Narrow the discrete priors.")
        columns = zip(names, combined([values[name] for name in names]), strict=True)
        evaluator = Evaluator(model, {name: value(column[:, None]) for name, column in columns})
        return np.asarray(evaluator.in_groups(unknown, [end])[0].array)

    lows, highs = unknown.family.ends(unknown.args)
    low = max([SUPPORTS[unknown.family.support].low, *(np.fmin.reduce(limits(end), None) for end in lows)])
    high = min([math.inf, *(np.fmax.reduce(limits(end), None) for end in highs)])
    return float(np.ceil(low)), float(np.floor(high))


def _first_top(model: Model, unknown: Variable, low: float) -> float:
    """Well past what the prior expects, and past the counts that it must exceed. The fit checks it."""
    drawn = forwards(model, 50, from_prior(np.random.default_rng(0)), [unknown])[unknown.name]
    is_vague = model.is_hierarchical(unknown)
    guesses = [low, *np.sort(drawn[np.isfinite(drawn)])[-1:]]
    if is_vague:  # then the data will say more than the prior does
        guesses[-1] = min(guesses[-1], low + 1000 / unknown.size)
    for line in (line for line in model.observations if line.family.is_discrete):
        limits = [end for end in line.family.ends(line.args)[1] if isinstance(end, Node)]
        if unknown.name in model.discrete_in(*limits):
            guesses.append(1.5 * Evaluator(model, {}).value(line.left, line.rows).array.max())
    return float(math.ceil(1.5 * max(guesses) + 10))
