"""Decide what each line declares: a parameter, a definition or an observed column."""

from graphlib import CycleError, TopologicalSorter

import numpy as np

from mcmc_core.expressions.distributions import Family
from mcmc_core.expressions.tree import Node, walk
from mcmc_core.typed_models.language.binding import Binding
from mcmc_core.typed_models.language.columns import Columns
from mcmc_core.typed_models.language.functions import INVERSE_LINKS, family_of, written
from mcmc_core.typed_models.language.model import MAX_PARAMETERS, Model, Observation, Variable
from mcmc_core.typed_models.language.references import References
from mcmc_core.typed_models.language.syntax import Name, Statement, mistake, parse, shown

_MAX_ELEMENTS = 2 * MAX_PARAMETERS  # with defined names


def resolve(text: str, columns: Columns) -> Model:
    binding = Binding(columns)
    model = Model(text, parse(text), binding, binding)
    resolver = _Resolver(model)
    resolver.check_priors_of_columns()
    resolver.check_priors_of_formulas()
    for name in resolver.order():
        resolver.add_variable(name)
    for statement in resolver.observed:
        resolver.add_observation(statement)
    return model


def subject(statement: Statement) -> Name | None:
    """The name on the left, inside a link such as logit() if there is one."""
    left = statement.left
    inner = left.args[0] if left.op == "call" and len(left.args) == 1 else left
    return inner if isinstance(inner, Name) and inner.op == "name" else None


def names_in(*trees: Node) -> list[str]:
    return [node.text for node in walk(*trees) if isinstance(node, Name) and node.op == "name"]


def column_candidates(text: str) -> tuple[list[str], list[str]]:
    """The names that must be columns for the model to make sense, and all its other names."""
    statements = parse(text)
    lefts = [(name.text, s.relation, name is s.left) for s in statements if (name := subject(s))]
    used = names_in(*(statement.right for statement in statements))
    declared = [name for name, relation, is_bare in lefts if relation == "=" or (is_bare and name in used)]
    nodes = [node for s in statements for node in walk(s.left, s.right) if isinstance(node, Name)]
    every = [name for node in nodes if node.op == "name" for name in (node.text, *node.index)]
    return [name for name in dict.fromkeys(every) if name not in declared], declared


