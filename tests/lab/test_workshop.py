import re

import pytest

from mcmc_core import InputError
from mcmc_lab.lesson_kit import links
from mcmc_lab.lessons import CORE_PATH, SYLLABUS, load, story_of
from mcmc_lab.scene.text import line
from mcmc_lab.standalone.site.workshop import workshop_files
from mcmc_lab.workshop.course import WEEKS
from mcmc_lab.workshop.handout import handout, room_address, web_address
from mcmc_lab.workshop.homework import sheets
from mcmc_lab.workshop.paths import PATHS, STOPS, stops


def right_guess(stop):
    return next(guess for guess in stop.step.prediction.guesses if guess.right)


def test_the_paths_take_their_time_keep_the_lessons_order_and_end_with_ones_own_table():
    for path, minutes in (("short", 45), ("long", 120)):
        *lessons, last = stops(path)
        assert (last.begins + last.minutes, last.step.route) == (minutes, "dose_response")
        places = [list(SYLLABUS).index(stop.step.route) for stop in lessons]
        assert places == sorted(places)
    assert {stop.step.route for stop in stops("long")} > set(CORE_PATH)


@pytest.mark.parametrize(
    "stop", [stop for stop in STOPS.values() if stop.step.route in SYLLABUS], ids=lambda stop: stop.id
)
def test_each_link_opens_a_story_at_or_before_its_question(stop):
    lesson, query = load(stop.step.route), stop.query(presenting=True)
    link = links.read(lesson, query)
    assert not link.notices and links.chosen_view(lesson, query) == "story"
    assert (link.view["tour"], link.view["present"]) == (stop.id, True)
    shown = [story_of(stop.step.route)[number - 1].action for number in stop.step.headings]
    assert link.view["beat"] == min(stop.step.headings)
    assert stop.step.prediction in [stop.step.asks, *shown]
    assert right_guess(stop).reason not in stop.step.notes


@pytest.mark.parametrize(
    "term", ["target", "proposal", "rejection sampling", "stationary", "conditional", "ESS", "R-hat"]
)
def test_the_short_class_introduces_each_term_before_it_uses_it(term):
    beats = [story_of(stop.step.route)[n - 1] for stop in stops("short") for n in stop.step.headings]
    uses = [beat.text for beat in beats if re.search(rf"\b{term}", beat.text, re.IGNORECASE)]
    assert not uses or re.search(rf"\*\*{term}", uses[0], re.IGNORECASE)


@pytest.mark.parametrize("solutions", [False, True])
@pytest.mark.parametrize("path", PATHS)
def test_the_handout_holds_answers_only_when_asked(path, solutions):
    page = handout(path, "http://192.168.1.20:8501", solutions=solutions)
    for stop in stops(path):
        assert line(stop.step.prediction.question) in page
        assert (line(right_guess(stop).reason) in page) == solutions
        assert f'href="http://192.168.1.20:8501/{stop.step.route}?' in page
    assert ("☑" in page) == ("Solution." in page) == solutions
    assert "**" not in page
    assert all(link.endswith("solutions=0") for link in re.findall(r'<a href="(.*?)"', page))


@pytest.mark.parametrize("solutions", [False, True])
def test_the_site_holds_answers_only_when_asked(solutions):
    files = dict(workshop_files("", solutions=solutions))
    everything = "".join(files.values())
    for answer in ("Gamma(5, 3)", "log_hastings", "poisson(rate[pump]", "Usual misconception", "Solution."):
        assert (answer in everything) == solutions
    linked = set(re.findall(r'href="((?:sheets/|handout).*?)"', files["workshop.html"]))
    assert linked == files.keys() - {"workshop.html"}


def test_the_course_has_every_lesson_once_and_the_sheets_in_order():
    assert len(WEEKS) == 13
    assert sorted(route for week in WEEKS for route in week.lessons) == sorted(SYLLABUS)
    assert [week.sheet for week in WEEKS if week.sheet] == list(sheets())


def test_addresses_are_completed_or_refused():
    assert web_address(" 192.168.1.20:8501/ ") == "http://192.168.1.20:8501"
    assert web_address("https://lab.example.org/mcmc") == "https://lab.example.org/mcmc"
    for typed in ("", "my laptop", 'http://a"><img src=x>', "javascript://x"):
        with pytest.raises(InputError):
            web_address(typed)


def test_a_rooms_address_loses_the_page_that_it_was_copied_with():
    here = "https://lab.example.org/workshop"  # a dashboard under a path that is also a page's name
    for typed in (
        "10.0.0.2:8501/workshop",
        "10.0.0.2:8501/Gibbs/",
        "http://10.0.0.2:8501/gibbs?view=story#top",
    ):
        assert room_address(typed, here) == "http://10.0.0.2:8501"
    assert room_address(here, here) == room_address(f"{here}/gibbs", here) == here
    assert room_address("gibbs", here) == "http://gibbs"
    with pytest.raises(InputError, match="static site"):
        room_address("https://example.org/course/index.html", here)
