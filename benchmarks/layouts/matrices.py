"""Transition matrices in random layouts, with states named like numbers, totals and missing values."""

import numpy as np

from benchmarks.layouts.user import outcome, pick, save
from mcmc_lab.readers.matrix import read_matrix

STATES = (
    ("sun", "rain", "snow", "fog", "hail"),
    ("Total", "Sum", "partial", "from", "n"),
    ("None", "NA", "low", "mid", "high"),
    ("m", "s", "h", "d", "g"),
    ("1", "2", "3", "4", "5"),
    ("0", "1", "2", "3", "4"),
    ("10", "20", "30", "40", "50"),
)
TOTALS = ("Total", "Summe", "Σ", "check")


def known_matrix(rng, size):
    """In twentieths, with zeros, and sometimes absorbing states or a mere permutation."""
    if rng.random() < 0.1:
        return 20 * np.eye(size, dtype=int)[rng.permutation(size)]
    counts = rng.multinomial(20, rng.dirichlet(np.full(size, 0.7), size))
    for state in np.flatnonzero(rng.random(size) < 0.15):
        counts[state] = 20 * np.eye(size)[state]
    return counts


def trial(rng):
    size = rng.integers(2, 6)
    counts, states = known_matrix(rng, size), list(pick(rng, STATES)[:size])
    write = pick(
        rng,
        [lambda k: k / 20 if k % 20 else k // 20, lambda k: k / 20, "{}/20".format, lambda k: f"{5 * k}%"],
    )
    above, beside = (rng.random(2) < 0.7).tolist()
    if states == ["0", "1"]:  # on one side alone, these are entries
        above = beside
    order = rng.permutation(size) if above and beside and rng.random() < 0.3 else np.arange(size)
    cells, names = counts[:, order], [states[j] for j in order]
    labels, total = list(states), pick(rng, [word for word in TOTALS if word not in states])
    if above and rng.random() < 0.25:
        cells, names = np.column_stack([cells, cells.sum(axis=1)]), [*names, total]
    if beside and rng.random() < 0.2:
        cells, labels = np.vstack([cells, cells.sum(axis=0)]), [*labels, total]
    rows = [
        [label] * beside + [write(k) for k in row] for label, row in zip(labels, cells.tolist(), strict=True)
    ]
    if above:
        rows.insert(0, [pick(rng, ["", "", "state", "from/to"])] * beside + names)
    if above and beside and rng.random() < 0.15:
        rows.insert(0, ["", "to", *[""] * (len(names) - 1)])
    text, decimal = save(rng, rows)

    def is_right(matrix):
        expected = states if above or beside else [str(k) for k in range(size)]
        return list(matrix.states) == expected and np.allclose(matrix.values, counts / 20)

    return outcome(lambda **settings: read_matrix(text, **settings), is_right, {("decimal", decimal)})
