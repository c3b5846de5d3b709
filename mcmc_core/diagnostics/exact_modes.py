"""The modes of an exact answer, and whether draws have reached them. R-hat and ESS cannot know.

Points that follow the exact answer are joined to their neighbours, from the highest density down. Two groups
that meet only well below both their peaks are separate modes (after Chazal et al., 2013).
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial

import numpy as np

from mcmc_core.base import Array, Distribution, Indices, Target, Truth

LEAST_MASS = 0.005  # half the 1% that must not be missed, as a count of points gives the mass only roughly
_LEAST_DIP = math.log(1.5)
_POINTS_ON_A_LINE, _POINTS_IN_A_PLANE = 1000, 3000
_NEIGHBOURS = 10  # a point itself included

LogDensity = Callable[[Array], Array]


@dataclass(frozen=True, eq=False)
class ExactMode:
    """`points` `(n, dim)` lie in it, the highest first. It holds the share `mass` of the distribution."""

    points: Array
    mass: float
    log_density: LogDensity

    def is_reached_by(self, draws: Array) -> bool:
        """Whether a straight line leads from some draw to a point of the mode without leaving it."""
        inner = self.points[: math.ceil(0.9 * len(self.points))]
        floor = self.log_density(inner[-1:])[0]
        width = np.ptp(inner, axis=0) + 1e-300
        for point in inner[:: math.ceil(len(inner) / 20)]:
            nearest = draws[np.abs((draws - point) / width).sum(axis=1).argmin()]
            if _lowest_between(point[None], nearest[None], self.log_density, 32)[0] >= floor - 1e-9:
                return True
        return False

    def described(self, names: Sequence[str]) -> str:
        decimals = 1 - np.floor(np.log10(np.ptp(self.points, axis=0) + 1e-12)).astype(int)
        place = ", ".join(
            f"{name} = {round(x, n) + 0.0:.12g}"
            for name, x, n in zip(names, self.points[0].tolist(), decimals.tolist(), strict=True)
        )
        return f"the mode near {place}, which holds about {100 * self.mass:.2g}% of the mass"


def missed_mode(modes: Sequence[ExactMode], draws: Array) -> ExactMode | None:
    """The heaviest mode that none of the `draws`, `(..., dim)`, has reached."""
    missed = [mode for mode in modes if not mode.is_reached_by(draws.reshape(-1, mode.points.shape[1]))]
    return max(missed, key=lambda mode: mode.mass, default=None)


def modes_on_a_line(distribution: Distribution) -> list[ExactMode]:
    """No modes are listed for a distribution with just one."""

    def log_density(points: Array) -> Array:
        with np.errstate(divide="ignore"):
            return np.log(distribution.pdf(points[:, 0]))

    each = np.arange(_POINTS_ON_A_LINE)
    points = distribution.ppf((each + 0.5) / len(each))[:, None]
    heights, passes = log_density(points), _lowest_between(points[:-1], points[1:], log_density, 5)
    to_the_left, to_the_right = np.maximum.accumulate(heights), np.maximum.accumulate(heights[::-1])[::-1]
    if np.all(np.minimum(to_the_left[:-1], to_the_right[1:]) <= passes + _LEAST_DIP):
        return []  # the usual case, and joining the points one by one is slow
    return list(_modes(points, np.column_stack([each[:-1], each[1:]]), log_density))


def modes_in_a_plane(target: Target) -> list[ExactMode]:
    """The same for two parameters, whose marginals can both hide a mode. Other targets give none."""
    if target.dim != 2 or target.truth is None or any(target.whole):
        return []
    return _modes_in(_Plane(target.truth, target.log_density))


@dataclass(frozen=True)
class _Plane:
    """The cache's key. Targets that differ only by a constant share their exact answer, and their modes."""

    truth: Truth
    log_density: LogDensity = field(compare=False)


@lru_cache(maxsize=32)
def _modes_in(plane: _Plane) -> list[ExactMode]:
    points = plane.truth.draw(np.random.default_rng(0), _POINTS_IN_A_PLANE)
    lower, middle, upper = np.quantile(points, [0.25, 0.5, 0.75], axis=0)
    x, y = ((points - middle) / (upper - lower)).T
    each = np.arange(len(points))
    squares = ((x[block, None] - x) ** 2 + (y[block, None] - y) ** 2 for block in np.array_split(each, 30))
    nearest = [np.argpartition(block, _NEIGHBOURS)[:, :_NEIGHBOURS].copy() for block in squares]
    pairs = np.column_stack([each.repeat(_NEIGHBOURS), np.concatenate(nearest).ravel()])
    with np.errstate(all="ignore"):
        return list(_modes(points, pairs, plane.log_density))


def bulk_range(distribution: Distribution) -> tuple[float, float]:
    """A range that holds the distribution's mass and every mode, but stops short of heavy tails."""
    low, high = short_of_tails(distribution.ppf)
    below, up_to = distribution.cdf(np.array([low, high]))
    if max(below, 1 - up_to) >= LEAST_MASS:
        for mode in modes_on_a_line(distribution):
            first, last = short_of_tails(partial(np.quantile, mode.points))
            low, high = min(low, first), max(high, last)
    return low, high


def short_of_tails(quantiles: Callable[[Array], Array]) -> tuple[float, float]:
    far_low, low, high, far_high = quantiles(np.array([0.001, 0.05, 0.95, 0.999])).tolist()
    reach = 0.6 * (high - low)
    return max(far_low, low - reach), min(far_high, high + reach)


def _modes(points: Array, pairs: Indices, log_density: LogDensity) -> Iterator[ExactMode]:
    heights = log_density(points)
    passes = _lowest_between(points[pairs[:, 0]], points[pairs[:, 1]], log_density, 5)
    groups = [_Group([i], height) for i, height in enumerate(heights.tolist())]

    def is_distinct(group: _Group, level: float) -> bool:
        return len(group.members) >= LEAST_MASS * len(points) and group.peak > level + _LEAST_DIP

    def as_modes(apart: Sequence[_Group]) -> Iterator[ExactMode]:
        for group in apart:
            if not group.is_listed:
                members = sorted(group.members, key=lambda i: -heights[i])
                yield ExactMode(points[members], len(members) / len(points), log_density)
                group.is_listed = True

    order = np.argsort(-passes)
    for (i, j), level in zip(pairs[order].tolist(), passes[order].tolist(), strict=True):
        if groups[i] is not groups[j]:
            small, large = sorted((groups[i], groups[j]), key=lambda group: len(group.members))
            if is_distinct(small, level) and is_distinct(large, level):
                yield from as_modes([small, large])
            large.absorb(small)
            for member in small.members:
                groups[member] = large
    unjoined = [group for group in dict.fromkeys(groups) if is_distinct(group, -math.inf)]
    if len(unjoined) > 1:
        yield from as_modes(unjoined)


@dataclass(eq=False)
class _Group:
    members: list[int]
    peak: float
    is_listed: bool = False  # as a mode, or as several

    def absorb(self, other: "_Group") -> None:
        self.members += other.members
        self.peak = max(self.peak, other.peak)
        self.is_listed |= other.is_listed


def _lowest_between(starts: Array, ends: Array, log_density: LogDensity, count: int) -> Array:
    """The least log density at `count` points along each straight line."""
    shares = np.linspace(0, 1, count)[:, None, None]
    heights = log_density((starts + shares * (ends - starts)).reshape(-1, starts.shape[1]))
    return np.asarray(np.where(np.isnan(heights), -np.inf, heights).reshape(count, -1).min(axis=0))
