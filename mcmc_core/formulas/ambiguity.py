"""Places where a formula without brackets may not mean what the usual precedence makes of it."""

from mcmc_core.expressions.functions import COMPARISONS
from mcmc_core.expressions.tree import Node, holds
from mcmc_core.formulas.densities import VARIABLES


def may_extend_exponent(power: Node, op: str, factor: Node, *, in_brackets: bool) -> bool:
    """Whether `factor`, after an exponent without brackets, may be meant as part of that exponent."""
    base, exponent = power.args
    # A density needs no constant factor, so one is suspect, unless pi or gamma shows that it normalises.
    is_number = not holds(factor, *VARIABLES, "pi", "gamma")
    if holds(exponent, *VARIABLES):
        return is_number  # e^-x^2/2
    if base.op == "e":
        is_whole = factor.op in ("exp", "density", *COMPARISONS)  # e^-2*exp(-x^2) has only one reading
        return exponent.op == "negate" and not is_whole  # e^-0.5*x^2
    # 1/(1+x^2)^3/2, but not x^2/2 or exp(-|x|^3/2)
    is_odd_half = factor.value == 2 and (exponent.value or 0) % 2 == 1 and not in_brackets
    is_numerator = op == "/" and (exponent.op == "negate" or exponent.value == 1 or is_odd_half)
    return is_numerator and is_number and holds(base, *VARIABLES)  # (1+x^2)^-3/2


def may_be_a_factor(side: Node, outer: int) -> bool:
    """Whether a comparison's side is a product whose `outer` factor may be meant to lie outside it."""
    return side.op in ("*", "/") and holds(side.args[outer], *VARIABLES)
