"""What the fits of measurements, batches and groups report, warn of and refuse."""

import numpy as np
import pytest
from scipy import optimize, stats

from mcmc_core import InputError, fit, fit_measured
from mcmc_core.dose_response import checks
from tests.core.dose_response.tables import published

DOSE = np.repeat([0, 0.1, 0.3, 1, 3, 10, 30, 100], 3)
# Scatter with an sd near 1 that almost cancels within each dose, so that no test rests on a lucky draw.
NOISE = np.tile([-1.0, 0, 1], 8) + 0.2 * np.sin(2.4 * np.arange(24))


def hill(ed50, slope=1.0):
    return 100 * DOSE**slope / (DOSE**slope + ed50**slope)


def quick(response, dose=DOSE, **options):
    return fit_measured(dose, response, draws=4000, **options)


def codes(result):
    return [notice.code for notice in result.warnings]


@pytest.mark.parametrize("falls", [False, True])
def test_edp_counts_from_the_control_and_a_crossing_is_another_number(falls):
    result = quick(20 + 0.6 * (100 - hill(2, 2) if falls else hill(2, 2)))  # no scatter at all
    medians = {name: each.q50 for name, each in result.summary.parameters.items()}
    wanted = {"bottom": 20, "top": 80, "hill": -2 if falls else 2, "log_ed50": np.log(2), "sigma": 0}
    assert medians == pytest.approx(wanted, abs=2e-3)
    assert (result.ed(10).q50, result.effect_dose(90).q50) == pytest.approx((2 / 3, 6), rel=1e-3)
    assert result.dose_at(32).q50 == pytest.approx(4 if falls else 1, rel=1e-3)
    assert (result.dose_at(90).q50, result.dose_at(10).q50) == ((0, np.inf) if falls else (np.inf, 0))
    assert result.mean_response([0, 2]).q50 == pytest.approx([80 if falls else 20, 50], abs=0.01)
    assert (result.falls, codes(result)) == (falls, [])


def test_units_do_not_matter_and_logged_doses_give_the_same_curve():
    dose, y = DOSE[3:], (hill(2) + 3 * NOISE)[3:]
    plain, scaled, logged = (
        quick(y, dose),
        quick(y / 1e4 - 7, dose * 1e-9),
        quick(y, np.log10(dose), logged_base=10),
    )
    assert np.divide(scaled.ed50, 1e-9) == pytest.approx(plain.ed50, rel=0.02)
    assert [logged.real_dose(x) for x in logged.ed50] == pytest.approx(plain.ed50, rel=0.02)


def test_fixed_parameters_are_reported_but_not_sampled():
    result = quick(100 - hill(2) + 3 * NOISE, top=100, bottom=0, hill=1)
    assert (result.trace.names, result.fixed) == (
        ("log_ed50", "sigma"),
        {"bottom": 0, "top": 100, "hill": -1},
    )
    assert (result.summary.parameters["top"].q025, result.summary.parameters["top"].sd) == (100, 0)
    assert result.ed50.q025 < 2 < result.ed50.q975 and codes(result) == []
    assert (result.prior_curves[:, 0] >= result.prior_curves[:, -1]).all()


def test_an_inactive_compound_starts_from_its_controls():
    for noise in (NOISE, -NOISE):
        result = quick(5 * noise, top=100, bottom=0)
        assert not result.falls and result.ed50.q025 > 100 and codes(result)


def test_an_outlier_is_named_by_its_row_even_beside_another():
    y = hill(2) + 2 * NOISE
    y[[7, 20]] += 45, -40
    result = quick(y, row_numbers=np.arange(24) + 5)
    assert [(each.index, each.row) for each in result.outliers] == [(7, 12), (20, 25)]
    assert [notice.message[:6] for notice in result.warnings if notice.code == "outlier"] == [
        "Row 12",
        "Row 25",
    ]


@pytest.mark.parametrize("row", [1, 5, 8, 12, 15, 23])
@pytest.mark.parametrize("error", [60, -60, 900])
def test_the_sound_replicates_beside_an_outlier_are_not_named(row, error):
    y = hill(2) + 2 * NOISE
    y[row] += error
    assert [each.index for each in quick(y).outliers] == [row]


