import numpy as np
import pytest
from scipy import stats

from mcmc_core import fit_model, summarise, target_from_formula


def summaries(distribution, runs=20):
    rng = np.random.default_rng(0)
    return summarise(distribution.rvs(size=(4, 1000, runs), random_state=rng)).parameters.values()


@pytest.mark.parametrize("heavy", [stats.cauchy(50), stats.betaprime(8, 1), stats.levy_l(), stats.pareto(1)])
def test_a_mean_that_does_not_exist_is_left_out(heavy):
    for x in summaries(heavy):
        assert np.isnan([x.mean, x.sd, x.mcse_mean]).all()
        assert heavy.cdf(x.q50) == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize(
    "ordinary",
    [stats.lognorm(0.8), stats.gamma(0.5), stats.t(4), stats.poisson(0.2), stats.beta(0.3, 0.3)],
)
def test_a_skewed_distribution_keeps_its_mean_and_sd(ordinary):
    for x in summaries(ordinary):
        assert x.mean == pytest.approx(ordinary.mean(), abs=4 * x.mcse_mean)
        assert x.sd == pytest.approx(ordinary.std(), rel=0.25)


def test_an_infinite_variance_costs_the_sd_alone():
    for x in summaries(stats.t(1.7)):
        assert abs(x.mean) < 1
        assert np.isnan([x.sd, x.mcse_mean]).all()


def test_a_variance_of_few_values_keeps_its_mean():
    chains = stats.invgamma(2).rvs(size=(4, 250, 20), random_state=np.random.default_rng(0)).repeat(3, axis=1)
    assert all(x.mean == pytest.approx(1, rel=0.5) for x in summarise(chains).parameters.values())


@pytest.mark.parametrize(("low", "high"), [(0, 1), (1, 0), (-1, 1)])
def test_a_probability_or_correlation_piled_at_its_limit_keeps_its_mean(low, high):
    chance = stats.logistic.cdf(np.random.default_rng(0).normal(-9, 4, (4, 1000)))
    draws = low + (high - low) * chance
    x = summarise(draws).parameters["x"]
    assert (x.mean, x.sd) == pytest.approx((draws.mean(), draws.std(ddof=1)))


def test_a_small_distant_mode_is_no_heavy_tail():
    rng = np.random.default_rng(0)
    x = summarise(rng.normal(size=(4, 1000)) + 100 * (rng.random((4, 1000)) < 0.02)).parameters["x"]
    assert (x.mean, x.sd) == pytest.approx((2, 14), rel=0.3)


def test_the_exact_answer_overrules_the_draws():
    rng = np.random.default_rng(0)
    wide, target = rng.lognormal(0, 2.5, (4, 1000)), target_from_formula("dlnorm(x, 0, 2.5)")
    assert np.isnan(summarise(wide).parameters["x"].mean)
    assert summarise(wide, target=target).parameters["x"].mean == pytest.approx(wide.mean())
    short = summarise(stats.cauchy.ppf(rng.uniform(0.1, 0.9, 500)), target=target_from_formula("1/(1+x^2)"))
    assert np.isnan(short.parameters["x"].mean)
    assert "the exact distribution has no mean" in short.notes[0]


@pytest.mark.parametrize("seed", range(5))
def test_odds_have_a_median_but_no_mean(seed):
    fit = fit_model("7 ~ binomial(7, p); p ~ beta(1, 1); odds = p/(1-p)", seed=seed)
    p, odds = fit.summary.parameters.values()
    assert np.isnan(odds.mean)
    assert odds.q50 == pytest.approx(stats.betaprime(8, 1).median(), rel=0.15)
    assert p.mean == pytest.approx(8 / 9, abs=4 * p.mcse_mean)
    assert fit.warnings == ()
    assert "No mean or sd is given for odds" in fit.summary.notes[0]


def test_a_typed_cauchy_is_sampled_far_enough_out_to_lose_its_mean():
    x = fit_model("x ~ cauchy(0, 1)", seed=5).summary.parameters["x"]
    assert np.isnan(x.mean)
    assert stats.cauchy.cdf([x.q025, x.q975]) == pytest.approx([0.025, 0.975], abs=0.01)
