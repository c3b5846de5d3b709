"""A label of 0 makes a mean or a chance exactly 0. A count of 0 is then certain, however that is written."""

import numpy as np
import pytest
from scipy import stats

from mcmc_core.typed_models.language import Posterior, read_model

Y, X = np.array([0, 0, 1, 0, 1, 1]), np.array([0.2, 0.9, 0.5, 0.4, 0.7, 0.3])
FAMILIES = {
    "poisson({})": stats.poisson.pmf,
    "bernoulli({})": stats.bernoulli.pmf,
    "binomial(3, {})": lambda y, p: stats.binom.pmf(y, 3, p),
    "neg_binomial_2({}, 2)": lambda y, mean: stats.nbinom.pmf(y, 2, 2 / (2 + mean)),
    "beta_binomial(3, {} + 1e-12, 2)": lambda y, a: stats.betabinom.pmf(y, 3, a + 1e-12, 2),
}
FORMS = {
    "z[row]*p*x": lambda p: p * X,
    "x*(p*z[row])": lambda p: p * X,
    "z[row]*p*p": lambda p: p * p,
    "z[row]*p/2*x": lambda p: p * X / 2,
    "z[row]*exp(-p*x)*p": lambda p: p * np.exp(-p * X),
    "ifelse(z[row], p, 0)*x": lambda p: p * X,
    "(z[row]*p*x)^2": lambda p: (p * X) ** 2,
    "exp(log(z[row]) - p*x)": lambda p: np.exp(-p * X),
    "inv_logit(log(z[row]) + p*x)": lambda p: stats.logistic.cdf(p * X),
    "sqrt(z[row]*p)": np.sqrt,
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("family", FAMILIES)
def test_the_compiled_density_keeps_the_rows_whose_label_is_zero(family, form):
    text = f"y ~ {family.format(form)}; z[row] ~ bernoulli(0.6); p ~ beta(1, 1)"
    posterior = Posterior(read_model(text, {"y": Y, "x": X}))

    def exact(u):
        p = stats.logistic.cdf(u)
        return np.log(0.6 * FAMILIES[family](Y, FORMS[form](p)) + 0.4 * (Y == 0)).sum() + np.log(p * (1 - p))

    with np.errstate(all="ignore"):
        density, slope = posterior.value_and_gradient(np.array([[0.4]]))
    assert density[0] == pytest.approx(exact(0.4))
    assert slope[0, 0] == pytest.approx((exact(0.4001) - exact(0.3999)) / 0.0002, abs=1e-6)
