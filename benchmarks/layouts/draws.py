"""Draws in random layouts.

Chains that lie one below another with nothing between them are not written: no reader can tell them from one.
"""

import numpy as np
from scipy.signal import lfilter

from benchmarks.layouts.user import outcome, pick, save
from mcmc_lab.readers.draws import Layout, read_draws

# Parameters may be called what samplers call other things, and chains may be called like parameters.
NAMES = (
    "mu",
    "sigma",
    "b[1]",
    "b[2]",
    "step",
    "sample",
    "chains",
    "run",
    "index",
    "value",
    "t",
    "x1",
    "x2",
    "n",
)
NAMES += ("weight", "tune", "Mittel", "A", "B", "time")
CHAIN_HEADINGS = ("chain", "chain", ".chain", "Chain", "walker", "chain_id", "seed", "Kette", "Lauf", "group")
DRAW_HEADINGS = ("draw", ".iteration", "iter", "Iteration", "Schritt", "i", "sweep")
COLUMNS_OF_CHAINS = (
    *(
        [pattern.format(k) for k in range(1, 7)]
        for pattern in ("chain{}", "Chain {}", "V{}", "run{}", "mu_{}")
    ),
    *([pattern.format(k) for k in range(6)] for pattern in ("{}", "Kette {}")),
    list("ABCDEF"),
    ["red", "blue", "green", "black", "grey", "pink"],
    None,
)
TAGS = ("{}_chain{}", "chain:{1}.{0}", "X{1}.{0}", "{} (Chain {})", "{}_run{}")


def known_draws(rng, chains, parameters):
    """Autocorrelated draws. Parameters may be correlated or alike, and one chain may have strayed."""
    noise = rng.normal(size=(chains, rng.integers(100, 200), parameters))
    noise += pick(rng, [0, 0, 1]) * rng.normal(size=(*noise.shape[:2], 1))
    rho = rng.uniform(0.6, 0.85) if chains > 1 else rng.uniform(-0.3, 0.85)
    draws = lfilter([np.sqrt(1 - rho**2)], [1, -rho], noise, axis=1)
    draws[-1] += pick(rng, [0, 0, 1.5, 6]) * (chains > 2)
    if rng.random() < 0.85:
        draws = (draws + rng.normal(0, 5, parameters)) * 10 ** rng.uniform(-1, 1, parameters)
    return draws.round(5)


def some_names(rng, count):
    return [str(name) for name in rng.choice(NAMES, count, replace=False)]


def keys(rng, draws):
    """Headings for a chain and a draw, and the cells under them for each draw."""
    first, stride, label = (
        rng.integers(2),
        pick(rng, [1, 1, 10]),
        pick(rng, [int, int, "abcdefg".__getitem__]),
    )
    cells = [[label(c + first), (d + first) * stride] for c, d in np.ndindex(draws.shape[:2])]
    return [pick(rng, CHAIN_HEADINGS), pick(rng, DRAW_HEADINGS)], cells


def labelled(rng):
    draws = known_draws(rng, rng.integers(2, 6), rng.integers(1, 5))
    if draws.shape[2] > 1 and rng.random() < 0.3:
        draws[..., 0] = rng.poisson(3, draws.shape[:2])
    names, (headings, cells) = some_names(rng, draws.shape[2]), keys(rng, draws)
    count = pick(rng, [1, 2, 2])
    values = [[int(v) if v.is_integer() else v for v in row] for row in np.concatenate(draws).tolist()]
    rows = [[*key[:count], *row] for key, row in zip(cells, values, strict=True)]
    if count == 2 and rng.random() < 0.3:
        rows = [rows[i] for i in rng.permutation(len(rows))]
    elif rng.random() < 0.3:
        rows = [row for d in range(draws.shape[1]) for row in rows[d :: draws.shape[1]]]
    header = [*headings[:count], *names]
    if rng.random() < 0.25:
        header, rows = ["", *header], [[i, *row] for i, row in enumerate(rows)]
    units = [["-" if name not in names else "(mg)" for name in header]] * (rng.random() < 0.1)
    return [header, *units, *rows], draws, names, {("chain_column", headings[0])}


def one_chain(rng):
    draws = known_draws(rng, 1, rng.integers(1, 6))
    names = some_names(rng, draws.shape[2]) if rng.random() < 0.7 else None
    rows = [names] * bool(names) + draws[0].tolist()
    if rng.random() < 0.3:
        rows = [[i or "", *row] for i, row in enumerate(rows, not names)]
    return rows, draws, names, {("columns_are", "parameters"), ("interleaved", "1")}


