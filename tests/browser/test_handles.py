"""In Explore, the sidebar, the link and a handle are one value."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect


def test_the_start_and_the_step_size_follow_mouse_finger_and_keyboard(visit):
    me = visit("metropolis_hastings?v=1&step=0", has_touch=True)
    start, size = (me.player.get_by_role("slider", name=name) for name in ("start", "step size"))
    with me.new_run():
        me.drag(start, -200, 0)
    dropped = float(me.in_address("start_x"))
    assert dropped < 1 and float(start.get_attribute("aria-valuenow")) == dropped
    expect(me.player).to_contain_text(f"The chain starts at {dropped:g}".replace("-", "−"))

    with me.new_run():
        me.touch_and_drag(size, -400, 0)
    assert me.in_address("size") == "0.01"
    for _ in range(3):  # briskly, so that an answer to the first press comes after the last
        size.press("ArrowRight")
    me.page.wait_for_url("**size=0.1&*")
    me.settle()
    expect(size).to_be_focused()
    expect(me.page.get_by_test_id("stSidebar").get_by_role("slider", name="Step size")).to_have_attribute(
        "aria-valuetext", "0.1"
    )


def test_a_start_in_the_plane_moves_both_ways(visit):
    me = visit("metropolis_hastings?target=correlated&start_x=1&start_y=-1")
    with me.new_run():
        me.drag(me.player.get_by_role("slider", name="start"), -90, -90)
    assert float(me.in_address("start_x")) < 0 < float(me.in_address("start_y"))


def test_a_drawn_target_is_sampled_and_travels_in_a_link_and_between_lessons(visit):
    me = visit("metropolis_hastings?target=drawn")
    pad = me.page.get_by_role("slider", name="Your curve")
    me.press("Clear")
    box, mouse = pad.bounding_box(), me.page.mouse
    with me.new_run():
        for i, (across, down) in enumerate([(0.5, 0.95), (0.6, 0.1), (0.9, 0.95)]):
            mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"], steps=4)
            if not i:
                mouse.down()
        mouse.up()
    with me.new_run():
        pad.press("ArrowUp")
    heights, knots = np.array(me.in_address("sketch").split("-"), dtype=float), np.linspace(-5, 5, 41)
    assert not heights[knots < -0.3].any() and knots[heights.argmax()] == pytest.approx(1, abs=0.3)
    value, error, exact = me.estimates()["mean of x"]
    assert exact == pytest.approx(np.average(knots, weights=heights), abs=0.002)
    assert value == pytest.approx(exact, abs=4 * error)

    friend = visit(me.copy_link())
    assert friend.estimates() == me.estimates()
    friend.press("All lessons")
    friend.page.get_by_role("link", name=re.compile("Inverse transform")).click()
    expect(friend.page.get_by_role("heading", level=1)).to_have_text("Inverse transform")
    friend.settle()
    with friend.new_run():
        friend.choose("Distribution", "Draw your own")
    assert friend.estimates()["mean of x"][2] == pytest.approx(exact, abs=0.002)


@pytest.mark.parametrize("address", ["drug_effect?size=0.05", "metropolis_hastings?target=drawn&present=1"])
def test_a_handle_that_lies_close_to_another_can_be_read_and_held_by_its_label(visit, address):
    me = visit(address, viewport={"width": 1280, "height": 720})
    start, size = (me.player.get_by_role("slider", name=name) for name in ("start", "step size"))
    for handle in start, size:
        handle.locator("span").hover(timeout=5000)  # fails if something covers it
    size.locator("i").hover(timeout=5000)
    before = start.get_attribute("aria-valuetext"), size.get_attribute("aria-valuetext")
    with me.new_run():
        me.drag(start.locator("span"), -40, 0)
    assert start.get_attribute("aria-valuetext") != before[0]
    assert size.get_attribute("aria-valuetext") == before[1]
