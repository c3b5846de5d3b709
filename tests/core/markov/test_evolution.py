import numpy as np
from numpy.testing import assert_allclose

from mcmc_core.markov import distributions_over_time, flows, total_variation, walk

OZ = np.array([[2, 1, 1], [2, 0, 2], [1, 1, 2]]) / 4


def test_forecast_in_oz():
    distributions = distributions_over_time(np.array([0.0, 1, 0]), OZ, 3)
    assert_allclose(distributions[2:], [[3 / 8, 1 / 4, 3 / 8], [13 / 32, 3 / 16, 13 / 32]])


def test_chapman_kolmogorov():
    powers = distributions_over_time(np.eye(3), OZ, 5)
    assert_allclose(powers[5], powers[2] @ powers[3])


def test_the_ehrenfest_urn_alternates_for_ever():
    down = np.arange(1, 5) / 4
    distributions = distributions_over_time(np.eye(5)[0], np.diag(down, -1) + np.diag(down[::-1], 1), 101)
    assert_allclose(distributions[100:], [[1 / 8, 0, 3 / 4, 0, 1 / 8], [0, 1 / 2, 0, 1 / 2, 0]])


def test_two_states_forget_their_start_by_three_fifths_a_step():
    distributions = distributions_over_time(np.array([1.0, 0]), np.array([[0.7, 0.3], [0.1, 0.9]]), 10)
    assert_allclose(total_variation(distributions, np.array([0.25, 0.75])), 0.75 * 0.6 ** np.arange(11))


def test_a_biased_cycle_has_unequal_flows():
    flow = flows(np.full(3, 1 / 3), np.array([[0, 3, 1], [1, 0, 3], [3, 1, 0]]) / 4)
    assert_allclose([flow[0, 1], flow[1, 0]], [1 / 4, 1 / 12])


def test_a_walk_moves_by_its_rows():
    path = walk(OZ, 1, np.random.default_rng(0).random(50_000))
    counts = np.bincount(3 * path[:-1] + path[1:], minlength=9).reshape(3, 3)
    visits = counts.sum(axis=1, keepdims=True)
    assert path[0] == 1
    assert (np.abs(counts - visits * OZ) <= 4 * np.sqrt(visits * OZ * (1 - OZ))).all()


def test_extreme_uniforms_never_make_an_impossible_move():
    rows = np.array([[0, 0.7, 0.2, 0.1, 0]] * 5)
    assert walk(rows, 0, np.array([0, np.nextafter(1, 0)])).tolist() == [0, 1, 3]
