import pytest
from streamlit.testing.v1 import AppTest

from tests.spreadsheets import MIGRAINE_CSV, SELENATE_CSV

SCRIPT = """
import streamlit as st
from mcmc_lab.dashboard.own_data import own_data_section
if not st.session_state.get("closed"):
    own_data_section()
"""
VIEWS = ("Does it fit?", "Compare curves", "Does the prior matter?", "Coefficients and methods")


@pytest.fixture
def app():
    return AppTest.from_string(SCRIPT, default_timeout=60).run()


def paste(app, text):
    return app.text_area[0].set_value(text).run()


def press(app, label):
    return next(button for button in app.button if label in button.label).click().run()


def answer(app):
    assert not app.exception
    return next((text.value for text in app.markdown if "50 =" in text.value), None)


@pytest.mark.parametrize(
    ("label", "start"), [("measurements", "**EC50 = 3.0"), ("two groups", "**male: LD50 = 4.7")]
)
def test_each_kind_of_example_gives_its_answer_in_every_view(app, label, start):
    press(app, label)
    for view in VIEWS:
        app.session_state["dose"].choose("view", view)
        assert answer(app.run()).startswith(start)
        assert not app.error


def test_the_page_says_what_it_chose_until_the_visitor_chooses(app):
    def says(text):
        return any(text in caption.value for caption in app.caption)

    logged = answer(paste(app, MIGRAINE_CSV))
    assert says("log dose, because the doses rise by multiples")
    assert answer(app.selectbox("dose:scale").set_value("log").run()) == logged
    assert not says("rise by multiples") and not says("beta-binomial")
    app.selectbox("dose:overdispersed").set_value("yes").run()
    assert says("logistic, beta-binomial")


def test_selenate_is_led_to_log_dose_where_it_gets_the_beta_binomial(app):
    paste(app, SELENATE_CSV)
    assert "no dose gives a 10% effect" in app.info[0].value and not app.success
    press(app, "Use log dose")
    assert any("Counts are beta-binomial" in caption.value for caption in app.caption) and not app.info


def test_chains_that_fail_give_no_answer(app, monkeypatch):
    monkeypatch.setattr("mcmc_core.dose_response.groups.DEFAULT_DRAWS", 16)
    assert answer(paste(app, MIGRAINE_CSV)) is None
    assert "No answer" in app.error[0].value


def test_a_table_and_its_settings_outlive_the_page_but_reach_no_other_visitor(app):
    logged = answer(paste(app, MIGRAINE_CSV))
    as_given = answer(app.selectbox("dose:scale").set_value("given").run())
    for closed in (True, False):
        app.session_state["closed"] = closed
        app.run()
    assert answer(app) == as_given != logged
    assert app.text_area[0].value == MIGRAINE_CSV
    assert not app.query_params
    assert answer(AppTest.from_string(SCRIPT).run()) is None
    assert answer(press(app, "Forget")) is None
    assert not app.text_area[0].value
    assert not any("Undo" in button.label for button in app.button)


def test_a_question_is_answered_on_the_page_and_not_carried_to_the_next_table(app):
    paste(app, "dose;n;dead\n100;50;10\n1.000;50;25\n1.900;50;40")
    assert "may mean 1 or 1000" in app.warning[0].value
    assert answer(app) is None
    assert any("from 100 to 1900" in text.value for text in press(app, "comma").markdown)
    assert answer(paste(app, "dose;n;dead\n1.000;50;10\n2.000;50;25")) is None


def test_an_upload_that_cannot_be_split_is_corrected_in_the_paste_box(app):
    faulty = 'dose,n,dead\n1,20,2\n2,20,"9\n3,20,17'
    assert (
        "Row 3" in app.file_uploader[0].set_value(("a.csv", faulty.encode(), "text/csv")).run().error[0].value
    )
    assert press(app, "Correct it").text_area[0].value == faulty
    assert answer(paste(app, faulty.replace('"', "")))


def test_questions_follow_one_another_until_the_table_is_read(app):
    rows = zip((0, -9, -8, -7, -6, -5, -4), (100, 99, 92, 51, 9, 2, 1), strict=True)
    paste(app, "log conc,signal\n" + "\n".join(f"{x},{y + e}" for x, y in rows for e in (-0.6, 0.7)))
    assert answer(press(app, "0 is the control")) is None
    assert float(answer(press(app, "Base 10")).split()[2].strip(",")) == pytest.approx(1e-7, rel=0.1)


def test_a_question_with_no_answer_leaves_its_field_to_be_corrected(app):
    paste(app, SELENATE_CSV).number_input("dose:percent").set_value(100).run()
    assert "between 0 and 100" in app.error[0].value
    assert not app.number_input("dose:percent").set_value(75).run().error
