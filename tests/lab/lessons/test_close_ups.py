"""What each close-up draws is what its sampler did."""

import numpy as np
import pytest
from scipy import stats

from mcmc_lab.lessons import hamiltonian
from mcmc_lab.lessons.compare import LESSON
from mcmc_lab.lessons.compare.mechanisms import CLOSE_UPS
from tests.lessons import runs_of

SCENARIOS = {scenario.id: scenario.values for scenario in LESSON.scenarios}
PRECISION = np.linalg.inv([[1, 0.9], [0.9, 1]])  # of the default target


close_up = runs_of(LESSON)


def drawn(outcome, label, panel=0):
    [layer] = [layer for layer in outcome.scene.panels[panel].layers if layer.label == label]
    return layer.columns()


@pytest.mark.parametrize("target", ["gamma", "banana", "pumps", "own"])
@pytest.mark.parametrize("name", CLOSE_UPS)
def test_the_chain_ends_on_its_last_draw_and_no_tick_goes_backwards(name, target):
    outcome = close_up(view=name, target=target, steps=20)
    assert drawn(outcome, "chain")["x"][-1] == pytest.approx(outcome.draws[0, -1, 0])
    for layer in (layer for panel in outcome.scene.panels for layer in panel.layers):
        assert (np.diff([*layer.columns().get("tick", []), outcome.scene.last]) >= 0).all()


def test_the_adaptive_ellipse_starts_round_and_learns_the_ridge():
    widths = close_up(view="adaptive").scene.captions[0].columns
    ratio = widths["longest"][1:] / widths["shortest"][1:]
    assert ratio[0] == pytest.approx(1)
    assert ratio[-1] == pytest.approx(np.sqrt(1.9 / 0.1), rel=0.4)
    assert np.ptp(ratio[100:]) == 0


def test_gibbs_moves_along_one_axis_at_a_time():
    chain = drawn(close_up(view="gibbs"), "chain")
    assert (np.diff(chain["x"])[1::2] == 0).all()
    assert (np.diff(chain["y"])[::2] == 0).all()


def test_a_try_is_in_the_slice_exactly_when_the_density_is_above_it():
    outcome = close_up(view="slice", target="normal")
    hits, misses, bracket = (drawn(outcome, label) for label in ("in", "out", "bracket"))
    assert (stats.norm.pdf(hits["x"]) >= hits["y"]).all()
    assert (stats.norm.pdf(misses["x"]) < misses["y"]).all()
    after = misses["tick"]  # the bracket's rows count from tick 1
    assert (
        np.isclose(bracket["x"][after], misses["x"]) | np.isclose(bracket["x2"][after], misses["x"])
    ).all()


def test_the_bracket_is_said_to_shrink_exactly_when_it_does():
    caption = close_up(view="slice").scene.captions[0]
    said = ["shrunk" in caption.templates[case] for case in caption.case]
    tries = np.asarray(caption.case[1:]) > 1
    assert ((np.diff(caption.columns["width"]) < -1e-12) == said[1:])[tries].all()
    assert any(said)


def test_the_drift_points_uphill():
    arrow = drawn(close_up(view="mala"), "drift")
    tail, head = np.column_stack([arrow["x"], arrow["y"]]), np.column_stack([arrow["x2"], arrow["y2"]])
    assert (np.vecdot(head - tail, -tail @ PRECISION) > 0).all()


def test_the_energy_error_that_is_shown_sets_alpha():
    settings = hamiltonian.LESSON.settings({"step_size": 0.4, "steps": 50})
    said = hamiltonian.LESSON.run(settings).scene.captions[0].columns
    np.testing.assert_allclose(said["alpha"][1:], np.minimum(1, np.exp(-said["error"][1:])))


@pytest.mark.parametrize("seed", range(1, 6))
@pytest.mark.parametrize(
    ("scenario", "words"),
    [("bracket", "new end"), ("ladder", "jumps to")],
)
def test_each_scenario_shows_what_it_promises(scenario, words, seed):
    caption = close_up(**SCENARIOS[scenario], seed=seed).scene.captions[0]
    assert any(words in caption.templates[case] for case in caption.case)


@pytest.mark.parametrize("seed", range(1, 6))
def test_the_ladder_carries_the_cold_chain_to_both_modes(seed):
    x = close_up(**SCENARIOS["ladder"], seed=seed).draws[0, :, 0]
    assert x.min() < -3 < 3 < x.max()