@pytest.mark.parametrize(
    ("response", "dose", "code"),
    [
        (hill(150) + NOISE, DOSE, "plateau_not_reached"),
        ((hill(0.12) + NOISE)[3:], DOSE[3:], "plateau_not_reached"),
        (hill(0.02) + NOISE, DOSE, "extrapolation"),
        (5 * NOISE, DOSE, "no_clear_effect"),
        (hill(5, 30) + 3 * NOISE, DOSE, "prior_sensitive"),
        (hill(0.3, 3) + hill(30, 3) + NOISE, DOSE, "poor_fit"),
        (np.repeat([0, 50, 100], 8) + NOISE, np.repeat([0, 1, 10], 8), "too_few_doses"),
    ],
)
def test_each_fault_of_a_measured_fit_is_named(response, dose, code):
    assert code in codes(quick(response, dose))


def test_fixing_the_plateau_that_is_not_reached_ends_its_warning_and_the_priors_say():
    free, fixed = quick(hill(80) + 3 * NOISE), quick(hill(80) + 3 * NOISE, top=100)
    assert "plateau_not_reached" in codes(free) and "plateau_not_reached" not in codes(fixed)
    narrower, _, wider = free.sensitivity
    assert wider.ed50.q975 > 2 * narrower.ed50.q975


@pytest.mark.parametrize(
    ("second", "parallel"), [(hill(6), True), (hill(6, 4), False), (100 - hill(6), False)]
)
def test_relative_potency_comes_with_a_check_of_parallelism(second, parallel):
    y = np.append(hill(2) + 2 * NOISE, second + 2 * NOISE[::-1])
    result = quick(y, np.tile(DOSE, 2), group=np.repeat(["old", "new"], 24), shared_slope=True)
    assert (result.parallelism.is_parallel, "not_parallel" not in codes(result)) == (parallel, parallel)
    (potency,) = result.relative_potencies
    assert not parallel or potency.q025 < 1 / 3 < potency.q975 < 0.45


@pytest.mark.parametrize("options", [{"shared_controls": True}, {"bottom": 0}])
@pytest.mark.parametrize(("efficacy", "wanted"), [(1, []), (0.6, ["plateaus_differ"])])
def test_a_partial_agonist_is_not_passed_as_parallel_to_a_full_one(efficacy, wanted, options):
    y = np.append(hill(2) + 2 * NOISE, efficacy * hill(6) + 2 * NOISE[::-1])
    group = np.repeat(["full", "partial"], 24)
    result = quick(y, np.tile(DOSE, 2), group=group, shared_slope=True, **options)
    assert (result.parallelism.is_parallel, codes(result)) == (True, wanted)


def test_shared_controls_give_every_group_one_background():
    dose, dead = [0, 0, 1, 4, 16, 1, 4, 16], [3000, 1000, 60, 120, 180, 40, 80, 160]
    options = {"group": list("abaaabbb"), "log_dose": True, "draws": 4000}
    result = fit(dose, [20_000] * 2 + [200] * 6, dead, shared_controls=True, **options)
    a, b = (group.summary.parameters["background"] for group in result.groups.values())
    assert a.mean == pytest.approx(b.mean) == pytest.approx(0.1, abs=0.0005)
    assert a.sd == pytest.approx(np.sqrt(0.1 * 0.9 / 40_000), rel=0.1)


@pytest.mark.parametrize("growing_scatter", [False, True])
def test_means_with_their_sd_and_n_give_what_the_measurements_give(growing_scatter):
    y = (hill(2) * (1 + 0.05 * NOISE) + NOISE).reshape(-1, 3)
    single = quick(y.ravel(), growing_scatter=growing_scatter)
    means = quick(
        y.mean(axis=1), DOSE[::3], n=[3] * 8, sd=y.std(axis=1, ddof=1), growing_scatter=growing_scatter
    )
    for name, wanted in single.summary.parameters.items():
        found, width = means.summary.parameters[name], wanted.q975 - wanted.q025
        assert (found.q025, found.q975) == pytest.approx((wanted.q025, wanted.q975), abs=0.1 * width)
    assert means.fit_p_value == pytest.approx(single.fit_p_value, abs=0.02)
    assert (means.measurements, means.suggests_growing_scatter) == (24, single.suggests_growing_scatter)


