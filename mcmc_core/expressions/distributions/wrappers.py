"""Truncation and censoring, which make a new distribution from any row that has `log_tails`."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from mcmc_core.base import Array
from mcmc_core.expressions.distributions.rows import Family, Shapes
from mcmc_core.expressions.distributions.supports import SUPPORTS
from mcmc_core.expressions.distributions.tails import Tails
from mcmc_core.expressions.graph import (
    Value,
    apply,
    floored,
    gated_product,
    log,
    log1m_exp,
    square,
    unfloored,
    value,
)

_REJECTION_ROUNDS = 30
_ASINH_OF_LARGEST = 700.0


def _tails(base: Family, x: Value, args: Sequence[Value]) -> Tails:
    """At an x that may lie outside the support."""
    assert base.log_tails
    _, low, high, _ = SUPPORTS[base.support]
    if base.is_discrete:
        below, above = base.log_tails(apply("max", apply("floor", x), low), *args)
        is_inside = apply("<=", low, x)
        return below + log(is_inside), gated_product(is_inside, above)
    if low == 0:  # at an end of the support itself, a slope may be undefined
        x = apply("max", x, 1e-100)
    return base.log_tails(apply("min", x, 1 - 1e-16) if high == 1 else x, *args)


def _before(base: Family, x: Value) -> Value:
    """X ≥ x means the same as X > this."""
    return apply("ceil", x) - 1 if base.is_discrete else x


def _log_chance(base: Family, lower: Value, upper: Value, args: Sequence[Value]) -> Value:
    """Of lower < X ≤ upper. As F(upper)·S(lower) − F(lower)·S(upper), it is precise in both tails."""
    _, low, high, _ = SUPPORTS[base.support]
    cuts_below = not (lower.known and np.all(lower.array <= low - base.is_discrete))
    cuts_above = not (upper.known and np.all(upper.array >= high))
    at_lower = _tails(base, lower, args) if cuts_below else None
    at_upper = _tails(base, upper, args) if cuts_above else None
    most = (at_upper[0] if at_upper else value(0.0)) + (at_lower[1] if at_lower else value(0.0))
    return most + log1m_exp(at_lower[0] + at_upper[1] - most) if at_lower and at_upper else most


def _laplace(*args: Value) -> tuple[Value, Value]:
    """The mode and sd of a truncated normal on its unbounded scale, the log of its distance from a limit."""
    *_, location, scale, lower, upper = args
    sides = [(sign, limit) for sign, limit in ((1, lower), (-1, upper)) if limit.number != -sign * np.inf]
    mode, variance = value(0.0), value(0.0)
    for sign, limit in sides:
        half = sign * (location - limit) / (2 * scale)
        distance = half + apply("sqrt", square(half) + 1)  # in units of the scale
        mode, variance = mode + sign * log(scale * distance), variance + 1 / (1 + square(distance))
    if not sides:
        return location, scale
    return -mode if sides[0][0] == -1 else mode, apply("sqrt", variance)


def truncated(base: Family) -> Family:
    """The limits themselves are possible values."""

    def log_mass(*args: Value) -> Value:
        return _log_chance(base, _before(base, args[-2]), args[-1], args[:-2])

    def log_tails(x: Value, *args: Value) -> Tails:
        *own, lower, upper = args
        below = _log_chance(base, _before(base, lower), apply("min", x, upper), own)
        above = _log_chance(base, apply("max", x, _before(base, lower)), upper, own)
        return below - log_mass(*args), above - log_mass(*args)

    def quantile(share: Any, *args: Any) -> Array:
        """By bisection, on a scale that spans every float."""
        share, *each = np.broadcast_arrays(share, *args)
        ends = (
            np.maximum(each[-2], SUPPORTS[base.support].low),
            np.minimum(each[-1], SUPPORTS[base.support].high),
        )
        low, high = (np.arcsinh(end).clip(-_ASINH_OF_LARGEST, _ASINH_OF_LARGEST) for end in ends)
        for _ in range(64):
            middle = (low + high) / 2
            is_past = result.cdf(np.sinh(middle), *args) >= share
            low, high = np.where(is_past, low, middle), np.where(is_past, middle, high)
        found = np.where(ends[0] <= ends[1], np.sinh(high), np.nan)
        return np.asarray(np.round(found) if base.is_discrete else found, dtype=float)

    def draw(rng: np.random.Generator, *args: Any) -> Array:
        assert base.draw
        drawn, left = np.empty(args[0].shape), np.ones(args[0].shape, dtype=bool)
        for _ in range(_REJECTION_ROUNDS):
            drawn[left] = base.draw(rng, *(arg[left] for arg in args[:-2]))
            if not (left := ~((args[-2] <= drawn) & (drawn <= args[-1]))).any():
                return drawn
        drawn[left] = quantile(rng.random(left.sum()), *(arg[left] for arg in args))
        return drawn

    result = Family(
        f"truncated {base.name}",
        lambda x, *args: base.log_density(x, *args[:-2]) - log_mass(*args),
        base.support,
        {**base.arguments, "lower": "limit", "upper": "limit"},
        log_tails=log_tails,
        draw=draw,
        r=[],
        stan=None,
        pymc=None,
        typical=partial(quantile, 0.5),
        heavy_tailed=base.heavy_tailed,
        shapes=Shapes(len(base.arguments), _laplace)
        if base.has_location_and_scale and not base.exp_of
        else None,
        wrapper="truncated",
        base=base,
    )
    return result


def _censored(side: str, base: Family) -> Family:
    """Where its condition holds, x is only a bound on the value. Its draws are of the value itself."""
    whole = base.base if base.is_censored else base  # a line may be censored on both sides
    assert whole
    assert base.draw
    base_draw, base_mean, count = base.draw, base.mean, len(whole.arguments)

    def log_density(x: Value, *args: Value) -> Value:
        own, is_bound = args[:count], args[-1]
        if side == "right":
            tail = _log_chance(whole, _before(whole, x), value(np.inf), own)
        else:
            tail = _log_chance(whole, value(-np.inf), x, own)
        return unfloored(is_bound * floored(tail) + (1 - is_bound) * floored(base.log_density(x, *args[:-1])))

    return Family(
        f"{side}-censored {base.name}",
        log_density,
        base.support,
        {**base.arguments, "condition" + "2" * base.is_censored: "flag"},
        draw=lambda rng, *args: base_draw(rng, *args[:-1]),
        mean=(lambda *args: base_mean(*args[:-1])) if base_mean else None,
        r=[],
        stan=None,
        pymc=None,
        heavy_tailed=base.heavy_tailed,
        wrapper=f"{side}_censored",
        base=base,
    )


WRAPPERS: dict[str, Callable[[Family], Family]] = {
    "truncated": truncated,
    "right_censored": partial(_censored, "right"),
    "left_censored": partial(_censored, "left"),
}
