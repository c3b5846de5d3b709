"""A lesson's exercises, checked against the learner's own run."""

from typing import Any

import streamlit as st

from mcmc_lab.lessons.kit import Exercise, Lesson, Outcome, Quantity, Question, Settings, Task
from mcmc_lab.readers.numbers import parse_number
from mcmc_lab.widgets.state import visitor


def draw_exercises(lesson: Lesson[Any], settings: Settings, outcome: Outcome[Any] | None) -> None:
    solved = visitor().solved.setdefault(lesson.route, set())
    st.markdown(f"{len(solved)} of {len(lesson.exercises)} solved.")

    def check(exercise: Exercise, key: str) -> None:  # a callback, so that the menu above counts it too
        fault = _fault(exercise, st.session_state.get(f"{key}-answer"), settings, outcome)
        st.session_state[f"{key}-fault"] = fault
        if not fault:
            solved.add(exercise.id)

    for exercise in lesson.exercises:
        key = f"exercise-{lesson.route}-{exercise.id}"
        with st.container(key=key), st.form(f"{key}-form"):
            tick = " ✓ Solved." * (exercise.id in solved)
            st.markdown(f"**{exercise.kind.capitalize()}.{tick}** {exercise.prompt}")
            _ask(exercise, f"{key}-answer")
            with st.container(horizontal=True):
                label = "Check my run" if isinstance(exercise, Task) else "Check"
                checked = st.form_submit_button(
                    label, key=f"{key}-check", on_click=check, args=(exercise, key)
                )
                st.popover("Hint", type="tertiary").markdown(exercise.hint)
                st.popover("Worked solution", type="tertiary").markdown(exercise.solution)
            if checked and (fault := st.session_state[f"{key}-fault"]):
                st.warning(f"Not yet. {fault}")
            elif checked:
                st.success(f"Right. {exercise.solution}")


def _ask(exercise: Exercise, key: str) -> None:
    if isinstance(exercise, Question):
        texts = [answer.text for answer in exercise.answers]
        st.radio("Your answer", texts, index=None, key=key, label_visibility="collapsed")
    elif isinstance(exercise, Quantity):
        st.text_input("Your answer", key=key, max_chars=30, placeholder="0.25 or 1/4", width=200)


def _fault(exercise: Exercise, attempt: Any, settings: Settings, outcome: Outcome[Any] | None) -> str | None:
    if isinstance(exercise, Task):
        return (
            exercise.fault(settings, outcome)
            if outcome
            else "There is no run to check: see the message above."
        )
    if isinstance(exercise, Question):
        texts = [answer.text for answer in exercise.answers]
        return "Choose an answer first." if attempt is None else exercise.fault(texts.index(attempt))
    assert isinstance(exercise, Quantity)
    typed = attempt.strip()
    given = parse_number(typed, fractions=True)
    if given is None:
        given = parse_number(typed, "comma", fractions=True)
    return "Type a number, such as 0.25 or 1/4." if given is None else exercise.fault(given)
