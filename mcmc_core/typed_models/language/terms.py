"""The lines that give no name: constraints such as low < high, and `target +=`."""

from dataclasses import replace

import numpy as np

from mcmc_core.base import Indices
from mcmc_core.expressions.tree import Node
from mcmc_core.typed_models.language.expressions import Evaluator
from mcmc_core.typed_models.language.model import Model, Term, Variable
from mcmc_core.typed_models.language.references import References
from mcmc_core.typed_models.language.syntax import Name, Statement


def add_term(references: References, statement: Statement) -> None:
    model, left = references.model, statement.left
    if not (isinstance(left, Name) and (left.op, left.text, left.index) == ("name", "target", ())):
        raise references.error(
            "+= only adds to the log density, as in target += -x^2/2. Define a name with =."
        )
    formula = references.tree(statement.right)
    reads_data = any(op != "variable" for op, _, _ in model.needs[formula].by_row)
    model.terms.append(Term(statement.line, formula, _rows(model, formula), reads_data=reads_data))


def add_constraint(references: References, statement: Statement) -> None:
    """As a bound on one parameter if it can be, since a transform then keeps the sampler off the wall."""
    references.line, model = statement.line, references.model
    sides = references.tree(statement.left), references.tree(statement.right)
    references.check_lengths(*sides)
    holds = references.noted(Node(statement.relation, sides))
    if not model.needs[holds].parameters:
        if not Evaluator(model, {}).value(holds, _rows(model, holds)).array.all():
            raise references.error("these numbers are not in the order that this line needs. Correct them.")
        return
    low, high = sides if "<" in statement.relation else sides[::-1]
    if larger := _bounded(model, high, by=low):
        model.variables[larger.name] = replace(larger, above=_with(larger.above, low))
    elif smaller := _bounded(model, low, by=high):
        model.variables[smaller.name] = replace(smaller, below=_with(smaller.below, high))
    else:
        model.terms.append(Term(statement.line, holds, _rows(model, holds), is_constraint=True))


def _with(bounds: tuple[Node, ...], new: Node) -> tuple[Node, ...]:
    """A cutpoint's constraint is often both typed and implied."""
    names = {(bound.text, bound.index) for bound in bounds if isinstance(bound, Name)}
    return bounds if isinstance(new, Name) and (new.text, new.index) in names else (*bounds, new)


def _bounded(model: Model, side: Node, by: Node) -> Variable | None:
    """The continuous parameter that is the whole of one side, if the other is known by the time it is."""
    if not (isinstance(side, Name) and side.op == "variable"):
        return None
    variable, names, needs = model.variables[side.text], list(model.variables), model.needs[by]
    if not variable.family or side.index != variable.index or model.discrete_in(side, by):
        return None
    is_earlier = set(names[: names.index(variable.name)]).issuperset(needs.parameters)
    is_one_number = all(op == "variable" and index == side.index for op, _, index in needs.by_row)
    return variable if is_earlier and is_one_number else None


def _rows(model: Model, formula: Node) -> Indices:
    """A formula in the effects of one grouping alone holds once for each group, as their prior does."""
    keys = model.needs[formula].by_row
    if keys and all(op == "variable" for op, _, _ in keys) and len({index for _, _, index in keys}) == 1:
        return np.unique(model.binding.by_row[min(keys)], return_index=True)[1]
    return np.arange(model.size_of(formula))
