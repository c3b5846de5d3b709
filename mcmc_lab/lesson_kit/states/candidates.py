"""The pictures that two stories share: three candidate values of the patients' p, in a row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.markov import analyse_chain, walk
from mcmc_lab.lesson_kit import patients
from mcmc_lab.lesson_kit.layers import frames
from mcmc_lab.lesson_kit.panels import shown_ticks
from mcmc_lab.lesson_kit.states import visits
from mcmc_lab.lesson_kit.states.diagram import Diagram
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Role, Scene

VALUES = np.array([0.5, 0.7, 0.9])
NAMES = tuple(f"p\u00a0=\u00a0{p}" for p in VALUES)  # spaces that no line breaks at
WEIGHTS = (100 * patients.height(VALUES)).round()  # whole numbers, so that a reader can follow the sums
POSTERIOR = WEIGHTS / WEIGHTS.sum()
LEFT, MIDDLE, RIGHT = range(3)
PLACES = np.array([-1.55, 0, 1.55], dtype=complex)
# Heads go left and tails go right. A step off either end leaves the token where it is.
COIN = np.array([[0.5, 0.5, 0], [0.5, 0, 0.5], [0, 0.5, 0.5]])
STATE_AXIS = Axis("", -0.5, 2.5, names=NAMES)
STEPS = 20_000  # enough for shares that are good to about one per cent
FEW_STEPS = 40
AT_ONCE = np.array([0])  # the ticks of a picture that never changes


def percent(share: float) -> str:
    return f"{share:.0%}"


def whole_percents(shares: Array) -> Indices:
    """Rounded so that they add up to 100: those with the largest remainders go up."""
    whole, remainders = np.divmod((100 * shares).round(6), 1)
    rank = np.argsort(np.argsort(-remainders, kind="stable"))
    return np.asarray(whole + (rank < 100 - whole.sum()), dtype=np.intp)


def listed(shares: Array) -> str:
    """Such as "20%, 30% and 50%"."""
    return "{}%, {}% and {}%".format(*whole_percents(shares))


def row_diagram(matrix: Array, notes: Sequence[str] = ()) -> Diagram:
    """Chances are percentages, so that they cannot be mistaken for values of p."""
    labels = [list(map(percent, row)) for row in matrix]
    return Diagram(analyse_chain(matrix, states=NAMES), labels, PLACES, notes, in_a_row=True)


def weighted_diagram(matrix: Array, weights: Array) -> Diagram:
    return row_diagram(matrix, [f"weight {weight:,g}" for weight in weights])


def diagram_panel(diagram: Diagram, *more: Layer) -> Panel:
    return replace(diagram.still(more), span=None)


def marks(shares: Array, label: str, role: Role = "target") -> Layer:
    """A level line across each state's bar, in a panel of percentages."""
    return visits.distribution_marks(100 * shares, role, label, dash=role != "target")


def bars_panel(
    title: str, shares: Array, ticks: Indices, *more: Layer, label: str = "", role: Role = "draws"
) -> Panel:
    """A bar for each state, with its percentage. `shares` has a row for each of `ticks`."""
    at, heights = np.arange(3), 100 * shares
    text = [f"{share}%" for row in shares for share in whole_percents(row)]
    foot = np.where(heights < 12, heights + 9, 6)  # or above a short bar, so that no line crosses the text
    layers = [
        frames("bars", role, at, heights, ticks, width=0.6, alpha=0.5, label=label),
        *more,
        frames("text", "ink", at, foot, ticks, text=text, size=16),
    ]
    description = f"A bar for each of the three states. They end at {listed(shares[-1])}."
    return Panel(title, STATE_AXIS, Axis("per cent", 0, 100), layers, description)


def shares_of(path: Indices) -> Array:
    return np.bincount(path, minlength=3) / len(path)


def steps_so_far(last: int, at_end: str) -> Caption:
    """Counts the steps, and at the last one says `at_end`."""
    ticks = shown_ticks(last)
    return Caption(["Steps so far: {n}.", at_end], {"n": ticks}, case=ticks == last, tick=ticks)


@dataclass(frozen=True, eq=False)
class Token:
    """A walk on the diagram from `start`, with one of `uniforms` for each step."""

    diagram: Diagram
    uniforms: Array
    start: int = LEFT

    @cached_property
    def path(self) -> Indices:
        return walk(self.diagram.chain.matrix, self.start, self.uniforms)

    @property
    def shares(self) -> Array:
        return shares_of(self.path)

    def on_diagram(self, *more: Layer) -> Panel:
        return replace(self.diagram.walked(self.path, more, ticks=shown_ticks(len(self.uniforms))), span=None)

    def visits(self, *more: Layer) -> Panel:
        """Each state's share of the visits so far."""
        ticks = shown_ticks(len(self.uniforms))
        shares = (self.path[:, None] == np.arange(3)).cumsum(axis=0)[ticks] / (ticks[:, None] + 1)
        return bars_panel("Share of visits", shares, ticks, *more, label="visits" * bool(more))

    def walking(self, ending: str, *more: Layer) -> Scene:
        """The token hops while its visits mount up under `more`, and the last step says `ending`."""
        return Scene(STEPS, [self.on_diagram(), self.visits(*more)], [steps_so_far(STEPS, ending)])

    def finished(self, words: str, exact: Layer, *on_diagram: Layer) -> Scene:
        visits = bars_panel("Share of visits", self.shares[None], AT_ONCE, exact, label="visits")
        return Scene.at_rest([diagram_panel(self.diagram, *on_diagram), visits], words)
