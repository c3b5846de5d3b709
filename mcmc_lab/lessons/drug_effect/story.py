"""The story: from ten patients at one dose to a whole curve, and the dose that works for half of them."""

from dataclasses import replace

import numpy as np

from mcmc_core.base import Array
from mcmc_core.diagnostics.intervals import quantiles
from mcmc_lab.lesson_kit import number
from mcmc_lab.lesson_kit.layers import CIRCLE, chain_layer, counted_bars
from mcmc_lab.lesson_kit.patients import GRID, P_AXIS, POSTERIOR
from mcmc_lab.lesson_kit.views import Draws
from mcmc_lab.lessons import settings_of
from mcmc_lab.lessons.drug_effect.scene import curves_layer
from mcmc_lab.lessons.drug_effect.trial import patients_trial
from mcmc_lab.lessons.drug_effect.walk import take_walk
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene, hline, vline, vspan
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Story

TRIAL = patients_trial()
FIRST_DOSE = 4  # in mg: the dose of the ten patients whom every story has followed
BURN_IN, STEPS, EARLY_STEPS, CURVES_SHOWN = 50, 4050, 120, 50
_DOSE, _CHANCE = Axis("dose (mg)", 0, 6), Axis("chance of recovery", -0.05, 1.05)
_INTERCEPT, _SLOPE = Axis("intercept", -8, 1), Axis("slope", -0.2, 2.5)
_DOSES = np.linspace(0, 6, 41)
_HALF = hline(0.5, "ink", label="half recover")
# Intercepts and slopes for the reader to try.
_TRIES = [(a, b) for b in (0.3, 0.7, 1.1, 1.5) for a in (-6.3, -4.8, -3.3, -1.8, -0.3)]

CODE = """\
from math import exp
from random import gauss, random

recovered = {1: 1, 2: 2, 3: 5, 4: 7, 5: 9}  # of 10

def height(a, b):  # the prior is flat here
    likelihood = 1
    for dose, yes in recovered.items():
        p = 1 / (1 + exp(-(a + b * dose)))
        likelihood *= p**yes * (1 - p)**(10 - yes)
    return likelihood

a, b, ed50s = -3, 1, []
for step in range(20_000):
    new = gauss(a, 0.5), gauss(b, 0.2)
    if random() < height(*new) / height(a, b):
        a, b = new
    ed50s.append(-a / b)  # the dose where p is 1/2
print(sorted(ed50s)[10_000])  # the median: 3.1
"""


