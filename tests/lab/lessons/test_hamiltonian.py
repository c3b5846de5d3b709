"""What the lesson draws is what its sampler did, and what it says is true of the picture."""

import re

import numpy as np
import pytest

from mcmc_lab.lessons.hamiltonian import LESSON
from mcmc_lab.lessons.hamiltonian.sections import against_a_walk, step_size_panel
from tests.lessons import beats_of, runs_of

run = runs_of(LESSON)


def drawn(scene, label, panel=0):
    [layer] = [layer for layer in scene.panels[panel].layers if layer.label == label]
    return layer.columns()


def said(scene):
    caption = scene.captions[0]
    return " ".join({caption.templates[case] for case in np.ravel(caption.case)})


@pytest.mark.parametrize("changes", [{}, {"jitter": True, "mass": "dense"}, {"target": "own"}], ids=str)
def test_each_drawn_trajectory_ends_on_its_proposal_and_its_error_sets_alpha(changes):
    outcome = run(steps=50, step_size=0.2, **changes)
    path, words = drawn(outcome.scene, "trajectory"), outcome.scene.captions[0].columns
    ends = np.flatnonzero(np.diff(path["tick"], append=np.inf))
    np.testing.assert_allclose(path["x"][ends], outcome.detail.run.records["proposed"][0, :, 0], atol=1e-5)
    np.testing.assert_allclose(words["alpha"][1:], np.minimum(1, np.exp(-words["error"][1:])), atol=1e-5)


def test_the_controls_are_what_the_run_uses_and_it_follows_the_closed_form():
    """On a standard normal, the leapfrog turns through arccos(1 − ε²/2) at each step."""
    outcome = run(target="normal", step_size=0.5, leapfrog=7, start_x=2.0, steps=50)
    path, momentum = drawn(outcome.scene, "trajectory"), outcome.detail.run.records["momentum"][0, 0, 0]
    angle = np.arccos(1 - 0.5**2 / 2) * np.arange(8)
    exact = 2 * np.cos(angle) + momentum / np.sqrt(1 - 0.5**2 / 4) * np.sin(angle)
    np.testing.assert_allclose(path["x"][path["tick"] == 1], exact)


def test_nuts_moves_to_a_point_of_the_trajectory_that_it_drew():
    outcome = run(sampler="nuts", steps=50, jitter=True)
    path, chain, chosen = (drawn(outcome.scene, label) for label in ("trajectory", "chain", "chosen"))
    assert all(np.count_nonzero(path["tick"] == tick).bit_count() == 1 for tick in chain["tick"][1:])
    np.testing.assert_array_equal(chosen["tick"], chain["tick"][1:])
    np.testing.assert_allclose(chosen["x"], outcome.detail.run.path[0, 1:, 0])
    assert "a U-turn" in said(outcome.scene)


def test_deep_trees_end_the_run_early_and_say_so():
    outcome = run(sampler="nuts", step_size=0.02, target="funnel", steps=1000)
    assert f"stopped after {outcome.draws.shape[1] + 10} steps" in " ".join(outcome.remarks)


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("scenario", ["divergence", "funnel"])
def test_divergences_are_marked_and_overrule_the_verdict(scenario, seed):
    outcome = run(scenario, seed=seed, steps=300)
    assert "diverged" in outcome.verdict.text and not outcome.verdict.trusted
    marks = drawn(outcome.scene, "a divergence began here")
    assert len(marks["x"]) == outcome.detail.run.records["diverged"].sum()


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("scenario", ["one-step", "orbit"])
def test_a_chain_that_accepts_nearly_all_can_still_go_nowhere(scenario, seed):
    outcome = run(scenario, seed=seed)
    assert outcome.detail.run.acceptance > 0.95
    assert outcome.estimates[0].ess < 25 and not outcome.verdict.trusted


def test_two_steps_with_a_dense_mass_matrix_do_the_work_of_sixteen_and_a_diagonal_one_cannot():
    assert run("mass").estimates[0].ess > 0.6 * run().estimates[0].ess
    assert run("mass", mass="diagonal").estimates[0].ess < 100


