"""Compare samplers: a race at equal cost, and the samplers at close range."""

from mcmc_core.base import Distribution, Target
from mcmc_core.samplers.catalogue import SAMPLERS
from mcmc_core.teaching.catalogue import TARGETS
from mcmc_core.teaching.targets import normal_nd
from mcmc_lab.lesson_kit import Choice, Estimate, Lesson, Outcome, Scale, Settings, Slider, chosen
from mcmc_lab.lesson_kit.chain import Chain
from mcmc_lab.lesson_kit.estimates import Centre
from mcmc_lab.lesson_kit.own_target import chosen_target, target_controls
from mcmc_lab.lesson_kit.stage import Stage, distributions_of
from mcmc_lab.lessons.compare import sections, standings
from mcmc_lab.lessons.compare.exercises import EXERCISES
from mcmc_lab.lessons.compare.mechanisms import CLOSE_UPS, mechanism_scene, watch
from mcmc_lab.lessons.compare.race import Runner, enter, entrants, watched
from mcmc_lab.lessons.compare.race_scene import race_scene
from mcmc_lab.lessons.compare.scenarios import SCENARIOS
from mcmc_lab.lessons.compare.story import story

_LABELS = {name: entry.label for name, entry in SAMPLERS.items()}
_OR_NONE = {"none": "None", **_LABELS}


def _racing(settings: Settings) -> bool:
    return bool(settings["view"] == "race")


CONTROLS = (
    Choice(
        "view",
        "Show",
        "race",
        {"race": "The race", **{name: f"Close up: {_LABELS[name]}" for name in CLOSE_UPS}},
    ),
    *target_controls(TARGETS, "correlated"),
    Slider("dim", "Dimensions", 10, 2, 50, when=chosen("target", "normal-nd")),
    Choice("first", "First sampler", "random-walk", _LABELS, when=_racing),
    Choice("second", "Second sampler", "gibbs", _LABELS, when=_racing),
    Choice("third", "Third sampler", "hmc", _OR_NONE, when=_racing),
    Choice("fourth", "Fourth sampler", "none", _OR_NONE, place="more", when=_racing),
    Scale(
        "budget",
        "Run length (evaluations)",
        2000,
        (500, 1000, 1500, 2000, 3000, 5000, 8000),
        help="What each run may spend on the density and its gradient, warm-up included.",
        when=_racing,
    ),
    Scale("steps", "Run length (steps)", 100, (20, 50, 100, 200, 500), when=lambda s: not _racing(s)),
)


def _target(settings: Settings) -> Target:
    return normal_nd(settings["dim"]) if settings["target"] == "normal-nd" else chosen_target(settings)


def _estimate(runner: Runner, name: str, distribution: Distribution) -> Estimate:
    """Without ESS and R-hat, which the standings give over more parameters than this one."""
    centre, draws = Centre(distribution), runner.draws[..., -1]
    label = f"{runner.label}: {centre.label(name)}"
    return Estimate(label, centre.estimate(draws), centre.error(draws), centre.exact)


def _race(settings: Settings, target: Target) -> Outcome[list[Runner]]:
    names, budget = entrants(settings), settings["budget"]
    runners = [enter(name, target, budget, settings["seed"]) for name in names]
    ranked, columns = standings.finished(runners), watched(target)
    last = target.names[-1], distributions_of(target)[-1]
    return Outcome(
        scene=race_scene(Stage(target), runners, budget),
        estimates=[_estimate(runner, *last) for runner in runners if not runner.starved],
        draws=(standings.winners(runners) or ranked or runners)[0].draws,
        names=[target.names[i] for i in columns],
        detail=runners,
        remarks=standings.remarks(runners, target)
        + ["Choose another sampler to make it a race."] * (len(names) == 1),
        own_verdict=standings.verdict(runners),
    )


def _close_up(settings: Settings, target: Target) -> Outcome[list[Runner]]:
    name, steps = settings["view"], settings["steps"]
    run = watch(name, target, steps=steps, seed=settings["seed"])
    draws = run.draws[:1]
    remarks = ["This is one short chain, to show the mechanism. The race measures the samplers."]
    if draws.shape[1] < steps:
        remarks.append(f"Its steps are long here, so it stops after {draws.shape[1]}.")
    return Outcome(
        scene=mechanism_scene(name, Stage(target), run),
        estimates=[Chain(Stage(target), run).estimate(i) for i in range(min(target.dim, 2))],
        draws=draws,
        names=target.names,
        detail=[],
        remarks=remarks,
    )


def run(settings: Settings) -> Outcome[list[Runner]]:
    return (_race if _racing(settings) else _close_up)(settings, _target(settings))


LESSON = Lesson(
    route="compare",
    story=story,
    introduction=sections.INTRODUCTION,
    controls=CONTROLS,
    scenarios=SCENARIOS,
    run=run,
    short_run=lambda settings: {"budget": 500} if _racing(settings) and settings["budget"] > 1000 else {},
    below=sections.below,
    sections=sections.SECTIONS,
    maths=sections.MATHS,
    source=sections.source,
    exercises=EXERCISES,
    reading=sections.READING,
)
