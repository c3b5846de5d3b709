"""The story: a token walks among three values of p. Its visits settle, but not on the posterior."""

from dataclasses import replace
from functools import partial

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_lab.lesson_kit.layers import track
from mcmc_lab.lesson_kit.states.candidates import (
    FEW_STEPS,
    LEFT,
    MIDDLE,
    NAMES,
    POSTERIOR,
    RIGHT,
    STEPS,
    Token,
    listed,
    marks,
    percent,
    row_diagram,
    whole_percents,
)
from mcmc_lab.lesson_kit.states.crowd import Crowd, levels
from mcmc_lab.lesson_kit.states.matrices import cell_outline, matrix_panel
from mcmc_lab.scene import Caption, Scene
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Step, Story

SEED, TOKENS, CROWD_STEPS = 1, 100, 9
MATRIX = np.array([[0.4, 0.6, 0], [0.4, 0.1, 0.5], [0, 0.3, 0.7]])
CHANCES = np.arange(1, 11) / 10  # of the move from the right to the middle
_KNOB_X, _KNOB_Y = np.interp(CHANCES, [0, 1], [0.15, 1.4]), -0.76  # under that arrow


def story() -> Story:
    uniforms, others = np.random.default_rng(SEED).random((2, STEPS))
    token = Token(row_diagram(MATRIX), uniforms)
    few = replace(token, uniforms=uniforms[:FEW_STEPS])
    words = _step_in_words(few.path)
    used = cell_outline(few.path[:-1], few.path[1:], np.arange(FEW_STEPS) + 1)
    table = matrix_panel("The transition matrix", MATRIX, NAMES, more=[used], write=percent)
    yield Beat(
        id="walk",
        heading="A token walks among three states",
        text="To learn how walks behave, allow just three values of p: the **states**. At every step the "
        "token follows one arrow, with the chance written on it. It has no memory, and such a walk is a "
        "**Markov chain**.\n\nWe made the chances up. Their table is the **transition matrix**. Press Step "
        "a few times.",
        scene=Scene(FEW_STEPS, [few.on_diagram().titled("Three states"), replace(table, span=None)], [words]),
        action=Step(start=_liveliest(few.path)),
    )

    second = Token(token.diagram, others, RIGHT)
    before, after = (f"{whole_percents(each.shares)[LEFT]}%" for each in (token, second))
    ending = f"From {NAMES[RIGHT]} the shares are {listed(second.shares)}: much as before."
    forgets = "The token never settles, but its visits do, and it soon forgets where it began."
    yield Beat(
        id="chain",
        heading="Let it run, and count the visits",
        text=f"That token took {STEPS:,} steps from {NAMES[LEFT]}. The dashed lines mark its shares of "
        f"the visits: {listed(token.shares)}.\n\nNow a new token starts at the other end.",
        scene=second.walking(ending, marks(token.shares, "first token", "warmup")),
        action=Predict(
            f"What share of its visits will {NAMES[LEFT]} have?",
            [
                Guess(f"About {before} again", f"It gets {after}. {forgets}", right=True),
                Guess("Much less: it starts far away", f"It gets {after}, much as before. {forgets}"),
                Guess("A third, like every state", f"It gets {after}. The arrows favour some states."),
            ],
        ),
    )

    settled = TOKENS * token.diagram.chain.stationary[0]
    crowd, lines = (
        Crowd.following(MATRIX, TOKENS * np.eye(3)[LEFT], CROWD_STEPS),
        levels(settled, "one token's shares"),
    )
    yield Beat(
        id="stationary",
        heading="A crowd settles on the same shares",
        text=f"Release {TOKENS} tokens at {NAMES[LEFT]}, and let each arrow take its share of them. The "
        "stacks soon reach the lines.\n\nThe tokens go on moving, but as many enter each state as leave it. "
        "Shares that a step leaves unchanged are a **stationary distribution**.",
        scene=Scene(crowd.last, [crowd.panel("A crowd of tokens", lines)], [_crowd_in_words(crowd)]),
        action=Play(speed=1.6),
    )

    with_chance = partial(_with_way_back, uniforms)
    yield Beat(
        id="arrow",
        heading="The arrows alone decide the shares",
        text="Drag the knob to change the chance of stepping from "
        f"{NAMES[RIGHT]} to "
        f"{NAMES[MIDDLE]}. Make a state easier to leave, and it gets fewer visits.\n\nOne arrow moves all "
        f"three shares at once. The patients' posterior wants {listed(POSTERIOR)}. How near can you get?",
        action=Drag("chance of leaving", CHANCES, with_chance, start=0.3, text=percent, x=_KNOB_X, y=_KNOB_Y),
    )

    steady = Crowd.following(MATRIX, settled.round(), 1)
    (there, _, _), (leave, arrive, _, _) = steady.counts, steady.moving[0]
    reason = f"{percent(MATRIX[LEFT, MIDDLE])} of {there} is {leave}. So {leave} leave, and {arrive} arrive."
    yield Beat(
        id="whole",
        heading="It settles, but not on our posterior",
        text="- A Markov chain looks only at its present state.\n- If every state can reach every other, its "
        "visits settle.\n- The arrows decide where. Next: how do we choose them?",
        scene=Scene(1, [steady.panel("The settled crowd", lines)], []),
        action=Predict(
            f"Your turn. {NAMES[LEFT]} holds {there} tokens, and {percent(MATRIX[LEFT, MIDDLE])} of them "
            "leave. How many must arrive to keep it stationary?",
            [
                Guess("None: the crowd has settled", f"Only the numbers settle. {reason}"),
                Guess(f"{leave}", reason, right=True),
                Guess(f"{there}", f"Some of its tokens stay. {reason}"),
            ],
        ),
    )


def _liveliest(path: Indices) -> int:
    """The first of the four steps in a row with the most moves, so that pressing Step shows something."""
    return 1 + int(np.convolve(np.diff(path) != 0, np.ones(4), "valid").argmax())


def _step_in_words(path: Indices) -> Caption:
    before, after, named = path[:-1], path[1:], np.array(NAMES)
    return Caption.of_steps(
        "The token starts at {before}.",
        [
            "Step {n}: it moved from {before} to {after}, which had a chance of {chance}.",
            "Step {n}: it took the loop and stayed at {after}, which had a chance of {chance}.",
        ],
        {"before": named[before], "after": named[after], "chance": [*map(percent, MATRIX[before, after])]},
        case=before == after,
    )


def _crowd_in_words(crowd: Crowd) -> Caption:
    leave, enter, _, _ = crowd.moving.T
    told = Caption.of_steps(
        f"Everyone starts at {NAMES[LEFT]}.",
        [f"Step {{n}}: {{leave}} leave {NAMES[LEFT]}, and {{enter}} enter it."],
        {"enter": enter, "leave": leave},
    )
    return replace(told, tick=np.r_[0, 1 : crowd.last : 2])


def _with_way_back(uniforms: Array, chance: float) -> Scene:
    """The story's chain, with another chance of moving from the right to the middle."""
    token = Token(row_diagram(np.vstack([MATRIX[:RIGHT], [0, chance, 1 - chance]])), uniforms)
    words = f"The token's shares are {listed(token.shares)}. The posterior gives {listed(POSTERIOR)}."
    return token.finished(words, marks(POSTERIOR, "posterior"), track(_KNOB_X, _KNOB_Y))
