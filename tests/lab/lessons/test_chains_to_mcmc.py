import re
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mcmc_core.base import InputError
from mcmc_core.markov import walk
from mcmc_lab.lesson_kit.states.grid import Grid
from mcmc_lab.lessons.chains_to_mcmc import LESSON
from mcmc_lab.lessons.chains_to_mcmc.editing import add_state
from mcmc_lab.lessons.chains_to_mcmc.story import MATRIX, WEIGHTS, proposals
from tests.lessons import beats_of, right_guess, runs_of, stacks

SCENARIOS = {scenario.id: scenario.values for scenario in LESSON.scenarios}


run = runs_of(LESSON)


@pytest.mark.parametrize("name", SCENARIOS)
def test_every_scenario_keeps_the_target_and_only_a_sweep_breaks_the_balance(name):
    balance = "fails" if name == "systematic-scan" else "holds"
    assert f"the target is stationary, and detailed balance {balance}" in run(name).remarks[-1]


def test_the_constant_cancels():
    assert_allclose(run("constant").detail.chain.matrix, run().detail.chain.matrix)


def test_the_diagonal_is_told_as_rejected_mass():
    assert run().detail.workings[2][2] == "Staying in C: 0 proposed, plus 3/10 + 1/5 rejected. P = 1/2."


@pytest.mark.parametrize("method", ["random-scan", "systematic-scan"])
def test_the_arithmetic_in_each_gibbs_working_is_right(method):
    for row in run(method=method, joint="a,1,2\nb,3,4").detail.workings:
        for working in row:
            terms, result = re.search(r"P = (.*) = (.*)\.$", working).groups()
            products = (map(Fraction, term.split("×")) for term in terms.split("+"))
            assert sum(a * b for a, b in products) == Fraction(result)


@pytest.mark.parametrize(
    "changes", [SCENARIOS["one-way"], {"method": "random-scan", "joint": "a,1,0\nb,0,1"}]
)
def test_a_chain_that_cannot_cross_the_target_is_not_trusted(changes):
    assert "cannot travel" in run(**changes).verdict.text


def test_a_state_of_weight_zero_is_never_visited():
    outcome = run(weights="A,0,0,1/2,1/2\nB,1,1/2,0,1/2\nC,3,1/2,1/2,0")
    assert outcome.estimates[0].value == 0
    assert outcome.estimates[2].errors_off < 4


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"weights": "A,-1,0,1\nB,1,1,0"}, "weight"),
        ({"weights": "A,0,0,1\nB,0,1,0"}, "one must be above 0"),
        ({"weights": "A,1,0,1\nB,1,1/2,0"}, r"Row 2 \(B\) sums to 0.5"),
        ({"method": "random-scan", "joint": "a,1,1\nb,0,0"}, "conditional is undefined"),
    ],
)
def test_refusals_name_the_cause(changes, message):
    with pytest.raises(InputError, match=message):
        run(**changes)


@pytest.mark.parametrize("scenario", ["patients", "walk", "lopsided", "islands"])
def test_an_added_state_gets_its_share_of_the_visits(scenario):
    settings = LESSON.settings(SCENARIOS[scenario])
    built = run(**settings | add_state(settings)).detail
    assert built.chain.irreducible and built.weights[-1] == built.weights[-2]
    assert_allclose(built.chain.stationary[0], built.weights / built.weights.sum())


def test_a_state_that_nothing_proposes_is_named():
    verdict = run(weights="A,2,0,1,0\nB,3,1,0,0\nC,1,1,0,0").verdict
    assert not verdict.trusted and "from A to C," in verdict.text


def test_ten_islands_get_visits_in_proportion_and_two_more_fit():
    outcome = run("islands")
    assert_allclose([e.exact for e in outcome.estimates], np.arange(1, 11) / 55)
    assert outcome.verdict.trusted and outcome.draws.dtype.kind == "i"
    settings = LESSON.settings(SCENARIOS["islands"])
    for _ in range(3):
        settings |= add_state(settings)
    assert len(run(**settings).estimates) == 12


@pytest.mark.parametrize("show", ["building", "walk"])
@pytest.mark.parametrize("method", ["metropolis", "systematic-scan"])
@pytest.mark.parametrize("weights", ["A,2,0,1\nB,3,1,0", "A,0,0,1\nB,1e12,1,0", "A,1e-12,0,1\nB,1e-12,1,0"])
def test_a_weights_handle_sets_that_weight_at_both_ends_of_its_range(show, method, weights):
    settings = LESSON.settings({"show": show, "method": method, "weights": weights, "steps": 50})
    before = run(**settings)
    handle = [handle for panel in before.scene.panels for handle in panel.handles][1]
    for value in handle.stops.values[0], handle.stops.values[-1]:
        expected = before.detail.weights.copy()
        expected[1] = value
        assert_allclose(
            run(**settings | LESSON.on_drag(settings, handle.name, value)).detail.weights, expected
        )


def test_a_link_keeps_a_row_that_is_still_to_be_mended():
    assert Grid.read(LESSON.by_key["weights"].parse("A,x,0,1\nB,1,1,1")).cells[0][0] == "x"
    with pytest.raises(InputError, match="a weight and a chance"):
        LESSON.by_key["weights"].parse("A,0,1\nB,1,0")


def test_the_storys_sums():
    p = np.array([0.5, 0.7, 0.9])
    assert_allclose(WEIGHTS, 100 * (p / 0.7) ** 7 * ((1 - p) / 0.3) ** 3, atol=0.5)
    assert_allclose(MATRIX, [[0.5, 0.5, 0], [0.22, 0.67, 0.11], [0, 0.5, 0.5]])
    beats = beats_of(LESSON.route)
    bars = {name: beats[name].scene.panels[-1].layers[0].y[-1] for name in ("mcmc", "bridge", "whole")}
    assert_allclose(bars["mcmc"], [26.5, 60.2, 13.3], atol=2)
    assert_allclose(bars["bridge"], bars["mcmc"])
    assert_allclose(bars["whole"], np.array([44, 100, 50]) / 1.94, atol=2)
    assert right_guess(beats["whole"]) == f"{0.5 * 50 / 100:.0%}"


def test_the_crowd_keeps_its_stacks_just_when_the_flows_balance():
    beats = beats_of(LESSON.route)
    assert stacks(beats["flows"].scene, 2) == [72, 0, 33, 0, 61]
    assert all(stacks(beats["balance"].scene, tick) == [44, 0, 100, 0, 22] for tick in range(0, 13, 2))
    drag = beats["refuse"].action
    for refused, scene in zip(drag.values, drag.scenes, strict=True):
        assert stacks(scene, 1) == [22, 72 - refused, 39 + refused, 22, 11]
        assert len(scene.panels[0].layers[-1].x) == refused
        assert ("Balanced" in scene.captions[0].templates[0]) == (refused == 28)


def test_the_storys_coin_is_fair_and_explains_every_move():
    uniforms = np.random.default_rng(0).random(20_000)
    path = walk(MATRIX, 0, uniforms)
    proposed, moved = proposals(path, uniforms), np.diff(path) != 0
    assert np.array_equal(path[1:][moved], proposed[moved])
    assert moved[(path[:-1] == 1) & (proposed == 0)].mean() == pytest.approx(0.44, abs=0.03)
    assert moved[(path[:-1] != 1) & (proposed == 1)].all()
