"""Going through a story as a reader does, on any host."""

import pytest
from playwright.sync_api import expect

from mcmc_lab.scene.story import Drag, Predict, Step

PROJECTOR, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 664}
in_both_browsers = pytest.mark.parametrize("engine", ["chromium", "firefox"])

PICTURE = "panels => [...panels.querySelectorAll('.plot canvas')].map(canvas => canvas.toDataURL()).join()"

BEHIND_THE_BUTTONS = """story => {
  const bottom = name => story.querySelector(name).getBoundingClientRect().bottom;
  const overrun = () => {
    const lowest = Math.max(bottom('.words'), bottom('.picture'));
    return Math.round(lowest - story.querySelector('nav').getBoundingClientRect().top);
  };
  const guesses = [...story.querySelectorAll('.guesses button')];
  return Math.max(0, overrun(), ...guesses.map(guess => (guess.click(), overrun())));
}"""

OUT_OF_VIEW = """story => {
  const asked = [...story.querySelectorAll('h2, .guesses button, .step, .toggle, .handle, .slider')];
  const { top: buttons, right: edge } = story.querySelector('nav').getBoundingClientRect();
  const isOut = box => box.height && (box.top < 0 || box.bottom > buttons + 1 || box.left > edge);
  const out = asked.filter(each => isOut(each.getBoundingClientRect())).map(each => each.textContent);
  story.querySelector('.captions').scrollIntoView();
  return out;
}"""


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def picture(page):
    return hash(page.locator(".panels").evaluate(PICTURE))


def do_the_beat(page, beat):
    """Checks its heading, does its one thing, and sees the picture change. Motion must be reduced."""
    story, action = page.get_by_role("region", name="Story", exact=True), beat.action
    expect(story.get_by_role("heading")).to_have_text(beat.heading)
    if not isinstance(action, Step | Predict | Drag):
        return

    def shown():  # the answer to a sum may appear in the caption alone
        return picture(page), isinstance(action, Predict) and page.locator(".story .captions").text_content()

    before = shown()
    if isinstance(action, Step):
        button(page, "Step").click()
    elif isinstance(action, Predict):
        expect(story.get_by_role("status")).to_be_empty()
        expect(button(page, "Play")).to_have_count(0)
        story.locator(".guesses button").first.click()
        expect(story.get_by_role("status")).to_contain_text(
            "Right." if action.guesses[0].right else "Not quite."
        )
    else:
        key, text = (
            ("Home", action.texts[0]) if beat.scene is action.scenes[-1] else ("End", action.texts[-1])
        )
        handle = page.locator(".story").get_by_role("slider", name=action.label)
        handle.press(key)
        expect(handle).to_have_attribute("aria-valuetext", text)
    assert shown() != before, beat.heading


def read_on_a_projector(page, story):
    """Does each beat in turn. Gives how far any runs behind the buttons, with its longest reason."""
    hidden = {}
    for number, beat in enumerate(story, 1):
        do_the_beat(page, beat)
        if pixels := page.locator(".story").evaluate(BEHIND_THE_BUTTONS):
            hidden[beat.id] = pixels
        if number < len(story):
            page.keyboard.press("PageDown")
    return hidden


def read_on_a_phone(page, story):
    """Scrolls down each beat in turn. Gives the headings and controls that were out of view at first."""
    unseen = {}
    for number, beat in enumerate(story, 1):
        expect(page.locator(".story h2")).to_have_text(beat.heading)
        if out := page.locator(".story").evaluate(OUT_OF_VIEW):
            unseen[beat.id] = out
        if number < len(story):
            page.keyboard.press("PageDown")
    return unseen


def walk_to_the_question(page, step, story):
    """From a workshop step's first beat to its last. Its prediction must not yet show its answer."""
    numbers = list(step.headings)
    for number in numbers:
        expect(page.locator(".story h2")).to_have_text(story[number - 1].heading)
        if story[number - 1].action is step.prediction:
            do_the_beat(page, story[number - 1])
        if number < numbers[-1]:
            button(page, "Next").click()
