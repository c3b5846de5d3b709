"""The target that the samplers run on: the posterior, with every mode moved onto one standard normal.

Each mode's Laplace approximation maps a whitened point z to a point x of the posterior. The density of z is
the sum, over the modes, of the density at x, the map's Jacobian, and that mode's share of x. Choosing a mode
in proportion to those terms turns a draw of z into an exact draw of x, so no chain has to cross between modes
(the Warp-U transformation of Wang, Jones and Meng, 2022).

A heavy-tailed posterior is sampled in w, where z = sinh(w). A tail that falls as a power of z falls
exponentially in w, so that a t proposal covers it and NUTS crosses it in a few steps.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mcmc_core.base import Array, Flags, Indices, Target
from mcmc_core.typed_models.fitting.approximation import Approximation
from mcmc_core.typed_models.fitting.clock import Clock
from mcmc_core.typed_models.fitting.coordinates import coordinates_where
from mcmc_core.typed_models.language import Posterior
from mcmc_core.typed_models.language.model import Observation, Variable

_POINTS_AT_ONCE = 256
FAR_OUT, SLOW_FALL = 30, 13  # in widths of the peak; the log density of a t with 4 df falls this much
_SCALE_MOVES = (-8, -6, -4, 4, 6, 8)  # in the same widths
_AXES_TRIED = 12


@dataclass(frozen=True, eq=False)
class Whitened:
    modes: Sequence[Approximation]  # all in the coordinates of one posterior
    clock: Clock
    heavy: Flags | None = None  # the coordinates that go through sinh

    def with_light_tails(self) -> "Whitened":
        """Marks the axes along which the density falls so slowly that a t proposal would cut it off.

        A mean of a few values is normal given their sd, so its heavy tail shows only as the sd moves too.
        """
        posterior, model = self.posterior, self.posterior.model
        lines: list[Observation | Variable] = [*model.observations, *model.parameters]
        scales = [line.args[-1] for line in lines if line.family and line.family.has_location_and_scale]
        is_scale = coordinates_where(posterior, lambda p: p.name in model.needs_of(*scales).parameters)
        is_real = coordinates_where(posterior, lambda p: p.family and p.family.support == "real")
        tried = np.arange(posterior.dim) < min(posterior.single or posterior.dim, _AXES_TRIED)
        axes, origin = np.eye(tried.sum(), posterior.dim), np.zeros((1, posterior.dim))
        scale_moves = np.vstack([origin, *(move * axes[is_scale[tried]] for move in _SCALE_MOVES)])
        heavy = np.zeros_like(tried)
        floor = self._log_density(origin)[0] - SLOW_FALL
        for i, axis in enumerate(axes):
            near = origin if is_scale[i] else scale_moves
            far = np.vstack([near + FAR_OUT * axis, near - FAR_OUT * axis])
            heavy[i] = (self._log_density(far) > floor).any()
        # Far out, one coefficient drags the others along.
        return replace(self, heavy=heavy | (tried & is_real & ~is_scale) if heavy.any() else None)

    @property
    def posterior(self) -> Posterior:
        return self.modes[0].posterior

    @property
    def target(self) -> Target:
        start, scale = [0.0] * self.posterior.dim, [1.0] * self.posterior.dim
        if (heavy := self.heavy) is None:
            return Target(
                self._log_density, start=start, scale=scale, value_and_gradient=self._value_and_gradient
            )

        def log_density(w: Array) -> Array:
            return self._log_density(self._whitened(w)) + _log_jacobian(w[:, heavy])

        def value_and_gradient(w: Array) -> tuple[Array, Array]:
            values, slopes = self._value_and_gradient(self._whitened(w))
            slopes = np.where(heavy, slopes * np.cosh(w) + np.tanh(w), slopes)
            return values + _log_jacobian(w[:, heavy]), slopes

        return Target(log_density, start=start, scale=scale, value_and_gradient=value_and_gradient)

    def reported(self, draws: Array) -> Array:
        """Draws of the target `(chain, draw, dim)`, as the model's reported names."""
        z, chosen = self._whitened(draws), self.chosen_modes(draws)
        points = np.empty(z.shape)
        for k, mode in enumerate(self.modes):
            points[chosen == k] = mode.points(z[chosen == k])
        return self.posterior.reported(points.reshape(draws.shape))

    def chosen_modes(self, draws: Array) -> Indices:
        """The mode that each draw goes to.

        The far digits of z serve as the uniform number, so the draws that pass a check are those reported.
        """
        z = self._whitened(draws)
        chosen = np.zeros(len(z), dtype=np.intp)
        for start in range(0, len(z) if len(self.modes) > 1 else 0, _POINTS_AT_ONCE):
            part = slice(start, start + _POINTS_AT_ONCE)
            below = _shares(self._log_terms(z[part])).cumsum(axis=0)[:-1]
            chosen[part] = (below < 1e6 * z[part].sum(axis=1) % 1).sum(axis=0)
        return chosen

    def _whitened(self, draws: Array) -> Array:
        w = draws.reshape(-1, self.posterior.dim)
        return w if self.heavy is None else np.where(self.heavy, np.sinh(w), w)

    def _log_density(self, z: Array) -> Array:
        self.clock.tick()
        if len(self.modes) == 1:
            return self.posterior.log_density(self.modes[0].points(z))
        return np.asarray(np.logaddexp.reduce(self._log_terms(z)))

    def _log_terms(self, z: Array) -> Array:
        terms = []
        for k, mode in enumerate(self.modes):
            x = mode.points(z)
            terms.append(self.posterior.log_density(x) + mode.log_volume + self._log_shares(x)[0][k])
        return np.fmax(terms, -np.inf)

    def _value_and_gradient(self, z: Array) -> tuple[Array, Array]:
        self.clock.tick()
        if len(self.modes) == 1:
            values, slopes = self.posterior.value_and_gradient(self.modes[0].points(z))
            return values, self.modes[0].whitened_gradient(slopes)
        terms, gradients = np.empty((len(self.modes), len(z))), np.empty((len(self.modes), *z.shape))
        for k, mode in enumerate(self.modes):
            x = mode.points(z)
            (values, slopes), (log_shares, whitened) = (
                self.posterior.value_and_gradient(x),
                self._log_shares(x),
            )
            pulls = np.exp(log_shares)[..., None] * whitened
            slopes = slopes + sum(pull @ each.whitening for pull, each in zip(pulls, self.modes, strict=True))
            terms[k] = np.fmax(values + mode.log_volume + log_shares[k], -np.inf)
            gradients[k] = mode.whitened_gradient(slopes) - z
        shares = _shares(terms)[..., None]
        return np.logaddexp.reduce(terms), np.where(shares > 0, shares * gradients, 0).sum(axis=0)

    def _log_shares(self, x: Array) -> tuple[Array, Array]:
        """Each mode's share of the points, by Laplace's method; and the points as each whitens them."""
        whitened = np.array([mode.whitened(x) for mode in self.modes])
        logs = np.array([[mode.height] for mode in self.modes]) - np.vecdot(whitened, whitened) / 2
        return logs - np.logaddexp.reduce(logs), whitened


def _log_jacobian(w: Array) -> Array:
    """Of sinh, up to a constant."""
    return np.asarray(np.logaddexp(w, -w).sum(axis=1))


def _shares(log_terms: Array) -> Array:
    return np.asarray(np.exp(log_terms - np.logaddexp.reduce(log_terms)))
