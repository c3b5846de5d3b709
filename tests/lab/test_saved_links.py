"""Links that people may have stored. Add to saved_links.json; never edit what is there."""

import json
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from mcmc_lab.lesson_kit import links
from mcmc_lab.lessons import SYLLABUS, load
from mcmc_lab.workshop.paths import STOPS
from tests.pages import sections

SAVED = json.loads(Path(__file__).with_name("saved_links.json").read_text(encoding="utf-8"))
every_route = pytest.mark.parametrize("route", SAVED)


@every_route
def test_a_saved_link_opens_whole_and_runs(route):
    lesson, saved = load(route), SAVED[route]
    link = links.read(lesson, dict(parse_qsl(saved["query"], keep_blank_values=True)))
    assert link == links.Link(saved["values"], saved["view"], notices=[])
    assert set(link.view["open"].split()) <= {*sections(route), *lesson.moved}
    assert links.chosen_view(lesson, dict(parse_qsl(saved["query"]))) == "explore"
    assert lesson.run(lesson.settings(link.values)).scene.last >= link.view["step"]


@every_route
def test_every_saved_option_limit_and_workshop_step_still_opens(route):
    for key, values in SAVED[route]["allowed"].items():
        for value in values:
            text = str(int(value) if isinstance(value, bool) else value)  # a link writes a switch as 0 or 1
            assert links.read(load(route), {key: text}) == links.Link({key: value})
    places = {route, *(place.removeprefix("/") for place in load(route).moved.values())}
    assert {STOPS[stop].step.route for stop in SAVED[route]["tour"]} <= places


def test_every_lesson_has_a_saved_link():
    assert set(SAVED) == set(SYLLABUS)
