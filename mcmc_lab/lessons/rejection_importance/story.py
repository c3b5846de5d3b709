"""The story: heights alone give draws of the patients' p, until there are many unknowns."""

from mcmc_lab.lessons.rejection_importance import story_panels as views
from mcmc_lab.lessons.rejection_importance.story_panels import PROPOSALS, SHARE, SHOWN, one_in
from mcmc_lab.scene import Layer, Scene
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Step, Story

ENVELOPES = (0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1, 1.2, 1.4, 1.6, 1.8, 2)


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

    yield Beat(
        id="accept",
        heading="Keep the points that fall under the target",
        text="Take the proposals one at a time, and work out the target's height at that p. If the point is "
        "under the curve, accept its p as a draw. If it is above, reject it. This is **rejection "
        "sampling**.\n\nPress Step a few times.",
        scene=views.one_at_a_time(run, 60),
        action=Step(start=run.draws.ticks[4]),
    )

    accepting = [views.envelope_panel(*views.tested(run, PROPOSALS)), views.pile(run)]
    words = views.accepted_in_words(run)
    yield Beat(
        id="pile",
        heading="The accepted points are exact draws",
        text="Where the target is twice as high, there is room under it for twice as many points. So the "
        "accepted values of p pile up into the posterior, and we never needed an area.\n\nThe price "
        "is waste: "
        f"only {run.draws.kept.size:,} of these {PROPOSALS:,} proposals are accepted.",
        scene=Scene(PROPOSALS, accepting, [words], clock="proposal"),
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

    weighing = views.weighing(views.sample(None))
    yield Beat(
        id="weights",
        heading="Or keep every proposal, and weigh it",
        text="There is a way to reject nothing. Propose values of p evenly, and keep them all. Give each a "
        "**weight**: the target's height there. A proposal with half the weight adds half as much to the "
        "pile.\n\nThis is **importance sampling**. It fills the same curve, and needs no envelope.",
        scene=weighing,
        action=Play(),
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
        "good draw has good neighbours. So stay near one, and walk. Lesson 5 finds the walk's rule.",
        scene=views.anywhere_and_nearby(500),
        action=Play(speed=40),
    )

    pictures = [*accepting, weighing.panels[0], views.share_panel(tick=False)]
    yield Beat(
        id="whole",
        heading="Heights are enough, for a few unknowns",
        text="- Rejection sampling keeps the proposals under the target. It needs an envelope above the "
        "whole target.\n- Importance sampling keeps them all, with weights.\n- With many unknowns, both "
        "waste nearly everything.\n\nSo we shall walk, each draw a step from the last. But where does such "
        "a walk spend its time?",
        scene=Scene(PROPOSALS, pictures, [words], clock="proposal"),
        action=Play(speed=400),
    )
