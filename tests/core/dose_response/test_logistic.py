import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

from mcmc_core.dose_response.background import BackgroundPosterior
from mcmc_core.dose_response.logistic import Counts, LogisticPosterior, laplace_approximation
from mcmc_core.dose_response.logistic_grid import drug_target, posterior_grid
from tests.core.dose_response.quadrature import logistic_moments
from tests.core.dose_response.tables import REFERENCE, published, random_table


def posterior_of(table, prior_sd):
    return LogisticPosterior(Counts(*np.array(table, dtype=float)), np.eye(2) / prior_sd)


def assert_gradient_matches_differences(posterior, points):
    steps = 1e-6 * np.eye(points.shape[1])
    slopes = [(posterior.log_density(points + h) - posterior.log_density(points - h)) / 2e-6 for h in steps]
    np.testing.assert_allclose(posterior.gradient(points), np.transpose(slopes), rtol=1e-5, atol=1e-5)


def test_the_density_is_the_binomial_likelihood_times_the_prior():
    x, n, y = table = published("bioassay")
    points = np.random.default_rng(0).normal(0, 3, (20_000, 2))
    p = expit(points[:, :1] + points[:, 1:] * x)
    wanted = stats.binom.logpmf(y, n, p).sum(axis=1) + stats.norm.logpdf(points, 0, 7).sum(axis=1)
    assert np.ptp(posterior_of(table, 7).log_density(points) - wanted) < 1e-6


def test_the_density_stays_exact_where_the_exponential_overflows():
    posterior = posterior_of(([-1, 1], [1, 1], [0, 1]), 1)
    assert posterior.log_likelihood(np.array([[0, 5e3], [0, -5e3]])) == pytest.approx([0, -1e4])


def test_the_background_density_follows_its_definition():
    x, n, y = table = published("budworm-male")
    points = np.random.default_rng(1).normal(0, 1, (500, 3))
    c = expit(points[:, 2])
    p = c[:, None] + (1 - c[:, None]) * expit(points[:, :1] + points[:, 1:2] * x)
    wanted = stats.binom.logpmf(y, n, p).sum(axis=1) + stats.binom.logpmf(3, 20, c)
    wanted += stats.beta.logpdf(c, 0.5, 0.5) + np.log(c * (1 - c))
    wanted += stats.norm.logpdf(points[:, :2], 0, 7).sum(axis=1) + stats.cauchy.logpdf(points[:, 1], 0, 2)
    posterior = BackgroundPosterior(posterior_of(table, 7), 20, 3, cauchy_scale=2)
    assert np.ptp(posterior.log_density(points) - wanted) < 1e-5
    assert_gradient_matches_differences(posterior, points)


def test_the_gradient_is_exact():
    points = np.random.default_rng(2).normal(0, 3, (50, 2))
    assert_gradient_matches_differences(posterior_of(published("bioassay"), 7), points)


@pytest.mark.parametrize("name", REFERENCE)
def test_under_a_flat_prior_the_peak_is_the_published_mle(name):
    peak = laplace_approximation(posterior_of(published(name), 1e6), np.zeros(2))
    assert peak.mode == pytest.approx(REFERENCE[name].mle, rel=2e-4)


@pytest.mark.parametrize("name", REFERENCE)
def test_the_grid_gives_the_reference_posterior(name):
    grid, reference = posterior_grid(posterior_of(published(name), 100)), REFERENCE[name]
    assert grid.mean == pytest.approx(reference.means, rel=5e-4)
    assert np.sqrt(grid.covariance.diagonal()) == pytest.approx(reference.sds, rel=1e-3)
    ed50 = grid.ed50_quantiles(np.array([0.025, 0.5, 0.975]))
    assert ed50 == pytest.approx(reference.ed50, abs=0.005 * np.ptp(reference.ed50))


@pytest.mark.parametrize("seed", range(48))
def test_the_grid_follows_ridges_and_wedges(seed):
    table = random_table(seed)
    means, sds = logistic_moments(*table, prior_sd=100)
    assert (np.abs(posterior_grid(posterior_of(table, 100)).mean - means) < 0.02 * sds).all()


def test_the_drug_target_carries_the_bioassay_posterior():
    marginals = drug_target().truth.marginals
    assert [distribution.mean for distribution in marginals] == pytest.approx(
        REFERENCE["bioassay"].means, abs=5e-4
    )
    assert [distribution.sd for distribution in marginals] == pytest.approx(
        REFERENCE["bioassay"].sds, abs=5e-4
    )


def test_one_point_and_many_give_the_same_density():
    posterior, points = (
        posterior_of(published("beetles"), 100),
        np.random.default_rng(3).normal(0, 30, (99, 2)),
    )
    singly = [posterior.log_density(point[None])[0] for point in points]
    assert posterior.log_density(points) == pytest.approx(singly, rel=1e-12)


def test_a_correlated_prior_matches_a_plain_grid():
    x, n, y = table = published("bioassay")
    posterior = LogisticPosterior.with_prior(Counts(*np.array(table, dtype=float)), (0, 10), (2, 10), 0.6)
    points = np.stack(np.meshgrid(np.linspace(-5, 8, 200), np.linspace(-5, 55, 300)), axis=-1).reshape(-1, 2)
    weights = stats.multivariate_normal([0, 10], [[4, 12], [12, 100]]).pdf(points)
    weights *= stats.binom.pmf(y, n, expit(points[:, :1] + points[:, 1:] * x)).prod(axis=1)
    grid = posterior_grid(posterior)
    assert grid.mean == pytest.approx(np.average(points, axis=0, weights=weights), rel=1e-4)
    assert grid.covariance == pytest.approx(np.cov(points.T, aweights=weights, ddof=0), rel=1e-3)
    assert_gradient_matches_differences(posterior, points[::999] / 5)
    assert np.cov(grid.draw(np.random.default_rng(0), 50_000).T) == pytest.approx(grid.covariance, rel=0.03)
