"""Run a model forwards: parameters from the prior, and data from parameters."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from mcmc_core.base import Array, Flags, Indices
from mcmc_core.expressions.distributions import Family, within
from mcmc_core.expressions.graph import Value, value
from mcmc_core.typed_models.language.expressions import Evaluator, evaluator_at
from mcmc_core.typed_models.language.model import Model, Observation, Variable

Choose = Callable[[Variable, Family, list[Array]], Any]  # an unknown's values, from its prior's arguments

_MOST_TRIES = 2_000_000  # numbers drawn for one name, in looking for draws that meet the constraints


def forwards(
    model: Model,
    n: int,
    choose: Choose,
    wanted: Sequence[Variable] | None = None,
    given: Mapping[str, Array] | None = None,
) -> dict[str, Array]:
    """`(n, size)` for each wanted variable: unless told, the reported. Only what they need is chosen."""
    wanted = model.reported if wanted is None else wanted
    evaluator = Evaluator(model, {name: value(values) for name, values in (given or {}).items()})
    needed = {variable.name for variable in wanted}
    for variable in reversed(model.variables.values()):
        if variable.name in needed and variable.name not in evaluator.values:
            needed |= model.needs_of(*variable.args).parameters
    with np.errstate(all="ignore"):
        for unknown in (v for v in model.unknowns if v.name in needed and v.name not in evaluator.values):
            assert unknown.family
            shape = n, unknown.size
            chosen = choose(unknown, unknown.family, _arrays(evaluator.arguments(unknown), shape))
            evaluator.values[unknown.name] = value(np.full(shape, chosen, dtype=float))
        return {v.name: np.full((n, v.size), evaluator.variable(v.name).array) for v in wanted}


def from_prior(rng: np.random.Generator) -> Choose:
    """NaN where the prior is flat."""
    return lambda _, family, args: np.nan if family.is_flat else draw_from(rng, family, args)


def flat_parameters(model: Model) -> list[str]:
    return [parameter.name for parameter in model.parameters if parameter.family and parameter.family.is_flat]


def draw_prior(model: Model, rng: np.random.Generator, n: int) -> dict[str, Array]:
    """Every unknown, and what is defined from them.

    NaN for a parameter whose prior is flat, or is changed by `target +=`, and for all that depends on one.
    So are constrained parameters, if draws that meet the constraints are too rare to be found.
    """
    changed = model.needs_of(*(t.formula for t in model.terms if not (t.is_constraint or t.reads_data)))
    given = {name: np.full((n, model.variables[name].size), np.nan) for name in changed.parameters}
    tried, holds = _tried_against_constraints(model, rng)
    is_found = holds.sum() >= min(n, 100) and changed.parameters.isdisjoint(tried)
    for name, values in tried.items():
        given[name] = np.resize(values[holds] if is_found else np.nan, (n, values.shape[1]))
    return forwards(model, n, from_prior(rng), [*model.reported, *model.drawn], given)


def chance_of_constraints(model: Model, rng: np.random.Generator) -> tuple[float, float]:
    """The chance that a draw from the priors meets every constraint, and its Monte Carlo error."""
    holds = _tried_against_constraints(model, rng)[1]
    return float(holds.mean()), float(holds.std() / np.sqrt(len(holds)))


def _tried_against_constraints(model: Model, rng: np.random.Generator) -> tuple[dict[str, Array], Flags]:
    """Draws of the unknowns in constraints, and of those that their priors use; and which are allowed."""
    terms, bounded = (
        [t for t in model.terms if t.is_constraint],
        [v for v in model.unknowns if v.is_constrained],
    )
    nodes = [*(t.formula for t in terms), *(node for v in bounded for node in (v.left, *v.above, *v.below))]
    names = set(model.needs_of(*nodes).parameters)
    for unknown in reversed(model.unknowns):
        names |= model.needs_of(*unknown.args).parameters if unknown.name in names else set()
    unknowns = [unknown for unknown in model.unknowns if unknown.name in names]
    if not unknowns:
        return {}, np.ones(1, dtype=bool)
    n = _MOST_TRIES // max(10, *(len(term.rows) for term in terms), *(unknown.size for unknown in unknowns))
    values = forwards(model, n, from_prior(rng), unknowns)
    evaluator, holds = evaluator_at(model, values), np.ones(n, dtype=bool)
    conditions = [evaluator.value(term.formula, term.rows).array == 1 for term in terms]
    for variable in bounded:
        lows, highs = evaluator.constraints(variable)
        conditions += [values[variable.name] > low.array for low in lows]
        conditions += [values[variable.name] < high.array for high in highs]
    for condition in conditions:
        holds &= np.atleast_2d(condition).all(axis=1)
    return values, holds


def draw_data(
    model: Model, line: Observation, values: Mapping[str, Array], rng: np.random.Generator, rows: Indices
) -> Array:
    """`(n, row)`: for each of n sets of unknowns, the observed column as it might have been, uncensored."""
    evaluator = Evaluator(
        model, {name: value(values[name]) for name in model.needs_of(*line.args).parameters}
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
