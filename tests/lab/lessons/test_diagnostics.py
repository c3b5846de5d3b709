import arviz as az
import numpy as np
import pytest

from mcmc_core.base import InputError
from mcmc_lab.lesson_kit import judge
from mcmc_lab.lesson_kit.blocks import LinkTo, Table
from mcmc_lab.lessons import load, story_of
from mcmc_lab.lessons.diagnostics import LESSON, pictures, studies
from mcmc_lab.lessons.diagnostics.findings import alarms, unvisited
from mcmc_lab.lessons.diagnostics.story import WARMUP, patients_chains, two_mode_chains
from tests.core.diagnostics.series import ar1
from tests.lessons import runs_of

every_seed = pytest.mark.parametrize("seed", range(1, 6))


run = runs_of(LESSON)


def failure(scenario, seed):
    outcome = run(scenario, seed=seed)
    assert not outcome.verdict.trusted
    return outcome.detail, outcome.estimates, alarms(outcome.detail, outcome.estimates)


@every_seed
def test_a_short_burn_in_leaves_a_bias_that_a_longer_one_removes(seed):
    chains, (mean, *_), warnings = failure("short-burn-in", seed)
    corrected = run("short-burn-in", seed=seed, burn_in=200)
    assert mean.value > 0.5
    assert "tail ESS" in warnings
    assert abs(corrected.estimates[0].value) < 4 * corrected.estimates[0].mcse < 0.2
    np.testing.assert_array_equal(corrected.detail.path, chains.path)


@every_seed
@pytest.mark.parametrize("changes", [{"steps": 5000}, {"burn_in": 50}])
def test_a_kept_walk_in_is_never_trusted(changes, seed):
    outcome = run("short-burn-in", seed=seed, **changes)
    assert outcome.draws.max() > 7  # a standard normal passes 7 once in 10¹² draws
    assert not outcome.verdict.trusted


def test_a_run_with_divergences_is_never_trusted():
    outcome = run(target="gamma", sampler="hmc", size=1, distance=1, steps=3000)
    assert "diverged" in outcome.verdict.text
    assert not outcome.verdict.trusted


@every_seed
def test_small_steps_are_accepted_and_go_nowhere(seed):
    chains, (mean, *_), warnings = failure("small-steps", seed)
    assert chains.run.acceptance > 0.9
    assert mean.ess < 40
    assert "R-hat" in warnings


@every_seed
def test_large_steps_are_rejected(seed):
    chains, _, warnings = failure("large-steps", seed)
    assert chains.run.acceptance < 0.03
    assert "bulk ESS" in warnings


@every_seed
def test_chains_in_different_modes_never_meet(seed):
    chains, (mean, *_), _ = failure("different-modes", seed)
    assert set((chains.kept > 0).mean(axis=1)) == {0, 1}
    assert mean.rhat > 1.3
    assert "R-hat" in judge([mean]).text


@every_seed
def test_the_funnels_neck_is_never_entered(seed):
    chains, _, warnings = failure("funnel", seed)
    assert unvisited(chains)[0] * chains.kept.size > 50  # the draws that belong below the lowest one
    assert "divergences" in warnings[-1]


@every_seed
def test_heavy_tails_are_missed(seed):
    chains, (centre, *_), warnings = failure("heavy-tails", seed)
    assert "median" in centre.name
    assert sum(unvisited(chains)) > 0.01
    assert "tail ESS" in warnings


@every_seed
def test_one_shared_mode_fools_every_check(seed):
    chains, (mean, *_), warnings = failure("same-mode", seed)
    assert warnings == []
    assert unvisited(chains)[1] == pytest.approx(0.65, abs=0.01)
    assert mean.errors_off > 50


def test_the_default_run_is_trusted_and_its_last_keyframe_is_arvizs():
    outcome = run()
    columns = outcome.scene.captions[1].columns
    assert outcome.verdict.trusted
    assert columns["rhat"][-1] == f"{az.rhat(outcome.draws[:, :, 0]):.3f}"
    assert columns["ess"][-1] == f"{int(az.ess(outcome.draws[:, :, 0])):,}"


def test_on_arrival_the_burn_in_is_what_removes_the_bias():
    kept, cut = (studies.repeat(run(burn_in=steps).detail) for steps in (0, 100))
    assert kept.values.mean() > 3 * cut.values.std()
    assert abs(cut.values.mean()) < 4 * cut.values.std() / np.sqrt(studies.REPEATS)


def test_mcse_covers_the_truth_where_the_independent_formula_does_not():
    repeats = studies.repeat(run().detail)
    assert repeats.covered(repeats.errors).sum() >= 88  # 95, less three binomial standard deviations
    assert repeats.covered(repeats.naive_errors).sum() < 80
    assert repeats.thinned[1] < repeats.thinned[10] < repeats.thinned[50]


