"""A model whose names are all understood: what is data, what is a parameter, and what is defined."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mcmc_core.base import Array, Flags, Indices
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

    With an `index` it has one element for each of the `groups` in those columns. The unknowns in a column's
    gaps are a variable too, with one element for each of the rows `gaps`.
    """

    name: str
    line: int
    position: int  # of its statement in the text
    family: Family | None
    args: tuple[Node, ...]
    left: Name  # a leaf that stands for it
    index: tuple[str, ...] = ()
    groups: Groups | None = None
    gaps: Indices | None = None
    above: tuple[Node, ...] = ()  # constraints that are simple bounds, which do not renormalise its prior
    below: tuple[Node, ...] = ()

    @property
    def is_discrete(self) -> bool:
        return bool(self.family and self.family.is_discrete)

    @property
    def is_constrained(self) -> bool:
        return bool(self.above or self.below)

    @property
    def size(self) -> int:
        return len(self.groups.labels) if self.groups else 1

    @property
    def names(self) -> list[str]:
        return [f"{self.name}[{label}]" for label in self.groups.labels] if self.groups else [self.name]

    @cached_property
    def rows(self) -> Indices:
        """A row of each group. Its arguments are the same in all of a group's rows."""
        if self.gaps is not None:
            return self.gaps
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
    rows: Indices  # those that have no gap


@dataclass(frozen=True, eq=False)
class Term:
    """`target += formula` in each of these `rows`, or a constraint, whose formula is 1 where it holds."""

    line: int
    formula: Node
    rows: Indices
    is_constraint: bool = False
    reads_data: bool = False


Line = Variable | Observation | Term  # each is a factor of the joint density


class Layout(NamedTuple):
    """A line inside a sum has a cell for each combination of values and each row. Many cells are alike.

    `kinds`, `(combination, row)`, gives each its kind. For each kind there is one of its `rows`, and the
    value of each part of the line that holds a discrete unknown and no continuous one.
    """

    kinds: Indices
    rows: Indices
    parts: dict[Node, Array]


@dataclass(frozen=True, eq=False)
class Sum:
    """Discrete `unknowns` that are summed out together, over every combination of their `values`.

    Each of `size` groups has a sum of its own, and `codes` gives each row's group (None for single unknowns).
    What is summed is the product of the group's share of `lines`, and of the `inner` sums.
    """

    unknowns: tuple[Variable, ...]
    values: tuple[Array, ...]
    codes: Indices | None
    size: int
    allowed: Flags  # `(combination, group)`: all, but where a row has no gap or an unknown is held fixed
    lines: dict[Line, Layout]
    inner: tuple["Sum", ...]

    @property
    def combinations(self) -> int:
        return math.prod(map(len, self.values))

    def groups_of(self, rows: Indices) -> Indices:
        return np.zeros_like(rows) if self.codes is None else self.codes[rows]

    def with_inner(self) -> list["Sum"]:
        """Itself and all the sums inside it, each before those that it holds."""
        return [self, *(each for inner in self.inner for each in inner.with_inner())]


def nodes_of(line: Line) -> tuple[Node, ...]:
    return (line.formula,) if isinstance(line, Term) else (line.left, *line.args)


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
    terms: list[Term] = field(default_factory=list)
    pairs: list[tuple[int, tuple[Node, ...]]] = field(default_factory=list)  # each bivariate's line and args
    needs: dict[Node, Needs] = field(default_factory=dict)
    predictions: frozenset[str] = frozenset()  # unknowns on which no data depend, and which need no sampler
    sums: list[Sum] = field(default_factory=list)

    @property
    def columns(self) -> Columns:
        return self.binding.columns

    @property
    def rows(self) -> int:
        return self.binding.rows

    @property
    def unknowns(self) -> list[Variable]:
        return [variable for variable in self.variables.values() if variable.family]

    @property
    def parameters(self) -> list[Variable]:
        """The unknowns that the sampler moves."""
        return [v for v in self.unknowns if not v.is_discrete and v.name not in self.predictions]

    @property
    def reported(self) -> list[Variable]:
        """The parameters, and then the names defined from them alone, in the order of the text."""
        return [variable for variable in self._results() if not self._is_drawn(variable)]

    @property
    def drawn(self) -> list[Variable]:
        """What is drawn after sampling: discrete unknowns, predictions, and the names defined from them."""
        return [variable for variable in self._results() if self._is_drawn(variable)]

    def _results(self) -> list[Variable]:
        derived = [
            variable
            for variable in self.variables.values()
            if not variable.family
            and self.needs[variable.args[0]].parameters
            and (variable.groups or not self.needs[variable.args[0]].by_row)
        ]
        return sorted([*self.unknowns, *derived], key=lambda v: (not v.family, v.size > 1, v.position))

    def _is_drawn(self, variable: Variable) -> bool:
        names = [variable.name] if variable.family else self.needs[variable.args[0]].parameters
        return any(name in self.predictions or self.variables[name].is_discrete for name in names)

    @property
    def has_data(self) -> bool:
        return bool(self.observations) or any(term.reads_data for term in self.terms)

    @property
    def is_normalised(self) -> bool:
        """Whether the product of its lines integrates to 1, if its priors are proper."""
        return not self.terms and not any(variable.is_constrained for variable in self.unknowns)

    @property
    def all_sums(self) -> list[Sum]:
        return [each for outermost in self.sums for each in outermost.with_inner()]

    @property
    def summed_values(self) -> dict[str, Array]:
        """Those over which each discrete unknown is summed."""
        return {v.name: x for each in self.all_sums for v, x in zip(each.unknowns, each.values, strict=True)}

    def is_summed(self, line: Line) -> bool:
        return any(line in each.lines for each in self.all_sums)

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
        return max((len(self.binding.by_row[key]) for key in self.needs_of(*nodes).by_row), default=1)

    def discrete_in(self, *nodes: Node) -> frozenset[str]:
        return frozenset(
            name for name in self.needs_of(*nodes).parameters if self.variables[name].is_discrete
        )

    def continuous_in(self, *nodes: Node) -> frozenset[str]:
        return self.needs_of(*nodes).parameters - self.discrete_in(*nodes)

    def binding_of(self, line: Line) -> Binding:
        return self.group_binding if isinstance(line, Variable) else self.binding

    def is_hierarchical(self, parameter: Variable) -> bool:
        return bool(self.needs_of(*parameter.args).parameters)
