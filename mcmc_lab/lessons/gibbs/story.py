"""The story: was it the drug or the care? Only their sum was measured, so the posterior is a ridge."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from mcmc_core.teaching.targets.patients import DAYS_SAVED, PRIOR_SD, DrugAndCare
from mcmc_lab.lesson_kit.layers import ellipses, track
from mcmc_lab.lesson_kit.views import Draws
from mcmc_lab.lessons import settings_of
from mcmc_lab.lessons.gibbs.scene import normal_slices, staircase
from mcmc_lab.lessons.gibbs.sweeps import Sweeps, take_sweeps
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene, laid_out
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Step, Story

CORRELATIONS = (-0.05, -0.3, -0.5, -0.7, -0.8, -0.9, -0.95, -0.98, -0.99)
SWEEPS, SHORT_SWEEPS = 1500, 300
_LIMITS = (-5.5, 6.5)
_DRUG, _CARE = Axis("days saved by the drug", *_LIMITS), Axis("days saved by the care", *_LIMITS)
_KNOB_X, _KNOB_Y = np.linspace(2.6, 5.2, len(CORRELATIONS)), 4.9  # in a corner, clear of the ridge

CODE = """\
import random

PRIOR, ERROR = 2, 1  # each "give or take", in days

def given(other):  # the conditional distribution
    # How far the measurement outweighs the prior:
    trust = PRIOR**2 / (PRIOR**2 + ERROR**2)
    centre = trust * (3 - other)  # of the days left
    return random.gauss(centre, ERROR * trust**0.5)

drug, care, draws = 0, 0, []
for sweep in range(50_000):
    drug = given(care)
    care = given(drug)  # the newest value
    draws.append(drug)
