import numpy as np
import pytest

from mcmc_core.samplers import Gibbs, run_chains
from mcmc_core.teaching.normal_blocks import block_update, sweep_autocorrelation
from mcmc_core.teaching.targets import correlated
from tests.core.invariance import invariance_faults

COVARIANCE = np.array([[1, 0.9, 0.3], [0.9, 2, -0.4], [0.3, -0.4, 1.5]])


def test_a_block_is_drawn_from_its_conditional_and_the_rest_stay():
    start = np.tile([5.0, 1.0, -7.0], (200_000, 1))
    end = block_update(COVARIANCE, [0, 2])(np.random.default_rng(0), start)
    cross = COVARIANCE[[0, 2], 1]
    assert np.all(end[:, 1] == 1) and np.all(start[:, 0] == 5)
    assert end[:, [0, 2]].mean(axis=0) == pytest.approx(cross / 2, abs=0.012)
    left = COVARIANCE[np.ix_([0, 2], [0, 2])] - np.outer(cross, cross) / 2
    np.testing.assert_allclose(np.cov(end[:, [0, 2]].T), left, atol=0.02)


@pytest.mark.parametrize("blocks", [[[0, 1]], [[0], [1]]])
def test_blocks_keep_the_target(blocks):
    target = correlated(0.9)
    kernel = Gibbs(target, blocks=[block_update(target.truth.covariance, block) for block in blocks])
    assert invariance_faults(kernel, chains=50_000, steps=5) == []


@pytest.mark.parametrize("random_scan", [False, True])
@pytest.mark.parametrize("rho", [-0.7, 0.0, 0.9])
def test_the_kernel_has_the_autocorrelation_of_the_theory(rho, random_scan):
    target, rng = correlated(rho), np.random.default_rng(0)
    start = target.truth.draw(rng, 60_000)
    x = run_chains(Gibbs(target, random_scan), draws=4, start=start, seed=rng).path[..., 0]
    theory = sweep_autocorrelation(rho, np.arange(5), random_scan=random_scan)
    assert np.corrcoef(x.T)[0] == pytest.approx(theory, abs=0.025)
