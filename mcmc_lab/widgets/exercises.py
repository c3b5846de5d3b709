"""A lesson's exercises, checked against the learner's own run."""

from typing import Any

import streamlit as st

from mcmc_lab.lessons.kit import Exercise, Lesson, Outcome, Quantity, Question, Settings, Task
from mcmc_lab.readers.numbers import parse_number
from mcmc_lab.widgets.state import visitor


def draw_exercises(lesson: Lesson[Any], settings: Settings, outcome: Outcome[Any] | None) -> None:
    solved = visitor().solved.setdefault(lesson.route, set())
    progress = st.empty()
    for exercise in lesson.exercises:
        key = f"exercise-{lesson.route}-{exercise.id}"
        with st.container(border=True, key=key):
            heading = st.empty()
            attempt = _ask(exercise, f"{key}-answer")
            with st.container(horizontal=True):
                checked = st.button(
                    "Check my run" if isinstance(exercise, Task) else "Check", key=f"{key}-check"
                )
                st.popover("Hint", type="tertiary").markdown(exercise.hint)
                st.popover("Worked solution", type="tertiary").markdown(exercise.solution)
            if checked and (fault := _fault(exercise, attempt, settings, outcome)):
                st.warning(f"Not yet. {fault}")
            elif checked:
                solved.add(exercise.id)
                st.success(f"Right. {exercise.solution}")
            tick = " ✓ Solved." * (exercise.id in solved)
            heading.markdown(f"**{exercise.kind.capitalize()}.{tick}** {exercise.prompt}")
    progress.markdown(f"{len(solved)} of {len(lesson.exercises)} solved.")


def _ask(exercise: Exercise, key: str) -> Any:
    if isinstance(exercise, Question):
        texts = [answer.text for answer in exercise.answers]
        chosen = st.radio("Your answer", texts, index=None, key=key, label_visibility="collapsed")
        return None if chosen is None else texts.index(chosen)
    if isinstance(exercise, Quantity):
        return st.text_input("Your answer", key=key, max_chars=30, placeholder="0.25 or 1/4", width=200)
    return None


def _fault(exercise: Exercise, attempt: Any, settings: Settings, outcome: Outcome[Any] | None) -> str | None:
    if isinstance(exercise, Task):
        return (
            exercise.fault(settings, outcome)
            if outcome
            else "There is no run to check: see the message above."
        )
    if isinstance(exercise, Question):
        return "Choose an answer first." if attempt is None else exercise.fault(attempt)
    assert isinstance(exercise, Quantity)
    typed = attempt.strip()
    given = parse_number(typed, fractions=True)
    if given is None:
        given = parse_number(typed, "comma", fractions=True)
    return "Type a number, such as 0.25 or 1/4." if given is None else exercise.fault(given)
