"""The story: EM finds the best θ, a simulated E-step makes it jitter, and more draws calm it."""

from dataclasses import replace
from typing import Any

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.teaching import em
from mcmc_core.teaching.em.linkage import MERGED, WITH_THETA, WITHOUT_THETA
from mcmc_lab.lesson_kit.layers import chain_layer, frames
from mcmc_lab.lessons.monte_carlo_em.runs import PROBLEMS, top_of
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Role, Scene, hline, vline
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Story

SEED, START, FIRST_M, RUNS, ITERATIONS = 1, 0.05, 5, 8, 40
SIZES = (1, 2, 3, 5, 10, 20, 50, 100, 200, 500)
MODEL, TOP = em.Linkage(), float(top_of(PROBLEMS["linkage"])[0])
_THETA = np.linspace(0.02, 0.98, 97)
_NEAR_THE_TOP = Axis("θ", TOP - 0.04, TOP + 0.04)


def simulate(sizes: Indices) -> em.Simulated:
    return em.monte_carlo_em(MODEL, [START], sizes, runs=RUNS, rng=np.random.default_rng(SEED))


def jitter(iterates: Array) -> float:
    """The typical distance from the maximum."""
    return float(np.sqrt(np.mean((iterates - TOP) ** 2)))


def story() -> Story:
    hidden = range(0, 121, 10)
    yield Beat(
        id="missing",
        heading="An easy fraction, with one number missing",
        text="Sometimes we want only the best-fitting value, not a whole posterior. A breeder wants θ "
        f"(theta), type A's share of the animals of types A and B: A / (A + B).\n\nBut {MERGED} animals are "
        "unclear. An unknown number of them, z, are type A, and the rest are neither. Drag to guess z.",
        action=Drag("z", hidden, _if_z_were, start=60, x=hidden, y=0),
    )

    path = em.exact_em(MODEL, [START], 5)
    z = MODEL.expected_missing(path[:-1])[:, 0]
    yield Beat(
        id="exact",
        heading="Guess θ, fill the gap, and repeat",
        text="Given θ, genetics tells us how large z should be on average: the expectation step, or "
        "**E-step**. Given z, the best θ is that easy fraction: the maximisation step, or "
        "**M-step**.\n\nOne of each is an iteration of the **EM** algorithm. From a poor start it raises "
        f"the likelihood to its maximum, θ = {TOP:.3f}.",
        scene=_turns(path[:, 0], z, "E-step: if θ is {theta}, we expect z = {z}."),
        action=Play(speed=1),
    )

    fixed = {m: simulate(np.full(ITERATIONS, m)) for m in SIZES}
    draws, rows = np.array(fixed[FIRST_M].missing[:5])[..., 0], np.linspace(-0.28, 0.28, FIRST_M)
    dots = frames("points", "ink", draws, rows, 2 * np.arange(5) + 1, size=3, label="draws of z")
    e_step = f"E-step: if θ is {{theta}}, {FIRST_M} draws of z average {{z}}."
    yield Beat(
        id="simulated",
        heading="No formula for the average? Take draws",
        text="In many models the E-step has no formula. But we know how to find an average without one: "
        "take some draws of z, and average them. That is **Monte Carlo EM**.\n\nCall the number of draws "
        f"m. Here it is only {FIRST_M}, so every step is a little off. Still it nears the maximum.",
        scene=_turns(fixed[FIRST_M].paths[:6, 0, 0], draws.mean(axis=1), e_step, dots),
        action=Play(speed=1),
    )

    paths = simulate(np.full(200, FIRST_M)).paths
    early, late = jitter(paths[10:60]), jitter(paths[-50:])
    measured = (
        f"Over {RUNS} such runs, the typical miss is {early:.4f} early on, and still {late:.4f} at the end."
    )
    words = Caption(["Iteration {k}: θ = {theta:4}."], {"k": np.arange(len(paths)), "theta": paths[:, 0, 0]})
    first_run = _iterates(_lines(paths[:, :1], "series2")).with_x(high=200, grow=True)
    yield Beat(
        id="em",
        heading="Near the top, it jitters",
        text="Here is θ at each iteration, seen from close up. Every E-step still takes m = "
        f"{FIRST_M} draws.",
        scene=Scene(200, [first_run], [words], clock="iteration"),
        action=Predict(
            "With m fixed, will more iterations remove the jitter?",
            [
                Guess("Yes: it settles by itself", f"Each E-step adds fresh noise. {measured}"),
                Guess(
                    "No: it is sampling the posterior",
                    "It never settles, but the jitter is only the noise of the E-step, and far narrower than "
                    f"the posterior. {measured}",
                ),
                Guess("No: each E-step adds fresh noise", measured, right=True),
            ],
            start=12,
            speed=40,
        ),
    )

    misses = {m: jitter(run.paths[10:]) for m, run in fixed.items()}
    heights = list(misses.values())
    yield Beat(
        id="size",
        heading="More draws calm it",
        text="More iterations never remove the jitter, because it is the Monte Carlo error of each "
        "E-step. So "
        "the first lesson's rule holds: a hundred times the draws make it ten times smaller.\n\nDrag m, and "
        "watch the runs close in.",
        action=Drag(
            "m", SIZES, lambda m: _with_m(m, fixed[m], misses), start=FIRST_M, x=SIZES, y=heights, panel=1
        ),
    )

    sizes, ticks = em.sample_sizes(FIRST_M, 1.15, ITERATIONS, largest=5000), np.arange(ITERATIONS + 1)
    growing = simulate(sizes)
    lines = _lines(fixed[FIRST_M].paths, "series2", "fixed m") + _lines(growing.paths, "draws", "growing m")
    pictures, thetas = [_iterates(lines), _sizes(sizes)], growing.paths[:, 0, 0]
    words = Caption(
        ["Iteration {k}, with m = {m}: θ = {theta:4}. The top is at {top:4}."],
        {"k": ticks, "m": np.r_[sizes[0], sizes], "theta": thetas, "top": TOP},
    )
    yield Beat(
        id="grow",
        heading="Start cheap, and let m grow",
        text="Far from the top, a rough step is good enough. Precision matters only at the end. So "
        "start with "
        f"m = {sizes[0]}, and add 15% at each iteration, up to {sizes[-1]:,}.\n\nThe runs with a "
        "fixed m keep "
        "jittering. Those with a growing m home in on the top.",
        scene=Scene(ITERATIONS, pictures, [words], clock="iteration"),
        action=Play(speed=6),
    )

    many = 100 * FIRST_M
    lines = _lines(fixed[FIRST_M].paths, "series2", f"m = {FIRST_M}")
    picture = _iterates(
        [replace(line, tick=None) for line in lines] + _lines(fixed[many].paths, "draws", "larger m")
    )
    reason = f"With m = {many} the typical miss is {misses[many]:.4f}, and with 50 it is {misses[50]:.4f}."
    yield Beat(
        id="whole",
        heading="Sampling can help to find a maximum",
        text="- EM takes turns: fill in what is missing, then maximise.\n- Draws can do the filling in, even "
        "draws from MCMC.\n- The answer is one point, and not a posterior.",
        scene=Scene(ITERATIONS, [picture], [], clock="iteration"),
        action=Predict(
            f"Your turn. With m = {FIRST_M}, the typical miss is {misses[FIRST_M]:.4f}. Which m makes it ten "
            "times smaller?",
            [
                Guess("50", f"Errors fall only with the square root of m. {reason}"),
                Guess(f"{many}", reason, right=True),
            ],
            speed=12,
        ),
    )


