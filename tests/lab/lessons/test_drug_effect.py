import re

import numpy as np
import pytest
from scipy import special, stats

from mcmc_core.base import InputError
from mcmc_lab.lessons import story_of
from mcmc_lab.lessons.drug_effect import LESSON, figures
from mcmc_lab.lessons.drug_effect.story import BURN_IN, TRIAL
from mcmc_lab.tools.tables import csv_text
from tests.lessons import layer, printed_by, right_guess, runs_of

SCENARIOS = {scenario.id: scenario.values for scenario in LESSON.scenarios}
# By independent quadrature, with N(0, 100²) priors: the means of β₁ and β₂, and ED50's quantiles as doses.
POSTERIORS = {
    "bioassay": (1.309, 11.586, np.exp([-0.2760, -0.1117, 0.1040])),
    "beetles": (-61.107, 34.490, 10 ** np.array([1.7640, 1.7717, 1.7792])),
    "budworm-male": (-2.9301, 1.3087, 2 ** np.array([1.833, 2.239, 2.636])),
    "budworm-female": (-3.0918, 0.9363, 2 ** np.array([2.815, 3.304, 3.863])),
    "migraine": (-1.7728, 0.006265, np.array([204.2, 282.5, 510.2])),
}
BIOASSAY_X, BIOASSAY_RESPONSES = np.array([-0.86, -0.30, -0.05, 0.73]), np.array([0, 1, 3, 5])


run = runs_of(LESSON)


def bioassay_likelihood(intercept, slope):
    p = special.expit(intercept + slope * BIOASSAY_X)
    return np.prod(p**BIOASSAY_RESPONSES * (1 - p) ** (5 - BIOASSAY_RESPONSES))


def bioassay_height(intercept, slope):
    return bioassay_likelihood(intercept, slope) * stats.norm.pdf([intercept, slope], 0, 10).prod()


@pytest.mark.parametrize("data", POSTERIORS)
def test_each_published_table_gives_its_posterior(data):
    intercept, slope, ed50 = POSTERIORS[data]
    outcome = run(data=data, prior="sd-100", steps=5000)
    for estimate, truth in zip(outcome.estimates, (intercept, slope, ed50[1]), strict=True):
        assert estimate.exact == pytest.approx(truth, rel=1e-3)
        assert estimate.value == pytest.approx(truth, abs=4 * estimate.mcse)
    told = outcome.scene.captions[1].columns
    assert [told["exact_low"], told["exact"], told["exact_high"]] == pytest.approx(ed50, rel=2e-3)


def test_a_prior_that_looks_vague_drags_the_beetles_slope():
    assert run("strong-prior").estimates[1].exact == pytest.approx(26.89, abs=0.01)
    slopes = [row[1] for row in figures.prior_table(run(data="beetles", steps=100).detail)]
    assert slopes[1:] == ["34.5 ± 2.9", "26.9 ± 2.1"]


def test_the_caption_tells_each_step():
    outcome = run(prior="sd-10", steps=200)
    caption, path = outcome.scene.captions[0], outcome.detail.run.path[0]
    told = caption.columns
    assert set(caption.case[1:]) == {1, 2, 3, 4}
    for t in range(1, len(path)):
        proposed, words = (told["b1"][t], told["b2"][t]), caption.templates[caption.case[t]]
        ratio = bioassay_height(*proposed) / bioassay_height(*path[t - 1])
        assert told["ratio"][t] == pytest.approx(ratio, rel=1e-6)
        assert ("α = 1," in words) == (ratio >= 1)
        assert ("nearly 0" in words) == (ratio < 1e-4)
        assert ("accepted" in words) == (told["u"][t] < ratio)
        np.testing.assert_array_equal(path[t], proposed if "accepted" in words else path[t - 1])


@pytest.mark.parametrize("centred", [False, True])
def test_the_curve_and_the_band_are_those_of_the_draws(centred):
    outcome = run(data="budworm-male", centred=centred, steps=1000)
    panel, (intercepts, slopes) = outcome.scene.panels[1], outcome.draws[0].T
    origin = 2.5 * centred
    curve = layer(panel, "chain")
    x = curve.x[-1] + curve.x2[-1] * curve.shape[0]
    drawn = special.expit(intercepts[-1] + slopes[-1] * (x - origin))
    np.testing.assert_allclose(curve.shape[1], drawn, atol=1e-9)
    np.testing.assert_array_equal(x, x[::-1])  # or the player would fill it

    band = layer(panel, "95% band").columns()
    last = band["tick"] == 1000
    curves = special.expit(intercepts + np.outer(band["x"][last] - origin, slopes))
    np.testing.assert_allclose(
        [band["y"][last], band["y2"][last]], np.quantile(curves, [0.025, 0.975], axis=1)
    )
    median = np.median(origin - intercepts / slopes)
    assert layer(panel, "ED50").x[-1] == pytest.approx(median)
    assert outcome.scene.captions[1].columns["median"][-1] == pytest.approx(2**median)


