"""MCMC Lab, through its public functions."""

from functools import partial

import numpy as np

import mcmc_core
from benchmarks.measure import timed
from benchmarks.peers.problems import PRIOR_SD, Array, DoseTable, Problem, Trend, starts
from benchmarks.peers.samplers import Length, Sampler
from mcmc_core.dose_response.chains import located
from mcmc_core.dose_response.logistic import Counts, LogisticPosterior
from mcmc_core.dose_response.yes_no_model import YesNoModel


def kernel(problem: Problem, length: Length, name: str) -> Sampler:
    # Given a scale, `sample` does not survey the target first: it knows no more than the peers do.
    functions = logistic(problem) if isinstance(problem, DoseTable) else _TrendPosterior(problem)
    target = mcmc_core.Target(functions.log_density, gradient=functions.gradient, scale=[1.0] * problem.dim)

    def run(seed: int) -> Array:
        return mcmc_core.sample(
            target,
            sampler=name,
            chains=length.chains,
            warmup=length.warmup,
            draws=length.chains * length.draws,
            start=starts(seed, length.chains, problem.dim),
            seed=seed,
        ).draws

    return partial(timed, run)


def fit(table: DoseTable, length: Length) -> Sampler:
    """From the raw rows: checking them, finding the mode and shaping the proposal are all timed."""

    def run(seed: int) -> Array:
        draws = length.chains * length.draws
        options = {"overdispersed": False, "draws": draws, "seed": seed}  # the peers' model
        return mcmc_core.fit(table.z, table.n, table.responses, **options).trace.draws

    return partial(timed, run)


def condensed(table: DoseTable) -> DoseTable:
    """The fewer rows, with fractional counts, that `fit` makes of a long table."""
    rows = Counts(*np.array([table.z, table.n, table.responses])[:, table.z.argsort()])
    _, short = located(YesNoModel(rows, log_dose=False, prior_sd=None))
    return DoseTable(table.name, *short.rows)


def logistic(table: DoseTable) -> LogisticPosterior:
    return LogisticPosterior(Counts(table.z, table.n, table.responses), np.eye(2) / PRIOR_SD)


class _TrendPosterior:
    def __init__(self, trend: Trend) -> None:
        self.readings, self.stiffness = trend.readings, trend.step_sd**-2

    def log_density(self, points: Array) -> Array:
        errors, steps = points - self.readings, np.diff(points)
        return -(np.vecdot(errors, errors) + self.stiffness * np.vecdot(steps, steps)) / 2

    def gradient(self, points: Array) -> Array:
        gradient, pull = self.readings - points, self.stiffness * np.diff(points)
        gradient[:, :-1] += pull
        gradient[:, 1:] -= pull
        return gradient
