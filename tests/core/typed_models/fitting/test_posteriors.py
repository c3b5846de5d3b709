"""Fits against closed forms, quadrature, published values and simulation-based calibration."""

import numpy as np
import pytest
from scipy import stats

from mcmc_core import fit_model
from mcmc_core.expressions.graph import value
from mcmc_core.samplers.catalogue import SAMPLERS
from mcmc_core.typed_models.language import transforms

# Rubin (1981).
SCHOOLS = {
    "school": list("ABCDEFGH"),
    "effect": [28, 8, -3, 7, -1, 1, 18, 12],
    "se": [15, 10, 16, 11, 9, 11, 10, 18],
}
EIGHT_SCHOOLS = """effect ~ normal(theta[school], se)
theta[school] ~ normal(mu, tau)
mu ~ normal(0, 5)
tau ~ half_cauchy(5)"""


def assert_follows(fit, name, exact):
    """Three quantiles, each within four Monte Carlo errors."""
    draws, summary = fit.trace.draws[..., fit.trace.names.index(name)], fit.summary.parameters[name]
    for p in (0.05, 0.5, 0.95):
        error = np.sqrt(p * (1 - p) / min(summary.ess_bulk, summary.ess_tail))
        assert np.mean(draws <= exact.ppf(p)) == pytest.approx(p, abs=4 * error), name


@pytest.mark.parametrize("sampler", [None, *SAMPLERS])
def test_conjugate_posteriors_with_every_sampler(sampler):
    text = "k ~ binomial(n, p); p ~ beta(2, 1); c ~ poisson(rate*n); rate ~ gamma(3, 2); odds = p/(1 - p)"
    fit = fit_model(text, {"k": [7, 1], "n": [10, 2], "c": [4, 0]}, sampler=sampler, draws=sampler and 1600)
    assert fit.sampler == (sampler or "independence") and (sampler or not fit.warnings)
    assert_follows(fit, "p", stats.beta(10, 5))
    assert_follows(fit, "odds", stats.betaprime(10, 5))
    assert_follows(fit, "rate", stats.gamma(7, scale=1 / 14))


@pytest.mark.parametrize(
    ("origin", "x_unit", "y_unit"), [(0, 1, 1), (1.7e9, 1e3, 1e-6), (2000, 5, 1e9), (0, 1e-9, 1)]
)
def test_a_regression_in_any_units(origin, x_unit, y_unit):
    rng, n = np.random.default_rng(0), 20
    z = rng.normal(size=n)
    x, y = origin + x_unit * z, y_unit * (1 + 2 * z + rng.normal(size=n))
    fit = fit_model(
        "y ~ normal(a + b*x, s); a ~ flat(); b ~ flat(); s ~ half_flat(); v = s^2", {"x": x, "y": y}
    )
    line = stats.linregress(x - origin, y)
    squares = np.sum((y - line.intercept - line.slope * (x - origin)) ** 2)
    assert fit.warnings == ()
    assert_follows(fit, "b", stats.t(n - 3, line.slope, line.stderr * np.sqrt((n - 2) / (n - 3))))
    assert_follows(fit, "v", stats.invgamma((n - 3) / 2, scale=squares / 2))


def test_a_quadratic_in_calendar_years_is_that_in_centred_years():
    rng = np.random.default_rng(0)
    years = rng.integers(1990, 2011, 200)
    data = {"k": rng.poisson(np.exp(1 - 0.01 * (years - 2000) ** 2)), "t": years}
    text = "k ~ poisson(m); log(m) = a + b*{0} + c*{0}^2; a ~ flat(); b ~ flat(); c ~ flat()"
    raw, centred = (fit_model(text.format(t), data) for t in ("t", "(t - 2000)"))
    assert raw.warnings == ()
    c = centred.summary.parameters["c"]
    assert (raw.summary.parameters["c"].mean, raw.summary.parameters["c"].sd) == pytest.approx(
        (c.mean, c.sd), abs=0.12 * c.sd
    )


@pytest.mark.parametrize("options", [{}, {"sampler": "nuts"}, {"form": "non-centred"}])
def test_eight_schools(options):
    """The means and sds of posteriordb's 10,000 draws from Stan (Magnusson et al.)."""
    published = {"mu": (4.41, 3.31), "tau": (3.60, 3.20), "theta[A]": (6.15, 5.62), "theta[E]": (3.61, 4.62)}
    fit = fit_model(EIGHT_SCHOOLS, SCHOOLS, **options)
    assert fit.warnings == ()
    for name, (mean, sd) in published.items():
        found = fit.summary.parameters[name]
        assert found.mean == pytest.approx(mean, abs=4 * np.hypot(found.mcse_mean, 0.01 * sd))
        assert found.sd == pytest.approx(sd, rel=0.12)