def test_centring_changes_neither_the_slope_nor_ed50_under_the_weak_prior():
    plain, centred = (run(data="beetles", centred=c, steps=100).estimates for c in (False, True))
    assert [e.exact for e in centred[1:]] == pytest.approx([e.exact for e in plain[1:]], rel=1e-4)


def test_the_contours_of_a_thin_ridge_are_level():
    outcome = run("beetles", steps=100)
    ends, posterior = layer(outcome.scene.panels[0], "posterior").columns(), outcome.detail.trial.posterior
    heights = posterior.log_density(np.column_stack([ends["x"], ends["y"]])[np.isfinite(ends["x"])])
    below_peak = posterior.log_density(np.array([[-60.717, 34.270]])) - heights
    # A normal in two dimensions holds a mass m above (1 − m) times its peak, and this is nearly one.
    levels = -np.log1p(-np.array([0.2, 0.5, 0.8, 0.95, 0.99]))
    assert np.abs(below_peak[:, None] - levels).min(axis=1).max() < 0.1


def test_round_steps_fail_on_the_ridge_that_shaped_steps_follow():
    round_steps, shaped = run("round"), run(**SCENARIOS["round"] | {"proposal": "shaped"})
    assert not round_steps.verdict.trusted
    assert round_steps.estimates[1].ess < 20 < 100 < shaped.estimates[1].ess


def test_round_steps_are_judged_by_the_parameter_that_they_fail_on():
    """On the migraine trial they suit the slope, and hardly move the intercept."""
    pictures = figures.proposals_compared(run(data="migraine").detail)
    round_ess, shaped_ess = (float(re.search(r"ESS ([\d.]+)", panel.title)[1]) for panel in pictures)
    assert round_ess < 20 < 100 < shaped_ess


def test_more_subjects_close_in_on_the_simulated_truth():
    told = [run(data="simulated", subjects=n, steps=100).scene.captions[1].columns for n in (10, 1000)]
    few, many = (columns["exact_high"] - columns["exact_low"] for columns in told)
    assert many < few / 5
    assert told[1]["exact"] == pytest.approx(4, abs=many)


@pytest.mark.parametrize(
    ("changes", "caution"),
    [
        (SCENARIOS["separated"], "separated"),
        (SCENARIOS["migraine"], "With probability 0.98, ED50 lies outside"),
        ({"data": "edited", "table": "1,10,5\n2,10,4\n3,10,5"}, "sign of the slope"),
    ],
)
def test_a_doubtful_table_gets_its_caution(changes, caution):
    assert caution in " ".join(run(**changes | {"steps": 100}).remarks)
    assert caution not in " ".join(run(data="beetles", steps=100).remarks)


def test_a_flat_truth_has_no_ed50():
    assert "true ED50" not in " ".join(run(data="simulated", true_slope=0.0, steps=100).remarks)


def test_an_edited_table_is_sorted_and_merged():
    rows = ((0.73, 5, 5), (-0.05, 2, 2), (-0.86, 5, 0), (-0.30, 5, 1), (-0.05, 3, 1))
    exact = [e.exact for e in run(data="edited", table=csv_text(rows), prior="sd-100", steps=100).estimates]
    assert exact == pytest.approx([1.309, 11.586, -0.1117], rel=1e-3)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (((1, 10, 1), (2, 10, 11)), "[Rr]ow 2"),
        (((1, 10, 1), (2, "", 3)), "[Rr]ow 2"),
        (((1, 10, 1), (2, 10, 2.5)), "[Rr]ow 2"),
        (((1, 10, 1),), "two or more different doses"),
        ((), "two or more different doses"),
        (((1e-9, 10, 1), (2e-9, 10, 5)), "units"),
        (tuple((dose, 5, 2) for dose in range(31)), "30 rows"),
    ],
)
def test_a_faulty_table_is_refused_with_its_cause(rows, cause):
    with pytest.raises(InputError, match=cause):
        run(data="edited", table=csv_text(rows))


def test_the_hand_curve_has_the_likelihood_that_its_table_adds_up():
    walk = run(prior="sd-10", hand_middle=50, hand_rise=7.95, steps=100).detail
    curve, peak = figures.hand_curve(walk), walk.trial.exact.peak.mode
    assert (curve.intercept, curve.slope) == pytest.approx((0.325, 5))
    assert curve.log_likelihood == pytest.approx(np.log(bioassay_likelihood(0.325, 5)))
    likelihood, height = (f(0.325, 5) / f(*peak) for f in (bioassay_likelihood, bioassay_height))
    assert curve.against_peak == pytest.approx([likelihood, height / likelihood, height])


