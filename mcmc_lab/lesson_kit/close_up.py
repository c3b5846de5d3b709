"""One chain of a sampler at close range, for the lessons that show how each move is made."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcmc_core.base import Array, Indices
from mcmc_core.samplers import Run, acceptance_probability
from mcmc_lab.lesson_kit import panels
from mcmc_lab.lesson_kit.moves import proposal_layers
from mcmc_lab.lesson_kit.stage import Stage, distributions_of
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene


@dataclass(frozen=True, eq=False)
class Shown:
    """The first chain of a run, on its stage."""

    stage: Stage
    run: Run

    @cached_property
    def path(self) -> Array:
        return np.asarray(self.run.path[0])

    @cached_property
    def records(self) -> dict[str, NDArray[Any]]:
        return {name: values[0] for name, values in self.run.records.items()}

    @property
    def steps(self) -> Indices:
        """The tick of each step, where a step takes one."""
        return np.arange(1, len(self.path))


@dataclass(frozen=True, eq=False)
class Mechanism:
    """`layers` go on the stage, and `side` explains them. Each position of the path is reached at a tick."""

    layers: Sequence[Layer]
    side: Panel
    caption: Caption
    code: Sequence[str]
    ticks: Indices
    clock: str = "step"


def fates(shown: Shown) -> list[Layer]:
    """The chain, and each proposal with its verdict."""
    place = shown.stage.place
    return proposal_layers(place(shown.path), place(shown.records["proposed"]), shown.records["accepted"])


def verdict_caption(shown: Shown, lead: str, columns: dict[str, Array], before: Sequence[int]) -> Caption:
    """`lead`, then the accept test. The pseudo-code is the lines `before`, then "accept", then "stay"."""
    records = shown.records
    columns = columns | {"alpha": acceptance_probability(records["log_alpha"]), "u": records["u"]}
    test = lead + " α = {alpha}, u = {u}: "
    endings = ["accepted.", "rejected, the chain stays.", "a divergence, so the chain stays."]
    case = np.where(records["accepted"], 1, 2 + records.get("diverged", 0))
    accept, stay = (*before, len(before)), (*before, len(before) + 1)
    return Caption(
        ["The chain is at its start.", *(test + ending for ending in endings)],
        {name: np.append(0, column) for name, column in columns.items()},
        case=np.append(0, case),
        lines=[(), accept, stay, stay],
    )


def chain_layer(places: Array, ticks: Indices) -> Layer:
    return Layer("points", "ink", *places.T, tick=ticks, show="latest", size=5.5, tween=True, label="chain")


def close_up_scene(shown: Shown, mechanism: Mechanism, title: str, idea: str) -> Scene:
    """The mechanism on the stage, beside its own panel and the first parameter's trace and histogram."""
    stage, path, ticks, first = shown.stage, shown.path, mechanism.ticks, shown.run.warmup.shape[1] + 1
    places, x = stage.place(path), stage.target.names[0]
    footprints = [
        Layer("points", "warmup", *places[:first].T, tick=ticks[:first], size=1.8, alpha=0.6),
        Layer("points", "draws", *places[first:].T, tick=ticks[first:], size=1.8, alpha=0.6),
    ]
    main = stage.panel(title, [*footprints, *mechanism.layers], f"How {title} moves over the target.", (6, 2))
    trace = Panel(
        f"Trace of {x}",
        Axis("step", 0, len(path) - 1),
        Axis(x, *stage.windows[0]),
        [Layer("line", "draws", np.arange(len(path)), path[:, 0], tick=ticks, size=1.2)],
        f"The value of {x} after each whole step.",
        span=(3, 1),
    )
    exact = distributions_of(stage.target)[0]
    histogram = panels.histogram_panel(path[:, 0], x, exact, stage.windows[0], first=first)
    bars = replace(histogram.layers[0], tick=ticks[first:], edges=np.linspace(*stage.windows[0], 21))
    room = replace(histogram.y, high=1.4 * histogram.y.high)  # a short chain's bars are uneven
    histogram = replace(histogram, y=room, layers=[bars, *histogram.layers[1:]], span=(3, 1))
    return Scene(
        int(ticks[-1]),
        [main, replace(mechanism.side, span=(6, 1)), trace, histogram],
        [mechanism.caption, Caption([idea])],
        clock=mechanism.clock,
        code=mechanism.code,
    )
