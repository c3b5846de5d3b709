"""What a reader may predict of each mistake, marked against the exact limits for the settings on screen."""

import numpy as np

from mcmc_core.base import Array
from mcmc_lab.lesson_kit import Settings
from mcmc_lab.lessons.break_it.trial import STATES, limits, on_patients, weights_and_proposal
from mcmc_lab.scene.story import Guess


def guesses(settings: Settings) -> list[Guess]:
    right, wrong = limits(settings)
    change = np.sign((wrong - right).round(9))
    harmless = not change.any()
    if on_patients(settings):
        marks = {"High values of p": change[0] > 0, "Low values of p": change[0] < 0, "None": harmless}
        reason = f"The mean of p moves from {right[0]:.3f} to {wrong[0]:.3f}, towards the gold curve."
    elif settings["mistake"] == "stale-gibbs":
        marks = {"The histogram of x": False, "The correlation": not harmless, "Nothing": harmless}
        correlation = "was 0, and stays 0" if harmless else f"goes from {right[0]:g} to 0"
        reason = f"The histogram of x stays right. The correlation {correlation}."
    else:
        weights, proposal = weights_and_proposal(settings)
        heaviest, favourite = change[weights == weights.max()], change[proposal[0] == proposal[0].max()]
        if settings["mistake"] == "no-hastings":
            marks = {
                "The heaviest": all(heaviest > 0),
                "The one proposed most": all(favourite > 0),
                "None": harmless,
            }
        else:
            marks = {
                "It grows": all(heaviest > 0),
                "It stays": all(heaviest == 0),
                "It shrinks": all(heaviest < 0),
            }
        reason = (
            "No state is proposed more than another, so no share changes."
            if harmless
            else _moves(right, wrong)
        )
    return [Guess(text, reason, bool(is_right)) for text, is_right in marks.items()]


def _moves(right: Array, wrong: Array) -> str:
    moves = (f"{name} from {a:.3f} to {b:.3f}" for name, a, b in zip(STATES, right, wrong, strict=True))
    return f"The shares move: {', '.join(moves)}."