def test_eight_schools_diverges_when_it_is_kept_centred():
    fit = fit_model(EIGHT_SCHOOLS, SCHOOLS, form="centred", draws=1600)
    assert fit.sampler == "nuts" and "divergences" in [warning.code for warning in fit.warnings]
    tau = fit.trace.draws[..., fit.trace.names.index("tau")]
    assert np.median(tau[fit.trace.diverged]) < np.median(tau)


@pytest.mark.parametrize("options", [{}, {"sampler": "hmc"}])
def test_groups_with_little_and_much_data_against_quadrature(options):
    rng = np.random.default_rng(1)
    sizes = np.tile([1, 1, 3, 200], 20)
    g = np.repeat(np.arange(80), sizes)
    y = rng.normal(0, 0.3, 80)[g] + rng.normal(size=len(g))
    fit = fit_model(
        "y ~ normal(a[g], 1); a[g] ~ normal(0, tau); tau ~ exponential(1)", {"y": y, "g": g}, **options
    )
    edges = np.linspace(0, 1, 2001)
    tau = (edges[1:] + edges[:-1]) / 2
    log_density = (
        stats.norm(0, np.sqrt(tau[:, None] ** 2 + 1 / sizes)).logpdf(np.bincount(g, y) / sizes).sum(1) - tau
    )
    assert fit.warnings == ()
    assert_follows(fit, "tau", stats.rv_histogram((np.exp(log_density - log_density.max()), edges)))


@pytest.mark.parametrize(
    ("lines", "marginal"),
    [
        (
            "k ~ binomial(45, p[g]); p[g] ~ beta(m*c, (1 - m)*c)",
            lambda m, c: stats.betabinom(45, m * c, (1 - m) * c),
        ),
        ("k ~ poisson(45*p[g]); p[g] ~ gamma(c, c/m)", lambda m, c: stats.nbinom(c, c / (c + 45 * m))),
    ],
)
def test_beta_and_gamma_groups_against_quadrature(lines, marginal):
    """As written, the density grows without limit with c. Hits in 45 at bats: Efron and Morris (1975)."""
    hits = [18, 17, 16, 15, 14, 14, 13, 12, 11, 11, 10, 10, 10, 10, 10, 9, 8, 7]
    text = f"{lines}; m ~ beta(1, 1); c ~ half_cauchy(10); log_c = log(c)"
    fit = fit_model(text, {"k": hits, "g": range(18)})
    edges = np.linspace(-1, 15, 321)
    m, c = np.linspace(0.1, 0.5, 81)[:, None], np.exp(edges[1:] + edges[:-1]) ** 0.5
    density = np.exp(sum(map(marginal(m, c).logpmf, hits))).sum(axis=0) * stats.halfcauchy(0, 10).pdf(c) * c
    assert fit.warnings == ()
    assert_follows(fit, "log_c", stats.rv_histogram((density, edges)))


def test_measurement_error_against_quadrature():
    """The true values can fit y exactly, so the joint density is highest at s = 0."""
    rng = np.random.default_rng(0)
    true = rng.normal(size=40)
    x, y = rng.normal(true, 0.5), rng.normal(2 * true, 2)
    text = """x ~ normal(true[id], 0.5); y ~ normal(b*true[id], s)
    true[id] ~ normal(0, 1); b ~ normal(0, 5); s ~ gamma(4, 2)"""
    fit = fit_model(text, {"x": x, "y": y, "id": range(40)})
    edges = np.linspace(0, 5, 251)
    b, s = np.linspace(-1, 5, 121)[:, None], (edges[1:] + edges[:-1]) / 2
    # Given x, a true value is normal with mean 0.8 x and variance 0.2.
    likelihood = stats.norm(0.8 * b[..., None] * x, np.sqrt(s**2 + 0.2 * b**2)[..., None]).pdf(y).prod(axis=2)
    density = (likelihood * stats.norm(0, 5).pdf(b)).sum(axis=0) * stats.gamma(4, scale=0.5).pdf(s)
    assert fit.warnings == ()
    assert_follows(fit, "s", stats.rv_histogram((density, edges)))


def test_a_funnel_with_no_table():
    fit = fit_model("x ~ normal(0, exp(v/2))\nv ~ normal(0, 3)")
    assert fit.warnings == ()
    assert_follows(fit, "v", stats.norm(0, 3))


