"""What programs may rely on. A change to what is released needs an upgrade step in the changelog."""

import inspect
from operator import attrgetter

import pytest

import mcmc_core

# Positional arguments, then keyword-only ones with their defaults.
SIGNATURES = {
    "Target": (
        ["log_density"],
        {"names": (), "bounds": None, "start": None, "scale": None, "gradient": None},
    ),
    "target_from_formula": (["formula"], {"bounds": None, "start": None, "whole": ()}),
    "sample": (
        ["target"],
        {"sampler": "adaptive", "draws": 16_000, "chains": 4, "warmup": None, "start": None, "seed": 0}
        | {"progress": None, "step_size": None},
    ),
    "summarise": (["draws"], {"names": None, "target": None}),
    "fit": (
        ["dose", "n", "responses"],
        {"group": None, "log_dose": None, "logged_base": None, "prior_sd": None, "draws": None, "seed": 0}
        | {"progress": None, "curve": "logistic", "background": None, "overdispersed": None}
        | {"shared_controls": False, "shared_slope": False},
    ),
    "fit_measured": (
        ["dose", "response"],
        {"group": None, "top": None, "bottom": None, "hill": None, "growing_scatter": False}
        | {"shared_controls": False, "shared_slope": False, "logged_base": None, "row_numbers": None}
        | {"draws": None, "seed": 0, "progress": None, "n": None, "sd": None},
    ),
    "fit_model": (
        ["text", "data"],
        {"sampler": None, "draws": None, "chains": None, "seed": 0, "progress": None}
        | {"form": "auto", "max_seconds": None},
    ),
    "estimate": (
        ["function"],
        {"under": None, "bounds": None, "proposal": None, "control": None, "whole": ()}
        | {"draws": 10_000, "seed": 0},
    ),
    "compare_models": (["fits"], {"seed": 0}),
    "analyse_chain": (["matrix"], {"states": None}),
}


def test_the_public_names():
    assert set(mcmc_core.__all__) == {
        *SIGNATURES,
        "Columns",
        "Trace",
        "Fit",
        "MeasuredFit",
        "ModelFit",
        "InputError",
        "NoAnswerError",
    }
    assert issubclass(mcmc_core.InputError, ValueError)


@pytest.mark.parametrize("name", SIGNATURES)
def test_the_arguments(name):
    parameters = inspect.signature(getattr(mcmc_core, name)).parameters.values()
    positional, options = SIGNATURES[name]
    assert [p.name for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD] == positional
    assert {p.name: p.default for p in parameters if p.name in options} == options


def test_the_documented_fields():
    target = mcmc_core.target_from_formula("exp(-x^2)")
    trace = mcmc_core.sample(target, draws=40)
    summary = mcmc_core.summarise(trace, target=target)
    fit = mcmc_core.fit([1, 2, 4] * 2, [9] * 6, [1, 4, 8, 0, 2, 7], group=list("aaabbb"), draws=400)
    chain = mcmc_core.analyse_chain([[1, 0], [0.5, 0.5]])
    assert isinstance(trace, mcmc_core.Trace) and isinstance(fit.groups["a"], mcmc_core.Fit)
    documented = [
        (target, "log_density names bounds start scale gradient dim"),
        (trace, "names draws warmup acceptance divergences density_evaluations gradient_evaluations"),
        (summary.parameters["x"], "mean sd q025 q50 q975 mcse_mean ess_bulk ess_tail rhat"),
        (summary.warnings[0], "code message"),
        (summary, "verdict reference likely_mistakes"),
        (summary.exact["x"], "mean sd q025 q50 q975"),
        (fit, "ed50.q025 ed50.q50 ed50.q975 ed probability summary.parameters trace.draws warnings subjects"),
        (fit.sensitivity[0], "label ed50 slope"),
        (fit.ed50_ratios[0], "numerator denominator q025 q50 q975"),
        (chain, "states irreducible stationary limiting reversible absorption mean_steps"),
        (chain.classes[0], "states recurrent period"),
    ]
    for owner, fields in documented:
        assert len(attrgetter(*fields.split())(owner)) == len(fields.split())
