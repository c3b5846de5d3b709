"""The curves: the mean response at each dose, with a prior on the curve's parameters.

Arrays serve several groups at once. Parameters are `(parameter, group, point)`, and whatever belongs to
a dose is `(dose, group, 1)`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mcmc_core.base import Array, Flags
from mcmc_core.dose_response.logistic import expit
from mcmc_core.numerics.special_functions import normal_cdf, normal_quantile


class Link(NamedTuple):
    """A curve F(η) from 0 to 1. `complement` is 1 − F, which keeps its digits where F is near 1.

    `prior_sd` is the default for η and its slope. It is in proportion to the distance in η from F = 0.25 to
    F = 0.75, so that every link expects curves of the same steepness.
    """

    label: str
    formula: str
    scale: str
    prior_sd: float
    cdf: Callable[[Array], Array]
    complement: Callable[[Array], Array]
    inverse: Callable[[Array], Array]


def logit(p: Array) -> Array:
    return np.log(p / (1 - p))


def _hazard(eta: Array) -> Array:
    return np.exp(np.minimum(eta, 700))


LINKS = {
    "logistic": Link(
        "logistic",
        "1 / (1 + exp(−intercept − slope × x))",
        "log odds",
        10.0,
        expit,
        lambda eta: expit(-eta),
        logit,
    ),
    "probit": Link(
        "probit",
        "Φ(intercept + slope × x)",
        "probit",
        6.0,
        normal_cdf,
        lambda eta: normal_cdf(-eta),
        normal_quantile,
    ),
    "cloglog": Link(
        "complementary log-log",
        "(1 − exp(−exp(intercept + slope × x)))",
        "complementary log-log",
        7.0,
        lambda eta: -np.expm1(-_hazard(eta)),
        lambda eta: np.exp(-_hazard(eta)),
        lambda p: np.log(-np.log1p(-p)),
    ),
}
CURVES = {name: link.label for name, link in LINKS.items()}


def probabilities(
    link: str, eta: Array, is_control: Flags, background: Array | None, falls: bool
) -> tuple[Array, Array]:
    """p and 1 − p. A background rate is the curve's floor, or its ceiling if the curve `falls` from it."""
    p = np.where(is_control, float(falls), LINKS[link].cdf(eta))
    q = np.where(is_control, float(not falls), LINKS[link].complement(eta))
    if background is None:
        return p, q
    if falls:
        return background * p, 1 - background + background * q
    return background + (1 - background) * p, (1 - background) * q


def log_cauchy(x: Array) -> Array:
    """The standard Cauchy's log density, up to a constant."""
    return -np.log1p(x**2)


@dataclass(frozen=True, eq=False)
class YesNoCurve:
    """The parameters are η at x = 0, its slope in x, and the logit of any background rate."""

    link: str
    has_background: bool
    falls: bool
    x: Array
    is_control: Flags
    prior_sds: Array  # of η at `prior_x`, and of the slope
    prior_x: Array
    cauchy_scale: Array  # of a second factor in the slope's prior, if there is a background rate

    @property
    def names(self) -> tuple[str, ...]:
        return ("level", "slope", "control") if self.has_background else ("level", "slope")

    def evaluate(self, theta: Array) -> tuple[tuple[Array, Array], list[Array]]:
        """The probabilities, and each parameter's log prior."""
        level, slope = theta[:2]
        level_sd, slope_sd = self.prior_sds
        log_priors = [-(((level + slope * self.prior_x) / level_sd) ** 2) / 2, -((slope / slope_sd) ** 2) / 2]
        background = None
        if self.has_background:
            background = expit(theta[2])
            log_priors[1] += log_cauchy(slope / self.cauchy_scale)
            log_priors.append(np.log(background * expit(-theta[2])) / 2)  # Beta(½, ½) times the Jacobian
        return probabilities(
            self.link, level + slope * self.x, self.is_control, background, self.falls
        ), log_priors


HILL_PARAMETERS = ("control", "far", "log_ed50", "slope")  # the slope as log h


@dataclass(frozen=True, eq=False)
class HillCurve:
    """control + (far − control) / (1 + (ED50 / dose)^h), with normal priors on HILL_PARAMETERS.

    A plateau that the doses do not reach trades off against ED50 along a curved ridge. So in its place
    the sampler moves the curve's height at the nearest dose, which the data pin down.
    """

    names: tuple[str, ...]  # those of HILL_PARAMETERS that are not fixed
    x: Array  # log dose, which is −∞ for controls
    ends: Array  # the x of the two heights; infinite where the height is the plateau itself
    softening: Array  # keeps the change of variables invertible where the curve is flat over the doses
    direction: Array  # 1 or −1 to allow only rising or only falling curves, or 0
    prior_means: Array  # a fixed parameter has its value here
    prior_sds: Array

    def evaluate(self, theta: Array) -> tuple[tuple[Array], list[Array]]:
        """The mean response, and each parameter's log prior."""
        values, log_jacobian = self.parameters(theta)
        control, far, log_ed50, log_h = values
        log_priors = [
            -(((value - mean) / sd) ** 2) / 2
            for name, value, mean, sd in zip(
                HILL_PARAMETERS, values, self.prior_means, self.prior_sds, strict=True
            )
            if name in self.names
        ]
        # Groups never share ED50, so its term can carry what each group must count in full.
        log_priors[self.names.index("log_ed50")] += np.where(
            self.direction * (far - control) < 0, -np.inf, log_jacobian
        )
        return (control + (far - control) * expit(np.exp(log_h) * (self.x - log_ed50)),), log_priors

    def parameters(self, theta: Array) -> tuple[list[Array], Array]:
        """HILL_PARAMETERS from the sampler's coordinates, and the log Jacobian of that change."""
        first, last, log_ed50, log_h = (
            theta[self.names.index(name)] if name in self.names else value
            for name, value in zip(HILL_PARAMETERS, self.prior_means, strict=True)
        )
        h = np.exp(np.clip(log_h, -50, 50))
        low = 1 - np.hypot(expit(h * (log_ed50 - self.ends[0])), self.softening[0])
        high = np.hypot(expit(h * (self.ends[1] - log_ed50)), self.softening[1])
        rise = (last - first) / (high - low)
        control = first - rise * low
        return [control, control + rise, log_ed50, log_h], -np.log(high - low)
