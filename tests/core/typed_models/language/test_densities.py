"""The compiled densities against scipy, and their gradients against differences."""

import numpy as np
import pytest
from scipy import special, stats

from mcmc_core.expressions.distributions import FAMILIES, model_families
from mcmc_core.expressions.functions import FUNCTIONS
from mcmc_core.typed_models.language import AsWritten, Posterior, read_model
from mcmc_core.typed_models.language.simulate import draw_data, draw_prior

# The arguments, and scipy's distribution for them.
SCIPY = {
    "normal": ((0.4, 1.7), stats.norm),
    "student_t": ((3.5, 0.4, 1.7), stats.t),
    "cauchy": ((0.4, 1.7), stats.cauchy),
    "laplace": ((0.4, 1.7), stats.laplace),
    "logistic": ((0.4, 1.7), stats.logistic),
    "half_normal": ((1.7,), lambda s: stats.halfnorm(0, s)),
    "half_cauchy": ((1.7,), lambda s: stats.halfcauchy(0, s)),
    "half_student_t": ((1.0, 1.7), lambda df, s: stats.halfcauchy(0, s)),
    "exponential": ((1.7,), lambda rate: stats.expon(0, 1 / rate)),
    "gamma": ((2.6, 1.7), lambda shape, rate: stats.gamma(shape, 0, 1 / rate)),
    "inv_gamma": ((2.6, 1.7), lambda shape, scale: stats.invgamma(shape, 0, scale)),
    "lognormal": ((0.4, 0.7), lambda mu, sigma: stats.lognorm(sigma, 0, np.exp(mu))),
    "weibull": ((2.6, 1.7), lambda shape, scale: stats.weibull_min(shape, 0, scale)),
    "uniform": ((0.4, 1.7), lambda low, high: stats.uniform(low, high - low)),
    "beta": ((2.6, 0.7), stats.beta),
    "bernoulli": ((0.3,), stats.bernoulli),
    "binomial": ((9, 0.3), stats.binom),
    "poisson": ((1.7,), stats.poisson),
    "neg_binomial_2": ((2.6, 1.7), lambda mean, phi: stats.nbinom(phi, phi / (phi + mean))),
    "beta_binomial": ((9, 2.6, 1.7), stats.betabinom),
}
CATEGORIES = ("categorical", "ordered_logistic", "discrete_uniform")  # compared in test_notation.py
CONTINUOUS = [name for name in SCIPY if FAMILIES[name].support != "count"]


def observed(name):
    """A model in which every argument but n is a parameter, its point, and data from scipy."""
    args, make = SCIPY[name]
    exact = make(*args)
    free = {f"p{i}": arg for i, arg in enumerate(args) if not isinstance(arg, int)}
    inside = ", ".join(str(arg) if isinstance(arg, int) else f"p{i}" for i, arg in enumerate(args))
    text = "\n".join(
        [f"y ~ {name}({inside})", *(f"{p} ~ uniform({v / 2}, {v * 2})" for p, v in free.items())]
    )
    y = exact.rvs(30, random_state=1)
    return read_model(text, {"y": y}), np.array([list(free.values())]), exact, y


def assert_gradient(value, gradient, points):
    steps = 1e-6 * np.eye(points.shape[1])
    differences = [(value(points + step) - value(points - step)) / 2e-6 for step in steps]
    assert np.isfinite(value(points)).all()
    np.testing.assert_allclose(gradient, np.transpose(differences), rtol=2e-5, atol=2e-5)


def test_every_distribution_is_compared():
    assert set(model_families()) == {*SCIPY, "flat", "half_flat", *CATEGORIES}


@pytest.mark.parametrize("name", SCIPY)
def test_a_likelihood_is_scipys(name):
    model, point, exact, y = observed(name)
    written = AsWritten(model)
    expected = (exact.logpdf if name in CONTINUOUS else exact.logpmf)(y).sum()
    assert written.log_likelihood(point)[0] == pytest.approx(expected, rel=1e-12)
    assert_gradient(written.log_density, written.gradient(point), point)


@pytest.mark.parametrize("name", SCIPY)
def test_simulated_data_follow_scipys_distribution(name):
    model, point, exact, _ = observed(name)
    values = {p: np.full((200, 1), x) for p, x in zip(model.names, point[0], strict=True)}
    drawn = draw_data(model, model.observations[0], values, np.random.default_rng(0), np.arange(30))
    for cut in exact.ppf([0.1, 0.5, 0.9]):
        assert np.mean(drawn <= cut) == pytest.approx(exact.cdf(cut), abs=4 * 0.5 / np.sqrt(drawn.size))


@pytest.mark.parametrize("name", CONTINUOUS)
def test_a_transformed_prior_keeps_scipys_distribution(name):
    args, make = SCIPY[name]
    posterior = Posterior(read_model(f"x ~ {name}({', '.join(map(str, args))})"))
    u = np.linspace(-3, 3, 6001)[:, None]
    x, density = posterior.reported(u)[:, 0], np.exp(posterior.log_density(u))
    assert np.trapezoid(density, u[:, 0]) == pytest.approx(np.diff(make(*args).cdf(x[[0, -1]]))[0], rel=1e-6)
    assert_gradient(posterior.log_density, posterior.value_and_gradient(u[::701])[1], u[::701])


