"""One row of the table of distributions, or of functions, serves formulas, models and the exports."""

import numpy as np
import pytest
from scipy import integrate, stats

from mcmc_core import fit_model, target_from_formula
from mcmc_core.expressions.distributions import FAMILIES, SUPPORTS, RDensity, family
from mcmc_core.expressions.distributions.tails import from_above
from mcmc_core.expressions.functions import FUNCTIONS
from mcmc_core.expressions.graph import apply, log, value
from mcmc_core.formulas.compiled import Compiled
from mcmc_core.formulas.parser import parse
from mcmc_core.typed_models.fitting.export_hints import export_hints
from mcmc_core.typed_models.language import Posterior, read_model
from mcmc_core.typed_models.language.simulate import draw_prior
from mcmc_lab.tools.models.pymc import pymc_script
from mcmc_lab.tools.models.stan import stan_files

ARGUMENTS = {"real": -0.4, "positive": 2.6, "nonnegative": 2.6, "probability": 0.3, "count": 9.0}


def formula(text):
    return Compiled(parse(text), ("x",))


@pytest.fixture
def added_row():
    """The example in docs/architecture.md."""

    @family(
        "real",
        {"location": "real", "scale": "positive"},
        log_tails=lambda x, location, scale: from_above(-apply("exp", (location - x) / scale))[::-1],
        draw=lambda rng, location, scale: rng.gumbel(location, scale),
        r=[RDensity("dgumbel(mu=0, sigma=1)")],
        stan="gumbel({}, {})",
        pymc="Gumbel(mu={}, beta={})",
        typical=lambda location, scale: location,
        has_location_and_scale=True,
    )
    def gumbel(x, location, scale):
        z = (x - location) / scale
        return -z - apply("exp", -z) - log(scale)

    yield
    del FAMILIES["gumbel"]


def test_an_added_row_works_everywhere(added_row):
    exact = stats.gumbel_r(1, 2)
    marginal = target_from_formula("dgumbel(x, 1, sigma=2)").truth.marginals[0]
    assert (marginal.mean, marginal.sd) == pytest.approx((exact.mean(), exact.std()))

    drawn = draw_prior(read_model("a ~ gumbel(1, 2)"), np.random.default_rng(0), 4000)["a"]
    assert stats.kstest(drawn.ravel(), exact.cdf).pvalue > 0.001

    # With a flat prior, exp(m/2) has the posterior gamma(3, Σ exp(−y/2)).
    text, y = "y ~ gumbel(m, 2); m ~ flat()", np.array([0.3, 2.9, 5.2])
    posterior = stats.gamma(3, scale=1 / np.exp(-y / 2).sum())
    fit = fit_model(text, {"y": y}, seed=0)
    assert np.mean(posterior.cdf(np.exp(fit.trace.draws / 2))) == pytest.approx(0.5, abs=0.05)

    hints = export_hints(fit.model)
    assert "y ~ gumbel(m, 2.0);" in stan_files(fit.model, hints)[".stan"]
    assert 'pm.Gumbel("y_observed", mu=m, beta=2.0, observed=y)' in pymc_script(fit.model, hints)


@pytest.mark.parametrize("name", [name for name, row in FAMILIES.items() if not row.is_flat])
def test_the_parts_of_a_row_describe_one_distribution(name):
    row = FAMILIES[name]
    args = [ARGUMENTS.get(support, 0) * (1 - 0.4 * i) for i, support in enumerate(row.arguments.values())]
    args = [2.0, 9.0] if row.support == "integer" else args
    drawn = row.draw(np.random.default_rng(0), *(np.full(4000, arg) for arg in args))
    if row.mean and "cauchy" not in name and np.isfinite(mean := row.mean(*args)):
        assert drawn.mean() == pytest.approx(mean, abs=4 * drawn.std() / np.sqrt(len(drawn)))

    def density(x):
        return float(np.exp(row.log_density(value(x), *map(value, args)).array))

    low = args[0] if row.support == "between" else SUPPORTS[row.support].low
    for x in np.quantile(drawn, [0.1, 0.5, 0.9], method="lower").astype(float):
        if row.is_discrete:
            mass = sum(map(density, np.arange(max([0, *row.ends(args)[0]]), x + 1)))
        else:
            mass = integrate.quad(density, low, x, epsabs=1e-6)[0]
        assert row.cdf(x, *args) == pytest.approx(mass, abs=1e-5)
        assert np.mean(drawn <= x) == pytest.approx(mass, abs=4 * 0.5 / np.sqrt(len(drawn)))


@pytest.mark.parametrize(
    ("text", "exact"),
    [
        ("dlaplace(x, 1, 2)", stats.laplace(1, 2).logpdf),
        ("dhnorm(x, 2)", stats.halfnorm(0, 2).logpdf),
        ("dhcauchy(x, 2)", stats.halfcauchy(0, 2).logpdf),
        ("dht(x, 1, 2)", stats.halfcauchy(0, 2).logpdf),
        ("dinvgamma(x, 3, 2)", stats.invgamma(3, 0, 2).logpdf),
        ("dgamma(x, 1, 2)", stats.expon(0, 0.5).logpdf),
        ("dweibull(x, 1, 2)", stats.expon(0, 2).logpdf),
        ("dbeta(x, 1, 1)", stats.uniform().logpdf),
        ("dbern(floor(x), 0.3)", lambda x: stats.bernoulli(0.3).logpmf(np.floor(x))),
        ("dbinom(floor(x), 2, 1)", lambda x: stats.binom(2, 1).logpmf(np.floor(x))),
        ("dbbinom(floor(x), 2, 3, 4)", lambda x: stats.betabinom(2, 3, 4).logpmf(np.floor(x))),
        ("dgeom(floor(1e20*x), 1e-20)", stats.expon(0, 1).logpdf),
    ],
)
def test_a_density_in_a_formula_is_right_at_and_past_the_ends_of_its_support(text, exact):
    x = np.array([-1, 0, 0.4, 1, 2.5, 30])
    unit = np.log(1e-20) if "1e20" in text else 0
    assert formula(text).log(x[:, None]) - unit == pytest.approx(exact(x))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_is_the_same_in_a_formula_and_a_model(name):
    call = f"{name}({', '.join(['x', '0.5'][: FUNCTIONS[name].arity])})"
    typed, x = formula(f"dnorm(2, {call})"), np.array([[0.3], [0.7]])
    values, slopes = Posterior(read_model(f"2 ~ normal({call}, 1); x ~ flat()")).value_and_gradient(x)
    assert typed.log(x) == pytest.approx(values)
    assert typed.gradient(x) == pytest.approx(slopes)


def test_links_in_a_formula_do_not_underflow():
    far = np.array([[-900.0]])
    assert formula("dbinom(3, 5, inv_logit(x))").log(far) == pytest.approx(np.log(10) - 2700)
    assert formula("Phi(x)").log(far) == pytest.approx(stats.norm.logcdf(-900))
