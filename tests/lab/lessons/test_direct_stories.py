"""What the stories of the first three lessons and of Monte Carlo EM claim, against their own pictures."""

import re

import numpy as np
import pytest
from scipy import stats

from mcmc_core.direct import importance_sample
from mcmc_lab.lesson_kit.patients import FLAT, treatments
from tests.lessons import beats_of, columns, right_guess

POSTERIOR = stats.beta(8, 4)
BEST_THETA = 0.6268214979


def dragged(beat):
    return dict(zip(map(float, beat.action.texts), beat.action.scenes, strict=True))


def words(scene):
    return scene.captions[0].templates[0]


def test_the_typical_trials_match_the_likelihood_above_them():
    story = beats_of("why_sample")
    for p, scene in dragged(story["likelihood"]).items():
        curve, marked = columns(scene.panels[0], "likelihood"), columns(scene.panels[1], "seven, like ours")
        np.testing.assert_allclose(curve["y"], stats.binom.pmf(7, 10, curve["x"]), atol=1e-12)
        assert len(marked["x"]) == pytest.approx(20 * stats.binom.pmf(7, 10, p), abs=1)
    marked = columns(story["patients"].scene.panels[1], "seven, like ours")
    assert f"{len(marked['x'])} trials in 20" in story["patients"].text


def test_the_count_is_of_the_dark_blocks_and_near_the_area():
    for threshold, scene in dragged(beats_of("why_sample")["count"]).items():
        blocks, exact = scene.panels[0].layers[0].columns(), POSTERIOR.sf(threshold)
        above = blocks["x"] > threshold
        np.testing.assert_array_equal(blocks["alpha"] > 0.5, above)
        assert f"at {above.mean():.2f}. Our check, the exact area, is {exact:.3f}" in words(scene)
        assert stats.binomtest(above.sum(), len(above), exact).pvalue > 1e-3


def test_a_hundred_times_the_draws_buy_a_digit_and_leave_the_posterior_as_wide():
    beat = beats_of("why_sample")["why"]
    told, exact = beat.scene.captions[0].columns, POSTERIOR.sf(0.5)
    assert told["n"][[0, -1]].tolist() == [100, 10_000] and right_guess(beat) == "The error, 10 times"
    assert told["error"][[0, -1]] == pytest.approx(np.sqrt(exact * (1 - exact) / told["n"][[0, -1]]), rel=0.3)
    bars = beat.scene.panels[0].layers[0].columns()
    for tick in 0, beat.scene.last:
        x, y = (bars[name][bars["tick"] == tick] for name in "xy")
        assert np.sqrt(np.cov(x, aweights=y, ddof=0)) == pytest.approx(POSTERIOR.std(), rel=0.2)


def test_a_dragged_u_lands_on_its_quantile():
    for u, scene in dragged(beats_of("inverse_transform")["backwards"]).items():
        assert columns(scene.panels[1], "the draw")["x"] == pytest.approx([POSTERIOR.ppf(u)])


def test_the_steep_stretch_catches_more_than_the_high_one():
    beat = beats_of("inverse_transform")["inverse"]
    steep, high, _, bars, _ = (each.columns() for each in beat.scene.panels[1].layers)
    x, y = (bars[name][bars["tick"] == 20] for name in "xy")
    counts = [round(y[(zone["x"] < x) & (x < zone["x2"])].sum()) for zone in (steep, high)]
    assert steep["x2"] - steep["x"] == pytest.approx(high["x2"] - high["x"])
    assert counts == [8, 1] and right_guess(beat) == "Where the CDF is steep"
    assert all(re.search(r"catches 8 .* only 1", guess.reason) for guess in beat.action.guesses)
    assert bars["tick"].min() > beat.action.start
    assert bars["y"][bars["tick"] == beat.scene.last] == pytest.approx(POSTERIOR.pdf(x), abs=0.35)


def test_the_pile_is_the_posterior():
    draws = columns(beats_of("rejection_importance")["pile"].scene.panels[1], "draws")["x"]
    assert stats.kstest(draws, POSTERIOR.cdf).pvalue > 1e-3


def test_the_accepted_points_are_those_under_the_target():
    beat = beats_of("rejection_importance")["pile"]
    for label in "accepted", "rejected":
        points = columns(beat.scene.panels[0], label)
        under = points["y"] < POSTERIOR.pdf(points["x"]) / POSTERIOR.pdf(0.7)
        assert np.all(under == (label == "accepted"))
    assert f"only {3000 - len(under):,} of these 3,000" in beat.text


