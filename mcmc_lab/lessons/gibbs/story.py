"""The story: was it the drug or the care? Only their sum was measured, so the posterior is a ridge."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mcmc_core.base import Array, Target
from mcmc_core.diagnostics import ess_bulk
from mcmc_core.numerics.distributions import Normal
from mcmc_core.samplers import Gibbs, run_chains
from mcmc_lab.lesson_kit import panels
from mcmc_lab.lessons.gibbs.scene import on_updates
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Step, Story

DAYS_SAVED, PRIOR_SD = 3.0, 2.0
SEED, START = 1, (-2.0, -1.0)
CORRELATIONS = (-0.05, -0.3, -0.5, -0.7, -0.8, -0.9, -0.95, -0.98, -0.99)
SWEEPS, SHORT_SWEEPS = 1500, 300
_LIMITS = (-5.5, 6.5)
_DRUG, _CARE = Axis("days saved by the drug", *_LIMITS), Axis("days saved by the care", *_LIMITS)
_RADII = np.sqrt(-2 * np.log([0.8, 0.5, 0.2, 0.05]))  # of the contours that hold 20, 50, 80 and 95%

CODE = """\
import random

def given(other):  # the conditional distribution
    rest = 3 - other  # days left to explain
    centre = 0.8 * rest  # prior pulls it towards 0
    spread = 0.894  # the width of every cut
    return random.gauss(centre, spread)

drug, care, draws = 0, 0, []
for sweep in range(50_000):
    drug = given(care)
    care = given(drug)  # the newest value
    draws.append(drug)
