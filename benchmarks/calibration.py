"""Simulation-based calibration of typed models (Talts et al. 2018): python -m benchmarks.calibration [FITS]

Unknowns are drawn from the prior and data from the unknowns, by numpy alone. If the fit is right,
each true value has a uniform rank among its posterior draws.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import stats

from mcmc_core import NoAnswerError, fit_model

Simulation = tuple[dict[str, Any], dict[str, Any]]  # the true values, and the table
ROWS = 24
X = np.linspace(-1, 1, ROWS)


def change_point(rng: np.random.Generator) -> Simulation:
    """y ~ poisson(ifelse(t <= k, early, late)); k ~ discrete_uniform(1, 24)
    early ~ gamma(2, 0.5); late ~ gamma(2, 0.5); next ~ poisson(late)"""
    k, (early, late), t = rng.integers(1, ROWS + 1), rng.gamma(2, 2, 2), np.arange(1, ROWS + 1)
    truth = {"k": k, "early": early, "late": late, "next": rng.poisson(late)}
    return truth, {"t": t, "y": rng.poisson(np.where(t <= k, early, late))}


def mixture(rng: np.random.Generator) -> Simulation:
    """y ~ normal(ifelse(z[row], high, low), 1); z[row] ~ bernoulli(w); w ~ beta(2, 2)
    low ~ normal(0, 3); high ~ normal(0, 3); low < high"""
    (low, high), w = np.sort(rng.normal(0, 3, 2)), rng.beta(2, 2)
    z = rng.random(ROWS) < w
    return {"low": low, "high": high, "w": w, "z[1]": z[0]}, {"y": rng.normal(np.where(z, high, low))}


def abundance(rng: np.random.Generator) -> Simulation:
    """y ~ binomial(n[site], p); n[site] ~ poisson(rate); rate ~ gamma(8, 1); p ~ beta(3, 3)"""
    rate, p, site = rng.gamma(8), rng.beta(3, 3), np.arange(ROWS) // 4
    n = rng.poisson(rate, ROWS // 4)
    return {"rate": rate, "p": p, "n[0]": n[0]}, {"site": site, "y": rng.binomial(n[site], p)}


def switch(rng: np.random.Generator) -> Simulation:
    """y ~ normal(a + on*b*x, 1); on ~ bernoulli(0.5); a ~ normal(0, 1); b ~ normal(0, 5)"""
    on, a, b = rng.integers(2), rng.normal(), rng.normal(0, 5)
    return {"on": on, "a": a, "b": b}, {"x": X, "y": rng.normal(a + on * b * X)}


def survival(rng: np.random.Generator) -> Simulation:
    """t ~ right_censored(weibull(k, exp(a + x)), t == 2); x ~ normal(0, 1)
    k ~ truncated(normal(1.5, 1), 0.7, inf); a ~ normal(0, 0.5)"""
    k, a, x = (
        stats.truncnorm(-0.8, np.inf, 1.5).rvs(random_state=rng),
        rng.normal(0, 0.5),
        rng.normal(size=ROWS),
    )
    t = np.minimum(np.exp(a + x) * rng.weibull(k, ROWS), 2)
    return {"k": k, "a": a, "x[row 1]": x[0]}, {"t": t, "x": [None, *x[1:]]}


def ratings(rng: np.random.Generator) -> Simulation:
    """y ~ ordered_logistic(b*x, c1, c2); b ~ normal(0, 1); c1 ~ normal(0, 2); c2 ~ normal(0, 2)"""
    b, cuts = rng.normal(), np.sort(rng.normal(0, 2, 2))
    return {"b": b, "c1": cuts[0], "c2": cuts[1]}, {"x": X, "y": 1 + np.digitize(rng.logistic(b * X), cuts)}


def slopes(rng: np.random.Generator) -> Simulation:
    """y ~ normal(a[g] + b[g]*x, 0.5); (a[g], b[g]) ~ bivariate_normal(0, 0, 1, 2, rho)
    rho ~ uniform(-0.9, 0.9)"""
    rho, g = rng.uniform(-0.9, 0.9), np.arange(ROWS) % 4
    a, b = rng.multivariate_normal([0, 0], [[1, 2 * rho], [2 * rho, 4]], 4).T
    return {"rho": rho, "a[0]": a[0], "b[0]": b[0]}, {"g": g, "x": X, "y": rng.normal(a[g] + b[g] * X, 0.5)}


MODELS = change_point, mixture, abundance, switch, survival, ratings, slopes


def ranks(model: Callable[[np.random.Generator], Simulation], fits: int) -> dict[str, list[float]]:
    """Each from 0 to 1, with ties broken at random. A fit that gives no answer gives no rank."""
    rng, found = np.random.default_rng(0), dict[str, list[float]]()
    for seed in range(fits):
        truth, table = model(rng)
        try:
            trace = fit_model(model.__doc__ or "", table, seed=seed).trace
        except NoAnswerError:
            continue
        for name, true in truth.items():
            draws = trace.draws[:, :, trace.names.index(name)]
            found.setdefault(name, []).append(np.mean(draws < true) + rng.random() * np.mean(draws == true))
    return found


def main(fits: int) -> None:
    print(
        "| Model | Answers | CPU seconds | p-value of uniform ranks (Kolmogorov-Smirnov) |\n|---|---|---|---|"
    )
    for model in MODELS:
        start = time.process_time()
        found = ranks(model, fits)
        tests = ", ".join(
            f"{name} {stats.kstest(each, 'uniform').pvalue:.3f}" for name, each in found.items()
        )
        answers = len(next(iter(found.values())))
        print(
            f"| {model.__name__} | {answers} of {fits} | {time.process_time() - start:.0f} | {tests} |",
            flush=True,
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
