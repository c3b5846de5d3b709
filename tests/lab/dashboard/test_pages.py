"""The pages as Streamlit runs them, without a browser."""

from urllib.parse import urlencode

import pytest
from streamlit.testing.v1 import AppTest

from mcmc_lab.lesson_kit import links
from mcmc_lab.lessons import PAGES, SYLLABUS, load
from tests.installs import ROOT
from tests.outcomes import assert_sound
from tests.pages import sections


def page(route, **query):
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=180).switch_page(f"pages/{route}.py")
    app.query_params.update(query)
    return checked(app.run())


def checked(app):
    assert not app.exception
    return app


def ask(app, values=None, **request):
    """As the browser does, with `values` over the opening ones. It gives the reply's header."""
    me = app.session_state["visitor"]
    lesson, stay = load(me.route), me.exploring
    texts = lesson.as_texts(lesson.opening) | (values or {})
    stay.request = {"serial": stay.serial + 1, "values": texts, **request}
    checked(app.run())
    return stay.reply[0]


def open_link(app, **query):
    return ask(app, edit={"link": f"?{urlencode(query)}"})


def stay_of(app):
    return app.session_state["visitor"].exploring


def test_a_server_that_has_lost_the_session_draws_the_sections_as_they_were():
    assert ask(page("gibbs", view="explore"))["follow"]
    app = page("gibbs", view="explore")
    ask(app, open="maths")
    assert [section.label for section in app.main.expander if section.children] == ["The maths"]


@pytest.mark.parametrize("route", SYLLABUS)
def test_every_scenario_runs_and_opens_every_section(route):
    lesson, app = load(route), page(route, view="explore")
    for values in [{}, *(scenario.values for scenario in lesson.scenarios)]:
        reply = open_link(app, open=" ".join(sections(route)), **links.write_changes(lesson, values))
        assert not (app.error or "fault" in reply or reply["arrival"]["notices"])
        settings, outcome = stay_of(app).last_run
        assert dict(settings) == lesson.settings(values)
        assert_sound(outcome)
        assert [bool(section.children) for section in app.main.expander if section.proto.id] == [True] * len(
            sections(route)
        )


@pytest.mark.parametrize("route", SYLLABUS)
@pytest.mark.parametrize("end", [0, -1])
def test_every_section_opens_with_all_numbers_at_a_limit(route, end):
    lesson = load(route)
    numbers = {key: c for key, c in lesson.by_key.items() if type(c.default) in (int, float)}
    values = {key: control.extremes()[end] for key, control in numbers.items()}
    app = page(route, view="explore")
    open_link(app, open=" ".join(sections(route)), **links.write_changes(lesson, values))
    assert stay_of(app).settings.items() >= values.items()


@pytest.mark.parametrize(
    ("query", "view"),
    [
        ({}, "story"),
        ({"present": "1", "utm_source": "mail"}, "story"),
        ({"view": "story", "beat": "3", "seed": "4"}, "story"),
        *(({key: "1"}, "explore") for key in ("v", "seed", "size", "step")),
        ({"open": "maths"}, "explore"),
        ({"view": "explore"}, "explore"),
    ],
)
def test_a_link_opens_the_story_unless_it_holds_something_of_explore(query, view):
    app = page("metropolis_hastings", **query)
    assert app.session_state["visitor"].view == view
    assert not app.warning


def test_a_link_to_what_has_moved_opens_its_new_page():
    me = page("drug_effect", open="own-data").session_state["visitor"]
    assert me.page == PAGES["dose_response"].title
    me = page("compare", view="nuts", target="ring", steps="50").session_state["visitor"]
    assert me.route == "hamiltonian" and me.query.items() >= {"sampler": "nuts", "target": "ring"}.items()


def test_a_link_starts_from_the_defaults_and_a_story_from_what_was_set():
    app, lesson = page("metropolis_hastings", view="explore"), load("metropolis_hastings")
    mine = {"size": "0.5", "formula": "exp(-x^2)"}
    for link, expected in (
        ("?view=story&beat=2&step=3", lesson.opening | {"size": 0.5}),
        ("?view=explore", lesson.opening),
        ("?seed=7", lesson.settings({"seed": 7})),
    ):
        assert ask(app, mine, edit={"link": link})["arrival"]["step"] is None
        assert stay_of(app).settings == expected | {"formula": "exp(-x^2)"}


def test_a_reply_holds_no_setting_but_those_that_an_edit_changes():
    app = page("metropolis_hastings", view="explore")
    assert ask(app, {"size": "0.5"})["changes"] == {}
    assert ask(app, edit={"handle": "size", "value": 0.5})["changes"] == {"size": "0.5"}
    assert "Step size" in ask(app, {"size": "-1"})["fault"]


def test_a_short_run_has_no_estimates_and_gives_way_if_it_cannot_run():
    app = page("metropolis_hastings", view="explore")
    reply = ask(app, {"steps": "10000"}, short=True)
    assert reply["short"] and "results" not in reply
    assert "Estimates" in ask(app, {"steps": "10000", "burn_in": "2000"}, short=True)["results"]


def test_the_page_is_drawn_again_only_if_it_would_change():
    app = page("drug_effect", view="explore")
    ask(app)
    assert not ask(app, {"seed": "2"})["follow"]
    assert ask(app, {"prior": "normal"})["follow"]
    open_link(app, open="likelihood")
    assert ask(app, {"hand_rise": "2"})["follow"]


def test_a_bad_link_gets_a_notice_and_a_run():
    query = {"steps": "a lot", "tour": "nowhere", "[a](b)": "1"}
    app = page("gibbs", **query)
    assert "Workshop step" in app.warning[0].value
    reply = open_link(app, **query)
    notices = " ".join(reply["arrival"]["notices"])
    assert "Run length" in notices and "[a](b)" in notices and "success" in reply["results"]
    assert r"\[a\](b)" in page("gibbs", **{"[a](b)": "1"}).warning[0].value


@pytest.mark.parametrize(
    ("query", "named"),
    [
        ({"start": "7"}, "(start)"),
        ({"step": "-3"}, "(step)"),
        ({"step": "999999"}, "(step)"),
        ({"open": "maths nope"}, "no section called nope."),
        ({"goto": "nowhere"}, "no section called nowhere."),
    ],
)
def test_a_link_that_points_at_nothing_gets_one_notice_once(query, named):
    app = page("markov_chains", **query)
    arrival = open_link(app, **query)["arrival"]
    assert [named in notice for notice in arrival["notices"]] == [True]
    assert arrival["step"] != 0 and not app.warning
    assert "arrival" not in ask(app)


@pytest.mark.parametrize("host", ["localhost", "192.0.2.7"])
def test_the_workshop_offers_solutions_only_on_its_own_computer(host, monkeypatch):
    monkeypatch.setattr("streamlit.runtime.context.ContextProxy.url", f"http://{host}:8501/workshop")
    app = page("workshop", solutions="1")
    app.session_state["sheet-gibbs"] = True
    text = " ".join(each.value for each in checked(app.run()).markdown)
    assert "Find the full conditional of `theta`" in text
    assert ("2.261" in text) == (host == "localhost")
