"""Fitting a hierarchy's transport map: first to its Laplace approximation, and then to short runs."""

import numpy as np

from mcmc_core.samplers import Run, run_chains
from mcmc_core.samplers.hmc import Hamiltonian
from mcmc_core.typed_models.fitting.approximation import drawn_in, near_the_top
from mcmc_core.typed_models.fitting.blocks import Blocks
from mcmc_core.typed_models.fitting.transport import Transport
from mcmc_core.typed_models.fitting.whitened import Whitened
from mcmc_core.typed_models.language.structure import has_jumps, is_linear

_DRAWS = 256  # to which a map is fitted
_WARMUP = 40


def piloted_transport(whitened: Whitened, chains: int, rng: np.random.Generator) -> Transport | None:
    """None unless the posterior has group effects, and one smooth mode that a normal can stand for."""
    (mode, *other_modes), posterior = whitened.modes, whitened.posterior
    has_effects = posterior.form == "auto" and (posterior.standardised or posterior.single < posterior.dim)
    if not has_effects or other_modes or has_jumps(posterior.model) or whitened.keeps_a_priors_tail():
        return None
    guess = near_the_top(mode, rng.standard_normal((_DRAWS, posterior.dim)))
    transport = Transport(Blocks(mode), posterior.reported(guess), whitened.clock)
    if not transport.is_usable:
        return None
    for _ in range(1 if is_linear(posterior.model) else 2):
        starts = drawn_in(transport.target.log_density, rng.standard_normal((chains, posterior.dim)))
        kernel = Hamiltonian.on(transport.target)
        pilot = run_chains(kernel, warmup=_WARMUP, draws=_DRAWS // chains, start=starts, seed=rng)
        transport = refitted(transport, pilot)
    return transport


def refitted(transport: Transport, run: Run) -> Transport:
    """To the draws of a run on its target."""
    draws = np.concatenate(run.draws)
    reported = transport.reported(draws[:: max(len(draws) // _DRAWS, 1)])
    new = Transport(transport.blocks, reported, transport.clock)
    return new if new.is_usable else transport
