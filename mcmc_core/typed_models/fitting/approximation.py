"""The Laplace approximation, whose coordinates make most posteriors nearly a round normal."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from mcmc_core.base import Array, InputError, Target
from mcmc_core.expressions.distributions import Family
from mcmc_core.inference.modes import find_mode
from mcmc_core.typed_models.fitting.clock import Clock
from mcmc_core.typed_models.language import Posterior
from mcmc_core.typed_models.language.model import Variable
from mcmc_core.typed_models.language.simulate import draw_from, forwards
from mcmc_core.typed_models.language.structure import is_linear, why_impossible

_CANDIDATES = 64
_RESTARTS = 6
_SPARSE_FROM = 80  # parameters, from which skipping the zeros of the factor pays
_RESTARTS_UP_TO = 300_000  # numbers computed for one gradient


@dataclass(frozen=True, eq=False)
class Approximation:
    """A normal about `mode`, with the Cholesky factor `factor`, in the coordinates of `posterior`."""

    posterior: Posterior
    mode: Array
    factor: Array
    height: float  # the log density at the mode
    is_smooth: bool  # whether the curvature there could be measured

    @property
    def log_mass(self) -> float:
        """The log of the posterior's mass near this mode, up to a constant."""
        return self.height + float(np.log(self.factor.diagonal()).sum())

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

    def _whitened_gradient(self, slopes: Array) -> Array:
        if not self._split:
            return np.asarray(slopes.dot(self.factor))
        columns, diagonal = self._split
        result = slopes * diagonal
        result[:, : columns.shape[1]] = slopes.dot(columns)
        return result

    def whitened(self, points: Array) -> Array:
        return np.asarray(np.linalg.solve(self.factor, (points - self.mode).T).T, dtype=float)

    def target(self, clock: Clock) -> Target:
        """The exact posterior, in coordinates where the approximation is a standard normal."""

        def log_density(whitened: Array) -> Array:
            clock.tick()
            return self.posterior.log_density(self.points(whitened))

        def value_and_gradient(whitened: Array) -> tuple[Array, Array]:
            clock.tick()
            values, slopes = self.posterior.value_and_gradient(self.points(whitened))
            return values, self._whitened_gradient(slopes)

        start, scale = [0.0] * len(self.mode), [1.0] * len(self.mode)
        return Target(log_density, start=start, scale=scale, value_and_gradient=value_and_gradient)


def find_modes(posterior: Posterior, rng: np.random.Generator, clock: Clock) -> list[Approximation]:
    """One from each start, that with the most mass first. Only a nonlinear model gets several starts."""
    found = [approximate(posterior.copy(), start, clock) for start in _starts(posterior, rng, clock)]
    highest = max(each.height for each in found)
    # Far below the top, a great width is that of a plateau, where the normal approximation means nothing.
    return sorted(found, key=lambda each: (each.height < highest - 5, -each.log_mass))


def approximate(posterior: Posterior, point: Array, clock: Clock) -> Approximation:
    function = clock.watching(posterior.for_search)
    blocks = [place for place in posterior.places.values() if place.stop - place.start > 1]
    (mode, factor), _, is_smooth = find_mode(
        function, point, np.eye(posterior.dim), blocks=blocks, reparameterise=partial(_retuned, posterior)
    )
    height = float(posterior.log_density(mode[None])[0])
    return Approximation(posterior, mode, _without_noise(factor, posterior.single), height, is_smooth)


def _without_noise(factor: Array, single: int) -> Array:
    """Given the single parameters, one grouping's effects are independent: their block is diagonal."""
    block = factor[single:, single:]
    if np.square(np.tril(block / block.diagonal()[:, None], -1)).sum() < 0.01:
        block[:] = np.diag(block.diagonal())
    return factor


def fitted_to_edges(approximation: Approximation) -> Approximation:
    """For a mode at a jump or a limit, where the curvature says nothing of the width.

    Each direction is scaled to where the log density has fallen by 1, and the centre moves off any limit.
    """
    posterior, mode, factor = approximation.posterior, approximation.mode, approximation.factor.copy()
    lengths = 2.0 ** np.arange(-300, 12)  # with no curvature, a direction can be absurdly long
    for direction in factor.T:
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


def _starts(posterior: Posterior, rng: np.random.Generator, clock: Clock) -> Iterator[Array]:
    """The centre of the prior if it is possible, and then the likeliest of some random points."""
    model = posterior.model
    typical = forwards(model, 1, lambda _, family, args: family.typical(*args))
    usual = np.vstack([posterior.coordinates_of(typical), np.zeros(posterior.dim)])
    wanted = 1 if is_linear(model) or posterior.work > _RESTARTS_UP_TO or posterior.dim > 100 else _RESTARTS
    found = _likeliest(posterior, usual, 1)
    yield from found

    def from_prior(_: Variable, family: Family, args: list[Array]) -> Any:
        return draw_from(rng, family, args) if family.draw else np.nan

    for reach in (2.0, 5.0, 30.0, 1e3, 1e6):
        if len(found) >= wanted:
            return
        clock.tick()
        spread = rng.uniform(-reach, reach, (_CANDIDATES, posterior.dim))
        prior = posterior.coordinates_of(forwards(model, _CANDIDATES, from_prior))
        prior = np.where(np.isfinite(prior), prior, spread[::-1])
        count = wanted - len(found)
        more = _likeliest(posterior, prior, count - count // 2) + _likeliest(posterior, spread, count // 2)
        more = more or _likeliest(posterior, spread, count)
        found += more
        yield from more
    if not found:
        raise InputError(why_impossible(model, typical))


def _likeliest(posterior: Posterior, points: Array, count: int) -> list[Array]:
    values, slopes = posterior.value_and_gradient(points)
    usable = np.flatnonzero(np.isfinite(values) & np.isfinite(slopes).all(axis=1))
    return list(points[usable[np.argsort(-values[usable])][:count]])
