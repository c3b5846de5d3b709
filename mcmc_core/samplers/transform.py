"""The unconstraining transform, for samplers that follow gradients: a log for one bound, a logit for two."""

import numpy as np

from mcmc_core.base import Array, Target
from mcmc_core.numerics.stand_ins import numerical_gradient
from mcmc_core.samplers.starts import centre_of, scale_of


class UnconstrainingTransform:
    """Maps a target's positions to unbounded points and back, and gives the density of the points."""

    def __init__(self, target: Target) -> None:
        self._target = target
        low, high = target.box.T
        has_low, has_high = np.isfinite(low), np.isfinite(high)
        self._one = np.flatnonzero(has_low ^ has_high)
        self._two = np.flatnonzero(has_low & has_high)
        self._bounded = bool((has_low | has_high).any())
        self._bound = np.where(has_low, low, high)
        self._reach = np.where(has_low & has_high, high - low, np.where(has_low, 1.0, -1.0))

        self.log_density = self._log_density if self._bounded else target.log_density
        jacobian = np.abs(self._unfold(self.unconstrain(centre_of(target)[None]))[1][0])
        self.scale = np.minimum(scale_of(target) / jacobian, np.where(has_low | has_high, 1.0, np.inf))
        if target.gradient is None:
            self.gradient = numerical_gradient(Target(self.log_density, scale=self.scale.tolist()))
        else:
            self._exact_gradient = target.gradient
            self.gradient = self._gradient if self._bounded else target.gradient

    def unconstrain(self, position: Array) -> Array:
        point = position.copy()
        share = (position - self._bound) / self._reach
        point[..., self._one] = np.log(share[..., self._one])
        point[..., self._two] = np.log(share[..., self._two]) - np.log1p(-share[..., self._two])
        return point

    def constrain(self, point: Array) -> Array:
        return self._unfold(point)[0] if self._bounded else point

    def _unfold(self, point: Array) -> tuple[Array, Array, Array]:
        """Positions, their derivatives, and the slopes of the logs of those derivatives."""
        position, jacobian, bend = point.copy(), np.ones(point.shape), np.zeros(point.shape)
        if len(i := self._one):
            jacobian[:, i] = distance = self._reach[i] * np.exp(point[:, i])
            position[:, i] = self._bound[i] + distance
            bend[:, i] = 1
        if len(i := self._two):
            share = 1 / (1 + np.exp(-point[:, i]))
            position[:, i] = self._bound[i] + self._reach[i] * share
            jacobian[:, i] = self._reach[i] * share * (1 - share)
            bend[:, i] = 1 - 2 * share
        return position, jacobian, bend

    def _log_density(self, point: Array) -> Array:
        position, jacobian, _ = self._unfold(point)
        log_jacobian: Array = np.log(np.abs(jacobian)).sum(axis=1)
        return self._target.log_density(position) + log_jacobian

    def _gradient(self, point: Array) -> Array:
        position, jacobian, bend = self._unfold(point)
        return self._exact_gradient(position) * jacobian + bend
