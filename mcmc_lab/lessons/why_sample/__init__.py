"""Why sample? Draws pile up into a posterior, and an integral becomes an average."""

from dataclasses import replace

import numpy as np

from mcmc_core.teaching.beta_binomial import BetaBinomial
from mcmc_lab.lesson_kit import (
    Choice,
    Lesson,
    Outcome,
    Scale,
    Scenario,
    Settings,
    Slider,
    Verdict,
    estimate_independent,
    run_length,
)
from mcmc_lab.lesson_kit.own_function import FUNCTION, with_own_function
from mcmc_lab.lessons.why_sample.exercises import EXERCISES
from mcmc_lab.lessons.why_sample.scene import trial_scene
from mcmc_lab.lessons.why_sample.sections import INTRODUCTION, MATHS, READING, SECTIONS
from mcmc_lab.lessons.why_sample.story import story
from mcmc_lab.lessons.why_sample.trial import NEXT_PATIENTS, PRIORS, Trial, draw_trial

# With fewer draws on one side of the threshold, the share's Monte Carlo error is itself unreliable.
_FEWEST_ON_A_SIDE = 5

CONTROLS = (
    Slider("recovered", "Patients who recovered", 7, 0, 100),
    Slider("not_recovered", "Patients who did not", 3, 0, 100),
    Choice(
        "prior",
        "Belief beforehand (prior)",
        "middling",
        {name: label for name, (label, _) in PRIORS.items()},
        help="Which values of p seemed plausible before any patient was treated.",
    ),
    Slider("threshold", "Question: is p above…", 0.5, 0.05, 0.95, 0.05),
    run_length(1000, 10_000, label="Number of draws"),
    replace(FUNCTION, placeholder="p/(1 - p)"),
    Slider("unknowns", "Number of unknowns", 10, 1, 30, place="page"),
    Scale("grid_points", "Grid points for each unknown", 20, (2, 5, 10, 20, 50, 100), place="page"),
)

SCENARIOS = (
    Scenario(
        "flat",
        "The story's patients",
        {"prior": "flat"},
        "With no idea beforehand, the posterior has the very shape of the likelihood.",
    ),
    Scenario(
        "middling",
        "A prior that favours a half",
        {},
        "The posterior lies between the prior and the likelihood.",
    ),
    Scenario(
        "no-data",
        "Before any patient",
        {"recovered": 0, "not_recovered": 0},
        "With no data the posterior is just the prior. Add patients one at a time, and watch it take shape.",
    ),
    Scenario(
        "more-data",
        "Ten times the patients",
        {"recovered": 70, "not_recovered": 30},
        "The same share recovered, but the posterior is far narrower: hardly a draw falls below 0.5.",
    ),
    Scenario(
        "sceptic",
        "A sceptic sees the same data",
        {"prior": "sceptical"},
        "The posterior settles between the prior and the likelihood. Ten patients do not persuade.",
    ),
    Scenario(
        "few-draws",
        "Only 50 draws",
        {"steps": 50},
        "A rough pile gives a rough answer. Press “New random run” a few times to see how much it varies.",
    ),
    Scenario(
        "many-draws",
        "10,000 draws",
        {"steps": 10_000},
        "The pile fits the curve closely, but the curve is no narrower: draws are not more patients.",
    ),
    Scenario(
        "rare",
        "A rare event",
        {"threshold": 0.9},
        "Hardly any draw lands this far out, so counting says little about how small the chance is.",
    ),
)


def run(settings: Settings) -> Outcome[Trial]:
    trial = draw_trial(settings)
    mean = trial.model.posterior.mean
    estimates = [
        estimate_independent(
            f"chance that p is above {trial.threshold:g}", trial.above.astype(float), trial.exact_share
        ),
        estimate_independent("average of p", trial.chances, mean),
        estimate_independent(
            f"recoveries to expect in the next {NEXT_PATIENTS}", trial.recoveries, NEXT_PATIENTS * mean
        ),
    ]
    outcome = Outcome(
        scene=trial_scene(trial),
        estimates=estimates,
        draws=np.column_stack([trial.chances, trial.recoveries])[None],
        names=["p", "recoveries"],
        detail=trial,
        own_verdict=_too_rare(trial),
    )
    return with_own_function(outcome, settings, trial.model.posterior, trial.model.posterior.logpdf)


def _too_rare(trial: Trial) -> Verdict | None:
    count, side, chance = min((trial.above.sum(), "above", 0), ((~trial.above).sum(), "below", 1))
    if count >= _FEWEST_ON_A_SIDE:
        return None
    return Verdict(
        False,
        f"{f'Only {count}' if count else 'None'} of the {len(trial.chances):,} draws fell {side} "
        f"{trial.threshold:g}. So the chance that p is above {trial.threshold:g} is near {chance}, but these "
        "draws cannot say how near. Rare events need more draws.",
    )


LESSON = Lesson(
    route="why_sample",
    story=story,
    introduction=INTRODUCTION,
    controls=CONTROLS,
    scenarios=SCENARIOS,
    opens_on="flat",
    run=run,
    sections=SECTIONS,
    maths=MATHS,
    source=[draw_trial, BetaBinomial],
    exercises=EXERCISES,
    reading=READING,
)
