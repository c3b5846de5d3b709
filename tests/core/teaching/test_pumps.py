import numpy as np
import pytest
from scipy import integrate, stats

from mcmc_core.diagnostics import mcse_mean
from mcmc_core.samplers import Gibbs, run_chains
from mcmc_core.teaching.pumps import FAILURES, TIMES, pump_target
from tests.core.invariance import invariance_faults

MEANS = [0.0703, 0.1542, 0.1041, 0.1232, 0.6278, 0.6137, 0.8284, 0.8284, 1.3007, 1.8435, 2.4680]
SDS = [0.0269, 0.0924, 0.0399, 0.0310, 0.2931, 0.1352, 0.5307, 0.5307, 0.5801, 0.3911, 0.7127]


@pytest.fixture(scope="module")
def target():
    return pump_target()


@pytest.fixture
def points():
    return np.random.default_rng(0).gamma(2.0, 0.5, (6, 11))


def test_truth_has_the_reference_moments(target):
    assert [distribution.mean for distribution in target.truth.marginals] == pytest.approx(MEANS, abs=5e-5)
    assert [distribution.sd for distribution in target.truth.marginals] == pytest.approx(SDS, abs=5e-5)
    assert np.sqrt(np.diag(target.truth.covariance)) == pytest.approx(SDS, abs=5e-5)


def test_density_is_the_model_as_stated(target, points):
    rates, beta = points[:, :10], points[:, 10:]
    stated = stats.poisson.logpmf(FAILURES, rates * TIMES) + stats.gamma.logpdf(rates, 1.8, scale=1 / beta)
    stated = stated.sum(axis=1) + stats.gamma.logpdf(beta[:, 0], 0.01)
    assert np.ptp(target.log_density(points) - stated) < 1e-9


def test_gradient_matches_differences(target, points):
    shifts = 1e-6 * np.eye(11)
    differences = [target.log_density(points + h) - target.log_density(points - h) for h in shifts]
    np.testing.assert_allclose(
        target.gradient(points), np.transpose(differences) / 2e-6, rtol=1e-5, atol=1e-6
    )


@pytest.mark.parametrize("i", range(11))
def test_conditional_is_a_slice_of_the_density(target, points, i):
    line = np.tile(points[0], (len(points), 1))
    line[:, i] = points[:, i]
    assert np.ptp(target.log_density(line) - np.log(target.conditional(i, line).pdf(line[:, i]))) < 1e-9


def test_a_rate_has_the_distribution_that_scipy_integrates(target):
    def weight(beta):
        return stats.gamma.pdf(beta, 0.01) * stats.nbinom.pmf(FAILURES, 1.8, beta / (beta + TIMES)).prod()

    def below(beta):
        return weight(beta) * stats.gamma.cdf(0.5, 2.8, scale=1 / (1.048 + beta))

    exact = integrate.quad(below, 0, 30, epsabs=0)[0] / integrate.quad(weight, 0, 30, epsabs=0)[0]
    assert target.truth.marginals[6].cdf(np.array(0.5)) == pytest.approx(exact, abs=1e-5)


def test_exact_draws_have_the_exact_covariance(target):
    draws = target.truth.draw(np.random.default_rng(0), 200_000)
    assert np.abs((draws.mean(axis=0) - MEANS) / SDS).max() < 5 / np.sqrt(len(draws)) + 5e-5 / min(SDS)
    assert np.abs((np.cov(draws.T) - target.truth.covariance) / np.outer(SDS, SDS)).max() < 0.02


def test_gibbs_keeps_the_posterior(target):
    assert invariance_faults(Gibbs(target), chains=20_000, steps=3) == []


def test_gibbs_finds_the_reference_means_from_a_bad_start(target):
    draws = run_chains(Gibbs(target), draws=1000, warmup=50, start=[50.0] * 11).draws
    for i, mean in enumerate(MEANS):
        assert abs(draws[..., i].mean() - mean) < 4 * mcse_mean(draws[..., i])
