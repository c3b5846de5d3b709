"""What the Stan and PyMC exports share: safe identifiers, the data that they need, and printed formulas."""

import math
import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from functools import reduce
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from mcmc_core.base import Array, Indices
from mcmc_core.expressions.distributions import SUPPORTS, Family, Support
from mcmc_core.expressions.distributions.supports import WHOLE
from mcmc_core.expressions.graph import value
from mcmc_core.expressions.tree import Node, fold, number, walk
from mcmc_core.formulas.tokens import GREEK
from mcmc_core.typed_models.fitting.export_hints import ExportHints
from mcmc_core.typed_models.language import Model
from mcmc_core.typed_models.language.binding import GAPS
from mcmc_core.typed_models.language.expressions import Evaluator
from mcmc_core.typed_models.language.model import Observation, Variable, key_of
from mcmc_core.typed_models.language.syntax import Name

# How tightly a printed formula holds together.
SUM, PRODUCT, ATOM = range(3)
Piece = tuple[str, int]
Form = Literal["as written", "non-centred", "share"]  # a share of the way between a uniform's limits
# A mean or a chance at its limit, and a value beside it that gives the same density to 15 digits.
_JUST_INSIDE = {0.0: ("max", "1e-300"), 1.0: ("min", "1.0 - 1e-15")}


