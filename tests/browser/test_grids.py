"""A picture that is painted, and a message that is typed, reach the chain."""

import re

from playwright.sync_api import expect

from mcmc_lab.scene.cells import read_cells


def test_a_stroke_by_mouse_or_keyboard_is_cleaned_and_travels_in_the_link(visit):
    me = visit("ising?task=picture&picture=own&steps=50")
    brush = me.player.get_by_role("slider", name="Draw on the picture")
    with me.new_run():
        me.drag(brush, 0.4 * brush.bounding_box()["width"], 0)
    with me.new_run():
        brush.press("Shift+ArrowUp")  # it begins on a painted cell, so it erases
    drawn = read_cells(me.in_address("drawing"), (64, 64))
    assert not drawn[:, :26].any() and not drawn[38:].any()
    assert drawn[32, 32:50].all() and not drawn[32, 57]


def test_a_typed_message_is_read_and_stays_out_of_the_link(visit):
    me = visit("annealing?steps=200")
    with me.new_run():
        me.type("Your message", "<b>Olé</b>, 12345!")
    expect(me.player.get_by_role("img", name="What the chain reads")).to_have_accessible_name(
        re.compile("12345!")
    )
    me.shows("of the 5 letters are right")
    assert "12345" not in me.copy_link()
