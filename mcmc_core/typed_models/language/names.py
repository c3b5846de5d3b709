"""Decide what each line declares: a parameter, a definition or an observed column."""

from contextlib import suppress
from graphlib import CycleError, TopologicalSorter

import numpy as np

from mcmc_core.base import Indices
from mcmc_core.expressions.distributions import Family
from mcmc_core.expressions.tree import Node
from mcmc_core.typed_models.language.binding import GAPS, Binding
from mcmc_core.typed_models.language.checks import known
from mcmc_core.typed_models.language.columns import Columns, Groups
from mcmc_core.typed_models.language.functions import INVERSE_LINKS, distribution_of, is_called, written
from mcmc_core.typed_models.language.model import MAX_PARAMETERS, Model, Needs, Observation, Variable
from mcmc_core.typed_models.language.parser import parse
from mcmc_core.typed_models.language.references import CONSTANTS, References
from mcmc_core.typed_models.language.statements import (
    implied_constraints,
    modelled_columns,
    names_in,
    names_used,
    subject,
    written_out,
)
from mcmc_core.typed_models.language.syntax import (
    ORDERS,
    Name,
    Statement,
    TypedColumn,
    mistake,
    on_line,
    shown,
)
from mcmc_core.typed_models.language.terms import add_constraint, add_term

_MAX_ELEMENTS = 2 * MAX_PARAMETERS  # with defined names and predictions


def resolve(text: str, columns: Columns) -> Model:
    statements = parse(text)
    binding = Binding(columns, _typed_columns(statements, columns), modelled_columns(statements))
    model = Model(text, statements, binding, binding)
    resolver = _Resolver(model)
    resolver.check_priors_of_columns()
    resolver.check_priors_of_formulas()
    for name in resolver.order():
        resolver.add_variable(name)
    for statement in resolver.observed:
        resolver.add_observation(statement)
    model.observations.sort(key=lambda observation: observation.line)
    for statement in resolver.constraints:
        add_constraint(resolver, statement)
    for statement in statements:
        resolver.line = statement.line
        if statement.relation == "+=":
            add_term(resolver, statement)
        elif statement.left.op == "pair":
            model.pairs.append((statement.line, tuple(map(resolver.tree, statement.right.args))))
    model.predictions = _predictions(model)
    _check_size(model)
    return model


def _typed_columns(statements: list[Statement], table: Columns) -> Columns:
    typed: dict[str, object] = {}
    for statement in statements:
        if isinstance(statement.right, TypedColumn) and (name := subject(statement)):
            if name.text in (*typed, *table.names):
                raise mistake(statement.line, f"{written(name.text)} is already a column. Choose a new name.")
            typed[name.text] = statement.right.cells
    return Columns(typed, as_written=True)


def _predictions(model: Model) -> frozenset[str]:
    """Unknowns on which nothing observed depends. A continuous one is sampled if all that it uses is."""
    roots = [arg for line in model.observations for arg in line.args] + [term.formula for term in model.terms]
    needed = set(model.needs_of(*roots).parameters)
    for unknown in reversed(model.unknowns):
        if unknown.name in needed or unknown.is_constrained:
            needed |= {
                unknown.name,
                *model.needs_of(*unknown.args, *unknown.above, *unknown.below).parameters,
            }
    found: set[str] = set()
    for unknown in (v for v in model.unknowns if v.name not in needed):
        follows = model.discrete_in(*unknown.args) or found & model.needs_of(*unknown.args).parameters
        if unknown.is_discrete or unknown.gaps is not None or follows:
            found.add(unknown.name)
    return frozenset(found)


