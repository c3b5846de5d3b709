"""The general proposal of a fit's independence sampler: a mixture of Student t distributions.

Separated data give a wedge, and a background rate or a Hill curve can give a curved ridge or several
modes. So pilot draws refit a growing mixture by weighted EM (Cappé, Douc, Guillin, Marin and Robert, 2008).
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcmc_core.base import Array
from mcmc_core.dose_response.condense import LogDensity
from mcmc_core.dose_response.logistic import Laplace
from mcmc_core.samplers import StudentSource

DEGREES = 4
_MOST_ROUNDS = 16
_PILOT_DRAWS = (2000, 8000)


@dataclass(frozen=True, eq=False)
class StudentMixture:
    """With probability `shares[k]`, a draw comes from `parts[k]`."""

    shares: Array
    parts: tuple[StudentSource, ...]

    @classmethod
    def of(cls, centre: Array, factor: Array) -> "StudentMixture":
        return cls(np.ones(1), (StudentSource(centre, factor, DEGREES),))

    def plus(self, share: float, centre: Array, factor: Array) -> "StudentMixture":
        shares = np.append(self.shares * (1 - share), share)
        return StudentMixture(shares, (*self.parts, StudentSource(centre, factor, DEGREES)))

    def draw(self, rng: np.random.Generator, n: int) -> Array:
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


def mixture_proposal(
    log_density: LogDensity, peak: Laplace, wide: Laplace, draws: int, rng: np.random.Generator
) -> StudentMixture:
    """Refit until the importance weights are even. `wide` is as wide as the posterior can be."""
    # A yes/no curve of two parameters has a log-concave posterior, which hides no second mode.
    may_hide_modes = len(peak.mode) > 2
    pilot = int(np.clip(draws // 2, *_PILOT_DRAWS))  # a short run is not worth a long pilot
    core = StudentMixture.of(*peak)
    best, best_score = core, 0.0
    for round_ in range(_MOST_ROUNDS):
        awkward = may_hide_modes or round_ >= 2
        proposal = _defensive(core, wide) if awkward else core
        points = proposal.draw(rng, pilot if awkward else 1000)
        log_weights = log_density(points) - proposal.log_density(points)
        score = _relative_ess(log_weights)
        # A pilot can miss a small mode by luck, so the first few are not trusted to have seen them all.
        if not may_hide_modes or round_ >= 5:
            if score > (0.55 if awkward else 0.72):
                return proposal
            if awkward and score > best_score:
                best, best_score = proposal, score
        weights = _tempered(log_weights)
        if awkward:
            core = _with_new_part(core, points[rng.choice(len(points), p=weights**2 / (weights @ weights))])
        for _ in range(5 if awkward else 2):
            core = _refit(core, points, weights)
    return best


def _defensive(core: StudentMixture, wide: Laplace) -> StudentMixture:
    """Small components get a larger share, and some draws go far afield: both keep the weights bounded."""
    main = core.parts[core.shares.argmax()]
    levelled = StudentMixture(0.85 * core.shares + 0.15 / len(core.shares), core.parts)
    return levelled.plus(0.06, main.centre, 4 * main.cholesky).plus(0.08, *wide)


def _with_new_part(core: StudentMixture, point: Array) -> StudentMixture:
    """A component at a point that is poorly covered, shaped like the one that covers it best."""
    nearest = np.argmax(core.heights * np.exp(core.part_logs(point[None])[:, 0]))
    return core.plus(0.1, point, core.parts[nearest].cholesky)


def _relative_ess(log_weights: Array) -> float:
    """The effective share of the draws (Kish): 1 when the proposal is the posterior."""
    weights = np.exp(log_weights - log_weights.max())
    return float(weights.mean() ** 2 / (weights**2).mean())


def _tempered(log_weights: Array) -> Array:
    """Weights that sum to 1, flattened until enough draws count to estimate a shape."""
    for _ in range(200):
        if _relative_ess(log_weights) >= 0.02:
            break
        log_weights = log_weights / 1.5
    weights = np.exp(log_weights - log_weights.max())
    return np.asarray(weights / weights.sum())


def _refit(mixture: StudentMixture, points: Array, weights: Array) -> StudentMixture:
    """One step of EM. Each old covariance counts as a few draws, which keeps the new one invertible."""
    dim, logs = points.shape[1], mixture.part_logs(points)
    owned = mixture.heights[:, None] * np.exp(logs)
    owned *= weights / owned.sum(axis=0)
    # A t's EM weighs a point by (ν + d) / (ν + its squared distance), which is a power of its density.
    pulls = owned * (1 + dim / DEGREES) * np.exp(logs * (2 / (DEGREES + dim)))
    memory, shares = 3 * (weights @ weights), owned.sum(axis=1)
    kept, parts = np.flatnonzero(shares > 1e-4), []
    for k in kept:
        centre, old = points.T @ pulls[k] / pulls[k].sum(), mixture.parts[k].cholesky
        z = np.linalg.inv(old) @ (points.T - centre[:, None])
        scatter = ((z * pulls[k]) @ z.T + memory * np.eye(dim)) / (shares[k] + memory)
        parts.append(StudentSource(centre, old @ np.linalg.cholesky(scatter), DEGREES))
    return StudentMixture(shares[kept] / shares[kept].sum(), tuple(parts))
