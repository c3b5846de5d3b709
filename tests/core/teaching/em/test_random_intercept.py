import numpy as np
import pytest
from scipy import integrate, optimize, special, stats

from mcmc_core.diagnostics import mcse_mean
from mcmc_core.teaching.em import RandomIntercept, exact_em, maximum, monte_carlo_em, sample_sizes
from mcmc_core.teaching.em.random_intercept import RESPONSES, X

MODEL = RandomIntercept()


def joint(u, beta, sigma, group):
    responses = special.expit((2 * RESPONSES[group] - 1) * (beta * X + u)).prod()
    return responses * np.exp(-((u / sigma) ** 2) / 2) / (sigma * np.sqrt(2 * np.pi))


def moment(order, beta, sigma, group):
    def term(u):
        return u**order * joint(u, beta, sigma, group)

    return integrate.quad(term, -10 * sigma, 10 * sigma, epsabs=0, epsrel=1e-10)[0]


@pytest.mark.parametrize("theta", [(6.0, 1.3), (0.0, 0.2), (12.0, 3.5)])
def test_likelihood_matches_adaptive_quadrature(theta):
    exact = sum(np.log(moment(0, *theta, group)) for group in range(10))
    assert MODEL.log_likelihood(np.array([theta]))[0] == pytest.approx(exact, abs=1e-7)


@pytest.mark.parametrize("start", [(0.0, 0.3), (2.0, 1.0), (12.0, 3.0)])
def test_exact_em_converges_to_the_published_maximum(start):
    beta, sigma = maximum(MODEL, start)
    assert (beta, sigma**2) == pytest.approx((6.132, 1.766), abs=5e-4)
    assert np.all(np.diff(MODEL.log_likelihood(exact_em(MODEL, start, 15))) > 0)


def test_the_maximum_is_the_one_that_an_optimiser_finds():
    found = optimize.minimize(
        lambda t: -MODEL.log_likelihood(t[None])[0], [5, 1], method="Nelder-Mead", tol=1e-12
    )
    assert maximum(MODEL, (2.0, 1.0)) == pytest.approx(found.x, abs=1e-5)


def test_each_chain_samples_its_own_group_under_its_own_parameters():
    thetas = np.array([[6.0, 1.3], [2.0, 0.5]])
    draws = MODEL.simulate(np.random.default_rng(0), thetas, 10_000, None)[100:]
    for run, theta in enumerate(thetas):
        for group in range(10):
            for order in (1, 2):
                values = draws[:, run, group] ** order
                exact = moment(order, *theta, group) / moment(0, *theta, group)
                assert abs(values.mean() - exact) < 4.5 * mcse_mean(values)


def test_the_density_of_an_intercept_is_normalised():
    u = np.linspace(-4, 2, 7)
    exact = [joint(value, 6.0, 1.3, 0) / moment(0, 6.0, 1.3, 0) for value in u]
    np.testing.assert_allclose(MODEL.missing_density(np.array([[6.0, 1.3]]), 0, u)[0], exact, rtol=1e-7)


def test_the_m_step_maximises_the_completed_likelihood():
    u = np.random.default_rng(0).normal(0, 1.5, (4, 1, 10))

    def loss(theta):
        responses = stats.bernoulli.logpmf(RESPONSES, special.expit(theta[0] * X + u[..., None]))
        return -responses.sum() - stats.norm.logpdf(u, 0, theta[1]).sum()

    found = optimize.minimize(loss, [5, 1], method="Nelder-Mead", tol=1e-11).x
    for start in (0.0, 25.0):
        assert MODEL.maximise(u, np.array([[start, 1.0]]))[0] == pytest.approx(found, abs=1e-5)


def test_growing_samples_close_in_on_the_maximum_and_fixed_ones_do_not():
    def ends(growth):
        sizes = sample_sizes(10, growth, 45, largest=1000)
        return monte_carlo_em(MODEL, (2.0, 1.0), sizes, runs=16, rng=np.random.default_rng(0)).paths[-1]

    fixed, growing = ends(1), ends(1.15)
    assert np.all(np.abs(growing.mean(axis=0) - [6.132, 1.766**0.5]) < 4 * growing.std(axis=0, ddof=1) / 4)
    assert np.all(growing.std(axis=0) < fixed.std(axis=0) / 3)
