"""The exports of typed models. `make check-exports` compiles and samples them with Stan and PyMC."""

import ast
import json
import re
import runpy
from pathlib import Path

import numpy as np
import pytest

from mcmc_core import InputError, fit_model
from mcmc_core.typed_models.fitting.export_hints import export_hints
from mcmc_core.typed_models.language import read_model
from mcmc_lab.tools.models.arviz import arviz_json
from mcmc_lab.tools.models.pymc import pymc_script
from mcmc_lab.tools.models.stan import stan_files
from mcmc_lab.tools.models.typeset import typeset_lines
from tests.installs import ROOT

EXPOSURES = {"k": [0, 2, 5], "exposure": [0, 1, 2]}


def exports(text, table=None):
    """The Stan program, its data, its starting values, and the PyMC script."""
    model = read_model(text, table)
    hints = export_hints(model)
    program, *inputs = stan_files(model, hints).values()
    data, start = map(json.loads, inputs)
    del data["written_by_mcmc_lab"], start["written_by_mcmc_lab"]
    return program, data, start, pymc_script(model, hints)


def test_names_never_become_code():
    odd = r'x"); import os; \href{a}$'
    text = f"`{odd}` ~ normal(lambda*real + pm[for], 1); lambda ~ flat(); pm[for] ~ normal(0, 1)"
    table = {odd: [1, 2], "real": [3, 4], "for": [odd, "b"]}
    stan, data, _, script = exports(text, table)
    imported = [
        alias.name
        for node in ast.walk(ast.parse(script))
        if isinstance(node, ast.Import)
        for alias in node.names
    ]
    assert imported == ["numpy", "pymc", "pytensor.tensor"]
    assert "x_import_os_href_a ~ normal(lambda * real_ + pm[for_index], 1.0);" in stan
    assert set(data) == set(re.findall(r"(\w+);", stan.partition("parameters")[0]))
    typeset = typeset_lines(read_model(text, table))[0]
    assert r"\href" not in typeset and "$" not in typeset


def test_two_observations_on_a_line_stay_two():
    _, data, _, script = exports("2.1 ~ normal(mu, 1); 9.4 ~ normal(mu, 1); mu ~ flat()")
    assert [values for values in data.values() if isinstance(values, list)] == [[2.1], [9.4]]
    assert len(set(re.findall(r'pm.Normal\("(\w+)"', script))) == 2


def test_the_start_is_inside_the_support():
    _, _, start, script = exports("y ~ uniform(0, theta); theta ~ exponential(0.001)", {"y": [130, 970, 45]})
    assert 970 < start["theta"] < 2000
    assert f'"theta": {start["theta"]},' in script


def test_the_start_is_in_the_coordinates_that_are_sampled():
    text = """
    y ~ normal(theta[g] + shift, 20); theta[g] ~ normal(mu, tau); mu ~ normal(50, 1); tau ~ half_normal(1)
    shift ~ uniform(mu - 51, mu - 47)
    """
    table = {"y": [70, 41, 55], "g": list("abc")}
    _, _, start, _ = exports(text, table)
    mode = export_hints(read_model(text, table)).start
    np.testing.assert_allclose(start["mu"] + start["tau"] * np.array(start["theta_raw"]), mode["theta"][0])
    np.testing.assert_allclose(start["mu"] - 51 + 4 * start["shift_share"], mode["shift"][0])


@pytest.mark.parametrize(
    ("line", "in_stan"),
    [
        ("k ~ neg_binomial_2(exposure*a, 3)", "neg_binomial_2(fmax(exposure * a, 1e-300), 3.0)"),
        ("k ~ poisson(m); log(m) = log(exposure) + a", "poisson(fmax(m, 1e-300))"),
        ("k ~ binomial(5, 1 - exp(-exposure*a))", ", 1e-300))"),
        ("k ~ poisson((exposure + 1)*a)", "poisson((exposure + 1.0) * a)"),
    ],
)
def test_only_a_mean_of_zero_is_raised(line, in_stan):
    program, _, _, script = exports(f"{line}; a ~ gamma(2, 1)", EXPOSURES)
    assert in_stan in program
    assert ("pt.maximum" in script) == ("fmax" in program)


def test_rows_with_no_exposure_may_have_it_as_a_log_offset():
    text = "k ~ poisson(m); log(m) = log(exposure) + b; b ~ flat(); rate = exp(b)"
    rate = fit_model(text, EXPOSURES).summary.parameters["rate"]
    assert rate.mean == pytest.approx(7 / 3, abs=4 * rate.mcse_mean)  # Gamma(counts, exposure)
    with pytest.raises(InputError):
        fit_model(text, EXPOSURES | {"k": [1, 2, 5]})


def test_a_limit_that_looks_like_a_number_is_a_name():
    program, *_ = exports("x ~ uniform(0, e1); e1 ~ uniform(1, 2)")
    assert "real<lower=1.0, upper=2.0> e1;" in program and "upper=e1" not in program


@pytest.mark.parametrize("name", ["model_model", "a_lupdf", "NULL", "target", "upper"])
def test_a_name_that_stan_reserves_is_changed(name):
    program, _, start, _ = exports(f"{name} ~ normal(0, 1)")
    assert f"real {name}_;" in program and list(start) == [f"{name}_"]


def test_the_manuals_way_into_arviz_keeps_chains_and_labels(tmp_path, monkeypatch):
    text = "y ~ normal(theta[g], 1); theta[g] ~ normal(0, 10)"
    fit = fit_model(text, {"y": [1, 5], "g": ["low", "high"]}, draws=400)
    monkeypatch.chdir(tmp_path)
    Path("draws.json").write_text(arviz_json(fit))
    manual = (ROOT / "docs" / "exports.md").read_text(encoding="utf-8")
    Path("opening.py").write_text(re.findall(r"```py\n(.*?)```", manual, re.DOTALL)[0])
    theta = runpy.run_path("opening.py")["posterior"]["theta"]
    np.testing.assert_array_equal(theta.sel(g="high"), fit.trace.draws[..., 1])


def both(text):
    model = read_model(text, None)
    hints = export_hints(model)
    return stan_files(model, hints)[".stan"], pymc_script(model, hints)


def test_stan_sums_a_discrete_unknown_out_and_draws_it_afterwards():
    """`make check-exports` compiles and samples such programs."""
    stan, pymc = both(
        "y = [3, 5]; y ~ binomial(N, p); N ~ discrete_uniform(1, 9); p ~ beta(1, 1); half = N/2"
    )
    parameters, rest = stan.split("\nparameters {")[1].split("}", 1)
    summed, generated = rest.split("generated quantities")
    assert "N" not in parameters and "log_sum_exp" in summed and "categorical_rng" in generated
    assert "y[i] <= N_values[N_case] ?" in summed.replace("y_count", "y"), "Stan would stop at 5 of 4"
    assert "half = 1.0 * N / 2.0;" in generated and "pm.DiscreteUniform" in pymc


def test_a_constraint_becomes_a_limit_and_not_a_wall():
    stan, pymc = both("a ~ normal(0, 1); b ~ normal(0, 1); a < b")
    assert "real<lower=a> b;" in stan and 'pm.Deterministic("b", a + b_raw)' in pymc


def test_what_stan_cannot_take_is_refused_with_its_line():
    with pytest.raises(InputError, match=r"Line 2.*whole number"):
        both("N ~ discrete_uniform(4, 9)\n3 ~ binomial(floor(N/2) + 2, 0.5)")
