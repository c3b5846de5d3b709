"""Whole fits of textbook models with discrete unknowns, against closed forms and published values."""

import numpy as np
import pytest
from scipy import stats
from scipy.special import betaln, gammaln, softmax

from benchmarks import calibration
from mcmc_core import InputError, NoAnswerError, fit_model

# British coal-mining disasters in each year from 1851 (Jarrett 1979).
COAL = [
    *map(int, "45410434063340263354531441553425223421322111130010110031"),
    *map(int, "03220111010100021000110233112111124200014000100000100101"),
]
# Peak sensitivity wavelengths in a monkey's eyes (Bowmaker et al. 1985), as in the BUGS example Eyes.
EYES = """y = [
    529.0, 530.0, 532.0, 533.1, 533.4, 533.6, 533.7, 534.1, 534.8, 535.3, 535.4, 535.9, 536.1, 536.3, 536.4,
    536.6, 537.0, 537.4, 537.5, 538.3, 538.5, 538.6, 539.4, 539.6, 540.4, 540.8, 542.0, 542.8, 543.0, 543.5,
    543.8, 543.9, 545.3, 546.2, 548.8, 548.7, 548.9, 549.0, 549.4, 549.9, 550.6, 551.2, 551.4, 551.5, 551.6,
    552.8, 552.9, 553.2]
    w ~ beta(1, 1); tau ~ gamma(0.001, 0.001)
"""
VAGUE = "y ~ normal(low + big*shift, 1/sqrt(tau)); low ~ normal(0, 1000); shift ~ half_normal(1000)"
TWO_MEANS = """y ~ normal(ifelse(big[id], high, low), 1/sqrt(tau)); big[id] ~ bernoulli(w)
    low ~ normal(540, 20); high ~ normal(540, 20)"""


def assert_means(fit, **exact):
    for name, mean in exact.items():
        found = fit.summary.parameters[name]
        assert found.mean == pytest.approx(mean, abs=4 * found.mcse_mean), name


def draws_of(fit, name):
    return fit.trace.draws[:, :, fit.trace.names.index(name)]


def test_a_change_point():
    text = """y ~ poisson(early*(t <= k) + late*(t > k)); t = [1:112]; k ~ discrete_uniform(1, 111)
        early ~ exponential(1); late ~ exponential(1); year = 1850 + k; next ~ poisson(late)"""
    fit, k, before = fit_model(text, {"y": COAL}), np.arange(1, 112), np.cumsum(COAL)[:-1]
    shapes, rates = np.array([before, sum(COAL) - before]) + 1, np.array([k, 112 - k]) + 1
    exact = softmax((gammaln(shapes) - shapes * np.log(rates)).sum(axis=0))
    early, late = shapes / rates @ exact
    assert_means(fit, early=early, late=late, year=1850 + k @ exact, next=late)
    assert fit.chances["k"].chances[0] == pytest.approx(exact, abs=0.005)
    assert not fit.warnings


def test_a_continuous_change_point():
    y, t = np.array(COAL[20:70]), np.arange(50)
    text = "y ~ poisson(ifelse(t < k, a, b)); k ~ uniform(0, 49); a ~ exponential(1); b ~ exponential(1)"
    before = np.cumsum(y)[:-1]
    shapes, rates = np.array([before, y.sum() - before]) + 1, np.array([t[1:], 50 - t[1:]]) + 1
    exact = softmax((gammaln(shapes) - shapes * np.log(rates)).sum(axis=0))
    assert_means(fit_model(text, {"y": y, "t": t}), k=(t[1:] - 0.5) @ exact, a=(shapes / rates @ exact)[0])


def test_eyes_has_the_published_first_mean():
    """BUGS fixes the labels of the first and last rows, so that neither part can be empty."""
    fit = fit_model(f"{EYES}big = [0, {'NA, ' * 46}1]; big ~ bernoulli(w)\n{VAGUE}")
    assert fit.summary.parameters["low"].mean == pytest.approx(536.8, abs=0.15)
    assert fit.chances["big"].chances[[0, -1], 1] == pytest.approx([0, 1], abs=0.05)


def test_a_part_that_may_be_empty_gets_its_weight_and_a_warning():
    """By quadrature, each part is empty with chance 0.072."""
    fit = fit_model(f"{EYES}big[id] ~ bernoulli(w)\n{VAGUE.replace('big', 'big[id]')}")
    low, high = draws_of(fit, "low"), draws_of(fit, "low") + draws_of(fit, "shift")
    assert (np.mean(low < 520), np.mean(high > 565)) == pytest.approx((0.072, 0.072), abs=0.025)
    assert [warning.code for warning in fit.warnings] == ["unidentified"]


