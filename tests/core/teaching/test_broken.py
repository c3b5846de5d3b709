import numpy as np
import pytest
from numpy.testing import assert_allclose

from mcmc_core.samplers import Gibbs, Metropolis, MultiplicativeStep, run_chains
from mcmc_core.teaching import broken
from mcmc_core.teaching.catalogue import TARGETS
from mcmc_core.teaching.distributions import Gamma
from mcmc_core.teaching.targets import correlated
from tests.core.invariance import invariance_faults

WEIGHTS = np.array([2.0, 3, 5])
LOPSIDED = np.tile([0.6, 0.3, 0.1], (3, 1))
EITHER_OTHER = (1 - np.eye(3)) / 2
CHAINS = 40_000


def on_three_states(kernel, proposal):
    return kernel(broken.staircase_target(WEIGHTS), broken.StateProposal(proposal))


def settled(kernel, start, steps=40):
    return run_chains(kernel, draws=steps, chains=CHAINS, start=start, seed=0).draws[:, -1]


@pytest.mark.parametrize(
    ("wrong", "proposal"), [(broken.NoHastings, LOPSIDED), (broken.DroppedRejections, EITHER_OTHER)]
)
def test_invariance_catches_a_broken_metropolis(wrong, proposal):
    assert invariance_faults(on_three_states(Metropolis, proposal)) == []
    assert "marginal" in invariance_faults(on_three_states(wrong, proposal))[0]


def test_invariance_catches_stale_gibbs_by_its_second_moments_alone():
    faults = invariance_faults(broken.StaleGibbs(correlated(0.9)))
    assert faults
    assert all("second moment" in fault for fault in faults)


@pytest.mark.parametrize(
    ("wrong", "distribution", "proposal", "limit"),
    [
        (broken.NoHastings, broken.distribution_without_hastings, LOPSIDED, np.array([12, 9, 5]) / 26),
        (
            broken.DroppedRejections,
            broken.distribution_without_rejections,
            EITHER_OTHER,
            np.array([4, 5, 5]) / 14,
        ),
    ],
)
def test_a_broken_metropolis_settles_on_its_own_distribution(wrong, distribution, proposal, limit):
    assert_allclose(distribution(WEIGHTS, proposal), limit)
    shares = np.bincount(settled(on_three_states(wrong, proposal), [2.5])[:, 0].astype(int)) / CHAINS
    assert (np.abs(shares - limit) < 4 * np.sqrt(limit * (1 - limit) / CHAINS)).all()


def test_without_hastings_a_multiplicative_step_turns_gamma_3_into_gamma_2():
    ends = settled(broken.NoHastings(TARGETS["gamma"].build(), MultiplicativeStep(1.0)), [3.0])
    assert ends.mean() == pytest.approx(2, abs=4 * Gamma(2, 1).sd / np.sqrt(CHAINS))


@pytest.mark.parametrize(("kernel", "correlation"), [(broken.StaleGibbs, 0), (Gibbs, 0.9)])
def test_stale_values_keep_the_marginals_and_lose_the_correlation(kernel, correlation):
    ends = settled(kernel(correlated(0.9)), [0.0, 0.0])
    expected = [[1, correlation], [correlation, 1]]
    assert_allclose(np.cov(ends.T), expected, atol=4 * np.sqrt(2 / CHAINS))


def test_a_staircase_is_a_distribution():
    (distribution,) = broken.staircase_target(WEIGHTS).truth.marginals
    x = np.linspace(-1, 4, 5000, endpoint=False) + 0.0005
    mass = distribution.pdf(x) / 1000
    assert_allclose(mass.cumsum(), distribution.cdf(x + 0.0005), atol=1e-12)
    assert_allclose(
        [mass @ x, mass @ (x - distribution.mean) ** 2], [distribution.mean, distribution.sd**2], rtol=1e-6
    )
