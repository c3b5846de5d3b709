import re

import pytest
from playwright.sync_api import expect

from mcmc_lab.lessons import STORIES, SYLLABUS, story_of
from mcmc_lab.scene.story import Drag, Predict, Step
from mcmc_lab.workshop.paths import stops
from tests.browser.reading import (
    PHONE,
    PROJECTOR,
    button,
    in_both_browsers,
    picture,
    read_on_a_phone,
    read_on_a_projector,
)

ROUTE = "metropolis_hastings"


def first_beat_with(action, route=ROUTE):
    """Its number, and the beat."""
    return next((n, beat) for n, beat in enumerate(story_of(route), 1) if isinstance(beat.action, action))


def heading(page):
    return page.locator(".story h2")


@pytest.mark.parametrize("route", STORIES)
def test_every_beat_works_without_a_word_to_the_server_and_fits_a_projector(visit, route):
    me, traffic = visit("about:blank", wait=False, reduced_motion="reduce", viewport=PROJECTOR), []
    page, story = me.page, story_of(route)
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: traffic.append(frame)))
    me.go(f"{route}?present=1" + "&view=story" * (route not in SYLLABUS))
    assert traffic  # the page's own first request was heard
    traffic.clear()
    page.on("request", lambda request: request.resource_type == "font" or traffic.append(request.url))
    assert (read_on_a_projector(page, story), traffic) == ({}, [])
    expect(button(page, "Next")).to_have_count(0)


def test_on_a_phone_the_page_scrolls_under_the_toolbar_and_each_beat_shows_what_it_asks_for(visit):
    me = visit("markov_chains", reduced_motion="reduce", viewport=PHONE)
    toolbar, main = (me.page.get_by_test_id(name).bounding_box() for name in ("stHeader", "stMain"))
    assert toolbar["y"] + toolbar["height"] <= main["y"] + 0.5
    assert read_on_a_phone(me.page, story_of("markov_chains")) == {}
    expect(me.page.get_by_test_id("stMain")).to_have_js_property("scrollWidth", PHONE["width"])


@in_both_browsers
def test_a_newcomer_reads_on_from_the_start_page_and_never_loses_their_place(visit):
    me, first, second = visit("", reduced_motion="reduce"), *map(story_of, list(SYLLABUS)[:2])
    page = me.page
    for way in ("Learn", "Teach", "Use your own data"):
        expect(page.get_by_role("link", name=re.compile(f"^{way} →"))).to_be_in_viewport(ratio=1)
    page.get_by_role("link", name="Learn →").click()
    for _ in first[1:]:
        button(page, "Next").click()
    page.get_by_role("link", name="Go on: Inverse transform").click()
    expect(heading(page)).to_have_text(second[0].heading)
    page.evaluate("history.back()")
    expect(heading(page)).to_have_text(first[-1].heading)
    page.evaluate("history.forward()")
    expect(heading(page)).to_have_text(second[0].heading)
    button(page, "Next").click()

    me.go("")
    expect(page.locator(".st-key-menu").get_by_role("link", name="✓")).to_have_text("1. Why sample?")
    page.get_by_role("link", name="Learn →").click()
    expect(heading(page)).to_have_text(second[1].heading)


def test_a_guess_is_remembered_but_not_given_away_to_a_class(visit):
    number, beat = first_beat_with(Predict)
    me = visit(f"{ROUTE}?beat={number}", reduced_motion="reduce")
    guesses, reason = me.page.locator(".guesses button"), me.page.locator(".story .reason")
    guesses.last.click()
    told = reason.text_content()
    me.go(ROUTE)
    expect(heading(me.page)).to_have_text(beat.heading)
    expect(reason).to_have_text(told)
    expect(guesses.last).to_have_attribute("aria-pressed", "true")
    assert me.step == beat.scene.last
    me.go(f"{ROUTE}?beat={number}&present=1")
    expect(reason).to_be_empty()
    assert me.step == beat.action.start


def test_a_storys_link_holds_its_paused_step_or_dragged_value_and_leads_to_the_room(visit):
    (stepped, _), (dragged, beat) = first_beat_with(Step), first_beat_with(Drag)
    me = visit("about:blank", wait=False, reduced_motion="reduce")
    me.page.add_init_script("localStorage['mcmc-lab:room'] = JSON.stringify('http://room.example/workshop')")
    me.go(f"{ROUTE}?beat={stepped}&present=1")
    for _ in range(3):
        me.press("Step")
    links = {me.copy_link(): me.player.locator(".captions").text_content()}
    me.press(f"Beat {dragged} of {len(story_of(ROUTE))}")
    me.player.get_by_role("slider").press("Home" if beat.scene is beat.action.scenes[-1] else "End")
    links[me.copy_link()] = me.player.locator(".captions").text_content()

    friend = visit("about:blank", wait=False, reduced_motion="reduce")
    assert len(links) == 2
    for link, captions in links.items():
        assert link.startswith(f"http://room.example/{ROUTE}?") and "present" not in link
        friend.go(link.removeprefix("http://room.example/"))
        assert friend.player.locator(".captions").text_content() == captions
        expect(friend.page.get_by_test_id("stAlert")).to_have_count(0)


def test_a_clicker_alone_reveals_the_answer_and_leads_to_the_next_step_and_back(visit):
    first, second = stops("short")[:2]
    me = visit(first.address(presenting=True), reduced_motion="reduce", viewport=PROJECTOR)
    page, beats = me.page, list(first.step.headings)
    for _ in range(min(beats), max(beats)):
        page.keyboard.press("PageDown")
    page.keyboard.press("PageDown")
    expect(page.locator(".story .reason")).to_contain_text("Right.")
    page.keyboard.press("PageDown")
    expect(heading(page)).to_have_text(next(iter(second.step.headings.values())))
    page.keyboard.press("PageUp")
    expect(heading(page)).to_have_text(first.step.headings[beats[0]])


def test_explore_is_one_click_away_and_the_choice_is_kept(visit):
    me = visit(ROUTE)
    seed = me.page.get_by_label("Seed", exact=True).first
    me.press("Explore")
    expect(seed).to_be_visible()
    me.page.wait_for_url(f"**/{ROUTE}?v=1*")
    me.go("gibbs")
    expect(seed).to_be_visible()
    me.press("Story")
    expect(heading(me.page)).to_have_text(story_of("gibbs")[0].heading)
    me.go(ROUTE)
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
