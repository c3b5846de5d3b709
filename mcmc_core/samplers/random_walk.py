"""Random-walk Metropolis: a normal step along the axes, whose size alone is tuned."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mcmc_core.base import Target
from mcmc_core.samplers.kernel import AdaptationWindow
from mcmc_core.samplers.metropolis import Metropolis
from mcmc_core.samplers.proposals import NormalStep
from mcmc_core.samplers.starts import scale_of
from mcmc_core.samplers.tuning import acceptance_probability, random_walk_target_accept, step_size_factor


@dataclass(frozen=True, eq=False)
class RandomWalk(Metropolis):
    proposal: NormalStep

    @classmethod
    def on(cls, target: Target) -> Self:
        return cls(target, NormalStep(2.38 / np.sqrt(target.dim), np.diag(scale_of(target))))

    def tune(self, window: AdaptationWindow) -> Self:
        alpha = acceptance_probability(window.records["log_alpha"])
        dim = self.target.dim
        factor = step_size_factor(alpha, random_walk_target_accept(dim), 0.4 + 0.5 / dim, window.progress)
        return replace(self, proposal=replace(self.proposal, step_size=self.proposal.step_size * factor))
