"""Model checking: simulated tables, leave-one-out, and a decision made from draws."""

from dataclasses import replace
from typing import Any

import numpy as np

from mcmc_core.inference.leave_one_out import psis_loo
from mcmc_core.teaching.regression import Regression
from mcmc_lab.lesson_kit import (
    Choice,
    Lesson,
    Outcome,
    Scenario,
    Settings,
    Slider,
    Text,
    Verdict,
    estimate_mean,
    judge,
    run_length,
)
from mcmc_lab.lesson_kit.handles import knob
from mcmc_lab.lesson_kit.typed_values import with_value
from mcmc_lab.lessons.model_checking import pictures, words
from mcmc_lab.lessons.model_checking.field import (
    KGS,
    MOST_TONNES,
    PRICE,
    STATISTICS,
    SURPRISING,
    YIELDS,
    Fit,
    fit,
)
from mcmc_lab.lessons.model_checking.story import story
from mcmc_lab.scene import Caption, Scene, Stops

CONTROLS = (
    Slider("degree", "Degree: 1 is a line, 2 a curve", 1, 1, words.MOST_DEGREE),
    Choice(
        "statistic",
        "What to check",
        "bend",
        {name: each.label for name, each in STATISTICS.items()},
        help="The bend is how far the middle third lies above the ends. A jump is between neighbours.",
    ),
    Slider(
        "cost", "Cost of a kg of fertiliser", 2.0, 0, 8, 0.5, help=f"A tonne of the crop sells for {PRICE}."
    ),
    Text("yields", "Yields, from no fertiliser to the most", YIELDS, 400, place="page"),
    run_length(500, 2000, label="Draws in each chain"),
)

SCENARIOS = (
    Scenario(
        "curve", "A curve", {"degree": 2}, "Its tables bend as the real one does, and its profit has a peak."
    ),
    Scenario(
        "wiggly",
        "Too free a curve",
        {"degree": 9},
        "It passes the check, but it follows the scatter. Open “Compare all the models”.",
    ),
    Scenario(
        "outlier",
        "One odd field",
        {"degree": 2, "yields": with_value(YIELDS, 9, 1.0), "statistic": "jump"},
        "The model widens its scatter for every field, to account for one.",
    ),
)


def run(settings: Settings) -> Outcome[Fit]:
    found, statistic, cost = fit(settings), STATISTICS[settings["statistic"]], settings["cost"]
    best, p = KGS[[found.profits(cost).mean(axis=(0, 1)).argmax()]], found.p_value(statistic)
    estimates = [
        estimate_mean("variance of the scatter, σ²", found.run.draws[..., -1], found.model.exact_variance),
        estimate_mean(
            f"profit at {best[0]:g} kg", found.profits(cost, best)[..., 0], found.exact_profits(cost, best)[0]
        ),
    ]
    checked = f"{p:.1%} of the simulated tables reach the real one's value"
    is_poor = judge(estimates).trusted and not SURPRISING <= p <= 1 - SURPRISING
    return Outcome(
        scene=_scene(found, settings),
        estimates=estimates,
        draws=found.run.draws,
        names=found.run.names,
        detail=found,
        remarks=[f"Under this model, the best amount is {best[0]:g} kg."]
        + [f"In this check, {checked}."] * (not is_poor),
        own_verdict=Verdict(False, f"The chains are sound, but the model is poor: {checked}.")
        if is_poor
        else None,
    )


def _scene(found: Fit, settings: Settings) -> Scene:
    statistic, handles = STATISTICS[settings["statistic"]], []
    for i, (kg, tonnes) in enumerate(zip(found.kg.tolist(), found.model.y.tolist(), strict=True)):
        heights = np.union1d(np.arange(5 * MOST_TONNES + 1) / 5, [tonnes])
        handles.append(
            knob(f"field {i}", f"Field {i + 1}", tonnes, Stops(heights.tolist(), kg, heights), look="ring")
        )
    trial = pictures.field(found, "The trial", pictures.curves(found), pictures.simulated(found))
    panels = [
        replace(trial, handles=handles),
        pictures.check(found, statistic, "The check"),
        pictures.traces(found),
        pictures.profit(found, settings["cost"]),
    ]
    reached = (statistic.of(found.tables) >= statistic.of(found.model.y)).sum(axis=0).cumsum()
    told = Caption.of_steps(
        "No table has been simulated yet.",
        ["Of {tables} simulated tables, {reached} reach the real one's value."],
        {"tables": len(found.tables) * np.arange(1, len(reached) + 1), "reached": reached},
        lines=[(0, 1, 2)],
    )
    code = ["draw β and σ", "simulate a table from them", "compare its statistic with the real one"]
    return Scene(len(reached), panels, [told], clock="draw", code=code)


def _on_drag(settings: Settings, name: str, tonnes: Any) -> Settings:
    return {"yields": with_value(settings["yields"], int(name.removeprefix("field ")), tonnes)}


LESSON = Lesson(
    route="model_checking",
    story=story,
    introduction=words.INTRODUCTION,
    controls=CONTROLS,
    scenarios=SCENARIOS,
    above=words.above,
    run=run,
    sections=[words.compare],
    maths=words.MATHS,
    source=[
        Regression.draw_beta,
        Regression.draw_variance,
        Regression.simulate,
        Fit.p_value,
        psis_loo,
        Fit.profits,
    ],
    exercises=words.EXERCISES,
    reading=words.READING,
    on_drag=_on_drag,
)
