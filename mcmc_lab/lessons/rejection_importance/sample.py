"""From the learner's settings to a run of rejection, importance or uniform sampling."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from mcmc_core import direct
from mcmc_core.base import Array, Distribution, Indices, InputError, Target
from mcmc_core.diagnostics.exact_modes import modes_on_a_line
from mcmc_core.direct.proposal import FAR_LEVELS, Proposal
from mcmc_core.formulas import MAX_LENGTH, variables
from mcmc_core.integrals.space import Density, Space, in_the
from mcmc_core.numerics.quadrature import Tabulated
from mcmc_core.teaching.distributions import Normal, StudentT, Uniform
from mcmc_lab.lesson_kit import Estimate, Settings, Text, estimate_centre, number, panels
from mcmc_lab.lesson_kit.estimates import Centre, missed
from mcmc_lab.lesson_kit.own_target import chosen_target
from mcmc_lab.lesson_kit.stage import distributions_of
from mcmc_lab.lesson_kit.views import Draws

METHODS = {"rejection": "Rejection", "importance": "Importance", "uniform": "Uniform"}
PROPOSALS = {
    "student": "Student t (heavy tails)",
    "normal": "Normal (thin tails)",
    "flat": "Flat",
    "own": "Your own formula",
}
OWN_PROPOSAL = Text(
    "proposal_formula",
    "Your proposal q, up to a constant",
    "1/(1 + x^2)",
    MAX_LENGTH,
    help="A density in one variable, such as `dnorm(x, 0, 2)`, `dunif(x, 0, 1)` or `dgeom(k, 0.3)`.",
    place="page",
    when=lambda settings: not is_fitted(settings),
)
# An envelope or a box that misses less of the target than this is as good as one that covers.
NEGLIGIBLE = 0.003
WIDTHS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.2, 1.5, 2, 3, 5, 10)
ENVELOPES = (0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5)


@dataclass(frozen=True, eq=False)
class Sample:
    """Proposals `x` with weights `w`. Rejection gives weights too: 1 if accepted, and otherwise 0."""

    settings: Settings
    target: Target
    distribution: Distribution
    q: Proposal
    x: Array
    w: Array
    u: Array  # how far up the envelope, or up q, each is drawn
    log_m: float | None = None

    @property
    def values(self) -> Array:
        """What each proposal counts for: itself, or the nearest whole number."""
        return self.target.rounded(self.x[:, None])[:, 0]

    def log_height(self, x: Array) -> Array:
        return self.target.log_density(x[:, None])

    @cached_property
    def log_area(self) -> float:
        """The log of π̃'s area: π̃ / π, at several quantiles because π may be 0 at any one of them."""
        x = self.distribution.ppf(np.linspace(0.1, 0.9, 9))
        x = x[self.distribution.pdf(x) > 0]
        return float(np.median(self.log_height(x) - np.log(self.distribution.pdf(x))))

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
            inset = 0.5 * any(self.target.whole)  # a whole number needs all of its bar
            return float(
                1 - np.ptp(self.distribution.cdf(np.array([self.q.low + inset * 0.999, self.q.high - inset])))
            )
        return 0.0

    @cached_property
    def long_run_yield(self) -> float:
        """What one proposal is worth in the long run. For rejection, that is the chance of acceptance."""
        if self.kept_distribution and self.log_m is not None:
            return float(np.exp(self.kept_distribution.log_area - self.log_m))
        return direct.efficiency(self.target, self.distribution, self.q)

    @property
    def name(self) -> str:
        return self.target.names[0]

    @property
    def ticks(self) -> Indices:
        return np.arange(1, len(self.x) + 1)

    @property
    def draws(self) -> Draws:
        """The proposals that have any weight, each at its own tick."""
        counts = self.w > 0
        weights = self.w[counts] if self.log_m is None else None
        return Draws(
            self.values[counts],
            self.name,
            self.distribution,
            first=0,
            row_ticks=self.ticks[counts],
            weights=weights,
        )

    @property
    def weighted(self) -> direct.Weighted:
        return direct.Weighted(self.x[:, None], self.w)

    @property
    def worth(self) -> float:
        """How many independent draws the run is worth. For rejection, that is the number accepted."""
        return self.weighted.ess if self.w.any() else 0.0

    @cached_property
    def estimate(self) -> Estimate:
        """The mean, or the median where the tails are too heavy for a mean."""
        centre = Centre(self.distribution)
        if self.log_m is not None and self.w.any():
            return estimate_centre(self.name, self.values[self.w > 0], self.distribution, independent=True)
        value, error = np.nan, np.nan
        if self.w.any():
            value, error = (self.weighted.mean if centre.word == "mean" else self.weighted.median)(
                self.values
            )
        error = error if self.worth >= 2 and self.long_run_yield > 0 else np.nan
        unreached = missed(modes_on_a_line(self.distribution), self.values, [self.name])
        return Estimate(centre.label(self.name), value, error, centre.exact, missed=unreached)

    def running_estimate(self) -> Array:
        """The estimate after each proposal. It is NaN until there is a draw."""
        centre = Centre(self.distribution)
        if self.log_m is not None:
            return np.asarray(
                np.r_[np.nan, centre.running(self.values[None, self.w > 0])][(self.w > 0).cumsum()]
            )
        return (self.weighted.running_mean if centre.word == "mean" else self.weighted.running_median)(
            self.values
        )

    def running_worth(self) -> Array:
        squares = (self.w**2).cumsum()
        return np.asarray(self.w.cumsum() ** 2 / np.where(squares > 0, squares, np.inf))


