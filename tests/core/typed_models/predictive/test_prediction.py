"""Predictions against closed forms."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from mcmc_core import InputError, fit_model
from mcmc_core.expressions.distributions import FAMILIES
from mcmc_core.expressions.distributions.wrappers import truncated
from mcmc_core.typed_models.predictive.expectation import mean_of

LEVELS = [0.025, 0.5, 0.975]
GROUPS = {"y": [1.0, 3, 4, 6, -2, 0], "g": list("aabbcc"), "sex": list("FMFMFM"), "size": [1, 1, 2, 2, 0, 0]}


def assert_quantiles(band, row, exact):
    """An end of an interval from 2,000 effective draws has an error of 0.06 sd."""
    np.testing.assert_allclose([end[row] for end in band], exact.ppf(LEVELS), atol=0.2 * exact.std())


def test_a_regression_has_the_t_intervals_of_least_squares():
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 10, 20)
    y = rng.normal(1 + 2 * x, 3)
    text = "y ~ normal(a + b*(x - mean(x)), exp(u)); a ~ flat(); b ~ flat(); u ~ flat()"
    fit = fit_model(text, {"x": x, "y": y}, draws=16_000)
    grid = np.linspace(0, 30, 1100)  # more rows than are held at once
    predicted = fit.predict(pd.DataFrame({"x": grid}))
    line = np.polyfit(x, y, 1)
    s = np.sqrt(np.sum((y - np.polyval(line, x)) ** 2) / 18)
    for row in 0, 1099:
        leverage = 1 / 20 + (grid[row] - x.mean()) ** 2 / (20 * x.var())
        for band, variance in (predicted.mean, leverage), (predicted.new, 1 + leverage):
            assert_quantiles(band, row, stats.t(18, np.polyval(line, grid[row]), s * np.sqrt(variance)))
    assert "outside" in predicted.notes[0] and not fit.predict({"x": [5]}).notes
    assert predicted.to_frame().loc[1100, "new_q975"] == predicted.new.q975[-1]


def test_a_count_is_predicted_in_whole_numbers():
    fit = fit_model("k ~ binomial(n, p); p ~ beta(1, 1)", {"k": [7], "n": [10]}, draws=16_000)
    predicted = fit.predict({"n": [5]})
    assert_quantiles(predicted.mean, 0, stats.beta(8, 4, scale=5))
    assert [end[0] for end in predicted.new] == list(stats.betabinom(5, 8, 4).ppf(LEVELS))


@pytest.mark.parametrize(
    "effect", ["a[g] ~ normal(m + size, 2)", "a[g] = m + size + 2*z[g]; z[g] ~ normal(0, 1)"]
)
def test_a_new_group_has_the_spread_of_groups_and_an_old_one_keeps_its_own(effect):
    fit = fit_model(f"y ~ normal(a[g], 1); {effect}; m ~ flat()", GROUPS, draws=8000)
    predicted = fit.predict({"g": ["d", "b"], "size": [10, 2]})
    m, variance = np.mean([2 - 1, 5 - 2, -1 - 0]), 4.5 / 3
    assert_quantiles(predicted.mean, 0, stats.norm(m + 10, np.sqrt(variance + 4)))
    assert_quantiles(predicted.new, 0, stats.norm(m + 10, np.sqrt(variance + 5)))
    assert_quantiles(predicted.mean, 1, stats.norm((8 * 5 + m + 2) / 9, np.sqrt(4 / 9 + variance / 81)))
    assert "new in the rows with d" in " ".join(predicted.notes)
    assert_quantiles(fit.predict({"g": ["b"]}).mean, 0, stats.norm(43 / 9, np.sqrt(4 / 9 + variance / 81)))


def test_a_new_group_has_correlated_effects():
    text = "y ~ normal(a[g] + b[g]*size, 1); (a[g], b[g]) ~ bivariate_normal(1, 2, 3, 1, -0.9)"
    predicted = fit_model(text, GROUPS, draws=400).predict({"g": ["d"], "size": [2]})
    assert_quantiles(predicted.mean, 0, stats.norm(5, np.sqrt(9 + 4 - 2 * 2 * 0.9 * 3)))


def test_a_mean_averages_over_a_new_rows_label():
    text = "y ~ poisson(z[row]*rate); z[row] ~ bernoulli(w); w ~ beta(1, 1); rate ~ gamma(2, 0.2); m = w*rate"
    fit = fit_model(text, {"y": [0, 0, 0, 9, 12, 7, 0, 11]})
    predicted, m = fit.predict({"row": [1]}), fit.summary.parameters["m"]
    assert np.ravel(predicted.mean) == pytest.approx([m.q025, m.q50, m.q975], rel=0.01)
    assert predicted.new.q025 == 0 and predicted.new.q975 > 10


def test_a_censored_line_predicts_the_value_itself():
    text = "t ~ right_censored(exponential(rate), died == 0); rate ~ gamma(6, 6)"
    fit = fit_model(text, {"t": [1, 2, 3, 3, 3], "died": [1, 1, 0, 0, 1]}, draws=16_000)
    predicted = fit.predict({"patient": ["next"]})
    assert_quantiles(predicted.mean, 0, stats.invgamma(9, scale=18))
    assert_quantiles(predicted.new, 0, stats.lomax(9, scale=18))


@pytest.mark.parametrize(
    ("name", "args", "exact"),
    [
        ("normal", (170, 7, 168, np.inf), stats.truncnorm(-2 / 7, np.inf, 170, 7).mean()),
        ("normal", (0, 1, 3, 4), stats.truncnorm(3, 4).mean()),
        ("exponential", (2, 1, np.inf), 1.5),
        ("poisson", (0.3, 1, np.inf), 0.3 / -np.expm1(-0.3)),
        ("poisson", (900, 900, np.inf), stats.poisson(900).expect(lb=900, ub=2000, conditional=True)),
        ("cauchy", (0, 1, 0, np.inf), np.nan),
    ],
)
def test_the_mean_of_a_truncated_distribution(name, args, exact):
    with np.errstate(all="ignore"):
        means = mean_of(
            truncated(FAMILIES[name]), [np.full((9, 2), 1.0 * a) for a in args], np.random.default_rng(0)
        )
    np.testing.assert_allclose(means, exact, rtol=1e-3)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"g": ["A"]}, '"A" in a new row, and "a" in the fitted table'),
        ({"g": ["d"]}, "does not say what a is in a new group"),
        ({"sex": ["f"]}, "never in the fitted table"),
        ({"size": [-1]}, "The sd of normal.* in row 1 it can be -1"),
        ({"size": [None]}, "no value in row 1"),
        ({"size": [1, 2]}, "same length"),
        ({"size": None}, "need the column size"),
    ],
)
def test_rows_that_cannot_be_predicted_are_refused(changes, message):
    text = 'y ~ normal(a[g] + (sex == "F"), size); a[g] ~ flat()'
    fit = fit_model(text, GROUPS | {"size": [1] * 6}, draws=100)
    rows = {"g": ["a"], "sex": ["F"], "size": [1]} | changes
    with pytest.raises(InputError, match=message):
        fit.predict({name: cells for name, cells in rows.items() if cells})
