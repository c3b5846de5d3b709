import math

import numpy as np
import pytest
from scipy import stats

from mcmc_core import InputError, estimate
from mcmc_core.integrals import Integral, run_methods

UNIT, NORMAL = [(0, 1)], "dnorm(x, 0, 1)"


def codes(found):
    return {name: each.warnings[0].code for name, each in found.methods.items() if each.se is None}


@pytest.mark.parametrize(
    ("function", "options", "exact"),
    [
        ("1/(1 + x)", {"bounds": UNIT, "proposal": "2 - x", "control": "x"}, math.log(2)),
        ("log(x)", {"bounds": [(0, 2)], "control": "x"}, 2 * math.log(2) - 2),
        ("sin(x)/x", {"bounds": [(-1, 1)], "proposal": "1"}, 1.892166140734366),
        ("exp(mu)", {"under": "exp(-mu^2/2)", "proposal": "dcauchy(mu)", "control": "mu"}, math.exp(0.5)),
        ("x", {"under": NORMAL}, 0),
        ("k^2", {"under": "dpois(k, 3)", "proposal": "dgeom(k, 0.25)", "control": "k"}, 12),
        ("k", {"bounds": [(1, 100)], "whole": ["k"]}, 5050),
        ("x*y^2", {"bounds": [(0, 1), (0, 3)], "proposal": "1 + y", "control": "y"}, 4.5),
        ("k*p", {"under": "dbinom(k, 16, p)*dbeta(p, 2, 4)"}, 16 / 7),
    ],
)
def test_every_method_finds_the_closed_form(function, options, exact):
    found = estimate(function, draws=2000, **options)
    assert found.exact == pytest.approx(exact, rel=10.0**-found.figures * 5)
    assert len(found.methods) == 3 + ("control" in options) + 2 * ("proposal" in options)
    for method in found.methods.values():
        assert abs(method.estimate - exact) < 4 * method.se


@pytest.mark.parametrize(
    ("function", "options", "exact"),
    [
        ("floor(100x)", {"bounds": UNIT}, 49.5),
        ("ceil(x)", {"under": "dexp(x, 0.01)"}, -1 / math.expm1(-0.01)),
        ("sin(x) > 0.999", {"bounds": [(0, 100)]}, 32 * math.acos(0.999)),
        ("floor(100x)*y", {"bounds": UNIT * 2}, 24.75),
        ("k == 3", {"under": "dpois(k, 3)"}, 4.5 * math.exp(-3)),
        ("k != 0", {"under": "dpois(k, 3)"}, -math.expm1(-3)),
        ("k == 10^6", {"under": "dgeom(k, 1e-6)"}, stats.geom.pmf(10**6 + 1, 1e-6)),
        ("floor(x) == 2", {"under": "dexp(x)"}, math.exp(-2) - math.exp(-3)),
    ],
)
def test_every_jump_is_found(function, options, exact):
    assert estimate(function, draws=100, **options).exact == pytest.approx(exact, rel=1e-8)


def test_a_continuous_variable_equals_nothing():
    with pytest.raises(InputError, match="k is continuous"):
        estimate("k == 3", bounds=[(0, 10)])


def test_an_exact_value_loses_figures_where_its_parts_cancel():
    assert estimate("x", under="dnorm(x, 1e-5, 1)", draws=100).figures == 3


@pytest.mark.parametrize("power", [2, 3])
def test_the_exact_value_at_a_barely_integrable_pole_claims_no_more_figures_than_it_has(power):
    found = estimate(f"1/(x*abs(log(x))^{power})", bounds=[(0, 0.5)], draws=100)
    exact = math.log(2) ** (1 - power) / (power - 1)
    assert found.figures >= 2 * (power - 1) - 1
    assert f"{found.exact:.{found.figures}g}" == f"{exact:.{found.figures}g}"


def test_the_exact_value_of_endless_waves_claims_no_more_figures_than_it_has():
    found = estimate("cos(x)", under="dcauchy(x)", draws=100)
    assert 3 <= found.figures <= -math.log10(abs(found.exact - math.exp(-1)))


@pytest.mark.parametrize(
    ("function", "under", "bounds", "proposal"),
    [("1/(1 + x)", None, UNIT, "2 - x"), ("x > 0.6", NORMAL, None, "dt(x - 1, 3)")],
)
def test_error_bars_cover_as_they_claim(function, under, bounds, proposal):
    integral = Integral(function, under, bounds)
    helpers = integral.proposal(proposal), integral.control("x")
    runs = [run_methods(integral, *helpers, draws=1000, seed=seed) for seed in range(400)]
    for name in runs[0].methods:
        shown = [run.methods[name] for run in runs if run.methods[name].se]
        covered = [abs(each.estimate - runs[0].exact) < 1.96 * each.se for each in shown]
        assert len(shown) > 390
        assert 0.91 < np.mean(covered) < 0.985, name


