"""Exercises on comparing samplers."""

from mcmc_lab.lesson_kit import Answer, Outcome, Quantity, Question, Settings, Task, number
from mcmc_lab.lessons.compare import standings
from mcmc_lab.lessons.compare.race import GRADIENT_COST, Runner


def _finds_both_modes(settings: Settings, outcome: Outcome[list[Runner]]) -> str | None:
    if settings["view"] != "race" or settings["target"] != "separated-modes":
        return "Show the race, on the target “Well-separated modes”."
    ranked = [runner for runner in standings.finished(outcome.detail) if not runner.starved]
    if ranked and ranked[0].error < 10:
        return None
    if not ranked or ranked[0].biased:
        return "None of these samplers gives both modes their due. Try one that can cross the gap."
    return f"{ranked[0].label} crosses, but its error is still {number(ranked[0].error, 2)}. Give it longer."


def _beats_hmc(settings: Settings, outcome: Outcome[list[Runner]]) -> str | None:
    if settings["view"] != "race" or settings["target"] != "drug":
        return "Show the race, on the target “Drug posterior”."
    if all(runner.name != "hmc" for runner in outcome.detail):
        return "Enter HMC in the race."
    best = [runner.name for runner in standings.winners(outcome.detail)]
    if not best or "hmc" in best:
        return "Nothing beats HMC outright. Seek a sampler whose every evaluation can be a fresh draw."
    return None


EXERCISES = (
    Quantity(
        id="cost",
        kind="predict",
        prompt=f"A gradient counts as {GRADIENT_COST} evaluations. An HMC step of 12 leapfrog steps needs "
        "a gradient for each, and the density once. How many random-walk steps cost the same? Give a "
        "whole number.",
        hint="A random-walk step evaluates the density once.",
        solution=f"12 × {GRADIENT_COST} + 1 = {12 * GRADIENT_COST + 1}. A race by steps would hide that.",
        exact=lambda: 12 * GRADIENT_COST + 1,
        decimals=0,
        why_wrong="Count each gradient at its price, and then add the one density.",
    ),
    Task(
        id="modes",
        kind="try",
        prompt="On “Well-separated modes”, bring a sampler's error below 10 points.",
        hint="No step size helps: the valley is too deep. Something has to flatten it.",
        solution="Enter tempering, with 8,000 evaluations. Its hot copies cross the valley, and swaps "
        "bring their points down to the cold chain. It crosses slowly, so R-hat still asks for a "
        "longer run: an error below 10 points is the right picture, but not yet a precise one.",
        fault=_finds_both_modes,
        solved_by={"target": "separated-modes", "first": "tempering", "second": "hmc", "budget": 8000},
    ),
    Task(
        id="upset",
        kind="try",
        prompt="On “Drug posterior”, find a sampler that beats HMC outright.",
        hint="The posterior is a single hill in two dimensions, so a simple bell can be fitted to it.",
        solution="The independence sampler. Most of its proposals are accepted, each is a fresh draw, and "
        "each costs one evaluation. The fit of your own data uses it for that reason.",
        fault=_beats_hmc,
        solved_by={"target": "drug", "first": "independence", "second": "hmc", "budget": 3000},
    ),
    Question(
        id="ess",
        kind="explain",
        prompt="In “Two far modes”, HMC has the highest ESS and an R-hat near 1. Why does it lose?",
        hint="ESS and R-hat are worked out from the draws alone.",
        solution="Every HMC run explores the mode where it began, and does so well. Nothing made from "
        "those draws can know of a mode that none of them has seen. Only the exact answer shows the miss.",
        answers=(
            Answer("Its gradients use up the budget.", "Its ESS is per evaluation, so that cost is counted."),
            Answer("Its draws are nearly independent, but all from one mode."),
            Answer(
                "HMC does not leave this target invariant.",
                "It does. Given long enough it would cross, but that is far longer than any run.",
            ),
        ),
    ),
)
