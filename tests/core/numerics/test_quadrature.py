import numpy as np
import pytest
from scipy import stats

from mcmc_core.base import Target
from mcmc_core.numerics.quadrature import quadrature_truth, tabulate

LEVELS = np.linspace(0.001, 0.999, 101)


@pytest.mark.parametrize(
    "distribution",
    [stats.norm(3e5, 1e-2), stats.norm(0, 1e-15), stats.gamma(0.3), stats.lognorm(1.5), stats.laplace(-77.7)],
    ids=["far", "tiny", "pole", "skewed", "cusp"],
)
def test_a_distribution_is_recovered_from_its_log_density_alone(distribution):
    found = tabulate(lambda x: distribution.logpdf(x) + 1234)
    assert found.log_area == pytest.approx(1234, abs=1e-7)
    assert distribution.cdf(found.ppf(LEVELS)) == pytest.approx(LEVELS, abs=1e-7)
    assert found.cdf(found.ppf(LEVELS)) == pytest.approx(LEVELS, abs=1e-8)
    assert found.mean == pytest.approx(distribution.mean(), abs=1e-5 * distribution.std())
    assert found.sd == pytest.approx(distribution.std(), rel=1e-3, abs=0)


@pytest.mark.parametrize(
    ("df", "has_mean", "has_sd"),
    [(0.5, False, False), (1, False, False), (1.5, True, False), (2, True, False), (2.5, True, True)],
)
def test_only_moments_that_exist_are_stated(df, has_mean, has_sd):
    found = tabulate(stats.t(df).logpdf)
    assert (found.mean is not None, found.sd is not None) == (has_mean, has_sd)


def test_draws_in_the_plane_keep_to_a_thin_ridge():
    target = Target(lambda p: -0.5 * p[:, 0] ** 2 - 0.5e6 * (p[:, 1] - p[:, 0]) ** 2, names=["a", "b"])
    a, b = quadrature_truth(target).draw(np.random.default_rng(0), 3000).T
    assert stats.kstest(a, "norm").pvalue > 1e-3
    assert stats.kstest(1000 * (b - a), "norm").pvalue > 1e-3
