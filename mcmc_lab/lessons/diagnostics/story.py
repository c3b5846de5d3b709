"""The story: with no exact answer, run four chains and ask whether they agree. And how that can fail."""

from dataclasses import replace

import numpy as np

from mcmc_core.base import Array, Distribution, Target
from mcmc_core.diagnostics import ESS_LIMIT, RHAT_LIMIT, ess_bulk, rhat
from mcmc_core.numerics.distributions import Beta
from mcmc_core.numerics.mixture import NormalMixture
from mcmc_core.samplers import Metropolis, NormalStep, run_chains
from mcmc_lab.lesson_kit import number, panels
from mcmc_lab.lesson_kit.patients import P_AXIS
from mcmc_lab.lessons.diagnostics.live import Progress, rhat_panel
from mcmc_lab.scene import SERIES, Axis, Caption, Layer, Panel, Scene, vspan
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Story

SEED, WARMUP, EARLY_STEPS, STEPS = 1, 100, 300, 2000
RECOVERED, NOT_RECOVERED = 70, 30
POSTERIOR = Beta(RECOVERED + 1, NOT_RECOVERED + 1)
_WEIGHTS, _MODES, _SD = np.array([0.35, 0.65]), np.array([-5.0, 5.0]), 0.7
TWO_MODES = NormalMixture(_WEIGHTS, _MODES, np.full(2, _SD))
CLOSE_STARTS, FOURTH_STARTS = (-5.5, -5.2, -4.5), (-7, -5, -3, -1.5, 1.5, 3, 5, 7)
_X = Axis("x", -9, 9)


def patients_chains() -> Array:
    """Four chains from far apart, as `(chain, step)`."""
    target = Target(
        lambda p: RECOVERED * np.log(p[:, 0]) + NOT_RECOVERED * np.log1p(-p[:, 0]),
        names=["p"],
        bounds=[(0, 1)],
    )
    return _paths(target, 0.04, [0.03, 0.2, 0.4, 0.97], STEPS)


def two_mode_chains() -> dict[float, Array]:
    """For each start of the fourth chain, all four. The first three are the same throughout."""

    def log_density(x: Array) -> Array:
        return np.asarray(np.logaddexp(*(np.log(_WEIGHTS) - 0.5 * ((x - _MODES) / _SD) ** 2).T))

    paths = _paths(Target(log_density, names=["x"]), 1.5, [*CLOSE_STARTS, *FOURTH_STARTS], 1200)
    return {start: paths[[0, 1, 2, row]] for row, start in enumerate(FOURTH_STARTS, 3)}


def _paths(target: Target, step_size: float, starts: list[float], steps: int) -> Array:
    kernel, start = Metropolis(target, NormalStep(step_size)), np.array(starts)[:, None]
    return run_chains(kernel, draws=steps, start=start, seed=SEED).path[:, :, 0]


def story() -> Story:
    path, tried = patients_chains(), two_mode_chains()
    early = path[:, : EARLY_STEPS + 1]
    return [
        _four_chains(early),
        _warm_up(early),
        _rhat(early, path),
        _trust(tried[-5]),
        _scatter(tried),
        _whole_picture(path),
    ]


def _four_chains(path: Array) -> Beat:
    places = Caption(
        ["The chains are at p = {a:2}, {b:2}, {c:2} and {d:2}."], dict(zip("abcd", path, strict=True))
    )
    return Beat(
        id="four",
        heading="No exact answer? Ask four chains",
        text="In real work there is no exact curve to check against. So we run four chains, started far "
        f"apart, and ask whether they come to agree.\n\nHere {RECOVERED} of {RECOVERED + NOT_RECOVERED} "
        "patients recovered. Each chain forgets its start, and all four end up in the same band.",
        scene=Scene(EARLY_STEPS, [_trace(path, P_AXIS)], [places]),
        action=Play(speed=40),
    )


