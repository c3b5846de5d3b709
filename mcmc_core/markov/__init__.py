"""Finite Markov chains. Distributions are row vectors, and row i of P holds the moves out of state i."""

from mcmc_core.markov.analysis import ChainAnalysis, StateClass, analyse_chain
from mcmc_core.markov.checks import MAX_STATES, check_matrix, check_size
from mcmc_core.markov.construction import acceptance, gibbs_updates, metropolis_matrix, with_rejections
from mcmc_core.markov.evolution import distributions_over_time, flows, n_step_matrix, total_variation, walk

__all__ = [
    "MAX_STATES",
    "ChainAnalysis",
    "StateClass",
    "acceptance",
    "analyse_chain",
    "check_matrix",
    "check_size",
    "distributions_over_time",
    "flows",
    "gibbs_updates",
    "metropolis_matrix",
    "n_step_matrix",
    "total_variation",
    "walk",
    "with_rejections",
]
