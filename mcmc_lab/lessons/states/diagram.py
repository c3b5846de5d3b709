"""A chain as discs and arrows, with a token that hops between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcmc_core.base import Indices
from mcmc_core.markov import ChainAnalysis
from mcmc_lab.lessons.states.matrices import clipped
from mcmc_lab.scene import Axis, Layer, Panel, Role

Points = NDArray[np.complexfloating[Any, Any]]  # x + iy, so that a product turns and stretches

_CLOSED_ROLES: tuple[Role, ...] = ("series4", "series2", "series3")
_MOST_LABELS = 26  # with more arrows than this, their numbers would cover one another
_HEAD = 0.13
_CIRCLE = np.exp(1j * np.linspace(0, 2 * np.pi, 61))


@dataclass(frozen=True)
class _Arrow:
    start: int
    end: int
    shaft: Points
    head: Points
    label_spots: Points


@dataclass(frozen=True, eq=False)
class Diagram:
    """`labels[i][j]` is written on the arrow from i to j. `seats` orders the states clockwise."""

    chain: ChainAnalysis
    labels: Sequence[Sequence[str]]
    seats: Sequence[int] | None = None

    def walked(self, path: Indices) -> Panel:
        """The token at `path[tick]`, and the arrow that brought it there."""
        ticks, at = np.arange(len(path)), self._places[path]
        taken = []
        for arrow in self._arrows:
            used = ticks[1:][(path[:-1] == arrow.start) & (path[1:] == arrow.end)]
            there_and_back = np.r_[arrow.shaft, arrow.shaft[::-1]]  # encloses nothing, so is not filled
            for outline in there_and_back, np.r_[arrow.head, arrow.head[0]]:
                shape = outline.real, outline.imag
                taken.append(Layer("stamp", "draws", 0, 0, shape=shape, tick=used, show=1, size=4.5))
        token = Layer(
            "points",
            "draws",
            at.real,
            at.imag,
            tick=ticks,
            show=1,
            tween=True,
            size=75 * self._radius,
            alpha=0.55,
        )
        return self._panel([*self._arrow_layers(None), *taken, token], "A token marks the current state.")

    def built(self, ticks: Indices) -> Panel:
        """The arrow from i to j appears at `ticks[i, j]`."""
        return self._panel(self._arrow_layers(ticks), "Each arrow appears as its entry is worked out.")

    def _panel(self, layers: Sequence[Layer], description: str) -> Panel:
        places, arrows = self._places, self._arrows
        drawn = np.concatenate(
            [
                np.add.outer(places, self._radius * _CIRCLE).ravel(),
                *(np.r_[a.shaft, a.label_spots] for a in arrows),
            ]
        )
        names = clipped(self.chain.states)
        size = 15 if max(map(len, names)) <= 24 * self._radius else 12
        return Panel(
            "The chain",
            Axis("", drawn.real.min() - 0.16, drawn.real.max() + 0.16, hidden=True),
            Axis("", drawn.imag.min() - 0.1, drawn.imag.max() + 0.1, hidden=True),
            [*self._discs(), *layers, Layer("text", "ink", places.real, places.imag, text=names, size=size)],
            f"{len(places)} states and {len(arrows)} arrows, wider for likelier moves. {description}",
            span=(6, 2),
            square=True,
        )

    def _discs(self) -> list[Layer]:
        layers, closed = [], 0
        outline = self._radius * _CIRCLE.real, self._radius * _CIRCLE.imag
        for each in self.chain.classes:
            at = self._places[[self.chain.states.index(state) for state in each.states]]
            role = _CLOSED_ROLES[closed % len(_CLOSED_ROLES)] if each.recurrent else "warmup"
            closed += each.recurrent
            label = "" if self.chain.irreducible else "closed class" if each.recurrent else "transient"
            layers.append(
                Layer(
                    "stamp",
                    role,
                    at.real,
                    at.imag,
                    shape=outline,
                    size=2.5,
                    dash=not each.recurrent,
                    label=label,
                )
            )
        return layers

    def _arrow_layers(self, ticks: Indices | None) -> list[Layer]:
        layers = []
        for arrow, at in zip(self._arrows, self._label_places(), strict=True):
            move, shaft = (arrow.start, arrow.end), arrow.shaft
            tick = None if ticks is None else ticks[move]
            width = 1 + 3.2 * self.chain.matrix[move]
            # A band runs out along y and back along y2, which is enough for a triangle.
            left, middle, right = sorted(arrow.head, key=lambda corner: corner.real)
            across = np.interp(middle.real, [left.real, right.real], [left.imag, right.imag])
            xs, ys = np.real([left, middle, right]), np.imag([left, middle, right])
            layers += [
                Layer("line", "warmup", shaft.real, shaft.imag, size=width, tick=tick, tween=True),
                Layer("band", "warmup", xs, ys, y2=[left.imag, across, right.imag], alpha=1, tick=tick),
            ]
            if len(self._arrows) <= _MOST_LABELS:
                text = self.labels[arrow.start][arrow.end]
                layers.append(Layer("text", "ink", at.real, at.imag, text=text, size=14, tick=tick))
        return layers

    def _label_places(self) -> list[complex]:
        """For each arrow, the spot nearest its middle that is clear of other arrows and earlier labels."""
        places: list[complex] = []
        for arrow in self._arrows:
            spots = arrow.label_spots[:, None]
            others = np.concatenate(
                [[np.inf], *(other.shaft for other in self._arrows if other is not arrow)]
            )
            to_arrows = np.abs(spots - others).min(axis=1)
            to_labels = np.abs(spots - np.array([np.inf, *places])).min(axis=1)
            clearance = np.minimum(np.minimum(to_arrows, to_labels / 2), 0.15)
            off_middle = np.abs(np.linspace(-1, 1, len(spots)))
            places.append(arrow.label_spots[np.argmax(clearance - 0.01 * off_middle)])
        return places

    @property
    def _radius(self) -> float:
        return float(np.interp(len(self.chain.states), [3, 8], [0.31, 0.22]))

    @cached_property
    def _places(self) -> Points:
        size = len(self.chain.states)
        seat = np.arange(size) if self.seats is None else np.array(self.seats)
        # The first two states share the top, which leaves the figure wider than it is tall.
        return np.asarray(np.exp(1j * (np.pi / 2 + np.pi / size - 2 * np.pi * seat / size)))

    @cached_property
    def _arrows(self) -> list[_Arrow]:
        return [self._loop(i) if i == j else self._arc(i, j) for i, j in np.argwhere(self.chain.matrix > 0)]

    def _arc(self, i: int, j: int) -> _Arrow:
        start, span = self._places[i], self._places[j] - self._places[i]
        bend = 0.3 if self.chain.matrix[j, i] else 0.12  # moves each way part like two lanes
        if abs(span) > 1.9 and len(self._places) > 2:
            bend /= 2  # across the middle, where room is short
        t = np.linspace(0, 1, 200)
        curve = start + span * (t + 1j * bend * t * (1 - t))
        return self._trimmed(i, j, curve, curve[55:146:5] + 0.125j * span / abs(span))

    def _loop(self, i: int) -> _Arrow:
        outwards, size = self._places[i], 0.62 * self._radius
        centre = outwards * (1 + 1.25 * self._radius)
        curve = centre - size * outwards * np.exp(-1j * np.linspace(0, 2 * np.pi, 200))
        return self._trimmed(i, i, curve, np.array([centre + (size + 0.15) * outwards]))

    def _trimmed(self, i: int, j: int, curve: Points, label_spots: Points) -> _Arrow:
        """The part of the curve that is clear of both discs, ending in a head."""
        curve = curve[np.abs(curve[:, None] - self._places[[i, j]]).min(axis=1) > self._radius + 0.025]
        tip = curve[-1]
        neck = np.flatnonzero(np.abs(curve - tip) > _HEAD * self._radius / 0.31)[-1]
        back = curve[neck] - tip
        head = tip + back * np.array([0, 1 + 0.42j, 1 - 0.42j])
        return _Arrow(i, j, curve[np.linspace(0, neck + 2, 24).astype(int)], head, label_spots)
