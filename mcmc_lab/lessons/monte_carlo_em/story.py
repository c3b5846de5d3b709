"""The story: EM climbs to the best θ, a simulated E-step makes it jitter, and more draws calm it."""

from dataclasses import replace

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.teaching import em
from mcmc_core.teaching.em.linkage import MERGED, WITH_THETA, WITHOUT_THETA
from mcmc_lab.lessons.monte_carlo_em.climb import PROBLEMS, top_of
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Role, Scene, hline, vline
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Story

SEED, START, FIRST_M, RUNS, ITERATIONS = 1, 0.05, 5, 8, 40
SIZES = (1, 2, 3, 5, 10, 20, 50, 100, 200, 500)
MODEL, TOP = em.Linkage(), float(top_of(PROBLEMS["linkage"])[0])
_THETA = np.linspace(0.02, 0.98, 97)
_NEAR_THE_TOP = Axis("θ", TOP - 0.04, TOP + 0.04)


def simulate(sizes: Indices) -> em.Simulated:
    return em.monte_carlo_em(MODEL, [START], sizes, runs=RUNS, rng=np.random.default_rng(SEED))


def jitter(run: em.Simulated) -> float:
    """The typical distance from the maximum, once the climb is over."""
    return float(np.sqrt(np.mean((run.paths[10:] - TOP) ** 2)))


def story() -> Story:
    fixed = {m: simulate(np.full(ITERATIONS, m)) for m in SIZES}
    sizes = em.sample_sizes(FIRST_M, 1.15, ITERATIONS, largest=5000)
    growing = simulate(sizes)
    return [
        _missing(),
        _exact(),
        _simulated(fixed[FIRST_M]),
        _guess(),
        _drag_m(fixed),
        _grow(fixed[FIRST_M], growing, sizes),
        _whole_picture(fixed[FIRST_M], growing, sizes),
    ]


def _missing() -> Beat:
    hidden = range(0, 121, 10)

    def at(z: int) -> Scene:
        theta = MODEL.maximise(np.array([[[z]]], dtype=float), np.array([[START]]))[0, 0]
        counted = z + WITH_THETA
        words = (
            f"If z were {z}, then A = {WITH_THETA} + {z} = {counted}, "
            f"and θ = {counted} / ({counted} + {WITHOUT_THETA}) = {theta:.2f}."
        )
        return Scene(0, [_animals(np.array([z]), None)], [Caption([words])])

    scenes = [at(z) for z in hidden]
    return Beat(
        id="missing",
        heading="An easy fraction, with one number missing",
        text="Sometimes we want only the best-fitting value, not a whole posterior. A breeder wants θ "
        f"(theta), type A's share of the animals of types A and B: A / (A + B).\n\nBut {MERGED} animals are "
        "unclear. An unknown number of them, z, are type A, and the rest are neither. Drag to guess z.",
        scene=scenes[6],
        action=Drag("z", [str(z) for z in hidden], scenes, x=hidden, y=0),
    )


def _exact() -> Beat:
    path = em.exact_em(MODEL, [START], 5)
    z = MODEL.expected_missing(path[:-1])[:, 0]
    return Beat(
        id="exact",
        heading="Guess θ, fill the gap, and repeat",
        text="Given θ, genetics tells us how large z should be on average: the expectation step, or "
        "**E-step**. Given z, the best θ is that easy fraction: the maximisation step, or "
        "**M-step**.\n\nOne of each is an iteration of the **EM** algorithm. From a poor start it climbs "
        f"the likelihood to its top, θ = {TOP:.3f}.",
        scene=_turns(path[:, 0], z, [], "E-step: if θ is {theta}, we expect z = {z}."),
        action=Play(speed=1),
    )


def _simulated(run: em.Simulated) -> Beat:
    draws = np.array(run.missing[:5])[..., 0]
    ticks = np.repeat(2 * np.arange(5) + 1, FIRST_M)
    rows = np.tile(np.linspace(-0.28, 0.28, FIRST_M), 5)
    dots = Layer("points", "ink", draws, rows, tick=ticks, show="latest", size=3, label="draws of z")
    e_step = f"E-step: if θ is {{theta}}, {FIRST_M} draws of z average {{z}}."
    return Beat(
        id="simulated",
        heading="No formula for the average? Take draws",
        text="In many models the E-step has no formula. But we know how to find an average without one: "
        "take some draws of z, and average them. That is **Monte Carlo EM**.\n\nCall the number of draws "
        f"m. Here it is only {FIRST_M}, so every step is a little off. Still it climbs.",
        scene=_turns(run.paths[:6, 0, 0], draws.mean(axis=1), [dots], e_step),
        action=Play(speed=1),
    )


