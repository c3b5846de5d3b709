"""Densities typed as formulas."""

from mcmc_core.formula.factors import Factor, possible_priors
from mcmc_core.formula.names import plain_name
from mcmc_core.formula.parser import MAX_LENGTH, bracket_exponents, constant, variables
from mcmc_core.formula.target import FormulaTarget, target_from_formula
from mcmc_core.formula.typeset import typeset, typeset_name

__all__ = [
    "MAX_LENGTH",
    "Factor",
    "FormulaTarget",
    "bracket_exponents",
    "constant",
    "plain_name",
    "possible_priors",
    "target_from_formula",
    "typeset",
    "typeset_name",
    "variables",
]
