"""Densities typed as formulas."""

from mcmc_core.formula.parser import MAX_LENGTH, constant, variables
from mcmc_core.formula.target import target_from_formula
from mcmc_core.formula.typeset import typeset, typeset_name

__all__ = ["MAX_LENGTH", "constant", "target_from_formula", "typeset", "typeset_name", "variables"]
