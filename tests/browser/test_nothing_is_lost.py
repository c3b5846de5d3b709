"""What was typed, drawn or dragged stays, however late the server answers and wherever the visitor goes."""

import pytest
from playwright.sync_api import expect

FORMULA = "Your density, up to a constant"
TWO_STATES = "markov_chains?matrix=a,1/2,1/2%0Ab,1/2,1/2"


def exact_shares(me):
    me.settle()
    return [exact for _, _, exact in me.estimates().values()]


def type_row(me, row, *entries):
    me.cell(row, 1).select_text()
    for entry in entries:
        me.page.keyboard.type(entry)
        me.page.keyboard.press("Tab")


def test_a_late_reply_and_the_next_click_put_back_no_older_matrix(visit):
    me = visit(TWO_STATES)
    verdict = me.page.locator(".results .success")
    expect(verdict).to_be_visible()
    with me.lag():
        type_row(me, 1, "0.9", "0.1")
        type_row(me, 2, "0.3", "0.7")
        expect(verdict).to_be_hidden()  # it was about another matrix
    me.press("New random run")
    me.open_section("The long run")
    assert exact_shares(me) == pytest.approx([0.75, 0.25])
    assert me.in_address("matrix") == "a,0.9,0.1\nb,0.3,0.7"
    expect(me.cell(2, 2)).to_have_value("0.7")


def test_numbers_of_an_older_matrix_stand_back_during_typing_and_lag(visit):
    me = visit(f"{TWO_STATES}&open=long-run")
    section = me.page.locator(".st-key-below .lab-table").first
    with me.lag(0):
        me.cell(1, 1).fill("0.9")
        me.cell(1, 1).evaluate("cell => window.keys = setInterval(() => cell.oninput(), 100)")
        expect(me.page.locator(".results .success")).to_be_hidden()
        me.page.evaluate("clearInterval(keys)")
        me.cell(1, 2).fill("0.1")
        expect(section).to_have_css("opacity", "0.25")
    assert exact_shares(me) == pytest.approx([0.833, 0.167])
    expect(section).to_have_css("opacity", "1")


def test_back_twice_on_a_slow_line_leaves_the_lesson_between_whole(visit):
    me = visit("rejection_importance?view=explore")
    heading = me.page.get_by_role("heading", level=1)
    me.page.get_by_text("Next: Markov chains").click()
    me.cell(1, 1).fill("0.123")
    me.page.get_by_text("Next: From chains").click()
    me.page.wait_for_url("**/chains_to_mcmc?*end=1")
    me.settle()
    with me.lag(0):
        me.page.go_back()
        me.page.wait_for_function("slowLine.held.length")
        me.page.go_back()
    expect(heading).to_contain_text("Rejection")
    me.settle()
    me.page.go_forward()
    expect(heading).to_have_text("Markov chains")
    expect(me.cell(1, 1)).to_have_value("0.123")


def test_a_late_reply_puts_back_no_older_formula_and_a_download_waits_for_the_newest(visit):
    me = visit("metropolis_hastings?target=own&open=downloads")
    field = me.page.get_by_label(FORMULA, exact=True)
    with me.page.expect_download() as saving, me.lag():
        for centre in (20, 50):
            field.fill(f"exp(-(x - {centre})^2)")
            field.press("Enter")
        me.press("Download the draws (CSV)")
    assert 45 < float(saving.value.path().read_text().split(",")[-1]) < 55
    me.page.get_by_text("Presenter mode").click()
    me.page.wait_for_url("**present=1*")
    me.settle()
    expect(field).to_have_value("exp(-(x - 50)^2)")
    assert me.estimates()["mean of x"][2] == 50


def test_typing_keeps_its_cell_while_a_state_is_being_added_or_removed(visit):
    me = visit(TWO_STATES)
    with me.lag():
        me.press("Add a state")
        type_row(me, 2, "1/4", "3/4")
    me.settle()
    assert me.in_address("matrix") == "a,1/2,1/2,0\nb,1/4,3/4,0\nC,1,0,0"
    with me.lag(0):
        me.page.get_by_label("Remove a state").select_option(label="a")
        me.cell(2, 2).fill("0.6")
        me.cell(2, 3).fill("0.4")
    me.settle()
    assert me.in_address("matrix") == "b,0.6,0.4\nC,0,1"


def test_back_from_the_markov_lesson_finds_the_typed_weights(visit):
    me = visit("chains_to_mcmc?weights=a,1,0,1%0Ab,1,1,0")
    with me.lag():
        me.cell(1, 1).fill("3")
        me.page.get_by_text("Open this matrix").click()
    expect(me.page.get_by_role("heading", level=1)).to_have_text("Markov chains")
    me.settle()
    expect(me.cell(1, 1)).to_have_value("2/3")
    me.page.go_back()
    expect(me.page.get_by_role("heading", level=1)).to_have_text("From chains to MCMC")
    me.settle()
    expect(me.cell(1, 1)).to_have_value("3")
    assert exact_shares(me) == pytest.approx([0.75, 0.25])


def test_a_matrix_outlives_the_story_and_a_reload_until_reset(visit):
    me = visit(TWO_STATES)
    type_row(me, 1, "0.9", "0.1")
    me.press("Story")
    me.page.wait_for_url("**view=story*")
    me.page.reload()
    me.press("Explore")
    expect(me.cell(1, 1)).to_have_value("0.9")
    me.press("Reset")
    expect(me.cell(3, 1)).to_be_visible()


def test_a_column_typed_briskly_or_pasted_arrives_whole_and_outlives_a_reload(visit):
    me = visit("drug_effect?data=edited")
    me.cell(1, 3).select_text()
    me.page.keyboard.type("2\n4\n5\n9\n10\n", delay=30)
    me.cell(6, 1).evaluate(
        """cell => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text", "6\\t12\\t11\\r\\n7,5\\t12\\t12\\r\\n");
            cell.dispatchEvent(new ClipboardEvent("paste", {clipboardData}));
        }"""
    )
    me.settle()
    before = me.estimates()
    me.page.once("dialog", lambda dialog: dialog.accept())
    me.go(me.page.url)
    typed = [me.cell(row, 3).input_value() for row in range(1, 9)]
    assert typed == ["2", "4", "5", "9", "10", "11", "12", ""]
    assert me.estimates() == before and "table" not in me.page.url


def test_clear_empties_the_run_and_the_link(visit):
    me = visit("metropolis_hastings?target=drawn")
    me.press("Clear")
    me.shows("nothing to sample")
    expect(me.player).to_be_hidden()
    assert set(me.in_address("sketch").split("-")) == {"0"}


def test_a_dragged_start_goes_with_its_formula_and_a_typed_one_with_reset(visit):
    me = visit("metropolis_hastings?target=own")
    start = me.page.get_by_label("Start (optional)", exact=True)
    with me.new_run():
        me.drag(me.player.get_by_role("slider", name="start"), -250, 0)
    assert float(start.input_value()) < 0
    with me.new_run():
        me.type(FORMULA, "(x>0)*x*exp(-x)")
    expect(start).to_have_value("")
    me.type("Start (optional)", "3")
    me.type(FORMULA, "(x>0)*x^2*exp(-x)")
    expect(start).to_have_value("3")
    me.press("Reset")
    assert me.in_address("formula_start") == "" and me.in_address("formula") == "(x>0)*x^2*exp(-x)"
