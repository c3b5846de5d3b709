import numpy as np
import pytest
from scipy import stats

from mcmc_core.diagnostics import ess_bulk
from mcmc_core.teaching.pumps import FAILURES, TIMES
from mcmc_core.teaching.targets import DrugAndCare
from mcmc_lab.lessons.gibbs import LESSON, figures
from mcmc_lab.lessons.gibbs.story import CODE, sweeps_on
from tests.lessons import beats_of, columns, printed_by, runs_of

SCENARIOS = {scenario.id: scenario.values for scenario in LESSON.scenarios}
# The correlated normal with ρ = 0.5, typed, and moved far from the origin.
TYPED = {"target": "own", "formula": "exp(-((x-500)^2 - (x-500)*y + y^2) / 1.5)"}


run = runs_of(LESSON)


def layers(panel, label):
    return [layer for layer in panel.layers if layer.label.startswith(label)]


@pytest.mark.parametrize("scan", ["systematic", "random"])
@pytest.mark.parametrize("target", ["correlated", "pumps"])
def test_each_tick_moves_the_one_coordinate_that_it_names(target, scan):
    outcome = run(target=target, scan=scan, steps=50, burn_in=10)
    sweeps = outcome.detail
    moved = np.diff(sweeps.points, axis=0) != 0
    np.testing.assert_array_equal(moved, np.eye(sweeps.target.dim, dtype=bool)[sweeps.updated])
    assert outcome.scene.last == 60 * sweeps.target.dim
    histogram = layers(outcome.scene.panels[2], "draws")[0].columns()
    np.testing.assert_array_equal(histogram["x"], sweeps.points[histogram["tick"], sweeps.watched])
    np.testing.assert_array_equal(histogram["x"], outcome.draws[0, :, sweeps.watched])


def test_the_bell_stands_on_the_held_line_about_the_conditional_mean():
    outcome = run(rho=-0.6, steps=50)
    for i, bell in enumerate(layers(outcome.scene.panels[0], "conditional")):
        rows = bell.columns()
        held = outcome.detail.points[rows["tick"] - 1, 1 - i]
        np.testing.assert_allclose(rows["yx"[i]], held)
        np.testing.assert_allclose(rows["xy"[i]], -0.6 * held)
        along, height = bell.shape[i], bell.shape[1 - i]
        np.testing.assert_allclose(height / height.max(), np.exp(-((along / 0.8) ** 2) / 2), atol=1e-9)


def test_a_typed_target_is_sampled_and_drawn_with_its_true_conditionals():
    outcome = run(**TYPED, steps=500)
    assert [estimate.exact for estimate in outcome.estimates] == pytest.approx([500, 0], abs=1e-3)
    assert all(estimate.errors_off < 4 for estimate in outcome.estimates)
    curve = layers(outcome.scene.panels[0], "conditional")[0].columns()
    held = outcome.detail.points[4, 1]
    x, height = curve["x"][curve["tick"] == 5][1:-2], curve["y"][curve["tick"] == 5][1:-2] - held
    exact = stats.norm.pdf(x, 500 + held / 2, np.sqrt(0.75))
    np.testing.assert_allclose(height / height.max(), exact / exact.max(), atol=0.02)


@pytest.mark.parametrize(
    ("formula", "bounds", "mean"), [("exp(-(x-3)^2)", "", 3), ("theta^7*(1-theta)^3", "0, 1", 2 / 3)]
)
def test_a_formula_in_one_variable_is_kept_and_gets_a_second_with_an_offer(formula, bounds, mean):
    settings = LESSON.settings(
        {**SCENARIOS["formula"], "formula": formula, "formula_bounds": bounds, "steps": 200}
    )
    outcome, (_, offer) = LESSON.run(settings), LESSON.above(settings)
    assert [estimate.exact for estimate in outcome.estimates] == pytest.approx([mean, mean], abs=1e-3)
    taken_up = settings | offer.values(settings)
    assert formula in taken_up["formula"] and not list(LESSON.above(taken_up))
    np.testing.assert_array_equal(LESSON.run(taken_up).draws, outcome.draws)


def test_the_chain_starts_where_its_handle_was_dropped():
    settings = LESSON.settings({"steps": 50})
    assert LESSON.run(settings | LESSON.dragged(settings, "start", [1.5, -2])).detail.points[0].tolist() == [
        1.5,
        -2,
    ]


