"""A distribution whose density is straight between knots, so that its CDF inverts exactly."""

from functools import cached_property

import numpy as np

from mcmc_core.base import Array, Indices, Real


class Piecewise:
    """`heights` at sorted `knots` shape each piece; `masses` weigh the pieces, by default as drawn.

    Knots lie along the last axis. A leading axis makes a batch, which broadcasts against the last
    axis of the argument.
    """

    def __init__(self, knots: Array, heights: Array, masses: Array | None = None) -> None:
        self.knots = knots
        self._widths = knots[..., 1:] - knots[..., :-1]
        ends = heights[..., 1:] + heights[..., :-1]
        masses = ends * self._widths if masses is None else masses
        self._masses = masses / masses.sum(axis=-1, keepdims=True)
        # Across a piece, at t from 0 to 1, the density is proportional to 1 + tilt (2t − 1).
        self._tilts = (heights[..., 1:] - heights[..., :-1]) / np.where(ends > 0, ends, 1)
        self._through = self._masses.cumsum(axis=-1)
        self._batch = tuple(np.arange(size) for size in knots.shape[:-1])

    @cached_property
    def _centres(self) -> Array:
        return np.asarray(self.knots[..., :-1] + self._widths * (0.5 + self._tilts / 6))

    @property
    def mean(self) -> Real | None:
        return (self._masses * self._centres).sum(axis=-1)

    @property
    def sd(self) -> Real | None:
        between = self._centres - (self._masses * self._centres).sum(axis=-1, keepdims=True)
        within = self._widths**2 * (3 - self._tilts**2) / 36
        return np.sqrt((self._masses * (between**2 + within)).sum(axis=-1))

    def pdf(self, x: Array) -> Array:
        piece, width, t = self._place(x)
        height = self._masses[piece] / width * (1 + self._tilts[piece] * (2 * t - 1))
        return np.where((x >= self.knots[..., 0]) & (x <= self.knots[..., -1]), height, 0.0)

    def logpdf(self, x: Array) -> Array:
        with np.errstate(divide="ignore"):
            return np.log(self.pdf(x))

    def cdf(self, x: Array) -> Array:
        piece, _, t = self._place(x)
        above = self._masses[piece] * (1 - t) * (1 + self._tilts[piece] * t)
        return np.asarray(np.clip(self._through[piece] - above, 0, 1))

    def ppf(self, u: Array) -> Array:
        u = np.minimum(np.maximum(u, 1e-300), self._through[..., -1])
        piece = self._piece(self._through, u)
        mass, tilt = self._masses[piece], self._tilts[piece]
        share = np.minimum(np.maximum(1 - (self._through[piece] - u) / mass, 1e-16), 1)
        t = 2 * share / (1 - tilt + np.sqrt(np.abs((1 - tilt) ** 2 + 4 * tilt * share)))
        return np.asarray(self.knots[piece] + t * self._widths[piece])

    def _piece(self, ends: Array, values: Array) -> tuple[Indices, ...]:
        """The index of the first piece whose end is at or above each value."""
        if self._batch:
            return (*self._batch, (ends[:, :-1] < values[..., None]).sum(axis=-1))
        return (np.searchsorted(ends[:-1], values),)

    def _place(self, x: Array) -> tuple[tuple[Indices, ...], Array, Array]:
        piece = self._piece(self.knots[..., 1:], x)
        width = np.maximum(self._widths[piece], 1e-300)
        return piece, width, np.minimum(np.maximum(x - self.knots[piece], 0), width) / width
