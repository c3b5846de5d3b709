"""Results as pandas frames, and as tables in a notebook."""

import numpy as np

from mcmc_core import fit, fit_model, summarise


def test_draws_and_their_summary_agree_as_frames():
    model = fit_model("7 ~ binomial(10, `<b>p`); `<b>p` ~ beta(1, 1)", draws=80)
    draws = model.trace.to_frame()
    assert draws.loc[(2, 3), "<b>p"] == model.trace.draws[1, 2, 0]
    np.testing.assert_allclose(model.to_frame()["mean"], draws.mean())
    for result in model, model.summary, model.trace:
        assert "<table" in result._repr_html_() and "<b>" not in result._repr_html_()
    assert "ESS is below" in model._repr_html_()


def test_a_notebook_shows_warnings_and_no_more_than_a_screenful():
    summary = summarise(np.random.default_rng(0).normal(size=(2, 20, 200)))
    assert summary.to_frame().shape == (200, 9)
    assert summary._repr_html_().count("<tr") < 70 and "Warning" in summary._repr_html_()


def test_a_dose_fit_has_each_groups_ed50():
    both = fit([1, 2, 4] * 2, [9] * 6, [1, 4, 8, 0, 2, 7], group=list("aaabbb"), draws=400)
    assert both.to_frame().loc[("b", "ed50"), "q50"] == both.groups["b"].ed50.q50
    assert "<table" in both._repr_html_()
