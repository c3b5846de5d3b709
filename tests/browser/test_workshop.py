from urllib.parse import urlencode

from playwright.sync_api import expect

from mcmc_lab.lessons import PAGES, SYLLABUS, story_of
from mcmc_lab.scene.story import Drag
from mcmc_lab.workshop.homework import sheets
from mcmc_lab.workshop.paths import STOPS, stops
from tests.browser.reading import button, walk_to_the_question
from tests.spreadsheets import EUROPEAN_MIGRAINE

PROJECTOR = {"width": 1280, "height": 720}


def test_the_two_hour_path_from_its_first_step_to_a_fitted_table(visit):
    me, path = visit("workshop", wait=False, reduced_motion="reduce", viewport=PROJECTOR), stops("long")
    me.page.get_by_text("Two hours", exact=True).click()
    me.page.get_by_text("Open the steps in presenter mode").click()
    expect(me.page.get_by_text(path[-2].step.title)).to_be_visible()
    me.settle()
    for stop in path:
        me.page.get_by_role("link", name="Next step" if stop.number > 1 else "Begin at step 1").click()
        expect(me.page.locator(".st-key-tour")).to_contain_text(stop.place)
        expect(me.page.get_by_role("heading", level=1)).to_have_text(PAGES[stop.step.route].title)
        if stop.step.headings:
            walk_to_the_question(me.page, stop.step, story_of(stop.step.route))
            expect(me.page.locator(".story .picture")).to_be_in_viewport(ratio=0.99)
        assert not me.problems()

    table = {"name": "trial.csv", "mimeType": "text/csv", "buffer": EUROPEAN_MIGRAINE}
    me.settle()
    me.page.locator("input[type=file]").set_input_files(table)
    expect(me.page.get_by_text("ED50 is an extrapolation")).to_be_visible()
    me.page.go_back()
    expect(me.page.locator(".st-key-tour")).to_contain_text(path[-2].place)


def test_the_next_step_keeps_its_beat_when_the_story_moves_on_before_it_arrives(visit):
    me, wanted = (
        visit(f"markov_chains?{urlencode(STOPS['long-chain'].query())}"),
        STOPS["long-period"].query(),
    )
    with me.lag(1):
        me.page.get_by_role("link", name="Next step").click()
        me.page.wait_for_url("**tour=long-period*")
        me.press("Next")
    expect(me.player).to_have_attribute("data-beat", wanted["beat"])


def test_a_tour_link_of_the_first_format_opens_explore_and_leads_on(visit):
    me = visit("metropolis_hastings?v=1&tour=short-step&step=1")
    assert me.step == 1 and me.estimates()
    expect(me.page.locator(".st-key-tour")).to_contain_text("What do we write down")
    me.page.get_by_role("link", name="Next step").click()
    expect(me.page.get_by_role("region", name="Story", exact=True)).to_be_visible()
    me.go("drug_effect?v=1&tour=short-own-table&open=own-data&goto=own-data", wait=False)
    expect(me.page.get_by_role("heading", level=1)).to_have_text("Dose response")
    expect(me.page.locator(".st-key-tour")).to_contain_text(STOPS["short-own-table"].place)


def test_a_presenters_keys_work_at_once_and_after_the_notes(visit):
    me = visit(f"metropolis_hastings?{urlencode(STOPS['short-step'].query(presenting=True))}")
    keys = me.page.keyboard
    for key, beat in ("PageDown", "2"), ("PageUp", "1"):
        keys.press(key)
        expect(me.player).to_have_attribute("data-beat", beat)
    for _ in "open", "close":
        me.press("Notes")
    keys.press("Space")
    expect(me.player).to_have_attribute("data-step", "2")
    keys.press("ArrowRight")
    expect(me.player).to_have_attribute("data-beat", "2")

    me.go("metropolis_hastings?present=1&step=3&tour=short-step")
    me.press("Notes")
    keys.press("Escape")
    keys.press("ArrowRight")
    expect(me.player).to_have_attribute("data-step", "4")
    expect(me.page.get_by_label("Seed", exact=True).first).to_be_hidden()


def test_a_presenters_keys_still_work_after_a_drag(visit):
    beat = next(i for i, beat in enumerate(story_of("why_sample"), 1) if isinstance(beat.action, Drag))
    me = visit(f"why_sample?view=story&beat={beat}&present=1")
    me.player.get_by_role("slider").press("ArrowRight")
    expect(me.player).to_have_attribute("data-beat", str(beat))
    me.page.keyboard.press("PageDown")
    expect(me.player).to_have_attribute("data-beat", str(beat + 1))

    me.go("gibbs?step=0&present=1")
    me.player.get_by_role("slider", name="start").press("Space")
    expect(button(me.page, "Pause")).to_be_visible()


def test_every_picture_in_explore_fits_a_projector(visit):
    me = visit("metropolis_hastings?view=explore&present=1", viewport=PROJECTOR)
    for address in [*(f"{route}?view=explore" for route in SYLLABUS), "metropolis_hastings?target=drawn"]:
        me.go(f"{address}&present=1")
        expect(me.player).to_be_in_viewport(ratio=0.99)
        expect(button(me.page, "Play")).to_be_in_viewport()


def test_the_handouts_open_offline_and_only_one_holds_the_answers(visit, tmp_path):
    me, question = visit("workshop", wait=False), STOPS["short-step"].step.prediction
    me.page.get_by_label("Address to open", exact=True).fill("192.0.2.7:8501")
    files = [
        me.download(label, tmp_path / f"{label}.html") for label in ("Handout", "Handout with solutions")
    ]
    for answers, file in enumerate(files):
        me.go(file.as_uri(), wait=False)
        expect(me.page.get_by_text(question.question)).to_be_visible()
        expect(me.page.get_by_text("192.0.2.7:8501").first).to_be_visible()
        expect(me.page.get_by_text(question.guesses[-1].reason)).to_have_count(answers)


def test_a_sheet_comes_with_its_files_and_a_students_link_hides_the_solutions(visit, tmp_path):
    me, sheet = visit("workshop", wait=False), sheets()["gibbs"]
    title, marking = (
        me.page.locator("summary", has_text=sheet.title),
        me.page.get_by_text("Show how to mark it"),
    )
    title.click()
    expect(marking).to_be_visible()
    me.settle()
    assert me.download("gibbs.csv", tmp_path / "gibbs.csv").read_text() == sheet.handed_out["gibbs.csv"]

    me.go("workshop?solutions=0", wait=False)
    title.click()
    expect(button(me.page, "gibbs.csv")).to_be_visible()
    me.settle()
    for answers in (
        marking,
        me.page.get_by_text("Show the answer"),
        button(me.page, "Handout with solutions"),
    ):
        expect(answers).to_have_count(0)
