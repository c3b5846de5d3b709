"""Exercises. Each `fault` method gives the reason why an attempt is wrong, or None if it is right.

Prompts, hints, solutions and reasons are Markdown, so users' text never goes into them.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from mcmc_lab.lessons.kit.controls import Settings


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

    def fault(self, chosen: int) -> str | None:
        return self.answers[chosen].why_wrong


@dataclass(frozen=True, kw_only=True)
class Quantity(Exercise):
    """A number to work out. `exact` computes it with the core, for the case that the prompt states."""

    exact: Callable[[], float]
    tolerance: float
    why_wrong: str

    def fault(self, given: float) -> str | None:
        exact = self.exact()
        if math.isclose(given, exact, abs_tol=self.tolerance):
            return None
        return f"Too {'high' if given > exact else 'low'}. {self.why_wrong}"


@dataclass(frozen=True, kw_only=True)
class Task(Exercise):
    """Something to bring about with the controls.

    `fault(settings, outcome)` judges the learner's own run. `solved_by` are settings that pass.
    """

    fault: Callable[[Settings, Any], str | None]
    solved_by: Settings
