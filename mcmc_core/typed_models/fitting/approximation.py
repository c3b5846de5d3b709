"""The Laplace approximation, whose coordinates make most posteriors nearly a round normal."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from mcmc_core.base import Array
from mcmc_core.base.target import ValueAndGradient
from mcmc_core.inference.modes import find_mode, restricted
from mcmc_core.typed_models.fitting.clock import Clock
from mcmc_core.typed_models.fitting.coordinates import blocks_of, coordinates_where
from mcmc_core.typed_models.language import Posterior
from mcmc_core.typed_models.language.structure import has_jumps, is_linear, steps

_EDGES_UP_TO = 1_000_000  # parameters × numbers computed for one gradient
_SPARSE_FROM = 80  # parameters, from which skipping the zeros of the factor pays


@dataclass(frozen=True, eq=False)
class Approximation:
    """A normal about `mode`, with the Cholesky factor `factor`, in the coordinates of `posterior`."""

    posterior: Posterior
    mode: Array
    factor: Array
    height: float  # the log density at the mode
    is_smooth: bool  # whether the curvature there could be measured

    @cached_property
    def log_volume(self) -> float:
        return float(np.log(self.factor.diagonal()).sum())

    @property
    def log_mass(self) -> float:
        """The log of the posterior's mass near this mode, up to a constant."""
        return self.height + self.log_volume

    @cached_property
    def _split(self) -> tuple[Array, Array] | None:
        """The first columns and the rest of the diagonal, if the factor holds nothing else."""
        first, diagonal = self.posterior.single, self.factor.diagonal().copy()
        if len(diagonal) < _SPARSE_FROM or np.tril(self.factor[first:, first:], -1).any():
            return None
        diagonal[:first] = 0
        return self.factor[:, :first].copy(), diagonal

    def points(self, whitened: Array) -> Array:
        flat = whitened.reshape(-1, len(self.mode))
        if self._split:
            columns, diagonal = self._split
            moves = flat[:, : columns.shape[1]].dot(columns.T) + flat * diagonal
        else:
            moves = flat.dot(self.factor.T)
        return np.asarray(self.mode + moves).reshape(whitened.shape)

    def whitened_gradient(self, slopes: Array) -> Array:
        if not self._split:
            return np.asarray(slopes.dot(self.factor))
        columns, diagonal = self._split
        result = slopes * diagonal
        result[:, : columns.shape[1]] = slopes.dot(columns)
        return result

    @cached_property
    def whitening(self) -> Array:
        return np.asarray(np.linalg.inv(self.factor), dtype=float)

    def whitened(self, points: Array) -> Array:
        return (points - self.mode) @ self.whitening.T


def approximate(posterior: Posterior, point: Array, clock: Clock, *, retune: bool = True) -> Approximation:
    """At the mode uphill from `point`. With `retune`, the posterior's coordinates are changed to suit it."""
    if retune and posterior.standardised and is_linear(posterior.model):
        point = _without_effects(posterior, point, clock)
    (mode, factor), _, is_smooth = find_mode(
        clock.watching(_objective(posterior, point)),
        point,
        np.eye(posterior.dim),
        blocks=blocks_of(posterior),
        reparameterise=partial(_retuned, posterior) if retune else None,
    )
    height = float(posterior.log_density(mode[None])[0])
    return Approximation(posterior, mode, _without_noise(factor, posterior.single), height, is_smooth)


def _without_effects(posterior: Posterior, point: Array, clock: Clock) -> Array:
    """Fit the single parameters first. Far from the data's units, huge effects would stand in for them."""
    scales = posterior.model.needs_of(*(p.args[-1] for p in posterior.standardised)).parameters
    free = coordinates_where(posterior, lambda p: p.size == 1 and p.name not in scales)
    function, moved = restricted(clock.watching(posterior.for_search), point, free), point.copy()
    moved[free] = find_mode(function, point[free], np.eye(free.sum())).laplace.mode
    return moved


def _objective(posterior: Posterior, start: Array) -> ValueAndGradient:
    """The log density; or in a nonlinear hierarchy, its mean about one sd either side of the effects.

    Where effects multiply, the density is highest with one scale near 0 and another huge, on a peak too thin
    to hold any mass. The mean is a variational bound (Giordano, Ingram and Broderick 2024), which has none.
    """
    if not posterior.standardised or is_linear(posterior.model) or has_jumps(posterior.model):
        return posterior.for_search
    signs = np.random.default_rng(0).choice([-1.0, 1.0], (2, posterior.dim))
    moves = np.vstack([signs, -signs]) * coordinates_where(posterior, lambda p: p in posterior.standardised)

    def averaged(points: Array) -> tuple[Array, Array]:
        values, slopes = posterior.for_search((points + moves[:, None]).reshape(-1, posterior.dim))
        return values.reshape(len(moves), -1).mean(axis=0), slopes.reshape(-1, *points.shape).mean(axis=0)

    return averaged if np.isfinite(averaged(start[None])[0][0]) else posterior.for_search


