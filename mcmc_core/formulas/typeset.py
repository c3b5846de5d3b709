"""Echo a formula as LaTeX, so that its author can see how it was read."""

import re

from mcmc_core.expressions.functions import COMPARISONS
from mcmc_core.expressions.tree import Node, fold
from mcmc_core.formulas.densities import VARIABLES, DensityCall
from mcmc_core.formulas.names import find_variables
from mcmc_core.formulas.parser import parse
from mcmc_core.formulas.tokens import GREEK, tokenise

# How tightly a piece of LaTeX holds together.
_SUM, _SIGNED, _PRODUCT, _POWER, ATOM = range(5)
Piece = tuple[str, int]

_SYMBOLS = {"pi": r"\pi ", "<=": r"\le ", ">=": r"\ge ", "==": "=", "!=": r"\ne "}
_FENCES = {
    "sqrt": (r"\sqrt{", "}"),
    "abs": (r"\left|", r"\right|"),
    "floor": (r"\left\lfloor ", r"\right\rfloor "),
    "ceil": (r"\left\lceil ", r"\right\rceil "),
}
# Textbooks differ on these, so the echo names them.
_CONFUSED = ("sd", "sdlog", "rate", "scale", "mu")
_NAMES = {"log": r"\ln", "log2": r"\log_2", "log10": r"\log_{10}", "gamma": r"\Gamma", "Phi": r"\Phi"}


def typeset(formula: str) -> str:
    """LaTeX made from the parsed tree alone: of the typed text, only the variables' names pass through."""
    tree = parse(formula)
    names = map(typeset_name, find_variables(formula, tokenise(formula)))
    leaves = {leaf: (name, ATOM) for leaf, name in zip(VARIABLES, names, strict=False)}

    def rule(node: Node, args: list[Piece]) -> Piece:
        return leaves.get(node.op) or typeset_node(node, args)

    return fold(tree, rule)[0]


def typeset_name(name: str) -> str:
    """A variable's name, with Greek letters and subscripts: theta1 is θ₁."""
    match = re.fullmatch(r"([A-Za-z]+)_?([0-9]+|(?<=_)[A-Za-z0-9]+)?", name)
    if match and (len(match[1]) == 1 or match[1] in GREEK.values()):
        letter = match[1] if len(match[1]) == 1 else rf"{{\{match[1]}}}"
        return f"{letter}_{{{match[2]}}}" if match[2] else letter
    return r"\mathit{" + re.sub(r"\W", "", name).replace("_", r"\_") + "}"


def _held(piece: Piece, tightness: int) -> str:
    return piece[0] if piece[1] >= tightness else rf"\left({piece[0]}\right)"


def typeset_node(node: Node, args: list[Piece]) -> Piece:
    if node.op == "number":
        digits, _, exponent = f"{node.value:.15g}".partition("e")
        if exponent:
            return (rf"{digits} \times " if digits != "1" else "") + f"10^{{{int(exponent)}}}", _PRODUCT
        return digits, _SIGNED if digits.startswith("-") else ATOM
    if not args:
        return _SYMBOLS.get(node.op, node.op), ATOM
    a, b = args[0], args[-1]
    match node.op:
        case "+" | "-":
            return f"{a[0]} {node.op} {_held(b, _PRODUCT)}", _SUM
        case "negate":
            return f"-{_held(a, _PRODUCT)}", _SIGNED
        case "*":
            right = _held(b, _PRODUCT)
            gap = r" \cdot " if right[0].isdigit() or right.startswith(r"\frac") else r"\,"
            if node.args[1].op == "density":  # a factor for each observation soon fills a line
                gap += r"\allowbreak "
            return _held(a, _SIGNED) + gap + right, _SIGNED if a[1] == _SIGNED else _PRODUCT
        case "/":
            return rf"\frac{{{a[0]}}}{{{b[0]}}}", _POWER
        case "^":
            return f"{_held(a, ATOM)}^{{{b[0]}}}", _POWER
        case op if op in COMPARISONS:
            return rf"\mathbf{{1}}\!\left[{a[0]} {_SYMBOLS.get(op, op)} {b[0]}\right]", ATOM
        case _ if isinstance(node, DensityCall):
            named = zip(node.form.defaults, args[1:], strict=True)
            shown = [rf"\mathrm{{{key}}}{{=}}" * (key in _CONFUSED) + arg[0] for key, arg in named]
            return rf"\operatorname{{{node.form.name}}}\!\left({', '.join([a[0], *shown])}\right)", ATOM
        case op if op in _FENCES:
            return a[0].join(_FENCES[op]), ATOM
    name = _NAMES.get(node.op, rf"\operatorname{{{node.op}}}".replace("_", r"\_"))
    return rf"{name}\!\left({', '.join(arg[0] for arg in args)}\right)", ATOM
