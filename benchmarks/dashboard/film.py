"""`python -m benchmarks.dashboard.film docs/player.gif` records the README's animation from a story."""

import io
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from benchmarks.dashboard.browser import chromium
from mcmc_lab import story


def record(page: Page) -> list[tuple[bytes, int]]:
    """Screenshots, each with its milliseconds on show. The page's clock moves only when told to."""
    frames = []

    def hold(milliseconds: int, after: int = 700) -> None:
        page.clock.run_for(after)
        frames.append((page.screenshot(animations="disabled"), milliseconds))

    page.get_by_role("button", name="Part 2 of").click()
    hold(1500)
    for _ in range(4):
        page.get_by_role("button", name="Step").click()
        hold(900)
    page.get_by_role("button", name="Part 4 of").click()
    for _ in range(26):
        hold(130, after=600)
    hold(1500)
    page.get_by_role("button", name="Part 6 of").click()
    page.get_by_role("slider").press("Home")
    for _ in range(12):
        hold(350, after=20)
        page.get_by_role("slider").press("ArrowRight")
    hold(1200)
    return frames


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        story("metropolis_hastings").save(saved := Path(scratch, "story.html"))
        tab = browser.new_page(viewport={"width": 960, "height": 600})
        tab.clock.install(time=0)
        tab.goto(saved.as_uri())
        tab.get_by_role("button", name="Next").wait_for()
        tab.clock.pause_at(60)
        shots, durations = zip(*record(tab), strict=True)
    first, *rest = (
        Image.open(io.BytesIO(shot))
        .convert("RGB")
        .quantize(128, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
        for shot in shots
    )
    first.save(sys.argv[1], save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)