def _guess() -> Beat:
    paths = simulate(np.full(200, FIRST_M)).paths
    path = paths[:, :1]
    early, late = (np.sqrt(np.mean((part - TOP) ** 2)) for part in (paths[10:60], paths[-50:]))
    measured = (
        f"Over {RUNS} such runs, the typical miss is {early:.4f} early on, and still {late:.4f} at the end."
    )
    words = Caption(["Iteration {k}: θ = {theta:4}."], {"k": np.arange(len(path)), "theta": path[:, 0, 0]})
    return Beat(
        id="em",
        heading="Near the top, it jitters",
        text="Here is θ at each iteration, seen from close up. Every E-step still takes m = "
        f"{FIRST_M} draws.",
        scene=Scene(200, [_iterates(_lines(path, "series2"), 200)], [words], clock="iteration"),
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


def _drag_m(fixed: dict[int, em.Simulated]) -> Beat:
    misses = [jitter(run) for run in fixed.values()]
    by_size = Panel(
        "The jitter that each m leaves",
        Axis("draws in an E-step, m", 0.8, 700, log=True),
        Axis("typical miss", 0, 1.25 * max(misses)),
        [Layer("line", "series2", SIZES, misses), Layer("points", "series2", SIZES, misses)],
        "The typical distance from the maximum falls as one over the root of m.",
    )
    scenes = [
        Scene(
            ITERATIONS,
            [_iterates(_lines(run.paths, "series2"), ITERATIONS), by_size],
            [Caption([f"With m = {m}, these {RUNS} runs typically miss the top by {miss:.2g}."])],
        )
        for (m, run), miss in zip(fixed.items(), misses, strict=True)
    ]
    return Beat(
        id="size",
        heading="More draws calm it",
        text="More iterations never remove the jitter, because it is the Monte Carlo error of each "
        "E-step. So "
        "the first lesson's rule holds: a hundred times the draws make it ten times smaller.\n\nDrag m, and "
        "watch the runs close in.",
        scene=scenes[SIZES.index(FIRST_M)],
        action=Drag("m", [str(m) for m in SIZES], scenes, x=SIZES, y=misses, panel=1),
    )


def _grow(fixed: em.Simulated, growing: em.Simulated, sizes: Indices) -> Beat:
    return Beat(
        id="grow",
        heading="Start cheap, and let m grow",
        text="Far from the top, a rough step is good enough. Precision matters only at the end. So "
        "start with "
        f"m = {sizes[0]}, and add 15% at each iteration, up to {sizes[-1]:,}.\n\nThe runs with a "
        "fixed m keep "
        "jittering. Those with a growing m home in on the top.",
        scene=Scene(
            ITERATIONS, [_both(fixed, growing), _sizes(sizes)], [_now(growing, sizes)], clock="iteration"
        ),
        action=Play(speed=6),
    )


def _whole_picture(fixed: em.Simulated, growing: em.Simulated, sizes: Indices) -> Beat:
    z, ticks = np.array([draws.mean() for draws in growing.missing]), np.arange(ITERATIONS + 1)
    pictures = [
        _animals(z, ticks[1:]),
        _climb(growing.paths[:, 0, 0], ticks),
        _both(fixed, growing),
        _sizes(sizes),
    ]
    return Beat(
        id="whole",
        heading="Sampling can help to find a maximum",
        text="- EM takes turns: fill in what is missing, then maximise.\n"
        "- Draws can do the filling in, even draws from MCMC.\n"
        "- The jitter fades only if m grows.\n\n"
        "The answer is one point. To learn how sure of it you can be, you still need a posterior.",
        scene=Scene(ITERATIONS, pictures, [_now(growing, sizes)], clock="iteration"),
        action=Play(speed=5),
    )


def _turns(path: Array, z: Array, more: list[Layer], e_step: str) -> Scene:
    """Iteration k has its E-step at tick 2k − 1 and its M-step at 2k."""
    ticks = np.arange(2 * len(z) + 1)
    animals = _animals(z, ticks[1::2])
    words = Caption(
        ["We start from the guess θ = {theta}.", e_step, "M-step: if z is {z}, the best θ is {theta}."],
        {"theta": path[ticks // 2], "z": np.r_[0, z][(ticks + 1) // 2]},
        case=np.where(ticks == 0, 0, 2 - ticks % 2),
    )
    pictures = [replace(animals, layers=[*animals.layers, *more]), _climb(path, ticks[::2])]
    return Scene(ticks[-1], pictures, [words])


def _animals(z: Array, tick: Indices | None) -> Panel:
    def bar(role: Role, row: int, length: Array | int, label: str = "") -> Layer:
        return Layer("rects", role, 0, row - 0.4, x2=length, y2=row + 0.4, label=label)

    layers = [
        replace(bar("warmup", 0, MERGED, "neither"), alpha=0.3),
        bar("draws", 2, WITH_THETA, "type A"),
        bar("proposal", 1, WITHOUT_THETA, "type B"),
        replace(bar("draws", 0, z), tick=tick, show="latest"),
        Layer(
            "text",
            "ink",
            [WITHOUT_THETA / 2, WITH_THETA / 2],
            [1, 2],
            text=[str(WITHOUT_THETA), str(WITH_THETA)],
        ),
        Layer(
            "text", "ink", z / 2, -0.62, text=[f"z = {value:.3g}" for value in z], tick=tick, show="latest"
        ),
    ]
    return Panel(
        f"{MERGED + WITH_THETA + WITHOUT_THETA} animals, sorted by their looks",
        Axis("animals", 0, MERGED + 3),
        Axis("", 2.6, -0.9, names=["unclear", "B", "A"]),
        layers,
        "Three bars. An unknown part z of the longest one is of type A.",
    )


def _climb(path: Array, tick: Indices) -> Panel:
    heights, curve = MODEL.log_likelihood(path[:, None]), MODEL.log_likelihood(_THETA[:, None])
    top = curve.max()
    layers = [
        Layer("line", "target", _THETA, curve - top, size=3),
        vline(TOP, "target", label="the top"),
        Layer(
            "arrows",
            "draws",
            path[:-1],
            heights[:-1] - top,
            x2=path[1:],
            y2=heights[1:] - top,
            tick=tick[1:],
            tween=True,
            alpha=0.6,
        ),
        Layer("points", "draws", path, heights - top, tick=tick, size=4, label="each guess"),
        Layer(
            "points", "ink", path, heights - top, tick=tick, show="latest", size=6, tween=True, label="latest"
        ),
    ]
    description = "The log likelihood, and the guesses of θ that climb it."
    return Panel(
        "How well each θ fits", Axis("θ", 0, 1), Axis("fit (log of likelihood)", -90, 10), layers, description
    )


def _lines(paths: Array, role: Role, label: str = "") -> list[Layer]:
    ticks, several = np.arange(len(paths)), paths.shape[1] > 1
    return [
        Layer("line", role, ticks, path, tick=ticks, size=1.5, alpha=0.6 if several else 1, label=label)
        for path in paths[..., 0].T
    ]


def _iterates(lines: list[Layer], last: int) -> Panel:
    layers = [*lines, hline(TOP, "target", label="the top")]
    description = "θ at each iteration, close to the maximum."
    return Panel(
        "θ at each iteration",
        Axis("iteration", 0, last, grow=last > ITERATIONS),
        _NEAR_THE_TOP,
        layers,
        description,
    )


def _both(fixed: em.Simulated, growing: em.Simulated) -> Panel:
    lines = [*_lines(fixed.paths, "series2", "fixed m"), *_lines(growing.paths, "draws", "growing m")]
    return _iterates(lines, ITERATIONS)


def _sizes(sizes: Indices) -> Panel:
    ticks = np.arange(1, len(sizes) + 1)
    return Panel(
        "Draws in each E-step, as m grows",
        Axis("iteration", 0, ITERATIONS),
        Axis("m", 0, 1.1 * sizes[-1]),
        [Layer("bars", "draws", ticks, sizes, tick=ticks)],
        "Few draws in the early iterations, and many in the last.",
    )


def _now(growing: em.Simulated, sizes: Indices) -> Caption:
    return Caption(
        ["Iteration {k}, with m = {m}: θ = {theta:4}. The top is at {top:4}."],
        {
            "k": np.arange(ITERATIONS + 1),
            "m": np.r_[sizes[0], sizes],
            "theta": growing.paths[:, 0, 0],
            "top": TOP,
        },
    )