@pytest.mark.parametrize("form", ["auto", "non-centred"])
@pytest.mark.parametrize("name", ["beta", "gamma", "inv_gamma", "lognormal"])
def test_a_standardised_prior_keeps_scipys_distribution(name, form):
    (a, b), make = SCIPY[name]
    posterior = Posterior(read_model(f"a ~ flat(); b ~ flat(); x ~ {name}(abs(a), abs(b))"), form)
    if form == "auto":
        posterior.information["x"] += 2
    points = np.column_stack(np.broadcast_arrays(a, b, np.linspace(-3, 3, 6001)))
    x, density = posterior.by_name(points)["x"].ravel(), np.exp(posterior.log_density(points))
    assert np.trapezoid(density, points[:, 2]) == pytest.approx(np.ptp(make(a, b).cdf(x)), rel=1e-6)
    np.testing.assert_allclose(posterior.coordinates_of(posterior.by_name(points)), points, atol=1e-9)
    assert_gradient(posterior.log_density, posterior.value_and_gradient(points[::701])[1], points[::701])


@pytest.mark.parametrize(
    ("family", "limit"),
    [
        ("student_t(exp(u), 1, 2)", stats.norm(1, 2).logpdf),
        ("neg_binomial_2(3, exp(u))", stats.poisson(3).logpmf),
        ("beta_binomial(9, exp(u), 3*exp(u))", stats.binom(9, 0.25).logpmf),
    ],
)
def test_a_huge_shape_gives_the_limiting_distribution(family, limit):
    y = [0, 2, 3, 7]
    posterior = Posterior(read_model(f"y ~ {family}; u ~ flat()", {"y": y}))
    values, slopes = posterior.value_and_gradient(np.array([[30.0], [45.0], [200.0]]))
    np.testing.assert_allclose(values, limit(y).sum(), atol=1e-9)
    np.testing.assert_allclose(slopes, 0, atol=1e-9)
    # The gap to the limit falls as 1 / shape, on both sides of the change to Stirling's series.
    u = np.array([[9.0], [13.0]])
    values, slopes = posterior.value_and_gradient(u)
    gaps = values - limit(y).sum()
    assert gaps[0] / gaps[1] == pytest.approx(np.exp(4), rel=0.01)
    np.testing.assert_allclose(slopes.ravel(), -gaps, rtol=0.01)


def test_the_flat_priors_and_the_half_t():
    written = AsWritten(read_model("a ~ flat()\nb ~ half_flat()\nc ~ half_student_t(4, 2)"))
    values = written.log_prior(np.array([[-5, 7, 1.5], [0, -1, 1.5]]))
    np.testing.assert_allclose(values, [np.log(2 * stats.t(4, 0, 2).pdf(1.5)), -np.inf])


def table(rng, rows):
    columns = {"x": rng.normal(size=rows), "w": rng.integers(1, 3, rows), "y": rng.normal(size=rows)}
    return columns | {
        "g": rng.permutation(rows) % 5,
        "h": rng.permutation(rows) % 3,
        "k": rng.integers(0, 2, rows),
    }


@pytest.mark.parametrize(
    ("mean", "sd"),
    [
        ("a + b*x", "s"),
        ("a + b*x", "w"),
        ("u[g] + b*x - a", "s"),
        ("u[g]*w + (a - b*x)/w + x", "0.5*w"),
        ("u[g] + v[h] + a*b*x", "s*w"),
        ("-(u[g] - 2*a) + exp(b*w)", "exp(a)"),
        ("u[g]", "s"),
        ("1", "s"),
    ],
)
def test_sufficient_statistics_give_the_sum_over_rows(mean, sd):
    data = table(np.random.default_rng(2), 300)
    priors = "a ~ flat(); b ~ flat(); s ~ half_flat(); u[g] ~ flat(); v[h] ~ flat()"
    written = AsWritten(read_model(f"y ~ normal({mean}, {sd})\n{priors}", data))
    point = np.random.default_rng(3).random(11)
    names = {"a": point[0], "b": point[1], "s": point[2], "u": point[3:8], "v": point[8:], "exp": np.exp}
    expected = stats.norm(*eval(f"{mean}, {sd}", data | names)).logpdf(data["y"]).sum()
    assert written.log_likelihood(point[None])[0] == pytest.approx(expected, rel=1e-11)


def test_the_work_of_a_linear_model_does_not_grow_with_its_rows():
    text = "y ~ normal(u[g] + b*x, s); u[g] ~ normal(0, s); b ~ flat(); s ~ half_flat()"
    few, many = (Posterior(read_model(text, table(np.random.default_rng(0), n))) for n in (100, 10_000))
    assert few.work == many.work


