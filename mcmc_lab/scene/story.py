"""A story: a few beats, each with one idea, one or two panels and at most one thing to do.

Its texts are Markdown with bold, italics, code, lists and links to routes, but no LaTeX.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

from numpy.typing import ArrayLike

from mcmc_lab.scene.marks import Scene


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


@dataclass(frozen=True, eq=False)
class Drag:
    """The reader chooses among `scenes`, each shown at its end, and each with one of `texts` as its value.

    The beat's own scene is the one to begin with. The handle for scene k lies at (x[k], y[k]) on the
    panel numbered `panel`. Without x and y, it is a slider under the panels.
    """

    label: str
    texts: Sequence[str]
    scenes: Sequence[Scene]
    _: KW_ONLY
    x: ArrayLike | None = None
    y: ArrayLike | None = None
    panel: int = 0


@dataclass(frozen=True, eq=False, kw_only=True)
class Beat:
    """With no `action`, the scene rests at its end. `code` is plain Python for the reader to paste and run.

    The workshop finds a beat by its `id`.
    """

    id: str
    heading: str
    text: str
    scene: Scene
    action: Step | Play | Predict | Drag | None = None
    code: str = ""


Story = Sequence[Beat]
