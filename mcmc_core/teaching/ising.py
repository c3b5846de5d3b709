"""The Ising model on a square grid whose edges wrap round: two kernels, and two exact answers.

`spins` are +1 or −1, as `(..., row, column)`, so one call can move many grids. Their side must be even.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcmc_core.base import Array, Flags, Indices, Real

Spins = NDArray[np.int8]
CRITICAL_TEMPERATURE = 2 / math.log(1 + math.sqrt(2))  # of an endless grid (Onsager 1944)
_DOWN_AND_ACROSS = (-2, -1)


def energy(spins: Spins) -> Array:
    """For each cell: the neighbouring pairs that differ, less those that agree."""
    pairs = sum(spins * np.roll(spins, 1, axis) for axis in _DOWN_AND_ACROSS)
    return np.asarray(-np.mean(pairs, axis=_DOWN_AND_ACROSS))


def draw_spins(rng: np.random.Generator, pull: Array) -> Spins:
    """+1 or −1, with chances in the ratio exp(pull) to exp(−pull)."""
    return np.asarray(2 * (rng.random(pull.shape) < chance_up(pull)).astype(np.int8) - 1)


def chance_up(pull: Real) -> Real:
    return (1 + np.tanh(pull)) / 2


def chessboard(side: int) -> Flags:
    """The black squares. No two of them are neighbours, and nor are any two white ones."""
    return np.asarray(np.add.outer(np.arange(side), np.arange(side)) % 2 == 0)


@dataclass(frozen=True, eq=False)
class Ising:
    """π(s) ∝ exp(Σ sᵢsⱼ / temperature + Σ fieldᵢ sᵢ), where the first sum is over neighbouring pairs."""

    temperature: float
    field: Real = 0.0

    def redraw(self, rng: np.random.Generator, spins: Spins, chosen: Flags) -> Spins:
        """Draws each chosen cell from its conditional. No two of them may be neighbours."""
        neighbours = sum(np.roll(spins, way, axis) for way in (1, -1) for axis in _DOWN_AND_ACROSS)
        pull = neighbours / self.temperature + self.field
        return np.where(chosen, draw_spins(rng, pull), spins)

    def single_flips(self, rng: np.random.Generator, spins: Spins) -> Spins:
        """One Gibbs sweep: the black squares of a chessboard, and then the white."""
        black = chessboard(spins.shape[-1])
        return self.redraw(rng, self.redraw(rng, spins, black), ~black)

    def cluster_flips(self, rng: np.random.Generator, spins: Spins) -> Spins:
        """One Swendsen-Wang sweep: bond some neighbours that agree, then redraw each cluster as one."""
        s, cell = spins.ravel(), np.arange(spins.size).reshape(spins.shape)
        i = np.tile(cell.ravel(), 2)
        j = np.ravel([np.roll(cell, 1, axis) for axis in _DOWN_AND_ACROSS])
        bonded = (s[i] == s[j]) & (rng.random(len(i)) < 1 - np.exp(-2 / self.temperature))
        cluster = _components(spins.size, i[bonded], j[bonded])
        pull = np.bincount(cluster, weights=np.broadcast_to(self.field, spins.shape).ravel())
        return draw_spins(rng, pull.astype(float))[cluster].reshape(spins.shape)

    def enumerated(self, side: int) -> tuple[Spins, Array]:
        """Every grid, and its probability. There are 65,536 of side 4."""
        bits = np.arange(2 ** (side * side))[:, None] >> np.arange(side * side) & 1
        spins = (2 * bits - 1).astype(np.int8).reshape(-1, side, side)
        log_weight = -side * side * energy(spins) / self.temperature + (self.field * spins).sum(axis=(1, 2))
        weight = np.exp(log_weight - log_weight.max())
        return spins, weight / weight.sum()


def field_of(seen: Spins, noise: float) -> Array:
    """The log likelihood of a picture `seen` after each cell was flipped with the chance `noise`."""
    return np.asarray(seen * math.log((1 - noise) / noise) / 2)


def _components(count: int, i: Indices, j: Indices) -> Indices:
    """For each of `count` cells, the lowest cell that bonds between `i` and `j` join it to."""
    root: NDArray[Any] = np.arange(count)
    while len(i):
        root[np.maximum(i, j)] = np.minimum(i, j)
        while not np.array_equal(above := root[root], root):
            root = above
        i, j = root[i], root[j]
        i, j = i[i != j], j[i != j]
    return root


def exact_energy(side: int, temperature: float) -> float:
    """The mean energy for each cell, with no field. It is minus the slope of log Z in 1 / temperature."""
    step = 1e-5
    low, high = (_log_constant(side, 1 / temperature + way * step) for way in (-1, 1))
    return -(high - low) / (2 * step) / side**2


def _log_constant(side: int, coupling: float) -> float:
    """log Z by the formula of Kaufman (1949), whose four products are taken here in two pairs."""
    k = 2 * coupling
    gamma = np.arccosh(math.cosh(k) / math.tanh(k) - np.cos(np.pi * np.arange(1, 2 * side) / side))
    half = side / 2 * np.r_[k + math.log(math.tanh(coupling)), gamma]  # the first changes sign when hot
    with np.errstate(divide="ignore"):
        pairs = [np.logaddexp(x, -x).sum() + np.log1p(np.tanh(x).prod()) for x in (half[::2], half[1::2])]
    return float(side**2 / 2 * math.log(2 * math.sinh(k)) + np.logaddexp(*pairs) - math.log(2))