def test_variance_ratios_match_their_closed_forms():
    e = math.e
    variance, mirrored, with_u = (e**2 - 1) / 2 - (e - 1) ** 2, e - (e - 1) ** 2, 1 - (e - 1) / 2
    methods = estimate("exp(x)", bounds=UNIT, control="x", draws=40_000).methods
    assert methods["direct"].variance_ratio == 1
    assert methods["antithetic"].variance_ratio == pytest.approx(variance / (variance + mirrored), rel=0.05)
    assert methods["control"].variance_ratio == pytest.approx(
        variance / (variance - 12 * with_u**2), rel=0.05
    )


@pytest.mark.parametrize("proposal", ["dnorm(x, 4.5, 1)", "(x>4.5)*exp(-x)"])
def test_only_a_tilted_proposal_sees_a_rare_event(proposal):
    found = estimate("x > 4.5", under=NORMAL, proposal=proposal)
    tilted = found.methods["importance"]
    assert found.exact == pytest.approx(stats.norm.sf(4.5))
    assert abs(tilted.estimate - found.exact) < 4 * tilted.se < 0.1 * found.exact
    assert tilted.variance_ratio > 10_000
    unseen = dict.fromkeys(("direct", "antithetic", "stratified"), "never_seen")
    assert codes(found) == {**unseen, "rejection": "no_envelope"}


def test_the_envelope_of_a_beta_distribution():
    found = estimate("x", under="x^1.7*(1 - x)^5.3", bounds=UNIT, proposal="dunif(x, 0, 1)")
    assert found.envelope == pytest.approx(stats.beta(2.7, 6.3).pdf(1.7 / 7), rel=1e-5)
    assert found.acceptance == pytest.approx(1 / 2.67, abs=0.02)


@pytest.mark.parametrize(
    ("function", "options", "name", "code"),
    [
        ("x^2", {"under": NORMAL, "proposal": "dnorm(x, 0, 0.7)"}, "importance", "infinite_variance"),
        ("x > 2", {"under": "dcauchy(x)", "proposal": NORMAL}, "importance", "infinite_variance"),
        ("x", {"under": "dt(x, 2)"}, "stratified", "infinite_variance"),
        ("1/sqrt(x)", {"bounds": UNIT}, "direct", "infinite_variance"),
        ("x", {"bounds": UNIT, "control": "1/sqrt(x)"}, "control", "infinite_variance"),
        ("x > 3.5", {"under": NORMAL}, "direct", "seldom_seen"),
        ("x + 1e5*(x > 5)", {"under": NORMAL}, "direct", "part_unseen"),
        ("x", {"under": "dbeta(x, 0.9, 2)", "proposal": "dunif(x)"}, "rejection", "no_envelope"),
        ("x", {"under": "dnorm(x, 0, 0.001)", "proposal": NORMAL}, "rejection", "few_accepted"),
        ("exp(-x^2)", {"bounds": [(0, math.inf)], "proposal": "dexp(x)"}, "direct", "infinite_range"),
    ],
)
def test_no_error_bar_that_cannot_be_trusted(function, options, name, code):
    found = estimate(function, **options)
    assert codes(found)[name] == code
    assert found.methods[name].variance_ratio is None


@pytest.mark.parametrize(
    ("function", "options", "cause"),
    [
        ("x", {"under": NORMAL, "proposal": "dexp(x)"}, "misses part of the target"),
        ("x^2", {"under": NORMAL, "proposal": "dunif(x, -5, 5)"}, "misses part of the target"),
        ("x", {"bounds": UNIT, "proposal": "abs(x - 0.5) > 0.05"}, "misses part of the target"),
        ("k", {"under": "dpois(k, 3)", "proposal": "dbinom(k, 10, 0.3)"}, "misses part of the target"),
        ("x", {"under": "dcauchy(x)"}, "mean does not exist"),
        ("log(x)", {"under": NORMAL}, "undefined"),
        ("theta", {"under": NORMAL}, "theta is not a variable here"),
        ("x", {"under": NORMAL, "proposal": "dpois(x, 3)"}, "In the proposal: x stands for a count"),
        ("x", {"under": NORMAL, "control": "x +"}, "In the control"),
        ("x", {}, "one pair of bounds"),
        ("x*y", {"bounds": UNIT}, "one pair of bounds for x and one for y"),
        ("exp(-x)", {"bounds": [(0, math.inf)]}, "infinite range"),
        ("x", {"bounds": UNIT, "draws": 10**9}, "at most"),
    ],
)
def test_refusals(function, options, cause):
    with pytest.raises(InputError, match=cause):
        estimate(function, **options)


def test_a_frame_has_a_row_for_each_method():
    table = estimate("x^2", bounds=UNIT, draws=1000).to_frame()
    assert table.index.tolist() == ["direct", "antithetic", "stratified"]
    assert table["exact"].tolist() == pytest.approx([1 / 3] * 3)


def test_a_large_offset_leaves_the_standard_error_as_it_is():
    found = estimate("x", under="dnorm(x, 1e6, 0.1)")
    assert found.methods["direct"].se == pytest.approx(0.001, rel=0.05)
