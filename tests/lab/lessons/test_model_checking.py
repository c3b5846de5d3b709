import re

import numpy as np
import pytest

from mcmc_lab.lessons.model_checking import LESSON
from mcmc_lab.lessons.model_checking.field import STATISTICS
from tests.lessons import beats_of, right_guess, runs_of

run = runs_of(LESSON)


def said(beat):
    return [scene.captions[0].templates[0] for scene in beat.action.scenes]


def test_the_verdict_blames_the_model_only_when_the_check_fails():
    assert run().verdict.text.startswith("The chains are sound, but the model is poor")
    assert run("curve").verdict.trusted and run(statistic="mean").verdict.trusted


def test_the_line_almost_never_bends_as_the_curve_does():
    line, curve = (run(degree=degree).detail.p_value(STATISTICS["bend"]) for degree in (1, 2))
    assert line < 0.01 and 0.2 < curve < 0.8


@pytest.mark.parametrize("degree", [1, 2])
def test_weighted_draws_find_the_exact_leave_one_out(degree):
    found = run(degree=degree, steps=2000).detail
    assert found.loo[0] == pytest.approx(found.model.exact_loo, abs=0.15)


def test_an_outlier_costs_the_curve_its_lead_and_raises_the_warning():
    beat = beats_of(LESSON.route)["outlier"]
    at_rest, furthest = beat.scene.captions[0].templates[0], said(beat)[-1]
    assert "curve's exact score leads" in at_rest and "can be trusted" in at_rest
    assert "line's exact score leads" in furthest and "Do not rely" in furthest


def test_the_best_amount_is_the_peak_of_the_least_squares_parabola():
    beat, found = beats_of(LESSON.route)["decide"], run().detail
    a, b, _ = np.polyfit(found.kg, found.model.y, 2)
    for cost, words in zip(beat.action.values, said(beat), strict=True):
        best, by_line = map(int, re.findall(r"(\d+) kg", words))
        assert best == pytest.approx((cost / 200 - b) / (2 * a), abs=5) and by_line in (0, 200)


def test_the_wiggly_model_fits_closer_and_predicts_worse():
    curve, wiggly = (run(name).detail.model for name in ("curve", "wiggly"))
    assert np.std(wiggly.y - wiggly.design @ wiggly.centre) < np.std(curve.y - curve.design @ curve.centre)
    assert wiggly.exact_loo.sum() < curve.exact_loo.sum() - 4
    assert right_guess(beats_of(LESSON.route)["whole"]) == "The curve"
