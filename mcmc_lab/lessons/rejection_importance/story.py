"""The story: heights alone give draws of the patients' p, until there are many unknowns."""

from dataclasses import replace

import numpy as np

from mcmc_core.base import Array, Flags
from mcmc_core.direct import Proposals
from mcmc_lab.lesson_kit.patients import GRID, height
from mcmc_lab.lessons.rejection_importance.story_panels import (
    CURVE,
    accepted_in_words,
    accepted_pile,
    envelope_line,
    envelope_panel,
    patch_layer,
    share_panel,
    tested_layers,
    tested_panel,
    weighted_panels,
)
from mcmc_lab.lessons.rejection_importance.story_runs import (
    PROPOSALS,
    SHARE,
    one_in,
    short_walk,
    under_envelope,
)
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Step, Story

SHOWN = 500
ENVELOPES = (0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1, 1.2, 1.4, 1.6, 1.8, 2)


def story() -> Story:
    run = under_envelope(1, PROPOSALS)
    return [
        _scatter(run),
        _accept(run),
        _pile_up(run),
        _drag_the_envelope(),
        _weigh(),
        _guess(),
        _walk(),
        _whole_picture(run),
    ]


def _scatter(run: Proposals) -> Beat:
    ticks = np.arange(1, SHOWN + 1)
    points = Layer("points", "ink", run.x[:SHOWN], run.u[:SHOWN], tick=ticks, alpha=0.5, label="proposals")
    return Beat(
        id="scatter",
        heading="Put a roof over the curve, and scatter points",
        text="The curve that we want draws from is our **target**: the patients' posterior. We know only its "
        "height at any p: prior times likelihood, scaled here to peak at 1.\n\nCover it with a flat roof, "
        "the **envelope**. Under that, scatter points evenly, using two uniform numbers each. Each point is "
        "a **proposal**.",
        scene=Scene(SHOWN, [envelope_panel([points, envelope_line(1), CURVE])], [], clock="proposal"),
        action=Play(speed=120),
    )


def _accept(run: Proposals) -> Beat:
    n = 60
    p, u, accepted, ticks = run.x[:n, 0], run.u[:n], run.accepted[:n], np.arange(1, n + 1)
    layers = [
        *tested_layers(run, n, size=4.5),
        envelope_line(1),
        CURVE,
        Layer("segments", "target", p, 0, x2=p, y2=height(p), tick=ticks, show=1, tween=True),
        Layer("points", "ink", p, u, tick=ticks, show=1, size=11, symbol="ring"),
    ]
    compared = "At p = {p:2} the target's height is {height:2}, and the point's is {u:2}: "
    words = Caption(
        ["No proposals yet.", compared + "accepted.", compared + "rejected."],
        {"p": np.r_[0, p], "height": np.r_[0, height(p)], "u": np.r_[0, u]},
        case=np.r_[0, np.where(accepted, 1, 2)],
    )
    return Beat(
        id="accept",
        heading="Keep the points that fall under the target",
        text="Take the proposals one at a time, and work out the target's height at that p. If the point is "
        "under the curve, accept its p as a draw. If it is above, reject it. This is **rejection "
        "sampling**.\n\nPress Step a few times.",
        scene=Scene(n, [envelope_panel(layers)], [words], clock="proposal"),
        action=Step(start=int(ticks[accepted][4])),
    )


def _pile_up(run: Proposals) -> Beat:
    return Beat(
        id="pile",
        heading="The accepted points are exact draws",
        text="Where the target is twice as high, there is room under it for twice as many points. So the "
        "accepted values of p pile up into the posterior, and we never needed an area.\n\nThe price "
        "is waste: "
        f"only {run.accepted.sum():,} of these {PROPOSALS:,} proposals are accepted.",
        scene=Scene(
            PROPOSALS, [tested_panel(run), accepted_pile(run)], [accepted_in_words(run)], clock="proposal"
        ),
        action=Play(),
    )


def _drag_the_envelope() -> Beat:
    edges = np.linspace(0, 1, 31)

    def at(level: float) -> Scene:
        run = under_envelope(level, PROPOSALS)
        cut_off = np.minimum(height(GRID), level)
        lost = [Layer("band", "rejected", GRID, height(GRID), y2=cut_off, label="out of reach")] * (level < 1)
        points = [
            replace(layer, tick=None, label="") for layer in tested_layers(run, SHOWN, size=2, level=level)
        ]
        picture = envelope_panel([*lost, *points, envelope_line(level), CURVE])
        picture = replace(picture, title=f"The first {SHOWN} proposals", y=replace(picture.y, high=2.2))
        bars = np.histogram(run.x[run.accepted, 0], edges, density=True)[0]
        pile = accepted_pile(run)
        drawn = Layer("bars", "draws", edges[1:] - 1 / 60, bars, width=0.03, alpha=0.55, label="draws")
        share = f"{run.accepted.mean():.0%} are accepted"
        if level < 1:
            words = f"Too low: {share}, but the peak is cut off, so the pile has the wrong shape."
        else:
            words = (
                f"{'Just right' if level == 1 else 'Higher than it need be'}: {share}, and they are exact."
            )
        return Scene(0, [picture, replace(pile, layers=[drawn, pile.layers[1]])], [Caption([words])])

    scenes = [at(level) for level in ENVELOPES]
    return Beat(
        id="envelope",
        heading="Too low is wrong, and too high is wasteful",
        text="Why not lower the envelope, and waste less? Because no point can land above it. The peak is "
        "cut off, and the pile comes out flat-topped, however long we run.\n\nDrag the envelope up until it "
        "covers the target. Then go higher, and watch the waste.",
        scene=scenes[ENVELOPES.index(0.4)],
        action=Drag("envelope", [f"{level:g}" for level in ENVELOPES], scenes, x=0.15, y=ENVELOPES),
    )


