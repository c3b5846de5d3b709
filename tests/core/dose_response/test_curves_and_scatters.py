"""Each curve and scatter against its definition in scipy, quadrature, published fits and ArviZ."""

import arviz as az
import numpy as np
import pytest
from scipy import optimize, stats
from scipy.special import expit, ndtr

from benchmarks.dose_response import STUDIES, outcome
from mcmc_core import fit, fit_measured
from mcmc_core.dose_response.grid_proposal import grid_proposal
from mcmc_core.dose_response.interpolation import interpolated
from mcmc_core.dose_response.logistic import Counts, LogisticPosterior, laplace_approximation
from mcmc_core.dose_response.posterior import joined
from mcmc_core.inference.modes import Laplace
from tests.core.dose_response.quadrature import standardise
from tests.core.dose_response.tables import ROTENONE, RYEGRASS, SELENATE

CDFS = {"logistic": expit, "probit": ndtr, "cloglog": lambda eta: -np.expm1(-np.exp(eta))}


def grid(*axes):
    return [each.ravel() for each in np.meshgrid(*(np.linspace(*axis) for axis in axes))]


def assert_moments(draws, values, log_weights):
    weights = np.exp(log_weights - log_weights.max())
    mean = np.average(values, weights=weights)
    sd = np.sqrt(np.average((values - mean) ** 2, weights=weights))
    assert draws.mean() == pytest.approx(mean, abs=4 * az.mcse(draws))
    assert draws.std() == pytest.approx(sd, abs=4 * az.mcse(draws, method="sd"))


def draws_of(result, name):
    return result.trace.draws[..., result.trace.names.index(name)]


@pytest.mark.parametrize(("curve", "prior_sd"), [("probit", 6), ("cloglog", 7)])
def test_other_links_match_quadrature(curve, prior_sd):
    dose, n, dead = ROTENONE
    centre, spread = standardise(np.log(dose), n)
    a, b = grid((-1.2, 0.9, 80), (0.2, 1.8, 80))
    p = CDFS[curve](a[:, None] + b[:, None] * (np.log(dose) - centre) / spread)
    logs = stats.binom.logpmf(dead, n, p).sum(axis=1) - (a**2 + b**2) / (2 * prior_sd**2)
    result = fit(dose, n, dead, log_dose=True, curve=curve)
    assert_moments(draws_of(result, "slope"), b / spread, logs)
    assert_moments(draws_of(result, "intercept"), a - b * centre / spread, logs)
    for percent in (10, 50):
        assert result.probability(result.ed(percent).q50).q50 == pytest.approx(percent / 100, abs=0.002)


def test_finneys_probit_analysis_of_rotenone():
    assert fit(*ROTENONE, log_dose=True, curve="probit").ed50 == pytest.approx(
        (4.386, 4.845, 5.353), rel=0.01
    )


@pytest.mark.parametrize("curve", CDFS)
@pytest.mark.parametrize("survival", [False, True])
def test_a_huge_table_gives_back_each_curve_with_its_background(curve, survival):
    dose = np.array([1, 2, 4, 8, 16.0])
    inner = CDFS[curve]((np.log(dose) - 1.5) * (-1.2 if survival else 1.2))
    p = np.append(0.9, 0.9 * inner) if survival else np.append(0.1, 0.1 + 0.9 * inner)
    result = fit([0, *dose], [10**7] * 6, np.round(1e7 * p), log_dose=True, curve=curve, draws=2000)
    assert result.rows.fitted == pytest.approx(p, abs=1e-4)
    assert (result.falls, result.dose_at(p[2]).q50) == (survival, pytest.approx(2, rel=1e-3))
    # A 10% effect moves the response a tenth of the way from the control's to its limit.
    assert result.probability(result.effect_dose(10).q50).q50 == pytest.approx(
        0.81 if survival else 0.19, abs=1e-3
    )


