"""Each target's density, gradient, conditionals and exact answer must describe one distribution."""

import numpy as np
import pytest
from scipy import stats

from mcmc_core.base import InputError
from mcmc_core.numerics.quadrature import quadrature_truth
from mcmc_core.numerics.stand_ins import numerical_gradient
from mcmc_core.teaching.catalogue import TARGETS
from mcmc_core.teaching.targets import correlated, heavy_tails, normal_nd

pytestmark = pytest.mark.filterwarnings("error")
LEVELS = np.linspace(0.01, 0.99, 50)


@pytest.fixture(params=TARGETS)
def target(request):
    built = TARGETS[request.param].build()
    assert built.dim == TARGETS[request.param].dim
    return built


def exact_draws(target, n):
    return target.truth.draw(np.random.default_rng(1), n)


def test_exact_draws_follow_the_marginals_and_the_correlations(target):
    draws = exact_draws(target, 40_000)
    for column, distribution in zip(draws.T, target.truth.marginals, strict=True):
        assert stats.kstest(column, distribution.cdf).pvalue > 1e-4
    sd = [distribution.sd for distribution in target.truth.marginals]
    assert np.sqrt(np.diag(target.truth.covariance)) == pytest.approx(sd, rel=1e-3)
    centred = draws - [distribution.mean for distribution in target.truth.marginals]
    products = centred[:, 0] * centred[:, -1]
    assert abs(products.mean() - target.truth.covariance[0, -1]) < 4.5 * stats.sem(products)


@pytest.mark.parametrize("name", [name for name, entry in TARGETS.items() if entry.dim <= 2])
def test_integrating_the_density_gives_the_stated_truth(name):
    target = TARGETS[name].build()
    found = quadrature_truth(target)
    for ours, stated in zip(found.marginals, target.truth.marginals, strict=True):
        assert ours.cdf(stated.ppf(LEVELS)) == pytest.approx(LEVELS, abs=2e-4)
    assert found.covariance == pytest.approx(target.truth.covariance, rel=2e-3, abs=1e-5)


def test_the_gradient_matches_differences(target):
    points = exact_draws(target, 50)
    assert target.gradient(points) == pytest.approx(numerical_gradient(target)(points), rel=1e-5, abs=1e-5)


@pytest.mark.parametrize("name", [name for name, entry in TARGETS.items() if entry.build().conditional])
def test_conditionals_are_proportional_to_the_density(name):
    target = TARGETS[name].build()
    points = exact_draws(target, 20)
    for i in range(target.dim):
        distribution, moved = target.conditional(i, points), points.copy()
        moved[:, i] = distribution.ppf(np.linspace(0.02, 0.98, 20))
        ratio = np.log(distribution.pdf(moved[:, i]) / distribution.pdf(points[:, i]))
        assert ratio == pytest.approx(target.log_density(moved) - target.log_density(points), abs=1e-8)


def test_wild_points_raise_no_warning(target):
    points = np.outer([-1e4, -1, 0, 1e4], np.ones(target.dim))
    assert np.all(target.log_density(points) < np.inf)
    assert not np.isnan(target.gradient(points[np.isfinite(target.log_density(points))])).any()
    assert np.isfinite(target.log_density(np.array([target.start])))


def test_a_cauchy_target_states_no_moments():
    truth = heavy_tails(df=1, dim=1).truth
    assert (truth.marginals[0].mean, truth.marginals[0].sd, truth.covariance) == (None, None, None)


@pytest.mark.parametrize(("build", "value"), [(correlated, 1.0), (normal_nd, 1), (normal_nd, 51)])
def test_families_refuse_values_out_of_range(build, value):
    with pytest.raises(InputError):
        build(value)
