from fractions import Fraction
from math import gcd

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from mcmc_core.base import InputError
from mcmc_core.markov import analyse_chain


def matrix(text):
    return np.array([[Fraction(cell) for cell in row.split()] for row in text.split(";")], dtype=float)


def closed_classes(chain):
    return {"".join(each.states): each.period for each in chain.classes if each.recurrent}


def birth_and_death(up, down):
    moves = np.diag(up, 1) + np.diag(down, -1)
    return moves + np.diag(1 - moves.sum(axis=1))


RUIN = "1 0 0 0 0; 3/5 0 2/5 0 0; 0 3/5 0 2/5 0; 0 0 3/5 0 2/5; 0 0 0 0 1"
EHRENFEST = "0 1 0 0 0; 1/4 0 3/4 0 0; 0 1/2 0 1/2 0; 0 0 3/4 0 1/4; 0 0 0 1 0"
LEAKING = "1/2 1/4 1/4 0; 1/4 1/4 0 1/2; 0 0 1/2 1/2; 0 0 1/4 3/4"
ISLANDS = "1/2 1/2 0 0; 1/3 2/3 0 0; 0 0 3/4 1/4; 0 0 1 0"


@pytest.mark.parametrize(
    ("rows", "closed", "stationary", "has_limit", "reversible"),
    [
        ("1", {"0": 1}, "1", True, True),
        ("7/10 3/10; 1/10 9/10", {"01": 1}, "1/4 3/4", True, True),
        ("1/2 1/4 1/4; 1/2 0 1/2; 1/4 1/4 1/2", {"012": 1}, "2/5 1/5 2/5", True, True),
        (EHRENFEST, {"01234": 2}, "1/16 1/4 3/8 1/4 1/16", False, True),
        ("0 3/4 1/4; 1/4 0 3/4; 3/4 1/4 0", {"012": 1}, "1/3 1/3 1/3", True, False),
        ("0 1 0; 0 0 1; 1 0 0", {"012": 3}, "1/3 1/3 1/3", False, False),
        ("0.999999999999 1e-12; 2e-12 0.999999999998", {"01": 1}, "2/3 1/3", True, True),
        (RUIN, {"0": 1, "4": 1}, "1 0 0 0 0; 0 0 0 0 1", False, None),
        (LEAKING, {"23": 1}, "0 0 1/3 2/3", True, None),
        (ISLANDS, {"01": 1, "23": 1}, "2/5 3/5 0 0; 0 0 4/5 1/5", False, None),
        ("0 1 0; 1/2 0 1/2; 0 0 1", {"2": 1}, "0 0 1", True, None),  # a periodic class that is left
    ],
)
def test_textbook_chains(rows, closed, stationary, has_limit, reversible):
    chain = analyse_chain(matrix(rows))
    assert closed_classes(chain) == closed
    assert_allclose(chain.stationary, matrix(stationary), rtol=1e-14)
    assert chain.reversible is reversible
    assert chain.irreducible is (reversible is not None)
    if has_limit:
        assert_allclose(chain.limiting, matrix(stationary)[0], rtol=1e-14)
    else:
        assert chain.limiting is None


def test_gamblers_ruin():
    chain = analyse_chain(matrix(RUIN))
    assert_allclose(chain.absorption[:, 1], [0, 8 / 65, 4 / 13, 38 / 65, 1], rtol=1e-14)
    assert_allclose(chain.mean_steps, [0, 33 / 13, 50 / 13, 43 / 13, 0], rtol=1e-14)


def test_a_long_fair_game_lasts_k_times_n_minus_k_steps():
    half, purse = np.full(299, 0.5), np.arange(301)
    chain = analyse_chain(birth_and_death([0, *half], [*half, 0]))
    assert_allclose(chain.absorption[:, 1], purse / 300, rtol=1e-12)
    assert_allclose(chain.mean_steps, purse * (300 - purse), rtol=1e-12)


def test_tiny_probabilities_keep_their_digits():
    e = 1e-9
    distribution = analyse_chain([[1 - e, e, 0], [0.5, 0.5 - e, e], [0, 0.5, 0.5]]).limiting
    assert_allclose(distribution / distribution[0], [1, 2e-9, 4e-18], rtol=1e-14)


def test_a_leak_below_rounding_is_still_a_leak():
    chain = analyse_chain([[1, 0, 0, 0], [1e-20, 0.5, 0.5, 0], [0, 0.5, 0.5, 3e-20], [0, 0, 0, 1]])
    assert_allclose(chain.absorption[1], [1 / 4, 3 / 4], rtol=1e-14)
    assert chain.mean_steps[1] == pytest.approx(5e19, rel=1e-14)


