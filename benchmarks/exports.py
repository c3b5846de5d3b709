"""Checks the exports: compiles and samples each with Stan and with PyMC, and compares the means with ours.

Needs CmdStan: name its folder in the variable CMDSTAN, or run `install_cmdstan`.
"""

import argparse
import runpy
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import arviz as az
import numpy as np
import pymc as pm
from cmdstanpy import CmdStanModel, cmdstan_path

from benchmarks.measure import print_table
from mcmc_core import ModelFit, fit_model
from mcmc_core.typed_models.fitting.export_hints import ExportHints, export_hints
from mcmc_core.typed_models.language import AsWritten, Model, Posterior, read_model
from mcmc_core.typed_models.language.model import Variable
from mcmc_lab.readers.named_columns import read_columns
from mcmc_lab.tools.models.examples import EXAMPLES
from mcmc_lab.tools.models.pymc import PyMC, pymc_script
from mcmc_lab.tools.models.stan import Stan, stan_files

MOST_ERRORS = 4.5  # Monte Carlo standard errors between two means; about 200 pairs are compared

# Two numbers on a line, rows with no exposure, and names that Stan or the script has a use for.
_AWKWARD = """
2.1 ~ normal(start, 1); 9.4 ~ normal(start, 1)
k ~ neg_binomial_2(exposure*model_model, 5); k ~ poisson(exposure*NULL)
k ~ binomial(9, 1 - exp(-exposure*a_lupdf))
e1 ~ normal(0, 1); e2 ~ normal(9, 1); between ~ uniform(e1, e2); top = 2; low ~ uniform(-top, top)
start ~ normal(0, 10); model_model ~ gamma(2, 1); NULL ~ gamma(2, 1); a_lupdf ~ exponential(1)
"""
# Random starts are outside the support of the first line, and in another mode of the second.
_NEEDS_A_START = """
serial ~ uniform(0, most); most ~ gamma(2, 0.01)
y ~ normal(sin(2*pi*t/period), 0.3); period ~ normal(7, 0.3)
"""
# Every distribution, function and kind of index, with names that Python or Stan reserve.
_EVERYTHING = """
y ~ student_t(df, m, s*w)
log(w) ~ laplace(lambda + skill[g] - skill[h] + both[g, h], s)
w ~ weibull(df, exp(m/9))
k ~ binomial(w + 2, p)
k ~ bernoulli(Phi(real/9))
k ~ poisson(rate[g]*w)
k ~ neg_binomial_2(mu, shape)
k ~ beta_binomial(3, shape, s)
7 ~ binomial(10, share)
logit(p) = m/9
log(mu) = lambda + gap/9
m = real*(x > 0) - (x <= real)/w + 2/(1 + x^2) + (g == "a")*max(x, floor) + level[g] + (w != 1) + twice
  + sign(x - 9)*gamma(w)/9 + erf(x*real)
twice = 2*(x - mean(x))/sd(x)
level[g] = sqrt(abs(skill[g])) + min(real, 1) - -tanh(size)^2
gap = skill[a] - skill[b] + log10(s) + log2(s) + log1p(s) + expm1(share)
  + logit(share) + atan(sin(cos(tan(s)))) + asin(share) - acos(share) + sinh(share) - cosh(share)
  + erf(s) + gamma(1 + share) + sign(real - 3)
skill[g] ~ normal(region[r] + floor*size + ceil(size) + floor(size), s*size)
region[r] ~ cauchy(0, shape)
both[g, h] ~ student_t(4, 0, scale)
rate[g] ~ lognormal(real, scale)
lambda ~ logistic(real, s)
real ~ uniform(-1, 2)
floor ~ uniform(real, real + s)
share ~ beta(2, 3)
df ~ gamma(2, 0.1); s ~ half_student_t(3, 1); shape ~ inv_gamma(3, 2); scale ~ exponential(2)
"""
# Discrete unknowns and the rest of the notation. Each compiled program takes long, so each holds many models.
_DISCRETE = """
count = [4, 5, 3, 4, 1, 0, 2, 0, 1]; t = [1:9]
count ~ poisson(ifelse(t <= k, early, late)); k ~ discrete_uniform(1, 8); share = k/9
early ~ exponential(0.5); late ~ exponential(0.5)
y ~ normal(m1*(kind[row] == 1) + m2*(kind[row] == 2) + m3*(kind[row] == 3), 1.5)
kind[row] ~ categorical(1, w, 2); w ~ gamma(4, 4)
m1 ~ normal(0, 2); m2 ~ normal(0, 2); m3 ~ normal(0, 2); m1 < m2 < m3
seen ~ poisson(there[site]*rate*(1 + doubled)); there[site] ~ bernoulli(0.6); doubled ~ bernoulli(0.3)
rate ~ gamma(3, 2)
caught = [3, 5, 4]; caught ~ binomial(N, p); N ~ poisson(8); p ~ beta(4, 4)
tomorrow ~ binomial(N - 2, p); noisy ~ half_normal(1 + tomorrow)
"""
_LIMITED = """
rating ~ ordered_logistic(b*x, c1, c2); b ~ normal(0, 2); c1 ~ normal(0, 2); c2 ~ normal(0, 2)
time ~ right_censored(weibull(shape, scale), seen == 0); shape ~ gamma(4, 2); scale ~ gamma(4, 1)
time ~ left_censored(half_normal(wide), seen == 1); wide ~ truncated(normal(2, 3), 1, inf)
time ~ truncated(normal(mu, 2), 0.2, 9); mu ~ normal(0, 3)
visits = [1, 3, 1, 2]; visits ~ truncated(poisson(often), 1, inf); often ~ gamma(2, 1)
(u[site], v[site]) ~ bivariate_normal(0, 1, 1, 2, rho); rho ~ uniform(-0.8, 0.8)
y ~ normal(u[site] + v[site]*gappy + flag, 2); gappy ~ normal(centre, 1); centre ~ normal(0, 1)
flag ~ bernoulli(q); q ~ beta(2, 2); q > 0.2
free ~ flat(); target += -abs(free)^3/3
"""
_NO_PARAMETER = "ill ~ bernoulli(0.1); 1 ~ bernoulli(ifelse(ill, 0.9, 0.2))"
_VISITS = {
    "y": [-2.1, 0.3, 2.5, 1.9, -0.4, 3.1, -1.5, 0.8],
    "x": [-1, 0.5, 2, 0.1, -0.3, 1.2, -2, 0.7],
    "site": list("aabbccdd"),
    "seen": [0, 0, 2, 1, 0, 3, 0, 0],
    "rating": [1, 2, 3, 2, 1, 3, 1, 3],
    "time": [3.1, 4, 1.2, 0.7, 5, 2.2, 2.9, 3.3],
    "gappy": [0.2, np.nan, 1.1, 0.9, -0.5, np.nan, -1, 0.1],
    "flag": [0, 1, np.nan, 1, 0, 1, 0, np.nan],
}
_TABLE = {
    **{"y": [0.3, -1, 2, 0.7], "x": [-1, 0.5, 2, 0.1], "w": [1, 2, 1, 3], "k": [0, 1, 1, 0]},
    **{"g": list("abca"), "h": list("bcab"), "r": list("uuvu"), "size": [1.5, 2, 3, 1.5]},
}