def chain_to_a_column(rng):
    draws, headings = known_draws(rng, rng.integers(2, 7), 1), pick(rng, COLUMNS_OF_CHAINS)
    header = [headings[: len(draws)]] if headings else []
    return header + draws[..., 0].T.tolist(), draws, None, {("columns_are", "chains")}


def chain_to_a_row(rng):
    draws, labels = known_draws(rng, rng.integers(2, 7), 1), pick(rng, COLUMNS_OF_CHAINS)
    rows = draws[..., 0].tolist()
    if labels and len(draws) > 3:
        rows = [[label, *row] for label, row in zip(labels, rows, strict=False)]
        rows[:0] = [["", *(f"V{k + 1}" for k in range(draws.shape[1]))]] * rng.integers(2)
    return rows, draws, None, {("rows_are", "chains")}


def parameter_to_a_row(rng):
    """With names, since alike rows that have none are taken for chains."""
    draws = known_draws(rng, 1, rng.integers(2, 5))
    names = ["mu", "step", "b[1]", "tau"][: draws.shape[2]]
    rows = [[name, *row] for name, row in zip(names, draws[0].T.tolist(), strict=True)]
    return rows, draws, names, {("rows_are", "parameters")}


def tagged(rng):
    draws = known_draws(rng, rng.integers(2, 5), rng.integers(2, 4))
    names, tag = ["mu", "step", "tau"][: draws.shape[2]], pick(rng, TAGS)
    places = [(name, c + 1) for c in range(len(draws)) for name in names]
    header = [[tag.format(*place) for place in places]]
    if rng.random() < 0.3:
        header = [[f"Chain {c}" * (name == "mu") for name, c in places], [name for name, _ in places]]
    return header + np.hstack(draws).tolist(), draws, names, {("columns_are", "chains")}


def indexed(rng):
    draws = known_draws(rng, rng.integers(2, 5), rng.integers(2, 5))
    (headings, cells), parts = keys(rng, draws), pick(rng, ["1234", "abcd"])[: draws.shape[2]]
    index, value = pick(
        rng, [("school", "theta"), ("run", "theta"), ("variable", "value"), ("name", "value")]
    )
    parts = parts if value == "theta" else some_names(rng, len(parts))
    values = np.concatenate(draws).tolist()
    rows = [
        [part, row[p], *key] for p, part in enumerate(parts) for key, row in zip(cells, values, strict=True)
    ]
    if rng.random() < 0.5:
        rows = [row for k in range(len(values)) for row in rows[k :: len(values)]]
    names = [f"theta[{part}]" for part in parts] if value == "theta" else parts
    truths = {("chain_column", headings[0]), ("role", "1=index"), ("role", "1=names")}
    return [[index, value, *headings], *rows], draws, names, truths


def paired(rng):
    draws = known_draws(rng, rng.integers(2, 5), rng.integers(1, 4))
    names = some_names(rng, draws.shape[2])
    rows = [[str(pair), *draws[pair].tolist()] for pair in np.ndindex(draws.shape[:2])]
    return [[pick(rng, ["", "sample"]), *names], *rows], draws, names, set()


def unlabelled(rng):
    """Chains that take turns, or lie one below another with an empty row between them."""
    draws = known_draws(rng, rng.integers(2, 6), 2)
    names = some_names(rng, 2)
    if rng.random() < 0.5:
        rows, setting = np.concatenate(draws.swapaxes(0, 1)).tolist(), "interleaved"
    else:
        rows, setting = [row for chain in draws for row in [[], *chain.tolist()]][1:], "stacked"
    return [names, *rows], draws, names, {(setting, str(len(draws))), ("columns_are", "parameters")}


LAYOUTS = (
    *[labelled] * 4,
    *[one_chain] * 3,
    chain_to_a_column,
    chain_to_a_row,
    parameter_to_a_row,
    tagged,
    indexed,
    paired,
    unlabelled,
)


def trial(rng):
    rows, draws, names, truths = pick(rng, LAYOUTS)(rng)
    text, decimal = save(rng, rows)

    def read(**settings):
        return read_draws([("draws", text)], layout=Layout(**settings)).trace

    def is_right(trace):
        return np.array_equal(trace.draws, draws) and (names is None or list(trace.names) == names)

    return outcome(read, is_right, truths | {("decimal", decimal), ("weights", "none")})
