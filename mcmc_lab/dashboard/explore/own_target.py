"""Where the learner types a formula and sees how it was read, or draws a curve."""

from collections.abc import Iterator
from contextlib import suppress

from mcmc_core.base import InputError
from mcmc_core.formulas import typeset, typeset_name, variables
from mcmc_lab.lesson_kit import Settings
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
    is_drawn,
    is_typed,
)


def own_target_blocks(settings: Settings) -> Iterator[Block]:
    """There are none unless the learner's own target is the chosen one."""
    if is_drawn(settings):
        yield Controls([SKETCH.key])
    elif settings.get("target") == WEIGHTED:
        yield Controls([WEIGHTS.key])
    elif is_typed(settings):
        yield Controls([FORMULA.key, BOUNDS.key, START.key])
        if WHOLE.key in settings:
            yield Controls([WHOLE.key])
        with suppress(InputError):  # the run reports it
            formula = settings[FORMULA.key]
            names = ", ".join(map(typeset_name, variables(formula)))
            # Inline maths wraps, where a displayed formula would be cut off.
            yield rf"$\displaystyle \tilde\pi({names}) = {typeset(formula)}$"
            if (truth := chosen_target(settings).truth) and truth.doubts:
                yield Message(" ".join(truth.doubts))
