"""A typed integral or expectation, estimated by plain Monte Carlo beside its exact value."""

from mcmc_core.integrals.methods import Estimates, Method, estimate, run_methods
from mcmc_core.integrals.problem import Integral

__all__ = ["Estimates", "Integral", "Method", "estimate", "run_methods"]