def _if_z_were(z: int) -> Scene:
    counted = z + WITH_THETA
    words = (
        f"If z were {z}, then A = {WITH_THETA} + {z} = {counted}, "
        f"and θ = {counted} / ({counted} + {WITHOUT_THETA}) = {counted / (counted + WITHOUT_THETA):.2f}."
    )
    return Scene.at_rest([_animals(np.array([z]), None)], words)


def _turns(path: Array, z: Array, e_step: str, *more: Layer) -> Scene:
    """Iteration k has its E-step at tick 2k − 1 and its M-step at 2k."""
    ticks = np.arange(2 * len(z) + 1)
    words = Caption.of_steps(
        "We start from the guess θ = {theta}.",
        [e_step, "M-step: if z is {z}, the best θ is {theta}."],
        {"theta": path[ticks[1:] // 2], "z": z.repeat(2)},
        case=ticks[:-1] % 2,
    )
    pictures = [_animals(z, ticks[1::2]).with_layers(*more), _likelihood(path, ticks[::2])]
    return Scene(ticks[-1], pictures, [words])


def _animals(z: Array, tick: Indices | None) -> Panel:
    def bar(role: Role, row: int, length: Array | int, **style: Any) -> Layer:
        return Layer("rects", role, 0, row - 0.4, x2=length, y2=row + 0.4, **style)

    counts, hidden = np.array([WITHOUT_THETA, WITH_THETA]), [f"z = {value:.3g}" for value in z]
    layers = [
        bar("warmup", 0, MERGED, alpha=0.3, label="neither"),
        bar("draws", 2, WITH_THETA, label="type A"),
        bar("proposal", 1, WITHOUT_THETA, label="type B"),
        bar("draws", 0, z, tick=tick, show="latest"),
        Layer("text", "ink", counts / 2, [1, 2], text=counts),
        Layer("text", "ink", z / 2, -0.62, text=hidden, tick=tick, show="latest"),
    ]
    return Panel(
        f"{MERGED + counts.sum()} animals, sorted by their looks",
        Axis("animals", 0, MERGED + 3),
        Axis("", 2.6, -0.9, names=["unclear", "B", "A"]),
        layers,
        "Three bars. An unknown part z of the longest one is of type A.",
    )


def _likelihood(path: Array, tick: Indices) -> Panel:
    curve = MODEL.log_likelihood(_THETA[:, None])
    places = np.column_stack([path, MODEL.log_likelihood(path[:, None]) - curve.max()])
    x2, y2 = places[1:].T
    layers = [
        Layer("line", "target", _THETA, curve - curve.max(), size=3),
        vline(TOP, "target", label="the top"),
        Layer("arrows", "draws", *places[:-1].T, x2=x2, y2=y2, tick=tick[1:], tween=True, alpha=0.6),
        Layer("points", "draws", *places.T, tick=tick, size=4, label="each guess"),
        chain_layer(places, tick, "latest"),
    ]
    axes = Axis("θ", 0, 1), Axis("fit (log of likelihood)", -90, 10)
    return Panel(
        "How well each θ fits",
        *axes,
        layers,
        "The log likelihood, and the guesses of θ that near its top.",
    )


def _lines(paths: Array, role: Role, label: str = "") -> list[Layer]:
    ticks, several = np.arange(len(paths)), paths.shape[1] > 1
    return [
        Layer("line", role, ticks, path, tick=ticks, size=1.5, alpha=0.6 if several else 1, label=label)
        for path in paths[..., 0].T
    ]


def _iterates(lines: list[Layer]) -> Panel:
    layers, x = [*lines, hline(TOP, "target", label="the top")], Axis("iteration", 0, ITERATIONS)
    return Panel(
        "θ at each iteration", x, _NEAR_THE_TOP, layers, "θ at each iteration, close to the maximum."
    )


def _with_m(m: int, run: em.Simulated, misses: dict[int, float]) -> Scene:
    line = Layer("line", "series2", list(misses), list(misses.values()))
    by_size = Panel(
        "The jitter that each m leaves",
        Axis("draws in an E-step, m", 0.8, 700, log=True),
        Axis("typical miss", 0, 1.25 * max(misses.values())),
        [line, replace(line, mark="points")],
        "The typical distance from the maximum falls as one over the root of m.",
    )
    words = f"With m = {m}, these {RUNS} runs typically miss the top by {misses[m]:.2g}."
    return Scene.at_rest([_iterates(_lines(run.paths, "series2")), by_size], words)


def _sizes(sizes: Indices) -> Panel:
    ticks = np.arange(1, len(sizes) + 1)
    return Panel(
        "Draws in each E-step, as m grows",
        Axis("iteration", 0, ITERATIONS),
        Axis("m", 0, 1.1 * sizes[-1]),
        [Layer("bars", "draws", ticks, sizes, tick=ticks)],
        "Few draws in the early iterations, and many in the last.",
    )
