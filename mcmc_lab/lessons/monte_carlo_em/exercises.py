"""Exercises on Monte Carlo EM."""

from mcmc_core.teaching.em import Linkage, exact_em
from mcmc_lab.lesson_kit import Answer, Outcome, Quantity, Question, Settings, Task, number
from mcmc_lab.lessons.monte_carlo_em.runs import Runs


def _precise_on_a_budget(settings: Settings, outcome: Outcome[Runs]) -> str | None:
    if settings["model"] != "linkage":
        return "Choose the model “Genetic linkage”."
    runs = outcome.detail
    if (draws := runs.growing.sizes.sum()) > 2000:
        return f"The run with growing m used {draws:,} draws. Use fewer iterations, or a smaller first m."
    if (error := runs.growing.noise[0]) >= 0.0012:
        return f"Its error is still {number(error, 2)}. The last m decides that: spend more draws at the end."
    return None


EXERCISES = (
    Quantity(
        id="one-step",
        kind="predict",
        prompt="In the linkage model, exact EM is at θ = 0.5. Where is it next, to three decimals?",
        hint="The E-step gives z = 125 θ / (2 + θ). The M-step gives θ = (z + 34) / (z + 72).",
        solution="z = 125 × 0.5 / 2.5 = 25, and then θ = 59 / 97 = 0.608. That is most of the way to 0.627.",
        exact=lambda: float(exact_em(Linkage(), [0.5], 1)[1, 0]),
        decimals=3,
        why_wrong="First find the expected hidden count z, and then treat it as if it had been counted.",
    ),
    Task(
        id="budget",
        kind="try",
        prompt="In the linkage model, get the Monte Carlo error with growing m below 0.0012, "
        "on at most 2,000 draws.",
        hint="Draws in early iterations are nearly wasted: EM forgets where it was within a few steps.",
        solution="Start with m = 1 and double it for 10 iterations. That uses 1,023 draws, half of them in "
        "the last E-step, where they count.",
        fault=_precise_on_a_budget,
        solved_by={"size": 1, "growth": 100, "steps": 10},
    ),
    Question(
        id="point",
        kind="explain",
        prompt="With a fixed m, the iterates scatter about the maximum. What does that scatter measure?",
        answers=(
            Answer(
                "How uncertain θ is, given the data.", "The scatter shrinks when m grows, with no new data."
            ),
            Answer("The distance left to the maximum.", "It is as wide after 50 iterations as after 10."),
            Answer("Only the noise of the simulated E-step."),
        ),
        hint="Raise m, and watch the scatter. Did the data change?",
        solution="Monte Carlo EM is an optimiser, and its iterates are not draws from a posterior. The data "
        "leave θ uncertain by about 0.05, whatever m is. The scatter is simulation noise, of order 1/√m.",
    ),
)
