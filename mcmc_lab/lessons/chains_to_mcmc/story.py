"""The story: refusing some moves makes a chain settle on the patients' posterior, over three values of p."""

from dataclasses import replace
from functools import partial

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.markov import acceptance, flows, metropolis_matrix
from mcmc_lab.lesson_kit import patients
from mcmc_lab.lesson_kit.states import candidates, visits
from mcmc_lab.lesson_kit.states.candidates import (
    AT_ONCE,
    COIN,
    LEFT,
    MIDDLE,
    NAMES,
    POSTERIOR,
    RIGHT,
    STEPS,
    VALUES,
    WEIGHTS,
    Token,
    diagram_panel,
    listed,
    marks,
    percent,
    row_diagram,
    weighted_diagram,
)
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Story

SEED, FACTOR = 1, 100
MATRIX, ALPHA = metropolis_matrix(WEIGHTS, COIN), acceptance(WEIGHTS, COIN)
RIGHT_WEIGHTS = (5, 12, 22, 35, 50, 70, 100, 140, 200, 300)
_WANTED = marks(POSTERIOR, "target")
_WEIGHTS_LISTED = "{:g}, {:g} and {:g}".format(*WEIGHTS)


def story() -> Story:
    wanted = candidates.bars_panel(
        "The shares of visits that we want", POSTERIOR[None], AT_ONCE, _WANTED, role="target"
    )
    words = f"Each share is a weight divided by their total, {WEIGHTS.sum():g}."
    yield Beat(
        id="weights",
        heading="This time, choose the shares first",
        text="We made up arrows, and got shares that we did not want. Now work backwards.\n\nScale the "
        f"posterior to peak at 100. Our three values of p then have heights {_WEIGHTS_LISTED}: the states' "
        "weights. We want a chain that visits each state in proportion to its weight.",
        scene=Scene.at_rest([_three_heights(), wanted], words),
    )

    uniforms = np.random.default_rng(SEED).random(STEPS)
    coin = Token(weighted_diagram(COIN, WEIGHTS), uniforms)
    ending = f"The coin gives {listed(coin.shares)}. The target is {listed(POSTERIOR)}."
    yield Beat(
        id="coin",
        heading="A coin toss ignores the weights",
        text="Begin with the simplest walk. Toss a coin to propose a step left or right, and take it. If "
        "the step would fall off the end, stay.\n\nEvery state gets about a third of the visits. The middle "
        "one deserves far more.",
        scene=coin.walking(ending, _WANTED),
        action=Play(),
    )

    flow = flows(WEIGHTS, COIN)
    yield Beat(
        id="flows",
        heading="Too many tokens leave the heavy state",
        text=f"To see why, put {_WEIGHTS_LISTED} tokens on the states: exactly the target. Now all toss "
        f"their coins, so half of each crowd goes each way.\n\nFrom the middle, {flow[MIDDLE, LEFT]:g} go "
        f"left, and only {flow[LEFT, MIDDLE]:g} come the other way. On the right it is "
        f"{flow[MIDDLE, RIGHT]:g} against {flow[RIGHT, MIDDLE]:g}. One step has spoilt the target.",
        scene=_one_step_of_a_crowd(COIN),
    )

    proposed, flow = flow[MIDDLE, LEFT], flows(WEIGHTS, MATRIX)[MIDDLE]
    left, right = (
        f"{proposed:g} tokens × {WEIGHTS[side]:g}/{WEIGHTS[MIDDLE]:g} = {flow[side]:g} go"
        for side in (LEFT, RIGHT)
    )
    sums = Caption([f"From the middle, {left} left, and {right} right."])
    yield Beat(
        id="balance",
        heading="So refuse the extra moves",
        text=f"Of the {proposed:g} who propose going left, let only {flow[LEFT]:g} go. The share let "
        f"through is the lighter weight ÷ the heavier, {WEIGHTS[LEFT]:g} ÷ {WEIGHTS[MIDDLE]:g}: the "
        "**acceptance probability**. Whoever is refused stays put.\n\nNow equal numbers cross each gap "
        "each way, which is called **detailed balance**. No crowd changes size, so the target is "
        "stationary.",
        scene=replace(_one_step_of_a_crowd(MATRIX), captions=[sums]),
    )

    token = _by_the_rule(WEIGHTS, uniforms)
    yield Beat(
        id="mcmc",
        heading="One token, following that rule, finds the target",
        text="Toss the coin. If the proposed state is heavier, go. If lighter, go with chance new weight ÷ "
        f"old weight. So the arrow from middle to left is ½ (coin) × {WEIGHTS[LEFT]:g}/{WEIGHTS[MIDDLE]:g} "
        f"(weights) = {percent(MATRIX[MIDDLE, LEFT])}.\n\nThe visits now settle on the posterior. Getting "
        "draws from a chain built for the purpose is **Markov chain Monte Carlo**, or **MCMC**.",
        scene=Scene(STEPS, [token.on_diagram(), token.visits(_WANTED)], [_move_in_words(token)]),
        action=Play(),
    )

    weights = FACTOR * WEIGHTS
    ratio = f"{weights[LEFT]:,g} ÷ {weights[MIDDLE]:,g} is still {percent(weights[LEFT] / weights[MIDDLE])}"
    ending = f"{ratio}, so the arrows and the visits are just as before."
    lesson = "So we never need the weights' total, the very thing that is hard to find in a real problem."
    yield Beat(
        id="bridge",
        heading="Suppose the weights came on another scale",
        text=f"Someone else measures the same posterior in other units, and gets weights {FACTOR} times as "
        "large: {:,g}, {:,g} and {:,g}. They build their chain by the same rule.".format(*weights),
        scene=_with_hidden_chances(_by_the_rule(weights, uniforms), ending),
        action=Predict(
            "What happens to the chances on the arrows?",
            [
                Guess(
                    "They go wrong, unless we first divide by the total",
                    f"The total would cancel: {ratio}. {lesson}",
                ),
                Guess("More moves are refused", f"{ratio}: nothing changes. {lesson}"),
                Guess("Nothing", f"{ratio}. {lesson}", right=True),
            ],
        ),
    )

    shares = 100 / (1 + WEIGHTS[:RIGHT].sum() / np.array(RIGHT_WEIGHTS))
    weighing = partial(_with_right_weight, uniforms)
    yield Beat(
        id="weight",
        heading="We can make it settle anywhere",
        text=f"Drag the knob up or down to change the weight of {NAMES[RIGHT]}, as if the patients had fared "
        "differently.\n\nThe coin stays the same, and so does the rule. The arrows adjust by themselves, and "
        "the visits follow the target wherever you put it.",
        action=Drag(
            "weight", RIGHT_WEIGHTS, weighing, start=WEIGHTS[RIGHT], x=RIGHT + 0.38, y=shares, panel=1
        ),
    )

    yield Beat(
        id="whole",
        heading="A chain that samples our posterior",
        text="- Propose a move, and sometimes refuse it.\n"
        "- Refuse just enough for detailed balance, and the visits settle on the target.\n"
        "- Each step compares two weights, and never needs their total.\n\n"
        "But p can be anything from 0 to 1, not just three values. No table could hold all those arrows. "
        "Does the rule still work?",
        scene=token.against_the_posterior(),
        action=Play(),
    )


