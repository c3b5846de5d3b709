"""The distributions on offer, and a run of draws from one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcmc_core.base import Array, Distribution
from mcmc_core.direct import inverse_transform
from mcmc_core.integrals.expectation import LogDensity
from mcmc_core.numerics.piecewise import Piecewise
from mcmc_core.numerics.whole_numbers import WholeNumbers
from mcmc_core.teaching.distributions import Cauchy, Exponential, Triangular, normal_between
from mcmc_lab.lesson_kit import Settings, panels
from mcmc_lab.lesson_kit.own_target import OWN_OPTIONS, WEIGHTED_OPTION, chosen_target, is_own
from mcmc_lab.lesson_kit.patients import POSTERIOR
from mcmc_lab.lesson_kit.stage import distributions_of
from mcmc_lab.lesson_kit.views import Draws

DISTRIBUTIONS = {
    "exponential": "Exponential",
    "triangular": "Triangular",
    "cauchy": "Cauchy",
    "two-modes": "Mixture of two normals",
    "tail": "Far tail of a normal",
    "gap": "Two blocks with a gap",
    "die": "Loaded die (discrete)",
    "patients": "The patients' posterior",
    **OWN_OPTIONS,
    **WEIGHTED_OPTION,
}
DIE = WholeNumbers(np.arange(1.0, 7), np.log([0.1, 0.1, 0.2, 0.05, 0.15, 0.4]))
_GAP = Piecewise(np.array([0.0, 1, 1, 2, 2, 3]), np.array([0.3, 0.3, 0, 0, 0.7, 0.7]))


@dataclass(frozen=True, eq=False)
class Inversion:
    distribution: Distribution
    name: str
    rule: str  # how x comes from u, in plain text
    u: Array
    x: Array

    @cached_property
    def limits(self) -> panels.Window:
        return panels.histogram_window(self.distribution)

    @property
    def is_discrete(self) -> bool:
        return isinstance(self.distribution, WholeNumbers)

    @property
    def draws(self) -> Draws:
        return Draws.independent(self.x, self.name, self.distribution, self.limits)


def invert(settings: Settings) -> Inversion:
    name = chosen_target(settings, dim=1).names[0] if is_own(settings) else "x"
    if settings["target"] == "patients":
        name = "p"
    distribution, rule = _distribution_and_rule(settings, name)
    u, x = inverse_transform(distribution, np.random.default_rng(settings["seed"]), settings["steps"])
    return Inversion(distribution, name, rule, u, x)


def _distribution_and_rule(settings: Settings, name: str) -> tuple[Distribution, str]:
    numerically = f"solve F({name}) = u numerically"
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
        case "patients":
            return POSTERIOR, numerically
        case "gap":
            return _GAP, "x = the smallest value with F(x) ≥ u"
        case "die":
            return DIE, "x = the smallest face with F(x) ≥ u"
    target = chosen_target(settings, dim=1)
    smallest = f"{name} = the smallest value with F({name}) ≥ u"
    return distributions_of(target)[0], smallest if any(target.whole) else numerically


def log_density(settings: Settings, distribution: Distribution) -> LogDensity:
    """In logs where the tails are endless, since a function may be huge where the density has underflowed."""
    if is_own(settings):
        target = chosen_target(settings)
        return lambda x: target.log_density(x[:, None])
    return getattr(distribution, "logpdf", lambda x: np.log(distribution.pdf(x)))
