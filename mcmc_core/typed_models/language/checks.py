"""Mistakes that show only once every name is understood: impossible data, arguments and priors."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mcmc_core.base import Array, Indices, InputError
from mcmc_core.expressions.distributions import SUPPORTS, Family, Support, within
from mcmc_core.expressions.tree import Node
from mcmc_core.typed_models.language.binding import Binding
from mcmc_core.typed_models.language.expressions import Evaluator
from mcmc_core.typed_models.language.functions import nearest, some_written, written
from mcmc_core.typed_models.language.model import Model, Observation
from mcmc_core.typed_models.language.names import names_in
from mcmc_core.typed_models.language.syntax import Name, mistake, shown


def check(model: Model) -> None:
    if not model.parameters:
        raise mistake(
            model.statements[0].line,
            "the model has no parameter. Give a prior to a name that is not a column, as in mu ~ normal(0, "
            "10).",
        )
    if len(set(model.names)) < len(model.names):
        raise InputError("Two parameters have the same name. Remove the square brackets inside backticks.")
    _check_columns_are_observed(model)
    for parameter in model.parameters:
        assert parameter.family
        _check_arguments(model, parameter.line, parameter.family, parameter.args, parameter.rows)
    for observation in model.observations:
        check_observation(model, observation)


def known(model: Model, node: Node, rows: Indices, binding: Binding | None = None) -> Array | None:
    """An expression's value in these rows, if it needs no parameter."""
    if model.needs[node].parameters:
        return None
    return np.full(len(rows), Evaluator(model, {}).form(node, rows, binding).value.array.ravel())


def bounds_of(model: Model, name: str) -> tuple[Array, Array]:
    """The limits of each element of a parameter, as far as they are fixed."""
    parameter = model.variables[name]
    assert parameter.family
    support = SUPPORTS[parameter.family.support]
    limits: Sequence[Any] = support.low, support.high
    if parameter.family.support == "between":
        given = [known(model, arg, parameter.rows, model.group_binding) for arg in parameter.args]
        limits = [wide if limit is None else limit for limit, wide in zip(given, limits, strict=True)]
    return np.full(parameter.size, limits[0], dtype=float), np.full(parameter.size, limits[1], dtype=float)


def _check_columns_are_observed(model: Model) -> None:
    """A misspelt column on the left of ~ would silently become a parameter, and its data go unused."""
    used = set(names_in(*(statement.right for statement in model.statements)))
    spare = [name for name in model.columns.names if name not in model.binding.used_columns]
    unused = [parameter for parameter in model.parameters if parameter.name not in used]
    for parameter in unused:
        if close := nearest(parameter.name, spare, cutoff=0.8 if model.observations else 0.6):
            raise mistake(
                parameter.line,
                f"{written(parameter.name)} is not a column, so it would be a parameter that nothing uses. "
                f"Did you mean the column {written(close)}?",
            )
    if model.columns.names and not model.observations:
        first = min(unused or model.parameters, key=lambda parameter: parameter.line)
        raise mistake(
            first.line,
            f"{written(first.name)} is not a column, and no line observes one, so the table would go unused. "
            f"Put a column on the left of ~ ({some_written(model.columns.names)}), or leave "
            "the table out to sample the prior.",
        )


def _first(model: Model, rows: Indices, bad: Any) -> list[tuple[int, str]]:
    """The first bad position, if there is one, with words for its row."""
    is_everywhere = not model.rows or (len(rows) == 1 and model.rows > 1)
    first = np.flatnonzero(bad)[:1].tolist()
    return [(i, "" if is_everywhere else f" in {model.columns.row_name(rows[i])}") for i in first]


def _check_arguments(model: Model, line: int, family: Family, args: Sequence[Node], rows: Indices) -> None:
    for (role, support), arg in zip(family.arguments.items(), args, strict=True):
        rule = f"the {role} of {family.signature} must be {SUPPORTS[support].words}"
        at = rows if model.needs[arg].by_row else rows[:1]
        if (values := known(model, arg, at)) is not None:
            for i, row in _first(model, at, ~within(support, values)):
                raise mistake(line, f"{rule}, but it is {values[i]:g}{row}. Correct it.")
        elif support == "count":
            raise mistake(line, f"{rule}, so it cannot depend on a parameter. Take it from a column.")
        else:
            _check_prior_fits(model, line, arg, support, rule)
    if family.support == "between":
        low, high = (known(model, arg, rows) for arg in args)
        if low is not None and high is not None:
            for _, row in _first(model, rows, low >= high):
                raise mistake(line, f"in {family.signature}, low must be below high, but it is not{row}.")


def _check_prior_fits(model: Model, line: int, arg: Node, support: Support, rule: str) -> None:
    variable = model.variables.get(arg.text) if isinstance(arg, Name) and not arg.args else None
    if not variable or not variable.family:
        return
    if variable.family.support == "between" and model.is_hierarchical(variable):
        return
    (low, high), (_, least, most, _) = bounds_of(model, variable.name), SUPPORTS[support]
    if np.any(low < least) or np.any(high > most):
        name = written(variable.name)
        advice = "half_normal, half_cauchy, exponential or half_flat" if most > 1 else "beta(1, 1)"
        raise mistake(
            line,
            f"{rule}, but the {variable.family.name} prior on line {variable.line} lets {name} be outside "
            f"that range. Give {name} a prior such as {advice}.",
        )


def check_observation(model: Model, observation: Observation) -> None:
    line, family, name = observation.line, observation.family, shown(observation.name)
    rows = np.arange(observation.size)
    if not model.needs_of(*observation.args).parameters:
        raise mistake(
            line,
            f"{name} is data, so this line observes it, but its distribution holds no parameter. If this is "
            "meant as a prior, give the parameter a name that no column or definition has.",
        )
    _check_arguments(model, line, family, observation.args, rows)
    values = known(model, observation.left, rows)
    assert values is not None
    args = [known(model, arg, rows) for arg in observation.args]
    rules = [(within(family.support, values), SUPPORTS[family.support].words)]
    if family.is_binary:
        rules = [((values == 0) | (values == 1), "0 or 1")]
    elif family.at_most:
        rules.append(
            (values <= family.largest(args), f"no larger than {family.at_most}, the number of trials")
        )
    if family.support == "between":
        low, high = (values if limit is None else limit for limit in args)
        rules.append(((low <= values) & (values <= high), "from low to high"))
    for allowed, rule in rules:
        for i, row in _first(model, rows, ~allowed):
            raise mistake(
                line,
                f"{name} is {values[i]:.10g}{row}, but under {family.signature} it must be {rule}. "
                "Correct it, or choose another distribution.",
            )
