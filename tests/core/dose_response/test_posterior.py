"""The draws against quadrature, published values and the prior's own simulations."""

from functools import partial

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit, gammaln

from mcmc_core.dose_response import fit
from mcmc_core.dose_response.condense import Condensed, condense, for_any_slope
from mcmc_core.dose_response.logistic import Counts, LogisticPosterior
from mcmc_core.dose_response.scatters import gamma_terms
from mcmc_core.inference.proposal import StudentMixture
from tests.core.dose_response.quadrature import background_moments, logistic_moments, standardise
from tests.core.dose_response.tables import REFERENCE, published, random_background_table, random_table

# The model of the references: binomial counts, on the doses as given.
plain = partial(fit, log_dose=False, overdispersed=False, draws=16_000)


def assert_converged(result):
    for parameter in result.summary.parameters.values():
        assert parameter.rhat <= 1.01
        assert parameter.ess_bulk >= 1000


def assert_matches(result, means, sds):
    assert_converged(result)
    for parameter, mean, sd in zip(result.summary.parameters.values(), means, sds, strict=True):
        assert parameter.mean == pytest.approx(mean, abs=0.1 * sd)


@pytest.mark.parametrize("name", REFERENCE)
def test_published_tables_give_the_reference_posterior(name):
    result, reference = plain(*published(name), prior_sd=100, draws=200_000), REFERENCE[name]
    for parameter, mean, sd in zip(result.summary.parameters.values(), *reference[1:3], strict=True):
        assert parameter.mean == pytest.approx(mean, abs=4 * parameter.mcse_mean)
        assert parameter.sd == pytest.approx(sd, rel=0.015)
    assert result.ed50 == pytest.approx(reference.ed50, abs=0.02 * np.ptp(reference.ed50))


@pytest.mark.parametrize("name", REFERENCE)
def test_published_tables_under_the_default_prior(name):
    assert_matches(plain(*published(name)), *logistic_moments(*published(name)))


def test_a_prior_that_looks_vague_drags_the_beetle_slope():
    assert_matches(plain(*published("beetles"), prior_sd=10), (-47.57, 26.89), (3.79, 2.13))


@pytest.mark.parametrize(("prior_sd", "mean", "sd"), [(100, 50.2, 25.1), (10, 6.67, 2.35)])
def test_on_separated_data_the_prior_sets_the_slope(prior_sd, mean, sd):
    slope = plain([1, 2, 3, 4], [5] * 4, [0, 0, 5, 5], prior_sd=prior_sd).summary.parameters["slope"]
    assert (slope.mean, slope.sd) == pytest.approx((mean, sd), abs=0.06 * sd)


@pytest.mark.parametrize("seed", range(200))
def test_random_tables_match_quadrature(seed):
    table = random_table(seed)
    assert_matches(plain(*table, seed=seed), *logistic_moments(*table))


@pytest.mark.parametrize("seed", range(24))
def test_random_tables_match_quadrature_under_a_raw_prior(seed):
    table = random_table(seed)
    assert_matches(plain(*table, prior_sd=100, seed=seed), *logistic_moments(*table, prior_sd=100))


@pytest.mark.parametrize("seed", range(24))
def test_random_background_tables_match_quadrature(seed):
    dose, n, y = random_background_table(seed)
    result = plain(dose, n, y, log_dose=True, seed=seed)
    if "falls" in result.model_text:  # then those who did not respond rise from their own background
        means, sds = background_moments(dose, n, n - y)
        assert_matches(result, [0, 0, 1] - means, sds)
    else:
        assert_matches(result, *background_moments(dose, n, y))


@pytest.mark.parametrize("seed", range(24))
def test_large_background_tables_converge(seed):
    assert_converged(
        plain(*random_background_table(seed, most=10 ** (3 + seed % 3)), log_dose=True, seed=seed)
    )


def test_the_migraine_trial_on_log_dose_matches_quadrature():
    assert_matches(plain(*published("migraine"), log_dose=True), *background_moments(*published("migraine")))


def test_survival_is_the_mirror_image_of_death():
    dose, n, dead = np.array([0, 1, 2, 4, 8, 16]), np.full(6, 30), np.array([4, 5, 9, 17, 26, 29])
    means, sds = background_moments(dose, n, dead)
    survival = plain(dose, n, n - dead, log_dose=True)
    assert_matches(survival, (-means[0], -means[1], 1 - means[2]), sds)
    assert survival.predicted.expected == pytest.approx(n - dead, abs=2)
    assert survival.warnings == ()


@pytest.mark.parametrize(("background", "trials"), [(False, 500), (True, 200)])
def test_truths_drawn_from_the_prior_have_uniform_ranks(background, trials):
    rng = np.random.default_rng(5)
    dose, n = np.array([0, 1, 2, 4, 8, 16.0]), np.full(6, 12)
    centre, spread = standardise(np.log(dose[1:]), n[1:])
    ranks = []
    while len(ranks) < trials:
        (a, b), c = rng.normal(0, 10, 2), rng.beta(0.5, 0.5) * background
        if background and rng.random() > 1 / (1 + (b / 2.5) ** 2):  # the Cauchy factor, by rejection
            continue
        curve = np.append(0, expit(a + b * (np.log(dose[1:]) - centre) / spread))
        responses = rng.binomial(n, c + (1 - c) * curve)
        result = plain(dose, n, responses, log_dose=True, background=background, draws=1000, seed=len(ranks))
        # Leaving out tables by what they show keeps the ranks of the others uniform.
        if result.has_background == background and "falls" not in result.model_text:
            draws = result.trace.draws
            truth = [a - b * centre / spread, b / spread, c][: draws.shape[2]]
            ranks.append((draws < truth).mean(axis=(0, 1)))
    for column in np.transpose(ranks):
        assert stats.kstest(column, "uniform").pvalue > 0.001


