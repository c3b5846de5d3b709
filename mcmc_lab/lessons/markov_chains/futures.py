"""The distribution of the chain some steps ahead: figures and tables for the lesson's sections."""

import math
from typing import Final

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.markov import ChainAnalysis, distributions_over_time, n_step_matrix, total_variation
from mcmc_core.markov.mixing import MIXED
from mcmc_lab.lesson_kit import Settings
from mcmc_lab.lesson_kit.blocks import Table
from mcmc_lab.lesson_kit.layers import CIRCLE
from mcmc_lab.lesson_kit.states.grid import short
from mcmc_lab.lesson_kit.states.matrices import clipped, matrix_panel
from mcmc_lab.lessons.markov_chains.journey import Journey, chosen_state
from mcmc_lab.scene import SERIES, Axis, Layer, Panel, hline, vline

INITIAL_DISTRIBUTIONS = {"start": "All in the start state", "even": "Spread evenly", "stationary": "π itself"}
MOST_STEPS = 10**9
_MOST_POINTS, _LONGEST_PLOT = 40, 5000
_SYMBOLS: Final = ("dot", "square", "cross", "ring", "diamond")
_FLOOR = 1e-10  # of the distance plot, well above rounding


def forecast(journey: Journey, settings: Settings) -> tuple[Indices, Array]:
    """Some steps from 0 to n, or to 10 at least, and μ₀Pⁿ at each."""
    size, chain, last = len(journey.distribution), journey.chain, max(settings["n"], 10)
    initial = {
        "start": np.eye(size)[journey.path[0]],
        "even": np.full(size, 1 / size),
        "stationary": journey.distribution,
    }[settings["initial"]]
    # A stride that shared a factor with a period would hide the swing.
    cycle, stride = math.lcm(*(each.period or 1 for each in chain.classes)), -(-last // _MOST_POINTS)
    steps = np.append(np.arange(0, last, stride + (1 - stride) % cycle), last)
    return steps, np.array([initial @ n_step_matrix(chain.matrix, int(step)) for step in steps])


def power_panel(power: Array, chain: ChainAnalysis, n: int) -> Panel:
    return matrix_panel(f"Pⁿ for n = {n}", power, chain.states)


def forecast_panel(steps: Indices, distributions: Array, chain: ChainAnalysis, n: int) -> Panel:
    layers = [vline(n, "ink")]
    for i, name in enumerate(clipped(chain.states)):
        role, chances = SERIES[i % len(SERIES)], distributions[:, i]
        layers += [
            Layer("line", role, steps, chances),
            Layer("points", role, steps, chances, symbol=_SYMBOLS[i % len(_SYMBOLS)], size=4, label=name),
        ]
    description = "A line for each state: its chance after n steps."
    return Panel(
        "μₙ = μ₀Pⁿ",
        Axis("n", -0.03 * steps[-1], 1.03 * steps[-1]),
        Axis("chance", -0.03, 1.03),
        layers,
        description,
    )


def chapman_kolmogorov(journey: Journey, settings: Settings) -> Table:
    """P⁽ᵐ⁺ⁿ⁾ᵢⱼ from the start state, term by term."""
    names, m, n = journey.chain.states, settings["m"], settings["n"]
    i, j = journey.path[0], chosen_state(settings, "to", len(names))
    powers = {steps: n_step_matrix(journey.chain.matrix, steps) for steps in (m, n, m + n)}
    first, second = powers[m][i], powers[n][:, j]
    terms = first * second
    rows = [
        [f"{names[i]} → {name} → {names[j]}", *map(short, values)]
        for name, *values in zip(names, first, second, terms, terms.cumsum(), strict=True)
    ]
    direct = [f"Directly, in {m + n} steps", "", "", "", short(powers[m + n][i, j])]
    header = ["By way of k", "P⁽ᵐ⁾ᵢₖ", "P⁽ⁿ⁾ₖⱼ", "Product", "Sum so far"]
    return Table(header, [*rows, direct], label="Chapman-Kolmogorov, term by term")


def distance_panel(journey: Journey) -> Panel:
    """Total variation from the long-run shares, of step n and of the average of the steps so far."""
    chain, start, mixing_time = journey.chain, journey.path[0], journey.chain.mixing_time
    last = int(np.clip(3 * max(mixing_time or 0, chain.mean_steps.max()), 30, _LONGEST_PLOT))
    powers = distributions_over_time(np.eye(len(chain.states)), chain.matrix, last)
    steps, shares = np.arange(last + 1), chain.long_run_shares
    distances = np.maximum(total_variation(powers, shares), _FLOOR)
    on_average = total_variation(powers[:, start].cumsum(0) / (steps[:, None] + 1), shares[start])
    lines = [
        Layer("line", "series4", steps, distances.max(axis=1), size=5, alpha=0.5, label="worst start"),
        Layer("line", "draws", steps, distances[:, start], label="your start"),
        Layer("line", "series2", steps, np.maximum(on_average, _FLOOR), dash=True, label="visits up to n"),
    ]
    marks = [] if mixing_time is None else [hline(MIXED, "warmup")]
    if mixing_time is not None and mixing_time <= last:
        marks.append(vline(mixing_time, "ink", label="mixing time"))
    return Panel(
        "Distance from stationarity",
        Axis("n", 0, last),
        Axis("total variation", np.clip(distances[:, start].min() / 2, _FLOOR, 0.05), 1.5, log=True),
        [*marks, *(line.where(steps % -(-last // 300) == 0) for line in lines)],
        "Lines that fall as the chain forgets its start, or stay level if the chain has a period.",
    )


def eigenvalue_panel(journey: Journey) -> Panel:
    values = journey.chain.eigenvalues
    return Panel(
        "The eigenvalues of P",
        Axis("real part", -1.15, 1.15),
        Axis("imaginary part", -1.15, 1.15),
        [
            Layer("line", "warmup", *CIRCLE, dash=True, label="size 1"),
            Layer("points", "target", values.real, values.imag, size=6, alpha=0.7, label="eigenvalue"),
        ],
        "The eigenvalues in the unit circle. The nearer the second is to the circle, the slower the chain.",
        square=True,
    )
