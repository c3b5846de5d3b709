"""The mean of a distribution at given arguments. A truncated one has no formula, so it is integrated."""

from collections.abc import Sequence

import numpy as np

from mcmc_core.base import Array
from mcmc_core.expressions.distributions import SUPPORTS, Family

_PILOT = 12  # draws that find the bulk
_NODES = 48
_REACH = 4.0  # asinh of the distance that is covered, in widths of the bulk
_MOST_COUNTS = 300


def mean_of(family: Family, args: Sequence[Array], rng: np.random.Generator) -> Array:
    """The arguments are `(draw, row)`. NaN where a tail may be too heavy for a mean."""
    if family.mean:
        return np.asarray(family.mean(*args), dtype=float)
    assert family.draw
    support, (lows, highs) = SUPPORTS[family.support], family.ends(args)
    low, high = (
        np.max(np.broadcast_arrays(support.low, *lows), 0),
        np.min(np.broadcast_arrays(support.high, *highs), 0),
    )
    pilot = family.draw(rng, *(np.tile(arg, (_PILOT, 1)) for arg in args)).reshape(_PILOT, *args[0].shape)
    centre, width = np.median(pilot, axis=0), np.ptp(pilot, axis=0)
    if family.is_discrete and (count := int(10 * np.nanmax(width)) + 20) < _MOST_COUNTS:
        first = np.maximum(np.ceil(low), np.round(centre) - count // 2)
        points = ((np.minimum(first + k, high), first + k <= high) for k in range(count))
    else:
        half = 0.5 * family.is_discrete  # so many counts are as good as continuous
        ends = low - half, high + half
        start, end = (np.arcsinh((limit - centre) / width).clip(-_REACH, _REACH) for limit in ends)
        nodes, weights = np.polynomial.legendre.leggauss(_NODES)
        steps = (start + (end - start) * (node + 1) / 2 for node in nodes)
        points = ((centre + width * np.sinh(t), w * np.cosh(t)) for t, w in zip(steps, weights, strict=True))
    mass = moment = np.zeros(centre.shape)
    for x, weight in points:
        share = weight * np.exp(family.logpdf(x, *args))
        mass, moment = mass + share, moment + share * x
    return np.where(family.heavy_tailed & np.isinf(high - low), np.nan, moment / mass)
