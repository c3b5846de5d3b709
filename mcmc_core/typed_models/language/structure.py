"""What can be told of a model from its formulas, before it is sampled."""

from collections.abc import Mapping

import numpy as np

from mcmc_core.base import Array
from mcmc_core.expressions.distributions import SUPPORTS, within
from mcmc_core.expressions.functions import STEPS
from mcmc_core.expressions.graph import log
from mcmc_core.expressions.tree import Node, walk
from mcmc_core.typed_models.language.expressions import evaluator_at
from mcmc_core.typed_models.language.functions import INVERSE_LINKS
from mcmc_core.typed_models.language.model import Model, Observation, Variable, nodes_of
from mcmc_core.typed_models.language.syntax import shown


def _unknown_operations(model: Model) -> list[Node]:
    roots = [
        arg
        for v in model.variables.values()
        if (v.family or v.groups) and v.name not in model.predictions
        for arg in v.args
    ]
    roots += [arg for line in model.observations for arg in line.args]
    roots += [term.formula for term in model.terms]
    return [node for node in walk(*roots) if node.args and model.continuous_in(node)]


def is_linear(model: Model) -> bool:
    """Whether it is a generalised linear model, perhaps hierarchical. Those seldom have a second mode."""

    def is_plain(node: Node) -> bool:
        unknown = [bool(model.needs[arg].parameters) for arg in node.args]
        if node.op in ("*", "/"):
            return not unknown[1] or (node.op == "*" and not unknown[0])
        return node.op in ("+", "-", "negate", "defined", *INVERSE_LINKS.values())

    heavy_tailed = any(line.family.heavy_tailed for line in model.observations)
    return not (heavy_tailed or model.sums or model.terms) and all(map(is_plain, _unknown_operations(model)))


def steps(model: Model) -> list[Node]:
    """Comparisons and roundings that involve a continuous parameter."""
    return [node for node in _unknown_operations(model) if node.op in STEPS]


def has_jumps(model: Model) -> bool:
    """Whether the density jumps: at a step in a formula, or where an unknown limit meets the data."""
    ends = [end for line in model.observations for side in line.family.ends(line.args) for end in side]
    return bool(steps(model) or model.continuous_in(*(end for end in ends if isinstance(end, Node))))


def hidden_from_arguments(model: Model) -> frozenset[str]:
    """Parameters whose effect on the density a look at the observed lines' arguments would miss."""
    lines = [*model.terms, *(line for each in model.all_sums for line in each.lines)]
    bounds = [node for v in model.parameters if v.is_constrained for node in (*v.above, *v.below)]
    return model.continuous_in(*steps(model), *bounds, *(node for line in lines for node in nodes_of(line)))


def units_of_mixed_means(model: Model) -> dict[str, float]:
    """For the parameters that are added up to give a mixture's means, the spread of its data.

    Where a part is empty, its mean roams while the others stay. That ridge is straight only if the distance
    between them is sampled on a linear scale.
    """
    units: dict[str, float] = {}
    for line in (line for line in model.observations if line.family.has_location_and_scale):
        if model.discrete_in(mean := line.args[-2]):
            data = evaluator_at(model, {}).value(line.left, line.rows)
            spread = float(np.std((log(data) if line.family.exp_of else data).array))
            units |= dict.fromkeys(_added_up(model, mean) if spread else (), spread)
    return units


def _added_up(model: Model, root: Node) -> frozenset[str]:
    """The parameters that are only added, or multiplied by what holds discrete unknowns alone."""
    others = [
        node
        for node in walk(root)
        if node.args and node.op not in ("+", "-", "negate", "defined")
        if not (
            node.op == "*" and any(model.discrete_in(a) and not model.continuous_in(a) for a in node.args)
        )
    ]
    return model.continuous_in(root) - model.continuous_in(*others)


def saturated_lines(model: Model) -> list[Observation]:
    """Lines of unknown scatter whose mean has as many parameters as rows, and so may fit them exactly."""
    return [
        line
        for line in model.observations
        if line.family.has_location_and_scale and model.continuous_in(line.args[-1])
        if sum(model.variables[name].size for name in model.continuous_in(line.args[-2])) >= line.size
    ]


def effects_with_labels(model: Model) -> list[Variable]:
    """Group effects of unknown scale whose prior is a mixture."""
    return [
        effects
        for effects in model.parameters
        if effects.size > 1 and effects.family and effects.family.has_location_and_scale
        if model.is_summed(effects) and model.continuous_in(effects.args[-1])
    ]


def effects_by_row(model: Model) -> list[tuple[Observation, Variable]]:
    """Those of the saturated lines that have one effect for every row, with those effects."""
    return [
        (line, effects)
        for line in saturated_lines(model)
        for effects in model.parameters
        if effects.size == line.size > 1 and effects.name in model.needs[line.args[-2]].parameters
    ]


def why_impossible(model: Model, values: Mapping[str, Array]) -> str:
    """A message for a model whose density was zero wherever it was tried, from one such set of values."""
    evaluator = evaluator_at(model, {p.name: values[p.name] for p in model.parameters})
    lines = [(p.line, p.family, p.args, p.rows, model.group_binding) for p in model.parameters if p.family]
    lines += [(o.line, o.family, o.args, o.rows, model.binding) for o in model.observations]
    for line, family, args, rows, binding in lines:
        for (role, support), arg in zip(family.arguments.items(), args, strict=True):
            numbers = np.full(len(rows), evaluator.form(arg, rows, binding).value.array.ravel())
            for i in np.flatnonzero(~within(support, numbers))[:1]:
                row = (
                    f" in {binding.row_name(rows[i], model.size_of(arg))}" if model.needs[arg].by_row else ""
                )
                return (
                    f"Line {line}: the {role} of {family.signature} must be {SUPPORTS[support].words}, "
                    f"but for typical parameters it is {numbers[i]:g}{row}, and no others that were tried "
                    "are possible. Look for a division by 0 or the log of 0, or keep it in range with a "
                    "log() or logit() link."
                )
    names = ", ".join(shown(line.name) for line in model.observations) or "the model"
    return (
        f"No parameters were found that make {names} possible. Check that the priors allow values that can "
        "produce every row, that the constraints can all hold, and that no formula divides by 0 or overflows."
    )
