"""What the start page says and shows: one walk, told without any notation."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

from mcmc_core.samplers import Metropolis, NormalStep
from mcmc_core.teaching.catalogue import TARGETS
from mcmc_lab.lesson_kit.chain import Chain
from mcmc_lab.lesson_kit.moves import proposal_layers
from mcmc_lab.scene import Axis, Caption, Panel, Scene
from mcmc_lab.scene.wire import encode

WHAT_THIS_IS = (
    "**Markov chain Monte Carlo** (MCMC) answers questions about chance by taking a random walk. The walker "
    "lingers where a curve is high, so its footsteps pile up into the curve. Here you can watch every step, "
    "beside the exact answer."
)


class WayIn(NamedTuple):
    verb: str
    what: str
    route: str


WAYS_IN = (
    WayIn("Learn", "Eight short stories, in about an hour. Basic probability is enough.", "why_sample"),
    WayIn("Teach", "A class of 45 minutes or two hours, with handouts.", "workshop"),
    WayIn("Use your own data", "Fit a dose-response table, with a report to defend.", "dose_response"),
)
_STEPS = 8000


@cache
def opening_scene() -> bytes:
    chain = Chain.recorded(Metropolis(TARGETS["two-modes"].build(), NormalStep(2.5)), [0.0], _STEPS, seed=1)
    pile = replace(chain.draws(), first=0, limits=chain.stage.windows[0]).histogram()
    footsteps, curve = pile.layers
    plain = {"chain": "the walker", "accepted": "step taken", "rejected": "step refused", "": "step tried"}
    layers = [
        replace(footsteps, label="footsteps so far"),
        replace(curve, label="the curve", size=3),
        *(replace(layer, label=plain[layer.label]) for layer in proposal_layers(chain)),
    ]
    description = (
        "A walker moves along a curve with two hills, and the bars of its footsteps come to fill it."
    )
    x, y = replace(pile.x, hidden=True), Axis("", 0, pile.y.high, hidden=True)
    picture = Panel("One walk", x, y, layers, description, span=(12, 1))
    words = Caption(["Steps uphill are always taken, and steps downhill only sometimes."])
    return encode(Scene(_STEPS, [picture], [words]))
