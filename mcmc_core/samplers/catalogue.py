"""The self-tuning samplers, by name."""

from dataclasses import dataclass

from mcmc_core.samplers import Adaptive, FittedIndependence, Gibbs, Kernel, RandomWalk
from mcmc_core.samplers.hmc import Hamiltonian
from mcmc_core.samplers.mala import Langevin
from mcmc_core.samplers.nuts import NoUTurn
from mcmc_core.samplers.slice import Slice
from mcmc_core.samplers.tempering import Tempering


@dataclass(frozen=True)
class SamplerEntry:
    label: str
    kernel: type[Kernel]


SAMPLERS = {
    "random-walk": SamplerEntry("Random walk", RandomWalk),
    "independence": SamplerEntry("Independence", FittedIndependence),
    "adaptive": SamplerEntry("Adaptive walk", Adaptive),
    "gibbs": SamplerEntry("Gibbs", Gibbs),
    "slice": SamplerEntry("Slice", Slice),
    "mala": SamplerEntry("MALA", Langevin),
    "hmc": SamplerEntry("HMC", Hamiltonian),
    "nuts": SamplerEntry("NUTS", NoUTurn),
    "tempering": SamplerEntry("Tempering", Tempering),
}
