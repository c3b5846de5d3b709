"""What quadrature cannot see: a pole where the density is otherwise tiny, and a tail lost to rounding.

Both are sought in the formula itself, along a line through the mass in the direction of each variable.
"""

import numpy as np

from mcmc_core.base import Array, Flags, InputError
from mcmc_core.formulas.compiled import Compiled
from mcmc_core.formulas.crossings import along, crossings, possible_poles
from mcmc_core.formulas.lowering import at_points
from mcmc_core.numerics.divergence import DOUBT, REACH, endless_poles
from mcmc_core.numerics.quadrature import Quadrature, too_steep, without_moment

_POINTS_A_DECADE = 100


def checked_far_out(density: Compiled, truth: Quadrature, box: Array) -> Quadrature:
    """Refuses a density whose area is in doubt, and leaves out a mean or sd that is."""
    # A random point, because a line through a round one may meet a lone pole that does no harm.
    through = truth.draw(np.random.default_rng(0), 1)[0]
    for i, name in enumerate(density.names):
        if density.whole[i]:
            continue
        _check_poles(density, i, through, box[i])
        low, high = truth.marginals[i].ppf(np.array([0.25, 0.75]))
        for side in np.sign(box[i][np.isinf(box[i])]):
            order, end = _first_lost_moment(density, i, through, side * max(high - low, 1e-100))
            reason = f"the formula is lost to rounding near {name} = {end:.3g}, where its tail still counts"
            if order == 0:
                raise InputError(
                    f"The area cannot be found: {reason}. Write it without huge or nearly equal parts "
                    f"that cancel, or set bounds on {name}."
                )
            if order:
                truth = without_moment(truth, i, order, name, reason)
    return truth


def _check_poles(density: Compiled, i: int, through: Array, bounds: Array) -> None:
    places = possible_poles(density.value, i, through)
    places = places[(places > bounds[0]) & (places < bounds[1])]
    poles = endless_poles(lambda x: density.log(along(i, through, x)), places, size_of_zero=1e-50)
    if len(poles):
        raise too_steep(density.names[i], poles[np.abs(poles).argmin()])


def _first_lost_moment(density: Compiled, i: int, through: Array, width: float) -> tuple[int | None, float]:
    """The lowest moment (0 is the area) that is cut short on the side of `width`'s sign, and where.

    1 − exp(−1/x²) rounds to 0 past x = 1e8. With its heavy tail cut off, it would seem to have a mean.
    """
    decades = np.arange(np.log10(abs(width)) - 1, np.log10(REACH), 1 / _POINTS_A_DECADE)
    points = along(i, through, through[i] + np.sign(width) * 10**decades)
    log = density.log(points)
    noisy = _is_noise(density, points) & (log > log.max() - 300)
    candidates = np.flatnonzero(noisy if noisy.any() else log > -np.inf)
    if not len(candidates) or 10 ** decades[candidates[-1]] > REACH / 1e5:
        return None, np.nan
    last, end = candidates[-1], points[candidates[-1], i]
    if not noisy.any():
        marks = np.r_[density.landmarks(i, through[None])[0], crossings(density.value, i, through)]
        # A condition may end the density. Without one, a tail that stops after a long fall has overflowed.
        if log[last] > log.max() - 9 or np.any(np.sign(width) * (marks - end) >= 0):
            return None, np.nan
    decade_before = np.abs(decades[last] - 1.2 - decades) < 0.2
    for order in range(3):
        shares = log + (order + 1) * np.log(10) * decades  # the log of each decade's part of the moment
        # However faint it is, a tail that has not begun to converge may have no limit.
        is_level = -np.inf < shares[decade_before].max(initial=-np.inf) < shares[last] + 1.2
        if is_level or shares[last] > shares.max() + np.log(DOUBT):
            return order, end
    return None, np.nan


def _is_noise(density: Compiled, points: Array) -> Flags:
    """Where errors in the 14th digit of each step change the density by a tenth."""
    rng = np.random.default_rng(0)

    def with_errors(exact: Array) -> Array:
        is_rounded = np.any(exact % 1)  # a staircase, such as floor(x), is not
        return exact * (1 + 1e-14 * is_rounded * rng.standard_normal(len(points)))

    perturbed, _ = at_points(density.program.altered(with_errors), points)
    with np.errstate(invalid="ignore"):
        return np.asarray(np.abs(perturbed - density.log(points)) > 0.1)
