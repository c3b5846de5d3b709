"""One run of a sampler, with its mistake switched on or off."""

from dataclasses import dataclass

import numpy as np

from mcmc_core import broken
from mcmc_core.base import Array
from mcmc_core.samplers import Gibbs, Metropolis, Run, run_chains
from mcmc_core.targets import correlated
from mcmc_lab.lessons.break_it.cases import CASES, Case
from mcmc_lab.lessons.kit import Settings

STATES = ("A", "B", "C")
PROPOSALS = {
    "lopsided": ("A 0.6, B 0.3, C 0.1", (0.6, 0.3, 0.1)),
    "reversed": ("A 0.1, B 0.3, C 0.6", (0.1, 0.3, 0.6)),
    "matched": ("A 0.2, B 0.3, C 0.5", (0.2, 0.3, 0.5)),
    "even": ("1/3 each", (1 / 3, 1 / 3, 1 / 3)),
}
_CHAINS = 4


@dataclass(frozen=True, eq=False)
class Trial:
    """`right` and `wrong` are the two limits: the states' shares or, for Gibbs, the correlation."""

    case: Case
    is_broken: bool
    run: Run
    right: Array
    wrong: Array


def try_sampler(settings: Settings) -> Trial:
    case = CASES[settings["mistake"]]
    is_broken = settings[case.switch]
    kernel: Gibbs | Metropolis
    if settings["mistake"] == "stale-gibbs":
        right, wrong = np.array([settings["rho"]]), np.zeros(1)
        kernel = (broken.StaleGibbs if is_broken else Gibbs)(correlated(settings["rho"]))
    else:
        weights = np.array([2.0, 3.0, settings["weight"]])
        right = weights / weights.sum()
        mistaken: type[Metropolis]
        if settings["mistake"] == "no-hastings":
            proposal = np.tile(PROPOSALS[settings["proposal"]][1], (3, 1))
            mistaken, wrong = broken.NoHastings, broken.distribution_without_hastings(weights, proposal)
        else:
            proposal = (1 - np.eye(3)) / 2
            mistaken, wrong = (
                broken.DroppedRejections,
                broken.distribution_without_rejections(weights, proposal),
            )
        target = broken.staircase_target(weights)
        kernel = (mistaken if is_broken else Metropolis)(target, broken.StateProposal(proposal))
    assert kernel.target.truth is not None
    rng = np.random.default_rng(settings["seed"])
    start = kernel.target.truth.draw(rng, _CHAINS)  # exact draws, so that no fault can be blamed on the start
    run = run_chains(kernel, draws=settings["steps"], start=start, seed=rng, records=True)
    return Trial(case, is_broken, run, right, wrong)
