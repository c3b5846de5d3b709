"""From the learner's settings to three kinds of run: exact EM, and Monte Carlo EM on two schedules."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.teaching import em
from mcmc_lab.lesson_kit import Settings
from mcmc_lab.scene import Role

RUNS = 12


@dataclass(frozen=True, eq=False)
class Problem:
    """`largest` caps the draws of one E-step, so that a run stays quick."""

    label: str
    summary: str
    model: em.Linkage | em.RandomIntercept
    symbols: tuple[str, ...]
    names: tuple[str, ...]
    largest: int


PROBLEMS = {
    "linkage": Problem(
        "Genetic linkage",
        "Here θ sets the chances of four kinds of offspring, and one count, z, is hidden inside another.",
        em.Linkage(),
        ("θ",),
        ("theta",),
        5000,
    ),
    "random-intercept": Problem(
        "Random-intercept logistic",
        "Here β is a slope, and σ is the spread of ten groups' own intercepts u, which are never seen.",
        em.RandomIntercept(),
        ("β", "σ"),
        ("beta", "sigma"),
        400,
    ),
}


@dataclass(frozen=True, eq=False)
class Schedule:
    name: str
    role: Role
    sizes: Indices
    simulated: em.Simulated

    @property
    def path(self) -> Array:
        """The first run, which the picture follows."""
        return self.simulated.paths[:, 0]

    @property
    def noise(self) -> Array:
        """The sd of the last iterate over the runs."""
        return np.asarray(self.simulated.paths[-1].std(axis=0, ddof=1))


@dataclass(frozen=True, eq=False)
class Runs:
    problem: Problem
    seed: int
    top: Array
    exact: Array
    fixed: Schedule
    growing: Schedule

    @property
    def schedules(self) -> tuple[Schedule, Schedule]:
        return self.fixed, self.growing

    def distance(self, theta: Array) -> Array:
        return np.asarray(np.linalg.norm(theta - self.top, axis=-1))


def run_em(settings: Settings) -> Runs:
    problem, iterations = PROBLEMS[settings["model"]], settings["steps"]
    start = [settings[f"start_{name}"] for name in problem.names]
    rng = np.random.default_rng(settings["seed"])

    def schedule(name: str, role: Role, growth: float) -> Schedule:
        sizes = em.sample_sizes(settings["size"], growth, iterations, largest=problem.largest)
        return Schedule(name, role, sizes, em.monte_carlo_em(problem.model, start, sizes, runs=RUNS, rng=rng))

    return Runs(
        problem,
        settings["seed"],
        top_of(problem),
        em.exact_em(problem.model, start, iterations),
        schedule("fixed m", "series2", 1),
        schedule("growing m", "draws", 1 + settings["growth"] / 100),
    )


@cache
def top_of(problem: Problem) -> Array:
    return em.maximum(problem.model, [0.5] * len(problem.names))
