"""R-hat, effective sample size and Monte Carlo error for the draws of one parameter."""

import math
from collections.abc import Callable
from typing import Literal

import numpy as np

from mcmc_core.base import Array
from mcmc_core.diagnostics.correlation import effective_size
from mcmc_core.diagnostics.quantiles import beta_quantiles
from mcmc_core.diagnostics.ranks import normal_scores

Reason = Literal["missing_draws", "too_few_draws", "stuck"]

MIN_DRAWS = 4
_ONE_SD_EITHER_SIDE = np.array([0.1586553, 0.8413447])


def why_undefined(draws: Array) -> Reason | None:
    chains = np.atleast_2d(draws)
    if not np.isfinite(chains).all():
        return "missing_draws"
    if chains.shape[1] < MIN_DRAWS:
        return "too_few_draws"
    halves = _split(chains)
    return "stuck" if (halves == halves[:, :1]).all() else None


def rhat(draws: Array) -> float:
    """Rank-normalised split R-hat: near 1 when all half-chains agree in location and in spread."""
    return _measure(draws, lambda chains: Ranked(chains).rhat())


def ess_bulk(draws: Array) -> float:
    """The effective sample size for the centre of the distribution. It needs no finite moments."""
    return _measure(draws, lambda chains: Ranked(chains).ess_bulk())


def ess_bulk_and_rhat(draws: Array) -> tuple[float, float]:
    """Both, for the price of one ranking."""
    chains = np.atleast_2d(np.ascontiguousarray(draws, dtype=np.float64))
    if why_undefined(chains):
        return math.nan, math.nan
    ranked = Ranked(chains)
    return ranked.ess_bulk(), ranked.rhat()


def ess_tail(draws: Array) -> float:
    """The smaller of the effective sample sizes for the 5% and the 95% quantile."""
    return _measure(draws, lambda chains: tail_size(chains, np.sort(chains, axis=None)))


def ess_mean(draws: Array) -> float:
    """The effective sample size for the mean."""
    return _measure(draws, lambda chains: effective_size(_split(chains / magnitude(chains))))


def mcse_mean(draws: Array) -> float:
    """The Monte Carlo standard error of the mean: sd / √ESS."""
    return _measure(draws, lambda chains: standard_deviation(chains) / math.sqrt(ess_mean(chains)))


def mcse_quantile(draws: Array, p: float) -> float:
    """The Monte Carlo standard error of the p quantile. It needs no finite moments."""
    return _measure(draws, lambda chains: _quantile_error(chains, p))


def _measure(draws: Array, statistic: Callable[[Array], float]) -> float:
    chains = np.atleast_2d(np.ascontiguousarray(draws, dtype=np.float64))
    return math.nan if why_undefined(chains) else statistic(chains)


class Ranked:
    """Half-chains, sorted once for everything that is computed from their ranks."""

    def __init__(self, chains: Array) -> None:
        halves = _split(chains)
        self._shape = halves.shape
        self._order = np.argsort(halves, axis=None)
        self._ascending = halves.ravel()[self._order]
        self._scores = normal_scores(self._ascending, self._order).reshape(self._shape)
        # Splitting an odd length leaves each chain's middle draw out.
        self.sorted_draws = self._ascending if halves.size == chains.size else np.sort(chains, axis=None)

    def ess_bulk(self) -> float:
        return effective_size(self._scores)

    def rhat(self) -> float:
        return max(scale_reduction(self._scores), scale_reduction(self._folded_scores()))

    def _folded_scores(self) -> Array:
        """Scores of the distance from the median, which differ between chains of unequal spread."""
        middle = len(self._order) // 2
        median = self._ascending[middle - 1] / 2 + self._ascending[middle] / 2
        # Read outwards from the median, the distances are two sorted runs, which a stable sort just merges.
        outwards = np.concatenate([np.arange(middle)[::-1], np.arange(middle, 2 * middle)])
        distance = np.abs(self._ascending[outwards] - median)
        merged = np.argsort(distance, kind="stable")
        return normal_scores(distance[merged], self._order[outwards[merged]]).reshape(self._shape)


def scale_reduction(chains: Array) -> float:
    """√(variance of all draws / variance within a chain)."""
    if (chains == chains[:, :1]).all():
        return 0.0 if (chains == chains[0, 0]).all() else math.inf
    length = chains.shape[1]
    within, between = chains.var(axis=1, ddof=1).mean(), chains.mean(axis=1).var(ddof=1)
    return math.sqrt((length - 1) / length + between / within)


def _split(chains: Array) -> Array:
    """Each chain as two, so that one which drifts disagrees with itself."""
    half = chains.shape[1] // 2
    if chains.shape[1] % 2:
        chains = np.delete(chains, half, axis=1)
    return chains.reshape(-1, half)


def magnitude(chains: Array) -> float:
    """A power of two to divide by, without rounding, so that squares neither overflow nor vanish."""
    return math.ldexp(0.5, math.frexp(max(chains.max(), -chains.min()))[1])


def standard_deviation(chains: Array) -> float:
    unit = magnitude(chains)
    return float((chains / unit).std(ddof=1)) * unit


def quantile(ascending: Array, p: float) -> float:
    return float(column_quantiles(ascending, p))


def column_quantiles(ascending: Array, p: float) -> Array:
    """Linear interpolation, rounded as ArviZ rounds it: that decides on which side tied draws fall."""
    place = len(ascending) * p + (1 - p)
    above = int(min(max(place, 1), len(ascending) - 1))
    share = min(max(place - above, 0), 1)
    return np.asarray((1 - share) * ascending[above - 1] + share * ascending[above])


def tail_size(chains: Array, ascending: Array) -> float:
    return min(_quantile_size(chains, quantile(ascending, p)) for p in (0.05, 0.95))


def _quantile_size(chains: Array, value: float) -> float:
    below = _split(chains) <= value
    if below.all() or not below.any():  # so many ties that this quantile is the extreme itself
        return float(below.size)
    return effective_size(below.astype(np.float64))


def _quantile_error(chains: Array, p: float) -> float:
    """Half the distance between the draws one standard error below and above p, on the scale of ranks."""
    ascending = np.sort(chains, axis=None)
    size = _quantile_size(chains, quantile(ascending, p))
    low, high = beta_quantiles(_ONE_SD_EITHER_SIDE, size * p + 1, size * (1 - p) + 1) * chains.size - 1
    return float(ascending[math.ceil(high)] - ascending[max(math.floor(low), 0)]) / 2
