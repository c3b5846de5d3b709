import re

import pytest
from playwright.sync_api import expect

from mcmc_lab.lessons import STORIES, SYLLABUS, story_of
from tests.browser.reading import button, do_the_beat, picture

OVERFLOW = """story => {
  const [words, picture, way] = ['.words', '.picture', 'nav'].map(name => story.querySelector(name));
  const lowest = Math.max(...[...words.children, picture].map(part => part.getBoundingClientRect().bottom));
  return Math.round(lowest - way.getBoundingClientRect().top);
}"""


@pytest.mark.parametrize("route", STORIES)
def test_every_beat_works_without_a_word_to_the_server_and_fits_a_projector_and_a_phone(visit, route):
    me, traffic = (
        visit("about:blank", wait=False, reduced_motion="reduce", viewport={"width": 1280, "height": 720}),
        [],
    )
    page, story = me.page, story_of(route)
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: traffic.append(frame)))
    me.go(f"{route}?present=1" + "&view=story" * (route not in SYLLABUS))
    assert traffic  # the page's own first request was heard
    traffic.clear()
    page.on("request", lambda request: request.resource_type == "font" or traffic.append(request.url))
    under_the_buttons = {}
    for number, beat in enumerate(story, 1):
        do_the_beat(page, beat)
        assert f"beat={number}" in page.url
        if (pixels := me.player.evaluate(OVERFLOW)) > 0:
            under_the_buttons[beat.id] = pixels
        expect(button(page, "Next")).to_have_count(int(number < len(story)))
        if number < len(story):
            button(page, "Next").click()
    assert (traffic, under_the_buttons) == ([], {})

    page.set_viewport_size({"width": 390, "height": 800})
    page.locator(".story").evaluate("story => story.classList.remove('presenting')")
    for beat in story[-2::-1]:
        button(page, "Back").click()
        expect(page.locator(".story h2")).to_have_text(beat.heading)
        expect(page.get_by_test_id("stMain")).to_have_js_property("scrollWidth", 390)


def test_a_newcomer_goes_from_the_start_page_through_a_story_and_the_menu_remembers(visit):
    me = visit("")
    page = me.page
    expect(button(page, "Pause")).to_be_visible()  # it is moving when it arrives
    for way in ("Learn", "Teach", "Use your own data"):
        expect(page.get_by_role("link", name=re.compile(f"^{way} →"))).to_be_in_viewport(ratio=1)
    page.get_by_role("link", name="Learn →").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Why sample?")
    for _ in story_of("why_sample")[1:]:
        button(page, "Next").click()
    page.get_by_role("link", name="Go on: Inverse transform").click()
    expect(page.locator(".story h2")).to_have_text(story_of("inverse_transform")[0].heading)
    button(page, "Next").click()
    page.reload()
    expect(page.locator(".story h2")).to_have_text(story_of("inverse_transform")[1].heading)
    expect(page.get_by_role("link", name="✓")).to_have_text("1. Why sample?")


def test_explore_is_one_click_away_and_the_choice_is_kept(visit):
    me = visit("metropolis_hastings")
    seed = me.page.get_by_label("Seed", exact=True).first
    me.press("Explore")
    expect(seed).to_be_visible()
    me.page.wait_for_url("**/metropolis_hastings?v=1*")
    me.go("gibbs")
    expect(seed).to_be_visible()
    me.press("Story")
    expect(me.page.locator(".story h2")).to_have_text(story_of("gibbs")[0].heading)
    me.go("metropolis_hastings")
    expect(me.page.get_by_role("region", name="Story", exact=True)).to_be_visible()


def test_a_storys_picture_follows_the_mouse_and_a_finger(visit):
    me = visit("why_sample?view=story&beat=2", has_touch=True)
    handle, before = me.page.get_by_role("slider", name="p", exact=True), picture(me.page)
    me.drag(handle, 400, 200)
    expect(handle).to_have_attribute("aria-valuetext", "0.95")
    expect(me.player).to_contain_text("If p were 0.95")
    assert picture(me.page) != before
    me.touch_and_drag(handle, -700, 0)
    expect(handle).to_have_attribute("aria-valuetext", "0.05")


def test_a_prediction_plays_only_after_the_guess(visit):
    me = visit("metropolis_hastings?view=story&beat=5")
    me.page.wait_for_timeout(300)
    assert me.step == 0
    me.press("Middling steps")
    expect(me.player).to_have_attribute("data-step", "1000")
