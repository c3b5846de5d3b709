"""Metropolis within Gibbs, for groups that share parameters.

Given the shared parameters the groups are independent, so all of them update their own at once. The
chains move in coordinates that a normal approximation makes independent, which lets both updates go far.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.dose_response.posterior import CurvePosterior
from mcmc_core.dose_response.progress import report
from mcmc_core.samplers import StudentSource

_WARMUP_CHAINS = 48
_WINDOW = 40  # steps between refits of the approximation
_MOST_WINDOWS = 40
_RANDOM_WALK_SHARE = 0.3


class GroupNormals(NamedTuple):
    """A normal for each group's parameters, the shared ones first: `(group, parameter[, parameter])`."""

    means: Array
    factors: Array  # Cholesky factors. Their rows for the shared parameters are the same in every group

    def positions(self, z: Array) -> Array:
        return self.means[..., None] + self.factors @ z

    def standardised(self, positions: Array) -> Array:
        return np.asarray(np.linalg.solve(self.factors, positions - self.means[..., None]), dtype=float)


def sample_shared(
    posterior: CurvePosterior,
    shared: Collection[str],
    apart: Array,
    chains: int,
    steps: int,
    rng: np.random.Generator,
) -> tuple[Array, float]:
    """Draws `(group, chain, step, parameter)` and the acceptance rate.

    `apart` holds draws `(group, parameter, draw)` of each group fitted on its own, which give the start.
    """
    order = np.argsort([name not in shared for name in posterior.names], kind="stable")
    sampler = _Sampler(posterior, np.argsort(order), sum(name in shared for name in posterior.names), rng)
    normal = _product(apart[:, order], sampler.shared)
    z = 0.3 * rng.standard_normal((*normal.means.shape, _WARMUP_CHAINS))
    z[:, : sampler.shared] = z[0, : sampler.shared]
    positions = normal.positions(z)
    with np.errstate(all="ignore"):
        for window in range(_MOST_WINDOWS):
            path, _ = sampler.run(normal, positions, _WINDOW, is_warmup=True)
            positions, previous = path[-1], normal
            normal = _refitted(normal, np.concatenate(path[_WINDOW // 4 :], axis=-1))
            if window >= 3 and np.abs(normal.standardised(previous.means[..., None])).max() < 0.4:
                break
        path, acceptance = sampler.run(normal, positions[..., :chains], steps)
    path[:, :, : sampler.shared] = path[:, :1, : sampler.shared]  # the groups' copies differ by rounding
    return path[:, :, sampler.restore].transpose(1, 3, 0, 2), acceptance


class _Sampler(NamedTuple):
    posterior: CurvePosterior
    restore: Indices  # puts the parameters back in the posterior's order
    shared: int
    rng: np.random.Generator

    def run(
        self, normal: GroupNormals, start: Array, steps: int, is_warmup: bool = False
    ) -> tuple[Array, float]:
        """The positions `(step, group, parameter, chain)`, and the acceptance rate."""

        def log_density(z: Array) -> Array:
            return self.posterior.by_group(normal.positions(z).swapaxes(0, 1)[self.restore])

        z = normal.standardised(start)
        groups, dim, chains = z.shape
        own = _Proposals(self.rng, steps, groups, dim - self.shared, chains)
        common = _Proposals(self.rng, steps, 1, self.shared, chains)
        current, path, moves = log_density(z), np.empty((steps, *z.shape)), 0.0
        for step in range(steps):
            for proposals, block in ((own, slice(self.shared, None)), (common, slice(self.shared))):
                proposed = z.copy()
                proposed[:, block], threshold = proposals.at(step, z[: proposals.groups, block])
                density = log_density(proposed)
                gain = density - current if proposals is own else density.sum(axis=0) - current.sum(axis=0)
                accepted = gain > threshold
                z, current = np.where(accepted[:, None], proposed, z), np.where(accepted, density, current)
                moves += np.count_nonzero(accepted) / accepted.size
            path[step] = z
            report(0 if is_warmup else step / steps)
        return normal.positions(path), moves / (2 * steps)


class _Proposals:
    """Each is an independent Student t draw or, at random, a random-walk step, which can leave a tail."""

    def __init__(self, rng: np.random.Generator, steps: int, groups: int, dim: int, chains: int) -> None:
        shape = (steps, groups, chains)
        self.groups, self.source = groups, StudentSource(np.zeros(dim), np.eye(dim), 6.0)
        draws = self.source.draw(rng, steps * groups * chains)
        self.walks = rng.random(shape) < _RANDOM_WALK_SHARE
        self.log_u = np.log(rng.random(shape)) + ~self.walks * self.source.log_density(draws).reshape(shape)
        lengths = np.where(self.walks, 1.5 / np.sqrt(dim), 1.0)
        self.offsets = (draws.reshape(*shape, dim) * lengths[..., None]).swapaxes(2, 3)

    def at(self, step: int, z: Array) -> tuple[Array, Array]:
        """The proposal, and the rise in log density above which it is accepted."""
        walks = self.walks[step]
        here = self.source.log_density(z.swapaxes(1, 2).reshape(walks.size, -1)).reshape(walks.shape)
        return z * walks[:, None] + self.offsets[step], self.log_u[step] - ~walks * here


def _moments(draws: Array) -> tuple[Array, Array]:
    means = draws.mean(axis=-1)
    centred = draws - means[..., None]
    return means, centred @ centred.swapaxes(1, 2) / draws.shape[-1]


def _product(apart: Array, shared: int) -> GroupNormals:
    """Multiply the groups' normals for the shared parameters, and keep each group's own given those."""
    means, covariances = _moments(apart)
    factors = np.asarray(np.linalg.cholesky(covariances), dtype=float)
    precisions = np.linalg.inv(covariances[:, :shared, :shared])
    covariance = np.linalg.inv(precisions.sum(axis=0))
    centre = covariance @ (precisions @ means[:, :shared, None]).sum(axis=0)
    regression = covariances[:, :, :shared] @ precisions
    means = means + (regression @ (centre - means[:, :shared, None]))[..., 0]
    factors[:, :, :shared] = regression @ np.linalg.cholesky(covariance)
    return GroupNormals(means, factors)


def _refitted(old: GroupNormals, draws: Array) -> GroupNormals:
    """A little of the old covariance keeps the new one invertible, even if the chains did not move."""
    means, covariances = _moments(draws)
    blended = 0.95 * covariances + 0.05 * old.factors @ old.factors.swapaxes(1, 2)
    return GroupNormals(means, np.asarray(np.linalg.cholesky(blended), dtype=float))