def test_a_low_envelope_flattens_the_pile_and_a_high_one_wastes():
    beat = beats_of("rejection_importance")["envelope"]
    assert words(beat.scene).startswith("Too low")
    for level, scene in dragged(beat).items():
        bars = columns(scene.panels[1], "draws")
        peak = bars["y"][np.abs(bars["x"] - 0.7) < 0.08].mean() / POSTERIOR.pdf(0.7)
        assert words(scene).startswith("Too low") == (level < 1)
        if level <= 0.4:
            assert peak < 0.75
        if level >= 1:
            share = int(re.search(r"(\d+)%", words(scene))[1]) / 100
            assert peak > 0.85 and share == pytest.approx(1 / (level * POSTERIOR.pdf(0.7)), abs=0.03)


def test_the_weighted_pile_is_the_posterior():
    bars = columns(beats_of("rejection_importance")["weights"].scene.panels[1], "weighted proposals")
    for cut in 0.5, 0.7, 0.85:
        assert np.average(bars["x"] < cut, weights=bars["y"]) == pytest.approx(POSTERIOR.cdf(cut), abs=0.04)


def test_a_badly_aimed_proposal_gives_a_few_points_the_weight():
    scenes = dragged(beats_of("rejection_importance")["lopsided"])
    heaviest = {aim: float(re.search(r"holds (.*?)%", words(scene))[1]) for aim, scene in scenes.items()}
    means = {
        aim: np.average(s.panels[1].layers[0].x, weights=s.panels[1].layers[0].y) for aim, s in scenes.items()
    }
    assert heaviest[0.65] < 1 < 10 < heaviest[0.15]
    assert means[0.65] == pytest.approx(POSTERIOR.mean(), abs=0.015) and means[0.15] < 0.6


def test_the_closing_problems_have_the_right_answers():
    def answer(route):
        return float(re.search(r"[\d.]+", right_guess(beats_of(route)["whole"]))[0])

    assert answer("why_sample") == pytest.approx(POSTERIOR.cdf(0.8) - POSTERIOR.cdf(0.6), abs=0.06)
    assert answer("inverse_transform") == round(POSTERIOR.ppf(0.9), 2)
    assert answer("rejection_importance") == round(50 / POSTERIOR.pdf(0.7))
    assert answer("metropolis_hastings") == round(POSTERIOR.pdf(0.9) / POSTERIOR.pdf(0.6), 2)


def test_the_losses_multiply_and_nearby_proposals_escape_them():
    story, share = beats_of("rejection_importance"), 1 / POSTERIOR.pdf(0.7)
    for unknowns, count in enumerate(story["rejection"].scene.captions[0].columns["count"], 1):
        assert stats.binomtest(count, 1000, share**unknowns).pvalue > 1e-3
    assert right_guess(story["rejection"]) == f"About 1 in {round(share**-10, -4):,.0f}"
    assert f"1 in {round(share**-10, -3):,.0f}" in story["walk"].text
    told = story["walk"].scene.captions[0].columns
    assert told["near"][-1] > 3 * told["blind"][-1]


def test_the_shaded_patch_holds_the_target_and_the_walk_covers_it():
    panel = beats_of("rejection_importance")["walk"].scene.panels[1]
    patch, walked = columns(panel, "good values"), columns(panel, "accepted")
    inside = POSTERIOR.pdf(patch["x"]) * (POSTERIOR.cdf(patch["y2"]) - POSTERIOR.cdf(patch["y"]))
    assert np.trapezoid(inside, patch["x"]) == pytest.approx(0.95, abs=0.02)
    for name in "xy":
        assert np.quantile(walked[name], [0.1, 0.9]) == pytest.approx(POSTERIOR.ppf([0.1, 0.9]), abs=0.07)


def test_with_ten_unknowns_nearly_all_weights_are_tiny():
    run = importance_sample(treatments(10), FLAT, np.random.default_rng(0), 1000)
    assert np.mean(run.w < 0.01) > 0.95


@pytest.mark.parametrize(("beat", "within"), [("exact", 5e-4), ("simulated", 0.03)])
def test_em_converges_to_the_published_maximum(beat, within):
    guesses = columns(beats_of("monte_carlo_em")[beat].scene.panels[1], "each guess")["x"]
    assert guesses[0] == 0.05 and guesses[-1] == pytest.approx(BEST_THETA, abs=within)


def test_the_jitter_outlasts_the_iterations_and_is_far_narrower_than_the_posterior():
    beat = beats_of("monte_carlo_em")["em"]
    path = beat.scene.panels[0].layers[0].y
    assert path[-90:].std() == pytest.approx(path[10:100].std(), rel=0.3) and path[10:].std() < 0.051 / 5
    assert right_guess(beat) == "No: each E-step adds fresh noise"


def test_more_draws_calm_the_jitter():
    story = beats_of("monte_carlo_em")
    drag = story["size"].action
    assert np.polyfit(np.log(drag.x), np.log(drag.y), 1)[0] == pytest.approx(-0.5, abs=0.05)
    lines = story["grow"].scene.panels[0].layers
    fixed, growing = (
        np.std([a.y[-5:] for a in lines if a.label == name]) for name in ("fixed m", "growing m")
    )
    assert growing < fixed / 5