def test_a_steep_curve_over_a_narrow_range_of_doses_is_not_held_back_by_the_prior():
    """Bliss's beetles, as percentages. Their doses span 1.6-fold."""
    log_dose, n, dead = published("beetles")
    dose, y = 10**log_dose, 100 * dead / n
    (_, log_ed50), covariance = optimize.curve_fit(
        lambda d, h, m: 100 / (1 + (np.exp(m) / d) ** h), dose, y, [15, 4.1]
    )
    half_width = stats.t.ppf(0.975, 6) * np.sqrt(covariance[1, 1])
    result = quick(y, dose, top=100, bottom=0)
    wanted = log_ed50 + half_width * np.array([-1, 0, 1])
    assert np.log(result.ed50) == pytest.approx(wanted, abs=0.15 * half_width)
    assert "prior_sensitive" not in codes(result)


def test_the_test_of_outliers_is_the_studentised_residual_of_a_linear_model():
    y = np.append(NOISE[:11], 9)
    t = (9 - NOISE[:11].mean()) / (NOISE[:11].std(ddof=1) * np.sqrt(12 / 11))
    assert checks.outliers(y - y.mean(), np.ones((12, 1))) == {11: pytest.approx(24 * stats.t.sf(t, 10))}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"response": [1, 2, None, 4, 5]}, "Row 3: response is missing"),
        ({"response": [1, 2]}, "lengths are 5 and 2"),
        ({"response": [3] * 5}, "same response in every row"),
        ({"dose": [0, -1, 2, 4, 8]}, "Row 2: a negative dose"),
        ({"dose": [0, 0, 2, 2, 2]}, "two or more different doses"),
        ({"dose": [1, 2, 4, 8], "response": [1, 2, 3, 4]}, "needs at least 5"),
        ({"dose": np.arange(5001), "response": np.arange(5001)}, "5,001 doses"),
        ({"top": 0, "bottom": 100}, "bottom must be below top"),
        ({"top": 1}, "beyond the fixed plateau"),
        ({"top": "100"}, "top must be a number"),
        ({"bottom": float("nan")}, "bottom must be a number"),
        ({"hill": 0}, "fixed hill"),
        ({"hill": 1, "shared_slope": True}, "not both"),
        ({"shared_slope": True}, "two or more groups"),
        ({"dose": [1, 2, 3, 4, 5], "shared_controls": True}, "rows at dose 0"),
        ({"n": [3] * 5}, "both n and sd"),
        ({"n": [3] * 5, "sd": [1, 1, -1, 1, 1]}, "Row 3: sd is negative"),
        ({"n": [3, 2.5, 3, 3, 3], "sd": [1] * 5}, "Row 2: n is not"),
        ({"row_numbers": [1]}, "row_numbers"),
    ],
)
def test_bad_measurements_are_refused_with_their_cause(changes, cause):
    with pytest.raises(InputError, match=cause):
        fit_measured(**{"dose": [0, 1, 2, 4, 8], "response": [1, 2, 4, 6, 7]} | changes)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"curve": "weibull"}, "logistic, probit, cloglog"),
        ({"overdispersed": "yes"}, "True or False"),
        ({"overdispersed": True, "responses": [0, 5, 5]}, "one row a batch"),
        ({"shared_slope": True, "log_dose": False}, "log scale"),
    ],
)
def test_bad_choices_of_model_are_refused(changes, cause):
    with pytest.raises(InputError, match=cause):
        fit(**{"dose": [1, 2, 3], "n": [5, 5, 5], "responses": [1, 2, 4]} | changes)


@pytest.mark.parametrize("seed", range(8))
def test_a_curve_that_barely_reaches_its_plateau_mixes_at_any_seed(seed):
    """The posterior has a long thin ridge, where a first proposal is too thin in about one run of four."""
    growth = [102, 109, 113, 95, 93, 100, 77, 95, 97, 94, 85, 95, 79, 90, 77, 47, 48, 54, 1, 18, 26, 9, 0, 14]
    curve = fit_measured(np.repeat([0, 1, 2, 4, 8, 16, 32, 64], 3), growth, draws=16_000, seed=seed)
    assert "not_converged" not in [warning.code for warning in curve.warnings]
