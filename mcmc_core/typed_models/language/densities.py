"""One line's log density in each of its rows."""

import math
from collections.abc import Sequence

from mcmc_core.expressions.distributions import SUPPORTS, Family
from mcmc_core.expressions.graph import Value, apply, log, value
from mcmc_core.typed_models.language.expressions import Evaluator
from mcmc_core.typed_models.language.model import Line, Term, Variable, nodes_of


def log_density(family: Family, x: Value, args: Sequence[Value], *, inside: bool = False) -> Value:
    """For each element; −inf where an argument is impossible. `inside`: x is surely in the support."""
    margins = []
    for support, arg in zip(family.arguments.values(), args, strict=True):
        if SUPPORTS[support].low == 0:
            margins.append(arg)
        is_link = (arg.args[0] if arg.op == "take" else arg).op in ("inv_logit", "Phi")
        if support == "probability" and not is_link:
            margins.append(1 - arg)
    if not inside:
        lows, highs = family.ends(args)
        margins += [x - low for low in lows if value(low).number != -math.inf]
        margins += [high - x for high in highs if value(high).number != math.inf]
    walls = (apply("require_positive", margin + 1e-300) for margin in margins if not margin.positive)
    return sum(walls, family.log_density(x, *args))


def line_density(line: Line, values: Sequence[Value]) -> Value:
    """`values` are those of `nodes_of(line)`."""
    if isinstance(line, Term):
        return log(values[0]) if line.is_constraint else values[0]
    assert line.family
    is_transformed = isinstance(line, Variable) and not line.is_discrete
    return log_density(line.family, values[0], values[1:], inside=is_transformed)


def in_each_row(evaluator: Evaluator, line: Line) -> Value:
    """With any discrete unknowns at the evaluator's values."""
    binding = evaluator.model.binding_of(line)
    return line_density(line, [evaluator.form(node, line.rows, binding).value for node in nodes_of(line)])
