"""Adaptive Metropolis (Haario, Saksman and Tamminen 2001): a random walk that learns the target's shape."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mcmc_core.samplers.kernel import Experience
from mcmc_core.samplers.proposals import NormalStep
from mcmc_core.samplers.random_walk import RandomWalk
from mcmc_core.samplers.tuning import reshaped


@dataclass(frozen=True, eq=False)
class Adaptive(RandomWalk):
    def tune(self, experience: Experience) -> Self:
        step = super().tune(experience).proposal
        shape, factor = reshaped(experience, np.eye(self.target.dim) if step.shape is None else step.shape)
        return replace(self, proposal=NormalStep(step.size * factor, shape))
