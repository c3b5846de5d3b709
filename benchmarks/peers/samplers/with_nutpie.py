"""nutpie's NUTS on the PyMC model, compiled by numba."""

import numpy as np
import nutpie
import pyarrow

from benchmarks.measure import timed
from benchmarks.peers.problems import Array, Problem
from benchmarks.peers.samplers import Length, Sampler
from benchmarks.peers.samplers.with_pymc import model_of


def nuts(problem: Problem, length: Length, low_rank: bool = False) -> Sampler:
    compiled = nutpie.compile_pymc_model(model_of(problem))

    def sample(seed: int):
        return nutpie.sample(
            compiled,
            chains=length.chains,
            tune=length.warmup,
            draws=length.draws,
            cores=1,
            low_rank_modified_mass_matrix=low_rank,
            seed=seed + 1,
            progress_bar=False,
            return_raw_trace=True,  # leaves out the conversion to ArviZ
        )

    def run(seed: int) -> tuple[Array, float]:
        trace, seconds = timed(sample, seed)
        chains = [
            np.array(pyarrow.record_batch(b).column("beta").flatten()) for b in trace.get_arrow_trace()[0]
        ]
        return np.reshape(chains, (length.chains, -1, problem.dim))[:, length.warmup :], seconds

    return run
