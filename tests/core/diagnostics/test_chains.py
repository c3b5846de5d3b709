import arviz as az
import numpy as np
import pytest
from scipy import stats

from mcmc_core import diagnostics
from mcmc_core.diagnostics.quantiles import beta_quantiles, lower_normal_quantiles
from tests.core.diagnostics.series import ar1

MEASURES = [
    diagnostics.rhat,
    diagnostics.ess_bulk,
    diagnostics.ess_tail,
    diagnostics.ess_mean,
    diagnostics.mcse_mean,
    lambda draws: diagnostics.mcse_quantile(draws, 0.5),
]


def repeated(shape):
    """Runs of equal values, as rejections leave them."""
    moves = np.random.default_rng(1).random(shape) < 0.4
    moves[:, 1] = True
    return np.take_along_axis(ar1(0.5, shape), moves.cumsum(axis=1) % shape[1], axis=1)


KINDS = {
    "independent": lambda shape: ar1(0, shape),
    "sticky": lambda shape: ar1(0.99, shape),
    "antithetic": lambda shape: ar1(-0.9, shape),
    "rounded": lambda shape: ar1(0.6, shape).round(1),
    "binary": lambda shape: (ar1(0.3, shape) > 0.1).astype(float),
    "rejections": repeated,
    "cauchy": lambda shape: ar1(0.5, shape) / ar1(0.5, shape, seed=1),
    "shifted": lambda shape: ar1(0.3, shape) + np.arange(shape[0])[:, None],
    "unequal spread": lambda shape: ar1(0.3, shape) * (1 + 2 * np.arange(shape[0])[:, None]),
    "far from zero": lambda shape: 1e6 + ar1(0.3, shape),
}


@pytest.mark.parametrize(
    "shape", [(4, 4), (3, 5), (2, 11), (4, 14), (1, 100), (3, 501), (4, 1000), (2, 4501)]
)
@pytest.mark.parametrize("kind", KINDS)
def test_agrees_with_arviz(kind, shape):
    draws = KINDS[kind](shape)
    expected = {
        "ess_bulk": az.ess(draws, method="bulk"),
        "ess_tail": az.ess(draws, method="tail"),
        "mcse_mean": np.asarray(az.mcse(draws, method="mean")).item(),
    }
    if len(draws) > 1:  # ArviZ has no R-hat for one chain
        expected["rhat"] = az.rhat(draws)
    summary = diagnostics.summarise(draws).parameters["x"]
    for name, value in expected.items():
        assert getattr(diagnostics, name)(draws) == pytest.approx(value, rel=1e-9), name
        if name != "mcse_mean" or summary.moments == 2:
            assert getattr(summary, name) == pytest.approx(value, rel=1e-9), name
    assert diagnostics.ess_mean(draws) == pytest.approx(az.ess(draws, method="mean"), rel=1e-9)
    for p in (0.025, 0.5, 0.9):
        assert diagnostics.mcse_quantile(draws, p) == pytest.approx(az.mcse(draws, method="quantile", prob=p))


def test_autocorrelation_agrees_with_arviz_and_with_theory():
    draws = ar1(0.8, (4, 20_000))
    np.testing.assert_allclose(
        diagnostics.autocorrelation(draws[0], 50), az.autocorr(draws[0])[:51], atol=1e-12
    )
    np.testing.assert_allclose(diagnostics.autocorrelation(draws, 20), 0.8 ** np.arange(21), atol=0.03)


def test_autocorrelation_is_undefined_past_the_end_and_for_a_constant():
    np.testing.assert_allclose(
        diagnostics.autocorrelation(np.array([1.0, 2, 3]), 3), [1, 0, -0.5, np.nan], atol=1e-12
    )
    assert np.isnan(diagnostics.autocorrelation(np.full((2, 9), 0.1), 3)).all()


def test_ess_matches_the_closed_form():
    assert diagnostics.ess_mean(ar1(0.6, (4, 50_000))) == pytest.approx(200_000 * 0.4 / 1.6, rel=0.05)


def test_antithetic_ess_is_capped():
    assert diagnostics.ess_bulk(ar1(-0.9, 1000)) == pytest.approx(3000)


def test_one_chain_is_split():
    drifting = ar1(0, 1000) + np.linspace(0, 2, 1000)
    scores = stats.norm.ppf((stats.rankdata(drifting) - 3 / 8) / 1000.25).reshape(2, 500)
    assert diagnostics.rhat(drifting) == pytest.approx(az.rhat(scores, method="identity"))
    assert diagnostics.rhat(drifting) > 1.1


@pytest.mark.parametrize(
    ("draws", "reason"),
    [
        (np.full((1, 2000), 0.1), "stuck"),
        (np.array([[1.0] * 50, [2.0] * 50]), "stuck"),
        (np.array([[1, 2, np.nan, 4, 5]]), "missing_draws"),
        (np.array([[1, 2, np.inf, 4, 5]]), "missing_draws"),
        (ar1(0, (4, 3)), "too_few_draws"),
        (np.empty((4, 0)), "too_few_draws"),
    ],
)
def test_undefined_draws_give_nan_and_a_reason(draws, reason):
    assert diagnostics.why_undefined(draws) == reason
    assert all(np.isnan(measure(draws)) for measure in MEASURES)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_units_do_not_matter(unit):
    draws = ar1(0.7, (4, 300))
    assert diagnostics.mcse_mean(draws * unit) / unit == pytest.approx(diagnostics.mcse_mean(draws))


def test_ranks_average_ties():
    draws = ar1(0, (3, 40)).round(1)
    np.testing.assert_array_equal(diagnostics.ranks(draws).ravel(), stats.rankdata(draws))


def test_quantiles_agree_with_scipy():
    p = np.geomspace(2e-11, 0.5, 2000)
    np.testing.assert_allclose(lower_normal_quantiles(p), stats.norm.ppf(p), atol=1e-14)
    p = np.array([0.16, 0.84])
    for a, b in [(1, 1), (1.05, 3), (1.01, 5000), (30, 2), (2e4, 4e5), (2e6, 2e6)]:
        np.testing.assert_allclose(beta_quantiles(p, a, b), stats.beta.ppf(p, a, b), rtol=1e-9)