def test_the_beta_binomial_matches_quadrature_and_widens_selenate():
    dose, n, dead = SELENATE
    centre, spread = standardise(np.log(dose), n)
    a, b, logit_rho = grid((-2, 2.4, 45), (-1, 3, 45), (-8, 0.5, 30))
    p, total = expit(a[:, None] + b[:, None] * (np.log(dose) - centre) / spread), np.exp(-logit_rho)[:, None]
    logs = stats.betabinom.logpmf(dead, n, p * total, (1 - p) * total).sum(axis=1)
    logs += stats.norm.logpdf(logit_rho, -4, 1.25) - (a**2 + b**2) / 200
    plain, wide = (fit(dose, n, dead, log_dose=True, overdispersed=flag) for flag in (False, True))
    assert_moments(draws_of(wide, "slope"), b / spread, logs)
    assert_moments(draws_of(wide, "rho"), expit(logit_rho), logs)
    # Pearson's χ² says 2.5, and is itself uncertain.
    assert 2.2 < np.ptp(wide.ed50) / np.ptp(plain.ed50) < 3.2
    assert ([notice.code for notice in plain.warnings], wide.warnings) == (["poor_fit"], ())


def test_the_hill_posterior_matches_quadrature_where_the_top_is_not_reached():
    """The sampler moves heights in place of plateaus, so this would fail without their Jacobian."""
    dose = np.repeat([1, 2, 4, 8, 16.0], 2)
    y = np.array([1.3, 0.8, 1.5, 2.1, 2.6, 3.1, 4.6, 4.1, 6.0, 6.5])
    log_ed50, log_h, log_sigma = grid((-6, 10, 130), (-2.5, 2, 50), (-2.4, 0.8, 24))
    share = expit(np.exp(log_h)[:, None] * (np.log(dose) - log_ed50[:, None]))
    # Given the rest, the two plateaus enter linearly and can be integrated out.
    design, width, r = np.stack([1 - share, share], axis=1), np.ptp(y), y - (y.max() + y.min()) / 2
    variance = np.exp(2 * log_sigma)
    precision = design @ design.swapaxes(1, 2) / variance[:, None, None] + np.eye(2) / (2 * width) ** 2
    pull = design @ r / variance[:, None]
    logs = (pull * np.linalg.solve(precision, pull[..., None])[..., 0]).sum(axis=1) / 2 - r @ r / variance / 2
    logs += -np.linalg.slogdet(precision)[1] / 2 - len(y) * log_sigma
    logs += stats.norm.logpdf(log_ed50, np.log(4), np.log(16)) + stats.norm.logpdf(
        log_h, np.log(8 / np.log(16)), 1
    )
    logs += stats.norm.logpdf(log_sigma, np.log(width / 10), 2.5)
    result = fit_measured(dose, y, draws=40_000)
    assert_moments(draws_of(result, "log_ed50"), log_ed50, logs)
    assert_moments(np.log(draws_of(result, "hill")), log_h, logs)
    assert_moments(np.log(draws_of(result, "sigma")), log_sigma, logs)
    assert "plateau_not_reached" in [notice.code for notice in result.warnings]


def test_growing_scatter_is_recovered_and_offered():
    rng = np.random.default_rng(0)
    dose = np.repeat([0, 1, 2, 4, 8, 16, 32, 64.0], 150)
    mean = 2 + 98 / (1 + (dose / 6) ** 2)
    y = rng.normal(mean, np.hypot(1, 0.1 * mean))
    growing = fit_measured(dose, y, growing_scatter=True, draws=4000)
    for name, truth in {"sigma": 1, "cv": 0.1, "hill": -2, "log_ed50": np.log(6), "bottom": 2}.items():
        found = growing.summary.parameters[name]
        assert found.mean == pytest.approx(truth, abs=3 * found.sd)
    assert growing.rows.standardised.std() == pytest.approx(1, abs=0.02)
    assert fit_measured(dose, y, draws=4000).suggests_growing_scatter


