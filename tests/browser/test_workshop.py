from urllib.parse import urlencode

from playwright.sync_api import expect

from mcmc_lab.lessons.kit import Quantity, Question
from mcmc_lab.lessons.syllabus import SYLLABUS, load
from mcmc_lab.workshop.paths import stops
from tests.spreadsheets import EUROPEAN_MIGRAINE


def solve_one_exercise(me, route):
    exercise = next(e for e in load(route).exercises if isinstance(e, Quantity | Question))
    me.open_section("Exercises")
    box = me.page.locator(f".st-key-exercise-{route}-{exercise.id}")
    if isinstance(exercise, Quantity):
        box.get_by_role("textbox").fill(f"{exercise.exact():.4g}")
        box.get_by_role("textbox").press("Enter")
    else:
        right = [answer.why_wrong for answer in exercise.answers].index(None)
        box.get_by_role("radiogroup").locator("label").nth(right).click()
        box.get_by_role("button", name="Check").click()
    expect(box).to_contain_text("✓ Solved.")


def test_the_two_hour_path_from_its_first_step_to_a_fitted_table(visit):
    me, solved, path = visit("workshop", wait=False), set(), stops("long")
    me.page.get_by_text("Two hours", exact=True).click()
    expect(me.page.get_by_text(path[-1].step.title)).to_be_visible()
    me.settle()
    for stop in path:
        me.page.get_by_role("link", name="Next scene" if stop.number > 1 else "Begin at step 1").click()
        expect(me.page.locator(".st-key-tour")).to_contain_text(f"Scene {stop.number} of {len(path)}.")
        me.settle()
        expect(me.page.get_by_role("heading", level=1)).to_have_text(SYLLABUS[stop.step.route].title)
        tick = me.player.get_attribute("data-last") if stop.step.tick is None else str(stop.step.tick)
        expect(me.player).to_have_attribute("data-step", tick)
        expect(me.page.get_by_test_id("stAlertContentError")).to_have_count(0)
        if stop.step.route not in solved:
            solve_one_exercise(me, stop.step.route)
            solved.add(stop.step.route)
        assert not me.problems()
    assert solved == set(SYLLABUS)

    table = {"name": "trial.csv", "mimeType": "text/csv", "buffer": EUROPEAN_MIGRAINE}
    me.page.locator("input[type=file]").set_input_files(table)
    expect(me.page.get_by_text("ED50 is an extrapolation")).to_be_visible()
    me.page.get_by_role("link", name="Previous scene").click()
    expect(me.page.locator(".st-key-tour")).to_contain_text(f"Scene {len(path) - 1} of")
    me.press("All lessons")
    expect(me.page.get_by_role("link", name="1 solved")).to_have_count(len(SYLLABUS))


def test_back_returns_to_the_scene_before(visit):
    bridge = stops("short")[2]
    me = visit(f"{bridge.step.route}?{urlencode(bridge.query())}&seed=5")
    me.page.get_by_role("link", name="Next scene").click()
    expect(me.page.locator(".st-key-tour")).to_contain_text("Scene 4 of")
    me.settle()
    while bridge.step.route not in me.page.url:
        me.page.go_back()
        me.settle()
    expect(me.page.locator(".st-key-tour")).to_contain_text("Scene 3 of")
    expect(me.page.get_by_label("Seed", exact=True).first).to_have_value("5")
    expect(me.page.get_by_text("no setting called")).to_have_count(0)


def test_a_presenter_can_step_at_once_and_never_tabs_into_the_hidden_controls(visit):
    me = visit("metropolis_hastings?present=1&step=3")
    me.page.keyboard.press("ArrowRight")
    expect(me.player).to_have_attribute("data-step", "4")
    expect(me.page.get_by_label("Seed", exact=True).first).to_be_hidden()


def test_a_task_is_judged_on_the_visitors_own_run(visit):
    me = visit("gibbs?rho=0.98&open=exercises")
    box = me.page.locator(".st-key-exercise-gibbs-ridge")
    box.get_by_role("button", name="Check my run").click()
    expect(box).to_contain_text("Not yet.")
    with me.new_run():
        me.page.get_by_test_id("stSidebar").get_by_text(load("gibbs").by_key["blocked"].label).click()
    box.get_by_role("button", name="Check my run").click()
    expect(box).to_contain_text("✓ Solved.")


def test_every_picture_fits_a_projector_in_presenter_mode(visit):
    me = visit("about:blank", wait=False, viewport={"width": 1280, "height": 720})
    steps = [f"{stop.step.route}?{urlencode(stop.query(presenting=True))}" for stop in stops("long")]
    for address in [*(f"{route}?present=1" for route in SYLLABUS), *(s for s in steps if "goto=" not in s)]:
        me.go(address)
        expect(me.player).to_be_in_viewport(ratio=0.99)
        expect(me.page.get_by_role("combobox", name="Scenario")).not_to_be_in_viewport()


def test_the_handouts_open_offline_and_only_one_holds_the_answers(visit, tmp_path):
    me, step = visit("workshop", wait=False), stops("short")[0].step
    me.type("Address to open", "192.0.2.7:8501")
    files = [
        me.download(label, tmp_path / f"{label}.html") for label in ("Handout", "Handout with solutions")
    ]
    for answers, file in enumerate(files):
        me.go(file.as_uri(), wait=False)
        expect(me.page.get_by_text(step.ask)).to_be_visible()
        expect(me.page.get_by_text("192.0.2.7:8501").first).to_be_visible()
        expect(me.page.get_by_text(step.answer)).to_have_count(answers)
