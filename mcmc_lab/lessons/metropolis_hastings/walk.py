"""From the learner's settings to a run of the Metropolis-Hastings kernel."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mcmc_core.base import Array, Distribution, InputError, Target
from mcmc_core.samplers import (
    IndependentDraw,
    Metropolis,
    MultiplicativeStep,
    NormalStep,
    Run,
    StudentSource,
    UniformStep,
)
from mcmc_core.samplers.proposals import Proposal
from mcmc_lab.lessons.kit import Settings
from mcmc_lab.lessons.kit.moves import recorded_run
from mcmc_lab.lessons.own_target import chosen_target, is_own

PROPOSALS = {
    "normal": "Normal step",
    "uniform": "Uniform step",
    "multiplicative": "Multiplicative (asymmetric)",
    "independent": "Independent (asymmetric)",
}


@dataclass(frozen=True, eq=False)
class Walk:
    settings: Settings
    target: Target  # with the learner's constant
    distributions: Sequence[Distribution]
    proposal: str
    size: float
    run: Run

    @property
    def first_kept(self) -> int:
        return len(self.run.warmup[0]) + 1


def take_walk(settings: Settings) -> Walk:
    plain, size = chosen_target(settings), settings["size"]
    start = np.array(
        plain.start if is_own(settings) else [settings["start_x"], settings["start_y"]][: plain.dim]
    )
    if is_own(settings) and plain.scale and settings["proposal"] != "multiplicative":
        size *= 10.0 ** round(np.log10(min(plain.scale)))  # a formula may be of any scale
    assert plain.truth is not None
    log_constant, distributions = np.log(settings["constant"]), plain.truth.marginals
    # The plain density already keeps to its bounds.
    target = replace(plain, log_density=lambda points: plain.log_density(points) + log_constant, bounds=None)
    run = recorded_run(
        Metropolis(target, _proposal(settings["proposal"], size, distributions)), start, settings
    )
    return Walk(settings, target, distributions, settings["proposal"], size, run)


def medians(distributions: Sequence[Distribution]) -> Array:
    return np.array([distribution.ppf(np.array([0.5]))[0] for distribution in distributions])


def _proposal(name: str, size: float, distributions: Sequence[Distribution]) -> Proposal:
    if name == "independent":
        return IndependentDraw(
            StudentSource(medians(distributions), size * np.eye(len(distributions)), df=np.inf)
        )
    if name == "uniform":
        return UniformStep(size)
    if name == "normal":
        return NormalStep(size)
    if any(distribution.cdf(np.zeros(1))[0] > 1e-9 for distribution in distributions):
        raise InputError(
            "A multiplicative step never changes sign, so it cannot reach all of this target. "
            "Choose a positive target, such as Gamma(3, 1), or another proposal."
        )
    return MultiplicativeStep(size)
