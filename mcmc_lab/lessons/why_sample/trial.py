"""From the learner's small trial to draws from its posterior."""

from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array, Flags
from mcmc_core.teaching.beta_binomial import BetaBinomial
from mcmc_core.teaching.distributions import Beta
from mcmc_lab.lesson_kit import Settings

PRIORS = {
    "middling": ("Probably near a half", Beta(4, 4)),
    "flat": ("No idea: any p is as likely", Beta(1, 1)),
    "sceptical": ("Sceptical: p is near 0.2", Beta(4, 16)),
    "hopeful": ("Hopeful: p is near 0.8", Beta(16, 4)),
}
NEXT_PATIENTS = 10


@dataclass(frozen=True, eq=False)
class Trial:
    """`chances` are the draws of p, and `recoveries` what each predicts for the next patients."""

    model: BetaBinomial
    threshold: float
    seed: int
    chances: Array
    recoveries: Array

    @property
    def above(self) -> Flags:
        return self.chances > self.threshold

    @property
    def shares(self) -> Array:
        """Above the threshold, after each draw."""
        return np.asarray(self.above.cumsum() / np.arange(1, len(self.chances) + 1))

    @property
    def exact_share(self) -> float:
        """The posterior's area above the threshold, found from 1 − p so that a tiny area is not lost."""
        posterior = self.model.posterior
        return float(Beta(posterior.b, posterior.a).cdf(np.array(1 - self.threshold)))


def draw_trial(settings: Settings) -> Trial:
    model = BetaBinomial(PRIORS[settings["prior"]][1], settings["recovered"], settings["not_recovered"])
    # Two generators, so that a longer run begins with the same draws.
    first, second = np.random.default_rng(settings["seed"]).spawn(2)
    chances = first.beta(model.posterior.a, model.posterior.b, size=int(settings["steps"]))
    recoveries = second.binomial(NEXT_PATIENTS, chances).astype(float)
    return Trial(model, settings["threshold"], settings["seed"], chances, recoveries)
