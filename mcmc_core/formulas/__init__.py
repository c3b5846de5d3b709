"""Densities typed as formulas."""

from mcmc_core.formulas.factors import Factor, possible_priors
from mcmc_core.formulas.names import plain_name
from mcmc_core.formulas.parser import MAX_LENGTH, UnclearExponentError, bound, constant, variables
from mcmc_core.formulas.target import FormulaTarget, target_from_formula
from mcmc_core.formulas.typeset import typeset, typeset_name

__all__ = [
    "MAX_LENGTH",
    "Factor",
    "FormulaTarget",
    "UnclearExponentError",
    "bound",
    "constant",
    "plain_name",
    "possible_priors",
    "target_from_formula",
    "typeset",
    "typeset_name",
    "variables",
]
