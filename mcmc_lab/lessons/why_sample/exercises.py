"""Exercises for the first lesson."""

from mcmc_lab.lesson_kit import Answer, Outcome, Question, Settings, Task
from mcmc_lab.lessons.why_sample.trial import Trial


def _persuades_the_sceptic(settings: Settings, outcome: Outcome[Trial]) -> str | None:
    if settings["prior"] != "sceptical" or settings["threshold"] != 0.5:
        return "Choose the sceptical prior, and ask whether p is above 0.5."
    if settings["not_recovered"] < 3:
        return "The three patients who did not recover still count: keep at least 3."
    if (chance := outcome.detail.exact_share) <= 0.95:
        return f"The exact chance is only {chance:.4f}. The sceptic needs to see more patients recover."
    return None


EXERCISES = (
    Question(
        id="root-n",
        kind="predict",
        prompt="With 1,000 draws the Monte Carlo error is about 0.012. How many draws bring it to 0.006?",
        answers=(
            Answer("2,000", "Twice the draws divide the error by √2 only, which leaves 0.008."),
            Answer("4,000"),
            Answer("1,000,000", "That is far more than enough: it would leave about 0.0004."),
        ),
        hint="The error falls as 1/√n. Try a few values of “Number of draws”.",
        solution="To halve 1/√n you need four times the n, so 4,000 draws. One more correct decimal "
        "costs a hundred times the draws.",
    ),
    Task(
        id="sceptic",
        kind="try",
        prompt="Persuade a sceptic. With the sceptical prior and 3 patients who did not recover, add "
        "recoveries until the chance that p is above 0.5 passes 0.95.",
        hint="This prior counts as much as 20 earlier patients, of whom only 4 recovered.",
        solution="It takes 27 recoveries, where the prior “No idea” needs only 9. A strong prior can be "
        "overcome, but only by more data.",
        fault=_persuades_the_sceptic,
        solved_by={"prior": "sceptical", "recovered": 27},
    ),
    Question(
        id="draws-or-data",
        kind="explain",
        prompt="You go from 1,000 draws to 10,000. What becomes more certain?",
        answers=(
            Answer(
                "The treatment's true chance p.",
                "The posterior is as wide as before. Only patients narrow it.",
            ),
            Answer("Our reading of the posterior, such as its area above 0.5."),
            Answer("Nothing: the draws are random.", "Each draw is random, but their average settles down."),
        ),
        hint="Compare the scenarios “10,000 draws” and “Ten times the patients”.",
        solution="There are two kinds of doubt. The posterior's width is doubt about p, and only data "
        "reduce it. The Monte Carlo error is doubt about our arithmetic, and draws reduce it.",
    ),
)