def test_acceptance_falls_off_a_cliff_at_twice_the_narrowest_sd():
    accepted, diverged, _ = (layer.columns() for layer in step_size_panel(run(steps=50).detail).layers)
    cliff = 2 * np.sqrt(1 - 0.9)
    assert accepted["y"][accepted["x"] < 0.7 * cliff].min() > 0.75
    assert diverged["y"][diverged["x"] < cliff].max() == 0
    assert diverged["y"][diverged["x"] > 1.15 * cliff].min() > 0.95


def test_the_rival_walk_gets_a_step_for_each_gradient():
    assert f"{90 * 16:,} steps" in against_a_walk(run(steps=100).detail)[1]


def test_dragging_the_start_moves_the_chain():
    changes = LESSON.dragged(LESSON.settings(), "start", [0.7, 9.0])
    [handle] = (outcome := run(steps=50, **changes)).scene.panels[0].handles
    assert outcome.detail.run.start.tolist() == [[handle.x, handle.y]] == [[0.7, 9.0]]
    assert outcome.scene.panels[0].y.high > handle.y  # so that it can be dragged back


@pytest.fixture(scope="module")
def beats():
    return beats_of(LESSON.route)


def test_the_walk_covers_under_half_of_the_ridge(beats):
    assert np.ptp(drawn(beats["stagger"].scene, "its path")["x"]) < 2


def test_the_push_always_points_to_the_likeliest_value(beats):
    arrow = drawn(beats["bowl"].scene, "push", panel=1)
    assert np.array_equal(arrow["x2"] > arrow["x"], arrow["x"] < 0.7)
    assert arrow["x"].min() < 0.4 < 0.9 < arrow["x"].max()


def test_every_flick_stays_in_the_valley(beats):
    for scene in beats["flick"].action.scenes:
        path = drawn(scene, "trajectory")
        assert np.abs(path["x"] - path["y"]).max() < 0.5


def test_nearly_all_glides_are_accepted_and_few_jumps_as_long(beats):
    counts = beats["glide"].scene.captions[0].columns
    assert counts["hmc"][-1] > 0.9 * counts["n"][-1] > 3 * counts["walk"][-1]
    assert [guess.text for guess in beats["glide"].action.guesses if guess.right] == ["Nearly all"]


def test_the_story_says_divergence_exactly_where_the_leapfrog_is_unstable(beats):
    drag = beats["leapfrog"].action
    unstable = [float(size) > 2 * np.sqrt(1 - 0.95) for size in drag.texts]
    assert ["divergence" in said(scene) for scene in drag.scenes] == unstable
    assert "divergence" in said(beats["leapfrog"].scene)


def test_the_storys_u_turn_is_half_a_swing_along_the_ridge(beats):
    drag = beats["u-turn"].action
    turns = [n for n, scene in zip(drag.values, drag.scenes, strict=True) if "This is" in said(scene)]
    assert turns == [pytest.approx(np.pi * np.sqrt(1.95) / 0.12, abs=2)]


def test_a_fitted_mass_matrix_crosses_the_ridge_in_far_fewer_steps(beats):
    scenes = beats["mass"].action.scenes
    paths = [drawn(scene, "trajectory") for scene in scenes]
    counts = [int(re.search(r"\d+", said(scene))[0]) for scene in scenes]
    assert counts == [len(path["x"]) - 1 for path in paths] == sorted(counts, reverse=True)
    assert counts[0] > 5 * counts[-1]
    assert all((path["x"] + path["y"])[-1] / (path["x"] + path["y"])[0] < -0.93 for path in paths)


@pytest.mark.parametrize("target", ["own", "drawn"])
def test_the_start_can_be_dragged_on_a_typed_or_drawn_target(target):
    settings = LESSON.settings({"target": target, "steps": 50})
    (handle,) = LESSON.run(settings).scene.panels[0].handles
    wanted = handle.stops.values[len(handle.stops.values) // 3]
    moved = LESSON.run(settings | LESSON.dragged(settings, "start", wanted))
    assert moved.detail.path[0, 0] == pytest.approx(wanted) != handle.x
