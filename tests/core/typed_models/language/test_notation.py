"""Categories, truncation, censoring, pairs, constraints, gaps and typed columns."""

import numpy as np
import pytest
from scipy import integrate, stats
from scipy.special import expit

from mcmc_core import InputError
from mcmc_core.typed_models.language import AsWritten, Posterior, read_model
from mcmc_core.typed_models.language.simulate import chance_of_constraints, draw_prior
from mcmc_lab.tools.models.typeset import typeset_lines
from tests.core.typed_models.language.test_densities import SCIPY, assert_gradient

WITH_TAILS = [name for name in SCIPY if name not in ("uniform", "bernoulli", "beta_binomial")]


def likelihood(text, point, data=None):
    """Its gradient is checked too."""
    written, point = AsWritten(read_model(text, data)), np.array([point], dtype=float)
    assert_gradient(written.log_density, written.gradient(point), point)
    return written.log_likelihood(point)[0]


@pytest.mark.parametrize("name", WITH_TAILS)
def test_truncation_and_censoring_are_scipys(name):
    args, make = SCIPY[name]
    exact, free = make(*args), {f"p{i}": arg for i, arg in enumerate(args) if not isinstance(arg, int)}
    call = f"{name}({', '.join(f'p{i}' if f'p{i}' in free else str(arg) for i, arg in enumerate(args))})"
    priors = "".join(f"\n{p} ~ uniform({v / 2}, {v * 2})" for p, v in free.items())
    is_count = hasattr(exact, "logpmf")
    (low, high), y = exact.ppf([0.2, 0.9]), exact.ppf([0.3, 0.6, 0.8])
    logs = exact.logpmf(y) if is_count else exact.logpdf(y)
    from_low, from_second = exact.sf(low - is_count), exact.sf(y[1] - is_count)
    cases = {
        f"truncated({call}, {low}, {high})": logs - np.log(from_low - exact.sf(high)),
        f"truncated({call}, -inf, {high})": logs - exact.logcdf(high),
        f"left_censored(right_censored({call}, c == 1), c == 2)": [
            logs[0],
            np.log(from_second),
            exact.logcdf(y[2]),
        ],
        f"right_censored(truncated({call}, {low}, inf), c == 1)": [logs[0], np.log(from_second), logs[2]]
        - np.log(from_low),
    }
    for right, expected in cases.items():
        found = likelihood(f"y ~ {right}{priors}", list(free.values()), {"y": y, "c": [0, 1, 2]})
        assert found == pytest.approx(np.sum(expected))


def test_subjects_may_enter_a_study_late_or_at_once():
    text = "t = [2, 3]; entry = [0, 1]; t ~ truncated(weibull(k, 2), entry, inf); k ~ half_flat()"
    exact = stats.weibull_min(1.5, scale=2)
    assert likelihood(text, [1.5]) == pytest.approx(exact.logpdf([2, 3]).sum() - exact.logsf(1))


@pytest.mark.parametrize(
    ("prior", "mean"),
    [
        ("truncated(normal(0, 1), 10, 11)", 10.098),
        ("truncated(normal(0, 1), -11, -10)", -10.098),
        ("truncated(poisson(0.01), 1, inf)", 0.01 / -np.expm1(-0.01)),
        ("discrete_uniform(-1, 0)", -0.5),
    ],
)
def test_draws_from_a_far_tail(prior, mean):
    drawn = draw_prior(read_model(f"x ~ {prior}"), np.random.default_rng(0), 4000)["x"]
    assert drawn.mean() == pytest.approx(mean, abs=4 * drawn.std() / np.sqrt(4000))


def test_categories():
    text = "y = [1, 3, 2, 4, 3]; x = [-2:2]; a ~ half_flat(); b ~ half_flat(); "
    chances = np.diff(expit(np.array([-np.inf, -1, 0.5, 2, np.inf]) - 0.5 * np.arange(-2, 3)[:, None]))
    expected = np.log(chances[range(5), [0, 2, 1, 3, 2]]).sum()
    assert likelihood(text + "y ~ ordered_logistic(a*x, -1, a, b)", [0.5, 2]) == pytest.approx(expected)
    expected = np.log(np.array([1, 3, 2, 4, 3]) / 10).sum()
    assert likelihood(text + "y ~ categorical(1, a, b, 4)", [2, 3]) == pytest.approx(expected)


