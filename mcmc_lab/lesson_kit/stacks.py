"""Draws stacked in columns, so that a histogram is seen to be made of single draws."""

from typing import Any

import numpy as np

from mcmc_core.base import Array
from mcmc_lab.scene import Layer


def stack(draws: Array, width: float) -> tuple[Array, Array]:
    """Each draw's column centre, and its height when it lands on the earlier draws of that column.

    The heights are densities: all the draws together fill an area of 1.
    """
    column = (draws // width).astype(int)
    order = np.argsort(column, kind="stable")
    below = np.empty(len(draws))
    below[order] = np.arange(len(draws)) - np.searchsorted(column[order], column[order])
    return (column + 0.5) * width, (below + 0.5) / (len(draws) * width)


def block_layer(draws: Array, width: float, **style: Any) -> Layer:
    """One block for each draw. `style` goes to the layer, and each of its columns has a row for each draw."""
    x, y = stack(draws, width)
    half = 0.43 / (len(draws) * width)
    return Layer("bars", "draws", x, y + half, y2=y - half, width=0.9 * width, **style)
