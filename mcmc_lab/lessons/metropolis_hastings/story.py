"""The story: a walk over every value of p, which needs only the heights of the patients' posterior."""

from dataclasses import replace
from typing import Any

import numpy as np

from mcmc_core.base import Array
from mcmc_core.samplers import Metropolis, NormalStep
from mcmc_lab.lesson_kit import patients
from mcmc_lab.lesson_kit.chain import Chain
from mcmc_lab.lesson_kit.layers import stems
from mcmc_lab.lesson_kit.moves import proposal_layers
from mcmc_lab.lesson_kit.patients import GRID, P_AXIS, height, height_panel, pile_panel
from mcmc_lab.lesson_kit.views import Draws
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene, vspan
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Step, Story

SEED, START, STEP_SIZE, STEPS = 2, 0.4, 0.2, 2000
SIZES = (0.01, 0.02, 0.04, 0.07, 0.12, 0.2, 0.3, 0.45, 0.6, 0.8, 1.1, 1.5)
_KNOB_HEIGHT = 1.15  # above both curves
_ALIKE = "0: unrelated; 1: the same"
_CURVE = Layer("line", "target", GRID, height(GRID), size=2.5, label="posterior")

CODE = """\
import random

def height(p):  # 7 recovered, 3 did not
    return p**7 * (1 - p)**3 if 0 < p < 1 else 0

p, draws = 0.5, []
for step in range(50_000):
    proposal = random.gauss(p, 0.3)  # bell curve
    ratio = height(proposal) / height(p)
    if random.random() < ratio:
        p = proposal
    draws.append(p)  # after a rejection too
print(sum(draws) / len(draws))  # exact: 0.667
"""


def walk(step_size: float, steps: int, start: float = START) -> Chain:
    return Chain.recorded(Metropolis(patients.TARGET, NormalStep(step_size)), [start], steps, SEED)


