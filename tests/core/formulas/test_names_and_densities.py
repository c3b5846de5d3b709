import re

import numpy as np
import pytest
from scipy import stats

from mcmc_core.base import InputError
from mcmc_core.formulas import target_from_formula, typeset, variables
from mcmc_core.formulas.compiled import Compiled
from mcmc_core.formulas.parser import parse

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    ("formula", "names"),
    [
        ("exp(-y^2 - X^2)", "x y"),
        ("exp(-y^2)", "y"),
        ("p(1-p)", "p"),
        ("exp(-(μ-1)^2/σ^2)*mu*sigma", "mu sigma"),
        ("θ₁*theta2", "theta1 theta2"),
        ("x1*x2", "x1 x2"),
        ("b1*b0", "b1 b0"),
        ("mu_a*mu_b", "mu_a mu_b"),
        ("beta*theta", "beta theta"),
        ("mu*sigma2", "mu sigma2"),
        ("N*log_sigma", "N log_sigma"),
        ("dt(2, df=df)*dexp(gamma)", "df gamma"),
        ("dpois(3, lambda=lambda)", "lambda"),
        ("offset*number", "offset number"),
    ],
)
def test_variables_may_have_any_name(formula, names):
    assert variables(formula) == tuple(names.split())
    assert typeset(formula)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("dbinom(7, 10, theta) * dbeta(thta, 2, 2)", "»thta«, 2, 2)  Did you mean theta?"),
        ("dbinom(7, 10, tehta) * dbeta(theta, 2, 2)", "»tehta«"),
        ("dnorm(mu) * dnorm(6, Mu)", "Did you mean mu?"),
        ("dnorm(mu) * dnorm(6, m)", "Did you mean mu?"),
        ("dnorm(slope) * dnorm(6, sloep)", "Did you mean slope?"),
        ("dnorm(mu) * dnorm(1, mu, sigma) * dexp(sgima)", "»sgima«"),
        ("exp(-mu2/2) * dnorm(3, mu)", "Did you mean mu^2?"),
        ("exp(-t^2) * cost^2", "Did you mean cos(t)?"),
        ("exp(-a^2 - b^2 + ab)", "Did you mean a*b?"),
        ("exp(-x^2) dx", "Did you mean x?"),
        ("dnrom(x)", "Did you mean dnorm?"),
        ("beta(2, 3)*x", "Did you mean dbeta?"),
        ("np.exp(x)", "without dots"),
        ("dnorm(y, mu, sigma)", "Too many variables"),
        ("dunif(x, 0, Inf)", "finite numbers"),
        ("dnorm(x, sigma=2)", "no argument called sigma. Write dnorm(x, mean, sd)."),
        ("dgamma(x, 2, rate=1, scale=1)", "rate is given twice"),
        ("dgamma(x)", "shape is missing"),
        ("dnorm(x, 0, 1,5)", "too many"),
        ("dnorm(x, 0, -1)", "sd must be above 0, not -1"),
        ("dbinom(7, 10, pi)", "prob must be from 0 to 1"),
        ("dbinom(theta/2, 10, 0.7)", "first argument is a count"),
        ("dpois(2.5, mu)", "first argument is a count"),
        ("dnorm(x, log=1)", "log=TRUE"),
        ("exp(x=2)", "named arguments"),
    ],
)
def test_a_slip_is_caught(formula, message):
    with pytest.raises(InputError, match=re.escape(message)):
        variables(formula)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("dnorm(x, y, 2)", lambda x, y: stats.norm(y, 2).logpdf(x)),
        ("dnorm(sd=y, 1, x)", lambda x, y: stats.norm(x, y).logpdf(1)),
        (
            "exp(dnorm(x, log=TRUE) + dnorm(60, y, log = T))",
            lambda x, y: stats.norm.logpdf([x, 60 - y]).sum(0),
        ),
        ("dlnorm(x, 1, y)", lambda x, y: stats.lognorm(y, scale=np.e).logpdf(x)),
        ("dt(x, y)", lambda x, y: stats.t(y).logpdf(x)),
        ("dcauchy(x, 1, y)", lambda x, y: stats.cauchy(1, y).logpdf(x)),
        ("dlogis(x, scale=y)", lambda x, y: stats.logistic(0, y).logpdf(x)),
        ("dexp(x, y)", lambda x, y: stats.expon(0, 1 / y).logpdf(x)),
        ("dgamma(x, y, 3)", lambda x, y: stats.gamma(y, scale=1 / 3).logpdf(x)),
        ("dgamma(x, 3, scale=y)", lambda x, y: stats.gamma(3, scale=y).logpdf(x)),
        ("dchisq(x, y)", lambda x, y: stats.chi2(y).logpdf(x)),
        ("dweibull(x, y, 2)", lambda x, y: stats.weibull_min(y, scale=2).logpdf(x)),
        ("df(x, 3, y)", lambda x, y: stats.f(3, y).logpdf(x)),
        ("dbeta(x, y, 2.5)", lambda x, y: stats.beta(y, 2.5).logpdf(x)),
        ("dunif(x, 0.1, y)", lambda x, y: stats.uniform(0.1, y - 0.1).logpdf(x)),
        (
            "dbinom(7, 10, x)*dpois(4, y)",
            lambda x, y: stats.binom(10, x).logpmf(7) + stats.poisson(y).logpmf(4),
        ),
        ("dbinom(0, 3, x)*dgeom(2, y)", lambda x, y: stats.binom(3, x).logpmf(0) + stats.geom(y).logpmf(3)),
        ("dnbinom(4, y, x)", lambda x, y: stats.nbinom(y, x).logpmf(4)),
        ("dnbinom(4, y, mu=x^2)", lambda x, y: stats.nbinom(y, y / (y + x**2)).logpmf(4)),
    ],
)
def test_named_densities_and_their_gradients_agree_with_scipy(formula, expected):
    density = Compiled(parse(formula), ("x", "y"))
    points = np.array([(x, y) for x in (-0.7, 0.3, 0.8, 2.2) for y in (-1.1, 0.6, 3.4)])
    with np.errstate(all="ignore"):
        logs = expected(*points.T)
    inside = np.isfinite(logs)
    assert density.log(points) == pytest.approx(np.where(inside, logs, -np.inf))
    points = points[inside]
    slopes = [(expected(*(points + h).T) - expected(*(points - h).T)) / 2e-6 for h in 1e-6 * np.eye(2)]
    assert density.gradient(points) == pytest.approx(np.transpose(slopes), abs=1e-5)