def test_labels_that_can_swap_are_offered_the_constraint_that_stops_them():
    (warning,) = fit_model(EYES + TWO_MEANS).warnings
    assert warning.code == "label_switching"
    assert "add the line low < high." in warning.message
    assert not fit_model(f"{EYES}{TWO_MEANS}\nlow < high").warnings


def test_labels_in_the_prior_of_group_effects_swap_too():
    text = """y ~ normal(a[g], 0.3); a[g] ~ normal(ifelse(z[g], high, low), tau); z[g] ~ bernoulli(0.5)
        low ~ normal(0, 5); high ~ normal(0, 5); tau ~ half_normal(1)"""
    y = np.repeat([-1, -0.5, 0, 0.4, 1.1, 7, 7.6, 8, 8.5, 9], 10) + np.resize([-0.3, 0.3], 100)
    (warning,) = fit_model(text, {"y": y, "g": np.arange(100) // 10}).warnings
    assert "add the line low < high." in warning.message


def test_lines_that_cross_do_not_swap_once_their_slopes_are_in_order():
    x = np.linspace(-1, 1, 20)
    data = {"x": x, "y": x * np.resize([3, -3], 20)}
    text = """y ~ normal(ifelse(z[row], a2 + b2*x, a1 + b1*x), 0.5); z[row] ~ bernoulli(0.5)
        a1 ~ normal(0, 1); a2 ~ normal(0, 1); b1 ~ normal(-3, 1); b2 ~ normal(3, 1)"""
    assert not fit_model(text, data).warnings


def test_four_parts_that_swap_have_too_many_modes_and_get_the_whole_chain():
    means = " + ".join(f"m{k}*(z[row] == {k})" for k in range(1, 5))
    priors = "; ".join(f"m{k} ~ normal(10, 10)" for k in range(1, 5))
    with pytest.raises(NoAnswerError, match="m1 < m2 < m3 < m4"):
        fit_model(
            f"y ~ normal({means}, 1); z[row] ~ categorical(1, 1, 1, 1); {priors}", {"y": [0, 7, 14, 21] * 3}
        )


def test_a_switch_finds_the_slab_under_its_spike():
    fit = fit_model("2 ~ normal(on*mu, 0.5); on ~ bernoulli(0.5); mu ~ normal(0, 1000)")
    exact = softmax(stats.norm.logpdf(2, 0, [0.5, np.hypot(0.5, 1000)]))
    assert fit.chances["on"].chances[0] == pytest.approx(exact, abs=0.04)


def test_too_many_switches_are_refused():
    terms, priors = (
        " + ".join(f"z{i}" for i in range(9)),
        "; ".join(f"z{i} ~ bernoulli(0.5)" for i in range(9)),
    )
    with pytest.raises(InputError, match=r"Line 2: .* 512 combinations"):
        fit_model(f"2 ~ normal(a + {terms}, 1); a ~ normal(0, 1)\n{priors}")


def test_an_unknown_count():
    y, n = np.array([[16], [18], [22], [25], [27]]), np.arange(27, 400)
    fit = fit_model("y = c(16, 18, 22, 25, 27); y ~ binomial(n, p); n ~ poisson(100); p ~ beta(1, 1)")
    ways = (gammaln(n + 1) - gammaln(n - y + 1)).sum(axis=0)
    exact = softmax(stats.poisson.logpmf(n, 100) + ways + betaln(y.sum() + 1, 5 * n - y.sum() + 1))
    assert_means(fit, n=n @ exact, p=(y.sum() + 1) / (5 * n + 2) @ exact)


def test_a_count_far_past_its_prior_is_followed_and_one_past_the_limit_is_refused():
    fit, n = fit_model("500 ~ normal(n, 1); n ~ poisson(3)"), np.arange(600)
    exact = softmax(stats.poisson.logpmf(n, 3) + stats.norm.logpdf(500, n))
    assert fit.chances["n"].chances[0, :600] == pytest.approx(exact, abs=1e-9)
    with pytest.raises(InputError, match="Line 1: n may well be above 99,999"):
        fit_model("1e6 ~ normal(n, 1); n ~ poisson(3)")


def test_with_no_continuous_parameter_the_chances_are_exact():
    fit = fit_model("ill ~ bernoulli(0.01); 1 ~ bernoulli(ifelse(ill, 0.95, 0.05))", draws=4000)
    exact = 0.0095 / (0.0095 + 0.0495)
    assert (fit.sampler, fit.trace.draws.shape) == ("exact", (4, 1000, 1))
    assert fit.chances["ill"].chances[0, 1] == pytest.approx(exact)
    assert_means(fit, ill=exact)
    with pytest.raises(InputError, match="possible"):
        fit_model("7 ~ binomial(n, 0.5); n ~ discrete_uniform(1, 6)")


def test_a_label_in_very_many_rows_has_its_chances_and_no_draws():
    fit = fit_model(
        "y ~ poisson(2*z[row]); z[row] ~ bernoulli(0.5); n ~ poisson(1)", {"y": [0, 1] * 1500}, draws=400
    )
    assert fit.trace.names == ("n",)
    assert fit.chances["z"].chances[:, 1] == pytest.approx([1 / (1 + np.exp(2)), 1] * 1500)


def test_predictions_and_gaps():
    fit = fit_model("y = [1, NA, 1, 0, 1]; y ~ bernoulli(p); p ~ beta(1, 1); tomorrow ~ binomial(5, p)")
    assert_means(fit, **{"y[row 2]": 4 / 6})
    assert fit.chances["tomorrow"].chances[0] == pytest.approx(
        stats.betabinom(5, 4, 2).pmf(range(6)), abs=0.03
    )


def test_the_bioassay_with_a_bivariate_prior():
    text = """x = [-0.86, -0.30, -0.05, 0.73]; y = [0, 1, 3, 5]; y ~ binomial(5, inv_logit(a + b*x))
        (a, b) ~ bivariate_normal(0, 10, 2, 10, 0.6)"""
    assert_means(fit_model(text, draws=20_000), a=0.969, b=10.59)


@pytest.mark.parametrize("limits", [(0, np.inf), (-np.inf, 3), (0, 3)])
def test_truncated_group_effects_have_no_funnel(limits):
    text = f"y ~ normal(a[row], 1); a[row] ~ truncated(normal(1, s), {limits[0]}, {limits[1]})"
    y, s = np.array([[0.2], [1.1], [0.9], [2.0], [1.4]]), np.linspace(0.001, 6, 3000)
    centre, width = (1 + y * s**2) / (1 + s**2), s / np.hypot(1, s)
    kept, kept_before = (
        stats.norm.cdf(limits[1], *each) - stats.norm.cdf(limits[0], *each)
        for each in ((centre, width), (1, s))
    )
    exact = stats.norm.pdf(s) * (stats.norm.pdf(y, 1, np.hypot(1, s)) * kept / kept_before).prod(axis=0)
    assert_means(fit_model(f"{text}; s ~ half_normal(1)", {"y": y[:, 0]}), s=s @ exact / exact.sum())


def test_a_density_of_ones_own_and_a_wall():
    fit = fit_model("x ~ flat(); target += -abs(x)^3/3; cube = abs(x)^3")
    assert_means(fit, x=0, cube=1)
    assert_means(fit_model("a ~ uniform(0, 1); b ~ uniform(0, 1); a + b < 1"), a=1 / 3)


@pytest.mark.parametrize("model", [calibration.change_point, calibration.survival])
def test_true_values_have_uniform_ranks(model):
    for name, ranks in calibration.ranks(model, 20).items():
        assert len(ranks) == 20
        assert stats.kstest(ranks, "uniform").pvalue > 0.001, name


def test_a_column_with_a_gap_may_be_censored_by_its_own_value():
    fit = fit_model("t = [3, 1, NA, 3]; t ~ right_censored(exponential(rate), t >= 3); rate ~ gamma(4, 1)")
    assert_means(fit, rate=5 / 8, **{"t[row 3]": 2})


def test_a_change_point_may_range_over_a_column():
    text = "t = [11:14]; y = [1, 2, 9, 9]; y ~ poisson(2 + 7*(t > k)); k ~ discrete_uniform(min(t), max(t))"
    assert fit_model(text).chances["k"].values.tolist() == [11, 12, 13, 14]


@pytest.mark.parametrize(
    ("line", "exact"),
    [
        ("poisson(z[row]*a)", stats.poisson),
        ("binomial(5, z[row]*a)", lambda p: stats.binom(5, p)),
        ("neg_binomial_2(z[row]*a, 2)", lambda mean: stats.nbinom(2, 2 / (2 + mean))),
    ],
)
def test_a_censored_count_may_have_a_mean_of_zero(line, exact):
    y, low, a = np.array([0, 0, 3, 2]), np.array([0, 1, 1, 0]), np.linspace(0, 1, 401)[1:-1]
    each = [np.where(low, exact(z * a[:, None]).cdf(y), exact(z * a[:, None]).pmf(y)) for z in (0, 1)]
    text = f"y ~ left_censored({line}, low); z[row] ~ bernoulli(0.5); a ~ beta(2, 2)"
    weights = sum(each).prod(axis=1) * a * (1 - a)
    assert_means(fit_model(text, {"y": y, "low": low}), a=np.average(a, weights=weights))


def test_drawing_the_discrete_unknowns_keeps_to_the_time_limit():
    with pytest.raises(InputError, match="stopped at its limit"):
        fit_model("k ~ discrete_uniform(1, 9); 2 ~ poisson(k)", max_seconds=1e-9)
