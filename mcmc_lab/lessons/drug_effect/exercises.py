"""Exercises on the drug lesson."""

from mcmc_core.diagnostics import ess_text
from mcmc_lab.lesson_kit import Answer, Outcome, Quantity, Question, Settings, Task
from mcmc_lab.lessons.drug_effect.walk import Walk


def _round_steps_mix(settings: Settings, outcome: Outcome[Walk]) -> str | None:
    if settings["data"] != "budworm-female" or settings["proposal"] != "round":
        return "Choose the data “Budworm, female” and the round proposal."
    if settings["steps"] > 2000:
        return "A longer run always helps. Do it in 2,000 steps or fewer."
    ess = outcome.estimates[1].ess
    if ess is not None and ess > 150:
        return None
    advice = "No round step suits a ridge this thin: change the ridge."
    if settings["centred"]:
        advice = "The posterior is now nearly round. Use all 2,000 steps, each about two widths long."
    return f"The ESS of β₂ is {ess_text(ess)}. {advice}"


def _prior_drags_slope(settings: Settings, outcome: Outcome[Walk]) -> str | None:
    if settings["data"] != "beetles":
        return "Choose the beetles."
    if settings["prior"] == "normal" and min(settings["sd_intercept"], settings["sd_slope"]) < 10:
        return "That prior does not look vague. Keep both standard deviations at 10 or more."
    slope = outcome.detail.trial.exact.mean[1]
    if slope < 30:
        return None
    why = "This prior leaves the data alone."
    if settings["centred"]:
        why = "With the dose centred, β₁ is near 0 already: switch the centring off."
    return f"The exact mean of β₂ is still {slope:.2f}. {why}"


EXERCISES = (
    Quantity(
        id="ed50",
        kind="predict",
        prompt="A draw has β₁ = −3 and β₂ = 1.5, where x is the base-2 logarithm of the dose. At what dose "
        "do half the subjects respond, by that draw's curve? Give one decimal place.",
        hint="The probability is one half where β₁ + β₂x = 0. Then undo the logarithm.",
        solution="x = −β₁/β₂ = 2, so the dose is 2² = 4. Done for every draw, this gives ED50's posterior.",
        exact=lambda: 2.0 ** (3 / 1.5),
        decimals=1,
        why_wrong="Solve β₁ + β₂x = 0 for x, and remember that the dose is 2 to the power x.",
    ),
    Task(
        id="round",
        kind="try",
        prompt="On the data “Budworm, female”, with the round proposal, get an ESS above 150 for the slope "
        "β₂ in at most 2,000 steps.",
        hint="Open “Round or shaped steps”. The ridge comes from where x = 0 lies, not from the budworms.",
        solution="Centre the dose. β₁ is then the log odds amid the data, which says little about the slope. "
        "The ridge becomes a nearly round hill, and round steps of size 2 suit it.",
        fault=_round_steps_mix,
        solved_by={"data": "budworm-female", "proposal": "round", "centred": True},
    ),
    Task(
        id="prior",
        kind="try",
        prompt="The beetles' slope β₂ is about 34. Find a prior that looks vague, with no standard "
        "deviation below 10, and yet drags its exact mean below 30.",
        hint="Look at the size of the intercept β₁.",
        solution="N(0, 10²) on both. The data want β₁ near −61, six of the prior's standard deviations "
        "from zero. β₂ is tied to β₁, so it falls to 27. Whether a prior is weak depends on the units and "
        "origin of x.",
        fault=_prior_drags_slope,
        solved_by={"data": "beetles", "prior": "sd-10", "steps": 10_000},
    ),
    Question(
        id="longer",
        kind="explain",
        prompt="You run the chain a hundred times as long. What happens to the 95% interval for ED50?",
        answers=(
            Answer(
                "It becomes ten times as narrow.",
                "That is the Monte Carlo error. The interval is the posterior's own width.",
            ),
            Answer(
                "It widens without end.",
                "The chain sees rarer points, but 95% of its draws stay in the same range.",
            ),
            Answer("It settles on the exact interval, and stays that wide."),
        ),
        hint="Which uncertainty comes from the data, and which from the sampler?",
        solution="More draws describe the same posterior more exactly. Only more subjects narrow it: choose "
        "the simulated trial and raise the number at each dose.",
    ),
)