def near_the_top(approximation: Approximation, whitened: Array) -> Array:
    """The points at these whitened coordinates, drawn in until their density is not absurdly low."""
    return approximation.points(
        drawn_in(lambda z: approximation.posterior.log_density(approximation.points(z)), whitened)
    )


def drawn_in(log_density: Callable[[Array], Array], whitened: Array) -> Array:
    """Whitened points, each halved until its density is not absurdly far below that at 0."""
    points, dim = whitened.copy(), whitened.shape[1]
    lowest = log_density(np.zeros((1, dim)))[0] - 20 - 3 * dim
    for _ in range(300):
        if not (far := ~(log_density(points) > lowest)).any():
            break
        points[far] /= 2
    return points


def _without_noise(factor: Array, single: int) -> Array:
    """Given the single parameters, one grouping's effects are independent: their block is diagonal."""
    block = factor[single:, single:]
    if np.square(np.tril(block / block.diagonal()[:, None], -1)).sum() < 0.01:
        block[:] = np.diag(block.diagonal())
    return factor


def fitted_to_edges(approximation: Approximation, clock: Clock) -> Approximation:
    """Corrects a mode at a jump or a limit, where the curvature says nothing of the width.

    Each direction is scaled to where the log density has fallen by 1, and the centre moves off any limit.
    """
    posterior, mode = approximation.posterior, approximation.mode
    if (
        approximation.is_smooth and not has_jumps(posterior.model)
    ) or posterior.dim * posterior.work > _EDGES_UP_TO:
        return approximation
    # With no curvature, a direction can be absurdly long, and another lost to rounding.
    directions = approximation.factor / approximation.factor.diagonal()
    directions = np.where(np.abs(directions).max(axis=0) < 1e12, directions, np.eye(len(mode)))
    # A difference across a step makes up correlations for the parameters that place it.
    in_steps = posterior.model.needs_of(*steps(posterior.model)).parameters
    alone = coordinates_where(posterior, lambda p: p.name in in_steps)
    directions = np.where(alone | alone[:, None], np.eye(len(mode)), directions)
    lengths = 2.0 ** np.arange(-150, 150)
    for _ in range(2):  # at a corner, some directions have no room until the centre has moved
        factor = directions.copy()
        for direction in factor.T:
            clock.tick()
            height = posterior.log_density(mode[None])[0]
            sides = [posterior.log_density(mode + np.outer(sign * lengths, direction)) for sign in (1, -1)]
            ahead, behind = (lengths[side > height - 1].max(initial=0) for side in sides)
            if min(ahead, behind) < max(ahead, behind) / 8:
                moved = mode + direction * (ahead - behind) / 2
                mode = moved if np.isfinite(posterior.log_density(moved[None])[0]) else mode
            direction *= max(ahead, behind) or 1
    return replace(approximation, mode=mode, factor=factor)


def in_form(approximation: Approximation, posterior: Posterior, rng: np.random.Generator) -> Approximation:
    """A centre and scale for each coordinate of another form, since a centred hierarchy has no mode."""
    draws = approximation.points(rng.standard_normal((400, posterior.dim)))
    points = posterior.coordinates_of(approximation.posterior.by_name(draws))
    low, centre, high = np.nanquantile(points, [0.16, 0.5, 0.84], axis=0)
    return replace(approximation, posterior=posterior, mode=centre, factor=np.diag((high - low) / 2))


def _retuned(posterior: Posterior, point: Array) -> Array:
    """Measure what the data say of each group effect. Gives the same point in the new coordinates."""
    for name in reversed(posterior.information):
        values, old = posterior.by_name(point[None]), (posterior.information[name], posterior.estimate[name])
        points = np.array([point, point])
        points[1, posterior.places[name]] += 1e-4
        x, pull = posterior.pull(name, points)
        information = (pull[:1] - pull[1:]) / (x[1:] - x[:1])
        reach = 10 / np.sqrt(information)  # Newton's step overshoots where the likelihood is far from normal
        estimate = x[:1] + np.clip(pull[:1] / information, -reach, reach)
        usable = (information > 0) & np.isfinite(information * estimate)
        posterior.information[name] = np.where(usable, information, 0)
        posterior.estimate[name] = np.where(usable, estimate, 0)
        moved = point.copy()
        moved[posterior.places[name]] = posterior.coordinates_of(values)[0, posterior.places[name]]
        if np.isfinite(posterior.log_density(moved[None])[0]):
            point = moved
        else:
            posterior.information[name], posterior.estimate[name] = old
    return point
