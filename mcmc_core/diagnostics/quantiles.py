"""Normal and beta quantiles in numpy, because importing scipy costs more than a whole fit."""

import math
from functools import cache

import numpy as np

from mcmc_core.base import Array

# Wichura (1988), algorithm AS 241: numerators and denominators, highest power first.
# fmt: off
_CENTRE = (
    (2509.0809287301226727, 33430.575583588128105, 67265.770927008700853, 45921.953931549871457,
     13731.693765509461125, 1971.5909503065514427, 133.14166789178437745, 3.387132872796366608),
    (5226.495278852854561, 28729.085735721942674, 39307.89580009271061, 21213.794301586595867,
     5394.1960214247511077, 687.1870074920579083, 42.313330701600911252, 1.0),
)
_TAIL = (
    (7.7454501427834140764e-4, 0.0227238449892691845833, 0.24178072517745061177, 1.27045825245236838258,
     3.64784832476320460504, 5.7694972214606914055, 4.6303378461565452959, 1.42343711074968357734),
    (1.05075007164441684324e-9, 5.475938084995344946e-4, 0.0151986665636164571966, 0.14810397642748007459,
     0.68976733498510000455, 1.6763848301838038494, 2.05319162663775882187, 1.0),
)
# fmt: on


def lower_normal_quantiles(p: Array) -> Array:
    """Φ⁻¹(p) to full precision, for ascending p from 1e-11 to 1/2."""
    edge = np.searchsorted(p, 0.075)
    offset = p[edge:] - 0.5
    tail = -_rational(_TAIL, np.sqrt(-np.log(p[:edge])) - 1.6)
    return np.concatenate([tail, offset * _rational(_CENTRE, 0.180625 - offset**2)])


def _rational(coefficients: tuple[tuple[float, ...], ...], x: Array) -> Array:
    values = np.zeros((2, len(x)))
    for pair in np.array(coefficients).T[:, :, None]:
        values *= x
        values += pair
    ratio: Array = values[0] / values[1]
    return ratio


def beta_quantiles(p: Array, a: float, b: float) -> Array:
    """Central quantiles of Beta(a, b) with a, b ≥ 1.

    On the logit scale the density is a smooth hump, so quadrature gives its CDF, and Newton's
    method from the mode closes in from one side.
    """
    nodes, weights = _gauss_legendre()
    mode, centre = math.log(a / b), a / (a + b)

    def density(offset: Array) -> Array:
        height: Array = np.exp(a * offset - (a + b) * np.log1p(centre * np.expm1(offset)))
        return height

    def mass_from_mode(offset: Array) -> Array:
        return offset * (density(np.outer(offset, nodes)) @ weights)

    below, above = mass_from_mode(np.array([-30.0, 30.0]) * math.sqrt(1 / a + 1 / b))
    wanted, offset = below + p * (above - below), np.zeros_like(p)
    for _ in range(7):
        offset += (wanted - mass_from_mode(offset)) / density(offset)
    return np.asarray(1 / (1 + np.exp(-mode - offset)))


@cache
def _gauss_legendre() -> tuple[Array, Array]:
    """Nodes and weights on (0, 1)."""
    nodes, weights = np.polynomial.legendre.leggauss(96)
    return (nodes + 1) / 2, weights / 2
