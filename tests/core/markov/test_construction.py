import numpy as np
import pytest
from numpy.testing import assert_allclose

from mcmc_core.markov import analyse_chain, flows, gibbs_updates, metropolis_matrix


def test_a_metropolis_matrix_worked_by_hand():
    built = metropolis_matrix(np.array([2.0, 3, 5]), (1 - np.eye(3)) / 2)
    assert_allclose(built, [[0, 1 / 2, 1 / 2], [1 / 3, 1 / 6, 1 / 2], [1 / 5, 3 / 10, 1 / 2]])


@pytest.mark.parametrize("seed", range(20))
def test_any_proposal_gives_detailed_balance(seed):
    rng = np.random.default_rng(seed)
    weights = rng.random(6) * [1, 1, 1, 1, 0, 0]
    proposal = rng.random((6, 6)) * (rng.random((6, 6)) < 0.6) + 0.01 * np.eye(6)
    built = metropolis_matrix(weights, proposal / proposal.sum(axis=1, keepdims=True))
    assert built.min() >= 0
    assert_allclose(built.sum(axis=1), 1)
    assert_allclose(flows(weights, built), flows(weights, built).T)


def test_a_gibbs_update_draws_from_the_full_conditional():
    redraw_x, redraw_y = gibbs_updates(np.array([[1.0, 2, 3], [4, 0, 6]]))
    assert_allclose(redraw_x[0], [1 / 5, 0, 0, 4 / 5, 0, 0])
    assert_allclose(redraw_y[0], [1 / 6, 2 / 6, 3 / 6, 0, 0, 0])


def test_both_scans_keep_the_target_but_only_the_random_one_is_reversible():
    joint = np.array([[4.0, 1, 2], [1, 3, 5]])
    redraw_x, redraw_y = gibbs_updates(joint)
    for scan, reversible in [(redraw_x @ redraw_y, False), ((redraw_x + redraw_y) / 2, True)]:
        chain = analyse_chain(scan)
        assert_allclose(chain.limiting, joint.ravel() / 16)
        assert chain.reversible is reversible
