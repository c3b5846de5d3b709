"""An estimate beside the exact answer, and a plain verdict on whether to trust it."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

import numpy as np

from mcmc_core import diagnostics
from mcmc_core.base import Array, Distribution

# A sound estimate lands this many Monte Carlo errors from the truth about once in 16,000 runs.
FAR_OFF = 4
# Of 400 effective draws over four chains, as Vehtari et al. advise, each has this many.
ESS_PER_CHAIN = diagnostics.ESS_LIMIT / 4
# Past this R-hat the chains are in different places, and their low ESS is only a symptom.
_APART = 1.1


@dataclass(frozen=True)
class Estimate:
    """NaN is "undefined" and None is "does not apply"."""

    name: str
    value: float
    mcse: float
    exact: float | None
    _: KW_ONLY
    ess: float | None = None
    rhat: float | None = None
    chains: int = 1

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

    def label(self, name: str) -> str:
        if self.word == "mean":
            return f"mean of {name}"
        return (
            f"median of {name} "
            f"({'no mean exists' if self.distribution.mean is None else 'the variance is infinite'})"
        )


def estimate_centre(name: str, draws: Array, distribution: Distribution) -> Estimate:
    centre = Centre(distribution)
    value, mcse = centre.estimate(draws), centre.error(draws)
    return _with_diagnostics(centre.label(name), draws, value, mcse, centre.exact)


def _with_diagnostics(name: str, draws: Array, value: float, mcse: float, exact: float | None) -> Estimate:
    ess, rhat = diagnostics.ess_bulk(draws), diagnostics.rhat(draws)
    return Estimate(name, value, mcse, exact, ess=ess, rhat=rhat, chains=len(np.atleast_2d(draws)))


def judge(estimates: Sequence[Estimate]) -> Verdict:
    """The gravest fault among the estimates, or none."""
    for e in estimates:
        if math.isnan(e.mcse) and e.errors_off != 0:
            reason = f"the draws for the {e.name} are too few or never change"
            return Verdict(False, f"Do not trust this run: {reason}, so its error is undefined.")
    for e in estimates:
        if e.chains > 1 and e.rhat is not None and e.rhat > _APART:
            return Verdict(
                False, f"Do not trust this run: the chains disagree on the {e.name} ({_sign(e.rhat)})."
            )
    for e in estimates:
        if math.isinf(e.errors_off):
            return Verdict(False, f"Do not trust this run: the {e.name} is stuck at a wrong value.")
        if e.errors_off > FAR_OFF:
            gap = f"{number(e.errors_off, 2)} Monte Carlo errors from the exact answer"
            return Verdict(False, f"Do not trust this run: the {e.name} lies {gap}.")
    for e in estimates:
        if e.ess is not None and e.ess < (wanted := ESS_PER_CHAIN * e.chains):
            worth = f"the draws are worth only {e.ess:.0f} independent ones (aim for {wanted:.0f})"
            return Verdict(False, f"Too early to trust: for the {e.name}, {worth}.")
    for e in estimates:
        if e.rhat is not None and e.rhat > diagnostics.RHAT_LIMIT:
            parts = "the chains" if e.chains > 1 else "the two halves of the run"
            return Verdict(
                False, f"Too early to trust: {parts} still differ on the {e.name} ({_sign(e.rhat)})."
            )
    if all(e.exact is None for e in estimates):
        return Verdict(True, "No check finds a fault, though there is no exact answer to compare with.")
    return Verdict(True, "This run can be trusted: it agrees with the exact answer within Monte Carlo error.")


def _sign(rhat: float) -> str:
    return f"R-hat {rhat_text(rhat)}; aim for {diagnostics.RHAT_LIMIT} or less"


def rhat_text(rhat: float | None) -> str:
    return f"{rhat:.3f}" if rhat is not None and rhat < 100 else number(rhat)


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
