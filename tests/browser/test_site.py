"""The static site, built by the installed wheel."""

import gzip
import json
import re
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from mcmc_lab.lessons import PAGES, STORIES, SYLLABUS, load, story_of
from mcmc_lab.workshop.paths import stops
from tests.browser.reading import (
    PHONE,
    PROJECTOR,
    button,
    in_both_browsers,
    picture,
    read_on_a_phone,
    read_on_a_projector,
    walk_to_the_question,
)

APP = "https://lab.example.org"
# Firefox tells Playwright of no download that a script makes.
KEEP_THE_SAVED_FILE = """() => {
  const link = URL.createObjectURL;
  window.saved = new Promise(keep => (URL.createObjectURL = file => (keep(file.text()), link(file))));
}"""


@pytest.fixture(scope="module")
def folder(command, tmp_path_factory):
    built = tmp_path_factory.mktemp("usb stick") / "course"
    subprocess.run(
        [*command, "site", built, "--app-url", APP], check=True, cwd=built.parent, stdout=sys.stderr
    )
    return built


@in_both_browsers
def test_the_short_class_runs_from_disk_with_no_network(visit, folder):
    me = visit((folder / "index.html").as_uri(), wait=False, offline=True, reduced_motion="reduce")
    page = me.page
    expect(page.get_by_role("img", name="What MCMC finds in it")).to_be_visible()
    page.get_by_role("link", name="Teach →").click()
    page.get_by_label("Open the steps in presenter mode").check()
    for stop in stops("short"):
        page.get_by_role("link", name="Next step" if stop.number > 1 else "Begin at step 1").click()
        expect(page.get_by_text(stop.place).locator("visible=true")).to_have_count(1)
        if stop.step.headings:
            walk_to_the_question(page, stop.step, story_of(stop.step.route))
            expect(me.player).to_have_class(re.compile("presenting"))
            expect(button(page, "Back")).to_be_in_viewport()
    expect(page.get_by_text("needs Python").get_by_role("link")).to_have_attribute(
        "href", f"{APP}/dose_response"
    )
    expect(page.get_by_text("ED50 is an extrapolation")).to_be_visible()
    page.get_by_role("link", name="Finish").click()
    expect(page.get_by_role("link", name="Handout", exact=True)).to_be_visible()
    expect(page.get_by_role("link", name="Handout with solutions")).to_have_count(0)
    page.get_by_role("link", name="Handout", exact=True).click()
    page.get_by_role("link", name=stops("short")[4].step.title).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Metropolis-Hastings")


@in_both_browsers
def test_every_scenario_and_section_shows_under_a_sub_path(visit, folder):
    handler = type("Quiet", (SimpleHTTPRequestHandler,), {"log_message": lambda *_: None})
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=folder.parent)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        me, site = visit("about:blank", wait=False), f"http://127.0.0.1:{server.server_port}/course"
        page, player = me.page, me.page.locator("#run .player").first
        for route in SYLLABUS:
            lesson = load(route)
            names = "+".join([*(section.name for section in lesson.sections), "maths"])
            me.go(f"{site}/{route}.html?view=explore&open={names}", wait=False)
            expect(page.locator("#maths math").first).to_be_visible()
            expect(page.locator("[data-piece]:empty")).to_have_count(0)
            for scenario in lesson.scenarios[-2:]:
                page.get_by_label("Scenario").select_option(scenario.id)
                expect(page.locator("#run")).to_contain_text(re.sub(r"[*`]", "", scenario.note)[:30])
                expect(player).to_have_attribute("data-run", re.compile(r"\d"))
            expect(page.locator(".host:empty:visible")).to_have_count(0)
        server.shutdown()


@in_both_browsers
def test_an_open_section_describes_the_chosen_scenario(visit, folder):
    page = visit(f"{(folder / 'diagnostics.html').as_uri()}?view=explore&open=rhat", wait=False).page
    lesson = load("diagnostics")
    for scenario in lesson.scenarios[:3]:
        page.get_by_label("Scenario").select_option(scenario.id)
        rhat = lesson.run(lesson.settings(scenario.values)).estimates[0].rhat
        expect(page.locator("#rhat")).to_contain_text(f"R-hat is {rhat:.3f}")


@in_both_browsers
def test_an_address_holds_its_beat_or_step_and_embed_shows_the_story_alone(visit, folder):
    address, story = (folder / "metropolis_hastings.html").as_uri(), story_of("metropolis_hastings")
    me = visit(f"{address}?embed=1&beat=2", wait=False, viewport={"width": 900, "height": 600})
    page = me.page
    button(page, "Next").click()
    page.reload()
    expect(page.get_by_role("heading")).to_have_text(story[2].heading)
    expect(page.get_by_role("link")).to_have_count(0)

    me.go(address, wait=False)
    assert me.copy_link().startswith(f"{address}?view=story&beat=3")  # where the frame was left
    me.press("Explore")
    page.get_by_label("Scenario").select_option("trapped")
    expect(page.locator("#run")).to_contain_text("Do not trust this run")
    page.get_by_label("Timeline").fill("123")
    page.wait_for_url("**step=123*")
    page.reload()
    expect(page.locator("#run .player")).to_have_attribute("data-step", "123")
    expect(page.get_by_label("Scenario")).to_have_value("trapped")
    page.get_by_text("Exercises", exact=True).click()
    page.get_by_role("textbox", name="Your answer").fill("0.61")
    button(page, "Check").first.click()
    expect(page.get_by_text("1 of 3 solved.")).to_be_visible()
    expect(page.locator("[data-exercise=tune]")).to_contain_text("needs Python")


