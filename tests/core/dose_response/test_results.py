"""What a `Fit` reports, and what `fit` refuses."""

import subprocess
import sys

import numpy as np
import pytest
from scipy.special import expit

from mcmc_core.base import InputError
from mcmc_core.dose_response import fit
from tests.core.dose_response.tables import REFERENCE, published

DOSE, N, DEAD = np.array([1, 2, 4, 8, 16, 32.0]), np.full(6, 20), np.array([1, 4, 9, 13, 18, 20])


def codes(result):
    return [notice.code for notice in result.warnings]


@pytest.mark.parametrize("log_dose", [False, True])
def test_the_units_of_dose_do_not_matter(log_dose):
    in_mg, in_micrograms = (fit(DOSE * unit, N, DEAD, log_dose=log_dose) for unit in (1, 1000))
    assert np.divide(in_micrograms.ed50, 1000) == pytest.approx(in_mg.ed50, rel=1e-6)


def test_one_row_a_subject_in_any_order_gives_the_grouped_answer():
    dose, dead = DOSE.repeat(20), (np.arange(20) < DEAD[:, None]).ravel()
    order = np.random.default_rng(0).permutation(len(dose))
    single = fit(dose[order], np.ones(len(dose)), dead[order])
    assert single.subjects == 120
    assert np.array_equal(single.trace.draws, fit(DOSE, N, DEAD).trace.draws)


def test_log_dose_and_already_logged_agree_in_real_doses():
    wanted = 2 ** np.array(REFERENCE["budworm-male"].ed50)
    assert fit(DOSE, N, DEAD, log_dose=True).ed50 == pytest.approx(wanted, rel=0.015)
    logged = fit(np.log2(DOSE), N, DEAD, logged_base=2)
    assert [logged.real_dose(x) for x in logged.ed50] == pytest.approx(wanted, rel=0.015)


def test_a_huge_table_gives_back_its_curve():
    dose, n = np.append(0, DOSE), np.full(7, 10**6)
    p = 0.2 + 0.8 * dose**2 / (dose**2 + 8**2)
    result = fit(dose, n, np.round(n * p), log_dose=True)
    assert "background rate c" in result.model_text
    assert (result.ed50.q50, result.ed(90).q50) == pytest.approx((8, 24), rel=1e-3)
    assert result.probability([0, 8]).q50 == pytest.approx([0.2, 0.6], abs=1e-3)
    assert result.curve.q50[[0, -1]] == pytest.approx(p[[1, -1]], abs=1e-3)
    table = result.predicted
    assert np.array_equal(table.dose, dose)
    assert ((table.low < table.observed) & (table.observed < table.high)).all()
    assert codes(result) == []


def test_controls_still_count_when_the_background_is_taken_as_0():
    result = fit([0, *DOSE], [20, *N], [0, *DEAD], background=False)
    assert (result.has_background, result.subjects, codes(result)) == (False, 140, [])
    assert result.probability(0).q975 == 0


def test_the_budworm_sexes_are_compared_by_a_ratio_of_real_doses():
    male, female = published("budworm-male"), published("budworm-female")
    x, n, y = np.hstack([male, female])
    sex = ["male"] * 6 + ["female"] * 6
    for result in (fit(x, n, y, group=sex, logged_base=2), fit(2**x, n, y, group=sex, log_dose=True)):
        (ratio,) = result.ed50_ratios
        assert ratio[:2] == ("female", "male")
        # The two log ED50s are independent and close to normal.
        gap, reach = 3.304 - 2.239, np.hypot(3.863 - 2.815, 2.636 - 1.833) / 2
        assert ratio[2:] == pytest.approx(2 ** np.array([gap - reach, gap, gap + reach]), rel=0.04)
        assert [group.subjects for group in result.groups.values()] == [120, 120]
        assert codes(result) == []


def test_identical_groups_have_independent_draws_and_their_own_warnings():
    result = fit([1, 2, 3, 4] * 2, [5] * 8, [0, 0, 5, 5] * 2, group=list("aaaabbbb"))
    assert result.ed50_ratios[0].q025 < 0.9 < 1.1 < result.ed50_ratios[0].q975
    assert [notice.message[:2] for notice in result.warnings] == ["a:", "b:"]


def test_sensitivity_refits_under_other_priors():
    narrower, _, wider = fit([1, 2, 3, 4], [5] * 4, [0, 0, 5, 5], prior_sd=25).sensitivity
    assert wider.slope.q50 == pytest.approx(
        fit([1, 2, 3, 4], [5] * 4, [0, 0, 5, 5], prior_sd=100).summary.parameters["slope"].q50, rel=0.05
    )
    assert narrower.slope.q975 < wider.slope.q025


def test_prior_curves_come_from_the_prior():
    curves = fit([-1, 1], [50, 50], [50, 50], prior_sd=0.01).prior_curves
    assert np.std(curves[:, 0]) == pytest.approx(0.01 * np.sqrt(2) / 4, rel=0.4)
    assert np.mean(curves) == pytest.approx(0.5, abs=0.002)


