"""The pages as Streamlit runs them, without a browser."""

import pytest
from streamlit.testing.v1 import AppTest

from mcmc_lab.lesson_kit import links
from mcmc_lab.lessons import PAGES, SYLLABUS, load
from tests.installs import ROOT
from tests.outcomes import assert_sound
from tests.pages import sections


def visit(route, **query):
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=180).switch_page(f"pages/{route}.py")
    app.query_params.update(query)
    return checked(app.run())


def checked(app):
    assert not app.exception
    return app


def settings_of(app, route):
    return app.session_state["visitor"].values[route]


@pytest.mark.parametrize("route", SYLLABUS)
def test_every_scenario_runs_and_opens_every_section(route):
    lesson = load(route)
    for values in [{}, *(scenario.values for scenario in lesson.scenarios)]:
        app = visit(route, open=" ".join(sections(route)), **links.write_changes(lesson, values))
        assert not app.error
        (_, settings), outcome = app.session_state["visitor"].last_run
        assert dict(settings) == lesson.settings(values)
        assert_sound(outcome)
        assert all(len(section.children) for section in app.main.expander if section.proto.expanded)


@pytest.mark.parametrize("route", SYLLABUS)
@pytest.mark.parametrize("end", [0, -1])
def test_every_section_opens_with_all_numbers_at_a_limit(route, end):
    lesson = load(route)
    numbers = {key: c for key, c in lesson.by_key.items() if type(c.default) in (int, float)}
    values = {key: control.extremes()[end] for key, control in numbers.items()}
    app = visit(route, open=" ".join(sections(route)), **links.write_changes(lesson, values))
    assert settings_of(app, route).items() >= values.items()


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
    app = visit("metropolis_hastings", **query)
    assert app.session_state["visitor"].view == view
    assert bool(app.number_input) == (view == "explore") and not app.warning


def test_a_link_to_what_has_moved_opens_its_new_page():
    me = visit("drug_effect", open="own-data").session_state["visitor"]
    assert me.page == PAGES["dose_response"].title
    me = visit("compare", view="nuts", target="ring", steps="50").session_state["visitor"]
    assert me.values["hamiltonian"].items() >= {"sampler": "nuts", "target": "ring"}.items()


def test_values_outlive_a_change_of_page_until_reset():
    app = visit("metropolis_hastings", seed="7")
    app.select_slider(key="metropolis_hastings:size").set_value(0.5).run()
    for route in ("gibbs", "metropolis_hastings"):
        app.query_params.clear()
        checked(app.switch_page(f"pages/{route}.py").run())
    assert settings_of(app, "metropolis_hastings").items() >= {"size": 0.5, "seed": 7}.items()
    next(button for button in app.button if button.label == "Reset").click().run()
    assert settings_of(app, "metropolis_hastings") == load("metropolis_hastings").settings()


def test_a_bad_link_gets_a_notice_and_a_run():
    app = visit("gibbs", steps="a lot", tour="nowhere", **{"[a](b)": "1"})
    notices = " ".join(warning.value for warning in app.warning)
    assert "Run length" in notices and "Workshop step" in notices and r"\[a\](b)" in notices
    assert app.success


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
    app = visit("markov_chains", **query)
    assert [named in notice.value for notice in app.warning] == [True]
    assert app.session_state["visitor"].step != 0
    assert not checked(app.run()).warning
