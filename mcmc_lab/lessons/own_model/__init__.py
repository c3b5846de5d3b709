"""The story that leads to the page for typed models: eight schools, partial pooling and the funnel."""

from dataclasses import replace

import numpy as np

from mcmc_lab.lessons.own_model.schools import (
    CHAINS,
    DRAWS,
    EFFECTS,
    ERRORS,
    SCHOOLS,
    Draws,
    exact_log_tau,
    given_tau,
    run,
)
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene, hline
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Story

SPREADS = (0, 1, 2, 3, 5, 7, 10, 14, 20, 30, 50)
NECK = 0.5  # a spread below this is in the funnel's neck
_PLACES = np.arange(len(SCHOOLS))
_TICKS = np.repeat(np.arange(1, DRAWS + 1), CHAINS)
_SPREAD = Axis("spread between schools", 0.02, 40, log=True)


def story() -> Story:
    centred, rewritten = run("centred"), run("non-centred")
    return [_data(), _pooling(), _funnel(), _guess(centred), _rewritten(rewritten), _both(centred, rewritten)]


def in_the_neck(draws: Draws) -> float:
    return float(np.mean(draws.log_tau < np.log(NECK)))


def _exact_neck() -> float:
    return float(exact_log_tau().cdf(np.log([NECK]))[0])


def _data() -> Beat:
    words = f"School A measured {EFFECTS[0]:g} points, give or take {ERRORS[0]:g}."
    return Beat(
        id="data",
        heading="Eight schools tried the same coaching",
        text="Each measured how many points it added to a test score, and each measurement is rough. Is "
        "school A really the best, or just lucky?\n\nA **hierarchical model** gives each school its own "
        "true effect, and says that those eight effects are drawn from one bell curve.",
        scene=Scene(0, [_schools([])], [Caption([words])]),
    )


def _pooling() -> Beat:
    def scene(tau: float) -> Scene:
        mean, sd = given_tau(tau)
        at = _PLACES + 0.12
        layers = [
            Layer("segments", "draws", at, mean - sd, x2=at, y2=mean + sd, size=3),
            Layer("points", "draws", at, mean, size=6, label="posterior"),
        ]
        words = f"With a spread of {tau}, school A's {EFFECTS[0]:g} points become {mean[0]:.0f}."
        return Scene(0, [_schools(layers)], [Caption([words])])

    scenes = [scene(tau) for tau in SPREADS]
    return Beat(
        id="pooling",
        heading="Each school borrows from the others",
        text="The width of that bell curve is the *spread* between schools. Drag it. At 0 all schools "
        "share one answer. When it is large, each stays near its own measurement. In between, all are "
        "pulled towards their mean, and rough measurements give way most: **partial pooling**.",
        scene=scenes[SPREADS.index(7)],
        action=Drag("spread", [*map(str, SPREADS)], scenes),
    )


def _funnel() -> Beat:
    words = f"The neck, where the spread is under {NECK:g}, holds {_exact_neck():.0%} of the posterior."
    return Beat(
        id="funnel",
        heading="The spread is unknown too, and that makes a funnel",
        text="A large spread lets school A lie far from the schools' mean. A small one pins it "
        "there, and the other "
        "seven too. So the posterior is wide at the top and has a narrow neck: a **funnel**.",
        scene=Scene(0, [_funnel_panel("The posterior's shape", None)], [Caption([words])]),
    )


