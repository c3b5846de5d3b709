"""The No-U-Turn sampler (Hoffman and Gelman 2014), with Betancourt's (2017) choice among the points.

All chains double their paths together. One that has stopped is masked, and costs no more evaluations.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array, Flags
from mcmc_core.samplers.gradient_kernel import DIVERGENCE, GradientKernel, Particle, kinetic_energy
from mcmc_core.samplers.kernel import Record
from mcmc_core.samplers.tuning import acceptance_probability


@dataclass(slots=True)
class _Path:
    """A stretch of trajectory, in the order in which it was built."""

    first_momentum: Array
    momentum_sum: Array
    end: Array  # the last point, its momentum and its gradient, stacked
    chosen: Particle
    log_weight: Array
    sound: Flags  # no U-turn and no divergence within it


@dataclass(slots=True)
class _Flight:
    """What one step's leaps share, and their tallies."""

    rng: np.random.Generator
    energy: Array
    size: Array
    log_weights: list[Array]
    flying: list[Flags]


@dataclass(frozen=True, eq=False)
class NoUTurn(GradientKernel):
    most_doublings: int = 7
    goal = 0.85

    def step(self, rng: np.random.Generator, state: Particle) -> tuple[Particle, Record]:
        chains = len(state.point)
        momentum_sum = rng.standard_normal(state.point.shape)
        size = self.sizes(rng, chains)
        flight = _Flight(rng, kinetic_energy(momentum_sum) - state.log_density, size, [], [])
        back = front = np.array([state.point, momentum_sum, state.gradient])
        chosen, log_weight, growing = state, np.zeros(chains), np.ones(chains, dtype=bool)
        for depth in range(self.most_doublings):
            forwards = rng.random((chains, 1)) < 0.5
            flight.size = np.where(forwards, size, -size)
            new = self._grow(flight, np.where(forwards, front, back), depth, growing)
            self.observer.note("doubling", growing, depth=depth, forwards=forwards[:, 0], sound=new.sound)
            favoured = np.log(rng.random(chains)) < new.log_weight - log_weight
            chosen = chosen.moved_to(new.chosen, new.sound & favoured)
            log_weight = np.logaddexp(log_weight, new.log_weight)
            back, front = np.where(forwards, back, new.end), np.where(forwards, new.end, front)
            momentum_sum = momentum_sum + new.momentum_sum
            growing = new.sound & _no_u_turn(momentum_sum, back[1], front[1])
            if not growing.any():
                break
        log_weights, flying = np.array(flight.log_weights), np.array(flight.flying)
        return chosen, {
            "log_alpha": np.log((acceptance_probability(log_weights) * flying).sum(0) / flying.sum(0)),
            "accepted": (chosen.point != state.point).any(axis=1),
            "diverged": (flying & ~(log_weights > -DIVERGENCE)).any(axis=0),
            "cut_short": growing,
        }

    def _grow(self, flight: _Flight, end: Array, depth: int, growing: Flags) -> _Path:
        """Go on from `end` for 2 ** depth leaps: one half, and then the other."""
        if depth == 0:
            return self._leap(flight, end, growing)
        first = self._grow(flight, end, depth - 1, growing)
        if not first.sound.any():
            return first
        second = self._grow(flight, first.end, depth - 1, first.sound)
        log_weight = np.logaddexp(first.log_weight, second.log_weight)
        take_second = np.log(flight.rng.random(len(growing))) < second.log_weight - log_weight
        momentum_sum = first.momentum_sum + second.momentum_sum
        sound = second.sound & _no_u_turn(momentum_sum, first.first_momentum, second.end[1])
        chosen = first.chosen.moved_to(second.chosen, take_second)
        return _Path(first.first_momentum, momentum_sum, second.end, chosen, log_weight, sound)

    def _leap(self, flight: _Flight, end: Array, growing: Flags) -> _Path:
        point, momentum, gradient = self.leapfrog(
            end[0], end[1], end[2], flight.size, lambda points: _among(growing, self.space.gradient, points)
        )
        log_density = _among(growing, self.space.log_density, point)
        log_weight = flight.energy - (kinetic_energy(momentum) - log_density)
        flight.log_weights.append(log_weight)
        flight.flying.append(growing)
        self.observer.note("leap", growing, point=point, size=flight.size[:, 0], log_weight=log_weight)
        here = Particle(self.space.position(point), log_density, point, gradient)
        sound = growing & (log_weight > -DIVERGENCE)
        return _Path(momentum, momentum, np.array([point, momentum, gradient]), here, log_weight, sound)


def _no_u_turn(momentum_sum: Array, one_end: Array, other_end: Array) -> Flags:
    """Whether both ends still head the way that the path as a whole does."""
    return np.asarray((np.vecdot(momentum_sum, one_end) > 0) & (np.vecdot(momentum_sum, other_end) > 0))


def _among(chains: Flags, function: Callable[[Array], Array], points: Array) -> Array:
    """`function` for these chains alone, and zero for the rest."""
    some = function(points[chains])
    values = np.zeros((len(points), *some.shape[1:]))
    values[chains] = some
    return values
