"""Hidden labels: mixtures and change points by data augmentation."""

from dataclasses import replace
from typing import Any

import numpy as np

from mcmc_core.teaching.change_point import DISASTERS, ChangePoint
from mcmc_core.teaching.mixture import TwoGroups, sort_groups
from mcmc_lab.lesson_kit import (
    Choice,
    Lesson,
    Outcome,
    Scenario,
    Settings,
    Slider,
    Text,
    Toggle,
    chosen,
    estimate_mean,
    run_length,
)
from mcmc_lab.lesson_kit.handles import knob
from mcmc_lab.lesson_kit.typed_values import with_value
from mcmc_lab.lesson_kit.views import Draws
from mcmc_lab.lessons.hidden_labels import words
from mcmc_lab.lessons.hidden_labels.change import Change, find_change
from mcmc_lab.lessons.hidden_labels.groups import BURN_IN, DAYS, Grouping, group
from mcmc_lab.lessons.hidden_labels.story import story
from mcmc_lab.scene import Layer, Scene, Stops, laid_out

_is_mixture = chosen("model", "mixture")
_ROW = -0.12  # the patients lie under their bars

CONTROLS = (
    Choice("model", "Problem", "mixture", {"mixture": "Two hidden groups", "change-point": "A change point"}),
    Text(
        "days",
        "Days to recover: type your own, or drag a patient",
        "4.5 5.5 6 6.5 7 8 10 12 13 13.5 14.5 15.5",
        200,
        place="page",
        when=_is_mixture,
    ),
    Slider("spread", "Spread within a group, σ", 2.0, 0.5, 5, 0.1, when=_is_mixture),
    Toggle("sort", "Sort each draw's means", True, when=_is_mixture, help="The chain stays the same."),
    Slider(
        "years", "Years of record", len(DISASTERS), 20, len(DISASTERS), when=chosen("model", "change-point")
    ),
    run_length(1000, 5000, label="Run length (sweeps)"),
)

SCENARIOS = (
    Scenario(
        "switching",
        "Label switching",
        {"spread": 2.6, "sort": False, "steps": 5000},
        "A and B trade places, so each one's mean averages to a value between the groups.",
    ),
    Scenario(
        "stuck",
        "Groups too far apart to swap",
        {"spread": 1.0, "sort": False},
        "The chain sees only one of the two namings. Sort the means, and that no longer matters.",
    ),
    Scenario(
        "coal",
        "The year that mines became safer",
        {"model": "change-point"},
        "The year is one more unknown. Its posterior is lumpy, since each year's own count matters.",
    ),
    Scenario(
        "early",
        "Only the years up to 1895",
        {"model": "change-point", "years": 45, "steps": 5000},
        "With so few quiet years on record, the date of the change is far less certain.",
    ),
)


def run(settings: Settings) -> Outcome[Grouping | Change]:
    return _grouped(group(settings)) if _is_mixture(settings) else _changed(find_change(settings))


def _grouped(found: Grouping) -> Outcome[Grouping | Change]:
    exact, y = found.model.exact, found.model.y
    draws = sort_groups(found.run.draws) if found.is_sorted else found.run.draws
    names = ("quicker mean", "slower mean") if found.is_sorted else ("mean of A", "mean of B")
    means = exact.sorted_means if found.is_sorted else np.full(2, exact.sorted_means.mean())
    estimates = [estimate_mean(name, draws[..., i], means[i]) for i, name in enumerate(names)]
    handles = []
    for i, days in enumerate(y.tolist()):
        places = np.union1d(np.arange(DAYS.low, DAYS.high + 0.1, 0.5), [days])
        stops = Stops(places.tolist(), places, _ROW)
        handles.append(knob(f"patient {i}", f"Patient {i + 1}", days, stops, look="ring"))
    patients = Layer("points", "ink", y, _ROW, size=6, label="patient: drag one")
    chances = replace(found.chances().with_layers(patients).with_y(low=1.6 * _ROW), handles=handles)
    pictures = laid_out([found.lanes(), found.traces(), chances, found.pile()], *[(7, 1), (5, 1)] * 2)
    code = ["draw each label given the means", "draw each mean given the labels"]
    return Outcome(
        scene=Scene(found.last, pictures, [found.in_words()], clock="update", code=code),
        estimates=estimates,
        draws=draws,
        names=found.run.names,
        detail=found,
        remarks=[
            f"A and B traded places {found.swaps} times. The exact answer adds up {2 ** len(y):,} labellings."
        ],
    )


def _changed(change: Change) -> Outcome[Grouping | Change]:
    model, draws = change.model, change.run.draws
    exact = [*model.exact_rates, model.exact_chances @ model.ks]
    names = "rate before", "rate after", "years before the change"
    rates = Draws(
        change.run.path[0, :, :2].T, "disasters a year", limits=(0, 6), first=BURN_IN + 1, unit="sweep"
    )
    trace = rates.trace(labels=["before", "after"]).titled("The two rates")
    code = ["draw each rate given the year", "draw the year given the rates"]
    return Outcome(
        scene=Scene(
            change.last,
            [change.record(), change.pile(), trace],
            [change.in_words()],
            clock="sweep",
            code=code,
        ),
        estimates=[estimate_mean(name, draws[..., i], float(exact[i])) for i, name in enumerate(names)],
        draws=draws,
        names=change.run.names,
        detail=change,
    )


def _on_drag(settings: Settings, name: str, days: Any) -> Settings:
    return {"days": with_value(settings["days"], int(name.removeprefix("patient ")), days)}


LESSON = Lesson(
    route="hidden_labels",
    story=story,
    introduction=words.INTRODUCTION,
    controls=CONTROLS,
    scenarios=SCENARIOS,
    above=words.above,
    run=run,
    short_run=lambda settings: {"steps": 200} if settings["steps"] > 500 else {},
    sections=[words.typed],
    maths=words.MATHS,
    source=lambda settings: (
        [TwoGroups.chance_of_second, TwoGroups.draw_labels, TwoGroups.means_given, TwoGroups.draw_means]
        if _is_mixture(settings)
        else [ChangePoint.draw_rates, ChangePoint.draw_k]
    ),
    exercises=words.EXERCISES,
    reading=words.READING,
    on_drag=_on_drag,
)
