"""The pictures that several beats of the story share."""

from dataclasses import replace

import numpy as np

from mcmc_core.direct import Proposals, importance_sample
from mcmc_lab.lesson_kit import patients
from mcmc_lab.lesson_kit.patients import GRID, P_AXIS, POSTERIOR, height, pile_panel
from mcmc_lab.lessons.rejection_importance.story_runs import FLAT, PROPOSALS, SEED, SHARE, one_in
from mcmc_lab.scene import Axis, Caption, Layer, Panel, hline

CURVE = Layer("line", "target", GRID, height(GRID), size=3, label="target")
# Both upright axes have labels of one digit, so that a p lies at the same place in both pictures.
_HEIGHTS, _DENSITIES = (
    Axis("height", 0, 1.25, names=list("012")),
    Axis("density", 0, 4.2, names=list("01234")),
)


def envelope_panel(layers: list[Layer]) -> Panel:
    description = "The target's curve, a flat envelope, and proposals scattered evenly under the envelope."
    return Panel("Proposals under the envelope", P_AXIS, _HEIGHTS, layers, description)


def envelope_line(level: float) -> Layer:
    return replace(hline(level, "proposal", label="envelope", dash=False), size=3)


def tested_layers(run: Proposals, n: int, *, size: float, level: float = 1) -> list[Layer]:
    """The first n proposals, as accepted or rejected."""
    p, y, yes, ticks = run.x[:n, 0], level * run.u[:n], run.accepted[:n], np.arange(1, n + 1)
    return [
        Layer(
            "points",
            "rejected",
            p[~yes],
            y[~yes],
            tick=ticks[~yes],
            size=size,
            symbol="cross",
            alpha=0.55,
            label="rejected",
        ),
        Layer("points", "accepted", p[yes], y[yes], tick=ticks[yes], size=size, label="accepted"),
    ]


def tested_panel(run: Proposals) -> Panel:
    return envelope_panel([*tested_layers(run, PROPOSALS, size=2), envelope_line(1), CURVE])


def accepted_pile(run: Proposals) -> Panel:
    return replace(
        pile_panel(run.x[run.accepted, 0], np.arange(1.0, PROPOSALS + 1)[run.accepted]), y=_DENSITIES
    )


def accepted_in_words(run: Proposals) -> Caption:
    count, total = np.r_[0, run.accepted.cumsum()], np.r_[0, (run.accepted * run.x[:, 0]).cumsum()]
    return Caption(
        ["No draws yet.", "Accepted: {count} of {n}. Their mean is {mean}, and the exact mean is {exact}."],
        {
            "n": np.arange(len(count)),
            "count": count,
            "mean": total / np.maximum(count, 1),
            "exact": POSTERIOR.mean,
        },
        case=count > 0,
    )


def weighted_panels() -> tuple[Panel, Panel, Caption]:
    run = importance_sample(patients.TARGET, FLAT, np.random.default_rng(SEED), PROPOSALS)
    p, ticks, n = run.x[:, 0], np.arange(1, PROPOSALS + 1), 30
    layers = [
        CURVE,
        Layer("segments", "draws", p[:n], 0, x2=p[:n], y2=run.w[:n], tick=ticks[:n], size=1.5),
        Layer(
            "points",
            "draws",
            p[:n],
            run.w[:n],
            tick=ticks[:n],
            size=2 + 6 * np.sqrt(run.w[:n]),
            alpha=0.6,
            label="weight",
        ),
    ]
    description = "Each proposal stands as high as its weight, which is the target's height there."
    weights = Panel(f"The weights of the first {n} proposals", P_AXIS, _HEIGHTS, layers, description)
    pile = pile_panel(p, ticks.astype(float), title="The pile, with each counted by its weight")
    bars = replace(pile.layers[0], y=run.w, label="weighted proposals")
    words = Caption(
        ["No proposals yet.", "The weighted mean of {n} proposals is {mean}, and the exact mean is {exact}."],
        {"n": np.r_[0, ticks], "mean": np.r_[0, run.running_mean(p)], "exact": POSTERIOR.mean},
        case=np.r_[0, ticks] > 0,
    )
    return weights, replace(pile, y=_DENSITIES, layers=[bars, pile.layers[1]]), words


def patch_layer() -> Layer:
    """Where two treatments' target is over a twentieth of its peak, which holds about 95% of it."""
    p = np.linspace(0, 1, 401)
    inside = np.outer(height(p), height(p)) > 0.05
    rows = inside.any(axis=1)
    low, high = p[inside[rows].argmax(axis=1)], p[::-1][inside[rows, ::-1].argmax(axis=1)]
    return Layer("band", "target", p[rows], low, y2=high, alpha=0.2, label="good values")


def share_panel(*, tick: bool) -> Panel:
    """With `tick`, the bars come one at a time."""
    place = np.arange(10)
    shares, at = 100 * SHARE ** (place + 1), np.array([4, 9])
    # Each label is two short lines, on a stalk, so that it stands over its own bar alone.
    words = [one_in(i + 1).removeprefix("1 in ") for i in at]
    when = at if tick else None
    return Panel(
        "The share of proposals accepted",
        Axis("number of unknowns", -0.8, 10.2, names=[str(i + 1) for i in place]),
        Axis("%", 0, 42),
        [
            Layer("bars", "accepted", place, shares, tick=place if tick else None),
            Layer("text", "ink", 0, shares[0] + 4, text=f"{SHARE:.0%}"),
            Layer("segments", "ink", at, shares[at] + 1, x2=at, y2=6, tick=when, size=1),
            Layer("text", "ink", at, 14.5, text="1 in", tick=when),
            Layer("text", "ink", at, 9.5, text=words, tick=when),
        ],
        "The share of proposals that is accepted, for each number of unknowns.",
    )
