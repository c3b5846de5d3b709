"""The matrix editor and the diagram's handles, used briskly: no Enter, and no pause before the next click."""

import re

import pytest
from playwright.sync_api import expect

HOSTILE = "<img src=x onerror=alert(1)>"


def expect_row(visitor, row, *entries):
    for column, entry in enumerate(entries, 1):
        expect(visitor.cell(row, column)).to_have_value(entry)


def exact_shares(visitor):
    visitor.settle()
    return {name.removeprefix("share of "): exact for name, (_, _, exact) in visitor.estimates().items()}


def handle(visitor, name):
    return visitor.page.get_by_role("slider", name=name, exact=True)


def centre(visitor, name):
    box = handle(visitor, name).bounding_box()
    return complex(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def drag(visitor, start, end, *, touch=False):
    with visitor.new_run():
        if touch:
            fingers = visitor.page.context.new_cdp_session(visitor.page)
            for kind, points in (
                ("Start", [start]),
                ("Move", [(start + end) / 2]),
                ("Move", [end]),
                ("End", []),
            ):
                touches = [{"x": at.real, "y": at.imag} for at in points]
                fingers.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
        else:
            visitor.page.mouse.move(start.real, start.imag)
            visitor.page.mouse.down()
            visitor.page.mouse.move(end.real, end.imag, steps=3)
            visitor.page.mouse.up()


def test_typing_in_the_matrix_loses_nothing(visit):
    me = visit("markov_chains?v=1")
    start = me.page.get_by_role("combobox", name="Start in").locator("option:checked")
    me.cell(1, 1).select_text()
    for entry in ("0,8", "1/10", "10%"):
        me.page.keyboard.type(entry, delay=40)
        me.page.keyboard.press("Tab")
    assert exact_shares(me)["rain"] == pytest.approx(5 / 8, abs=1e-3)
    expect_row(me, 1, "0,8", "1/10", "10%")

    me.cell(1, 0).fill(HOSTILE)  # the start state
    me.page.get_by_role("heading", name="Markov chains").click()
    expect(start).to_have_text(HOSTILE)
    me.choose("Start in", "snow")

    me.cell(2, 0).fill("fine")
    me.press("Add a state")
    expect(me.cell(4, 1)).to_have_value("1")
    expect(me.page.get_by_text("no path leads from snow to D")).to_be_visible()
    me.choose("Remove a state", "fine")
    expect(me.cell(4, 1)).to_have_count(0)
    expect(start).to_have_text("snow")
    assert exact_shares(me) == pytest.approx({HOSTILE: 5 / 7, "snow": 2 / 7}, abs=1e-3)

    me.cell(2, 1).fill("1/3")
    expect(me.page.get_by_text("Row 2 (snow) sums to 1.08")).to_be_visible()
    me.settle()
    me.page.reload()
    expect(me.page.get_by_text("Row 2 (snow) sums to 1.08")).to_be_visible()
    expect_row(me, 2, "1/3", "3/4", "0")


def test_weights_are_dragged_or_typed_and_one_click_opens_their_matrix(visit):
    me = visit("chains_to_mcmc?v=1")
    drag(me, centre(me, "Weight of A"), centre(me, "Weight of A") - 40j)
    assert float(me.cell(1, 1).input_value()) > 2
    handle(me, "Weight of B").press("ArrowDown")
    expect(me.cell(2, 1)).to_have_value("2")

    me.cell(1, 1).fill("6,5")
    me.page.get_by_text("Open this matrix").click()
    expect(me.page.get_by_role("heading", name="Markov chains")).to_be_visible()
    me.settle()
    expect_row(me, 1, "6/13", "2/13", "5/13")
    assert exact_shares(me) == pytest.approx({"A": 13 / 27, "B": 4 / 27, "C": 10 / 27}, abs=1e-3)


def test_the_diagram_is_edited_by_mouse_touch_and_keyboard(visit):
    me = visit("markov_chains?v=1")
    handle(me, "New state").scroll_into_view_if_needed()
    before = centre(me, "Move snow")
    drag(me, before, before - 70)
    assert centre(me, "Move snow").real == pytest.approx(before.real - 70, abs=20)

    with me.new_run():
        handle(me, "New state").click()
    drag(me, centre(me, "Arrow from nice"), centre(me, "Move D"), touch=True)
    expect_row(me, 2, "0.375", "0", "0.375", "0.25")

    at = centre(me, "Chance from rain to nice")
    drag(me, at, at - 40j, touch=True)
    row = [float(me.cell(1, column).input_value()) for column in range(1, 5)]
    assert row[1] > 0.25 and sum(row) == pytest.approx(1)

    for name, keys in (
        ("Arrow from D", ["ArrowRight", "ArrowRight", "Enter"]),
        ("Chance from D to nice", ["ArrowUp"]),
        ("Move D", ["ArrowUp"]),
    ):
        with me.new_run():
            for key in keys:
                handle(me, name).press(key)
    expect_row(me, 4, "0.7", "0.3", "0", "0")

    friend = visit(me.page.url)
    assert friend.player.get_attribute("data-run") == me.player.get_attribute("data-run")
    assert re.search(r"places=[-\d]", me.page.url)


def test_an_own_matrix_is_kept_played_and_analysed(visit, tmp_path):
    me = visit("markov_chains?open=own-matrix")
    pasted, text = me.page.get_by_label("Paste cells"), "\twet\t[a](b)\nwet\t0,7\t0,3\n[a](b)\t1/10\t9/10"
    me.type("Paste cells", "x,www.a.com,b@c.org\nwww.a.com,1,1\nb@c.org,0,1")
    expect(me.page.get_by_role("alert")).to_contain_text("sums to 2")
    expect(me.page.get_by_role("alert").get_by_role("link")).to_have_count(0)

    me.type("Paste cells", "0,1\n1,0")
    pasted.fill(text)
    assert "wet" not in me.page.url
    with me.new_run():
        me.press("Play this matrix")
    expect(me.player).to_be_in_viewport()
    assert exact_shares(me) == {"wet": 0.25, "[a](b)": 0.75}

    ring = "\n".join(",".join("01"[j == (i + 1) % 200] for j in range(200)) for i in range(200))
    me.upload({"ring.csv": ring})
    expect(me.page.get_by_text("cycles with period 200")).to_be_visible()
    me.open_section("Your own matrix")
    me.open_section("Your own matrix")
    expect(me.page.get_by_role("region", name="States of your matrix")).to_contain_text("0.005")
    assert "0.005" in me.download("Download the states' table (CSV)", tmp_path / "states.csv").read_text()
    me.press("Undo the upload")
    expect(pasted.first).to_have_value(text)

    asked = []
    me.page.once("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    me.page.reload()
    assert asked == ["beforeunload"]
