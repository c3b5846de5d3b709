"""The story: from ten patients to a posterior, and from a pile of its draws to any answer."""

from dataclasses import replace
from functools import partial

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.expressions.distributions.counts import binomial
from mcmc_lab.lesson_kit.layers import frames, stems
from mcmc_lab.lesson_kit.patients import (
    DENSITY_AXIS,
    GRID,
    NOT_RECOVERED,
    P_AXIS,
    POSTERIOR,
    RECOVERED,
)
from mcmc_lab.lesson_kit.stacks import block_layer, stack
from mcmc_lab.lessons import settings_of
from mcmc_lab.lessons.why_sample.trial import Trial, draw_trial
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene, vline
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Story

SEED, PATIENTS, IMAGINED = 1, RECOVERED + NOT_RECOVERED, 20
STACKED, FEW, MANY, PILES = 400, 100, 10_000, 40
STOPS = np.arange(1, 20) / 20
_COLUMN = 0.025
_SIZES = np.geomspace(FEW, MANY, 21).round().astype(int)
_CURVE = Layer("line", "target", GRID, POSTERIOR.pdf(GRID), size=3, label="posterior")


def likelihood(p: Array, recovered: int = RECOVERED) -> Array:
    return np.exp(binomial.logpdf(recovered, PATIENTS, p))


def typical_recoveries(p: float) -> Indices:
    """Evenly spaced quantiles, shuffled, so that each result is as common as it is in the long run."""
    cdf = np.cumsum([likelihood(np.array(p), k) for k in range(PATIENTS + 1)])
    return np.searchsorted(cdf, (np.random.default_rng(SEED).permutation(IMAGINED) + 0.5) / IMAGINED)


