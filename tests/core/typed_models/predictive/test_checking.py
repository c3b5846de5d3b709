"""Posterior predictive checks against their exact p-values."""

import numpy as np
import pytest
from scipy import stats

from mcmc_core import InputError, fit_model
from mcmc_core.typed_models.predictive.censoring import censored_alike

Y = np.array([0.3, -1.2, 2.4, 0.8, 1.9, -0.5, 1.1, 3.0])
DATA = {"y": Y, "x": np.arange(8.0), "sex": list("FFFFMMMM")}
ERROR = 0.025  # four standard errors of a share of 8,000


@pytest.fixture(scope="module")
def fit():
    return fit_model("y ~ normal(m, 1); m ~ flat(); residual = y - m", DATA)


def test_statistics_with_known_distributions(fit):
    squares = 7 * Y.var(ddof=1)
    exact = {
        "sd(y)": (Y.std(ddof=1), stats.chi2(7).sf(squares)),
        "mean(y)": (Y.mean(), 0.5),
        'sum(y*(sex == "M")) - sum(y*(sex != "M"))': (3.2, stats.norm(0, np.sqrt(8)).sf(3.2)),
        "cor(x, y)": (stats.pearsonr(DATA["x"], Y)[0], stats.pearsonr(DATA["x"], Y).pvalue / 2),
        "sum(diff(y))": (2.7, stats.norm(0, np.sqrt(2)).sf(2.7)),
    }
    for statistic, (observed, p_value) in exact.items():
        check = fit.check(statistic)
        assert check.observed == pytest.approx(observed) and check.p_value == pytest.approx(
            p_value, abs=ERROR
        )
    assert fit.check("quantile(y, 0.5) - median(y) + max(y) - min(max(y, 0))").observed == 3


def test_a_statistic_may_use_parameters(fit):
    squares = 7 * Y.var(ddof=1)
    check = fit.check("sum(residual^2)")
    assert check.observed == pytest.approx(squares + 1, abs=0.15)
    assert check.p_value == pytest.approx(
        stats.chi2(1).expect(lambda z: stats.chi2(8).sf(squares + z)), abs=ERROR
    )


def test_the_verdict_tells_a_bad_model_from_a_good_one():
    counts = {"y": [0, 0, 0, 0, 9, 12, 7, 0, 11, 0, 8, 10]}
    plain = fit_model("y ~ poisson(rate); rate ~ gamma(2, 0.2)", counts)
    inflated = fit_model("y ~ poisson(z[row]*rate); z[row] ~ bernoulli(0.5); rate ~ gamma(2, 0.2)", counts)
    assert plain.check("sum(y == 0)").verdict == "higher than the model expects"
    assert plain.check("mean(y)/var(y)").verdict == "lower than the model expects"
    assert inflated.check("sum(y == 0)").p_value == pytest.approx(stats.binom(12, 0.5).sf(5), abs=ERROR)
    tied = inflated.check("min(y)")
    assert (tied.p_value, tied.verdict) == (1, "as the model expects")


def test_a_transformed_column_is_turned_back_and_its_gaps_are_left_out():
    fit = fit_model("log(y) ~ normal(m, 1); m ~ flat()", {"y": [None, *np.exp(Y)]})
    check = fit.check("sd(log(y))")
    assert check.observed == pytest.approx(Y.std(ddof=1))
    assert check.p_value == pytest.approx(stats.chi2(7).sf(7 * Y.var(ddof=1)), abs=ERROR)


def test_a_simulated_value_is_censored_as_a_real_one_would_be():
    real, is_bound = np.array([1.0, 2, 3, 4, 5]), np.array([False, True, False, True, False])
    simulated = censored_alike(np.full((8000, 5), 9.0), real, is_bound, np.random.default_rng(0))
    assert (simulated[:, [1, 3, 4]] == [2, 4, 9]).all()
    assert [np.mean(simulated[:, 0] == time) for time in (2, 4, 9)] == pytest.approx(
        [2 / 8, 3 / 8, 3 / 8], abs=ERROR
    )
    text = "y ~ left_censored(normal(m, 1), y <= 0); m ~ normal(0, 1)"
    assert fit_model(text, {"y": Y.clip(0)}).check("min(y)").simulated.q025 == 0


@pytest.mark.parametrize(
    ("statistic", "message"),
    [
        ("y + 1", "a value in each row"),
        ("mean(x)", "no column that stands on the left"),
        ("mean(Y)", "Did you mean y"),
        ("mean(m)", "with a column"),
        ("quantile(y, 90)", "from 0 to 1"),
        ("mean(log(y))", "no value for the real table"),
        ("cor(diff(y), x)", "differ in length"),
        ("mean(y); a = 1", "one formula"),
        ("mean(y", "never closed"),
        ("", "give a formula"),
    ],
)
def test_mistakes(fit, statistic, message):
    with pytest.raises(InputError, match=f"^In the statistic .*{message}"):
        fit.check(statistic)