def _guess(centred: Draws) -> Beat:
    found = f"{in_the_neck(centred):.1%} of the draws are in the neck, not {_exact_neck():.0%}"
    return Beat(
        id="centred",
        heading="Sample it just as it is written",
        text="Each school's effect is an unknown of its own. This is the **centred** form. We run "
        "Hamiltonian Monte "
        "Carlo, with steps that suit the funnel's wide part.",
        scene=Scene(DRAWS, [_funnel_panel("Centred", centred)], [_count(centred)]),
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


def _rewritten(rewritten: Draws) -> Beat:
    return Beat(
        id="non-centred",
        heading="Rewrite the model to remove the neck",
        text="Write each effect as *mean + spread × z*, and sample z: how many spreads a school lies from "
        "the mean. Its range hardly depends on the spread, so the sampler meets no neck. This is the "
        "**non-centred** form.\n\nTurned back into effects, its draws reach deep into the funnel, with "
        f"{rewritten.diverged.sum() or 'no'} divergences.",
        scene=Scene(DRAWS, [_funnel_panel("Non-centred", rewritten)], [_count(rewritten)]),
        action=Play(speed=30),
    )


def _both(centred: Draws, rewritten: Draws) -> Beat:
    runs = {"Centred": centred, "Non-centred": rewritten}
    funnels = [_funnel_panel(name, draws) for name, draws in runs.items()]
    pictures = [
        *(replace(p, x=replace(p.x, label="school A minus the mean")) for p in funnels),
        *map(_pile, runs, runs.values()),
    ]
    shares = [f"{in_the_neck(draws):.1%}" for draws in runs.values()]
    words = f"In the neck: {shares[0]} centred, {shares[1]} non-centred. Exact: {_exact_neck():.1%}."
    return Beat(
        id="whole",
        heading="Divergences warn of a wrong answer",
        text="- Groups with little data borrow from the others.\n- That makes a funnel, and divergences "
        "warn that its neck is missed.\n- The non-centred form can remove it.\n\nUnder Explore you type "
        "the model as you would on a blackboard, and the form is chosen for you.",
        scene=Scene(DRAWS, pictures, [Caption([words])]),
        action=Play(speed=30),
    )


def _schools(more: list[Layer]) -> Panel:
    at = _PLACES - 0.12
    layers = [
        hline(0, "warmup"),
        Layer("segments", "ink", at, EFFECTS - ERRORS, x2=at, y2=EFFECTS + ERRORS, size=1.5, alpha=0.6),
        Layer("points", "ink", at, EFFECTS, size=5, symbol="square", label="measured"),
        *more,
    ]
    x, y = Axis("school", -0.6, len(SCHOOLS) - 0.4, names=SCHOOLS), Axis("points gained", -22, 46)
    return Panel(
        "The effect of coaching, with bars for “give or take”",
        x,
        y,
        layers,
        "Eight measurements, each with a long bar for its error.",
    )


def _funnel_panel(title: str, draws: Draws | None) -> Panel:
    tau = np.geomspace(_SPREAD.low, _SPREAD.high, 50)
    mean, sd = np.transpose([_first_school_given(each) for each in tau])
    sides = np.r_[mean - 2 * sd, np.nan, mean + 2 * sd], np.r_[tau, np.nan, tau]
    layers = [
        Layer("line", "target", *sides, size=2.5, label="95% of it, at each spread"),
        hline(NECK, "warmup", label="the neck begins"),
    ]
    if draws is not None:
        x, y, bad = draws.first_school, np.exp(draws.log_tau), draws.diverged
        layers = [
            replace(layers[0], label=""),
            replace(layers[1], label="neck"),
            Layer("points", "draws", x, y, tick=_TICKS, size=1.8, alpha=0.5, label="draws"),
            Layer(
                "points",
                "rejected",
                x[bad],
                y[bad],
                tick=_TICKS[bad],
                size=4,
                symbol="cross",
                label="divergence",
            ),
        ]
    description = (
        "A funnel: school A may lie far from the mean when the spread is large, but not when it is small."
    )
    return Panel(
        title, Axis("school A's effect minus the schools' mean", -25, 40), _SPREAD, layers, description
    )


def _first_school_given(tau: float) -> tuple[float, float]:
    mean, sd = given_tau(tau, from_the_mean=True)
    return float(mean[0]), float(sd[0])


def _pile(name: str, draws: Draws) -> Panel:
    """On the scale of the logarithm, whose axis is labelled in spreads."""
    places = np.linspace(0, 3.5, 141)
    log_tau = np.log(10) * (places - 2)
    layers = [
        Layer("histogram", "draws", draws.log_tau / np.log(10) + 2, tick=_TICKS, edges=places[::5]),
        Layer("line", "target", places, np.log(10) * exact_log_tau().pdf(log_tau), label="exact"),
    ]
    x = Axis(_SPREAD.label, 0, 3.5, names=["0.01", "0.1", "1", "10"])
    return Panel(
        f"{name}: the spread",
        x,
        Axis("", 0, 1.7, hidden=True),
        layers,
        "The draws of the spread, under its exact posterior.",
    )


def _count(draws: Draws) -> Caption:
    diverged = np.r_[0, draws.diverged.reshape(DRAWS, CHAINS).sum(axis=1).cumsum()]
    return Caption(
        ["Draws: {n}. Divergences: {diverged}."], {"n": CHAINS * np.arange(DRAWS + 1), "diverged": diverged}
    )