@pytest.mark.parametrize("correlation", [-0.3, -0.8, -0.99])
def test_the_storys_ridge_is_the_posterior_that_it_describes(correlation):
    ridge, grid = DrugAndCare(correlation), np.linspace(-12, 12, 801)
    drug, care = np.meshgrid(grid, grid)
    weights = (
        stats.norm.pdf(drug, 0, 2) * stats.norm.pdf(care, 0, 2) * stats.norm.pdf(3, drug + care, ridge.error)
    )
    covariance = np.cov(drug.ravel(), care.ravel(), aweights=weights.ravel(), ddof=0)
    assert np.average(drug, weights=weights) == pytest.approx(ridge.marginal.mean)
    assert covariance[0] == pytest.approx(ridge.marginal.sd**2 * np.array([1, correlation]), rel=1e-5)
    cut = weights[450] / np.trapezoid(weights[450], grid)
    np.testing.assert_allclose(ridge.conditional(grid[450]).pdf(grid), cut, atol=1e-6)


def test_the_storys_contours_hold_their_masses():
    ridge, rings = DrugAndCare(), columns(beats_of("gibbs")["hill"].scene.panels[0], "posterior")
    heights = ridge.log_density(np.column_stack([rings["x"], rings["y"]])).reshape(4, -1)[:, :-1]
    peak = ridge.log_density(np.full((1, 2), 4 / 3))
    np.testing.assert_allclose(1 - np.exp(heights - peak).T, [[0.2, 0.5, 0.8, 0.95]] * heights.shape[1])


def test_the_storys_chain_crawls_on_a_thin_ridge_only():
    assert DrugAndCare(-0.8).error == pytest.approx(1)
    round_hill, thin = (
        ess_bulk(sweeps_on(DrugAndCare(correlation), 300).draws().kept) for correlation in (-0.05, -0.99)
    )
    assert round_hill > 200 and thin < 15


def test_the_storys_code_finds_the_exact_mean():
    assert printed_by(CODE) == pytest.approx(4 / 3, abs=0.05)


@pytest.mark.parametrize(
    ("changes", "lag_one"), [({}, 0.64), ({"scan": "random"}, (1.8**3 + 0.2**3) / 8), ({"blocked": True}, 0)]
)
def test_observed_autocorrelation_meets_the_theory(changes, lag_one):
    panel = run(rho=0.8, steps=3000, **changes).scene.panels[3]
    theory, observed = (layers(panel, label)[0].columns() for label in ("theory", "observed"))
    assert theory["y"][1] == pytest.approx(lag_one)
    assert observed["y"][observed["tick"] == observed["tick"][-1]][1] == pytest.approx(lag_one, abs=0.06)


def test_the_pumps_caption_gives_the_conditional_at_the_newest_values():
    outcome = run(target="pumps", steps=50)
    points, rate = outcome.detail.points, outcome.scene.captions[0].columns["rate"]
    assert rate[14] == pytest.approx(TIMES[2] + points[13, 10])
    assert rate[22] == pytest.approx(1 + points[21, :10].sum())
    assert f"Gamma({1.8 + FAILURES[2]:g}, " in outcome.scene.captions[0].templates[3]


@pytest.mark.parametrize(
    ("scenario", "trusted"), [("independent", True), ("ridge", False), ("blocked", True), ("trapped", False)]
)
def test_scenarios_end_as_their_notes_say(scenario, trusted):
    assert run(scenario).verdict.trusted == trusted


@pytest.mark.parametrize("changes", [{}, {"blocked": True}, {"target": "pumps"}])
def test_the_two_factors_of_alpha_cancel(changes):
    _, rows = figures.alpha_table(run(steps=50, **changes).detail)
    assert [row[3] for row in rows] == ["1.000000"] * 5
    assert all(row[1] != "1" for row in rows)


def test_only_the_tied_block_helps():
    panel = figures.blocking_panel(run(steps=50).detail)
    plain, wrong, right = (layers(panel, name)[0].y[3] for name in ("one at a time", "x with z", "x with y"))
    assert min(plain, wrong) > 0.85 and right < 0.06


def test_efficiency_of_the_systematic_scan_has_its_closed_form():
    curve = layers(figures.efficiency_panel(run(steps=50).detail), "systematic")[0].columns()
    np.testing.assert_allclose(curve["y"], 500 * (1 - curve["x"] ** 2) / (1 + curve["x"] ** 2), rtol=1e-6)
