"""The story: with no exact answer, run four chains and ask whether they agree. And how that can fail."""

from dataclasses import replace
from functools import partial

import numpy as np

from mcmc_core.base import Array, Distribution, Target
from mcmc_core.diagnostics import ESS_LIMIT, RHAT_LIMIT, ess_bulk, ess_text, rhat, rhat_text
from mcmc_core.numerics.mixture import NormalMixture
from mcmc_core.samplers import Metropolis, NormalStep, run_chains
from mcmc_core.teaching.distributions import Beta
from mcmc_core.teaching.targets import recoveries
from mcmc_lab.lesson_kit import number
from mcmc_lab.lesson_kit.layers import counted_bars
from mcmc_lab.lesson_kit.patients import P_AXIS
from mcmc_lab.lesson_kit.views import Draws
from mcmc_lab.scene import SERIES, Axis, Caption, Layer, Panel, Scene, vspan
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Story

SEED, WARMUP, EARLY_STEPS, STEPS = 1, 100, 300, 4000
RECOVERED, NOT_RECOVERED = 70, 30
POSTERIOR = Beta(RECOVERED + 1, NOT_RECOVERED + 1)
TWO_MODES = NormalMixture(np.array([0.35, 0.65]), np.array([-5.0, 5.0]), np.full(2, 0.7))
CLOSE_STARTS, FOURTH_STARTS = (-5.5, -5.2, -4.5), (-7, -5, -3, -1.5, 1.5, 3, 5, 7)
_X = Axis("x", -9, 9)


def patients_chains() -> Array:
    """Four chains from far apart, as `(chain, step)`."""
    return _paths(recoveries(RECOVERED, NOT_RECOVERED), 0.04, [0.03, 0.2, 0.4, 0.97], STEPS)


def two_mode_chains() -> dict[float, Array]:
    """For each start of the fourth chain, all four. The first three are the same throughout."""
    target = Target(lambda x: TWO_MODES.logpdf(x[:, 0]))
    paths = _paths(target, 1.5, [*CLOSE_STARTS, *FOURTH_STARTS], 1200)
    return {start: paths[[0, 1, 2, row]] for row, start in enumerate(FOURTH_STARTS, 3)}


def _paths(target: Target, step_size: float, starts: list[float], steps: int) -> Array:
    kernel, start = Metropolis(target, NormalStep(step_size)), np.array(starts)[:, None]
    return run_chains(kernel, draws=steps, start=start, seed=SEED).path[:, :, 0]