def _warm_up(path: Array) -> Beat:
    ends = np.arange(0, 151, 10)
    low, high = POSTERIOR.ppf(np.array([1e-5, 1 - 1e-5]))

    def cut_at(end: int) -> Scene:
        kept = path[:, end + 1 :]
        stray = kept[(kept < low) | (kept > high)]
        crosses = Layer("points", "rejected", stray, 1, size=4, symbol="cross", label="stray draws")
        pile = _pile(kept, P_AXIS, 10.5, [_exact(POSTERIOR, P_AXIS), crosses])
        words = f"The kept draws put the mean of p at {kept.mean():.3f}. Exact: {POSTERIOR.mean:.3f}."
        return Scene(EARLY_STEPS, [_trace(path, P_AXIS, end), pile], [Caption([words])])

    scenes = [cut_at(end) for end in ends.tolist()]
    return Beat(
        id="warm-up",
        heading="Discard the first steps",
        text="On their way from the starts, the chains leave stray draws. We discard them as burn-in. Most "
        "software calls this stretch **warm-up**, and tunes the step size during it.\n\nDrag the end of "
        "warm-up until the strays are gone. (This example is small enough to have an exact curve.)",
        scene=scenes[1],
        action=Drag("warm-up", [f"{end} steps" for end in ends], scenes, x=ends, y=0.08),
    )


