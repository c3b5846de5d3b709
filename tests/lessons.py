"""Running a lesson, and looking into its pictures."""

import subprocess
import sys
from functools import lru_cache

import numpy as np

from mcmc_lab.lessons import story_of


def runs_of(lesson):
    """`run(scenario, **changes)`. Nothing changes an outcome, so tests that ask for the same one share it."""
    scenarios = {None: {}} | {scenario.id: scenario.values for scenario in lesson.scenarios}

    @lru_cache(maxsize=16)
    def outcome(settings):
        return lesson.run(dict(settings))

    def run(scenario=None, **changes):
        return outcome(tuple(lesson.settings({**scenarios[scenario], **changes}).items()))

    return run


def beats_of(route):
    return {beat.id: beat for beat in story_of(route)}


def layer(panel, label):
    return next(each for each in panel.layers if each.label == label)


def columns(panel, label):
    return layer(panel, label).columns()


def right_guess(beat):
    return next(guess.text for guess in beat.action.guesses if guess.right)


def stacks(scene, tick):
    """The tokens of a crowd that are drawn on each state and in each gap, from left to right."""
    tokens = next(layer for layer in scene.panels[0].layers if layer.tween).columns()
    return np.bincount((2 * tokens["x"][tokens["tick"] == tick]).round().astype(int), minlength=5).tolist()


def printed_by(code):
    """By a story's listing, which must need nothing but Python."""
    program = f"import random; random.seed(0)\n{code}"
    return float(
        subprocess.run([sys.executable, "-I", "-c", program], capture_output=True, check=True).stdout
    )