@pytest.mark.parametrize("name", [name for name in FUNCTIONS if name not in ("min", "max")])
def test_a_function_is_numpys(name):
    others = {"inv_logit": special.expit, "logit": special.logit, "Phi": special.ndtr}
    others |= {"erf": special.erf, "gamma": special.gamma}
    model = read_model(f"a ~ uniform(0, 1)\nb = {name}(a)\nc ~ normal(b, 1)")
    point, written = np.array([[0.3, 2.0]]), AsWritten(model)
    expected = stats.norm((others.get(name) or getattr(np, name))(0.3)).logpdf(2)
    assert written.log_prior(point)[0] == pytest.approx(expected)
    assert_gradient(written.log_density, written.gradient(point), point)


def test_links_do_not_overflow():
    text = "k ~ bernoulli(p); logit(p) = a; n ~ poisson(m); log(m) = -abs(a); a ~ flat()"
    values = AsWritten(read_model(text, {"k": [0, 1], "n": [1, 1]})).log_likelihood(
        np.array([[900.0], [-900]])
    )
    np.testing.assert_allclose(values, [-2700, -2700])


def test_a_count_of_zero_is_possible_when_its_mean_is_zero():
    written = AsWritten(read_model("k ~ poisson(r*t); r ~ half_flat()", {"k": [0, 3], "t": [0, 2]}))
    assert written.log_likelihood(np.array([[1.5]]))[0] == pytest.approx(stats.poisson(3).logpmf(3))


def test_an_impossible_argument_has_no_density():
    written = AsWritten(read_model("y ~ gamma(a - 1, 1); a ~ normal(0, 1)", {"y": [1.0]}))
    assert written.log_density(np.array([[0.5]]))[0] == -np.inf


def formula(rng, depth):
    if not depth or rng.random() < 0.15:
        return rng.choice(["a", "b", "s", "p", "x", "w", "u[g]", "v[h]", "u[2]", "z[g]", "1.5", '(h == "1")'])
    forms = ["{} + {}", "{} - {}", "({})*({})", "-({})", "({})/(1 + ({})^2)", "tanh({})", "exp(sin({}))"]
    forms += ["({})/w", "max({}, ({}) + 0.123)", "s^cos({})", "inv_logit({})", "log(2*exp({}))"]
    return rng.choice(forms).format(formula(rng, depth - 1), formula(rng, depth - 1))


def generated(seed):
    rng = np.random.default_rng(seed)
    lines = ["y ~ normal({}, s)", "y ~ student_t(s, {}, exp(sin({})))", "k ~ bernoulli(inv_logit({}))"]
    lines += [
        "k ~ binomial(w, Phi(sin({})))",
        "k ~ neg_binomial_2(exp(sin({})), s)",
        "w ~ gamma(s, exp(sin({})))",
    ]
    observations = [line.format(f"a + {formula(rng, 3)}", formula(rng, 2)) for line in rng.choice(lines, 2)]
    groups = ["normal(a, s)", "student_t(3, b, 2*s)", "lognormal(b, p)", "gamma(s, p)", "uniform(a, a + s)"]
    priors = [f"u[g] ~ {rng.choice(groups)}", f"v[h] ~ {rng.choice(groups)}", "z[g] = b*u[g] + 1"]
    priors += ["a ~ normal(0, 1)", "b ~ logistic(a, p)", "s ~ lognormal(0, 0.5)", "p ~ beta(2, 2)"]
    return read_model(
        "\n".join(rng.permutation(observations + priors)), table(rng, rng.choice([15, 600]))
    ), rng


@pytest.mark.parametrize("seed", range(40))
def test_generated_models_have_exact_gradients_and_jacobians(seed):
    model, rng = generated(seed)
    posterior = Posterior(model, ("auto", "centred", "non-centred")[seed % 3])
    for name, zeros in posterior.information.items():
        posterior.information[name], posterior.estimate[name] = rng.random((2, *zeros.shape))
    points = rng.uniform(-1, 1, (3, posterior.dim))
    values, gradient = posterior.value_and_gradient(points)
    assert_gradient(posterior.log_density, gradient, points)
    np.testing.assert_allclose(posterior.coordinates_of(posterior.by_name(points)), points, atol=1e-9)

    written, steps = AsWritten(model), 1e-6 * np.eye(posterior.dim)
    change = posterior.reported(points[0] + steps) - posterior.reported(points[0] - steps)
    log_jacobian = np.linalg.slogdet(change[:, : posterior.dim] / 2e-6)[1]
    as_written = written.log_density(posterior.reported(points[:1])[:, : posterior.dim])[0]
    assert values[0] == pytest.approx(as_written + log_jacobian, abs=1e-6)


def test_prior_draws_follow_the_hierarchy():
    model = read_model("b ~ normal(a, 4); a ~ normal(1, 3); c = a + b; d ~ flat(); f ~ normal(d, 1)")
    drawn = draw_prior(model, np.random.default_rng(0), 20_000)
    assert (drawn["c"].mean(), drawn["c"].std()) == pytest.approx((2, np.sqrt(52)), abs=0.2)
    assert np.isnan(drawn["f"]).all()
