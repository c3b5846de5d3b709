"""A model whose names are all understood: what is data, what is a parameter, and what is defined."""

from dataclasses import dataclass, field

import numpy as np

from mcmc_core.base import Indices
from mcmc_core.expressions.distributions import Family
from mcmc_core.expressions.tree import Node
from mcmc_core.typed_models.language.binding import Binding, Key
from mcmc_core.typed_models.language.columns import Columns, Groups
from mcmc_core.typed_models.language.syntax import Name, Statement

MAX_PARAMETERS = 2000


def key_of(leaf: Name) -> Key:
    return leaf.op, leaf.text, leaf.index


@dataclass(frozen=True)
class Needs:
    """What an expression depends on: things that differ by row, and parameters."""

    by_row: frozenset[Key] = frozenset()
    parameters: frozenset[str] = frozenset()


@dataclass(frozen=True, eq=False)
class Variable:
    """A parameter, with its prior `family` and `args`; or a defined name, whose one arg is its formula.

    With an `index` it has one element for each of the `groups` in those columns.
    """

    name: str
    line: int
    position: int  # of its statement in the text
    family: Family | None
    args: tuple[Node, ...]
    index: tuple[str, ...] = ()
    groups: Groups | None = None

    @property
    def size(self) -> int:
        return len(self.groups.labels) if self.groups else 1

    @property
    def names(self) -> list[str]:
        return [f"{self.name}[{label}]" for label in self.groups.labels] if self.groups else [self.name]

    @property
    def rows(self) -> Indices:
        """A row of each group. Its arguments are the same in all of a group's rows."""
        return np.unique(self.groups.codes, return_index=True)[1] if self.groups else np.zeros(1, np.intp)


@dataclass(frozen=True, eq=False)
class Observation:
    """`left ~ family(args)`, where `left` holds data alone. It has `size` 1 if no part differs by row."""

    name: str
    line: int
    left: Node
    family: Family
    args: tuple[Node, ...]
    size: int


@dataclass(eq=False)
class Model:
    """`variables` come after all that they depend on. The leaves of their trees are numbers and:

    - "column": a column of numbers;
    - "indicator": 1 where the column `text` holds the label `index[0]`;
    - "variable": a parameter, or a name defined by group, looked up by the columns in `index` if any;
    - "element": such a variable's element with the label `index[0]`.

    A "defined" node has a definition without an index as its one argument.

    The leaves' values in each row are in `binding`. `group_binding` is that of the table which gave the
    variables their groups, and which their arguments read. They differ once the model is bound to other rows.
    """

    text: str
    statements: list[Statement]
    binding: Binding
    group_binding: Binding
    variables: dict[str, Variable] = field(default_factory=dict)
    observations: list[Observation] = field(default_factory=list)
    needs: dict[Node, Needs] = field(default_factory=dict)

    @property
    def columns(self) -> Columns:
        return self.binding.columns

    @property
    def rows(self) -> int:
        return self.binding.rows

    @property
    def parameters(self) -> list[Variable]:
        return [variable for variable in self.variables.values() if variable.family]

    @property
    def reported(self) -> list[Variable]:
        """The parameters, and then the names defined from parameters alone, in the order of the text."""
        derived = [
            variable
            for variable in self.variables.values()
            if not variable.family
            and self.needs[variable.args[0]].parameters
            and (variable.groups or not self.needs[variable.args[0]].by_row)
        ]
        return sorted([*self.parameters, *derived], key=lambda v: (not v.family, v.size > 1, v.position))

    @property
    def names(self) -> list[str]:
        return [name for variable in self.reported for name in variable.names]

    def needs_of(self, *nodes: Node) -> Needs:
        each = [self.needs[node] for node in nodes]
        return Needs(
            frozenset().union(*(needs.by_row for needs in each)),
            frozenset().union(*(needs.parameters for needs in each)),
        )

    def size_of(self, *nodes: Node) -> int:
        return self.rows if self.needs_of(*nodes).by_row else 1

    def is_hierarchical(self, parameter: Variable) -> bool:
        return bool(self.needs_of(*parameter.args).parameters)
