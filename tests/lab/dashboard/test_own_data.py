import pytest
from streamlit.testing.v1 import AppTest

from tests.spreadsheets import BUDWORMS, MIGRAINE, MIGRAINE_CSV, SELENATE_CSV, grouped_csv, workbook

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


def upload(app, name, content):
    return app.file_uploader[0].set_value((name, content, "application/octet-stream")).run()


def answer(app):
    assert not app.exception
    return next((text.value for text in app.markdown if "50 =" in text.value), None)


@pytest.mark.parametrize(
    ("label", "start"), [("measurements", "**EC50 = 3.0"), ("two groups", "**male: LD50 = 4.7")]
)
def test_each_kind_of_example_gives_its_answer_in_every_view(app, label, start):
    press(app, label)
    for view in VIEWS:
        app.session_state["own_data"].choose("view", view)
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
    assert "negative" in app.info[0].value and not app.success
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
    assert "from 100 to 1900" in press(app, "comma").text[0].value
    assert answer(paste(app, "dose;n;dead\n1.000;50;10\n2.000;50;25")) is None


def test_a_bad_row_of_a_workbook_is_named_and_mended_on_that_line_of_the_editor(app):
    upload(
        app,
        "a.xlsx",
        workbook({"Trial": [["Title"], [], ["dose", "n", "dead"], [1, 9, 1], [2, 9, 11], [3, 9, 8]]}),
    )
    assert "Row 5" in app.error[0].value
    lines = app.text_area[0].value.splitlines()
    assert lines[4] == "2\t9\t11"
    assert answer(paste(app, "\n".join(lines).replace("11", "4")))
    assert "a.xlsx, edited" in app.text[0].value


def test_choices_outlive_an_unreadable_file_and_a_new_column(app):
    table = "dose,n,day 1,day 2\n1,20,1,2\n2,20,4,9\n3,20,9,17"
    before = answer(press(upload(app, "a.csv", table.encode()), "day 2"))
    assert upload(app, "a.csv", table.replace("4,9", '4,"9').encode()).error
    wider = "\n".join(f"note,{line}" for line in table.splitlines())
    assert answer(upload(app, "b.csv", wider.encode())) == before is not None


def test_the_response_column_is_changed_by_emptying_its_picker_first(app):
    paste(app, "dose,n,dead,limp\n1,20,1,2\n2,20,4,9\n3,20,9,17")
    assert app.multiselect("dose:responses").set_value([]).run().multiselect("dose:responses").value == []
    assert "28 responses" in app.multiselect("dose:responses").select("limp").run().text[0].value


def test_undo_goes_back_through_every_table_of_the_visitors_own(app):
    first, second = "dose,n,dead\n1,9,11", "conc,n,dead\n5,8,12"
    paste(paste(app, first), second)
    assert [press(app, "Undo").text_area[0].value for _ in range(2)] == [first, second]


def test_sheets_and_columns_can_be_chosen(app):
    moths = [row.replace('"', "").split(",") for row in grouped_csv(BUDWORMS).splitlines()]
    upload(app, "two.xlsx", workbook({"Trial": [["dose", "n", "responses"], *MIGRAINE], "Moths": moths}))
    assert "female" in answer(press(app, "Moths"))
    assert "female" not in answer(app.multiselect("dose:group").set_value([]).run())
    assert answer(app.selectbox("dose:sheet").set_value("Trial").run())
    assert "517 subjects" in app.text[0].value
    assert "female" in answer(upload(app, "b.xlsx", workbook({"Other": moths})))


def test_a_question_with_no_answer_leaves_its_field_to_be_corrected(app):
    paste(app, SELENATE_CSV).number_input("dose:percent").set_value(100).run()
    assert "between 0 and 100" in app.error[0].value
    assert not app.number_input("dose:percent").set_value(75).run().error
