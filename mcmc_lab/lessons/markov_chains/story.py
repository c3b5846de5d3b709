"""The story: a token walks among three values of p. Its visits settle, but not on the posterior."""

from dataclasses import replace
from functools import partial

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.markov import analyse_chain, distributions_over_time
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
    diagram_panel,
    listed,
    marks,
    percent,
    row_diagram,
    whole_percents,
)
from mcmc_lab.lesson_kit.states.matrices import cell_outline, matrix_panel
from mcmc_lab.scene import SERIES, Axis, Caption, Layer, Panel, Scene
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Step, Story

SEED, CROWD_STEPS = 1, 12
MATRIX = np.array([[0.4, 0.6, 0], [0.4, 0.1, 0.5], [0, 0.3, 0.7]])
NEVER_STAYS = np.array([[0, 1, 0], [0.5, 0, 0.5], [0, 1, 0]])
CHANCES = np.arange(1, 11) / 10  # of the move from the right to the middle
_KNOB_X, _KNOB_Y = np.interp(CHANCES, [0, 1], [0.15, 1.4]), -0.76  # under that arrow


def story() -> Story:
    uniforms, others = np.random.default_rng(SEED).random((2, STEPS))
    token = Token(row_diagram(MATRIX), uniforms)
    few = replace(token, uniforms=uniforms[:FEW_STEPS])
    words, step = _step_in_words(few.path), Step(start=_liveliest(few.path))
    yield Beat(
        id="walk",
        heading="A token walks among three values of p",
        text="Seven of ten patients recovered, and we hope to get draws of p by walking. Start small, and "
        "allow just three values. Each is a **state**.\n\nAt every step the token follows one arrow, picked "
        "with the chance written on it. We made those chances up. Press Step a few times.",
        scene=Scene(FEW_STEPS, [few.on_diagram().titled("Three states"), few.history()], [words]),
        action=step,
    )

    used = cell_outline(few.path[:-1], few.path[1:], np.arange(FEW_STEPS) + 1)
    table = matrix_panel("The transition matrix", MATRIX, NAMES, more=[used], write=percent)
    yield Beat(
        id="matrix",
        heading="Only the present state matters",
        text="The token has no memory: how it got here makes no difference to where it goes next. Such a "
        "walk is a **Markov chain**.\n\nThe table holds the same arrows, and is called the **transition "
        "matrix**. A row lists the ways out of one state, so it adds up to 100%.",
        scene=Scene(FEW_STEPS, [few.on_diagram(), replace(table, span=None)], [words]),
        action=step,
    )

    shares = listed(token.shares)
    yield Beat(
        id="settle",
        heading="The token never settles, but its visits do",
        text="Let it run, and count the visits to each state. The token goes on hopping for ever. The bars "
        f"swing at first, then hardly move: they end at {shares}.\n\nEach visit is one "
        "draw of p, so these bars are a histogram.",
        scene=token.walking(f"After {STEPS:,} steps from {NAMES[LEFT]}, the shares are {shares}."),
        action=Play(),
    )

    second = Token(token.diagram, others, RIGHT)
    before, after = (f"{whole_percents(each.shares)[LEFT]}%" for each in (token, second))
    ending = f"From {NAMES[RIGHT]} the shares are {listed(second.shares)}: much as before."
    forgets = "The token soon forgets where it began."
    yield Beat(
        id="chain",
        heading="Now start at the other end",
        text=f"That token started at {NAMES[LEFT]}, and spent {before} of its time there. A new token "
        f"starts at {NAMES[RIGHT]}, with the same arrows. The dashed lines mark the first run's shares.",
        scene=second.walking(ending, marks(token.shares, "first run", "warmup")),
        action=Predict(
            f"After {STEPS:,} steps, what share of its visits will {NAMES[LEFT]} have?",
            [
                Guess("Much less: it starts far away", f"It gets {after}, much as before. {forgets}"),
                Guess(f"About {before} again", f"It gets {after}. {forgets}", right=True),
                Guess("A third, like every state", f"It gets {after}. The arrows favour some states."),
            ],
        ),
    )

    stationary = token.diagram.chain.stationary[0]
    yield Beat(
        id="stationary",
        heading="A crowd of tokens settles on the same shares",
        text=f"Release a huge crowd at {NAMES[LEFT]}, each token with its own luck. Soon it is spread "
        f"{listed(stationary)}.\n\nFrom then on, as many tokens enter each state as leave it, so a step "
        "changes nothing. Shares that a step leaves unchanged are a **stationary distribution**.",
        scene=replace(_crowd_scene(MATRIX), captions=[_flows_in_words()]),
        action=Play(speed=1.5),
    )

    stationary = analyse_chain(NEVER_STAYS).stationary[0]
    rhythm = (
        "Everyone is in the middle after odd steps, and nobody after even ones: a **period** of 2. "
        "One token's visits still settle, which is all we need."
    )
    yield Beat(
        id="period",
        heading="Does a crowd always settle?",
        text=f"Here no token may stay where it is. This chain too has a stationary distribution: a crowd "
        f"spread {listed(stationary)} would keep those shares. But again we release everyone at "
        f"{NAMES[LEFT]}.",
        scene=_crowd_scene(NEVER_STAYS),
        action=Predict(
            f"After exactly {CROWD_STEPS} steps, how much of the crowd is at {NAMES[MIDDLE]}?",
            [
                Guess(f"About {percent(stationary[MIDDLE])}", f"Only on average. {rhythm}"),
                Guess("All of it", f"One step earlier, yes. {rhythm}"),
                Guess("None of it", rhythm, right=True),
            ],
            speed=1.5,
        ),
    )

    with_chance = partial(_with_way_back, uniforms)
    yield Beat(
        id="arrow",
        heading="The arrows alone decide the shares",
        text="Back to our first chain. Drag the knob to change the chance of stepping from "
        f"{NAMES[RIGHT]} to "
        f"{NAMES[MIDDLE]}. Make a state easier to leave, and it gets fewer visits.\n\nOne arrow moves all "
        "three shares at once.",
        action=Drag("chance of leaving", CHANCES, with_chance, start=0.3, text=percent, x=_KNOB_X, y=_KNOB_Y),
    )

    yield Beat(
        id="whole",
        heading="It settles, but not on our posterior",
        text="- A Markov chain looks only at its present state.\n"
        "- If every state can reach every other, its visits settle, from any start.\n"
        "- The arrows decide where.\n\n"
        f"But the patients' posterior gives these three values {listed(POSTERIOR)}, and our made-up arrows "
        "miss that. How do we choose the right ones?",
        scene=token.against_the_posterior(),
        action=Play(),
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


def _flows_in_words() -> Caption:
    """The flows into and out of the left state, which a reader can check against the picture."""
    before = 100 * distributions_over_time(np.eye(3)[LEFT], MATRIX, CROWD_STEPS - 1)

    def moving(source: int, destination: int) -> list[str]:
        chance = MATRIX[source, destination]
        return [f"{chance * there:.0f}% ({chance:.0%} of {there:.0f}%)" for there in before[:, source]]

    return Caption.of_steps(
        f"Everyone starts at {NAMES[LEFT]}.",
        [f"Step {{n}}: {{enter}} of the crowd enter {NAMES[LEFT]}, and {{leave}} leave it."],
        {"enter": moving(MIDDLE, LEFT), "leave": moving(LEFT, MIDDLE)},
    )


def _crowd_scene(matrix: Array) -> Scene:
    diagram, spread = row_diagram(matrix), distributions_over_time(np.eye(3)[LEFT], matrix, CROWD_STEPS)
    start, later = f"Everyone starts at {NAMES[LEFT]}.", "After step {n}, the crowd is spread {spread}."
    words = Caption.of_steps(start, [later], {"spread": [*map(listed, spread[1:])]})
    crowd = _crowd_panel(spread, diagram.chain.stationary[0])
    return Scene(CROWD_STEPS, [diagram_panel(diagram), crowd], [words])


def _crowd_panel(spread: Array, stationary: Array) -> Panel:
    """A column for each step, divided among the states, and one for the stationary distribution."""
    shares = 100 * np.vstack([stationary, spread])
    rounded = np.array([whole_percents(row / 100) for row in shares])
    at, tick = np.r_[len(spread) + 1, np.arange(len(spread))], np.r_[0, np.arange(len(spread))]
    tops, layers = shares.cumsum(axis=1).T, []
    for name, role, share, whole, top in zip(NAMES, SERIES, shares.T, rounded.T, tops, strict=False):
        text = [str(value) * bool(value >= 8) for value in whole]
        layers += [
            Layer("bars", role, at, top, y2=top - share, tick=tick, width=0.9, alpha=0.5, label=name),
            Layer("text", "ink", at, top - share / 2, text=text, tick=tick),
        ]
    steps = [*map(str, range(len(spread))), "", ""]
    return Panel(
        "Where the crowd is",
        Axis("step; the column on the right is stationary", -0.6, at[0] + 1, names=steps),
        Axis("per cent", 0, 100),
        layers,
        "A column for each step, divided as the crowd is among the three states.",
    )


def _with_way_back(uniforms: Array, chance: float) -> Scene:
    """The story's chain, with another chance of moving from the right to the middle."""
    token = Token(row_diagram(np.vstack([MATRIX[:RIGHT], [0, chance, 1 - chance]])), uniforms)
    exact = token.diagram.chain.stationary[0]
    words = f"These arrows have stationary shares of {listed(exact)}."
    return token.finished(words, marks(exact, "stationary distribution"), track(_KNOB_X, _KNOB_Y))
