"""How to write here a distribution of BUGS, JAGS, R, Stan or PyMC. Many take other arguments there."""

_PRECISION = "BUGS and JAGS give it a precision, 1/sd², and R a standard deviation, so it is not guessed at."

# Names are in lower case, without underscores or dots.
_TRANSLATIONS = {
    "dnorm": f"{_PRECISION} Write normal(mean, sd), with sd = 1/sqrt(precision) if it comes from BUGS.",
    "dlnorm": f"{_PRECISION} Write lognormal(log_mean, log_sd), with log_sd = 1/sqrt(precision) for BUGS.",
    "dt": "For dt(mu, tau, k) of BUGS, write student_t(k, mu, 1/sqrt(tau)).",
    "n": "N takes a variance in some books and a standard deviation in others. Write normal(mean, sd).",
    "stdnormal": "Write normal(0, 1).",
    "t": "Write student_t(df, location, scale).",
    "dcauchy": "Write cauchy(location, scale).",
    "dlogis": "For dlogis(mu, tau) of BUGS, write logistic(mu, 1/tau). For R's, logistic(location, scale).",
    "ddexp": "For ddexp(mu, tau) of BUGS, write laplace(mu, 1/tau).",
    "doubleexponential": "For Stan's double_exponential(mu, sigma), write laplace(mu, sigma).",
    "dflat": "Write flat().",
    "dexp exp": "Write exponential(rate).",
    "dgamma": "Write gamma(shape, rate). For a scale, the rate is 1/scale.",
    "inversegamma": "Write inv_gamma(shape, scale).",
    "dchisq dchisqr chisquare chisquared": "With df degrees of freedom, write gamma(df/2, 0.5).",
    "dweib": "For dweib(v, lambda) of BUGS, write weibull(v, lambda^(-1/v)).",
    "dweibull": "For R's dweibull(shape, scale), write weibull(shape, scale).",
    "dunif u": "Write uniform(low, high).",
    "dbeta": "Write beta(a, b).",
    "betaproportion": "For Stan's beta_proportion(mu, kappa), write beta(mu*kappa, (1 - mu)*kappa).",
    "dbern": "Write bernoulli(p).",
    "dbin dbinom bin": "Write binomial(n, p), with the number of trials first.",
    "dbetabin": "Write beta_binomial(n, a, b), with the number of trials first.",
    "dpois": "Write poisson(mean).",
    "negbinomial": "For Stan's neg_binomial(alpha, beta), write neg_binomial_2(alpha/beta, alpha).",
    "negativebinomial": "For PyMC's NegativeBinomial(mu, alpha), write neg_binomial_2(mu, alpha).",
    "dnbinom": "For R's dnbinom(size, prob), write neg_binomial_2(size*(1 - prob)/prob, size).",
    "dnegbin": "For dnegbin(p, r) of BUGS, write neg_binomial_2(r*(1 - p)/p, r).",
    "dgeom": "For R's dgeom(prob), write neg_binomial_2((1 - prob)/prob, 1).",
    "bernoullilogit": "Write y ~ bernoulli(p), and on another line logit(p) = ...",
    "binomiallogit": "Write y ~ binomial(n, p), and on another line logit(p) = ...",
    "poissonlog": "Write y ~ poisson(mu), and on another line log(mu) = ...",
    "negbinomial2log": "Write y ~ neg_binomial_2(mu, phi), and on another line log(mu) = ...",
}
TRANSLATIONS = {name: advice for names, advice in _TRANSLATIONS.items() for name in names.split()}
