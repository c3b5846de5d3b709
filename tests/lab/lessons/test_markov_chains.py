import numpy as np
import pytest
from numpy.testing import assert_allclose

from mcmc_lab.lesson_kit.blocks import Download, Table
from mcmc_lab.lesson_kit.states import balance
from mcmc_lab.lesson_kit.states.layout import read_places
from mcmc_lab.lessons.markov_chains import LESSON, editing, futures, presets, sections
from mcmc_lab.lessons.markov_chains.story import CHANCES
from tests.lessons import beats_of, right_guess, runs_of, stacks

run = runs_of(LESSON)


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
    rows = futures.chapman_kolmogorov(LESSON.run(settings).detail, settings).rows
    assert [row[3] for row in rows[:3]] == ["7/32", "0", "3/16"]
    assert rows[2][4] == rows[3][4] == "13/32"


def test_a_period_keeps_the_distribution_at_a_distance_but_not_the_visits():
    _, at_step, on_average = futures.distance_panel(run(matrix=presets.URN).detail).layers
    assert np.all(at_step.y >= 0.5 - 1e-12)
    assert on_average.y[-1] < 0.05


def test_the_cycle_keeps_its_distribution_without_detailed_balance():
    journey = run(matrix=presets.CYCLE).detail
    assert balance.pair_table(journey.chain, journey.distribution).rows[0] == ["A, B", "1/4", ">", "1/12"]
    assert balance.outcome(balance.inflow_table(journey.chain, journey.distribution)) == "holds"


def blocks(section, kind, **changes):
    settings = LESSON.settings(changes)
    return [block for block in section.blocks(LESSON.run(settings), settings) if isinstance(block, kind)]


def test_the_power_has_six_figures_and_downloads_in_full():
    table, download = (blocks(sections.several_steps, kind, n=5)[0] for kind in (Table, Download))
    assert table.rows[0] == ("rain", "0.400391", "0.200195", "0.399414")  # 410, 205 and 409 in 1,024
    assert download.make().splitlines()[1] == "rain,0.400390625,0.2001953125,0.3994140625"


def test_passage_and_return_times_in_the_land_of_oz():
    (table,) = blocks(sections.passage, Table)
    assert table.rows[:2] == [("rain", "0", "4", "3.33333", "2.5"), ("nice", "2.66667", "0", "2.66667", "5")]


def test_absorption_columns_name_the_states():
    assert {"ends in broke", "ends in rich"} <= set(
        blocks(sections.long_run, Table, matrix=presets.RUIN)[1].header
    )


def test_draws_are_whole_rows_and_estimates_use_no_later_term():
    outcome = run()
    assert outcome.draws.dtype.kind == "i"
    assert all(e.ess is None and e.rhat is None for e in outcome.estimates)
    assert "worth only" in run(matrix=presets.STICKY).verdict.text


def test_an_added_state_that_cannot_be_reached_is_named_until_an_arrow_leads_to_it():
    settings = LESSON.settings()
    settings |= LESSON.on_drag(settings, "add", [2.0, -1.0])
    assert read_places(settings["places"])[-1] == 2 - 1j
    assert run(**settings).verdict.trusted is False and "from rain to D" in run(**settings).verdict.text
    settings |= LESSON.on_drag(settings, "arrow 1", 3)
    assert_allclose(run(**settings).detail.chain.matrix[1], [3 / 8, 0, 3 / 8, 1 / 4])
    assert run(**settings).verdict.trusted
    assert LESSON.on_drag(settings, "arrow 0", 0)["matrix"].startswith("rain,0.625,"), "an old arrow grows"


def test_any_run_of_drags_leaves_a_chain_that_can_be_drawn_and_linked():
    rng, settings = np.random.default_rng(0), LESSON.settings({"steps": 50})
    for turn in range(30):
        outcome = run(**settings)
        assert outcome.encoded_scene
        handles = outcome.scene.panels[0].handles
        handle = handles[-1] if turn % 3 == 0 else handles[rng.integers(len(handles))]
        value = rng.choice(handle.stops.values) if handle.stops else rng.normal(0, 2, 2).round(1)
        settings |= LESSON.on_drag(settings, handle.name, value)
        for key in "matrix", "places":
            assert LESSON.by_key[key].parse(settings[key]) == settings[key]
    assert len(outcome.detail.chain.states) == 12


@pytest.mark.parametrize(("removed", "start", "to"), [(0, 2, 1), (1, 2, 1), (2, 1, 2)])
def test_removing_a_state_keeps_the_start_the_end_and_the_places(removed, start, to):
    places = ["0,0", "2,0", "0,2"]
    changes = editing.remove_state(
        LESSON.settings({"start": 3, "to": 2, "places": " ".join(places)}), removed
    )
    del places[removed]
    assert (changes["start"], changes["to"], changes["places"]) == (start, to, " ".join(places))


def test_what_the_story_says_of_visits_and_crowds():
    beats = beats_of(LESSON.route)
    bars = beats["chain"].scene.panels[-1].layers[0].y
    assert_allclose(bars[-1], [20, 30, 50], atol=2)
    assert bars[0].tolist() == [0, 0, 100], "the paused picture hides the answer"
    assert stacks(beats["stationary"].scene, 0) == [100, 0, 0, 0, 0]
    assert stacks(beats["stationary"].scene, 1) == [40, 60, 0, 0, 0]
    assert stacks(beats["stationary"].scene, beats["stationary"].scene.last) == [20, 0, 30, 0, 50]
    assert stacks(beats["whole"].scene, 1) == [8, 24, 3, 30, 35] and right_guess(beats["whole"]) == "12"
    moved = beats["walk"].scene.captions[0].case[beats["walk"].action.start :][:4] == 1
    assert moved.all(), "the first presses of Step each move the token"
    dragged = np.array([scene.panels[1].layers[0].y[0] for scene in beats["arrow"].action.scenes])
    exact = np.column_stack([np.tile([2, 3], (10, 1)), 1.5 / CHANCES])  # by detailed balance
    assert_allclose(dragged, 100 * exact / exact.sum(axis=1, keepdims=True), atol=2.5)


@pytest.mark.parametrize("n", [800, 10**9])
def test_a_high_power_of_a_periodic_chain_is_still_seen_to_swing(n):
    journey = run(matrix=presets.URN).detail
    steps, distributions = futures.forecast(journey, LESSON.settings({"n": n}))
    assert steps[-1] == n
    assert distributions[-1] == pytest.approx([1 / 8, 0, 3 / 4, 0, 1 / 8])
    assert distributions[1, 2] == 0 < distributions[2, 2]


def test_the_gambler_is_told_how_long_the_game_lasts():
    assert "3.85 steps" in run(matrix=presets.RUIN, start=3).remarks[0]
