"""Where the learner types a formula and sees how it was read, or draws a curve."""

from contextlib import suppress

import numpy as np
import streamlit as st

from mcmc_core.base import InputError
from mcmc_core.formulas import typeset, typeset_name, variables
from mcmc_lab.dashboard import components, display
from mcmc_lab.dashboard.controls import draw_control
from mcmc_lab.dashboard.state import edit
from mcmc_lab.lesson_kit import Settings, sketch
from mcmc_lab.lesson_kit.own_target import BOUNDS, FORMULA, SKETCH, START, chosen_target, is_drawn, is_typed
from mcmc_lab.scene import COLOURS


def draw_own_target(settings: Settings) -> None:
    """It draws nothing unless the learner's own target is the chosen one."""
    if is_typed(settings):
        _draw_formula(settings)
    elif is_drawn(settings):
        heights = sketch.read_heights(settings[SKETCH.key]).tolist()
        data = {
            "knots": sketch.KNOTS.tolist(),
            "heights": heights,
            "tallest": sketch.TALLEST,
            "colour": COLOURS["target"],
        }
        components.show("sketch", key="sketch", data=data, drawn=_keep_curve)


def _keep_curve(heights: list[float]) -> None:
    edit(lambda settings: {SKETCH.key: SKETCH.parse(sketch.write_heights(np.array(heights)))})


def _draw_formula(settings: Settings) -> None:
    formula = settings[FORMULA.key]
    with st.container(key="own-target", gap=None):
        for column, control in zip(st.columns([4, 1.3, 1.2]), (FORMULA, BOUNDS, START), strict=True):
            with column:
                draw_control(control, settings)
        with suppress(InputError):  # the run reports it
            names = ", ".join(map(typeset_name, variables(formula)))
            # Inline maths wraps, where a displayed formula would be cut off.
            st.markdown(rf"$\displaystyle \tilde\pi({names}) = {typeset(formula)}$")
            if (truth := chosen_target(settings).truth) and truth.doubts:
                st.caption(display.plain(" ".join(truth.doubts)))
