"""The examples and pictures of typed models."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from mcmc_core import fit_model
from mcmc_core.typed_models.language import read_model
from mcmc_lab.figures import to_plotly
from mcmc_lab.readers.named_columns import read_columns
from mcmc_lab.scene.wire import encode
from mcmc_lab.tools.models import chances, curves, panels, simulations, words
from mcmc_lab.tools.models.examples import EXAMPLES
from mcmc_lab.tools.models.typeset import typeset_lines

# From R's lm(dist ~ speed, cars), Dobson's beetles, and the WinBUGS examples, whose priors differ a little.
PUBLISHED = {
    "proportion": ("p", 2 / 3, 0.01),
    "regression": ("b", 3.93, 0.1),
    "logistic": ("b", 34.3, 0.6),
    "counts": ("rate[1]", 0.06, 0.01),
    "eight_schools": ("mu", 4.41, 0.3),
    "growth": ("adult", 2.65, 0.04),
    "change_point": ("early", 3.08, 0.05),  # Carlin, Gelfand and Smith (1992)
    "mixture": ("low", 536.8, 0.3),
    "survival": ("b", 1.27, 0.15),  # R's survreg on MASS::gehan
}


def fit_of(name, **options):
    example = EXAMPLES[name]
    return fit_model(example.text, read_columns(example.table, example.text), **options)


def pictures(fit):
    names = fit.trace.names
    encode(panels.chain_scene(fit.trace, names[0], names[-1]))
    drawn = [*panels.interval_panels(fit), *simulations.posterior_data_panels(fit)]
    drawn += [*chances.chance_panels(fit), *curves.first_curves(fit, 2)]
    drawn += [panels.prior_posterior_panel(fit, name) for name in (names[0], names[-1])]
    for panel in drawn:
        assert panel.x.low < panel.x.high and panel.y.low < panel.y.high and to_plotly(panel)
    return drawn


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_is_right_and_has_its_pictures(name):
    fit, (parameter, mean, tolerance) = fit_of(name), PUBLISHED[name]
    assert fit.summary.parameters[parameter].mean == pytest.approx(mean, abs=tolerance)
    assert words.verdict(fit).startswith("The draws can be trusted")
    assert len(pictures(fit)) >= 4 and len(simulations.prior_data_panels(fit.model)) == 1


@pytest.mark.parametrize(
    "text",
    [
        "y ~ normal(a, s); a ~ flat(); s ~ half_flat(); unused ~ half_cauchy(1e100)",
        "k ~ poisson(exp(a[g])); a[g] ~ normal(0, 1000)",
        "k ~ bernoulli(p); p ~ beta(0.5, 0.5); undefined = log(-p)",
        "y ~ cauchy(a, s); a ~ cauchy(0, 1); s ~ inv_gamma(0.001, 0.001)",
    ],
)
def test_pictures_survive_wild_priors_and_posteriors(text):
    data = {"y": np.random.default_rng(0).normal(size=60), "k": np.arange(60) % 2, "g": np.arange(60) % 3}
    fit = fit_model(text, data, draws=200, sampler="adaptive")
    assert pictures(fit)
    for panel in simulations.prior_data_panels(fit.model):
        assert panel.x.low < panel.x.high and panel.y.low < panel.y.high


def test_the_prior_curve_and_the_predictive_bars_are_the_exact_ones():
    fit = fit_of("proportion")
    prior = panels.prior_posterior_panel(fit, "p").layers[1]
    np.testing.assert_allclose(prior.y, stats.uniform.pdf(prior.x))
    bars = simulations.posterior_data_panels(fit)[0].layers[0]
    np.testing.assert_allclose(bars.y, stats.betabinom(10, 8, 4).pmf(bars.x), atol=0.08)


def test_every_divergence_is_marked():
    fit = fit_of("eight_schools", draws=8000)
    diverged = np.random.default_rng(0).random((4, 2000)) < 0.01
    fit = replace(fit, trace=replace(fit.trace, diverged=diverged))
    crosses = panels.chain_scene(fit.trace, "tau", "mu").panels[0].layers[-1]
    assert crosses.label == "divergence"
    assert sorted(crosses.x) == sorted(panels.draws_of(fit.trace, "tau")[fit.trace.diverged])


def test_the_echo():
    model = read_model(
        EXAMPLES["eight_schools"].text, read_columns(EXAMPLES["eight_schools"].table, "a~flat()")
    )
    assert typeset_lines(model)[2] == r"{\mu} \sim \mathrm{normal}\!\left(0,\; \mathrm{sd}{=}5\right)"
    kinds = {name: kind for name, kind, _ in words.roles(model)}
    assert kinds == {"effect": "observed data", "school": "data", "se": "data"} | {
        "mu": "1 parameter",
        "tau": "1 parameter",
        "theta[school]": "8 parameters",
    }


def test_the_fitted_curve_and_its_bands_are_those_of_least_squares():
    text = "distance ~ normal(a + b*speed, 15); a ~ flat(); b ~ flat()"
    columns = read_columns(EXAMPLES["regression"].table, text)
    x, y = columns.numbers("speed"), columns.numbers("distance")
    new, mean, dots, _, line = curves.first_curves(fit_model(text, columns, draws=8000), 1)[0].layers
    fitted = np.polyval(np.polyfit(x, y, 1), line.x)
    variance = 15**2 * (1 / 50 + (line.x - x.mean()) ** 2 / (50 * x.var()))
    np.testing.assert_allclose(line.y, fitted, atol=0.4)
    np.testing.assert_allclose(mean.y, fitted + 1.96 * np.sqrt(variance), atol=0.8)
    np.testing.assert_allclose(new.y2[0], fitted - 1.96 * np.sqrt(variance + 15**2), atol=2)
    np.testing.assert_array_equal([dots.x, dots.y], [x, y])


def test_a_curve_says_where_the_other_columns_are_held():
    rng, g = np.random.default_rng(0), np.arange(60) % 6
    data = {"x": rng.normal(size=60), "g": g, "size": g + 1, "sex": list("FM" * 30), "y": rng.normal(size=60)}
    text = """y ~ normal(a[g] + b*x + 5*(sex == "F"), 1); a[g] ~ normal(b*size, s)
        b ~ normal(0, 1); s ~ half_normal(1)"""
    panel = curves.first_curves(fit_model(text, data, draws=400), 1)[0]
    lines = {layer.label: layer.y for layer in panel.layers if layer.mark == "line"}
    np.testing.assert_allclose(lines["sex = F"] - lines["sex = M"], 5)
    assert "a new g and size at its median of 3" in panel.description


def test_the_steps_of_censored_data_are_the_published_kaplan_meier_estimate():
    rows = EXAMPLES["survival"].table.splitlines()[:22]
    text = "weeks ~ right_censored(exponential(rate), relapsed == 0); rate ~ gamma(1, 10)"
    steps = simulations.prior_data_panels(read_model(text, read_columns("\n".join(rows), text)))[0].layers[1]
    assert sorted(set(steps.y.round(3))) == [0.448, 0.538, 0.627, 0.69, 0.753, 0.807, 0.857, 1]
