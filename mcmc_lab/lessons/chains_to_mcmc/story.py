"""The story: refusing some moves makes a chain settle on the patients' posterior, over three values of p."""

from dataclasses import replace

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.markov import acceptance, flows, metropolis_matrix
from mcmc_lab.lesson_kit import patients
from mcmc_lab.lesson_kit.panels import shown_ticks
from mcmc_lab.lesson_kit.states import candidates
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
    listed,
    marks,
    percent,
    weighted_diagram,
)
from mcmc_lab.lesson_kit.states.crowd import MOVES, Crowd, levels
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Step, Story

SEED, FACTOR = 1, 100
MATRIX, ALPHA = metropolis_matrix(WEIGHTS, COIN), acceptance(WEIGHTS, COIN)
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

    tossed, lines = Crowd.following(COIN, WEIGHTS, 1), levels(WEIGHTS, "target")
    comes, goes, _, _ = tossed.moving[0]
    told = {
        0: f"The stacks are {_WEIGHTS_LISTED}: exactly the target.",
        1: f"On the left, {goes} leave the middle, and only {comes} come back.",
        2: "One step has spoilt the target: the stacks are {}, {} and {}.".format(*tossed.sizes[-1]),
    }
    yield Beat(
        id="flows",
        heading="A coin toss drains the heavy state",
        text="Put as many tokens on each state as it weighs. Now each tosses a coin to propose a step left "
        "or right, and takes it. A step off the end means staying.\n\nHalf of a big crowd is more than half "
        "of a small one. So too many leave the middle. Press Step.",
        scene=Scene(
            tossed.last, [tossed.panel("Every token follows its coin", lines)], [Caption.from_ticks(told)]
        ),
        action=Step(),
    )

    yield Beat(
        id="refuse",
        heading="So refuse some of the moves",
        text="A token that is refused stays where it is. We have already evened out the right-hand gap, by "
        f"refusing most who wanted to cross it.\n\nOn the left, {goes} propose to leave the middle, and "
        f"{comes} to enter it. Drag to refuse some of the {goes}, until the two flows match.",
        action=Drag("refuse", range(0, goes + 1, 2), _refusing, start=0, text=f"{{}} of {goes}".format),
    )

    balanced = Crowd.following(MATRIX, WEIGHTS, 6)
    yield Beat(
        id="balance",
        heading="You have found the rule",
        text=f"Let {comes} of the {goes} through. That share is the lighter weight ÷ the heavier, "
        f"{WEIGHTS[LEFT]:g} ÷ {WEIGHTS[MIDDLE]:g}: the **acceptance probability**.\n\nNow equal numbers "
        "cross each gap each way, which is called **detailed balance**. The tokens keep moving, yet no "
        "stack changes size. The target is stationary.",
        scene=Scene(balanced.last, [balanced.panel("With the refusals, step after step", lines)], []),
        action=Play(speed=1.4),
    )

    uniforms = np.random.default_rng(SEED).random(STEPS)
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
    lesson = "So we never need the weights' total, the normalising constant that is so hard to find."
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

    weights = np.r_[WEIGHTS[:RIGHT], WEIGHTS[MIDDLE] / 2]
    reason = "The coin points right half the time, and half of those moves are accepted."
    yield Beat(
        id="whole",
        heading="A chain that samples our posterior",
        text="- Propose a move, and sometimes refuse it.\n- Refuse just enough for detailed balance.\n"
        "- Only ratios of weights matter.\n\nNext: the same rule, for every p from 0 to 1.",
        scene=_with_hidden_chances(_by_the_rule(weights, uniforms), reason),
        action=Predict(
            f"Your turn. Now {NAMES[RIGHT]} weighs {weights[RIGHT]:g}, and the middle {weights[MIDDLE]:g}. "
            "What chance is on the arrow from the middle to the right?",
            [
                Guess("25%", reason, right=True),
                Guess("50%", f"That leaves out the coin. {reason}"),
                Guess("100%", f"Only moves to a heavier state are sure to pass. {reason}"),
            ],
        ),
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


def _refusing(refused: int) -> Scene:
    """The tokens on their way, with so many of those who propose to leave the middle for the left refused."""
    moving = flows(WEIGHTS, MATRIX)[*np.transpose(MOVES)].round().astype(np.intp)
    moving[1] = WEIGHTS[MIDDLE] * COIN[MIDDLE, LEFT] - refused
    crowd, (comes, goes) = Crowd(WEIGHTS.astype(np.intp), moving[None]), moving[:2]
    # They would have left next, so they are the top of the middle stack.
    waiting = crowd.places[1][np.abs(crowd.places[1][:, 0] - MIDDLE) < 0.25]
    on_top = waiting[np.lexsort(waiting.T)][len(waiting) - refused :]
    refusals = Layer("points", "rejected", *on_top.T, size=5, symbol="square", label="refused")
    verdict = "Too many still leave." if goes > comes else "Now too few leave."
    words = f"{goes} go left, and {comes} come right. {'Balanced!' if goes == comes else verdict}"
    after = "After this step the stacks will be {}, {} and {}".format(*crowd.sizes[-1])
    picture = crowd.panel("The tokens on their way").with_layers(refusals)
    return Scene(1, [picture], [Caption([words]), Caption([f"{after}. The target is {_WEIGHTS_LISTED}."])])


def proposals(path: Indices, uniforms: Array) -> Indices:
    """What the coin proposed at each step, with −1 and 3 off the ends.

    `walk` moves left only on a uniform number below 1/2, and right only on one above, so that is the coin.
    """
    return np.asarray(path[:-1] + np.where(uniforms < 0.5, -1, 1))


def _move_in_words(token: Token) -> Caption:
    ticks, named = shown_ticks(STEPS), np.array(NAMES)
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
