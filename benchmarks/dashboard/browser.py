"""One visitor, in real Chromium."""

import math
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Browser, sync_playwright

from benchmarks.dashboard.visitor import fresh_query, fresh_seeds
from mcmc_lab.lessons import load
from tests.browser.visit import Visit
from tests.servers import QUIET_CHROMIUM


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium-headless-shell") or shutil.which("chromium"),
            args=QUIET_CHROMIUM,
        )


@contextmanager
def new_profile(browser: Browser, site: str, *, scale: int = 1, megabits: float = 0) -> Iterator[Visit]:
    """A laptop with an empty cache."""
    with browser.new_context(viewport={"width": 1366, "height": 768}, device_scale_factor=scale) as context:
        context.set_default_timeout(120_000)
        context.add_init_script(path=Path(__file__).with_name("stopwatch.js"))
        page = context.new_page()
        if megabits:
            line = dict.fromkeys(("downloadThroughput", "uploadThroughput"), megabits * 1e6 / 8)
            devtools = context.new_cdp_session(page)
            devtools.send("Network.enable")
            devtools.send("Network.emulateNetworkConditions", {"offline": False, "latency": 40, **line})
        visit = Visit(page, site)
        yield visit
        assert not visit.problems(), visit.problems()


def first_picture(visit: Visit, address: str) -> float:
    visit.go(address, wait=False)
    return visit.page.evaluate("stopwatch.firstPicture") / 1000


def change_of_seed(visit: Visit) -> float:
    """Milliseconds."""
    field = visit.page.get_by_label("Seed", exact=True)
    visit.settle()
    field.fill(str(next(fresh_seeds)))
    field.press("Enter")
    return visit.page.evaluate("stopwatch.change")


def move_of_a_handle(visit: Visit) -> float:
    """Milliseconds from a move of the held handle to the picture; NaN if the run has none."""
    handles = visit.player.locator(".handle.knob")
    if not handles.count():
        return math.nan
    visit.settle()
    box, panel = (
        handles.first.bounding_box(),
        visit.player.locator("figure:has(.handle.knob)").first.bounding_box(),
    )
    across = math.copysign(70, panel["x"] + panel["width"] / 2 - box["x"])
    down = math.copysign(50, panel["y"] + panel["height"] / 2 - box["y"])
    handles.first.hover()
    box = handles.first.bounding_box()
    visit.page.mouse.down()
    visit.page.mouse.move(box["x"] + box["width"] / 2 + across, box["y"] + box["height"] / 2 + down)
    milliseconds = visit.page.evaluate("stopwatch.change")
    visit.page.mouse.up()
    return milliseconds


def read_story(visit: Visit) -> tuple[list[float], int]:
    """Milliseconds for each Next, Back and move of a drag, and how many messages these sent the server."""
    page, sent = visit.page, []
    visit.settle()
    devtools = page.context.new_cdp_session(page)
    devtools.send("Network.enable")
    devtools.on("Network.webSocketFrameSent", lambda frame: sent.append(frame))
    devtools.on(
        "Network.requestWillBeSent", lambda request: request.get("type") == "Font" or sent.append(request)
    )
    onward, back = (page.get_by_role("button", name=name, exact=True) for name in ("Next", "Back"))
    while True:
        for slider in visit.player.get_by_role("slider").all():
            visit.drag(slider, 150, -40)
        if not onward.count():
            break
        onward.click()
    while back.is_enabled():
        back.click()
    return page.evaluate("stopwatch.redraws"), len(sent)


def frames_a_second(visit: Visit, route: str) -> float:
    """Late in the lesson's longest run of up to 10,000 steps, where there is most to draw."""
    steps = min(10_000, load(route).by_key["steps"].extremes()[-1])
    visit.go(f"{route}?{fresh_query(route, steps=steps)}")
    last = int(visit.player.get_attribute("data-last"))
    visit.page.get_by_label("Timeline").fill(str(last // 2))
    visit.page.get_by_label("Speed").select_option(
        str(max(n for n in (1, 4, 20, 100, 1000) if n <= last / 8))
    )
    visit.press("Play")
    frames = visit.page.evaluate("stopwatch.framesASecond(3)")
    assert last // 2 < visit.step < last, "the run must play throughout"
    return frames


def files_of_a_first_visit(visit: Visit, route: str) -> list[str]:
    responses = []
    visit.page.on("response", lambda response: responses.append(response))
    visit.go(f"{route}?view=explore")
    return [urlsplit(r.url).path for r in responses if r.ok and r.url.startswith(visit.site)]
