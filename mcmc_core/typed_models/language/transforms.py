"""From unconstrained coordinates u to a parameter x, with the log Jacobian that the change needs."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mcmc_core.base import Array
from mcmc_core.expressions.distributions import Family
from mcmc_core.expressions.graph import Value, apply, log, log1m, square, value


def constrain(family: Family, u: Value, args: Sequence[Value]) -> tuple[Value, Value]:
    """x, and log |dx/du|."""
    if family.support == "real":
        return u, value(0.0)
    if family.support in ("positive", "nonnegative"):
        return apply("exp", u), u
    low, high = args if family.support == "between" else (value(0.0), value(1.0))
    share = apply("inv_logit", u)
    return low + (high - low) * share, log(high - low) + log(share) + log1m(share)


def unconstrain(family: Family, x: Array, args: Sequence[Any]) -> Array:
    if family.support == "real":
        return x
    if family.support in ("positive", "nonnegative"):
        return np.log(x)
    low, high = args if family.support == "between" else (0.0, 1.0)
    return np.asarray(np.log(x - low) - np.log(high - x))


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
