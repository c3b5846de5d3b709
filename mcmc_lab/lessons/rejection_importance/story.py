"""The story: heights alone give draws of the patients' p, until there are many unknowns."""

from mcmc_lab.lessons.rejection_importance import story_panels as views
from mcmc_lab.lessons.rejection_importance.story_panels import PROPOSALS, SHARE, SHOWN, one_in
from mcmc_lab.scene import Layer, Scene
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Story

ENVELOPES = (0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1, 1.2, 1.4, 1.6, 1.8, 2)
AIMS = (0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65)


def story() -> Story:
    run = views.sample(1)
    points = Layer("points", "ink", run.x, run.u, tick=run.ticks, alpha=0.5, label="proposals")
    yield Beat(
        id="scatter",
        heading="Put a roof over the curve, and scatter points",
        text="The curve that we want draws from is our **target**: the patients' posterior. We know only its "
        "height at any p: prior times likelihood, scaled here to peak at 1.\n\nCover it with a flat roof, "
        "the **envelope**. Under that, scatter points evenly, using two uniform numbers each. Each point is "
        "a **proposal**.",
        scene=Scene(SHOWN, [views.envelope_panel(points.where(run.ticks <= SHOWN))], [], clock="proposal"),
        action=Play(speed=120),
    )

    accepting = [views.one_at_a_time(run), views.pile(run)]
    yield Beat(
        id="pile",
        heading="Keep the points that fall under the target",
        text="If a point is under the curve, accept its p as a draw. If it is above, reject it. This is "
        "**rejection sampling**.\n\nWhere the target is twice as high, twice as many points fit under it. So "
        "the draws pile up into the posterior, and we never needed an area. But only "
        f"{run.draws.kept.size:,} of these {PROPOSALS:,} are accepted.",
        scene=Scene(PROPOSALS, accepting, [views.accepted_in_words(run)], clock="proposal"),
        action=Play(),
    )

    yield Beat(
        id="envelope",
        heading="Too low is wrong, and too high is wasteful",
        text="Why not lower the envelope, and waste less? Because no point can land above it. The peak is "
        "cut off, and the pile comes out flat-topped, however long we run.\n\nDrag the envelope up until it "
        "covers the target. Then go higher, and watch the waste.",
        action=Drag("envelope", ENVELOPES, views.with_envelope_at, start=0.4, x=0.15, y=ENVELOPES),
    )

    yield Beat(
        id="weights",
        heading="Or keep every proposal, and weigh it",
        text="There is a way to reject nothing. Propose values of p evenly, and keep them all. Give each a "
        "**weight**: the target's height there. A proposal with half the weight adds half as much to the "
        "pile.\n\nThis is **importance sampling**. It fills the same curve, and needs no envelope.",
        scene=views.weighing(views.sample(None)),
        action=Play(),
    )

    yield Beat(
        id="lopsided",
        heading="Aim badly, and a few proposals take all the weight",
        text="Now proposals come from the gold curve. To make up for its favourites, a weight is the "
        "target's height ÷ the gold height.\n\nDrag the gold curve to the left. The few proposals that still "
        "reach the target get huge weights, and the pile falls apart.",
        action=Drag("aim", AIMS, views.aimed_at, start=0.65, x=AIMS, y=views.AIM_HEIGHT),
    )

    answer = f"Each unknown keeps {SHARE:.0%} of what the last one left. Ten leave {one_in(10)}."
    yield Beat(
        id="rejection",
        heading="Now try ten treatments at once",
        text="Back to rejection sampling. Each treatment has its own unknown p, and data like ours. A "
        "proposal must now name all ten values, and is accepted or rejected as a whole.",
        scene=views.more_unknowns(),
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

    yield Beat(
        id="walk",
        heading="Stop starting afresh",
        text="Here are two unknowns, seen from above. The target is high in the shaded patch, so proposals "
        f"there pass most often. With ten the patch is a speck, and about {one_in(10)} passes.\n\nYet every "
        "good draw has good neighbours. So stay near one, and walk. But by what rule?",
        scene=views.anywhere_and_nearby(500),
        action=Play(speed=40),
    )

    doubled = views.sample(2)
    found = f"Here {doubled.w.mean():.0%} pass. The draws are still exact."
    picture = views.envelope_panel(*views.tested(doubled, SHOWN, level=2), level=2).with_y(high=2.2)
    yield Beat(
        id="whole",
        heading="Heights are enough, for a few unknowns",
        text="- Rejection sampling keeps the proposals under the target.\n- Importance sampling keeps them "
        "all, with weights.\n- With many unknowns both fail, so we shall walk.",
        scene=Scene(SHOWN, [picture], [], clock="proposal"),
        action=Predict(
            f"Your turn. Under the lowest envelope, {SHARE:.0%} pass. How many under one twice as high?",
            [
                Guess(f"Still {SHARE:.0%}", f"The points now spread over twice the room. {found}"),
                Guess(f"{SHARE / 2:.0%}", f"The target fills half as much of the room. {found}", right=True),
                Guess(f"{SHARE / 4:.0%}", f"The room is twice as tall, but no wider. {found}"),
            ],
            speed=200,
        ),
    )
