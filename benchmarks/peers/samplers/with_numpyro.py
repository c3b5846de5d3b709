"""NumPyro's NUTS and HMC, in its default single precision."""

import os
from collections.abc import Callable
from functools import partial

os.environ["PJRT_NPROC"] = "1"  # one worker thread, like everyone else

import jax
import numpy as np
import numpyro
from numpyro import distributions
from numpyro.infer import HMC, MCMC, NUTS, init_to_uniform

from benchmarks.measure import timed
from benchmarks.peers.problems import PRIOR_SD, Array, DoseTable
from benchmarks.peers.samplers import Length, Sampler


def nuts(table: DoseTable, length: Length) -> Sampler:
    return _compiled(table, length, NUTS)


def hmc(table: DoseTable, length: Length, leapfrog_steps: int) -> Sampler:
    """With a fixed number of steps, no chain waits for another's longer trajectory."""
    return _compiled(table, length, partial(HMC, num_steps=leapfrog_steps, trajectory_length=None))


def _compiled(table: DoseTable, length: Length, make_kernel: Callable[..., HMC]) -> Sampler:
    """Four chains run one after another, and more than four in one array."""

    def model() -> None:
        beta = numpyro.sample("beta", distributions.Normal(0, PRIOR_SD).expand([2]))
        eta = beta[0] + beta[1] * table.z
        numpyro.factor("responses", eta @ table.responses - jax.nn.softplus(eta) @ table.n)

    def chain(key: jax.Array) -> jax.Array:
        kernel = make_kernel(model, dense_mass=True, init_strategy=init_to_uniform(radius=1))
        mcmc = MCMC(kernel, num_warmup=length.warmup, num_samples=length.draws, progress_bar=False)
        mcmc.run(key)
        return mcmc.get_samples()["beta"]

    def keys(seed: int) -> jax.Array:
        return jax.random.split(jax.random.key(seed), length.chains)

    # `MCMC.run` compiles again at every call, so the whole run is compiled here, once.
    chains = jax.vmap(chain) if length.chains > 4 else partial(jax.lax.map, chain)
    compiled = jax.jit(chains).lower(keys(0)).compile()

    def run(seed: int) -> Array:
        return np.array(compiled(keys(seed)), dtype=float)

    return partial(timed, run)
