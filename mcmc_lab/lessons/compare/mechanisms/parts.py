"""What a sampler's close-up is made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcmc_core.base import Array, Indices
from mcmc_core.samplers import Run, acceptance_probability
from mcmc_lab.lessons.compare.stage import Stage
from mcmc_lab.lessons.kit.moves import proposal_layers
from mcmc_lab.scene import Caption, Layer, Panel

_TURN = np.linspace(0, 2 * np.pi, 25)
_BELL = np.linspace(-3, 3, 25)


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


def spread_about(centres: Array, shapes: Array) -> Array:
    """For each centre and Cholesky factor, points round its ellipse at 1 sd, or along its bell in 1-D."""
    dim = centres.shape[1]
    unit = np.zeros((len(_TURN), dim))
    unit[:, :2] = _BELL[:, None] if dim == 1 else np.column_stack([np.cos(_TURN), np.sin(_TURN)])
    return np.asarray(centres[:, None] + unit @ shapes.swapaxes(-1, -2))


def outline_layer(stage: Stage, points: Array, ticks: Indices) -> Layer:
    """The proposal, from the points of `spread_about`."""
    y = points[..., 1] if not stage.on_line else 0.3 * stage.axes[1].high * np.exp(-(_BELL**2) / 2)
    x, y, tick = np.broadcast_arrays(points[..., 0], y, ticks[:, None])
    return Layer("paths", "proposal", x, y, tick=tick, show="latest", size=2, label="proposal")


def chain_layer(places: Array, ticks: Indices) -> Layer:
    return Layer("points", "ink", *places.T, tick=ticks, show="latest", size=5.5, tween=True, label="chain")
