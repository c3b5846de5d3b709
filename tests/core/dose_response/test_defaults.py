"""What `fit` chooses when it is not told, and what it does when its chains fail."""

import numpy as np
import pytest

from mcmc_core import NoAnswerError, fit, fit_measured
from mcmc_core.dose_response import groups, reporting_to
from mcmc_core.dose_response.defaults import rises_by_multiples
from tests.core.dose_response.tables import RYEGRASS, SELENATE

DOSE, N, DEAD = np.array([0, 1, 2, 4, 8, 16.0]), np.full(6, 20), np.array([0, 1, 4, 10, 16, 19])
TANKS = np.repeat([1, 2, 4, 8], 3), [20] * 12, [0, 8, 1, 2, 14, 5, 19, 7, 13, 20, 12, 19]


def chosen(*table, **options):
    return {each.option: each.value for each in fit(*table, draws=400, **options).chosen}


def codes(result):
    return [notice.code for notice in result.warnings]


@pytest.mark.parametrize(
    "doses",
    [
        [100, 1, 10, 1],
        [1, 3, 10, 30],
        [0, 2.5, 5, 10, 20, 50],
        [0, 1, 2, 4],
        [10, 13, 17, 22, 28],
        [1, 100],
        [0.001, 0.01, 0.1, 1, 2, 3, 4, 5, 6],
    ],
)
def test_doses_that_rise_by_multiples(doses):
    assert rises_by_multiples(doses)


@pytest.mark.parametrize(
    "doses",
    [
        range(30),
        range(300),
        [0, 5, 10],
        [1, 2, 3],
        [5, 10, 15, 20, 30],
        [-1, 1, 10, 100],
        [0.3, 0.7, 1, 1.3, 1.7],
        [0],
        [],
    ],
)
def test_doses_that_do_not(doses):
    assert not rises_by_multiples(doses)


def test_tenfold_doses_give_the_middle_one_of_a_symmetric_table():
    result = fit([0.01, 0.1, 1, 10, 100], [20] * 5, [1, 4, 10, 16, 19])
    assert (result.ed50.q50, codes(result)) == (pytest.approx(1, rel=0.03), [])


@pytest.mark.parametrize(
    ("table", "options", "wanted"),
    [
        ((DOSE, N, DEAD), {}, {"log_dose": True, "background": True, "overdispersed": False}),
        ((DOSE, N, DEAD), {"prior_sd": 100, "background": False}, {"log_dose": True, "overdispersed": False}),
        ((DOSE, N, DEAD), {"log_dose": False}, {"overdispersed": False}),
        ((DOSE, N, DEAD), {"logged_base": 2}, {"overdispersed": False}),
        ((range(6), N, DEAD), {}, {"log_dose": False, "overdispersed": False}),
        ((range(6), N, DEAD), {"background": True}, {"log_dose": True, "overdispersed": False}),
        ((DOSE - 1, N, DEAD), {"overdispersed": False}, {"log_dose": False}),
        (TANKS, {}, {"log_dose": True, "overdispersed": True}),
    ],
)
def test_only_what_was_not_given_is_chosen(table, options, wanted):
    assert chosen(*table, **options) == wanted


@pytest.mark.parametrize(
    ("dose", "n", "dead", "group"),
    [
        (DOSE.repeat(20), np.ones(120), (np.arange(20) < DEAD[:, None]).ravel(), None),
        (np.tile(DOSE, 2), [*DEAD, *(N - DEAD)], [*DEAD, *[0] * 6], None),
        (np.tile(DOSE, 2), np.tile(N, 2), np.tile(DEAD, 2), list("aaaaaabbbbbb")),
        ([0, *DOSE], [20, *N], [1, *DEAD], None),
    ],
    ids=["subjects", "frequencies", "groups", "two controls"],
)
def test_other_repeated_doses_are_not_repeated_batches(dose, n, dead, group):
    assert not chosen(dose, n, dead, group=group)["overdispersed"]


def test_tanks_that_differ_widen_the_interval_unless_the_binomial_is_asked_for():
    usual, binomial = fit(*TANKS), fit(*TANKS, overdispersed=False)
    assert (codes(usual), codes(binomial)) == ([], ["overdispersed"])
    assert np.ptp(usual.ed50) > 1.5 * np.ptp(binomial.ed50)


