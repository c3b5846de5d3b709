import numpy as np
import pytest
from scipy import integrate, stats

from mcmc_lab.lessons.rejection_importance import LESSON, sections
from mcmc_lab.lessons.rejection_importance.throws import METHODS, NEGLIGIBLE, throw


def run(**values):
    return LESSON.run(LESSON.settings(values))


def scenario(name, **values):
    return run(**{**next(s.values for s in LESSON.scenarios if s.id == name), **values})


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("target", "mean"),
    [
        ({"target": "gamma"}, 3),
        ({"target": "own", "formula": "exp(-(x-500)^2)"}, 500),
        ({"target": "own", "formula": "exp(-x^2/1e-6)"}, 0),
        ({"target": "own", "formula": "x^2*exp(-x^2)"}, 0),
        ({"target": "own", "formula": "1<|x|<2"}, 0),
        ({"target": "own", "formula": "x^2*(1-x)^5", "formula_bounds": "0, 1"}, 1 / 3),
    ],
)
def test_each_method_finds_the_mean_at_any_scale(method, target, mean):
    outcome = run(method=method, **target)
    (estimate,) = outcome.estimates
    assert outcome.encoded_scene and outcome.detail.missed < NEGLIGIBLE
    assert estimate.exact == pytest.approx(mean)
    assert estimate.value == pytest.approx(mean, abs=4 * estimate.mcse)


@pytest.mark.parametrize("method", METHODS)
def test_the_stated_error_is_the_spread_of_repeated_runs(method):
    darts = [
        throw(LESSON.settings({"method": method, "target": "gamma", "seed": seed})) for seed in range(200)
    ]
    values, errors = np.array([(e.value, e.mcse) for e in (one.estimate() for one in darts)]).T
    assert values.std() == pytest.approx(errors.mean(), rel=4 / np.sqrt(2 * len(darts)))


def test_accepted_darts_follow_the_target_and_are_as_many_as_the_envelope_allows():
    outcome = run(target="normal", proposal="normal", width=2.0, envelope=1.5, steps=5000)
    kept = outcome.draws.ravel()
    assert stats.kstest(kept, "norm").pvalue > 1e-3
    assert outcome.detail.long_run_yield == pytest.approx(1 / (2 * 1.5), rel=1e-3)
    assert stats.binomtest(len(kept), 5000, 1 / 3).pvalue > 1e-3


def test_a_low_envelope_gives_the_distribution_under_both_curves_and_is_not_trusted():
    outcome = run(target="normal", proposal="normal", width=2.0, envelope=0.5, steps=5000)
    x = np.linspace(-8, 8, 4001)
    below = integrate.cumulative_trapezoid(
        np.minimum(stats.norm.pdf(x), stats.norm.pdf(x, 0, 2)), x, initial=0
    )
    kept = outcome.draws.ravel()
    assert outcome.detail.missed == pytest.approx(1 - below[-1], rel=1e-3)
    assert stats.kstest(kept, lambda at: np.interp(at, x, below / below[-1])).pvalue > 1e-3
    assert stats.kstest(kept, "norm").pvalue < 1e-6
    assert not outcome.verdict.trusted and "beyond the envelope" in outcome.verdict.text


@pytest.mark.parametrize(
    ("formula", "proposal"), [("exp(-x^2) + 200exp(-(x-1)^2/1e-8)", "student"), ("1/(1+x^2)", "normal")]
)
def test_an_envelope_that_covers_a_spike_or_a_far_tail_is_blamed_for_its_height(formula, proposal):
    outcome = run(target="own", formula=formula, proposal=proposal)
    assert outcome.detail.missed < 1e-3
    assert "hardly any dart" in outcome.verdict.text


def test_a_box_that_misses_mass_is_not_trusted():
    outcome = run(target="normal", method="uniform", width=0.3)
    assert outcome.detail.missed == pytest.approx(2 * stats.norm.sf(outcome.detail.q.high))
    assert not outcome.verdict.trusted


@pytest.mark.parametrize(("sd", "worth"), [(0.7, 0), (0.8, 0.28**0.5 / 0.64), (1.0, 1), (2.0, 7**0.5 / 4)])
def test_the_weights_have_finite_variance_only_when_q_is_wide_enough(sd, worth):
    outcome = run(target="normal", method="importance", proposal="normal", width=sd)
    assert outcome.detail.long_run_yield == pytest.approx(worth, rel=1e-3)
    assert ("infinite variance" in outcome.verdict.text) == (worth == 0)


@pytest.mark.parametrize("name", ["uncovered", "thin-tails"])
def test_the_failures_are_called_failures_whatever_the_seed(name):
    assert not any(scenario(name, seed=seed).verdict.trusted for seed in range(3))


def test_no_mean_is_claimed_for_a_cauchy():
    (estimate,) = run(target="own", formula="1/(1+(x-2)^2)").estimates
    assert "median" in estimate.name and "no mean exists" in estimate.name
    assert estimate.value == pytest.approx(2, abs=4 * estimate.mcse)


def test_acceptance_collapses_with_dimension_as_the_line_says():
    *_, line, dots = sections.dimension_panel(1.2, 1).layers
    assert line.y == pytest.approx(1.2 ** -line.x.astype(float))
    for dim, share in zip(dots.x, np.nan_to_num(dots.y), strict=True):
        darts = sections.TRIAL_LENGTH
        assert stats.binomtest(round(share * darts), darts, 1.2 ** -float(dim)).pvalue > 1e-4