def _rhat(early: Array, path: Array) -> Beat:
    lengths = [20, 30, 40, 60, 80, 100, 130, 160, 200, 250, 300]

    def run_for(steps: int) -> Scene:
        kept = early[:, steps // 2 + 1 : steps + 1]
        words = f"After {steps} steps, with the first half as warm-up, R-hat is {rhat(kept):.2f}."
        return Scene(steps, [_trace(early, P_AXIS, steps // 2), _spreads(kept)], [Caption([words])])

    scenes = [run_for(steps) for steps in lengths]
    return Beat(
        id="rhat",
        heading="One number says whether they agree",
        text="**R-hat** is roughly the spread of all the draws (the last bar) ÷ the spread within one "
        "chain. It nears 1 once each chain covers the same ground.\n\nDrag the run longer. Aim for "
        f"{RHAT_LIMIT} or less, which takes patience: these chains reach {rhat(path[:, WARMUP + 1 :]):.3f} "
        f"after {STEPS:,} steps.",
        scene=scenes[2],
        action=Drag("run length", [f"{steps} steps" for steps in lengths], scenes, x=lengths, y=0.08),
    )


def _trust(path: Array) -> Beat:
    kept, last = path[:, WARMUP + 1 :], path.shape[1]
    pile = _pile(kept, _X, 0.62, [replace(_exact(TWO_MODES, _X), tick=last)])
    missed = 1 - TWO_MODES.cdf(np.array([kept.max()]))[0]
    words = [_checks(kept), f"{_checks(kept)} Yet {missed:.0%} of the target was never visited."]
    return Beat(
        id="trust",
        heading="A new target, and a clean report",
        text="Now a target that you have not seen. We started four chains at our best guess, near x = −5. "
        f"Their traces overlap, R-hat is {rhat(kept):.3f}, and the ESS is {number(ess_bulk(kept), 2)}.",
        scene=Scene(last, [_trace(path, _X, WARMUP), pile], [Caption(words, case=[0, 1], tick=[0, last])]),
        action=Predict(
            "R-hat is near 1 and the ESS is large. Is the answer right?",
            [
                Guess(
                    "Yes: the checks prove it",
                    f"They only compare chain with chain, and all four missed {missed:.0%} of the target.",
                ),
                Guess(
                    "It will be, if we run twice as long",
                    "Not here: a second hill lies beyond a gap that is too wide for these steps.",
                ),
                Guess(
                    "We cannot be sure",
                    "And here it is wrong: no chain saw the larger hill. Checks can show failure, but never "
                    "prove success.",
                    right=True,
                ),
            ],
            start=last - 1,
        ),
    )


def _scatter(tried: dict[float, Array]) -> Beat:
    def scene(path: Array) -> Scene:
        kept = path[:, WARMUP + 1 :]
        verdict = "The chains disagree, so we are warned." if rhat(kept) > RHAT_LIMIT else "Nothing warns us."
        pictures = [_trace(path, _X, WARMUP), _pile(kept, _X, 0.62, [_exact(TWO_MODES, _X)])]
        return Scene(path.shape[1] - 1, pictures, [Caption([f"R-hat is {rhat(kept):.3f}. {verdict}"])])

    scenes = [scene(path) for path in tried.values()]
    return Beat(
        id="scatter",
        heading="Start the chains far apart",
        text="Each hill is called a **mode**. A chain stuck in one mode looks perfect, and is wrong. Start "
        "chain 4 far away, and it finds the other mode: R-hat raises the alarm.\n\nThe histogram is still "
        "wrong, but now we know. Drag that start back, and the alarm stops.",
        scene=scenes[-1],
        action=Drag("start", [f"x = {number(x)}" for x in tried], scenes, x=0, y=list(tried)),
    )


def _whole_picture(path: Array) -> Beat:
    first, kept = WARMUP + 1, path[:, WARMUP + 1 :]
    trace = panels.trace_panel(path, "p", (0, 1), first=first)
    trace = replace(trace, layers=[replace(layer, label="") for layer in trace.layers])
    memory = panels.autocorrelation_panel(path, first=first, frames=10)
    pictures = [
        trace,
        panels.histogram_panel(path, "p", POSTERIOR, (0.5, 0.9), first=first),
        rhat_panel([(Progress(path, first, 12), "draws", "")], trace.x),
        replace(memory, x=replace(memory.x, label="steps apart")),
    ]
    return Beat(
        id="whole",
        heading="Checks can show failure, but never prove success",
        text=f"- Start four chains far apart, and discard the warm-up.\n- Ask for R-hat of {RHAT_LIMIT} or "
        f"less, and an ESS above {ESS_LIMIT}.\n- No check sees a mode that no chain visits.\n\nOur "
        f"patients' run passes, but its {kept.size:,} draws have an ESS of only "
        f"{number(ess_bulk(kept), 2)}. Can a chain move with more purpose?",
        scene=Scene(STEPS, pictures, [panels.running_estimate(path, "p", POSTERIOR, first=first)]),
        action=Play(),
    )


def _checks(kept: Array) -> str:
    return f"R-hat is {rhat(kept):.3f}, and the ESS is {number(ess_bulk(kept), 2)}."


def _trace(path: Array, axis: Axis, warmup: int = 0) -> Panel:
    panel = panels.trace_panel(path, axis.label, (axis.low, axis.high))
    discarded = [vspan(0, warmup, "warmup", label="warm-up")] if warmup else []
    return replace(
        panel,
        title="The traces of four chains",
        x=replace(panel.x, grow=False),
        layers=[*discarded, *panel.layers],
    )


def _exact(distribution: Distribution, axis: Axis) -> Layer:
    xs = np.linspace(axis.low, axis.high, 181)
    return Layer("line", "target", xs, distribution.pdf(xs), size=2.5, label="exact")


def _pile(kept: Array, axis: Axis, tallest: float, more: list[Layer]) -> Panel:
    density, edges = np.histogram(kept, np.linspace(axis.low, axis.high, 61), density=True)
    middles, width = (edges[1:] + edges[:-1]) / 2, 0.92 * (edges[1] - edges[0])
    bars = Layer("bars", "draws", middles, density, width=width, label="kept draws")
    heights = Axis("", 0, tallest, hidden=True)
    return Panel("The kept draws of all four", axis, heights, [bars, *more], "A histogram of the kept draws.")


def _spreads(kept: Array) -> Panel:
    layers = []
    for row, (draws, role) in enumerate(zip([*kept, kept], [*SERIES, "ink"], strict=True)):
        low, high = np.quantile(draws, [0.05, 0.95])
        layers.append(Layer("segments", role, low, row, x2=high, y2=row, size=10))
    rows = Axis("", 4.6, -0.6, names=[*(f"chain {i}" for i in range(1, 5)), "all four"])
    description = "A bar for each chain, and one for all four. They are alike when R-hat is near 1."
    return Panel("Where the middle 90% of the kept draws lie", P_AXIS, rows, layers, description)
