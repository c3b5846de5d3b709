import numpy as np
import pytest
from numpy.testing import assert_allclose

from mcmc_lab.lessons.markov_chains import LESSON, futures, presets
from mcmc_lab.lessons.states import balance


def run(**changes):
    return LESSON.run(LESSON.settings(changes))


@pytest.mark.parametrize(
    ("matrix", "start", "exact"),
    [
        (presets.WEATHER, 1, [2 / 5, 1 / 5, 2 / 5]),
        (presets.URN, 1, [1 / 16, 1 / 4, 3 / 8, 1 / 4, 1 / 16]),
        (presets.ISLANDS, 1, [2 / 5, 3 / 5]),
        (presets.ISLANDS, 3, [4 / 5, 1 / 5]),
        (presets.LEAKING, 1, [1 / 3, 2 / 3]),
    ],
)
def test_visits_approach_the_distribution_of_the_class_entered(matrix, start, exact):
    estimates = run(matrix=matrix, start=start, steps=10_000).estimates
    assert_allclose([e.exact for e in estimates], exact)
    assert all(e.errors_off < 4 for e in estimates)


def test_a_gambler_can_end_either_way():
    outcomes = [run(matrix=presets.RUIN, start=3, steps=50, seed=seed) for seed in range(20)]
    endings = {(o.estimates[0].name, o.remarks[-1].split()[-1]) for o in outcomes}
    assert endings == {("share of broke", "9/13."), ("share of rich", "4/13.")}
    assert all("exactly 1" in o.verdict.text for o in outcomes)
    assert "exactly 1" not in run(matrix=presets.LEAKING).verdict.text


def test_a_walk_that_has_not_settled_is_not_trusted():
    verdict = run(matrix="a,0.999999999,1e-9\nb,0,1").verdict
    assert not verdict.trusted
    assert "leave for good" in verdict.text


def test_a_walk_that_settles_at_its_last_step_still_shows():
    matrix = "a,0.98,0.02,0\nb,0,1/2,1/2\nc,0,1/2,1/2"
    entered = run(matrix=matrix).detail.entered
    outcome = run(matrix=matrix, steps=entered)
    assert outcome.encoded_scene
    assert not outcome.verdict.trusted


def test_exact_autocorrelation_of_two_states():
    exact = run(matrix="a,0.7,0.3\nb,0.1,0.9").scene.panels[-1].layers[-1]
    assert_allclose(exact.y, 0.6**exact.x)


def test_chapman_kolmogorov_from_a_nice_day_to_rain():
    settings = LESSON.settings({"start": 2, "to": 1, "m": 1, "n": 2})
    _, rows = futures.chapman_kolmogorov(LESSON.run(settings).detail, settings)
    assert [row[3] for row in rows[:3]] == ["7/32", "0", "3/16"]
    assert rows[2][4] == rows[3][4] == "13/32"


def test_a_period_keeps_the_distribution_at_a_distance_but_not_the_visits():
    at_step, on_average = futures.distance_panel(run(matrix=presets.URN).detail).layers
    assert np.all(at_step.y >= 0.5 - 1e-12)
    assert on_average.y[-1] < 0.05


def test_the_cycle_keeps_its_distribution_without_detailed_balance():
    journey = run(matrix=presets.CYCLE).detail
    assert balance.pair_table(journey.chain, journey.distribution)[1][0] == ["A, B", "1/4", ">", "1/12"]
    assert balance.outcome(balance.inflow_table(journey.chain, journey.distribution)) == "holds"
