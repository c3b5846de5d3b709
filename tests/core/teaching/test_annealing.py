from itertools import permutations

import numpy as np
import pytest
from scipy import stats

from mcmc_core.teaching.annealing import anneal, reversals, shortest_trip, swaps, trip_length
from mcmc_core.teaching.cipher import (
    chance_after_one,
    chance_after_two,
    plain,
    reading_cost,
    substitute,
    symbols_of,
)

ORDERS = np.array([*permutations(range(5))])
TRIP = trip_length(np.random.default_rng(0).uniform(0, 5, (5, 2)))


def five_letters(keys):
    """Only a to e are in doubt."""
    whole = np.column_stack([keys, np.tile(np.arange(5, 26), (len(keys), 1))])
    return reading_cost(symbols_of("a bad cab faced a dead bee"))(whole)


def chance_of_fit(cost, moves, temperature, run_at, chains=20_000):
    rng, weights = np.random.default_rng(0), np.exp(-cost(ORDERS) / temperature)
    chances, digits = weights / weights.sum(), 5 ** np.arange(5)[::-1]
    start = ORDERS[rng.choice(len(ORDERS), chains, p=chances)]
    orders, costs = anneal(rng, cost, moves, start, np.full(6, run_at))
    assert np.mean(np.any(orders[-1] != start, axis=1)) > 0.5
    np.testing.assert_allclose(costs[-1], cost(orders[-1]))
    seen = np.bincount(np.searchsorted(ORDERS @ digits, orders[-1] @ digits), minlength=len(ORDERS))
    return stats.chisquare(seen, chains * chances).pvalue


@pytest.mark.parametrize(("cost", "moves", "heat"), [(TRIP, reversals(5), 2), (five_letters, swaps(5), 20)])
def test_a_steady_temperature_keeps_its_own_target_and_no_other(cost, moves, heat):
    assert chance_of_fit(cost, moves, heat, heat) > 1e-5
    assert chance_of_fit(cost, moves, heat, 1.4 * heat) < 1e-9


def test_the_shortest_trip_round_a_regular_polygon_is_its_edge():
    angles = 2 * np.pi * np.array([0, 3, 6, 1, 4, 2, 5]) / 7
    towns = np.column_stack([np.cos(angles), np.sin(angles)])
    assert trip_length(towns)(shortest_trip(towns)[None]) == pytest.approx(14 * np.sin(np.pi / 7))


def test_the_counts_are_of_english():
    (t, h, e, q, u), pairs, triples = symbols_of("thequ")[1:-1], chance_after_one(), chance_after_two()
    assert pairs[q, u] > 0.99 and triples[t, h].argmax() == e and triples[t, h, q] < 1e-4
    np.testing.assert_allclose(triples.sum(axis=2), 1)


def test_a_keys_cost_is_that_of_the_text_which_it_reads():
    key, same = np.random.default_rng(0).permutation(26), np.arange(26)
    read = reading_cost(symbols_of(substitute("it's here, at 5", key)))(same[None])
    assert reading_cost(symbols_of("it's here, at 5"))(key[None]) == pytest.approx(read)


def test_a_message_is_read_as_people_type_it():
    assert plain(" Don’t\r\ngo—the CAFÉ 🙂 is shut! ") == "don't go the cafe is shut!"
    assert symbols_of("a, b'c 7").tolist() == [26, 0, 26, 1, 2, 26]
