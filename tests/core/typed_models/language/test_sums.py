"""Summing out discrete unknowns, against a sum over every joint value that is written with scipy."""

from itertools import product

import numpy as np
import pytest
from scipy.special import expit, logsumexp
from scipy.stats import bernoulli, binom, norm, poisson

from mcmc_core.typed_models.discrete import chances_of, completed, pointwise
from mcmc_core.typed_models.language import AsWritten, Posterior, read_model
from tests.core.typed_models.language.test_densities import assert_gradient

Y, T, G = np.array([0.0, 3, 0, 1, 0]), np.arange(1, 6), np.array([1, 0, 1, 0, 2])
DATA = {"y": Y, "t": T, "g": G, "x": [1, None, 0, None, 1], "w": [None, None, 1, 0, 1]}
A, B, BINARY = 0.4, -0.7, (0, 1)

# The text; the values of each discrete element, as AsWritten orders them; and from a list of such values, the
# log density of y in each row, and that of all other lines.
CASES = {
    "change point": (
        "y ~ poisson(exp(ifelse(t <= k, a, b))); k ~ discrete_uniform(1, 5)",
        [range(1, 6)],
        lambda d: (poisson.logpmf(Y, np.exp(np.where(d[0] >= T, A, B))), -np.log(5)),
    ),
    "two change points": (
        "y ~ normal(a*(t > j) + b*(t > k), 1); j ~ discrete_uniform(1, 3); k ~ discrete_uniform(j + 1, 4)",
        [range(1, 4), range(2, 5)],
        lambda d: (norm.logpdf(Y, A * (d[0] < T) + B * (d[1] < T)), np.log((d[1] > d[0]) / (4 - d[0]) / 3)),
    ),
    "constraint and term": (
        "y ~ normal(a*j + b*k, 1); j ~ binomial(2, 0.3); k ~ binomial(3, 0.5); j < k; target += -k*a^2",
        [range(3), range(4)],
        lambda d: (
            norm.logpdf(Y, A * d[0] + B * d[1]),
            binom.logpmf(d, [2, 3], [0.3, 0.5]).sum() + np.log(float(d[0] < d[1])) - d[1] * A**2,
        ),
    ),
    "zero inflation": (
        "y ~ poisson(z[row]*exp(a*t)); z[row] ~ bernoulli(inv_logit(b))",
        [BINARY] * 5,
        lambda d: (poisson.logpmf(Y, d * np.exp(A * T)), bernoulli.logpmf(d, expit(B)).sum()),
    ),
    "a count in each group": (
        "y ~ binomial(n[g], inv_logit(a)); n[g] ~ binomial(4, inv_logit(b))",
        [range(5)] * 3,
        lambda d: (binom.logpmf(Y, d[G], expit(A)), binom.logpmf(d, 4, expit(B)).sum()),
    ),
    "rows in groups under a switch": (
        """y ~ poisson(level[g]*z[t] + on*0.1); level[g] = u[g]*exp(a); on ~ bernoulli(0.3)
        u[g] ~ categorical(1, exp(b)); z[t] ~ bernoulli(u[g]/3)""",
        [BINARY, *[(1, 2)] * 3, *[BINARY] * 5],
        lambda d: (
            poisson.logpmf(Y, d[1:4][G] * np.exp(A) * d[4:] + 0.1 * d[0]),
            bernoulli.logpmf([*d[:1], *(d[1:4] - 1), *d[4:]], [0.3, *[expit(B)] * 3, *d[1:4][G] / 3]).sum(),
        ),
    ),
    "gaps in two predictors": (
        "y ~ normal(a*x + b*w, 1); x ~ bernoulli(0.3); w ~ bernoulli(0.6)",
        [BINARY] * 4,
        lambda d: (
            norm.logpdf(
                Y, A * (x := np.array([1, d[0], 0, d[1], 1])) + B * (w := np.array([*d[2:], 1, 0, 1]))
            ),
            bernoulli.logpmf([x, w], [[0.3], [0.6]]).sum(),
        ),
    ),
    "a prior that a switch widens": (
        "y ~ normal(c, 1); c = a + b; s ~ bernoulli(0.2); 0.5 ~ normal(a, 1 + 3*s)",
        [BINARY],
        lambda d: (norm.logpdf(Y, A + B), bernoulli.logpmf(d[0], 0.2) + norm.logpdf(0.5, A, 1 + 3 * d[0])),
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_sums_chances_draws_and_left_out_rows_match_enumeration(case):
    text, ranges, parts = CASES[case]
    model = read_model(f"{text}\na ~ flat(); b ~ flat()", DATA)
    every = np.array(list(product(*ranges)), dtype=float)
    with np.errstate(all="ignore"):
        rows, others = map(np.array, zip(*map(parts, every), strict=True))
        joint, point = rows.sum(axis=1) + others, np.array([[A, B]])
        given = AsWritten(model).log_density(np.hstack([point.repeat(len(every), axis=0), every]))
        assert given == pytest.approx(joint)
        posterior = Posterior(model)
        height, slopes = posterior.value_and_gradient(point)
        assert height[0] == pytest.approx(logsumexp(joint))
        assert_gradient(posterior.log_density, slopes, point)

    values, exact = {"a": point[:, :1], "b": point[:, 1:]}, np.exp(joint - logsumexp(joint))
    line = next(line for line in model.observations if line.name == "y")
    without = [logsumexp(np.delete(rows, i, axis=1).sum(axis=1) + others) for i in range(5)]
    assert pointwise(model, line, values)[0] == pytest.approx(logsumexp(joint) - without)

    unknowns, chances = [v.name for v in model.drawn if v.family], chances_of(model, values, 1)
    means = np.concatenate([chances[name].chances @ chances[name].values for name in unknowns])
    assert means == pytest.approx(exact @ every)

    n = 20_000
    drawn = completed(
        model, {name: x.repeat(n, axis=0) for name, x in values.items()}, np.random.default_rng(0), n
    )
    found = (np.hstack([drawn[name] for name in unknowns]) @ 7.0 ** np.arange(len(ranges)))[:, None]
    counts = (found == every @ 7.0 ** np.arange(len(ranges))).sum(axis=0)
    assert not counts[exact == 0].any()
    assert np.all(np.abs(counts - n * exact) <= 4.5 * np.sqrt(n * exact) + 2)


def test_a_parameter_whose_prior_holds_a_switch_has_the_mixture_for_its_prior():
    model = read_model("2 ~ normal(b, 1); b ~ normal(0, ifelse(on, 5, 0.1)); on ~ bernoulli(0.3)")
    mixture = 0.3 * norm.pdf(0.2, 0, 5) + 0.7 * norm.pdf(0.2, 0, 0.1)
    assert Posterior(model).log_density(np.array([[0.2]]))[0] == pytest.approx(
        np.log(mixture * norm.pdf(1.8))
    )


def test_many_groups_of_unequal_size_are_summed_apart():
    rng = np.random.default_rng(0)
    g, x, y = rng.integers(80, size=400), rng.normal(size=400), rng.normal(size=400)
    text = "y ~ normal(a*x*z[g], 1); z[g] ~ bernoulli(0.5); a ~ flat()"
    posterior, point = Posterior(read_model(text, {"y": y, "x": x, "g": g})), np.array([[A]])
    each = [np.bincount(g, norm.logpdf(y, A * x * z)) for z in BINARY]
    height, slopes = posterior.value_and_gradient(point)
    assert height[0] == pytest.approx((np.logaddexp(*each) - np.log(2)).sum())
    assert_gradient(posterior.log_density, slopes, point)
