"""Small screens, keyboards, screen readers and people who dislike motion."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from mcmc_lab.lessons import SYLLABUS, TOOLS
from tests.installs import ROOT
from tests.pages import sections

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
AXE_FAULTS = Path(__file__).with_name("axe_faults.js").read_text()
COLOUR_RULES = ["color-contrast", "link-in-text-block"]  # all that a theme can break
PAGES = ["", *SYLLABUS, *TOOLS, "gibbs?view=story&beat=3", "metropolis_hastings?view=story&beat=8"]


def open_whole(visit, route, **options):
    me = visit(
        f"{route}?open={'+'.join(sections(route))}" if route in SYLLABUS else route, wait=False, **options
    )
    expect(me.page.get_by_role("heading", level=1)).to_be_visible()
    me.settle()
    return me


@pytest.mark.parametrize("route", PAGES)
def test_a_page_fits_a_phone_and_axe_finds_no_serious_fault_in_either_theme(visit, route):
    if not AXE.exists():
        pytest.skip("no axe-core: run `npm install`")
    me = open_whole(visit, route)
    me.page.add_script_tag(path=AXE)
    for theme, rules in ("light", None), ("dark", COLOUR_RULES):
        me.page.emulate_media(color_scheme=theme)
        expect(me.page.get_by_test_id("stApp")).to_have_css("color-scheme", theme)
        me.settle()
        assert me.page.evaluate(AXE_FAULTS, rules) == []
    for picture in me.page.locator(".player [role=img]").all():
        title, _, description = picture.get_attribute("aria-label").partition(". ")
        assert title and len(description) > 20

    me.page.set_viewport_size({"width": 390, "height": 800})
    main = me.page.get_by_test_id("stMain")
    expect(main).to_have_js_property("clientWidth", 390)
    expect(main).to_have_js_property("scrollWidth", 390)
    for table in me.page.locator(".lab-table").all():
        assert table.evaluate("table => table.scrollWidth - table.clientWidth") == 0, table.get_attribute(
            "aria-label"
        )


def tab_to(me, target):
    for _ in range(60):
        me.page.keyboard.press("Tab")
        if target.and_(me.page.locator(":focus")).count():
            return
    pytest.fail(f"Tab never reached {target}")


def test_a_lesson_works_by_keyboard_alone(visit):
    me = visit("metropolis_hastings?view=explore")
    page, keys = me.page, me.page.keyboard
    tab_to(me, page.get_by_test_id("stSidebar").get_by_role("slider", name="Step size"))
    with me.new_run():
        keys.press("ArrowRight")

    tab_to(me, page.get_by_role("button", name="Play", exact=True))
    for key, step in (("Home", 0), ("ArrowRight", 1), ("ArrowRight", 2), ("ArrowLeft", 1), ("End", me.step)):
        keys.press(key)
        assert me.step == step
    for key, label in (("Space", "Pause"), ("k", "Play")):
        keys.press(key)
        expect(page.locator(".player .toggle")).to_have_text(label)

    tab_to(me, page.locator("summary", has_text="Exercises"))
    keys.press("Enter")
    me.settle()
    tab_to(me, page.get_by_role("textbox", name="Your answer"))
    keys.type("2")
    tab_to(me, page.get_by_role("button", name="Check", exact=True))
    keys.press("Enter")
    expect(page.get_by_text("Not yet. Too high.")).to_be_visible()


def test_nothing_moves_unasked_and_reduced_motion_shows_each_step_at_once(visit):
    me = visit("metropolis_hastings?step=5", reduced_motion="reduce")
    picture = me.player.locator("canvas + canvas").first
    me.page.clock.install()
    me.page.clock.pause_at(2e9)
    assert me.step == 5
    me.press("Step forward")
    at_once = picture.evaluate("canvas => canvas.toDataURL()")
    me.page.clock.run_for(2000)
    assert (me.step, picture.evaluate("canvas => canvas.toDataURL()")) == (6, at_once)

    me.page.emulate_media(reduced_motion="no-preference")
    me.press("Step back")
    me.press("Step forward")
    assert picture.evaluate("canvas => canvas.toDataURL()") != at_once