@pytest.mark.parametrize(
    ("formula", "name", "posterior"),
    [
        ("dnorm(mu, 0, 1) * dnorm(6.25, mu, 0.75)", "mu", stats.norm(4, 0.6)),
        ("dbinom(7, 10, theta) * dbeta(theta, 2, 2)", "theta", stats.beta(9, 5)),
        ("dgamma(λ, 2, scale=3) * dpois(4000, λ)", "lambda", stats.gamma(4002, scale=0.75)),
        ("dnorm(1, m, s) * dnorm(3, m, s) * dnorm(2, m, s) / s^3", "m", stats.t(4, 2, 6**-0.5)),
    ],
)
def test_textbook_posteriors(formula, name, posterior):
    target = target_from_formula(formula)
    found = target.truth.marginals[0]
    assert target.names[0] == name
    assert (found.mean, found.sd) == pytest.approx((posterior.mean(), posterior.std()), rel=1e-4)


@pytest.mark.parametrize(
    ("formula", "advice"),
    [
        ("dbinom(3, 5, plogis(a))", "inv_logit(x)"),
        ("dnorm(a) * pnorm(a)", "Phi(x)"),
        ("dexp(a) * pgamma(a, 2)", "CDFs and quantile functions are not built in"),
        ("a * (1-a) / beta(2, 2)", "gamma(a)*gamma(b)/gamma(a+b)"),
    ],
)
def test_another_function_of_rs_is_not_taken_for_a_mistyped_density(formula, advice):
    with pytest.raises(InputError) as refusal:
        typeset(formula)
    assert advice in str(refusal.value)
