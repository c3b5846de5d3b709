"""The story: the patients' CDF turns the computer's uniform numbers into draws of p."""

from dataclasses import replace

import numpy as np

from mcmc_core.base import Array
from mcmc_core.direct import inverse_transform
from mcmc_lab.lesson_kit import panels
from mcmc_lab.lesson_kit.patients import GRID, P_AXIS, POSTERIOR, pile_panel
from mcmc_lab.lesson_kit.stacks import block_layer
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene, hline, vspan
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Story

SEED, DRAWS, STRIPS = 1, 1500, 20
EVEN = (np.arange(20) + 0.5) / 20
STEEP, HIGH = (0.6, 0.75), (0.85, 1.0)
_LEFT = 0.025  # where a u is drawn, just inside the CDF's upright axis
# Both upright axes have labels of one digit, so that a p lies at the same place in both pictures.
_AREAS, _HEIGHTS = Axis("area", 0, 1.2, names=["0", "1"]), Axis("height", 0, 4.2, names=list("01234"))
_CDF = Layer("line", "target", GRID, POSTERIOR.cdf(GRID), size=3, label="CDF")
_DENSITY = Layer("line", "target", GRID, POSTERIOR.pdf(GRID), size=3, label="posterior")


def story() -> Story:
    u, p = inverse_transform(POSTERIOR, np.random.default_rng(SEED), DRAWS)
    return [_uniform(u), _area(), _backwards(), _guess(), _pile_up(u, p), _catch(), _whole_picture(u, p)]


def _uniform(u: Array) -> Beat:
    words = Caption(
        ["No numbers yet.", "Number {n} is u = {u:2}."],
        {"n": np.arange(len(u) + 1), "u": np.r_[0, u]},
        case=np.arange(len(u) + 1) > 0,
    )
    wanted = _below([_DENSITY], "What we want: draws of p that fill this curve")
    return Beat(
        id="uniform",
        heading="A computer has only one kind of luck",
        text="Ask a computer for a random number, and it gives a value u between 0 and 1, with every part of "
        "that range equally likely. Such numbers are called **uniform**, and their pile is flat.\n\nOur "
        "patients' posterior is a hill. How do we turn the one into the other?",
        scene=Scene(len(u), [_uniform_panel(u), wanted], [words], clock="number"),
        action=Play(speed=400),
    )


def _area() -> Beat:
    ps = np.arange(4, 20) / 20
    areas = POSTERIOR.cdf(ps)

    def at(p: float, area: float) -> Scene:
        guide = Layer("line", "ink", [0, p, p], [area, area, 0], dash=True, size=1.5)
        words = f"The area to the left of {p:g} is {area:.3f}. So that is the CDF's height at {p:g}."
        return Scene(0, [_above([_CDF, guide]), _shaded(p, area)], [Caption([words])])

    scenes = [at(p, area) for p, area in zip(ps, areas, strict=True)]
    return Beat(
        id="cdf",
        heading="First, add up the area from the left",
        text="The posterior's height, in the lower picture, is called its **density**. Go from left to "
        "right, and keep a running total of the area under it. The total climbs from 0 to 1, and draws the "
        "upper curve: the cumulative distribution function, or **CDF**.\n\nDrag the dot to add more area.",
        scene=scenes[8],
        action=Drag("p", [f"{p:g}" for p in ps], scenes, x=ps, y=areas),
    )


def _backwards() -> Beat:
    us = np.arange(1, 20) / 20

    def at(u: float, p: float) -> Scene:
        route = Layer("arrows", "proposal", [_LEFT, p], u, x2=p, y2=[u, 0], size=3)
        draw = [
            Layer("arrows", "proposal", p, _HEIGHTS.high, x2=p, y2=0.2, size=3),
            Layer("points", "draws", p, 0, size=8, label="the draw"),
        ]
        words = f"u = {u:g} gives the draw p = {p:.2f}."
        return Scene(0, [_above([_CDF, route]), _below([_DENSITY, *draw])], [Caption([words])])

    scenes = [at(u, p) for u, p in zip(us, POSTERIOR.ppf(us), strict=True)]
    return Beat(
        id="backwards",
        heading="Then read the CDF backwards",
        text="The CDF runs from 0 to 1, and so does a uniform number. So put u on the upright axis, "
        "go across "
        "to the curve, and drop down. Where you land is a draw of p. This is the **inverse transform**.\n\n"
        "Drag u up and down.",
        scene=scenes[5],
        action=Drag("u", [f"{u:g}" for u in us], scenes, x=_LEFT, y=us),
    )