def test_single_subjects_are_binned_without_losing_any():
    rng = np.random.default_rng(1)
    x = rng.normal(size=3000)
    y = rng.random(3000) < expit(x)
    result = fit(x, np.ones(3000), y)
    table = result.predicted
    assert (len(table.n), table.n.sum(), table.observed.sum(), codes(result)) == (40, 3000, y.sum(), [])
    assert codes(fit(x, np.ones(3000), rng.random(3000) < 0.2 + 0.6 * (x > 0))) == ["poor_fit"]


@pytest.mark.parametrize("prior_sd", [None, 100])
@pytest.mark.parametrize("name", REFERENCE)
def test_of_the_published_tables_only_migraine_gets_a_warning(name, prior_sd):
    wanted = ["extrapolation"] if name == "migraine" else []
    assert codes(fit(*published(name), log_dose=False, prior_sd=prior_sd)) == wanted


def test_sound_simulated_trials_are_seldom_warned_of():
    rng = np.random.default_rng(2)
    tables = rng.binomial(30, expit(1.2 * (np.arange(6) - 2.5)), (100, 6))
    assert sum(bool(fit(range(6), [30] * 6, y, draws=4000).warnings) for y in tables) <= 3


@pytest.mark.parametrize(
    ("n", "responses", "options", "code"),
    [
        (5, [0, 0, 0, 5, 5, 5], {}, "separation"),
        (5, [5, 5, 2, 0, 0, 0], {}, "separation"),
        (5, [0, 0, 0, 0, 0, 0], {}, "separation"),
        (50, [1, 2, 3, 5, 8, 12], {}, "extrapolation"),
        (20, [10, 9, 11, 10, 9, 10], {}, "no_clear_effect"),
        (50, [2, 30, 10, 45, 20, 48], {}, "poor_fit"),
        (20, [1, 4, 9, 13, 18, 20], {"draws": 40}, "not_converged"),
        (20, [1, 4, 9, 13, 18, 20], {"prior_sd": 0.5}, "prior_sensitive"),
    ],
)
def test_each_fault_is_named(n, responses, options, code):
    assert code in codes(fit(range(1, 7), [n] * 6, responses, **options))


def test_one_overlapping_pair_is_near_separation():
    dead = np.arange(60) >= 30
    dead[[29, 30]] = True, False
    (notice,) = fit(range(60), np.ones(60), dead).warnings
    assert (notice.code, "nearly" in notice.message) == ("separation", True)


def test_a_seed_repeats_four_different_chains_and_progress_reaches_the_end():
    shares = []
    first = fit(DOSE, N, DEAD, draws=1001, seed=7, progress=shares.append).trace.draws
    assert first.shape == (4, 251, 2)
    assert np.array_equal(first, fit(DOSE, N, DEAD, draws=1001, seed=7).trace.draws)
    assert len(set(first[:, -1, 0])) == 4
    assert shares == sorted(shares) and shares[-1] == 1


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"responses": [1, 9, 3]}, "Row 2: there are more responses"),
        ({"n": [5, 5, -5]}, "Row 3: n is negative"),
        ({"responses": [0.1, 0.5, 0.9]}, "Row 1: responses is not a whole number"),
        ({"dose": [1, None, 3]}, "Row 2: dose is missing"),
        ({"dose": ["low", "mid", "high"]}, "list of numbers"),
        ({"dose": [1, 2]}, "lengths are 2, 3, 3"),
        ({"dose": [2, 2, 2]}, "two or more different doses"),
        ({"dose": [], "n": [], "responses": []}, "two or more different doses"),
        ({"dose": [0, 0, 2], "log_dose": True}, "above zero"),
        ({"dose": [1, -2, 3], "log_dose": True}, "Row 2: a negative dose"),
        ({"dose": [1, 2, 1e200]}, "Row 3: .* other units"),
        ({"group": ["a", "a", "b"]}, "Group “b” needs"),
        ({"group": ["a", None, "a"]}, "Row 2: the group is missing"),
        ({"log_dose": True, "logged_base": 10}, "not both"),
        ({"logged_base": 1}, "above 1"),
        ({"prior_sd": float("nan")}, "prior's sd"),
        ({"draws": 10**9}, "draws must be"),
        ({"seed": -1}, "seed"),
    ],
)
def test_bad_input_is_refused_with_its_cause(changes, cause):
    with pytest.raises(InputError, match=cause):
        fit(**{"dose": [1, 2, 3], "n": [5, 5, 5], "responses": [1, 2, 4]} | changes)


def test_bad_questions_are_refused():
    result = fit(DOSE, N, DEAD, log_dose=True)
    for ask in (lambda: result.ed(100), lambda: result.probability(-1), lambda: result.probability("high")):
        with pytest.raises(InputError):
            ask()


def test_fitting_does_not_import_scipy():
    script = "import sys, mcmc_core as m; m.fit([1, 2], [9, 9], [2, 7]).warnings; print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert "scipy" not in modules.split()
