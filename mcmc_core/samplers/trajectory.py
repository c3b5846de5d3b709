"""NUTS's trajectory: a binary tree of leapfrog steps, of which only the ends and one sample are kept.

Every array has a row for each chain. A point's weight is exp(−energy), relative to the start's.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mcmc_core.base import Array, Flags, Indices
from mcmc_core.samplers.integrator import MAX_ENERGY_ERROR, PhasePoint, energy, stacked
from mcmc_core.samplers.metric import Metric
from mcmc_core.samplers.termination import Momenta, is_turning, points_before_u_turn, turns_when_joined

# Subtrees to this depth are integrated to their end and then checked whole. That wastes a few leapfrog
# steps after a U-turn, but needs far fewer numpy calls than joining single points.
UNBROKEN_DEPTH = 4


class Subtree(NamedTuple):
    """2ᵈ consecutive points. It is `valid` unless it diverged or holds a U-turn."""

    end: PhasePoint
    momenta: Momenta
    sample: PhasePoint  # one of the points, drawn in proportion to its weight
    log_weight: Array  # of all the points together
    valid: Flags
    diverged: Flags
    acceptance_sum: Array  # of min(1, weight) over the points: the step size is tuned by its mean
    n_leapfrog: int


@dataclass(frozen=True, slots=True)
class TreeBuilder:
    """`step` makes one leapfrog step, forwards or backwards as each chain chose."""

    rng: np.random.Generator
    metric: Metric
    step: Callable[[PhasePoint], PhasePoint]
    start_energy: Array

    def build_subtree(self, start: PhasePoint, depth: int) -> Subtree:
        """The 2^depth points that follow `start`."""
        if depth == 0:
            return self._leaf(self.step(start))
        if depth <= UNBROKEN_DEPTH:
            return self._unbroken(start, 2**depth)
        old = self.build_subtree(start, depth - 1)
        if not old.valid.any():
            return old
        return self._joined(old, self.build_subtree(old.end, depth - 1))

    def _leaf(self, puck: PhasePoint) -> Subtree:
        log_weight = self._log_weights(puck)
        valid = log_weight > -MAX_ENERGY_ERROR
        momenta = Momenta(puck.momentum, puck.momentum, puck.momentum)
        return Subtree(puck, momenta, puck, log_weight, valid, ~valid, np.exp(np.minimum(log_weight, 0)), 1)

    def _unbroken(self, puck: PhasePoint, n: int) -> Subtree:
        path = [puck := self.step(puck) for _ in range(n)]
        points = stacked(path)  # each `(point, chain, ...)`
        log_weights = self._log_weights(points)
        passed = points_before_u_turn(self.metric, points.momentum)
        # A divergence after a U-turn does not count: a sampler that checked each point would have stopped.
        reached = np.arange(n)[:, None] <= passed
        diverged = np.logical_or.reduce(reached & (log_weights <= -MAX_ENERGY_ERROR))
        # Adding Gumbel noise and taking the largest picks each point in proportion to its weight.
        pick = (log_weights + self.rng.gumbel(size=log_weights.shape)).argmax(axis=0)
        return Subtree(
            end=puck,
            momenta=Momenta(path[0].momentum, puck.momentum, np.add.reduce(points.momentum)),
            sample=_rows(points, (pick, np.arange(len(pick)))),
            log_weight=np.logaddexp.reduce(log_weights),
            valid=(passed == n) & ~diverged,
            diverged=diverged,
            acceptance_sum=np.add.reduce(np.exp(np.minimum(log_weights, 0))),
            n_leapfrog=n,
        )

    def _joined(self, old: Subtree, new: Subtree) -> Subtree:
        log_weight = np.logaddexp(old.log_weight, new.log_weight)
        take_new = np.log(self.rng.random(len(log_weight))) < new.log_weight - log_weight
        return Subtree(
            end=new.end,
            momenta=Momenta(old.momenta.first, new.momenta.last, old.momenta.total + new.momenta.total),
            sample=_chosen(take_new, new.sample, old.sample),
            log_weight=log_weight,
            valid=old.valid & new.valid & ~turns_when_joined(self.metric, old.momenta, new.momenta),
            diverged=old.diverged | (old.valid & new.diverged),
            acceptance_sum=old.acceptance_sum + new.acceptance_sum,
            n_leapfrog=old.n_leapfrog + new.n_leapfrog,
        )

    def _log_weights(self, points: PhasePoint) -> Array:
        """An undefined energy has no weight."""
        return np.fmax(self.start_energy - energy(self.metric, points), -np.inf)


class Trajectory:
    """Each chain's tree so far. The chains double their trees together, and stop one by one."""

    def __init__(self, metric: Metric, start: PhasePoint) -> None:
        chains = len(start.point)
        self.metric = metric
        self.growing = np.arange(chains)  # the chains that have not stopped
        self.start_energy = energy(metric, start)
        self.sample = PhasePoint(*(field.copy() for field in start))
        self.diverged = np.zeros(chains, dtype=bool)
        self.acceptance_sum, self.n_leapfrog, self._log_weight = np.zeros((3, chains))
        self._momentum_sum = start.momentum.copy()
        # The earliest point of every chain, and then the latest of every chain.
        self._ends = PhasePoint(*(np.concatenate([field, field]) for field in start))

    def end(self, forwards: Flags) -> PhasePoint:
        """The end from which each growing chain carries on."""
        return _take(self._ends, self._end_rows(forwards))

    def extend(self, rng: np.random.Generator, forwards: Flags, subtree: Subtree) -> None:
        """Add a subtree to each growing chain. One that is not valid is dropped, and its chain stops."""
        chains, end_rows = self.growing, self._end_rows(forwards)
        self.diverged[chains] = subtree.diverged
        self.acceptance_sum[chains] += subtree.acceptance_sum
        self.n_leapfrog[chains] += subtree.n_leapfrog

        # The new half is favoured over the old, which moves the chain further and still keeps the target.
        log_weight = self._log_weight[chains]
        take_new = subtree.valid & (np.log(rng.random(len(chains))) < subtree.log_weight - log_weight)
        (taken,) = take_new.nonzero()
        _put(self.sample, chains[taken], _take(subtree.sample, taken))
        self._log_weight[chains] = np.logaddexp(log_weight, subtree.log_weight)

        momentum = self._ends.momentum
        far, near = momentum.take(self._end_rows(~forwards), axis=0), momentum.take(end_rows, axis=0)
        old, new = Momenta(far, near, self._momentum_sum.take(chains, axis=0)), subtree.momenta
        whole = Momenta(old.first, new.last, old.total + new.total)
        is_pair = subtree.n_leapfrog == 1  # then the three checks are one and the same
        turning = is_turning(self.metric, whole) if is_pair else turns_when_joined(self.metric, old, new)
        self._momentum_sum[chains] = whole.total
        _put(self._ends, end_rows, subtree.end)
        self.growing = chains[subtree.valid & ~turning]

    def _end_rows(self, forwards: Flags) -> Indices:
        return self.growing + len(self.diverged) * forwards


def _rows(points: PhasePoint, index: tuple[Indices, Indices]) -> PhasePoint:
    return PhasePoint(*[field[index] for field in points])


def _take(points: PhasePoint, rows: Indices) -> PhasePoint:
    return PhasePoint(*[field.take(rows, axis=0) for field in points])


def _put(points: PhasePoint, rows: Indices, values: PhasePoint) -> None:
    for field, value in zip(points, values, strict=True):
        field[rows] = value


def _chosen(take_new: Flags, new: PhasePoint, old: PhasePoint) -> PhasePoint:
    return PhasePoint(*[np.where(take_new, a.T, b.T).T for a, b in zip(new, old, strict=True)])
