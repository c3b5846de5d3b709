"""One file a kernel, and the one loop that runs any of them."""

from mcmc_core.samplers.adaptive import Adaptive
from mcmc_core.samplers.gibbs import Gibbs, Update, one_parameter
from mcmc_core.samplers.independence import FittedIndependence, Independence
from mcmc_core.samplers.kernel import AdaptationWindow, Kernel, Record, State
from mcmc_core.samplers.loop import Chains, Run, run_chains
from mcmc_core.samplers.metropolis import Metropolis
from mcmc_core.samplers.proposals import (
    IndependentDraw,
    MultiplicativeStep,
    NormalStep,
    Proposal,
    Source,
    StudentSource,
    UniformStep,
)
from mcmc_core.samplers.random_walk import RandomWalk
from mcmc_core.samplers.tuning import acceptance_probability

__all__ = [
    "AdaptationWindow",
    "Adaptive",
    "Chains",
    "FittedIndependence",
    "Gibbs",
    "Independence",
    "IndependentDraw",
    "Kernel",
    "Metropolis",
    "MultiplicativeStep",
    "NormalStep",
    "Proposal",
    "RandomWalk",
    "Record",
    "Run",
    "Source",
    "State",
    "StudentSource",
    "UniformStep",
    "Update",
    "acceptance_probability",
    "one_parameter",
    "run_chains",
]