def test_a_pair_is_bivariate_normal_as_a_prior_and_as_data():
    exact = stats.multivariate_normal([1, 10], [[4, 0.6 * 2 * 5], [0.6 * 2 * 5, 25]])
    prior = AsWritten(read_model("g = [1, 2]; (a[g], b[g]) ~ bivariate_normal(1, 10, 2, 5, 0.6)"))
    expected = exact.logpdf([[0, 7], [3, 9]]).sum()
    assert prior.log_prior(np.array([[0.0, 3, 7, 9]]))[0] == pytest.approx(expected)
    text = "(x, y) ~ bivariate_normal(1, 10, 2, 5, rho); rho ~ uniform(-1, 1)"
    assert likelihood(text, [0.6], {"x": [0, 3], "y": [7, 9]}) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "chance"),
    [
        ("a ~ normal(0, 1); b ~ normal(1, 1); a < b", stats.norm.cdf(0.5**0.5)),
        ("a ~ normal(b, 1); b ~ exponential(1); b > a", 0.5),
        ("a ~ beta(1, 1); b ~ uniform(0, 2); b <= a", 0.25),
        (
            "a ~ normal(0, 1); b ~ truncated(normal(0, 1), -inf, 1); -1 < a < 0",
            stats.norm.cdf(0) - stats.norm.cdf(-1),
        ),
    ],
)
def test_a_constraint_keeps_the_priors_where_it_holds(text, chance):
    model, u = read_model(text), np.linspace(-14, 14, 400)
    posterior, points = Posterior(model), np.dstack(np.meshgrid(u, u)).reshape(-1, 2)
    with np.errstate(all="ignore"):
        heights = np.exp(posterior.log_density(points)).reshape(400, 400)
    assert integrate.trapezoid(integrate.trapezoid(heights, u), u) == pytest.approx(chance, abs=1e-3)
    assert posterior.coordinates_of(posterior.by_name(np.array([[-0.3, -0.2]])))[0] == pytest.approx(
        [-0.3, -0.2]
    )
    estimate, error = chance_of_constraints(model, np.random.default_rng(0))
    assert estimate == pytest.approx(chance, abs=4 * error)


def test_a_term_holds_for_each_row_or_for_each_group():
    text = "a[g] ~ flat(); target += -a[g]^2; target += -abs(y - a[g])"
    written, point = AsWritten(read_model(text, {"y": [1, 2, 6], "g": [1, 1, 2]})), np.array([[1.0, 3]])
    assert (written.log_prior(point)[0], written.log_likelihood(point)[0]) == (-10, -4)


def test_a_gap_is_a_parameter_only_if_another_line_uses_it():
    text = "y ~ normal(b*(x - mean(x)), 1); x ~ normal(b, 1); b ~ flat()"
    model = read_model(text, {"y": [1, 2, "NA"], "x": [1, np.nan, 5]})
    assert (model.names, [v.names for v in model.drawn]) == (["x[row 2]", "b"], [["y[row 3]"]])
    expected = stats.norm.logpdf([1, 2, 1, 4, 5], [-4, 2, 2, 2, 2]).sum()
    assert AsWritten(model).log_density(np.array([[4.0, 2]]))[0] == pytest.approx(expected)


def test_text_as_people_paste_it():
    text = """
        a <- c(1.5, -2,
               +3),
        b = [
            4, NA,
            6,
        ]
        site = ["x", "y", "x"],
        n <- 2,
        a ~ normal(m[site] + (a0<-1), n),
        b ~ normal(a0,
                   1),
        m[site] ~ flat(), # a comment
        a0 ~ flat(),
        (u, v) ~ bivariate_normal(0, 0, 1, 1, 0); u < v; target += 0; w ~ truncated(normal(0, 1), 0, inf)
    """
    expected = stats.norm.logpdf([1.5, -2, 3, 4, 6], [2, 3, 2, -5, -5], [2, 2, 2, 1, 1]).sum()
    assert likelihood(text, [-5, 0, 1, 1, 1, 2]) == pytest.approx(expected)
    echoed = "\n".join(typeset_lines(read_model(text)))
    assert [
        part for part in ("[1.5, -2, 3]", "u < v", r"\mathrm{corr}{=}0", r"\infty") if part not in echoed
    ] == []


