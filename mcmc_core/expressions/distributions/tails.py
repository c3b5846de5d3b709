"""Pieces of the rows' `log_tails`. Each gives log P(X ≤ x) and log P(X > x), precise far into either."""

from collections.abc import Callable

from mcmc_core.expressions.graph import Value, apply, log1m_exp

Tails = tuple[Value, Value]


def mirrored(log_cdf: Callable[[Value], Value], z: Value) -> Tails:
    """Of a distribution that is symmetric about z = 0."""
    return log_cdf(z), log_cdf(-z)


def by_side(z: Value, smaller: Value) -> Tails:
    """The same, from the tail that lies beyond z."""
    is_left, larger = apply("<", z, 0.0), log1m_exp(smaller)
    return is_left * smaller + (1 - is_left) * larger, is_left * larger + (1 - is_left) * smaller


def from_above(above: Value) -> Tails:
    return log1m_exp(apply("min", above, -1e-300)), above


def gamma_tails(shape: Value, x: Value) -> Tails:
    return apply("log_gamma_below", shape, x), apply("log_gamma_above", shape, x)


def beta_tails(a: Value, b: Value, x: Value) -> Tails:
    return apply("log_beta_below", a, b, x), apply("log_beta_below", b, a, 1 - x)
