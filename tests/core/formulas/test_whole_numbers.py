import math

import numpy as np
import pytest
from scipy import special, stats

from mcmc_core import InputError, sample, summarise, target_from_formula

LEVELS = np.array([1e-6, 0.025, 0.31, 0.5, 0.975, 1 - 1e-6])


@pytest.mark.parametrize(
    ("formula", "options", "exact"),
    [
        ("dpois(k, 3)", {}, stats.poisson(3)),
        ("dpois(k + 5, 3)", {}, stats.poisson(3, loc=-5)),
        ("dpois(k, 1e6)", {}, stats.poisson(1e6)),
        ("dbinom(k, 10, 0.4)", {}, stats.binom(10, 0.4)),
        ("dbinom(3, n, 0.4)*dpois(n, 10)", {}, stats.poisson(6, loc=3)),
        ("(k>0)/k^4", {"whole": ["k"]}, stats.zipf(4)),
        ("1/k", {"whole": ["k"], "bounds": [(1, 10)]}, stats.zipfian(1, 10)),
    ],
)
def test_the_exact_answer_is_a_sum(formula, options, exact):
    target = target_from_formula(formula, **options)
    (found,) = target.truth.marginals
    values = exact.ppf(LEVELS)
    assert target.whole == (True,)
    assert (found.mean, found.sd) == pytest.approx((exact.mean(), exact.std()), rel=1e-7)
    assert found.ppf(LEVELS).tolist() == values.tolist()
    assert found.pdf(values) == pytest.approx(exact.pmf(values))
    assert found.cdf(values + 0.7) == pytest.approx(exact.cdf(values))


def test_a_heavy_tail_has_its_sum_and_no_mean():
    truth = target_from_formula("(k>0)/k^1.5", whole=["k"]).truth
    assert math.exp(truth.log_area) == pytest.approx(special.zeta(1.5))
    assert truth.marginals[0].mean is None


def test_a_distant_mode_counts():
    assert target_from_formula("dpois(k, 3) + dpois(k, 1e6)").truth.marginals[0].mean == pytest.approx(
        500_001.5
    )


@pytest.mark.parametrize(
    ("formula", "marginals", "covariance"),
    [
        ("dbinom(k, 16, p)*dbeta(p, 2, 4)", [stats.betabinom(16, 2, 4), stats.beta(2, 4)], 16 * 8 / 252),
        ("dgamma(m, 3)*dpois(k, m)", [stats.gamma(3), stats.nbinom(3, 0.5)], 3),
        ("dbinom(k, n, 0.3)*dpois(n, 20)", [stats.poisson(6), stats.poisson(20)], 6),
    ],
)
def test_two_variables(formula, marginals, covariance):
    truth = target_from_formula(formula).truth
    draws = truth.draw(np.random.default_rng(0), 20_000)
    for found, column, exact in zip(truth.marginals, draws.T, marginals, strict=True):
        assert (found.mean, found.sd) == pytest.approx((exact.mean(), exact.std()), rel=1e-5)
        assert found.ppf(LEVELS[1:-1]) == pytest.approx(exact.ppf(LEVELS[1:-1]), rel=1e-3)
        assert abs(column.mean() - exact.mean()) < 4 * exact.std() / math.sqrt(len(draws))
    assert truth.covariance[0, 1] == pytest.approx(covariance, rel=1e-5)
    assert np.cov(draws.T)[0, 1] == pytest.approx(covariance, rel=0.06)


@pytest.mark.parametrize("sampler", ["adaptive", "gibbs", "slice"])
def test_draws_are_whole_and_follow_the_target(sampler):
    target = target_from_formula("k", whole=["k"], bounds=[(1, 6)])
    trace = sample(target, sampler=sampler, draws=4000, chains=20, warmup=100)
    found = summarise(trace).parameters["k"]
    assert np.unique(trace.draws).tolist() == [1, 2, 3, 4, 5, 6]
    assert abs(found.mean - 91 / 21) < 4 * found.mcse_mean


@pytest.mark.parametrize(
    ("formula", "options", "cause"),
    [
        ("(k>0)/k", {"whole": ["k"]}, "not integrable"),
        ("dpois(k, 3)*(k - 2)", {}, "negative at k = 1"),
        ("dpois(k, 3)", {"bounds": [(0.2, 0.8)]}, "No whole number"),
        ("exp(-x^2)", {"whole": ["k"]}, "The variables are: x"),
        ("dpois(k, m)*dhcauchy(m)", {}, "Set bounds on k"),
    ],
)
def test_refusals(formula, options, cause):
    with pytest.raises(InputError, match=cause):
        target_from_formula(formula, **options)


def test_gradients_are_refused():
    with pytest.raises(InputError, match="whole numbers have none"):
        sample(target_from_formula("dpois(k, 3)"), sampler="nuts")
