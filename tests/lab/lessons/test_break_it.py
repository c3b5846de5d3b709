import numpy as np
import pytest
from numpy.testing import assert_allclose

from mcmc_core.diagnostics import ess_bulk, mcse_mean
from mcmc_core.samplers import Metropolis
from mcmc_core.teaching.broken import NoHastings
from mcmc_lab.lesson_kit import judge
from mcmc_lab.lesson_kit.patients import LeansLow
from mcmc_lab.lessons.break_it import LESSON
from mcmc_lab.lessons.break_it.cases import CASES
from mcmc_lab.lessons.break_it.predictions import guesses
from mcmc_lab.lessons.break_it.story import EARLY, LEAN, chains
from tests.lessons import beats_of


@pytest.mark.parametrize(
    ("mistake", "limit"),
    [
        ("no-hastings", [0.462, 0.346, 0.192]),
        ("dropped-rejections", [0.286, 0.357, 0.357]),
        ("stale-gibbs", [0]),
    ],
)
def test_the_switch_moves_the_run_from_the_right_distribution_to_the_wrong_one(mistake, limit):
    right, wrong = (
        LESSON.run(LESSON.settings({"mistake": mistake, CASES[mistake].switch: on})) for on in (False, True)
    )
    assert all(e.errors_off < 4 for e in right.estimates)
    assert wrong.verdict.text.startswith("Do not trust")
    assert_allclose(wrong.detail.wrong, limit, atol=5e-4)
    for estimate, value in zip(wrong.estimates[-len(limit) :], limit, strict=True):
        assert estimate.value == pytest.approx(value, abs=4 * estimate.mcse)


def test_explore_opens_on_the_patients_whose_mean_the_mistake_lowers():
    for on, limit in ((False, 8 / 12), (True, 8 / 13.5)):
        outcome = LESSON.run(LESSON.opening | {"no_hastings": on})
        (mean,) = outcome.estimates
        assert mean.value == pytest.approx(limit, abs=4 * mean.mcse) and outcome.verdict.trusted != on


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_exactly_one_line_is_marked(case):
    assert [line[0] for line in case.diff().splitlines() if line[0] != " "] == ["-", "+"]


@pytest.mark.parametrize(
    ("changes", "right"),
    [
        ({}, ["The one proposed most"]),
        ({"proposal": "gold"}, ["Low values of p"]),
        ({"proposal": "even"}, ["None"]),
        ({"proposal": "reversed"}, ["The heaviest", "The one proposed most"]),
        ({"proposal": "reversed", "weight": 1}, ["The heaviest", "The one proposed most"]),  # B: 9/17 > 1/2
        ({"mistake": "dropped-rejections"}, ["It shrinks"]),
        ({"mistake": "dropped-rejections", "weight": 3}, ["It shrinks"]),
        ({"mistake": "stale-gibbs"}, ["The correlation"]),
        ({"mistake": "stale-gibbs", "rho": 0.0}, ["Nothing"]),
    ],
)
def test_a_prediction_is_marked_for_the_settings_on_screen(changes, right):
    assert [guess.text for guess in guesses(LESSON.settings(changes)) if guess.right] == right


def test_a_mistake_that_a_short_run_hides_is_still_not_trusted():
    outcome = LESSON.run(
        LESSON.settings({"mistake": "stale-gibbs", "stale_values": True, "rho": 0.05, "steps": 200})
    )
    assert judge(outcome.estimates).trusted
    assert not outcome.verdict.trusted and "too short to show" in outcome.verdict.text


def test_hiding_the_mistake_needs_a_run_that_shows_it():
    task = LESSON.exercises[1]
    settings = LESSON.settings({**task.solved_by, "steps": 50})
    assert "does not show it" in task.fault(settings, LESSON.run(settings))


def test_the_exercise_takes_066_and_not_065():
    low, high = LESSON.exercises[0].accepted
    assert 0.65 < low < 25 / 38 < 0.66 < high < 0.67


def test_all_four_chains_download_as_whole_rows():
    draws = LESSON.run(LESSON.settings({"steps": 50})).draws
    assert (draws.shape, draws.dtype.kind, set(draws.ravel())) == ((4, 50, 1), "i", {1, 2, 3})


def test_what_the_story_says_of_the_forgotten_hastings_term():
    right, wrong = (chains(sampler)[:, 1:] for sampler in (Metropolis, NoHastings))
    assert right.mean() == pytest.approx(2 / 3, abs=3 * mcse_mean(right))
    assert wrong.mean() == pytest.approx(8 / 13.5, abs=3 * mcse_mean(wrong))
    assert LeansLow(LEAN).wrong_limit.mean == pytest.approx(8 / 13.5)
    assert LeansLow(0).wrong_limit.mean == pytest.approx(2 / 3)
    assert wrong[:, :EARLY].mean() < 2 / 3 - 0.02, "the short run has something to repair"
    assert ess_bulk(wrong) > 1.3 * ess_bulk(right)
    assert np.mean(np.diff(right[0]) == 0) > max(0.5, np.mean(np.diff(wrong[0]) == 0)), "it often sticks"


def test_what_the_story_says_of_the_other_two_mistakes():
    beats = beats_of(LESSON.route)
    assert_allclose(beats["dropped"].scene.panels[1].layers[0].y[-1], [44.4, 33.3, 22.2], atol=4)
    cloud = beats["stale"].scene.panels[1].layers[0]
    assert_allclose(np.cov(cloud.x, cloud.y), np.eye(2), atol=0.25)
    assert [guess.text for guess in beats["dropped"].action.guesses if guess.right] == ["It shrinks"]
