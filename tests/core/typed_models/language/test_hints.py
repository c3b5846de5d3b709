"""A hint never leads to another model: it is a translation that is right, or there is none."""

import re

import numpy as np
import pytest
from scipy import stats

from mcmc_core import InputError
from mcmc_core.formulas import variables
from mcmc_core.typed_models.language import AsWritten, read_model

DISTRIBUTIONS = """
dbern dbin dcat dnegbin dpois dhyper dbetabin dbeta dchisqr ddexp dexp df dgamma dgen.gamma dlogis dlnorm
dnchisqr dnorm dnt dpar dt dunif dweib ddirch dmnorm dmt dmulti dwish dgev dgpar dloglik dinterval
dbinom dcauchy dchisq dgeom dnbinom dweibull dtnorm dsnorm dlgamma dggamma dinvchisq dinvgauss dztpois
rnorm pnorm qnorm rgamma pgamma qbeta rbeta rweibull rcauchy
neg_binomial neg_binomial_2_log beta_neg_binomial ordered_probit multinomial
hypergeometric discrete_range poisson_log poisson_binomial bernoulli_logit binomial_logit std_normal
exp_mod_normal skew_normal double_exponential skew_double_exponential gumbel chi_square inv_chi_square
scaled_inv_chi_square frechet rayleigh loglogistic pareto pareto_type_2 beta_proportion von_mises
multi_normal multi_student_t dirichlet normal_id_glm
AsymmetricLaplace ChiSquared ExGaussian InverseGamma Kumaraswamy LogitNormal Moyal PolyaGamma Rice
SkewStudentT Triangular TruncatedNormal Wald DiscreteWeibull Geometric NegativeBinomial
ZeroInflatedPoisson HurdleGamma MvNormal ZeroSumNormal
"""
FUNCTIONS = """
ilogit icloglog cloglog probit loggam logfact lgamma digamma lbeta log1m log1p_exp log_inv_logit inv_Phi
Phi_approx inv_cloglog inv_sqrt inv square cbrt exp2 erfc asinh acosh atanh atan2 cot coth acot sinpi sinc
plogis qlogis pmin pmax mad median var sum step round trunc softmax logsumexp invprobit
"""


def refusal(read, text):
    with pytest.raises(InputError) as error:
        read(text)
    return str(error.value)


def test_no_name_from_another_system_is_taken_for_a_slip():
    said = [refusal(read_model, f"a ~ {name}(1, 2)") for name in DISTRIBUTIONS.split()]
    said += [refusal(read_model, f"a ~ flat(); b = {name}(a)") for name in FUNCTIONS.split()]
    said += [refusal(variables, f"{name}(x)") for name in FUNCTIONS.split()]
    others = "dweib dbin ddexp dnegbin dmnorm dtnorm dsnorm dlgamma dggamma dpar dnt dmt dinvchisq rnorm"
    said += [refusal(variables, f"{name}(x, 1, 2)") for name in others.split()]
    assert [message for message in said if "Did you mean" in message] == []


@pytest.mark.parametrize(
    ("name", "arguments", "log_density"),
    [
        ("dweib", {"v": 1.5, "lambda": 0.4}, np.log(1.5 * 0.4 * 3**0.5) - 0.4 * 3**1.5),
        ("dlogis", {"mu": 1, "tau": 4}, np.log(4) + 8 - 2 * np.log1p(np.exp(8))),
        ("ddexp", {"mu": 1, "tau": 4}, np.log(4 / 2) - 8),
        ("dt", {"mu": 1, "tau": 4, "k": 5}, stats.t(5, 1, 0.5).logpdf(3)),
        ("double_exponential", {"mu": 1, "sigma": 4}, -np.log(8) - 0.5),
        ("neg_binomial", {"alpha": 2.5, "beta": 4}, stats.nbinom(2.5, 4 / 5).logpmf(3)),
        ("dnbinom", {"size": 2.5, "prob": 0.3}, stats.nbinom(2.5, 0.3).logpmf(3)),
        ("dnegbin", {"p": 0.3, "r": 2.5}, stats.nbinom(2.5, 0.3).logpmf(3)),
        ("dgeom", {"prob": 0.3}, np.log(0.3 * 0.7**3)),
        ("chi_square", {"df": 5}, stats.chi2(5).logpdf(3)),
    ],
)
def test_a_translation_has_the_density_of_the_original(name, arguments, log_density):
    advised = re.search(r"write (.*?\))\.", refusal(read_model, f"a ~ {name}(1, 2)"))[1]
    model = read_model("\n".join([f"3 ~ {advised}", *(f"{key} ~ half_flat()" for key in arguments)]))
    point = np.array([list(arguments.values())], dtype=float)
    assert AsWritten(model).log_likelihood(point)[0] == pytest.approx(log_density)


@pytest.mark.parametrize(
    ("slip", "meant"), [("nromal", "normal"), ("poison", "poisson"), ("bernouli", "bernoulli")]
)
def test_a_slip_is_corrected(slip, meant):
    assert f"Did you mean {meant}(" in refusal(read_model, f"a ~ {slip}(1)")
