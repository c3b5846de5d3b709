from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from mcmc_core.base import Target
from mcmc_core.numerics.stand_ins import numerical_conditional, numerical_gradient
from mcmc_core.teaching.targets import correlated, gamma, ring

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("rho", [0.5, 0.999])
@pytest.mark.parametrize("knows_truth", [True, False])
def test_a_fitted_conditional_is_close_to_the_exact_one(rho, knows_truth):
    target = correlated(rho) if knows_truth else replace(correlated(rho), truth=None)
    points = np.column_stack([np.zeros(9), np.linspace(-2.5, 2.5, 9)])
    levels = np.linspace(0.1, 0.9, 9)
    quantiles = numerical_conditional(target)(0, points).ppf(levels)
    assert stats.norm.cdf(quantiles, rho * points[:, 1], np.sqrt(1 - rho**2)) == pytest.approx(
        levels, abs=0.01
    )


def test_a_fit_ignores_the_parameter_that_it_replaces():
    distribution = numerical_conditional(ring())(0, np.array([[3.0, 0.4], [-2.7, 0.4]]))
    first, second = distribution.ppf(np.full(2, 0.3))
    assert first == pytest.approx(second, abs=1e-12)


def test_a_fit_is_still_a_distribution_where_the_knots_see_no_mass():
    speck = Target(lambda p: np.where(np.abs(p[:, 0] - 0.1234567) < 1e-9, 0, -np.inf))
    distribution = numerical_conditional(speck)(0, np.array([[0.1234567]]))
    assert np.isfinite(distribution.logpdf(distribution.ppf(np.array([0.3]))))


def test_the_numerical_gradient_is_zero_off_the_support():
    assert numerical_gradient(gamma())(np.array([[-1.0], [1.0]]))[:, 0] == pytest.approx([0, 1])