class _Resolver(References):
    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.observed: list[Statement] = []
        for statement in sorted(model.statements, key=lambda s: s.relation != "="):
            self.declare(statement)

    def declare(self, statement: Statement) -> None:
        self.line, name, left = statement.line, subject(statement), statement.left
        earlier = self.declared.get(name.text) if name else None
        if statement.relation == "=":
            if not name or (isinstance(left, Name) and left is not name and left.text not in INVERSE_LINKS):
                raise self.error("the left of = must be a name, alone or inside logit(), log() or probit().")
            if name.text in self.columns.names:
                raise self.error(
                    f"{written(name.text)} is a column, so = cannot define it. Choose a new name, or use ~ "
                    "to give the column a distribution."
                )
        elif (
            name is not left
            or not name
            or name.text in self.columns.names
            or (earlier and earlier.relation == "=")
        ):
            self.observed.append(statement)
            return
        if earlier:
            raise self.error(
                f"{written(name.text)} is already given on line {earlier.line}. Keep one of the two."
            )
        self.declared[name.text] = statement

    def check_priors_of_columns(self) -> None:
        """A parameter named like a column. Found later, it would be blamed on a line that uses it."""
        used = names_in(*(statement.right for statement in self.model.statements))
        for statement in (s for s in self.observed if not names_in(s.right)):
            self.line, name = statement.line, subject(statement)
            if name and name.text in used and name.text in self.columns.names:
                self.distribution(statement)
                raise self.error(
                    f"{written(name.text)} is data, as a column has that name, so it cannot have a prior. "
                    "Give the parameter another name, or remove this line."
                )

    def check_priors_of_formulas(self) -> None:
        """Such as log(sigma) ~ flat(). Found later, it would be blamed on a line that uses sigma."""
        used = names_in(*(statement.right for statement in self.model.statements))
        known = {*self.declared, *self.columns.names, "pi", "π"}
        for statement in self.observed:
            self.line, left = statement.line, statement.left
            for name in (written(name) for name in names_in(left) if name in used and name not in known):
                link = left.text if isinstance(left, Name) and subject(statement) else None
                steps = f"u ~ ..., and on another line {link}({name}) = u"
                if link not in INVERSE_LINKS:
                    steps = f"u ~ ..., and on another line {name} = a formula in u"
                raise self.error(
                    f"{name} is not a column, and a prior needs a bare name on the left of ~. Give the "
                    f"prior to a new name, and define {name} from it: {steps}."
                )

    def order(self) -> list[str]:
        uses = {
            name: [n for n in names_in(s.right) if n in self.declared] for name, s in self.declared.items()
        }
        try:
            return list(TopologicalSorter(uses).static_order())
        except CycleError as error:
            cycle = error.args[1][::-1]
            raise mistake(
                self.declared[cycle[0]].line,
                f"{written(cycle[0])} depends on itself, through the cycle "
                f"{' → '.join(map(written, cycle[:8]))}. Give one of these a prior or a definition that "
                "does not use the others.",
            ) from None

    def distribution(self, statement: Statement) -> tuple[Family, tuple[Node, ...]]:
        call = statement.right
        if not (isinstance(call, Name) and call.op == "call"):
            raise self.error(
                "the right of ~ must be one distribution with its brackets, such as normal(0, 1) or flat(). "
                "A regression is written y ~ normal(a + b*x, sigma)."
            )
        return family_of(call, self.line), tuple(map(self.tree, call.args))

    def add_variable(self, name: str) -> None:
        statement = self.declared[name]
        self.line, left, target = statement.line, statement.left, subject(statement)
        assert target
        family = None
        if statement.relation == "~":
            family, args = self.distribution(statement)
            if family.support == "count":
                raise self.error(
                    f"{written(name)} is not a column of the table, so it would be a discrete parameter, "
                    f"which cannot be sampled here. Use {family.name} for observed counts "
                    f"only.{self.binding.column_hint(name)}"
                )
        else:
            args = (self.tree(statement.right),)
            if left is not target and isinstance(left, Name):
                args = (self.noted(Node(INVERSE_LINKS[left.text], args)),)
        groups = self.groups_of(target.index) if target.index else None
        variable = Variable(
            name, self.line, self.model.statements.index(statement), family, args, target.index, groups
        )
        if family or groups:
            self.check_constant_in_groups(variable)
        self.model.variables[name] = variable
        count = sum(v.size for v in self.model.parameters)
        if count > MAX_PARAMETERS or sum(v.size for v in self.model.variables.values()) > _MAX_ELEMENTS:
            raise self.error(
                f"{written(name)} has {variable.size:,} elements, which takes the model past the limit of "
                f"{MAX_PARAMETERS:,} parameters, or {_MAX_ELEMENTS:,} with defined names. Use fewer groups."
            )

    def check_constant_in_groups(self, variable: Variable) -> None:
        name = written(variable.name)
        for key in sorted(self.model.needs_of(*variable.args).by_row):
            source = (
                f"{written(key[1])}[{shown(', '.join(key[2]))}]" if key[0] == "variable" else written(key[1])
            )
            if not variable.groups:
                raise self.error(
                    f"{name} is not a column of the table, so it is one parameter, but its prior uses "
                    f"{source}, which has a value in each row.{self.binding.column_hint(variable.name)} "
                    f"For a parameter in each group, write {name}[group]."
                )
            values = self.binding.by_row[key]
            for row in np.flatnonzero(values != values[variable.rows][variable.groups.codes])[:1]:
                raise self.error(
                    f"{shown(variable.names[variable.groups.codes[row]])} is one number, but {source} "
                    f"differs within its group, first in {self.columns.row_name(row)}. Move {source} to the "
                    "line of the observed column, or give different groups different labels."
                )

    def add_observation(self, statement: Statement) -> None:
        self.line = statement.line
        left, target = self.tree(statement.left), subject(statement)
        if unknown := self.model.needs[left].parameters:
            earlier = self.declared.get(target.text) if target else None
            if target and earlier and earlier.relation == "=":
                raise self.error(
                    f"{written(target.text)} is defined on line {earlier.line}, so it cannot have a prior "
                    "too. Keep one of the two."
                )
            raise self.error(
                f"the left of ~ must be data or a parameter's bare name, but it is a formula in "
                f"{written(min(unknown))}. Give the prior to a new name, and define the old one from it "
                "with =."
            )
        family, args = self.distribution(statement)
        name = shown(target.text) if target else f"the data of line {self.line}"
        if target and target is not statement.left and isinstance(statement.left, Name):
            name = f"{statement.left.text}({name})"
        size = self.model.size_of(left, *args)
        self.model.observations.append(Observation(name, self.line, left, family, args, size))