def story() -> Story:
    ps = np.arange(2, 20) / 20
    yield Beat(
        id="heights",
        heading="A height is easy to find, and an area is hard",
        text="Seven of ten patients recovered. We want a walk over *every* value of p, not just a few, that "
        "visits each in proportion to its posterior. All we may ask for is the height at one point, "
        "p⁷(1\u00a0−\u00a0p)³, here scaled to peak at 1.\n\nDrag the dot to read a height.",
        action=Drag("p", ps, _height_at, start=0.45, x=ps, y=height(ps)),
    )

    chain = walk(STEP_SIZE, STEPS)
    few, draws = chain.until(40), _draws(chain)
    bars = _height_bars(few.path[:-1], few.records["proposed"], tick=few.steps, show=1)
    yield Beat(
        id="propose",
        heading="Propose a step, and compare two heights",
        text="Our token is now the dot marked “chain”. Propose a random point nearby. If it is higher, "
        "move there. If it is lower, move only sometimes: at half the height, half the time. That chance "
        "is the acceptance probability, and the rule is the **Metropolis** algorithm.\n\nPress Step a few "
        "times.",
        scene=Scene(40, [_moves(few, *bars)], [_move_in_words(few)]),
        action=Step(1),
    )

    yield Beat(
        id="rejection",
        heading="Some proposals are rejected",
        text="The values of p that we write down as we go are our draws. This proposal was lower, and the "
        "luck went against it.",
        scene=_first_rejection(chain),
        action=Predict(
            "A proposal is rejected. What do we write down for that step?",
            [
                Guess(
                    "Nothing: try again",
                    "We write the old point again. From the peak every move is downhill, and many are "
                    "rejected. Skipping those steps would leave the peak too few draws.",
                ),
                Guess(
                    "The proposal",
                    "Then low places would get draws that they were refused. We repeat the old point.",
                ),
                Guess(
                    "The old point again",
                    "The chain lingers where it is high, and the repeats give those places their due share.",
                    right=True,
                ),
            ],
        ),
    )

    yield Beat(
        id="pile",
        heading="The visits pile up into the posterior",
        text=f"We never worked out an area, yet the pile takes the posterior's shape. These {STEPS:,} draws "
        f"put the mean of p at {draws.kept.mean():.3f}, where the exact answer is "
        f"{patients.POSTERIOR.mean:.3f}.\n\nThe same rule works with ten unknowns, where rejection "
        "sampling gave out.",
        scene=Scene(STEPS, [_moves(chain), pile_panel(draws)], [draws.in_words()]),
        action=Play(),
    )

    tried = {size: walk(size, 1000, start=0.7) for size in SIZES}
    rivals = {"Tiny": SIZES[0], "Middling": 0.3, "Huge": SIZES[-1]}
    traces = [_roaming(tried[size]).titled(f"{name} steps: size {size:g}") for name, size in rivals.items()]
    tiny, middling, huge = (f"{tried[size].run.acceptance:.0%}" for size in rivals.values())
    words = {
        0: "Three chains wait at p = 0.7. Each must roam all over the shaded band.",
        1: f"Accepted over the whole run: {tiny}, {middling} and {huge}.",
    }
    yield Beat(
        id="size",
        heading="How long should a step be?",
        text="We choose how far proposals typically reach: the **step size**. Each picture will show one "
        "chain's p at every step, which is called its **trace**.",
        scene=Scene(1000, traces, [Caption.from_ticks(words)]),
        action=Predict(
            "Which chain will cover the posterior soonest?",
            [
                Guess(
                    "Tiny steps: nearly all are accepted",
                    f"{tiny} are accepted, but the chain only creeps. Middling steps win.",
                ),
                Guess(
                    "Middling steps",
                    f"Only {middling} are accepted, but each goes somewhere. More acceptance is not better.",
                    right=True,
                ),
                Guess(
                    "Huge steps: they reach furthest",
                    f"Only {huge} are accepted, so the chain mostly stands still. Middling steps win.",
                ),
            ],
            speed=250,
        ),
    )

    reaches = np.add(0.7, SIZES)
    yield Beat(
        id="width",
        heading="Too timid, too bold, or in between",
        text="Drag the step size from tiny to huge. Tiny, and the trace wanders slowly. Huge, and most "
        "proposals fall outside 0 to 1, where they are always rejected, so the trace has flat stretches. A "
        "good trace looks like a fuzzy band.",
        action=Drag("step size", SIZES, lambda s: _reach(s, tried[s]), start=0.04, x=reaches, y=_KNOB_HEIGHT),
    )

    yield Beat(
        id="ess",
        heading="Neighbouring draws are alike",
        text="The bars show how alike draws are when 1, 2, 3… steps apart: the **autocorrelation**. Such "
        "draws tell us less than *independent* ones, each made afresh as in rejection sampling. How many "
        "of those is our run worth? That is its **effective sample size**, or **ESS**.\n\nFind the step "
        "size that makes it largest.",
        action=Drag("step size", SIZES, lambda size: _worth(tried[size]), start=0.04),
    )

    pictures = [_moves(chain), draws.trace(), pile_panel(draws), draws.autocorrelation().with_y(label=_ALIKE)]
    yield Beat(
        id="whole",
        heading="The whole algorithm",
        text="- Propose, compare, then move or repeat.\n- The step size sets the ESS.\n- If proposals "
        "favour one side, accept moves that way less often: the **Hastings term**. Ours need none.\n\nBut "
        "we had to tune a step size, and rejected many moves. More unknowns make that worse. Can we avoid "
        "both?",
        scene=Scene(STEPS, pictures, [draws.in_words()]),
        action=Play(),
        code=CODE,
    )


def _draws(chain: Chain) -> Draws:
    return patients.draws_of(chain.path[:, 0])


def _height_at(p: float) -> Scene:
    level = height(np.array(p))
    told = (
        "The height at {p:2} is {height:2}. The formula has p for each of 7 recoveries, "
        "and 1\u00a0−\u00a0p for each of 3 failures."
    )
    picture = height_panel([_CURVE, stems("ink", p, level, size=3)])
    return Scene(0, [picture], [Caption([told], {"p": p, "height": level})])


def _height_bars(here: Array, there: Array, **style: Any) -> list[Layer]:
    return [
        stems("ink", here, height(here), size=3, label="old height", **style),
        stems("proposal", there, height(there), size=3, label="new height", **style),
    ]


