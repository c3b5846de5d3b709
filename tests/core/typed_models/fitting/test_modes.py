"""Posteriors with several modes, whose weights are known from quadrature or by summing."""

import numpy as np
import pytest
from scipy import special, stats

from mcmc_core import fit_model
from mcmc_core.typed_models.fitting import search
from mcmc_core.typed_models.fitting.clock import Clock
from mcmc_core.typed_models.fitting.search import find_modes
from mcmc_core.typed_models.fitting.whitened import Whitened
from mcmc_core.typed_models.language import Posterior, read_model

SQUARE = "9 ~ normal(m^2, 0.3); m ~ normal(1, 2)"


def assert_chance(fit, name, exact):
    found = fit.summary.parameters[name]
    assert found.mean == pytest.approx(exact, abs=4 * found.mcse_mean)


def share(log_density, where):
    return special.softmax(log_density)[where].sum()


@pytest.mark.parametrize(("sampler", "others"), [(None, 0), ("hmc", 0), (None, 120)])
def test_two_modes_in_their_weights_in_any_dimension(sampler, others):
    text = f"{SQUARE}; up = m > 0" + "; y ~ normal(a[g], 1); a[g] ~ normal(0, 1)" * bool(others)
    fit = fit_model(text, {"y": np.zeros(others), "g": range(others)} if others else None, sampler=sampler)
    m = np.linspace(-4, 4, 8001)
    assert fit.warnings == ()
    assert_chance(fit, "up", share(stats.norm(m**2, 0.3).logpdf(9) + stats.norm(1, 2).logpdf(m), m > 0))


def test_an_unidentified_product_is_sampled_in_full():
    fit = fit_model("4 ~ normal(a*b, 1); a ~ normal(0.5, 2); b ~ normal(0, 2); up = a > 0")
    a = np.linspace(-10, 10, 4001)
    marginal = stats.norm(0, np.hypot(2 * a, 1)).logpdf(4) + stats.norm(0.5, 2).logpdf(a)
    assert [warning.code for warning in fit.warnings] == ["unidentified"]
    assert_chance(fit, "up", share(marginal, a > 0))


def test_prior_and_data_in_conflict_each_have_a_mode():
    y = 100 + np.linspace(-1.5, 1.5, 11)
    fit = fit_model("y ~ normal(m, s); m ~ normal(0, 10); s ~ lognormal(2, 3); up = m > 70", {"y": y})
    m, log_s = np.meshgrid(np.linspace(-50, 110, 1601), np.linspace(-2, 7, 181))
    squares = np.square(y - 100).sum() + 11 * (m - 100) ** 2
    log_density = -11 * log_s - squares / 2 * np.exp(-2 * log_s) - m**2 / 200 - (log_s - 2) ** 2 / 18
    assert 0.05 < share(log_density, m > 70) < 0.95
    assert_chance(fit, "up", share(log_density, m > 70))


def test_an_unknown_period():
    rng = np.random.default_rng(0)
    t = rng.uniform(0, 300, 100)
    text = """y ~ normal(a*sin(2*pi*t/period) + b*cos(2*pi*t/period), 0.7)
    a ~ normal(0, 5); b ~ normal(0, 5); period ~ uniform(2, 60)"""
    period = fit_model(text, {"t": t, "y": rng.normal(2 * np.sin(2 * np.pi * t / 5 + 1), 0.7)})
    assert period.summary.parameters["period"].q50 == pytest.approx(5, abs=0.01)


def test_a_change_point_with_two_far_places():
    counts = np.array([3] * 10 + [8] * 9 + [3] * 11)
    text = """k ~ poisson(a*(t < c) + b*(t >= c)); a ~ exponential(0.2); b ~ exponential(0.2)
    c ~ uniform(0, 29); early = c < 14"""
    before, n = counts.cumsum()[:-1], np.arange(1, 30)
    parts = (before, n), (counts.sum() - before, 30 - n)
    marginal = sum(special.gammaln(total + 1) - (total + 1) * np.log(rows + 0.2) for total, rows in parts)
    assert_chance(fit_model(text, {"k": counts, "t": range(30)}), "early", share(marginal, n <= 14))


def test_the_gradient_of_overlapping_modes():
    posterior = Posterior(read_model("2.5 ~ normal(a*b, 0.8); a ~ normal(0.3, 2); b ~ normal(0, 1)", None))
    rng, clock = np.random.default_rng(0), Clock(None, None)
    with np.errstate(all="ignore"):
        modes = find_modes(posterior, rng, clock)
    target, z = Whitened(modes, clock).target, 3 * rng.standard_normal((50, 2))
    differences = [(target.log_density(z + h) - target.log_density(z - h)) / 2e-6 for h in 1e-6 * np.eye(2)]
    assert len(modes) == 2
    assert target.gradient(z) == pytest.approx(np.transpose(differences), abs=1e-4)


@pytest.mark.parametrize(
    ("mean", "priors"),
    [
        ("a*exp(-k*t) + b*exp(-l*t)", "a ~ half_normal(1); b ~ half_normal(1)"),
        ("w*exp(-k*t) + (1 - w)*exp(-l*t)", "w ~ beta(1, 1)"),
    ],
)
def test_two_terms_that_can_trade_places_do_so_with_few_starts(monkeypatch, mean, priors):
    monkeypatch.setattr(search, "_STARTS", 2)
    t = np.geomspace(0.05, 20, 40)
    y = np.random.default_rng(0).normal(0.8 * np.exp(-2 * t) + 0.2 * np.exp(-0.15 * t), 0.005)
    text = f"y ~ normal({mean}, 0.005); k ~ exponential(1); l ~ exponential(1); first = k > l; {priors}"
    assert fit_model(text, {"t": t, "y": y}).summary.parameters["first"].mean == pytest.approx(0.5, abs=0.05)