def story() -> Story:
    matches = np.r_[0, (typical_recoveries(0.5) == RECOVERED).cumsum()]
    words = Caption(
        ["Imagined trials: {n}. With exactly seven recoveries, like ours: {matches}."],
        {"n": np.arange(IMAGINED + 1), "matches": matches},
    )
    yield Beat(
        id="patients",
        heading="Seven of ten patients recovered",
        text="Does the new treatment work? Call its true chance of recovery **p**. Our best guess is "
        "0.7.\n\nBut ten patients are few, and luck plays a part. Imagine that p were 0.5, a mere "
        f"coin toss. Even then, {matches[-1]} trials in {IMAGINED} would end like ours. So what "
        "should we believe about p?",
        scene=Scene(IMAGINED, [_our_patients(), _imagined_trials(0.5)], [words], clock="trial"),
        action=Play(speed=5),
    )

    yield Beat(
        id="likelihood",
        heading="Some values of p explain our trial better",
        text="For each p, ask how often it gives exactly seven recoveries. That curve is the **likelihood**. "
        "It peaks at 0.7, but 0.5 and 0.85 explain our trial quite well too, and 0.2 hardly at all.\n\n"
        "Drag the dot to try another p.",
        action=Drag("p", STOPS, _likelihood_at, start=0.7, x=STOPS, y=likelihood(STOPS)),
    )

    yield Beat(
        id="posterior",
        heading="What we believe is a curve",
        text="Before the trial, every p seemed equally plausible: that flat line is our **prior**. "
        "Multiply it by the likelihood. Then divide by the product's area, the **normalising constant**. "
        "That is **Bayes' rule**, and gives the **posterior**: what we believe now.\n\nIts areas are "
        "chances. Does the treatment beat a coin toss? We need the shaded area.",
        scene=Scene.at_rest([_posterior()]),
    )

    many = _trial(MANY).chances
    draws, thresholds = many[:STACKED], STOPS[5:-2]
    yield Beat(
        id="draws",
        heading="Swap the curve for a pile of random values",
        text="With many unknowns nobody can work out such areas, so here is a trick. Pick a value of p at "
        "random, more often where the curve is high. That is one **draw**, and making draws is "
        f"**sampling**.\n\nStack {len(draws)} draws in columns. The pile, a **histogram**, is a rough "
        "copy of the curve.",
        scene=_stacking(draws),
        action=Play(),
    )

    yield Beat(
        id="count",
        heading="Now any area is just a count",
        text=f"Of our {len(draws)} draws, {(draws > 0.5).sum()} lie above 0.5, so that chance is about "
        f"{(draws > 0.5).mean():.0%}. This is the **Monte Carlo** method. Drag the line to ask another "
        "question.\n\nOur example is so small that we also know the exact curve and its areas. That is a "
        "*teaching check*. Real problems lack it: they have only the pile.",
        action=Drag("threshold", thresholds, partial(_count, draws), start=0.5, x=thresholds, y=3.8),
    )

    others = np.random.default_rng(SEED).beta(POSTERIOR.a, POSTERIOR.b, (PILES - 1, MANY))
    answers = ((np.vstack([many, others]) > 0.5).cumsum(axis=1)[:, _SIZES - 1] / _SIZES).T
    errors = np.sqrt(np.mean((answers - _area_above(0.5)) ** 2, axis=1))
    words = Caption(["With {n} draws a pile, the typical miss is {error:2}."], {"n": _SIZES, "error": errors})
    fell = f"from {errors[0]:.2g} to {errors[-1]:.2g}"
    yield Beat(
        id="why",
        heading="Another pile gives another answer",
        text=f"Each dot is the answer from one pile, which has {FEW} draws to begin with. They all miss the "
        "exact answer a little. The typical miss is the **Monte Carlo error**.",
        scene=Scene(len(_SIZES) - 1, [_growing_pile(many), _answers(answers)], [words]),
        action=Predict(
            "We take a hundred times as many draws. What shrinks?",
            [
                Guess(
                    "The width of the posterior",
                    f"The curve stays put: only more patients narrow it. The error falls {fell}.",
                ),
                Guess(
                    "The error, 10 times",
                    f"It falls {fell}. A hundred times the draws buy one more correct digit.",
                    right=True,
                ),
                Guess(
                    "The error, 100 times",
                    f"Luck evens out more slowly than that. The error falls about 10 times, {fell}.",
                ),
            ],
            speed=5,
        ),
    )

    between = (draws > 0.6) & (draws <= 0.8)
    counted = f"{between.sum()} of the {len(draws)} draws lie there, which gives {between.mean():.2f}."
    told = {
        0: "The lines mark 0.6 and 0.8.",
        1: f"{counted} Exact: {_area_above(0.6) - _area_above(0.8):.3f}.",
    }
    blocks, lines = block_layer(draws, _COLUMN, alpha=0.3), [vline(p, "ink") for p in (0.6, 0.8)]
    picture = _pile(blocks, replace(blocks, alpha=0.85, tick=1).where(between), _CURVE, *lines)
    yield Beat(
        id="whole",
        heading="One pile answers every question",
        text="- The posterior says what to believe.\n- With its draws, any chance is a count.\n"
        "- More draws shrink the Monte Carlo error.\n\nNext: how does a computer make the draws?",
        scene=Scene(1, [picture], [Caption.from_ticks(told)]),
        action=Predict(
            "Your turn. What is the chance that p lies between 0.6 and 0.8?",
            [
                Guess("0.2, the width of that stretch", f"That was so before the trial. Now {counted}"),
                Guess(f"About {between.mean():.1f}", counted, right=True),
                Guess("About 0.9", f"Much of the pile lies outside. {counted}"),
            ],
        ),
    )


def _trial(draws: int) -> Trial:
    counts = {"recovered": RECOVERED, "not_recovered": NOT_RECOVERED}
    return draw_trial(settings_of("why_sample", **counts, prior="flat", threshold=0.5, steps=draws))


def _area_above(p: float) -> float:
    return 1 - float(POSTERIOR.cdf(np.array(p)))


def _our_patients() -> Panel:
    place = np.arange(PATIENTS)
    return Panel(
        "Our ten patients",
        Axis("", -0.7, PATIENTS - 0.3, hidden=True),
        Axis("", -1, 1, hidden=True),
        [
            Layer("points", "accepted", place[:RECOVERED], 0, size=15, label="recovered"),
            Layer("points", "rejected", place[RECOVERED:], 0, size=11, symbol="cross", label="did not"),
        ],
        "Seven patients who recovered, and three who did not.",
    )


def _imagined_trials(p: float) -> Panel:
    """One column for each trial, with its recoveries at the bottom."""
    recoveries, number = typical_recoveries(p), np.arange(1, IMAGINED + 1)
    trial, patient = np.repeat(number, PATIENTS), np.tile(np.arange(1, PATIENTS + 1), IMAGINED)
    well, same = patient <= recoveries[trial - 1], number[recoveries == RECOVERED]
    top = PATIENTS + 0.6
    return Panel(
        f"Twenty typical trials, if p were {p:g}",
        Axis("one column for each trial of ten patients", 0.3, IMAGINED + 0.7, names=[""]),
        Axis("", 0.3, top + 1.4, hidden=True),
        [
            Layer("bars", "proposal", same, top + 1.3, tick=same, alpha=0.3, label="seven, like ours"),
            Layer("points", "accepted", trial[well], patient[well], tick=trial[well], size=5),
            Layer("points", "rejected", trial[~well], patient[~well], tick=trial[~well], symbol="cross"),
            Layer("text", "ink", number, top + 0.5, text=recoveries, tick=number),
        ],
        "Columns of ten patients. Those with exactly seven recoveries are marked.",
    )


