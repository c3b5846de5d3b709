import numpy as np
import pytest
from scipy import integrate, stats

from mcmc_core import direct
from mcmc_core.base import InputError
from mcmc_core.numerics.whole_numbers import WholeNumbers
from mcmc_core.teaching.distributions import Normal, StudentT, Uniform, normal_between
from mcmc_core.teaching.targets import gamma, normal, normal_nd, two_modes

N = 50_000


@pytest.fixture
def rng():
    return np.random.default_rng(2)


@pytest.mark.parametrize("side", [1, -1])
def test_a_far_tail_of_the_normal_stays_in_range(rng, side):
    low, high = sorted([10 * side, 11 * side])
    distribution = normal_between(low, high)
    _, x = direct.inverse_transform(distribution, rng, N)
    assert low <= x.min() and x.max() <= high
    assert distribution.mean == pytest.approx(10.098 * side, abs=5e-4)
    assert stats.kstest(x, stats.truncnorm(low, high).cdf).pvalue > 1e-3


def test_a_discrete_inverse_takes_the_smallest_value_that_reaches_u():
    distribution = WholeNumbers(np.array([1.0, 2, 3, 4]), np.array([0, -np.inf, np.log(2), 0]))
    assert distribution.ppf(np.array([0.1, 0.25, 0.2500001, 0.75, 1])).tolist() == [1, 1, 3, 3, 4]
    assert distribution.cdf(np.array([0.5, 1, 2.5, 3, 9])) == pytest.approx([0, 0.25, 0.25, 0.75, 1])
    assert distribution.pdf(np.array([2, 3])) == pytest.approx([0, 0.5])


def test_the_lowest_cauchy_envelope_of_a_normal_is_the_textbook_one():
    log_m = direct.lowest_envelope(normal(), Normal(), StudentT(1))
    assert log_m == pytest.approx(np.log(2 * np.pi) - 0.5, abs=1e-4)


def test_a_covering_envelope_gives_the_target(rng):
    q = StudentT(3, 3.0, 2.0)
    log_m = direct.lowest_envelope(gamma(), gamma().truth.marginals[0], q)
    run = direct.rejection_sample(gamma(), q, log_m, rng, N)
    assert stats.kstest(run.x[run.accepted, 0], stats.gamma(3).cdf).pvalue > 1e-3
    assert stats.binomtest(run.accepted.sum(), N, 2 / np.exp(log_m)).pvalue > 1e-3


def test_a_low_envelope_gives_the_clipped_distribution_and_not_the_target(rng):
    target, q = two_modes(), Normal(0.0, 3.0)
    distribution = target.truth.marginals[0]
    log_m = direct.lowest_envelope(target, distribution, q) + np.log(0.3)
    run = direct.rejection_sample(target, q, log_m, rng, N)
    kept, clipped = run.x[run.accepted, 0], direct.kept_distribution(target, distribution, q, log_m)
    assert stats.kstest(kept, clipped.cdf).pvalue > 1e-3
    assert stats.kstest(kept, distribution.cdf).pvalue < 1e-20
    assert stats.binomtest(len(kept), N, np.exp(clipped.log_area - log_m)).pvalue > 1e-3


def test_acceptance_falls_geometrically_with_dimension(rng):
    run = direct.rejection_sample(
        normal_nd(10), Normal(0.0, 1.5), 10 * np.log(1.5 * np.sqrt(2 * np.pi)), rng, N
    )
    assert stats.binomtest(run.accepted.sum(), N, 1.5**-10).pvalue > 1e-3


@pytest.mark.parametrize("q", [Uniform(0.0, 25.0), StudentT(3, 2.0, 2.0)])
@pytest.mark.parametrize(("statistic", "exact"), [("mean", 3), ("median", stats.gamma(3).median())])
def test_importance_errors_are_calibrated(rng, q, statistic, exact):
    runs = [direct.importance_sample(gamma(), q, rng, 2000) for _ in range(200)]
    estimates, errors = np.transpose([getattr(run, statistic)(run.x[:, 0]) for run in runs])
    scores = (estimates - exact) / errors
    assert abs(scores.mean()) < 0.25
    assert 0.8 < scores.std() < 1.25


@pytest.mark.parametrize("sd", [0.9, 2.0])
def test_efficiency_matches_the_closed_form_and_a_run(rng, sd):
    exact = np.sqrt(2 * sd**2 - 1) / sd**2
    assert direct.efficiency(normal(), Normal(), Normal(0.0, sd)) == pytest.approx(exact)
    assert direct.importance_sample(normal(), Normal(0.0, sd), rng, N).ess / N == pytest.approx(
        exact, abs=0.02
    )


def test_efficiency_of_a_box_counts_only_what_it_reaches():
    square = integrate.quad(lambda x: stats.norm.pdf(x) ** 2, -1, 1)[0]
    exact = (2 * stats.norm.cdf(1) - 1) ** 2 / (2 * square)
    assert direct.efficiency(normal(), Normal(), Uniform(-1.0, 1.0)) == pytest.approx(exact, rel=1e-5)


@pytest.mark.parametrize(("target", "q"), [(normal(), Normal(0.0, 0.7)), (gamma(), Normal(3.0, 5.0))])
def test_thin_tails_give_weights_of_infinite_variance(target, q):
    assert direct.efficiency(target, target.truth.marginals[0], q) == 0


def test_a_proposal_that_misses_the_support_is_refused(rng):
    with pytest.raises(InputError, match="density is zero"):
        direct.importance_sample(gamma(), Uniform(-2.0, -1.0), rng, 100)
