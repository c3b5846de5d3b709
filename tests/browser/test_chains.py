import pytest
from playwright.sync_api import expect

HOSTILE = "<img src=x onerror=alert(1)>"


def cell(visitor, row, column):
    return visitor.page.get_by_label(f"Row {row}, column {column}", exact=True)


def exact_shares(visitor):
    return {name.removeprefix("share of "): exact for name, (_, _, exact) in visitor.estimates().items()}


def test_editing_the_matrix(visit):
    me = visit("markov_chains")
    me.type("Row 2, column 1", "1/3")
    expect(me.page.get_by_role("alert")).to_contain_text("Row 2 (nice) sums to 0.8333")
    expect(cell(me, 2, 1)).to_have_value("1/3")
    me.type("Row 2, column 2", "1/3")
    me.type("Row 2, column 3", "1/3")
    expect(me.player).to_be_visible()
    assert exact_shares(me) == pytest.approx({"rain": 4 / 11, "nice": 3 / 11, "snow": 4 / 11}, abs=1e-3)

    with me.new_run():
        me.press("Add a state")
    expect(cell(me, 4, 1)).to_have_value("1")
    with me.new_run():
        me.choose("Remove a state", "nice")
    expect(cell(me, 4, 1)).to_have_count(0)
    with me.new_run():
        me.type("Name of row 1", HOSTILE)
    assert exact_shares(me) == {HOSTILE: 0.5, "snow": 0.5}

    friend = visit(me.page.url)
    expect(cell(friend, 1, 1)).to_have_value("3/4")
    assert friend.estimates() == me.estimates()


def test_tabbing_through_a_row_loses_no_entry(visit):
    me = visit("markov_chains")
    cell(me, 1, 1).focus()
    cell(me, 1, 1).select_text()
    for entry in ("0.8", "1/10", "10%"):
        me.page.keyboard.type(entry, delay=120)
        me.page.keyboard.press("Tab")
    me.settle()
    assert [cell(me, 1, column).input_value() for column in (1, 2, 3)] == ["0.8", "1/10", "10%"]
    assert exact_shares(me)["rain"] == pytest.approx(5 / 8, abs=1e-3)


def test_one_click_opens_the_built_matrix_in_the_markov_lesson(visit):
    me = visit("chains_to_mcmc")
    me.page.get_by_role("link", name="Open this matrix in the Markov lesson").click()
    expect(me.page.get_by_role("heading", name="Markov chains")).to_be_visible()
    me.settle()
    assert [cell(me, 3, column).input_value() for column in (1, 2, 3)] == ["1/5", "3/10", "1/2"]
    assert exact_shares(me) == {"A": 0.2, "B": 0.3, "C": 0.5}


def test_a_pasted_matrix_plays_and_a_large_upload_is_analysed(visit):
    me = visit("markov_chains?open=own-matrix")
    me.type("Or pasted cells", "\twet\t[a](b)\nwet\t0,7\t0,3\n[a](b)\t1/10\t9/10")
    assert "wet" not in me.page.url
    with me.new_run():
        me.press("Play this matrix")
    assert exact_shares(me) == {"wet": 0.25, "[a](b)": 0.75}

    me.type("Or pasted cells", "x,www.a.com,b@c.org\nwww.a.com,1,1\nb@c.org,0,1")
    expect(me.page.get_by_role("alert")).to_contain_text("sums to 2")
    expect(me.page.get_by_role("alert").get_by_role("link")).to_have_count(0)

    ring = "\n".join(",".join("01"[j == (i + 1) % 200] for j in range(200)) for i in range(200))
    file = {"name": "ring.csv", "mimeType": "text/csv", "buffer": ring.encode()}
    me.page.locator("input[type=file]").set_input_files(file)
    expect(me.page.get_by_text("cycles with period 200")).to_be_visible()
    expect(me.page.get_by_role("region", name="States of your matrix")).to_contain_text("0.005")


def test_predict_then_break(visit):
    me = visit("break_it")
    me.page.get_by_text("Those proposed most").click()
    me.settle()
    with me.new_run():
        me.page.get_by_text("Leave out the Hastings term").click()
    expect(me.page.get_by_text("As you predicted.")).to_be_visible()
    expect(me.page.locator(".token.deleted").first).to_be_visible()
    estimate, error, exact = me.estimates()["share of C"]
    assert (estimate, exact) == (pytest.approx(0.192, abs=4 * error), 0.5)
