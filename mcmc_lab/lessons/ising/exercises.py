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


def _does_harm(settings: Settings, outcome: Outcome[Sweeps | Cleaning]) -> str | None:
    if not isinstance(made := outcome.detail, Cleaning):
        return "Choose “Clean a picture”."
    before, after = made.wrong[0], made.wrong_by_vote
    return None if after > before else f"Cleaning takes the wrong cells from {before:.1%} to {after:.1%}."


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
        id="harm",
        kind="try",
        prompt="Find a picture and settings for which cleaning leaves more wrong cells than the noise made.",
        hint="What kind of picture does a cold prior not believe in?",
        solution="The thin rings, with a noise of 0.25 and a temperature of 1. The prior expects large "
        "patches, and the noisy cells are too weak a witness to overrule it.",
        fault=_does_harm,
        solved_by={"task": "picture", "picture": "rings", "temperature": 1.0, "steps": 200},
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
