"""The distribution of the chain some steps ahead: figures and tables for the lesson's sections."""

from typing import Final

import numpy as np

from mcmc_core.base import Array
from mcmc_core.markov import ChainAnalysis, distributions_over_time, total_variation
from mcmc_lab.lesson_kit import Settings
from mcmc_lab.lesson_kit.blocks import Table
from mcmc_lab.lesson_kit.states.grid import short
from mcmc_lab.lesson_kit.states.matrices import clipped, matrix_panel
from mcmc_lab.lessons.markov_chains.journey import Journey, chosen_state
from mcmc_lab.scene import SERIES, Axis, Layer, Panel, vline

INITIAL_DISTRIBUTIONS = {"start": "All in the start state", "even": "Spread evenly", "stationary": "π itself"}
MOST_STEPS = 30
_SYMBOLS: Final = ("dot", "square", "cross", "ring", "diamond")
_FLOOR = 1e-10  # of the distance plot, well above rounding


def forecast(journey: Journey, settings: Settings) -> Array:
    """μ₀Pⁿ for each n."""
    size = len(journey.distribution)
    choices = {
        "start": np.eye(size)[journey.path[0]],
        "even": np.full(size, 1 / size),
        "stationary": journey.distribution,
    }
    return distributions_over_time(choices[settings["initial"]], journey.chain.matrix, MOST_STEPS)


def power_panel(power: Array, chain: ChainAnalysis, n: int) -> Panel:
    return matrix_panel(f"Pⁿ for n = {n}", power, chain.states)


def forecast_panel(distributions: Array, chain: ChainAnalysis, n: int) -> Panel:
    steps, layers = np.arange(max(n, 10) + 1), [vline(n, "ink")]
    for i, name in enumerate(clipped(chain.states)):
        role, chances = SERIES[i % len(SERIES)], distributions[steps, i]
        layers += [
            Layer("line", role, steps, chances),
            Layer("points", role, steps, chances, symbol=_SYMBOLS[i % len(_SYMBOLS)], size=4, label=name),
        ]
    description = "A line for each state: its chance after n steps."
    return Panel(
        "μₙ = μ₀Pⁿ", Axis("n", -0.3, steps[-1] + 0.3), Axis("chance", -0.03, 1.03), layers, description
    )


def chapman_kolmogorov(journey: Journey, settings: Settings) -> Table:
    """P⁽ᵐ⁺ⁿ⁾ᵢⱼ from the start state, term by term."""
    names, m, n = journey.chain.states, settings["m"], settings["n"]
    i, j = journey.path[0], chosen_state(settings, "to", len(names))
    powers = distributions_over_time(np.eye(len(names)), journey.chain.matrix, m + n)
    first, second = powers[m, i], powers[n, :, j]
    terms = first * second
    rows = [
        [f"{names[i]} → {name} → {names[j]}", *map(short, values)]
        for name, *values in zip(names, first, second, terms, terms.cumsum(), strict=True)
    ]
    direct = [f"Directly, in {m + n} steps", "", "", "", short(powers[m + n, i, j])]
    header = ["By way of k", "P⁽ᵐ⁾ᵢₖ", "P⁽ⁿ⁾ₖⱼ", "Product", "Sum so far"]
    return Table(header, [*rows, direct], label="Chapman-Kolmogorov, term by term")


def distance_panel(journey: Journey) -> Panel:
    """Total variation from the long-run shares, of step n and of the average of the steps so far."""
    chain, start = journey.chain, journey.path[0]
    distributions = distributions_over_time(np.eye(len(chain.states))[start], chain.matrix, MOST_STEPS)
    steps = np.arange(len(distributions))
    shares = chain.absorption[start] @ chain.stationary
    at_step, on_average = (
        np.maximum(total_variation(each, shares), _FLOOR)
        for each in (distributions, distributions.cumsum(0) / (steps[:, None] + 1))
    )
    return Panel(
        "Distance from the long-run shares",
        Axis("n", 0, MOST_STEPS),
        Axis(
            "total variation", np.clip(min(at_step.min(), on_average.min()) / 2, _FLOOR, 0.05), 1.5, log=True
        ),
        [
            Layer("line", "draws", steps, at_step, size=2.5, label="the distribution at step n"),
            Layer("line", "series2", steps, on_average, dash=True, label="expected visits up to n"),
        ],
        "A line that falls as the chain forgets its start, or stays level if the chain has a period.",
    )
