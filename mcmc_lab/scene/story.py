"""A story: a few beats, each with one idea, one or two panels and at most one thing to do.

Its texts are Markdown with bold, italics, code, lists and links to routes, but no LaTeX.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from mcmc_lab.scene.marks import Axis, Panel, Scene


@dataclass(frozen=True)
class Step:
    """The picture waits at the tick `start`, and the reader steps it on."""

    start: int = 0


@dataclass(frozen=True)
class Play:
    """The picture plays on arrival, from `start`, at `speed` ticks a second; 0 is slow and then fast.

    For a reader who prefers reduced motion, it rests at its end.
    """

    start: int = 0
    speed: float = 0


class Guess(NamedTuple):
    """One choice of a prediction, and the reason why it is right or wrong."""

    text: str
    reason: str
    right: bool = False


@dataclass(frozen=True)
class Predict:
    """The picture waits at `start`, where it must hide the answer. After a guess it plays to its end."""

    question: str
    guesses: Sequence[Guess]
    _: KW_ONLY
    start: int = 0
    speed: float = 0


def _as_number(value: float) -> str:
    return f"{value:g}".replace("-", "−")


@dataclass(frozen=True, eq=False)
class Drag:
    """The reader moves one control through its `values`, from `start`, and sees `scene_at` each, at its end.

    The handle for value k lies at (x[k], y[k]) on the panel numbered `panel`. Without x and y, it is a
    slider under the panels. `text` writes the value beside it.
    """

    label: str
    values: Collection[Any]
    scene_at: Callable[[Any], Scene]
    _: KW_ONLY
    start: Any
    text: Callable[[Any], str] = _as_number
    x: ArrayLike | None = None
    y: ArrayLike | None = None
    panel: int = 0

    @property
    def texts(self) -> list[str]:
        return [self.text(value) for value in self.values]

    @cached_property
    def scenes(self) -> list[Scene]:
        """Each panel's axes hold all that any value shows, so that they stand still under the hand."""
        scenes = [self.scene_at(value) for value in self.values]
        steady = [_on_common_axes(alike) for alike in zip(*(scene.panels for scene in scenes), strict=True)]
        return [replace(scene, panels=panels) for scene, *panels in zip(scenes, *steady, strict=True)]


def _on_common_axes(panels: Sequence[Panel]) -> list[Panel]:
    x, y = _widest([panel.x for panel in panels]), _widest([panel.y for panel in panels])
    return [replace(panel, x=x, y=y) for panel in panels]


def _widest(axes: Sequence[Axis]) -> Axis:
    low, high = (min, max) if axes[0].low < axes[0].high else (max, min)
    return replace(axes[0], low=low(axis.low for axis in axes), high=high(axis.high for axis in axes))


_NO_SCENE = Scene(0, (), ())


@dataclass(frozen=True, eq=False, kw_only=True)
class Beat:
    """With no `action`, the scene rests at its end. A `Drag` brings its own scenes.

    `code` is plain Python for the reader to paste and run. The workshop finds a beat by its `id`.
    """

    id: str
    heading: str
    text: str
    scene: Scene = _NO_SCENE
    action: Step | Play | Predict | Drag | None = None
    code: str = ""

    def __post_init__(self) -> None:
        if isinstance(drag := self.action, Drag):
            object.__setattr__(self, "scene", drag.scenes[list(drag.values).index(drag.start)])


Story = Iterable[Beat]