def test_a_thousand_states_in_weakly_linked_blocks():
    # A walk along symmetric weights is reversible, with π in proportion to each state's total weight.
    rng = np.random.default_rng(1)
    block = rng.integers(5, size=1000)
    weights = rng.random((1000, 1000)) * np.where(block[:, None] == block, 10.0**-block, 1e-18)
    weights += weights.T
    chain = analyse_chain(weights / weights.sum(axis=1, keepdims=True))
    assert_allclose(chain.limiting, weights.sum(axis=1) / weights.sum(), rtol=1e-13)
    assert chain.reversible


def test_a_large_chain_that_is_not_reversible_keeps_its_distribution():
    rows = np.random.default_rng(2).dirichlet(np.full(200, 0.05), size=200)
    chain = analyse_chain(rows)
    assert_allclose(chain.limiting @ rows, chain.limiting, rtol=1e-13)
    assert chain.reversible is False


def test_two_wells_share_the_distribution_across_a_barrier_too_deep_for_floats():
    up = np.repeat([1e-6, 0.5], 100)
    shuffle = np.random.default_rng(3).permutation(201)
    chain = analyse_chain(birth_and_death(up, up[::-1])[np.ix_(shuffle, shuffle)])
    distribution = chain.limiting[np.argsort(shuffle)]
    assert_allclose(distribution[[0, 1, -2, -1]], np.array([1, 2e-6, 2e-6, 1]) * (1 - 2e-6) / 2, rtol=1e-12)
    assert chain.reversible


def test_a_wait_too_long_for_floats_is_infinite():
    chain = analyse_chain(birth_and_death([0] + [0.5] * 99, [1e-6] * 100))
    assert chain.mean_steps[-1] == np.inf
    assert_allclose(chain.absorption, 1)


@st.composite
def sparse_chains(draw):
    size = draw(st.integers(1, 7))
    rows = [draw(st.lists(st.integers(0, size - 1), min_size=1, max_size=3)) for _ in range(size)]
    return np.array([np.bincount(row, minlength=size) / len(row) for row in rows])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(sparse_chains())
def test_agrees_with_the_definitions(rows):
    chain, identity = analyse_chain(rows), np.eye(len(rows))
    powers = np.array([np.linalg.matrix_power(rows, n) for n in range(25)])
    reaches = powers.any(axis=0)
    assert sorted(state for each in chain.classes for state in each.states) == list(chain.states)
    transient = np.zeros(len(rows), dtype=bool)
    for each in chain.classes:
        members = [int(state) for state in each.states]
        i = members[0]
        assert members == np.flatnonzero(reaches[i] & reaches[:, i]).tolist()
        assert each.recurrent == reaches[reaches[i], i].all()
        assert each.period == (gcd(*np.flatnonzero(powers[:, i, i])) or None)
        transient[members] = not each.recurrent

    lazy_limit = np.linalg.matrix_power((rows + identity) / 2, 2**17)
    assert_allclose(chain.absorption @ chain.stationary, lazy_limit, atol=1e-9)
    far = np.linalg.matrix_power(rows, 2**17)
    assert (chain.limiting is not None) == np.allclose(far, far[0])
    assert_allclose(chain.mean_steps, transient * (1 + rows @ chain.mean_steps))


@pytest.mark.parametrize(
    "row", [[0.7, 0.2, 0.1], [Fraction(1, 3)] * 3, [0.333333333333333] * 3, np.float32([0.7, 0.2, 0.1])]
)
def test_float_rounding_is_accepted(row):
    assert_allclose(analyse_chain([row] * 3).limiting, np.array(row, dtype=float), rtol=1e-6)


@pytest.mark.parametrize(
    ("rows", "states", "message"),
    [
        ([[0.5, 0.5], [0.5, 0.4]], ["rain", "sun"], r"Row 2 \(sun\) sums to 0.9,"),
        ([[0.333333333] * 3] * 3, None, "Row 1 sums to 0.999999999,.*fractions"),
        ([[0.7, 0.1], [0.3, 0.9]], None, "transpose"),
        ([[70, 30], [10, 90]], None, "percentages"),
        ([[7, 2], [1, 4]], None, "counts"),
        (np.zeros((9, 9)), None, "9 rows miss 1"),
        ([[1.5, -0.5], [0, 1]], None, "Row 1, column 2 holds -0.5"),
        ([[1, 0], [np.nan, 1]], None, "Row 2, column 1 holds nan"),
        ([[1, 0]], None, "1 by 2"),
        ([[1, 0], [1]], None, "square"),
        ([[1j]], None, "real numbers"),
        ([["one"]], None, "real numbers"),
        ([], None, "square"),
        (np.eye(1001), None, "limit is 1,000"),
        (np.eye(2), ["a"], "2 states but 1 names"),
        (np.eye(2), ["a", "a"], "called “a”"),
        (np.eye(2), ["a", " "], "row 2 has no name"),
        (np.eye(2), "ab", "list of names"),
    ],
)
def test_refusals_name_the_cause(rows, states, message):
    with pytest.raises(InputError, match=message):
        analyse_chain(rows, states=states)