def test_tanks_that_live_or_die_whole_count_about_as_one_subject_each():
    dose, died = np.repeat([1, 2, 4, 8], 5), np.array([*"00000", *"00010", *"01101", *"11110"], int)
    tanks, subjects = fit(dose, [20] * 20, 20 * died, draws=4000), fit(dose, [1] * 20, died, draws=4000)
    widths = [np.ptp(np.log(each.ed50)) for each in (tanks, subjects)]
    assert tanks.overdispersed and 0.5 < widths[0] / widths[1] < 2  # the binomial's is under a quarter


def test_single_batches_that_stray_get_the_beta_binomial_and_still_a_doubt_about_the_curve():
    usual = fit(*SELENATE, log_dose=True, draws=4000)
    assert (usual.overdispersed, codes(usual)) == (True, ["poor_fit"])
    assert usual.ed50 == fit(*SELENATE, **usual.options, draws=4000).ed50


def test_a_linear_scale_for_multiples_is_not_excused_as_scatter():
    result = fit([0.01, 0.1, 1, 10, 100], [20] * 5, [1, 4, 10, 16, 19], log_dose=False)
    assert (result.overdispersed, codes(result)) == (False, ["poor_fit"])


def test_only_the_groups_with_controls_get_a_background():
    table, group = np.tile([DOSE, N, DEAD], 2)[:, 1:], list("aaaaabbbbbb")
    result = fit(*table, group=group, draws=400)
    assert [each.has_background for each in result.groups.values()] == [False, True]
    assert fit(*table, group=group, draws=400, **result.options).ed50_ratios == result.ed50_ratios


@pytest.mark.parametrize(
    ("dose", "n", "dead"), [(DOSE, N, DEAD), (DOSE[1:], N[1:], DEAD[1:]), (DOSE, N // 4, [0, 0, 1, 1, 2, 4])]
)
def test_counting_survivors_gives_the_same_effective_doses(dose, n, dead):
    deaths, survivors = fit(dose, n, dead), fit(dose, n, n - dead)
    for percent in (10, 50, 90):
        assert survivors.ed(percent).q50 == pytest.approx(deaths.ed(percent).q50, rel=0.05)
    assert codes(survivors) == codes(deaths)


def test_a_default_run_goes_on_until_it_passes_its_checks(monkeypatch):
    monkeypatch.setattr(groups, "DEFAULT_DRAWS", 300)
    result = fit(DOSE, N, DEAD)
    assert result.draws > 300 and result.converged


@pytest.mark.parametrize(("function", "table"), [(fit, (DOSE, N, DEAD)), (fit_measured, RYEGRASS)])
def test_a_default_run_that_cannot_pass_gives_no_answer(function, table, monkeypatch):
    monkeypatch.setattr(groups, "DEFAULT_DRAWS", 16)
    with pytest.raises(NoAnswerError) as caught:
        function(*table)
    assert (codes(caught.value), caught.value.trace.draws.shape[:2]) == (["not_converged"], (4, 64))
    assert "not_converged" in codes(function(*table, draws=256))


def test_other_priors_and_models_give_no_numbers_from_chains_that_fail(monkeypatch):
    result = fit(DOSE, N, DEAD)
    monkeypatch.setattr("mcmc_core.dose_response.result.ENOUGH_DRAWS", 100)
    monkeypatch.setattr("mcmc_core.dose_response.result._MOST_REFITTED_DRAWS", 200)
    assert [np.isnan(each.ed50.q50) for each in result.sensitivity] == [True, False, True]
    assert [each.label for each in result.comparison] == [result.label]


@pytest.mark.parametrize("part", ["sensitivity", "comparison"])
def test_a_listener_can_stop_a_fit_and_any_refit_part_way(part):
    def stop(share):
        if 0.1 < share < 0.5:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        fit(*TANKS, progress=stop)
    result = fit(*TANKS, draws=2000)
    with pytest.raises(TimeoutError), reporting_to(stop):
        getattr(result, part)
