"""Importance sampling: keep every proposal, and weigh it by π̃/q. A flat q makes it uniform sampling."""

from collections.abc import Callable
from dataclasses import dataclass
from heapq import heappop, heappush

import numpy as np

from mcmc_core.base import Array, Distribution, InputError, Target
from mcmc_core.direct.proposal import SPIKE_LEVELS, Proposal, propose
from mcmc_core.numerics.quadrature import tabulate


@dataclass(frozen=True, eq=False)
class Weighted:
    """Points `x (n, dim)` with weights `w`, of which only the ratios matter. At least one is positive."""

    x: Array
    w: Array

    @property
    def ess(self) -> float:
        """Kish's effective sample size: how many equally weighted points these are worth."""
        return float(self.w.sum() ** 2 / (self.w @ self.w))

    def mean(self, values: Array) -> tuple[float, float]:
        """The self-normalised average of one value a point, and its standard error (delta method)."""
        shares = self.w / self.w.sum()
        estimate = shares @ values
        return float(estimate), float(np.linalg.norm(shares * (values - estimate)))

    def median(self, values: Array) -> tuple[float, float]:
        """The weighted median. Its error is that of the weight below it, read back through the quantiles."""
        order = np.argsort(values)
        through = np.cumsum(self.w[order]) / self.w.sum()

        def quantile(level: float) -> float:
            return float(values[order][np.searchsorted(through[:-1], level)])

        _, error = self.mean((values <= quantile(0.5)).astype(float))
        return quantile(0.5), (quantile(0.5 + error) - quantile(0.5 - error)) / 2

    def running_mean(self, values: Array) -> Array:
        """The mean after each point. It is NaN until a point has weight."""
        total = self.w.cumsum()
        return np.asarray((self.w * values).cumsum() / np.where(total > 0, total, np.nan))

    def running_median(self, values: Array) -> Array:
        """The median after each point. It is NaN until a point has weight."""
        # Two heaps: the median and the values below it, negated so that the median is on top; and the rest.
        lower: list[tuple[float, float]] = []
        upper: list[tuple[float, float]] = []
        excess, medians = 0.0, []  # the weight in `lower` less the weight in `upper`
        for value, weight in zip(values.tolist(), self.w.tolist(), strict=True):
            if weight > 0 and lower and value > -lower[0][0]:
                heappush(upper, (value, weight))
                excess -= weight
            elif weight > 0:
                heappush(lower, (-value, weight))
                excess += weight
            while upper and excess < 0:
                moved, its_weight = heappop(upper)
                heappush(lower, (-moved, its_weight))
                excess += 2 * its_weight
            while len(lower) > 1 and excess >= 2 * lower[0][1]:
                moved, its_weight = heappop(lower)
                heappush(upper, (-moved, its_weight))
                excess -= 2 * its_weight
            medians.append(-lower[0][0] if lower else np.nan)
        return np.array(medians)


def importance_sample(target: Target, q: Proposal, rng: np.random.Generator, n: int) -> Weighted:
    x, log_q = propose(q, rng, n, target.dim)
    log_w = target.log_density(x) - log_q
    if log_w.max() == -np.inf:
        raise InputError("Every proposal fell where the density is zero. Move or widen the proposal.")
    return Weighted(x, np.exp(log_w - log_w.max()))


def efficiency(target: Target, distribution: Distribution, q: Proposal) -> float:
    """What ESS/n tends to for a one-dimensional target: 0 when the weights have infinite variance."""
    landmarks = distribution.ppf(SPIKE_LEVELS)

    def log_area(log_f: Callable[[Array, Array], Array]) -> float:
        """The log integral of a function of log π̃ and log q."""
        return tabulate(
            lambda x: log_f(target.log_density(x[:, None]), q.logpdf(x)),
            landmarks=landmarks,
            tolerance=1e-7,
            budget=3000,
        ).log_area

    try:
        log_mean_square = log_area(lambda log_p, log_q: 2 * log_p - log_q)
    except InputError:  # it diverges
        return 0.0
    log_mean = log_area(lambda log_p, log_q: np.where(log_q > -np.inf, log_p, -np.inf))
    return float(np.exp(2 * log_mean - log_mean_square))
