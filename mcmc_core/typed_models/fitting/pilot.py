"""Fitting a hierarchy's transport map: first to its Laplace approximation, and then to short runs."""

import numpy as np

from mcmc_core.samplers import Run, run_chains
from mcmc_core.samplers.hmc import Hamiltonian
from mcmc_core.typed_models.fitting.approximation import drawn_in, near_the_top
from mcmc_core.typed_models.fitting.blocks import Blocks, keeps_its_priors_tail
from mcmc_core.typed_models.fitting.transport import Transport
from mcmc_core.typed_models.fitting.whitened import Whitened
from mcmc_core.typed_models.language.structure import has_jumps, is_linear

_DRAWS = 256  # to which a map is fitted
_WARMUP = 40


def _is_hierarchy(whitened: Whitened) -> bool:
    """With group effects, and one smooth mode."""
    posterior = whitened.posterior
    has_effects = bool(posterior.standardised) or posterior.single < posterior.dim
    is_simple = len(whitened.modes) == 1 and not has_jumps(posterior.model)
    return has_effects and is_simple and posterior.form == "auto"


def needs_transport(whitened: Whitened) -> bool:
    """Whitened, a heavy-tailed coefficient drags the effects along, so a t proposal would miss its tail."""
    mode = whitened.modes[0]
    return _is_hierarchy(whitened) and any(keeps_its_priors_tail(mode, p) for p in mode.posterior.parameters)


def piloted_transport(whitened: Whitened, chains: int, rng: np.random.Generator) -> Transport | None:
    if not _is_hierarchy(whitened):
        return None
    mode, posterior = whitened.modes[0], whitened.posterior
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
