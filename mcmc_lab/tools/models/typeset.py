"""Echo a model as LaTeX, so that its author can see how it was read."""

import re
from collections.abc import Iterable, Sequence

from mcmc_core.expressions.tree import Node, fold
from mcmc_core.formulas.typeset import ATOM, Piece, typeset_name, typeset_node
from mcmc_core.typed_models.language import Model
from mcmc_core.typed_models.language.functions import distribution_of, is_called
from mcmc_core.typed_models.language.syntax import Name, Statement, TypedColumn

# Textbooks differ on these arguments, so the echo names them.
_NAMED = {"sd": "sd", "log_sd": r"log\ sd", "rate": "rate", "scale": "scale", "correlation": "corr"}
_RELATIONS = {"+=": r"\mathrel{+}=", "<=": r"\le", ">=": r"\ge"}
_CELLS_SHOWN = 6


def typeset_lines(model: Model) -> list[str]:
    """Made from the parsed text: of what was typed, only letters and digits pass through."""
    return [_statement(statement) for statement in model.statements]


def _statement(statement: Statement) -> str:
    left, right = _expression(statement.left), statement.right
    if statement.relation == "~":
        return rf"{left} \sim {_distribution(right, statement.line)}"
    return f"{left} {_RELATIONS.get(statement.relation, statement.relation)} {_expression(right)}"


def _distribution(call: Node, line: int) -> str:
    if is_called(call, "bivariate_normal"):
        return _call("bivariate_normal", _named(("mean", "mean", "sd", "sd", "correlation"), call.args))
    family, args = distribution_of(call, line)
    if family.base:
        return _call(family.wrapper, [_distribution(call.args[0], line), *map(_expression, call.args[1:])])
    return _call(family.name, _named(family.arguments, args))


def _named(roles: Iterable[str], args: Sequence[Node]) -> list[str]:
    return [
        (rf"\mathrm{{{_NAMED[role]}}}{{=}}" if role in _NAMED else "") + _expression(arg)
        for role, arg in zip(roles, args, strict=True)
    ]


def _call(name: str, args: Sequence[str]) -> str:
    inside = r",\; ".join(args)
    return rf"{_upright(name)}\!\left({inside}\right)"


def _cells(cells: Sequence[float | str | None]) -> str:
    each = [
        f"{cell:.15g}" if isinstance(cell, float) else _upright(cell or "NA") for cell in cells[:_CELLS_SHOWN]
    ]
    rest = rf", \ldots]\ \text{{({len(cells)} values)}}" if len(cells) > _CELLS_SHOWN else "]"
    return f"[{', '.join(each)}{rest}"


def _upright(text: str) -> str:
    return r"\mathrm{" + re.sub(r"[\W_]+", r"\\ ", text) + "}"


def _expression(root: Node) -> str:
    def rule(node: Node, args: list[Piece]) -> Piece:
        if isinstance(node, TypedColumn):
            return _cells(node.cells), ATOM
        if node.op == "pair":
            return f"({args[0][0]}, {args[1][0]})", ATOM
        if not isinstance(node, Name):
            return typeset_node(node, args)
        if node.op == "text":
            return _upright(node.text), ATOM
        if node.op == "name" and node.text in ("inf", "Inf"):
            return r"\infty ", ATOM
        if node.op == "name":
            name = typeset_name(re.sub(r"\W+", "_", node.text))
            return f"{{{name}}}_{{{','.join(map(_upright, node.index))}}}" if node.index else name, ATOM
        if node.text in ("sqrt", "abs"):
            return typeset_node(Node(node.text, node.args), args)
        return rf"{_upright(node.text)}\!\left({', '.join(arg[0] for arg in args)}\right)", ATOM

    return fold(root, rule)[0].replace(r"\,", r" \cdot ")  # long names side by side read as one
