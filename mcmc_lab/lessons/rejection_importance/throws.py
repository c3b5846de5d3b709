"""From the learner's settings to a run of rejection, importance or uniform sampling."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcmc_core import direct
from mcmc_core.base import Array, Distribution, Target
from mcmc_core.direct.proposal import Proposal
from mcmc_core.numerics.distributions import Normal, StudentT, Uniform
from mcmc_core.numerics.quadrature import Tabulated
from mcmc_lab.lessons.kit import Estimate, Settings, panels
from mcmc_lab.lessons.own_target import chosen_target

METHODS = {"rejection": "Rejection", "importance": "Importance", "uniform": "Uniform"}
PROPOSALS = {"student": "Student t (heavy tails)", "normal": "Normal (thin tails)", "flat": "Flat"}
# An envelope or a box that misses less of the target than this is as good as one that covers.
NEGLIGIBLE = 0.003


@dataclass(frozen=True, eq=False)
class Throws:
    """Proposals `x` with weights `w`. Rejection gives weights too: 1 for a kept dart, 0 for the rest."""

    settings: Settings
    target: Target
    distribution: Distribution
    q: Proposal
    x: Array
    w: Array
    u: Array  # how far up the envelope, or up q, each is drawn
    log_m: float | None = None

    @cached_property
    def log_area(self) -> float:
        """Of π̃. A quantile may fall where the density is 0, as the median of x² exp(−x²) does."""
        x = self.distribution.ppf(np.linspace(0.1, 0.9, 9))
        x = x[self.distribution.pdf(x) > 0]
        return float(np.median(self.target.log_density(x[:, None]) - np.log(self.distribution.pdf(x))))

    @cached_property
    def kept_distribution(self) -> Tabulated | None:
        return (
            None
            if self.log_m is None
            else direct.kept_distribution(self.target, self.distribution, self.q, self.log_m)
        )

    @cached_property
    def missed(self) -> float:
        """The share of the target's mass that lies over the envelope, or that q never reaches."""
        if self.kept_distribution:
            return max(0.0, -float(np.expm1(self.kept_distribution.log_area - self.log_area)))
        if isinstance(self.q, Uniform):
            return float(1 - np.ptp(self.distribution.cdf(np.array([self.q.low, self.q.high]))))
        return 0.0

    @cached_property
    def long_run_yield(self) -> float:
        """What ESS/n tends to. For rejection, that is the chance of acceptance."""
        if self.kept_distribution and self.log_m is not None:
            return float(np.exp(self.kept_distribution.log_area - self.log_m))
        return direct.efficiency(self.target, self.distribution, self.q)

    def estimate(self, n: int | None = None) -> Estimate:
        """From the first n proposals: the mean of x, or its median where the tails are too heavy."""
        x, w, distribution = self.x[:n], self.w[:n], self.distribution
        if distribution.mean is not None and distribution.sd is not None:
            name, exact, centre = "mean of x", float(distribution.mean), direct.Weighted.mean
        else:
            name = (
                "median of x "
                f"({'no mean exists' if distribution.mean is None else 'the variance is infinite'})"
            )
            exact, centre = float(distribution.ppf(np.array([0.5]))[0]), direct.Weighted.median
        if not w.any():
            return Estimate(name, np.nan, np.nan, exact, ess=0)
        weighted = direct.Weighted(x[:, None], w / w.max())
        value, error = centre(weighted, x)
        return Estimate(name, value, error if weighted.ess >= 2 else np.nan, exact, ess=weighted.ess)


def throw(settings: Settings) -> Throws:
    target = chosen_target(settings, dim=1)
    assert target.truth is not None
    distribution, n, rng = (
        target.truth.marginals[0],
        int(settings["steps"]),
        np.random.default_rng(settings["seed"]),
    )
    q = _proposal(settings, distribution)
    if settings["method"] == "rejection":
        log_m = direct.lowest_envelope(target, distribution, q) + float(np.log(settings["envelope"]))
        darts = direct.rejection_sample(target, q, log_m, rng, n)
        return Throws(
            settings, target, distribution, q, darts.x[:, 0], darts.accepted.astype(float), darts.u, log_m
        )
    weighted = direct.importance_sample(target, q, rng, n)
    return Throws(settings, target, distribution, q, weighted.x[:, 0], weighted.w, rng.random(n))


def _proposal(settings: Settings, distribution: Distribution) -> Proposal:
    """Placed and sized by the target's own quantiles, so that the controls suit a formula of any scale."""
    low, high = distribution.ppf(np.array([0.1, 0.9]))
    spread = (high - low) / 2.563  # the sd, if the target were normal
    width, shift = settings["width"], settings["shift"] * spread
    if settings["method"] == "uniform" or settings["proposal"] == "flat":
        left, right = panels.window(distribution)
        middle, half = (left + right) / 2 + shift, width * (right - left) / 2
        return Uniform(middle - half, middle + half)
    centre = (low + high) / 2 + shift
    if settings["proposal"] == "normal":
        return Normal(centre, width * spread)
    return StudentT(1 if distribution.sd is None else 3, centre, width * spread)