@pytest.mark.parametrize(
    ("formula", "watch", "mean"),
    [("exp(-(x-500)^2/1e-6)", "x", 500), ("(x>0)*x*exp(-x)", "x", 2), ("exp(-x^2 - (y-3)^2)", "y", 3)],
)
def test_a_typed_target_works_at_any_scale(formula, watch, mean):
    estimate = run(target="own", formula=formula, watch=watch).estimates[0]
    assert estimate.exact == pytest.approx(mean)
    assert estimate.errors_off < 4
    assert estimate.ess > 200


def test_a_burn_in_as_long_as_the_run_is_refused():
    with pytest.raises(InputError, match="Shorten the burn-in"):
        run(burn_in=2000)


def test_a_rank_plot_shows_a_chain_that_sits_high():
    draws = ar1(0, (4, 1000))
    draws[3] += 100
    bars = [layer for layer in pictures.rank_plot(draws).layers if layer.mark == "bars"]
    assert [np.flatnonzero(b.y > b.y2).tolist() for b in bars] == [[*range(15)]] * 3 + [[*range(15, 20)]]


def test_the_rank_plot_of_one_chain_shows_its_drift():
    bars = [layer for layer in pictures.rank_plot(np.arange(1001.0)[None]).layers if layer.mark == "bars"]
    assert [np.flatnonzero(b.y > b.y2).tolist() for b in bars] == [[*range(10)], [*range(10, 20)]]


@pytest.mark.parametrize(
    ("errors", "words"),
    [
        ((1, 1.2, 2), "No thinning did clearly better"),
        ((1, 0.99, 1.01), "little difference"),
        ((1, 0.8, 2), "1 in 10 did better"),
    ],
)
def test_what_is_said_of_thinning_follows_the_runs(errors, words):
    repeats = studies.Repeats(None, None, None, None, dict(zip((1, 10, 50), errors, strict=True)))
    assert words in studies.thinning_in_words(repeats)


def test_the_step_size_on_show_is_the_one_that_the_chains_use():
    settings = LESSON.settings({"target": "own", "formula": "exp(-mu^2/5000)", "size": 0.01, "distance": 1.0})
    shown, outcome = 0.01 * LESSON.by_key["size"].unit(settings), LESSON.run(settings)
    assert shown > 0.1
    assert np.diff(outcome.detail.path).std() == pytest.approx(shown, rel=0.04)  # nearly all are accepted
    (handle,) = outcome.scene.panels[1].handles
    assert float(handle.stops.texts[0]) == pytest.approx(shown, rel=0.01)


def test_the_traces_handles_lie_at_the_end_of_burn_in_and_at_the_furthest_start():
    outcome = run(burn_in=120, steps=500, distance=8.0)
    end, start = outcome.scene.panels[0].handles
    assert (end.x, max(end.stops.values)) == (120, 300)
    assert start.y == outcome.detail.path[:, 0].max() == 8


def test_the_gallery_prints_the_checks_and_links_to_real_settings():
    gallery = next(section for section in LESSON.sections if section.name == "gallery")
    blocks = list(gallery.blocks(None, LESSON.settings()))
    fooled = [block for block in blocks if isinstance(block, Table)][-1]
    row, draws = dict(zip(fooled.header, fooled.rows[0], strict=True)), run("same-mode").draws[:, :, 0]
    assert row["R-hat"] == f"{az.rhat(draws):.3f}"
    assert float(row["ESS"].replace(",", "")) == pytest.approx(az.ess(draws), abs=1)
    for link in (block for block in blocks if isinstance(block, LinkTo)):
        assert link.values.keys() <= load(link.route).by_key.keys()


def test_the_storys_patients_pass_the_checks_once_the_strays_are_cut_off():
    kept = patients_chains()[:, WARMUP + 1 :]
    assert az.rhat(kept) <= 1.01 and 400 < az.ess(kept) < kept.size / 4
    beat = story_of("diagnostics")[1]
    assert len(beat.scene.panels[1].layers[-1].x) > 10
    assert len(beat.action.scenes[WARMUP // 10].panels[1].layers[-1].x) == 0


def test_the_storys_alarm_sounds_just_when_a_chain_starts_beyond_the_gap():
    scenes = story_of("diagnostics")[4].action.scenes
    for (start, path), scene in zip(two_mode_chains().items(), scenes, strict=True):
        kept = path[:, WARMUP + 1 :]
        warned = "we are warned" in scene.captions[0].templates[0]
        assert warned == (az.rhat(kept) > 1.01) == (kept.max() > 0)
        assert warned == (start > 0) or abs(start) < 2  # from the valley, it can go either way


def test_the_storys_longest_run_reaches_the_rhat_that_it_asks_for():
    drag, path = story_of("diagnostics")[2].action, patients_chains()
    agreed = ["They agree" in scene.captions[0].templates[0] for scene in drag.scenes]
    assert agreed == [az.rhat(path[:, n // 2 + 1 : n + 1]) <= 1.01 for n in drag.values]
    assert agreed[-1] and not agreed[0]
