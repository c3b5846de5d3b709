"""The unconstraining transform, for samplers that follow gradients: a log for one bound, a logit for two."""

from collections.abc import Callable

import numpy as np

from mcmc_core.base import Array, Target
from mcmc_core.numerics.stand_ins import numerical_gradient
from mcmc_core.samplers.starts import centre_of, scale_of


class UnconstrainingTransform:
    """Maps a target's positions to unbounded points and back.

    `log_density`, `gradient` and `value_and_gradient` are those of the points, so they include the Jacobian.
    """

    log_density: Callable[[Array], Array]
    gradient: Callable[[Array], Array]
    value_and_gradient: Callable[[Array], tuple[Array, Array]]

    def __init__(self, target: Target) -> None:
        self._target = target
        low, high = target.box.T
        has_low, has_high = np.isfinite(low), np.isfinite(high)
        self._one_bound = np.flatnonzero(has_low ^ has_high)
        self._two_bounds = np.flatnonzero(has_low & has_high)
        self._bounded = bool((has_low | has_high).any())
        self._origin = np.where(has_low, low, high)
        self._width = np.where(has_low & has_high, high - low, np.where(has_low, 1.0, -1.0))

        jacobian = np.abs(self._with_jacobian(self.unconstrain(centre_of(target)[None]))[1][0])
        self.scale = np.minimum(scale_of(target) / jacobian, np.where(has_low | has_high, 1.0, np.inf))

        self.log_density = self._log_density if self._bounded else target.log_density
        if target.gradient is None:
            self.gradient = numerical_gradient(Target(self.log_density, scale=self.scale.tolist()))
            self.value_and_gradient = _in_two_passes(self.log_density, self.gradient)
            return
        self._target_gradient = target.gradient
        self._target_both = target.value_and_gradient or _in_two_passes(target.log_density, target.gradient)
        self.gradient = self._gradient if self._bounded else target.gradient
        self.value_and_gradient = self._value_and_gradient if self._bounded else self._target_both

    def unconstrain(self, position: Array) -> Array:
        if not self._bounded:
            return position
        point = position.copy()
        share = (position - self._origin) / self._width
        one, two = self._one_bound, self._two_bounds
        point[..., one] = np.log(share[..., one])
        point[..., two] = np.log(share[..., two]) - np.log1p(-share[..., two])
        return point

    def constrain(self, point: Array) -> Array:
        return self._with_jacobian(point)[0] if self._bounded else point

    def _with_jacobian(self, point: Array) -> tuple[Array, Array, Array]:
        """Positions, the diagonal of their Jacobian, and the gradient of its log determinant."""
        position, jacobian, log_jacobian_gradient = point.copy(), np.ones(point.shape), np.zeros(point.shape)
        if len(i := self._one_bound):
            jacobian[:, i] = distance = self._width[i] * np.exp(point[:, i])
            position[:, i] = self._origin[i] + distance
            log_jacobian_gradient[:, i] = 1
        if len(i := self._two_bounds):
            share = 1 / (1 + np.exp(-point[:, i]))
            position[:, i] = self._origin[i] + self._width[i] * share
            jacobian[:, i] = self._width[i] * share * (1 - share)
            log_jacobian_gradient[:, i] = 1 - 2 * share
        return position, jacobian, log_jacobian_gradient

    def _log_density(self, point: Array) -> Array:
        position, jacobian, _ = self._with_jacobian(point)
        return self._target.log_density(position) + _log_determinant(jacobian)

    def _gradient(self, point: Array) -> Array:
        position, jacobian, log_jacobian_gradient = self._with_jacobian(point)
        return self._target_gradient(position) * jacobian + log_jacobian_gradient

    def _value_and_gradient(self, point: Array) -> tuple[Array, Array]:
        position, jacobian, log_jacobian_gradient = self._with_jacobian(point)
        log_density, gradient = self._target_both(position)
        return log_density + _log_determinant(jacobian), gradient * jacobian + log_jacobian_gradient


def _log_determinant(diagonal: Array) -> Array:
    return np.asarray(np.add.reduce(np.log(np.abs(diagonal)), axis=1))


def _in_two_passes(
    log_density: Callable[[Array], Array], gradient: Callable[[Array], Array]
) -> Callable[[Array], tuple[Array, Array]]:
    return lambda points: (log_density(points), gradient(points))
