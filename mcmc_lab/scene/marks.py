"""The parts of a scene. They are plain data: the player animates them and `figures` plots them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mcmc_lab.scene.palette import Role

Mark = Literal[
    "points", "line", "paths", "segments", "arrows", "band", "bars", "rects", "text", "histogram", "stamp",
    "cells", "letters",
]  # fmt: skip
_PER_ROW = ("x", "y", "x2", "y2", "tick", "size", "alpha", "text")


@dataclass(frozen=True, eq=False)
class Layer:
    """Rows drawn with one mark. Each column is an array, or one value for all rows.

    points     at (x, y); `size` is the radius in pixels
    line       through the rows, broken at NaN; `size` is its width in pixels
    paths      a separate line for each tick
    segments   from (x, y) to (x2, y2), where ±inf is the panel's edge; `arrows` adds a head
    band       filled between y and y2 (default 0) along x
    bars       from y2 (default 0) to y, `width` wide in x's units
    rects      with corners (x, y) and (x2, y2)
    text       `text` centred on (x, y); `size` is the font's, in pixels
    histogram  the density of x over evenly spaced `edges`; y, if given, holds weights
    stamp      the outline `shape`, stretched by (x2, y2) and moved to (x, y): a proposal, a conditional
    cells      the newest grid of `cells`, `(row, height, width)`, over the box from (x, y) up to (x2, y2);
               a cell is True or False, or an opacity from 0 to 1, and the first is at the top left
    letters    the newest `text`, in equally wide letters, as large as fits that box; lines break at
               spaces, and a tab is a blank letter, so layers can share out the letters of one text

    A layer with no `tick` is always there. Otherwise ticks never decrease, and `show` picks "all" rows
    so far, those of the "latest" tick (keyframes), or those of the last k ticks (1: this tick alone).
    In slow play, `tween` glides the newest points from the rows before, and draws a new line bit by bit.
    """

    mark: Mark
    role: Role
    x: ArrayLike
    y: ArrayLike | None = None
    _: KW_ONLY
    x2: ArrayLike | None = None
    y2: ArrayLike | None = None
    tick: ArrayLike | None = None
    show: Literal["all", "latest"] | int = "all"
    size: ArrayLike | None = None
    alpha: ArrayLike | None = None
    text: ArrayLike | None = None
    symbol: Literal["dot", "ring", "cross", "square", "diamond"] = "dot"
    dash: bool = False
    tween: bool = False
    width: float = 0.8
    edges: ArrayLike | None = None
    shape: tuple[ArrayLike, ArrayLike] | None = None
    cells: ArrayLike | None = None
    label: str = ""

    def columns(self) -> dict[str, NDArray[Any]]:
        """The columns that were given, flat and of one length."""
        given = {name: np.ravel(value) for name in _PER_ROW if (value := getattr(self, name)) is not None}
        return dict(zip(given, np.broadcast_arrays(*given.values()), strict=True))

    def where(self, chosen: NDArray[np.bool_]) -> "Layer":
        """Only the `chosen` rows."""
        rows: dict[str, Any] = {name: column[chosen] for name, column in self.columns().items()}
        return replace(self, **rows)


@dataclass(frozen=True)
class Axis:
    """`names` label the positions 0, 1, 2... An axis that counts ticks can `grow` with the clock."""

    label: str
    low: float
    high: float
    _: KW_ONLY
    log: bool = False
    names: Sequence[str] = ()
    grow: bool = False
    hidden: bool = False


@dataclass(frozen=True, eq=False)
class Stops:
    """The `values` that a handle can take, and where each lies. A drag picks the nearest.

    `texts` are shown beside the handle in place of the values. While the handle rests on stop k,
    row k of each `preview` layer is drawn.
    """

    values: Sequence[float]
    x: ArrayLike
    y: ArrayLike
    _: KW_ONLY
    texts: Sequence[str] = ()
    preview: Sequence[Layer] = ()


@dataclass(frozen=True, eq=False)
class Handle:
    """A control on a panel, at (x, y), for mouse, touch and keyboard. Release sends `name` and a value.

    With `stops` the value is one of theirs, and `value` is the present one. Without, it is the point
    [x, y], rounded to multiples of `step`. A "knob" is solid and carries its label. A "ring" shows what
    lies under it. A "plus" makes something new: a click or Enter sends it, and while it is dragged a
    line joins it to its `anchor`. A `ruler` is drawn only where the handle is, so not in a saved run.
    A "brush" paints on its `canvas`, a layer of cells, and its value is the text that `read_cells` reads.
    """

    name: str
    label: str
    x: float
    y: float
    _: KW_ONLY
    value: float | None = None
    stops: Stops | None = None
    step: tuple[float, float] = (0.1, 0.1)
    look: Literal["knob", "ring", "plus", "brush"] = "knob"
    anchor: tuple[float, float] | None = None
    ruler: Layer | None = None
    canvas: Layer | None = None


@dataclass(frozen=True, eq=False)
class Panel:
    """One picture, with a `description` for those who cannot see it. Later layers lie on top.

    `span` is its (columns of 12, rows) in the player's grid, if the usual layout does not suit.
    A `square` panel widens one axis so that a unit is as long on both.
    """

    title: str
    x: Axis
    y: Axis
    layers: Sequence[Layer]
    description: str
    _: KW_ONLY
    span: tuple[int, int] | None = None
    square: bool = False
    handles: Sequence[Handle] = ()

    def titled(self, title: str) -> "Panel":
        return replace(self, title=title)

    def with_x(self, **changes: Any) -> "Panel":
        return replace(self, x=replace(self.x, **changes))

    def with_y(self, **changes: Any) -> "Panel":
        return replace(self, y=replace(self.y, **changes))

    def with_layers(self, *on_top: Layer, under: Sequence[Layer] = ()) -> "Panel":
        return replace(self, layers=[*under, *self.layers, *on_top])


@dataclass(frozen=True, eq=False)
class Caption:
    """A sentence for the latest row: `templates[case]`, with each `{name}` filled from `columns`.

    Numbers show three significant figures, or n with `{name:n}`. Users' text belongs in a column of
    strings, never in a template. Rows are ticks 0, 1, 2... unless `tick` says otherwise.
    `lines[case]` are the lines of the scene's pseudo-code that the case runs through, from 0.
    """

    templates: Sequence[str]
    columns: Mapping[str, ArrayLike] = field(default_factory=dict)
    _: KW_ONLY
    case: ArrayLike = 0
    tick: ArrayLike | None = None
    lines: Sequence[Sequence[int]] = ()

    @classmethod
    def of_steps(
        cls,
        start: str,
        templates: Sequence[str],
        columns: Mapping[str, ArrayLike],
        *,
        case: ArrayLike = 0,
        lines: Sequence[Sequence[int]] = (),
    ) -> "Caption":
        """Row t tells of the step `{n}` = t + 1. Tick 0 says `start`, filled from the first row."""
        (steps,) = np.broadcast_shapes(*map(np.shape, columns.values()))
        rows = np.r_[0, :steps]
        filled = {name: np.take(each, rows) if np.ndim(each) else each for name, each in columns.items()}
        cases = np.r_[0, 1 + np.broadcast_to(case, steps)]
        lines = [(), *lines] if lines else ()
        return cls([start, *templates], {"n": np.arange(steps + 1), **filled}, case=cases, lines=lines)

    @classmethod
    def from_ticks(cls, sentences: Mapping[int, str]) -> "Caption":
        """Each sentence stands from its tick until the next."""
        return cls([*sentences.values()], case=np.arange(len(sentences)), tick=[*sentences])


@dataclass(frozen=True, eq=False)
class Scene:
    """Ticks run from 0 to `last`, and `clock` names one. The first caption tells the current step."""

    last: int
    panels: Sequence[Panel]
    captions: Sequence[Caption]
    _: KW_ONLY
    clock: str = "step"
    code: Sequence[str] = ()

    @classmethod
    def at_rest(cls, panels: Sequence[Panel], sentence: str = "") -> "Scene":
        """Panels that are shown only as they end, with one sentence under them."""
        ticks = [layer.tick for panel in panels for layer in panel.layers if layer.tick is not None]
        last = max((int(np.max(tick, initial=0)) for tick in ticks), default=0)
        return cls(last, panels, [Caption([sentence])] if sentence else [])


def laid_out(panels: Sequence[Panel], *spans: tuple[int, int]) -> list[Panel]:
    """The panels, each with its span."""
    return [replace(panel, span=span) for panel, span in zip(panels, spans, strict=True)]


def padded(*values: ArrayLike) -> tuple[float, float]:
    """A range for an axis, with a margin round the finite values."""
    every = np.concatenate([np.ravel(each) for each in values])
    finite = every[np.isfinite(every)].clip(-1e150, 1e150)
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
    margin = max(0.05 * (high - low), 1e-9 * abs(high)) if high > low else max(0.5, 0.05 * abs(high))
    return low - margin, high + margin


def hline(y: float, role: Role, *, label: str = "", dash: bool = True) -> Layer:
    return Layer("segments", role, -math.inf, y, x2=math.inf, y2=y, dash=dash, label=label)


def vline(x: float, role: Role, *, label: str = "", dash: bool = True) -> Layer:
    return Layer("segments", role, x, -math.inf, x2=x, y2=math.inf, dash=dash, label=label)


def vspan(low: float, high: float, role: Role, *, label: str = "") -> Layer:
    return Layer("rects", role, low, -math.inf, x2=high, y2=math.inf, alpha=0.18, label=label)