def test_the_proposal_draws_from_the_density_that_it_states():
    one = StudentMixture.of(np.zeros(2), np.array([[1, 0], [0.8, 0.5]]))
    mixture = one.plus(0.3, np.array([4.0, 1]), np.diag([0.2, 3]))
    distributions = [stats.multivariate_t(t.centre, t.cholesky @ t.cholesky.T, df=4) for t in mixture.parts]
    points = mixture.draw(np.random.default_rng(0), 100_000)
    assert (
        np.ptp(
            mixture.log_density(points)
            - np.log(0.7 * distributions[0].pdf(points) + 0.3 * distributions[1].pdf(points))
        )
        < 1e-9
    )
    first = stats.kstest(points[:, 0], lambda x: 0.7 * stats.t.cdf(x, 4) + 0.3 * stats.t.cdf(x, 4, 4, 0.2))
    assert first.pvalue > 0.001


def test_a_condensed_table_has_the_same_likelihood():
    rng = np.random.default_rng(3)
    x = np.sort(rng.standard_t(3, 30_000))
    full = Counts(x, np.full(len(x), 3.0), rng.binomial(3, expit(2 * x)).astype(float))
    short = condense(full, steepest=16)
    assert len(short.x) < len(x) / 10
    for a, b in rng.uniform(-16, 16, (20, 2)):
        on_full, on_short = (y @ (a + b * z) - n @ np.logaddexp(0, a + b * z) for z, n, y in (full, short))
        assert on_short == pytest.approx(on_full, abs=1e-7)


@pytest.mark.parametrize("most", [3, 30, 3000])
def test_merged_batches_have_the_beta_binomial_likelihood_of_the_rows(most):
    rng = np.random.default_rng(most)
    dose, n = rng.choice([0, 0.2, 0.9], 5000), rng.integers(1, most + 1, 5000)
    y = rng.binomial(n, rng.random(5000))
    terms = gamma_terms(Counts(dose, 1.0 * n, 1.0 * y))
    assert len(terms.dose) < 1000
    for total in (0.01, 3, 1e4):
        shapes = total * (terms.of_a * (0.05 + terms.dose) + terms.of_b * (0.95 - terms.dose))
        rows = stats.betabinom.logpmf(y, n, total * (0.05 + dose), total * (0.95 - dose))
        rows -= gammaln(n + 1) - gammaln(y + 1) - gammaln(n - y + 1)
        assert terms.weight @ gammaln(shapes + terms.count) == pytest.approx(rows.sum(), abs=1e-3)


def test_condensing_stays_exact_at_slopes_far_beyond_the_expected():
    rng = np.random.default_rng(3)
    x = np.sort(np.append(rng.normal(0, 0.01, 5000), rng.normal(size=200)))  # a crowd, and stragglers
    y = 1.0 * (x > 0.5)
    table = Counts(x, np.ones(len(x)), y)
    short = Condensed(condense(table, 2), 2)
    log_density = for_any_slope(lambda rows: LogisticPosterior(rows, np.eye(2)).log_likelihood, table, short)
    slopes = np.geomspace(0.1, 3000, 80) * rng.choice([-1, 1], 80)
    points = np.column_stack([slopes * rng.uniform(-1, 1, 80), slopes])
    eta = points[:, :1] + points[:, 1:] * x
    assert log_density(points) == pytest.approx(eta @ y - np.logaddexp(0, eta).sum(axis=1), abs=1e-6)


@pytest.mark.parametrize("case", ["separated", "one overlap", "rare", "skewed doses"])
def test_condensed_awkward_tables_match_quadrature(case):
    rng = np.random.default_rng(6)
    x, n = np.sort(rng.lognormal(0, 2 if case == "skewed doses" else 0.3, 250)), np.ones(250)
    rank = np.arange(250)
    y = {
        "separated": rank >= 150,
        "one overlap": (rank >= 150) | (rank == 100),
        "rare": np.isin(rank, [180, 240]),
        "skewed doses": rng.random(250) < expit(x / 5 - 1),
    }[case]
    assert_matches(plain(x, n, y), *logistic_moments(x, n, y))


def test_a_condensed_table_with_a_background_matches_quadrature():
    rng = np.random.default_rng(7)
    dose, n, y = published("migraine")
    # Each subject gets a dose of their own, too close to the true one to change the posterior.
    doses = np.repeat(dose, n) * (1 + 1e-9 * rng.random(np.sum(n)))
    outcomes = np.concatenate([np.arange(size) < count for size, count in zip(n, y, strict=True)])
    result = plain(doses, np.ones(len(doses)), outcomes, log_dose=True)
    assert_matches(result, *background_moments(dose, n, y))


@pytest.mark.parametrize("slope", [2, 40])
def test_many_distinct_doses_give_the_large_sample_normal(slope):
    rng = np.random.default_rng(4)
    x = rng.normal(size=20_000)
    y, design, beta = rng.random(len(x)) < expit(slope * x), np.stack([np.ones_like(x), x]), np.zeros(2)
    for _ in range(30):
        p = expit(beta @ design)
        covariance = np.linalg.inv((design * p * (1 - p)) @ design.T + np.eye(2) / 100)
        beta += covariance @ (design @ (y - p) - beta / 100)
    assert_matches(plain(x, np.ones(len(x)), y), beta, np.sqrt(covariance.diagonal()))
