import numpy as np
import pytest
from scipy import stats

from mcmc_core.teaching.distributions import Beta
from mcmc_lab.lessons.why_sample import LESSON, figures
from tests.lessons import columns, runs_of

run = runs_of(LESSON)


def test_exact_answers_are_those_of_the_beta_posterior():
    outcome = run(prior="sceptical", recovered=12, not_recovered=5, threshold=0.4)
    posterior = stats.beta(16, 21)
    exact = [posterior.sf(0.4), posterior.mean(), stats.betabinom.mean(10, 16, 21)]
    assert [estimate.exact for estimate in outcome.estimates] == pytest.approx(exact)
    assert outcome.verdict.trusted


def test_the_stated_errors_are_the_spread_of_repeated_runs():
    runs = [run(seed=seed, steps=200).estimates for seed in range(200)]
    scores = np.array([[(e.value - e.exact) / e.mcse for e in estimates] for estimates in runs])
    assert scores.std(axis=0) == pytest.approx([1, 1, 1], abs=0.2)
    assert scores.mean(axis=0) == pytest.approx([0, 0, 0], abs=0.3)


def test_the_pile_fills_the_posterior():
    pile = run(steps=10_000).scene.panels[1]
    x, y = (np.concatenate([columns(pile, side)[name] for side in ("below", "above")]) for name in "xy")
    assert len(x) == 10_000
    assert np.mean(y / stats.beta.pdf(x, 11, 7) < 0.5) == pytest.approx(0.5, abs=0.02)


def test_a_longer_run_begins_with_the_same_draws():
    np.testing.assert_array_equal(run(steps=50).draws, run(steps=500).draws[:, :50])


def test_an_event_that_no_draw_meets_is_not_given_an_error_of_zero():
    outcome = run(recovered=0, not_recovered=100)
    assert outcome.estimates[0].exact == pytest.approx(stats.beta.sf(0.5, 4, 104), rel=1e-6, abs=0)
    assert np.isnan(outcome.estimates[0].mcse)
    assert not outcome.verdict.trusted and "None of the 1,000 draws fell above" in outcome.verdict.text


def test_the_error_falls_as_one_over_root_n():
    typical = columns(figures.error_panel(run().detail), "typical error")
    assert np.polyfit(np.log(typical["x"]), np.log(typical["y"]), 1)[0] == pytest.approx(-0.5, abs=0.04)


def test_one_cell_of_a_grid_misses_a_triangle_by_a_quarter():
    assert figures.grid_error(Beta(2, 1), 1) == pytest.approx(0.25)


def test_a_grid_wins_with_few_unknowns_and_loses_with_many():
    panel = figures.equal_budget_panel(run().detail)
    grid, draws = columns(panel, "grid")["y"], columns(panel, "draws")["y"]
    assert np.all(grid[:2] < draws[:2]) and np.all(grid[5:] > draws[5:])


@pytest.mark.parametrize(
    ("points", "unknowns", "time"),
    [(10, 3, "under two seconds"), (10, 12, "17 minutes"), (10, 17, "3.2 years")],
)
def test_the_time_that_a_grid_takes(points, unknowns, time):
    assert figures.grid_cost_in_words(points, unknowns).endswith(f"{time}.")


@pytest.mark.parametrize(("prior", "fewest"), [("sceptical", 27), ("flat", 9)])
def test_the_counts_in_the_worked_solution_are_the_fewest(prior, fewest):
    short, enough = (run(prior=prior, recovered=n).detail.exact_share for n in (fewest - 1, fewest))
    assert short < 0.95 < enough


@pytest.mark.parametrize(
    ("changes", "side", "near"),
    [({"recovered": 70, "not_recovered": 30}, "below", 1), ({"threshold": 0.95}, "above", 0)],
)
def test_a_one_sided_pile_says_which_end_the_chance_is_near(changes, side, near):
    outcome = run(**changes)
    assert outcome.estimates[0].exact == pytest.approx(near, abs=1e-3)
    assert f"fell {side}" in outcome.verdict.text and f"is near {near}," in outcome.verdict.text


def test_a_hundred_independent_draws_seldom_raise_an_alarm():
    outcomes = [run(seed=seed, steps=100) for seed in range(100)]
    assert sum(not outcome.verdict.trusted for outcome in outcomes) < 5
    assert all(e.ess is None and e.rhat is None for e in outcomes[0].estimates)


@pytest.mark.parametrize("changes", [{}, {"recovered": 100, "not_recovered": 100}, {"threshold": 0.33}])
def test_the_threshold_can_be_dragged_either_way_within_the_picture(changes):
    pile = run(**changes).scene.panels[1]
    (handle,) = pile.handles
    assert handle.name == "threshold" and handle.x == handle.value == changes.get("threshold", 0.5)
    assert pile.x.low <= min(handle.stops.values) < handle.value < max(handle.stops.values) <= pile.x.high
