"""The mode finder and the fitted proposal, against closed forms."""

import numpy as np
import pytest
from scipy import stats

from mcmc_core.inference.modes import Laplace, find_mode, highest_mode
from mcmc_core.inference.proposal import fitted_proposal

SD = np.array([1e4, 1.0, 1e-3])
CORRELATION = np.array([[1, 0.99, 0], [0.99, 1, 0], [0, 0, 1]])


def ill_scaled(points):
    z = points / SD - 5
    pull = z @ np.linalg.inv(CORRELATION)
    return -np.vecdot(z, pull) / 2, -pull / SD


def two_modes(points):
    return np.logaddexp(
        *(np.log(w) + stats.norm(m, 0.5).logpdf(points).sum(1) for w, m in [(0.8, 3), (0.2, -3)])
    )


@pytest.mark.parametrize("has_gradient", [True, False])
def test_the_laplace_approximation_of_a_normal_is_exact_in_any_units(has_gradient):
    if has_gradient:
        mode, factor = find_mode(ill_scaled, np.zeros(3), np.eye(3)).laplace
    else:
        mode, factor = highest_mode(lambda x: ill_scaled(x)[0], np.zeros((1, 3)), 100 * SD)
    assert mode / SD == pytest.approx([5] * 3, abs=0.01)
    assert factor @ factor.T / np.outer(SD, SD) == pytest.approx(CORRELATION, abs=1e-3)


def test_the_highest_of_two_modes():
    found = highest_mode(two_modes, np.array([[-3.0, -3], [1, 2]]), np.ones(2))
    assert found.mode == pytest.approx([3, 3], abs=0.01)


def test_a_proposal_grows_to_cover_a_mode_that_it_was_not_told_of():
    rng, peak, wide = np.random.default_rng(0), Laplace(np.full(2, 3.0), np.eye(2) / 2), 3 * np.eye(2)
    proposal = fitted_proposal(two_modes, peak, rng, wide=Laplace(np.zeros(2), wide), may_hide_modes=True)
    assert proposal.is_good
    assert np.mean(proposal.source.draw(rng, 4000)[:, 0] < 0) == pytest.approx(0.2, abs=0.1)


def test_coordinates_that_are_not_fitted_are_drawn_from_the_density_stated():
    rng, exact = np.random.default_rng(0), stats.norm([0.5, 0, 0], 1)
    peak = Laplace(np.zeros(1), np.eye(1))
    source = fitted_proposal(lambda x: exact.logpdf(x).sum(1), peak, rng, normal_rest=2).source
    points = source.draw(rng, 100_000)
    weights = np.exp(exact.logpdf(points).sum(1) - source.log_density(points))
    assert np.average(points**2, axis=0, weights=weights) == pytest.approx([1.25, 1, 1], abs=0.03)
