import numpy as np
import pytest
from scipy import stats

from mcmc_core.base import InputError
from mcmc_lab.lesson_kit.sketch import KNOTS, write_heights
from mcmc_lab.lessons.metropolis_hastings import LESSON
from mcmc_lab.lessons.metropolis_hastings.scene import constant_panel
from mcmc_lab.lessons.metropolis_hastings.story import CODE
from tests.lessons import beats_of, layer, printed_by, runs_of

SCENARIOS = {scenario.id: scenario.values for scenario in LESSON.scenarios}
GAMMA = stats.gamma(3)
# q(y|x) at a step size of 1.5
PROPOSALS = {
    "normal": lambda y, x: stats.norm.pdf(y, x, 1.5),
    "uniform": lambda y, x: stats.uniform.pdf(y, x - 1.5, 3),
    "multiplicative": lambda y, x: stats.lognorm.pdf(y, 1.5, scale=x),
    "independent": lambda y, x: stats.norm.pdf(y, GAMMA.median(), 1.5),
}


run = runs_of(LESSON)


@pytest.mark.parametrize("proposal", PROPOSALS)
def test_the_caption_tells_each_step_with_its_hastings_term(proposal):
    outcome = run(target="gamma", proposal=proposal, size=1.5, steps=500)
    caption, path, q = outcome.scene.captions[0], outcome.detail.run.path[0, :, 0], PROPOSALS[proposal]
    told = {name: values[1:] for name, values in caption.columns.items()}
    x, y = told["x0"], told["y0"]
    ratio, hastings = GAMMA.pdf(y) / GAMMA.pdf(x), q(x, y) / q(y, x)
    np.testing.assert_allclose(told["there"] / told["here"], ratio, atol=1e-12)
    np.testing.assert_allclose(told["hastings"], hastings)
    np.testing.assert_allclose(told["alpha"], np.minimum(1, ratio * hastings), atol=1e-12)
    if proposal == "independent":
        np.testing.assert_allclose([told["q_here"], told["q_there"]], [q(x, y), q(y, x)])
    assert ("Hastings term" in caption.templates[1]) == (proposal in ("multiplicative", "independent"))

    moves = told["u"] < told["alpha"]
    np.testing.assert_array_equal(x, path[:-1])
    np.testing.assert_array_equal(path[1:], np.where(moves, y, x))
    for case, moved in zip(caption.case[1:], moves, strict=True):
        assert ("accepted" in caption.templates[case]) == moved
        assert ("move to" if moved else "stay at") in outcome.scene.code[caption.lines[case][-1]]


@pytest.mark.parametrize("proposal", ["normal", "multiplicative", "independent"])
def test_the_drawn_proposal_is_the_one_that_is_used(proposal):
    outcome = run(target="gamma", proposal=proposal, size=1.5, steps=100)
    stamp, x = layer(outcome.scene.panels[0], "proposal q"), outcome.detail.run.path[0, -2, 0]
    y, height = stamp.x[-1] + stamp.x2[-1] * stamp.shape[0][1:-1], stamp.shape[1][1:-1]
    density = PROPOSALS[proposal](y, x)
    np.testing.assert_allclose(height / height.max(), density / density.max())


@pytest.mark.parametrize(
    ("changes", "means"),
    [
        ({}, [0]),
        ({"proposal": "uniform"}, [0]),
        (SCENARIOS["hastings"], [3]),  # 2 without the Hastings term
        (SCENARIOS["independent"], [0.6]),
        ({"target": "correlated", "size": 1.0}, [0, 0]),
        ({"target": "own", "formula": "exp(-(x - 5000)^2 / 20000)"}, [5000]),
    ],
)
def test_estimates_meet_the_truth(changes, means):
    for estimate, mean in zip(run(**changes, steps=5000).estimates, means, strict=True):
        assert estimate.exact == pytest.approx(mean, abs=1e-3)
        assert estimate.value == pytest.approx(mean, abs=4 * estimate.mcse)
        assert estimate.ess > 100


def test_with_no_mean_the_median_is_compared():
    (estimate,) = run(target="own", formula="1/(1 + (x-2)^2)").estimates
    assert estimate.name.startswith("median")
    assert estimate.exact == pytest.approx(2)


