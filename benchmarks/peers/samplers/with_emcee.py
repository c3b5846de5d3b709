"""emcee, with all walkers in one call of the density."""

from collections.abc import Callable
from functools import partial

import emcee
import numpy as np

from benchmarks.measure import timed
from benchmarks.peers.problems import Array, DoseTable, starts
from benchmarks.peers.samplers import Length, Sampler


def stretch(table: DoseTable, length: Length) -> Sampler:
    """The default move, on MCMC Lab's own density function, so that only the samplers differ."""
    return _ensemble(_our_density(table), length, emcee.moves.StretchMove)


def differential(table: DoseTable, length: Length) -> Sampler:
    return _ensemble(_our_density(table), length, emcee.moves.DEMove)


def textbook(table: DoseTable, length: Length) -> Sampler:
    """The default move, on the density as a user would write it."""
    return _ensemble(table.log_density, length, emcee.moves.StretchMove)


def _our_density(table: DoseTable) -> Callable[[Array], Array]:
    from benchmarks.peers.samplers.ours import logistic

    return logistic(table).log_density


def _ensemble(log_density: Callable[[Array], Array], length: Length, move: type) -> Sampler:
    def run(seed: int) -> Array:
        sampler = emcee.EnsembleSampler(length.chains, 2, log_density, moves=move(), vectorize=True)
        first = emcee.State(
            starts(seed, length.chains, 2), random_state=np.random.RandomState(seed).get_state()
        )
        sampler.run_mcmc(first, length.warmup + length.draws)
        return sampler.get_chain(discard=length.warmup).swapaxes(0, 1)

    return partial(timed, run)
