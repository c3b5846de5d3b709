"""Independent draws from closed forms, so that what is right is known without any sampler."""

import numpy as np
import pytest
from scipy import stats

from mcmc_core import Target, summarise, target_from_formula
from mcmc_core.diagnostics.summary import as_trace
from mcmc_core.draw_checking import Reference, compare
from mcmc_core.draw_checking.models import reference_for_model

pytestmark = pytest.mark.filterwarnings("error")
SHAPE = (4, 2000)


def without_reference(log_density, *columns, **options):
    target = Target(lambda points: log_density(*points.T), names=["a", "b"], **options)
    return compare(as_trace(np.dstack(columns), target.names), Reference((), (), None, target=target))


def marked(reference, **columns):
    return compare(as_trace(np.dstack(list(columns.values())), list(columns)), reference)


# The distribution of a, and of b given a. On each, Stein's identity with derivatives fails or is unstable.
AWKWARD = {
    "a support that moves": (stats.gamma(2), lambda a: stats.uniform(0, a)),
    "a kink": (stats.laplace(), lambda a: stats.laplace(a)),
    "a step": (stats.norm(), lambda a: stats.norm(3.0 * (a > 0))),
    "a pole": (stats.gamma(0.3), lambda a: stats.expon(0, 1 + a)),
    "a funnel": (stats.norm(0, 3), lambda a: stats.norm(0, np.exp(a / 2))),
    "no mean": (stats.cauchy(), lambda a: stats.cauchy(a)),
    "a thin ridge": (stats.norm(), lambda a: stats.norm(a, 0.01)),
}


@pytest.mark.parametrize(("first", "given"), AWKWARD.values(), ids=AWKWARD)
def test_awkward_targets_raise_no_alarm_however_rounded_and_still_show_a_wrong_conditional(first, given):
    def log_density(a, b):
        return np.nan_to_num(first.logpdf(a) + given(a).logpdf(b), nan=-np.inf, neginf=-np.inf)

    rng = np.random.default_rng(0)
    a = first.rvs(SHAPE, random_state=rng)
    b = given(a).rvs(random_state=rng)
    assert without_reference(log_density, a, b).verdict == "agrees"
    for decimals in (3, 2, 1):
        assert without_reference(log_density, a.round(decimals), b.round(decimals)).verdict != "disagrees"
    narrow = given(a).ppf(stats.beta(2, 2).rvs(SHAPE, random_state=rng))
    assert without_reference(log_density, a, narrow).verdict == "disagrees"


@pytest.mark.parametrize("chance", [0.4, 1e-3, 1e-5])
def test_a_label_may_be_too_rare_to_be_seen(chance):
    def log_density(a, b):
        return stats.bernoulli(chance).logpmf(a) + stats.norm(a).logpdf(b)

    rng = np.random.default_rng(0)
    a, too_often = (1.0 * (rng.random(SHAPE) < p) for p in (chance, chance + 0.05))
    assert without_reference(log_density, a, rng.normal(a), whole=[True, False]).verdict == "agrees"
    wrong = without_reference(log_density, too_often, rng.normal(too_often), whole=[True, False])
    assert (wrong.verdict, wrong.suspects) == ("disagrees", ("a",))


@pytest.mark.parametrize("value", [0.0, 0.5, 1e300])
def test_a_parameter_that_never_moves_or_runs_away_does_not_agree(value):
    a = np.random.default_rng(0).normal(size=SHAPE)
    for b in (np.full(SHAPE, value), value * np.sign(a)):
        assert without_reference(lambda a, b: -(a**2 + b**2) / 2, a, b).verdict != "agrees"


def test_draws_that_break_a_constraint_disagree():
    a, b = np.random.default_rng(0).normal(size=(2, *SHAPE))
    result = without_reference(lambda a, b: np.where(a < b, -(a**2 + b**2) / 2, -np.inf), a, b)
    assert "of the draws are impossible" in result.warnings[0].message


def test_whole_numbers_in_a_formula():
    target, k = target_from_formula("dpois(k, 3)"), np.random.default_rng(0).poisson(3, SHAPE)
    assert [summarise(draws, target=target).verdict for draws in (k, k + 1, k + 0.25)] == [
        "agrees",
        *["disagrees"] * 2,
    ]


def test_a_label_that_is_stuck_where_its_conditional_keeps_it_does_not_agree():
    target = target_from_formula("dbinom(k, 1, 0.985) * dnorm(x, 20k)")
    draws = np.dstack([np.ones(SHAPE), np.random.default_rng(0).normal(20, 1, SHAPE)])
    assert summarise(draws, names=["k", "x"], target=target).verdict != "agrees"


def test_whole_draws_of_a_change_point_whose_prior_is_continuous():
    y = np.array([0.1, -0.4, 0.3, 0.9, 0.2, 1.4, 0.8, 1.1])
    reference = reference_for_model("y ~ normal(t > k, 1)\nk ~ uniform(1, 8)", {"t": np.arange(1, 9), "y": y})
    chances = np.exp(np.cumsum(0.5 - y))[:7]
    k = np.random.default_rng(0).choice(np.arange(1, 8), SHAPE, p=chances / chances.sum())
    assert [marked(reference, k=draws).verdict for draws in (k, k + 1)] == ["agrees", "disagrees"]


def test_a_model_with_no_table_and_columns_that_it_defines():
    reference = reference_for_model("prec ~ gamma(6, 2)\ntheta ~ normal(0, 1/sqrt(prec))\nvariance = 1/prec")
    rng = np.random.default_rng(0)
    prec = rng.gamma(6, 1 / 2, SHAPE)
    theta, apart = rng.normal(0, prec**-0.5), rng.permutation(rng.normal(0, prec**-0.5), axis=1)
    right = marked(reference, theta=theta, variance=(1 / prec).round(3))
    assert right.verdict == "agrees" and right.exact["variance"].mean == pytest.approx(0.4, abs=0.015)
    assert marked(reference, theta=apart, variance=1 / prec).verdict == "disagrees"
    an_sd = marked(reference, theta=theta, prec=prec, variance=prec**-0.5)
    assert (an_sd.verdict, an_sd.suspects, an_sd.likely_mistakes) == ("disagrees", (), ())


def test_a_count_that_nothing_depends_on_is_part_of_a_model_with_no_data():
    reference, rng = reference_for_model("x ~ binomial(16, y)\ny ~ beta(2, 4)"), np.random.default_rng(0)
    y, other = rng.beta(2, 4, (2, *SHAPE))
    verdicts = [marked(reference, x=rng.binomial(16, chance), y=y).verdict for chance in (y, other)]
    assert verdicts == ["agrees", "disagrees"]


def test_a_sampler_may_keep_to_one_labelling_of_a_mixture():
    y, labels = np.array([-5.0, -6.0, 5.0, 6.0]), {f"z[{i}]": np.full(SHAPE, i > 2) for i in range(1, 5)}
    text = "y ~ normal(a + (b - a)*z[id], 1)\nz[id] ~ bernoulli(0.5)\na ~ normal(0, 10)\nb ~ normal(0, 10)"
    reference = reference_for_model(text, {"y": y, "id": [1, 2, 3, 4]})
    a, b = np.random.default_rng(0).normal([[[-11 / 2.01]], [[11 / 2.01]]], 2.01**-0.5, (2, *SHAPE))
    right, wrong = (marked(reference, a=a, b=b + shift, **labels) for shift in (0, 0.2))
    assert (right.verdict, right.reference, right.exact, wrong.suspects) == (
        "agrees",
        "conditionals",
        {},
        ("b",),
    )
