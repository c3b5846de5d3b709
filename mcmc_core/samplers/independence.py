"""The independence sampler. No proposal depends on the chain, so a whole block is made at once."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mcmc_core.base import Array, Indices, Target
from mcmc_core.samplers.kernel import AdaptationWindow, Block, Kernel, State
from mcmc_core.samplers.proposals import Source, StudentSource
from mcmc_core.samplers.starts import centre_of, scale_of
from mcmc_core.samplers.tuning import estimate_cholesky


@dataclass(frozen=True, eq=False)
class Independence(Kernel):
    """With weights w = π̃ / q, the rule of Metropolis-Hastings is α = min(1, w(y) / w(x))."""

    source: Source

    def advance(self, rng: np.random.Generator, state: State, n: int) -> tuple[State, Block]:
        chains, dim = state.position.shape
        proposed = self.source.draw(rng, chains * n)
        # One row a chain: where it stands, and then its n proposals.
        points = np.hstack([state.position[:, None], proposed.reshape(chains, n, dim)]).reshape(-1, dim)
        log_density = np.hstack(
            [state.log_density[:, None], self.target.log_density(proposed).reshape(-1, n)]
        )
        log_weight = log_density - self.source.log_density(points).reshape(chains, -1)
        u = rng.random(log_weight.shape)
        held = _scan(log_weight, u)

        before, after = held[:, :-1].T, held[:, 1:].T
        record = {"accepted": after != before}
        if not self.observer.lean:
            record["proposed"] = proposed.reshape(chains, n, dim).swapaxes(0, 1)
            record["log_alpha"] = log_weight[:, 1:].T - log_weight.take(before)
            record["u"] = u[:, 1:].T
        positions = points.take(after, axis=0)
        state = State(positions[-1], log_density.take(after[-1]))
        return state, Block(positions, self.observer.end_step(record, n))


@dataclass(frozen=True, eq=False)
class FittedIndependence(Independence):
    """Proposes from a heavy-tailed t distribution, which warm-up moves onto the draws."""

    source: StudentSource

    @classmethod
    def on(cls, target: Target) -> Self:
        df = 3 + target.dim / 2  # in many dimensions, heavier tails put most proposals at the wrong radius
        return cls(target, StudentSource(centre_of(target), 2 * np.diag(scale_of(target)), df))

    def tune(self, window: AdaptationWindow) -> Self:
        # A chain that seldom moves understates the spread, so trust the draws as far as they moved.
        moves = np.count_nonzero(np.diff(window.positions[..., 0]))
        trust = moves / (moves + 5 * self.target.dim)
        old = self.source
        cholesky = estimate_cholesky(window.positions, old.cholesky)
        centre = trust * window.positions.mean(axis=(0, 1)) + (1 - trust) * old.centre
        covariance = trust * cholesky @ cholesky.T + (1 - trust) * old.cholesky @ old.cholesky.T
        blended = np.asarray(np.linalg.cholesky(covariance), dtype=float)
        return replace(self, source=replace(old, centre=centre, cholesky=blended))


def _scan(log_weight: Array, u: Array) -> Indices:
    """The flat index of the point that each chain holds after meeting each point of its row."""
    bar = log_weight - np.log(u)  # y is accepted when log w(x) is below this; never, if it is NaN
    bar[:, 0] = np.inf  # each row begins a new chain
    weights, limits, taken = log_weight.ravel().data, bar.ravel().data, bytearray(b"\1") * bar.size
    # Only a point that would lose to the one just before it can begin a run of rejections.
    i = 0
    for last_taken in np.flatnonzero(~(log_weight.ravel()[:-1] < bar.ravel()[1:])).tolist():
        if last_taken >= i:
            current, i = weights[last_taken], last_taken + 1
            while i < len(taken) and not current < limits[i]:
                taken[i] = False
                i += 1
    return np.maximum.accumulate(np.arange(bar.size) * np.frombuffer(taken, bool)).reshape(bar.shape)
