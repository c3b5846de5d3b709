import math
import re

import numpy as np
import pytest
from scipy import integrate, stats

from mcmc_core.base import InputError
from mcmc_core.formulas import target_from_formula

pytestmark = pytest.mark.filterwarnings("error")
LEVELS = np.linspace(0.005, 0.995, 40)


def assert_is(found, distribution, tolerance):
    assert distribution.cdf(found.ppf(LEVELS)) == pytest.approx(LEVELS, abs=tolerance)
    if np.isfinite(distribution.mean()):
        assert found.mean == pytest.approx(
            distribution.mean(), abs=tolerance * (distribution.ppf(0.99) - distribution.ppf(0.01))
        )
    else:
        assert found.mean is None


@pytest.mark.parametrize(
    ("formula", "distribution"),
    [
        ("(x>0)*x*exp(-x)", stats.gamma(2)),
        ("exp(-(x-500)^2)", stats.norm(500, 0.5**0.5)),
        ("exp(-x^2/1e-6)", stats.norm(0, 0.5e-6**0.5)),
        ("exp(-(x+1e6)^2/2e-6)", stats.norm(-1e6, 1e-3)),
        ("exp(-(x/1e20)^2/2)", stats.norm(0, 1e20)),
        ("exp(1000x - x^2/2)", stats.norm(1000)),
        ("exp(-1000)*e^-|x|", stats.laplace()),
        ("1/(1+x^2)", stats.cauchy()),
        ("(x>1)/x^2", stats.pareto(1)),
        ("sqrt(1-x^2)", stats.semicircular()),
        ("(0<x<1)/sqrt(x(1-x))", stats.arcsine()),
        ("(0<x<1)*x^2000*(1-x)^3000", stats.beta(2001, 3001)),
        ("exp(-log(x)^2/2)/x", stats.lognorm(1)),
        ("exp(-x)/(1+exp(-x))^2", stats.logistic()),
        ("exp(-x-exp(-x))", stats.gumbel_r()),
        ("500<x<500.001", stats.uniform(500, 0.001)),
        ("(x^2-2x+1)*(0<x<1)", stats.beta(1, 3)),
        ("1/(1e-30+x^2)", stats.cauchy(0, 1e-15)),
        ("|x^3 - 1234| < 0.01", stats.uniform(1233.99 ** (1 / 3), 1234.01 ** (1 / 3) - 1233.99 ** (1 / 3))),
    ],
)
def test_the_mass_is_found_with_no_hint(formula, distribution):
    target = target_from_formula(formula)
    assert_is(target.truth.marginals[0], distribution, 1e-6)
    assert 0.001 < distribution.cdf(target.start[0]) < 0.999


def test_distant_modes_of_different_widths_all_count():
    distribution = target_from_formula(
        "exp(-(x+300)^2) + 200exp(-1e4(x-7000)^2) + exp(-x^2)"
    ).truth.marginals[0]
    assert distribution.cdf(np.array([-100.0, 100.0])) == pytest.approx([0.25, 0.5])


@pytest.mark.parametrize(
    ("formula", "mean", "sd"),
    [
        ("(x>1)/x^2.1", 11, None),
        ("(1+x^2/2.1)^-1.55", 0, 21**0.5),
        ("exp(-log(x)^2/50)/x", math.exp(12.5), math.exp(25)),
        ("exp(-x^2) + 1e-9/(1+x^2)", None, None),
        ("sin(x)^2/x^2", None, None),
        ("log(1+2/x^2)", None, None),
        ("max(0, sin(x))/(1+x^2)", None, None),
        ("(y>0)*exp(-y*(1+x^2))", None, None),
        ("(y>0)*sqrt(y)*exp(-y*(1+x^2))", 0, None),
        ("1 - erf(|x|)", 0, 3**-0.5),
        ("exp(-x^2/2)*|cos(x/9)|^-1e-9", 0, 1),
        ("1 - tanh(x)^2", 0, math.pi / 12**0.5),
        ("max(0, 1 - |x|/1e9)/(1+x^2)", 0, (1e9 / math.pi) ** 0.5),
        ("(x>2)/(x^2*log(x))", None, None),
        ("exp(-x^2) + 1000exp(-1e6(x*x - 200x + 10000))", 50, 2500.25**0.5),
        ("exp(-x^2) + (|x^2-2500| < 50)", 0, ((0.886227 + 5000.083) / (1.772454 + 2.000100)) ** 0.5),
        ("sin(pi*x)^2*exp(-x^2/800)", 0, 20),
        ("(1+cos(2pi*x))*exp(-(x-1000)^2/200)", 1000, 10),
        ("(sin(pi*x)>0)*exp(-x^2/800)", 0, 20),
        ("sin(pi*x)^2*exp(-x^2/50-y^2)", 0, 5),
        ("sin(pi*y)^2*exp(-(x-y)^2/2-y^2/50)", 0, 26**0.5),
        ("exp(-x^2-y^2)/sqrt(x^2+y^2)", 0, 0.5),
    ],
)
def test_faint_tails_hidden_peaks_and_waves_all_count(formula, mean, sd):
    distribution = target_from_formula(formula).truth.marginals[0]
    assert distribution.mean == (mean if mean is None else pytest.approx(mean, rel=1e-4, abs=1e-4))
    assert distribution.sd == (sd and pytest.approx(sd, rel=1e-3))


