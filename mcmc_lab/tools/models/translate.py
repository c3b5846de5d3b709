"""What the Stan and PyMC exports share: safe identifiers, the data that they need, and printed formulas."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from mcmc_core.base import Array, Indices
from mcmc_core.expressions.graph import value
from mcmc_core.expressions.tree import Node, fold, walk
from mcmc_core.formulas.tokens import GREEK
from mcmc_core.typed_models.fitting.export_hints import ExportHints
from mcmc_core.typed_models.language import Model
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

    def __init__(self, model: Model, hints: ExportHints) -> None:
        self.model, self.hints = model, hints
        self.starts: dict[str, Any] = {}  # by the identifier of what is sampled
        self._evaluator = Evaluator(model, {name: value(point) for name, point in hints.start.items()})
        self.data: dict[str, NDArray[Any]] = {}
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

    def datum(self, text: str, values: NDArray[Any], purpose: Hashable = None) -> str:
        self.data[name := self.identifier(text, purpose)] = values
        return name

    def definitions_for(self, *roots: Node) -> set[str]:
        return {node.text for node in walk(*roots) if isinstance(node, Name) and node.op == "defined"}

    def formula(self, root: Node, group: Variable | None = None, tightness: int = SUM) -> str:
        def rule(node: Node, args: list[Piece]) -> Piece:
            if isinstance(node, Name):
                return self._leaf(node, group), ATOM
            if node.value is not None:
                return repr(float(node.value)), ATOM if node.value >= 0 else SUM
            return self._operation(node, args)

        return held(fold(root, rule), tightness)

    def _leaf(self, node: Name, group: Variable | None) -> str:
        name, by_row = self.identifier(node.text), self.model.binding.by_row.get(key_of(node))
        if node.op == "defined":
            if group and self.model.needs[node].by_row:
                return f"{name}[{self.datum(f'{group.name}_rows', group.rows + self.first_index, 'rows')}]"
            return name
        variable = self.model.variables.get(node.text)
        if node.op == "element" and variable and variable.groups:
            return f"{name}[{variable.groups.labels.index(node.index[0]) + self.first_index}]"
        if by_row is None or (
            group and node.op == "variable" and variable and node.index == variable.index == group.index
        ):
            return name
        suffix, values = (f"_by_{'_'.join(group.index)}", by_row[group.rows]) if group else ("", by_row)
        if node.op == "variable":
            text = "_".join(node.index) + (suffix or "_index")
            return f"{name}[{self.datum(text, values + self.first_index, (suffix, values.tobytes()))}]"
        if node.op == "indicator":
            return self.datum(f"{node.text}_is_{node.index[0]}{suffix}", values, key_of(node))
        return self.datum(node.text + suffix, values, suffix or None)

    def _operation(self, node: Node, args: list[Piece]) -> Piece:
        a, b = args[0], args[-1]
        if node.op in ("+", "-"):
            return f"{a[0]} {node.op} {held(b, PRODUCT)}", SUM
        if node.op == "negate":
            return f"-{held(a, ATOM)}", SUM
        if node.op in ("*", "/"):
            return f"{held(a, PRODUCT)} {self.sign(node)} {held(b, ATOM)}", PRODUCT
        return self.call(node.op, args), ATOM

    def sign(self, node: Node) -> str:
        return node.op

    @abstractmethod
    def call(self, op: str, args: list[Piece]) -> str: ...

    def at_start(self, node: Node, rows: Indices) -> Array:
        with np.errstate(all="ignore"):
            return np.full(len(rows), self._evaluator.value(node, rows).array.ravel())

    def set_start(self, sampled: str, variable: Variable, form: Form = "as written") -> None:
        values = self.hints.start[variable.name].ravel()
        args = [self.at_start(arg, variable.rows) for arg in variable.args]
        if form == "share":
            values = (values - args[0]) / (args[1] - args[0])
        elif form == "non-centred":
            assert variable.family
            values = ((np.log(values) if variable.family.exp_of else values) - args[-2]) / args[-1]
        self.starts[sampled] = values.tolist() if variable.groups else values.item()

    def observed(self, line: Observation) -> str:
        if line.family.support == "count":
            return self._counts(line.left, line.size, line.name)
        if line.left.op == "column":
            return self.formula(line.left)
        return self.datum(line.name, self.at_start(line.left, np.arange(line.size)), line)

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
        return args if np.isfinite(self.at_start(body.args[0], np.arange(line.size))).all() else None

    def arguments(self, line: Observation, nodes: Sequence[Node]) -> list[str]:
        """`nodes` are the line's arguments, but that a linear predictor may stand for a mean or a chance.

        A row with no exposure has a mean of exactly 0. Stan and PyMC refuse that, or lose the gradient.
        """
        printed = []
        for support, node, given in zip(line.family.arguments.values(), nodes, line.args, strict=True):
            text = self._counts(node, line.size, "trials") if support == "count" else self.formula(node)
            if node is given and support in ("nonnegative", "probability"):
                values = self.at_start(node, np.arange(line.size))
                for limit, (op, inside) in _JUST_INSIDE.items():
                    if (values == limit).any() and (op == "max" or support == "probability"):
                        text = self.call(op, [(text, SUM), (inside, SUM)])
            printed.append(text)
        return printed

    def _counts(self, node: Node, size: int, text: str) -> str:
        """A formula in data alone, as whole numbers."""
        values = self.at_start(node, np.arange(size)).astype(np.int64)
        name = node.text if isinstance(node, Name) else text
        return self.datum(f"{name}_count", values, values.tobytes())


def held(piece: Piece, tightness: int) -> str:
    return piece[0] if piece[1] >= tightness else f"({piece[0]})"
