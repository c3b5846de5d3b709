"""The fitted proposal of an independence sampler: a mixture of Student t distributions.

It begins as the Laplace approximation with heavier tails, and weighted pilot draws move it onto the target.
For a wedge, a curved ridge or several modes it grows new parts, which are fitted by weighted EM (Cappé, Douc,
Guillin, Marin and Robert, 2008).
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mcmc_core.base import Array
from mcmc_core.inference.modes import Laplace
from mcmc_core.samplers import Source, StudentSource

_DEGREES = 4
_MOST_ROUNDS = 16
_FIRST_PARTS = 16  # of a mixture that is fitted to particles
_SHORT_PILOT = 1000
_LARGEST_WEIGHT = 15  # times the mean: beyond it, the proposal is too thin somewhere
_HOPELESS, _GOOD, _GOOD_MIXTURE, _EXCELLENT = 0.03, 0.4, 0.55, 0.8  # relative ESS of the importance weights


@dataclass(frozen=True, eq=False)
class StudentMixture:
    """With probability `shares[k]`, a draw comes from `parts[k]`. All have the same degrees of freedom."""

    shares: Array
    parts: tuple[StudentSource, ...]

    @classmethod
    def of(cls, centre: Array, factor: Array, df: float = _DEGREES) -> "StudentMixture":
        return cls(np.ones(1), (StudentSource(centre, factor, df),))

    def plus(self, share: float, centre: Array, factor: Array) -> "StudentMixture":
        shares = np.append(self.shares * (1 - share), share)
        return StudentMixture(shares, (*self.parts, StudentSource(centre, factor, self.parts[0].df)))

    def draw(self, rng: np.random.Generator, n: int) -> Array:
        if len(self.parts) == 1:
            return self.parts[0].draw(rng, n)
        sizes = rng.multinomial(n, self.shares)
        points = np.concatenate([part.draw(rng, size) for part, size in zip(self.parts, sizes, strict=True)])
        return np.asfortranarray(points.take(rng.permutation(n), axis=0))

    def log_density(self, points: Array) -> Array:
        return np.log(self.heights @ np.exp(self.part_logs(points)))

    def part_logs(self, points: Array) -> Array:
        """Each part's log density, relative to its own peak: `(part, point)`."""
        points = np.asfortranarray(points)  # numpy is slow along a short last axis
        return np.array([part.log_density(points) for part in self.parts])

    @cached_property
    def heights(self) -> Array:
        """Each part's share times its density at its peak, up to one constant."""
        log_volumes = np.linalg.slogdet([part.cholesky for part in self.parts]).logabsdet
        return np.asarray(self.shares * np.exp(log_volumes.min() - log_volumes))


@dataclass(frozen=True, eq=False)
class _WithNormalRest:
    """`mixture` for the first coordinates, and nearly a standard normal for `count` more.

    One heavy-tailed t for all would put most proposals at the wrong distance from the centre.
    """

    mixture: StudentMixture
    count: int

    @property
    def _df(self) -> float:
        return 10.0 + 6 * self.count

    def draw(self, rng: np.random.Generator, n: int) -> Array:
        rest = rng.standard_normal((n, self.count)) * np.sqrt(self._df / rng.chisquare(self._df, (n, 1)))
        return np.hstack([self.mixture.draw(rng, n), rest])

    def log_density(self, points: Array) -> Array:
        first, rest = points[:, : -self.count], points[:, -self.count :]
        of_rest = -(self._df + self.count) / 2 * np.log1p(np.einsum("ij,ij->i", rest, rest) / self._df)
        return np.asarray(self.mixture.log_density(first) + of_rest)


class FittedProposal(NamedTuple):
    source: Source
    relative_ess: float  # of the pilot's importance weights: 1 when the proposal is the target
    is_good: bool  # whether those weights were even enough for the fitting to stop


def fitted_proposal(
    log_density: Callable[[Array], Array],
    peak: Laplace,
    rng: np.random.Generator,
    *,
    wide: Laplace | None = None,
    may_hide_modes: bool = False,
    pilot: int = 8000,
    normal_rest: int = 0,
    particles: Array | None = None,
) -> FittedProposal:
    """Refit until the importance weights are even, or else give the best proposal that was tried.

    One t is tried first, unless the target `may_hide_modes`. It grows into a mixture, with `pilot` draws a
    round, only if `wide` is given: a normal as wide as the target can be. The target may have `normal_rest`
    more coordinates than `peak`, which are nearly standard normal and are not fitted. `particles` are points
    spread over the target's mass, to which the first mixture is fitted.
    """
    dim = len(peak.mode)

    def trial(mixture: StudentMixture, n: int) -> tuple[Source, Array, Array]:
        source: Source = _WithNormalRest(mixture, normal_rest) if normal_rest else mixture
        points = source.draw(rng, n)
        return source, points[:, :dim], log_density(points) - source.log_density(points)

    core = StudentMixture.of(*peak, df=5 + dim)
    best = FittedProposal(core, 0.0, False)
    for round_ in range(0 if may_hide_modes else 4):
        source, points, log_weights = trial(core, _SHORT_PILOT)
        score, weights = relative_ess(log_weights), _tempered(log_weights)
        if score > (_GOOD if round_ else _EXCELLENT) and weights.max() * _SHORT_PILOT < _LARGEST_WEIGHT:
            return FittedProposal(source, score, True)
        if not score > _HOPELESS:
            break
        best = FittedProposal(source, score, False)
        core = StudentMixture.of(*_moments(points, weights, peak), df=4 + dim / 2)
    if wide is None:
        return best

    core = StudentMixture.of(core.parts[0].centre, core.parts[0].cholesky)
    cover = None if particles is None else _covering(particles, rng)
    core = cover or core
    for round_ in range(_MOST_ROUNDS):
        source, points, log_weights = trial(_defensive(core, wide, cover), pilot)
        score, weights = relative_ess(log_weights), _tempered(log_weights)
        # A pilot can miss a small mode by luck, so the first few are not trusted to have seen them all.
        if not may_hide_modes or round_ >= 5:
            if score > _GOOD_MIXTURE:
                return FittedProposal(source, score, True)
            if score > best.relative_ess:
                best = FittedProposal(source, score, False)
        core = _with_new_part(core, points[rng.choice(len(points), p=weights**2 / (weights @ weights))])
        for _ in range(5):
            core = _refit(core, points, weights)
    return best