class Translator(ABC):
    """A formula is printed for all rows, or with a `group` for one row of each of that variable's groups.

    Of the user's text only ASCII letters and digits reach the code. `data` fills as formulas are printed.
    """

    reserved: re.Pattern[str]
    first_index: int
    infinity: str

    def __init__(self, model: Model, hints: ExportHints) -> None:
        self.model, self.hints = model, hints
        self.starts: dict[str, Any] = {}  # by the identifier of what is sampled
        self._evaluator = Evaluator(model, {name: value(point) for name, point in hints.start.items()})
        self.data: dict[str, NDArray[Any]] = {}
        self.sizes: dict[str, int] = {}
        self._identifiers: dict[Hashable, str] = {}
        for name in (*model.variables, *model.binding.used_columns):
            self.identifier(name)

    def identifier(self, text: str, purpose: Hashable = None) -> str:
        """The same text and purpose always give the same identifier, and nothing else gives it."""
        if (text, purpose) not in self._identifiers:
            plain = unicodedata.normalize("NFKD", "".join(GREEK.get(letter, letter) for letter in text))
            name = re.sub(r"[^A-Za-z0-9]+", "_", plain.encode("ascii", "ignore").decode()).strip("_")[:60]
            name = name if name[:1].isalpha() else f"x{name}"
            stem, count = name, 1
            while self.reserved.fullmatch(name) or name in self._identifiers.values():
                name, count = f"{stem}_" if count == 1 else f"{stem}_{count}", count + 1
            self._identifiers[text, purpose] = name
        return self._identifiers[text, purpose]

    def name(self, variable: Variable) -> str:
        return (
            self.identifier(variable.name)
            if variable.gaps is None
            else self.identifier(f"{variable.name}_gaps", GAPS)
        )

    def size(self, count: int, variable: Variable | None = None) -> str:
        """The name of a length: the number of a variable's groups, or any name that has this value."""
        if variable:
            name = self.identifier(f"n_{_grouping(variable)}", variable.index)
        elif count == self.model.rows:
            name = self.identifier("N", "size")
        else:
            return next((name for name, size in self.sizes.items() if size == count > 1), str(count))
        self.sizes[name] = count
        return name

    def datum(self, text: str, values: NDArray[Any], purpose: Hashable = None) -> str:
        self.data[name := self.identifier(text, purpose)] = values
        return name

    def definitions_for(self, *roots: Node) -> set[str]:
        return {node.text for node in walk(*roots) if isinstance(node, Name) and node.op == "defined"}

    def formula(self, root: Node, group: Variable | None = None, tightness: int = SUM) -> str:
        def rule(node: Node, args: list[Piece]) -> Piece:
            return (self.leaf(node, group), ATOM) if isinstance(node, Name) else self.operation(node, args)

        return held(fold(root, rule), tightness)

    def leaf(self, node: Name, group: Variable | None) -> str:
        variable = self.model.variables.get(node.text) if node.op in ("variable", "element") else None
        name = self.name(variable) if variable else self.identifier(node.text)
        by_row = self.model.binding.by_row.get(key_of(node))
        if node.op == "defined":
            if group and self.model.needs[node].by_row:
                return f"{name}[{self.datum(f'{group.name}_rows', group.rows + self.first_index, 'rows')}]"
            return name
        if node.op == "element" and variable and variable.groups:
            return f"{name}[{variable.groups.labels.index(node.index[0]) + self.first_index}]"
        is_own = group and variable and node.index == variable.index == group.index
        if by_row is None or (is_own and (node.index != GAPS or variable is group)):
            return name
        suffix, values = (f"_by_{_grouping(group)}", by_row[group.rows]) if group else ("", by_row)
        if variable:
            text = (name if node.index == GAPS else "_".join(node.index)) + (suffix or "_index")
            return f"{name}[{self.datum(text, values + self.first_index, (suffix, values.tobytes()))}]"
        if node.op == "indicator":
            return self.datum(f"{node.text}_is_{node.index[0] or 'gap'}{suffix}", values, key_of(node))
        return self.datum(node.text + suffix, values, suffix or None)

    def operation(self, node: Node, args: list[Piece], *, in_one_row: bool = False) -> Piece:
        if node.value is not None:
            return repr(float(node.value)).replace("inf", self.infinity), ATOM if node.value >= 0 else SUM
        a, b = args[0], args[-1]
        if node.op in ("+", "-"):
            return f"{a[0]} {node.op} {held(b, PRODUCT)}", SUM
        if node.op == "negate":
            return f"-{held(a, ATOM)}", SUM
        if node.op in ("*", "/"):
            return f"{held(a, PRODUCT)} {node.op if in_one_row else self.sign(node)} {held(b, ATOM)}", PRODUCT
        return self.call(node.op, args), ATOM

    def sign(self, node: Node) -> str:
        return node.op

    @abstractmethod
    def call(self, op: str, args: list[Piece]) -> str: ...

    def at_start(self, node: Node, rows: Indices) -> Array:
        if node.value is not None:
            return np.full(len(rows), node.value)
        with np.errstate(all="ignore"):
            return np.full(len(rows), self._evaluator.value(node, rows).array.ravel())

    def set_start(self, sampled: str, variable: Variable, form: Form = "as written") -> None:
        values = self.hints.start[variable.name].ravel()
        values = values.astype(int) if variable.is_discrete else values
        args = [self.at_start(arg, variable.rows) for arg in variable.args]
        if form == "share":
            values = (values - args[0]) / (args[1] - args[0])
        elif form == "non-centred":
            assert variable.family
            values = ((np.log(values) if variable.family.exp_of else values) - args[-2]) / args[-1]
        self.starts[sampled] = values.tolist() if variable.groups else values.item()

    def observed(self, line: Observation) -> str:
        if line.family.is_discrete:
            return self.counts(line.left, line.rows, line.name)
        if line.left.op == "column" and len(line.rows) == line.size:
            return self.formula(line.left)
        return self.datum(line.name, self.at_start(line.left, line.rows), line)

    def in_rows(self, node: Node, rows: Indices, tightness: int = SUM) -> str:
        """The formula, in these rows alone."""
        if not self.model.needs[node].by_row or len(rows) == self.model.size_of(node):
            return self.formula(node, None, tightness)
        return (
            f"{self.formula(node, None, ATOM)}[{self.datum('rows', rows + self.first_index, rows.tobytes())}]"
        )

    def linked_arguments(self, line: Observation) -> list[Node] | None:
        """The line's arguments with the linear predictor, if it is finite, in place of its inverse link."""
        if not (linked := line.family.linked):
            return None
        args = list(line.args)
        given = args[linked.position]
        body = given.args[0] if given.op == "defined" else given
        if body.op != linked.inverse_link:
            return None
        args[linked.position] = body.args[0]
        return args if np.isfinite(self.at_start(body.args[0], line.rows)).all() else None

    def arguments(self, line: Observation, nodes: Sequence[Node]) -> list[str]:
        """`nodes` are the line's arguments, but that a linear predictor may stand for a mean or a chance."""
        printed = []
        for support, node, given in zip(line.family.arguments.values(), nodes, line.args, strict=True):
            if support in WHOLE and not self.model.needs[node].parameters:
                printed.append(self.counts(node, line.rows, "flag" if support == "flag" else "trials"))
            else:
                text = self.in_rows(node, line.rows)
                printed.append(self.kept_inside(text, support, node, line.rows) if node is given else text)
        return printed

    def kept_inside(self, text: str, support: Support, node: Node, rows: Indices) -> str:
        """No exposure, or a label of 0, gives a mean of 0. Stan and PyMC refuse it, or lose the slope."""
        if support in ("nonnegative", "probability"):
            values = self.at_start(node, rows)
            for limit, (op, inside) in _JUST_INSIDE.items():
                may_reach = self.model.discrete_in(node) or (values == limit).any()
                if may_reach and (op == "max" or support == "probability"):
                    text = self.call(op, [(text, SUM), (inside, SUM)])
        return text

    def counts(self, node: Node, rows: Indices, text: str) -> str:
        """A formula in data alone, as whole numbers."""
        values = self.at_start(node, rows).astype(np.int64)
        name = node.text if isinstance(node, Name) else text
        return self.datum(f"{name}_count", values, values.tobytes())

    def limits(self, variable: Variable) -> tuple[list[Node], list[Node]]:
        """All that a continuous parameter must stay above, and below."""
        assert variable.family
        _, low, high, _ = SUPPORTS[variable.family.support]
        lows, highs = variable.family.ends(variable.args)

        def finite(edge: float, nodes: Sequence[Node]) -> list[Node]:
            given = [node for node in nodes if np.isfinite(self.at_start(node, variable.rows)).any()]
            return [number(edge)] * math.isfinite(edge) + given

        return finite(low, [*lows, *variable.above]), finite(high, [*highs, *variable.below])

    def tightest(self, op: str, limits: Sequence[str]) -> str:
        return reduce(lambda a, b: self.call(op, [(a, SUM), (b, SUM)]), limits)


def parts_of(family: Family, args: Sequence[Any]) -> tuple[Family, dict[str, Sequence[Any]]]:
    """The plain family inside any truncation and censoring, and each of those wrappers' own arguments."""
    wrappers = {}
    while family.base:
        wrappers[family.wrapper] = args[len(family.base.arguments) : len(family.arguments)]
        family = family.base
    return family, wrappers


def _grouping(variable: Variable) -> str:
    return "_".join(variable.index) if variable.gaps is None else f"{variable.name}_gaps"


def held(piece: Piece, tightness: int) -> str:
    return piece[0] if piece[1] >= tightness else f"({piece[0]})"