@pytest.mark.parametrize(
    ("formula", "mean", "reason"),
    [
        ("exp(-y^2/2-(x-1/y)^2)", None, "mean or sd is given for x.*ridge"),
        ("exp(-(a-|b|^-0.5)^2-b^2/2)", math.gamma(0.25) / (2**0.25 * math.pi**0.5), "exact sd.* a.*ridge"),
        ("(x>1)*(1/x - 1/(x+1))", None, "lost to rounding"),
        ("1 - exp(-1/x^2)", None, "lost to rounding"),
        ("exp(-x^2) + 1e-9(1 - exp(-1/x^2))", None, "lost to rounding"),
        ("(1 - exp(-1/x^2))*exp(-y^2)", None, "lost to rounding"),
        ("1 - exp(-1/|x|^3)", 0, "No exact sd"),
    ],
)
def test_a_moment_that_cannot_be_computed_is_left_out_with_the_reason(formula, mean, reason):
    truth = target_from_formula(formula).truth
    assert truth.marginals[0].mean == (mean and pytest.approx(mean, rel=1e-3))
    assert truth.marginals[0].sd is truth.covariance is None
    assert re.search(reason, *truth.doubts)


def test_the_median_of_a_symmetric_distribution_is_a_plain_zero():
    assert target_from_formula("1/(1+x^2)").truth.marginals[0].ppf(np.array([0.5])) == 0


def test_a_double_well_agrees_with_scipy():
    area, second = (integrate.quad(lambda x, k=k: x**k * math.exp(3 * x**2 - x**4), -6, 6)[0] for k in (0, 2))
    assert target_from_formula("exp(-x^4 + 3*x^2)").truth.covariance[0, 0] == pytest.approx(second / area)


def test_a_condition_switches_off_what_is_undefined():
    distribution = target_from_formula("(x>0)*sqrt(x)*exp(-x) + (x<0)*exp(x)").truth.marginals[0]
    assert distribution.cdf(np.array(0.0)) == pytest.approx(1 / (1 + math.gamma(1.5)))


@pytest.mark.parametrize(
    ("formula", "x_distribution", "y_distribution", "covariance"),
    [
        ("exp(-(x-500)^2/2 - (y+300)^2/2e-6)", stats.norm(500), stats.norm(-300, 1e-3), 0),
        ("exp(-(x^2 - 1.998x*y + y^2)/(2*(1-0.999^2)))", stats.norm(), stats.norm(), 0.999),
        ("x^2 + y^2 < 1", stats.semicircular(), stats.semicircular(), 0),
        ("0<x<y<1", stats.beta(1, 2), stats.beta(2, 1), 1 / 36),
        ("(1 + x^2 + y^2)^-1.5", stats.cauchy(), stats.cauchy(), None),
    ],
)
def test_the_mass_is_found_in_the_plane(formula, x_distribution, y_distribution, covariance):
    truth = target_from_formula(formula).truth
    assert_is(truth.marginals[0], x_distribution, 1e-4)
    assert_is(truth.marginals[1], y_distribution, 1e-4)
    if covariance is None:
        assert truth.covariance is None
    else:
        assert truth.covariance[0, 1] == pytest.approx(covariance, abs=1e-5)


def test_distant_modes_in_the_plane_all_count():
    truth = target_from_formula("exp(-x^2-y^2) + 300exp(-100((x+40)^2 + (y-900)^2))").truth
    assert [distribution.mean for distribution in truth.marginals] == pytest.approx([-30, 675], rel=1e-5)


def test_the_log_density_and_gradient_do_not_underflow_far_away():
    target, far = target_from_formula("exp(-x^2) + exp(-(x-4)^2)"), np.array([[-1000.0]])
    assert target.log_density(far) == pytest.approx(-1e6)
    assert target.gradient(far) == pytest.approx(2000)