def _cases() -> Iterator[tuple[str, str, object]]:
    yield "awkward", _AWKWARD, {"k": [0, 2, 5, 0, 3], "exposure": [0, 1, 2.5, 0, 2]}
    rng, t = np.random.default_rng(0), np.arange(40.0)
    wave = np.sin(2 * np.pi * t / 7) + rng.normal(0, 0.3, len(t))
    yield "needs_a_start", _NEEDS_A_START, {"t": t, "y": wave, "serial": rng.uniform(0, 300, len(t))}
    yield "discrete", _DISCRETE, _VISITS
    yield "limited", _LIMITED, _VISITS
    yield "no_parameter", _NO_PARAMETER, None
    for name, example in EXAMPLES.items():
        yield name, example.text, read_columns(example.table, example.text)


def compare_means(folder: Path, only: list[str]) -> None:
    rows = []
    for name, text, data in _cases():
        if only and name not in only:
            continue
        fit = fit_model(text, data)
        hints = export_hints(fit.model)
        errors = [_largest_error(fit, sample(fit.model, hints, folder)) for sample in (_stan, _pymc)]
        rows.append([name, str(len(fit.trace.names)), *(f"{error:.1f}" for error in errors)])
    title = "Largest difference from our means, in Monte Carlo standard errors"
    print_table(title, ["Model", "Means", "Stan", "PyMC"], rows)
    assert all(float(error) < MOST_ERRORS for row in rows for error in row[2:]), "An export disagrees."


