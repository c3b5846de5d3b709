"""The story: a walk over every value of p, which needs only the heights of the patients' posterior."""

import numpy as np

from mcmc_lab.lesson_kit import patients
from mcmc_lab.lessons.metropolis_hastings import story_panels as views
from mcmc_lab.lessons.metropolis_hastings.story_panels import LEANS, SIZES, TRIED_STEPS
from mcmc_lab.scene import Caption, Layer, Scene
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Step, Story

STEP_SIZE, STEPS = 0.2, 2000

CODE = """\
import random

def height(p):  # 7 recovered, 3 did not
    return p**7 * (1 - p)**3 if 0 < p < 1 else 0

p, draws = 0.5, []
for step in range(50_000):
    proposal = random.gauss(p, 0.2)  # nearby
    ratio = height(proposal) / height(p)
    if random.random() < ratio:
        p = proposal
    draws.append(p)  # after a rejection too
print(sum(draws) / len(draws))  # exact: 0.667
"""


def story() -> Story:
    chain, tried = views.walk(STEP_SIZE, STEPS), {size: views.many_walks(size) for size in SIZES}
    yield Beat(
        id="propose",
        heading="Propose a step, and compare two heights",
        text="Now p takes any value. Its weight is the posterior's height, p⁷(1\u00a0−\u00a0p)³, drawn "
        "to peak at 1. The black dot is our token.\n\nPropose a random point nearby. If it is higher, move "
        "there. If it is lower, move only sometimes: at half the height, half the time. This is the "
        "**Metropolis** algorithm. Press Step a few times.",
        scene=views.one_at_a_time(chain.until(40)),
        action=Step(1),
    )

    flat = "Most rejections happen near the peak, so without their repeats it gets too few draws."
    yield Beat(
        id="rejection",
        heading="Some proposals are rejected",
        text="The values of p that we write down as we go are our draws. This proposal was lower, and the "
        "luck went against it.",
        scene=views.with_and_without_repeats(chain, tried[0.6]),
        action=Predict(
            "A proposal is rejected. What do we write down for that step?",
            [
                Guess("Nothing: try again", f"That gives the red pile. {flat}"),
                Guess(
                    "The proposal",
                    "Then low places would get draws that they were refused. Repeat the old point.",
                ),
                Guess("The old point again", f"Writing nothing gives the red pile. {flat}", right=True),
            ],
            speed=5,
        ),
    )

    draws = patients.draws_of(chain.path[:, 0])
    yield Beat(
        id="pile",
        heading="That is the whole algorithm",
        text="It never works out an area, yet its draws fill the posterior.",
        scene=Scene(STEPS, [views.moves(chain), patients.pile_panel(draws)], [draws.in_words()]),
        action=Play(),
        code=CODE,
    )

    yield Beat(
        id="ten",
        heading="Ten unknowns, and the same rule",
        text="Ten treatments each have their own p, so a proposal names ten values. Rejection sampling "
        "guesses all ten afresh, and one poor value spoils the lot.\n\nMetropolis only nudges ten values "
        "that are already good. It fills every row, where rejection sampling gets no draw at all. *This* is "
        "why MCMC matters.",
        scene=views.ten_treatments(1000),
        action=Play(speed=100),
    )

    rivals = {"Tiny": SIZES[0], "Middling": 0.3, "Huge": SIZES[-1]}
    traces = [
        views.roaming(tried[size]).titled(f"{name} steps: size {size:g}") for name, size in rivals.items()
    ]
    tiny, middling, huge = (f"{tried[size].acceptance:.0%}" for size in rivals.values())
    words = {
        0: "Three chains wait at p = 0.7. Each must roam all over the shaded band.",
        1: f"Accepted in the long run: {tiny}, {middling} and {huge}.",
    }
    yield Beat(
        id="size",
        heading="How long should a step be?",
        text="Back to one unknown. We choose how far proposals typically reach: the **step size**. Each "
        "picture will show one chain's p at every step, which is called its **trace**.",
        scene=Scene(TRIED_STEPS, traces, [Caption.from_ticks(words)]),
        action=Predict(
            "Which chain will cover the posterior soonest?",
            [
                Guess(
                    "Tiny steps: nearly all are accepted",
                    f"{tiny} are accepted, but the chain only creeps. Middling steps win.",
                ),
                Guess(
                    "Middling steps",
                    f"Only {middling} are accepted, but each goes somewhere. More acceptance is not better.",
                    right=True,
                ),
                Guess(
                    "Huge steps: they reach furthest",
                    f"Only {huge} are accepted, so the chain mostly stands still. Middling steps win.",
                ),
            ],
            speed=250,
        ),
    )

    worth = {size: views.worth(run) for size, run in tried.items()}
    yield Beat(
        id="ess",
        heading="Neighbouring draws are alike",
        text="The bars show how alike draws are when 1, 2, 3… steps apart: the **autocorrelation**. Such "
        "draws tell us less than *independent* ones, each made afresh. How many of those is our run worth? "
        "That is its **effective sample size**, or **ESS**.\n\nDrag to the step size that makes it largest.",
        action=Drag(
            "step size",
            SIZES,
            lambda size: views.worth_at(size, tried[size], worth),
            start=0.04,
            x=SIZES,
            y=list(worth.values()),
        ),
    )

    yield Beat(
        id="hastings",
        heading="Lopsided proposals need a correction",
        text="Suppose proposals come from the gold curve. Drag to tilt it towards low values, and the plain "
        "rule visits those too often.\n\nThe cure: if the new value is proposed twice as often as the old, "
        "halve the ratio of their heights. That factor is the **Hastings term**, and it puts the pile right.",
        action=Drag("tilt", LEANS, views.with_and_without_hastings, start=2),
    )

    here, there = np.array([0.6, 0.9])
    old, new = patients.height(np.array([here, there]))
    reason = f"The new height ÷ the old is {new:.2f} ÷ {old:.2f} = {new / old:.2f}."
    heights = Layer(
        "text",
        "ink",
        [here - 0.03, there + 0.03],
        [old + 0.06, new + 0.06],
        text=[f"{old:.2f}", f"{new:.2f}"],
        size=16,
    )
    picture = patients.height_panel([views.CURVE, *views.height_bars(here, there), heights])
    yield Beat(
        id="whole",
        heading="Propose, compare, then move or repeat",
        text="- The rule needs only heights, with any number of unknowns.\n- The step size sets the ESS.\n"
        "- Lopsided proposals need the Hastings term.",
        scene=Scene(
            1, [picture], [Caption.from_ticks({0: "Both directions are proposed equally often.", 1: reason})]
        ),
        action=Predict(
            f"Your turn. The chain is at {here:g}, and {there:g} is proposed. What is its chance of moving?",
            [
                Guess("0: that is downhill", f"Then it could never leave the peak. {reason}"),
                Guess(f"{new:.2f}", f"That is the new height alone. {reason}"),
                Guess(f"{new / old:.2f}", reason, right=True),
            ],
        ),
    )
