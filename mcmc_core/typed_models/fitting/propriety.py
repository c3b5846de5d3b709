"""Refusing a posterior that has no finite mass, from which no sampler can give an answer."""

import numpy as np

from mcmc_core.base import Array, Flags, InputError
from mcmc_core.inference.modes import Mode, find_mode, restricted
from mcmc_core.typed_models.fitting.approximation import Approximation, near_the_top
from mcmc_core.typed_models.fitting.clock import Clock
from mcmc_core.typed_models.fitting.coordinates import coordinates_where, flat_coordinates, listed

_RUN_AWAY = 200.0  # the log of a positive parameter, at a "mode" where only overflow ended the search
_MOST_TAILS = 50


def refuse_if_improper(approximation: Approximation, unseen: Flags, clock: Clock) -> None:
    """`unseen` are coordinates with flat priors that can move together with no effect on the likelihood."""
    posterior, flat = approximation.posterior, flat_coordinates(approximation.posterior)
    example = "normal(0, 10) or half_normal(10) in the data's units"
    if (which := unseen).any():
        cause = "the data " + ("cannot tell them apart" if which.sum() > 1 else "say nothing about it")
    elif (which := _never_falling(approximation, flat, clock) | _spreading(approximation, clock)).any():
        cause = (
            "the data fit about as well however far out the values go (too few rows or groups, perfect "
            "separation, or a df or phi that may be infinite)"
        )
    elif (which := _collapsed(approximation)).any():
        raise InputError(
            "The posterior is improper: the model fits the data exactly, so the density grows without limit "
            f"as {listed(posterior, which)} shrinks to 0. Check whether the observed column is constant or a "
            "copy of a predictor, or use a prior that avoids 0, such as a lognormal."
        )
    elif (which := _levelling_off(approximation, flat, clock)).any():
        cause = "far from its peak the likelihood does not fall to 0, or falls too slowly"
        example += ", or gamma(2, 0.1) for a df or phi"
    else:
        return
    raise InputError(
        f"The posterior is improper: the prior of {listed(posterior, which)} is flat, and {cause}. Use a "
        f"proper prior, such as {example}."
    )


def _never_falling(approximation: Approximation, flat: Flags, clock: Clock) -> Flags:
    """Flat coordinates that can go far out, the rest following, at almost no loss."""
    factor, result = approximation.factor, np.zeros_like(flat)
    if not flat.any():
        return result
    moves = (factor[flat] / np.linalg.norm(factor[flat], axis=1, keepdims=True)) @ factor.T
    # Under separation it is scaling all coefficients up together that never fits worse.
    outwards = 100 * approximation.mode * flat
    points = approximation.mode + np.vstack([30 * moves, -30 * moves, outwards])
    level = approximation.posterior.log_density(points) > approximation.height - 2
    if level[-1] and np.abs(approximation.whitened(points[-1])).max() > 10:
        return flat
    # At a kink, such as that of abs(), the curvature understates the width. So look much further out.
    for sign, is_level in zip((1, -1), level[:-1].reshape(2, -1), strict=True):
        for i, move in list(zip(np.flatnonzero(flat)[is_level], moves[is_level], strict=True))[:4]:
            result[i] |= (
                _profile(approximation, i, sign * 3000 * move, clock).height > approximation.height - 2
            )
    return result


def _spreading(approximation: Approximation, clock: Clock) -> Flags:
    """Scales with a flat prior whose marginal density, by Laplace's method, does not fall as they grow."""
    scales = _half_flat(approximation)
    if (result := scales & (approximation.mode > _RUN_AWAY)).any():
        return result
    scales &= np.linalg.norm(approximation.factor, axis=1) > 0.2
    for i in np.flatnonzero(scales)[: 4 if len(scales) <= 200 else 0]:
        axis = np.arange(len(scales)) == i
        near, far = (_profile(approximation, i, shift * axis, clock).log_mass for shift in (5.0, 8.0))
        result[i] = far > near - 0.5
    return result


def _levelling_off(approximation: Approximation, flat: Flags, clock: Clock) -> Flags:
    """Flat coordinates along which, very far from the peak, the density falls no faster than 1 / distance."""
    posterior, result = approximation.posterior, np.zeros_like(flat)
    is_log, widths = _half_flat(approximation), np.linalg.norm(approximation.factor, axis=1)
    beside = near_the_top(approximation, np.full((1, posterior.dim), 0.3))  # the mode may lie on a ridge
    for i in np.flatnonzero(flat)[:_MOST_TAILS]:
        clock.tick()
        moves = np.array([40.0, 80.0]) if is_log[i] else widths[i] * np.array([1e6, 1e8, -1e6, -1e8])
        heights = posterior.log_density(beside + np.outer(moves, np.arange(posterior.dim) == i))
        # The mass for each step in the log of the distance, which a log coordinate's Jacobian gives already.
        near, far = (heights + (0 if is_log[i] else np.log(np.abs(moves)))).reshape(-1, 2).T
        result[i] = np.any(np.isfinite(far) & (far > near - 0.1))
    return result


def _collapsed(approximation: Approximation) -> Flags:
    """The parameters of a scale that the search for the mode drove down to the data's rounding error."""
    posterior, model = approximation.posterior, approximation.posterior.model
    names: set[str] = set()
    for line in (line for line in model.observations if line.family.has_location_and_scale):
        data, scale = (
            posterior.evaluator.value(node, np.arange(line.size)) for node in (line.left, line.args[-1])
        )
        size = 1.0 if line.family.exp_of else np.abs(data.array).max() or 1.0
        at_mode = posterior.program([scale], [scale.width])(posterior.inputs(approximation.mode[None]))
        if at_mode.min() < 1e-12 * size:
            names |= model.needs[line.args[-1]].parameters
    return coordinates_where(posterior, lambda p: p.name in names)


def _half_flat(approximation: Approximation) -> Flags:
    posterior = approximation.posterior
    return flat_coordinates(posterior) & coordinates_where(
        posterior, lambda p: p.family and p.family.support != "real"
    )


def _profile(approximation: Approximation, i: int, move: Array, clock: Clock) -> Mode:
    """The mode of the other coordinates, after a move that coordinate i is held at."""
    point, others = approximation.mode + move, np.arange(len(move)) != i
    function = restricted(clock.watching(approximation.posterior.for_search), point, others)
    return find_mode(function, point[others], np.diag(approximation.factor.diagonal()[others]), rounds=8)