print(sum(draws) / len(draws))  # exact: 1.33
"""


@dataclass(frozen=True)
class Ridge:
    """The posterior of drug and care, each N(0, 2²) beforehand, once their sum is measured as about 3.

    The smaller its error, the nearer the `correlation` is to −1. At −0.8 the error is 1 day.
    """

    correlation: float
    sweeps: int

    @property
    def error(self) -> float:
        return float(PRIOR_SD * np.sqrt(-1 / self.correlation - 1))

    def conditional(self, other: Array) -> Normal:
        return Normal(-self.correlation * (DAYS_SAVED - other), self.error * np.sqrt(-self.correlation))

    @property
    def marginal(self) -> Normal:
        share = PRIOR_SD**2 / (2 * PRIOR_SD**2 + self.error**2)
        return Normal(share * DAYS_SAVED, PRIOR_SD * np.sqrt(1 - share))

    def log_density(self, points: Array) -> Array:
        misfit = (points.sum(axis=1) - DAYS_SAVED) / self.error
        return np.asarray(-(misfit**2) / 2 - (points**2).sum(axis=1) / (2 * PRIOR_SD**2))

    @cached_property
    def points(self) -> Array:
        """The chain after each update, from its start. A sweep is two of them."""
        target = Target(
            self.log_density, start=START, conditional=lambda i, at: self.conditional(at[:, 1 - i])
        )
        run = run_chains(Gibbs(target), draws=self.sweeps, chains=1, start=START, seed=SEED, records=True)
        return np.vstack([START, run.records["visited"][0].reshape(-1, 2)])

    @property
    def drug(self) -> Array:
        """One value a sweep, after the start."""
        return self.points[::2, 0]

    def edge(self, angle: Array | float, radius: float = _RADII[-1]) -> tuple[Array, Array]:
        """Points of a contour. The angle 0 lies straight across the ridge."""
        across = radius * np.sqrt((1 + self.correlation) / 2) * np.cos(angle)
        along = radius * np.sqrt((1 - self.correlation) / 2) * np.sin(angle)
        centre, sd = self.marginal.mean, self.marginal.sd
        return centre + sd * (across + along), centre + sd * (across - along)


def story() -> Story:
    ridge, others = Ridge(-0.8, SWEEPS), [Ridge(correlation, SHORT_SWEEPS) for correlation in CORRELATIONS]
    return [
        _two_unknowns(ridge),
        _slice(ridge),
        _take_turns(ridge),
        _pile_up(ridge),
        _guess(others[-1]),
        _drag_the_correlation(others),
        _whole_picture(ridge),
    ]


def _two_unknowns(ridge: Ridge) -> Beat:
    examples = [
        Layer("points", "ink", [3, 0], [0, 3], size=5),
        Layer("text", "ink", [5.2, -0.9], [1.8, 5.6], text=["drug did it all", "care did it all"]),
        Layer("segments", "ink", [3, 0], [0, 3], x2=[5, -0.8], y2=[1.45, 5.25], size=1),
    ]
    words = (
        "Along the ridge they add up to about 3. Each one's prior is a bell curve around 0, "
        "so the ridge fades at its ends."
    )
    return Beat(
        id="two",
        heading="Was it the drug, or the care?",
        text="Can a walk need no tuning, and reject nothing? Try two unknowns. Suppose our patients went "
        "home 3 days early, give or take 1. They had the drug *and* extra care. How much did each "
        "help?\n\nThe posterior is now a hill, seen from above. Each ring, or **contour**, joins points of "
        "equal height. This hill is a ridge.",
        scene=Scene(0, [_plane(ridge, examples)], [Caption([words])]),
    )


def _slice(ridge: Ridge) -> Beat:
    cares, xs = np.arange(-2, 5.1, 0.5), np.linspace(*_LIMITS, 161)

    def held_at(care: float) -> Scene:
        bell = ridge.conditional(np.array(care))
        cut = Layer("segments", "proposal", -np.inf, care, x2=np.inf, y2=care, size=3, label="the cut")
        curve = [
            Layer("band", "proposal", xs, bell.pdf(xs)),
            Layer("line", "proposal", xs, bell.pdf(xs), size=2.5),
        ]
        description = "The hill's height along the cut: a bell-shaped curve."
        side = Panel(
            "The cut from the side, scaled to area 1",
            _DRUG,
            Axis("", 0, 0.5, hidden=True),
            curve,
            description,
            span=(12, 1),
        )
        words = Caption(
            ["If the care saved {care:2} days, the drug saved about {drug:2}."],
            {"care": care, "drug": bell.mean},
        )
        return Scene(0, [_plane(ridge, [cut]), side], [words])

    scenes = [held_at(care) for care in cares]
    return Beat(
        id="slice",
        heading="Hold one unknown still, and the other is easy",
        text="Pretend that we know what the care did. That cuts the hill along a line, and the cut "
        "is a plain bell "
        "curve, which we can draw from directly. It is the drug's **conditional distribution**.\n\nDrag the "
        "line up and down.",
        scene=scenes[10],
        action=Drag("care", [f"{care:g}".replace("-", "−") for care in cares], scenes, x=-4.5, y=cares),
    )


def _take_turns(ridge: Ridge) -> Beat:
    points = ridge.points[:25]
    ticks, z = np.arange(len(points)), np.linspace(-3.5, 3.5, 41)
    bells = []
    for i in range(2):
        at = ticks[1 + i :: 2]
        bell = ridge.conditional(points[at, 1 - i])
        place, outline = (
            (bell.mean, points[at, 1 - i]),
            (bell.sd * np.r_[z, z[0]], 1.6 * np.r_[np.exp(-(z**2) / 2), 0]),
        )
        order = slice(None, None, -1 if i else 1)
        bells.append(
            Layer(
                "stamp", "proposal", *place[order], shape=outline[order], tick=at, show=1, label="conditional"
            )
        )
    words = Caption(
        [
            "The chain starts anywhere.",
            "Hold the care at {care:2}. Draw the drug from its conditional: {drug:2}.",
            "Hold the drug at {drug:2}. Draw the care from its conditional: {care:2}.",
        ],
        {"drug": points[:, 0], "care": points[:, 1]},
        case=np.where(ticks == 0, 0, 2 - ticks % 2),
    )
    return Beat(
        id="turns",
        heading="So take turns",
        text="Hold the care, and draw a new value for the drug. Then hold that, and draw a new value for the "
        "care. This is **Gibbs sampling**, and one turn for each is a **sweep**. It is what we wanted: no "
        "step size, and no rejections.\n\nPress Step a few times.",
        scene=Scene(len(points) - 1, [_plane(ridge, [*bells, *_staircase(points, 24)])], [words]),
        action=Step(1),
    )


def _pile_up(ridge: Ridge) -> Beat:
    return Beat(
        id="pile",
        heading="The draws fill the ridge",
        text="Each sweep leaves one draw. To ask about the drug alone, just ignore the care. These "
        f"{SWEEPS:,} draws say that the drug saved {ridge.drug[1:].mean():.2f} days on average, where "
        "the exact "
        f"answer is {ridge.marginal.mean:.2f}. The pile is wide, because the care could explain it all.",
        scene=Scene(2 * SWEEPS, [_walked(ridge), _pile(ridge)], [_running_mean(ridge)]),
        action=Play(),
    )


def _guess(narrow: Ridge) -> Beat:
    worth = f"these {narrow.sweeps} draws are worth only {ess_bulk(narrow.drug[1:]):.0f} independent ones"
    words = Caption(
        [
            f"The two now add up to 3 days, give or take {narrow.error:.1f} instead of 1.",
            f"In the end, {worth}.",
        ],
        case=[0, 1],
        tick=[0, 1],
    )
    return Beat(
        id="gibbs",
        heading="Now measure the 3 days more sharply",
        text="The ridge gets thinner: knowing one unknown almost fixes the other. Their **correlation** is "
        f"−{-narrow.correlation:g}, where 0 is none and −1 is a perfect trade-off.",
        scene=Scene(2 * narrow.sweeps, [_walked(narrow), _trace(narrow)], [words]),
        action=Predict(
            "Every move is still accepted. Are the draws independent?",
            [
                Guess(
                    "Yes: no rejections, no waste",
                    f"A move along an axis soon leaves the ridge, so each is short: {worth}.",
                ),
                Guess(
                    "No: each is close to the last",
                    f"Moves along the axes must be short, so the chain crawls: {worth}.",
                    right=True,
                ),
                Guess(
                    "No: they swing from end to end",
                    f"One move changes only one unknown, so the chain crawls: {worth}.",
                ),
            ],
            speed=100,
        ),
    )


def _drag_the_correlation(ridges: list[Ridge]) -> Beat:
    # The knob runs in a corner, and only one contour is drawn, so that the smallest steps can be seen.
    x, y = np.linspace(2.6, 5.2, len(ridges)), 4.9
    track = Layer("segments", "warmup", x[0], y, x2=x[-1], y2=y, size=3, alpha=0.4)

    def scene(ridge: Ridge) -> Scene:
        words = f"These {ridge.sweeps} draws are worth {ess_bulk(ridge.drug[1:]):.0f} independent ones."
        steps = replace(_staircase(ridge.points, 40)[0], alpha=1, label="the last 20 sweeps")
        plane = _plane(ridge, [track, steps], radii=_RADII[-1:])
        return Scene(2 * ridge.sweeps, [plane, _trace(ridge)], [Caption([words])])

    scenes = [scene(ridge) for ridge in ridges]
    return Beat(
        id="correlation",
        heading="The thinner the ridge, the slower the crawl",
        text="Drag the knob to squeeze the hill. On a round hill, one sweep can reach anywhere. On "
        "a thin ridge, "
        "the staircase has tiny steps and the trace drifts.\n\nThe cure is to move both unknowns at once, "
        "along the ridge.",
        scene=scenes[3],
        action=Drag("correlation", [f"−{-ridge.correlation:g}" for ridge in ridges], scenes, x=x, y=y),
    )


def _whole_picture(ridge: Ridge) -> Beat:
    memory = panels.autocorrelation_panel(ridge.drug, first=1, lags=15, frames=20)
    memory = replace(on_updates(memory, 2), x=replace(memory.x, label="sweeps apart"))
    pictures = [replace(panel, span=None) for panel in (_walked(ridge), _trace(ridge), _pile(ridge), memory)]
    return Beat(
        id="whole",
        heading="One unknown at a time",
        text="- Draw each unknown in turn from its conditional.\n- Nothing is tuned, and nothing is "
        "rejected.\n"
        "- Correlation makes it crawl.\n\nBut real conditionals are seldom plain curves. What then?",
        scene=Scene(2 * SWEEPS, pictures, [_running_mean(ridge)]),
        action=Play(),
        code=CODE,
    )


def _plane(ridge: Ridge, over: list[Layer], under: tuple[Layer, ...] = (), radii: Array = _RADII) -> Panel:
    turn = np.r_[np.linspace(0, 2 * np.pi, 65), np.nan]
    x, y = np.hstack([ridge.edge(turn, radius) for radius in radii])
    layers = [*under, Layer("line", "target", x, y, size=1.6, label="posterior"), *over]
    description = "The posterior's contours: a ridge, along which more for the drug means less for the care."
    return Panel("The hill, seen from above", _DRUG, _CARE, layers, description, span=(12, 2))


def _staircase(points: Array, length: int) -> list[Layer]:
    (x, y), ticks = points.T, np.arange(len(points))
    return [
        Layer("line", "ink", x, y, tick=ticks, show=length + 1, size=1.5, alpha=0.75, tween=True),
        Layer("points", "ink", x, y, tick=ticks, show=1, size=5.5, tween=True, label="chain"),
    ]


def _walked(ridge: Ridge) -> Panel:
    ticks = np.arange(2, len(ridge.points), 2)
    draws = Layer("points", "draws", *ridge.points[ticks].T, tick=ticks, size=1.6, alpha=0.5, label="draws")
    return _plane(ridge, _staircase(ridge.points, 16), (draws,))


def _pile(ridge: Ridge) -> Panel:
    pile = on_updates(panels.histogram_panel(ridge.drug, "the drug", ridge.marginal, _LIMITS, first=1), 2)
    return replace(pile, title="The drug alone", x=_DRUG, y=replace(pile.y, hidden=True), span=(12, 1))


def _trace(ridge: Ridge) -> Panel:
    trace = on_updates(panels.trace_panel(ridge.drug, "the drug", _LIMITS, clock="sweep"), 2)
    return replace(trace, x=replace(trace.x, grow=False), y=replace(trace.y, label="days"), span=(12, 1))


def _running_mean(ridge: Ridge) -> Caption:
    told = panels.running_estimate(ridge.drug, "days saved", ridge.marginal, first=1)
    return replace(told, tick=2 * np.arange(len(ridge.drug)))