def _check_size(model: Model) -> None:
    """Labels do not count, as the sampler never sees them."""
    parameters, sampled, elements = set(model.parameters), 0, 0
    for variable in model.variables.values():
        sampled += variable.size * (variable in parameters)
        is_label = variable.is_discrete if variable.family else model.discrete_in(*variable.args)
        elements += 0 if is_label and variable.name not in model.predictions else variable.size
        if sampled > MAX_PARAMETERS or elements > _MAX_ELEMENTS:
            advice = "Use fewer groups" if variable.gaps is None else "Leave out rows with a gap"
            raise mistake(
                variable.line,
                f"{written(variable.name)} has {variable.size:,} elements, which takes the model past the "
                f"limit of {MAX_PARAMETERS:,} parameters, or {_MAX_ELEMENTS:,} with defined names. {advice}.",
            )


def _only_censors(used: str, name: str, statement: Statement) -> bool:
    """As y does in y ~ left_censored(normal(m, s), y <= 0), where its gaps do not depend on themselves."""
    call = statement.right
    while call.args and (is_called(call, "left_censored") or is_called(call, "right_censored")):
        call = call.args[0]
    return used == name and name not in names_used(call)


class _Resolver(References):
    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.observed: list[Statement] = []
        self.statements = [s for s in written_out(model.statements) if not isinstance(s.right, TypedColumn)]
        self.constraints = [s for s in self.statements if s.relation in ORDERS]
        self.constraints += implied_constraints(self.statements)
        for relation in "=~":
            for statement in (s for s in self.statements if s.relation == relation):
                self.declare(statement)

    def declare(self, statement: Statement) -> None:
        self.line, name, left = statement.line, subject(statement), statement.left
        earlier = self.declared.get(name.text) if name else None
        if statement.relation == "=":
            if not name or (isinstance(left, Name) and left is not name and left.text not in INVERSE_LINKS):
                raise self.error("the left of = must be a name, alone or inside logit(), log() or probit().")
            if name.text in self.binding.names:
                raise self.error(
                    f"{written(name.text)} is a column, so = cannot define it. Choose a new name, or use ~ "
                    "to give the column a distribution."
                )
        elif (
            name is not left
            or not name
            or name.text in self.binding.names
            or (earlier and earlier.relation == "=")
        ):
            if name and self.has_gaps(name.text):  # which are unknowns, and so have a place in the order
                self.declared[name.text] = statement
            else:
                self.observed.append(statement)
            return
        if earlier:
            raise self.error(
                f"{written(name.text)} is already given on line {earlier.line}. Keep one of the two."
            )
        self.declared[name.text] = statement

    def has_gaps(self, name: str) -> bool:
        with on_line(self.line):
            return (
                name in self.binding.modelled
                and name in self.binding.names
                and bool(self.binding.gaps(name).any())
            )

    def check_priors_of_columns(self) -> None:
        """A parameter named like a column. Found later, it would be blamed on a line that uses it."""
        used = names_in(*(statement.right for statement in self.model.statements))
        for statement in (s for s in self.observed if not names_in(s.right)):
            self.line, name = statement.line, subject(statement)
            if name and name.text in used and name.text in self.binding.names:
                self.distribution(statement)
                raise self.error(
                    f"{written(name.text)} is data, as a column has that name, so it cannot have a prior. "
                    "Give the parameter another name, or remove this line."
                )

    def check_priors_of_formulas(self) -> None:
        """Such as log(sigma) ~ flat(). Found later, it would be blamed on a line that uses sigma."""
        used = names_in(*(statement.right for statement in self.statements))
        given = {*self.declared, *self.binding.names, *CONSTANTS}
        for statement in self.observed:
            self.line, left = statement.line, statement.left
            for name in (written(name) for name in names_in(left) if name in used and name not in given):
                link = left.text if isinstance(left, Name) and subject(statement) else None
                steps = f"u ~ ..., and on another line {link}({name}) = u"
                if link not in INVERSE_LINKS:
                    steps = f"u ~ ..., and on another line {name} = a formula in u"
                raise self.error(
                    f"{name} is not a column, and a prior needs a bare name on the left of ~. Give the "
                    f"prior to a new name, and define {name} from it: {steps}."
                )

    def order(self) -> list[str]:
        """Each name after those that it uses. If it can, the larger side of a constraint comes later too."""
        uses = {
            name: [n for n in names_used(s.right) if n in self.declared and not _only_censors(n, name, s)]
            for name, s in self.declared.items()
        }
        larger = {name: list(used) for name, used in uses.items()}
        for statement in self.constraints:
            low, high = (statement.left, statement.right)[:: 1 if "<" in statement.relation else -1]
            if isinstance(high, Name) and high.text in uses:
                larger[high.text] += [name for name in names_used(low) if name in uses]
        with suppress(CycleError):
            return list(TopologicalSorter(larger).static_order())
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
        family, args = distribution_of(statement.right, self.line)
        return family, tuple(map(self.tree, args))

    def add_variable(self, name: str) -> None:
        statement = self.declared[name]
        if name in self.binding.names:
            self.add_gaps(self.add_observation(statement), statement)
            return
        self.line, left, target = statement.line, statement.left, subject(statement)
        assert target
        family = None
        if statement.relation == "~":
            family, args = self.distribution(statement)
            if family.is_censored:
                raise self.error(
                    f"only data can be censored, and {written(name)} is not a column."
                    f"{self.binding.column_hint(name)} To limit a parameter, use truncated."
                )
        else:
            args = (self.tree(statement.right),)
            if left is not target and isinstance(left, Name):
                args = (self.noted(Node(INVERSE_LINKS[left.text], args)),)
        groups = self.groups_of(target.index) if target.index else None
        leaf, position = Name("variable", text=name, index=target.index), self.statements.index(statement)
        variable = Variable(name, self.line, position, family, args, leaf, target.index, groups)
        self.keep(variable)
        if family or groups:
            self.check_constant_in_groups(variable)

    def add_gaps(self, line: Observation, statement: Statement) -> None:
        family, args, target = line.family, line.args, subject(statement)
        assert target
        gaps = np.flatnonzero(self.binding.gaps(target.text))
        while family.is_censored and family.base:  # what is missing is the value itself
            self.check_not_censored(target.text, gaps, args[-1], line.size)
            family, args = family.base, args[:-1]
        if family.is_flat:
            raise self.error(f"{shown(line.name)} has gaps, which {family.name}() says nothing about.")
        groups = Groups(
            tuple(self.binding.row_name(row, line.size) for row in gaps.tolist()), np.arange(len(gaps))
        )
        name = target.text if target is statement.left else line.name
        leaf, position = Name("variable", text=name, index=GAPS), self.statements.index(statement)
        self.keep(
            Variable(name, self.line, position, family, args, leaf, ("row",), groups, gaps),
            is_used=name == target.text,
        )

    def check_not_censored(self, name: str, gaps: Indices, condition: Node, size: int) -> None:
        """BUGS marks a censored value as NA. Taken for a gap, it would bias the fit towards short times."""
        is_censored = known(self.model, condition, gaps)
        if is_censored is None or ("column", name, ()) in self.model.needs[condition].by_row:
            return
        for row in gaps[is_censored == 1][:1].tolist():
            raise self.error(
                f"{written(name)} is censored in {self.binding.row_name(row, size)}, but has no value there. "
                "Enter the limit at which it was censored. If that is not known, leave the row out."
            )

    def keep(self, variable: Variable, *, is_used: bool = True) -> None:
        self.model.variables[variable.name] = variable
        itself = frozenset([variable.name])
        if variable.groups and is_used:
            self.by_row(variable.left, variable.groups, itself)
            self.check_lengths(variable.left, *variable.args)
        else:
            self.noted(variable.left, Needs(parameters=itself))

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
                    f"differs within its group, first in {self.binding.row_name(row, len(values))}. Move "
                    f"{source} to the line of the observed column, or give different groups different labels."
                )

    def add_observation(self, statement: Statement) -> Observation:
        self.line = statement.line
        left, target = self.tree(statement.left, as_data=True), subject(statement)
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
        self.check_lengths(left, *args)
        size = self.model.size_of(left, *args)
        line = Observation(name, self.line, left, family, args, size, self.rows_with_values(left, size))
        self.model.observations.append(line)
        return line
