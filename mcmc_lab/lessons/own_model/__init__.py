"""The story that leads to the page for typed models: eight schools, partial pooling and the funnel."""

from dataclasses import replace

import numpy as np

from mcmc_lab.lessons.own_model import schools
from mcmc_lab.lessons.own_model.schools import CHAINS, DRAWS, EFFECTS, ERRORS, SCHOOLS, SchoolDraws
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene, hline
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Story

SPREADS = (0, 1, 2, 3, 5, 7, 10, 14, 20, 30, 50)
NECK = 0.5  # a spread below this is in the funnel's neck
_PLACES = np.arange(len(SCHOOLS))
_TICKS = np.repeat(np.arange(1, DRAWS + 1), CHAINS)
_SPREAD = Axis("spread between schools (log scale)", 0.02, 40, log=True)


def story() -> Story:
    words = f"School A measured {EFFECTS[0]:g} points, give or take {ERRORS[0]:g}."
    yield Beat(
        id="data",
        heading="Eight schools tried the same coaching",
        text="Each measured how many points it added to a test score, and each measurement is rough. Is "
        "school A really the best, or just lucky?\n\nA **hierarchical model** gives each school its own "
        "true effect, and says that those eight effects are drawn from one bell curve.",
        scene=Scene.at_rest([_schools()], words),
    )

    yield Beat(
        id="pooling",
        heading="Each school borrows from the others",
        text="The width of that bell curve is the *spread* between schools. Drag it. At 0 all schools "
        "share one answer. When it is large, each stays near its own measurement. In between, all are "
        "pulled towards their mean, and rough measurements give way most: **partial pooling**.",
        action=Drag("spread", SPREADS, _pooled, start=7),
    )

    neck, funnel = float(schools.exact_log_tau().cdf(np.log([NECK]))[0]), _funnel()
    words = f"The neck, where the spread is under {NECK:g}, holds {neck:.0%} of the posterior."
    yield Beat(
        id="funnel",
        heading="The spread is unknown too, and that makes a funnel",
        text="A large spread lets school A lie far from the schools' mean. A small one pins it "
        "there, and the other "
        "seven too. So the posterior is wide at the top and has a narrow neck: a **funnel**.",
        scene=Scene.at_rest([funnel], words),
    )

    centred, rewritten = schools.run("centred"), schools.run("non-centred")
    funnels = [_sampled(funnel, centred).titled("Centred"), _sampled(funnel, rewritten).titled("Non-centred")]
    found = f"{in_the_neck(centred):.0%} of the draws are in the neck, not {neck:.0%}"
    yield Beat(
        id="centred",
        heading="Sample it just as it is written",
        text="Each school's effect is an unknown of its own. This is the **centred** form. We run "
        "Hamiltonian Monte "
        "Carlo, with steps that suit the funnel's wide part.",
        scene=Scene(DRAWS, funnels[:1], [_count(centred)]),
        action=Predict(
            "What happens at the neck?",
            [
                Guess(
                    "The gradient guides it through", f"Its steps are too long there, and diverge: {found}."
                ),
                Guess(
                    "Paths diverge, and it stays out",
                    f"The crosses mark where divergent paths began: {found}.",
                    right=True,
                ),
            ],
            speed=30,
        ),
    )

    yield Beat(
        id="non-centred",
        heading="Rewrite the model to remove the neck",
        text="Write each effect as *mean + spread × z*, and sample z: how many spreads a school lies from "
        "the mean. Its range hardly depends on the spread, so the sampler meets no neck. This is the "
        "**non-centred** form.\n\nTurned back into effects, its draws reach deep into the funnel, with "
        f"{rewritten.diverged.sum() or 'no'} divergences.",
        scene=Scene(DRAWS, funnels[1:], [_count(rewritten)]),
        action=Play(speed=30),
    )

    pile = _pile(centred)
    bars, exact = pile.layers
    reason = f"The spread is under {NECK:g} in {in_the_neck(centred):.0%} of the draws, and not {neck:.0%}."
    yield Beat(
        id="whole",
        heading="Divergences warn of a wrong answer",
        text="- Groups with little data borrow from the others.\n- That makes a funnel, whose neck is "
        "easy to miss.\n- Under Explore you type a model, and its form is chosen for you.",
        scene=Scene(1, [replace(pile, layers=[bars, replace(exact, tick=1)])], []),
        action=Predict(
            "Your turn. These draws come from the centred run. What have its divergences done to them?",
            [
                Guess("Nothing: those paths were rejected", f"And so the neck went unvisited. {reason}"),
                Guess("Small spreads are too rare", reason, right=True),
                Guess("Large spreads are too rare", f"The wide part is easy. {reason}"),
            ],
        ),
    )


