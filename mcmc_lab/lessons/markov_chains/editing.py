"""Changing the chain: the diagram's handles, and what follows from adding or removing a state."""

from typing import Any

import numpy as np

from mcmc_lab.lesson_kit import Settings
from mcmc_lab.lesson_kit.handles import knob
from mcmc_lab.lesson_kit.states.diagram import Diagram
from mcmc_lab.lesson_kit.states.grid import MAX_ROWS, Grid, short
from mcmc_lab.lesson_kit.states.layout import RADIUS, free_spot, places_of, write_places
from mcmc_lab.scene import Handle, Stops

_DRAWN = 0.25  # a drawn arrow takes this share of each other move's chance, so an old arrow grows
_CHANCES = np.arange(21) / 20


def handles(diagram: Diagram) -> list[Handle]:
    """A handle's name is what it does, then the rows of the states that it does it to."""
    names, places, found = diagram.chain.states, diagram.places, []
    ends = Stops(range(len(names)), places.real, places.imag, texts=[f"to {name}" for name in names])
    for i, (name, place) in enumerate(zip(names, places.tolist(), strict=True)):
        beside_loop = place + RADIUS * diagram.open_side(i) * np.exp([1.05j, -1.05j])
        rim = beside_loop[beside_loop.imag.argmin()]  # the token rests at the top
        anchor = place.real, place.imag
        found += [
            Handle(f"move {i}", f"Move {name}", *anchor, look="ring"),
            Handle(
                f"arrow {i}", f"Arrow from {name}", rim.real, rim.imag, stops=ends, look="plus", anchor=anchor
            ),
        ]
    for (i, j), at in diagram.label_places.items():
        chance = float(diagram.chain.matrix[i, j])
        values = np.unique(np.r_[_CHANCES[np.abs(_CHANCES - chance) > 1e-9], chance])
        texts = [short(value) if value == chance else f"{value:g}" for value in values.tolist()]
        stops = Stops(values.tolist(), at.real, at.imag + 1.5 * (values - chance), texts=texts)
        found.append(
            knob(f"chance {i} {j}", f"Chance from {names[i]} to {names[j]}", chance, stops, look="ring")
        )
    if len(names) < MAX_ROWS:
        low, high = diagram.frame
        found.append(Handle("add", "New state", high.real - 0.1, low.imag + 0.2, look="plus"))
    return found


def on_drag(settings: Settings, name: str, value: Any) -> Settings:
    """A drag that no longer fits the matrix, which was changed meanwhile, changes nothing."""
    grid = Grid.read(settings["matrix"])
    places, (action, *rows) = places_of(settings["places"], len(grid.names)), name.split()
    states = [int(row) for row in rows] + ([int(value)] if action == "arrow" else [])
    if not all(0 <= state < len(grid.names) for state in states):
        return {}
    if action == "add":
        return add_state(settings, complex(*value))
    if action == "move":
        places[states[0]] = free_spot(complex(*value), np.delete(places, states[0]))
        return {"places": write_places(places)}
    start, end = states
    if action == "arrow":
        value = round(_DRAWN + (1 - _DRAWN) * grid.numbers()[start, end], 4)
    return {"matrix": grid.with_chance(start, end, value).text}


def add_state(settings: Settings, at: complex | None = None) -> Settings:
    """States that the visitor has not placed stay in a ring, which grows."""
    grid = Grid.read(settings["matrix"])
    if len(grid.names) == MAX_ROWS:
        return {}
    changes = {"matrix": grid.with_new_state().text}
    if at is None and not settings["places"]:
        return changes
    places = places_of(settings["places"], len(grid.names))
    return changes | {
        "places": write_places(np.r_[places, free_spot(places.mean() if at is None else at, places)])
    }


def remove_state(settings: Settings, state: int) -> Settings:
    """The start and the end stay with their states. One that is removed gives way to the first."""
    grid = Grid.read(settings["matrix"])
    size = len(grid.names)
    rows = {key: min(settings[key], size) for key in ("start", "to")}
    places = settings["places"] and write_places(np.delete(places_of(settings["places"], size), state))
    return {
        "matrix": grid.without_state(state).text,
        "places": places,
        **{key: 1 if row == state + 1 else row - (row > state + 1) for key, row in rows.items()},
    }
