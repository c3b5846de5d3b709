from html import escape

import numpy as np
import pytest

from mcmc_core import InputError
from mcmc_lab.lessons.kit import links
from mcmc_lab.lessons.syllabus import SYLLABUS, load
from mcmc_lab.workshop.handout import handout, web_address
from mcmc_lab.workshop.paths import STOPS, stops


def scene_of(stop_id):
    stop = STOPS[stop_id]
    lesson = load(stop.step.route)
    return lesson.run(lesson.settings(links.read(lesson, stop.query()).values))


def test_the_paths_take_their_time_and_end_with_ones_own_table():
    for path, minutes in (("short", 45), ("long", 120)):
        first, *_, last = stops(path)
        assert last.begins + last.minutes == minutes
        assert (first.step.route, last.step.section) == ("markov_chains", "own-data")
    assert {stop.step.route for stop in stops("long")} == set(SYLLABUS)


@pytest.mark.parametrize("stop", STOPS.values(), ids=list(STOPS))
def test_each_link_is_read_without_a_notice(stop):
    link = links.read(load(stop.step.route), stop.query(presenting=True))
    assert not link.notices
    assert (link.view["tour"], link.view["present"]) == (stop.id, True)


def test_the_scenes_bear_out_the_answers():
    assert scene_of("long-chain").estimates[0].exact == pytest.approx(2 / 5)
    assert not np.any(scene_of("long-period").draws[0, ::2] % 2 != scene_of("long-period").draws[0, 0] % 2)
    small, right, large = scene_of("long-size").estimates
    assert right.ess > 3 * max(small.ess, large.ess)
    fooled = scene_of("long-trust").estimates[0]
    assert fooled.rhat <= 1.01 and fooled.ess > 400 and fooled.errors_off > 10


@pytest.mark.parametrize("solutions", [False, True])
def test_the_handout_holds_answers_only_when_asked(solutions):
    page = handout("long", "http://192.168.1.20:8501", solutions=solutions)
    for stop in stops("long"):
        assert escape(stop.step.ask) in page
        assert (escape(stop.step.answer) in page) == solutions
        assert f'href="http://192.168.1.20:8501/{stop.step.route}?' in page
    assert ("☑" in page) == ("Solution." in page) == solutions
    assert "**" not in page


def test_addresses_are_completed_or_refused():
    assert web_address(" 192.168.1.20:8501/ ") == "http://192.168.1.20:8501"
    assert web_address("https://lab.example.org/mcmc") == "https://lab.example.org/mcmc"
    for typed in ("", "my laptop", 'http://a"><img src=x>', "javascript://x"):
        with pytest.raises(InputError):
            web_address(typed)