def _by_the_rule(weights: Array, uniforms: Array) -> Token:
    return Token(weighted_diagram(metropolis_matrix(weights, COIN), weights), uniforms)


def _three_heights() -> Panel:
    grid, clear_of_the_curve = patients.GRID, np.add(VALUES, [-0.02, 0, 0.02])
    return Panel(
        "The posterior's height at three values of p",
        patients.P_AXIS,
        Axis("height", 0, 125),
        [
            Layer("line", "target", grid, 100 * patients.height(grid), size=2.5),
            Layer("bars", "target", VALUES, WEIGHTS, width=0.025),
            Layer("text", "ink", clear_of_the_curve, WEIGHTS + 11, text=[f"{w:g}" for w in WEIGHTS], size=17),
        ],
        f"The posterior's curve, with bars of heights {_WEIGHTS_LISTED} at the three values.",
    )


def _one_step_of_a_crowd(matrix: Array) -> Scene:
    """The tokens on each arrow, and in each state afterwards, when the crowds begin as the weights."""
    flow, states = flows(WEIGHTS, matrix), np.arange(3)
    after = flow.sum(axis=0)
    diagram = row_diagram(matrix, [f"{weight:g} tokens" for weight in WEIGHTS])
    labels = [[f"{count:g} {'stay' if i == j else 'go'}" for j, count in enumerate(flow[i])] for i in states]
    diagram = replace(diagram, labels=labels, widths=flow / flow.max())
    crowds = Panel(
        "Tokens in each state, after one step",
        candidates.STATE_AXIS,
        Axis("tokens", 0, 115),
        [
            Layer("bars", "draws", states, after, width=0.6, alpha=0.5, label="after"),
            visits.distribution_marks(WEIGHTS, "target", "before: the target"),
            Layer("text", "ink", states, 7, text=[f"{count:g}" for count in after], size=16),
        ],
        "A bar for each crowd after one step, and a line at its size before.",
    )
    words = f"Before the step: {_WEIGHTS_LISTED}. After it: " + "{:g}, {:g} and {:g}.".format(*after)
    return Scene.at_rest([diagram_panel(diagram).titled("Tokens that follow each arrow"), crowds], words)


