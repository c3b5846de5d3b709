"""Going through a story as a reader does, on any host."""

from playwright.sync_api import expect

from mcmc_lab.scene.story import Drag, Predict, Step

PICTURE = "panels => [...panels.querySelectorAll('.plot canvas')].map(canvas => canvas.toDataURL()).join()"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def picture(page):
    return hash(page.locator(".story .panels").evaluate(PICTURE))


def do_the_beat(page, beat):
    """Checks its heading, does its one thing, and sees the picture change. Motion must be reduced."""
    story, action = page.get_by_role("region", name="Story", exact=True), beat.action
    expect(story.get_by_role("heading")).to_have_text(beat.heading)
    if not isinstance(action, Step | Predict | Drag):
        return
    before = picture(page)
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
    assert picture(page) != before, beat.id


def walk_to_the_question(page, step, story):
    """From a workshop step's first beat to its last. Its prediction must not yet show its answer."""
    numbers = list(step.headings)
    for number in numbers:
        expect(page.locator(".story h2")).to_have_text(story[number - 1].heading)
        if story[number - 1].action is step.prediction:
            do_the_beat(page, story[number - 1])
        if number < numbers[-1]:
            button(page, "Next").click()
