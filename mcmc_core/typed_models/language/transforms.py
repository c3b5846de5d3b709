"""From unconstrained coordinates u to a parameter x, with the log Jacobian that the change needs."""

import math
from collections.abc import Sequence
from functools import partial, reduce
from typing import Any

import numpy as np

from mcmc_core.base import Array
from mcmc_core.expressions.distributions import SUPPORTS, Family
from mcmc_core.expressions.graph import Value, apply, log, log1m, softplus, square, value

Constraints = tuple[Sequence[Any], Sequence[Any]]  # what x must stay above, and below


def limits(
    family: Family, args: Sequence[Any], constraints: Constraints = ((), ())
) -> tuple[Value | None, Value | None]:
    """The tightest lower and upper limit. None where there is none."""
    support, (lows, highs) = SUPPORTS[family.support], family.ends(args)

    def tightest(op: str, ends: Sequence[Any], none: float) -> Value | None:
        given = [end for end in map(value, ends) if end.number != none]
        return reduce(partial(apply, op), given) if given else None

    return (
        tightest("max", [support.low, *lows, *constraints[0]], -math.inf),
        tightest("min", [support.high, *highs, *constraints[1]], math.inf),
    )


def constrain(
    family: Family,
    u: Value,
    args: Sequence[Value],
    constraints: Constraints = ((), ()),
    unit: float | None = None,
) -> tuple[Value, Value]:
    """x, and log |dx/du|. With a `unit`, x is linear in u once it is a few units from a single limit."""
    low, high = limits(family, args, constraints)
    if low and high:
        share = apply("inv_logit", u)
        return low + (high - low) * share, log(high - low) + log(share) + log1m(share)
    distance, log_slope = apply("exp", u), u
    if unit:
        distance, log_slope = unit * apply("log_add_exp", u, 0.0), math.log(unit) - softplus(-u)
    if high:
        return high - distance, log_slope
    return (low + distance, log_slope) if low else (u, value(0.0))


def unconstrain(
    family: Family,
    x: Array,
    args: Sequence[Any],
    constraints: Constraints = ((), ()),
    unit: float | None = None,
) -> Array:
    low, high = limits(family, args, constraints)
    if low and high:
        return np.asarray(np.log(x - low.array) - np.log(high.array - x))
    if not (limit := low or high):
        return x
    distance = x - limit.array if low else limit.array - x
    return np.asarray(distance / unit + np.log(-np.expm1(-distance / unit)) if unit else np.log(distance))


def spread_arguments(family: Family) -> slice | None:
    """The arguments that set the width of the unconstrained parameter. An unknown one makes a funnel."""
    if family.has_location_and_scale:
        return slice(-1, None)
    return slice(family.shapes.number) if family.shapes else None


def location_and_scale(family: Family, args: Sequence[Value]) -> tuple[Value, Value]:
    """Of the unconstrained parameter, or of its Laplace approximation."""
    return family.shapes.laplace(*args) if family.shapes else (args[-2], args[-1])


def standardised(
    u: Value, location: Value, scale: Value, information: Value, estimate: Value
) -> tuple[Value, Value]:
    """z = (x − location) / scale for a hierarchical parameter x, and log |dz/du|.

    Suppose that the data say x ≈ `estimate`, with precision `information`. Given its location and scale,
    x is then nearly normal, and u is its distance from that normal's mean, in standard deviations. With no
    information this is the non-centred form, z = u. With much, it is the centred form. So neither form's
    funnel appears, and any values of the two settings leave the posterior exact (compare Kleppe 2019).
    """
    narrowing = apply("sqrt", 1 + information * square(scale))
    pull = scale * information * (estimate - location)
    return (u + pull / narrowing) / narrowing, -log(narrowing)
