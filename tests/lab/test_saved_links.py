"""Links that people may have stored. Add to saved_links.json; never edit what is there."""

import json
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from mcmc_core.formulas import variables
from mcmc_lab.lesson_kit import links
from mcmc_lab.lesson_kit.migration import migrate
from mcmc_lab.lessons import SYLLABUS, load
from mcmc_lab.workshop.paths import STOPS
from tests.pages import sections

SAVED = json.loads(Path(__file__).with_name("saved_links.json").read_text(encoding="utf-8"))
MOVED_SECTIONS, MOVED_VIEWS = ("numerical", "own-data"), [("view", "hmc"), ("view", "nuts")]
every_route = pytest.mark.parametrize("route", SAVED)


def opened(route, query):
    """The lesson that a link leads to, and what is read of it there."""
    address = migrate(route, query)
    link = links.read(load(address.route), address.query)
    link.notices += address.notices
    return address.route, link


@every_route
def test_a_saved_link_opens_whole_and_runs(route):
    lesson, saved = load(route), SAVED[route]
    query = dict(parse_qsl(saved["query"], keep_blank_values=True))
    values = {key: value for key, value in saved["values"].items() if key != "leap"}
    still_there = " ".join(name for name in saved["view"]["open"].split() if name not in MOVED_SECTIONS)
    assert opened(route, query) == (route, links.Link(values, saved["view"] | {"open": still_there}))
    assert set(still_there.split()) <= set(sections(route))
    assert links.chosen_view(lesson, query) == "explore"
    assert lesson.run(lesson.settings(values)).scene.last >= saved["view"]["step"]


@every_route
def test_every_saved_option_limit_and_workshop_step_still_opens(route):
    for key, values in SAVED[route]["allowed"].items():
        for value in values:
            if (route, key) != ("compare", "leap") and (key, value) not in MOVED_VIEWS:
                text = str(int(value) if isinstance(value, bool) else value)  # a switch is written 0 or 1
                assert opened(route, {key: text}) == (route, links.Link({key: value}))
    places = {route, migrate(route, {"open": "own-data"}).route}
    assert {STOPS[stop].step.route for stop in SAVED[route]["tour"]} <= places


def test_a_section_that_has_moved_is_followed():
    assert migrate("inverse_transform", {"goto": "numerical"}).query == {"goto": "limits"}
    assert migrate("drug_effect", {"open": "own-data", "present": "1"}) == (
        "dose_response",
        {"present": "1"},
        (),
    )


@pytest.mark.parametrize("sampler", ["hmc", "nuts"])
def test_a_hamiltonian_close_up_opens_with_its_sampler_and_target(sampler):
    saved = SAVED["compare"]
    query = dict(parse_qsl(saved["query"], keep_blank_values=True)) | {"view": sampler, "steps": "20"}
    for target in saved["allowed"]["target"]:
        for leap in saved["allowed"]["leap"]:
            route, link = opened("compare", query | {"target": target, "leap": str(leap)})
            assert (link.values["target"], link.values["seed"]) == (target, 2718)
            assert set(link.view["open"].split()) <= set(sections(route))
            if target in load("hamiltonian").by_key["target"].options:
                assert (link.values["sampler"], link.values["step_size"], link.notices) == (sampler, leap, [])
            else:
                assert (link.values["view"], link.values["first"], len(link.notices)) == ("race", sampler, 1)


@pytest.mark.parametrize(
    ("released", "restored"),
    [
        ("e^-x^2/2", "e^(-x^2)/2"),
        ("(1+x^2)^-3 / 2 + e**-|x|*3", "(1+x^2)^(-3)/ 2 + e**(-|x|)*3"),
        ("e^-0.5*x^2*(0<x<1)", "e^(-0.5)*x^2*(0<x<1)"),
        ("1/(1+x^2)^3/2", "1/(1+x^2)^(3)/2"),
    ],
)
def test_a_formula_that_now_needs_brackets_opens_as_it_did(released, restored):
    _, link = opened("metropolis_hastings", {"target": "own", "formula": released})
    assert link.values["formula"] == restored
    assert restored in link.notices[0]
    assert variables(restored)


def test_every_lesson_has_a_saved_link():
    assert set(SAVED) == set(SYLLABUS)
