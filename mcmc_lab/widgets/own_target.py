"""Where the learner types a formula, and sees how it was read."""

from contextlib import suppress
from typing import Any

import streamlit as st

from mcmc_core.base import InputError
from mcmc_core.formula import typeset, typeset_name, variables
from mcmc_lab.lessons.own_target import BOUNDS, FORMULA, START, is_typed
from mcmc_lab.widgets.controls import draw_control
from mcmc_lab.widgets.lesson_page import LessonPage


def draw_own_target(page: LessonPage[Any]) -> None:
    """Call it before `page.play()`. It draws nothing unless the formula is the chosen target."""
    if not is_typed(page.settings):
        return
    formula = page.settings[FORMULA.key]
    with page.above, st.container(key="own-target"):
        typed, bounds, start, echo = st.columns([3, 1.3, 1.2, 3.5], vertical_alignment="bottom")
        for column, control in ((typed, FORMULA), (bounds, BOUNDS), (start, START)):
            with column:
                draw_control(control, page.settings)
        with suppress(InputError):  # the run reports it
            echo.latex(rf"\tilde\pi({', '.join(map(typeset_name, variables(formula)))}) = {typeset(formula)}")
