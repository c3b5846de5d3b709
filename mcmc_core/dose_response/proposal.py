"""The proposal of the fit's independence sampler: Student t distributions, shaped to cover the posterior.

One t at the mode serves most tables. Separated data give a wedge, and a background rate can give a
curved ridge or several modes. For those, pilot draws refit a growing mixture by weighted EM
(Cappé, Douc, Guillin, Marin and Robert, 2008).
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcmc_core.base import Array
from mcmc_core.models.logistic import Laplace

DEGREES = 4
_MOST_ROUNDS = 16


@dataclass(frozen=True, eq=False)
class StudentMixture:
    """With probability `shares[k]`, a draw is `centres[k] + roots[k] @ t` for a standard t."""

    shares: Array
    centres: Array
    roots: Array

    def draw(self, rng: np.random.Generator, n: int) -> Array:
        t = rng.standard_normal((self.centres.shape[1], n))
        t /= np.sqrt(rng.standard_exponential((DEGREES // 2, n)).mean(axis=0))
        points = self.centres[0, :, None] + self.roots[0] @ t
        u, edges = rng.random(n), self.shares.cumsum()
        for k in range(1, len(edges)):
            chosen = np.flatnonzero((edges[k - 1] <= u) & (u < edges[k]))
            points[:, chosen] = self.centres[k, :, None] + self.roots[k] @ t[:, chosen]
        return np.asarray(points.T)

    def log_density(self, points: Array) -> Array:
        return np.asarray(np.log(sum(self.part(k, points)[2] for k in range(len(self.shares)))))

    def part(self, k: int, points: Array) -> tuple[Array, Array, Array]:
        """As component k sees the points: its standard t, 1 + |t|²/ν, and its share of their density."""
        t = self._inverse_roots[k] @ (points.T - self.centres[k, :, None])
        distance = 1 + np.einsum("ij,ij->j", t, t) / DEGREES
        return t, distance, self._heights[k] * distance ** (-(DEGREES + len(t)) / 2)

    def plus(self, share: float, centre: Array, root: Array) -> "StudentMixture":
        shares = np.append(self.shares * (1 - share), share)
        return StudentMixture(shares, np.vstack([self.centres, centre]), np.vstack([self.roots, root[None]]))

    @cached_property
    def _inverse_roots(self) -> Array:
        return np.asarray(np.linalg.inv(self.roots), dtype=float)

    @cached_property
    def _heights(self) -> Array:
        return np.asarray(self.shares / np.abs(np.linalg.det(self.roots)))


def shape_proposal(
    log_density: Callable[[Array], Array], peak: Laplace, prior: Laplace, rng: np.random.Generator
) -> StudentMixture:
    """Refit until the importance weights are even. `prior` is as wide as the posterior can be."""
    # Without a background rate the posterior is log-concave, so it hides no second mode.
    may_hide_modes = len(peak.mode) > 2
    core = StudentMixture(np.ones(1), peak.mode[None], peak.factor[None])
    best, best_score = core, 0.0
    for round_ in range(_MOST_ROUNDS):
        awkward = may_hide_modes or round_ >= 2
        proposal = _with_safety_net(core, prior) if awkward else core
        points = proposal.draw(rng, 8000 if awkward else 1000)
        log_weights = log_density(points) - proposal.log_density(points)
        score = _evenness(log_weights)
        # A pilot can miss a small mode by luck, so the first few are not trusted to have seen them all.
        if not may_hide_modes or round_ >= 5:
            if score > (0.55 if awkward else 0.72):
                return proposal
            if awkward and score > best_score:
                best, best_score = proposal, score
        weights = _softened(log_weights)
        if awkward:
            core = _with_new_part(core, points[rng.choice(len(points), p=weights**2 / (weights @ weights))])
        for _ in range(5 if awkward else 2):
            core = _refit(core, points, weights)
    return best


def _with_safety_net(core: StudentMixture, prior: Laplace) -> StudentMixture:
    """Small components get a larger share, and some draws go far afield: both keep the weights bounded."""
    main = core.shares.argmax()
    levelled = StudentMixture(0.85 * core.shares + 0.15 / len(core.shares), core.centres, core.roots)
    return levelled.plus(0.06, core.centres[main], 4 * core.roots[main]).plus(0.08, *prior)


def _with_new_part(core: StudentMixture, point: Array) -> StudentMixture:
    """A component at a point that is poorly covered, shaped like the one that covers it best."""
    nearest = np.argmax([core.part(k, point[None])[2] for k in range(len(core.shares))])
    return core.plus(0.1, point, core.roots[nearest])


def _evenness(log_weights: Array) -> float:
    """The effective share of the draws (Kish): 1 when the proposal is the posterior."""
    weights = np.exp(log_weights - log_weights.max())
    return float(weights.mean() ** 2 / (weights**2).mean())


def _softened(log_weights: Array) -> Array:
    """Weights that sum to 1, flattened until enough draws count to estimate a shape."""
    while _evenness(log_weights) < 0.02:
        log_weights = log_weights / 1.5
    weights = np.exp(log_weights - log_weights.max())
    return np.asarray(weights / weights.sum())


def _refit(mixture: StudentMixture, points: Array, weights: Array) -> StudentMixture:
    """One step of EM. Each old shape counts as a few draws, which keeps the new one invertible."""
    parts = [mixture.part(k, points) for k in range(len(mixture.shares))]
    weights_per_density = weights / sum(density for _, _, density in parts)
    memory = 3 * (weights @ weights)
    fitted = []
    for (t, distance, density), centre, root in zip(parts, mixture.centres, mixture.roots, strict=True):
        owned = weights_per_density * density
        share = owned.sum()
        if share > 1e-4:
            pull = owned * (1 + len(t) / DEGREES) / distance
            shift = t @ pull / pull.sum()
            t -= shift[:, None]
            scatter = ((t * pull) @ t.T + memory * np.eye(len(t))) / (share + memory)
            fitted.append((share, centre + root @ shift, root @ np.linalg.cholesky(scatter)))
    shares, centres, roots = map(np.array, zip(*fitted, strict=True))
    return StudentMixture(shares / shares.sum(), centres, roots)
