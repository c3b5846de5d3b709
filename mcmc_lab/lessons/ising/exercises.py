"""Exercises on the Ising model."""

from mcmc_core.teaching.ising import chance_up
from mcmc_lab.lesson_kit import Answer, Outcome, Quantity, Question, Settings, Task
from mcmc_lab.lessons.ising.cleaning import Cleaning
from mcmc_lab.lessons.ising.magnet import CRITICAL, Sweeps


def _lead_changes(settings: Settings, outcome: Outcome[Sweeps | Cleaning]) -> str | None:
    run = outcome.detail
    if isinstance(run, Cleaning) or run.side < 64 or settings["temperature"] > 2:
        return "Choose the magnet with 64 × 64 cells, at a temperature of 2 or less."
    blue, gold = (int(leads.sum()) for leads in (run.blue > 0.9, run.blue < 0.1))
    if min(blue, gold) >= 10:
        return None
    return f"Blue holds over 90% of the cells in {blue} sweeps, and gold in {gold}. Each needs 10."


def _heavy_noise(settings: Settings, outcome: Outcome[Sweeps | Cleaning]) -> str | None:
    if not isinstance(outcome.detail, Cleaning) or settings["picture"] != "heart" or settings["noise"] < 0.35:
        return "Choose “Clean a picture”, the heart, and a noise of 0.35 or more."
    wrong = outcome.detail.wrong_by_vote
    return None if wrong < 0.07 else f"{wrong:.1%} of the cells are still wrong."


EXERCISES = (
    Quantity(
        id="chance",
        kind="predict",
        prompt="At temperature 2, a cell has three blue neighbours and one gold. What is its chance of being "
        "redrawn blue? Give two decimals.",
        hint="Blue leads by 2 among the neighbours. The chance is 1 / (1 + exp(−2 × lead / temperature)).",
        solution="1 / (1 + exp(−2 × 2 / 2)) = 0.88. The cell's own colour plays no part.",
        exact=lambda: float(chance_up(2 / 2)),
        decimals=2,
        why_wrong="The lead is 3 − 1. Double it, and divide by the temperature.",
    ),
    Task(
        id="both-colours",
        kind="try",
        prompt="On 64 × 64 cells, at a temperature of 2 or less, make blue hold over 90% of the cells in at "
        "least 10 sweeps, and gold too.",
        hint="One cell at a time, the way from blue to gold leads through very unlikely pictures.",
        solution="Choose cluster flips. The largest cluster holds most of the grid, and a coin colours it.",
        fault=_lead_changes,
        solved_by={"temperature": 1.75, "flips": "cluster", "steps": 200},
    ),
    Task(
        id="heavy-noise",
        kind="try",
        prompt="Clean the heart at a noise of 0.35, so that under 7% of its cells are wrong.",
        hint="The heart is one large patch. Which prior expects large patches?",
        solution="A temperature of about 1.5. Much hotter, and the noise stays in.",
        fault=_heavy_noise,
        solved_by={"task": "picture", "picture": "heart", "noise": 0.35, "temperature": 1.5, "steps": 200},
    ),
    Question(
        id="crawl",
        kind="explain",
        prompt=f"At temperature {CRITICAL}, single flips give the share of blue cells a tiny ESS. Why?",
        hint="Play the run, and watch the middle of a large patch.",
        solution="A cell inside a patch is soon pulled back by its neighbours. So a patch changes only at "
        "its edge, and at this temperature patches are as wide as the grid.",
        answers=(
            Answer("Most proposals are rejected.", "This is Gibbs sampling, which rejects nothing."),
            Answer("They have the wrong target.", "Both kinds of flip match the exact list on 4 × 4 cells."),
            Answer("The patches are huge, and change only at their edges."),
        ),
    ),
)
