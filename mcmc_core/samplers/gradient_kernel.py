"""What MALA, HMC and NUTS share: a state that carries its gradient, a step size and a mass matrix."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from mcmc_core.base import Array, Flags, Target
from mcmc_core.samplers.integrator import PhasePoint
from mcmc_core.samplers.kernel import AdaptationWindow, Kernel, State
from mcmc_core.samplers.mass_matrix import MassMatrix, estimate_metric, step_size_ratio
from mcmc_core.samplers.metric import DiagonalMetric, Metric
from mcmc_core.samplers.transform import UnconstrainingTransform
from mcmc_core.samplers.tuning import COVARIANCE_FIXED_AFTER, acceptance_probability, step_size_factor

_LEAST_ACCEPTANCE = 0.03  # limits how far one stuck chain can pull the step size down at once


@dataclass(slots=True)
class HMCState(State):
    """`point` is the position on the unconstrained scale, where the density and gradient are taken."""

    point: Array
    gradient: Array

    def with_momentum(self, momentum: Array) -> PhasePoint:
        return PhasePoint(self.point, momentum, self.log_density, self.gradient)

    def moved_to(self, other: "HMCState", where: Flags) -> "HMCState":
        rows = where[:, None]
        point = np.where(rows, other.point, self.point)
        return HMCState(
            point if other.position is other.point else np.where(rows, other.position, self.position),
            np.where(where, other.log_density, self.log_density),
            point,
            np.where(rows, other.gradient, self.gradient),
        )


@dataclass(frozen=True, eq=False)
class GradientKernel(Kernel):
    step_size: float
    metric: Metric
    _: KW_ONLY
    target_accept: float = 0.8  # the mean acceptance probability that tuning aims at
    mass_matrix: MassMatrix = "auto"
    jitter: float = 0.25  # the share by which a step size may vary, either way

    @classmethod
    def on(cls, target: Target) -> Self:
        return cls(target, 0.5 / target.dim**0.25, DiagonalMetric(UnconstrainingTransform(target).scale ** 2))

    @cached_property
    def transform(self) -> UnconstrainingTransform:
        return UnconstrainingTransform(self.target)

    def init(self, position: Array) -> HMCState:
        point = self.transform.unconstrain(position)
        log_density, gradient = self.transform.value_and_gradient(point)
        return HMCState(position, log_density, point, gradient)

    def state_at(self, puck: PhasePoint) -> HMCState:
        return HMCState(self.transform.constrain(puck.point), puck.log_density, puck.point, puck.gradient)

    def step_sizes(self, rng: np.random.Generator, chains: int) -> Array:
        """A step size for each chain. Varying it breaks resonances, and frees a chain on a steep slope."""
        spread = self.jitter * self.step_size
        return rng.uniform(self.step_size - spread, self.step_size + spread, (chains, 1))

    def gradients_at(self, states: Sequence[HMCState]) -> Array:
        return np.array([state.gradient for state in states])

    def tune(self, window: AdaptationWindow) -> Self:
        alpha = acceptance_probability(window.records["log_alpha"])
        # The harmonic mean over chains is low if any one is stuck, which the plain mean would put up with.
        by_chain = alpha.mean(axis=0) + _LEAST_ACCEPTANCE
        alpha = np.full(alpha.shape, np.clip(1 / np.mean(1 / by_chain) - _LEAST_ACCEPTANCE, 0, 1))
        step_size = self.step_size * step_size_factor(alpha, self.target_accept, 0.3, window.progress)
        if window.progress > COVARIANCE_FIXED_AFTER or window.gradients is None:
            return replace(self, step_size=step_size)
        points = self.transform.unconstrain(window.positions).reshape(-1, self.target.dim)
        gradients = window.gradients.reshape(points.shape)
        metric = estimate_metric(self.metric, points, gradients, self.mass_matrix)
        step_size *= step_size_ratio(self.metric, metric, gradients)
        return replace(self, step_size=step_size, metric=metric)