def story() -> Story:
    path = patients_chains()
    early = path[:, : EARLY_STEPS + 1]
    places = "The chains are at p = {a:2}, {b:2}, {c:2} and {d:2}."
    words = Caption([places], dict(zip("abcd", early, strict=True)))
    yield Beat(
        id="four",
        heading="No exact answer? Ask four chains",
        text="Real problems have no exact curve to check against. So we run four chains, started far "
        f"apart, and ask whether they come to agree.\n\nHere {RECOVERED} of {RECOVERED + NOT_RECOVERED} "
        "patients recovered. Each chain forgets its start, and all four end up in the same band.",
        scene=Scene(EARLY_STEPS, [_trace(early, P_AXIS)], [words]),
        action=Play(speed=40),
    )

    ends, in_steps = range(0, 151, 10), "{} steps".format
    yield Beat(
        id="warm-up",
        heading="Discard the first steps",
        text="On their way from the starts, the chains leave stray draws. We discard them as burn-in. Most "
        "software calls this stretch **warm-up**, and tunes the step size during it.\n\nDrag the end of "
        "warm-up until the strays are gone. (This example is small enough to have an exact curve.)",
        action=Drag("warm-up", ends, partial(_cut_at, early), start=10, text=in_steps),
    )

    lengths = [20, 40, 80, 150, 300, 600, 1000, 2000, 3000, STEPS]
    yield Beat(
        id="rhat",
        heading="One number says whether they agree",
        text="**R-hat** is roughly the spread of all the draws (the last bar) ÷ the spread within one "
        "chain. It nears 1 once each chain covers the same ground.\n\nDrag the run longer, until R-hat is "
        f"{RHAT_LIMIT} or less. That takes patience.",
        action=Drag("run length", lengths, partial(_run_for, path), start=40, text=in_steps),
    )

    tried = two_mode_chains()
    kept, last = tried[-5][:, WARMUP + 1 :], tried[-5].shape[1]
    missed = 1 - TWO_MODES.cdf(np.array([kept.max()]))[0]
    checks = f"R-hat is {rhat_text(rhat(kept))}, and the ESS is {ess_text(ess_bulk(kept))}."
    words = Caption.from_ticks(
        {0: checks, last: f"{checks} Yet {missed:.0%} of the target was never visited."}
    )
    yield Beat(
        id="trust",
        heading="A new target, and a clean report",
        text="Now a target that you have not seen. We started four chains at our best guess, near x = −5. "
        f"Their traces overlap, R-hat is {rhat_text(rhat(kept))}, and the ESS is {ess_text(ess_bulk(kept))}.",
        scene=Scene(last, _on_two_modes(tried[-5], revealed_at=last), [words]),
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

    yield Beat(
        id="scatter",
        heading="Start the chains far apart",
        text="Each hill is called a **mode**. A chain stuck in one mode looks perfect, and is wrong. Start "
        "chain 4 far away, and it finds the other mode: R-hat raises the alarm.\n\nThe histogram is still "
        "wrong, but now we know. Drag that start back, and the alarm stops.",
        action=Drag(
            "start", tried, lambda x: _alarm(tried[x]), start=7, text=_start_in_words, x=0, y=list(tried)
        ),
    )

    split = tried[7]
    found = [rhat_text(rhat(split[:, WARMUP + 1 : end])) for end in (EARLY_STEPS, last)]
    stays = f"After four times the steps, R-hat is {found[1]}."
    yield Beat(
        id="whole",
        heading="Checks can show failure, but never prove success",
        text=f"- Start four chains far apart, and discard the warm-up.\n- Ask for R-hat of {RHAT_LIMIT} or "
        f"less, and an ESS above {ESS_LIMIT}.\n- No check sees a mode that no chain visits.",
        scene=Scene(last - 1, [_trace(split, _X, WARMUP)], []),
        action=Predict(
            f"Your turn. These chains have an R-hat of {found[0]}. What do you do?",
            [
                Guess("Report nothing, and find a sampler that can cross", stays, right=True),
                Guess("Drop the odd chain out", f"It alone has found the larger mode. {stays}"),
                Guess("Pool all four", f"The starts would then decide each mode's share. {stays}"),
            ],
            start=EARLY_STEPS,
            speed=300,
        ),
    )


def _trace(path: Array, axis: Axis, warmup: int = 0) -> Panel:
    panel = Draws(path, axis.label, limits=(axis.low, axis.high)).trace().titled("The traces of four chains")
    discarded = [vspan(0, warmup, "warmup", label="warm-up")] if warmup else []
    return panel.with_x(grow=False).with_layers(under=discarded)


def _pile(kept: Array, axis: Axis, tallest: float, exact: Distribution, tick: int | None = None) -> Panel:
    """The `exact` curve comes at `tick`."""
    xs = np.linspace(axis.low, axis.high, 181)
    curve = Layer("line", "target", xs, exact.pdf(xs), tick=tick, size=2.5, label="exact")
    layers = [counted_bars(kept, xs[::3], label="kept draws"), curve]
    heights = Axis("", 0, tallest, hidden=True)
    return Panel("The kept draws of all four", axis, heights, layers, "A histogram of the kept draws.")


def _cut_at(path: Array, end: int) -> Scene:
    kept, (low, high) = path[:, end + 1 :], POSTERIOR.ppf(np.array([1e-5, 1 - 1e-5]))
    stray = kept[(kept < low) | (kept > high)]
    crosses = Layer("points", "rejected", stray, 1, size=4, symbol="cross", label="stray draws")
    pile = _pile(kept, P_AXIS, 13, POSTERIOR).with_layers(crosses)
    words = f"The kept draws put the mean of p at {kept.mean():.3f}. Exact: {POSTERIOR.mean:.3f}."
    return Scene.at_rest([_trace(path, P_AXIS, end), pile], words)


def _run_for(path: Array, steps: int) -> Scene:
    """The trace is stretched to the panel's width, as axes stand still under a drag."""
    kept, rows = path[:, steps // 2 + 1 : steps + 1], np.linspace(0, steps, min(steps, 300) + 1).astype(int)
    trace = _trace(path[:, rows], P_AXIS, 50)
    shaded, *lines = trace.layers
    stretched = [replace(line, x=100 * rows / steps, tick=None) for line in lines]
    trace = replace(trace, layers=[shaded, *stretched]).with_x(label="per cent of the run", high=100)
    verdict = "They agree." if rhat(kept) <= RHAT_LIMIT else "Not yet."
    words = (
        f"After {steps:,} steps, with the first half as warm-up, R-hat is {rhat_text(rhat(kept))}. {verdict}"
    )
    return Scene.at_rest([trace, _spreads(kept)], words)


def _spreads(kept: Array) -> Panel:
    layers = []
    for row, (draws, role) in enumerate(zip([*kept, kept], [*SERIES, "ink"], strict=True)):
        low, high = np.quantile(draws, [0.05, 0.95])
        layers.append(Layer("segments", role, low, row, x2=high, y2=row, size=10))
    rows = Axis("", 4.6, -0.6, names=[*(f"chain {i}" for i in range(1, 5)), "all four"])
    description = "A bar for each chain, and one for all four. They are alike when R-hat is near 1."
    return Panel("Where the middle 90% of the kept draws lie", P_AXIS, rows, layers, description)


def _on_two_modes(path: Array, revealed_at: int | None = None) -> list[Panel]:
    return [_trace(path, _X, WARMUP), _pile(path[:, WARMUP + 1 :], _X, 0.62, TWO_MODES, revealed_at)]


def _start_in_words(x: float) -> str:
    return f"x = {number(x)}"


def _alarm(path: Array) -> Scene:
    found = rhat(path[:, WARMUP + 1 :])
    verdict = "The chains disagree, so we are warned." if found > RHAT_LIMIT else "Nothing warns us."
    return Scene.at_rest(_on_two_modes(path), f"R-hat is {rhat_text(found)}. {verdict}")
