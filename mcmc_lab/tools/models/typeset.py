"""Echo a model as LaTeX, so that its author can see how it was read."""

import re

from mcmc_core.expressions.tree import Node, fold
from mcmc_core.formulas.typeset import ATOM, Piece, typeset_name, typeset_node
from mcmc_core.typed_models.language import Model
from mcmc_core.typed_models.language.functions import family_of
from mcmc_core.typed_models.language.syntax import Name, Statement

# Textbooks differ on these arguments, so the echo names them.
_NAMED = {"sd": "sd", "log_sd": r"log\ sd", "rate": "rate", "scale": "scale"}


def typeset_lines(model: Model) -> list[str]:
    """Made from the parsed text: of what was typed, only letters and digits pass through."""
    return [_statement(statement) for statement in model.statements]


def _statement(statement: Statement) -> str:
    left, call = _expression(statement.left), statement.right
    if statement.relation == "=" or not isinstance(call, Name):
        return f"{left} = {_expression(call)}"
    family = family_of(call, statement.line)
    args = [
        (rf"\mathrm{{{_NAMED[role]}}}{{=}}" if role in _NAMED else "") + _expression(arg)
        for role, arg in zip(family.arguments, call.args, strict=True)
    ]
    inside = r",\; ".join(args)
    return rf"{left} \sim {_upright(family.name)}\!\left({inside}\right)"


def _upright(text: str) -> str:
    return r"\mathrm{" + re.sub(r"[\W_]+", r"\\ ", text) + "}"


def _expression(root: Node) -> str:
    def rule(node: Node, args: list[Piece]) -> Piece:
        if not isinstance(node, Name):
            return typeset_node(node, args)
        if node.op == "text":
            return _upright(node.text), ATOM
        if node.op == "name":
            name = typeset_name(re.sub(r"\W+", "_", node.text))
            return f"{{{name}}}_{{{','.join(map(_upright, node.index))}}}" if node.index else name, ATOM
        if node.text in ("sqrt", "abs"):
            return typeset_node(Node(node.text, node.args), args)
        return rf"{_upright(node.text)}\!\left({', '.join(arg[0] for arg in args)}\right)", ATOM

    return fold(root, rule)[0].replace(r"\,", r" \cdot ")  # long names side by side read as one
