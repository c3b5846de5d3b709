"""Where a diagram's states lie. A point is x + iy, so that a product turns and stretches it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcmc_core.base import InputError

Points = NDArray[np.complexfloating[Any, Any]]

RADIUS = 0.31  # of a state's disc
GAP = 1.0  # the least distance between two states that leaves room for an arrow
_FURTHEST = 6.0  # from the centre, along either axis


def ring(size: int) -> Points:
    """Clockwise. The first two states share the top, which leaves the figure wider than it is tall."""
    radius = max(1, 1.2 * GAP / (2 * np.sin(np.pi / size)))
    return np.asarray(radius * np.exp(1j * (np.pi / 2 + np.pi / size - 2 * np.pi * np.arange(size) / size)))


def read_places(text: str) -> Points:
    """From "x,y x,y ...", as a link holds them."""
    try:
        pairs = [word.split(",") for word in text.split()]
        places = np.array([complex(float(x), float(y)) for x, y in pairs])
    except ValueError:
        raise InputError("it must be a pair such as 0.5,-1 for each state, with spaces between") from None
    apart = np.abs(np.subtract.outer(places, places))[np.triu_indices(len(places), 1)]
    if not (_inside(places).all() and (apart >= 0.95 * GAP).all()):  # written places are rounded
        raise InputError(f"states must lie {GAP:g} or more apart, and within {_FURTHEST:g} of the centre")
    return places


def write_places(places: Points) -> str:
    return " ".join(f"{place.real + 0:g},{place.imag + 0:g}" for place in places.round(2))


def places_of(text: str, size: int) -> Points:
    """The written places or, unless there is one for each state, a ring."""
    places = read_places(text)
    return places if len(places) == size else ring(size)


def free_spot(wanted: complex, taken: Points) -> complex:
    """The nearest point to `wanted` that leaves room for arrows to the states at `taken`."""
    steps = np.arange(-_FURTHEST, _FURTHEST + 0.05, 0.1).round(1)
    spots = np.r_[wanted, np.add.outer(steps, 1j * steps).ravel()]
    spots = spots[_inside(spots) & (np.abs(spots[:, None] - taken).min(axis=1) >= GAP)]
    return complex(spots[np.abs(spots - wanted).argmin()])


def _inside(places: Points) -> NDArray[np.bool_]:
    return np.asarray((np.abs(places.real) <= _FURTHEST) & (np.abs(places.imag) <= _FURTHEST))
