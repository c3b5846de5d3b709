"""Adaptive Metropolis (Haario, Saksman and Tamminen 2001): a random walk that learns a covariance."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mcmc_core.samplers.kernel import AdaptationWindow
from mcmc_core.samplers.proposals import NormalStep
from mcmc_core.samplers.random_walk import RandomWalk
from mcmc_core.samplers.tuning import adapt_cholesky


@dataclass(frozen=True, eq=False)
class Adaptive(RandomWalk):
    def tune(self, window: AdaptationWindow) -> Self:
        step = super().tune(window).proposal
        cholesky, factor = adapt_cholesky(
            window, np.eye(self.target.dim) if step.cholesky is None else step.cholesky
        )
        return replace(self, proposal=NormalStep(step.step_size * factor, cholesky))
