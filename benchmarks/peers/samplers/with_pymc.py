"""The PyMC models, and PyMC's Metropolis."""

import logging
import time

import numpy as np
import pymc as pm

from benchmarks.peers.problems import PRIOR_SD, Array, DoseTable, Problem, Trend, starts
from benchmarks.peers.samplers import Length, Sampler

logging.getLogger("pymc").setLevel(logging.ERROR)


def model_of(problem: Problem) -> pm.Model:
    with pm.Model(check_bounds=False) as model:
        if isinstance(problem, Trend):
            beta = pm.Flat("beta", shape=problem.dim)
            pm.Potential("steps", pm.logp(pm.Normal.dist(0, problem.step_sd), beta[1:] - beta[:-1]))
            pm.Normal("readings", beta, 1, observed=problem.readings)
        else:
            beta = pm.Normal("beta", 0, PRIOR_SD, shape=2)
            eta = beta[0] + beta[1] * problem.z
            pm.Potential("responses", eta * problem.responses - pm.math.log1pexp(eta) * problem.n)
    return model


def metropolis(table: DoseTable, length: Length) -> Sampler:
    model = model_of(table)
    step = pm.Metropolis(model=model)

    def run(seed: int) -> tuple[Array, float]:
        began: list[float] = []  # `sample` compiles before its first draw, so the clock starts there
        trace = pm.sample(
            length.draws,
            tune=length.warmup,
            chains=length.chains,
            cores=1,
            step=step,
            model=model,
            initvals=[{"beta": point} for point in starts(seed, length.chains, 2)],
            random_seed=seed,
            progressbar=False,
            compute_convergence_checks=False,
            return_inferencedata=False,
            callback=lambda **_: began or began.append(time.process_time()),
        )
        return np.array(trace.get_values("beta", combine=False)), time.process_time() - began[0]

    return run
