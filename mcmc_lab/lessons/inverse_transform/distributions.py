"""The distributions on offer, and a run of draws from one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcmc_core.base import Array, Distribution
from mcmc_core.direct import Cauchy, Discrete, Exponential, Triangular, inverse_transform, normal_between
from mcmc_core.numerics.piecewise import Piecewise
from mcmc_lab.lessons.kit import Settings, panels
from mcmc_lab.lessons.own_target import OWN, OWN_LABEL, chosen_target

DISTRIBUTIONS = {
    "exponential": "Exponential",
    "triangular": "Triangular",
    "cauchy": "Cauchy",
    "two-modes": "Mixture of two normals",
    "tail": "Far tail of a normal",
    "gap": "Two blocks with a gap",
    "die": "Loaded die (discrete)",
    OWN: OWN_LABEL,
}
DIE = Discrete(np.arange(1.0, 7), np.array([0.1, 0.1, 0.2, 0.05, 0.15, 0.4]))
_GAP = Piecewise(np.array([0.0, 1, 1, 2, 2, 3]), np.array([0.3, 0.3, 0, 0, 0.7, 0.7]))


@dataclass(frozen=True, eq=False)
class Inversion:
    distribution: Distribution
    rule: str  # how x comes from u, in plain text
    u: Array
    x: Array

    @cached_property
    def limits(self) -> panels.Window:
        """Two of the 40 bins lie beyond each end, so that none straddles an edge of the support."""
        if self.distribution is DIE:
            return 0.5, 6.5
        low, high = np.clip(
            panels.window(self.distribution), *self.distribution.ppf(np.array([1e-12, 1 - 1e-12]))
        )
        return low - (high - low) / 18, high + (high - low) / 18


def invert(settings: Settings) -> Inversion:
    distribution, rule = _distribution_and_rule(settings)
    u, x = inverse_transform(distribution, np.random.default_rng(settings["seed"]), settings["steps"])
    return Inversion(distribution, rule, u, x)


def _distribution_and_rule(settings: Settings) -> tuple[Distribution, str]:
    numerically = "solve F(x) = u numerically"
    match settings["target"]:
        case "exponential":
            return Exponential(), "x = F⁻¹(u) = −ln(1 − u)"
        case "triangular":
            c = settings["peak"]
            return Triangular(c), f"x = √({c:.3g} u) if u < {c:.3g}, else 1 − √({1 - c:.3g} (1 − u))"
        case "cauchy":
            return Cauchy(), "x = F⁻¹(u) = tan(π (u − ½))"
        case "tail":
            return normal_between(settings["tail"], settings["tail"] + 1), numerically
        case "gap":
            return _GAP, "x = the smallest value with F(x) ≥ u"
        case "die":
            return DIE, "x = the smallest face with F(x) ≥ u"
    truth = chosen_target(settings, dim=1).truth
    assert truth is not None
    return truth.marginals[0], numerically
