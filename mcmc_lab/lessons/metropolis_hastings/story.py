"""The story: a walk over every value of p, which needs only the heights of the patients' posterior."""

from dataclasses import replace

import numpy as np

from mcmc_core.base import Array
from mcmc_core.diagnostics import ess_bulk
from mcmc_core.samplers import Metropolis, NormalStep, Run, acceptance_probability, run_chains
from mcmc_lab.lesson_kit import panels, patients
from mcmc_lab.lesson_kit.moves import proposal_layers
from mcmc_lab.lesson_kit.patients import GRID, P_AXIS, height, pile_panel
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene, vspan
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Step, Story

SEED, START, STEP_SIZE, STEPS = 2, 0.4, 0.2, 2000
SIZES = (0.01, 0.02, 0.04, 0.07, 0.12, 0.2, 0.3, 0.45, 0.6, 0.8, 1.1, 1.5)
_HEIGHTS = Axis("height", 0, 1.25)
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


def walk(step_size: float, steps: int, start: float = START) -> Run:
    kernel = Metropolis(patients.TARGET, NormalStep(step_size))
    return run_chains(kernel, draws=steps, chains=1, start=[start], seed=SEED, records=True)


def story() -> Story:
    run = walk(STEP_SIZE, STEPS)
    tried = [walk(size, 1000, start=0.7) for size in SIZES]
    return [
        _heights(),
        _propose(run),
        _reject(run),
        _pile_up(run),
        _guess_the_size(tried),
        _drag_the_size(tried),
        _worth(tried),
        _whole_picture(run),
    ]


def _heights() -> Beat:
    ps = np.arange(2, 20) / 20

    def at(p: float) -> Scene:
        level = height(np.array(p))
        layers = [_CURVE, Layer("segments", "ink", p, 0, x2=p, y2=level, size=3)]
        told = (
            "The height at {p:2} is {height:2}. The formula has p for each of 7 recoveries, "
            "and 1\u00a0−\u00a0p for each of 3 failures."
        )
        words = Caption([told], {"p": p, "height": level})
        return Scene(0, [_curve_panel(layers)], [words])

    scenes = [at(p) for p in ps]
    return Beat(
        id="heights",
        heading="A height is easy to find, and an area is hard",
        text="Seven of ten patients recovered. We want a walk over *every* value of p, not just a few, that "
        "visits each in proportion to its posterior. All we may ask for is the height at one point, "
        "p⁷(1\u00a0−\u00a0p)³, here scaled to peak at 1.\n\nDrag the dot to read a height.",
        scene=scenes[7],
        action=Drag("p", [f"{p:g}" for p in ps], scenes, x=ps, y=height(ps)),
    )


def _propose(run: Run) -> Beat:
    return Beat(
        id="propose",
        heading="Propose a step, and compare two heights",
        text="Our token is now the dot marked “chain”. Propose a random point nearby. If it is higher, "
        "move there. If it is lower, move only sometimes: at half the height, half the time. That chance "
        "is the acceptance probability, and the rule is the **Metropolis** algorithm.\n\nPress Step a few "
        "times.",
        scene=Scene(40, [_moves_panel(run, 40)], [_move_in_words(run, 40)]),
        action=Step(1),
    )


