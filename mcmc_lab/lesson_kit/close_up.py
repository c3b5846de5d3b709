"""One chain of a sampler at close range, for the lessons that show how each move is made."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_lab.lesson_kit.chain import Chain
from mcmc_lab.scene import Caption, Layer, Panel, Scene, laid_out


@dataclass(frozen=True, eq=False)
class Mechanism:
    """`layers` go on the stage, and `side` explains them. Each position of the path is reached at a tick."""

    layers: Sequence[Layer]
    side: Panel
    caption: Caption
    code: Sequence[str]
    ticks: Indices
    clock: str = "step"


def verdict_caption(chain: Chain, lead: str, columns: dict[str, Array], before: Sequence[int]) -> Caption:
    """`lead`, then the accept test. The pseudo-code is the lines `before`, then "accept", then "stay"."""
    endings = ["accepted.", "rejected, the chain stays.", "a divergence, so the chain stays."]
    accept, stay = (*before, len(before)), (*before, len(before) + 1)
    return Caption.of_steps(
        "The chain is at its start.",
        [f"{lead} α = {{alpha}}, u = {{u}}: {ending}" for ending in endings],
        columns | {"alpha": chain.alpha, "u": chain.records["u"]},
        case=np.where(chain.records["accepted"], 0, 1 + chain.records.get("diverged", 0)),
        lines=[accept, stay, stay],
    )


def close_up_scene(chain: Chain, mechanism: Mechanism, title: str, idea: str) -> Scene:
    """The mechanism on the stage, beside its own panel and the first parameter's trace and histogram."""
    stage, ticks = chain.stage, mechanism.ticks
    layers = [*chain.footprints(ticks, size=1.8, alpha=0.6), *mechanism.layers]
    main = stage.panel(title, layers, f"How {title} moves over the target.", (6, 2))
    draws = replace(chain.draws(), limits=stage.windows[0], row_ticks=ticks)
    trace, histogram = replace(draws, first=0).trace(), draws.histogram(bins=20)
    roomy = histogram.with_y(high=1.4 * histogram.y.high)  # a short chain's bars are uneven
    return Scene(
        int(ticks[-1]),
        laid_out([main, mechanism.side, trace, roomy], (6, 2), (6, 1), (3, 1), (3, 1)),
        [mechanism.caption, Caption([idea])],
        clock=mechanism.clock,
        code=mechanism.code,
    )