def test_the_exact_density_of_ed50_holds_95_percent_in_its_interval():
    panel = figures.ed50_panel(run(data="beetles", prior="sd-100", steps=100).detail)
    curve = layer(panel, "exact")
    mass = np.cumsum(curve.y) * (curve.x[1] - curve.x[0])
    assert np.ptp(np.interp([1.7640, 1.7792], curve.x, mass)) == pytest.approx(0.95, abs=0.005)


def test_a_correlated_prior_gives_the_posterior_of_a_plain_grid():
    points = np.stack(np.meshgrid(np.linspace(-5, 9, 200), np.linspace(-5, 50, 200)), axis=-1).reshape(-1, 2)
    p = special.expit(points[:, :1] + points[:, 1:] * BIOASSAY_X)
    prior = stats.multivariate_normal([0, 10], [[4, 12], [12, 100]]).pdf(points)
    means = np.average(points, axis=0, weights=prior * stats.binom.pmf(BIOASSAY_RESPONSES, 5, p).prod(axis=1))
    outcome = run("correlated-prior")
    for estimate, mean in zip(outcome.estimates, means, strict=False):
        assert estimate.exact == pytest.approx(mean, rel=1e-3)
        assert estimate.value == pytest.approx(mean, abs=4 * estimate.mcse)
    from_prior = outcome.detail.trial.prior_draws(np.random.default_rng(0), 40_000)
    assert from_prior.mean(axis=0) == pytest.approx([0, 10], abs=0.2)
    np.testing.assert_allclose(np.cov(from_prior.T), [[4, 12], [12, 100]], rtol=0.05)


def test_the_chain_starts_where_its_handle_is_dropped():
    outcome = run(steps=100, **LESSON.dragged(LESSON.settings(), "start", [-1.5, 20.0]))
    start, step = outcome.scene.panels[0].handles
    assert [start.x, start.y] == outcome.detail.run.path[0, 0].tolist() == [-1.5, 20]
    on_outline = np.linalg.solve(outcome.detail.step, [step.x - start.x, step.y - start.y])
    assert np.linalg.norm(on_outline) == pytest.approx(1)


@pytest.mark.parametrize("text", ["", "1", "1, 2, 3", "inf, 0", "a, b"])
def test_a_start_that_is_no_point_is_refused(text):
    with pytest.raises(InputError, match="start"):
        run(start="chosen", start_at=text)


def beat(name):
    return next(each for each in story_of("drug_effect") if each.id == name)


def test_the_storys_burn_in_is_in_view_and_reaches_the_posterior():
    plane = beat("burn-in").scene.panels[1]
    path = np.column_stack([layer(plane, "chain").x, layer(plane, "chain").y])
    below_peak = TRIAL.posterior.log_density(TRIAL.exact.peak.mode[None]) - TRIAL.posterior.log_density(path)
    assert below_peak[0] > 20 > 7 > below_peak[BURN_IN:].max()
    assert (path > [plane.x.low, plane.y.low]).all() and (path < [plane.x.high, plane.y.high]).all()


def test_the_storys_interval_holds_95_percent_of_a_plain_grid():
    low, high = map(float, re.findall(r"\d\.\d+", beat("interval").scene.captions[0].templates[0])[:2])
    a, b = np.meshgrid(np.linspace(-10, 2, 300), np.linspace(0.01, 3, 300))
    p = special.expit(a[..., None] + b[..., None] * np.arange(1, 6))
    prior = stats.norm.pdf(a + 3 * b, 0, 10) * stats.norm.pdf(b * 2**0.5, 0, 10)
    weights = prior * stats.binom.pmf([1, 2, 5, 7, 9], 10, p).prod(axis=-1)
    assert np.average((low < -a / b) & (-a / b < high), weights=weights) == pytest.approx(0.95, abs=0.025)


def test_the_other_doses_narrow_what_the_first_ten_patients_told():
    bars = layer(beat("whole").scene.panels[1], "draws")
    assert np.sqrt(np.cov(bars.x, aweights=bars.y, ddof=0)) < 0.8 * stats.beta(8, 4).std()
    assert right_guess(beat("whole")) == "Narrower"


def test_the_storys_code_finds_the_median_that_it_names():
    assert printed_by(beat("code").code) == pytest.approx(TRIAL.exact_ed50[1], abs=0.03)
    assert beat("code").code.endswith(f"{TRIAL.exact_ed50[1]:.1f}\n")