def proposals(path: Indices, uniforms: Array) -> Indices:
    """What the coin proposed at each step, with −1 and 3 off the ends.

    `walk` moves left only on a uniform number below 1/2, and right only on one above, so that is the coin.
    """
    return np.asarray(path[:-1] + np.where(uniforms < 0.5, -1, 1))


def _move_in_words(token: Token) -> Caption:
    ticks, named = candidates.shown_ticks(STEPS), np.array(NAMES)
    path, steps = token.path, ticks[1:] - 1
    here, proposed = path[steps], proposals(path, token.uniforms)[steps]
    there = proposed.clip(LEFT, RIGHT)
    case = np.select([proposed != there, ALPHA[here, there] == 1, path[steps + 1] == there], [0, 1, 2], 3)
    ending = f"the shares are {listed(token.shares)}. The target is {listed(POSTERIOR)}."
    lighter = "The coin proposes {there}, which is lighter. Go with chance {new} ÷ {old}: "
    caption = Caption.of_steps(
        "The token starts at {here}.",
        [
            "The coin points off the end, so the token stays at {here}.",
            "The coin proposes {there}, which is heavier, so the token goes.",
            lighter + "this time it goes.",
            lighter + "this time it is refused.",
            f"After {STEPS:,} steps {ending}",
        ],
        {"here": named[here], "there": named[there], "old": WEIGHTS[here], "new": WEIGHTS[there]},
        case=np.r_[case[:-1], 4],
    )
    return replace(caption, tick=ticks)


def _with_hidden_chances(token: Token, ending: str) -> Scene:
    """The arrows are equally wide, and get their chances only once the reader has guessed."""
    unknown = replace(token.diagram, labels=[[""] * 3] * 3, widths=np.full((3, 3), 0.3))
    at = np.array(list(unknown.label_places.values()))
    chances = [token.diagram.labels[i][j] for i, j in unknown.label_places]
    picture = replace(token, diagram=unknown).on_diagram(
        Layer("text", "ink", at.real, at.imag, text="?", tick=0, show=1, size=15),
        Layer("text", "ink", at.real, at.imag, text=chances, tick=1, size=15),
    )
    return Scene(STEPS, [picture, token.visits()], [candidates.steps_so_far(STEPS, ending)])


def _with_right_weight(uniforms: Array, weight: float) -> Scene:
    weights = np.r_[WEIGHTS[:RIGHT], weight]
    token, target = _by_the_rule(weights, uniforms), weights / weights.sum()
    words = f"The target is {listed(target)}. In {STEPS:,} steps the chain gave {listed(token.shares)}."
    return token.finished(words, marks(target, "target"))
