"""The story: the patients' CDF turns the computer's uniform numbers into draws of p."""

from dataclasses import replace

import numpy as np

from mcmc_core.base import Array
from mcmc_core.direct import inverse_transform
from mcmc_lab.lesson_kit.layers import frames
from mcmc_lab.lesson_kit.patients import GRID, P_AXIS, POSTERIOR
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene, vspan
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Story

SEED, DRAWS, STRIPS = 1, 1500, 20
EVEN = (np.arange(20) + 0.5) / 20
STEEP, HIGH = (0.6, 0.75), (0.85, 1.0)
_SHOWN = np.geomspace(40, DRAWS, 12).round().astype(int)  # how many of the random draws
_LEFT = 0.025  # where a u is drawn, just inside the CDF's upright axis
# Both upright axes have labels of one digit, so that a p lies at the same place in both pictures.
_AREAS, _HEIGHTS = Axis("area", 0, 1.2, names=["0", "1"]), Axis("height", 0, 4.2, names=list("01234"))
_CDF = Layer("line", "target", GRID, POSTERIOR.cdf(GRID), size=3, label="CDF")
_DENSITY = Layer("line", "target", GRID, POSTERIOR.pdf(GRID), size=3, label="posterior")


def story() -> Story:
    u, p = inverse_transform(POSTERIOR, np.random.default_rng(SEED), DRAWS)
    words = Caption.of_steps("No numbers yet.", ["Number {n} is u = {u:2}."], {"u": u})
    wanted = _below(_DENSITY).titled("What we want: draws of p that fill this curve")
    yield Beat(
        id="uniform",
        heading="A computer has only one kind of luck",
        text="Ask a computer for a random number, and it gives a value u between 0 and 1, with every part of "
        "that range equally likely. Such numbers are called **uniform**, and their pile is flat.\n\nOur "
        "patients' posterior is a hill. How do we turn the one into the other?",
        scene=Scene(DRAWS, [_uniform_panel(u), wanted], [words], clock="number"),
        action=Play(speed=400),
    )

    ps, us = np.arange(4, 20) / 20, np.arange(1, 20) / 20
    yield Beat(
        id="cdf",
        heading="First, add up the area from the left",
        text="The posterior's height, in the lower picture, is called its **density**. Go from left to "
        "right, and keep a running total of the area under it. The total rises from 0 to 1, and draws the "
        "upper curve: the cumulative distribution function, or **CDF**.\n\nDrag the dot to add more area.",
        action=Drag("p", ps, _area_up_to, start=0.6, x=ps, y=POSTERIOR.cdf(ps)),
    )

    yield Beat(
        id="backwards",
        heading="Then read the CDF backwards",
        text="The CDF runs from 0 to 1, and so does a uniform number. So put u on the upright axis, "
        "go across "
        "to the curve, and drop down. Where you land is a draw of p. This is the **inverse transform**.\n\n"
        "Drag u up and down.",
        action=Drag("u", us, _backwards, start=0.3, x=_LEFT, y=us),
    )

    even = POSTERIOR.ppf(EVEN)
    steep, high = (int(np.sum((low < even) & (even <= top))) for low, top in (STEEP, HIGH))
    counted = f"The steep stretch catches {steep} draws, and the high stretch only {high}."
    told = {
        0: f"{len(EVEN)} values of u are waiting.",
        1: "Each goes across, then down.",
        len(EVEN) + 1: "The CDF is steep just where the density is high, so the draws fill the posterior.",
    }
    yield Beat(
        id="inverse",
        heading="Now feed it many values of u",
        text=f"First {len(EVEN)} evenly spread values of u will go across to the CDF, and drop. Then come "
        f"the computer's {len(u):,} random ones. The two shaded stretches of p are equally wide.",
        scene=Scene(
            len(EVEN) + len(_SHOWN), _two_stretches(even, p), [Caption.from_ticks(told)], clock="draw"
        ),
        action=Predict(
            "Where will more draws land?",
            [
                Guess("Where the CDF is high", f"Up there it is nearly level, so few u's meet it. {counted}"),
                Guess(
                    "Where the CDF is steep", f"A steep wall is in the way of many u's. {counted}", right=True
                ),
                Guess("Equally in both", f"The u's are even, but the curve bunches them up. {counted}"),
            ],
            speed=5,
        ),
    )

    yield Beat(
        id="catch",
        heading="The catch: a CDF needs areas",
        text="A prior and a likelihood make a **model**, and p is our model's one **unknown**. A model "
        "gives only heights, one point at a time. For areas we must add up strips.\n\nWith one unknown, "
        f"{STRIPS} strips will do. Two treatments, each with its own p, take {STRIPS} × {STRIPS}. Ten "
        "unknowns take ten trillion.",
        scene=Scene.at_rest([_strips(), _cost()]),
    )

    drawn = float(POSTERIOR.ppf(np.array(0.9)))
    reason = f"Across from 0.9, and down to {drawn:.2f}: nine tenths of the area lies to its left."
    route = Layer(
        "arrows", "proposal", [_LEFT, drawn], 0.9, x2=drawn, y2=[0.9, 0], size=3, tick=1, tween=True
    )
    picture = _above(_CDF, Layer("points", "proposal", _LEFT, 0.9, size=6, label="u = 0.9"), route)
    yield Beat(
        id="whole",
        heading="Perfect draws, if you know the areas",
        text="- A computer gives only uniform numbers.\n- The CDF, read backwards, turns each into a draw.\n"
        "- But with many unknowns we cannot find the CDF.\n\nNext: could heights alone do?",
        scene=Scene(1, [picture], []),
        action=Predict(
            "Your turn. The computer gives u = 0.9. Which p is the draw?",
            [
                Guess(f"{drawn:.2f}", reason, right=True),
                Guess(f"{POSTERIOR.cdf(np.array(0.9)):.2f}", f"That reads the CDF forwards. {reason}"),
                Guess("0.90", f"That would leave the pile flat. {reason}"),
            ],
        ),
    )


