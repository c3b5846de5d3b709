import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mcmc_core import analyse_chain

OZ = [[0.5, 0.25, 0.25], [0.5, 0, 0.5], [0.25, 0.25, 0.5]]
URN = [[0, 1, 0, 0, 0], [0.25, 0, 0.75, 0, 0], [0, 0.5, 0, 0.5, 0], [0, 0, 0.75, 0, 0.25], [0, 0, 0, 1, 0]]


def ruin(size, win):
    matrix = win * np.eye(size + 1, k=1) + (1 - win) * np.eye(size + 1, k=-1)
    matrix[[0, -1]] = np.eye(size + 1)[[0, -1]]
    return matrix


def winning_streak(size):
    matrix = np.eye(size, k=1) / 2
    matrix[:, 0] = matrix[-1, -1] = 0.5
    return matrix


@pytest.mark.parametrize(
    ("matrix", "exact"),
    [
        (OZ, [1, 0.25, -0.25]),
        (URN, [1, -1, 0.5, -0.5, 0]),
        (np.roll(np.eye(4), 1, axis=1), [1, 1j, -1j, -1]),
        ([[1]], [1]),
        (winning_streak(20), [1] + [0] * 19),
    ],
)
def test_eigenvalues(matrix, exact):
    assert_allclose(analyse_chain(matrix).eigenvalues, exact, atol=1e-11)


def test_eigenvalues_of_a_long_unfair_game():
    exact = [1, 1, *(2 * math.sqrt(0.09) * np.cos(np.arange(1, 200) * np.pi / 200))]
    assert_allclose(np.sort(analyse_chain(ruin(200, 0.1)).eigenvalues), np.sort(exact), atol=1e-11)


def test_eigenvalues_that_rounding_decides_are_left_out():
    found = analyse_chain((winning_streak(20) + np.eye(20)) / 2).eigenvalues
    assert found[0] == 1
    assert np.all(np.isnan(found[1:]) | (np.abs(found[1:] - 0.5) < 1e-5))


@pytest.mark.parametrize(("a", "b"), [(0.1, 0.5), (0.9, 0.95), (0.001, 0.002), (1e-9, 3e-9), (0.5, 0)])
def test_two_states(a, b):
    chain, furthest = analyse_chain([[1 - a, a], [b, 1 - b]]), max(a, b) / (a + b)
    log_rate = math.log1p(-a - b) if a + b < 1 else math.log(a + b - 1)
    steps, distances = np.transpose(chain.distance)
    assert chain.mixing_time == math.ceil(math.log(0.25 / furthest) / log_rate - 1e-9)
    assert_allclose(distances, furthest * np.exp(steps * log_rate), atol=1e-9)
    assert distances[-1] < 1e-4


def test_a_periodic_chain_never_mixes():
    chain = analyse_chain(URN)
    assert chain.mixing_time is None
    assert chain.distance[-1][1] == pytest.approx(0.5)


def test_a_gambler_never_mixes_but_nears_the_long_run_of_the_start():
    chain = analyse_chain(ruin(2, 0.4))
    assert chain.mixing_time is None
    assert chain.distance[:2] == [(0, 1), (1, 0)]


def test_the_shortest_and_longest_mixing_times():
    assert analyse_chain([[1]]).mixing_time == 0
    assert analyse_chain([[1, 1e-40], [1e-40, 1]]).mixing_time == math.inf
