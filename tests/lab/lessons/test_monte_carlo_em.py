import numpy as np
import pytest

from mcmc_lab.lessons.monte_carlo_em import LESSON, figures
from tests.lessons import columns, runs_of

run = runs_of(LESSON)


def test_linkage_ends_at_the_published_maximum_and_growth_cuts_the_noise():
    outcome = run()
    fixed, growing = outcome.estimates
    assert growing.exact == pytest.approx(0.6268214979, abs=1e-10)
    assert max(fixed.errors_off, growing.errors_off) < 4
    assert growing.mcse < fixed.mcse / 5
    assert outcome.verdict.trusted


def test_the_logistic_model_ends_at_the_published_maximum():
    outcome = run("logistic")
    beta, sigma = outcome.estimates[2:]
    assert (beta.exact, sigma.exact**2) == pytest.approx((6.132, 1.766), abs=5e-4)
    assert max(beta.errors_off, sigma.errors_off) < 4
    assert outcome.verdict.trusted


@pytest.mark.parametrize(("scenario", "reason"), [("never-settles", "jitter"), ("early", "more iterations")])
def test_a_run_that_has_not_settled_is_not_trusted(scenario, reason):
    trusted, text = run(scenario).verdict
    assert not trusted and reason in text


def test_each_m_step_goes_to_the_top_of_the_hill_that_is_drawn():
    outcome = run(size=1, steps=5)
    hills = columns(outcome.scene.panels[1], "hill from the draws")
    for k in range(1, 6):
        x, y = (hills[name][hills["tick"] == 2 * k - 1] for name in "xy")
        assert x[y.argmax()] == pytest.approx(outcome.detail.growing.path[k, 0], abs=0.006)


def test_the_last_e_step_fills_its_exact_distribution():
    panel = run(size=100, growth=100, steps=10).scene.panels[0]
    bars, distribution = columns(panel, "m draws"), columns(panel, "their exact distribution")
    assert bars["y"][bars["tick"] == 19] == pytest.approx(
        distribution["y"][distribution["tick"] == 19], abs=0.016
    )


def test_the_table_holds_the_published_iterates():
    _, rows = figures.iterate_table(run(start_theta=0.5).detail)
    assert [row[1] for row in rows[:4]] == ["0.500000", "0.608247", "0.624321", "0.626489"]


def test_the_floor_falls_as_one_over_root_m():
    floor = columns(figures.noise_floor_panel(run().detail), "200 runs")
    assert np.polyfit(np.log(floor["x"]), np.log(floor["y"]), 1)[0] == pytest.approx(-0.5, abs=0.05)


@pytest.mark.parametrize("steps", [3, 5])
def test_a_handful_of_draws_is_never_trusted(steps):
    assert not any(run(size=1, growth=100, steps=steps, seed=seed).verdict.trusted for seed in range(20))
    assert "from 1 to 16 draws" in run(size=1, growth=100, steps=5).verdict.text


def test_the_one_step_exercise_takes_only_the_third_decimal():
    low, high = LESSON.exercises[0].accepted
    assert 0.607 < low <= 0.608 < 59 / 97 <= high < 0.609


def test_the_download_holds_every_run_on_the_screen():
    outcome = run()
    lines = [each.y for each in outcome.scene.panels[3].layers if each.role in ("series2", "draws")]
    assert outcome.names == ["theta_fixed", "theta_growing"]
    np.testing.assert_array_equal(lines, np.concatenate(outcome.draws.transpose(2, 0, 1)))


def test_a_dragged_start_sets_the_controls_within_their_limits():
    (handle,) = run().scene.panels[1].handles
    assert LESSON.on_drag(LESSON.settings(), handle.name, 0.9) == {"start_theta": 0.9}
    (handle,) = run("early").scene.panels[1].handles
    assert (handle.x, handle.y) == (2, 2.5)
    assert LESSON.dragged(LESSON.settings(), handle.name, [7.5, 0]) == {"start_beta": 7.5, "start_sigma": 0.5}
