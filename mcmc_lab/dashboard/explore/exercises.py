"""A lesson's exercises. The browser keeps the answers, and asks the server only to check a run."""

import html
import secrets
from typing import Any

from mcmc_lab.dashboard import components
from mcmc_lab.dashboard.state import visitor
from mcmc_lab.lesson_kit import Lesson, Outcome, Settings, Task
from mcmc_lab.lessons import exercise_sheet


def draw_exercises(lesson: Lesson[Any], settings: Settings, outcome: Outcome[Any] | None) -> None:
    me, checked = visitor(), None
    for task in lesson.exercises:
        if isinstance(task, Task) and task.id == me.exploring.checking:
            fault = (
                task.fault(settings, outcome)
                if outcome
                else "There is no run to check: see the message above."
            )
            checked = {"id": task.id, "fault": fault and html.escape(fault), "click": secrets.token_hex(8)}
    data = {
        "sheet": exercise_sheet(lesson.route, solutions=me.solutions),
        "hideSolutions": not me.solutions,
        "checked": checked,
        "run": str(hash(tuple(settings.items()))),
    }
    components.show("exercises", key=f"exercises-{lesson.route}", data=data, check=_ask_for_check)
    me.exploring.checking = ""


def _ask_for_check(task: str) -> None:
    visitor().exploring.checking = task