def relative_ess(log_weights: Array) -> float:
    """The effective share of importance-weighted draws (Kish)."""
    weights = np.exp(log_weights - log_weights.max())
    return float(weights.mean() ** 2 / (weights**2).mean())


def _moments(points: Array, weights: Array, peak: Laplace) -> tuple[Array, Array]:
    """The weighted mean and covariance factor. Unlike a t's EM, they follow a skewed target's tail."""
    centre = weights @ points
    z = np.linalg.solve(peak.factor, (points - centre).T)
    return centre, peak.factor @ np.linalg.cholesky((weights * z) @ z.T + 0.02 * np.eye(len(centre)))


def _covering(points: Array, rng: np.random.Generator) -> StudentMixture:
    """Each part begins at a point that is likely to be far from the parts before it, as in k-means++."""
    sds, centres, squared = points.std(axis=0), [], np.full(len(points), 1e300)
    for _ in range(_FIRST_PARTS):
        centres.append(points[rng.choice(len(points), p=squared / squared.sum())])
        squared = np.minimum(squared, np.square((points - centres[-1]) / sds).sum(axis=1).clip(1e-9, 25))
    parts = tuple(StudentSource(centre, np.diag(sds / 3), _DEGREES) for centre in centres)
    mixture = StudentMixture(np.full(_FIRST_PARTS, 1 / _FIRST_PARTS), parts)
    for _ in range(10):
        mixture = _refit(mixture, points, np.full(len(points), 1 / len(points)))
    return mixture


def _defensive(core: StudentMixture, wide: Laplace, cover: StudentMixture | None) -> StudentMixture:
    """Small components get a larger share, and some draws go far afield: both keep the weights bounded."""
    main = core.parts[core.shares.argmax()]
    levelled = StudentMixture(0.85 * core.shares + 0.15 / len(core.shares), core.parts)
    if cover:  # refitting loses a small mode that one pilot happens to miss
        shares = np.append(0.6 * levelled.shares, 0.2 * cover.shares + 0.2 / len(cover.shares))
        levelled = StudentMixture(shares, levelled.parts + cover.parts)
    return levelled.plus(0.06, main.centre, 4 * main.cholesky).plus(0.08, *wide)


def _with_new_part(core: StudentMixture, point: Array) -> StudentMixture:
    """A component at a point that is poorly covered, shaped like the one that covers it best."""
    nearest = np.argmax(core.heights * np.exp(core.part_logs(point[None])[:, 0]))
    return core.plus(0.1, point, core.parts[nearest].cholesky)


def _tempered(log_weights: Array) -> Array:
    """Weights that sum to 1, flattened until enough draws count to estimate a shape."""
    for _ in range(200):
        if relative_ess(log_weights) >= 0.02:
            break
        log_weights = log_weights / 1.5
    weights = np.exp(log_weights - log_weights.max())
    return np.asarray(weights / weights.sum())


def _refit(mixture: StudentMixture, points: Array, weights: Array) -> StudentMixture:
    """One step of EM. Each old covariance counts as a few draws, which keeps the new one invertible."""
    dim, df, logs = points.shape[1], mixture.parts[0].df, mixture.part_logs(points)
    owned = mixture.heights[:, None] * np.exp(logs)
    owned *= weights / owned.sum(axis=0)
    # A t's EM weighs a point by (ν + d) / (ν + its squared distance), which is a power of its density.
    pulls = owned * (1 + dim / df) * np.exp(logs * (2 / (df + dim)))
    memory, shares = 3 * (weights @ weights), owned.sum(axis=1)
    kept, parts = np.flatnonzero(shares > 1e-4), []
    for k in kept:
        centre, old = points.T @ pulls[k] / pulls[k].sum(), mixture.parts[k]
        z = np.linalg.inv(old.cholesky) @ (points.T - centre[:, None])
        scatter = ((z * pulls[k]) @ z.T + memory * np.eye(dim)) / (shares[k] + memory)
        parts.append(replace(old, centre=centre, cholesky=old.cholesky @ np.linalg.cholesky(scatter)))
    return StudentMixture(shares[kept] / shares[kept].sum(), tuple(parts))
