"""The integrals that the story tells of, and that Explore offers."""

from mcmc_lab.lesson_kit import Scenario

CIRCLE, ARCH, PARABOLA = "4*sqrt(1 - x^2)", "8*sqrt(x*(1 - x))", "1 - x^2"
BELL, EDGE = "dnorm(x, 0, 1)", 4.5


def tilted(centre: float) -> str:
    return f"dnorm(x, {centre:g}, 1)"


FLOOD = {"function": f"x > {EDGE}", "under": BELL, "bounds": "", "control": "", "method": "importance"}

SCENARIOS = (
    Scenario("pi", "The story's π", {}, "Every method gets the same number of draws. Compare their errors."),
    Scenario(
        "arch",
        "An arch, where mirrors fail",
        {"function": ARCH, "control": "x*(1 - x)", "method": "antithetic"},
        "Mirror images have equal heights, so half of the draws are wasted.",
    ),
    Scenario(
        "ln2",
        "ln 2, six ways",
        {"function": "1/(1 + x)", "control": "x", "proposal": "2 - x", "method": "importance"},
        "A proposal with the function's own shape evens out the weighted values.",
    ),
    Scenario(
        "flood",
        "The story's flood",
        {**FLOOD, "proposal": tilted(EDGE)},
        "Only the tilted proposal sees a flood. Change its mean, and watch what a draw is worth.",
    ),
    Scenario(
        "thin-tails",
        "A proposal with thin tails",
        {**FLOOD, "function": "x^2", "proposal": "dnorm(x, 0, 0.5)"},
        "The weights have infinite variance, so the estimate jumps, and gets no error bar.",
    ),
    Scenario(
        "disc",
        "Two variables: darts at a disc",
        {"function": "x^2 + y^2 < 1", "bounds": "-1, 1; -1, 1", "control": "x^2 + y^2", "steps": 2000},
        "Strata are now squares. Only those on the disc's edge leave anything to chance.",
    ),
)
