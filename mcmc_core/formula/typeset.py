"""Echo a formula as LaTeX, so that its author can see how it was read."""

from mcmc_core.formula.parser import parse
from mcmc_core.formula.tree import COMPARISONS, Node, fold

# How tightly a piece of LaTeX holds together.
_SUM, _SIGNED, _PRODUCT, _POWER, _ATOM = range(5)
_Piece = tuple[str, int]

_SYMBOLS = {"pi": r"\pi ", "<=": r"\le ", ">=": r"\ge "}
_FENCES = {
    "sqrt": (r"\sqrt{", "}"),
    "abs": (r"\left|", r"\right|"),
    "floor": (r"\left\lfloor ", r"\right\rfloor "),
    "ceil": (r"\left\lceil ", r"\right\rceil "),
}
_NAMES = {"log": r"\ln", "log2": r"\log_2", "log10": r"\log_{10}", "gamma": r"\Gamma"}


def typeset(formula: str) -> str:
    """LaTeX made from the parsed tree alone: none of the typed text passes through."""
    tree = parse(formula)
    return fold(tree, _rule)[tree][0]


def _held(piece: _Piece, tightness: int) -> str:
    return piece[0] if piece[1] >= tightness else rf"\left({piece[0]}\right)"


def _rule(node: Node, args: list[_Piece]) -> _Piece:
    if node.op == "number":
        digits, _, exponent = f"{node.value:.15g}".partition("e")
        if exponent:
            return (rf"{digits} \times " if digits != "1" else "") + f"10^{{{int(exponent)}}}", _PRODUCT
        return digits, _SIGNED if digits.startswith("-") else _ATOM
    if not args:
        return _SYMBOLS.get(node.op, node.op), _ATOM
    a, b = args[0], args[-1]
    match node.op:
        case "+" | "-":
            return f"{a[0]} {node.op} {_held(b, _PRODUCT)}", _SUM
        case "negate":
            return f"-{_held(a, _PRODUCT)}", _SIGNED
        case "*":
            right = _held(b, _PRODUCT)
            gap = r" \cdot " if right[0].isdigit() or right.startswith(r"\frac") else r"\,"
            return _held(a, _SIGNED) + gap + right, _SIGNED if a[1] == _SIGNED else _PRODUCT
        case "/":
            return rf"\frac{{{a[0]}}}{{{b[0]}}}", _POWER
        case "^":
            return f"{_held(a, _ATOM)}^{{{b[0]}}}", _POWER
        case op if op in COMPARISONS:
            return rf"\mathbf{{1}}\!\left[{a[0]} {_SYMBOLS.get(op, op)} {b[0]}\right]", _ATOM
        case op if op in _FENCES:
            return a[0].join(_FENCES[op]), _ATOM
    name = _NAMES.get(node.op, rf"\operatorname{{{node.op}}}")
    return rf"{name}\!\left({', '.join(arg[0] for arg in args)}\right)", _ATOM
