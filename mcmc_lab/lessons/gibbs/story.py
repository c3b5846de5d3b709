"""The story: was it the drug or the care? Only their sum was measured, so the posterior is a ridge."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from mcmc_core.base import Array, Target, Truth
from mcmc_core.teaching.distributions import Normal
from mcmc_lab.lesson_kit.layers import ellipses, track
from mcmc_lab.lesson_kit.views import Draws
from mcmc_lab.lessons import settings_of
from mcmc_lab.lessons.gibbs.scene import normal_slices, staircase
from mcmc_lab.lessons.gibbs.sweeps import Sweeps, take_sweeps
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene, laid_out
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Step, Story

DAYS_SAVED, PRIOR_SD = 3.0, 2.0
CORRELATIONS = (-0.05, -0.3, -0.5, -0.7, -0.8, -0.9, -0.95, -0.98, -0.99)
SWEEPS, SHORT_SWEEPS = 1500, 300
_LIMITS = (-5.5, 6.5)
_DRUG, _CARE = Axis("days saved by the drug", *_LIMITS), Axis("days saved by the care", *_LIMITS)
_KNOB_X, _KNOB_Y = np.linspace(2.6, 5.2, len(CORRELATIONS)), 4.9  # in a corner, clear of the ridge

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

    def sweeps(self, count: int) -> Sweeps:
        target = Target(
            self.log_density,
            names=["the drug", "the care"],
            conditional=lambda i, at: self.conditional(at[:, 1 - i]),
            truth=Truth([self.marginal] * 2, self.draw),
        )
        settings = settings_of("gibbs", rho=self.correlation, start="-2, -1", steps=count, burn_in=0)
        return take_sweeps(settings, target)

    def draw(self, rng: np.random.Generator, n: int) -> Array:
        care = self.marginal.ppf(rng.random(n))
        return np.column_stack([self.conditional(care).ppf(rng.random(n)), care])

    def plane(self, *layers: Layer, masses: Sequence[float] = (0.2, 0.5, 0.8, 0.95)) -> Panel:
        mean, sd = float(self.marginal.mean), float(self.marginal.sd)
        hill = ellipses("target", self.correlation, masses, mean, sd, size=1.6, label="posterior")
        description = (
            "The posterior's contours: a ridge, along which more for the drug means less for the care."
        )
        return Panel("The hill, seen from above", _DRUG, _CARE, [hill, *layers], description, span=(12, 2))


def story() -> Story:
    ridge = Ridge(-0.8)
    examples = ridge.plane(
        Layer("points", "ink", [3, 0], [0, 3], size=5),
        Layer("text", "ink", [5.2, -0.9], [1.8, 5.6], text=["drug did it all", "care did it all"]),
        Layer("segments", "ink", [3, 0], [0, 3], x2=[5, -0.8], y2=[1.45, 5.25], size=1),
    )
    fades = "Each one's prior is a bell curve around 0, so the ridge fades at its ends."
    yield Beat(
        id="two",
        heading="Was it the drug, or the care?",
        text="Can a walk need no tuning, and reject nothing? Try two unknowns. Suppose our patients went "
        "home 3 days early, give or take 1. They had the drug *and* extra care. How much did each "
        "help?\n\nThe posterior is now a hill, seen from above. Each ring, or **contour**, joins points of "
        "equal height. This hill is a ridge.",
        scene=Scene.at_rest([examples], f"Along the ridge they add up to about 3. {fades}"),
    )

    cares = np.arange(-2, 5.1, 0.5)
    yield Beat(
        id="slice",
        heading="Hold one unknown still, and the other is easy",
        text="Pretend that we know what the care did. That cuts the hill along a line, and the cut "
        "is a plain bell "
        "curve, which we can draw from directly. It is the drug's **conditional distribution**.\n\nDrag the "
        "line up and down.",
        action=Drag("care", cares, partial(_cut, ridge), start=3, x=-4.5, y=cares),
    )

    sweeps = ridge.sweeps(SWEEPS)
    yield Beat(
        id="turns",
        heading="So take turns",
        text="Hold the care, and draw a new value for the drug. Then hold that, and draw a new value for the "
        "care. This is **Gibbs sampling**, and one turn for each is a **sweep**. It is what we wanted: no "
        "step size, and no rejections.\n\nPress Step a few times.",
        scene=_turns(ridge, sweeps.until(12)),
        action=Step(1),
    )

    drug, walked = _drug(sweeps), _walked(ridge, sweeps)
    pile = drug.histogram().titled("The drug alone").with_x(label=_DRUG.label).with_y(hidden=True)
    mean = replace(drug, name="days saved").in_words()
    yield Beat(
        id="pile",
        heading="The draws fill the ridge",
        text="Each sweep leaves one draw. To ask about the drug alone, just ignore the care. These "
        f"{SWEEPS:,} draws say that the drug saved {drug.kept.mean():.2f} days on average, where "
        "the exact "
        f"answer is {ridge.marginal.mean:.2f}. The pile is wide, because the care could explain it all.",
        scene=Scene(2 * SWEEPS, laid_out([walked, pile], (12, 2), (12, 1)), [mean]),
        action=Play(),
    )

    tried = {correlation: Ridge(correlation).sweeps(SHORT_SWEEPS) for correlation in CORRELATIONS}
    narrow, crawl = Ridge(CORRELATIONS[-1]), tried[CORRELATIONS[-1]]
    worth = f"these {SHORT_SWEEPS} draws are worth only {_drug(crawl).ess_text} independent ones"
    sharper = f"The two now add up to 3 days, give or take {narrow.error:.1f} instead of 1."
    words = Caption.from_ticks({0: sharper, 1: f"In the end, {worth}."})
    yield Beat(
        id="gibbs",
        heading="Now measure the 3 days more sharply",
        text="The ridge gets thinner: knowing one unknown almost fixes the other. Their **correlation** is "
        f"−{-narrow.correlation:g}, where 0 is none and −1 is a perfect trade-off.",
        scene=Scene(2 * SHORT_SWEEPS, [_walked(narrow, crawl), _trace(crawl)], [words]),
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

    yield Beat(
        id="correlation",
        heading="The thinner the ridge, the slower the crawl",
        text="Drag the knob to squeeze the hill. On a round hill, one sweep can reach anywhere. On "
        "a thin ridge, "
        "the staircase has tiny steps and the trace drifts.\n\nThe cure is to move both unknowns at once, "
        "along the ridge.",
        action=Drag(
            "correlation", tried, lambda c: _crawl(Ridge(c), tried[c]), start=-0.7, x=_KNOB_X, y=_KNOB_Y
        ),
    )

    pictures = [walked, _trace(sweeps), pile, drug.autocorrelation(lags=15, updates=20)]
    yield Beat(
        id="whole",
        heading="One unknown at a time",
        text="- Draw each unknown in turn from its conditional.\n- Nothing is tuned, and nothing is "
        "rejected.\n"
        "- Correlation makes it crawl.\n\nBut real conditionals are seldom plain curves. What then?",
        scene=Scene(2 * SWEEPS, [replace(panel, span=None) for panel in pictures], [mean]),
        action=Play(),
        code=CODE,
    )


def _drug(sweeps: Sweeps) -> Draws:
    return replace(sweeps.draws(), limits=_LIMITS)


def _trace(sweeps: Sweeps) -> Panel:
    return replace(_drug(sweeps).trace().with_y(label="days"), span=(12, 1))


def _walked(ridge: Ridge, sweeps: Sweeps) -> Panel:
    _, draws = sweeps.footprints(sweeps.draws().ticks, size=1.6, alpha=0.5)
    return ridge.plane(*staircase(sweeps, 16)).with_layers(under=[replace(draws, label="draws")])


def _cut(ridge: Ridge, care: float) -> Scene:
    bell, xs = ridge.conditional(np.array(care)), np.linspace(*_LIMITS, 161)
    cut = Layer("segments", "proposal", -np.inf, care, x2=np.inf, y2=care, size=3, label="the cut")
    side = Panel(
        "The cut from the side, scaled to area 1",
        _DRUG,
        Axis("", 0, 0.5, hidden=True),
        [Layer("band", "proposal", xs, bell.pdf(xs)), Layer("line", "proposal", xs, bell.pdf(xs), size=2.5)],
        "The hill's height along the cut: a bell-shaped curve.",
        span=(12, 1),
    )
    words = "If the care saved {care:2} days, the drug saved about {drug:2}."
    return Scene(0, [ridge.plane(cut), side], [Caption([words], {"care": care, "drug": bell.mean})])


def _turns(ridge: Ridge, sweeps: Sweeps) -> Scene:
    bells, moves = [normal_slices(sweeps, i, 1.6) for i in range(2)], len(sweeps.updated)
    words = Caption.of_steps(
        "The chain starts anywhere.",
        [
            "Hold the care at {care:2}. Draw the drug from its conditional: {drug:2}.",
            "Hold the drug at {drug:2}. Draw the care from its conditional: {care:2}.",
        ],
        {"drug": sweeps.points[1:, 0], "care": sweeps.points[1:, 1]},
        case=sweeps.updated,
    )
    return Scene(moves, [ridge.plane(*bells, *staircase(sweeps, moves))], [words])


def _crawl(ridge: Ridge, sweeps: Sweeps) -> Scene:
    """Only one contour is drawn, so that the smallest steps can be seen."""
    steps = replace(staircase(sweeps, 40)[0], alpha=1, label="the last 20 sweeps")
    plane = ridge.plane(track(_KNOB_X, _KNOB_Y), steps, masses=[0.95])
    words = f"These {SHORT_SWEEPS} draws are worth {_drug(sweeps).ess_text} independent ones."
    return Scene.at_rest([plane, _trace(sweeps)], words)
