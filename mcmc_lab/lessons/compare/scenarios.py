"""Races that different samplers win, and close-ups on the targets that show them best."""

from mcmc_lab.lesson_kit import Scenario, Settings


def _race(target: str, budget: int, first: str, second: str, third: str) -> Settings:
    return {"target": target, "budget": budget, "first": first, "second": second, "third": third}


SCENARIOS = (
    Scenario(
        "modes",
        "Two far modes",
        _race("separated-modes", 5000, "random-walk", "hmc", "tempering"),
        "All start in the lower mode. A sampler that never leaves it can still have a splendid ESS.",
    ),
    Scenario(
        "fifty",
        "Fifty dimensions",
        {**_race("normal-nd", 3000, "random-walk", "mala", "hmc"), "dim": 50},
        "The pictures show two of fifty parameters. Here a gradient is worth far more than it costs. "
        "A round normal flatters Independence and Gibbs, if you enter them.",
    ),
    Scenario(
        "drug",
        "The drug posterior",
        _race("drug", 3000, "adaptive", "nuts", "independence"),
        "With two parameters and one hill, a proposal fitted to the whole target is hard to beat.",
    ),
    Scenario(
        "pumps",
        "Known conditionals",
        _race("pumps", 3000, "adaptive", "slice", "gibbs"),
        "Eleven parameters, each with a gamma conditional from which Gibbs draws exactly.",
    ),
    Scenario(
        "funnel",
        "A funnel",
        _race("funnel", 8000, "mala", "hmc", "slice"),
        "No one step size suits both the mouth and the neck. A slice finds its own width at every move.",
    ),
    Scenario(
        "ellipse",
        "Close up: the ellipse learns",
        {"view": "adaptive"},
        "The proposal starts round. In warm-up it takes the shape of the draws so far.",
    ),
    Scenario(
        "bracket",
        "Close up: the bracket shrinks",
        {"view": "slice", "target": "two-modes"},
        "Every miss narrows the bracket, so the step never ends in a rejection.",
    ),
    Scenario(
        "ladder",
        "Close up: the ladder",
        {"view": "tempering", "target": "separated-modes", "steps": 500},
        "A hot copy crosses the gap, and swaps pass its point down to the cold chain.",
    ),
)
