"""The story: from ten patients to a posterior, and from a pile of its draws to any answer."""

import math
from dataclasses import replace

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_lab.lesson_kit.patients import GRID, NOT_RECOVERED, P_AXIS, POSTERIOR, RECOVERED, pile_panel
from mcmc_lab.lesson_kit.stacks import block_layer, stack
from mcmc_lab.lessons.why_sample.scene import next_patients_panel, running_share_panel
from mcmc_lab.lessons.why_sample.trial import Trial, draw_trial
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene, hline, vline
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Story

SEED, PATIENTS, IMAGINED = 1, RECOVERED + NOT_RECOVERED, 20
FEW, MANY, PILES = 100, 10_000, 40
STOPS = np.arange(1, 20) / 20
_COLUMN = 0.05
_HEIGHTS = Axis("", 0, 4.2, hidden=True)
_CURVE = Layer("line", "target", GRID, POSTERIOR.pdf(GRID), size=3, label="posterior")


def story() -> Story:
    counts = {"recovered": RECOVERED, "not_recovered": NOT_RECOVERED}
    settings = {**counts, "prior": "flat", "threshold": 0.5, "seed": SEED}
    draws = draw_trial({**settings, "steps": MANY}).chances
    few = draws[:FEW]
    return [
        _patients(),
        _likelihood(),
        _posterior(),
        _draws(few),
        _count(few),
        _more_draws(draws),
        _whole_picture(draw_trial({**settings, "steps": 1000})),
    ]


def likelihood(p: Array, recovered: int = RECOVERED) -> Array:
    return math.comb(PATIENTS, recovered) * p**recovered * (1 - p) ** (PATIENTS - recovered)


def typical_recoveries(p: float) -> Indices:
    """Evenly spaced quantiles, shuffled, so that each result is as common as it is in the long run."""
    cdf = np.cumsum([likelihood(np.array(p), k) for k in range(PATIENTS + 1)])
    return np.searchsorted(cdf, (np.random.default_rng(SEED).permutation(IMAGINED) + 0.5) / IMAGINED)


