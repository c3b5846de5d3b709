"""The blocks above and below the player: the learner's own target, and the lesson's."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from mcmc_core.base import InputError
from mcmc_lab.lesson_kit import Lesson, Outcome, Settings
from mcmc_lab.lesson_kit.blocks import Block, Controls, Message
from mcmc_lab.lesson_kit.own_target import (
    BOUNDS,
    FORMULA,
    SKETCH,
    START,
    WEIGHTED,
    WEIGHTS,
    WHOLE,
    chosen_target,
    formula_in_maths,
    is_drawn,
    is_typed,
)


def blocks_around(
    lesson: Lesson[Any], settings: Settings, outcome: Outcome[Any] | None
) -> tuple[list[Block], list[Block]]:
    above: list[Block] = []
    with suppress(InputError):  # the run reports it, and the blocks so far may hold the control to correct
        above.extend(chain(_own_target(settings), lesson.above(settings)))
    return above, list(lesson.below(outcome, settings)) if outcome else []


def _own_target(settings: Settings) -> Iterator[Block]:
    """Where the learner types a formula and sees how it was read, or draws a curve."""
    if is_drawn(settings):
        yield Controls([SKETCH.key])
    elif settings.get("target") == WEIGHTED:
        yield Controls([WEIGHTS.key])
    elif is_typed(settings):
        yield Controls([FORMULA.key, BOUNDS.key, START.key])
        if WHOLE.key in settings:
            yield Controls([WHOLE.key])
        with suppress(InputError):  # the run reports it
            yield formula_in_maths(settings[FORMULA.key])
            if (truth := chosen_target(settings).truth) and truth.doubts:
                yield Message(" ".join(truth.doubts))
