"""Changing the states: handles for their weights, and adding or removing one."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from mcmc_core.base import Array
from mcmc_lab.lesson_kit import Settings
from mcmc_lab.lesson_kit.handles import knob
from mcmc_lab.lesson_kit.states.diagram import Diagram
from mcmc_lab.lesson_kit.states.grid import MAX_ROWS, Grid
from mcmc_lab.lessons.chains_to_mcmc.design import HEAVIEST, LIGHTEST
from mcmc_lab.scene import Handle, Stops

_ROUND_WEIGHTS = np.outer([0.1, 1, 10], [1, 1.5, 2, 3, 4, 5, 6, 7, 8, 9]).ravel()


def number_handles(diagram: Diagram, weights: Array) -> Iterator[Handle]:
    """On the weight that is written in each state. It is dragged up and down."""
    for i, (name, at) in enumerate(zip(diagram.chain.states, diagram.note_places.tolist(), strict=True)):
        values = _choices(weights, i)
        heights = at.imag + 0.08 * (np.arange(len(values)) - values.searchsorted(weights[i]))
        stops = Stops(values.tolist(), at.real, heights)
        yield knob(f"weight {i}", f"Weight of {name}", weights[i], stops, look="ring")


def share_handles(names: Sequence[str], weights: Array) -> Iterator[Handle]:
    """On each state's target share, which rises with its weight."""
    look = "knob" if len(names) <= 4 else "ring"  # more labels would overlap
    for i, name in enumerate(names):
        values = _choices(weights, i)
        stops = Stops(values.tolist(), i, values / (values + np.delete(weights, i).sum()))
        yield knob(f"weight {i}", f"Weight of {name}", weights[i], stops, look=look)


def _choices(weights: Array, i: int) -> Array:
    """Round numbers on the scale of the other weights, and the present one."""
    scale = 10 ** np.floor(np.log10(np.delete(weights, i).max() or weights[i]))
    values = np.clip([float(f"{value:.3g}") for value in scale * _ROUND_WEIGHTS], LIGHTEST, HEAVIEST)
    return np.union1d(values, [weights[i]])


def on_drag(settings: Settings, name: str, value: Any) -> Settings:
    state = int(name.removeprefix("weight "))
    if settings["method"] != "metropolis":
        return {"joint": Grid.read(settings["joint"]).with_cell(*divmod(state % 4, 2), value).text}
    grid = Grid.read(settings["weights"])
    return {"weights": grid.with_cell(state, 0, value).text} if state < len(grid.names) else {}


def add_state(settings: Settings) -> Settings:
    grid = Grid.read(settings["weights"])
    return {"weights": grid.with_linked_state().text} if len(grid.names) < MAX_ROWS else {}


def remove_state(settings: Settings, state: int) -> Settings:
    return {"weights": Grid.read(settings["weights"]).without_state(state).text}
