"""An estimate beside the exact answer, and a plain verdict on whether to trust it."""

import math
from bisect import insort
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import NamedTuple

import numpy as np

from mcmc_core import diagnostics
from mcmc_core.base import Array, Distribution, Target
from mcmc_core.diagnostics import ess_text, rhat_text
from mcmc_core.diagnostics.exact_modes import ExactMode, missed_mode, modes_in_a_plane, modes_on_a_line
from mcmc_core.numerics.quadrature import Tabulated

# In Monte Carlo errors. A sound estimate lands past NEAR once in 22 runs, and past FAR_OFF once in 700.
NEAR, FAR_OFF = 2, 3.2
# The draws' distribution is compared at these exact quantiles. So many comparisons need a wider limit.
_LEVELS = np.array([0.02, 0.1, 0.25, 0.5, 0.75, 0.9, 0.98])
_SHARE_FAR_OFF = 3.6
# The halves of one sound chain with an ESS of 200 pass the usual limit of 1.01 in one run of six.
_RHAT_LIMIT_FOR_ONE_CHAIN = 1.05
# Of 400 effective draws over four chains, as Vehtari et al. advise, each has this many.
ESS_PER_CHAIN = diagnostics.ESS_LIMIT / 4
# Past this R-hat the chains are in different places, and their low ESS is only a symptom.
_APART = 1.1


@dataclass(frozen=True)
class Estimate:
    """NaN is "undefined" and None is "does not apply".

    `missed` describes a mode that no draw has reached, and `misfit` any other way of missing the target.
    """

    name: str
    value: float
    mcse: float
    exact: float | None
    _: KW_ONLY
    ess: float | None = None
    rhat: float | None = None
    chains: int = 1
    missed: str = ""
    misfit: str = ""

    @property
    def errors_off(self) -> float:
        """The distance from the exact answer, in Monte Carlo errors."""
        if self.exact is None:
            return math.nan
        gap = abs(self.value - self.exact)
        if gap <= 1e-12 * abs(self.exact):
            return 0.0
        return gap / self.mcse if self.mcse else math.inf


class Verdict(NamedTuple):
    trusted: bool
    text: str


def estimate_mean(name: str, draws: Array, exact: float | None) -> Estimate:
    """From one quantity's draws, `(chain, draw)` or `(draw,)`."""
    return _with_diagnostics(name, draws, float(np.mean(draws)), diagnostics.mcse_mean(draws), exact)


