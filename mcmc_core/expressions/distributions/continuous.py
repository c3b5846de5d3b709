"""Continuous distributions. Where R itself has none, the R name is that of the package extraDistr."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from mcmc_core.expressions.distributions.rows import FAMILIES, Family, RDensity, Shapes, family
from mcmc_core.expressions.distributions.tails import beta_tails, by_side, from_above, gamma_tails, mirrored
from mcmc_core.expressions.graph import Value, apply, log, log1m, softplus, square, value
from mcmc_core.numerics.special_functions import special

_LOG_2, _LOG_PI = math.log(2), math.log(math.pi)


def _log_power(log_base: Value, exponent: Value) -> Value:
    """0^0 is 1, so that a gamma of shape 1 has a density at 0."""
    return value(0.0) if exponent.number == 0 else exponent * log_base


@family(
    "real",
    {"mean": "real", "sd": "positive"},
    log_tails=lambda x, mean, sd: mirrored(partial(apply, "log_Phi"), (x - mean) / sd),
    draw=lambda rng, mean, sd: rng.normal(mean, sd),
    mean=lambda mean, sd: mean,
    r=[RDensity("dnorm(mean=0, sd=1)")],
    stan="normal({}, {})",
    pymc="Normal(mu={}, sigma={})",
    typical=lambda mean, sd: mean,
    has_location_and_scale=True,
    is_gaussian=True,
)
def normal(x: Value, mean: Value, sd: Value) -> Value:
    return -0.5 * square((x - mean) / sd) - (log(sd) + 0.5 * (_LOG_2 + _LOG_PI))


def _student_t_tails(x: Value, df: Value, location: Value, scale: Value) -> tuple[Value, Value]:
    z = (x - location) / scale
    near_one = 1 / (1 + 1e-15 + square(z) / df)  # at 1 itself, the slope is infinite
    return by_side(z, beta_tails(df / 2, value(0.5), near_one)[0] - _LOG_2)


@family(
    "real",
    {"df": "positive", "location": "real", "scale": "positive"},
    log_tails=_student_t_tails,
    draw=lambda rng, df, location, scale: location + scale * rng.standard_t(df),
    mean=lambda df, location, scale: location,
    r=[RDensity("dt(df)", lambda df: (df, 0, 1), ["positive"])],
    stan="student_t({}, {}, {})",
    pymc="StudentT(nu={}, mu={}, sigma={})",
    typical=lambda df, location, scale: location,
    has_location_and_scale=True,
    heavy_tailed=True,
)
def student_t(x: Value, df: Value, location: Value, scale: Value) -> Value:
    constant = apply("log_rising", df / 2, 0.5) - 0.5 * (log(df) + _LOG_PI)
    return constant - log(scale) - (df + 1) / 2 * apply("log1p", square((x - location) / scale) / df)


@family(
    "real",
    {"location": "real", "scale": "positive"},
    log_tails=lambda x, location, scale: mirrored(
        lambda z: log(0.5 + apply("atan", z) / math.pi), (x - location) / scale
    ),
    draw=lambda rng, location, scale: location + scale * rng.standard_cauchy(scale.shape),
    mean=lambda location, scale: location,
    r=[RDensity("dcauchy(location=0, scale=1)")],
    stan="cauchy({}, {})",
    pymc="Cauchy(alpha={}, beta={})",
    typical=lambda location, scale: location,
    has_location_and_scale=True,
    heavy_tailed=True,
)
def cauchy(x: Value, location: Value, scale: Value) -> Value:
    return -apply("log1p", square((x - location) / scale)) - (log(scale) + _LOG_PI)


@family(
    "real",
    {"location": "real", "scale": "positive"},
    log_tails=lambda x, location, scale: by_side(x - location, -apply("abs", x - location) / scale - _LOG_2),
    draw=lambda rng, location, scale: rng.laplace(location, scale),
    mean=lambda location, scale: location,
    r=[RDensity("dlaplace(mu=0, sigma=1)")],
    stan="double_exponential({}, {})",
    pymc="Laplace(mu={}, b={})",
    typical=lambda location, scale: location,
    has_location_and_scale=True,
)
def laplace(x: Value, location: Value, scale: Value) -> Value:
    return -apply("abs", (x - location) / scale) - (log(scale) + _LOG_2)


@family(
    "real",
    {"location": "real", "scale": "positive"},
    log_tails=lambda x, location, scale: mirrored(lambda z: -softplus(-z), (x - location) / scale),
    draw=lambda rng, location, scale: rng.logistic(location, scale),
    mean=lambda location, scale: location,
    r=[RDensity("dlogis(location=0, scale=1)")],
    stan="logistic({}, {})",
    pymc="Logistic(mu={}, s={})",
    typical=lambda location, scale: location,
    has_location_and_scale=True,
)
def logistic(x: Value, location: Value, scale: Value) -> Value:
    z = (x - location) / scale
    return z - 2 * softplus(z) - log(scale)


@family("real", {}, draw=None, r=[], stan="flat()", pymc="Flat()", typical=lambda: 0.0)
def flat(x: Value) -> Value:
    return value(0.0)


def _add_half(whole: Family, r: str, stan: str, pymc: str, mean: Callable[..., Any]) -> None:
    """The positive half of a symmetric distribution at 0. In Stan, a lower bound makes it a half."""
    tails, draw, name = whole.log_tails, whole.draw, f"half_{whole.name}"
    assert tails and draw
    FAMILIES[name] = Family(
        name,
        lambda x, *args: whole.log_density(x, *args[:-1], value(0.0), args[-1]) + _LOG_2,
        "nonnegative",
        {role: support for role, support in whole.arguments.items() if support != "real"},
        log_tails=lambda x, *args: from_above(tails(x, *args[:-1], value(0.0), args[-1])[1] + _LOG_2),
        draw=lambda rng, *args: abs(draw(rng, *args[:-1], 0, args[-1])),
        mean=mean,
        r=[RDensity(r)],
        is_half=True,
        stan=stan,
        pymc=pymc,
        typical=lambda *args: args[-1],
    )


def _half_t_mean(df: Any, scale: Any) -> Any:
    return np.where(df > 1, 2 * scale * np.sqrt(df) / ((df - 1) * special().beta(df / 2, 0.5)), np.inf)


_add_half(
    normal, "dhnorm(sigma=1)", "normal(0, {})", "HalfNormal(sigma={})", lambda sd: sd * math.sqrt(2 / math.pi)
)
_add_half(cauchy, "dhcauchy(sigma=1)", "cauchy(0, {})", "HalfCauchy(beta={})", lambda scale: scale * np.inf)
_add_half(
    student_t, "dht(nu, sigma=1)", "student_t({}, 0, {})", "HalfStudentT(nu={}, sigma={})", _half_t_mean
)


@family("nonnegative", {}, draw=None, r=[], stan="flat()", pymc="HalfFlat()")
def half_flat(x: Value) -> Value:
    return value(0.0)


@family(
    "nonnegative",
    {"rate": "positive"},
    log_tails=lambda x, rate: from_above(-rate * x),
    draw=lambda rng, rate: rng.exponential(1 / rate),
    mean=lambda rate: 1 / rate,
    r=[RDensity("dexp(rate=1)")],
    stan="exponential({})",
    pymc="Exponential(lam={})",
    typical=lambda rate: 1 / rate,
)
def exponential(x: Value, rate: Value) -> Value:
    return log(rate) - rate * x


@family(
    "positive",
    {"shape": "positive", "rate": "positive"},
    log_tails=lambda x, shape, rate: gamma_tails(shape, rate * x),
    draw=lambda rng, shape, rate: rng.gamma(shape, 1 / rate),
    mean=lambda shape, rate: shape / rate,
    r=[
        RDensity("dgamma(shape, rate=1)", support="nonnegative"),
        RDensity("dgamma(shape, scale)", lambda shape, scale: (shape, 1 / scale), support="nonnegative"),
        RDensity("dchisq(df)", lambda df: (df / 2, 0.5), ["positive"], support="nonnegative"),
    ],
    stan="gamma({}, {})",
    pymc="Gamma(alpha={}, beta={})",
    typical=lambda shape, rate: shape / rate,
    shapes=Shapes(1, lambda shape, rate: (log(shape) - log(rate), apply("sqrt", 1 / shape))),
)
def gamma(x: Value, shape: Value, rate: Value) -> Value:
    return shape * log(rate) - apply("log_gamma", shape) + _log_power(log(x), shape - 1) - rate * x


@family(
    "positive",
    {"shape": "positive", "scale": "positive"},
    log_tails=lambda x, shape, scale: gamma_tails(shape, scale / x)[::-1],
    draw=lambda rng, shape, scale: scale / rng.gamma(shape),
    mean=lambda shape, scale: np.where(shape > 1, scale / (shape - 1), np.inf),
    r=[RDensity("dinvgamma(alpha, beta=1)")],
    stan="inv_gamma({}, {})",
    pymc="InverseGamma(alpha={}, beta={})",
    typical=lambda shape, scale: scale / shape,
    shapes=Shapes(1, lambda shape, scale: (log(scale) - log(shape), apply("sqrt", 1 / shape))),
)
def inv_gamma(x: Value, shape: Value, scale: Value) -> Value:
    return shape * log(scale) - apply("log_gamma", shape) - (shape + 1) * log(x) - scale / x


@family(
    "positive",
    {"log_mean": "real", "log_sd": "positive"},
    log_tails=lambda x, log_mean, log_sd: mirrored(partial(apply, "log_Phi"), (log(x) - log_mean) / log_sd),
    draw=lambda rng, log_mean, log_sd: rng.lognormal(log_mean, log_sd),
    mean=lambda log_mean, log_sd: np.exp(log_mean + log_sd**2 / 2),
    r=[RDensity("dlnorm(meanlog=0, sdlog=1)")],
    stan="lognormal({}, {})",
    pymc="LogNormal(mu={}, sigma={})",
    typical=lambda log_mean, log_sd: np.exp(log_mean),
    has_location_and_scale=True,
    exp_of=normal,
)
def lognormal(x: Value, log_mean: Value, log_sd: Value) -> Value:
    return normal.log_density(log(x), log_mean, log_sd) - log(x)


@family(
    "positive",
    {"shape": "positive", "scale": "positive"},
    log_tails=lambda x, shape, scale: from_above(-apply("exp", shape * (log(x) - log(scale)))),
    draw=lambda rng, shape, scale: scale * rng.weibull(shape),
    mean=lambda shape, scale: scale * special().gamma(1 + 1 / shape),
    r=[RDensity("dweibull(shape, scale=1)", support="nonnegative")],
    stan="weibull({}, {})",
    pymc="Weibull(alpha={}, beta={})",
    typical=lambda shape, scale: scale,
)
def weibull(x: Value, shape: Value, scale: Value) -> Value:
    log_ratio = log(x) - log(scale)
    return log(shape) - log(scale) + _log_power(log_ratio, shape - 1) - apply("exp", shape * log_ratio)


@family(
    "positive",
    {"df1": "positive", "df2": "positive"},
    log_tails=lambda x, df1, df2: beta_tails(df1 / 2, df2 / 2, df1 * x / (df1 * x + df2)),
    draw=lambda rng, df1, df2: rng.f(df1, df2),
    r=[RDensity("df(df1, df2)", support="nonnegative")],
    stan=None,
    pymc=None,
)
def f(x: Value, df1: Value, df2: Value) -> Value:
    a, b, ratio = df1 / 2, df2 / 2, df1 / df2
    constant = a * log(ratio) - apply("log_beta", a, b)
    return constant + _log_power(log(x), a - 1) - (a + b) * apply("log1p", ratio * x)


@family(
    "between",
    {"low": "real", "high": "real"},
    log_tails=lambda x, low, high: (log((x - low) / (high - low)), log((high - x) / (high - low))),
    draw=lambda rng, low, high: low + (high - low) * rng.random(low.shape),
    mean=lambda low, high: (low + high) / 2,
    r=[RDensity("dunif(min=0, max=1)")],
    stan="uniform({}, {})",
    pymc="Uniform(lower={}, upper={})",
    typical=lambda low, high: (low + high) / 2,
)
def uniform(x: Value, low: Value, high: Value) -> Value:
    return -log(high - low)


@family(
    "unit",
    {"a": "positive", "b": "positive"},
    log_tails=lambda x, a, b: beta_tails(a, b, x),
    draw=lambda rng, a, b: rng.beta(a, b),
    mean=lambda a, b: a / (a + b),
    r=[RDensity("dbeta(shape1, shape2)", support="probability")],
    stan="beta({}, {})",
    pymc="Beta(alpha={}, beta={})",
    typical=lambda a, b: a / (a + b),
    shapes=Shapes(2, lambda a, b: (log(a) - log(b), apply("sqrt", 1 / a + 1 / b))),
)
def beta(x: Value, a: Value, b: Value) -> Value:
    kernel = _log_power(log(x), a - 1) + _log_power(log1m(x), b - 1)
    if max(a.width, b.width) > 1:  # log_beta stays exact for one huge shape, but takes twice as long a row
        return kernel - (apply("log_gamma", a) + apply("log_gamma", b) - apply("log_gamma", a + b))
    return kernel - apply("log_beta", a, b)
