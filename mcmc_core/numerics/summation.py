"""The exact answer for a density in one or two variables, of which one or both are whole numbers."""

from collections.abc import Callable

import numpy as np

from mcmc_core.base import Array, InputError, Target
from mcmc_core.numerics.adaptive import LOG_ZERO
from mcmc_core.numerics.divergence import DOUBT
from mcmc_core.numerics.quadrature import (
    Landmarks,
    NoMassError,
    Quadrature,
    Tabulated,
    check_slices,
    endless,
    slices,
    tabulate,
    with_start,
)
from mcmc_core.numerics.whole_numbers import WholeNumbers, add_up, first_look

_MOST_ON_A_LINE, _MOST_IN_A_PLANE = 20_000, 600  # terms along each variable


def summed(log_f: Callable[[Array], Array], bounds: Array, landmarks: Array, name: str) -> WholeNumbers:
    """The distribution on the whole numbers whose mass is proportional to exp(log_f)."""
    found = add_up(log_f, first_look(bounds, landmarks, each_decade=200), budget=_MOST_ON_A_LINE)
    _check_sum(found, name)
    return found


def summed_truth(target: Target, landmarks: Landmarks) -> Quadrature:
    landmarks = with_start(target, landmarks)
    if target.dim == 1:
        places = landmarks(0, np.full((1, 1), np.nan))[0]
        found = summed(lambda k: target.log_density(k[:, None]), target.box[0], places, target.names[0])
        return Quadrature.of_a_line(found, lambda: (found.values[:, None], found.weights))
    return _both_whole(target, landmarks) if all(target.whole) else _one_whole(target, landmarks)


def _both_whole(target: Target, landmarks: Landmarks) -> Quadrature:
    """Each variable's marginal sums over the other's values, so they are refined in turn."""
    values = [_first_look(target, i, landmarks) for i in (0, 1)]
    marginals: dict[int, WholeNumbers] = {}
    for i in (0, 1, 0, 1):
        other = marginals[1 - i].values_that_count if marginals else values[1 - i]
        marginals[i] = add_up(_summed_over(target, 1 - i, other), values[i], budget=_MOST_IN_A_PLANE)
        _check_sum(marginals[i], target.names[i])
    first, second = (_in_a_plane(marginals[i], target.names[i]) for i in (0, 1))
    rows, columns = first.values_that_count, second.values_that_count
    points = _pairs(0, rows, columns)
    log_density = target.log_density(points)
    weights = np.exp(log_density - log_density.max())
    through = weights.reshape(len(rows), -1).cumsum(axis=1)
    # Rows are laid end to end, so that one search serves them all.
    levels = through / np.maximum(through[:, -1:], 1e-300) + 2 * np.arange(len(rows))[:, None]

    def from_uniforms(u: Array) -> Array:
        row = np.searchsorted(rows[:-1], first.ppf(u[:, 0]))
        return points[np.searchsorted(levels.ravel(), 2 * row + np.clip(u[:, 1], 1e-12, 1))]

    return _of_a_plane((first, second), from_uniforms, points, weights / weights.sum())


def _one_whole(target: Target, landmarks: Landmarks) -> Quadrature:
    """Integrate along the continuous variable at each value of the whole one."""
    i = list(target.whole).index(True)
    values = _first_look(target, i, landmarks)
    whole = add_up(lambda k: slices(target, landmarks, i, k).log_areas, values, budget=_MOST_IN_A_PLANE)
    _check_sum(whole, target.names[i])
    rows = _in_a_plane(whole, target.names[i]).values_that_count
    across, chances = slices(target, landmarks, i, rows), whole.pdf(rows)
    check_slices(across, chances, target.names[1 - i])
    medians = across.quantiles(np.array(0.5), np.argsort(-chances)[:20])
    continuous = tabulate(
        _summed_over(target, i, rows),
        bounds=target.box[1 - i],
        landmarks=np.r_[landmarks(1 - i, np.full((1, 2), np.nan))[0], medians],
        name=target.names[1 - i],
        tolerance=1e-7,
        budget=700,
        nested=True,
    )
    order = [i, 1 - i]

    def from_uniforms(u: Array) -> Array:
        row = np.searchsorted(rows[:-1], whole.ppf(u[:, 0]))
        return np.column_stack([rows[row], across.quantiles(u[:, 1], row)])[:, order]

    points = np.column_stack([rows[across.row].repeat(5), across.x.ravel()])[:, order]
    weights = (chances[across.row, None] * across.weights).ravel()
    return _of_a_plane((continuous, whole) if i else (whole, continuous), from_uniforms, points, weights)


def _of_a_plane(
    marginals: tuple[WholeNumbers | Tabulated, WholeNumbers | Tabulated],
    from_uniforms: Callable[[Array], Array],
    points: Array,
    weights: Array,
) -> Quadrature:
    has_variances = all(marginal.sd is not None for marginal in marginals)
    covariance = np.cov(points.T, aweights=weights, bias=True) if has_variances else None
    log_area = next(each.log_area for each in marginals if isinstance(each, WholeNumbers))
    return Quadrature.of(marginals, covariance, log_area, from_uniforms, lambda: (points, weights))


def _first_look(target: Target, i: int, landmarks: Landmarks) -> Array:
    return first_look(target.box[i], landmarks(i, np.full((1, 2), np.nan))[0], each_decade=10)


def _pairs(i: int, values: Array, others: Array) -> Array:
    """Points with variable i at each of `values` in turn, and the other variable at each of `others`."""
    return np.column_stack([values.repeat(len(others)), np.tile(others, len(values))])[:, [i, 1 - i]]


def _summed_over(target: Target, i: int, values: Array) -> Callable[[Array], Array]:
    """The log marginal of the other variable."""

    def log_f(at: Array) -> Array:
        terms = np.maximum(target.log_density(_pairs(i, values, at)), LOG_ZERO).reshape(len(values), -1)
        peaks = terms.max(axis=0)
        return np.asarray(peaks + np.log(np.exp(terms - peaks).sum(axis=0)))

    return log_f


def _check_sum(found: WholeNumbers, name: str) -> None:
    if found.log_area <= LOG_ZERO:
        raise NoMassError
    if not found.converges(0):
        raise endless(name, "+∞" if found.cdf(np.zeros(1))[0] < 0.9 else "−∞")


def _in_a_plane(found: WholeNumbers, name: str) -> WholeNumbers:
    """Between values that were skipped, a ridge could pass unseen. So they must hold next to nothing."""
    squares = found.weights * (1 + (found.values - found.ppf(np.array(0.5))) ** 2)
    if squares[found.spans > 1].sum() > DOUBT / 100 * squares.sum():
        raise InputError(
            f"Beside a second variable, {name} can be summed over about a thousand whole numbers, and it "
            f"spreads over more. Set bounds on {name}."
        )
    return found