def _guess() -> Beat:
    p, ticks = POSTERIOR.ppf(EVEN), np.arange(1, len(EVEN) + 1)
    steep, high = (int(np.sum((low < p) & (p <= top))) for low, top in (STEEP, HIGH))
    zones = [
        *(vspan(*zone, "warmup") for zone in (STEEP, HIGH)),
        Layer("text", "ink", [np.mean(STEEP), np.mean(HIGH)], 1.1, text=["steep", "high"], size=15),
    ]
    layers = [
        *zones,
        _CDF,
        Layer("points", "proposal", _LEFT, EVEN, size=3.5, label="u"),
        _routes(EVEN, p, tick=np.repeat(ticks, 3), size=1.5, tween=True),
    ]
    pile = _below([*zones[:2], replace(zones[2], y=3.7), block_layer(p, 0.05, tick=ticks)], "Where they land")
    counted = f"The steep stretch catches {steep} draws, and the high stretch only {high}."
    words = [f"{len(EVEN)} values of u are waiting.", "Each goes across, then down.", counted]
    caption = Caption(words, case=[0, 1, 2], tick=[0, 1, len(EVEN)])
    return Beat(
        id="inverse",
        heading="Twenty evenly spread values of u",
        text="Each will go across to the CDF, and drop. The two shaded stretches of p are equally wide.",
        scene=Scene(len(EVEN), [_above(layers), pile], [caption], clock="draw"),
        action=Predict(
            "Where will more draws land?",
            [
                Guess("Where the CDF is high", f"Up there it is nearly level, so few u's meet it. {counted}"),
                Guess(
                    "Where the CDF is steep", f"A steep wall is in the way of many u's. {counted}", right=True
                ),
                Guess("Equally in both", f"The u's are even, but the curve bunches them up. {counted}"),
            ],
            speed=4,
        ),
    )


def _pile_up(u: Array, p: Array) -> Beat:
    even = POSTERIOR.ppf(EVEN)
    fan = _routes(EVEN, even, tick=np.repeat(np.arange(-len(EVEN), 0), 3), size=1, alpha=0.45)
    return Beat(
        id="pile",
        heading="Steep places catch the most draws",
        text="The thin lines leave evenly, and bunch up under the steep part. And the CDF is steep "
        "just where "
        "the density is high, because there the area grows fastest.\n\nSo feed it the computer's "
        f"{len(u):,} uniform numbers, and the flat pile turns into the posterior. Not one is wasted.",
        scene=Scene(len(u), [_above([fan, _CDF, *_each_draw(u, p)]), _pile(p)], [_mean(p)], clock="draw"),
        action=Play(),
    )


def _catch() -> Beat:
    middles = (np.arange(STRIPS) + 0.5) / STRIPS
    heights, unknowns = POSTERIOR.pdf(middles), np.array([1, 2, 3, 5, 10])
    strips = [
        Layer("bars", "series2", middles, heights, width=0.92 / STRIPS, alpha=0.4),
        _DENSITY,
        Layer("points", "ink", middles, heights, size=4, label="a height"),
    ]
    rows, counts = np.arange(len(unknowns)), STRIPS**unknowns
    cost = Panel(
        "Heights needed to find the area",
        Axis(f"each unknown multiplies the count by {STRIPS}", 0, 14, names=[""]),
        Axis("unknowns", len(rows) - 0.4, -0.6, names=[str(n) for n in unknowns]),
        [
            Layer("rects", "series2", 0, rows - 0.38, x2=np.log10(counts), y2=rows + 0.38, alpha=0.4),
            Layer("text", "ink", np.log10(counts) / 2, rows, text=[f"{n:,}" for n in counts]),
        ],
        "Every further unknown multiplies the number of heights by twenty.",
    )
    area = _below(strips, f"One unknown: {STRIPS} heights give the area")
    area = replace(area, y=replace(_HEIGHTS, names=[""]))  # a model's heights come on no particular scale
    return Beat(
        id="catch",
        heading="The catch: a CDF needs areas",
        text="A prior and a likelihood make a **model**, and p is our model's one **unknown**. A model "
        "gives only heights, one point at a time. For areas we must add up strips.\n\nWith one unknown, "
        f"{STRIPS} strips will do. Two treatments, each with its own p, take {STRIPS} × {STRIPS}. Ten "
        "unknowns take ten trillion.",
        scene=Scene(0, [cost, area], []),
    )


