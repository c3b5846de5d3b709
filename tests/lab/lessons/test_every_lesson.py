"""What holds for each lesson in the syllabus."""

import re
from functools import lru_cache

import numpy as np
import pytest

from mcmc_core import InputError
from mcmc_lab.lesson_kit import Choice, Quantity, Question, Task, Toggle
from mcmc_lab.lessons import SYLLABUS, load
from tests.outcomes import assert_sound

LESSONS = [load(route) for route in SYLLABUS]
every_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=list(SYLLABUS))


def each(things, name):
    cases = [
        pytest.param(one, thing, id=f"{one.route}-{name(thing)}") for one in LESSONS for thing in things(one)
    ]
    return pytest.mark.parametrize(("lesson", "thing"), cases)


def exercises(kind):
    return each(lambda lesson: [e for e in lesson.exercises if isinstance(e, kind)], lambda e: e.id)


def run(lesson, settings):
    """Many tests ask for the default run, or for the same end of a control."""
    return _run(lesson.route, tuple(settings.items()))


@lru_cache(maxsize=64)
def _run(route, settings):
    outcome = load(route).run(dict(settings))
    assert_sound(outcome)
    return outcome


def showing(lesson, control):
    """Settings under which the control is on show."""
    choices = [{c.key: option} for c in lesson.controls if isinstance(c, Choice) for option in c.options]
    starts = [{}, *(scenario.values for scenario in lesson.scenarios), *choices]
    switches = [{}, *({c.key: True} for c in lesson.controls if isinstance(c, Toggle))]
    candidates = (lesson.settings({**start, **switch}) for switch in switches for start in starts)
    return next(settings for settings in candidates if control.when(settings))


def run_or_explain(lesson, settings):
    """Whether the settings ran. Those that cannot must say why."""
    try:
        run(lesson, settings)
    except InputError as error:
        assert len(str(error).split()) >= 5
        return False
    return True


@every_lesson
def test_arrival_is_small_and_meaningful(lesson):
    settings = lesson.settings()
    outcome = run(lesson, settings)
    assert len(outcome.scene.panels) <= (5 if lesson.route == "drug_effect" else 4)
    assert sum(control.place == "main" and control.when(settings) for control in lesson.controls) <= 6
    assert any(estimate.exact is not None for estimate in outcome.estimates)
    assert lesson.scenarios


@every_lesson
def test_a_seed_repeats_a_run_and_another_changes_it(lesson):
    first, again, other = (lesson.run(lesson.settings({"seed": seed})) for seed in (5, 5, 6))
    assert first.encoded_scene == again.encoded_scene
    assert not np.array_equal(first.draws, other.draws)


@each(lambda lesson: lesson.scenarios, lambda scenario: scenario.id)
def test_scenarios_keep_to_the_limits(lesson, thing):
    """They are run in dashboard/test_pages.py."""
    for key, value in thing.values.items():
        control = lesson.by_key[key]
        assert control.parse(control.format(value)) == value


@each(lambda lesson: [c for c in lesson.by_key.values() if c.extremes()], lambda control: control.key)
def test_each_control_at_its_limits(lesson, thing):
    settings = showing(lesson, thing)
    assert any([run_or_explain(lesson, settings | {thing.key: value}) for value in thing.extremes()])  # noqa: C419


@every_lesson
def test_random_corners_of_all_controls(lesson):
    rng = np.random.default_rng(0)
    limits = {key: values for key, control in lesson.by_key.items() if (values := control.extremes())}
    corners = [{key: values[rng.integers(len(values))] for key, values in limits.items()} for _ in range(12)]
    assert sum(run_or_explain(lesson, lesson.settings(corner)) for corner in corners)


@every_lesson
def test_exercises_ask_to_predict_try_and_explain(lesson):
    assert {exercise.kind for exercise in lesson.exercises} == {"predict", "try", "explain"}
    assert len({exercise.id for exercise in lesson.exercises}) == len(lesson.exercises)
    for exercise in lesson.exercises:
        for text in (exercise.prompt, exercise.hint, exercise.solution):
            assert text and not re.search(r"[$\\]", text), "the handout cannot print LaTeX"


@exercises(Question)
def test_a_question_has_one_right_answer_and_reasons_for_the_rest(lesson, thing):
    faults = [answer.why_wrong for answer in thing.answers]
    assert faults.count(None) == 1 and len(faults) > 1 and "" not in faults


@exercises(Quantity)
def test_a_quantity_takes_the_value_in_its_solution_and_no_other(lesson, thing):
    decimals = [
        float(word)
        for word in re.findall(r"-?\d+\.?\d*", re.sub(r"(?<=\d),", "", thing.solution.replace("−", "-")))
    ]
    fractions = [int(a) / int(b) for a, b in re.findall(r"(\d+)/(\d+)", thing.solution)]
    low, high = thing.accepted
    assert any(low <= value <= high for value in decimals + fractions)
    rounded, unit = round(thing.exact(), thing.decimals), 10.0**-thing.decimals
    assert rounded - unit < low <= rounded <= high < rounded + unit
    asked = {0: "whole number|nearest|How many", 1: "one decimal", 2: "two decimals", 3: "three decimals"}
    assert re.search(asked[thing.decimals], thing.prompt)


@exercises(Task)
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_task_is_unsolved_on_arrival_and_can_be_solved(lesson, thing, seed):
    arrival, solved = lesson.settings({"seed": seed}), lesson.settings({"seed": seed, **thing.solved_by})
    assert thing.fault(arrival, run(lesson, arrival))
    assert thing.fault(solved, run(lesson, solved)) is None
    for key, value in thing.solved_by.items():
        assert lesson.by_key[key].parse(lesson.by_key[key].format(value)) == value


@every_lesson
def test_each_handle_sets_controls_within_their_limits(lesson):
    settings = lesson.settings()
    for panel in run(lesson, settings).scene.panels:
        for handle in panel.handles:
            ends = (
                [handle.stops.values[0], handle.stops.values[-1]]
                if handle.stops
                else [[handle.x + 1, handle.y]]
            )
            changes = [lesson.dragged(settings, handle.name, value) for value in ends]
            assert any(settings | change != settings for change in changes), handle.name
            for key, value in (pair for change in changes for pair in change.items()):
                assert lesson.by_key[key].parse(lesson.by_key[key].format(value)) == value


@every_lesson
def test_no_scenario_overwrites_what_follows_the_learner_between_lessons(lesson):
    shared = {control.key for control in lesson.controls if control.shared}
    assert not [scenario.id for scenario in lesson.scenarios if shared & scenario.values.keys()]
