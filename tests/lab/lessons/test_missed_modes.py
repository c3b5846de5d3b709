"""A mode with 1% of the mass that is never visited is never green, and is never cropped from a picture."""

import pytest

from mcmc_lab.lessons import load

FAR = {"formula": "0.99*dnorm(x) + 0.01*dnorm(x, 9, 0.05)", "formula_start": "0"}
# Neither marginal shows this mode, which lies beside the ridge.
BESIDE = {
    "formula": "0.99*dnorm(x)*dnorm(y, 0.95*x, 0.3) + 0.01*dnorm(x, 1.5, 0.1)*dnorm(y, -1.5, 0.1)",
    "formula_start": "0, 0",
}


def run(route, values):
    lesson = load(route)
    return lesson.run(lesson.settings({"target": "own", **values}))


@pytest.mark.parametrize(
    ("formula", "size", "seed", "mode"),
    [
        ("0.97*dnorm(x,0,1) + 0.03*dnorm(x,6,0.3)", 0.7, 6, 6),
        ("exp(-x^2/2) + 0.3*exp(-(x-5)^2/0.04)", 1.0, 1, 5),
    ],
)
def test_a_walk_is_trusted_only_once_it_finds_the_small_mode(formula, size, seed, mode):
    outcome = run("metropolis_hastings", {"formula": formula, "size": size, "seed": seed})
    assert outcome.draws.max() < mode - 1
    assert not outcome.verdict.trusted and f"never reaches the mode near x = {mode}," in outcome.verdict.text
    assert all(panel.x.high > mode for panel in outcome.scene.panels if panel.x.label == "x")
    assert run("metropolis_hastings", {"formula": formula, "size": 5.0, "steps": 5000}).verdict.trusted


@pytest.mark.parametrize(
    ("route", "values"),
    [
        ("inverse_transform", FAR | {"steps": 50, "seed": 2}),
        ("rejection_importance", FAR | {"steps": 200, "method": "importance"}),
        ("hamiltonian", FAR | {"steps": 200}),
        ("diagnostics", FAR | {"starts": "together", "size": 1.0}),
        ("compare", FAR | {"view": "mala"}),
        ("metropolis_hastings", BESIDE | {"size": 0.5}),
        ("hamiltonian", BESIDE | {"steps": 200}),
        ("diagnostics", BESIDE | {"starts": "together", "size": 0.5}),
        ("gibbs", {"formula": "0.99*dnorm(x)*dnorm(y) + 0.01*dnorm(x, 9)*dnorm(y, 9)", "steps": 100}),
    ],
)
def test_every_lesson_names_the_mode_that_it_missed(route, values):
    verdict = run(route, values).verdict
    assert not verdict.trusted and "never reaches the mode near x = " in verdict.text


def test_a_race_that_misses_a_mode_has_no_winner():
    verdict = run("compare", BESIDE | {"first": "hmc", "second": "mala", "third": "none"}).verdict
    assert not verdict.trusted and "No winner" in verdict.text