def test_a_shared_slope_matches_quadrature():
    dose, n, dead = np.tile(2.0 ** np.arange(6), 2), 20, [1, 4, 9, 13, 18, 20, 0, 2, 6, 10, 12, 16]
    z = np.log(dose) - np.log(dose).mean()
    male, female, slope = grid((-0.8, 1.8, 40), (-2, 0.4, 40), (0.7, 2.7, 40))
    eta = np.repeat([male, female], 6, axis=0).T + slope[:, None] * z
    logs = stats.binom.logpmf(dead, n, expit(eta)).sum(axis=1)
    logs -= (male**2 + female**2 + (slope * z.std()) ** 2) / 200
    result = fit(
        dose, [n] * 12, dead, group=list("mmmmmmffffff"), log_dose=True, shared_slope=True, draws=8000
    )
    m, f = (result.groups[name] for name in "mf")
    assert np.array_equal(draws_of(m, "slope"), draws_of(f, "slope"))
    assert_moments(draws_of(m, "slope"), slope, logs)
    assert_moments(draws_of(f, "intercept") - draws_of(m, "intercept"), female - male, logs)
    # Venables and Ripley: males' log odds are 1.1007 higher, and the slope is 1.0642 a doubling.
    (potency,) = result.relative_potencies
    assert potency[:2] == ("f", "m") and potency.q50 == pytest.approx(2 ** (-1.1007 / 1.0642), rel=0.03)
    assert result.parallelism.p_value == pytest.approx(0.19, abs=0.05)  # their test of the interaction
    assert result.warnings == ()


def test_groups_of_unequal_length_join_with_their_shared_controls_counted_once():
    dose, y = np.array([0, 0, 1, 3, 9, 27, 2, 8, 32.0]), np.array([10, 9, 9, 6, 3, 1, 9, 7, 2.0])
    group = [None, "Control", *"aaaabbb"]
    result = fit_measured(dose, y, group=group, bottom=0, shared_controls=True, draws=16)
    assert (list(result.groups), result.rows.index.tolist()) == (["a", "b"], list(range(9)))
    posterior = joined([each._model.posterior(1 / 2) for each in result.groups.values()], {"control", "sd"})
    top, log_sigma = np.random.default_rng(0).normal([[9.5], [0]], 0.3, (2, 20))
    (ed_a, ed_b), (h_a, h_b) = np.random.default_rng(1).normal(1, 0.3, (2, 2, 20))
    wanted = stats.norm.logpdf(y[:2, None], top, np.exp(log_sigma)).sum(axis=0)
    for rows, ed, h in ((slice(2, 6), ed_a, h_a), (slice(6, 9), ed_b, h_b)):
        x = np.log(dose[rows, None])
        wanted += stats.norm.logpdf(y[rows, None], top * expit(np.exp(h) * (ed - x)), np.exp(log_sigma)).sum(
            0
        )
        wanted += stats.norm.logpdf(ed, (x[0] + x[-1]) / 2, np.ptp(x)) + stats.norm.logpdf(
            h, np.log(8 / np.ptp(x)), 1
        )
    wanted += stats.norm.logpdf(top, 5, 20) + stats.norm.logpdf(log_sigma, 0, 2.5)
    theta = np.array([[top, top], [ed_a, ed_b], [h_a, h_b], [log_sigma, log_sigma]])
    assert np.ptp(posterior.by_group(theta).sum(axis=0) - wanted) < 1e-6


def pointwise(result, table):
    """The log likelihood `(chain, draw, row)`, from the model's definition."""
    at = {name: draws_of(result, name)[..., None] for name in result.trace.names}
    if "sigma" in at:
        with np.errstate(divide="ignore"):
            share = expit(at["hill"] * (np.log(table[0]) - at["log_ed50"]))
        return stats.norm.logpdf(table[1], at["bottom"] + (at["top"] - at["bottom"]) * share, at["sigma"])
    dose, n, dead = table
    p = CDFS[result.options.get("curve", "logistic")](at["intercept"] + at["slope"] * np.log(dose))
    if "rho" not in at:
        return stats.binom.logpmf(dead, n, p)
    return stats.betabinom.logpmf(dead, n, p * (1 / at["rho"] - 1), (1 - p) * (1 / at["rho"] - 1))


