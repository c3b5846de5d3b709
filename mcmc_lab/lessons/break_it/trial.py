"""One run of a sampler, with its mistake switched on or off."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mcmc_core.base import Array
from mcmc_core.samplers import Gibbs, IndependentDraw, Metropolis, Run, run_chains
from mcmc_core.teaching import broken
from mcmc_core.teaching.targets import correlated
from mcmc_lab.lesson_kit import Settings, patients
from mcmc_lab.lesson_kit.stage import truth_of
from mcmc_lab.lessons.break_it.cases import CASES, Case

STATES = ("A", "B", "C")
WEIGHTS_OF_A_AND_B, HEAVIEST = (2.0, 3.0), 12
PROPOSALS = {
    "lopsided": ("A 0.6, B 0.3, C 0.1", (0.6, 0.3, 0.1)),
    "reversed": ("A 0.1, B 0.3, C 0.6", (0.1, 0.3, 0.6)),
    "matched": ("A 0.2, B 0.3, C 0.5", (0.2, 0.3, 0.5)),
    "even": ("1/3 each", (1 / 3, 1 / 3, 1 / 3)),
}
GOLD_CURVE = patients.LeansLow(1.5)
_EITHER_OTHER = (1 - np.eye(3)) / 2


@dataclass(frozen=True, eq=False)
class Trial:
    """`right` and `wrong` are the two `limits`."""

    case: Case
    is_broken: bool
    run: Run
    right: Array
    wrong: Array

    @property
    def is_harmed(self) -> bool:
        return self.is_broken and not np.allclose(self.wrong, self.right)


def on_patients(settings: Settings) -> bool:
    return bool(settings["mistake"] == "no-hastings" and settings["proposal"] == "gold")


def weights_and_proposal(settings: Settings) -> tuple[Array, Array]:
    weights = np.array([*WEIGHTS_OF_A_AND_B, settings["weight"]])
    if settings["mistake"] == "no-hastings":
        return weights, np.tile(PROPOSALS[settings["proposal"]][1], (3, 1))
    return weights, _EITHER_OTHER


def limits(settings: Settings) -> tuple[Array, Array]:
    """What the right and the wrong sampler tend to: the mean of p, a correlation, or the states' shares."""
    if on_patients(settings):
        return np.array([patients.POSTERIOR.mean]), np.array([GOLD_CURVE.wrong_limit.mean])
    if settings["mistake"] == "stale-gibbs":
        return np.array([settings["rho"]]), np.zeros(1)
    weights, proposal = weights_and_proposal(settings)
    if settings["mistake"] == "no-hastings":
        return weights / weights.sum(), broken.distribution_without_hastings(weights, proposal)
    return weights / weights.sum(), broken.distribution_without_rejections(weights, proposal)


def run_from_the_target(kernel: Gibbs | Metropolis, steps: int, seed: int, chains: int = 4) -> Run:
    """The chains start at exact draws, so that no fault can be blamed on the start."""
    rng = np.random.default_rng(seed)
    start = truth_of(kernel.target).draw(rng, chains)
    return run_chains(kernel, draws=steps, start=start, seed=rng, records=True)


def try_sampler(settings: Settings) -> Trial:
    case = CASES[settings["mistake"]]
    is_broken = settings[case.switch]
    sampler: Callable[..., Any] = case.wrong if is_broken else case.right
    if on_patients(settings):
        kernel = sampler(patients.TARGET, IndependentDraw(GOLD_CURVE))
    elif settings["mistake"] == "stale-gibbs":
        kernel = sampler(correlated(settings["rho"]))
    else:
        weights, proposal = weights_and_proposal(settings)
        kernel = sampler(broken.staircase_target(weights), broken.StateProposal(proposal))
    run = run_from_the_target(kernel, settings["steps"], settings["seed"])
    return Trial(case, is_broken, run, *limits(settings))
