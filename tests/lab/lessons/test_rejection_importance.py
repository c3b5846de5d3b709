import numpy as np
import pytest
from scipy import integrate, stats

from mcmc_lab.lesson_kit import judge
from mcmc_lab.lesson_kit.sketch import KNOTS, write_heights
from mcmc_lab.lessons.rejection_importance import LESSON, figures
from mcmc_lab.lessons.rejection_importance.sample import METHODS, NEGLIGIBLE, draw_sample
from tests.lessons import runs_of

run = runs_of(LESSON)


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
        ({"target": "own", "formula": "exp(-(mu-2)^2)"}, 2),
        ({"target": "drawn", "sketch": write_heights(np.interp(KNOTS, [-2, -1, 2], [0, 96, 0]))}, -1 / 3),
    ],
)
def test_each_method_finds_the_mean_at_any_scale(method, target, mean):
    outcome = run(method=method, **target)
    (estimate,) = outcome.estimates
    assert outcome.encoded_scene and outcome.detail.missed < NEGLIGIBLE
    assert estimate.exact == pytest.approx(mean) and estimate.ess is None
    assert estimate.name == f"mean of {outcome.names[0]}" and outcome.verdict.trusted
    assert estimate.value == pytest.approx(mean, abs=4 * estimate.mcse)


@pytest.mark.parametrize("method", METHODS)
def test_the_stated_error_is_the_spread_of_repeated_runs(method):
    samples = [
        draw_sample(LESSON.settings({"method": method, "target": "gamma", "seed": seed}))
        for seed in range(200)
    ]
    values, errors = np.array([(e.value, e.mcse) for e in (one.estimate for one in samples)]).T
    assert values.std() == pytest.approx(errors.mean(), rel=4 / np.sqrt(2 * len(samples)))


def test_accepted_draws_follow_the_target_and_are_as_many_as_the_envelope_allows():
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
    assert "too few proposals are accepted" in outcome.verdict.text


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
    assert not any(run(name, seed=seed).verdict.trusted for seed in range(3))


def test_no_mean_is_claimed_for_a_cauchy():
    (estimate,) = run(target="own", formula="1/(1+(x-2)^2)").estimates
    assert "median" in estimate.name and "no mean exists" in estimate.name
    assert estimate.value == pytest.approx(2, abs=4 * estimate.mcse)


def test_acceptance_collapses_with_dimension_as_the_line_says():
    *_, line, dots = figures.dimension_panel(1.2, 1).layers
    assert line.y == pytest.approx(1.2 ** -line.x.astype(float))
    for dim, share in zip(dots.x, np.nan_to_num(dots.y), strict=True):
        n = figures.TRIAL_LENGTH
        assert stats.binomtest(round(share * n), n, 1.2 ** -float(dim)).pvalue > 1e-4


@pytest.mark.parametrize(
    ("formula", "bounds", "place"),
    [
        ("x^-0.5", "0, 1", "0"),
        ("x^-0.1", "0, 1", "0"),
        ("(1-t)^-0.2", "0, 1", "1"),
        ("-log(x)", "0, 1", "0"),
        ("exp(-x^2)*abs(x-2.5)^-0.2", "", "2.5"),
    ],
)
def test_no_envelope_is_trusted_over_an_unbounded_density(formula, bounds, place):
    trusted, text = run(target="own", formula=formula, formula_bounds=bounds, steps=10_000).verdict
    assert not trusted and "without limit" in text and f"= {place}," in text


@pytest.mark.parametrize("formula", ["exp(-sqrt(abs(x-1)))", "(x>0)*exp(-x)", "0<x<1", "exp(-x^2)*sin(9x)^2"])
def test_a_cusp_or_a_jump_is_not_taken_for_a_pole(formula):
    assert "without limit" not in run(target="own", formula=formula).verdict.text


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("target", [{"target": "gamma"}, {"target": "own", "formula": "1/(1+x^2)"}])
def test_the_running_estimate_keeps_up_with_every_step(method, target):
    outcome = run(method=method, **target)
    told, x, w = outcome.scene.captions[1].columns, outcome.detail.x, outcome.detail.w
    for n in (37, 1234, 2000):
        if target["target"] == "gamma":
            expected = np.average(x[:n], weights=w[:n])
        elif method == "rejection":
            expected = np.median(x[:n][w[:n] > 0])
        else:
            expected = np.quantile(x[:n], 0.5, weights=w[:n], method="inverted_cdf")
        assert (told["n"][n], told["value"][n]) == (n, pytest.approx(expected))
        assert told["worth"][n] == round(w[:n].sum() ** 2 / (w[:n] ** 2).sum())
    assert told["value"][-1] == pytest.approx(outcome.estimates[0].value)


@pytest.mark.parametrize("method", METHODS)
def test_no_bar_of_a_positive_target_reaches_below_zero(method):
    bars = run(target="gamma", method=method).scene.panels[1].layers[0]
    heights, edges = np.histogram(bars.x, bars.edges, weights=bars.y)
    assert heights.min() >= 0 and edges[:-1][heights > 0].min() > -1e-3


@pytest.mark.parametrize("method", METHODS)
def test_a_hundred_proposals_seldom_raise_an_alarm(method):
    samples = [
        draw_sample(LESSON.settings({"method": method, "steps": 100, "seed": seed})) for seed in range(100)
    ]
    assert sum(not judge([sample.estimate]).trusted or sample.worth < 10 for sample in samples) < 5


def test_a_few_heavy_weights_are_not_trusted():
    trusted, text = run(target="normal", method="uniform", width=10, steps=50).verdict
    assert not trusted and "most of the weight" in text


@pytest.mark.parametrize("proposal", ["student", "flat"])
def test_a_dragged_envelope_lands_where_its_handle_is_dropped(proposal):
    def handles(**values):
        picture = run(proposal=proposal, **values).scene.panels[0]
        return {handle.name: handle for handle in picture.handles}, picture

    before, picture = handles()
    height, width = before["envelope"], before["width"]
    assert height.stops.y[height.stops.values.index(1.5)] < picture.y.high
    assert handles(envelope=0.5)[0]["envelope"].y == pytest.approx(
        height.stops.y[height.stops.values.index(0.5)]
    )
    assert handles(width=1.5)[0]["width"].x == pytest.approx(width.stops.x[width.stops.values.index(1.5)])
    assert list(handles(method="importance")[0]) == ["width"]