def _likelihood_curve() -> Layer:
    return Layer("line", "series2", GRID, likelihood(GRID), size=3, label="likelihood")


def _likelihood_at(p: float) -> Scene:
    chance = float(likelihood(np.array(p)))
    picture = Panel(
        "How often does each p give seven of ten?",
        P_AXIS,
        Axis("share of trials", 0, 0.33),
        [_likelihood_curve(), stems("ink", p, chance, size=2)],
        "The chance of exactly seven recoveries, at each value of p. It is highest at 0.7.",
    )
    share = f"{chance:.0%}" if chance >= 0.01 else "under 1%"
    words = f"If p were {p:g}, then in the long run {share} of trials would end like ours."
    return Scene(IMAGINED, [picture, _imagined_trials(p)], [Caption([words])], clock="trial")


def _posterior() -> Panel:
    above = GRID[GRID >= 0.5]
    layers = [
        Layer("band", "target", above, POSTERIOR.pdf(above), alpha=0.15),
        Layer("line", "warmup", [0, 1], 1, size=3, dash=True, label="prior"),
        _likelihood_curve(),
        _CURVE,
        Layer("text", "ink", 0.68, [1.75, 1.5], text=["chance that", "p is above 0.5"], size=14),
    ]
    description = "A flat prior, the likelihood, and the posterior, whose area above 0.5 is shaded."
    return replace(_pile(*layers), description=description)


def _pile(*layers: Layer) -> Panel:
    description = "Each draw is a block. The blocks stack up under the posterior's curve."
    return Panel("What we believe about p", P_AXIS, DENSITY_AXIS, layers, description)


def _stacking(draws: Array) -> Scene:
    ticks, (x, y) = np.arange(1, len(draws) + 1), stack(draws, _COLUMN)
    arrow = Layer(
        "arrows", "proposal", x, DENSITY_AXIS.high, x2=x, y2=y + 0.1, tick=ticks, show=1, tween=True
    )
    pile = _pile(block_layer(draws, _COLUMN, tick=ticks, label="one draw"), _CURVE, arrow)
    words = Caption.of_steps("No draws yet.", ["Draw {n} is p = {p:2}."], {"p": draws})
    return Scene(len(draws), [pile], [words], clock="draw")


def _count(draws: Array, threshold: float) -> Scene:
    above = draws > threshold
    blocks = block_layer(draws, _COLUMN, alpha=np.where(above, 0.85, 0.25))
    counted = Layer(
        "text", "ink", 0.93, [3.3, 3.08], text=[f"{above.sum()} of {len(draws)}", "above"], size=16
    )
    words = (
        f"Counting puts the chance that p is above {threshold:g} at {above.mean():.2f}. "
        f"Our check, the exact area, is {_area_above(threshold):.3f}."
    )
    return Scene.at_rest([_pile(blocks, _CURVE, vline(threshold, "ink"), counted)], words)


def _growing_pile(draws: Array) -> Panel:
    edges, ticks = np.arange(0, 1.01, _COLUMN), np.arange(len(_SIZES))
    heights = [np.histogram(draws[:n], edges, density=True)[0] for n in _SIZES]
    return _pile(
        frames("bars", "draws", edges[:-1] + _COLUMN / 2, heights, ticks, width=0.9 * _COLUMN), _CURVE
    )


def _answers(answers: Array) -> Panel:
    """`answers` is `(size, pile)`."""
    rows, ticks = np.arange(PILES), np.arange(len(_SIZES))
    return Panel(
        f"The answers of {PILES} separate piles",
        Axis("chance that p is above 0.5, by counting", 0.77, 1),
        Axis("", -2, PILES + 1, hidden=True),
        [
            Layer("points", "warmup", answers[0], rows, size=3.5, symbol="ring", label=f"with {FEW} draws"),
            vline(_area_above(0.5), "target", label="exact"),
            frames("points", "draws", answers, rows, ticks, size=4.5, tween=True, label="now"),
        ],
        "One dot for each pile's answer, scattered about the exact one.",
    )
