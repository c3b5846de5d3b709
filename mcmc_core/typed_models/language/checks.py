"""Mistakes that show only once every name is understood: impossible data, arguments and priors."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from mcmc_core.base import Array, Indices, InputError
from mcmc_core.base.missing import is_missing
from mcmc_core.expressions.distributions import SUPPORTS, WHOLE, Family, Support, within
from mcmc_core.expressions.tree import Node
from mcmc_core.typed_models.language.binding import Binding
from mcmc_core.typed_models.language.expressions import Evaluator
from mcmc_core.typed_models.language.functions import nearest, some_written, written
from mcmc_core.typed_models.language.model import Model, Observation, Variable
from mcmc_core.typed_models.language.statements import BIVARIATE, names_in
from mcmc_core.typed_models.language.syntax import Name, mistake, shown

_PAIR_ARGUMENTS: dict[str, Support] = {
    "mean1": "real",
    "mean2": "real",
    "sd1": "positive",
    "sd2": "positive",
    "correlation": "correlation",
}


def check(model: Model) -> None:
    if not model.unknowns:
        raise mistake(
            model.statements[0].line,
            "the model has no parameter. Give a prior to a name that is not a column, as in mu ~ normal(0, "
            "10).",
        )
    names = [name for variable in (*model.reported, *model.drawn) for name in variable.names]
    if len(set(names)) < len(names):
        raise InputError("Two parameters have the same name. Remove the square brackets inside backticks.")
    _check_columns_are_observed(model)
    for line, args in model.pairs:
        for (role, support), arg in zip(_PAIR_ARGUMENTS.items(), args, strict=True):
            _check_argument(
                model, line, f"the {role} of {BIVARIATE}", support, arg, np.arange(model.size_of(arg))
            )
    for unknown in model.unknowns:
        assert unknown.family
        _check_arguments(model, unknown.line, unknown.family, unknown.args, unknown.rows)
    for parameter in model.parameters:
        _check_limits(model, parameter)
    for observation in model.observations:
        _check_observation(model, observation)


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
    lows, highs = parameter.family.ends(parameter.args)
    low, high = np.full(parameter.size, float(support.low)), np.full(parameter.size, float(support.high))
    for end in _fixed(model, [*lows, *parameter.above], parameter.rows, model.group_binding):
        low = np.maximum(low, end)
    for end in _fixed(model, [*highs, *parameter.below], parameter.rows, model.group_binding):
        high = np.minimum(high, end)
    return low, high


def _fixed(
    model: Model, ends: Sequence[Node | int], rows: Indices, binding: Binding | None = None
) -> list[Array]:
    """Those of the limits that need no parameter."""
    each = (
        known(model, end, rows, binding) if isinstance(end, Node) else np.full(len(rows), end) for end in ends
    )
    return [end for end in each if end is not None]


def _check_limits(model: Model, parameter: Variable) -> None:
    assert parameter.family
    name, ends = written(parameter.name), [e for side in parameter.family.ends(parameter.args) for e in side]
    if discrete := model.discrete_in(*ends):
        raise mistake(
            parameter.line,
            f"the limits of {name} cannot depend on the discrete {written(min(discrete))}. Give a new name "
            f"fixed limits, as in u ~ uniform(0, 1), and define {name} from it.",
        )
    if np.any(np.greater_equal(*bounds_of(model, parameter.name))):
        raise mistake(
            parameter.line, f"no value of {name} lies within its prior's limits and its constraints."
        )


def _check_columns_are_observed(model: Model) -> None:
    """A misspelt column on the left of ~ would silently become a parameter, and its data go unused."""
    used = set(names_in(*(statement.right for statement in model.statements)))
    spare = [name for name in model.columns.names if name not in model.binding.used_columns]
    unused = [v for v in model.unknowns if v.name not in used and v.gaps is None]
    for parameter in unused:
        if close := nearest(parameter.name, spare, cutoff=0.8 if model.observations else 0.6):
            raise mistake(
                parameter.line,
                f"{written(parameter.name)} is not a column, so it would be a parameter that nothing uses. "
                f"Did you mean the column {written(close)}?",
            )
    for unknown, column in product(model.unknowns, spare):
        if unknown.name.casefold() == column.casefold() and _may_model(model, unknown, column):
            raise mistake(
                unknown.line,
                f"{written(unknown.name)} would be one parameter, and the column {written(column)} would go "
                f"unused. If you mean the column, write {written(column)}. If not, rename the parameter.",
            )
    if model.columns.names and not model.has_data:
        first = min(unused or model.unknowns, key=lambda parameter: parameter.line)
        raise mistake(
            first.line,
            f"{written(first.name)} is not a column, and no line observes one, so the table would go unused. "
            f"Put a column on the left of ~ ({some_written(model.columns.names)}), or leave "
            "the table out to sample the prior.",
        )


def _may_model(model: Model, unknown: Variable, column: str) -> bool:
    """A line for a predictor holds parameters, or is there for its gaps. Any other is surely a prior."""
    has_gaps = any(is_missing(str(cell)) for cell in model.columns.cells(column))
    return not unknown.groups and (has_gaps or bool(model.needs_of(*unknown.args).parameters))


def _first(model: Model, rows: Indices, bad: Any, *nodes: Node) -> list[tuple[int, str]]:
    """The first bad position, if there is one, with words for its row of these formulas."""
    size, is_by_row = model.size_of(*nodes), model.needs_of(*nodes).by_row
    first = np.flatnonzero(bad)[:1].tolist()
    return [(i, f" in {model.binding.row_name(rows[i], size)}" if is_by_row else "") for i in first]


def _check_arguments(model: Model, line: int, family: Family, args: Sequence[Node], rows: Indices) -> None:
    for (role, support), arg in zip(family.arguments.items(), args, strict=True):
        _check_argument(model, line, f"the {role} of {family.signature}", support, arg, rows)
    lows, highs = ([end for end in side if isinstance(end, Node)] for side in family.ends(args))
    for low, high in product(_fixed(model, lows, rows), _fixed(model, highs, rows)):
        for _, row in _first(model, rows, low > high if family.is_discrete else low >= high, *lows, *highs):
            order = "lower must be below upper" if family.base else "low must be below high"
            raise mistake(line, f"in {family.signature}, {order}, but it is not{row}.")


def _check_argument(model: Model, line: int, role: str, support: Support, arg: Node, rows: Indices) -> None:
    rule = f"{role} must be {SUPPORTS[support].words}"
    at = rows if model.needs[arg].by_row else rows[:1]
    if (values := known(model, arg, at)) is not None:
        for i, row in _first(model, at, ~within(support, values), arg):
            raise mistake(line, f"{rule}, but it is {values[i]:g}{row}. Correct it.")
    elif support in WHOLE and model.continuous_in(arg):
        advice = (
            "" if support == "flag" else ", or give it a discrete prior such as poisson or discrete_uniform"
        )
        raise mistake(
            line,
            f"{rule}, so it cannot depend on a parameter that is continuous. Take it from a column{advice}.",
        )
    else:
        _check_prior_fits(model, line, arg, support, rule)


def _check_prior_fits(model: Model, line: int, arg: Node, support: Support, rule: str) -> None:
    variable = model.variables.get(arg.text) if isinstance(arg, Name) and not arg.args else None
    if not variable or not variable.family:
        return
    ends = [end for side in variable.family.ends(variable.args) for end in side if isinstance(end, Node)]
    if model.needs_of(*ends, *variable.above, *variable.below).parameters:
        return
    (low, high), (_, least, most, _) = bounds_of(model, variable.name), SUPPORTS[support]
    if np.any(low < least) or np.any(high > most):
        name = written(variable.name)
        advice = "half_normal, half_cauchy, exponential or half_flat" if most > 1 else "beta(1, 1)"
        advice = "uniform(-1, 1)" if least == -1 else advice
        raise mistake(
            line,
            f"{rule}, but the {variable.family.name} prior on line {variable.line} lets {name} be outside "
            f"that range. Give {name} a prior such as {advice}.",
        )


def _check_observation(model: Model, observation: Observation) -> None:
    line, family, name = observation.line, observation.family, shown(observation.name)
    rows = observation.rows
    has_a_use = len(rows) < observation.size or line in dict(model.pairs)
    if not (model.needs_of(*observation.args).parameters or has_a_use):
        raise mistake(
            line,
            f"{name} is data, so this line observes it, but its distribution holds no parameter. If this is "
            "meant as a prior, give the parameter a name that no column or definition has.",
        )
    _check_arguments(model, line, family, observation.args, rows)
    values = known(model, observation.left, rows)
    assert values is not None
    rules = [(within(family.support, values), SUPPORTS[family.support].words)]
    if family.is_binary:
        rules = [((values == 0) | (values == 1), "0 or 1")]
    lows, highs = (_fixed(model, side, rows) for side in family.ends(observation.args))
    words = _range_in_words(family)
    rules += [(values >= low, words) for low in lows] + [(values <= high, words) for high in highs]
    for allowed, rule in rules:
        for i, row in _first(model, rows, ~allowed, observation.left, *observation.args):
            raise mistake(
                line,
                f"{name} is {values[i]:.10g}{row}, but under {family.signature} it must be {rule}. "
                "Correct it, or choose another distribution.",
            )


def _range_in_words(family: Family) -> str:
    if family.base:
        return "within its limits"
    if family.at_least:
        return f"from {family.at_least} to {family.at_most}"
    return f"no larger than {family.at_most}, the number of trials" if family.at_most else "from low to high"
