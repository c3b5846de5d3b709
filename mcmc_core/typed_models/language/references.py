"""Find what each name in a formula stands for, and say what to do when it stands for nothing."""

import math

import numpy as np

from mcmc_core.base import Indices, InputError
from mcmc_core.base.wording import first_few
from mcmc_core.expressions.functions import COMPARISONS
from mcmc_core.expressions.tree import Node, fold, number, walk
from mcmc_core.typed_models.language.binding import GAPS, LOOP_INDICES
from mcmc_core.typed_models.language.checks import bounds_of, known
from mcmc_core.typed_models.language.columns import Groups
from mcmc_core.typed_models.language.expressions import Evaluator
from mcmc_core.typed_models.language.functions import STATISTICS, function_of, nearest, written
from mcmc_core.typed_models.language.model import Model, Needs, key_of
from mcmc_core.typed_models.language.statements import in_statistics
from mcmc_core.typed_models.language.syntax import Name, Statement, mistake, on_line, shown

CONSTANTS = {"pi": math.pi, "π": math.pi, "inf": math.inf, "Inf": math.inf}
_PARTIAL = ("log", "log1p", "log2", "log10", "sqrt", "logit", "asin", "acos", "/")  # not defined everywhere
_QUOTED = 'quoted text can only be compared with a column, as in (sex == "F"). Quote a name in backticks.'


