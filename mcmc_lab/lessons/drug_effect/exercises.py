"""Exercises on the drug lesson."""

from mcmc_lab.lessons.drug_effect.walk import Walk
from mcmc_lab.lessons.kit import Answer, Outcome, Quantity, Question, Settings, Task, number


def _round_steps_mix(settings: Settings, outcome: Outcome[Walk]) -> str | None:
    if settings["data"] != "beetles" or settings["proposal"] != "round":
        return "Choose the beetles and the round proposal."
    ess = outcome.estimates[1].ess
    if ess is not None and ess > 100:
        return None
    if not settings["centred"]:
        return f"The ESS of β₂ is {number(ess, 2)}. No step size suits a ridge this thin: change the ridge."
    return f"The ESS of β₂ is {number(ess, 2)}. The posterior is still far longer than wide: take longer steps, and more."


def _prior_drags_slope(settings: Settings, outcome: Outcome[Walk]) -> str | None:
    if settings["data"] != "beetles":
        return "Choose the beetles."
    slope = outcome.detail.trial.exact.mean[1]
    if slope < 30:
        return None
    why = (
        "With the dose centred, β₁ is small." if settings["centred"] else "This prior leaves the data alone."
    )
    return f"The exact mean of β₂ is still {slope:.1f}. {why}"


EXERCISES = (
    Quantity(
        id="ed50",
        kind="predict",
        prompt="A draw has β₁ = −3 and β₂ = 1.5, where x is the base-2 logarithm of the dose. At what dose do "
        "half the subjects respond, by that draw's curve?",
        hint="The probability is one half where β₁ + β₂x = 0. Then undo the logarithm.",
        solution="x = −β₁/β₂ = 2, so the dose is 2² = 4. Doing this for every draw gives the posterior of ED50.",
        exact=lambda: 2.0 ** (3 / 1.5),
        tolerance=0.05,
        why_wrong="Solve β₁ + β₂x = 0 for x, and remember that the dose is 2 to the power x.",
    ),
    Task(
        id="round",
        kind="try",
        prompt="On the beetles, with the round proposal, get an ESS above 100 for the slope β₂.",
        hint="See “Round or shaped steps”. The ridge comes from where x = 0 lies, not from the beetles.",
        solution="Centre the dose, which stands the ridge upright. It is still over 20 times as long as it is "
        "wide, so take steps of about 20 widths, and 10,000 of them. A shaped proposal needs none of this.",
        fault=_round_steps_mix,
        solved_by={"data": "beetles", "proposal": "round", "centred": True, "size": 20.0, "steps": 10_000},
    ),
    Task(
        id="prior",
        kind="try",
        prompt="The beetles' slope is about 34. Find a prior that looks vague and yet drags it below 30.",
        hint="Look at the size of the intercept β₁.",
        solution="N(0, 10²) on both. The data want β₁ near −61, six prior sds from zero, and β₂ is tied to β₁, "
        "so it falls to 27. Whether a prior is weak depends on the units and origin of x.",
        fault=_prior_drags_slope,
        solved_by={"data": "beetles", "prior": "sd-10"},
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
