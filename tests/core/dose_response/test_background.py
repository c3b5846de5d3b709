"""A background rate that no control showed, and default priors that mean the same for every curve."""

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

from mcmc_core import InputError, fit
from tests.core.dose_response.quadrature import standardise
from tests.core.dose_response.test_curves_and_scatters import CDFS, assert_moments, draws_of, grid

DOSE, N, DEAD = np.array([0, 1, 2, 4, 8, 16.0]), np.full(6, 20), np.array([0, 3, 5, 8, 13, 17])


@pytest.mark.parametrize(("curve", "prior_sd"), [("logistic", 10), ("cloglog", 7)])
def test_a_background_that_no_control_showed_matches_quadrature(curve, prior_sd):
    x = np.log(DOSE[1:])
    centre, spread = standardise(x, N[1:])
    a, b, logit_c = grid((-9, 1.5, 80), (0, 8, 60), (-26, 0.5, 70))
    c = expit(logit_c)
    p = c[:, None] + (1 - c[:, None]) * CDFS[curve](a[:, None] + b[:, None] * (x - centre) / spread)
    logs = stats.binom.logpmf(DEAD[1:], N[1:], p).sum(axis=1) + stats.binom.logpmf(0, 20, c)
    logs += (
        np.log(c * (1 - c)) / 2 + stats.cauchy.logpdf(b, 0, prior_sd / 4) - (a**2 + b**2) / (2 * prior_sd**2)
    )
    result = fit(DOSE, N, DEAD, curve=curve)
    assert_moments(draws_of(result, "background"), c, logs)
    assert_moments(draws_of(result, "slope"), b / spread, logs)
    assert f"N(0, {prior_sd}²)" in result.prior_text


def test_asking_changes_nothing_where_a_control_responded():
    survivors = N - DEAD
    usual, asked = (fit(DOSE, N, survivors, log_dose=True, background=f, draws=400) for f in (False, True))
    assert np.array_equal(usual.trace.draws, asked.trace.draws)


@pytest.mark.parametrize("shared_slope", [False, True])
def test_every_group_gets_the_background(shared_slope):
    table, group = np.tile([DOSE, N, DEAD], 2), list("aaaaaabbbbbb")
    result = fit(*table, group=group, log_dose=True, background=True, shared_slope=shared_slope, draws=400)
    assert all(each.has_background for each in result.groups.values())


@pytest.mark.parametrize(("rows", "log_dose"), [(slice(None), False), (slice(1, None), True)])
def test_a_background_needs_controls(rows, log_dose):
    with pytest.raises(InputError, match="no controls"):
        fit(DOSE[rows], N[rows], DEAD[rows], log_dose=log_dose, background=True)


@pytest.mark.parametrize("curve", ["probit", "cloglog"])
def test_every_default_prior_expects_curves_as_steep_as_the_logistic_does(curve):
    def median_distance_between_quartiles(name):
        model = fit(DOSE, N, DEAD, curve=name, background=False, draws=16)._model
        points = model.prior_draws(np.random.default_rng(0), 1000)
        return np.median(np.abs(model.effective_x(points, 0.75) - model.effective_x(points, 0.25)))

    wanted = median_distance_between_quartiles("logistic")
    assert median_distance_between_quartiles(curve) == pytest.approx(wanted, rel=0.03)
