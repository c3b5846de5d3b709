import numpy as np
import pytest
from scipy import stats

from mcmc_core.base import InputError
from mcmc_lab.lesson_kit.sketch import KNOTS, write_heights
from mcmc_lab.lessons.inverse_transform import LESSON, figures
from tests.lessons import layer, runs_of

DISTRIBUTIONS = [
    ({"target": "exponential"}, stats.expon()),
    ({"target": "triangular", "peak": 0.8}, stats.triang(0.8)),
    ({"target": "cauchy"}, stats.cauchy()),
    ({"target": "tail", "tail": 10}, stats.truncnorm(10, 11)),
    ({"target": "tail", "tail": -30}, stats.truncnorm(-30, -29)),
    ({"target": "gap"}, stats.rv_histogram(([0.3, 0, 0.7], [0, 1, 2, 3]), density=True)),
    ({"target": "die"}, stats.rv_discrete(values=(range(1, 7), [0.1, 0.1, 0.2, 0.05, 0.15, 0.4]))),
    ({"target": "own", "formula": "(x>0)*x^2*exp(-x)"}, stats.gamma(3)),
    ({"target": "own", "formula": "dbeta(theta, 2, 5)"}, stats.beta(2, 5)),
    ({"target": "patients"}, stats.beta(8, 4)),
    (
        {"target": "drawn", "sketch": write_heights(np.interp(KNOTS, [-2, -1, 2], [0, 96, 0]))},
        stats.triang(0.25, -2, 4),
    ),
]


run = runs_of(LESSON)


@pytest.mark.parametrize(("changes", "distribution"), DISTRIBUTIONS)
def test_each_told_u_is_carried_to_its_quantile(changes, distribution):
    outcome = run(**changes)
    told, (estimate,) = outcome.scene.captions[0].columns, outcome.estimates
    np.testing.assert_allclose(told["x"][1:], distribution.ppf(told["u"][1:]), rtol=1e-4)
    np.testing.assert_array_equal(told["x"][1:], outcome.draws.ravel())
    curve = layer(outcome.scene.panels[0], "CDF F")
    np.testing.assert_allclose(curve.y, distribution.cdf(curve.x), atol=1e-4)

    word, centre = (
        ("mean", distribution.mean())
        if np.isfinite(distribution.mean())
        else ("median", distribution.median())
    )
    assert estimate.name.startswith(word)
    assert estimate.exact == pytest.approx(centre, abs=1e-4)
    assert estimate.value == pytest.approx(centre, abs=4 * estimate.mcse)


def test_the_mixture_is_inverted_numerically():
    inversion = run(target="two-modes").detail
    cdf = 0.35 * stats.norm.cdf(inversion.x, -2, 0.7) + 0.65 * stats.norm.cdf(inversion.x, 2, 0.7)
    np.testing.assert_allclose(cdf, inversion.u, atol=1e-6)


@pytest.mark.parametrize(
    ("target", "jumps"), [("exponential", [0]), ("gap", [0, 1, 2, 3]), ("tail", [10]), ("die", [1.5, 5.5])]
)
def test_no_bar_straddles_a_jump_of_the_density(target, jumps):
    edges = layer(run(target=target).scene.panels[1], "draws").edges
    assert np.abs(np.subtract.outer(jumps, edges)).min(axis=1).max() < 1e-6


def test_the_autocorrelation_is_flat():
    bars = run(steps=10_000).scene.panels[3].layers[1].columns()
    first, *rest = bars["y"][bars["tick"] == 10_000]
    assert first == pytest.approx(1)
    assert np.abs(rest).max() < 4 / np.sqrt(10_000)


def test_the_slices_hold_equal_areas():
    cuts = figures.slice_panels(run().detail)[1].layers[0]
    np.testing.assert_allclose(stats.expon.cdf(cuts.x), np.arange(1, 10) / 10)


def test_only_the_conditional_inverse_follows_the_banana():
    wrong, right = (layer(panel, "draws") for panel in figures.plane_panels(1))
    assert abs(np.corrcoef(wrong.x**2, wrong.y)[0, 1]) < 0.15
    # Var(x²) = 2 and Var(y) = 2.25.
    assert np.corrcoef(right.x**2, right.y)[0, 1] == pytest.approx(np.sqrt(2 / 2.25), abs=0.03)


def test_a_formula_in_two_variables_is_refused():
    with pytest.raises(InputError, match="one variable"):
        run(target="own", formula="exp(-x^2 - y^2)")


@pytest.mark.parametrize(
    ("formula", "passes"),
    [("(x>0)*x^3*exp(-x)", True), ("0<x<8", True), ("exp(-(x-4)^2/8)", False), ("(x>0)/(1+x^2)", False)],
)
def test_the_design_exercise_takes_any_positive_distribution_with_mean_4(formula, passes):
    exercise = next(each for each in LESSON.exercises if each.id == "design")
    settings = LESSON.settings({"target": "own", "formula": formula})
    assert (exercise.fault(settings, LESSON.run(settings)) is None) == passes


def test_independent_draws_have_no_ess_and_seldom_raise_an_alarm():
    outcomes = [run(seed=seed, steps=100) for seed in range(100)]
    assert sum(not outcome.verdict.trusted for outcome in outcomes) < 5
    (estimate,) = outcomes[0].estimates
    assert estimate.ess is None and estimate.rhat is None
    assert estimate.mcse == pytest.approx(stats.sem(outcomes[0].draws.ravel()))


def test_the_running_mean_is_that_of_the_draws_so_far():
    outcome = run()
    told = outcome.scene.captions[1].columns
    assert (told["n"][777], told["value"][777]) == (777, pytest.approx(outcome.draws[0, :777].mean()))


def test_a_formula_keeps_its_own_variable():
    outcome = run(target="own", formula="exp(-mu^2)")
    assert outcome.names == ["mu"] and outcome.estimates[0].name == "mean of mu"
    assert [panel.x.label for panel in outcome.scene.panels[:2]] == ["mu", "mu"]


def test_the_faces_of_the_die_are_whole_numbers():
    assert run(target="die").draws.dtype.kind == "i"