def _reject(run: Run) -> Beat:
    records = {name: values[0] for name, values in run.records.items()}
    step = 1 + int(np.argmin(records["accepted"]))  # the first, since an earlier repeat would give it away
    path, proposed = run.path[0, : step + 1, 0], records["proposed"][step - 1, 0]
    ticks = np.r_[np.zeros(step, dtype=int), 1]  # all before the rejection is on show from the start
    x, y = path[-1], height(path[-1])
    moves = [
        _CURVE,
        *_height_bars(np.array([x]), np.array([proposed]), None),
        Layer("points", "rejected", proposed, height(proposed), size=7, symbol="cross", label="rejected"),
        Layer("points", "ink", x, y, size=5.5, label="chain"),
    ]
    written = [
        Layer("points", "draws", path, np.arange(step + 1), tick=ticks, size=5),
        Layer("text", "ink", path - 0.06, np.arange(step + 1), text=[f"{p:.2f}" for p in path], tick=ticks),
        Layer("text", "ink", 0.5, step, text="?", tick=0, show=1, size=20),
    ]
    record = Panel(
        "The draws written down so far",
        P_AXIS,
        Axis("step", step + 0.8, -0.8, names=[str(i) for i in range(step + 1)]),
        written,
        "One dot for each step, at the value of p that was written down.",
    )
    words = [
        f"Step {step}: from {x:.2f}, the proposal {proposed:.2f} is rejected.",
        f"Step {step} repeats {x:.2f}.",
    ]
    return Beat(
        id="rejection",
        heading="Some proposals are rejected",
        text="The values of p that we write down as we go are our draws. This proposal was lower, and the "
        "luck went against it.",
        scene=Scene(1, [_curve_panel(moves), record], [Caption(words, case=[0, 1])]),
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


def _pile_up(run: Run) -> Beat:
    path = run.path[0, :, 0]
    return Beat(
        id="pile",
        heading="The visits pile up into the posterior",
        text=f"We never worked out an area, yet the pile takes the posterior's shape. These {STEPS:,} draws "
        f"put the mean of p at {path[1:].mean():.3f}, where the exact answer is "
        f"{patients.POSTERIOR.mean:.3f}.\n\nThe same rule works with ten unknowns, where rejection "
        "sampling gave out.",
        scene=Scene(STEPS, [_moves_panel(run, STEPS), _pile(path)], [_running_mean(path)]),
        action=Play(),
    )


def _guess_the_size(tried: list[Run]) -> Beat:
    chosen = [0, SIZES.index(0.3), len(SIZES) - 1]
    low, high = patients.POSTERIOR.ppf(np.array([0.025, 0.975]))
    bulk = Layer(
        "rects", "target", -np.inf, low, x2=np.inf, y2=high, alpha=0.15, label="95% of the posterior"
    )

    def trace(name: str, run: Run, size: float) -> Panel:
        path = run.path[0, :, 0]
        panel = panels.trace_panel(path, "p", (0, 1))
        layers = [bulk, *panel.layers, Layer("points", "ink", 0, 0.7, size=4)]
        title, x = f"{name} steps: size {size:g}", replace(panel.x, grow=False)
        return replace(panel, title=title, x=x, layers=layers, span=(12, 1))

    traces = [
        trace(name, tried[i], SIZES[i]) for i, name in zip(chosen, ["Tiny", "Middling", "Huge"], strict=True)
    ]
    tiny, middling, huge = (f"{tried[i].acceptance:.0%}" for i in chosen)
    words = [
        "Three chains wait at p = 0.7. Each must roam all over the shaded band.",
        f"Accepted over the whole run: {tiny}, {middling} and {huge}.",
    ]
    return Beat(
        id="size",
        heading="How long should a step be?",
        text="We choose how far proposals typically reach: the **step size**. Each picture will show one "
        "chain's p at every step, which is called its **trace**.",
        scene=Scene(1000, traces, [Caption(words, case=[0, 1], tick=[0, 1])]),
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


def _drag_the_size(tried: list[Run]) -> Beat:
    z, level = np.linspace(-4, 4, 81), 1.15  # the knob runs above both curves
    outside = [vspan(low, high, "warmup", label="always rejected") for low, high in ((-0.6, 0), (1, 2.4))]

    def with_size(size: float, run: Run) -> Scene:
        layers = [
            *outside,
            _CURVE,
            Layer("line", "proposal", [0.7, 0.7, 0.7 + size], [0, level, level], size=1.5, dash=True),
            Layer(
                "band",
                "proposal",
                0.7 + size * z,
                0.8 * np.exp(-(z**2) / 2),
                label="proposals",
            ),
            Layer("points", "ink", 0.7, 0, size=5.5, label="chain"),
        ]
        reach = replace(
            _curve_panel(layers), x=replace(P_AXIS, low=-0.6, high=2.4), y=replace(_HEIGHTS, high=1.6)
        )
        words = f"With step size {size:g}, {run.acceptance:.0%} of the proposals are accepted."
        return Scene(1000, [reach, _trace(run.path[0, :, 0])], [Caption([words])])

    scenes = [with_size(size, run) for size, run in zip(SIZES, tried, strict=True)]
    return Beat(
        id="width",
        heading="Too timid, too bold, or in between",
        text="Drag the step size from tiny to huge. Tiny, and the trace wanders slowly. Huge, and most "
        "proposals fall outside 0 to 1, where they are always rejected, so the trace has flat stretches. A "
        "good trace looks like a fuzzy band.",
        scene=scenes[2],
        action=Drag("step size", [f"{size:g}" for size in SIZES], scenes, x=np.add(0.7, SIZES), y=level),
    )


def _worth(tried: list[Run]) -> Beat:
    def scene(run: Run) -> Scene:
        draws = run.draws[0, :, 0]
        ess = f"{ess_bulk(draws):.0f}"
        words = f"These {len(draws):,} draws are worth {ess} independent ones."
        memory = _with_plain_lag(panels.autocorrelation_panel(run.path[0, :, 0], first=1, frames=1))
        worth = Layer("text", "ink", 15, 1.2, text=f"ESS = {ess}", size=20)
        memory = replace(memory, y=replace(memory.y, high=1.4), layers=[*memory.layers, worth])
        return Scene(1000, [memory, _trace(run.path[0, :, 0])], [Caption([words])])

    scenes = [scene(run) for run in tried]
    return Beat(
        id="ess",
        heading="Neighbouring draws are alike",
        text="The bars show how alike draws are when 1, 2, 3… steps apart: the **autocorrelation**. Such "
        "draws tell us less than *independent* ones, each made afresh as in rejection sampling. How many "
        "of those is our run worth? That is its **effective sample size**, or **ESS**.\n\nFind the step "
        "size that makes it largest.",
        scene=scenes[2],
        action=Drag("step size", [f"{size:g}" for size in SIZES], scenes),
    )


def _whole_picture(run: Run) -> Beat:
    path = run.path[0, :, 0]
    memory = _with_plain_lag(panels.autocorrelation_panel(path, first=1))
    return Beat(
        id="whole",
        heading="The whole algorithm",
        text="- Propose, compare, then move or repeat.\n- The step size sets the ESS.\n- If proposals "
        "favour one side, accept moves that way less often: the **Hastings term**. Ours need none.\n\nBut "
        "we had to tune a step size, and rejected many moves. More unknowns make that worse. Can we avoid "
        "both?",
        scene=Scene(
            STEPS, [_moves_panel(run, STEPS), _trace(path), _pile(path), memory], [_running_mean(path)]
        ),
        action=Play(),
        code=CODE,
    )


def _curve_panel(layers: list[Layer]) -> Panel:
    return Panel(
        "What we believe about p", P_AXIS, _HEIGHTS, layers, "The posterior's height at each value of p."
    )


def _height_bars(here: Array, there: Array, tick: Array | None) -> list[Layer]:
    return [
        Layer(
            "segments",
            "ink",
            here,
            0,
            x2=here,
            y2=height(here),
            tick=tick,
            show=1,
            size=3,
            label="old height",
        ),
        Layer(
            "segments",
            "proposal",
            there,
            0,
            x2=there,
            y2=height(there),
            tick=tick,
            show=1,
            size=3,
            label="new height",
        ),
    ]


def _moves_panel(run: Run, steps: int) -> Panel:
    path, proposed = run.path[0, : steps + 1, 0], run.records["proposed"][0, :steps, 0]
    here, there = (np.column_stack([p, height(p)]) for p in (path, proposed))
    moves = proposal_layers(here, there, run.records["accepted"][0, :steps])
    bars = _height_bars(path[:-1], proposed, np.arange(1.0, steps + 1)) if steps < STEPS else []
    return _curve_panel([_CURVE, *bars, *moves])


def _move_in_words(run: Run, steps: int) -> Caption:
    path, records = run.path[0, :steps, 0], {name: values[0, :steps] for name, values in run.records.items()}
    proposed, alpha = records["proposed"][:, 0], acceptance_probability(records["log_alpha"])
    downhill = "Downhill, to {alpha:2} of the old height. So move with chance {alpha:2}: "
    case = np.select([alpha == 1, alpha == 0, records["accepted"]], [1, 2, 3], 4)
    return Caption(
        [
            "The chain starts at p = {here:2}.",
            "From {here:2} to {there:2} is uphill, so the chain moves.",
            "The proposal {there:2} is an impossible p, with height 0. The chain stays.",
            downhill + "this time it moves.",
            downhill + "this time it stays.",
        ],
        {"here": np.r_[path[0], path], "there": np.r_[0, proposed], "alpha": np.r_[1, alpha]},
        case=np.r_[0, case],
    )


def _pile(path: Array) -> Panel:
    return pile_panel(path[1:], np.arange(1.0, len(path)))


def _trace(path: Array) -> Panel:
    return panels.trace_panel(path, "p", (0, 1))


def _with_plain_lag(memory: Panel) -> Panel:
    x, y = replace(memory.x, label="steps apart"), replace(memory.y, label="0: unrelated; 1: the same")
    return replace(memory, x=x, y=y)


def _running_mean(path: Array) -> Caption:
    return panels.running_estimate(path, "p", patients.POSTERIOR, first=1)
