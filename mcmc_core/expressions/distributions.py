"""The distributions that a model may name, with Stan's names and arguments.

Each is a function that gives its normalised log density, and a way to draw from it.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from mcmc_core.expressions.graph import Value, apply, log, log1m, softplus, square, value

# What a value may be. "between" means between the distribution's own two arguments.
Support = Literal["real", "positive", "nonnegative", "unit", "probability", "between", "count"]
LogDensity = Callable[..., Value]

_LOG_2, _LOG_PI = math.log(2), math.log(math.pi)


@dataclass(frozen=True)
class Family:
    """`typical` gives a central value from the arguments, where the search for the mode begins."""

    name: str
    support: Support
    arguments: dict[str, Support]
    log_density: LogDensity
    draw: Callable[..., Any] | None  # (rng, *arguments), which have the shape of the result
    typical: Callable[..., Any]

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(self.arguments)})"

    @property
    def has_location_and_scale(self) -> bool:
        """Then they are its last two arguments. The lognormal has them on the log scale."""
        return list(self.arguments.values())[-2:] == ["real", "positive"]

    @property
    def is_flat(self) -> bool:
        return self.draw is None


FAMILIES: dict[str, Family] = {}


def _family(
    support: Support,
    draw: Callable[..., Any] | None,
    typical: Callable[..., Any] = lambda *_: 1.0,
    **arguments: Support,
) -> Callable[[LogDensity], LogDensity]:
    def register(log_density: LogDensity) -> LogDensity:
        name = log_density.__name__
        FAMILIES[name] = Family(name, support, arguments, log_density, draw, typical)
        return log_density

    return register


def _log_gamma(x: Value) -> Value:
    return apply("log_gamma", x)


def _log_rising(a: Value, k: Value) -> Value:
    return apply("log_rising", a, k)


def _log_beta(a: Value, b: Value) -> Value:
    return _log_gamma(a) + _log_gamma(b) - _log_gamma(a + b)


def _log_choose(n: Value, k: Value) -> Value:
    return _log_gamma(n + 1) - _log_gamma(k + 1) - _log_gamma(n - k + 1)


def _times_log(k: Value, x: Value, logarithm: Callable[[Value], Value] = log) -> Value:
    """k·log(x), or k·log(1 − x). It is 0 where k is, even if the logarithm is −inf."""
    result = logarithm(x)
    if k.known and np.any(k.array == 0) and result.op in ("log", "log1p", "constant"):
        result = logarithm(x + (k.array == 0) * (1e-300 if logarithm is log else -2e-16))
    return k * result


def _second_last(*arguments: Any) -> Any:
    return arguments[-2]


def _last(*arguments: Any) -> Any:
    return arguments[-1]


@_family("real", lambda rng, mean, sd: rng.normal(mean, sd), _second_last, mean="real", sd="positive")
def normal(x: Value, mean: Value, sd: Value) -> Value:
    return -0.5 * square((x - mean) / sd) - log(sd) - 0.5 * (_LOG_2 + _LOG_PI)


@_family(
    "real",
    lambda rng, df, location, scale: location + scale * rng.standard_t(df),
    _second_last,
    df="positive",
    location="real",
    scale="positive",
)
def student_t(x: Value, df: Value, location: Value, scale: Value) -> Value:
    constant = _log_rising(df / 2, value(0.5)) - 0.5 * (log(df) + _LOG_PI)
    return constant - log(scale) - (df + 1) / 2 * apply("log1p", square((x - location) / scale) / df)


@_family(
    "real",
    lambda rng, location, scale: location + scale * rng.standard_cauchy(scale.shape),
    _second_last,
    location="real",
    scale="positive",
)
def cauchy(x: Value, location: Value, scale: Value) -> Value:
    return -apply("log1p", square((x - location) / scale)) - log(scale) - _LOG_PI


@_family("real", lambda rng, *both: rng.laplace(*both), _second_last, location="real", scale="positive")
def laplace(x: Value, location: Value, scale: Value) -> Value:
    return -apply("abs", (x - location) / scale) - log(scale) - _LOG_2


@_family("real", lambda rng, *both: rng.logistic(*both), _second_last, location="real", scale="positive")
def logistic(x: Value, location: Value, scale: Value) -> Value:
    z = (x - location) / scale
    return z - 2 * softplus(z) - log(scale)


@_family("real", None, lambda: 0.0)
def flat(x: Value) -> Value:
    return value(0.0)


@_family("nonnegative", lambda rng, sd: abs(rng.normal(0, sd)), _last, sd="positive")
def half_normal(x: Value, sd: Value) -> Value:
    return normal(x, value(0.0), sd) + _LOG_2


@_family("nonnegative", lambda rng, s: abs(s * rng.standard_cauchy(s.shape)), _last, scale="positive")
def half_cauchy(x: Value, scale: Value) -> Value:
    return cauchy(x, value(0.0), scale) + _LOG_2


@_family(
    "nonnegative", lambda rng, df, s: abs(s * rng.standard_t(df)), _last, df="positive", scale="positive"
)
def half_student_t(x: Value, df: Value, scale: Value) -> Value:
    return student_t(x, df, value(0.0), scale) + _LOG_2


@_family("nonnegative", None)
def half_flat(x: Value) -> Value:
    return value(0.0)


@_family("nonnegative", lambda rng, rate: rng.exponential(1 / rate), lambda rate: 1 / rate, rate="positive")
def exponential(x: Value, rate: Value) -> Value:
    return log(rate) - rate * x


@_family("positive", lambda rng, a, b: rng.gamma(a, 1 / b), np.divide, shape="positive", rate="positive")
def gamma(x: Value, shape: Value, rate: Value) -> Value:
    return shape * log(rate) - _log_gamma(shape) + (shape - 1) * log(x) - rate * x


@_family(
    "positive", lambda rng, a, b: b / rng.gamma(a), lambda a, b: b / a, shape="positive", scale="positive"
)
def inv_gamma(x: Value, shape: Value, scale: Value) -> Value:
    return shape * log(scale) - _log_gamma(shape) - (shape + 1) * log(x) - scale / x


@_family(
    "positive",
    lambda rng, mu, sigma: rng.lognormal(mu, sigma),
    lambda mu, sigma: np.exp(mu),
    log_mean="real",
    log_sd="positive",
)
def lognormal(x: Value, log_mean: Value, log_sd: Value) -> Value:
    return normal(log(x), log_mean, log_sd) - log(x)


@_family("positive", lambda rng, k, s: s * rng.weibull(k), _last, shape="positive", scale="positive")
def weibull(x: Value, shape: Value, scale: Value) -> Value:
    log_power = shape * (log(x) - log(scale))
    return log(shape) - log(x) + log_power - apply("exp", log_power)


@_family(
    "between",
    lambda rng, low, high: low + (high - low) * rng.random(low.shape),
    lambda low, high: (low + high) / 2,
    low="real",
    high="real",
)
def uniform(x: Value, low: Value, high: Value) -> Value:
    return -log(high - low)


@_family("unit", lambda rng, a, b: rng.beta(a, b), lambda a, b: a / (a + b), a="positive", b="positive")
def beta(x: Value, a: Value, b: Value) -> Value:
    return (a - 1) * log(x) + (b - 1) * log1m(x) - _log_beta(a, b)


@_family("count", lambda rng, p: rng.binomial(1, p), p="probability")
def bernoulli(k: Value, p: Value) -> Value:
    return binomial(k, value(1.0), p)


@_family("count", lambda rng, n, p: rng.binomial(n.astype(np.int64), p), n="count", p="probability")
def binomial(k: Value, n: Value, p: Value) -> Value:
    if p.op == "inv_logit":
        return k * p.args[0] - n * softplus(p.args[0]) + _log_choose(n, k)
    return _times_log(k, p) + _times_log(n - k, p, log1m) + _log_choose(n, k)


def _draw_poisson(rng: np.random.Generator, mean: Any) -> Any:
    """numpy refuses a huge mean, which a wide prior can give. There the count is its mean to 7 digits."""
    return np.where(mean < 1e15, rng.poisson(np.fmin(mean, 1e15)), mean)


@_family("count", _draw_poisson, mean="nonnegative")
def poisson(k: Value, mean: Value) -> Value:
    return _times_log(k, mean) - mean - _log_gamma(k + 1)


@_family(
    "count",
    lambda rng, mean, phi: _draw_poisson(rng, rng.gamma(phi) * mean / phi),
    mean="nonnegative",
    phi="positive",
)
def neg_binomial_2(k: Value, mean: Value, phi: Value) -> Value:
    ways = _log_rising(phi, k) - _log_gamma(k + 1)
    return ways + _times_log(k, mean) - k * log(phi) - (k + phi) * apply("log1p", mean / phi)


@_family(
    "count",
    lambda rng, n, a, b: rng.binomial(n.astype(np.int64), rng.beta(a, b)),
    n="count",
    a="positive",
    b="positive",
)
def beta_binomial(k: Value, n: Value, a: Value, b: Value) -> Value:
    return _log_rising(a, k) + _log_rising(b, n - k) - _log_rising(a + b, n) + _log_choose(n, k)


def within(support: Support, values: Any) -> Any:
    """Whether each value is one that the support allows."""
    tests: dict[Support, Callable[[Any], Any]] = {
        "positive": lambda x: x > 0,
        "nonnegative": lambda x: x >= 0,
        "unit": lambda x: (x > 0) & (x < 1),
        "probability": lambda x: (x >= 0) & (x <= 1),
        "count": lambda x: (x >= 0) & (x == np.floor(x)) & (x < 2**53),
    }
    return np.isfinite(values) & tests.get(support, np.isfinite)(values)


REQUIREMENTS: dict[Support, str] = {
    "real": "a finite number",
    "between": "a finite number",
    "positive": "above 0",
    "nonnegative": "0 or more",
    "unit": "strictly between 0 and 1",
    "probability": "from 0 to 1",
    "count": "a whole number, 0 or more",
}
