"""A lesson's run for the visitor's settings, shared with other visitors unless it holds private data."""

from typing import Any

import streamlit as st

from mcmc_lab.dashboard.state import visitor
from mcmc_lab.dashboard.turns import Turns
from mcmc_lab.lesson_kit import Lesson, Outcome, Settings
from mcmc_lab.lessons import load

_TURNS = Turns(patience=0.25)


def outcome_of(lesson: Lesson[Any], settings: Settings) -> Outcome[Any]:
    stay, key = visitor().exploring, tuple(settings.items())
    if not stay.last_run or stay.last_run[0] != key:
        private = lesson.holds_private_data(settings)
        stay.last_run = key, _run(lesson, settings) if private else _shared_run(lesson.route, key)
    return stay.last_run[1]


def _run(lesson: Lesson[Any], settings: Settings) -> Outcome[Any]:
    with _TURNS.take((lesson.route, bool(lesson.shortened(settings)))):
        outcome = lesson.run(settings)
        _ = outcome.encoded_scene  # part of the same turn
        return outcome


@st.cache_resource(max_entries=24, show_spinner=False)
def _shared_run(route: str, settings: tuple[tuple[str, Any], ...]) -> Outcome[Any]:
    return _run(load(route), dict(settings))