print(sum(draws) / len(draws))  # exact: 1.33
"""


def sweeps_on(ridge: DrugAndCare, count: int) -> Sweeps:
    return take_sweeps(settings_of("gibbs", target="drug-and-care", steps=count, burn_in=0), ridge.target())


def story() -> Story:
    ridge, ends = DrugAndCare(), np.array(_LIMITS)
    fits = DAYS_SAVED - ends
    band = Layer(
        "band", "series2", ends, fits + ridge.error, y2=fits - ridge.error, label="adds up to about 3"
    )
    examples = [
        band,
        Layer("points", "ink", [3, 0], [0, 3], size=5),
        Layer("text", "ink", [4.8, 1.8], [1.1, 4.1], text=["the drug did it all", "the care did it all"]),
    ]
    title, description = "Every explanation is a point", "A slanting band of pairs that add up to about 3."
    yield Beat(
        id="two",
        heading="Was it the drug, or the care?",
        text="Our patients went home 3 days early, give or take 1. But they had the drug *and* extra care. "
        "How many days did each save?\n\nThat makes two unknowns, and each point in the picture is one "
        "answer. Any point in the band fits what we measured.",
        scene=Scene.at_rest([Panel(title, _DRUG, _CARE, examples, description, span=(12, 2))]),
    )

    prior = ellipses("warmup", 0, [0.8], 0, PRIOR_SD, dash=True, size=2, label="prior")
    yield Beat(
        id="hill",
        heading="The posterior is a ridge",
        text="Huge effects are unlikely. So our prior gives each 0 days, give or take 2: mostly inside the "
        "dashed ring. That trims the band's ends.\n\nWhat is left is a hill, seen from above. Each pink "
        "ring, or **contour**, joins points of equal height, as on a map.",
        scene=Scene.at_rest([_plane(ridge, prior).with_layers(under=[replace(band, alpha=0.12)])]),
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

    sweeps = sweeps_on(ridge, SWEEPS)
    yield Beat(
        id="turns",
        heading="So take turns",
        text="Hold the care, and draw a new value for the drug. Then hold that, and draw a new value for the "
        "care. This is **Gibbs sampling**, and one turn for each is a **sweep**. It needs no "
        "step size, and rejects nothing.\n\nPress Step a few times.",
        scene=_turns(ridge, sweeps.until(12)),
        action=Step(1),
    )

    drug, walked = _drug(sweeps), _walked(ridge, sweeps)
    pile = drug.histogram().titled("The drug alone").with_x(label=_DRUG.label).with_y(hidden=True)
    mean = replace(drug, name="days saved").in_words()
    yield Beat(
        id="pile",
        heading="The draws fill the ridge",
        text="To ask about the drug alone, just ignore the care.",
        code=CODE,
        scene=Scene(2 * SWEEPS, laid_out([walked, pile], (12, 2), (12, 1)), [mean]),
        action=Play(),
    )

    tried = {correlation: sweeps_on(DrugAndCare(correlation), SHORT_SWEEPS) for correlation in CORRELATIONS}
    narrow, crawl = DrugAndCare(CORRELATIONS[-1]), tried[CORRELATIONS[-1]]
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
            "correlation", tried, lambda c: _crawl(DrugAndCare(c), tried[c]), start=-0.7, x=_KNOB_X, y=_KNOB_Y
        ),
    )

    cut, centre = _cut(ridge, 1), float(ridge.conditional(np.array(1.0)).mean)
    plane, side = cut.panels
    hidden = replace(side, layers=[replace(layer, tick=1) for layer in side.layers])
    reason = (
        f"That leaves 2 days to explain, and the prior pulls the drug a little towards 0: to {centre:.1f}."
    )
    yield Beat(
        id="whole",
        heading="One unknown at a time",
        text="- Draw each unknown in turn from its conditional.\n- Nothing is tuned, and nothing is "
        "rejected.\n- Correlation makes it crawl.",
        scene=Scene(1, [plane, hidden], []),
        action=Predict(
            "Your turn. The care was just drawn as 1 day. Where is the drug's next draw centred?",
            [
                Guess("A little under 2 days", reason, right=True),
                Guess(
                    "Wherever the drug was last", f"Its old value plays no part. Only the care does. {reason}"
                ),
                Guess("At 3 days", f"The care already accounts for 1. {reason}"),
            ],
        ),
    )


def _plane(ridge: DrugAndCare, *layers: Layer, masses: Sequence[float] = (0.2, 0.5, 0.8, 0.95)) -> Panel:
    mean, sd = float(ridge.marginal.mean), float(ridge.marginal.sd)
    hill = ellipses("target", ridge.correlation, masses, mean, sd, size=1.6, label="posterior")
    description = "The posterior's contours: a ridge, along which more for the drug means less for the care."
    return Panel("The hill, seen from above", _DRUG, _CARE, [hill, *layers], description, span=(12, 2))


def _drug(sweeps: Sweeps) -> Draws:
    return replace(sweeps.draws(), limits=_LIMITS)


def _trace(sweeps: Sweeps) -> Panel:
    return replace(_drug(sweeps).trace().with_y(label="days"), span=(12, 1))


def _walked(ridge: DrugAndCare, sweeps: Sweeps) -> Panel:
    _, draws = sweeps.footprints(sweeps.draws().ticks, size=1.6, alpha=0.5)
    return _plane(ridge, *staircase(sweeps, 16)).with_layers(under=[replace(draws, label="draws")])


def _cut(ridge: DrugAndCare, care: float) -> Scene:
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
    return Scene(0, [_plane(ridge, cut), side], [Caption([words], {"care": care, "drug": bell.mean})])


def _turns(ridge: DrugAndCare, sweeps: Sweeps) -> Scene:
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
    return Scene(moves, [_plane(ridge, *bells, *staircase(sweeps, moves))], [words])


def _crawl(ridge: DrugAndCare, sweeps: Sweeps) -> Scene:
    """Only one contour is drawn, so that the smallest steps can be seen."""
    steps = replace(staircase(sweeps, 40)[0], alpha=1, label="the last 20 sweeps")
    plane = _plane(ridge, track(_KNOB_X, _KNOB_Y), steps, masses=[0.95])
    words = f"These {SHORT_SWEEPS} draws are worth {_drug(sweeps).ess_text} independent ones."
    return Scene.at_rest([plane, _trace(sweeps)], words)
