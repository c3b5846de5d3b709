"""Exercises. The browser checks questions and quantities, and a task is checked against the learner's run.

Prompts, hints, solutions and reasons are Markdown, so users' text never goes into them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from mcmc_lab.lesson_kit.controls import Settings
from mcmc_lab.scene import text


@dataclass(frozen=True, kw_only=True)
class Exercise:
    id: str
    kind: Literal["predict", "try", "explain"]
    prompt: str
    hint: str
    solution: str


class Answer(NamedTuple):
    """One choice. All but the right one say why they are wrong."""

    text: str
    why_wrong: str | None = None


@dataclass(frozen=True, kw_only=True)
class Question(Exercise):
    answers: Sequence[Answer]


@dataclass(frozen=True, kw_only=True)
class Quantity(Exercise):
    """A number to work out, to the `decimals` that the prompt asks for. The core computes it, in `exact`."""

    exact: Callable[[], float]
    decimals: int
    why_wrong: str

    @property
    def accepted(self) -> tuple[float, float]:
        """The range of right answers: the exact value, rounded to `decimals` places or to more."""
        exact, reach = self.exact(), 0.5000001 * 10.0**-self.decimals
        return exact - reach, exact + reach


@dataclass(frozen=True, kw_only=True)
class Task(Exercise):
    """Something to bring about with the controls.

    `fault(settings, outcome)` says why the run falls short, or gives None. `solved_by` are settings
    that pass.
    """

    fault: Callable[[Settings, Any], str | None]
    solved_by: Settings


def for_browser(exercise: Exercise, *, solutions: bool) -> dict[str, Any]:
    """As player/exercises.js takes it, with its texts in HTML."""
    sent: dict[str, Any] = {
        "id": exercise.id,
        "kind": exercise.kind.capitalize(),
        "prompt": text.line(exercise.prompt),
        "hint": text.line(exercise.hint),
        "solution": text.line(exercise.solution) if solutions else "",
    }
    if isinstance(exercise, Question):
        answers = [
            {"text": text.line(words), "whyWrong": why and text.line(why)} for words, why in exercise.answers
        ]
        return sent | {"answers": answers}
    if isinstance(exercise, Quantity):
        return sent | {
            "accepted": [float(end) for end in exercise.accepted],
            "whyWrong": text.line(exercise.why_wrong),
        }
    return sent | {"task": True}
