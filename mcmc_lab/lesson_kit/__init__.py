"""What every lesson is made of. See "Add a lesson" in docs/architecture.md."""

from mcmc_lab.lesson_kit.controls import (
    SEED,
    Choice,
    Control,
    Number,
    Scale,
    Settings,
    Slider,
    Text,
    Toggle,
    chosen,
    run_length,
)
from mcmc_lab.lesson_kit.estimates import (
    Estimate,
    Verdict,
    estimate_centre,
    estimate_independent,
    estimate_mean,
    judge,
    number,
)
from mcmc_lab.lesson_kit.exercises import Answer, Exercise, Quantity, Question, Task
from mcmc_lab.lesson_kit.lesson import Lesson, Outcome, Scenario, Section, section, section_without_run

__all__ = [
    "SEED",
    "Answer",
    "Choice",
    "Control",
    "Estimate",
    "Exercise",
    "Lesson",
    "Number",
    "Outcome",
    "Quantity",
    "Question",
    "Scale",
    "Scenario",
    "Section",
    "Settings",
    "Slider",
    "Task",
    "Text",
    "Toggle",
    "Verdict",
    "chosen",
    "estimate_centre",
    "estimate_independent",
    "estimate_mean",
    "judge",
    "number",
    "run_length",
    "section",
    "section_without_run",
]