def _moves(chain: Chain, *under: Layer) -> Panel:
    return height_panel([_CURVE, *under, *proposal_layers(chain, lambda p: np.hstack([p, height(p)]))])


def _move_in_words(chain: Chain) -> Caption:
    downhill = "Downhill, to {alpha:2} of the old height. So move with chance {alpha:2}: "
    return Caption.of_steps(
        "The chain starts at p = {here:2}.",
        [
            "From {here:2} to {there:2} is uphill, so the chain moves.",
            "The proposal {there:2} is an impossible p, with height 0. The chain stays.",
            downhill + "this time it moves.",
            downhill + "this time it stays.",
        ],
        {"here": chain.path[:-1, 0], "there": chain.records["proposed"][:, 0], "alpha": chain.alpha},
        case=np.select([chain.alpha == 1, chain.alpha == 0, chain.records["accepted"]], [0, 1, 2], 3),
    )


def _first_rejection(chain: Chain) -> Scene:
    """An earlier repeat would give the answer away. All before it is on show from the start."""
    step = 1 + int(np.argmin(chain.records["accepted"]))
    path, proposed = chain.path[: step + 1, 0], chain.records["proposed"][step - 1, 0]
    x, rows = path[-1], np.arange(step + 1)
    moves = [
        _CURVE,
        *_height_bars(x, proposed),
        Layer("points", "rejected", proposed, height(proposed), size=7, symbol="cross", label="rejected"),
        Layer("points", "ink", x, height(x), size=5.5, label="chain"),
    ]
    record = Panel(
        "The draws written down so far",
        P_AXIS,
        Axis("step", step + 0.8, -0.8, names=[*map(str, rows)]),
        [
            Layer("points", "draws", path, rows, tick=rows // step, size=5),
            Layer("text", "ink", path - 0.06, rows, text=[f"{p:.2f}" for p in path], tick=rows // step),
            Layer("text", "ink", 0.5, step, text="?", tick=0, show=1, size=20),
        ],
        "One dot for each step, at the value of p that was written down.",
    )
    rejected = f"Step {step}: from {x:.2f}, the proposal {proposed:.2f} is rejected."
    words = Caption.from_ticks({0: rejected, 1: f"Step {step} repeats {x:.2f}."})
    return Scene(1, [height_panel(moves), record], [words])


def _roaming(chain: Chain) -> Panel:
    low, high = patients.POSTERIOR.ppf(np.array([0.025, 0.975]))
    bulk = Layer(
        "rects", "target", -np.inf, low, x2=np.inf, y2=high, alpha=0.15, label="95% of the posterior"
    )
    trace = _draws(chain).trace(Layer("points", "ink", 0, 0.7, size=4)).with_layers(under=[bulk])
    return replace(trace.with_x(grow=False), span=(12, 1))


def _reach(size: float, chain: Chain) -> Scene:
    z, top = np.linspace(-4, 4, 81), _KNOB_HEIGHT
    layers = [
        *(vspan(low, high, "warmup", label="always rejected") for low, high in ((-0.6, 0), (1, 2.4))),
        _CURVE,
        Layer("line", "proposal", [0.7, 0.7, 0.7 + size], [0, top, top], size=1.5, dash=True),
        Layer("band", "proposal", 0.7 + size * z, 0.8 * np.exp(-(z**2) / 2), label="proposals"),
        Layer("points", "ink", 0.7, 0, size=5.5, label="chain"),
    ]
    reach = height_panel(layers).with_x(low=-0.6, high=2.4).with_y(high=1.6)
    words = f"With step size {size:g}, {chain.run.acceptance:.0%} of the proposals are accepted."
    return Scene.at_rest([reach, _draws(chain).trace()], words)


def _worth(chain: Chain) -> Scene:
    draws = _draws(chain)
    ess, bars = draws.ess_text, draws.autocorrelation(updates=1).with_y(label=_ALIKE, high=1.4)
    pictures = [bars.with_layers(Layer("text", "ink", 15, 1.2, text=f"ESS = {ess}", size=20)), draws.trace()]
    return Scene.at_rest(pictures, f"These {draws.kept.size:,} draws are worth {ess} independent ones.")
