"""The pictures that two stories share: three candidate values of the patients' p, in a row."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.markov import analyse_chain
from mcmc_lab.lesson_kit import patients
from mcmc_lab.lesson_kit.states import visits
from mcmc_lab.lesson_kit.states.diagram import Diagram
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Role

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
_EARLY = 100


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


def shown_ticks(last: int) -> Indices:
    """Every early step. Later ones fly by too fast to be told apart, so only some are drawn."""
    later = np.geomspace(min(_EARLY, last), last, 250).round().astype(np.intp)
    return np.union1d(np.arange(min(_EARLY, last)), later)


def row_diagram(matrix: Array, notes: Sequence[str] = ()) -> Diagram:
    """Chances are percentages, so that they cannot be mistaken for values of p."""
    labels = [list(map(percent, row)) for row in matrix]
    return Diagram(analyse_chain(matrix, states=NAMES), labels, PLACES, notes, in_a_row=True)


def weighted_diagram(matrix: Array, weights: Array) -> Diagram:
    return row_diagram(matrix, [f"weight {weight:,g}" for weight in weights])


def diagram_panel(
    diagram: Diagram, path: Indices | None = None, more: Sequence[Layer] = (), *, title: str = "The chain"
) -> Panel:
    panel = (
        diagram.still(more) if path is None else diagram.walked(path, more, ticks=shown_ticks(len(path) - 1))
    )
    return replace(panel, title=title, span=None)


def marks(shares: Array, label: str, role: Role = "target") -> Layer:
    """A level line across each state's bar, in a panel of percentages."""
    return visits.distribution_marks(100 * shares, role, label, dash=role != "target")


def bars_panel(
    title: str,
    shares: Array,
    ticks: Indices | None = None,
    more: Sequence[Layer] = (),
    *,
    label: str = "",
    role: Role = "draws",
) -> Panel:
    """A bar for each state, with its percentage. `shares` has a row for each of `ticks`."""
    heights, tick = 100 * np.atleast_2d(shares), None if ticks is None else ticks.repeat(3)
    at = np.tile(np.arange(3), len(heights))
    text = [f"{share}%" for row in np.atleast_2d(shares) for share in whole_percents(row)]
    return Panel(
        title,
        STATE_AXIS,
        Axis("per cent", 0, 100),
        [
            Layer("bars", role, at, heights, tick=tick, show="latest", width=0.6, alpha=0.5, label=label),
            *more,
            # At the foot of a bar, or above a short one, so that no line crosses it.
            Layer(
                "text",
                "ink",
                at,
                np.where(heights < 12, heights + 9, 6),
                text=text,
                tick=tick,
                show="latest",
                size=16,
            ),
        ],
        f"A bar for each of the three states. They end at {listed(np.atleast_2d(shares)[-1])}.",
    )


def shares_of(path: Indices) -> Array:
    return np.bincount(path, minlength=3) / len(path)


def visits_panel(path: Indices, more: Sequence[Layer] = (), *, at_end: bool = False) -> Panel:
    """Each state's share of the visits so far or, with `at_end`, in the whole walk."""
    ticks = shown_ticks(len(path) - 1)[-1 if at_end else 0 :]
    shares = (path[:, None] == np.arange(3)).cumsum(axis=0)[ticks] / (ticks[:, None] + 1)
    return bars_panel("Share of visits", shares, None if at_end else ticks, more, label="visits" * bool(more))


def history_panel(path: Indices, steps: int = 40) -> Panel:
    ticks, states = np.arange(steps + 1), path[: steps + 1]
    return Panel(
        f"The first {steps} steps",
        Axis("step", -0.5, steps + 0.5),
        Axis("", -0.4, 2.4, names=NAMES),
        [
            Layer("line", "draws", ticks, states, tick=ticks, size=1.2),
            Layer("points", "draws", ticks, states, tick=ticks, size=3.5),
        ],
        "A dot for each step, at the height of the state that the token was in.",
    )


def steps_so_far(last: int, at_end: str) -> Caption:
    """Counts the steps, and at the last one says `at_end`."""
    ticks = shown_ticks(last)
    return Caption(["Steps so far: {n}.", at_end], {"n": ticks}, case=ticks == last, tick=ticks)
