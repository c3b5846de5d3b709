"""Distributions of counts. Where R itself has none, the R name is that of the package extraDistr."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mcmc_core.expressions.distributions.rows import Linked, RDensity, family
from mcmc_core.expressions.distributions.tails import beta_tails, gamma_tails
from mcmc_core.expressions.graph import Value, apply, gated_product, log, log1m, softplus, value
from mcmc_core.expressions.tree import walk


def _log_rising(a: Value, k: Value) -> Value:
    return apply("log_rising", a, k)


def _log_factorial(k: Value) -> Value:
    return apply("log_gamma", k + 1)


def _log_choose(n: Value, k: Value) -> Value:
    return _log_rising(n - k + 1, k) - _log_factorial(k)


def _may_be_zero(x: Value) -> bool:
    """`log` splits a product into a sum, so a factor of 0 can hide deep inside the result."""
    if x.op in ("*", "take"):
        return any(map(_may_be_zero, x.args[: 2 if x.op == "*" else 1]))
    if x.op in ("exp", "inv_logit", "Phi"):  # as with log(0) for an offset
        return any(part.known and np.isinf(part.array).any() for part in walk(x))
    return not x.known or bool(np.any(x.array == 0))


def times_log(k: Value, x: Value, logarithm: Callable[[Value], Value] = log) -> Value:
    """k·log(x), or k·log(1 − x). It is 0 where k is, even if the logarithm is −inf."""
    result = logarithm(x)
    if not k.known:
        return gated_product(k, result)
    if np.any(k.array == 0) and (result.op in ("log", "log1p", "constant") or _may_be_zero(x)):
        result = logarithm(x + (k.array == 0) * (1e-300 if logarithm is log else -2e-16))
    return k * result


@family(
    "count",
    {"p": "probability"},
    draw=lambda rng, p: rng.binomial(1, p),
    mean=lambda p: p,
    r=[RDensity("dbern(prob=0.5)")],
    stan="bernoulli({})",
    pymc="Bernoulli(p={})",
    linked=Linked(0, "inv_logit", "bernoulli_logit({})", "Bernoulli(logit_p={})"),
    at_most=1,
)
def bernoulli(k: Value, p: Value) -> Value:
    return binomial.log_density(k, value(1.0), p)


@family(
    "count",
    {"n": "count", "p": "probability"},
    log_tails=lambda k, n, p: beta_tails(k + 1, apply("max", n - k, 1e-300), p)[::-1],
    draw=lambda rng, n, p: rng.binomial(n.astype(np.int64), p),
    mean=lambda n, p: n * p,
    r=[RDensity("dbinom(size, prob)")],
    stan="binomial({}, {})",
    pymc="Binomial(n={}, p={})",
    linked=Linked(1, "inv_logit", "binomial_logit({}, {})", "Binomial(n={}, logit_p={})"),
    at_most="n",
)
def binomial(k: Value, n: Value, p: Value) -> Value:
    if p.op == "inv_logit" and not _may_be_zero(p):
        return k * p.args[0] - n * softplus(p.args[0]) + _log_choose(n, k)
    return times_log(k, p) + times_log(n - k, p, log1m) + _log_choose(n, k)


def _draw_poisson(rng: np.random.Generator, mean: Any) -> Any:
    """numpy refuses a huge mean, which a wide prior can give. There the count is its mean to 7 digits."""
    return np.where(mean < 1e15, rng.poisson(np.fmin(mean, 1e15)), mean)


@family(
    "count",
    {"mean": "nonnegative"},
    log_tails=lambda k, mean: gamma_tails(k + 1, mean)[::-1],
    draw=_draw_poisson,
    mean=lambda mean: mean,
    r=[RDensity("dpois(lambda)")],
    stan="poisson({})",
    pymc="Poisson(mu={})",
    linked=Linked(0, "exp", "poisson_log({})"),
)
def poisson(k: Value, mean: Value) -> Value:
    return times_log(k, mean) - mean - _log_factorial(k)


@family(
    "count",
    {"mean": "nonnegative", "phi": "positive"},
    log_tails=lambda k, mean, phi: beta_tails(phi, k + 1, phi / (phi + mean)),
    draw=lambda rng, mean, phi: _draw_poisson(rng, rng.gamma(phi) * mean / phi),
    mean=lambda mean, phi: mean,
    r=[
        RDensity("dnbinom(size, prob)", lambda n, p: (n * (1 - p) / p, n), ["positive", "probability"]),
        RDensity("dnbinom(size, mu)", lambda size, mu: (mu, size), ["positive", "nonnegative"]),
        RDensity("dgeom(prob)", lambda p: ((1 - p) / p, 1), ["probability"]),
    ],
    stan="neg_binomial_2({}, {})",
    pymc="NegativeBinomial(mu={}, alpha={})",
    linked=Linked(0, "exp", "neg_binomial_2_log({}, {})"),
)
def neg_binomial_2(k: Value, mean: Value, phi: Value) -> Value:
    if not k.known:  # in a formula it may be huge, and then the terms below would cancel
        ways = -log(k + phi) - apply("log_beta", phi, k + 1)
        return ways - gated_product(k, apply("log1p", phi / mean)) - phi * apply("log1p", mean / phi)
    ways = _log_rising(phi, k) - _log_factorial(k)
    return ways + times_log(k, mean) - k * log(phi) - (k + phi) * apply("log1p", mean / phi)


@family(
    "count",
    {"n": "count", "a": "positive", "b": "positive"},
    draw=lambda rng, n, a, b: rng.binomial(n.astype(np.int64), rng.beta(a, b)),
    mean=lambda n, a, b: n * a / (a + b),
    r=[RDensity("dbbinom(size, alpha=1, beta=1)")],
    stan="beta_binomial({}, {}, {})",
    pymc="BetaBinomial(n={}, alpha={}, beta={})",
    at_most="n",
)
def beta_binomial(k: Value, n: Value, a: Value, b: Value) -> Value:
    return _log_rising(a, k) + _log_rising(b, n - k) - _log_rising(a + b, n) + _log_choose(n, k)


@family(
    "integer",
    {"low": "integer", "high": "integer"},
    draw=lambda rng, low, high: np.where(
        low <= high, np.floor(low + (high - low + 1) * rng.random(low.shape)), np.nan
    ),
    mean=lambda low, high: (low + high) / 2,
    r=[],
    stan="discrete_range({}, {})",
    pymc="DiscreteUniform(lower={}, upper={})",
    typical=lambda low, high: (low + high) // 2,
    at_least="low",
    at_most="high",
)
def discrete_uniform(k: Value, low: Value, high: Value) -> Value:
    return -log(high - low + 1)
