"""Drug effect: a dose-response curve, fitted by Metropolis-Hastings."""

from dataclasses import replace

from mcmc_core.dose_response.logistic import LogisticPosterior
from mcmc_core.samplers import Metropolis, NormalStep
from mcmc_lab.lesson_kit import (
    Choice,
    Lesson,
    Number,
    Outcome,
    Scale,
    Scenario,
    Settings,
    Slider,
    Text,
    Toggle,
    chosen,
    run_length,
)
from mcmc_lab.lesson_kit.moves import BURN_IN
from mcmc_lab.lessons.drug_effect import sections
from mcmc_lab.lessons.drug_effect.exercises import EXERCISES
from mcmc_lab.lessons.drug_effect.findings import estimates, remarks
from mcmc_lab.lessons.drug_effect.handles import on_drag
from mcmc_lab.lessons.drug_effect.scene import walk_scene
from mcmc_lab.lessons.drug_effect.story import story
from mcmc_lab.lessons.drug_effect.table import TABLE
from mcmc_lab.lessons.drug_effect.trial import DATA, PRIORS, chosen_trial
from mcmc_lab.lessons.drug_effect.walk import PROPOSALS, STARTS, STEP_SIZES, Walk, read_point, take_walk

_is_simulated = chosen("data", "simulated")


def _prior_number(key: str, label: str, default: float, low: float, high: float) -> Number:
    return Number(key, label, default, low, high, 0.1, place="page", when=chosen("prior", "normal"))


CONTROLS = (
    Choice("data", "Data", "bioassay", DATA),
    Slider("true_ed50", "True ED50", 4.0, 0, 10, 0.5, when=_is_simulated),
    Slider("true_slope", "True slope β₂", 1.0, -3, 3, 0.1, when=_is_simulated),
    Scale("subjects", "Subjects at each dose", 10, (1, 2, 5, 10, 20, 50, 100, 1000), when=_is_simulated),
    Number(
        "trial",
        "Trial number",
        1,
        1,
        9999,
        when=_is_simulated,
        help="Each number is a fresh set of subjects.",
    ),
    Choice(
        "prior", "Prior", "scaled", PRIORS, help="What is believed of the curve before the data are seen."
    ),
    _prior_number("mean_intercept", "Prior mean of β₁", 0.0, -1000, 1000),
    _prior_number("sd_intercept", "Prior sd of β₁", 2.0, 0.001, 1000),
    _prior_number("mean_slope", "Prior mean of β₂", 10.0, -1000, 1000),
    _prior_number("sd_slope", "Prior sd of β₂", 10.0, 0.001, 1000),
    _prior_number("correlation", "Prior correlation", 0.6, -0.99, 0.99),
    Choice("proposal", "Proposal q", "shaped", PROPOSALS, help="The orange outline in the first picture."),
    Scale(
        "size",
        "Step size, in posterior widths",
        2.0,
        STEP_SIZES,
        help="A width is one standard deviation at the peak. A round step uses the narrowest width.",
    ),
    run_length(2000),
    replace(BURN_IN, place="more"),
    Choice("start", "Start", "edge", STARTS, place="more"),
    Text(
        "start_at",
        "Start at β₁, β₂",
        "0, 5",
        60,
        read_point,
        place="more",
        when=chosen("start", "chosen"),
    ),
    Toggle("centred", "Centre the dose: measure x from its mean", False, place="page"),
    Slider("hand_middle", "ED50, as a percentage of the way across the doses", 70, -50, 200, 1, place="page"),
    Slider("hand_rise", "Rise in log odds across the doses", 3.0, -20, 20, 0.25, place="page"),
    TABLE,
)

SCENARIOS = (
    Scenario(
        "patients",
        "The story's fifty patients",
        {"data": "patients"},
        "Ten patients at each of five doses. The dots by the curve show the share who recovered.",
    ),
    Scenario(
        "bioassay",
        "A small bioassay",
        {},
        "Five animals at each of four doses of a toxin. The dots by the curve show the share that died.",
    ),
    Scenario(
        "correlated-prior",
        "The bioassay, with a correlated prior",
        {"prior": "normal"},
        "The usual course assignment: a normal prior in which a higher intercept goes with a steeper slope.",
    ),
    Scenario(
        "beetles",
        "Bliss's beetles",
        {"data": "beetles", "prior": "sd-100", "steps": 5000},
        "481 beetles, gassed at eight doses. The posterior is a very thin ridge. Shaped steps suit it.",
    ),
    Scenario(
        "round",
        "Round steps on a thin ridge",
        {"data": "beetles", "prior": "sd-100", "proposal": "round"},
        "A step short enough to stay on the ridge goes nowhere along it, and the band comes out wrong.",
    ),
    Scenario(
        "strong-prior",
        "A prior that only looks vague",
        {"data": "beetles", "prior": "sd-10"},
        "N(0, 10²) drags the slope from 34 to 27. The sampler is right, and the curve is too flat.",
    ),
    Scenario(
        "simulated",
        "A trial with a known truth",
        {"data": "simulated"},
        "Add subjects and the band closes in on the truth. Add steps and it does not.",
    ),
    Scenario(
        "separated",
        "Separated data",
        {"data": "simulated", "true_ed50": 3.5, "true_slope": 3.0, "subjects": 2, "steps": 5000},
        "Nobody responds below some dose and everybody above it, so only the prior limits the slope.",
    ),
    Scenario(
        "migraine",
        "A migraine trial",
        {"data": "migraine"},
        "517 patients. No dose made half of them pain-free, so ED50 is a guess from the curve's shape.",
    ),
)


def run(settings: Settings) -> Outcome[Walk]:
    walk = take_walk(chosen_trial(settings), settings)
    return Outcome(
        scene=walk_scene(walk),
        estimates=estimates(walk),
        draws=walk.run.draws,
        names=walk.run.names,
        detail=walk,
        remarks=list(remarks(walk)),
    )


LESSON = Lesson(
    route="drug_effect",
    story=story,
    introduction=sections.INTRODUCTION,
    controls=CONTROLS,
    scenarios=SCENARIOS,
    above=sections.above,
    opens_on="patients",
    run=run,
    below=sections.below,
    sections=sections.SECTIONS,
    maths=sections.MATHS,
    source=[
        LogisticPosterior.log_density,
        LogisticPosterior.log_prior,
        LogisticPosterior.log_likelihood,
        Metropolis.step,
        NormalStep,
    ],
    exercises=EXERCISES,
    reading=sections.READING,
    on_drag=on_drag,
)
