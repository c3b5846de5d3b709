"""The search for every mode that matters: from several starts, and then along each axis through each mode."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain, combinations, islice
from typing import Any

import numpy as np

from mcmc_core.base import Array, InputError
from mcmc_core.expressions.distributions import Family
from mcmc_core.typed_models.fitting.approximation import Approximation, approximate, fitted_to_edges
from mcmc_core.typed_models.fitting.clock import Clock
from mcmc_core.typed_models.fitting.labels import starts_given_discrete
from mcmc_core.typed_models.language import Posterior
from mcmc_core.typed_models.language.model import Variable
from mcmc_core.typed_models.language.simulate import draw_from, forwards
from mcmc_core.typed_models.language.structure import has_jumps, is_linear, why_impossible

MOST_MODES = 16
_NEGLIGIBLE = np.log(1000)  # the log ratio of the greatest mode's mass to that of one which is ignored
_CANDIDATES = 64
_STARTS, _STARTS_IF_LARGE = 8, 3
_LARGE = 300_000  # numbers computed for one gradient
_SCAN_WORK = 1e8  # numbers computed for the coarse scans through one mode, and again for the fine ones
_COARSE, _FINE = 200, 8000  # points along an axis
_PEAKS_TRIED = 5
_SWAPS_TRIED = 4000
_SMALL = 500_000  # parameters² × numbers computed for one gradient


def first_mode(posterior: Posterior, rng: np.random.Generator, clock: Clock) -> Approximation:
    return approximate(posterior.copy(), next(_starts(posterior, 1, rng, clock)), clock)


def find_modes(
    posterior: Posterior, rng: np.random.Generator, clock: Clock, also_from: Mapping[str, Array] | None = None
) -> list[Approximation]:
    """The modes that matter, the greatest first, in the coordinates of one copy of `posterior`.

    A linear model seldom has two, so it gets one start, unless `also_from` gives a second or a prior has
    heavy tails. The search ends once it has more than `MOST_MODES`.
    """
    has_heavy_prior = any(p.family and p.family.heavy_tailed and _is_real(p) for p in posterior.parameters)
    if is_linear(posterior.model) and also_from is None and not has_heavy_prior:
        return [first_mode(posterior, rng, clock)]
    first, *others = _from_several_starts(posterior, rng, clock, also_from)
    modes = [first]
    for other in others:
        if other.height > first.height - 30 - posterior.dim:
            start = first.posterior.coordinates_of(other.posterior.by_name(other.mode[None]))[0]
            modes += _new_mode(start, modes, clock)
    scanned: list[Approximation] = []
    while not _is_in_a_funnel(first) and (waiting := [m for m in _that_matter(modes) if m not in scanned]):
        scanned.append(waiting[0])
        peaks = (peak for peak in _peaks_along_axes(waiting[0], rng, clock) if _is_apart(peak, modes, clock))
        for peak in islice(peaks, _PEAKS_TRIED):
            modes += _new_mode(peak, modes, clock)
        for peak in _swapped(waiting[0], clock):
            modes += _new_mode(peak, modes, clock)
        if waiting[0] is _that_matter(modes)[0] and posterior.dim**2 * posterior.work <= _SMALL:
            for peak in _peaks_of_other_sign(waiting[0], rng, clock):
                modes += _new_mode(peak, modes, clock)
        if len(_that_matter(modes)) > MOST_MODES and _that_matter(modes)[0] in scanned:
            break
    return _that_matter(modes)


def _from_several_starts(
    posterior: Posterior, rng: np.random.Generator, clock: Clock, also_from: Mapping[str, Array] | None
) -> list[Approximation]:
    """The greatest first, each in coordinates of its own."""
    is_large, found = posterior.work > _LARGE or posterior.dim > 100, []
    for start in _starts(posterior, _STARTS_IF_LARGE if is_large else _STARTS, rng, clock):
        found.append(approximate(posterior.copy(), start, clock))
        if is_large and _is_in_a_funnel(found[0]):
            break
    # Where only a product or a square is seen, the mirror image of a mode is another.
    best = _ranked(found)[0]
    values = best.posterior.by_name(best.mode[None])
    mirrored = {p.name: values[p.name] * (-1 if _is_real(p) else 1) for p in posterior.parameters}
    given = islice(starts_given_discrete(best, rng, clock), _STARTS_IF_LARGE if is_large else None)
    for guess in filter(None, [mirrored, also_from, *given]):
        starts = _likeliest(posterior, posterior.coordinates_of(guess), 1)
        found += [approximate(posterior.copy(), start, clock) for start in starts]
    return _ranked(found)


def _new_mode(start: Array, modes: list[Approximation], clock: Clock) -> list[Approximation]:
    """The mode uphill from `start`, or nothing if it is among `modes`."""
    posterior = modes[0].posterior
    if not (np.isfinite(posterior.log_density(start[None])[0]) and _is_apart(start, modes, clock)):
        return []
    mode = fitted_to_edges(approximate(posterior, start, clock, retune=False), clock)
    return [mode] if _is_apart(mode.mode, modes, clock) else []


def _is_in_a_funnel(mode: Approximation) -> bool:
    """There the optimiser stalls wherever it is put, so every peak along an axis would pass for a mode."""
    return bool(mode.posterior.standardised) and not mode.is_smooth and not has_jumps(mode.posterior.model)


def prior_points(posterior: Posterior, n: int, rng: np.random.Generator) -> Array:
    """Coordinates drawn from the prior. They are NaN where it is flat."""

    def from_prior(_: Variable, family: Family, args: list[Array]) -> Any:
        return np.nan if family.is_flat else draw_from(rng, family, args)

    return posterior.coordinates_of(forwards(posterior.model, n, from_prior))


def _is_real(parameter: Variable) -> bool:
    return bool(parameter.family and parameter.family.support in ("real", "between"))


def _ranked(modes: list[Approximation]) -> list[Approximation]:
    """Far below the top, a great width is that of a plateau, where the normal approximation means nothing.

    But group effects can each gain a little height on a peak that is too narrow to hold any mass.
    """
    highest, effects = max(mode.height for mode in modes), modes[0].posterior.dim - modes[0].posterior.single
    return sorted(modes, key=lambda m: (m.height < highest - 5 - m.is_smooth * effects / 2, -m.log_mass))


def _that_matter(modes: list[Approximation]) -> list[Approximation]:
    first, *others = _ranked(modes)
    # A width that was not measured may be absurd, so it cannot be the standard for the rest.
    return [first] + [
        mode
        for mode in others
        if mode.log_mass > first.log_mass - _NEGLIGIBLE
        or (not first.is_smooth and mode.height > first.height - 5)
    ]


def _is_apart(point: Array, modes: list[Approximation], clock: Clock) -> bool:
    """Whether the density dips on the straight way from `point` to every one of the modes."""
    shares = np.concatenate([[0], 2.0 ** np.arange(-9, -3), np.linspace(1 / 8, 1, 15)])[:, None]
    for mode in modes:
        heights = clock.watching(mode.posterior.log_density)(point + shares * (mode.mode - point))
        if heights.min() > min(heights[0], heights[-1]) - 1 and heights[0] < mode.height + 1:
            return False
    return True


def _peaks_along_axes(mode: Approximation, rng: np.random.Generator, clock: Clock) -> Iterator[Array]:
    """Points where the density peaks again as one coordinate moves away from the mode, the highest first."""
    posterior = mode.posterior
    affordable = int(_SCAN_WORK // posterior.work)
    axes = range(posterior.dim if posterior.dim * _COARSE <= 4 * affordable else posterior.single)
    coarse = int(np.clip(affordable // max(len(axes), 1), 24, _COARSE))
    prior = prior_points(posterior, coarse, rng)
    found = {i: _peaks_along(mode, i, prior[:, i], clock) for i in axes}
    # Many peaks, as of an unknown period, mean that a narrow one may lie between the points.
    rough = [i for i in axes if len(found[i]) > 3]
    if rough and (fine := min(affordable // len(rough), _FINE, 2_000_000 // posterior.dim)) > coarse:
        prior = prior_points(posterior, fine, rng)
        found |= {i: _peaks_along(mode, i, prior[:, i], clock) for i in rough}
    peaks = [(height, place, i) for i in axes for height, place in found[i]]
    for _, place, axis in sorted(peaks, reverse=True)[:100]:
        yield np.where(np.arange(posterior.dim) == axis, place, mode.mode)


def _peaks_of_other_sign(mode: Approximation, rng: np.random.Generator, clock: Clock) -> Iterator[Array]:
    """Where one parameter changes its sign and another makes up for it, as a phase does for an amplitude."""
    posterior = mode.posterior
    for parameter in posterior.parameters:
        if parameter.size == 1 and _is_real(parameter):
            values = posterior.by_name(mode.mode[None])
            flipped = posterior.coordinates_of(values | {parameter.name: -values[parameter.name]})[0]
            if np.isfinite(flipped).all():
                peaks = islice(_peaks_along_axes(replace(mode, mode=flipped), rng, clock), _PEAKS_TRIED)
                yield from (x for x in peaks if posterior.log_density(x[None])[0] > mode.height - 30)


def _swapped(mode: Approximation, clock: Clock) -> list[Array]:
    """High points where up to three pairs of like parameters trade places, as two terms of a sum can.

    A weight that is paired with itself trades places with its complement.
    """
    posterior = mode.posterior
    supports = [p.family and p.family.support for p in posterior.parameters[: posterior.single]]
    pairs = [(i, i) for i, support in enumerate(supports) if support in ("unit", "between")]
    pairs += [(i, j) for i, j in combinations(range(len(supports)), 2) if supports[i] == supports[j]]
    sets = chain.from_iterable(combinations(pairs, count) for count in (1, 2, 3))
    points = [mode.mode]
    for swaps in islice(sets, min(_SWAPS_TRIED, int(_SCAN_WORK // posterior.work))):
        points.append(point := mode.mode.copy())
        for i, j in swaps:
            point[i], point[j] = (-point[i], -point[i]) if i == j else (point[j], point[i])
    heights = clock.watching(posterior.log_density)(np.array(points))
    return [points[i] for i in np.argsort(-heights)[:_PEAKS_TRIED] if i and heights[i] > mode.height - 30]


def _peaks_along(mode: Approximation, i: int, from_prior: Array, clock: Clock) -> list[tuple[float, float]]:
    """The height and place of each, among draws from the prior and points that spread out from the mode."""
    outwards = np.linalg.norm(mode.factor[i]) * np.sinh(np.linspace(-12, 12, min(len(from_prior), _COARSE)))
    places = np.unique(np.concatenate([from_prior, mode.mode[i] + np.append(outwards, 0)]))
    places = places[np.isfinite(places)]
    points = np.where(np.arange(len(mode.mode)) == i, places[:, None], mode.mode)
    parts = np.array_split(points, min(1 + len(points) * mode.posterior.work // 2_000_000, len(points)))
    heights = np.concatenate([clock.watching(mode.posterior.log_density)(part) for part in parts])
    is_peak = (heights[1:-1] > heights[:-2]) & (heights[1:-1] >= heights[2:]) & (places[1:-1] != mode.mode[i])
    return list(zip(heights[1:-1][is_peak].tolist(), places[1:-1][is_peak].tolist(), strict=True))


def _starts(posterior: Posterior, wanted: int, rng: np.random.Generator, clock: Clock) -> Iterator[Array]:
    """The centre of the prior if it is possible, and then the likeliest of some random points."""
    model = posterior.model
    typical = forwards(model, 1, lambda _, family, args: family.typical(*args))
    usual = np.vstack([posterior.coordinates_of(typical), np.zeros(posterior.dim)])
    found = _likeliest(posterior, usual, 1)
    yield from found
    for reach in (2.0, 5.0, 30.0, 1e3, 1e6):
        if len(found) >= wanted:
            return
        clock.tick()
        spread = rng.uniform(-reach, reach, (_CANDIDATES, posterior.dim))
        prior = prior_points(posterior, _CANDIDATES, rng)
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
