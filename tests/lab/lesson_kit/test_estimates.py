import math

import numpy as np
import pytest

from mcmc_core import target_from_formula
from mcmc_core.teaching.distributions import Normal, StudentT
from mcmc_lab.lesson_kit import Estimate, estimate_centre, judge, number
from mcmc_lab.lesson_kit.estimates import Centre, to_its_error
from mcmc_lab.lesson_kit.views import Draws


@pytest.mark.parametrize(
    ("estimate", "trusted", "words"),
    [
        (Estimate("mean", 1.09, 0.05, 1.0, ess=500, rhat=1.002), True, "within two"),
        (Estimate("mean", 1.14, 0.05, 1.0), True, "though the mean lies 2.8 Monte Carlo errors"),
        (Estimate("mean", 1.19, 0.05, 1.0), False, "3.8 Monte Carlo errors"),
        (Estimate("mean", 1.3, 0.05, 1.0, ess=500, rhat=1.002), False, "6 Monte Carlo errors"),
        (Estimate("mean", 1.0, 0.05, 1.0, ess=300, rhat=1.002, chains=4), False, "aim for 400"),
        (Estimate("mean", 1.0, 0.05, 1.0, ess=500, rhat=1.06), False, "R-hat 1.060"),
        (Estimate("mean", 1.0, 0.05, 1.0, ess=500, rhat=1.02, chains=4), False, "R-hat 1.020"),
        (Estimate("mean", 1.0, 2.0, 1.0, ess=6, rhat=1.742, chains=4), False, "R-hat 1.742"),
        (Estimate("5% quantile", 3.0, 0.0, 1.0), False, "stuck at a wrong value"),
        (Estimate("mean", 3.0, math.nan, 1.0), False, "undefined"),
        (Estimate("mean", 3.0, 0.05, None, ess=500, rhat=1.0), True, "no exact answer"),
    ],
)
def test_the_verdict_names_the_fault(estimate, trusted, words):
    verdict = judge([estimate])
    assert verdict.trusted == trusted and words in verdict.text


def test_numbers_are_written_for_reading():
    values = (None, math.nan, -0.0, -0.012345, 12345.6, 999.7)
    assert [*map(number, values)] == ["–", "undefined", "0", "−0.0123", "12,346", "1,000"]
    assert to_its_error(500.123456, 0.0042) == "500.1235"
    assert to_its_error(-0.00001, 0.12) == "0.00"


@pytest.mark.parametrize("distribution", [Normal(), StudentT(1.0)], ids=["mean", "median"])
def test_independent_draws_seldom_raise_an_alarm(distribution):
    samples = distribution.ppf(np.random.default_rng(0).random((300, 100)))
    found = [estimate_centre("x", x, distribution, independent=True) for x in samples]
    assert {(each.ess, each.rhat) for each in found} == {(None, None)}
    assert np.mean([not judge([each]).trusted for each in found]) < 0.05


@pytest.mark.parametrize("independent", [True, False])
def test_the_right_mean_of_the_wrong_distribution_is_not_trusted(independent):
    narrow = 0.6 * np.random.default_rng(0).standard_normal(1000)
    found = estimate_centre("x", narrow - narrow.mean(), Normal(), independent=independent)
    assert found.errors_off < 1
    assert not judge([found]).trusted and "should be" in judge([found]).text


@pytest.mark.parametrize(("distribution", "centre"), [(Normal(), np.mean), (StudentT(1.0), np.median)])
def test_the_running_estimate_uses_every_draw_so_far(distribution, centre):
    path = np.random.default_rng(0).standard_normal((2, 60))
    told = Draws(path, "x", distribution, first=10).in_words().columns
    for tick in (10, 11, 37, 59):
        assert told["value"][tick] == pytest.approx(centre(path[:, 10 : tick + 1]))
        assert told["n"][tick] == 2 * (tick - 9)


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("1/(1+x^2)", "no mean exists"),
        ("(1+x^2)^(-3/2)", "the variance is infinite"),
        ("1-exp(-1/x^2)", "the mean cannot be computed"),
        ("1-exp(-1/abs(x)^3)", "the variance cannot be computed"),
    ],
)
def test_a_median_says_why_it_stands_in_for_the_mean(formula, reason):
    (marginal,) = target_from_formula(formula).truth.marginals
    assert Centre(marginal).label("x") == f"median of x ({reason})"


def test_a_chain_that_misses_two_small_distant_modes_is_not_trusted():
    (marginal,) = target_from_formula("dnorm(x) + 0.002*dnorm(x, 60) + 0.002*dnorm(x, -60)").truth.marginals
    rng = np.random.default_rng(0)
    verdict = judge([estimate_centre("x", rng.normal(size=1000), marginal)])
    assert not verdict.trusted and "where it should be 3.9" in verdict.text  # √(1 + 14.4/1.004)
    assert judge([estimate_centre("x", marginal.ppf(rng.random(5000)), marginal)]).trusted