def _weigh() -> Beat:
    weights, pile, words = weighted_panels()
    return Beat(
        id="weights",
        heading="Or keep every proposal, and weigh it",
        text="There is a way to reject nothing. Propose values of p evenly, and keep them all. Give each a "
        "**weight**: the target's height there. A proposal with half the weight adds half as much to the "
        "pile.\n\nThis is **importance sampling**. It fills the same curve, and needs no envelope.",
        scene=Scene(PROPOSALS, [weights, pile], [words], clock="proposal"),
        action=Play(),
    )


def _guess() -> Beat:
    tried = [under_envelope(1, 1000, unknowns) for unknowns in range(1, 11)]
    counts = [int(run.accepted.sum()) for run in tried]
    row, column = np.divmod(np.arange(1000), 50)
    tick, kept = np.nonzero([run.accepted for run in tried])
    # A row at NaN for each tick, so that a tick with none accepted clears those of the tick before.
    order = np.argsort(tick := np.r_[tick, np.arange(10)], kind="stable")
    x, y = (np.r_[place[kept], np.full(10, np.nan)][order] for place in (column, row))
    thousand = Panel(
        "A thousand proposals",
        Axis("", -1, 50, hidden=True),
        Axis("", -1, 20, hidden=True),
        [
            Layer("points", "warmup", column, row, size=1.5, label="rejected"),
            Layer("points", "accepted", x, y, tick=tick[order], show="latest", size=4, label="accepted"),
        ],
        "A thousand proposals in rows, with the accepted ones marked.",
    )
    words = Caption(
        ["Unknowns: {unknowns}. Accepted: {count} of 1,000."], {"unknowns": np.arange(1, 11), "count": counts}
    )
    answer = f"Each unknown keeps {SHARE:.0%} of what the last one left. Ten leave {one_in(10)}."
    return Beat(
        id="rejection",
        heading="Now try ten treatments at once",
        text="Back to rejection sampling. Each treatment has its own unknown p, and data like ours. A "
        "proposal must now name all ten values, and is accepted or rejected as a whole.",
        scene=Scene(9, [thousand, share_panel(tick=True)], [words]),
        action=Predict(
            f"With one unknown, {SHARE:.0%} of proposals pass in the long run. How many with ten?",
            [
                Guess("About 1 in 30", f"It is far worse than a tenth as many. {answer}"),
                Guess(f"Still {SHARE:.0%}", f"One poor value among the ten spoils the proposal. {answer}"),
                Guess(f"About {one_in(10, figures=1)}", answer, right=True),
            ],
            speed=1.5,
        ),
    )


def _walk() -> Beat:
    n, patch = 500, patch_layer()
    blind, walk = under_envelope(1, n, 2), short_walk(n)
    moved = walk.records["accepted"][0]

    def plane(title: str, points: Array, accepted: Flags, more: list[Layer]) -> Panel:
        ticks = np.arange(1, n + 1)
        layers = [
            patch,
            Layer(
                "points",
                "rejected",
                *points[~accepted].T,
                tick=ticks[~accepted],
                size=2.5,
                symbol="cross",
                alpha=0.5,
                label="rejected",
            ),
            *more,
            Layer(
                "points", "accepted", *points[accepted].T, tick=ticks[accepted], size=2.5, label="accepted"
            ),
        ]
        axes = Axis("first treatment's p", 0, 1), Axis("second treatment's p", 0, 1)
        return Panel(title, *axes, layers, "Proposals for two unknowns, accepted or rejected.")

    path = Layer("line", "accepted", *walk.path[0].T, tick=np.arange(n + 1), size=1, alpha=0.25)
    pictures = [
        plane("Propose anywhere", blind.x, blind.accepted, []),
        plane("Propose near the last draw", walk.records["proposed"][0], moved, [path]),
    ]
    words = Caption(
        ["Of {n} proposals, {blind} are accepted if made anywhere, and {near} if made nearby."],
        {"n": np.arange(n + 1), "blind": np.r_[0, blind.accepted.cumsum()], "near": np.r_[0, moved.cumsum()]},
    )
    return Beat(
        id="walk",
        heading="Stop starting afresh",
        text="Here are two unknowns, seen from above. The target is high in the shaded patch, so proposals "
        f"there pass most often. With ten the patch is a speck, and about {one_in(10)} passes.\n\nYet every "
        "good draw has good neighbours. So stay near one, and walk. Lesson 5 finds the walk's rule.",
        scene=Scene(n, pictures, [words], clock="proposal"),
        action=Play(speed=40),
    )


def _whole_picture(run: Proposals) -> Beat:
    weights, _, _ = weighted_panels()
    pictures = [tested_panel(run), accepted_pile(run), weights, share_panel(tick=False)]
    return Beat(
        id="whole",
        heading="Heights are enough, for a few unknowns",
        text="- Rejection sampling keeps the proposals under the target. It needs an envelope above the "
        "whole target.\n- Importance sampling keeps them all, with weights.\n- With many unknowns, both "
        "waste nearly everything.\n\nSo we shall walk, each draw a step from the last. But where does such "
        "a walk spend its time?",
        scene=Scene(PROPOSALS, pictures, [accepted_in_words(run)], clock="proposal"),
        action=Play(speed=400),
    )
