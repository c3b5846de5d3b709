"""Metropolis-Hastings over (β₁, β₂)."""

from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array, Target
from mcmc_core.models.logistic import NAMES
from mcmc_core.samplers import Metropolis, NormalStep, Run
from mcmc_lab.lessons.drug_effect.trial import Trial
from mcmc_lab.lessons.kit import Settings
from mcmc_lab.lessons.kit.moves import recorded_run

PROPOSALS = {"shaped": "Shaped like the posterior", "round": "Round"}
STARTS = {"edge": "At the posterior's edge", "peak": "At its peak", "zero": "At (0, 0): no effect"}


@dataclass(frozen=True, eq=False)
class Walk:
    settings: Settings
    trial: Trial
    step: Array  # a proposal is the current point plus this matrix times a standard normal
    run: Run

    @property
    def first_kept(self) -> int:
        return len(self.run.warmup[0]) + 1


def take_walk(trial: Trial, settings: Settings) -> Walk:
    # Only the peak and its curvature guide the proposal: they can be had without knowing the answer.
    mode, root = trial.exact.peak
    axes, widths, _ = np.linalg.svd(root)
    shape = axes * widths if settings["proposal"] == "shaped" else widths.min() * np.eye(2)
    steeper = root @ root[1] / np.linalg.norm(root[1]) * np.copysign(1, mode[1])  # by one sd
    starts = {"edge": mode + 3.5 * steeper, "peak": mode, "zero": np.zeros(2)}
    target = Target(trial.posterior.log_density, names=NAMES)
    run = recorded_run(
        Metropolis(target, NormalStep(settings["size"], shape)), starts[settings["start"]], settings
    )
    return Walk(settings, trial, settings["size"] * shape, run)
