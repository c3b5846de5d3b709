import numpy as np
import pytest
from scipy import integrate, stats

from mcmc_core.base import InputError
from mcmc_core.teaching.beta_binomial import BetaBinomial
from mcmc_core.teaching.distributions import Beta

CASES = [(1, 1, 0, 0), (2, 2, 7, 3), (30, 5, 0, 200), (1, 1, 200, 0)]


@pytest.mark.parametrize(("a", "b", "successes", "failures"), CASES)
def test_posterior_is_prior_times_likelihood(a, b, successes, failures):
    def product(p):
        return stats.beta.pdf(p, a, b) * stats.binom.pmf(successes, successes + failures, p)

    model, p = BetaBinomial(Beta(a, b), successes, failures), np.linspace(0.05, 0.95, 19)
    area = integrate.quad(product, 0, 1, epsabs=0)[0]
    np.testing.assert_allclose(model.posterior.pdf(p), product(p) / area, rtol=1e-6)
    binomial = stats.binom.pmf(successes, successes + failures, p)
    np.testing.assert_allclose(model.likelihood.pdf(p), binomial * (successes + failures + 1), rtol=1e-9)


@pytest.mark.parametrize(("a", "b", "successes", "failures"), CASES)
def test_prediction_is_beta_binomial(a, b, successes, failures):
    exact = stats.betabinom.pmf(np.arange(21), 20, a + successes, b + failures)
    np.testing.assert_allclose(BetaBinomial(Beta(a, b), successes, failures).predictive(20), exact, rtol=1e-9)


def test_negative_counts_are_refused():
    with pytest.raises(InputError, match="negative"):
        BetaBinomial(Beta(1, 1), 3, -1)