class References:
    """Rewrites formulas into the leaves that `Model` describes, reading columns as they are needed."""

    def __init__(self, model: Model) -> None:
        self.model, self.binding = model, model.binding
        self.declared: dict[str, Statement] = {}
        self.line = 0  # of the statement in hand

    def error(self, message: str) -> InputError:
        return mistake(self.line, message)

    def tree(self, root: Node, *, as_data: bool = False) -> Node:
        """`as_data`: a column stands for its own values alone, and not for the unknowns in its gaps."""

        def rule(node: Node, args: list[Node]) -> Node:
            if node.op in ("==", "!=") and any(arg.op == "text" for arg in node.args):
                return self.indicator(node)
            if node.op == "text" or (isinstance(node, Name) and node in compared):
                return node
            if any(arg.op == "text" for arg in args):
                raise self.error(_QUOTED)
            if node.op in ("==", "!="):
                self.check_can_be_equal(*sorted(args, key=lambda arg: arg.op == "number"))
            if not isinstance(node, Name):
                return self.noted(Node(node.op, tuple(args), node.value))
            if node.op != "name":
                return self.call(function_of(node, self.line), args)
            found = self.name(node)
            return self.with_gaps_filled(found) if not as_data and node not in summarised else found

        summarised = in_statistics(root)
        comparisons = [n for n in walk(root) if n.op in ("==", "!=") and any(a.op == "text" for a in n.args)]
        compared = {arg for node in comparisons for arg in node.args}
        if root.op == "text":
            raise self.error(_QUOTED)
        self.check_lengths(result := fold(root, rule))
        return result

    def check_lengths(self, *nodes: Node) -> None:
        lengths = {
            len(self.binding.by_row[key]): key[1] for key in sorted(self.model.needs_of(*nodes).by_row)
        }
        if len(lengths) > 1:
            (one, first), (other, second), *_ = lengths.items()
            raise self.error(
                f"{written(first)} has {one:,} values and {written(second)} has {other:,}. The columns of "
                "one line must have the same length."
            )

    def with_gaps_filled(self, node: Node) -> Node:
        unknowns = (
            self.model.variables.get(node.text) if isinstance(node, Name) and node.op == "column" else None
        )
        if not unknowns:
            return node
        return self.chosen(
            self.by_row(Name("indicator", text=unknowns.name, index=GAPS)), unknowns.left, node
        )

    def chosen(self, condition: Node, first: Node, second: Node) -> Node:
        """The first where the condition is 1, and the second where it is 0."""
        otherwise = self.noted(Node("-", (self.noted(number(1)), condition)))
        parts = Node("*", (first, condition)), Node("*", (second, otherwise))
        return self.noted(Node("+", tuple(map(self.noted, parts))))

    def noted(self, node: Node, needs: Needs | None = None) -> Node:
        self.model.needs[node] = needs or self.model.needs_of(*node.args)
        return node

    def by_row(
        self, leaf: Name, elements: Groups | None = None, parameters: frozenset[str] = frozenset()
    ) -> Node:
        with on_line(self.line):
            self.binding.read(key_of(leaf), elements)
        return self.noted(leaf, Needs(frozenset([key_of(leaf)]), parameters))

    def call(self, function: str, args: list[Node]) -> Node:
        if function == "gamma" and function in self.declared:
            raise self.error(
                "gamma(...) is the gamma function, but gamma is also a name in this model. To multiply, "
                "write gamma*(...). For the function, rename the other."
            )
        if function == "ifelse":
            condition = args[0]
            if condition.op not in COMPARISONS:
                self.check_can_be_zero(condition)
                condition = self.noted(Node("!=", (condition, self.noted(number(0)))))
            self.check_guards_nothing(condition, *args[1:])
            return self.chosen(condition, *args[1:])
        if function not in STATISTICS or len(args) > 1:
            return self.noted(Node(function, tuple(args)))
        needs = self.model.needs[args[0]]
        if needs.parameters or self.model.size_of(args[0]) < 2:
            raise self.error(
                f"{function}() takes a column with several rows, as in x - mean(x), and no parameter."
            )
        values = Evaluator(self.model, {}).value(args[0], self.rows_with_values(args[0])).array
        with np.errstate(all="ignore"):
            return self.noted(number(float(STATISTICS[function](values))))

    def check_can_be_equal(self, label: Node, other: Node) -> None:
        """Labels from 0 and labels from 1 are easily mixed up, and a part of the model then goes unused."""
        unknown = self.model.variables.get(label.text) if isinstance(label, Name) and not label.args else None
        if not (unknown and unknown.is_discrete and label.op != "column" and other.op == "number"):
            return
        low, high = bounds_of(self.model, unknown.name)
        if not low.min() <= other.value <= high.max():
            name = written(unknown.name)
            raise self.error(
                f"{name} is never {other.value:g}, as line {unknown.line} gives it values from "
                f"{low.min():g} to {high.max():g}. Compare it with one of those, using ==."
            )

    def check_can_be_zero(self, condition: Node) -> None:
        self.check_can_be_equal(condition, number(0))
        values = known(self.model, condition, np.arange(self.model.size_of(condition)))
        if values is not None and values.all() and np.ptp(values):
            raise self.error(
                "the condition of ifelse is never 0, so its second value would never be chosen. Write a "
                f"comparison, as in ifelse(x == {values[0]:g}, a, b)."
            )

    def check_guards_nothing(self, condition: Node, *branches: Node) -> None:
        """Where a branch has no value, the density would silently be 0, even if the other is chosen."""
        for node in walk(*branches):
            if node.value == math.inf:
                raise self.error("the values of ifelse must be finite. For inf, write a number such as 1e9.")
            is_root = node.op == "^" and not (node.args[1].value or 0.5).is_integer()
            if node.op in _PARTIAL or is_root:
                operand = node.args[node.op == "/"]
                shared = self.model.needs[operand].parameters & self.model.needs[condition].parameters
                if shared and operand.op not in ("max", "exp"):
                    raise self.error(
                        f"ifelse works out both of its values, so {node.op} needs a valid argument whatever "
                        f"{written(min(shared))} is. Keep that argument in range with max, as in log(max(t - "
                        "k, 1e-9))."
                    )

    def rows_with_values(self, data: Node, size: int = 1) -> Indices:
        """Those in which no column of a formula has a gap."""
        self.check_lengths(data)
        gaps = np.zeros(max(size, self.model.size_of(data)), dtype=bool)
        for op, name, _ in self.model.needs[data].by_row:
            if op == "column":
                gaps |= self.binding.gaps(name)
        return np.flatnonzero(~gaps)

    def indicator(self, comparison: Node) -> Node:
        column, label = sorted(comparison.args, key=lambda arg: arg.op == "text")
        if not (isinstance(column, Name) and column.op == "name" and isinstance(label, Name)) or column.index:
            raise self.error(_QUOTED)
        groups = self.groups_of((column.text,))
        if label.text not in groups.labels:
            held = ", ".join(map(shown, groups.labels[:6]))
            raise self.error(
                f'{written(column.text)} is never "{shown(label.text)}". Its values include {held}.'
            )
        node = self.by_row(Name("indicator", text=column.text, index=(label.text,)))
        return node if comparison.op == "==" else self.noted(Node("-", (self.noted(number(1)), node)))

    def name(self, node: Name) -> Node:
        name, variable = written(node.text), self.model.variables.get(node.text)
        if node.text in self.binding.names:
            if node.index:
                raise self.error(
                    f"{name} is a column, and each line holds for every row. Write it without [ ]."
                )
            return self.by_row(Name("column", text=node.text))
        if variable is None:
            if node.text in CONSTANTS:
                return self.noted(number(CONSTANTS[node.text]))
            raise self.unknown(node)
        if bool(node.index) != bool(variable.index):
            form = (
                f"{name}[{shown(', '.join(variable.index))}]" if variable.index else f"{name} with no index"
            )
            raise self.error(f"line {variable.line} gives {form}. Write it the same way on both lines.")
        # One that holds a label is worked out anew for each value that the label may take.
        if (
            not variable.family
            and node.index == variable.index
            and (not node.index or self.model.discrete_in(*variable.args))
        ):
            return self.noted(Name("defined", variable.args, text=node.text))
        parameters = (
            frozenset([node.text]) if variable.family else self.model.needs_of(*variable.args).parameters
        )
        leaf = Name("variable", text=node.text, index=node.index)
        if not variable.groups:
            return self.noted(leaf, Needs(parameters=parameters))
        label = ",".join(node.index)
        if not all(map(self.binding.has, node.index)):
            if label in variable.groups.labels:
                element = Name("element", text=node.text, index=(label,))
                return self.noted(element, Needs(parameters=parameters))
            if not any(part in LOOP_INDICES or part in self.binding.names for part in node.index):
                close = nearest(label, self.binding.names)
                raise self.error(
                    f"{name} has no group {shown(label)}; its groups are "
                    f"{first_few(variable.groups.labels, shown, 12)}."
                    + (f" Did you mean the column {written(close)}?" if close else "")
                )
        return self.by_row(leaf, variable.groups, parameters)

    def groups_of(self, index: tuple[str, ...]) -> Groups:
        with on_line(self.line):
            return self.binding.groups(index)

    def unknown(self, node: Name) -> InputError:
        name = written(node.text)
        names = dict.fromkeys([*self.declared, *self.binding.names])
        close = nearest(node.text, names)
        guess = f" Did you mean {written(close)}?" if close else self.binding.column_hint(node.text)
        for first in (first for first in names if node.text.startswith(first)):
            if (second := node.text.removeprefix(first)) in names:
                guess = f" Did you mean {written(first)}*{written(second)}?"
        if node.text == "row":
            guess = " To compute with the rows' numbers, type them as a column, as in t = [1:50]."
        if node.text == "e":
            guess = " For a power of e, write exp(x)."
        if not self.line:  # a statistic of a fitted model, where no prior can be added
            return self.error(f"{name} is neither a column nor a name in the model.{guess}")
        if chooser := next((part for part in node.index if part in self.declared), None):
            return self.error(
                f"square brackets hold a column, not the unknown {written(chooser)}. To choose by it, write "
                f"ifelse({written(chooser)} == 1, {name}1, {name}2)."
            )
        left = f"{name}[{shown(', '.join(node.index))}]" if node.index else name
        return self.error(
            f"{name} is unknown: it is not a column, and has no prior or definition.{guess} If {name} is a "
            f"parameter, give it a prior, such as {left} ~ normal(0, 10), or {left} ~ half_normal(10) if it "
            "is positive."
        )