def test_the_edge_of_the_support_becomes_a_bound():
    assert target_from_formula("(x>0)*x*exp(-x)").bounds == ((0, math.inf),)
    assert target_from_formula("(|x-3|>1)*exp(-x^2)").bounds == ((-math.inf, math.inf),)


def test_bounds_cut_the_density_off():
    target = target_from_formula("x*exp(-x)", bounds=[(0, math.inf)])
    assert_is(target.truth.marginals[0], stats.gamma(2), 1e-6)
    assert target.log_density(np.array([[-1.0]])) == -np.inf


def test_a_start_shows_the_search_where_to_look():
    speck = "(|sin(x/1000) - 0.5| < 1e-7)*(0<x<1000)"
    with pytest.raises(InputError, match="zero everywhere"):
        target_from_formula(speck)
    found = target_from_formula(speck, start=[1000 * math.pi / 6]).truth.marginals[0]
    assert found.mean == pytest.approx(1000 * math.pi / 6)


@pytest.mark.parametrize(
    ("formula", "options", "reason"),
    [
        ("x*exp(-x)", {}, "negative at x = -1,"),
        ("-x^2/2", {}, "not its log"),
        ("(5-x)*exp(-x^2)", {}, "negative"),
        ("x*y*exp(-x^2-y^2)", {}, "negative"),
        ("0*x", {}, "zero everywhere"),
        ("sqrt(-1-x^2)", {}, "zero everywhere"),
        ("exp(x^2)", {}, "not integrable"),
        ("exp(-x)", {}, "x → −∞"),
        ("1/(1+|x|)", {}, "not integrable"),
        ("2 + sin(x)", {}, "not integrable"),
        ("exp(exp(x))", {}, "not integrable"),
        ("exp(-x^2)/|x|", {}, "not integrable near x = 0,"),
        ("exp(-x^2)/|x-1.3|", {}, "not integrable near x = 1.3,"),
        ("exp(-x^2)/(x-8)^2", {}, "not integrable near x = 8,"),
        ("exp(-x^2)/|x^2-50|", {}, "not integrable near x = -?7.07107,"),
        ("exp(-x^2-y^2)/(x-8)^2", {}, "not integrable near x = 8,"),
        ("exp(-x^2-y^2)/(x^2+y^2)", {}, "not integrable near x = 0,"),
        ("(x>0)*log(1+1/x)", {}, "not integrable"),
        ("(x>0)/(1 + log(1+exp(x))^2)", {}, "lost to rounding"),
        ("exp(-x^2)", {"bounds": [(1e35, math.inf)]}, "Keep each bound within"),
        ("sqrt(x^2+1) - |x|", {}, "not integrable|lost to rounding"),
        ("exp(x^2/2)*(1-erf(|x|/sqrt(2)))/(1+|x|)", {}, "lost to rounding"),
        ("exp((t-900)^2)*(1-erf(|t-900|))/(1+|t-900|)", {}, "lost to rounding near t"),
        ("exp(-x^2)/cos(x/4)^2", {}, "not integrable near x = -?6.28319,"),
        ("exp(-x^2)/(1+cos(x/4))", {}, "not integrable near x = -?12.5664,"),
        ("exp(-x^2)*tan(x/4000)^2", {}, "not integrable near x = -?6283.19,"),
        ("exp(-x^2-y^2)*|cos(y/4)|^-1", {}, "not integrable near y = -?6.28319,"),
        ("exp(-(x-μ)^2)", {}, "two variables, x and mu: if one is a constant"),
        ("exp(-x^2) + 1e-40", {}, "not integrable"),
        ("exp(-x^2) + 1e-6/(1+|x|)", {}, "not integrable"),
        ("exp(-(x-y)^2)", {}, "not integrable"),
        ("exp(-x^2) + exp(-y^2)", {}, "not integrable"),
        ("1/(1+x^2+y^2)", {}, "not integrable"),
        ("5", {}, "no variable"),
        ("(x>0)*exp(-x)", {"start": [-1]}, "at the start, x = -1"),
        ("exp(-x^2)", {"start": [0, 0]}, "start has 2"),
        ("exp(-x^2)", {"bounds": [(2, 1)]}, "below its upper"),
    ],
)
def test_what_is_not_a_density_is_refused_with_the_reason(formula, options, reason):
    with pytest.raises(InputError, match=reason):
        target_from_formula(formula, **options)
