"""A chain as discs and arrows, with a token that hops between them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.markov import ChainAnalysis
from mcmc_lab.lesson_kit.layers import chain_layer
from mcmc_lab.lesson_kit.states.layout import RADIUS, Points, ring
from mcmc_lab.lesson_kit.states.matrices import clipped
from mcmc_lab.scene import Axis, Layer, Panel, Role

_CLOSED_ROLES: tuple[Role, ...] = ("series4", "series2", "series3")
_MOST_LABELS = 36  # with more arrows than this, their numbers would cover one another
_HEAD = 0.13
_LOOP = 0.62 * RADIUS  # a loop's radius
_CIRCLE = np.exp(1j * np.linspace(0, 2 * np.pi, 49))


@dataclass(frozen=True)
class _Arrow:
    start: int
    end: int
    shaft: Points
    head: Points
    label_spots: Points


@dataclass(frozen=True, eq=False)
class Diagram:
    """State i lies at `places[i]`, and `labels[i][j]` is written on the arrow from i to j.

    `notes[i]` is written under state i's name. States `in_a_row` have their loops above, and notes below.
    Arrows are as wide as their chances, unless `widths` gives other values from 0 to 1.
    """

    chain: ChainAnalysis
    labels: Sequence[Sequence[str]]
    places: Points
    notes: Sequence[str] = ()
    in_a_row: bool = False
    widths: Array | None = None

    def still(self, more: Sequence[Layer] = ()) -> Panel:
        return self._panel([*self._arrow_layers(None), *more], "")

    def walked(self, path: Indices, more: Sequence[Layer] = (), *, ticks: Indices | None = None) -> Panel:
        """The token at `path[tick]`, and the arrow that brought it there. `ticks` thins a long walk."""
        ticks = np.arange(len(path)) if ticks is None else ticks
        at, moved = self.places[path[ticks]], ticks[ticks > 0]
        taken = []
        for arrow in self._arrows:
            used = moved[(path[moved - 1] == arrow.start) & (path[moved] == arrow.end)]
            # Out along the shaft, round the head and back: only the head encloses anything to fill.
            outline = np.r_[arrow.shaft, arrow.head[[1, 0, 2]], arrow.shaft[::-1]]
            shape = outline.real, outline.imag
            if used.size:
                taken.append(Layer("stamp", "draws", 0, 0, shape=shape, tick=used, show=1, size=4.5))
        # The token rests in the top of the disc, clear of the name.
        token = chain_layer(np.column_stack([at.real, at.imag + 0.66 * RADIUS]), ticks, "token")
        token = replace(token, role="draws", size=9 / self._zoom**0.5)
        return self._panel(
            [*self._arrow_layers(None), *taken, *more, token], "A token marks the present state."
        )

    def built(self, ticks: Indices) -> Panel:
        """The arrow from i to j appears at `ticks[i, j]`."""
        return self._panel(self._arrow_layers(ticks), "Each arrow appears as its entry is worked out.")

    @cached_property
    def label_places(self) -> dict[tuple[int, int], complex]:
        """For each arrow, the spot nearest its middle that is clear of other arrows and earlier labels."""
        places: dict[tuple[int, int], complex] = {}
        for arrow in self._arrows if len(self._arrows) <= _MOST_LABELS else ():
            spots = arrow.label_spots[:, None]
            others = np.concatenate([[np.inf], *(each.shaft for each in self._arrows if each is not arrow)])
            to_arrows = np.abs(spots - others).min(axis=1)
            to_labels = np.abs(spots - np.array([np.inf, *places.values()])).min(axis=1)
            clearance = np.minimum(np.minimum(to_arrows, to_labels / 2), 0.15 * self._zoom)
            off_middle = np.abs(np.linspace(-1, 1, len(spots)))
            places[arrow.start, arrow.end] = arrow.label_spots[np.argmax(clearance - 0.01 * off_middle)]
        return places

    @property
    def note_places(self) -> Points:
        """Under a row of states, or else inside the discs."""
        return self.places - (1.55j if self.in_a_row else 0.45j) * RADIUS

    @cached_property
    def frame(self) -> tuple[complex, complex]:
        """The lower left and upper right corners. They stay put while states move about within them."""
        if self.in_a_row:
            return self.places[0] - 0.55 - 0.92j, self.places[-1] + 0.55 + 0.85j
        usual = ring(len(self.places))
        drawn = np.concatenate(
            [
                usual + (RADIUS + 2.6 * _LOOP) * usual / np.abs(usual),
                np.add.outer(np.r_[usual, self.places], RADIUS * _CIRCLE).ravel(),
                *(np.r_[arrow.shaft, arrow.label_spots] for arrow in self._arrows),
            ]
        )
        low, high = complex(drawn.real.min(), drawn.imag.min()), complex(drawn.real.max(), drawn.imag.max())
        margin = (0.16 + 0.1j) * self._zoom
        return low - margin, high + margin

    def _panel(self, layers: Sequence[Layer], description: str) -> Panel:
        places, (low, high), names = self.places, self.frame, clipped(self.chain.states)
        size = 14 if max(map(len, names)) <= 7 / self._zoom**2 else 12
        words = [Layer("text", "ink", places.real, places.imag, text=names, size=size)]
        if self.notes:
            under, size = self.note_places, 14 if self.in_a_row else 12
            words.append(Layer("text", "target", under.real, under.imag, text=self.notes, size=size))
        return Panel(
            "The chain",
            Axis("", low.real, high.real, hidden=True),
            Axis("", low.imag, high.imag, hidden=True),
            [*self._discs(), *layers, *words],
            f"{len(places)} states and {len(self._arrows)} arrows, wider for likelier moves. {description}",
            span=(6, 2),
            square=True,
        )

    def _discs(self) -> list[Layer]:
        layers, closed = [], 0
        outline = RADIUS * _CIRCLE.real, RADIUS * _CIRCLE.imag
        for each in self.chain.classes:
            at = self.places[[self.chain.states.index(state) for state in each.states]]
            role = _CLOSED_ROLES[closed % len(_CLOSED_ROLES)] if each.recurrent else "warmup"
            closed += each.recurrent
            label = "" if self.chain.irreducible else "closed class" if each.recurrent else "transient"
            dash = not each.recurrent
            layers.append(Layer("stamp", role, at.real, at.imag, shape=outline, dash=dash, label=label))
        return layers

    def _arrow_layers(self, ticks: Indices | None) -> list[Layer]:
        """The shafts, then all the heads, and all the labels."""
        arrows = sorted(self._arrows, key=lambda a: 0 if ticks is None else ticks[a.start, a.end])
        moves = [(arrow.start, arrow.end) for arrow in arrows]
        when = None if ticks is None else np.array([ticks[move] for move in moves])
        layers = [
            Layer(
                "line",
                "warmup",
                arrow.shaft.real,
                arrow.shaft.imag,
                size=1 + 4 * (self.chain.matrix if self.widths is None else self.widths)[move],
                tick=None if ticks is None else ticks[move],
                tween=True,
            )
            for arrow, move in zip(arrows, moves, strict=True)
        ]
        # A band runs out along y and back along y2. They differ only at each head's middle corner.
        heads = np.sort([arrow.head for arrow in arrows], axis=1)
        back = heads.imag.copy()
        back[:, 1] = [np.interp(head[1].real, head[::2].real, head[::2].imag) for head in heads]
        each_corner = None if when is None else when.repeat(3)
        layers.append(Layer("band", "warmup", heads.real, heads.imag, y2=back, alpha=1, tick=each_corner))
        if self.label_places:
            at = np.array([self.label_places[move] for move in moves])
            text, size = [self.labels[i][j] for i, j in moves], 15 if self._zoom < 1.3 else 12
            layers.append(Layer("text", "ink", at.real, at.imag, text=text, size=size, tick=when))
        return layers

    @property
    def _zoom(self) -> float:
        """How much smaller than usual things are drawn. Labels keep their size, so they need more room."""
        return 1.0 if self.in_a_row else float(np.abs(ring(len(self.places))[0]) + 0.8) / 1.8

    @cached_property
    def _arrows(self) -> list[_Arrow]:
        moves = np.argwhere(self.chain.matrix > 0).tolist()
        return [self._loop(i) if i == j else self._arc(i, j) for i, j in moves]

    def _arc(self, i: int, j: int) -> _Arrow:
        start, span = self.places[i], self.places[j] - self.places[i]
        lane = 0.52 if self.chain.matrix[j, i] else 0.2  # moves each way bend apart
        if abs(span) > 2.1:
            lane /= 2  # across the middle, where room is short
        t, others = np.linspace(0, 1, 200), np.r_[np.inf, np.delete(self.places, [i, j])]
        for bend in lane, lane + 1, lane + 2:  # further, to go round a state that lies in the way
            curve = start + span * t + 1j * bend * t * (1 - t) * span / abs(span)
            if np.abs(curve[:, None] - others).min() > 1.2 * RADIUS:
                break
        aside = 1j * span / abs(span)
        return self._trimmed(i, j, curve, curve[55:146:5] + self._label_gap(i, j, aside) * aside)

    def _loop(self, i: int) -> _Arrow:
        outwards = 1j if self.in_a_row else self.open_side(i)
        centre = self.places[i] + 1.25 * RADIUS * outwards
        curve = centre - _LOOP * outwards * np.exp(-1j * np.linspace(0, 2 * np.pi, 200))
        gap = self._label_gap(i, i, outwards)
        return self._trimmed(i, i, curve, np.array([centre + (_LOOP + gap) * outwards]))

    def _label_gap(self, i: int, j: int, direction: complex) -> float:
        """From an arrow to the centre of its label, which is wider than it is tall."""
        return (0.125 + 0.028 * (len(self.labels[i][j]) - 1) * abs(direction.real)) * self._zoom

    def open_side(self, i: int) -> complex:
        """The direction from state i that is furthest from those of all other states. Up wins a tie."""
        others = np.delete(self.places, i) - self.places[i]
        directions = 1j * _CIRCLE
        room = np.abs(directions[:, None] - others / np.abs(others)).min(axis=1)
        return complex(directions[room.round(6).argmax()])

    def _trimmed(self, i: int, j: int, curve: Points, label_spots: Points) -> _Arrow:
        """The part of the curve that is clear of both discs, ending in a head."""
        curve = curve[np.abs(curve[:, None] - self.places[[i, j]]).min(axis=1) > RADIUS + 0.025]
        tip = curve[-1]
        neck = np.flatnonzero(np.abs(curve - tip) > _HEAD * self._zoom**0.5)[-1]
        head = tip + (curve[neck] - tip) * np.array([0, 1 + 0.42j, 1 - 0.42j])
        return _Arrow(i, j, curve[np.linspace(0, neck + 2, 16).astype(int)], head, label_spots)