DATA = {"y": [1, 0, 3, 2], "g": [1, 1, 2, 2], "h": [1, 2, 1, 2], "gappy": [1, None, 2, 3]}
MIXED = "a ~ normal(0, 1); z[g] ~ bernoulli(0.5); w[h] ~ bernoulli(0.5)\ny ~ normal"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (MIXED + "(a*z[g]*w[h], 1)", ["Line 2", "w and z cross"]),
        (MIXED + "(a*z[h], 1)", ["Line 2", "only as z[g]"]),
        (MIXED + "(a*z[1], 1)", ["Line 2", "only as z[g]"]),
        (MIXED + "(mu[z[g]], 1)", ["Line 2", "ifelse"]),
        (MIXED + "(mu[z], 1)", ["Line 2", "not the unknown z", "ifelse"]),
        ("y ~ poisson(z[id]); z[id] ~ bernoulli(0.5)", ["id is not a column", "[row]"]),
        ("y ~ poisson(n)\nn ~ discrete_uniform(1, 1e9)", ["Line 2", "at most 100,000"]),
        ("y ~ poisson(n*m)\nn ~ discrete_uniform(1, 999); m ~ discrete_uniform(1, 999)", ["998,001 comb"]),
        (
            "x = [1:9999]; y ~ poisson(n)\nx ~ poisson(n)\nn ~ discrete_uniform(1, 9999)",
            ["Line 2", "10,000,000"],
        ),
        ("y ~ poisson(n); n ~ discrete_uniform(1, inf)", ["high", "whole number"]),
        ("y ~ poisson(n); n ~ discrete_uniform(5, 1)", ["low must be below high"]),
        ("y ~ normal(u, 1); n ~ poisson(2)\nu ~ uniform(0, n)", ["Line 2", "discrete n"]),
        ("y ~ categorical(p, 1, 1); p ~ gamma(1, 1)", ["y is 0 in row 2", "from 1 to 3"]),
        ("y ~ categorical(p); p ~ gamma(1, 1)", ["2 or more arguments"]),
        ("g ~ ordered_logistic(a, 2, 1); a ~ flat()", ["Line 1", "order"]),
        ("y ~ truncated(normal(a, 1), 1, inf); a ~ flat()", ["y is 0 in row 2", "within its limits"]),
        ("y ~ truncated(normal(a, 1), 9, 0); a ~ flat()", ["lower must be below upper"]),
        ("y ~ truncated(normal(a, 1), 0); a ~ flat()", ["truncated(weibull(k, s), 0, inf)"]),
        ("y ~ normal(a, 1); a ~ truncated(flat(), 0, 1)", ["cannot be applied to flat"]),
        ("y ~ right_censored(normal(a, 1), g); a ~ flat()", ["1 or 0", "2 in row 3"]),
        ("time ~ right_censored(normal(a, 1), g == 1); a ~ flat()", ["only data can be censored"]),
        ("y ~ normal(a, 1)\n(a, b) ~ bivariate_normal(0, 0, 1, 1, 2)", ["Line 2", "correlation", "is 2"]),
        ("y ~ normal(a, 1); (a, b) ~ bivariate_normal(0, 0, 1, 1, r); r ~ flat()", ["uniform(-1, 1)"]),
        ("y ~ normal(a, 1); a ~ bivariate_normal(0, 0, 1, 1, 0)", ["(a, b) ~ bivariate_normal"]),
        ("y ~ normal(a, 1); a ~ beta(1, 1); a > 2", ["no value of a"]),
        ("y ~ normal(a, 1); a ~ flat()\na < b", ["Line 2", "b is unknown"]),
        ("y ~ normal(a, 1); a ~ flat(); a += 1", ["only adds to the log density"]),
        ("y ~ normal(a*x, 1); a ~ flat(); x = [1, 2]", ["x has 2 values and y has 4"]),
        ("y ~ normal(a*x, 1); a ~ flat(); x = [1, NA, 2, 3]", ["x has no value in row 2"]),
        ("y ~ normal(a*gappy, 1); log(gappy) ~ normal(a, 1); a ~ flat()", ["gappy has no value in row 2"]),
        ("y ~ normal(ifelse(g > k, log(g - k), 0), 1); k ~ poisson(1)", ["both of its values", "max("]),
        ("y ~ normal(ifelse(k, a, 0), 1); k ~ categorical(1, 1); a ~ flat()", ["k is never 0", "1 to 2"]),
        ("y ~ normal(a*(z[g] == 2), 1); z[g] ~ bernoulli(0.5); a ~ flat()", ["z is never 2"]),
        ("y ~ normal(ifelse(g, a, 0), 1); a ~ flat()", ["never 0", "comparison"]),
        ("y ~ truncated(normal(a, 1), 0, ifelse(z, 9, inf)); z ~ bernoulli(0.5); a ~ flat()", ["finite"]),
        ("t = [1, NA]; c = [0, 1]; t ~ right_censored(normal(a, 1), c); a ~ flat()", ["censored in row 2"]),
        ("t = [1, NA]; t ~ right_censored(normal(a, t), t > 5); a ~ flat()", ["depends on itself"]),
        ("y ~ normal(a*G, 1); G ~ normal(a, 1); a ~ flat()", ["the column g would go unused"]),
        ("y ~ normal(a*Gappy, 1); Gappy ~ normal(0, 1); a ~ flat()", ["the column gappy would go unused"]),
        ("y = [1, 2]", ["y is already a column"]),
        ("x = [1 2]", ["commas between"]),
        ("x = [1, 2\ny ~ normal(0, 1)", ["commas between", "]"]),
        ("x = [1:1e300]", ["at most 10,000 values"]),
        ("x = [a, b]", ["labels in quotes"]),
    ],
    ids=lambda given: given[-40:] if isinstance(given, str) else "",
)
def test_a_mistake_gets_its_line_cause_and_fix(text, words):
    with pytest.raises(InputError) as error:
        read_model(text, DATA)
    assert [word for word in words if word not in str(error.value)] == [], error.value