@dataclass(frozen=True)
class Centre:
    """A distribution's mean, or its median where the mean or the mean's Monte Carlo error does not exist."""

    distribution: Distribution

    @property
    def word(self) -> str:
        return "median" if self.distribution.mean is None or self.distribution.sd is None else "mean"

    @property
    def exact(self) -> float:
        mean = self.distribution.mean if self.word == "mean" else None
        return float(self.distribution.ppf(np.array([0.5]))[0] if mean is None else mean)

    def estimate(self, draws: Array) -> float:
        return float(np.mean(draws) if self.word == "mean" else np.median(draws))

    def error(self, draws: Array) -> float:
        return diagnostics.mcse_mean(draws) if self.word == "mean" else diagnostics.mcse_quantile(draws, 0.5)

    def running(self, draws: Array) -> Array:
        """The estimate after each draw of `draws`, `(chain, draw)`."""
        if self.word == "mean":
            return np.asarray(draws.mean(axis=0).cumsum() / np.arange(1, draws.shape[1] + 1))
        ordered: list[float] = []
        medians = []
        for values in draws.T.tolist():
            for value in values:
                insort(ordered, value)
            medians.append((ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2)
        return np.array(medians)

    def label(self, name: str) -> str:
        if self.word == "mean":
            return f"mean of {name}"
        distribution = self.distribution
        has_mean = distribution.mean is not None
        if isinstance(distribution, Tabulated) and distribution.moments <= has_mean:
            return f"median of {name} (the {'variance' if has_mean else 'mean'} cannot be computed)"
        return f"median of {name} ({'the variance is infinite' if has_mean else 'no mean exists'})"


def estimate_independent(name: str, values: Array, exact: float | None) -> Estimate:
    """The mean of independent draws. They need no ESS or R-hat: the error is sd / √n."""
    spread = float(np.std(values, ddof=1)) if np.size(values) > 1 else 0.0
    return Estimate(name, float(np.mean(values)), spread / math.sqrt(np.size(values)) or math.nan, exact)


def estimate_centre(
    name: str, draws: Array, distribution: Distribution, *, independent: bool = False
) -> Estimate:
    """The mean or median beside the exact one. The whole distribution is compared too."""
    centre = Centre(distribution)
    label, exact = centre.label(name), centre.exact
    if independent and centre.word == "mean":
        found = estimate_independent(label, draws, exact)
    elif independent:
        # The draws at these two ranks lie about one standard error either side of the median.
        low, high = np.quantile(draws, 0.5 + np.array([-0.5, 0.5]) / math.sqrt(np.size(draws)))
        found = Estimate(label, centre.estimate(draws), float(high - low) / 2 or math.nan, exact)
    else:
        found = _with_diagnostics(label, draws, centre.estimate(draws), centre.error(draws), exact)
    misfit = _misfit(name, draws, distribution, found.ess) or _too_narrow(
        name, draws, distribution, found.ess
    )
    return replace(found, misfit=misfit, missed=missed(modes_on_a_line(distribution), draws, [name]))


def with_plane(estimate: Estimate, target: Target, draws: Array) -> Estimate:
    """With any mode that `draws` miss in the plane of a `target` in two parameters."""
    return replace(estimate, missed=missed(modes_in_a_plane(target), draws, target.names) or estimate.missed)


def missed(modes: Sequence[ExactMode], draws: Array, names: Sequence[str]) -> str:
    mode = missed_mode(modes, draws)
    return mode.described(names) if mode else ""


def _with_diagnostics(name: str, draws: Array, value: float, mcse: float, exact: float | None) -> Estimate:
    ess, rhat = diagnostics.ess_bulk_and_rhat(draws)
    return Estimate(name, value, mcse, exact, ess=ess, rhat=rhat, chains=len(np.atleast_2d(draws)))


def _misfit(name: str, draws: Array, distribution: Distribution, ess: float | None) -> str:
    """The exact quantile below which the draws' share is most wrong, if chance cannot explain it."""
    cuts = distribution.ppf(_LEVELS)
    worst, words = _SHARE_FAR_OFF, ""
    for cut, exact in zip(cuts, distribution.cdf(cuts), strict=True):
        below = draws <= cut
        share = float(below.mean())
        if not 0 < exact < 1 or _errors_off(share, exact, below.size) <= worst:
            continue
        # A chain that seldom visits a tail overrates its own ESS there, so the bulk ESS caps it.
        worth = below.size if ess is None else np.fmin(ess, diagnostics.ess_mean(below.astype(float)))
        if (off := _errors_off(share, exact, worth)) > worst:
            worst = off
            words = (
                f"{share:.0%} of the draws of {name} are at most {number(cut)}, where {exact:.0%} should be"
            )
    return words


def _too_narrow(name: str, draws: Array, distribution: Distribution, ess: float | None) -> str:
    """Small, distant modes that a chain never finds hardly move its quantiles, but widen the exact sd."""
    sd, exact = float(np.std(draws)), distribution.sd
    if ess is None or exact is None or not (ess >= ESS_PER_CHAIN and sd < exact / 2):
        return ""
    return f"the sd of {name} is {number(sd)}, where it should be {number(exact)}"


def _errors_off(share: float, exact: float, n: float) -> float:
    """The root of the binomial deviance: a z-score that also holds for shares near 0 or 1."""
    pairs = (share, exact), (1 - share, 1 - exact)
    return math.sqrt(max(0.0, 2 * n * sum(seen * math.log(seen / due) for seen, due in pairs if seen)))


def judge(estimates: Sequence[Estimate]) -> Verdict:
    """The gravest fault among the estimates, or none."""
    for e in estimates:
        if math.isnan(e.mcse) and e.errors_off != 0:
            reason = f"the draws for the {e.name} are too few or never change"
            return Verdict(False, f"Do not trust this run: {reason}, so its error is undefined.")
    for e in estimates:
        if e.chains > 1 and e.rhat is not None and e.rhat > _APART:
            sign = _sign(e.rhat, diagnostics.RHAT_LIMIT)
            return Verdict(False, f"Do not trust this run: the chains disagree on the {e.name} ({sign}).")
    for e in estimates:
        if e.missed:
            return Verdict(False, f"Do not trust this run: it never reaches {e.missed}.")
    for e in estimates:
        if math.isinf(e.errors_off):
            return Verdict(False, f"Do not trust this run: the {e.name} is stuck at a wrong value.")
        if e.errors_off > FAR_OFF:
            return Verdict(False, f"Do not trust this run: {_gap(e)}.")
    for e in estimates:
        if e.misfit:
            return Verdict(False, f"Do not trust this run: {e.misfit}.")
    for e in estimates:
        if e.ess is not None and e.ess < (wanted := ESS_PER_CHAIN * e.chains):
            worth = f"the draws are worth only {ess_text(e.ess)} independent ones (aim for {wanted:.0f})"
            return Verdict(False, f"Too early to trust: for the {e.name}, {worth}.")
    for e in estimates:
        limit = diagnostics.RHAT_LIMIT if e.chains > 1 else _RHAT_LIMIT_FOR_ONE_CHAIN
        if e.rhat is not None and e.rhat > limit:
            parts = "the chains" if e.chains > 1 else "the two halves of the run"
            sign = _sign(e.rhat, limit)
            return Verdict(False, f"Too early to trust: {parts} still differ on the {e.name} ({sign}).")
    compared = [e for e in estimates if e.exact is not None]
    if not compared:
        return Verdict(True, "No check finds a fault, though there is no exact answer to compare with.")
    furthest = max(compared, key=lambda e: e.errors_off)
    if furthest.errors_off > NEAR:
        chance = "Chance alone takes one estimate in twenty past two errors, so try another seed."
        return Verdict(True, f"No check finds a fault, though {_gap(furthest)}. {chance}")
    return Verdict(True, "This run can be trusted: it is within two Monte Carlo errors of the exact answer.")


def _gap(estimate: Estimate) -> str:
    return (
        f"the {estimate.name} lies {number(estimate.errors_off, 2)} Monte Carlo errors from the exact answer"
    )


def _sign(rhat: float, limit: float) -> str:
    return f"R-hat {rhat_text(rhat)}; aim for {limit} or less"


def number(value: float | None, figures: int = 3) -> str:
    """For reading: significant figures, but whole numbers in full."""
    if value is None:
        return "–"
    if math.isnan(value):
        return "undefined"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    text = f"{value:,.0f}" if 10**figures - 1 <= abs(value) < 1e9 else f"{value + 0.0:.{figures}g}"
    return text.replace("-", "−")


def to_its_error(value: float | None, error: float) -> str:
    """`value` with as many decimals as two figures of its `error` reach."""
    if value is None or not math.isfinite(value) or not 1e-9 < error < 1e9:
        return number(value, 6)
    decimals = max(0, 1 - math.floor(math.log10(error)))
    return f"{round(value, decimals) + 0.0:,.{decimals}f}".replace("-", "−")
