import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

LONG_RUN = "metropolis_hastings?steps=10000"


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), dtype=int)


def test_the_buttons_move_along_the_timeline_and_leave_the_estimate(visit):
    me = visit(LONG_RUN)
    whole_run = me.estimates()
    moves = [("Step back", 9999), ("Restart", 0), ("Step back", 0), ("Step forward", 1)]
    for button, step in [*moves, ("Jump to the end", 10_000), ("Step forward", 10_000)]:
        me.press(button)
        assert (me.step, me.estimates()) == (step, whole_run)
    me.page.get_by_label("Timeline").fill("1234")
    expect(me.player).to_contain_text("1,234 of 10,000")


def test_restart_rewinds_and_stays_paused(visit):
    me = visit(LONG_RUN)
    me.press("Play")
    expect(me.player).to_have_attribute("data-step", "2")
    me.press("Restart")
    me.page.wait_for_timeout(1000)
    assert me.step == 0
    expect(me.page.get_by_role("button", name="Play", exact=True)).to_be_visible()


def test_a_whole_run_plays_without_a_word_to_the_server(visit):
    me, traffic = visit("", wait=False), []
    me.page.on("websocket", lambda socket: socket.on("framesent", lambda frame: traffic.append(frame)))
    me.go("metropolis_hastings?steps=2000")
    assert traffic  # the page's own first request was heard
    me.page.wait_for_load_state("networkidle")
    traffic.clear()
    me.page.on("request", lambda request: traffic.append(request.url))
    me.page.get_by_label("Speed").select_option("1000")
    me.press("Play")
    expect(me.page.get_by_role("button", name="Pause")).to_be_visible()
    expect(me.player).to_have_attribute("data-step", "2000")
    me.press("Step back")
    me.page.wait_for_url("**step=1999*")
    assert traffic == []


def test_the_picture_at_a_step_does_not_depend_on_the_way_there(visit):
    me = visit("metropolis_hastings?step=0", reduced_motion="reduce")
    panels = me.page.locator(".player .panels")
    at_start = pixels(panels.screenshot())
    me.press("Jump to the end")
    assert (pixels(panels.screenshot()) != at_start).mean() > 0.02
    me.press("Restart")
    assert np.array_equal(pixels(panels.screenshot()), at_start)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_saved_image_holds_what_the_screen_shows(visit, tmp_path, theme):
    me = visit("metropolis_hastings?step=300", color_scheme=theme)
    figure = me.player.locator("figure").last
    screen = pixels(figure.locator(".plot").screenshot())
    button = figure.locator(".save").get_attribute("aria-label")
    saved = pixels(me.download(button, tmp_path / "saved.png").read_bytes())
    assert (screen.mean() > 128) == (theme == "light") and screen.std() > 10

    def marks(image):  # coloured pixels, row by row; text and axes are grey
        return (np.ptp(image, axis=2) > 40).sum(axis=1)

    assert saved.shape[1] == pytest.approx(2 * (screen.shape[1] + 16), abs=4)  # with its margins
    plot = saved[-2 * len(screen) - 16 : -16 : 2, ::2]
    assert marks(plot).sum() == pytest.approx(marks(screen).sum(), rel=0.1)
    assert abs(marks(plot).argmax() - marks(screen).argmax()) <= 2
    assert np.array_equal(saved[0, 0], screen[0, -1])


def test_a_changed_control_keeps_the_paused_step_and_outlives_a_change_of_page(visit):
    me = visit("metropolis_hastings?step=40")
    with me.new_run():
        me.type("Seed", "77")
    assert me.step == 40 and "seed=77" in me.page.url
    mine = me.estimates()
    for link, heading in (("Next: Gibbs", "Gibbs sampling"), ("← Metropolis", "Metropolis-Hastings")):
        with me.new_run():
            me.page.get_by_role("link", name=link).click()
        expect(me.page.get_by_role("heading", name=heading)).to_be_visible()
    assert me.estimates() == mine


def test_the_draws_download_with_the_mean_that_the_page_shows(visit, tmp_path):
    me = visit("inverse_transform?v=1&open=downloads")
    lines = me.download("Download the draws (CSV)", tmp_path / "draws.csv").read_text().splitlines()
    assert lines[0] == "chain,draw,x"
    estimate, error, _ = me.estimates()["mean of x"]
    assert np.loadtxt(lines[1:], delimiter=",")[:, 2].mean() == pytest.approx(estimate, abs=error / 5)


def test_a_failure_in_the_gallery_plays_when_asked_and_can_be_paused_on_a_phone(visit):
    me = visit("diagnostics?open=gallery", viewport={"width": 390, "height": 800})
    with me.new_run():
        me.page.get_by_role("button", name="Play “Steps too small”").click()
    pause = me.player.get_by_role("button", name="Pause")
    expect(pause).to_be_in_viewport()
    menu = me.page.get_by_test_id("stExpandSidebarButton").bounding_box()
    assert pause.bounding_box()["y"] >= menu["y"] + menu["height"]


def test_a_long_count_leaves_the_speed_menu_whole_on_a_phone(visit):
    me = visit("compare?view=explore", viewport={"width": 360, "height": 800})
    speed, copy = me.page.get_by_label("Speed"), me.player.get_by_role("button", name="Copy link")
    shown = speed.bounding_box()
    assert shown["y"] == pytest.approx(copy.bounding_box()["y"], abs=4)
    speed.evaluate("menu => menu.style.position = 'absolute'")  # frees it from its row
    assert shown["width"] == pytest.approx(speed.bounding_box()["width"], abs=0.5)