def _whole_picture(u: Array, p: Array) -> Beat:
    ticks = np.arange(1, len(p) + 1)
    average = Panel(
        "4. Average the draws",
        Axis("number of draws", 1, len(p), log=True),
        Axis("", 0.4, 0.9),
        [
            hline(POSTERIOR.mean, "target", label="exact"),
            Layer("line", "draws", ticks, p.cumsum() / ticks, tick=ticks),
        ],
        "The average of the draws settles on the posterior's mean.",
    )
    pictures = [
        replace(_uniform_panel(u), title="1. Take uniform numbers"),
        replace(_above([_CDF, *_each_draw(u, p)]), title="2. Read the CDF backwards"),
        replace(_pile(p), title="3. Pile up the draws"),
        average,
    ]
    return Beat(
        id="whole",
        heading="Perfect draws, if you know the areas",
        text="- A computer gives only uniform numbers.\n"
        "- The CDF, read backwards, turns each into an exact draw.\n"
        "- But the CDF is made of areas, and with many unknowns we cannot find them.\n\n"
        "Heights stay easy, however large the model. Could we make draws from heights alone?",
        scene=Scene(len(p), pictures, [_mean(p)], clock="draw"),
        action=Play(speed=250),
    )


def _above(layers: list[Layer]) -> Panel:
    description = "The CDF climbs from 0 to 1 as p does, most steeply near 0.7."
    return Panel("The area to the left of p", P_AXIS, _AREAS, layers, description)


def _below(layers: list[Layer], title: str = "The posterior's density") -> Panel:
    return Panel(title, P_AXIS, _HEIGHTS, layers, "Values of p, on the same axis as the picture above.")


def _shaded(p: float, area: float) -> Panel:
    left = GRID[: round(100 * p) + 1]
    return _below([Layer("band", "target", left, POSTERIOR.pdf(left), label=f"area {area:.3f}"), _DENSITY])


def _uniform_panel(u: Array) -> Panel:
    bars = Layer("histogram", "proposal", u, tick=np.arange(1, len(u) + 1), edges=np.linspace(0, 1, 21))
    x, y = Axis("uniform number, u", 0, 1), Axis("", 0, 2, hidden=True)
    return Panel("What we have: the computer's random numbers", x, y, [bars], "A histogram that stays flat.")


def _routes(u: Array, p: Array, *, tick: Array, size: float, alpha: float = 1, tween: bool = False) -> Layer:
    """From each u across to the CDF, and down to its p."""
    x, y = np.column_stack([np.full_like(u, _LEFT), p, p]), np.column_stack([u, u, np.zeros_like(u)])
    return Layer("paths", "proposal", x, y, tick=tick, size=size, alpha=alpha, tween=tween)


def _each_draw(u: Array, p: Array) -> list[Layer]:
    ticks = np.arange(1, len(u) + 1)
    return [
        Layer("arrows", "proposal", _LEFT, u, x2=p, y2=u, tick=ticks, show=1, size=3, label="latest u"),
        Layer("arrows", "proposal", p, u, x2=p, y2=0, tick=ticks, show=1, size=3),
    ]


def _pile(p: Array) -> Panel:
    return replace(pile_panel(p, np.arange(1.0, len(p) + 1)), y=_HEIGHTS)


def _mean(p: Array) -> Caption:
    return panels.running_estimate(np.r_[np.nan, p], "p", POSTERIOR, first=1)
