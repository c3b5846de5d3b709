"""Still pictures of one parameter's draws, `(chain, draw)`. They need no exact answer."""

from itertools import cycle

import numpy as np

from mcmc_core import diagnostics
from mcmc_core.base import Array
from mcmc_lab.scene import SERIES, Axis, Layer, Panel, hline, padded, vline

MOST_CHAINS = 8
_TRACE_POINTS = 1000
_RANK_BINS = 20


def trace_plot(draws: Array, name: str) -> Panel:
    shown = np.arange(0, draws.shape[1], draws.shape[1] // _TRACE_POINTS + 1)
    chains = draws[:MOST_CHAINS, shown]
    layers = [
        Layer("line", role, shown + 1, chain, size=1, alpha=0.8, label=f"chain {i}")
        for i, (chain, role) in enumerate(zip(chains, cycle(SERIES)), 1)
    ]
    stride = f" (1 draw in {shown[1]:,})" if len(shown) < draws.shape[1] else ""
    return Panel(
        f"Trace plot{stride}",
        Axis("kept draw", 0, draws.shape[1]),
        Axis(name, *padded(chains)),
        layers,
        "Each chain's draws in order. Healthy chains overlap in one even band.",
    )


def rank_plot(draws: Array) -> Panel:
    names = [f"chain {i + 1}" for i in range(min(len(draws), MOST_CHAINS))]
    if len(draws) == 1:  # ranked against itself, any chain is flat
        half = draws.shape[1] // 2
        draws, names = np.array([draws[0, :half], draws[0, -half:]]), ["1st half", "2nd half"]
    ranks = (diagnostics.ranks(draws)[:MOST_CHAINS] - 0.5) / draws.size * 100
    edges = np.linspace(0, 100, _RANK_BINS + 1)
    counts = np.array([np.histogram(chain, edges)[0] for chain in ranks])
    even = draws.shape[1] / _RANK_BINS
    unit = 0.9 / max(counts.max(), 1.6 * even)
    layers = []
    for row, (count, role) in enumerate(zip(counts, cycle(SERIES))):
        middles, floor = (edges[1:] + edges[:-1]) / 2, row - even * unit
        layers.append(Layer("bars", role, middles, floor + count * unit, y2=floor, width=0.92 * edges[1]))
        layers.append(hline(row, "ink", label="even share"))
    return Panel(
        "Rank plot",
        Axis("rank among all the draws (%)", 0, 100),
        Axis("", -even * unit, len(counts) - even * unit, names=names),
        layers,
        "Where each chain's draws rank among all the draws. Healthy chains give flat histograms.",
    )


def autocorrelation_plot(draws: Array, title: str = "Autocorrelation") -> Panel:
    values = diagnostics.autocorrelation(draws, min(draws.shape[1] // 2, 300))
    faded = np.flatnonzero(np.abs(values) < 0.05)
    values = values[: max(2 * faded[0], 20) + 1] if len(faded) else values
    return Panel(
        title,
        Axis("lag k", -0.7, len(values) - 0.3),
        Axis("ρₖ", min(-0.1, padded(values)[0]), 1.05),
        [hline(0, "warmup"), Layer("bars", "draws", np.arange(len(values)), values)],
        "How alike a chain's draws are, k steps apart. The sooner it falls to 0, the better.",
    )


def halves_plot(draws: Array, name: str) -> Panel:
    half = draws.shape[1] // 2
    parts = [part for chain in draws for part in (chain[:half], chain[-half:])]
    low, middle, high = np.quantile(parts, [0.1, 0.5, 0.9], axis=1)
    everything = np.quantile(draws, [0.1, 0.9])
    layers = [vline(end, "ink", label="middle 80% of all draws") for end in everything]
    for chain, role in zip(range(len(draws)), cycle(SERIES)):
        rows = np.array([2 * chain, 2 * chain + 1])
        layers.append(Layer("segments", role, low[rows], rows, x2=high[rows], y2=rows, size=4))
        layers.append(Layer("points", role, middle[rows], rows, size=6))
    names = [f"chain {i + 1}, {which} half" for i in range(len(draws)) for which in ("1st", "2nd")]
    return Panel(
        "Median and middle 80% of each half-chain",
        Axis(name, *padded(low, high)),
        Axis("", len(parts) - 0.4, -0.6, names=names),
        layers,
        "One bar for each half of each chain. When R-hat is near 1, each is as wide as all the draws.",
    )
