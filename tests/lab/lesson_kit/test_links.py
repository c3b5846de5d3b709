from urllib.parse import parse_qsl, urlencode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcmc_lab.lesson_kit import Number, Scale, links
from mcmc_lab.lessons import SYLLABUS, load

MH = load("metropolis_hastings")
every_route = pytest.mark.parametrize("route", SYLLABUS)


def read(lesson, text):
    return links.read(lesson, dict(parse_qsl(text, keep_blank_values=True)))


def write(lesson, values, view):
    """As the browser does."""
    texts = lesson.as_texts({key: values[key] for key in links.linkable(lesson)})
    return {"v": "1", "full": "1", **texts, **links.write_view(view), "end": "1"}


@every_route
def test_a_link_restores_every_value_and_the_view(route):
    lesson, view = load(route), {"open": "maths code", "present": True, "step": 7}
    limits = [{key: value} for key, control in lesson.by_key.items() for value in control.extremes()]
    for changes in [*limits, *(scenario.values for scenario in lesson.scenarios)]:
        values = lesson.settings(changes)
        link = read(lesson, urlencode(write(lesson, values, view)))
        assert link == links.Link({key: values[key] for key in links.linkable(lesson)}, view, [])


@every_route
def test_limits_hold_for_links(route):
    lesson = load(route)
    for key, control in lesson.by_key.items():
        if isinstance(control, Number | Scale):
            low, high = control.extremes()
            for text in (str(low - 1), str(high + 1), "nan", "inf", "", "9" * 5000):
                link = links.read(lesson, {key: text})
                assert link.values == {key: control.default}
                assert control.label in link.notices[0]


@pytest.mark.parametrize(
    ("query", "named"),
    [
        ("proposal=cauchy", "Proposal q"),
        ("formula=" + "x%2B" * 5000 + "x", "Your density"),
        ("side_by_side=maybe", "side by side"),
        ("steps=2.5", "Run length"),
        ("step=-4", "Paused step"),
        ("colour=red", "colour"),
        ("v=2", "format"),
    ],
)
def test_a_bad_value_falls_back_alone_and_is_named(query, named):
    link = read(MH, f"seed=9&{query}")
    assert MH.settings(link.values) == MH.settings({"seed": 9})
    assert len(link.notices) == 1 and named in link.notices[0]


def test_a_link_cut_anywhere_gives_true_values_or_defaults_with_a_notice():
    values = MH.settings({"size": 0.25, "steps": 5000, "seed": 12345, "formula": "exp(-x^2/25)"})
    whole = urlencode(write(MH, values, {"step": 120}))
    for length in range(len("v=1&full"), whole.rindex("&end")):
        link = read(MH, whole[:length])
        assert "cut short" in link.notices[0]
        assert link.values.items() <= values.items() and link.view.get("step", 120) == 120
        for key in values.keys() - link.values.keys():
            assert MH.by_key[key].label in link.notices[0]


def test_tracking_keys_are_no_fault():
    assert read(MH, "seed=3&utm_source=mail") == links.Link({"seed": 3})


def test_dose_data_never_comes_from_a_link():
    assert links.read(load("drug_effect"), {"table": "1,5,1"}).values == {}


@every_route
@settings(max_examples=40, derandomize=True, deadline=None)
@given(data=st.data())
def test_any_text_gives_values_that_survive_another_link(route, data):
    lesson = load(route)
    keys = st.sampled_from([*lesson.by_key, *links.VIEW, *links.MARKERS])
    query = data.draw(st.dictionaries(keys, st.text(max_size=12) | st.floats().map(str), max_size=5))
    values = lesson.settings(links.read(lesson, query).values)
    again = links.read(lesson, write(lesson, values, {}))
    assert lesson.settings(again.values) == values and not again.notices


def test_a_reload_keeps_a_formula_that_is_still_to_be_corrected():
    typed = MH.settings(
        {"target": "own", "formula": "exp(-x^", "formula_bounds": "0 1", "formula_start": "a"}
    )
    assert links.read(MH, write(MH, typed, {})) == links.Link(typed, {}, [])
