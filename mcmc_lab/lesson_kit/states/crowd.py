"""A crowd of tokens on the three values of p. Each state's tokens are stacked into a bar."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_lab.lesson_kit.layers import frames
from mcmc_lab.lesson_kit.states.candidates import LEFT, MIDDLE, NAMES, RIGHT
from mcmc_lab.scene import Axis, Layer, Panel

MOVES = ((LEFT, MIDDLE), (MIDDLE, LEFT), (MIDDLE, RIGHT), (RIGHT, MIDDLE))
_ACROSS, _PITCH = 5, 0.075  # tokens in a row, and the distance between them
_HALF_WIDTH = 0.6 * _ACROSS * _PITCH
_LANE_FLOORS = np.array([16.0, 3, 16, 3])  # in rows, for each of the moves
_TOP = 27


@dataclass(frozen=True, eq=False)
class Crowd:
    """`counts` tokens to begin with. In step t, `moving[t, k]` of them make the move `MOVES[k]`.

    A step takes two ticks: the tokens line up between the states, and then arrive.
    """

    counts: Indices
    moving: Indices

    @classmethod
    def following(cls, matrix: Array, counts: Array, steps: int) -> Self:
        """Each arrow takes its share of the tokens, to the nearest whole one."""
        crowd, (sources, ends) = (
            cls(np.asarray(counts, np.intp), np.empty((0, 4), np.intp)),
            np.transpose(MOVES),
        )
        for _ in range(steps):
            moving = (crowd.sizes[-1, sources] * matrix[sources, ends]).round().astype(np.intp)
            crowd = cls(crowd.counts, np.vstack([crowd.moving, moving]))
        return crowd

    @property
    def last(self) -> int:
        return 2 * len(self.moving)

    @cached_property
    def sizes(self) -> Indices:
        """Of each state's crowd, at the start and after each step."""
        changes = np.array([np.eye(3, dtype=np.intp)[end] - (np.arange(3) == start) for start, end in MOVES])
        return np.asarray(np.vstack([self.counts, self.moving @ changes]).cumsum(axis=0))

    @cached_property
    def places(self) -> Array:
        """`(tick, token, 2)`. Tokens leave from the top of a stack, and arrive on top."""
        stacks = [each.tolist() for each in np.split(np.arange(self.counts.sum()), self.counts.cumsum()[:-1])]
        places = np.empty((self.last + 1, self.counts.sum(), 2))

        def stand(tick: int) -> None:
            for state, tokens in enumerate(stacks):
                places[tick, tokens] = _block(len(tokens), state, 0)

        stand(0)
        for step, moving in enumerate(self.moving):
            lanes = [
                [stacks[start].pop() for _ in range(n)] for (start, _), n in zip(MOVES, moving, strict=True)
            ]
            stand(2 * step + 1)
            for (start, end), tokens, floor in zip(MOVES, lanes, _LANE_FLOORS, strict=True):
                places[2 * step + 1, tokens] = _block(len(tokens), (start + end) / 2, floor)
                stacks[end] += tokens
            stand(2 * step + 2)
        return places

    def panel(self, title: str, *more: Layer) -> Panel:
        ticks, states, (starts, ends) = np.arange(self.last + 1), np.arange(3), np.transpose(MOVES)
        gaps, reach = (starts + ends) / 2, (ends - starts) * _HALF_WIDTH
        under, sizes = _LANE_FLOORS - 0.4, [f"{n} tokens" for n in self.sizes.ravel()]
        x, y = self.places.transpose(2, 0, 1)
        layers = [
            Layer("bars", "series4", states, _TOP, y2=-0.2, width=2 * _HALF_WIDTH, alpha=0.12),
            Layer("arrows", "proposal", gaps - reach, under, x2=gaps + reach, y2=under, size=3),
            *more,
            frames("points", "draws", x, y, ticks, size=4.5, tween=True),
            replace(frames("text", "ink", gaps, under - 1.1, ticks[1::2], text=self.moving, size=17), show=1),
            replace(frames("text", "ink", states, -1.2, ticks[::2], text=sizes, size=15), show=1),
        ]
        return Panel(
            title,
            Axis("", -0.3, 2.3, names=NAMES),
            Axis("", -2.2, _TOP, hidden=True),
            layers,
            "Three stacks of tokens. At each step some cross the gaps, to the right and to the left.",
        )


def levels(counts: Array, label: str) -> Layer:
    """A line over each state, as high as a stack of so many tokens."""
    at, half, heights = np.arange(3), _HALF_WIDTH, np.asarray(counts) / _ACROSS
    return Layer("segments", "target", at - half, heights, x2=at + half, y2=heights, size=3, label=label)


def _block(count: int, middle: float, floor: float) -> Array:
    row, column = np.divmod(np.arange(count), _ACROSS)
    return np.column_stack([middle + _PITCH * (column - (_ACROSS - 1) / 2), floor + row + 0.5])
