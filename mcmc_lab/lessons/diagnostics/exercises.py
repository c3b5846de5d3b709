"""Exercises on diagnostics."""

from mcmc_lab.lesson_kit import Answer, Outcome, Quantity, Question, Settings, Task
from mcmc_lab.lessons.diagnostics.chains import Chains


def _burn_in_fault(settings: Settings, outcome: Outcome[Chains]) -> str | None:
    if (settings["target"], settings["starts"]) != ("normal", "one-side") or settings["distance"] < 50:
        return "Choose the scenario “Burn-in too short”, and leave its target and starts as they are."
    if outcome.verdict.trusted:
        return None
    if outcome.detail.kept.max() > 5:
        return "Part of the walk in from the starts is still kept. Lengthen the burn-in."
    return f"The walk in is gone. {outcome.verdict.text}"


def _exposure_fault(settings: Settings, outcome: Outcome[Chains]) -> str | None:
    if settings["target"] != "separated-modes":
        return "Choose the scenario “All in one mode”, and keep its target."
    if len(set((outcome.detail.kept[:, -1] > 0).tolist())) < 2:
        return "All four chains end in the same mode, so R-hat cannot show the other. Move the starts."
    if not (outcome.estimates[0].rhat or 0) > 1.1:
        return "The chains reach both modes, but R-hat is not above 1.1. Go back to the scenario's step size."
    return None


EXERCISES = (
    Question(
        id="fooled",
        kind="predict",
        prompt="A target has two modes far apart. All four chains start in the same one and never leave it. "
        "What will R-hat be after a long run?",
        hint="R-hat is computed from the draws alone. What does it compare them with?",
        answers=(
            Answer(
                "Far above 1.01", "R-hat never sees the target. It only compares the chains with each other."
            ),
            Answer("Close to 1"),
            Answer("Undefined", "The chains move freely within their mode, so R-hat can be computed."),
        ),
        solution="Close to 1: the chains agree, and all are wrong in the same way. The scenario “All in one "
        "mode” shows it. A high R-hat proves trouble, but a low one does not prove success.",
    ),
    Task(
        id="burn-in",
        kind="try",
        prompt="Choose the scenario “Burn-in too short”. Leave the starts alone, and get a run that can be "
        "trusted.",
        hint="Read from the trace the step at which the last chain joins the band.",
        fault=_burn_in_fault,
        solved_by={"starts": "one-side", "distance": 50.0, "size": 1.5, "burn_in": 200, "steps": 3000},
        solution="The chains need about 100 steps to walk in, so a burn-in of 200 removes the bias. "
        "Much more only throws good draws away. If R-hat is still just above 1.01, lengthen the run.",
    ),
    Task(
        id="expose",
        kind="try",
        prompt="Choose the scenario “All in one mode”. Get R-hat above 1.1, with chains that end in "
        "different modes.",
        hint="A longer run changes nothing. Where do the chains begin?",
        fault=_exposure_fault,
        solved_by={"target": "separated-modes", "starts": "scattered"},
        solution="Scatter the starts. Chains then settle in different modes and disagree. The sampler is no "
        "better than before, but now you know.",
    ),
    Quantity(
        id="mcse",
        kind="predict",
        prompt="A parameter has standard deviation 2. You have 10,000 draws of it, with an ESS of 400. "
        "What is the Monte Carlo error of their mean, to two decimals?",
        hint="Use the formula for independent draws, with the number that these draws are worth.",
        exact=lambda: 2 / 400**0.5,
        decimals=2,
        why_wrong="Divide the standard deviation by the square root of the ESS, not of the number of draws.",
        solution="2/√400 = 0.1. Using all 10,000 draws would claim 0.02, five times too little.",
    ),
    Question(
        id="thinning",
        kind="explain",
        prompt="A friend keeps every 20th draw, sees the autocorrelation vanish, and says that the estimate "
        "is now better. What is wrong?",
        hint="Open “Does thinning help?”, and compare the two pictures.",
        answers=(
            Answer(
                "Nothing: independent draws are better than correlated ones",
                "That holds for equal numbers of draws, but your friend has a twentieth as many.",
            ),
            Answer(
                "Thinning biases the estimate",
                "Every 20th draw still follows the target. The loss is in precision.",
            ),
            Answer("The discarded draws held some information, and removing them added none"),
        ),
        solution="Each kept draw is worth more, but there are far fewer, so the total is usually lower. "
        "Thin when draws are costly to store or to process, and not to improve an estimate.",
    ),
)
