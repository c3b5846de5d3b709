import numpy as np
import pytest
from numpy.testing import assert_allclose

from mcmc_core.markov import analyse_chain, n_step_matrix

OZ = np.array([[2, 1, 1], [2, 0, 2], [1, 1, 2]]) / 4


def test_the_land_of_oz():
    """Kemeny and Snell's example, whose times can be checked by hand."""
    chain = analyse_chain(OZ)
    assert_allclose(chain.mean_first_passage, [[0, 4, 10 / 3], [8 / 3, 0, 8 / 3], [10 / 3, 4, 0]])
    assert_allclose(chain.mean_return, [2.5, 5, 2.5])


def test_a_periodic_ring_takes_k_times_n_minus_k_steps():
    step = np.roll(np.eye(10), 1, axis=1)
    chain = analyse_chain((step + step.T) / 2)
    apart = abs(np.subtract.outer(range(10), range(10)))
    assert_allclose(chain.mean_first_passage, apart * (10 - apart))
    assert_allclose(chain.mean_return, 10)


@pytest.mark.parametrize("seed", range(40))
def test_sparse_chains_agree_with_one_linear_system_for_each_target(seed):
    rng = np.random.default_rng(seed)
    size = rng.integers(1, 12)
    matrix = (rng.random((size, size)) < 0.1) + np.eye(size)[rng.integers(size, size=size)] * 0.7
    matrix /= matrix.sum(axis=1, keepdims=True)
    chain = analyse_chain(matrix)
    for target in range(size):
        stopped = matrix.copy()
        stopped[target] = 0
        sure = np.linalg.matrix_power(stopped, 2**20).sum(axis=1) < 1e-30
        sure[target] = False
        times = np.full(size, np.inf)
        times[target] = 0
        times[sure] = np.linalg.solve(np.eye(sure.sum()) - matrix[np.ix_(sure, sure)], np.ones(sure.sum()))
        assert_allclose(chain.mean_first_passage[:, target], times)
        possible = matrix[target] > 0
        assert_allclose(chain.mean_return[target], 1 + matrix[target, possible] @ times[possible])


def test_short_times_stay_exact_beside_enormous_ones():
    rare = 1e-40
    times = analyse_chain([[0, 1, 0], [1, 0, rare], [0, 0.5, 0.5]]).mean_first_passage
    assert_allclose(times, [[0, 1, 2 / rare], [1, 0, 2 / rare], [3, 2, 0]], rtol=1e-14)


def test_a_trap_counts_even_if_its_chance_underflows():
    up, size = 1e-30, 40
    matrix = np.eye(size, k=-1) + up * np.eye(size, k=1)
    matrix[[0, -1]] = np.eye(size)[[0, -1]]
    assert np.isinf(analyse_chain(matrix).mean_first_passage[1:, 0]).all()
    matrix[-1] = np.eye(size)[-2]
    assert_allclose(analyse_chain(matrix).mean_first_passage[:, 0], range(size))


def test_powers():
    for steps in range(7):
        assert_allclose(n_step_matrix(OZ, steps), np.linalg.matrix_power(OZ, steps))
    assert_allclose(n_step_matrix(OZ * (1 + 1e-12), 10**9), [[0.4, 0.2, 0.4]] * 3, rtol=1e-12)