def in_the_neck(draws: SchoolDraws) -> float:
    return float(np.mean(draws.log_tau < np.log(NECK)))


def _schools(*more: Layer) -> Panel:
    at = _PLACES - 0.12
    return Panel(
        "The effect of coaching, with bars for “give or take”",
        Axis("school", -0.6, len(SCHOOLS) - 0.4, names=SCHOOLS),
        Axis("points gained", -22, 46),
        [
            hline(0, "warmup"),
            Layer("segments", "ink", at, EFFECTS - ERRORS, x2=at, y2=EFFECTS + ERRORS, size=1.5, alpha=0.6),
            Layer("points", "ink", at, EFFECTS, size=5, symbol="square", label="measured"),
            *more,
        ],
        "Eight measurements, each with a long bar for its error.",
    )


def _pooled(tau: float) -> Scene:
    (mean, sd), at = schools.given_tau(tau), _PLACES + 0.12
    bars = Layer("segments", "draws", at, mean - sd, x2=at, y2=mean + sd, size=3)
    words = f"With a spread of {tau}, school A's {EFFECTS[0]:g} points become {mean[0]:.0f}."
    return Scene.at_rest(
        [_schools(bars, Layer("points", "draws", at, mean, size=6, label="posterior"))], words
    )


def _funnel() -> Panel:
    tau = np.geomspace(_SPREAD.low, _SPREAD.high, 50)
    mean, sd = np.array([schools.given_tau(each, from_the_mean=True) for each in tau])[..., 0].T
    sides = np.r_[mean - 2 * sd, np.nan, mean + 2 * sd], np.r_[tau, np.nan, tau]
    outline = Layer("line", "target", *sides, size=2.5, label="95% of it, at each spread")
    return Panel(
        "The posterior's shape",
        Axis("school A's effect minus the schools' mean", -25, 40),
        _SPREAD,
        [outline, hline(NECK, "warmup", label="the neck begins")],
        "A funnel: school A may lie far from the mean when the spread is large, but not when it is small.",
    )


def _sampled(funnel: Panel, draws: SchoolDraws) -> Panel:
    (outline, neck), spread = funnel.layers, np.exp(draws.log_tau)
    dots = Layer(
        "points", "draws", draws.first_school, spread, tick=_TICKS, size=1.8, alpha=0.5, label="draws"
    )
    crosses = replace(dots, role="rejected", size=4, alpha=1, symbol="cross", label="divergence")
    layers = [replace(outline, label=""), replace(neck, label="neck"), dots, crosses.where(draws.diverged)]
    return replace(funnel, layers=layers)


def _pile(draws: SchoolDraws) -> Panel:
    """On the scale of the logarithm, whose axis is labelled in spreads."""
    places = np.linspace(0, 3.5, 141)
    log_tau = np.log(10) * (places - 2)
    layers = [
        Layer("histogram", "draws", draws.log_tau / np.log(10) + 2, edges=places[::5]),
        Layer("line", "target", places, np.log(10) * schools.exact_log_tau().pdf(log_tau), label="exact"),
    ]
    x = Axis(_SPREAD.label, 0, 3.5, names=["0.01", "0.1", "1", "10"])
    return Panel(
        "The draws of the spread",
        x,
        Axis("", 0, 1.7, hidden=True),
        layers,
        "The draws of the spread, under its exact posterior.",
    )


def _count(draws: SchoolDraws) -> Caption:
    diverged = np.r_[0, draws.diverged.reshape(DRAWS, CHAINS).sum(axis=1).cumsum()]
    return Caption(
        ["Draws: {n}. Divergences: {diverged}."], {"n": CHAINS * np.arange(DRAWS + 1), "diverged": diverged}
    )
