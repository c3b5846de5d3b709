"""A proposal that follows a smooth posterior of two parameters so closely that nearly all are accepted."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcmc_core.base import Array
from mcmc_core.dose_response.condense import LogDensity
from mcmc_core.inference.modes import Laplace

_CELLS = 48  # along each axis
_BEND = 3.0  # half of the cells along an axis lie within this many sds of the mode
_INNER_RINGS = 15  # of cells about the mode, which reach 5 sds
_EVEN_SHARE = 0.004  # of the mass is spread over all cells alike, so that no weight can grow large
_ROUGHEST = 0.6  # the mean change in log mass from one cell to the next


@dataclass(frozen=True, eq=False)
class GridProposal:
    """A histogram on the square (−1, 1)², which z = 3t / (1 − |t|) stretches over the whole plane.

    z counts standard deviations along the axes of `peak`. The tails fall as 1 / z², far slower than
    the posterior's.
    """

    peak: Laplace
    masses: Array  # of each cell, row after row

    def draw(self, rng: np.random.Generator, n: int) -> Array:
        cells = np.repeat(np.arange(_CELLS**2), rng.multinomial(n, self.masses))
        rng.shuffle(cells)
        t = rng.random((2, n))
        t *= 2 / _CELLS
        t += _CORNERS.take(cells, axis=1)
        return _points(self.peak, t)

    def log_density(self, points: Array) -> Array:
        # One row a coordinate, since numpy is slow along a short last axis.
        z = self._whitening @ np.subtract(points.T, self.peak.mode[:, None], order="C")
        reach = _BEND + np.abs(z)
        row, column = ((z / reach + 1) * (_CELLS / 2)).astype(np.int32)
        return np.asarray(
            np.log(self.masses.take(row * _CELLS + column, mode="clip") / (reach[0] * reach[1]) ** 2)
        )

    @cached_property
    def _whitening(self) -> Array:
        return np.asarray(np.linalg.inv(self.peak.factor), dtype=float)


def grid_proposal(log_density: LogDensity, peak: Laplace) -> GridProposal | None:
    """None if the posterior changes too fast for the cells, as it does on the wedge of separated data."""
    logs = np.full(_CELLS**2, -np.inf)
    for cells in (_RINGS <= _INNER_RINGS, _RINGS > _INNER_RINGS):
        logs[cells] = log_density(_points(peak, _CENTRES[:, cells])) + _LOG_JACOBIANS[cells]
        # A log-concave density keeps falling, so beyond a low rim the even share is enough.
        if logs[_RINGS == _INNER_RINGS].max() < logs.max() - 6:
            break
    logs = np.maximum(logs - logs.max(), -20).reshape(_CELLS, _CELLS)
    masses = np.exp(logs)
    masses /= masses.sum()
    for a, b in ((logs, masses), (logs.T, masses.T)):
        if not np.vdot(np.abs(a[1:] - a[:-1]), b[1:] + b[:-1]) / 2 < _ROUGHEST:
            return None
    return GridProposal(peak, (1 - _EVEN_SHARE) * masses.ravel() + _EVEN_SHARE / _CELLS**2)


def _points(peak: Laplace, t: Array) -> Array:
    points: Array = (_BEND * peak.factor) @ (t / (1 - np.abs(t)))
    points += peak.mode[:, None]
    return points.T


_CORNERS = np.indices((_CELLS, _CELLS)).reshape(2, -1) * (2 / _CELLS) - 1
_CENTRES = _CORNERS + 1 / _CELLS
_RINGS = np.ceil(np.abs(_CENTRES).max(axis=0) * _CELLS / 2)
_LOG_JACOBIANS = -2 * np.log(1 - np.abs(_CENTRES)).sum(axis=0)