def _above(*layers: Layer) -> Panel:
    description = "The CDF rises from 0 to 1 as p does, most steeply near 0.7."
    return Panel("The area to the left of p", P_AXIS, _AREAS, layers, description)


def _below(*layers: Layer) -> Panel:
    description = "Values of p, on the same axis as the picture above."
    return Panel("The posterior's density", P_AXIS, _HEIGHTS, layers, description)


def _uniform_panel(u: Array) -> Panel:
    bars = Layer("histogram", "proposal", u, tick=np.arange(1, len(u) + 1), edges=np.linspace(0, 1, 21))
    x, y = Axis("uniform number, u", 0, 1), Axis("", 0, 2, hidden=True)
    return Panel("What we have: the computer's random numbers", x, y, [bars], "A histogram that stays flat.")


def _area_up_to(p: float) -> Scene:
    area, left = float(POSTERIOR.cdf(np.array(p))), GRID[: round(100 * p) + 1]
    guide = Layer("line", "ink", [0, p, p], [area, area, 0], dash=True, size=1.5)
    shaded = Layer("band", "target", left, POSTERIOR.pdf(left), label=f"area {area:.3f}")
    words = f"The area to the left of {p:g} is {area:.3f}. So that is the CDF's height at {p:g}."
    return Scene.at_rest([_above(_CDF, guide), _below(shaded, _DENSITY)], words)


def _backwards(u: float) -> Scene:
    p = float(POSTERIOR.ppf(np.array(u)))
    route = Layer("arrows", "proposal", [_LEFT, p], u, x2=p, y2=[u, 0], size=3)
    drop = Layer("arrows", "proposal", p, _HEIGHTS.high, x2=p, y2=0.2, size=3)
    landed = _below(_DENSITY, drop, Layer("points", "draws", p, 0, size=8, label="the draw"))
    return Scene.at_rest([_above(_CDF, route), landed], f"u = {u:g} gives the draw p = {p:.2f}.")


def _two_stretches(p: Array, draws: Array) -> list[Panel]:
    zones = [vspan(*zone, "warmup") for zone in (STEEP, HIGH)]
    names = Layer("text", "ink", [np.mean(STEEP), np.mean(HIGH)], 1.1, text=["steep", "high"], size=15)
    waiting = Layer("points", "proposal", _LEFT, EVEN, size=3.5, label="u")
    edges = np.linspace(0, 1, 21)
    heights = [np.histogram(p[:n], edges)[0] / (0.05 * len(p)) for n in range(1, len(p) + 1)]
    heights += [np.histogram(draws[:n], edges, density=True)[0] for n in _SHOWN]
    pile = frames("bars", "draws", edges[:-1] + 0.025, heights, 1 + np.arange(len(heights)), width=0.045)
    first = [pile, replace(_DENSITY, tick=len(p) + 1)]
    return [
        _above(*zones, names, _CDF, waiting, _routes(p)),
        _below(*zones, replace(names, y=3.7), *first).titled("Where they land"),
    ]


def _routes(p: Array) -> Layer:
    """From each evenly spread u across to the CDF, and down to its p."""
    x, y = np.column_stack([np.full_like(p, _LEFT), p, p]), np.column_stack([EVEN, EVEN, 0 * EVEN])
    return Layer("paths", "proposal", x, y, tick=1 + np.arange(len(p)).repeat(3), size=1.5, tween=True)


def _strips() -> Panel:
    middles = (np.arange(STRIPS) + 0.5) / STRIPS
    heights = POSTERIOR.pdf(middles)
    strips = Layer("bars", "series2", middles, heights, width=0.92 / STRIPS, alpha=0.4)
    panel = _below(strips, _DENSITY, Layer("points", "ink", middles, heights, size=4, label="a height"))
    # A model's heights come on no particular scale.
    return panel.titled(f"One unknown: {STRIPS} heights give the area").with_y(names=[""])


def _cost() -> Panel:
    """A dot for every height: a row, a square, and as many squares as there are strips."""
    along = np.arange(STRIPS) / STRIPS
    x, y = (each.ravel() for each in np.meshgrid(along, along))
    row, column = np.divmod(np.arange(STRIPS), 5)
    cube = np.add.outer(2.7 + 1.12 * column, x), np.add.outer(1.12 * row, y)
    counts = [f"1 unknown: {STRIPS}", f"2: {STRIPS**2}", f"3: {STRIPS**3:,}"]
    return Panel(
        "The heights that we need, with a dot for each",
        Axis("", -0.3, 8.4, hidden=True),
        Axis("", -0.8, 4.6, hidden=True),
        [
            Layer("points", "series2", np.r_[along, 1.35 + x], np.r_[0 * along, y], size=0.7),
            Layer("points", "series2", *cube, size=0.7),
            Layer("text", "ink", [0.35, 1.85, 5.4], -0.45, text=counts, size=14),
        ],
        "Every further unknown multiplies the number of heights by twenty.",
    )
