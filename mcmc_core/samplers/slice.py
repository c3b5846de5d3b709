"""Slice sampling (Neal 2003): pick a height under the density, then a point where the density is higher."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mcmc_core.base import Array, Target
from mcmc_core.samplers.kernel import AdaptationWindow, Kernel, Record, State
from mcmc_core.samplers.starts import scale_of
from mcmc_core.samplers.tuning import estimate_cholesky

_MAX_STRIDES = 32
_MAX_TRIES = 200  # by then the bracket is narrower than rounding error


@dataclass(frozen=True, eq=False)
class Slice(Kernel):
    """A step slices along each column of `cholesky`, the Cholesky factor of the covariance, in turn.

    A bracket is at first `width` times as long as that column, and steps out by as much: one stride.
    """

    cholesky: Array
    width: float = 3.0

    @classmethod
    def on(cls, target: Target) -> Self:
        return cls(target, np.diag(scale_of(target)))

    def step(self, rng: np.random.Generator, state: State) -> tuple[State, Record]:
        before = state.position
        for stride in self.width * self.cholesky.T:
            height = state.log_density - rng.standard_exponential(len(before))  # log(u π̃(x))
            left, right = self._step_out(rng, state.position, stride, height)
            state = self._shrink(rng, state, stride, height, left, right)
        return state, {"accepted": (state.position != before).any(axis=1)}

    def _step_out(self, rng: np.random.Generator, x: Array, stride: Array, height: Array) -> Array:
        """Place a bracket at random about x, and widen it until both ends are outside the slice."""
        chains = len(x)
        offset, share = rng.random((2, chains))
        ends = np.array([-offset, 1 - offset])  # in strides from x
        to_the_left = np.floor(_MAX_STRIDES * share)  # a random split of the limit keeps it reversible
        allowed = np.array([to_the_left, _MAX_STRIDES - 1 - to_the_left])
        self.observer.note("bracket", x=x, left=ends[0], right=ends[1], stride=stride[None], height=height)
        side, chain = np.nonzero(allowed)
        while len(chain):
            inside = self.target.log_density(x[chain] + ends[side, chain, None] * stride) >= height[chain]
            side, chain = side[inside], chain[inside]
            ends[side, chain] += 2 * side - 1
            allowed[side, chain] -= 1
            further = allowed[side, chain] > 0
            side, chain = side[further], chain[further]
        return ends

    def _shrink(
        self, rng: np.random.Generator, state: State, stride: Array, height: Array, left: Array, right: Array
    ) -> State:
        """Try points in the bracket until one is in the slice. Each miss becomes the bracket's new end."""
        position, log_density = state.position.copy(), state.log_density.copy()
        chain = np.arange(len(position))
        for _ in range(_MAX_TRIES):
            at = left + (right - left) * rng.random(len(chain))
            tried = position[chain] + at[:, None] * stride
            tried_log_density = self.target.log_density(tried)
            hit = tried_log_density >= height[chain]
            if chain[0] == 0:
                self.observer.note("try", left=left, right=right, at=at, hit=hit)
            position[chain[hit]], log_density[chain[hit]] = tried[hit], tried_log_density[hit]
            miss = ~hit
            chain = chain[miss]
            if not len(chain):
                break
            left, right = np.where(at < 0, at, left)[miss], np.where(at < 0, right, at)[miss]
        return State(position, log_density)

    def tune(self, window: AdaptationWindow) -> Self:
        return replace(self, cholesky=estimate_cholesky(window.positions, self.cholesky))