@pytest.mark.parametrize("constant", [0.001, 1e6])
@pytest.mark.parametrize("target", ["gamma", "banana"])
def test_a_constant_changes_the_heights_and_nothing_else(target, constant):
    plain, scaled = (run(target=target, constant=c, steps=500) for c in (1.0, constant))
    np.testing.assert_array_equal(scaled.draws, plain.draws)
    before, after = (outcome.scene.captions[0].columns for outcome in (plain, scaled))
    np.testing.assert_allclose(after["here"], constant * before["here"])
    np.testing.assert_allclose(after["alpha"], before["alpha"])
    assert constant_panel(scaled.detail).title == "The chains differ at 0 of 500 steps"


def test_the_middle_of_three_step_sizes_wins():
    outcome = run("side-by-side")
    small, right, large = (estimate.ess for estimate in outcome.estimates)
    assert right > 5 * max(small, large)
    moves = [outcome.scene.captions[0].columns[f"moves{i}"][-1] / 2000 for i in range(3)]
    # On a standard normal, normal steps of size s are accepted at the rate (2/π) arctan(2/s).
    assert moves == pytest.approx(2 / np.pi * np.arctan(2 / np.array([0.1, 2.5, 62.5])), abs=0.04)


def test_burn_in_sets_the_far_start_aside():
    whole, trimmed = (run("far-start", burn_in=n) for n in (0, 200))
    np.testing.assert_array_equal(trimmed.draws, whole.draws[:, 200:])
    np.testing.assert_array_equal(
        layer(trimmed.scene.panels[2], "draws").columns()["x"], trimmed.draws.ravel()
    )
    assert whole.estimates[0].value > trimmed.estimates[0].value + 0.3


def test_small_steps_mostly_stay_trapped():
    trapped = [run(**SCENARIOS["trapped"], seed=seed).draws.min() > -1 for seed in range(10)]
    assert sum(trapped) >= 8


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"target": "gamma", "start_x": -1.0}, "outside the target's support"),
        ({"proposal": "multiplicative"}, "never changes sign"),
        ({"steps": 50}, "burn-in"),
    ],
)
def test_a_run_that_cannot_work_is_refused(changes, cause):
    with pytest.raises(InputError, match=cause):
        run(**changes)


@pytest.mark.parametrize(
    "changes", [SCENARIOS["far-start"], SCENARIOS["banana"], {"target": "banana", "start_x": 20.0}]
)
def test_heights_too_small_to_print_are_told_as_their_ratio(changes):
    caption = run(**changes).scene.captions[0]
    told = {name: np.float32(values) for name, values in caption.columns.items() if name != "hastings"}
    as_ratio = np.array(["{there} / {here}" in caption.templates[case] for case in caption.case])[1:]
    assert not as_ratio.all() and told["here"][1:][as_ratio].min() > 0
    alpha = np.where(
        as_ratio,
        told["there"][1:] / np.maximum(told["here"][1:], 1e-37),
        np.exp(np.minimum(told["log_ratio"][1:], 0)),
    )
    np.testing.assert_allclose(np.minimum(alpha, 1), told["alpha"][1:], atol=1e-5)


def test_a_chain_that_sees_one_of_three_modes_is_not_trusted_for_its_mean():
    three = "exp(-x^2)+exp(-(x-8)^2)+exp(-(x+8)^2)"
    for size in (0.1, 1.0):
        outcome = run(target="own", formula=three, formula_start="0", size=size / 10, steps=10_000)
        assert np.abs(outcome.draws).max() < 4 and not outcome.verdict.trusted


def test_the_tuning_exercise_refuses_a_trapped_chain():
    settings = LESSON.settings(
        {"target": "two-modes", "proposal": "independent", "size": 0.7, "steps": 5000, "seed": 3}
    )
    outcome, task = LESSON.run(settings), next(e for e in LESSON.exercises if e.id == "tune")
    assert outcome.estimates[0].ess > 500
    assert "never reaches the mode" in task.fault(settings, outcome)


def test_the_slider_shows_the_step_that_a_formula_runs_with():
    settings = LESSON.settings({"target": "own", "formula": "exp(-x^2/200)"})
    proposed = LESSON.run(settings).detail.run
    steps = proposed.records["proposed"][0] - proposed.path[0, :-1]
    assert settings["size"] * LESSON.by_key["size"].unit(settings) == 25
    assert steps.std() == pytest.approx(25, rel=0.05)


