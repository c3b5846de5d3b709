"""`python -m benchmarks.dashboard.film docs/player.gif` records the README's animation from three stories."""

import io
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser

from benchmarks.dashboard.browser import chromium
from mcmc_lab import story
from mcmc_lab.lessons import story_of

# A route, a beat that plays, how many frames it gets, and the milliseconds of play between them.
SHOTS = (
    ("ising", "cleaning", 19, 400),
    ("annealing", "chain", 18, 560),
    ("metropolis_hastings", "pile", 22, 600),
)
FRAME, PAUSE = 160, 1600  # milliseconds on show


def record(browser: Browser, folder: Path) -> Iterator[tuple[Image.Image, int]]:
    """Each frame, with its time on show. A page's clock moves only when told to."""
    for route, beat, frames, gap in SHOTS:
        story(route).save(saved := folder / f"{route}.html")
        page = browser.new_page(viewport={"width": 960, "height": 600})
        page.clock.install(time=0)
        page.goto(saved.as_uri())
        page.get_by_role("button", name="Next").wait_for()
        page.clock.pause_at(600)
        page.locator(".dots button").nth([each.id for each in story_of(route)].index(beat)).click()
        for frame in range(frames + 1):
            shot = Image.open(io.BytesIO(page.screenshot(animations="disabled"))).convert("RGB")
            few_colours = shot.quantize(128, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
            yield few_colours, PAUSE if frame == frames else FRAME
            page.clock.run_for(gap)
        page.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, chromium() as launched:
        (first, *rest), durations = zip(*record(launched, Path(scratch)), strict=True)
    first.save(sys.argv[1], save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)