def story() -> Story:
    yield Beat(
        id="doses",
        heading="Which dose works for half the patients?",
        text=f"Our seven of ten had each taken {FIRST_DOSE} mg of a drug. Suppose that we try four more "
        "doses, on ten patients each.\n\n3 mg looks right, but how sure can we be? Ten patients give only "
        "a rough share. A curve through all five doses lets all fifty patients help.",
        scene=Scene.at_rest(
            [_curve_panel(), _patients()], "Each dot in the upper picture sums up ten patients."
        ),
    )

    x, y = np.transpose(_TRIES)
    yield Beat(
        id="curve",
        heading="Two unknowns make a curve",
        text="Work out a score: **intercept** + **slope** × dose. Then squash it between 0 and 1:\n\n"
        "`chance = 1 / (1 + exp(−score))`\n\nA score of 0 gives 50%, and −3 about 5%. The result is an "
        "S-shaped **dose-response curve**, so each point on the grid is a whole curve. Drag the "
        "point until the curve fits.",
        action=Drag("intercept", _TRIES, _try_curve, start=(-1.8, 0.7), text=_in_words, x=x, y=y, panel=1),
    )

    chosen = {"start": "chosen", "start_at": "0.5, 0.9", "steps": STEPS, "burn_in": BURN_IN}
    walk = take_walk(TRIAL, settings_of("drug_effect", **chosen))
    yield Beat(
        id="burn-in",
        heading="The chain walks from curve to curve",
        text="Metropolis can sample this model too, since it needs only heights: "
        "the likelihood times our prior, which is wide and nearly flat. We start on a bad curve on purpose, "
        "and the chain moves to the posterior's ridge.\n\nThose first steps, in grey, only reflect the "
        "start. We discard them: the **burn-in**.",
        scene=_walk_in(walk.path[: EARLY_STEPS + 1]),
        action=Play(speed=10),
    )

    draws = walk.run.draws[0]
    n, rows = len(draws), np.arange(0, len(draws), len(draws) // CURVES_SHOWN)
    curves = curves_layer(TRIAL, draws[rows], _DOSES)
    growing = _curve_panel(curves_layer(TRIAL, draws[rows], _DOSES, rows + 1))
    dots = Layer(
        "points", "draws", *draws.T, tick=np.arange(n) + 1, size=1.4, alpha=0.3, label="draws"
    ).where(np.arange(n) % 8 == 0)
    oval = draws.mean(axis=0)[:, None] + walk.step @ CIRCLE
    reach, cloud = (
        Layer("line", "proposal", *oval, size=2.5, label="how far a proposal reaches"),
        _plane(replace(dots, size=2, alpha=0.45)),
    )
    words = Caption(["Draws so far: {n}."], {"n": np.arange(n + 1)})
    yield Beat(
        id="pile",
        heading="A pile of draws is a pile of curves",
        text=f"We keep {len(draws):,} draws, and show the curves of {CURVES_SHOWN}. Their spread is our "
        "doubt.\n\nRound proposals would mostly fall off this thin ridge. So ours are stretched along it, "
        "like the gold oval, and the chain does not crawl.",
        scene=Scene(n, [growing, cloud.with_layers(reach)], [words]),
        action=Play(),
    )

    ed50s = Draws.independent(TRIAL.ed50(draws), "ED50", None, (_DOSE.low, _DOSE.high))
    bars = replace(ed50s.bars(60), label="")
    crossings = Layer("points", "proposal", ed50s.kept[0, rows], 0.5, tick=rows + 1, size=4)
    unknown = Layer("text", "ink", 3, 0.7, text="?", tick=0, show=1, size=28)
    gold = "Each gold dot is the dose at which one curve reaches a chance of one half: that draw's ED50."
    words = Caption.from_ticks({0: "The dashed line marks a chance of one half.", 1: gold})
    yield Beat(
        id="drug",
        heading="Back to our question",
        text="The dose at which half the patients recover is called the **ED50**. We want a range for it. "
        "But the chain drew only intercepts and slopes.",
        scene=Scene(n, [_curve_panel(curves, _HALF, crossings), _ed50_panel(bars, unknown)], [words]),
        action=Predict(
            "What is the quickest way to that range?",
            [
                Guess(
                    "Fit a new model, with ED50 as an unknown",
                    "That works, but needs a new run. Each curve already has its ED50: pile those up.",
                ),
                Guess(
                    "Use the ED50 of the best curve",
                    "That is one number, with no doubt attached. Work it out for every draw instead.",
                ),
                Guess(
                    "Work out ED50 for every draw",
                    "Anything worked out from a draw is a draw too. These pile up into ED50's posterior.",
                    right=True,
                ),
            ],
            speed=1000,
        ),
    )

    (low, middle, high), (exact_low, _, exact_high) = quantiles(ed50s.kept[0]), TRIAL.exact_ed50
    exact = Layer("line", "target", *TRIAL.ed50_density(np.linspace(0, 6, 101)), size=2.5, label="exact")
    span = vspan(low, high, "proposal", label="middle 95%")
    ends = Layer("text", "ink", [low - 0.4, high + 0.4], 0.9, text=[f"{low:.2f}", f"{high:.2f}"], size=16)
    yield Beat(
        id="interval",
        heading="The answer is a range",
        text=f"The middle 95% of those draws lie between {low:.2f} and {high:.2f} mg: a **credible "
        f"interval**. Given our model and data, ED50 is in there with probability 0.95, and is about "
        f"{middle:.1f} mg.\n\nA longer chain would not narrow it. Only more patients would.",
        scene=Scene.at_rest(
            [_curve_panel(span, curves, _HALF), _ed50_panel(span, bars, exact, ends)],
            f"Draws: {low:.2f} to {high:.2f}. Exact: {exact_low:.2f} to {exact_high:.2f}, "
            "by adding up strips, which works only with few unknowns.",
        ),
    )

    yield Beat(
        id="code",
        heading="The real problem, in code",
        text="The intercept is `a`, and the slope `b`.",
        scene=Scene(n, [growing, _ed50_panel(bars, exact)], []),
        action=Play(),
        code=CODE,
    )

    (chance,) = TRIAL.probability(draws, np.array([FIRST_DOSE]))
    (low, _, high), (alone_low, alone_high) = quantiles(chance), POSTERIOR.ppf(np.array([0.025, 0.975]))
    reason = (
        f"All fifty patients shape the curve. The interval is {low:.2f} to {high:.2f}, where the ten alone "
        f"gave {alone_low:.2f} to {alone_high:.2f}."
    )
    yield Beat(
        id="whole",
        heading="From a table to an answer",
        text="- Each draw is a whole curve.\n- Put your question to every draw.\n- The middle 95% of the "
        "answers is a credible interval.\n\nNow you can [fit your own table](dose_response).",
        scene=Scene(1, [_curve_panel(curves, vline(FIRST_DOSE, "proposal")), _chance_panel(chance)], []),
        action=Predict(
            f"Your turn. Read every curve at {FIRST_DOSE} mg. How will that pile compare with the dashed "
            "posterior from our first ten patients?",
            [
                Guess("Narrower", f"The other doses help. {reason}", right=True),
                Guess("The same: only they took that dose", reason),
                Guess(
                    "Wider: there are two unknowns now", f"But there are five times the patients. {reason}"
                ),
            ],
        ),
    )


def _curve_panel(*layers: Layer) -> Panel:
    doses, n, recovered = TRIAL.table
    seen = Layer("points", "accepted", doses, recovered / n, size=6.5, label="share who recovered")
    description = "The share who recovered at each dose, and curves that might explain them."
    return Panel("Dose and response", _DOSE, _CHANCE, [*layers, seen], description)


def _plane(*layers: Layer) -> Panel:
    return Panel("Each point is a curve", _INTERCEPT, _SLOPE, layers, "The plane of intercepts and slopes.")


def _ed50_panel(*layers: Layer) -> Panel:
    axes = replace(_DOSE, label="ED50 (mg)"), Axis("", 0, 1.6, hidden=True)
    description = "A histogram of the dose at which half the patients recover."
    return Panel("What we believe about ED50", *axes, layers, description)


def _patients() -> Panel:
    doses, n, recovered = TRIAL.table
    place = np.tile(np.arange(10), len(doses))
    x, y = doses.repeat(10) + 0.24 * (place % 2 - 0.5), place // 2
    well = place < recovered.repeat(10)
    counts = [f"{yes:.0f} of {all_:.0f}" for yes, all_ in zip(recovered, n, strict=True)]
    layers = [
        vspan(FIRST_DOSE - 0.4, FIRST_DOSE + 0.4, "proposal", label="our first ten"),
        Layer("points", "accepted", x[well], y[well], size=7, label="recovered"),
        Layer("points", "warmup", x[~well], y[~well], size=6, symbol="ring", label="did not"),
        Layer("text", "ink", doses, 5, text=counts, size=13),
    ]
    description = "Ten patients at each of five doses. More recover at each higher dose."
    return Panel("Fifty patients", _DOSE, Axis("", -0.7, 5.7, hidden=True), layers, description)


def _in_words(point: tuple[float, float]) -> str:
    return ", slope ".join(map(number, point))


def _try_curve(point: tuple[float, float]) -> Scene:
    tries, chances = np.array(_TRIES), TRIAL.probability(np.array([point]), _DOSES)[:, 0]
    fits = TRIAL.posterior.log_likelihood(tries)
    ratio = np.exp(fits[_TRIES.index(point)] - fits.max())
    share = f"{ratio:.0%}" if ratio >= 0.01 else "under 1%"
    fit = "This is the best fit on offer." if ratio == 1 else f"Its likelihood is {share} of the best."
    start = f"An intercept of {number(point[0])} starts the curve at a chance of {chances[0]:.2g}."
    plane = _plane(Layer("points", "warmup", *tries.T, size=2.5, label="points to try"))
    curve = _curve_panel(Layer("line", "proposal", _DOSES, chances, size=3))
    return Scene.at_rest([curve, plane], f"{start} {fit}")


def _walk_in(path: Array) -> Scene:
    ticks = np.arange(len(path))
    curves, line = curves_layer(TRIAL, path, _DOSES, ticks), Layer("line", "draws", *path.T, tick=ticks)
    kept = np.asarray(curves.tick) > BURN_IN
    top = _curve_panel(
        replace(curves, role="warmup", label="burn-in").where(~kept),
        replace(curves, label="kept").where(kept),
        replace(curves, role="ink", show=1, size=2.5, alpha=1, label="now"),
    )
    moves = _plane(
        TRIAL.contours,
        replace(line, role="warmup", size=2, label="burn-in").where(ticks <= BURN_IN),
        replace(line, size=1.5, label="kept").where(ticks >= BURN_IN),
        Layer("text", "ink", path[0, 0], path[0, 1] - 0.2, text="start", size=13),
        chain_layer(path, ticks),
    )
    words = [f"The first {BURN_IN} steps are set aside.", f"From step {BURN_IN + 1} on, every draw is kept."]
    return Scene(len(path) - 1, [top, moves], [Caption(words, case=ticks > BURN_IN)])


def _chance_panel(chance: Array) -> Panel:
    bars = counted_bars(chance, np.linspace(0, 1, 41), tick=1, label="draws")
    alone = Layer(
        "line", "warmup", GRID, POSTERIOR.pdf(GRID), size=2.5, dash=True, label="our first ten alone"
    )
    heights = Axis("", 0, 1.1 * bars.columns()["y"].max(), hidden=True)
    description = "The height of each draw's curve at this dose."
    return Panel(f"The chance of recovery at {FIRST_DOSE} mg", P_AXIS, heights, [bars, alone], description)