def test_each_coordinate_can_have_its_own_step_size():
    chain = run(target="correlated", size=2.0, two_sizes=True, size_y=0.1).detail.run
    assert (chain.records["proposed"][0] - chain.path[0, :-1]).std(axis=0) == pytest.approx(
        [2, 0.1], rel=0.05
    )


def test_the_download_holds_all_three_chains():
    outcome = run(side_by_side=True)
    assert outcome.draws.mean(axis=(1, 2)) == pytest.approx([each.value for each in outcome.estimates])


@pytest.mark.parametrize(
    ("changes", "dropped"),
    [({}, -1.5), ({"target": "banana"}, [1.0, 0.5]), ({"target": "own"}, -1.2), ({"target": "drawn"}, 2.0)],
)
def test_the_chain_starts_where_its_handle_was_dropped(changes, dropped):
    settings = LESSON.settings(changes)
    outcome = LESSON.run(settings | LESSON.dragged(settings, "start", dropped))
    handle = outcome.scene.panels[0].handles[0]
    assert outcome.detail.run.path[0, 0] == pytest.approx(dropped)
    assert [handle.x, handle.y][: np.size(dropped)] == pytest.approx(np.ravel(dropped))


def test_a_drawn_triangle_is_sampled_beside_its_closed_form():
    outcome = run(target="drawn", sketch=write_heights(np.interp(KNOTS, [-1, 0, 4], [0, 96, 0])), steps=5000)
    assert outcome.estimates[0].exact == pytest.approx(1) and outcome.verdict.trusted
    assert stats.kstest(outcome.draws.ravel()[::20], stats.triang(0.2, -1, 5).cdf).pvalue > 0.01
    with pytest.raises(InputError, match="Draw a hill"):
        run(target="drawn", sketch=write_heights(0 * KNOTS))


def test_the_storys_code_finds_the_exact_mean():
    assert printed_by(CODE) == pytest.approx(8 / 12, abs=0.005)


def test_the_pile_without_repeats_is_too_flat_and_waits_for_the_guess():
    _, right, wrong = beats_of(LESSON.route)["rejection"].scene.panels
    peaks = [panel.layers[0].y[-1, 19:23].mean() for panel in (right, wrong)]
    exact = np.diff(stats.beta(8, 4).cdf([19 / 30, 23 / 30]))[0] / (4 / 30)
    assert peaks[0] == pytest.approx(exact, rel=0.03) and peaks[1] < 0.92 * exact
    assert right.layers[0].tick.min() == wrong.layers[0].tick.min() == 1


def test_metropolis_samples_ten_treatments_where_rejection_gets_nothing():
    scene = beats_of(LESSON.route)["ten"].scene
    blind, walked = (panel.layers[1].x for panel in scene.panels)
    assert blind.size == 0 == scene.captions[0].columns["blind"][-1]
    assert np.quantile(walked, [0.1, 0.5, 0.9]) == pytest.approx(
        stats.beta(8, 4).ppf([0.1, 0.5, 0.9]), abs=0.04
    )


def test_the_storys_ess_has_one_peak_and_the_caption_finds_it():
    drag = beats_of(LESSON.route)["ess"].action
    best = int(np.argmax(drag.y))
    assert (np.diff(drag.y[: best + 1]) > 0).all() and (np.diff(drag.y[best:]) < 0).all()
    assert drag.values[best] == pytest.approx(2.4 * stats.beta(8, 4).std(), rel=0.2)  # Gelman et al., 1996
    assert [i for i, scene in enumerate(drag.scenes) if "best" in scene.captions[0].templates[0]] == [best]


def test_the_plain_rule_follows_the_tilt_and_the_hastings_term_does_not():
    drag = beats_of(LESSON.route)["hastings"].action
    for lean, scene in zip(drag.values, drag.scenes, strict=True):
        plain, corrected = (np.average(p.layers[0].x, weights=p.layers[0].y) for p in scene.panels)
        assert (plain, corrected) == pytest.approx((8 / (12 + lean), 8 / 12), abs=0.025)