def test_a_limit_that_the_data_press_against():
    fit = fit_model("y ~ uniform(0, top); top ~ half_flat()", {"y": [1.2, 3.4, 2.2, 0.7]})
    assert fit.warnings == ()
    assert_follows(fit, "top", stats.pareto(3, scale=3.4))


def test_two_limits_whose_mode_is_a_corner():
    y = [1.2, 3.4, 2.2, 0.7, 5, 3]
    fit = fit_model("y ~ uniform(a, b); a ~ flat(); b ~ flat(); cover = 4.3/(b - a)", {"y": y})
    assert_follows(fit, "cover", stats.beta(4, 2))


def calibration_p_value(repeats):
    """Draw parameters and data with numpy. The truth's place in the posterior must then be uniform."""
    text = "y ~ normal(a[g], 1); a[g] ~ normal(0, tau); tau ~ gamma(3, 2); k ~ bernoulli(p); p ~ beta(2, 2)"
    rng, g, places = np.random.default_rng(0), np.arange(4), []
    for seed in range(repeats):
        tau, p = rng.gamma(3, 1 / 2), rng.beta(2, 2)
        a = rng.normal(0, tau, 4)
        data = {"g": g, "y": rng.normal(a), "k": rng.random(4) < p}
        draws = fit_model(text, data, draws=400, seed=seed).trace.draws
        places.append(np.mean(draws[..., :3] < [tau, p, a[0]], axis=(0, 1)))
    return 3 * min(stats.kstest(column, "uniform").pvalue for column in np.transpose(places))


def test_simulation_based_calibration():
    assert calibration_p_value(100) > 0.01


def test_calibration_fails_without_a_jacobian(monkeypatch):
    constrain = transforms.constrain
    monkeypatch.setattr(
        transforms, "constrain", lambda *args, **more: (constrain(*args, **more)[0], value(0.0))
    )
    assert calibration_p_value(100) < 0.01


def test_three_schools_with_flat_priors_keep_the_whole_tail_of_tau():
    y, se = (np.array(SCHOOLS[name][:3]) for name in ("effect", "se"))
    tau = np.geomspace(1e-3, 1e7, 5000)
    weights = 1 / (tau[:, None] ** 2 + se**2)
    total = weights.sum(axis=1)
    squares = weights @ y**2 - (weights @ y) ** 2 / total
    cdf = np.cumsum(tau * np.sqrt(weights.prod(axis=1) / total) * np.exp(-squares / 2))
    text = EIGHT_SCHOOLS.replace("normal(0, 5)", "flat()").replace("half_cauchy(5)", "half_flat()")
    three = {name: column[:3] for name, column in SCHOOLS.items()}
    found = [fit_model(text, three, seed=seed).summary.parameters["tau"] for seed in range(4)]
    assert np.interp([x.q975 for x in found], tau, cdf / cdf[-1]).mean() == pytest.approx(0.975, abs=0.01)
    assert np.isnan([x.mean for x in found]).all()


@pytest.mark.parametrize("sampler", [None, "nuts"])
def test_a_cauchy_prior_gives_separated_data_an_answer(sampler):
    x = np.array([-1.5, -0.5, 0.5, 1.5])
    fit = fit_model(
        "y ~ bernoulli(inv_logit(b*x)); b ~ cauchy(0, 2.5)", {"x": x, "y": x > 0}, sampler=sampler
    )
    b = stats.cauchy.ppf(np.linspace(0, 1, 20_001)[1:-1], scale=2.5)
    cdf = stats.logistic.cdf(np.outer(b, np.abs(x))).prod(axis=1).cumsum()
    found = fit.summary.parameters["b"]
    assert np.interp([found.q025, found.q975], b, cdf / cdf[-1]) == pytest.approx([0.025, 0.975], abs=0.015)
    assert fit.warnings == ()


def test_an_amplitude_of_either_sign_is_found_and_the_modes_are_noted():
    t = np.arange(60.0)
    y = 2 * np.sin(2 * np.pi * t / 7 + 1) + np.random.default_rng(0).normal(0, 0.5, 60)
    text = "y ~ normal(a*sin(2*pi*t/p + f), 0.5); a ~ normal(0, 5); p ~ uniform(3, 30); f ~ normal(0, 3)"
    fit = fit_model(text, {"t": t, "y": y})
    # Each half turn of the phase changes the amplitude's sign, and the prior weighs the turns nearly evenly.
    assert (fit.trace.draws[..., fit.trace.names.index("a")] > 0).mean() == pytest.approx(0.5, abs=0.05)
    assert "separate modes" in fit.summary.notes[0]
