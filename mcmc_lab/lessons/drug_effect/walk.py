"""Metropolis-Hastings over (β₁, β₂)."""

from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array, InputError, Target
from mcmc_core.dose_response.logistic import NAMES
from mcmc_core.samplers import Metropolis, NormalStep
from mcmc_lab.lesson_kit import Settings
from mcmc_lab.lesson_kit.chain import Chain
from mcmc_lab.lesson_kit.moves import recorded_run
from mcmc_lab.lesson_kit.own_target import read_start
from mcmc_lab.lesson_kit.stage import Stage
from mcmc_lab.lessons.drug_effect.trial import Trial

PROPOSALS = {"shaped": "Shaped like the posterior", "round": "Round"}
STARTS = {
    "edge": "At the posterior's edge",
    "peak": "At its peak",
    "zero": "At (0, 0): no effect",
    "chosen": "At a point that you choose",
}
STEP_SIZES = (0.05, 0.1, 0.2, 0.5, 1, 1.5, 2, 3, 5, 10, 20, 50)


@dataclass(frozen=True, eq=False)
class Walk(Chain):
    settings: Settings
    trial: Trial
    step: Array  # a proposal is the current point plus this matrix times a standard normal


def read_point(text: str) -> Array:
    point = np.array(read_start(text))
    if len(point) != 2 or not np.abs(point).max() <= 1e9:
        raise InputError("Write the start as β₁, β₂, such as 0, 5, with neither beyond a billion.")
    return point


def take_walk(trial: Trial, settings: Settings) -> Walk:
    # Only the Laplace approximation guides the proposal: it can be had without knowing the answer.
    mode, factor = trial.exact.peak
    axes, widths, _ = np.linalg.svd(factor)
    shape = axes * widths if settings["proposal"] == "shaped" else widths.min() * np.eye(2)
    steeper = factor @ factor[1] / np.linalg.norm(factor[1]) * np.copysign(1, mode[1])  # by one sd
    starts = {"edge": mode + 3.5 * steeper, "peak": mode, "zero": np.zeros(2)}
    start = read_point(settings["start_at"]) if settings["start"] == "chosen" else starts[settings["start"]]
    target = Target(trial.posterior.log_density, names=NAMES)
    run = recorded_run(Metropolis(target, NormalStep(settings["size"], shape)), start, settings)
    return Walk(Stage(target), run, settings, trial, settings["size"] * shape)
