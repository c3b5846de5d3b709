import pytest
from streamlit.testing.v1 import AppTest

from tests.spreadsheets import BUDWORMS, MIGRAINE, MIGRAINE_CSV, grouped_csv, workbook

SCRIPT = """
import streamlit as st
from mcmc_lab.widgets.own_data import own_data_section
if not st.session_state.get("closed"):
    own_data_section()
"""
VIEWS = ("Curve and doses", "Does it fit?", "Does the prior matter?", "Coefficients and methods")


@pytest.fixture
def app():
    return AppTest.from_string(SCRIPT, default_timeout=60).run()


def paste(app, text):
    return app.text_area[0].set_value(text).run()


def answer(app):
    assert not app.exception
    return next((text.value for text in app.markdown if "ED50 =" in text.value), None)


@pytest.mark.parametrize(
    ("label", "start"), [("a migraine trial", "**ED50 = 28"), ("two groups", "**male: ED50 = 4.7")]
)
def test_each_example_gives_its_answer_in_every_view(app, label, start):
    next(button for button in app.button if label in button.label).click().run()
    for view in VIEWS:
        app.session_state["own_data"].choose("view", view)
        assert answer(app.run()).startswith(start)
        assert len(app.get("plotly_chart")) == 1


def test_a_table_and_its_settings_outlive_the_section_but_reach_no_other_visitor(app):
    paste(app, MIGRAINE_CSV)
    as_given = answer(app)
    logged = answer(app.selectbox("own_data:scale").set_value("log").run())
    for closed in (True, False):
        app.session_state["closed"] = closed
        app.run()
    assert answer(app) == logged != as_given
    assert app.text_area[0].value == MIGRAINE_CSV
    assert not app.query_params
    assert answer(AppTest.from_string(SCRIPT).run()) is None


def test_a_question_is_answered_on_the_page_and_not_carried_to_the_next_table(app):
    paste(app, "dose;n;dead\n100;50;10\n1.000;50;25\n1.900;50;40")
    assert "may mean 1 or 1000" in app.warning[0].value
    assert answer(app) is None
    app.selectbox("own_data:answer").set_value("comma").run()
    assert "from 100 to 1900" in app.text[0].value
    assert answer(paste(app, "conc;n;dead\n1.000;50;10\n2.000;50;25")) is None


def test_a_bad_row_is_named_and_the_entry_is_kept(app):
    text = "dose,n,dead\n1,5,1\n2,5,9"
    assert "Row 3" in paste(app, text).error[0].value
    assert app.text_area[0].value == text


def test_sheets_and_columns_can_be_chosen(app):
    moths = [row.replace('"', "").split(",") for row in grouped_csv(BUDWORMS).splitlines()]
    data = workbook({"Trial": [["dose", "n", "responses"], *MIGRAINE], "Moths": moths})
    app.file_uploader[0].set_value(("two.xlsx", data, "application/octet-stream")).run()
    assert "female" in answer(app.selectbox("own_data:answer").set_value("Moths").run())
    assert "female" not in answer(app.selectbox("own_data:group").set_value("none").run())
    assert "extrapolation" in answer(app.selectbox("own_data:sheet").set_value("Trial").run())