def draw_sample(settings: Settings) -> Sample:
    target = chosen_target(settings, dim=1)
    (distribution,) = distributions_of(target)
    q = proposal(settings, distribution) if is_fitted(settings) else typed_proposal(settings, target)
    if settings["method"] != "rejection":
        return sample_from(settings, target, q, None)
    log_m = direct.lowest_envelope(target, distribution, q) + float(np.log(settings["envelope"]))
    return sample_from(settings, target, q, log_m)


def sample_from(settings: Settings, target: Target, q: Proposal, log_m: float | None) -> Sample:
    """Rejection sampling under the envelope M·q or, with no M, importance sampling."""
    n, rng = int(settings["steps"]), np.random.default_rng(settings["seed"])
    if log_m is None:
        weighted = direct.importance_sample(target, q, rng, n)
        x, w, u = weighted.x, weighted.w, rng.random(n)
    else:
        run = direct.rejection_sample(target, q, log_m, rng, n)
        x, w, u = run.x, run.accepted.astype(float), run.u
    return Sample(settings, target, distributions_of(target)[0], q, x[:, 0], w, u, log_m)


def is_fitted(settings: Settings) -> bool:
    return bool(settings["method"] == "uniform" or settings["proposal"] != "own")


class _Typed:
    """A typed density as a proposal. Its heights are the formula's own, which a table's tails are not."""

    def __init__(self, density: Density) -> None:
        (marginal,) = density.truth.marginals
        self.density, self.mean, self.sd = density, marginal.mean, marginal.sd
        self.pdf, self.cdf, self.ppf = marginal.pdf, marginal.cdf, marginal.ppf

    def logpdf(self, x: Array) -> Array:
        return self.density.log(x.reshape(-1, 1)).reshape(x.shape)


@lru_cache(maxsize=16)
def _typed(formula: str, *, whole: bool) -> _Typed:
    with in_the("proposal"):
        if len(names := variables(formula)) != 1:
            raise InputError("Write a density in one variable, such as dnorm(x, 0, 2).")
        space = Space(names, names * whole, None)
        return _Typed(space.density(space.read(formula)))


def typed_proposal(settings: Settings, target: Target) -> Proposal:
    q = _typed(settings[OWN_PROPOSAL.key], whole=any(target.whole))
    x = distributions_of(target)[0].ppf(FAR_LEVELS)
    if len(unreached := x[q.logpdf(x) == -np.inf]):
        place = number(unreached[len(unreached) // 2])
        raise InputError(
            f"The proposal misses part of the target: it is zero around {place}. "
            "No number of draws would put that right. Widen it."
        )
    return q


def proposal(settings: Settings, distribution: Distribution) -> Proposal:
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