def in_arviz(result, table):
    posterior = {name: draws_of(result, name) for name in result.trace.names}
    return az.from_dict(posterior=posterior, log_likelihood={"y": pointwise(result, table)})


@pytest.mark.filterwarnings("ignore:Estimated shape parameter")
def test_leave_one_out_agrees_with_arviz_row_by_row():
    result = fit_measured(*RYEGRASS, draws=4000)
    theirs, (elpd, k, _) = az.loo(in_arviz(result, RYEGRASS), pointwise=True), result._leave_one_out()
    assert elpd == pytest.approx(theirs.loo_i.values, abs=1e-6)
    assert k == pytest.approx(theirs.pareto_k.values, abs=1e-6)


@pytest.mark.filterwarnings("ignore:Estimated shape parameter")
def test_the_comparison_agrees_with_arviz():
    candidates = fit(*SELENATE, log_dose=True, overdispersed=False, draws=4000).comparison
    theirs = az.compare({each.label: in_arviz(each.fit, SELENATE) for each in candidates})
    assert [each.label for each in candidates] == list(theirs.index)
    ours = [(each.elpd, each.se, each.difference, each.difference_se) for each in candidates]
    assert ours == pytest.approx(theirs[["elpd_loo", "se", "elpd_diff", "dse"]].to_numpy(float), abs=1e-5)
    assert [each.label for each in candidates if each.is_current] == ["logistic, binomial"]
    assert len(candidates) == 6 and candidates[0].fit.overdispersed


def test_ryegrass_is_close_to_least_squares_and_prefers_a_free_slope():
    dose, y = RYEGRASS
    (*_, log_ed50), covariance = optimize.curve_fit(
        lambda d, low, high, h, m: low + (high - low) / (1 + (d / np.exp(m)) ** h), dose, y, [0.5, 8, 3, 1]
    )
    result = fit_measured(dose, y, draws=4000)
    assert result.ed50 == pytest.approx(
        np.exp(log_ed50 + np.sqrt(covariance[3, 3]) * np.array([-2.09, 0, 2.09])), rel=0.025
    )
    assert result.warnings == ()
    assert [each.is_close for each in result.comparison] == [True, True, False, False]
    assert [each.options["hill"] for each in result.comparison] == [None, None, 1, 1]


def test_a_small_part_of_the_coverage_study():
    """Of 44 intervals, 37 or fewer would cover once in 170 runs. `make bench` has the whole study."""
    results = [outcome(name, number).covered for name in STUDIES for number in range(2)]
    assert sum(results) > 37


def test_the_grid_proposal_draws_from_the_density_that_it_states():
    normal = stats.multivariate_normal([1, -2], [[4, 1], [1, 1]])
    proposal = grid_proposal(normal.logpdf, Laplace(np.array([0.5, -2]), np.array([[2, 0], [0.3, 1.0]])))
    points = proposal.draw(np.random.default_rng(0), 400_000)
    weights = np.exp(normal.logpdf(points) - proposal.log_density(points))
    assert np.average(points, axis=0, weights=weights) == pytest.approx(normal.mean, abs=0.012)
    assert np.cov(points.T, aweights=weights) == pytest.approx(normal.cov, rel=0.015)
    assert weights.max() < 4 * weights.mean()


@pytest.mark.parametrize(("subjects", "is_smooth"), [(1000, True), (12, False)])
def test_the_interpolated_density_is_exact_or_not_used(subjects, is_smooth):
    rng = np.random.default_rng(0)
    x = rng.normal(size=subjects)
    posterior = LogisticPosterior(
        Counts(x, np.ones(subjects), 1.0 * (rng.random(subjects) < expit(x))), np.eye(2) / 10
    )
    peak = laplace_approximation(posterior, np.zeros(2))
    stand_in, points = (
        interpolated(posterior.log_density, peak),
        rng.uniform(-7, 7, (3000, 2)) @ peak.factor.T,
    )
    assert (stand_in != posterior.log_density) == is_smooth
    assert stand_in(peak.mode + points) == pytest.approx(posterior.log_density(peak.mode + points), abs=1e-6)