@pytest.mark.parametrize("engine", ["firefox"])  # test_stories.py has Chromium do this in the dashboard
def test_every_beat_of_every_story_works_and_fits_a_projector(visit, folder):
    me, hidden = visit("about:blank", wait=False, reduced_motion="reduce", viewport=PROJECTOR), {}
    for route in STORIES:
        me.go(f"{(folder / f'{route}.html').as_uri()}?present=1", wait=False)
        hidden[route] = read_on_a_projector(me.page, story_of(route))
    assert not any(hidden.values()), hidden


def test_on_a_phone_every_beat_of_every_story_shows_what_it_asks_for(visit, folder):
    me, unseen = visit("about:blank", wait=False, reduced_motion="reduce", viewport=PHONE), {}
    for route in STORIES:
        me.go((folder / f"{route}.html").as_uri(), wait=False)
        unseen[route] = read_on_a_phone(me.page, story_of(route))
        expect(me.page.locator("html")).to_have_js_property("scrollWidth", PHONE["width"])
    assert not any(unseen.values()), unseen


@in_both_browsers
def test_from_disk_every_page_knows_the_answers_and_the_place_that_the_others_keep(visit, folder):
    """Firefox gives each file a memory of its own. Gibbs's answer is as an earlier release stored it."""
    me = visit((folder / "gibbs.html").as_uri(), wait=False, reduced_motion="reduce")
    page, attempt = (
        me.page,
        {"question": "Why?", "given": "1", "words": "An old one", "right": True, "link": ""},
    )
    stored = {"gibbs": {"title": "Gibbs sampling", "place": 6, "exercises": {"old": attempt}}}
    page.evaluate("answers => localStorage['mcmc-lab:answers'] = answers", json.dumps(stored))
    button(page, "Next").click()
    me.go((folder / "index.html").as_uri(), wait=False)
    expect(page.locator("[data-progress=gibbs]")).to_have_attribute("data-mark", "1 solved")
    page.get_by_role("link", name="Go on from where you were").click()
    expect(page.locator(".story h2")).to_have_text(story_of("gibbs")[1].heading)

    def download_from(route):
        me.go(f"{(folder / f'{route}.html').as_uri()}?view=explore&open=exercises", wait=False)
        page.evaluate(KEEP_THE_SAVED_FILE)
        me.press("Download my answers")
        return page.evaluate("window.saved")

    assert "An old one (right)" in download_from("why_sample")
    page.get_by_role("radio").first.check()
    page.on("dialog", lambda dialog: dialog.accept())
    me.press("Clear my answers")
    expect(page.get_by_role("radio").first).not_to_be_checked()
    assert "Answer:" not in download_from("gibbs")


def test_the_start_page_plays_its_picture_unasked(visit, folder):
    me = visit("about:blank", wait=False)
    me.page.clock.install(time=0)
    me.page.clock.pause_at(3600)
    me.go((folder / "index.html").as_uri(), wait=False)
    expect(button(me.page, "Pause")).to_be_visible()
    before = picture(me.page)
    me.page.clock.run_for(2000)
    assert me.step > 30 and picture(me.page) != before


def test_a_failure_in_the_gallery_plays_when_asked(visit, folder):
    me = visit(f"{(folder / 'diagnostics.html').as_uri()}?view=explore&open=gallery", wait=False)
    me.page.get_by_role("link", name="Play “Steps too small”").click()
    expect(button(me.page.locator("#run"), "Pause")).to_be_visible()
    assert "play=" not in me.page.url


def test_every_page_is_there_is_small_and_has_its_maths_typeset(folder):
    def packed(path):
        return len(gzip.compress(path.read_bytes()))

    assets = sum(map(packed, folder.glob("assets/*")))
    for route in ["index", *PAGES]:
        page = folder / f"{route}.html"
        pieces = [0, *map(packed, folder.glob(f"runs/{route}.*"))]
        assert assets + packed(page) + max(pieces) < 1e6, route
    for route in SYLLABUS:
        runs = {path.stem.partition(".run-")[2] for path in folder.glob(f"runs/{route}.run-*")}
        assert runs == {"default", *(scenario.id for scenario in load(route).scenarios)}
        maths = re.search(
            r'<details id="maths">.*?</details>', (folder / f"{route}.html").read_text(), re.DOTALL
        )[0]
        assert "<math" in maths and not re.search(r"[$\\]", maths), route