def _patients() -> Beat:
    place = np.arange(PATIENTS)
    ours = Panel(
        "Our ten patients",
        Axis("", -0.7, PATIENTS - 0.3, hidden=True),
        Axis("", -1, 1, hidden=True),
        [
            Layer("points", "accepted", place[:RECOVERED], 0, size=15, label="recovered"),
            Layer("points", "rejected", place[RECOVERED:], 0, size=11, symbol="cross", label="did not"),
        ],
        "Seven patients who recovered, and three who did not.",
    )
    matches = np.r_[0, (typical_recoveries(0.5) == RECOVERED).cumsum()]
    words = Caption(
        ["Imagined trials: {n}. With exactly seven recoveries, like ours: {matches}."],
        {"n": np.arange(IMAGINED + 1), "matches": matches},
    )
    return Beat(
        id="patients",
        heading="Seven of ten patients recovered",
        text="Does the new treatment work? Call its true chance of recovery **p**. Our best guess is "
        "0.7.\n\nBut ten patients are few, and luck plays a part. Imagine that p were 0.5, a mere "
        f"coin toss. Even then, {matches[-1]} trials in {IMAGINED} would end like ours. So what "
        "should we believe about p?",
        scene=Scene(IMAGINED, [ours, _imagined_trials(0.5)], [words], clock="trial"),
        action=Play(speed=5),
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


def _likelihood() -> Beat:
    curve = Layer("line", "series2", GRID, likelihood(GRID), size=3, label="likelihood")

    def at(p: float) -> Scene:
        chance = float(likelihood(np.array(p)))
        picture = Panel(
            "How often does each p give seven of ten?",
            P_AXIS,
            Axis("share of trials", 0, 0.33),
            [curve, Layer("segments", "ink", p, 0, x2=p, y2=chance, size=2)],
            "The chance of exactly seven recoveries, at each value of p. It is highest at 0.7.",
        )
        share = f"{chance:.0%}" if chance >= 0.01 else "under 1%"
        words = f"If p were {p:g}, then in the long run {share} of trials would end like ours."
        return Scene(IMAGINED, [picture, _imagined_trials(p)], [Caption([words])], clock="trial")

    scenes = [at(p) for p in STOPS]
    return Beat(
        id="likelihood",
        heading="Some values of p explain our trial better",
        text="For each p, ask how often it gives exactly seven recoveries. That curve is the **likelihood**. "
        "It peaks at 0.7, but 0.5 and 0.85 explain our trial quite well too, and 0.2 hardly at all.\n\n"
        "Drag the dot to try another p.",
        scene=scenes[13],
        action=Drag("p", [f"{p:g}" for p in STOPS], scenes, x=STOPS, y=likelihood(STOPS)),
    )


def _posterior() -> Beat:
    above = GRID[GRID >= 0.5]
    layers = [
        Layer("band", "target", above, POSTERIOR.pdf(above), alpha=0.15),
        Layer("line", "warmup", [0, 1], 1, size=3, dash=True, label="prior"),
        Layer("line", "series2", GRID, likelihood(GRID), size=3, label="likelihood"),
        _CURVE,
        Layer("text", "ink", 0.68, [1.75, 1.5], text=["chance that", "p is above 0.5"], size=14),
    ]
    description = "A flat prior, the likelihood, and the posterior, whose area above 0.5 is shaded."
    return Beat(
        id="posterior",
        heading="What we believe is a curve",
        text="Before the trial, every p seemed equally plausible: that flat line is our **prior**. "
        "Multiply it "
        "by the likelihood, stretch the result to an area of 1, and you have the **posterior**: what we "
        "believe now.\n\nIts areas are chances. Does the treatment beat a coin toss? We need the "
        "shaded area.",
        scene=Scene(0, [Panel("What we believe about p", P_AXIS, _HEIGHTS, layers, description)], []),
    )


def _pile(layers: list[Layer]) -> Panel:
    description = "Each draw is a block. The blocks stack up under the posterior's curve."
    return Panel("What we believe about p", P_AXIS, _HEIGHTS, layers, description)


def _draws(draws: Array) -> Beat:
    ticks, (x, y) = np.arange(1, len(draws) + 1), stack(draws, _COLUMN)
    layers = [
        block_layer(draws, _COLUMN, tick=ticks, label="one draw"),
        _CURVE,
        Layer("arrows", "proposal", x, _HEIGHTS.high, x2=x, y2=y + 0.1, tick=ticks, show=1, tween=True),
    ]
    words = Caption(
        ["No draws yet.", "Draw {n} is p = {p:2}."],
        {"n": np.r_[0, ticks], "p": np.r_[0, draws]},
        case=np.r_[0, ticks] > 0,
    )
    return Beat(
        id="draws",
        heading="Swap the curve for a pile of random values",
        text="Areas are hard to work out, so here is a trick. Pick a value of p at random, more often "
        "where the curve is high. That is one **draw**. Making draws is called **sampling**, and whatever "
        f"makes them is a sampler.\n\nStack {len(draws)} draws in columns. The pile, a **histogram**, is a "
        "rough copy of the curve.",
        scene=Scene(len(draws), [_pile(layers)], [words], clock="draw"),
        action=Play(),
    )


def _count(draws: Array) -> Beat:
    def at(threshold: float) -> Scene:
        above, exact = draws > threshold, 1 - float(POSTERIOR.cdf(np.array(threshold)))
        blocks = block_layer(draws, _COLUMN, alpha=np.where(above, 0.85, 0.25))
        count = [f"{above.sum()} of {len(draws)}", "above"]
        counted = Layer("text", "ink", 0.93, [3.3, 3.08], text=count, size=16)
        words = (
            f"Counting puts the chance that p is above {threshold:g} at {above.mean():.2f}. "
            f"The exact area is {exact:.3f}."
        )
        return Scene(0, [_pile([blocks, _CURVE, vline(threshold, "ink"), counted])], [Caption([words])])

    thresholds = STOPS[5:-2]
    scenes = [at(threshold) for threshold in thresholds]
    return Beat(
        id="count",
        heading="Now any area is just a count",
        text=f"Of our {len(draws)} draws, {(draws > 0.5).sum()} lie above 0.5. So the chance that the "
        "treatment "
        f"beats a coin toss is about {(draws > 0.5).mean():.0%}. Answering with random draws is called the "
        "**Monte Carlo** method.\n\nDrag the line to ask another question. The same pile answers them all.",
        scene=scenes[4],
        action=Drag("threshold", [f"{t:g}" for t in thresholds], scenes, x=thresholds, y=3.8),
    )


def _more_draws(draws: Array) -> Beat:
    sizes = np.geomspace(FEW, MANY, 21).round().astype(int)
    piles = np.vstack([draws, np.random.default_rng(SEED).beta(POSTERIOR.a, POSTERIOR.b, (PILES - 1, MANY))])
    exact, ticks = 1 - float(POSTERIOR.cdf(np.array(0.5))), np.arange(len(sizes))
    answers = ((piles > 0.5).cumsum(axis=1)[:, sizes - 1] / sizes).T
    errors = np.sqrt(np.mean((answers - exact) ** 2, axis=1))
    edges = np.linspace(0, 1, 21)
    heights = [np.histogram(piles[0, :n], edges, density=True)[0] for n in sizes]
    centres, frames = np.tile(edges[:-1] + _COLUMN / 2, len(sizes)), np.repeat(ticks, len(edges) - 1)
    bars = Layer("bars", "draws", centres, heights, tick=frames, show="latest", width=0.9 * _COLUMN)
    rows, frames = np.tile(np.arange(PILES), len(sizes)), np.repeat(ticks, PILES)
    scatter = Panel(
        f"The answers of {PILES} separate piles",
        Axis("chance that p is above 0.5, by counting", 0.77, 1),
        Axis("", -2, PILES + 1, hidden=True),
        [
            Layer(
                "points",
                "warmup",
                answers[0],
                rows[:PILES],
                size=3.5,
                symbol="ring",
                label=f"with {FEW} draws",
            ),
            vline(exact, "target", label="exact"),
            Layer(
                "points",
                "draws",
                answers,
                rows,
                tick=frames,
                show="latest",
                size=4.5,
                tween=True,
                label="now",
            ),
        ],
        "One dot for each pile's answer, scattered about the exact one.",
    )
    words = Caption(["With {n} draws a pile, the typical miss is {error:2}."], {"n": sizes, "error": errors})
    fell = f"from {errors[0]:.2g} to {errors[-1]:.2g}"
    return Beat(
        id="why",
        heading="Another pile gives another answer",
        text=f"Each dot is the answer from one pile, which has {FEW} draws to begin with. They all miss the "
        "exact answer a little. The typical miss is the **Monte Carlo error**.",
        scene=Scene(ticks[-1], [_pile([bars, _CURVE]), scatter], [words]),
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


def _whole_picture(trial: Trial) -> Beat:
    draws, ticks = trial.chances, np.arange(1, len(trial.chances) + 1)
    shares, means = trial.above.cumsum() / ticks, draws.cumsum() / ticks
    average = Panel(
        "What is p, on average?",
        Axis("number of draws", 1, len(draws), log=True),
        Axis("", 0.4, 0.9),
        [hline(POSTERIOR.mean, "target", label="exact"), Layer("line", "draws", ticks, means, tick=ticks)],
        "The average of the draws settles on the posterior's mean.",
    )
    pictures = [
        pile_panel(draws, ticks.astype(float), title="One pile of draws"),
        replace(running_share_panel(trial, shares), title="Is p above 0.5?", span=None),
        average,
        replace(next_patients_panel(trial), title="How will ten new patients do?", span=None),
    ]
    words = Caption(
        [
            "No draws yet.",
            "{n} draws average {mean}. The exact mean, {exact}, is below the peak: the left tail is longer.",
        ],
        {"n": np.r_[0, ticks], "mean": np.r_[0, means], "exact": POSTERIOR.mean},
        case=np.r_[0, ticks] > 0,
    )
    return Beat(
        id="whole",
        heading="One pile answers every question",
        text="- The posterior says what to believe after seeing the data.\n"
        "- With its draws, any question is a count or an average. To predict, simulate ten new patients "
        "from each draw.\n"
        "- A hundred times the draws make the Monte Carlo error ten times smaller.\n\n"
        "But we skipped something. How does a computer pick values that follow a curve?",
        scene=Scene(len(draws), pictures, [words], clock="draw"),
        action=Play(speed=250),
    )
