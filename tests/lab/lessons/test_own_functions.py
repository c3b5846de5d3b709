"""The learner's own function, proposal and discrete distribution, in the lessons that take them."""

import math

import numpy as np
import pytest
from scipy import stats

from mcmc_core import InputError
from mcmc_lab.lesson_kit.own_weights import read_weights
from mcmc_lab.lessons import load
from tests.outcomes import assert_sound

POISSON = {"target": "own", "formula": "dpois(k, 3)"}
WEIGHTS = {"target": "weights", "own_weights": "0: 0.1, 1: 0.2, 4: 0.7"}
ZIPF = {"target": "own", "formula": "1/k", "formula_bounds": "1, 10", "formula_whole": True}
IMPORTANCE = {"method": "importance"}


def run(route, settings):
    return load(route).run(load(route).settings(settings))


def typed(proposal):
    return {"proposal": "own", "proposal_formula": proposal}


@pytest.mark.parametrize(
    ("route", "settings", "exact"),
    [
        ("why_sample", {"prior": "flat", "function": "p/(1 - p)"}, 8 / 3),
        ("inverse_transform", {"function": "log(x)"}, -np.euler_gamma),
        ("inverse_transform", {"target": "die", "function": "x > 5"}, 0.4),
        ("inverse_transform", {"target": "triangular", "function": "x - 1"}, 1.3 / 3 - 1),
        ("inverse_transform", {**POISSON, "function": "k^2"}, 12),
        ("inverse_transform", WEIGHTS, 3),
        ("rejection_importance", {"target": "normal", **typed("dcauchy(x)"), "function": "x^2"}, 1),
        (
            "rejection_importance",
            {"target": "gamma", **typed("dexp(x, 1/3)"), **IMPORTANCE, "function": "x^2"},
            12,
        ),
        ("rejection_importance", {**POISSON, **typed("dgeom(k, 0.25)")}, 3),
        ("rejection_importance", {**POISSON, **IMPORTANCE, "function": "k > 3"}, stats.poisson(3).sf(3)),
        ("rejection_importance", WEIGHTS, 3),
        ("rejection_importance", {**WEIGHTS, "method": "uniform"}, 3),
        ("metropolis_hastings", POISSON, 3),
        ("metropolis_hastings", {**WEIGHTS, "steps": 5000}, 3),
        ("metropolis_hastings", {**ZIPF, "steps": 5000}, stats.zipfian(1, 10).mean()),
        (
            "metropolis_hastings",
            {"target": "own", "formula": "dbinom(k, n, 0.3)*dpois(n, 5)", "steps": 5000},
            5,
        ),
    ],
)
def test_the_estimate_stands_beside_its_closed_form(route, settings, exact):
    outcome = run(route, settings)
    estimate = outcome.estimates[-1]
    assert_sound(outcome)
    assert estimate.exact == pytest.approx(exact)
    assert abs(estimate.value - exact) < 4 * estimate.mcse
    assert outcome.verdict.trusted, outcome.verdict.text
    if any(each.items() <= settings.items() for each in (POISSON, WEIGHTS, ZIPF)):
        assert not np.any(outcome.draws[..., 0] % 1)


def test_a_function_has_no_error_bar_when_one_point_holds_the_weight():
    settings = {"target": "normal", **IMPORTANCE, **typed("dnorm(x, 4.5, 1)"), "function": "x > 4.5"}
    assert math.isnan(run("rejection_importance", settings).estimates[-1].mcse)


def test_a_step_of_one_proposes_each_neighbour():
    walk = run("metropolis_hastings", {**POISSON, "proposal": "uniform", "size": 1.0}).detail
    assert np.unique(walk.records["proposed"] - walk.path[:-1]).tolist() == [-1, 1]


def test_the_envelope_of_a_typed_proposal_is_the_textbook_one():
    beta = {"target": "own", "formula": "dbeta(x, 2.7, 6.3)", **typed("dunif(x, 0, 1)")}
    assert "M = 2.67" in run("rejection_importance", beta).remarks[0]


@pytest.mark.parametrize(
    ("route", "settings", "cause"),
    [
        ("inverse_transform", {"function": "exp(0.6*x)"}, "variance is infinite"),
        ("inverse_transform", {"function": "x > 20"}, "never seen"),
        ("rejection_importance", {"target": "normal", **IMPORTANCE, "function": "x > 30"}, "never seen"),
        ("rejection_importance", {"target": "normal", **IMPORTANCE, **typed("dnorm(x, 0, 0.5)")}, "infinite"),
    ],
)
def test_no_error_bar_that_cannot_be_trusted(route, settings, cause):
    outcome = run(route, settings)
    assert math.isnan(outcome.estimates[-1].mcse)
    assert not outcome.verdict.trusted and cause in outcome.verdict.text


@pytest.mark.parametrize(
    ("route", "settings", "cause"),
    [
        ("inverse_transform", {"function": "exp(x)"}, "does not exist"),
        ("inverse_transform", {"target": "cauchy", "function": "log(x)"}, "undefined"),
        ("rejection_importance", {"target": "normal", **typed("dexp(x)")}, "misses part of the target"),
        ("rejection_importance", {"target": "normal", **typed("dpois(k, 2)")}, "stands for a count"),
        ("metropolis_hastings", {**POISSON, "proposal": "independent"}, "On whole numbers"),
        ("hamiltonian", POISSON, "continuous variables"),
    ],
)
def test_refusals(route, settings, cause):
    with pytest.raises(InputError, match=cause):
        run(route, settings)


@pytest.mark.parametrize("text", ["1, 3", "1,3", "1 3", "[1; 3]", "1:1, 2 : 6/2"])
def test_weights_as_people_type_them(text):
    assert read_weights(text) == {1: 1, 2: 3}


@pytest.mark.parametrize(
    "text", ["", "0,25; 0,75", "0,2, 0,8", "1, 2: 3", "1, -1", "1: 1, 1: 2", "0.5: 1, 1: 1", "a, b"]
)
def test_unclear_weights_are_refused(text):
    with pytest.raises(InputError):
        read_weights(text)
