"""The story's runs. Several treatments, each with our patients' data, make a target with several unknowns."""

import numpy as np

from mcmc_core.base import Target
from mcmc_core.direct import Proposals, rejection_sample
from mcmc_core.numerics.distributions import Uniform
from mcmc_core.samplers import Metropolis, NormalStep, Run, run_chains
from mcmc_lab.lesson_kit import patients

SEED, PROPOSALS, PEAK = 1, 3000, np.array([0.7])
FLAT = Uniform(0.0, 1.0)
# The share of the box under the lowest flat envelope that the target fills.
SHARE = 1 / float(patients.POSTERIOR.pdf(PEAK)[0])


def treatments(unknowns: int) -> Target:
    return Target(
        lambda points: patients.TARGET.log_density(points.reshape(-1, 1)).reshape(points.shape).sum(axis=1),
        bounds=[(0, 1)] * unknowns,
    )


def under_envelope(level: float, n: int, unknowns: int = 1) -> Proposals:
    """Rejection sampling under a flat envelope, `level` times as high as the target's peak."""
    log_m = np.log(level) + unknowns * patients.TARGET.log_density(PEAK[None])[0]
    return rejection_sample(treatments(unknowns), FLAT, log_m, np.random.default_rng(SEED), n)


def short_walk(steps: int) -> Run:
    kernel = Metropolis(treatments(2), NormalStep(0.13))
    return run_chains(kernel, draws=steps, chains=1, start=[0.7, 0.7], seed=SEED, records=True)


def one_in(unknowns: int, figures: int = 2) -> str:
    """The exact share accepted, as "1 in 25"."""
    return f"1 in {float(f'{SHARE**-unknowns:.{figures}g}'):,.0f}"
