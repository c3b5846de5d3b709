"""Hierarchies, which are sampled through a transport map, against quadrature and their own densities."""

import numpy as np
import pytest

from mcmc_core import fit_model
from mcmc_core.typed_models.fitting.clock import Clock
from mcmc_core.typed_models.fitting.pilot import piloted_transport
from mcmc_core.typed_models.fitting.search import find_modes
from mcmc_core.typed_models.fitting.whitened import Whitened
from mcmc_core.typed_models.language import Posterior, read_model
from mcmc_core.typed_models.language.posterior import split_by_name

RNG = np.random.default_rng(0)
G, H = np.divmod(np.arange(40), 8)
X = RNG.normal(size=40)
TABLE = {"g": G, "h": H, "half": H // 4, "x": X}
TABLE["y"] = RNG.normal(RNG.normal(0, 0.1, 5)[G] + RNG.normal(1, 0.5, 8)[H], 0.2)
TABLE["k"] = RNG.poisson(np.exp(TABLE["y"]))
TABLE["won"] = TABLE["k"] > 2
CROSSED = """y ~ normal(a[g] + b[h], 0.2); a[g] ~ normal(m, s); b[h] ~ normal(n, t)
m ~ normal(0, 10); n ~ normal(0, 10); s ~ uniform(0, 2); t ~ uniform(0, 2)"""


@pytest.fixture(autouse=True)
def overflow_is_a_density_of_zero():
    with np.errstate(all="ignore"):
        yield


def transport_of(text, table=TABLE):
    rng, clock = np.random.default_rng(0), Clock(None, None)
    modes = find_modes(Posterior(read_model(text, table)), rng, clock)
    return piloted_transport(Whitened(modes, clock), 16, rng)


def test_crossed_effects_whose_means_only_the_priors_separate():
    """In a balanced table, the contrasts between one factor's means inform its scale alone."""
    fit = fit_model(CROSSED, TABLE)
    assert (fit.sampler, [warning.code for warning in fit.warnings]) == ("hmc", ["unidentified"])
    scale = (np.arange(2000) + 0.5) / 1000
    for name, axis in ("s", 1), ("t", 0):
        means = TABLE["y"].reshape(5, 8).mean(axis=axis)
        variance = scale**2 + 0.2**2 * len(means) / 40
        density = variance ** ((1 - len(means)) / 2) * np.exp(-len(means) * means.var() / (2 * variance))
        found = fit.summary.parameters[name]
        assert found.mean == pytest.approx(np.average(scale, weights=density), abs=4 * found.mcse_mean)
    assert fit.summary.parameters["m"].sd == pytest.approx(10 / np.sqrt(2), rel=0.08)


def test_a_normal_hierarchy_becomes_round_whatever_its_scales():
    target, rng = transport_of(CROSSED).target, np.random.default_rng(0)
    points = rng.normal(size=(200, target.dim))
    points[:, :2] *= 1.5  # the scales come first
    slopes = target.gradient(points)[:, 2:]
    assert np.sqrt(np.mean(np.square(slopes + points[:, 2:]))) < 0.1


@pytest.mark.parametrize(
    "text",
    [
        CROSSED,
        "k ~ poisson(exp(a[h] + b*x)); a[h] ~ normal(c[half], s); c[half] ~ student_t(4, 0, t); "
        "b ~ normal(0, 1); s ~ half_normal(1); t ~ half_normal(1)",
        "y ~ normal(a[h], e[g]); a[h] ~ normal(m, s); e[g] ~ lognormal(-1, s); "
        "m ~ gamma(2, 1); s ~ gamma(2, 4)",
        "y ~ normal(a[h], 0.2); a[h] ~ normal(0, s*l[h]); l[h] ~ lognormal(0, t); "
        "s ~ gamma(2, 2); t ~ gamma(2, 4)",
        "won ~ bernoulli(inv_logit(a[h] + b*(k > 4))); a[h] ~ normal(0, s); s ~ gamma(4, 8); "
        "b ~ cauchy(0, 2.5)",
    ],
    ids=["crossed", "nested", "bounded location", "a scale for each group", "separation"],
)
def test_the_map_carries_its_jacobian_and_its_gradient(text):
    transport, centred = transport_of(text), Posterior(read_model(text, TABLE), "centred")
    target, steps = transport.target, 1e-5 * np.eye(transport.target.dim)

    def unbounded(points):
        return centred.coordinates_of(split_by_name(centred.model, transport.reported(points)))

    gaps = []
    for point in np.random.default_rng(0).normal(0, 0.5, (3, 1, target.dim)):
        jacobian = (unbounded(point + steps) - unbounded(point - steps)) / 2e-5
        expected = centred.log_density(unbounded(point)) + np.linalg.slogdet(jacobian).logabsdet
        gaps.append(target.log_density(point) - expected)
        slope = (target.log_density(point + steps) - target.log_density(point - steps)) / 2e-5
        assert target.value_and_gradient(point)[1][0] == pytest.approx(slope, abs=1e-4)
        assert target.gradient(point)[0] == pytest.approx(slope, abs=0.01)
    assert np.ptp(gaps) < 1e-5


def test_effects_that_multiply_do_not_lead_the_search_into_a_funnel():
    rng = np.random.default_rng(0)
    item, person = np.divmod(np.arange(600), 60)
    y = rng.logistic(rng.normal(size=60)[person] - rng.normal(size=10)[item]) > 0
    text = """y ~ bernoulli(inv_logit(a[item]*(skill[person] - b[item])))
    skill[person] ~ normal(0, s); a[item] ~ lognormal(0, t); b[item] ~ normal(0, u)
    s ~ half_cauchy(2); t ~ half_cauchy(2); u ~ half_cauchy(2)"""
    posterior = Posterior(read_model(text, {"y": y, "item": item, "person": person}))
    (mode,) = find_modes(posterior, rng, Clock(None, None))
    values = mode.posterior.by_name(mode.mode[None])
    assert mode.is_smooth and 0.5 < values["s"].item() < 2 and values["t"].item() < 1


def test_a_hierarchy_in_huge_units_is_that_in_small_ones():
    text = """y ~ normal(a[h] + b[g], e); a[h] ~ normal(m, s); b[g] ~ normal(0, t)
    m ~ flat(); s ~ half_flat(); e ~ half_flat(); t ~ half_cauchy({})"""
    small, huge = (
        fit_model(text.format(unit), TABLE | {"y": unit * (TABLE["y"] + 50)}).summary.parameters["e"]
        for unit in (1, 1e8)
    )
    assert huge.mean / 1e8 == pytest.approx(small.mean, abs=6 * small.mcse_mean)


def test_a_coefficient_that_separates_the_outcomes_keeps_its_cauchy_tail():
    """Past 15, the likelihood is level in b."""
    text = "won ~ bernoulli(inv_logit(a[h] + b*(k > 4))); a[h] ~ normal(0, 1); b ~ cauchy(0, 2.5)"
    b = fit_model(text, TABLE, draws=3200).trace.draws[..., 0]
    assert np.mean(b > 60) / np.mean(b > 15) == pytest.approx(
        np.arctan(2.5 / 60) / np.arctan(2.5 / 15), abs=0.1
    )
