"""The eight schools: exact answers, as all but the spread τ can be integrated by hand, and two runs."""

import re
from functools import cache
from typing import Literal, NamedTuple

import numpy as np

from mcmc_core.base import Array, Flags
from mcmc_core.numerics.piecewise import Piecewise
from mcmc_core.samplers import run_chains
from mcmc_core.samplers.hmc import Hamiltonian
from mcmc_core.samplers.metric import DiagonalMetric
from mcmc_core.typed_models.language import Posterior, read_model
from mcmc_lab.readers.named_columns import read_columns
from mcmc_lab.tools.models.examples import EXAMPLES

EXAMPLE = EXAMPLES["eight_schools"]
_ROWS = [re.split(r"[,\s]+", row) for row in EXAMPLE.table.splitlines()[1:]]
SCHOOLS = [row[0] for row in _ROWS]
EFFECTS, ERRORS = np.array([row[1:] for row in _ROWS], dtype=float).T
_MU_SD = _TAU_SCALE = 5.0  # the example's priors
CHAINS, DRAWS = 16, 100


class SchoolDraws(NamedTuple):
    """In the order of their steps, over all chains."""

    log_tau: Array
    first_school: Array  # its effect, less the schools' mean
    diverged: Flags


def given_tau(tau: float, *, from_the_mean: bool = False) -> tuple[Array, Array]:
    """The posterior mean and sd of each school's effect, or of its gap to their mean, if τ were known."""
    gaps = tau**2 * np.eye(len(SCHOOLS))
    prior = gaps if from_the_mean else gaps + _MU_SD**2
    gain = prior @ np.linalg.inv(gaps + _MU_SD**2 + np.diag(ERRORS**2))
    return gain @ EFFECTS, np.sqrt(np.diag(prior - gain @ prior))


@cache
def exact_log_tau() -> Piecewise:
    log_tau = np.linspace(-12, 5, 341)
    tau = np.exp(log_tau)
    covariance = (tau[:, None, None] ** 2 + ERRORS**2) * np.eye(len(SCHOOLS)) + _MU_SD**2
    log_likelihood = -(np.linalg.slogdet(covariance)[1] + EFFECTS @ np.linalg.inv(covariance) @ EFFECTS) / 2
    log_density = log_likelihood - np.log1p((tau / _TAU_SCALE) ** 2) + log_tau  # the last is the Jacobian
    return Piecewise(log_tau, np.exp(log_density - log_density.max()))


def run(form: Literal["centred", "non-centred"], seed: int = 1) -> SchoolDraws:
    """Both forms get the same steps, 0.15 of each unknown's width, and start in the funnel's wide part."""
    model = read_model(EXAMPLE.text, read_columns(EXAMPLE.table, EXAMPLE.text))
    posterior = Posterior(model, form)
    # The unknowns are the mean, log τ, and then each school's effect or its z.
    start, width = ([4.0] * 8, [5.0] * 8) if form == "centred" else ([0.0] * 8, [1.0] * 8)
    metric = DiagonalMetric(np.square([3.0, 1.0, *width]))
    kernel = Hamiltonian(posterior.target(), 0.15, metric, trajectory_length=2.0)
    done = run_chains(
        kernel, draws=DRAWS, warmup=20, tune=False, chains=CHAINS, start=[4.0, 1.5, *start], seed=seed
    )
    assert done.diverged is not None
    values = dict(
        zip(model.names, posterior.reported(done.draws).T.reshape(len(model.names), -1), strict=True)
    )
    return SchoolDraws(
        np.log(values["tau"]), values[f"theta[{SCHOOLS[0]}]"] - values["mu"], done.diverged.T.ravel()
    )
