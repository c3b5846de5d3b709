"""The logistic posterior on a grid: exact moments and ED50 in a few milliseconds.

The posterior is log-concave, so a grid can close in on it. Each slope has its own range of intercepts,
which lets a small grid follow a thin ridge or a wedge.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcmc_core.base import Array, Target, Truth
from mcmc_core.dose_response.logistic import NAMES, Counts, LogisticPosterior, laplace_approximation
from mcmc_core.dose_response.published import TABLES
from mcmc_core.inference.modes import Laplace
from mcmc_core.numerics.piecewise import Piecewise

_NEGLIGIBLE = 18.0  # below the highest log density


@dataclass(frozen=True, eq=False)
class PosteriorGrid:
    """Row i has the slope `slopes[i]`, and evenly spaced `intercepts[i]` with relative `heights[i]`."""

    peak: Laplace
    slopes: Array
    intercepts: Array
    heights: Array

    @cached_property
    def weights(self) -> Array:
        masses = self.heights * np.ptp(self.intercepts, axis=1, keepdims=True)
        return np.asarray(masses / masses.sum())

    @cached_property
    def mean(self) -> Array:
        return self.weights.ravel() @ self._points

    @cached_property
    def covariance(self) -> Array:
        return np.cov(self._points.T, aweights=self.weights.ravel(), ddof=0)

    @cached_property
    def slope_distribution(self) -> Piecewise:
        return Piecewise(self.slopes, self.weights.sum(axis=1))

    @cached_property
    def intercept_distribution(self) -> Piecewise:
        knots = np.linspace(self.intercepts.min(), self.intercepts.max(), 2000)
        rows = zip(self.intercepts, self.heights, strict=True)
        return Piecewise(knots, np.sum([np.interp(knots, *row, left=0, right=0) for row in rows], axis=0))

    def draw(self, rng: np.random.Generator, n: int) -> Array:
        """Independent draws: a slope, and then the intercept's quantile given it, between its two rows."""
        slopes, u = self.slope_distribution.ppf(rng.random(n)), rng.random(n)
        place = np.interp(slopes, self.slopes, np.arange(len(self.slopes)))
        intercepts = np.zeros(n)
        for row in np.unique(place.astype(int)):
            near = place.astype(int) == row
            for i, share in (
                (row, row + 1 - place[near]),
                (min(row + 1, len(self.slopes) - 1), place[near] - row),
            ):
                intercepts[near] += share * Piecewise(self.intercepts[i], self.heights[i] + 1e-300).ppf(
                    u[near]
                )
        return np.column_stack([intercepts, slopes])

    def ed50_cdf(self, x: Array) -> Array:
        """P(−β₁/β₂ ≤ x). With a rising curve that is P(β₁ ≥ −β₂x), and with a falling one the reverse."""
        below = self._given_slope.cdf(-np.outer(x, self.slopes))
        return np.asarray(np.where(self.slopes > 0, 1 - below, below) @ self.weights.sum(axis=1))

    def ed50_quantiles(self, levels: Array) -> Array:
        """By bisection, between bounds read off the grid's own points."""
        ratios = np.sort(
            -self.intercepts / np.where(self.slopes == 0, 1e-300, self.slopes)[:, None], axis=None
        )
        low, high = np.zeros(len(levels), dtype=int), np.full(len(levels), ratios.size - 1)
        while (high - low > 1).any():
            middle = (low + high) // 2
            short = self.ed50_cdf(ratios[middle]) < levels
            low, high = np.where(short, middle, low), np.where(short, high, middle)
        start, end = self.ed50_cdf(ratios[low]), self.ed50_cdf(ratios[high])
        share = np.clip((levels - start) / np.maximum(end - start, 1e-300), 0, 1)
        return np.asarray(ratios[low] + share * (ratios[high] - ratios[low]))

    @property
    def _points(self) -> Array:
        return np.column_stack([self.intercepts.ravel(), self.slopes.repeat(self.intercepts.shape[1])])

    @cached_property
    def _given_slope(self) -> Piecewise:
        return Piecewise(self.intercepts, self.heights + 1e-300)


def posterior_grid(posterior: LogisticPosterior, rows_of_slopes: int = 200) -> PosteriorGrid:
    peak = laplace_approximation(posterior, np.zeros(2))
    (intercept, slope), covariance = peak.mode, peak.factor @ peak.factor.T
    slope_sd = np.sqrt(covariance[1, 1])
    ridge_sd = abs(np.linalg.det(peak.factor)) / slope_sd

    def rows(slopes: Array, size: int) -> tuple[Array, Array]:
        def log_density(intercepts: Array) -> Array:
            points = np.column_stack([intercepts.ravel(), slopes.repeat(intercepts.shape[1])])
            return posterior.log_density(points).reshape(intercepts.shape)

        ridge = intercept + (slopes - slope) * covariance[0, 1] / covariance[1, 1]
        intercepts = np.linspace(*_span(log_density, ridge, 8 * ridge_sd), size, axis=1)
        return intercepts, log_density(intercepts)

    def log_marginal(slopes: Array) -> Array:
        intercepts, values = rows(slopes[0], 17)
        return np.asarray(np.logaddexp.reduce(values, axis=1) + np.log(np.ptp(intercepts, axis=1)))[None]

    slopes = np.linspace(*_span(log_marginal, np.array([slope]), 8 * slope_sd), rows_of_slopes).ravel()
    intercepts, values = rows(slopes, 160)
    return PosteriorGrid(peak, slopes, intercepts, np.exp(values - values.max()))


def logistic_target(posterior: LogisticPosterior) -> Target:
    """The posterior with its gradient, and its exact answer from the grid."""
    grid = posterior_grid(posterior, 800)
    return Target(
        posterior.log_density,
        names=NAMES,
        start=grid.peak.mode.tolist(),
        scale=np.linalg.norm(grid.peak.factor, axis=1).tolist(),
        gradient=posterior.gradient,
        truth=Truth((grid.intercept_distribution, grid.slope_distribution), grid.draw, grid.covariance),
    )


def drug_target() -> Target:
    """The bioassay's posterior, with N(0, 100²) priors on the intercept and the slope."""
    table = TABLES["bioassay"]
    counts = Counts(*np.array([table.x, table.n, table.responses], dtype=float))
    return logistic_target(LogisticPosterior(counts, np.eye(2) / 100))


def _span(concave: Callable[[Array], Array], centre: Array, reach: float) -> tuple[Array, Array]:
    """For each of several concave functions, an interval that just holds all its values that count."""
    low, high, size = centre - reach, centre + reach, 17
    for _ in range(60):
        values = concave(np.linspace(low, high, size, axis=1))
        counts = values >= values.max(axis=1, keepdims=True) - _NEGLIGIBLE
        step, first, last = (high - low) / (size - 1), counts.argmax(axis=1), counts[:, ::-1].argmax(axis=1)
        low = low + step * np.where(first > 0, first - 1, -2 * size)
        high = high - step * np.where(last > 0, last - 1, -2 * size)
        if ((first > 0) & (last > 0) & (first + last < size / 2)).all():
            break
    return low, high
