"""A lesson's run for the visitor's settings, shared with other visitors unless it holds private data."""

from functools import lru_cache
from typing import Any

from mcmc_lab.dashboard.state import visitor
from mcmc_lab.dashboard.turns import Turns
from mcmc_lab.lesson_kit import Lesson, Outcome, Settings
from mcmc_lab.lessons import load

_TURNS = Turns(patience=0.25)


def outcome_of(lesson: Lesson[Any], settings: Settings) -> Outcome[Any]:
    stay, key = visitor().exploring, tuple(settings.items())
    if not stay.last_run or stay.last_run[0] != key:
        # The cache is asked in turn too, so that a room that opens one link waits for one run.
        with _TURNS.take((lesson.route, bool(lesson.shortened(settings)))):
            run = _run if lesson.holds_private_data(settings) else _shared_run
            stay.last_run = key, run(lesson.route, key)
    return stay.last_run[1]


def _run(route: str, settings: tuple[tuple[str, Any], ...]) -> Outcome[Any]:
    outcome = load(route).run(dict(settings))
    _ = outcome.encoded_scene  # part of the same turn
    return outcome


# Streamlit's own cache keeps a lock for every key that it has ever seen, and a drag makes many.
_shared_run = lru_cache(maxsize=24)(_run)