def _stan(model: Model, hints: ExportHints, folder: Path) -> list[np.ndarray]:
    for suffix, content in stan_files(model, hints).items():
        (folder / f"model{suffix}").write_text(content, encoding="utf-8")
    data, inits = (str(folder / f"model.{kind}.json") for kind in ("data", "init"))
    program = CmdStanModel(stan_file=folder / "model.stan", force_compile=True)
    run = program.sample(data, inits=inits, seed=0, parallel_chains=1, show_progress=False)
    named = Stan(model, hints).name
    return [run.stan_variable(named(v)).reshape(run.chains, -1, v.size) for v in _results(model)]


def _pymc(model: Model, hints: ExportHints, folder: Path) -> list[np.ndarray]:
    """The script runs as a user would run it."""
    (script := folder / "model.py").write_text(pymc_script(model, hints), encoding="utf-8")
    posterior = runpy.run_path(str(script), run_name="__main__")["posterior"].posterior
    named, chains = PyMC(model, hints).name, posterior.sizes["chain"]
    return [posterior[named(v)].to_numpy().reshape(chains, -1, v.size) for v in _results(model)]


def _results(model: Model) -> list[Variable]:
    return [*model.reported, *model.drawn]


def _largest_error(fit: ModelFit, theirs: list[np.ndarray]) -> float:
    draws = np.moveaxis(np.concatenate(theirs, axis=2), 2, 0)
    pairs = zip(np.moveaxis(fit.trace.draws, 2, 0), draws, strict=True)
    # A label that the data settle never changes, and so has no error to measure by.
    return max(abs(a.mean() - b.mean()) / (np.hypot(az.mcse(a), az.mcse(b)).item() or 1e-3) for a, b in pairs)


def compare_densities(folder: Path) -> None:
    """For a model with every feature, which is too odd to sample."""
    model, rows = read_model(_EVERYTHING, _TABLE), []
    standardised = frozenset(parameter.name for parameter in Posterior(model).standardised)
    for form, non_centred in ("as written", frozenset()), ("non-centred", standardised):
        hints = replace(export_hints(model), non_centred=non_centred)
        error = _pymc_error(model, hints, folder / "model.py")
        assert error < 1e-6, f"PyMC's density differs from ours by {error:g}"
        (program := folder / "model.stan").write_text(stan_files(model, hints)[".stan"])
        subprocess.run([Path(cmdstan_path(), "bin", "stanc"), program], check=True)
        rows.append([form, f"{error:.0e}", "accepted"])
    print_table("Every feature", ["Form", "Relative error of PyMC's log density", "stanc"], rows)


def _pymc_error(model: Model, hints: ExportHints, script: Path) -> float:
    """At a random point of PyMC's own coordinates. The Jacobian is found by differences."""
    script.write_text(pymc_script(model, hints), encoding="utf-8")
    theirs, rng = runpy.run_path(str(script))["model"], np.random.default_rng(0)
    by_name = {variable.name.rstrip("_"): variable for variable in theirs.unobserved_RVs}
    outputs = theirs.replace_rvs_by_values([by_name[v.name] for v in model.reported if v.family])
    with pm.pytensorf.pytensor.config.change_flags(mode="FAST_COMPILE", cxx=""):
        both = theirs.compile_fn(
            [theirs.logp(), *outputs], inputs=theirs.value_vars, on_unused_input="ignore"
        )
        shapes = {name: np.shape(start) for name, start in theirs.initial_point().items()}
    sizes = [int(np.prod(shape)) for shape in shapes.values()]

    def at(point: np.ndarray) -> np.ndarray:
        parts = np.split(point, np.cumsum(sizes)[:-1])
        return np.hstack(
            both({name: part.reshape(shapes[name]) for name, part in zip(shapes, parts, strict=True)})
        )

    point = rng.uniform(-0.5, 0.5, sum(sizes))
    jacobian = [(at(point + step) - at(point - step))[1:] / 2e-6 for step in 1e-6 * np.eye(len(point))]
    log_density, *values = at(point)
    ours = AsWritten(model).log_density(np.array([values]))[0] + np.linalg.slogdet(jacobian)[1]
    return abs(log_density / ours - 1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", default=[], metavar="MODEL")
    only = parser.parse_args().only
    with TemporaryDirectory() as scratch:
        compare_densities(Path(scratch))
        compare_means(Path(scratch), only)
